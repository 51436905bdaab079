"""Probes of a step that a case defines."""

import math
import statistics
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from scipy import special, stats
from sklearn import metrics
from support import blocks, verdicts

from verifier import InputError
from verifier.testing import assert_agrees, probe

CASES = {
    "reals": """
given: {x: [2.5, -4, 4, 7], y: [1.5, 0.2, 3, 9], z: [1.5, 2, 3, 4]}
define:
  variance: sd(x)^2
  covariance: sum((x - mean(x)) * (y - mean(y))) / (size(x) - 1)
  standard_error: sqrt(variance / size(x) + sd(z)^2 / size(z))
  log_sum: max(x) + log(sum(exp(x - max(x))))
  growth: exp(max(x))
  is_above: (x > 1)
  gap: x - z
mistakes:
  population: {lesson: It divides by n., define: {variance: mean((x - mean(x))^2)}}
""",
    "whole": "given: {x: [2, 4, 4, 5]}\ndefine: {variance: sd(x)^2, scores: (x - mean(x)) / sd(x)}",
    "shares": """
given: {p: [0.5, 0.25, 0.25], q: [0.2, 0.3, 0.5], base: 2}
define:
  entropy: -sum(where(p > 0, p * log(p), 0)) / log(2)
  divergence: sum(where(p > 0, p * log(p / q), 0))
  in_base: entropy * log(2) / log(base)
bounds: [q > 0]
""",
    "numbers": "given: {p: 1%, a: 90%}\ndefine: {ppv: p * a / (p * a + (1 - p) * (1 - a))}",
    "matrices": """
given: {P: [[0.9, 0.1], [0.3, 0.7]], start: [0.4, 0.6],
  X: [[1.5, 2], [3, -4], [5, 6]], w: [1.5, 2], A: [[1.5, 2], [3, 4]]}
define: {later: start @ P @ P, fitted: X @ w, first: 'A @ (1, 0)'}
""",
    "table": """
given: {rows: {file: rows.csv}}
define: {forest_loss: sum((rows.model == forest) * rows.Loss * rows.weight)}
""",
    "problem": """
problem: classification
given:
  records: {actual: [cat, dog, cat, dog], predicted: [cat, cat, cat, dog]}
  positive: dog
  classes: [cat, dog]
define: {f2: 5 * tp / (5 * tp + 4 * fn + fp)}
bounds: [tp + fn + fp > 0]
""",
    "classes": """
problem: classification
given: {records: {actual: [0, 1, 2], p_0: [0.6, 0.3, 0.2], p_1: [0.3, 0.4, 0.5], p_2: [0.1, 0.3, 0.3]}, bins: 2}
define: {percent: 100 * top_label.base_rate}
""",
}
CASES |= {"twice": f"{CASES['whole']}\n---\n{CASES['whole']}", "symbols": "for_all: [0 < t < 1]\ndefine: {u: t^2}"}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("rows.csv").write_text("model,Loss,weight,note\nforest,1.5,2,a\nline,0.25,1,b\nforest,3,1,c\n")
    for name, text in CASES.items():
        Path(f"{name}.yaml").write_text(text)


def one_pass(x):
    return (sum(v * v for v in x) - sum(x) ** 2 / len(x)) / (len(x) - 1)


def forest_loss(model, loss, weight):
    return np.dot((np.array(model) == "forest") * loss, np.array(weight, float))


def f_score(actual, predicted, beta=2):
    return metrics.fbeta_score(actual, predicted, beta=beta, pos_label="dog")


def percent_right(actual, p_0, p_1, p_2):
    return 100 * np.mean(np.argmax([p_0, p_1, p_2], axis=0) == actual)


