"""Bounds with `log` and `exp` of one symbol: true ones are proved, and no false neighbour of one is."""

import operator
import pickle
import random
from collections import Counter
from fractions import Fraction

import mpmath
import pytest
from support import bounding, results, verdicts

from verifier.exact import INF, ONE, ZERO
from verifier.exact.symbolic.series import Expansion, TooShort

ENTROPY = "(-x*log(x) - (1 - x)*log(1 - x))"
LOGISTIC = "log(1 + exp(-x))"

# Each is the smaller side, the larger side, the range, and the one point where they touch.
TOUCHING = [
    ("log(x)", "x - 1", "x > 0", 1),
    ("x - 1", "x*log(x)", "x > 0", 1),
    ("log(x)", "2*(sqrt(x) - 1)", "x > 0", 1),
    ("x/(1 + x)", "log(1 + x)", "x > -1", 0),
    ("x - x^2/2", "log(1 + x)", "x >= 0", 0),
    ("1 - x", "exp(-x)", "x", 0),
    ("exp(x)", "1 + x + x^2", "x <= 1", 0),
    ("x^2/(2 + 2x/3)", "(1 + x)*log(1 + x) - x", "x > -1", 0),
    ("(exp(x) + exp(-x))/2", "exp(x^2/2)", "x", 0),
    ("log(2/3 + exp(x)/3) - x/3", "x^2/8", "x", 0),
    ("0.9*exp(-x/10) + 0.1*exp(0.9x)", "exp(x^2/8)", "x", 0),
    ("exp(-x)/sqrt(1 - 2x)", "exp(2x^2)", "-1/4 <= x <= 1/4", 0),
    ("2*(x - 1/3)^2", "x*log(3x) + (1 - x)*log(3*(1 - x)/2)", "0 < x < 1", Fraction(1, 3)),
    ("2*sqrt(x*(1 - x))", "exp(-2*(1/2 - x)^2)", "0 < x < 1", Fraction(1, 2)),
    ("1", f"{LOGISTIC}/log(2)", "x <= 0", 0),
    ("log(2) - x/2", LOGISTIC, "x", 0),
    (LOGISTIC, "log(2) + max(0, -x)", "x", 0),
    (ENTROPY, "log(2)", "0 < x < 1", Fraction(1, 2)),
    (f"{ENTROPY}/log(2)", "1", "0 < x < 1", Fraction(1, 2)),
    ("4x*(1 - x)", f"{ENTROPY}/log(2)", "0 < x < 1", Fraction(1, 2)),
    ("1/4", "exp(x*log(1 - 1/x))", "x >= 2", 2),
]
# The sides of these meet only in the limit, at an end of the range.
APPROACHING = [
    ("max(0, -x)", LOGISTIC, "x"),
    (LOGISTIC, "exp(-x)", "x"),
    ("exp(x*log(1 - 1/x))", "exp(-1)", "x > 1"),
    ("exp(-1)", "exp((x - 1)*log(1 - 1/x))", "x > 1"),
    ("log(1 + x) - log(x)", "1/x", "x > 0"),
    ("0", ENTROPY, "0 < x < 1"),
    ("log(1 + x)/x", "1", "x > 0"),
]
NUDGES = ["1e-3", "1e-30"]
FUNCTIONS = {"log": mpmath.log, "exp": mpmath.exp, "sqrt": mpmath.sqrt, "abs": abs}
OPERATIONS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv}


def assert_refuted(bound, extent):
    result = bounding(bound, extent)
    assert result.verdict == "wrong"
    point = result.counterexample["x"]
    assert type(point) is Fraction
    assert bounding(bound, f"{point} <= x <= {point}").verdict == "wrong"
    return point


@pytest.mark.slow
@pytest.mark.parametrize(("low", "high", "extent", "point"), TOUCHING)
def test_a_bound_that_touches_is_proved_and_its_neighbours_are_refuted(low, high, extent, point):
    result = bounding(f"{low} <= {high}", extent)
    assert (result.verdict, result.attained, result.notes) == ("proved", True, [f"Attained at x = {point}."])
    assert assert_refuted(f"{low} < {high}", extent) == point
    for nudge in NUDGES:
        assert_refuted(f"{low} + {nudge} <= {high}", extent)
        assert bounding(f"{low} - {nudge} < {high}", extent).verdict == "proved"


@pytest.mark.parametrize(("low", "high", "extent"), APPROACHING)
def test_a_bound_that_is_tight_only_in_the_limit_is_strict_and_has_no_room(low, high, extent):
    assert bounding(f"{low} < {high}", extent).verdict == "proved"
    for nudge in NUDGES:
        assert_refuted(f"{low} + {nudge} <= {high}", extent)


