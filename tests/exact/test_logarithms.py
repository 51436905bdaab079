"""Equal logarithms, exponentials and powers are decided, and their near neighbours never pass."""

import math
import operator
import random
from contextlib import suppress
from fractions import Fraction
from itertools import combinations

import mpmath
import pytest
from flint import fmpz
from support import bounding, results, verdicts

import verifier
from verifier.exact import (
    HALF,
    INF,
    ONE,
    PI,
    E,
    OverLimit,
    Real,
    Undecided,
    Undefined,
    broadcast,
    exp,
    limits,
    log,
    log_base,
    power,
    prepared,
    root,
    sqrt,
    total,
)
from verifier.exact.arrays import sequences
from verifier.exact.numbers.coprime import over_coprime_base
from verifier.exact.numbers.digits import leading_digits
from verifier.exact.numbers.intervals import Interval
from verifier.exact.numbers.reals import real
from verifier.expressions import value_text
from verifier.reporting.machine import encoded

THIRD = Fraction(1, 3)
NUDGES = [Fraction(1, 10**30), Fraction(-1, 10**300)]


def assert_equal_and_no_neighbour(left, right):
    assert left == right
    for nudge in NUDGES:
        for wrong in (right + nudge, right + nudge * log(7), right + log(1 + nudge)):
            assert (left < wrong, left == wrong) == (nudge > 0, False)
    with suppress(Undecided):
        assert left != right + log(1 + Fraction(1, 10**3000))


@pytest.mark.parametrize("seed", range(30))
def test_a_coprime_base_gives_each_number_back(seed):
    draw = random.Random(seed)
    parts = [draw.randrange(1, 10 ** draw.choice([1, 2, 20])) for _ in range(8)]
    numbers = {math.prod(p ** draw.choice([0, 0, 1, 2, 37]) for p in parts) for _ in range(draw.choice([1, 3, 150]))}
    powers = over_coprime_base(map(fmpz, numbers))
    assert {number: math.prod(p**k for p, k in own.items()) for number, own in powers.items()} == {
        n: n for n in numbers
    }
    base = {member for own in powers.values() for member in own}
    assert all(a.gcd(b) == 1 for a, b in combinations(base, 2))
    assert not any(member.is_perfect_power() for member in base)


IDENTITIES = [
    "log(12) == 2*log(2) + log(3)",
    "log(8)/log(2) == 3",
    "log(36)/log(6) + log(1000)/log(10) == 5",
    "log(6)^2 == log(2)^2 + log(4)*log(3) + log(3)^2",
    "1/(log(3)/log(2)) + 1/(log(9)/log(2)) == log(8)/log(9)",
    "log(2)/log(6) + log(3)/log(6) == 1",
    "1/log(2) + 1/log(6) == log(12)/(log(2)*log(6))",
    "1/log(6) + 1/log(10) == log(60)/log(6)/log(10)",
    "log(log(9)/log(3)) + log(3) == log(6)",
    "log(log(8)) == log(3) + log(log(2))",
    "log(log(1/2)*log(1/3)) == log(log(2)) + log(log(3))",
    "log(sqrt(2)) == log(2)/2",
    "log(exp(sqrt(3))) == sqrt(3)",
    "exp(log(2)) == 2",
    "exp(log(2)/2) == sqrt(2)",
    "exp(log(12)/3)^3 == 12",
    "exp(1/3)*exp(0.123456789) == exp(1/3 + 0.123456789)",
    "sqrt(exp(3)) == exp(1.5)",
    "exp(log(10)*log(6)/log(10)) == 6",
    "exp(log(100)*log(6)/log(10)) == 36",
    "exp(log(2)*log(9)) == exp(log(3)*log(4))",
    "sqrt(log(4)) == sqrt(2*log(2))",
    "sd(log(2), log(8)) == sqrt(2)*log(2)",
    "log(sqrt(2) + 1) == -log(sqrt(2) - 1)",
    "log((1 + exp(1))^2) == 2*log(1 + exp(1))",
    "log(1 + exp(2)) - log(1 + exp(-2)) == 2",
    "log((1/(1 + exp(-0.7)))/(1 - 1/(1 + exp(-0.7)))) == 0.7",
    "sum(exp((1.234, 2.5, -0.117))/sum(exp((1.234, 2.5, -0.117)))) == 1",
    "exp(1)/(exp(1) + exp(2)) == exp(11)/(exp(11) + exp(12))",
    "exp(log(3 + 2*sqrt(2))/2) == 1 + sqrt(2)",
    "floor(log(1000)/log(10)) + ceil(log(125)/log(5)) == 6",
    "(-2)^(log(8)/log(2)) == -8",
    "choose(log(32)/log(2), 2) == 10",
    "max(log(6), log(2) + log(3)) == log(6)",
]


