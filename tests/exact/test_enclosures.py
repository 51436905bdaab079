"""An enclosure holds the true value, and two numbers are called equal only if they are."""

import math
import operator
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pytest
import sympy
from flint import arb, fmpq_poly
from support import bounding

from verifier.exact import HALF, INF, ONE, ZERO, Real, Undecided, exp, limits, log, rational, sqrt
from verifier.exact.numbers.binomial import _chance_of_so_few, clopper_pearson
from verifier.exact.numbers.digits import decimal_places, magnitude
from verifier.exact.numbers.functions import apply
from verifier.exact.numbers.intervals import Interval
from verifier.exact.numbers.reals import ends_of, precision, rounded
from verifier.exact.numbers.roots import real_roots
from verifier.exact.numbers.scalars import as_fraction

ENDS = [Fraction(-3), -HALF, ZERO, Fraction(1, 3), Fraction(2)]
HAIR = Fraction(1, 10**100)


def ends(span):
    return span.low, span.high


@pytest.mark.parametrize("operation", [operator.add, operator.sub, operator.mul, operator.truediv])
def test_span_arithmetic_gives_the_least_and_greatest_result(operation):
    for left, right in product(combinations(ENDS, 2), repeat=2):
        if operation is operator.truediv and right[0] <= 0 <= right[1]:
            with pytest.raises(Undecided):
                Interval(*left) / Interval(*right)
        else:
            corners = [operation(a, b) for a in left for b in right]
            assert ends(operation(Interval(*left), Interval(*right))) == (min(corners), max(corners))


def test_a_span_has_a_sign_only_if_it_keeps_clear_of_zero():
    for low, high in combinations(ENDS, 2):
        if low * high > 0:
            assert Interval(low, high).sign() == low / abs(low)
        else:
            with pytest.raises(Undecided):
                Interval(low, high).sign()


def test_one_over_a_span_that_nears_zero_is_unbounded_on_the_side_of_its_sign():
    span = Interval(Fraction(-3), Fraction(2))
    assert ends(span.inverted(1)) == (HALF, INF)
    assert ends(span.inverted(-1)) == (-INF, Fraction(-1, 3))


def test_a_span_from_zero_times_an_unbounded_one_starts_at_zero():
    assert ends(Interval(ZERO, ONE) * Interval(ONE, INF)) == (0, INF)
    assert ends(Interval(-INF, -ONE) * Interval(ZERO, ONE)) == (-INF, 0)


def test_irrational_ends_of_a_span_are_rounded_outwards():
    span = Interval(sqrt(2), sqrt(3))
    assert span.low**2 < 2 < 3 < span.high**2


@pytest.mark.parametrize("whole", [-2, 0, 3])
def test_floor_and_ceiling_are_right_at_a_whole_number_and_a_hair_from_it(whole):
    exact = sqrt(2) * sqrt(2) - 2 + whole
    assert [math.floor(exact + k * HAIR) for k in (-1, 0, 1)] == [whole - 1, whole, whole]
    assert [math.ceil(exact + k * HAIR) for k in (-1, 0, 1)] == [whole, whole, whole + 1]


def test_the_floor_of_a_widely_enclosed_number_is_right():
    def enclose(bits):
        return arb(0.875).union(arb(2.125)) if bits <= 128 else arb(0.9375)

    assert math.floor(Real(enclose)) == 0


def test_rounding_keeps_the_sign():
    assert rounded(-sqrt(2), Fraction(1, 100)) == Fraction(-141, 100)
    assert (round(sqrt(2)), round(-sqrt(3), 1)) == (1, Fraction(-17, 10))


def test_an_enclosure_that_is_exactly_zero_has_the_sign_zero():
    assert Real(lambda _: arb(0)).sign() == 0
    with pytest.raises(ZeroDivisionError):
        1 / (sqrt(2) * sqrt(2) - 2)


def test_algebraic_numbers_are_told_apart_at_thousands_of_digits():
    assert sqrt(2) * sqrt(3) < sqrt(6) + Fraction(1, 10**3000)


def test_powers_are_repeated_products():
    root = sqrt(2)
    assert [root**power for power in range(-3, 6)] == [root / 4, HALF, root / 2, 1, root, 2, 2 * root, 4, 4 * root]