@pytest.mark.parametrize("nudge", NUDGES)
@pytest.mark.parametrize(
    ("bound", "extent"),
    [
        ("log(x) <= (1 + {})*(x - 1)", "x > 0"),
        ("log(1 + x) >= x - (1/2 - {})*x^2", "x > 0"),
        ("(exp(x) + exp(-x))/2 <= exp((1/2 - {})*x^2)", "x"),
        ("(1 + x)*log(1 + x) - x >= x^2/(2 + (2/3 - {})*x)", "x > 0"),
        ("x*log(2x) + (1 - x)*log(2 - 2x) >= (2 + {})*(x - 1/2)^2", "0 < x < 1"),
        ("log(1/2 + exp(x)/2) - x/2 <= (1/8 - {})*x^2", "x"),
        ("x*log(x) >= {} - exp(-1)", "x > 0"),
    ],
)
def test_a_best_constant_cannot_be_improved(bound, extent, nudge):
    assert_refuted(bound.format(nudge), extent)


@pytest.mark.parametrize(
    ("bound", "holds", "fails"),
    [
        ("exp(x) <= 1 + x + x^2", "x < 1.7932821329007", "x < 1.7932821329008"),
        ("log(1 + x) >= x - x^2/2", "x > 0", "x > -1e-30"),
        ("log(1 + x) >= x - x^2", "x > -0.6838", "x > -0.6839"),
        ("log(x) <= sqrt(x)", "x > 0", "x >= 0"),
        ("exp(x) > x^10", "x > 35.78", "x > 35.77"),
        ("log(x) < x/10^20", "x > 5e21", "x > 4.9e21"),
        ("log(x^2) == 2*log(x)", "x > 0", "x > -1e-30"),
        ("log(exp(x)) == abs(x)", "x >= 0", "x > -1e-30"),
        ("sqrt(log(x)^2) == log(x)", "x >= 1", "x > 1 - 1e-30"),
    ],
)
def test_a_range_cannot_be_widened_past_where_the_bound_holds(bound, holds, fails):
    assert bounding(bound, holds).verdict == "proved"
    assert_refuted(bound, fails)


@pytest.mark.parametrize(
    ("left", "right", "extent"),
    [
        ("exp(log(x))", "x", "x > 0"),
        ("log(x^2)", "2*log(x)", "2 < x < 3"),
        ("log(2x)", "log(2) + log(x)", "x > 0"),
        ("log(sqrt(x))", "log(x)/2", "x > 0"),
        ("exp(x)*exp(1 - x)", "exp(1)", "x"),
        ("1/(1 + exp(-x))", "1 - 1/(1 + exp(x))", "x"),
        ("log(1 + exp(x))", f"x + {LOGISTIC}", "x"),
    ],
)
def test_identities(left, right, extent):
    assert bounding(f"{left} == {right}", extent).verdict == "proved"
    assert_refuted(f"{left} == {right} + 1e-30", extent)
    assert_refuted(f"{left} == ({right})*(1 + 1e-30*x)", extent)


def test_an_identity_may_be_a_stated_answer():
    case = "for_all: [x > 0]\ngiven: {a: x}\ndefine: {b: log(a^2), c: exp(log(a))}\nstated:\n"
    assert verdicts(case + "  b: 2*log(x)\n  c: x\n  a: log(exp(x))") == ["exact"] * 3
    assert verdicts(case + "  b: log(x)^2\n  c: x + 1e-30\n  a: log(1 + x)") == ["wrong"] * 3


@pytest.mark.parametrize(
    ("bound", "verdict", "note"),
    [
        ("log(x^2/2) < x^2/2 - 1", "wrong", "At x = ~1.41421356237 (a root of x^2 - 2), both sides are 0."),
        ("x*log(x) >= -exp(-1)", "proved", "Attained at x = ~0.367879441171."),
        ("x*log(x) > -exp(-1)", "wrong", "At x = ~0.367879441171, both sides are ~-0.367879441171."),
        ("exp(x) - x != 2", "wrong", "At x = ~1.14619322062, both sides are ~2.00000000000."),
        ("abs(exp(x) - x - 2) >= 0", "proved", "Attained at x = ~1.14619322062."),
    ],
)
def test_an_irrational_point_is_reported_and_survives_pickling(bound, verdict, note):
    (result,) = results(f"for_all: [x > 0]\ngiven: {{a: x}}\nbounds:\n- {bound}")
    for copy in (result, pickle.loads(pickle.dumps(result))):
        assert (copy.verdict, copy.notes, copy.slack) == (verdict, [note], None)


def test_a_division_by_a_zero_with_no_closed_form_is_found():
    assert bounding("1/(exp(x) - x - 2)^2 > 0", "x > 0").verdict == "wrong"


def test_a_formula_that_is_out_of_reach_is_still_bounded():
    many = " + ".join(f"log(x + {k})" for k in range(1, 31))
    assert bounding(f"{many} > 74", "0 < x < 1").verdict == "proved"
    assert bounding("(log(x) + exp(x) + x)^20 > x", "1 < x < 2").verdict == "proved"
    assert bounding("exp(x) + log(y) > 0", "0 < x < 1", "1/2 < y < 1").verdict == "proved"


def test_a_series_gives_no_sign_once_its_terms_have_cancelled():
    def gap(length):
        blank = Expansion([], None, length, lambda _: None)
        x = blank.symbol(ZERO, -1)
        return x.exp() + blank.constant(-ONE) * (blank.constant(ONE) + x + x * x * blank.constant(ONE / 2))

    with pytest.raises(TooShort):
        gap(3).sign()
    assert gap(4).sign() == -1
    assert Expansion([], None, 1, lambda _: None).symbol(-INF, 1).exp().log().sign() == -1


