"""Scores of given predictions, against scikit-learn and SciPy on random inputs with ties and weights."""

import math
import random
from fractions import Fraction
from operator import attrgetter

import numpy as np
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.calibration import calibration_curve
from support import refusal, verdicts

from verifier import (
    Calibration,
    Classification,
    InputError,
    MissingInput,
    PairedTest,
    Proportion,
    Regression,
    Undefined,
)

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
SIZES = [*range(6, 30), 1500, 12_000]


def assert_close(sheet, expected):
    found = {name: np.array(attrgetter(name)(sheet), dtype=float) for name in expected}
    for name, value in expected.items():
        assert found[name] == pytest.approx(value, rel=1e-9, abs=1e-12), name


def weights_for(rng, size):
    return [1, 2, 1, *(rng.choice([0, 0.5, 1, 3]) for _ in range(size - 3))] if size % 3 != 1 else None


@pytest.mark.parametrize("size", SIZES)
def test_two_classes_agree_with_scikit_learn(size):
    rng = random.Random(size)
    y = [0, 1, *(rng.randint(0, 1) for _ in range(size - 2))]
    p = [0.2, 0.7, *(rng.randint(1, size - 1) / size if i % 2 else rng.randint(1, 9) / 10 for i in range(size - 2))]
    w, said = weights_for(rng, size), [int(chance > 0.5) for chance in p]
    sheet = Classification(records={"actual": y, "probability": p} | ({"weight": w} if w else {}))
    hard = {"accuracy": metrics.accuracy_score, "precision": metrics.precision_score, "recall": metrics.recall_score}
    hard |= {"f1": metrics.f1_score, "mcc": metrics.matthews_corrcoef, "kappa": metrics.cohen_kappa_score}
    soft = {"auc": metrics.roc_auc_score, "average_precision": metrics.average_precision_score}
    soft |= {"log_loss": metrics.log_loss, "brier": metrics.brier_score_loss}
    assert_close(sheet, {name: score(y, said, sample_weight=w) for name, score in hard.items()})
    assert_close(sheet, {name: score(y, p, sample_weight=w) for name, score in soft.items()})
    assert_close(sheet, {"specificity": metrics.recall_score(y, said, pos_label=0, sample_weight=w)})
    assert_close(sheet, {"npv": metrics.precision_score(y, said, pos_label=0, sample_weight=w)})
    precision, recall, _ = metrics.precision_recall_curve(y, p, sample_weight=w)
    assert_close(sheet.mistake["trapezoid"], {"average_precision": metrics.auc(recall, precision)})


@pytest.mark.parametrize("size", SIZES[:-1])
def test_several_classes_agree_with_scikit_learn(size):
    rng = random.Random(size)
    y, said = (["a", "b", "c", *rng.choices("abc", k=size - 3)], rng.choices("abc"[: 2 + size % 2], k=size))
    p, w = [rng.sample([0.125, 0.25, 0.625], 3) for _ in y], weights_for(rng, size)
    records = {"actual": y, "predicted": said} | dict(zip(("p_a", "p_b", "p_c"), zip(*p, strict=True), strict=True))
    sheet = Classification(records=records | ({"weight": w} if w else {}), zero_division=0, classes=list("abc"))
    for average in (None, "macro", "micro", "weighted"):
        scores = metrics.precision_recall_fscore_support(y, said, average=average, sample_weight=w, zero_division=0)
        names = (f"{average or 'by_class'}.{score}" for score in ("precision", "recall", "f1"))
        assert_close(sheet, dict(zip(names, scores, strict=False)))
    assert_close(sheet, {"quadratic_kappa": metrics.cohen_kappa_score(y, said, weights="quadratic", sample_weight=w)})
    assert_close(sheet, {"balanced_accuracy": metrics.balanced_accuracy_score(y, said, sample_weight=w)})
    assert_close(sheet, {"mcc": metrics.matthews_corrcoef(y, said, sample_weight=w)})
    assert_close(sheet, {"log_loss": metrics.log_loss(y, p, sample_weight=w)})
    assert_close(sheet, {"brier": metrics.brier_score_loss(y, p, sample_weight=w)})


