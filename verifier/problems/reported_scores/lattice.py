"""The whole points that meet some polynomial conditions: runs of them in a row, and cubes that may hold one."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from operator import sub
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from flint import fmpq_mpoly

Array: TypeAlias = np.ndarray[Any, Any]
Test = Callable[..., Array]
CubeTest = Callable[[Sequence[Array], int], Array]
Exponents = tuple[int, ...]
Coefficients = dict[Exponents, int]
"""A polynomial with whole coefficients, each by the powers of the unknowns."""

TEST_OVERHEAD = 50
"""The work that is counted for each call of a test, on top of one unit for each row or cube."""


class Runs(NamedTuple):
    """In each of some rows, the columns from `first` to `last`."""

    rows: Array
    first: Array
    last: Array

    def where(self, kept: Array) -> "Runs":
        return Runs(*(part[kept] for part in self))

    def narrowed(self, test: Test) -> "Runs":
        """The points that pass a test whose result changes at most once along a row."""
        starts, ends = test(self.rows, self.first), test(self.rows, self.last)
        mixed = np.flatnonzero(starts != ends)
        rows, rises = self.rows[mixed], ends[mixed]
        left, right = self.first[mixed], self.last[mixed]
        while len(rows) and (right - left).max() > 1:
            middle = (left + right) >> 1
            is_past = test(rows, middle) == rises
            left, right = np.where(is_past, left, middle), np.where(is_past, middle, right)
        first, last = self.first.copy(), self.last.copy()
        first[mixed[rises]], last[mixed[~rises]] = right[rises], left[~rises]
        return Runs(self.rows, first, last).where(starts | ends)


def any_nonnegative(polynomials: Sequence[fmpq_mpoly]) -> Test:
    """A test of points, which takes an array for each unknown that the polynomials have."""
    tests = [partial(_is_nonnegative, _terms(polynomial)) for polynomial in polynomials]
    return lambda *points: np.logical_or.reduce([test(points) for test in tests])


def any_may_be_nonnegative(polynomials: Sequence[fmpq_mpoly]) -> CubeTest:
    """A test of cubes, by their least corners and their side. It fails only where every point of the cube would."""
    tests = [partial(_may_be_nonnegative, _taylor_coefficients(_terms(polynomial))) for polynomial in polynomials]
    at_points = any_nonnegative(polynomials)
    return lambda corners, side: (
        at_points(*corners) if side == 1 else np.logical_or.reduce([test(corners, side) for test in tests])
    )


def _terms(polynomial: fmpq_mpoly) -> Coefficients:
    scale = math.lcm(*(int(coefficient.denominator) for coefficient in polynomial.coeffs()))
    return {
        tuple(map(int, powers)): int((coefficient * scale).numerator)
        for powers, coefficient in polynomial.to_dict().items()
    }


def _term(coefficient: float, powers: Exponents, points: Sequence[Array]) -> Any:
    return math.prod([x for x, power in zip(points, powers, strict=False) for _ in range(power)], start=coefficient)


def _in_floats(terms: Coefficients, points: Sequence[Array], scale: int) -> tuple[Array, Array]:
    """The values over `scale`, and a bound on their errors.

    Fewer than 2¹⁰ roundings touch a term, so the error is below 2⁻⁴² of the terms' sizes (Higham, Accuracy and
    Stability of Numerical Algorithms, section 3.1).
    """
    floats = [x.astype(float) for x in points]
    value, bulk = np.zeros(len(points[0])), np.zeros(len(points[0]))
    for powers, coefficient in terms.items():
        part = _term(coefficient / scale, powers, floats)
        value += part
        bulk += abs(part)
    return value, bulk * 2.0**-42


def _is_nonnegative(terms: Coefficients, points: Sequence[Array]) -> Array:
    """Integers decide the points that are too close to 0 for floats."""
    value, error = _in_floats(terms, points, max(map(abs, terms.values()), default=1))
    holds: Array = value >= 0
    if (close := np.flatnonzero(abs(value) <= error)).size:
        whole = [x[close].astype(object) for x in points]
        parts = (_term(coefficient, powers, whole) for powers, coefficient in terms.items())
        holds[close] = sum(parts, whole[0] * 0) >= 0
    return holds


def _taylor_coefficients(terms: Coefficients) -> dict[Exponents, Coefficients]:
    """For each product of powers of a step h, its coefficient in p(x + h), which is a polynomial in x."""
    coefficients: dict[Exponents, Coefficients] = {}
    for powers, coefficient in terms.items():
        for taken in product(*(range(power + 1) for power in powers)):
            left = tuple(map(sub, powers, taken))
            coefficients.setdefault(taken, {})[left] = coefficient * math.prod(map(math.comb, powers, taken))
    return coefficients


def _may_be_nonnegative(coefficients: dict[Exponents, Coefficients], corners: Sequence[Array], side: int) -> Array:
    """Whether an upper bound on the polynomial over each cube is 0 or more.

    A point of the cube is x + h, where x is the corner and each entry of h is from 0 to side − 1. In the expansion of
    p(x + h), a term c·hᵏ of degree d > 0 is then at most max(c, 0)·(side − 1)ᵈ. The bound is p(x) plus all of those.
    """
    scale = max((abs(size) for terms in coefficients.values() for size in terms.values()), default=1)
    most = np.zeros(len(corners[0]))
    for powers, terms in coefficients.items():
        value, error = _in_floats(terms, corners, scale)
        bound = value + 2 * error  # The second error covers the roundings of this sum.
        most += np.maximum(bound, 0) * float(side - 1) ** sum(powers) if any(powers) else bound
    return most >= 0
