"""Whatever is proved is true, and every counterexample is one."""

import operator
import re
from collections import Counter
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import TASK2, bounding, refusal, results, verdicts

from verifier import Conformal, LabelShift
from verifier.expressions import plain
from verifier.expressions.values import coordinate

RELATIONS = {
    "<": operator.lt,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    ">=": operator.ge,
    ">": operator.gt,
}
OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "min": min, "max": max}


def expressions(*names):
    """Pairs of a text and the function that it means."""
    leaves = st.sampled_from([(name, operator.itemgetter(name)) for name in names])
    constants = st.fractions(-2, 2, max_denominator=3).filter(bool).map(lambda c: (f"({c})", lambda _: c))

    def joined(sign, left, right):
        text = f"{sign}({left[0]}, {right[0]})" if sign.isalpha() else f"({left[0]} {sign} {right[0]})"
        return text, lambda point: OPERATIONS[sign](left[1](point), right[1](point))

    def larger(inner):
        squares = inner.map(lambda e: (f"abs({e[0]})^2", lambda point: e[1](point) ** 2))
        return squares | st.builds(joined, st.sampled_from(list(OPERATIONS)), inner, inner)

    return st.recursive(leaves | constants, larger, max_leaves=5)


def assert_sound(left, relation, right, ranges, points):
    def holds(point):
        try:
            return RELATIONS[relation](left[1](point), right[1](point))
        except ZeroDivisionError:
            return False

    result = bounding(f"{left[0]} {relation} {right[0]}", *ranges)
    if result.verdict == "proved":
        assert all(map(holds, points))
    elif result.verdict == "wrong" and all(type(value) is Fraction for value in result.counterexample.values()):
        assert not holds(result.counterexample)
        assert all(-1 <= value <= 1 for value in result.counterexample.values())
    elif result.verdict == "wrong" and len(ranges) == 1:
        assert all(map(holds, points)), "a rational counterexample was missed"
    return result.verdict


@pytest.mark.slow
@settings(max_examples=300)
@given(expressions("r"), st.sampled_from(list(RELATIONS)), expressions("r"), st.lists(st.fractions(-1, 1), max_size=5))
def test_one_symbol_is_decided_soundly_and_completely(left, relation, right, extra):
    points = [{"r": r} for r in (*(Fraction(k, 12) for k in range(-12, 13)), *extra)]
    assert assert_sound(left, relation, right, ["-1 <= r <= 1"], points) != "undecided"


def test_two_symbols_are_decided_soundly():
    points = [{"a": Fraction(i, 6), "b": Fraction(j, 6)} for i in range(-6, 7) for j in range(7)]
    seen = Counter()

    @settings(max_examples=100)
    @given(expressions("a", "b"), st.sampled_from(list(RELATIONS)), expressions("a", "b"))
    def judge(left, relation, right):
        seen[assert_sound(left, relation, right, ["-1 <= a <= 1", "0 <= b <= 1"], points)] += 1

    judge()
    assert min(seen["proved"], seen["wrong"]) > seen["undecided"]


@given(st.fractions(0, 1, max_denominator=10**6))
def test_a_failure_at_one_point_or_by_a_hair_is_found(point):
    for bound in (f"(r - {point})^2 > 0", f"(r - {point})^2 - 1e-30 >= 0", f"(r - {point})/(r - {point}) == 1"):
        result = bounding(bound, "0 <= r <= 1")
        assert result.verdict == "wrong"
        assert abs(result.counterexample["r"] - point) < Fraction(1, 10**15)


@pytest.mark.slow
@settings(max_examples=10)
@given(st.fractions(0, 1, max_denominator=1000), st.fractions(0, 1, max_denominator=1000))
def test_a_failure_at_one_point_of_a_box_is_never_proved(x, y):
    for tail in ("> 0", "- 1e-30 >= 0"):
        assert bounding(f"(a - {x})^2 + (b - {y})^2 {tail}", "0 <= a <= 1", "0 <= b <= 1").verdict != "proved"


