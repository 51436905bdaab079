from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import TASK2, TASK3, stating, with_threshold

from verifier.exact.numbers.digits import decimal_text


@pytest.mark.parametrize(
    ("value", "text"),
    [
        ("1/2", ".5"),
        ("1/2", "+0.50"),
        ("1/2", "50 %"),
        ("1/2", r"\tfrac 1 2"),
        ("1/2", r"\(\frac{1}{2}\)"),
        ("1/2", "1÷2"),
        ("1/2", r"\frac{1}{4} \cdot 2"),
        ("1/2", r"\frac32\frac13"),
        ("1/2", "2^-1"),
        ("1/2", "2**-1"),
        ("1/2", "2⁻¹"),
        ("1/2", "(1/2)"),
        ("1/2", "[1/2]"),
        ("1/2", "1/2."),
        ("1/2", "|1/4 - 3/4|"),
        ("1/2", "sqrt(2)^2/4"),
        ("1/2", r"\sqrt{\frac{1}{4}}"),
        ("1/2", "min(1/2, 3)"),
        ("1/6", r"0.1\overline{6}"),
        ("1/6", "1/2/3"),
        ("3/2", "1/2*3"),
        ("-4", "-2^2"),
        ("14", "2(3 + 4)"),
        ("1/4", "[(1 - 1/3)/(1/3)](1/9)/(1 - 1/9)"),
        ("1/2", r"\hat{q} = 0.5"),
        ("1/2", r"R_{T} = 1/2 = 50\%"),
        ("1/2", "τ＝０．５"),
        ("1/2", "threshold = coverage = 1/2"),
        ("1200", "1.2E3"),
    ],
)
def test_ways_to_write_a_number(value, text):
    assert stating(with_threshold(value), "threshold", text).verdict == "exact"


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("", 1),
        ("1/2 apples", 3),
        ("1/2 +", 6),
        ("(1/2", 5),
        ("1/2)", 4),
        ("0.5.1", 4),
        ("0.5...", 7),
        ("1/2(1)", 4),
        ("0.4(9)", 4),
        ("2¾", 2),
        ("1,000", 2),
        ("0,5", 2),
        ("(1,000)", 3),
        ("~1/2", 2),
        ("~(0.4 + 0.1)", 3),
        ("2 * (~0.25)", 6),
        ("0/0", 1),
        (r"\ln 4^2", 7),
        (r"\hat{0.3} = 1/2", 1),
        (r"\text{coverage + 1} = 1/2", 1),
        ("2^3^2", 4),
        (r"\sqrt25", 6),
        ("a < 1", 3),
        ("1e99999", 1),
        ("__import__('os')", 1),
        ("true + 1", 8),
    ],
)
def test_text_with_no_single_value_is_unreadable_at_its_column(text, column):
    result = stating(with_threshold("1/2"), "threshold", text)
    assert result.verdict == "unreadable"
    assert result.notes[0].startswith(f"column {column}:")


@pytest.mark.parametrize(
    ("value", "text", "verdict"),
    [
        ("2.6", "~3", "rounded"),
        ("2.6", "3", "wrong"),
        ("2.6", "~3.0", "wrong"),
        ("0.244", "24%", "inexact"),
        ("0.25", "~0.25", "exact"),
        ("1/3", "0.33 ≈ 1/3", "rounded"),
        ("1/3", "1/3 = 0.33", "inexact"),
        ("1/3", "0.34 ≈ 1/3", "wrong"),
        ("-1/3", "~-0.33", "rounded"),
        ("-1/3", "~0.33", "wrong"),
        ("0.00001234", "~1.2e-5", "rounded"),
        ("0.00001234", r"\approx 1.20\times10^{-5}", "wrong"),
        ("1", "inf - inf", "wrong"),
        ("1", "sqrt(-1)", "wrong"),
        ("1", r"\mathbf{0.37} = 1", "wrong"),
        ("1", r"\mathbf{\frac12} = \mathbf{1}", "wrong"),
        ("1", "true", "unreadable"),
        ("2", "true", "wrong"),
        ("1", "yes = 1", "wrong"),
        ("1", "coverage = 1", "wrong"),
        ("1", "(1, 1)", "wrong"),
        ("1", "[]", "wrong"),
    ],
)
def test_what_is_typed_is_what_is_claimed(value, text, verdict):
    assert stating(with_threshold(value), "threshold", text).verdict == verdict


