"""The search for matrices that fit some reported scores, where only the total of the two classes is known."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from verifier.exact import Scalar, limits
from verifier.problems.reported_scores import formulas
from verifier.problems.reported_scores.lattice import TEST_OVERHEAD, Array, CubeTest, any_may_be_nonnegative
from verifier.problems.reported_scores.search import MatrixSearch
from verifier.values.labels import Labels

_BATCH = 128
"""So many cubes are split at once."""

_LIKE_ACCURACY = ("accuracy", "error", "micro.precision", "micro.recall", "micro.f1", "weighted.recall")
"""The scores that depend on the number of right answers alone."""


class Family(NamedTuple):
    """Matrices on which each score is one formula. `cells` gives tp, fp, fn and tn from the total and the unknowns."""

    unknowns: int
    cells: Callable[..., tuple[Any, Any, Any, Any]]


_FAMILIES = (
    Family(3, lambda total, tp, fp, fn: (tp, fp, fn, total - tp - fp - fn)),
    # Where one class is never predicted, a score may be 0/0.
    Family(1, lambda total, fn: (0, 0, fn, total - fn)),
    Family(1, lambda total, tp: (tp, total - tp, 0, 0)),
)


def _margins(tp: Any, fp: Any, fn: Any, tn: Any) -> tuple[Any, ...]:
    return tp + fn, fp + tn, tp + fp, fn + tn


class SplitSearch:
    """The matrices that have a given total, a case of each class, and some of the scores.

    There are far too many to try row by row. So a cube that holds them all is halved in every direction, again and
    again, and a part is dropped once some condition is shown to fail all over it. So no solution is dropped, and a
    cube of side 1 is a single matrix, which is tested exactly. Each matrix is in just one of `_FAMILIES`: it predicts
    both classes, or only the negative one, or only the positive one.
    """

    def __init__(self, total: int, scores: Mapping[str, tuple[Scalar, Scalar]], zero_division: str) -> None:
        self.total, self.scores, self.zero_division = total, scores, zero_division
        self.work = 0
        self.one_split = MatrixSearch(1, total - 1, scores, zero_division)
        self.tests, self.example = cache(self._tests), cache(self._example)

    def _tests(self, family: Family, name: str | None) -> list[CubeTest]:
        """The tests of the named score. With no name, they test that tn ≥ 0 and that each margin that varies is ≥ 1."""
        tp, fp, fn, tn = family.cells(self.total, *formulas.UNKNOWNS[: family.unknowns])
        if name:
            sheet = formulas.scored(tp + fn, fp + tn, tp, tn, self.zero_division)
            return list(map(any_may_be_nonnegative, formulas.conditions(sheet, name, *self.scores[name])))
        margins = (margin for margin in _margins(tp, fp, fn, tn) if margin != 0)
        return [
            any_may_be_nonnegative([formulas.ScoreRatio.of(x).top]) for x in (tn, *(margin - 1 for margin in margins))
        ]

    def _points(self, family: Family, names: Labels) -> Iterator[Array]:
        """Depth first, so that any solution tends to show early."""
        tests = [test for name in names for test in self.tests(family, name)]
        halves = np.array(list(product((0, 1), repeat=family.unknowns))).T
        pending = [(np.zeros((family.unknowns, 1), np.int64), 1 << self.total.bit_length())]
        while pending:
            corners, side = pending.pop()
            side //= 2
            corners = (corners[:, None, :] + side * halves[:, :, None]).reshape(family.unknowns, -1)
            for test in self.tests(family, None):
                corners = corners[:, test(list(corners), side)]
            for test in tests:
                if corners.size:
                    self.work += corners.shape[1] + TEST_OVERHEAD
                    limits.LATTICE_WORK.check(self.work)
                    corners = corners[:, test(list(corners), side)]
            if side > 1:
                # Where a row or column of the matrix is nearly empty, a small cube holds all values of a score and
                # cannot be dropped. So those wait until last.
                least = np.min(np.broadcast_arrays(*_margins(*family.cells(self.total, *corners))), axis=0)
                corners = corners[:, np.argsort(least, kind="stable")]
                pending += [(corners[:, :end][:, -_BATCH:], side) for end in range(len(least), 0, -_BATCH)][::-1]
            elif corners.size:
                yield corners

    def _found(self, names: Labels) -> Iterator[Array]:
        """Some matrices at a time, as rows of tp, fp, fn and tn."""
        # An accuracy that falls between two counts leaves a slab with no whole point in it, which only the smallest
        # cubes would show. But every split can have any number of right answers, so one split settles that.
        if self.one_split.is_possible(tuple(name for name in names if name in _LIKE_ACCURACY)):
            for family in _FAMILIES:
                for points in self._points(family, names):
                    yield np.array(np.broadcast_arrays(*family.cells(self.total, *points)))

    def _example(self, names: Labels) -> list[int] | None:
        """The tp, fp, fn and tn of the first solution that is found."""
        return next((cells[:, 0].tolist() for cells in self._found(names)), None)

    def is_possible(self, names: Labels) -> bool:
        return self.example(names) is not None

    def lines(self, names: Labels) -> tuple[Array, Array]:
        """As for one split, where each line is a single matrix."""
        cells = np.concatenate(list(self._found(names)), axis=1)
        return cells, cells
