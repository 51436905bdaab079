"""The number types and algorithms, against naive definitions and peers."""

import math
from fractions import Fraction
from itertools import combinations, permutations

import numpy as np
import pytest
import sympy
from flint import fmpq_poly
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from verifier import INF, Undecided, Undefined
from verifier.exact import Matrix, Real, dot, log, sqrt
from verifier.exact.linalg import matrices, spectrum
from verifier.exact.linalg.projection import best_mixture, nearest_distribution
from verifier.exact.linalg.simplex import Polytope
from verifier.exact.numbers.binomial import clopper_pearson
from verifier.exact.numbers.digits import significant_text
from verifier.exact.numbers.rationals import simplest_between
from verifier.exact.numbers.roots import real_roots
from verifier.expressions import value_text

small = st.integers(-3, 3).map(Fraction)
positive = st.fractions(Fraction(1, 50), 50, max_denominator=50)


@st.composite
def small_matrices(draw, entries=small, square=False):
    height = draw(st.integers(1, 4))
    row = st.lists(entries, min_size=(width := height if square else draw(st.integers(1, 4))), max_size=width)
    return Matrix(draw(st.lists(row, min_size=height, max_size=height)))


@given(st.fractions(-5, 5, max_denominator=30), st.fractions(Fraction(1, 30), 2, max_denominator=30))
def test_simplest_fraction_has_the_least_denominator(low, width):
    simplest = simplest_between(low, low + width)
    assert low < simplest < low + width
    assert not any(Fraction(math.floor(low * d) + 1, d) < low + width for d in range(1, simplest.denominator))


def test_infinity():
    assert -INF < -(10**100) < 10**100 < INF == INF + 1 == 2 * INF != -INF
    assert Fraction(1) / INF == 0
    for impossible in (lambda: INF - INF, lambda: 0 * INF, lambda: INF / INF):
        with pytest.raises(Undefined):
            impossible()


@given(positive, positive)
def test_equal_algebraic_numbers_are_equal_and_near_ones_are_not(a, b):
    nested = sqrt(a + b + 2 * sqrt(a * b))
    assert sqrt(a) + sqrt(b) == nested
    assert sqrt(a) + sqrt(b) < nested + Fraction(1, 10**300)


@pytest.mark.slow
@given(st.lists(st.integers(-9, 9), min_size=2, max_size=8).filter(lambda sizes: sizes[-1]), st.integers(0, 3))
def test_real_roots_match_sympy(sizes, stretch):
    sizes = [size * 100 ** (stretch * power) for power, size in enumerate(sizes)]
    expected = sympy.Poly(sizes[::-1], sympy.Symbol("x")).sqf_part().real_roots()
    found = [significant_text(root, 25) for root in real_roots(fmpq_poly(sizes))]
    assert found == [significant_text(Fraction(str(root.evalf(60))), 25) for root in expected]


def test_a_transcendental_identity_is_undecided_rather_than_guessed():
    two = sqrt((2 + log(2)) ** 2) - log(2)
    with pytest.raises(Undecided):
        assert two == 2
    assert two < 2 + Fraction(1, 10**500)


@given(positive, st.integers(1, 40))
def test_digits_of_an_enclosure_match_sympy(value, digits):
    reference = Fraction(str(sympy.log(sympy.Rational(value) + 1).evalf(80)))
    assert significant_text(log(value + 1), digits) == significant_text(reference, digits)


def test_numbers_of_any_length_print():
    assert value_text(Fraction(10**5000, 3), bits=None) == "1" + "0" * 5000 + "/3"
    assert value_text(Fraction(10**5000, 3)) == "~3.33333333333e4999"


@given(small_matrices(st.fractions(-2, 2, max_denominator=3)))
def test_both_eliminations_agree_with_sympy(matrix):
    reduced, pivots = sympy.Matrix(matrix).rref()
    for ours in (matrices.echelon(matrix), matrices._eliminate(matrix)):
        assert ours[1] == pivots
        assert [list(row) for row in ours[0][: len(pivots)]] == reduced.tolist()[: len(pivots)]
    assert all(not any(matrix.times(vector)) for vector in matrices.null_space(matrix))