def test_only_zero_is_false():
    assert [bool(sqrt(2) * sqrt(2) - whole) for whole in (1, 2, 3)] == [True, False, True]


def test_infinite_floats_keep_their_sign():
    assert -math.inf < sqrt(2) < math.inf
    assert (float(INF), float(-INF)) == (math.inf, -math.inf)


def test_functions_are_exact_at_their_special_points():
    assert (sqrt(INF), log(INF), exp(INF), exp(-INF)) == (INF, INF, INF, 0)
    assert (log(1), exp(0)) == (0, 1)
    assert type(log(1)) is type(exp(0)) is Fraction


def test_functions_of_a_span_enclose_their_values_at_its_ends():
    assert ends(sqrt(Interval(Fraction(4), Fraction(9)))) == (2, 3)
    assert ends(Interval(ONE, ONE).root_of(Interval(-ONE, Fraction(9)))) == (0, 3)
    span = log(Interval(HALF, Fraction(2)))
    assert Fraction("-0.6932") < span.low < Fraction("-0.6931") < Fraction("0.6931") < span.high < Fraction("0.6932")


def test_any_function_of_a_span_is_enclosed_between_its_ends_too():
    span = apply(arb.sin, Interval(ONE, Fraction(2)))
    assert -2 < span.low < Fraction("0.8415") < 1 <= span.high < 2
    span = apply(arb.atan, Interval(ONE, Fraction("1.01")))
    assert Fraction("0.78") < span.low < Fraction("0.7854") < Fraction("0.7903") < span.high < Fraction("0.8")
    assert ends(apply(arb.sin, Interval(ONE, INF))) == (-INF, INF)
    assert ends(apply(arb.tan, Interval(ONE, Fraction(2)))) == (-INF, INF)


@pytest.mark.parametrize(
    ("bound", "verdict"),
    [
        ("x sqrt(1 + sqrt(2)) * sqrt(1 + sqrt(2)) == x + x sqrt(2)", "proved"),
        ("x sqrt(log(3)) < 1.04", "wrong"),
        ("x (sqrt(2) + log(2)) < 2", "wrong"),
        ("x sqrt(1 + sqrt(2)) < 1.56", "proved"),
        ("x sqrt(log(3)) < 1.05", "proved"),
        ("(x sqrt(1 + sqrt(2)))^2 == x^2 (1 + sqrt(2))", "proved"),
        ("x^3 == x^2", "wrong"),
        ("x^-2 > 1", "proved"),
    ],
)
def test_nested_roots_and_powers_beside_a_symbol(bound, verdict):
    assert bounding(bound, "0 < x < 1").verdict == verdict


def test_the_roots_of_a_quadratic_are_those_of_the_formula():
    roots = real_roots(fmpq_poly([-5, 7, 3]))
    expected = [(-7 - sqrt(109)) / 6, (-7 + sqrt(109)) / 6]
    assert roots == [root.replay(sqrt) for root in roots] == expected
    assert [a.compare(b) for a in roots for b in roots] == [0, -1, 1, 0]


def test_a_root_of_a_cubic_is_known_by_its_polynomial_and_combines_with_a_span():
    (root,) = real_roots(fmpq_poly([-2, 0, 0, 1]))
    assert root.is_root_of(fmpq_poly([-4, 0, 0, 0, 0, 0, 1]))
    assert not root.is_root_of(fmpq_poly([-2, 0, 1]))
    span = root * Interval(ONE, Fraction(2))
    assert span.low**3 < 2 < 16 < span.high**3


@pytest.mark.parametrize(
    "sizes", [[-7, -7, 1], [-31, -3, 1], [-63, -7, 1], [-511, -63, -7, 1], [-127, -31, -3, 1], [-(2**41), 0, 1]]
)
def test_no_root_is_missed_for_being_large(sizes):
    expected = sympy.Poly(sizes[::-1], sympy.Symbol("x")).real_roots()
    assert list(map(float, real_roots(fmpq_poly(sizes)))) == pytest.approx(list(map(float, expected)))


