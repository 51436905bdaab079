"""Probes of any quantity: how a function is called, which inputs it meets, and what the report says."""

import math
import subprocess
import sys
from fractions import Fraction
from functools import partial

import numpy as np
import pytest
from implementations import FAULTY, ece, ratio
from scipy import stats
from sklearn import metrics
from support import blocks, verdicts

from verifier import InputError
from verifier.testing import assert_agrees, probe
from verifier.testing.calls import Call
from verifier.testing.trials import trial_of

LABELS = {"y_true": "records.actual", "y_pred": "records.predicted"}
left_closed = FAULTY["closed on the left"][1]


def brier(probability, y):
    return np.mean((np.asarray(probability) - np.asarray(y, np.asarray(probability).dtype)) ** 2)


def r2(actual, predicted, variance=np.var):
    actual, predicted = np.asarray(actual), np.asarray(predicted)
    return 1 - np.mean((actual - predicted) ** 2) / variance(actual) if np.ptp(actual) else None


def log_loss(actual, probability, floor=0.0):
    probability = np.clip(probability, floor, 1 - floor)
    return -np.mean(np.where(actual, np.log(probability), np.log1p(-probability)))


def mcc(confusion_counts, number=float):
    (tn, fn), (fp, tp) = np.asarray(confusion_counts).astype(number)
    return (tp * tn - fp * fn) / np.sqrt(float((tp + fp) * (tp + fn)) * float((tn + fp) * (tn + fn)))


def auc(actual, score):
    high, low = (np.asarray(score)[np.asarray(actual) == side] for side in (1, 0))
    return stats.mannwhitneyu(high, low, method="asymptotic").statistic / len(high) / len(low)


def null_vector(confusion_counts):
    return np.linalg.svd(confusion_counts / np.sum(confusion_counts, axis=0))[2][-1]


def weights(confusion_counts, target_counts):
    return np.linalg.solve(confusion_counts / np.sum(confusion_counts), target_counts / np.sum(target_counts))


