"""Whole-vector operations for typed formulas: entry by entry, on some of the rows, and in order."""

import operator
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, partial
from itertools import accumulate, chain, pairwise, repeat
from typing import Any

from verifier.exact import limits
from verifier.exact.arrays.order import extreme_of, greater_of, lesser_of
from verifier.exact.arrays.sequences import (
    DecimalsBase,
    HasFloats,
    Picked,
    Vector,
    is_column,
    is_enclosures,
    is_many,
    is_vector,
    positions_from,
)
from verifier.exact.arrays.vectors import as_column, each, is_rational
from verifier.exact.numbers.rationals import ZERO, bit_size
from verifier.exact.numbers.reals import Real
from verifier.exact.numbers.scalars import Operand, Scalar

Piece = tuple[Any, Any]
"""Some rows, and a vector of their values or the one value of them all."""

_PUT_OFF_DISCOUNT = 8
"""A column that is put off is held only a chunk at a time, so `bulk` counts one in this many of its entries."""


def broadcast(operation: Callable[..., Operand], *operands: Any) -> Vector:
    """The operation on each entry of some vectors of one length, with a single number standing for every entry."""
    vectors: list[Any] = list(filter(is_vector, operands))
    are_vectors = list(map(is_vector, operands))

    def formula(*entries: Scalar) -> Any:
        given = iter(entries)
        return operation(*[next(given) if varies else x for x, varies in zip(operands, are_vectors, strict=True)])

    def entry(row: int) -> Scalar:
        value = formula(*(vector[row] for vector in vectors))
        return Fraction(value) if isinstance(value, int) else value

    length = len(vectors[0])
    if is_many(length) or any(is_column(vector) or is_enclosures(vector) for vector in vectors):
        from verifier.exact.arrays.enclosures import enclosed

        if result := enclosed(operation, operands, length, entry):
            return result
    if (
        operation is operator.pow
        and is_column(base := operands[0])
        and base.bits * abs(operands[1]) > limits.LONG_VALUE
    ):
        return tuple(map(formula, base))  # a power of a fraction in lowest terms may be far shorter
    return each(formula, *vectors)


def lesser(a: Vector | Scalar, b: Vector | Scalar) -> Vector | Scalar:
    """Entry by entry, with a single number standing for every entry."""
    return broadcast(lesser_of, a, b) if is_vector(a) or is_vector(b) else extreme_of(min, (a, b))


def greater(a: Vector | Scalar, b: Vector | Scalar) -> Vector | Scalar:
    return broadcast(greater_of, a, b) if is_vector(a) or is_vector(b) else extreme_of(max, (a, b))


def rows_where(test: Vector) -> tuple[list[int], list[int]]:
    """The positions of the entries that are not zero, and of those that are."""
    if is_many(len(test)) and (column := as_column(broadcast(operator.ne, test, ZERO))):
        holds = column.batch.tops != 0
        return holds.nonzero()[0].tolist(), (~holds).nonzero()[0].tolist()
    return [row for row, x in enumerate(test) if x], [row for row, x in enumerate(test) if not x]


def _can_take(values: object) -> bool:
    """Our long vectors select rows with a method `take`, and so do numpy's arrays."""
    return hasattr(values, "take")


def picked(values: Any, rows: Sequence[int]) -> Sequence[Any]:
    if isinstance(values, Picked) and not _can_take(values.source) and isinstance(values.source[0], str | int):
        return values.pick(array("q", rows))
    if _can_take(values):
        return values.take(rows)  # type: ignore[no-any-return]
    column = as_column(values, at_any_length=is_many(len(rows)))
    return column.take(rows) if column else tuple(map(values.__getitem__, rows))


def concatenated(parts: Sequence[Sequence[Any]]) -> Sequence[Any]:
    if all(isinstance(part, DecimalsBase) for part in parts):
        from verifier.exact.arrays.decimals import joined

        return joined(parts)
    if all(map(as_column, parts)):
        ends = list(accumulate(map(len, parts), initial=0))
        return merged(
            ends[-1], [(slice(*span), as_column(part)) for span, part in zip(pairwise(ends), parts, strict=True)]
        )
    return tuple(chain.from_iterable(parts))


def largest_positions(columns: Sequence[Vector]) -> Sequence[int]:
    """For each row, the position of the first column that has its largest entry."""
    if len(long := [column for column in map(as_column, columns) if column]) < len(columns):
        return [row.index(max(row)) for row in zip(*columns, strict=True)]
    from verifier.exact.arrays.dense import positions_of_largest

    return positions_from(positions_of_largest(long))