RIGHT = {
    "numpy": ("reals.yaml#variance", partial(np.var, ddof=1), {"call": {"a": "x"}}),
    "numpy in float32": ("reals.yaml#variance", partial(np.var, ddof=1), {"call": {"a": "x"}, "dtype": "float32"}),
    "numpy on whole numbers": ("whole.yaml#variance", partial(np.var, ddof=1), {"call": {"a": "x"}}),
    "statistics": ("reals.yaml#variance", statistics.variance, {"call": {"data": "x"}}),
    "scipy": ("shares.yaml#entropy", partial(stats.entropy, base=2), {"call": {"pk": "p"}}),
    "scipy in float32": ("shares.yaml#entropy", lambda p: stats.entropy(p, base=2), {"dtype": "float32"}),
    "a fixed base": ("shares.yaml#in_base", lambda p: stats.entropy(p, base=10), {"given": {"base": 10}}),
    "two distributions": ("shares.yaml#divergence", lambda p, q: stats.entropy(p, q), {}),
    "paired": ("reals.yaml#covariance", lambda x, y: np.cov(x, y)[0, 1], {}),
    "scores far from 0": ("whole.yaml#scores", lambda x: stats.zscore(x, ddof=1), {"rows": 100}),
    "log sum": ("reals.yaml#log_sum", lambda x: special.logsumexp(x), {}),
    "past the largest float": ("reals.yaml#growth", lambda x: math.exp(max(x)), {}),
    "truth values": ("reals.yaml#is_above", lambda x: np.array(x) > 1, {}),
    "numbers": ("numbers.yaml#ppv", lambda p, a: p * a / (p * a + (1 - p) * (1 - a)), {}),
    "a chain": ("matrices.yaml#later", lambda start, P: start @ np.linalg.matrix_power(P, 2), {}),  # noqa: N803
    "a table": ("table.yaml#forest_loss", forest_loss, {}),
    "on a problem": ("problem.yaml#f2", f_score, {}),
    "class probabilities": ("classes.yaml#percent", percent_right, {}),
}
FAULTS = {
    "one pass": ("reals.yaml#variance", one_pass),
    "one pass on whole numbers": ("whole.yaml#variance", one_pass),
    "population": ("reals.yaml#variance", lambda x: np.var(x) if len(x) > 1 else None),
    "the first thousand": ("reals.yaml#covariance", lambda x, y: np.cov(x[:1000], y[:1000])[0, 1]),
    "zero times infinity": ("shares.yaml#entropy", lambda p: -np.sum(p * np.log2(p))),
    "the logarithm of zero": ("shares.yaml#entropy", lambda p: -sum(v * math.log2(v) for v in p)),
    "the wrong base": ("shares.yaml#entropy", lambda p: stats.entropy(p)),
    "one length for both": (
        "reals.yaml#standard_error",
        lambda x, z: math.sqrt((statistics.variance(x) + statistics.variance(z)) / len(x)),
    ),
    "overflow": ("reals.yaml#log_sum", lambda x: np.log(np.sum(np.exp(x)))),
    "an epsilon": ("numbers.yaml#ppv", lambda p, a: p * a / ((p * a + (1 - p) * (1 - a) or math.nan) + 1e-15)),
    "transposed": ("matrices.yaml#later", lambda start, P: np.linalg.matrix_power(P, 2) @ start),  # noqa: N803
    "no weights": ("table.yaml#forest_loss", lambda model, loss, weight: forest_loss(model, loss, np.sign(weight))),
    "another beta": ("problem.yaml#f2", partial(f_score, beta=1)),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", RIGHT)
def test_right_functions_raise_no_alarm(name):
    target, function, options = RIGHT[name]
    for seed in range(4):
        assert_agrees(target, function, seed=seed, examples=40, **options)


@pytest.mark.slow
@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_caught_on_every_seed_and_its_case_fails(name):
    for seed in range(4):
        is_quick = name not in ("the first thousand", "one pass on whole numbers", "an epsilon")
        found = next(probe(*FAULTS[name], seed=seed, shrink=seed == 0 and is_quick))
        assert verdicts(found.case) in (["wrong"], ["inexact"])


def drawn(target, function, **options):
    search = probe(target, function, examples=60, shrink=False, **options)
    list(search)
    return [call.trial.values for call in search.calls]


def test_distributions_stay_so_and_keep_the_bounds_and_one_length():
    inputs = drawn("shares.yaml#divergence", lambda p, q: 0, where="size(p) != 4")
    assert all(sum(own["p"]) == sum(own["q"]) == 1 and min(own["p"]) >= 0 < min(own["q"]) for own in inputs)
    assert all(len(own["p"]) == len(own["q"]) != 4 for own in inputs)
    assert {1, 2, 3} < {len(own["p"]) for own in inputs}
    assert any(len(own["p"]) > 1000 for own in inputs)
    assert any(0 < share < 1e-7 for own in inputs for share in own["p"])


def test_whole_numbers_stay_whole_and_keep_their_sign():
    entries = [entry for own in drawn("whole.yaml#variance", lambda x: 0) for entry in own["x"]]
    assert (set(map(type, entries)), min(entries), max(entries) > 10**9) == ({int}, 0, True)


def test_the_sides_of_a_matrix_vary_as_far_as_the_formula_lets_them():
    def shapes(step, name):
        calls = {key: key for key in {"fitted": "Xw", "first": "A", "later": ["P", "start"]}[step]}
        return [own[name] for own in drawn(f"matrices.yaml#{step}", lambda **_: 0, call=calls)]

    assert all(len(set(sizes)) > 3 for sizes in zip(*map(np.shape, shapes("fitted", "X")), strict=True))
    assert {len(matrix[0]) for matrix in shapes("first", "A")} == {2}
    assert all(len(row) == len(matrix) and sum(row) == 1 for matrix in shapes("later", "P") for row in matrix)


def test_what_is_not_drawn_is_said():
    assert "bins: always as in the case" in probe("classes.yaml#percent", percent_right).target.sentences()
    assert "q: always as in the case" in probe("shares.yaml#entropy", lambda p: 0).target.sentences()


def test_a_fault_is_shrunk_and_named_by_the_mistakes_of_the_case():
    found = next(probe("reals.yaml#variance", lambda x: np.var(x), where="size(x) > 1", examples=60))
    assert (len(found.arguments["x"]), found.convention) == (2, "the mistake population")
    assert next(probe(*FAULTS["the wrong base"], examples=60)).arguments["p"] in ([0.5, 0.5], [0.9, 0.1], [0.1, 0.9])
    paired = next(probe("reals.yaml#covariance", lambda x, y: np.cov(x, y, ddof=0)[0, 1], where="size(x) > 1"))
    assert list(map(len, paired.arguments.values())) == [2, 2]


@pytest.mark.parametrize(
    ("target", "function", "options", "message"),
    [
        ("whole.yaml#varianse", one_pass, {}, "did you mean variance"),
        ("twice.yaml#variance", one_pass, {}, "lines 1 and 4"),
        ("symbols.yaml#u", one_pass, {}, "for_all"),
        ("whole.yaml#variance", np.var, {}, "--call a=NAME. The names are x"),
        ("shares.yaml#in_base", lambda p: 0, {}, "depends on base"),
        ("problem.yaml#f2", lambda actual: 0, {}, "depends on records.predicted"),
        ("whole.yaml#variance", one_pass, {"where": "x < 0"}, "x < 0 does not hold"),
        ("whole.yaml#variance", one_pass, {"where": "y < 0"}, "unknown name y"),
    ],
)
def test_a_probe_that_cannot_be_fair_is_refused(target, function, options, message):
    with pytest.raises(InputError, match=message):
        list(probe(target, function, **options))


def test_the_example_of_the_manual_saves_a_case_that_fails(cli):
    Path("spread.yaml").write_text(text := blocks("docs/probing.md", "verifier")[0])
    command = ["probe", "spread.yaml#variance", "numpy:var", "--call", "a=x", "--examples", "30"]
    assert blocks("docs/probing.md", "text")[0] in cli(*command, "--with", "ddof=1").stdout
    assert cli(*command, "-o", "fault.yaml").exit_code == cli("check", "fault.yaml").exit_code == 1
    assert (cli(*command, "-o", "spread.yaml").exit_code, Path("spread.yaml").read_text()) == (2, text)
    assert cli("probe", "absent.yaml#variance", "numpy:var").exit_code == 2


def test_the_area_of_several_classes_is_a_target_too():
    call = {"y_true": "records.actual", "y_score": "[records.p_0, records.p_1, records.p_2]^T"}
    area = partial(metrics.roc_auc_score, multi_class="ovr")
    assert_agrees("classification.macro.auc", area, call=call, examples=20)
    assert list(probe("classification.macro.auc", partial(area, average="weighted"), call=call, examples=20))


def test_a_limit_on_rows_still_lets_inputs_grow_up_to_it(tmp_path):
    (case := tmp_path / "case.yaml").write_text("given: {x: [3, 2, 1]}\ndefine: {whole: sum(x)}")
    with pytest.raises(AssertionError):
        assert_agrees(f"{case}#whole", lambda x: sum(x[:15]), rows=50, examples=60)
    assert_agrees(f"{case}#whole", lambda x: sum(x[:50]), rows=50, examples=60)


def test_the_output_does_not_replace_the_probed_module(cli, tmp_path):
    (module := tmp_path / "kept_module.py").write_text(source := "def brier(probability, y):\n    return 7\n")
    outcome = cli("probe", "calibration.brier", "kept_module:brier", "-o", module.name, "--examples", 5)
    assert (outcome.exit_code, module.read_text()) == (2, source)
