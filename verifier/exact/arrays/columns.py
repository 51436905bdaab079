"""Long columns of fractions, held as arrays of integers so that no gcd is taken per entry.

Steps never meet this module directly: `vectors` turns to it for long inputs.
"""

import math
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import cache, cached_property
from itertools import count, repeat

import numpy as np
from flint import arb, fmpq

from verifier.exact import limits
from verifier.exact.arrays.batches import INT64_END, Batch, Integers, integers, largest, roomy, times
from verifier.exact.arrays.floats import Array, Rough
from verifier.exact.arrays.sequences import ColumnBase, View, is_many
from verifier.exact.arrays.sums import SHARED_BITS, sum_of
from verifier.exact.numbers.rationals import sum_in_pairs
from verifier.exact.numbers.reals import ROUGH_BITS, Real, put_off, worked_out
from verifier.exact.numbers.scalars import Scalar
from verifier.exact.numbers.terms import Terms

PUT_OFF_BITS = 800
"""A sum of entries longer than this is worked out only if its digits are needed."""

CHUNK = 2**14
"""So many rows are worked on at a time. They fit the processor's cache, and one long entry widens no others."""

_FEW_SUMS, _FEW_READS = 8, 16
"""Past this many running totals in one request, or this many requests, all the running totals are worked out."""
_FEW_RUNS = 40
"""If the sums of more runs than this are asked for at once, those of all the runs are worked out."""
_SAMPLE_ROWS = 200
"""A shared denominator is sought for this many rows first, so that a column without one is given up early."""
_HARD_ROWS_KEPT = 8
"""A selection from a column inherits at most this many of its `hard_rows`."""
_WORK_ON_ENTRIES = 500
"""After so many operations on single entries, the whole column is worked out."""

Rows = Array | slice