@pytest.mark.parametrize(
    ("bound", "ranges", "verdict"),
    [
        ("r > 0", ["0 < r <= 1"], "proved"),
        ("r < 1", ["0 < r <= 1"], "wrong"),
        ("r < 1", ["1 > r >= 0"], "proved"),
        ("r == 2", ["2 <= r <= 2"], "proved"),
        ("x^2 + 1 >= 2x", ["x"], "proved"),
        ("x < 10^100", ["x > 0"], "wrong"),
        ("x > -10^100", ["x <= 0"], "wrong"),
        ("1/x^2 > 0", ["-1 < x < 1"], "wrong"),
        ("0/x == 0", ["-1 < x < 1"], "wrong"),
        ("x^0 == 1", ["-1 < x < 1"], "proved"),
        ("abs(x^2 - 2) >= 2 - x^2", ["x"], "proved"),
        ("a^2 + b^2 >= 2a b", ["a", "b"], "proved"),
        ("(a - 3b + 1/7)^2 > 0", ["0 < a < 1", "0 < b < 1"], "wrong"),
        ("(a + b)^2 == a^2 + 2a b + b^2", ["a", "b"], "proved"),
        ("a + b - a b <= 1", ["0 <= a <= 1", "0 <= b <= 1"], "proved"),
        ("min(a, b) <= a/3 + 2b/3 <= max(a, b)", ["a > 0", "b > 0"], "proved"),
        ("a^2 - a b + b^2 + 1/100 > 0", ["-1 <= a <= 1", "-1 <= b <= 1"], "proved"),
        ("a b c <= 1/2", ["0 < a < 1", "0 < b < 1", "0 < c < 1"], "wrong"),
        ("a + b + c + d + f <= 5 - 1e-30", [f"0 < {symbol} < 1" for symbol in "abcdf"], "wrong"),
        ("sqrt(10^5000 + 1) * r > 0", ["0 < r < 1"], "proved"),
        ("sum(sqrt(2), 1, inf) > 0", [], "proved"),
        ("1 != 0 * inf", [], "wrong"),
        ("exp(r) < 3", ["0 <= r <= 1"], "proved"),
        ("exp(r) < 2.718", ["0 < r < 1"], "wrong"),
        ("log(r) < 1", ["0 <= r <= 1"], "wrong"),
        ("log(r) < 1", ["0 < r < 1"], "proved"),
        ("log(r) < sqrt(2) < exp(r)", ["1 < r < 2"], "proved"),
        ("log(r) * (1 + sqrt(3)) < 1.89", ["1 < r < 2"], "wrong"),
        (r"\operatorname{abs}(r) <= \operatorname{max}(r, -r)", ["r"], "proved"),
        ("log(r) > -100", ["0 < r < 1"], "wrong"),
        ("sqrt(r) >= r", ["0 <= r <= 1"], "proved"),
        ("sqrt(r) >= r", ["0 <= r <= 2"], "wrong"),
        ("sqrt(r^2) == r", ["r >= 0"], "proved"),
        ("sqrt(r) >= 0", ["-1 <= r <= 1"], "wrong"),
        ("sqrt(a b) <= (a + b)/2", ["a >= 0", "b >= 0"], "proved"),
        ("sqrt(r) + sqrt(1 - r) <= sqrt(2)", ["0 <= r <= 1"], "proved"),
        ("sqrt(r) + sqrt(1 - r) < sqrt(2)", ["0 <= r <= 1"], "wrong"),
        ("exp(log(r)) == r", ["1 < r < 2"], "proved"),
        ("sqrt(2) * sqrt(3) == sqrt(6)", [], "proved"),
        ("log(2) + log(3) == log(6)", [], "proved"),
        ("log(2) + log(3) == log(6) < 1", [], "wrong"),
        ("inf <= inf", [], "proved"),
        ("inf < inf", [], "wrong"),
        ("undefined == undefined", [], "wrong"),
        ("(1, 2) <= (1, 2, 3)", [], "wrong"),
        ("(1, 2) != (1, 3)", [], "wrong"),
        ("[] < 1", [], "wrong"),
        ("threshold", [], "unreadable"),
        ("threshold ≈ 1", [], "unreadable"),
        ("1/2d < 1", ["1 < d < 2"], "unreadable"),
    ],
)
def test_bounds(bound, ranges, verdict):
    assert bounding(bound, *ranges).verdict == verdict


