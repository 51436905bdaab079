"""Matrices that are large, fractional or irrational take paths of their own, which must agree with peers."""

import random
from fractions import Fraction

import numpy as np
import pytest
import sympy

from verifier.exact import ONE, ZERO, Matrix, dot, sqrt
from verifier.exact.linalg import matrices, spectrum
from verifier.exact.linalg.projection import best_mixture
from verifier.exact.linalg.simplex import Polytope


def random_matrix(seed, height, width):
    generator = random.Random(seed)
    return Matrix(
        [Fraction(generator.randint(-9, 9), generator.randint(1, 4)) for _ in range(width)] for _ in range(height)
    )


@pytest.mark.parametrize("size", [1, 2, 3, 4])
def test_determinant_and_adjugate_of_fractions_match_sympy(size):
    matrix = random_matrix(size, size, size)
    assert matrices.determinant(matrix) == sympy.Matrix(matrix).det()
    assert list(map(list, matrices.adjugate(matrix))) == sympy.Matrix(matrix).adjugate().tolist()


def test_determinant_with_an_irrational_entry():
    root, two = sqrt(2), Fraction(2)
    assert matrices.determinant(Matrix([[ZERO, root, ZERO], [ONE, ZERO, ZERO], [ONE, ONE, two]])) == -2 * root
    assert matrices.determinant(Matrix([[ONE, root, ZERO], [root, two, ZERO], [ZERO, ZERO, ONE]])) == 0


def test_only_a_square_matrix_has_an_inverse():
    assert matrices.inverse(Matrix([[ONE, ZERO]])) is None
    assert matrices.inverse(Matrix([[ONE], [ZERO]])) is None


def test_a_large_matrix_has_the_null_space_that_it_was_built_with():
    size = 60
    chain = Matrix([Fraction((j == i) - 2 * (j == i + 1), 3) for j in range(size)] for i in range(size - 1))
    assert matrices.null_space(chain) == [tuple(2 ** (size - 1 - j) for j in range(size))]


@pytest.mark.parametrize("seed", range(40))
def test_least_squares_that_drops_columns_on_its_way_ends_at_the_optimum(seed):
    matrix, (target,) = random_matrix(seed, 4, 8), random_matrix(-seed - 100, 1, 4)
    best = best_mixture(matrix, target)
    gradient = matrix.columns.times([a - b for a, b in zip(matrix.times(best), target, strict=True)])
    assert (min(best) >= 0, sum(best)) == (True, 1)
    assert dot(gradient, best) == min(gradient)


def test_a_linear_programme_with_irrational_costs_or_targets():
    root, matrix = sqrt(2), Matrix([[ONE, ONE, ONE], [ONE, ZERO, ZERO]])
    polytope = Polytope(matrix, [Fraction(3), ONE])
    assert polytope.range_of([ONE, root, Fraction(5)]) == (1 + 2 * root, 11)
    assert polytope.range_of([ZERO, ONE]) == (0, 2)
    assert Polytope(matrix, [Fraction(3), root]).range_of([ONE, Fraction(2)]) == (root, 6 - root)


@pytest.mark.parametrize("scale", [Fraction(1, 1000), ONE, Fraction(1000, 7)])
def test_the_certified_bounds_closely_surround_a_known_least_eigenvalue(scale):
    """A reflection leaves the singular values of a diagonal matrix as they are."""
    size = spectrum.FEW_COLUMNS + 2
    normal = np.random.default_rng(0).integers(1, 9, size).tolist()
    length = sum(entry * entry for entry in normal)
    matrix = Matrix(
        [scale * (i + 2) * ((i == j) - Fraction(2 * a * b, length)) for j, b in enumerate(normal)]
        for i, a in enumerate(normal)
    )
    low, high = spectrum._certified_bounds(matrix)
    least = (2 * scale) ** 2
    assert least * (1 - Fraction(1, 10**9)) < low <= least <= high < least * (1 + Fraction(1, 10**9))
    value = spectrum.smallest_singular_value(matrix)
    assert value.enclosure()[0] > scale
    assert value == 2 * scale


@pytest.mark.parametrize("seed", range(8))
def test_no_positive_bound_is_certified_for_a_singular_matrix(seed):
    rows = random_matrix(seed, spectrum.FEW_COLUMNS + 1, spectrum.FEW_COLUMNS + 2)
    assert spectrum._certified_bounds(rows) is None


def test_the_certificate_holds_even_when_the_floats_mislead(monkeypatch):
    matrix = Matrix([Fraction((i + 2) * (i == j)) for j in range(4)] for i in range(4))
    values, vectors = np.array([6, 9, 16, 25]) / 25, np.eye(4)
    monkeypatch.setattr(np.linalg, "eigh", lambda _: (values, vectors))
    monkeypatch.setattr(np.linalg, "cholesky", lambda _: np.diag(np.sqrt(values - values[0])))
    low, high = spectrum._certified_bounds(matrix)
    assert low <= 4 <= high
