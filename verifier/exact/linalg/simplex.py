"""Exact linear programming over {x ≥ 0 : Ax = b}. Bland's rule keeps the simplex method from cycling."""

from typing import Any

from verifier.exact import limits
from verifier.exact.arrays.sequences import Interval, Vector
from verifier.exact.arrays.vectors import is_rational
from verifier.exact.linalg.matrices import Matrix, pivot
from verifier.exact.numbers.rationals import ONE, ZERO, from_flint, to_flint
from verifier.exact.numbers.scalars import Scalar


class Polytope:
    """A bounded set of solutions. Each optimisation starts from the vertex where the last one ended."""

    def __init__(self, matrix: Matrix, target: Vector) -> None:
        limits.TABLEAU.check(len(matrix) * matrix.width)
        self._width = matrix.width
        rows = matrix.beside(target)
        self._is_rational = rows.is_rational
        self._rows = [self._working(row if row[-1] >= 0 else [-entry for entry in row]) for row in rows]
        # Phase one. Artificial variables need no columns, since none enters the basis again once it has left.
        self._basis = [self._width + i for i in range(len(matrix))]
        self.is_empty = self._minimum([ZERO] * self._width + [ONE] * len(matrix)) != 0
        if not self.is_empty:
            self._drop_artificial_variables()

    def _working(self, values: Vector) -> list[Any]:
        """python-flint's rationals pivot ten times faster than Fractions."""
        return list(map(to_flint, values)) if self._is_rational and is_rational(values) else list(values)

    def range_of(self, costs: Vector) -> Interval:
        """The least and greatest c·x. Costs left out at the end are zero."""
        padded = [*costs, *[ZERO] * (self._width - len(costs))]
        return Interval((self._minimum(padded), -self._minimum([-cost for cost in padded])))

    def _minimum(self, costs: Vector) -> Scalar:
        if self._is_rational and not is_rational(costs):
            self._rows, self._is_rational = [list(map(from_flint, row)) for row in self._rows], False
        *costs, zero = self._working([*costs, ZERO])
        reduced = [*costs[: self._width], zero]
        for row, variable in zip(self._rows, self._basis, strict=True):
            if cost := costs[variable]:
                reduced = [entry - cost * below for entry, below in zip(reduced, row, strict=True)]
        rows = [*self._rows, reduced]
        while (entering := next((j for j in range(self._width) if rows[-1][j] < 0), None)) is not None:
            ratios = (
                (row[-1] / row[entering], self._basis[i], i) for i, row in enumerate(rows[:-1]) if row[entering] > 0
            )
            *_, leaving = min(ratios)
            pivot(rows, leaving, entering)
            self._basis[leaving] = entering
        self._rows = rows[:-1]
        least: Scalar = from_flint(-rows[-1][-1]) if self._is_rational else -rows[-1][-1]
        return least

    def _drop_artificial_variables(self) -> None:
        for i in reversed(range(len(self._rows))):
            if self._basis[i] < self._width:
                continue
            if (column := next((j for j in range(self._width) if self._rows[i][j] != 0), None)) is None:
                del self._rows[i], self._basis[i]
            else:
                pivot(self._rows, i, column)
                self._basis[i] = column
