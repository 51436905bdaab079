"""reported-scores, against trying every matrix."""

import random
from fractions import Fraction
from itertools import combinations, product

import pytest

from verifier import Classification, InputError, ReportedScores, Undecided, Undefined
from verifier.exact.numbers.digits import decimal_text
from verifier.problems.reported_scores.consistency import SCORES
from verifier.worksheet.formulas import look_up


def scores_of(positives, negatives, tp, tn, zero_division="undefined", names=SCORES):
    counts = [[tn, negatives - tn], [positives - tp, tp]]
    sheet = Classification(confusion_counts=counts, rows="actual", zero_division=zero_division)
    return {name: look_up(sheet, name).value for name in names}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("positives", "negatives", "zero_division"),
    [(1, 1, "0"), (4, 8, "undefined"), (9, 2, "0"), (5, 5, "1"), (1, 12, "skip")],
)
def test_every_answer_agrees_with_enumeration(positives, negatives, zero_division):
    draw = random.Random(positives)
    table = {
        point: scores_of(positives, negatives, *point, zero_division)
        for point in product(range(positives + 1), range(negatives + 1))
    }
    outcomes = set()
    for _ in range(120):
        places, truth = draw.choice([0, 1, 1, 2]), draw.choice(list(table.values()))
        unit, printed = Fraction(1, 10**places), {}
        for name in draw.sample(SCORES, draw.randint(1, 3)) + ["mcc", "kappa"][: draw.randint(0, 2)]:
            value = 0 if isinstance(truth[name], Undefined) else truth[name]
            printed[name] = decimal_text(value + unit * draw.choice([0, 0, 0, 1, -1]), places)

        def fitting(names, printed=printed, unit=unit):
            return [
                point
                for point, values in table.items()
                if not any(isinstance(values[name], Undefined) for name in names)
                and all(abs(values[name] - Fraction(printed[name])) <= unit / 2 for name in names)
            ]

        marked = {name: "~" * (places == 0) + text for name, text in printed.items()}  # a bare 1 is read more finely
        report = ReportedScores(positives=positives, negatives=negatives, scores=marked, zero_division=zero_division)
        found = fitting(printed)
        outcomes.add(bool(found))
        assert (report.consistent, report.solutions) == (bool(found), len(found)), printed
        if found:
            tps, tns = zip(*found, strict=True)
            assert (report.tp_range, report.tn_range) == ((min(tps), max(tps)), (min(tns), max(tns)))
            assert (report.witness[0], report.witness[3], report.conflict) == (*min(found), ())
        else:
            subsets = (some for size in range(1, 6) for some in combinations(printed, size))
            assert report.conflict == next(some for some in subsets if not fitting(some))
    assert outcomes == {True, False}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("total", "zero_division"), [(2, "0"), (3, "1"), (7, "undefined"), (8, "skip"), (9, "1"), (10, "0")]
)
def test_a_total_agrees_with_enumeration_over_every_split(total, zero_division):
    draw = random.Random(total)
    table = {
        (tp, tn, total - positives - tn): scores_of(positives, total - positives, tp, tn, zero_division)
        for positives in range(1, total)
        for tp, tn in product(range(positives + 1), range(total - positives + 1))
    }
    for _ in range(60):
        places, truth = draw.choice([1, 1, 2, 3]), draw.choice(list(table.values()))
        unit, printed = Fraction(1, 10**places), {}
        for name in draw.sample(SCORES, draw.randint(1, 3)) + ["mcc", "kappa"][: draw.randint(0, 2)]:
            value = 0 if isinstance(truth[name], Undefined) else truth[name]
            printed[name] = decimal_text(value + unit * draw.choice([0, 0, 0, 0, 1, -1]), places)

        def fits(values, names, printed=printed, unit=unit):
            defined = not any(isinstance(values[name], Undefined) for name in names)
            return defined and all(abs(values[name] - Fraction(printed[name])) <= unit / 2 for name in names)

        report = ReportedScores(total=total, scores=printed, zero_division=zero_division)
        found = [point for point, values in table.items() if fits(values, printed)]
        assert (report.consistent, report.solutions) == (bool(found), len(found)), printed
        if found:
            (tps, tns, _), (tp, tn, fp) = zip(*found, strict=True), min(found)
            assert (report.tp_range, report.tn_range) == ((min(tps), max(tps)), (min(tns), max(tns)))
            assert report.witness == (tp, fp, total - tp - tn - fp, tn)
        else:
            subsets = (some for size in range(1, 6) for some in combinations(printed, size))
            assert report.conflict == next(s for s in subsets if not any(fits(v, s) for v in table.values()))


