import subprocess
import sys
from fractions import Fraction

import pytest
from hypothesis import Phase, find, given, settings
from hypothesis import strategies as st
from implementations import FAULTY, RIGHT, ratio
from support import TASK3, verdicts

from verifier import Conformal, LabelShift
from verifier.problems.conformal import boundaries
from verifier.testing import strategies
from verifier.testing.probing import assert_agrees, probe
from verifier.testing.targets import presets
from verifier.testing.trials import Supply
from verifier.worksheet.registry import problem_class, problem_names


@pytest.mark.slow
@pytest.mark.parametrize("name", FAULTY)
def test_every_fault_is_caught_on_ten_seeds(name, monkeypatch):
    target, function = FAULTY[name]
    # The random search alone has to find it. The fixed list of smallest inputs is the same for every seed.
    monkeypatch.setattr(Supply, "boundaries", lambda _: ())
    assert [seed for seed in range(10) if not next(probe(target, function, seed=seed, shrink=False), None)] == []


@pytest.mark.slow
@pytest.mark.parametrize("target", presets())
def test_right_implementations_raise_no_alarm(target):
    assert_agrees(target, RIGHT[target], examples=100, rows=1000 if target == "nested-risk" else None)


@pytest.mark.parametrize(
    ("name", "kind", "mistake"),
    [
        ("clamped", "a missing infinity", "clamped"),
        ("delay ignored", "uses a label before it is published", "ignored_delay"),
        ("no prior factor", "a wrong value", "no_prior_factor"),
        ("row split", "an entity is in both training and test", None),
    ],
)
def test_a_report_has_the_kind_the_mistake_and_a_case_that_reproduces_it(name, kind, mistake):
    found = next(probe(*FAULTY[name], examples=100))
    assert found.kind == kind
    assert mistake is None or mistake in found.mistakes
    assert len(repr(found.arguments)) < 70
    assert verdicts(found.case) == ["wrong"]
    assert found.case in str(found)


def test_the_smallest_whole_rank_that_floats_miss_is_the_one_reported():
    assert next(probe(*FAULTY["rank from alpha"])).arguments == {"scores": [1, 2, 3, 4], "coverage": 0.8}


def test_a_rescaled_reciprocal_is_recognised():
    def upside_down(posterior, target_share):
        weights = 1 / ratio(posterior, target_share)
        return weights / weights.mean()

    assert any("reciprocal_weights" in found.mistakes for found in probe("density-ratio", upside_down, examples=50))


def test_the_function_gets_only_plain_values():
    seen = []
    for target, function in RIGHT.items():
        list(probe(target, lambda f=function, **arguments: seen.append(arguments) or f(**arguments), examples=12))

    def is_plain(value):
        return all(map(is_plain, value)) if type(value) is list else type(value) in (int, float)

    assert all(is_plain(list(arguments.values())) for arguments in seen)


@pytest.mark.parametrize("problem", problem_names())
@settings(max_examples=15)
@given(data=st.data())
def test_each_problem_has_a_strategy_of_valid_inputs(problem, data):
    assert problem_class(problem)(**data.draw(strategies.inputs(problem))).given.known


def test_strategies_reach_their_boundaries_and_shrink():
    on_the_level = find(
        strategies.drawn(boundaries.weighted), lambda g: g["coverage"] in Conformal(**g).cumulative_mass
    )
    assert len(on_the_level["calibration"]["score"]) == 1
    assert find(strategies.inputs("label-shift"), lambda g: LabelShift(**g).rank == 1)["confusion_counts"] == [
        [1, 1],
        [0, 0],
    ]
    large = find(
        strategies.drawn(boundaries.unweighted),
        lambda g: len(g["calibration"]["score"]) > 100,
        settings=settings(phases=[Phase.generate]),
    )
    assert isinstance(large["coverage"], Fraction)


def test_the_command(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    (tmp_path / "lags.py").write_text(
        "def right(origin, horizon, delay): return origin - horizon - delay\n"
        "def late(origin, horizon, delay): return origin - horizon\n"
        "def crash(origin, horizon, delay): return (origin - horizon - delay) * (delay / delay)\n"
        "def other(t): pass\n"
    )
    assert cli("probe", "last-trainable", "lags:right", "--examples", 30).exit_code == 0
    assert cli("probe", "last-trainable", "lags:late", "-o", "found.yaml", "--examples", 30).exit_code == 1
    assert "ignored_delay" in cli("check", "found.yaml").stdout
    assert "raised ZeroDivisionError" in cli("probe", "last-trainable", "lags:crash", "--examples", 30).stdout
    for usage in (
        ["last-trainable"],
        ["last", "lags:right"],
        ["ece", "lags:other"],
        ["ece", "nowhere:f"],
        ["ece", "lags:none"],
    ):
        assert cli("probe", *usage).exit_code == 2
    assert all(name in cli("probe").stdout for name in presets())


def test_the_pytest_plugin_collects_claims_only_when_asked(tmp_path):
    (tmp_path / "case.yaml").write_text(
        TASK3 + "stated: {prior_factor: 2, target_risk: 0.37}\nbounds: [source_risk < 1]"
    )
    (tmp_path / "test_light.py").write_text("import sys\ndef test_light(): assert 'verifier.exact' not in sys.modules")

    def run(*options):
        return subprocess.run(
            [sys.executable, "-m", "pytest", "-q", *options], cwd=tmp_path, capture_output=True, text=True
        ).stdout

    assert "1 passed" in run()
    output = run("--verifier", "--ignore=test_light.py")
    assert "1 failed, 2 passed" in output
    assert "case.yaml::target_risk" in output
    assert "no_prior_factor" in output