def soft_records(size):
    """Three classes, each in both folds, with probabilities that tie within rows and across them."""
    rng = random.Random(size)
    y = [0, 0, 1, 1, 2, 2, *rng.choices(range(3), k=size - 6)]
    p = np.array([np.diff([0, *sorted(rng.choices(range(17), k=2)), 16]) / 16 for _ in y])
    return {"actual": np.array(y), "fold": np.arange(size) % 2} | {f"p_{k}": p[:, k] for k in range(3)}, p, rng


@pytest.mark.parametrize("size", [6, 7, 12, 25, 1500, 12_000])
@pytest.mark.parametrize("columns", ["", "weight", "count", "weight count"])
def test_one_against_the_rest_agrees_with_scikit_learn(size, columns):
    records, p, rng = soft_records(size)
    options = {"weight": [0, 0.5, 1, 3], "count": [0, 1, 2, 5]}
    records |= {name: np.array([2] * 6 + rng.choices(options[name], k=size - 6)) for name in columns.split()}
    sheet, weights = Classification(records=records), np.ones(size) * records.get("weight", 1) * records.get("count", 1)
    for part, rows in ((sheet, slice(None)), (sheet.fold["1"], slice(1, None, 2))):
        y, w = records["actual"][rows], weights[rows]
        for average in (None, "macro", "weighted"):
            area = metrics.roc_auc_score(y, p[rows], multi_class="ovr", average=average, sample_weight=w)
            assert_close(part, {f"{average or 'by_class'}.auc": area})
        hit, top = p[rows].argmax(axis=1) == y, p[rows].max(axis=1)
        assert_close(part, {"top_label.brier": metrics.brier_score_loss(hit, top, sample_weight=w)})
        assert part.top_label.base_rate == part.accuracy


@pytest.mark.parametrize("size", [9, 25, 1500])
@pytest.mark.parametrize(
    "binning", [{}, {"bins": 4}, {"bins": 4, "closed": "left"}, {"bins": 4, "strategy": "quantile"}]
)
def test_the_top_label_is_calibration_of_the_largest_probability(size, binning):
    records, p, rng = soft_records(size)
    count = np.array(rng.choices([1, 2, 5], k=size))
    sheet = Classification(records=records | {"count": count}, **binning)
    for part, rows in ((sheet, slice(None)), (sheet.fold["1"], slice(1, None, 2))):
        hit, top = (np.repeat(x[rows], count[rows]) for x in (p.argmax(axis=1) == records["actual"], p.max(axis=1)))
        alone = Calibration(records={"probability": top, "y": hit * 1}, **binning)
        for name in (name for name, step in alone.steps.items() if not step.hidden and (binning or name != "edges")):
            assert getattr(part.top_label, name) == getattr(alone, name), name
        if binning and "closed" not in binning:
            curve = calibration_curve(hit, top, n_bins=4, strategy=binning.get("strategy", "uniform"))
            assert_close(part.top_label, dict(zip(("bin_frequency", "bin_probability"), curve, strict=True)))


SOFT = """problem: classification
given:
  records: {actual: [a, b, a, b], p_a: [0.5, 0.6, 0.7, 0.1], p_b: [0.5, 0.1, 0.2, 0.8], p_c: [0, 0.3, 0.1, 0.1],
    fold: [1, 1, 2, 2]}
  bins: 2
"""


def test_a_class_with_no_cases_has_no_area_and_leaves_the_others_theirs():
    stated = "stated:\n  by_class.auc[a]: 3/4\n  by_class.auc[c]: undefined\n  weighted.auc: 5/8\n  macro.auc: "
    assert (
        verdicts(f"{SOFT}{stated}undefined") == verdicts(f"{SOFT}  zero_division: skip\n{stated}5/8") == ["exact"] * 4
    )


def test_two_classes_share_one_area_whatever_ranks_them():
    sheet = Classification(records={"actual": [0, 1, 1, 0], "score": [1, 2, 0, -1], "probability": [0, 1, 1, 0]})
    assert {sheet.auc, *sheet.by_class.auc, sheet.macro.auc, sheet.weighted.auc} == {Fraction(3, 4)}


