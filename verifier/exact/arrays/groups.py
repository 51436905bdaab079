"""Rows by kind and by group. Short inputs follow the definitions, and long ones use numpy for the same results."""

from array import array
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from operator import mul
from typing import TYPE_CHECKING, Any, TypeVar

from verifier.exact.arrays.sequences import (
    Picked,
    Positions,
    Vector,
    gathered,
    is_column,
    is_enclosures,
    is_many,
    positions_from,
)
from verifier.exact.arrays.vectors import as_column, mean, ranks
from verifier.exact.numbers.scalars import Scalar

if TYPE_CHECKING:
    from verifier.exact.arrays.floats import Array

T = TypeVar("T")

_SLOTS_PER_KEY = 4
"""Integer keys index a table directly if it needs at most this many slots for each. Other keys are sorted first."""


def factorized(values: Sequence[T]) -> Picked[T]:
    """The values as picks from the distinct ones, which keep their order of first appearance.

    Fractions are matched by identity, which is quick and never compares a symbol. A table gives equal cells one
    object, but equal fractions may still stay apart.
    """
    if isinstance(values, Picked):
        merged = factorized(values.source)
        return values if len(merged.source) == len(values.source) else merged.pick(values.positions)
    if is_column(values):
        import numpy as np

        rows, codes = in_order_of_appearance(np.asarray(ranks(values)))
        return Picked(values.take(rows), positions_from(codes))  # type: ignore[arg-type]
    if isinstance(values, array) and is_many(len(values)):
        import numpy as np

        rows, codes = in_order_of_appearance(np.asarray(values))
        return Picked(tuple(map(values.__getitem__, rows)), positions_from(codes))
    held = tuple(values)
    keys = held if isinstance(held[0], str | int) else tuple(map(id, held))
    distinct = dict(zip(keys, held, strict=True))
    code = dict(zip(distinct, range(len(distinct)), strict=True))
    return Picked(tuple(distinct.values()), array("q", map(code.__getitem__, keys)))


def zipped(*columns: Sequence[object]) -> Picked[tuple[Any, ...]]:
    """The rows, as picks from the distinct rows."""
    examples, codes = distinct_rows(*columns)
    return Picked(tuple(tuple(column[row] for column in columns) for row in examples), codes)


def distinct_rows(*columns: Sequence[object]) -> tuple[list[int], Positions]:
    """Where each distinct row first appears, and each row's number in that order."""
    picks = list(map(factorized, columns))
    if not is_many(len(picks[0])):
        keys = list(zip(*(pick.positions for pick in picks), strict=True))
        first_rows = {key: row for row, key in reversed(list(enumerate(keys)))}
        examples = sorted(first_rows.values())
        codes = array("q", map({keys[row]: code for code, row in enumerate(examples)}.__getitem__, keys))
    else:
        import numpy as np

        combined = np.zeros(len(picks[0]), dtype=np.int64)
        kinds, is_numbered = 1, False
        for pick in sorted(picks, key=lambda pick: -len(pick.source)):
            if kinds == len(pick) and is_numbered:
                break
            combined, kinds = combined * len(pick.source) + np.asarray(pick.positions), kinds * len(pick.source)
            if is_numbered := kinds >= len(pick):  # numbered afresh, so that the next product cannot overflow
                examples, numbered = in_order_of_appearance(combined)
                combined, kinds = numbered, len(examples)
        examples, numbered = in_order_of_appearance(combined)
        codes = positions_from(numbered)
    return examples, codes


def in_order_of_appearance(keys: "Array") -> tuple[list[int], "Array"]:
    """For a numpy array: where each distinct key first appears, and each key's number in that order."""
    import numpy as np

    if keys.dtype.kind not in "iu" or keys.max() > _SLOTS_PER_KEY * len(keys) or keys.min() < 0:
        keys = np.unique(keys, return_inverse=True)[1]
    first = np.full(int(keys.max()) + 1, len(keys))
    np.minimum.at(first, keys, np.arange(len(keys)))
    rows = np.sort(first[first < len(keys)])
    first[keys[rows]] = np.arange(len(rows))
    return rows.tolist(), first[keys]


def representatives(codes: Sequence[int]) -> Positions:
    """For each of the codes 0, 1, ... of a long column, a row that has it."""
    import numpy as np

    rows = np.empty(int(np.max(codes)) + 1, dtype=np.int64)
    rows[np.asarray(codes)] = np.arange(len(codes))
    return positions_from(rows)


def counts_of(picked: Picked[T]) -> list[int]:
    """How often each value of the source is picked."""
    if not is_many(len(picked)):
        return list(map(Counter(picked.positions).__getitem__, range(len(picked.source))))
    import numpy as np

    return np.bincount(picked.positions, minlength=len(picked.source)).tolist()  # type: ignore[no-any-return]