@given(st.lists(st.integers(-3, 3), min_size=4, max_size=4), st.sampled_from(list(RELATIONS)))
def test_square_roots_of_a_symbol_are_decided_soundly(sizes, relation):
    a, b, c, d = sizes
    bound = f"({a})*sqrt(r) + ({b})*r + 1/(sqrt(r + 1) + sqrt(r)) {relation} ({c})*sqrt(r + 1) + ({d})*sqrt(2)"
    result = bounding(bound, "0 <= r <= 3")

    def at(point):
        return bounding(re.sub(r"\br\b", f"({point})", bound)).verdict

    if result.verdict == "proved":
        assert {at(Fraction(k, 3)) for k in range(10)} == {"proved"}
    else:
        assert result.verdict == "wrong"
        assert type(point := result.counterexample["r"]) is not Fraction or at(point) == "wrong"


def test_a_failure_only_at_an_irrational_point_gives_that_number():
    result = bounding("(r^2 - 2)^2 > 0", "0 <= r <= 2")
    assert plain(coordinate(result.counterexample["r"])) == "~1.41421356237 (a root of x^2 - 2)"


def test_a_singular_value_of_two_classes_compares_exactly_with_a_symbol():
    text = TASK2 + "for_all: [0 <= t <= 1]\nbounds: [sigma_min * t >= 0, sigma_min + t >= sigma_min, t != sigma_min]"
    assert verdicts(text) == ["proved", "proved", "wrong"]


def test_a_label_is_never_compared_as_printed_text():
    case = "problem: group-risk\nfor_all: [0 < t < 1]\ngiven: {sizes: [1], losses: {1: [0], rows: [1]}}\nbounds:\n- "
    assert verdicts(case + "by_row.selected != 2t\n- by_row.selected != sqrt(2)^2/2") == ["wrong", "wrong"]
    assert verdicts(case.replace("[0]", "[2]") + "by_row.selected != rows") == ["unreadable"]


def test_an_entry_of_an_undefined_range_is_undefined():
    case = "problem: label-shift\ngiven: {rows: predicted, confusion_counts: [[9, 1], [1, 9]], target_rates: [1, 0]}\n"
    assert verdicts(case + "stated:\n  prior_range[0, 1]: undefined\nbounds:\n- risk_range[2] <= 1") == [
        "exact",
        "wrong",
    ]
    assert "single value" in refusal(case + "stated:\n  risk[1]: undefined")
    assert "single value" in refusal(case + "stated:\n  target_prior[0, 1]: undefined")
    assert "choose from 1, 2" in refusal(case + "stated:\n  risk_range[7]: undefined")


def test_slack_and_attainment():
    tight, loose = bounding("r(1 - r) <= 1/4", "0 <= r <= 1"), bounding("r < 2", "0 <= r <= 1")
    assert (tight.attained, tight.slack, tight.notes) == (True, "(2*r - 1)^2/4", ["Attained at r = 1/2."])
    assert (loose.attained, loose.slack) == (False, "2 - r")


def test_a_piecewise_value_in_two_symbols_lists_each_formula_once():
    slack = bounding("abs(a - b) <= 2", "0 <= a <= 1", "0 <= b <= 1").slack
    assert [branch.partition(" if ")[0] for branch in slack.split("; ")] == ["b + 2 - a", "a + 2 - b"]


THRESHOLD = (
    "problem: conformal\ngiven: {calibration: {score: [1, 2, 4, 8], weight: [4, 2, 1, 1]}, "
    "test_weight: t, coverage: 0.7}\n"
)