def test_a_total_has_the_solutions_of_all_its_splits():
    scores = {"mcc": "0.41", "weighted.f1": "0.72"}
    splits = [ReportedScores(positives=n, negatives=150 - n, scores=scores).solutions for n in range(1, 150)]
    assert ReportedScores(total=150, scores=scores).solutions == sum(splits) > 100


@pytest.mark.parametrize("places", [3, 9])
def test_a_total_of_a_million_is_decided(places):
    truth = scores_of(200_011, 799_989, 123_456, 700_001, names=("precision", "recall", "f1", "accuracy", "mcc"))
    printed = {name: decimal_text(value, places) for name, value in truth.items()}
    assert ReportedScores(total=10**6, scores=printed).findings[0].startswith("All the scores fit")
    wrong = printed | {"f1": decimal_text(truth["f1"] + Fraction(1, 100), places)}
    assert not ReportedScores(total=10**6, scores=wrong).consistent
    assert ReportedScores(total=10**6, scores={"recall": "0.5", "accuracy": "0.8661234"}).conflict == ("accuracy",)


def test_too_many_solutions_over_all_splits_are_undecided():
    report = ReportedScores(total=10**6, scores={"accuracy": "0.9"})
    with pytest.raises(Undecided, match="limit"):
        _ = report.solutions
    assert report.consistent


@pytest.mark.parametrize(
    ("sizes", "reason"),
    [
        ({}, "needs positives or total"),
        ({"positives": 3}, "negatives is missing"),
        ({"positives": 3, "total": 7}, "positives is also given"),
        ({"negatives": 3, "total": 7}, "negatives is also given"),
        ({"total": 1}, "2 or more"),
    ],
)
def test_the_size_is_given_in_one_way(sizes, reason):
    with pytest.raises(InputError, match=reason):
        ReportedScores(**sizes, scores={"accuracy": "0.5"})


def test_a_large_table_is_pinned_down_by_enough_digits():
    truth = scores_of(20_011, 90_000, 12_345, 80_001, names=("mcc", "macro.f1", "npv"))
    printed = {name: decimal_text(value, 12) for name, value in truth.items()}
    report = ReportedScores(positives=20_011, negatives=90_000, scores=printed)
    assert (report.solutions, report.witness) == (1, (12_345, 9_999, 7_666, 80_001))


def test_a_tie_and_a_near_tie_are_told_apart():
    def solutions(accuracy):
        return ReportedScores(positives=3, negatives=10**12 - 3, scores={"accuracy": accuracy}).solutions

    assert (solutions("1/2"), solutions("0.5" + "0" * 28 + "1")) == (4, 0)


def test_too_many_rows_are_undecided():
    with pytest.raises(Undecided):
        _ = ReportedScores(positives=10**12, negatives=10**12, scores={"recall": "1.2"}).consistent


@pytest.mark.parametrize("name", ["auc", "sensitivity", "log_loss"])
def test_a_score_that_counts_do_not_determine_is_refused(name):
    with pytest.raises(InputError, match=f"unknown score {name}"):
        ReportedScores(positives=3, negatives=4, scores={name: "0.5"})


@pytest.mark.parametrize(("positives", "accuracy", "expected"), [(13, "0.842", False), (10_000, "0.999", True)])
def test_a_bare_one_has_the_places_of_the_other_scores(positives, accuracy, expected):
    scores = {"recall": "1", "precision": "1", "accuracy": accuracy}
    assert ReportedScores(positives=positives, negatives=25, scores=scores).consistent is expected