@pytest.mark.parametrize("identity", IDENTITIES)
def test_an_identity_is_proved_and_its_neighbours_are_wrong(identity):
    assert bounding(identity).verdict == "proved"
    for nudge in ("+ 1e-30", "- 1e-300", "+ log(1 + 1e-300)"):
        assert bounding(f"{identity} {nudge}").verdict == "wrong"
    assert bounding(f"{identity} + log(1 + 1e-3000)").verdict in ("wrong", "undecided")


@pytest.mark.parametrize(
    "claim",
    [
        "sqrt(log(1/2)^2) == log(1/2)",
        "sqrt((1 - sqrt(2))^2) == 1 - sqrt(2)",
        "log(log(4) - 2*log(2)) < 0",
    ],
)
def test_the_laws_are_not_used_where_they_fail(claim):
    assert bounding(claim).verdict == "wrong"


def test_a_hidden_zero_does_not_cancel():
    zero = log(6) - log(2) - log(3)
    with pytest.raises(ZeroDivisionError):
        zero / zero


@pytest.mark.parametrize("seed", range(25))
def test_the_laws_hold_for_random_numbers(seed):
    draw = random.Random(seed)

    def fraction(most):
        return Fraction(draw.randint(1, most), draw.randint(1, most))

    a, b, c = (1 + fraction(draw.choice([6, 100, 10**25])) for _ in range(3))
    r, s = fraction(12), -fraction(12)
    for left, right in [
        (log(a * b / c), log(a) + log(b) - log(c)),
        (log_base(a, b) * log_base(b, c), log_base(a * a, c * c)),
        (power(a, r) * power(a, s), power(a, r + s)),
        (power(a * b, r), power(a, r) * power(b, r)),
        (power(power(a, r), s), power(a, r * s)),
        (power(b, log_base(a, b * b)), sqrt(a)),
        (power(a, log(b)), power(b, log(a))),
        (log(power(a, PI) * exp(s)), PI * log(a) + s),
        (root(-a * b**5, 5), -b * root(a, 5)),
    ]:
        assert_equal_and_no_neighbour(left, right)


STEPS = [
    *((step, step) for step in (operator.add, operator.sub, operator.mul, operator.truediv)),
    (lambda a, b: a * b / a - b / (1 + a), lambda a, b: b - b / (1 + a)),
    (lambda a, _: log(abs(a)), lambda a, _: mpmath.log(abs(a))),
    (lambda a, b: log(a * b), lambda a, b: mpmath.log(a * b)),
    (lambda a, _: sqrt(a * a), lambda a, _: abs(a)),
    (lambda a, _: exp(a), lambda a, _: mpmath.exp(a)),
    (lambda a, _: root(a, 3), lambda a, _: mpmath.sign(a) * mpmath.cbrt(abs(a))),
    (lambda a, b: power(abs(a), b), lambda a, b: abs(a) ** b),
    (lambda a, b: log_base(abs(a), abs(b)), lambda a, b: mpmath.log(abs(a), abs(b))),
]


@pytest.mark.parametrize("seed", range(8))
def test_rewriting_keeps_the_value_that_mpmath_finds(seed):
    draw = random.Random(seed)
    with mpmath.workdps(120):
        for _ in range(25):
            numbers = [(x, mpmath.mpf(x.numerator) / x.denominator) for x in map(Fraction, ("-2/3", "6", "4", "1/2"))]
            numbers += [(PI, +mpmath.pi), (E, +mpmath.e)]
            for _ in range(10):
                (ours, theirs), ((a, x), (b, y)) = draw.choice(STEPS), draw.choices(numbers[-6:], k=2)
                with suppress(ZeroDivisionError, Undefined, Undecided):
                    if 1e-3 < abs(float(value := ours(a, b))) < 100:
                        numbers.append((value, theirs(x, y)))
            for value, expected in numbers:
                for form in (value, real(value).simplified):
                    near = real(form).enclosure(512)[0]
                    assert abs(mpmath.mpf(near.numerator) / near.denominator - expected) < 1e-80