@given(small_matrices(square=True))
def test_determinant_is_the_sum_over_permutations(matrix):
    expected = sum(
        (-1) ** sum(a > b for a, b in combinations(order, 2))
        * math.prod(row[j] for row, j in zip(matrix, order, strict=True))
        for order in permutations(range(len(matrix)))
    )
    assert matrices.determinant(matrix) == expected
    assert expected == 0 or matrices._eliminate(matrix)[2] == expected
    assert (matrices.inverse(matrix) is None) == (expected == 0)


@given(small_matrices(), st.data())
def test_shortest_least_squares_is_the_pseudoinverse(matrix, data):
    target = [data.draw(small) for _ in matrix]
    assert list(matrices.shortest_least_squares(matrix, target)) == list(
        sympy.Matrix(matrix).pinv() * sympy.Matrix(target)
    )


def subsets(size):
    return (subset for count in range(1, size + 1) for subset in combinations(range(size), count))


@given(small_matrices(), st.data())
def test_simplex_finds_the_best_vertex(rows, data):
    matrix = Matrix([*rows, [Fraction(1)] * rows.width])
    inside = [Fraction(data.draw(st.integers(-1, 2)), 2) for _ in range(rows.width - 1)]
    target, costs = matrix.times([*inside, 1 - sum(inside, Fraction())]), [data.draw(small) for _ in range(rows.width)]
    vertices = [(s, matrices.solve(Matrix([row[j] for j in s] for row in matrix), target)) for s in subsets(rows.width)]
    values = [dot([costs[j] for j in s], x) for s, x in vertices if x is not None and min(x) >= 0]
    polytope = Polytope(matrix, target)
    assert polytope.is_empty == (not values)
    assert not values or polytope.range_of(costs) == (min(values), max(values))


def assert_is_optimal_distribution(point, gradient):
    assert min(point) >= 0
    assert sum(point) == 1
    assert all(slope == min(gradient) for share, slope in zip(point, gradient, strict=True) if share)


@given(small_matrices(), st.data())
def test_least_squares_meets_the_optimality_conditions(matrix, data):
    target = [data.draw(small) for _ in matrix]
    best = best_mixture(matrix, target)
    assert_is_optimal_distribution(
        best, matrix.columns.times([a - b for a, b in zip(matrix.times(best), target, strict=True)])
    )


@given(st.lists(st.fractions(-2, 2, max_denominator=6), min_size=1, max_size=6))
def test_projection_meets_the_optimality_conditions(point):
    nearest = nearest_distribution(point)
    assert_is_optimal_distribution(nearest, [a - b for a, b in zip(nearest, point, strict=True)])


@given(small_matrices())
def test_smallest_singular_value_matches_numpy(matrix):
    expected = np.linalg.eigvalsh(np.array(matrix, dtype=float).T @ np.array(matrix, dtype=float))[0]
    assert float(spectrum.smallest_singular_value(matrix)) ** 2 == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("gap", [Fraction(1), Fraction(1, 10**4), Fraction(1, 10**12), Fraction(0)])
def test_the_float_certificate_agrees_with_the_characteristic_polynomial(gap, monkeypatch):
    rows = (np.random.default_rng(0).integers(0, 5, (22, 22)) + 20 * np.eye(22, dtype=int)).tolist()
    rows[-1] = [a + gap * b for a, b in zip(rows[0], rows[-1], strict=True)]
    matrix = Matrix(map(Fraction, row) for row in rows)
    certified = spectrum.smallest_singular_value(matrix)
    monkeypatch.setattr(spectrum, "FEW_COLUMNS", 100)
    exact = spectrum.smallest_singular_value(matrix)
    if isinstance(certified, Real):
        low, high = certified.enclosure()
        assert low <= exact <= high
    assert significant_text(certified, 30) == significant_text(exact, 30)


@given(st.integers(1, 5000), st.fractions(0, 1), st.sampled_from([Fraction(1, 20), Fraction(1, 1000)]))
def test_clopper_pearson_is_scipys_rounded_outwards(trials, share, miss):
    successes = round(trials * share)
    expected = stats.binomtest(successes, trials).proportion_ci(float(1 - miss))
    low, high = clopper_pearson(successes, trials, miss)
    assert -1e-10 <= expected.low - low <= 1.001e-6
    assert -1e-10 <= high - expected.high <= 1.001e-6