def counted(codes: Sequence[int], size: int, repeats: Sequence[int]) -> Positions:
    """How often each of the codes 0, 1, ... occurs, where row i counts `repeats[i]` times."""
    if not is_many(len(codes)):
        counts = array("q", [0]) * size
        for code, times in zip(codes, repeats, strict=True):
            counts[code] += times
        return counts
    import numpy as np

    weights = gathered(repeats.source, repeats.positions) if isinstance(repeats, Picked) else repeats
    # numpy adds the weights as floats. That is exact, since `limits.COUNT_TOTAL` keeps their total below 2⁵³.
    return positions_from(np.bincount(codes, weights, size))


def cross_counted(
    rows: Sequence[int], columns: Sequence[int], shape: tuple[int, int], repeats: Sequence[int]
) -> list[list[int]]:
    height, width = shape
    if not is_many(len(rows)):
        codes: Any = [row * width + column for row, column in zip(rows, columns, strict=True)]
    else:
        import numpy as np

        codes = np.asarray(rows) * width + np.asarray(columns)
    counts = counted(codes, height * width, repeats)
    return [counts[start : start + width].tolist() for start in range(0, height * width, width)]


def members(picked: Picked[T]) -> list[Positions]:
    """For each value of the source, the rows that pick it."""
    if not is_many(len(picked)):
        rows = [array("q") for _ in picked.source]
        for row, position in enumerate(picked.positions):
            rows[position].append(row)
        return rows
    import numpy as np

    order = positions_from(np.argsort(picked.positions, kind="stable"))
    return [order[start:end] for start, end in pairwise(accumulate(counts_of(picked), initial=0))]


def without(whole: Picked[T], part: Picked[T]) -> Picked[T]:
    """The entries of one pick from a source that are not in another."""
    if not is_many(len(whole)):
        dropped = set(part.positions)
        return Picked(whole.source, array("q", (i for i in whole.positions if i not in dropped)))
    import numpy as np

    positions = np.asarray(whole.positions)
    return Picked(whole.source, positions_from(positions[~_mask(part.positions, len(whole.source))[positions]]))


def _mask(positions: Positions, size: int) -> "Array":
    import numpy as np

    mask = np.zeros(size, dtype=bool)
    mask[np.asarray(positions)] = True
    return mask


class Groups:
    """Rows that each belong to one group and are of one kind. Groups are chosen by position, in ascending order."""

    def __init__(self, group: Picked[T], kinds: Positions) -> None:
        self.sizes, self._group, self._row_kinds = counts_of(group), group.positions, kinds
        self._members = [[kinds[row] for row in rows] for rows in members(group)] if not is_many(len(group)) else []

    @cached_property
    def _arrays(self) -> tuple["Array", "Array"]:
        import numpy as np

        return np.array(self.sizes), np.asarray(self._row_kinds)[np.argsort(self._group, kind="stable")]

    def _kinds_of(self, chosen: Positions) -> "Array":
        sizes, kinds = self._arrays
        return kinds[_mask(chosen, len(sizes)).repeat(sizes)]

    def tally(self, chosen: Positions) -> tuple[Positions, Positions]:
        """The kinds of row that the chosen groups have, ascending, and how many rows of each."""
        if self._members:
            counts = Counter(code for i in chosen for code in self._members[i])
            return array("q", sorted(counts)), array("q", map(counts.__getitem__, sorted(counts)))
        import numpy as np

        kinds = np.flatnonzero(sizes := np.bincount(self._kinds_of(chosen)))
        return positions_from(kinds), positions_from(sizes[kinds])

    def means(self, kinds: Sequence[int], values: Vector, chosen: Positions) -> Vector:
        """The mean value of the rows of each chosen group, from the value of each kind that they have."""
        if self._members and not (is_column(values) or is_enclosures(values)):
            value_of = dict(zip(kinds, values, strict=True))
            return tuple(_mean_of(value_of, self._members[i]) for i in chosen)
        import numpy as np

        from verifier.exact.arrays.columns import Column
        from verifier.exact.arrays.enclosures import are_finite_constants, enclosures_of
        from verifier.exact.arrays.rows import broadcast

        place = np.zeros(kinds[-1] + 1, dtype=np.int64)
        place[kinds] = np.arange(len(kinds))
        rows, sizes = place[self._kinds_of(chosen)], self._arrays[0][np.asarray(chosen)]
        starts = np.cumsum(sizes) - sizes
        column = as_column(values, at_any_length=True)
        if column and ((column := column.with_shared_denominator()).is_shared or len(rows) == len(sizes)):
            sums: Vector = column.take(rows).totals(starts)
        elif (is_many(len(rows)) or is_enclosures(values)) and are_finite_constants([column or values]):
            sums = enclosures_of(column or values).take(rows).totals(starts)
        else:
            return tuple(_mean_of(values, group.tolist()) for group in np.split(rows, starts[1:]))
        if len(rows) == len(sizes):
            return sums
        return broadcast(mul, sums, Column(np.ones_like(sizes), sizes).with_shared_denominator())


def _mean_of(values: Vector | Mapping[int, Scalar], codes: Sequence[int]) -> Scalar:
    counts = Counter(codes)
    return values[codes[0]] if len(counts) == 1 else mean([values[code] for code in counts], list(counts.values()))