def test_the_constants_have_terms():
    for left, right in [(PI - 2 * PI / 2, 0), (log(E), 1), (sqrt(PI) ** 2, PI), (power(E, log(5)), 5), (E * E, exp(2))]:
        assert_equal_and_no_neighbour(left, right)
    assert power(E, PI) > power(PI, E)


def test_a_power_is_a_fraction_where_it_can_be():
    cases = [(27, THIRD, 3), (Fraction(16, 81), Fraction(-3, 4), Fraction(27, 8)), (0, 0, 1), (0, HALF, 0), (-2, 3, -8)]
    cases += [(-2, log_base(8, 2), -8), (1, Fraction(1, 10**50), 1), (HALF, INF, 0), (INF, -HALF, 0), (INF, 0, 1)]
    for base, exponent, expected in cases:
        assert (type(found := power(base, exponent)), found) == (Fraction, expected)
    assert (power(2, INF), power(INF, THIRD), power(INF, PI), root(-INF, 3), root(-32, -5)) == (*[INF] * 3, -INF, -HALF)


@pytest.mark.parametrize(
    ("exponent", "ends"), [(THIRD, (2, 3)), (Fraction(-2, 3), (1 / 9, 1 / 4)), (HALF, (8**0.5, 27**0.5))]
)
def test_a_power_of_a_span_spans_the_powers(exponent, ends):
    span = power(Interval(Fraction(8), Fraction(27)), exponent)
    assert (float(span.low), float(span.high)) == pytest.approx(ends)


def test_nested_roots_are_decided_by_their_height():
    assert_equal_and_no_neighbour(root(2 + sqrt(5), 3) + root(2 - sqrt(5), 3), ONE)


@pytest.mark.parametrize(
    ("function", "x", "y"),
    [
        *((power, *pair) for pair in [(-8, THIRD), (-2, PI), (0, -1), (0, -HALF), (0, -PI), (1, INF), (-2, INF)]),
        *((root, *pair) for pair in [(-4, 2), (4, 0), (-4, THIRD), (0, -3)]),
        *((log_base, *pair) for pair in [(2, 1), (0, 2), (2, -2), (2, log(E))]),
        (power, Undefined("no value"), 0),
    ],
)
def test_what_has_no_value_is_undefined(function, x, y):
    with pytest.raises(Undefined):
        function(x, y)


@pytest.mark.parametrize("exponent", [10**9, Fraction(10**4000, 3), -(10**9) * PI, exp(10**9), 9_999])
def test_a_huge_power_meets_a_limit(exponent):
    with pytest.raises(OverLimit):
        power(3**100, exponent)


def test_a_huge_exponential_is_not_multiplied_out():
    with pytest.raises(Undecided):
        assert exp(10**12 * log(6)) == exp(10**12 * log(2)) * exp(10**12 * log(3)) + 1


def test_past_the_limit_on_work_a_tie_is_undecided(monkeypatch):
    monkeypatch.setattr(limits, "IDENTITY_WORK", limits.Limit(3, "terms"))
    assert bounding("log(6) == log(2) + log(3)").verdict == "undecided"


def outcome(function, *operands):
    try:
        values = broadcast(function, *(prepared(x) if isinstance(x, tuple) else x for x in operands))
        return [*map(value_text, values), leading_digits(total(values), 8) if INF not in values else None]
    except (Undefined, Undecided) as error:
        return str(error)