def number(value):
    return mpmath.mpf(value.numerator) / value.denominator


def formula(rng, depth):
    """A text, and the function that it means."""
    if depth == 0:
        c = Fraction(rng.choice([-2, -1, 1, 1, 2, 3]), rng.choice([1, 1, 2, 3]))
        return rng.choice(
            [
                ("x", lambda x: x),
                ("x^2", lambda x: x * x),
                (f"({c})", lambda _: number(c)),
                (f"({c} + x)", lambda x: number(c) + x),
                (f"({c}*x)", lambda x: number(c) * x),
            ]
        )
    name = rng.choice(["log", "log", "log", "exp", "exp", "exp", "sqrt", "abs", *OPERATIONS, "+", "-", "*"])
    text, f = formula(rng, depth - 1)
    if name in OPERATIONS:
        other, g = formula(rng, rng.randrange(depth))
        return f"({text} {name} {other})", lambda x: OPERATIONS[name](f(x), g(x))
    if name in ("log", "sqrt") and rng.random() < 0.4:
        return f"{name}(1 + ({text})^2)", lambda x: call(name, 1 + f(x) ** 2)
    return f"{name}({text})", lambda x: call(name, f(x))


def call(name, value):
    if (name == "log" and value <= 0) or (name == "sqrt" and value < 0):
        raise ZeroDivisionError
    if name == "exp" and abs(value) > 10**40:
        raise OverflowError
    return FUNCTIONS[name](value)


def random_bound(rng):
    """The sides are unrelated, or the second is nearly a tangent of the first, or nearly its limit at an end."""
    ends = [None, *map(Fraction, (-1, 0, 0, 1, 2)), None]
    low, high = (ends[i] for i in sorted(rng.sample(range(len(ends)), 2)))
    high = None if low == high else high
    start = low if low is not None else Fraction(-4) if high is None else high - 4
    width = Fraction(8) if high is None else high - start
    points = [start + width * Fraction(k, 96) for k in range(1, 96)]
    for digits in (2, 3, 5, 8, 13, 21, 34):
        points.append(-Fraction(10**digits) if low is None else low + Fraction(1, 10**digits))
        points.append(Fraction(10**digits) if high is None else high - Fraction(1, 10**digits))
    (left, f), (right, g) = formula(rng, rng.choice([1, 2, 2, 3])), formula(rng, rng.randrange(3))
    if (kind := rng.random()) < 0.6:
        at = rng.choice([p for p in points if p.denominator < 3] or points) if kind < 0.4 else rng.choice(points[-2:])
        points += [p for digits in (2, 5, 9) for p in (at - Fraction(1, 10**digits), at + Fraction(1, 10**digits))]
        try:
            parts = [f(number(at)), mpmath.diff(f, number(at)) if kind < 0.4 else 0]
            a, b = (Fraction(float(part)).limit_denominator(1000) for part in parts)
            right, g = f"({a}) + ({b})*(x - ({at}))", lambda x: number(a) + number(b) * (x - number(at))
        except (ZeroDivisionError, OverflowError):
            pass
    extent = ("" if low is None else f"{low} < ") + "x" + ("" if high is None else f" < {high}")
    return left, right, lambda x: f(x) - g(x), extent, points, (low, high)


def judge(seed):
    """Sampling cannot prove a bound, but it can expose a false proof."""
    with mpmath.workdps(400):
        left, right, gap, extent, points, (low, high) = random_bound(rng := random.Random(seed))
        tie = mpmath.mpf(10) ** -300

        def is_inside(x):
            return (low is None or low < x) and (high is None or x < high)

        def gap_at(x):
            """None where it is undefined, and NaN where it is too large to find."""
            try:
                return gap(number(x))
            except ZeroDivisionError:
                return None
            except OverflowError:
                return mpmath.nan

        points = list(filter(is_inside, points))
        way = -1 if (gap_at(rng.choice(points)) or 0) < 0 else 1
        bound = f"{left} {'>' if way > 0 else '<'}{rng.choice(['', '='])} {right}"
        result = bounding(bound, extent)
        if result.verdict == "proved":
            for x in points:
                assert (found := gap_at(x)) is not None, (bound, extent, x)
                assert not way * found < -tie, (bound, extent, x)
                assert "=" in bound or found != 0 or x.denominator > 2 or abs(x) > 2, (bound, extent, x)
        elif result.verdict == "wrong" and type(x := result.counterexample["x"]) is Fraction:
            assert is_inside(x), (bound, extent, x)
            # Rounding turns a division by 0, or its logarithm, into a large number.
            is_undefined = "undefined" in str(result.notes)
            assert (found := gap_at(x)) is None or not way * found > tie or is_undefined, (bound, extent, x)
        return result.verdict


@pytest.mark.slow
def test_random_bounds_agree_with_sampling_at_high_precision():
    seen = Counter(map(judge, range(40)))
    assert min(seen["proved"], seen["wrong"]) > 3 * seen["undecided"]