@pytest.mark.parametrize("power", [-60, -1, 0, 15, 22, 60])
def test_the_magnitude_changes_exactly_at_a_power_of_ten(power):
    ten = Fraction(10) ** power
    for one in (ONE, -ONE, sqrt(2) * sqrt(HALF)):
        assert [magnitude(one * ten * (1 + k * HAIR)) for k in (-1, 0, 1)] == [power - 1, power, power]


def test_the_magnitude_of_a_difference_that_almost_cancels():
    assert magnitude(sqrt(2) * sqrt(2) - 2 + 3 * HAIR) == -100


def test_decimal_places_are_the_fewest_that_write_the_value():
    for twos, fives in product(range(0, 30, 3), repeat=2):
        assert decimal_places(Fraction(1, 2**twos * 5**fives)) == max(twos, fives)
        assert decimal_places(Fraction(1, 3 * 2**twos * 5**fives)) is None


@pytest.mark.parametrize(("successes", "trials"), [(1, 3), (2, 5), (3, 10)])
def test_the_upper_confidence_bound_is_the_first_on_the_grid_with_a_small_enough_tail(successes, trials):
    def tail(rate):
        return sum(math.comb(trials, k) * rate**k * (1 - rate) ** (trials - k) for k in range(successes + 1))

    _, high = clopper_pearson(successes, trials, Fraction(1, 10))
    assert tail(high) <= Fraction(1, 20) < tail(high - Fraction(1, 10**6))


@pytest.mark.parametrize(
    "formula",
    [lambda root: root(7), lambda root: root(2**41 - 1), lambda root: root(2) + root(3) + root(5)],
)
def test_the_bounds_on_degree_and_height_cover_those_of_the_minimal_polynomial(formula):
    minimal = sympy.minimal_polynomial(formula(sympy.sqrt), polys=True)
    sizes = list(map(float, minimal.all_coeffs()))
    measure = math.log2(sizes[0] * math.prod(max(1, abs(root)) for root in np.roots(sizes)))
    height = formula(sqrt).height
    assert math.prod(degree for _, degree in height.roots) >= minimal.degree()
    assert height.bits >= measure / minimal.degree()


@pytest.mark.parametrize("digits", [5, 10, 20, 40])
def test_a_sixth_difference_of_square_roots_is_tiny_but_not_zero(digits):
    """It has the sign of the sixth derivative."""
    assert sum((-1) ** k * math.comb(6, k) * sqrt(10**digits + 1 + k) for k in range(7)) < 0


def test_the_root_of_a_logarithm_is_never_called_equal_for_being_close():
    assert sqrt(log(3)) < sqrt(log(3)) + HAIR
    with pytest.raises(Undecided):
        assert sqrt((1 + log(2)) ** 2) == 1 + log(2)


def test_a_number_equals_itself_and_no_text():
    value = log(2)
    assert (value == value, value - value, value + INF, value * -INF) == (True, 0, INF, -INF)
    assert value != "log(2)"


@pytest.mark.parametrize("step", [sqrt, lambda value: value + 1, lambda value: apply(arb.atan, value)])
def test_an_endless_chain_of_irrational_steps_is_undecided(step):
    value = log(3)
    with pytest.raises(Undecided, match="operations in a row"):
        for _ in range(limits.IRRATIONAL_DEPTH.most + 1):
            value = step(value)


def test_a_limit_allows_its_own_amount():
    limits.SYMBOLS.check(limits.SYMBOLS.most)
    with pytest.raises(Undecided):
        limits.SYMBOLS.check(limits.SYMBOLS.most + 1)


def test_a_fraction_keeps_its_denominator_on_the_way_in():
    assert rational(Fraction(2, 3)) == rational(sympy.Rational(2, 3)) == Fraction(2, 3)
    assert as_fraction(sympy.Rational(2, 3)) == Fraction(2, 3)
    with pytest.raises(Undecided):
        as_fraction(sqrt(2))


def test_a_binomial_tail_that_is_cut_short_is_still_enclosed():
    tail = Fraction(sum(math.comb(400, k) for k in range(151)), 2**400)
    with precision(256):
        low, high = ends_of(_chance_of_so_few(150, 400, arb(0.5)))
    assert tail * (1 - Fraction(1, 2**60)) < low <= tail <= high < tail * (1 + Fraction(1, 2**60))
