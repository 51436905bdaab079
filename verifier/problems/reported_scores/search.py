"""The search for matrices that fit some reported scores."""

from collections.abc import Iterator, Mapping
from functools import cache, cached_property

import numpy as np

from verifier.exact import Scalar, Undefined, limits
from verifier.exact.numbers.scalars import Operand
from verifier.problems.classification.scores import Classification
from verifier.problems.reported_scores import formulas
from verifier.problems.reported_scores.lattice import TEST_OVERHEAD, Array, Runs, Test, any_nonnegative
from verifier.values.labels import Labels

_BATCH = 8_000
"""So many rows are solved at once."""


class MatrixSearch:
    """The matrices that fit some of the scores, as points of a grid.

    A point's row is the number of right answers in the smaller class, and its column is that in the larger. Every row
    is tried. Each score is monotone along a row, so the points that fit are one run, and bisection misses none.

    To see why, fix tp and let tn rise; the other case is its mirror image. The sizes of the classes are fixed too.
    - Kappa, and each score that is a count or a share of counts, is a ratio of two linear functions of tn. Its divisor
      is positive except at the `corners`, so it is monotone.
    - No class's precision, recall or F1 falls, so neither does an average of them with fixed weights.
    - With n cases, P positives and a = tp + fp, the MCC is a positive multiple of (n·tp − P·a) / √(a(n − a)). Its
      derivative in a has the sign of −(a·fn + tp·(n − a)), which is never positive.
    """

    def __init__(
        self, positives: int, negatives: int, scores: Mapping[str, tuple[Scalar, Scalar]], zero_division: str
    ) -> None:
        self.sizes = positives, negatives
        self.scores, self.zero_division = scores, zero_division
        self.work = 0
        self.order = slice(None, None, 1 if positives <= negatives else -1)  # turns (row, column) into (tp, tn)
        self.height, self.width = sorted(self.sizes)
        self.batches = range(self.height // _BATCH + 1)
        self.runs, self.fits_at = cache(self._runs), cache(self._fits_at)

    def sheet(self, row: Operand, column: Operand) -> Classification:
        tp, tn = [row, column][self.order]
        return formulas.scored(*self.sizes, tp, tn, self.zero_division)

    @cached_property
    def tests(self) -> dict[str, list[Test]]:
        sheet, scores = self.sheet(*formulas.UNKNOWNS[:2]), self.scores
        return {name: list(map(any_nonnegative, formulas.conditions(sheet, name, *scores[name]))) for name in scores}

    def _runs(self, names: Labels, batch: int) -> Runs:
        """A batch takes its rows from all over, so that any solution tends to show in the first."""
        if not names:  # Start with whole rows, less the two `corners`.
            rows = np.arange(batch, self.height + 1, len(self.batches))
            return Runs(rows, (rows == self.height).astype(np.int64), self.width - (rows == 0))
        runs = self.runs(names[:-1], batch)
        for test in self.tests[names[-1]] if len(runs.rows) else ():
            self.work += len(runs.rows) + TEST_OVERHEAD
            limits.LATTICE_WORK.check(self.work)
            runs = runs.narrowed(test)
        return runs

    def _fits_at(self, point: tuple[int, int], name: str) -> bool:
        value, (low, high) = formulas.score_of(self.sheet(*point), name), self.scores[name]
        return not isinstance(value, Undefined) and low <= value <= high

    def corners(self, names: Labels) -> list[tuple[int, int]]:
        """Which of the two matrices that never predict one class fit. A score may be 0/0 there, so runs omit them."""
        points = (0, self.width), (self.height, 0)
        return [point for point in points if all(self.fits_at(point, name) for name in names)]

    def found(self, names: Labels) -> Iterator[Runs]:
        """Rows, with the first and last column of each."""
        yield from (Runs(*np.array([[row], [column], [column]])) for row, column in self.corners(names))
        yield from (runs for batch in self.batches if len((runs := self.runs(names, batch)).rows))

    def is_possible(self, names: Labels) -> bool:
        return next(self.found(names), None) is not None

    def lines(self, names: Labels) -> tuple[Array, Array]:
        """The solutions, as lines of matrices: the tp, fp, fn and tn of each line's first, and of its last."""

        def cells(tp: Array, tn: Array) -> Array:
            return np.array([tp, self.sizes[1] - tn, self.sizes[0] - tp, tn])

        rows, first, last = map(np.concatenate, zip(*self.found(names), strict=True))
        return cells(*(rows, first)[self.order]), cells(*(rows, last)[self.order])