@given(st.fractions(-3, 3, max_denominator=2000), st.integers(1, 6), st.integers(-2, 2))
def test_a_rounding_passes_exactly_when_it_is_within_half_a_unit(value, places, offset):
    unit = Fraction(1, 10**places)
    stated = (round(value / unit) + offset) * unit
    verdict = stating(with_threshold(value), "threshold", f"~{decimal_text(stated, places)}").verdict
    assert verdict.passes == (2 * abs(stated - value) <= unit)


@pytest.mark.parametrize(
    ("name", "text", "verdict"),
    [
        ("target_prior", "0.3, 0.7", "exact"),
        ("target_prior", r"\begin{bmatrix}0.3\\0.7\end{bmatrix}", "exact"),
        ("target_prior", "(3, 7)/10", "exact"),
        ("target_prior", "(0.3、0.7)ᵀ", "exact"),
        ("inverse", r"C^{-1} = \frac17\begin{pmatrix}9&-1\\-2&8\end{pmatrix}", "exact"),
        ("inverse", "~((1.29, -0.14), (-0.29, 1.14))", "rounded"),
        ("inverse", "((1.29, -0.14), (-0.29, 1.2))", "wrong"),
        ("inverse[0, 1]", "-1/7", "exact"),
        ("inverse[1][0]", "-2/7", "exact"),
        ("confusion", "(0.8, 0.1; 0.2, 0.9)", "exact"),
        ("confusion", "((0.8, 0.2), (0.1, 0.9))^T", "exact"),
        ("confusion", "(0.8, 0.1, 0.2, 0.9)", "wrong"),
        ("confusion", "((0.8, 0.1), (0.2))", "wrong"),
        ("confusion", "((0.8, 0.1))", "wrong"),
        ("confusion_counts[1, 0]", "20", "exact"),
        ("feasible", "是", "exact"),
        ("feasible", "1", "wrong"),
        ("null_vector", "undefined", "exact"),
        ("null_vector[0]", "undefined", "exact"),
    ],
)
def test_vectors_and_matrices(name, text, verdict):
    assert stating(TASK2, f"'{name}'", text).verdict == verdict


def test_a_failing_vector_names_its_worst_entry():
    assert stating(TASK3, "weights", "(0.3, 5)").notes[0] == "weights[2] is 4, not 5."


NAMED = (
    "problem: nested-cv\ngiven:\n  records: {entity: [A, B, C, D, E, F], y: [1, 0, 1, 1, 0, 1]}\n"
    "  outer: 2\n  inner: 2\n"
    "  candidates: {add one: {learner: frequency, smoothing: 1}, never: {learner: constant, value: 0}}\n"
)


@pytest.mark.parametrize(
    ("name", "answer", "verdict"),
    [
        ("fold[1].test", "ABC", "exact"),
        ("fold[1].test", "A、B、C", "exact"),
        ("fold[1].test", "{C, A, B}", "exact"),
        ("fold[1].test", ["C", "A", "B"], "wrong"),
        ("fold[1].test", "{A, A, B}", "wrong"),
        ("fold[1].test", r"$\{B, \text{A}, Ｃ\}$", "exact"),
        ("fold[1].test", "A", "wrong"),
        ("fold[1].calibration", [], "exact"),
        ("fold[1].calibration", "A", "wrong"),
        ("fold[1].selected", "add one", "exact"),
        ("fold[1].selected", "c = add one", "exact"),
        ("fold[1].selected", "never = add one", "wrong"),
        ("fold[1].selected", "undefined", "wrong"),
    ],
)
def test_labels(name, answer, verdict):
    assert stating(NAMED, name, answer).verdict == verdict


def test_a_rounding_is_right_even_if_equality_cannot_be_decided():
    two = "sqrt((2 + log(2))^2) - log(2)"
    assert stating(TASK3, two, "~2.0").verdict == "rounded"
    assert stating(TASK3, two, "2").verdict == "undecided"