@pytest.mark.parametrize("name", ["records.p_a", "given.records.actual", "positive"])
@pytest.mark.parametrize("owner", ["top_label", "fold[1].top_label"])
def test_the_top_label_hands_out_no_input_of_another(owner, name):
    assert "of its own" in refusal(f"{SOFT}stated:\n  {owner}.{name}: 1")


def test_quantile_bins_of_the_top_label_take_no_weights():
    records = {"actual": [0, 1, 1], "probability": [0.2, 0.4, 0.9], "entity": list("aab")}
    with pytest.raises(InputError, match="quantile bins take no weights"):
        Classification(records=records, weighting="entity", bins=2, strategy="quantile")
    assert Classification(records=records, weighting="entity", bins=1).top_label.bin_frequency == (Fraction(3, 4),)


@pytest.mark.parametrize("size", SIZES[:-1])
def test_regression_agrees_with_scikit_learn(size):
    rng = random.Random(size)
    y = [1, -2, *(rng.choice([-3, 1, 2.5, 40]) for _ in range(size - 2))]
    said, w = [rng.randint(-30, 30) / 4 for _ in y], weights_for(rng, size)
    sheet = Regression(records={"actual": y, "predicted": said} | ({"weight": w} if w else {}))
    peers = {"mae": metrics.mean_absolute_error, "rmse": metrics.root_mean_squared_error, "r2": metrics.r2_score}
    peers["mape"] = metrics.mean_absolute_percentage_error
    assert_close(sheet, {name: score(y, said, sample_weight=w) for name, score in peers.items()})


def test_folds_entities_and_intervals_by_hand():
    records = {"actual": [1, 2, 3, 7], "predicted": [1, 1, 1, 3], "entity": list("aaab"), "fold": [2, 2, 10, 10]}
    records |= {"lower": [1, 0, 4, 0], "upper": [2, 2, 5, 4]}
    by_row, by_entity = Regression(records=records), Regression(records=records, weighting="entity")
    assert (by_row.mae, by_entity.mae, by_entity.fold["10"].mae) == (Fraction(7, 4), Fraction(5, 2), 3)
    assert (by_row.coverage, by_row.mean_width, by_row.bias) == (Fraction(1, 2), 2, Fraction(7, 4))
    assert by_row.smape == (0 + Fraction(2, 3) + 1 + Fraction(4, 5)) / 4
    (case,) = by_entity.check(stated={"fold[*].mae": [0.5, 3], "mae": 1.75}).cases
    assert [(result.verdict, result.mistakes) for result in case.results] == [
        ("exact", []),
        ("wrong", ["mean_of_folds"]),
    ]


@pytest.mark.parametrize(("k", "n"), [(0, 1), (1, 1), (0, 12), (12, 12), (1, 2), (3, 10), (81, 263), (999, 1000)])
@pytest.mark.parametrize("confidence", [0.5, 0.95, 0.999])
def test_intervals_and_the_paired_test_agree_with_scipy(k, n, confidence):
    sheet, test = Proportion(successes=k, trials=n, confidence=confidence), stats.binomtest(k, n)
    assert_close(sheet, {"wilson": test.proportion_ci(confidence, "wilson"), "z": stats.norm.isf((1 - confidence) / 2)})
    assert list(map(float, sheet.clopper_pearson)) == pytest.approx(test.proportion_ci(confidence), abs=1e-10)
    paired = PairedTest(first_only=k, second_only=n - k)
    assert_close(paired, {"p_value": test.pvalue, "pearson_p_value": stats.chisquare([k, n - k]).pvalue})


def test_the_paired_test_counts_its_records():
    records = {"actual": [1, 1, 0, 0], "first": [1, 0, 0, 1], "second": [0, 1, 0, 2], "count": [5, 2, 9, 4]}
    assert PairedTest(records=records).statistic == Fraction(9, 7)
    assert isinstance(PairedTest(first_only=0, second_only=0).statistic, Undefined)