def merged(length: int, parts: Sequence[Piece]) -> Vector:
    """One vector from parts that cover its rows."""
    if is_many(length) and (whole := _merged_at_once(length, parts)):
        return whole
    entries: list[Any] = [None] * length
    for rows, values in parts:
        for row, entry in zip(rows, values if is_vector(values) else repeat(values), strict=False):
            entries[row] = entry
    return tuple(entries)


def _merged_at_once(length: int, parts: Sequence[Piece]) -> Vector | None:
    import numpy as np

    from verifier.exact.arrays.batches import integers
    from verifier.exact.arrays.columns import Column
    from verifier.exact.arrays.enclosures import Enclosures, are_finite_constants, kinds_of
    from verifier.exact.arrays.floats import Rough

    def scattered(*arrays: Any) -> Any:
        if isinstance(arrays[0], Rough):
            return Rough(scattered(*(part.middle for part in arrays)), scattered(*(part.radius for part in arrays)))
        whole = np.empty(length, dtype=np.result_type(*map(np.asarray, arrays)))
        for (rows, _), part in zip(parts, arrays, strict=True):
            whole[rows] = part
        return whole

    sources = [values if is_vector(values) else (values,) for _, values in parts]
    if all(isinstance(source, Column) or (isinstance(source, tuple) and is_rational(source)) for source in sources):
        batches = [(source if isinstance(source, Column) else Column.of(source)).batch for source in sources]  # type: ignore[arg-type]
        bottoms = (integers([batch.bottoms]) if batch.is_shared else batch.bottoms for batch in batches)
        return Column(scattered(*(batch.tops for batch in batches)), scattered(*bottoms)).with_shared_denominator()
    if not are_finite_constants(sources):
        return None
    owner, place = scattered(*range(len(parts))), scattered(*(np.arange(len(source)) for source in sources))

    def kinds() -> Any:
        return scattered(*map(kinds_of, sources)) * len(parts) + owner

    return Enclosures(length, lambda i: sources[owner[i]][int(place[i])], scattered, sources, kinds=kinds)


def counts_below(ordered: Vector, values: Vector, *, or_equal: bool = False) -> list[int]:
    """For each value, how many entries of an ascending vector are less than it."""
    search = bisect_right if or_equal else bisect_left
    if is_many(len(values)) and not isinstance(ordered, HasFloats) and is_rational(ordered):
        from verifier.exact.arrays.columns import Column

        ordered = Column.of(ordered)
    if not isinstance(ordered, HasFloats) or not (
        isinstance(values, HasFloats) or all(isinstance(x, Fraction | Real) for x in values)
    ):
        return [search(ordered, value) for value in values]
    import numpy as np

    from verifier.exact.arrays.enclosures import floats_of

    (low, high), (least, most) = floats_of(ordered).ends(), floats_of(values).ends()
    # The entries before a value's `first` are surely less than it, and those from its `last` on are surely greater.
    firsts = np.searchsorted(np.maximum.accumulate(high), least, "left").tolist()
    lasts = np.searchsorted(np.minimum.accumulate(low[::-1])[::-1], most, "right").tolist()
    remembered = cache(partial(search, ordered))

    def search_between(value: Scalar, first: int, last: int) -> int:
        """Only a fraction can be a key of the cache."""
        return remembered(value, first, last) if type(value) is Fraction else search(ordered, value, first, last)

    return [
        first if first == last else search_between(values[row], first, last)
        for row, (first, last) in enumerate(zip(firsts, lasts, strict=True))
    ]


def rounded_entries(values: object, digits: int) -> list[str | None] | None:
    """Each entry to so many digits, if the vector has bounds on them all. An entry is None if those are too wide."""
    return values.rounded(digits) if is_enclosures(values) else None


def bulk(value: object) -> tuple[int, int]:
    """The bits of the longest fraction in a value, and how many entries the value has."""
    if not is_vector(value):
        return bit_size(value) if isinstance(value, Fraction) else 0, 1
    if is_column(value) and value:
        # The fractions are measured in lowest terms, as a short vector has them.
        bits = max(map(bit_size, value.take(value.hard_rows)))
        return bits, len(value) // (_PUT_OFF_DISCOUNT if value.cost and bits <= limits.LONG_VALUE else 1)
    parts = list(map(bulk, value)) if isinstance(value, tuple) else [(0, len(value))]
    return max((bits for bits, _ in parts), default=0), sum(count for _, count in parts)
