"""Verdicts on shapes, labels and directions, and on claims that cannot be decided."""

import pytest
from support import TASK3, bounding, stating, verdicts, with_threshold

from verifier.checking.comparison import pairs, verdict_on
from verifier.resolving.entries import as_reading

SINGULAR = "problem: label-shift\ngiven: {rows: predicted, confusion_counts: [[1, 1], [1, 1]], target_counts: [1, 1]}\n"


def folds(entities):
    """A case whose first fold tests the first two of these four entities."""
    return (
        f"problem: nested-cv\ngiven: {{records: {{entity: {entities}, y: [1, 0, 1, 0]}}, outer: 2, inner: 2, "
        "candidates: {c: {learner: constant, value: 1/2}}}\n"
    )


def contest(winner, loser):
    return f"problem: group-risk\ngiven: {{sizes: [1], losses: {{'{winner}': [0], '{loser}': [1]}}}}\n"


@pytest.mark.parametrize(
    ("bound", "verdict"),
    [
        ("[] == []", "proved"),
        ("[] != []", "wrong"),
        ("[] < []", "wrong"),
        ("[] == 1", "wrong"),
        ("[1] == [2]", "wrong"),
        ("[1] == [1]", "proved"),
        ("1 != []", "wrong"),
        ("(1, 2) != (1, 2, 3)", "wrong"),
    ],
)
def test_a_relation_between_short_vectors_never_holds_for_want_of_entries(bound, verdict):
    assert bounding(bound).verdict == verdict


def test_a_label_is_not_compared_with_a_truth_value():
    assert verdicts(contest("p", "q") + "bounds:\n- by_row.selected != true") == ["unreadable"]


@pytest.mark.parametrize(
    ("stated", "actual", "passes"),
    [
        (((1, 2),), (1, 2), True),
        (((1, 2),), ((1, 2),), True),
        ((((1, 2),),), ((1, 2),), True),
        (((1,), (2,)), (1, 2), True),
        (((1,),), (1,), True),
        (((),), (), True),
        (((),), ((),), True),
        ((1,), 1, True),
        ((1,), (), False),
        ((), (1,), False),
        (((2, 1),), (1, 2), False),
        (((1, 2),), ((1, 2), (1, 2)), False),
    ],
)
def test_spare_brackets_change_no_verdict(stated, actual, passes):
    assert all(verdict_on(pair.stated, pair.actual).passes for pair in pairs(as_reading(stated), actual)) == passes


def test_an_answer_too_close_to_call_is_undecided():
    assert stating(with_threshold(2), "threshold", "sqrt((2 + log(2))^2) - log(2)").verdict == "undecided"


def test_a_bound_too_close_to_call_at_one_point_does_not_hide_a_failure_at_another():
    assert bounding("exp(log(2)) <= 2 + r(1 - r)(1 - 2r)^2 (r - 1/4)", "0 <= r <= 1").verdict == "wrong"


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        ("(-3, 3)", "exact"),
        ("[[-3, 3]]", "exact"),
        ("(0, 0)", "wrong"),
        ("(1, 1)", "wrong"),
        ("1", "wrong"),
        ("(1, -1, 0)", "wrong"),
        ("(1, -1, inf)", "wrong"),
        ("(1, inf)", "wrong"),
    ],
)
def test_a_null_vector_is_any_whole_solution_but_zero(answer, verdict):
    assert stating(SINGULAR, "null_vector", answer).verdict == verdict


def test_a_quantity_written_without_its_underscore_is_no_mere_decoration():
    assert stating(TASK3, "target_risk", "sourcerisk = 0.74").verdict == "unreadable"


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        *((f"{left}A, B{right}", "exact") for left, right in ("[]", "()", "{}", "（）", "【】")),
        ("AB", "exact"),
        ("A B", "exact"),
        ("{B, A}", "exact"),
        ("A, B。", "exact"),
        ("[B, A]", "wrong"),
        ("A, BX", "wrong"),
        ("∅", "wrong"),
    ],
)
def test_ways_to_write_a_list_of_labels(answer, verdict):
    assert stating(folds("[A, B, C, D]"), "fold[1].test", answer).verdict == verdict


@pytest.mark.parametrize("answer", ["{A, B}", "{B, A}", "'{a, B}'", "'{B, a}'"])
def test_a_set_of_labels_is_right_in_any_order(answer):
    assert verdicts(folds("[A, B, C, D]") + f"stated:\n  fold[1].test: {answer}") == ["exact"]


def test_digits_run_together_are_not_two_labels():
    assert stating(folds("[1, 2, 3, 4]"), "fold[1].test", "12").verdict == "wrong"


@pytest.mark.parametrize(
    ("winner", "loser", "answer", "verdict"),
    [
        ("ab", "cd", "CD = ab", "wrong"),
        ("ab", "cdef", "CDEF = ab", "wrong"),
        ("a=b", "c", "a=b", "exact"),
        ("a=b", "c", "A=B", "exact"),
        ("risk", "c", "selected = risk", "exact"),
        ("sizes", "c", "selected = sizes", "exact"),
        ("p", "q", "nonsense", "wrong"),
        ("p", "q", "by_row.nonsense", "wrong"),
        ("p", "q", " ", "unreadable"),
        ("p", "$p$", "selected = $p$", "wrong"),
        ("p", "$q$", "selected = $p$", "exact"),
    ],
)
def test_a_label_is_told_from_its_rival_and_from_a_name(winner, loser, answer, verdict):
    assert stating(contest(winner, loser), "by_row.selected", answer).verdict == verdict


def test_a_label_of_two_letters_is_known_in_any_case():
    assert verdicts(contest("ab", "cd") + "bounds:\n- by_row.selected == AB\n- by_row.selected == CD") == [
        "proved",
        "wrong",
    ]


def test_an_answer_too_close_to_call_at_one_point_does_not_hide_a_failure_at_another():
    case = with_threshold(2) + "for_all: [0 < r < 1]\n"
    assert stating(case, "threshold", "exp(log(2)) + (2r - 1)^2").verdict == "wrong"


@pytest.mark.parametrize("answer", ["∅", "{}", "( )"])
def test_an_empty_list_of_labels_is_right_only_where_there_are_none(answer):
    case = "problem: split-audit\ngiven: {assignments: {fold: [1, 1], entity: ENTITIES, role: [train, test]}}\n"
    assert stating(case.replace("ENTITIES", "[A, B]"), "leaked_entities", answer).verdict == "exact"
    assert stating(case.replace("ENTITIES", "[A, A]"), "leaked_entities", answer).verdict == "wrong"


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [("about 600", "inexact"), ("~1000", "inexact"), ("~700", "wrong"), ("600", "wrong"), ("~630", "wrong")],
)
def test_a_rounding_to_its_final_zeros_neither_passes_nor_is_called_false(answer, verdict):
    assert stating("given: {x: 643}\n", "x", answer).verdict == verdict


def test_the_advice_on_final_zeros_leads_to_a_pass():
    (note,) = stating("given: {x: 643}\n", "x", "about 600").notes
    assert stating("given: {x: 643}\n", note.split("`")[1], "about 600").verdict == "exact"