def test_a_claim_under_another_convention_is_told_which():
    sheet = Classification(records={"actual": [0, 1, 1, 0], "score": [-2, 0.3, 2, -1], "fold": [1, 1, 2, 2]})
    (case,) = sheet.check(stated={"accuracy": 1, "fold[*].accuracy": "0.75 ± 0.25"}).cases
    assert "cut_at_zero" in case.results[0].mistakes
    assert "It would be right with `spread: population` on the case." in case.results[1].notes
    with pytest.raises(MissingInput, match="classes"):
        _ = Classification(records={"actual": ["low", "mid", "high"], "predicted": ["low"] * 3}).quadratic_kappa


def test_calibration_takes_weights_labels_and_draws():
    p, y, w = [0.1, 0.3, 0.6, 0.9], [0, 1, 0, 1], [1, 3, 2, 5]
    repeated = Calibration(records={"probability": np.repeat(p, w), "y": np.repeat(y, w)}, bins=2)
    records = {"probability": p, "y": ["well", "ill"] * 2, "weight": np.array(w) / 4}
    weighted = Calibration(records=records, positive="ill", bins=2)
    for name in ("brier", "ece", "resolution", "isotonic", "slope"):
        assert getattr(weighted, name) == getattr(repeated, name)
    assert Calibration(records={"probability": [0.6, 0.3], "y": [1, 0.5]}).brier == Fraction(1, 10)


def test_a_tiny_probability_is_ordinary():
    sheet = Classification(records={"actual": [1, 0], "probability": [1e-300, 1e-300]})
    assert_close(sheet, {"log_loss": 150 * math.log(10), "auc": 0.5})


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        ({"records": {"actual": [1, 0], "probability": [1.2, 0]}}, "probability from 0 to 1"),
        ({"records": {"actual": ["ill", "well"], "score": [1, 0]}}, "positive is missing"),
        ({"records": {"actual": ["ill", "well"], "score": [1, 0]}, "positive": "il"}, "did you mean ill"),
        ({"records": {"actual": [0, 1, 2], "score": [1, 0, 0]}}, "exactly two classes"),
        ({"records": {"actual": [0, 1], "predicted": [0, 1]}, "threshold": 0.3}, "would not be used"),
        ({"records": {"actual": [0, 1], "predicted": [0, 1], "weight": [0, 0]}}, "every weight is 0"),
        ({"records": {"actual": [1, 2], "probability": [0.1, 0.9]}}, "positive is missing"),
        ({"records": {"actual": [1, 0], "predicted": [1, 0.2]}}, "found 0.2, but needs a class"),
        ({"records": {"actual": ["yes", "no"], "predicted": [1, 0]}}, "spelt as in"),
        ({"confusion_counts": [[1, 2], [3, 4]]}, "rows is missing"),
        ({"confusion_counts": [[1, 2, 3], [3, 4, 5]], "rows": "actual"}, "one per class"),
    ],
)
def test_bad_input_is_refused_by_name(given, reason):
    with pytest.raises(InputError, match=reason):
        Classification(**given)


@pytest.mark.parametrize("labels", [["ill", "well"], [0, 1, 2]])
def test_the_positive_class_is_not_guessed(labels):
    with pytest.raises(MissingInput, match="positive"):
        _ = Classification(records={"actual": labels, "predicted": labels}).precision


def test_unused_predictions_beside_probabilities_are_refused_where_they_matter(cli, tmp_path):
    (tmp_path / "p.csv").write_text("actual,probability,y_pred\n1,0.45,1\n0,0.2,0\n1,0.9,1\n")

    def status(records, stated):
        (tmp_path / "c.yaml").write_text(
            f"problem: classification\ngiven: {{records: {records}}}\nstated: {{{stated}}}"
        )
        return cli("check", "c.yaml").exit_code

    assert [status("p.csv", "recall: 1/2"), status("p.csv", "auc: 1")] == [2, 0]
    assert status("{file: p.csv, columns: {predicted: y_pred}}", "recall: 1") == 0
    assert status("{file: p.csv, ignore: y_pred}", "recall: 1/2") == 0