TWO_BY_TWO = {"given": {"size(confusion_counts)": 4}}
RIGHT = {
    "brier": ("calibration.brier", brier, {}),
    "brier in float32": ("calibration.brier", brier, {"dtype": "float32"}),
    "a float32 result": ("density-ratio", partial(ratio, finish=np.float32), {}),
    "weights in float32": ("density-ratio", ratio, {"dtype": np.float32}),
    "left-closed bins": ("ece", left_closed, {"given": {"closed": "left"}}),
    "bins in float32": ("ece", ece, {"dtype": "float32"}),
    "r2": ("regression.r2", r2, {}),
    "r2 in float32": ("regression.r2", r2, {"dtype": "float32"}),
    "log loss": ("classification.log_loss", log_loss, {}),
    "mcc": ("classification.mcc", mcc, TWO_BY_TWO | {"dtype": "int32"}),
    "a null vector": ("label-shift.null_vector", null_vector, {"where": "rank < size(target_counts)"}),
    "weights": ("label-shift.weights", weights, {"where": ["determinant != 0", "raw_prior > 1e-6"]}),
    "auc": ("classification.auc", auc, {}),
    "f1": ("classification.f1", metrics.f1_score, {"call": LABELS, "given": {"zero_division": 0}}),
    "fisher": (
        "shift-test.p_value",
        stats.fisher_exact,
        {"call": {"1": "[source_counts, target_counts]"}, "given": {"size(source_counts)": 2}, "take": "pvalue"},
    ),
}
FAULTS = {
    "six places": ("calibration.brier", lambda probability, y: brier(np.round(probability, 6), y), {}),
    "near ties": ("classification.auc", lambda actual, score: auc(actual, np.round(score, 6)), {}),
    "the first thousand": ("calibration.brier", lambda probability, y: brier(probability[:1000], y[:1000]), {}),
    "no signs": ("regression.r2", lambda actual, predicted: r2(np.abs(actual), np.abs(predicted)), {}),
    "one pass": ("regression.r2", partial(r2, variance=lambda x: np.mean(x**2) - np.mean(x) ** 2), {}),
    "clipped": ("classification.log_loss", partial(log_loss, floor=1e-15), {"where": "log_loss < 1000"}),
    "overflow": ("classification.mcc", partial(mcc, number=np.int32), TWO_BY_TWO | {"dtype": "int32"}),
    "absent class": ("classification.precision", metrics.precision_score, {"call": LABELS}),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", RIGHT)
def test_right_functions_raise_no_alarm(name):
    target, function, options = RIGHT[name]
    for seed in range(3):
        assert_agrees(target, function, seed=seed, examples=40, **options)


@pytest.mark.slow
@pytest.mark.parametrize("name", FAULTS)
def test_faults_are_caught_on_ten_seeds(name):
    target, function, options = FAULTS[name]
    assert all(next(probe(target, function, seed=seed, shrink=False, **options), None) for seed in range(10))


def test_cancellation_between_close_numbers_is_no_fault():
    close = {"actual": [Fraction("0.5999999563148191"), Fraction("0.599999945917")], "predicted": [Fraction(1, 2)] * 2}
    target = probe("regression.r2", r2).target
    trial = trial_of(target, {f"records.{name}": column for name, column in close.items()})
    assert [Call.of(target, f, trial).kind for f in (r2, lambda **both: r2(**both) * 1.001)] == ["", "a wrong value"]


def test_a_length_that_passes_16_bits_is_tried():
    def wraps_round(actual, predicted):
        return np.abs(np.subtract(actual, predicted)).sum() / (len(actual) % 2**16)

    assert len(next(probe("regression.mae", wraps_round, shrink=False)).arguments["actual"]) > 2**16
    assert_agrees("regression.mae", wraps_round, rows=3000, examples=120)


def test_a_long_input_shrinks_to_where_the_fault_starts():
    found = next(probe(*FAULTS["the first thousand"][:2]))
    assert len(found.arguments["y"]) == 1001
    assert verdicts(found.case) in (["wrong"], ["inexact"])
    assert len(str(found)) < 1000


@pytest.mark.slow
def test_a_convention_is_named_only_if_it_explains_every_difference():
    assert "Every difference is explained by --given closed=left." in str(next(probe("ece", left_closed, examples=60)))

    def also_capped(probabilities, labels, bins):
        return min(left_closed(probabilities, labels, bins), 0.55)

    assert not next(probe("ece", also_capped, examples=60)).convention


@pytest.mark.parametrize(("name", "is_blamed"), [("float rank", True), ("clamped", False), ("strict", False)])
def test_rounding_is_blamed_only_where_it_can_be_the_cause(name, is_blamed):
    assert ("rounding can be the cause" in str(next(probe(*FAULTY[name], examples=60)))) == is_blamed


def test_tolerances_can_be_set():
    def rough(successes, trials):
        return successes / trials * (1 + 1e-6)

    def flushed(first_only, second_only):
        p = stats.binomtest(first_only, first_only + second_only).pvalue if first_only + second_only else 1
        return p if p > 1e-12 else 0

    assert [bool(list(probe("proportion.estimate", rough, rtol=r, examples=20))) for r in (None, 1e-5)] == [True, False]
    assert [bool(list(probe("paired-test.p_value", flushed, atol=a, examples=90))) for a in (None, 0)] == [False, True]


@pytest.mark.parametrize(
    ("target", "function", "options", "message"),
    [
        ("calibration.brier", metrics.brier_score_loss, {}, "--call y_true=NAME"),
        ("calibration.bier", brier, {}, "did you mean brier"),
        ("calibration.brier", lambda probability: 0, {}, "depends on records.y"),
        ("calibration.brier", brier, {"given": {"closed": "up"}}, "right or left"),
        ("calibration.brier", brier, {"given": {"closd": "left"}}, "did you mean closed"),
        ("calibration.brier", brier, {"dtype": "complex"}, "float32"),
        ("calibration.brier", brier, {"take": "value"}, "has no value"),
        ("calibration.brier", brier, {"call": {"probability": "records.p", "y": "records.y"}}, "unknown name p"),
        ("calibration.brier", partial(brier, foo=1), {}, "does not take these constants"),
        ("ece", partial(ece, bins=3), {}, "both a constant and an argument"),
        ("proportion.estimate", lambda: 1 / 0, {}, "depends on"),
        (
            "regression.r2",
            lambda actual, predicted: 1 / 0,
            {"where": "variance = 0", "examples": 5},
            "nothing was tested",
        ),
        ("regression.mase", r2, {}, "history"),
    ],
)
def test_a_probe_that_cannot_be_fair_is_refused(target, function, options, message):
    with pytest.raises(InputError, match=message):
        list(probe(target, function, **options))


def test_a_plug_in_is_probed_alike_whatever_is_imported_and_nothing_is_left(tmp_path):
    (tmp_path / "screening.py").write_text(blocks("docs/adding-a-problem.md", "python")[0])
    reports = []
    for preamble in ("", "import decimal, hypothesis\nLIMITS = [0.37, 12345, math.pi]\n"):
        (tmp_path / "mine.py").write_text(f"import math\n{preamble}def ppv(prevalence, accuracy): return accuracy")
        command = ["probe", "screening.precision", "mine:ppv", "--plugin", "screening.py", "--examples", "30"]
        run = subprocess.run([sys.executable, "-m", "verifier", *command], cwd=tmp_path, capture_output=True, text=True)
        reports.append(run.stdout)
    assert reports[0] == reports[1]
    assert "explained by the mistake base_rate_ignored" in reports[0]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["mine.py", "screening.py"]


def test_the_command_passes_constants_and_parts(cli):
    command = "probe classification.macro.f1 sklearn.metrics:precision_recall_fscore_support --examples 30 --take 2"
    options = "--call 1=records.actual --call 2=records.predicted --with average=macro --dtype int32"
    assert cli(*command.split(), *options.split()).exit_code == 0
    assert cli(*command.split(), *options.replace("=macro", "=micro").split()).exit_code == 1


def test_a_constant_is_not_replaced_by_the_input_of_its_name():
    def wilson(successes, trials, confidence):
        return tuple(stats.binomtest(successes, trials).proportion_ci(confidence, "wilson"))

    found = [list(probe("proportion.wilson", partial(wilson, confidence=c), examples=8)) for c in (0.95, 0.5)]
    assert list(map(len, found)) == [0, 1]


def test_a_real_result_is_compared_too():
    def error(successes, trials):
        return math.sqrt(successes * (trials - successes) / trials**3)

    assert_agrees("proportion.standard_error", error, examples=30)
    assert list(probe("proportion.standard_error", lambda successes, trials: 2 * error(successes, trials), examples=30))


@pytest.mark.slow
def test_a_product_of_four_counts_is_taken_past_64_bits():
    def wrapping_mcc(y_true, y_pred):
        (tn, fp), (fn, tp) = np.bincount(2 * np.asarray(y_true) + y_pred, minlength=4).reshape(2, 2)
        product = (tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)
        return (tp * tn - fp * fn) / np.sqrt(product) if product else None

    options = {"call": LABELS, "given": {"classes": [0, 1]}, "shrink": False, "seed": 3}
    with np.errstate(all="ignore"):
        assert next(probe("classification.mcc", wrapping_mcc, **options), None)
        assert not next(probe("classification.mcc", wrapping_mcc, rows=100_000, **options), None)