@pytest.mark.parametrize("function", [power, root, log_base])
def test_a_long_vector_has_the_values_and_refusals_of_a_short_one(function, monkeypatch):
    draw = random.Random(0)
    cells = [["2", "8", "1/4"], ["0", "1", "27", "0.3"], ["-8", "3", "0"], ["1e-400", "1e400", "2"], ["3", "20000"]]
    singles = [*map(Fraction, ("0", "1", "2", "3", "-1", "-3", "1/3", "2.5", "-1/2")), PI, E, log_base(4, 2), INF]
    for _ in range(150):
        x, y = (tuple(map(Fraction, draw.choices(draw.choice(cells), k=4))) for _ in "xy")
        x = draw.choice([x, x, tuple(value * sqrt(2) for value in x)])
        operands = draw.choice([(x, y), (x, draw.choice(singles)), (draw.choice(singles), y)])
        monkeypatch.setattr(sequences, "LONG", 10**18)
        expected = outcome(function, *operands)
        monkeypatch.setattr(sequences, "LONG", 1)
        assert outcome(function, *operands) == expected, operands


AT_ANY_LENGTH = [
    "sum(log(rows.p * rows.q)) == sum(log(rows.p)) + sum(log(rows.q))",
    "sum(rows.p * log(rows.q^2))/log(4) == sum(rows.p * log(rows.q)/log(2))",
    "exp(-mean(log(rows.two/8))) == 4",
    "sum(exp(rows.p)/sum(exp(rows.p))) == 1",
    "sum(rows.gain/log(1 + rows.rank)) * log(2) == sum(rows.gain/(log((1 + rows.rank)^2)/log(4)))",
    "sum(rows.gain/log(1 + rows.rank))/sum(2 * rows.gain/log((1 + rows.rank)^2)) == 1",
    "sum(floor(log(rows.two^3)/log(2))) == 3 * size(rows.p)",
]


@pytest.mark.parametrize(("size", "long"), [(2, 1), (12, 1_000), (40, 1), (40, 1_000)])
def test_an_identity_is_decided_at_any_length(size, long, monkeypatch):
    monkeypatch.setattr(sequences, "LONG", long)
    draw = random.Random(size)
    rows = {name: [draw.randrange(1, 10**6) / 10**6 for _ in range(size)] for name in "pq"}
    rows |= {"two": [2] * size, "gain": draw.choices([1, 2, 3], k=size), "rank": list(range(1, size + 1))}
    bounds = [*AT_ANY_LENGTH, *(f"{bound} + 1e-300" for bound in AT_ANY_LENGTH)]
    (case,) = verifier.check({"given": {"rows": rows}, "define": {"unused": "1"}, "bounds": bounds}).cases
    assert [result.verdict for result in case.results] == ["proved"] * len(AT_ANY_LENGTH) + ["wrong"] * len(
        AT_ANY_LENGTH
    )


def test_a_value_that_proves_to_be_a_short_fraction_is_written_as_one():
    (bits,) = results("given: {p: [1/2, 1/4, 1/4]}\ndefine: {bits: -sum(p * log(p))/log(2)}\nstated: {bits: 1.5}\n")
    assert (bits.verdict, isinstance(bits.actual, Real), encoded(bits.actual)) == ("exact", True, "3/2")
    assert value_text((log_base(1000, 10), log(6) - log(2) - log(3), sqrt(2) * sqrt(8))) == "(3, 0, 4)"
    assert [value_text(log_base(8 + nudge, 2)) for nudge in NUDGES] == ["~3.00000000000"] * 2


def test_a_log_loss_can_be_stated_exactly():
    case = "problem: classification\ngiven: {records: {actual: [0, 1], probability: [0.5, 0.5]}}\n"
    assert verdicts(case + "stated: {log_loss: log(2)}") == ["exact"]


@pytest.mark.parametrize(("last", "best"), [("0.6", ("a", "b")), ("0.6" + "0" * 60 + "1", ("b",))])
def test_a_tie_between_log_losses_is_decided(last, best):
    log_of_run = {
        "fold": [1] * 5,
        "inner": [1, 2, 1, 2, None],
        "candidate": ["a", "a", "b", "b", best[0]],
        "entity": ["u", "v", "u", "v", "w"],
        "y": [1] * 5,
        "prediction": ["0.2", "0.9", "0.3", last, "0.5"],
    }
    assert verifier.NestedCV(predictions=log_of_run, loss="log").fold["1"].tied == best