def test_the_threshold_is_piecewise_in_the_test_weight():
    (result,) = results(THRESHOLD + "for_all: [t >= 0]\nstated: {threshold: 2}")
    assert result.actual == "2 if 0 <= t <= 4/7; 4 if 4/7 < t <= 2; 8 if 2 < t <= 24/7; inf if t > 24/7"
    table = {"score": [1, 2, 4, 8], "weight": [4, 2, 1, 1]}
    assert Conformal(calibration=table, test_weight=result.counterexample["t"], coverage=0.7).threshold != 2


def test_inputs_must_be_valid_over_the_whole_range():
    assert "(at t = -1)" in refusal(THRESHOLD + "for_all: [-1 <= t <= 1]\nbounds: [threshold > 0]")
    assert "whole number" in refusal(TASK2.replace("80", "n") + "for_all: [1 <= n <= 5]\nbounds: [risk >= 0]")


def test_a_matrix_that_is_singular_only_at_an_irrational_point():
    case = "problem: label-shift\nfor_all: [0 <= d <= 1]\ngiven: {rows: predicted, target_rates: [1/2, 1/2], "
    (result,) = results(case + "confusion_rates: [[d^2, 1/2], [1 - d^2, 1/2]]}\nstated: {rank: 2}")
    assert result.verdict == "wrong"
    assert "2*x^2 - 1" in plain(coordinate(result.counterexample["d"]))


def test_repairs_and_ranges_work_with_symbols():
    case = "problem: label-shift\nfor_all: [0 <= q <= 1]\ngiven: {rows: predicted, target_rates: [q, 1 - q], "
    claims = (
        "bounds:\n- repaired[least_squares][0] == min(max((10q - 1)/7, 0), 1)\n- repaired[project] == repaired[clip]"
    )
    assert verdicts(case + "confusion_rates: [[0.8, 0.1], [0.2, 0.9]]}\n" + claims) == ["proved"] * 2
    assert LabelShift(
        rows="predicted", confusion_rates=[[0.8, 0.1], [0.2, 0.9]], target_rates=[1, 0]
    ).repaired.clip == (1, 0)


@pytest.mark.parametrize(
    "case",
    [
        "problem: nested-cv\ngiven: {records: {entity: [A, B, C, D], y: [1, 0, 1, r]}, outer: 2, inner: 2, candidates: "
        "{c: {learner: constant, value: 1/2}}}\nstated: {risk: (3/4 + (r - 1/2)^2)/4}",
        "problem: nested-cv\ngiven: {records: {entity: [A, B, C, D], y: [1, 1, 1, 1]}, outer: 2, inner: 2, candidates: "
        "{f: {learner: frequency, smoothing: r}}}\nstated: {risk: (r/(2 + 2r))^2}",
        "problem: calibration\ngiven: {records: {probability: [r, 1/2], y: [1, 0]}, bins: 1}\n"
        "stated: {ece: abs(r - 1/2)/2}",
        "problem: group-risk\ngiven: {sizes: [1, 3], losses: {m: [r, 1]}}\nstated: {by_row.risk: (r + 3)/4}",
        "problem: horvitz-thompson\ngiven: {values: [r, 1], strata: [s, s], sample_sizes: {s: 1}}\n"
        "stated: {total_variance: (1 - r)^2}",
        "problem: mmd\ngiven: {source: {x: [r], y: [0]}, target: {x: [1]}, kernel: linear}\n"
        "stated: {mmd_squared: (1 - r)^2}",
        "problem: rolling-origin\ngiven: {series: [r, 1, 3], horizon: 1, delay: 0, origins: [2], forecaster: drift}\n"
        "stated: {mae: 1 + r, rmse: 1 + r}",
        "problem: conformal\ngiven: {calibration: {score: [r, 1/2]}, coverage: 2/3}\n"
        "stated: {threshold: 'max(r, 1/2)'}",
    ],
)
def test_symbols_pass_through_every_kind_of_step(case):
    assert set(verdicts("for_all: [0 <= r <= 1]\n" + case)) == {"exact"}
