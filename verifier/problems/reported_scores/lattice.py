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
    scale = math.lcm(*(int(size.denominator) for size in polynomial.coeffs()))
    return {tuple(map(int, powers)): int((size * scale).numerator) for powers, size in polynomial.to_dict().items()}


def _term(size: Any, powers: Exponents, points: Sequence[Array]) -> Any:
    return math.prod([x for x, power in zip(points, powers, strict=False) for _ in range(power)], start=size)


def _in_floats(terms: Coefficients, points: Sequence[Array], scale: int) -> tuple[Array, Array]:
    """The values over `scale`, and a bound on their errors.

    Fewer than 2¹⁰ roundings touch a term, so the error is below 2⁻⁴² of the terms' sizes (Higham, Accuracy and
    Stability of Numerical Algorithms, section 3.1).
    """
    floats = [x.astype(float) for x in points]
    value, bulk = np.zeros(len(points[0])), np.zeros(len(points[0]))
    for powers, size in terms.items():
        part = _term(size / scale, powers, floats)
        value += part
        bulk += abs(part)
    return value, bulk * 2.0**-42


def _is_nonnegative(terms: Coefficients, points: Sequence[Array]) -> Array:
    """Integers decide the points that are too close to 0 for floats."""
    value, error = _in_floats(terms, points, max(map(abs, terms.values()), default=1))
    holds: Array = value >= 0
    if (close := np.flatnonzero(abs(value) <= error)).size:
        whole = [x[close].astype(object) for x in points]
        holds[close] = sum((_term(size, powers, whole) for powers, size in terms.items()), whole[0] * 0) >= 0
    return holds


def _taylor_coefficients(terms: Coefficients) -> dict[Exponents, Coefficients]:
    """For each product of powers of a step h, its coefficient in p(x + h), which is a polynomial in x."""
    coefficients: dict[Exponents, Coefficients] = {}
    for powers, size in terms.items():
        for taken in product(*(range(power + 1) for power in powers)):
            left = tuple(map(sub, powers, taken))
            coefficients.setdefault(taken, {})[left] = size * math.prod(map(math.comb, powers, taken))
    return coefficients


def _may_be_nonnegative(coefficients: dict[Exponents, Coefficients], corners: Sequence[Array], side: int) -> Array:
    """Each part of a step from the corner lies from 0 to side − 1, so a term of the expansion is largest at an end."""
    scale = max((abs(size) for terms in coefficients.values() for size in terms.values()), default=1)
    most = np.zeros(len(corners[0]))
    for powers, terms in coefficients.items():
        value, error = _in_floats(terms, corners, scale)
        bound = value + 2 * error  # The second error covers the roundings of this sum.
        most += np.maximum(bound, 0) * float(side - 1) ** sum(powers) if any(powers) else bound
    return most >= 0
