"""The nearest points to many queries. Floats narrow them down, and integers settle every doubt."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

from verifier.exact import limits
from verifier.exact.arrays.points import Points
from verifier.exact.numbers.scalars import Operand

if TYPE_CHECKING:
    from verifier.exact.arrays.floats import Array


def within_reach(distances: Sequence[Operand], rows: Sequence[int], count: int) -> list[bool]:
    """Whether each point is as near as the count-th nearest row, where point i stands for `rows[i]` rows."""
    order = sorted(range(len(distances)), key=distances.__getitem__)
    reached = accumulate(rows[i] for i in order)
    radius = next(distances[i] for i, so_far in zip(order, reached, strict=True) if so_far >= count)
    return [distance <= radius for distance in distances]


def neighbourhoods(queries: Points, points: Points, rows: Sequence[int], count: int) -> tuple["Array", "Array"]:
    """The positions of all the queries' neighbours in one array, and the place in it where each query's begin."""
    import numpy as np

    from verifier.exact.arrays.dense import near_pairs

    assert queries.dense and points.dense
    limits.DISTANCES.check(len(queries) * len(points))
    blocks, found = [], 0
    for block in near_pairs(queries.dense, points.dense, count):
        limits.NEIGHBOURS.check(found := found + len(block[0]))
        blocks.append(block)
    query, point = map(np.concatenate, zip(*blocks, strict=True))
    stands_for, is_kept = np.asarray(rows)[point], np.ones(len(point), dtype=bool)
    if (doubtful := np.flatnonzero((np.bincount(query, stands_for) > count)[query])).size:
        distances = queries.dense.exact_distances(query[doubtful], points.dense, point[doubtful]).tolist()
        edges = [0, *(np.flatnonzero(np.diff(query[doubtful])) + 1).tolist(), len(doubtful)]
        sizes = stands_for[doubtful].tolist()
        is_kept[doubtful] = [x for a, b in pairwise(edges) for x in within_reach(distances[a:b], sizes[a:b], count)]
    return point[is_kept], np.searchsorted(query[is_kept], np.arange(len(queries)))
