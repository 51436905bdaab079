"""Exact linear programming over {x ≥ 0 : Ax = b}. Bland's rule keeps the simplex method from cycling."""

from functools import cached_property
from typing import TYPE_CHECKING, Any

from verifier.exact import limits
from verifier.exact.arrays.sequences import Interval, Vector
from verifier.exact.arrays.vectors import is_rational
from verifier.exact.linalg.matrices import Matrix, pivot
from verifier.exact.numbers.rationals import ONE, ZERO, from_flint, to_flint
from verifier.exact.numbers.scalars import Scalar

if TYPE_CHECKING:
    from verifier.exact.linalg.proposals import Proposer

_LARGE = 400
"""For a matrix with this many entries or more, floats propose a basis before the exact simplex method is tried."""


class Polytope:
    """A bounded set of solutions. Each optimisation starts from the vertex where the last one ended."""

    _proposer: "Proposer | None" = None

    def __init__(self, matrix: Matrix, target: Vector) -> None:
        limits.PROGRAMME.check(size := len(matrix) * matrix.width)
        self._rows = Matrix(row if row[-1] >= 0 else [-entry for entry in row] for row in matrix.beside(target))
        if size >= _LARGE and self._rows.is_rational:
            from verifier.exact.linalg.proposals import Proposer

            self._proposer = Proposer(self._rows)  # type: ignore[arg-type]
        shortfall = self._proposer.shortfall() if self._proposer else None
        self.is_empty: bool = self._tableau.is_empty if shortfall is None else shortfall != 0

    @cached_property
    def _tableau(self) -> "_Tableau":
        return _Tableau(self._rows)

    def range_of(self, costs: Vector) -> Interval:
        """The least and greatest c·x. Costs left out at the end are zero."""
        return Interval((self.least(costs), -self.least([-cost for cost in costs])))

    def least(self, costs: Vector) -> Scalar:
        padded = [*costs, *[ZERO] * (self._rows.width - 1 - len(costs))]
        found = self._proposer.minimum(padded) if self._proposer and is_rational(padded) else None
        return self._tableau.minimum(padded) if found is None else found


class _Tableau:
    def __init__(self, rows: Matrix) -> None:
        self._width, self._is_rational = rows.width - 1, rows.is_rational
        limits.TABLEAU.check(len(rows) * self._width)
        self._rows = list(map(self._working, rows))
        # Phase one. Artificial variables need no columns, since none enters the basis again once it has left.
        self._basis = [self._width + i for i in range(len(rows))]
        self.is_empty = self.minimum([ZERO] * self._width + [ONE] * len(rows)) != 0
        if not self.is_empty:
            self._drop_artificial_variables()

    def _working(self, values: Vector) -> list[Any]:
        """python-flint's rationals pivot ten times faster than Fractions."""
        return list(map(to_flint, values)) if self._is_rational and is_rational(values) else list(values)

    def minimum(self, costs: Vector) -> Scalar:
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