class Column(View[Fraction], ColumnBase):
    """Fractions with positive denominators, not in lowest terms."""

    cost = 0
    """How many operations it takes to work out an entry."""
    sums_quickly = False
    """Whether `total` is quick enough to be called for each running total that is read."""
    taken_from: "tuple[Column, Array] | None" = None

    def __init__(self, tops: Integers, bottoms: Integers) -> None:
        self.batch = Batch(tops, bottoms)
        self._positions = range(len(tops))

    @staticmethod
    def of(values: Sequence[Fraction | int]) -> "Column":
        if isinstance(values, array | range) or set(map(type, values)) == {int}:
            return Column(integers(values), 1)  # type: ignore[arg-type]
        tops = integers([value.numerator for value in values])
        return Column(tops, integers([value.denominator for value in values])).with_shared_denominator()

    def _entry(self, row: int) -> Fraction:
        tops, bottoms = self.batch.tops, self.batch.bottoms
        return Fraction(int(tops[row]), bottoms if self.batch.is_shared else int(bottoms[row]))

    def __iter__(self) -> Iterator[Fraction]:
        for batch in self.chunks():
            yield from map(
                Fraction, batch.tops.tolist(), repeat(batch.bottoms) if batch.is_shared else batch.bottoms.tolist()
            )

    def at(self, rows: Rows) -> Batch:
        return self.batch[rows]

    def chunks(self) -> Iterator[Batch]:
        return (self.at(slice(start, start + CHUNK)) for start in range(0, len(self), CHUNK))

    @cached_property
    def rough(self) -> Rough:
        return self.batch.rough

    @property
    def is_narrow(self) -> bool:
        """Whether its integers are the machine's own, with which exact work is as quick as floats."""
        return self.batch.is_narrow

    @property
    def tie_keys(self) -> list[Array] | None:
        """Arrays of machine integers that agree on two rows only if the entries are equal."""
        return [part for part in self.batch.parts if np.ndim(part)] if self.is_narrow else None

    @cached_property
    def hard_rows(self) -> Array:
        """A few rows with the longest integers."""
        parts = [part for part in self.batch.parts if np.ndim(part)]
        return np.array([row for part in parts for row in (part.argmin(), part.argmax())])

    @property
    def bits(self) -> int:
        """The length of the longest entry among `hard_rows`."""
        return self.at(self.hard_rows).bits

    @cached_property
    def fits_in_memory(self) -> bool:
        """Whether all its integers may be held at once."""
        return self.bits * len(self) <= limits.VECTOR_BITS.most

    @property
    def limbs(self) -> tuple[Array, int]:
        """The numerators in 16-bit pieces, lowest first and the last signed, and their shared denominator."""
        if self.taken_from:
            source, rows = self.taken_from
            limbs, bottom = source.limbs
            return limbs.take(rows, axis=0), bottom
        return self._own_limbs

    @cached_property
    def _own_limbs(self) -> tuple[Array, int]:
        tops, pieces = self.batch.tops, largest(self.batch.tops).bit_length() // 16 + 1
        if tops.dtype == object:
            data = b"".join([top.to_bytes(2 * pieces, "little", signed=True) for top in tops.tolist()])
        else:
            data = tops.astype("<i8").tobytes()
        limbs = np.frombuffer(data, dtype="<u2").reshape(len(self), -1)[:, :pieces].astype(np.float32)
        limbs[:, -1] -= (limbs[:, -1] >= 2**15) * np.float32(2**16)
        return limbs, self.batch.bottoms

    def worked_through(self) -> "Column":
        tops, bottoms = self.batch.parts
        return Column(tops.astype(np.int64) if largest(tops) < INT64_END else tops, bottoms)

    def with_shared_denominator(self) -> "Column":
        """The same column over one denominator, if a short one exists."""
        if self.is_shared or not _short_denominator(self.at(slice(0, _SAMPLE_ROWS))):
            return self
        if not (common := _short_denominator(self.batch)):
            return self
        factors = common // roomy(self.batch.bottoms, common)
        return Column(times(self.batch.tops, factors), common)

    @property
    def is_shared(self) -> bool:
        return self.at(slice(0, 1)).is_shared

    def take(self, positions: Sequence[int] | Array) -> "Column":
        rows = np.asarray(positions, dtype=np.intp)
        if self.cost and len(rows) > 2 * len(self):
            return self.worked_through().take(rows)
        if self.is_narrow or not len(rows):
            return Column(*self.batch[rows].parts)
        part = self._deferred_take(rows)
        source, earlier = self.taken_from or (self, None)
        part.taken_from = source, rows if earlier is None else earlier.take(rows)
        return part

    def _deferred_take(self, rows: Array) -> "Column":
        return Deferred(
            len(rows),
            lambda chosen: self.at(rows[chosen]),
            lambda: self.rough[rows],
            tie_keys=lambda: [part[rows] for part in tie_keys] if (tie_keys := self.tie_keys) else [rows],
            hard_rows=lambda: np.append(0, np.flatnonzero(_among(rows, self.hard_rows, len(self)))[:_HARD_ROWS_KEPT]),
            cost=max(self.cost, 1),
        )

    def tightened(self, is_loose: Array) -> "Column":
        """The same column, with the floats of these rows taken from their exact values."""
        if not (loose := np.flatnonzero(is_loose)).size:
            return self
        column = object.__new__(type(self))  # `copy` would give a tuple, as pickling does
        vars(column).update(vars(self))
        column.rough = rough = Rough(self.rough.middle.copy(), self.rough.radius.copy())
        for rows in np.array_split(loose, len(loose) // CHUNK + 1):
            tight = self.at(rows).rough
            rough.middle[rows], rough.radius[rows] = tight.middle, tight.radius
        return column

    def extremes(self) -> tuple[Fraction, Fraction]:
        if self.is_narrow and self.is_shared:
            return self[int(self.batch.tops.argmin())], self[int(self.batch.tops.argmax())]
        low, high = self.rough.ends()
        least, most = np.flatnonzero(low <= high.min()), np.flatnonzero(high >= low.max())
        return self[int(least[self.at(least).keys().argmin()])], self[int(most[self.at(most).keys().argmax()])]

    def ranking(self) -> tuple[Array, Array]:
        """The positions in ascending order, and the place in that order where each run of equal entries ends."""
        if self.is_narrow and self.is_shared:
            tops = self.batch.tops
            order = np.argsort(tops.astype(np.int16), kind="stable") if largest(tops) < 2**15 else np.argsort(tops)
            return order, np.flatnonzero(np.append(np.diff(tops[order]) != 0, True))
        order = np.argsort(self.rough.middle)
        low, high = self.rough[order].ends()
        # The floats prove a cut in the order where every upper bound before it is below every lower bound after it.
        differs = np.maximum.accumulate(high)[:-1] < np.minimum.accumulate(low[::-1])[-2::-1]
        close = np.flatnonzero(~differs)
        if close.size and (tie_keys := self.tie_keys):
            close = close[np.logical_or.reduce([part[order[close]] != part[order[close + 1]] for part in tie_keys])]
        if close.size:  # floats cannot tell the entries of these runs apart
            runs = np.append(0, np.cumsum(differs))
            places = np.flatnonzero(_among(runs, runs[close], len(self)))
            keys = self.at(order[places]).keys()
            among = np.argsort(keys, kind="stable")
            order[places] = order[places][among]
            differs[places[:-1]] = keys[among][1:] != keys[among][:-1]
        return order, np.flatnonzero(np.append(differs, True))

    def total(self) -> Scalar:
        if not (column := self if self.is_shared else self.with_shared_denominator()).is_shared:
            return self.partial_sum(len(self)) if is_many(len(self)) else sum_of(tuple(self))

        def exact() -> Fraction:
            return sum((Fraction(int(_summable(b).sum()), b.bottoms) for b in column.chunks()), Fraction(0))

        if self.cost and self.bits > PUT_OFF_BITS:
            return put_off(lambda: self.rough.sum(), exact)
        return exact()

    def totals(self, starts: Array) -> "Column":
        """The sums of the runs that start at these positions. The column must have a shared denominator."""
        if len(starts) == len(self):
            return self
        if self.cost and self.bits > PUT_OFF_BITS:
            whole = cache(lambda: Batch(np.add.reduceat(_summable(self.batch), starts), self.batch.bottoms))
            edges = np.append(starts, len(self))

            def at(rows: Rows) -> Batch:
                if len(runs := np.arange(len(starts))[rows]) > _FEW_RUNS:
                    return whole()[rows]
                parts = self.at(np.concatenate([np.arange(edges[run], edges[run + 1]) for run in runs]))
                sizes = np.diff(edges)[runs]
                return Batch(np.add.reduceat(_summable(parts), np.cumsum(sizes) - sizes), parts.bottoms)

            return Deferred(len(starts), at, lambda: self.rough.run_sums(starts), cost=self.cost + 1)
        return Column(np.add.reduceat(_summable(self.batch), starts), self.batch.bottoms)

    def running_totals(self) -> "Column":
        """The column must have a shared denominator."""
        whole = cache(lambda: Column(np.cumsum(_summable(self.batch)), self.batch.bottoms))
        sum_to = cache(lambda end: self.take(np.arange(end + 1)).total())
        reads = count()

        def at(rows: Rows) -> Batch:
            """A few sums are quicker one at a time. Repeated reads turn to the whole column only if it fits."""
            ends = range(len(self))[rows] if isinstance(rows, slice) else rows
            is_asked_often = next(reads) > _FEW_READS and self.fits_in_memory
            if len(ends) > _FEW_SUMS or is_asked_often or not self.sums_quickly:
                return whole().at(rows)
            sums = [worked_out(sum_to(int(end))) for end in ends]
            common = math.lcm(*(part.denominator for part in sums))
            return Batch(integers([int(part * common) for part in sums]).astype(object), common)

        return whole() if self.is_narrow else Deferred(len(self), at, lambda: self.rough.cumsum())

    @cached_property
    def rough_sums(self) -> Rough:
        return self.rough.cumsum()

    @cached_property
    def _floored_sums(self) -> dict[int, Array]:
        return {}

    def partial_sum(self, length: int, terms: Callable[[], Terms] | None = None) -> Scalar:
        """The sum of the first `length` entries. It is worked out exactly only if its bounds decide too little."""

        def enclose(bits: int) -> arb:
            if bits <= ROUGH_BITS:
                return self.rough_sums[length - 1 : length].sum()
            if bits not in self._floored_sums:
                floored = [
                    (batch.tops.astype(object) << bits) // roomy(batch.bottoms, INT64_END) for batch in self.chunks()
                ]
                self._floored_sums[bits] = np.cumsum(np.concatenate(floored))
            # Each term is rounded down, by less than one unit of 2^−bits.
            return (arb(self._floored_sums[bits][length - 1]) + arb(0).union(arb(length))) * arb((1, -bits))

        return Real(enclose, exact=lambda: _tree_sum(self.at(slice(0, length))), terms=terms)


class Deferred(Column):
    """A column whose integers are worked out only for the rows that need them."""

    def __init__(
        self,
        length: int,
        at: Callable[[Rows], Batch],
        rough: Callable[[], Rough],
        *,
        tie_keys: Callable[[], list[Array] | None] = lambda: None,
        hard_rows: Callable[[], Array] = lambda: np.array([0]),
        cost: int = 1,
    ) -> None:
        self._positions = range(length)
        self._at, self._rough, self._tie_keys, self._hard_rows = at, rough, tie_keys, hard_rows
        self.cost, self._spent = cost, 0

    @cached_property
    def batch(self) -> Batch:  # type: ignore[override]
        limits.VECTOR_BITS.check(self.bits * len(self))
        return self._at(slice(None))

    def at(self, rows: Rows) -> Batch:
        return self.batch[rows] if "batch" in vars(self) else self._at(rows)

    def _entry(self, row: int) -> Fraction:
        """Once many entries have been read one by one, it is quicker to work out the whole column."""
        self._spent += self.cost
        if "batch" in vars(self) or (self._spent > _WORK_ON_ENTRIES and self.fits_in_memory):
            return super()._entry(row)
        return Column(*self._at(np.array([row])).parts)[0]

    @cached_property
    def rough(self) -> Rough:
        return self._rough()

    is_narrow = False

    @cached_property
    def bits(self) -> int:
        """This avoids `batch`, whose denominator is longer, so that the result does not depend on earlier reads."""
        return self._at(self.hard_rows).bits

    @property
    def tie_keys(self) -> list[Array] | None:
        return self._tie_keys()

    @cached_property
    def hard_rows(self) -> Array:
        return self._hard_rows()


def _among(positions: Array, chosen: Array, size: int) -> Array:
    mask = np.zeros(size, dtype=bool)
    mask[chosen] = True
    return mask[positions]


def _summable(batch: Batch) -> Integers:
    """The numerators, in a form in which no sum overflows: a sum of n is at most n times the largest."""
    return roomy(batch.tops, len(batch.tops) * largest(batch.tops)) if batch.is_narrow else batch.tops


def _short_denominator(batch: Batch) -> int | None:
    if batch.is_shared:
        return int(batch.bottoms)
    common = 1
    for bottom in dict.fromkeys(batch.bottoms.tolist()):
        if common % bottom and (common := math.lcm(common, bottom)).bit_length() > SHARED_BITS:
            return None
    return common


def _tree_sum(batch: Batch) -> fmpq:
    """Fractions with equal denominators are added first, and those sums in pairs, so that few additions are long."""
    grouped: dict[int, int] = defaultdict(int)
    for top, bottom in zip(batch.tops.tolist(), batch.bottoms.tolist(), strict=True):
        grouped[bottom] += top
    return sum_in_pairs([fmpq(top, bottom) for bottom, top in grouped.items()])
