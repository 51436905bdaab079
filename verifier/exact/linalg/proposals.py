"""Large linear programmes over {x ≥ 0 : Ax = b}. Floats propose the best basis, and exact solves confirm it."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np
from flint import fmpq, fmpq_mat

from verifier.exact.arrays.floats import quotient
from verifier.exact.numbers.rationals import from_flint, to_flint

_NEGLIGIBLE = 1e-10
"""A float of smaller size is taken for 0. That affects which basis is proposed, and never what is confirmed."""
_PIVOTS_PER_COLUMN = 20
"""The search in floats may cycle, so it stops after this many pivots for each column."""


class Proposer:
    """`rows` are those of A beside b, with b ≥ 0. Each row also has an artificial variable, which must end at 0."""

    def __init__(self, rows: Sequence[Sequence[Fraction]]) -> None:
        self.height, self.width = len(rows), len(rows[0]) - 1
        self._tableau = np.array([[quotient(x.numerator, x.denominator) for x in row] for row in rows])
        self._basis = list(range(self.width, self.width + self.height))
        *columns, self._target = ([to_flint(x) for x in column] for column in zip(*rows, strict=True))
        self._transposed = fmpq_mat(columns)
        self._columns = columns + [[fmpq(int(i == j)) for i in range(self.height)] for j in range(self.height)]

    def shortfall(self) -> Fraction | None:
        """The sum of the artificial variables: 0 if there is a solution, positive if not, and None if unconfirmed.

        A positive sum comes with prices y such that Aᵀy ≤ 0 and b·y > 0. A solution x would give b·y = x·Aᵀy ≤ 0.
        """
        least = self._least([Fraction(0)] * self.width + [Fraction(1)] * self.height)
        for row, variable in enumerate(self._basis):
            column = int(abs(self._tableau[row, :-1]).argmax())
            if variable >= self.width and abs(self._tableau[row, column]) > _NEGLIGIBLE:
                self._pivot(row, column)
        return least

    def minimum(self, costs: Sequence[Fraction | int]) -> Fraction | None:
        return self._least([*costs, *[Fraction(0)] * self.height], artificials_vanish=True)

    def _pivot(self, row: int, column: int) -> None:
        lead = self._tableau[row] / self._tableau[row, column]
        self._tableau -= np.outer(self._tableau[:, column], lead)
        self._tableau[row], self._basis[row] = lead, column

    def _least(self, costs: Sequence[Fraction | int], *, artificials_vanish: bool = False) -> Fraction | None:
        near = np.array([quotient(cost.numerator, cost.denominator) for cost in costs])
        with np.errstate(all="ignore"):
            for _ in range(_PIVOTS_PER_COLUMN * self.width):
                reduced = near[: self.width] - near[self._basis] @ self._tableau[:, :-1]
                column = int(reduced.argmin())
                entering = self._tableau[:, column]
                if not reduced[column] < -_NEGLIGIBLE or not (entering > _NEGLIGIBLE).any():
                    break
                ratios = np.where(entering > _NEGLIGIBLE, self._tableau[:, -1] / entering, np.inf)
                self._pivot(int(ratios.argmin()), column)
        return self._confirmed(list(map(to_flint, costs)), artificials_vanish)

    def _confirmed(self, costs: list[fmpq], artificials_vanish: bool) -> Fraction | None:
        """The cost c·x at the proposed basis, or None unless exact arithmetic shows that x is feasible and best.

        The basis gives prices y with b·y = c·x. If Aᵀy ≤ c, then every solution z has c·z ≥ z·Aᵀy = b·y = c·x.
        """
        chosen = fmpq_mat([self._columns[j] for j in self._basis])
        chosen_costs = [costs[j] for j in self._basis]
        try:
            amounts = chosen.transpose().solve(fmpq_mat(self.height, 1, self._target)).entries()
            prices = chosen.solve(fmpq_mat(self.height, 1, chosen_costs))
        except ZeroDivisionError:
            return None
        uses_artificial = any(x != 0 for x, j in zip(amounts, self._basis, strict=True) if j >= self.width)
        is_best = all(paid <= cost for paid, cost in zip((self._transposed * prices).entries(), costs, strict=False))
        if (artificials_vanish and uses_artificial) or min(amounts) < 0 or not is_best:
            return None
        return from_flint(sum((x * cost for x, cost in zip(amounts, chosen_costs, strict=True)), fmpq(0)))
