"""Long columns of fractions, held as arrays of integers so that no gcd is taken per entry.

Steps never meet this module directly: `vectors` turns to it for long inputs.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import repeat
from typing import Self

import numpy as np
from flint import arb, fmpq

from verifier.exact.arrays.batches import Array, Integers
from verifier.exact.arrays.sequences import Vector, View
from verifier.exact.numbers.reals import Real
from verifier.exact.numbers.scalars import Scalar

SHARED_BITS = 2_000
"""The longest denominator that is worth sharing across a column."""


class Column(View[Fraction]):
    """Fractions with positive denominators, not in lowest terms."""

    def __init__(self, tops: Integers, bottoms: Integers) -> None:
        self.tops, self.bottoms = tops, bottoms
        self.shared = shared = isinstance(bottoms, int)
        self._floored: dict[int, Array] = {}
        # Not through self, since a cycle would keep every intermediate column in memory.
        super().__init__(len(tops), lambda i: Fraction(tops[i], bottoms if shared else bottoms[i]))

    @classmethod
    def of(cls, values: Sequence[Fraction | int]) -> Self:
        tops = integers([value.numerator for value in values])
        return cls(tops, integers([value.denominator for value in values])).with_shared_denominator()

    def with_shared_denominator(self) -> Self:
        """The same column over one denominator, if a short one exists."""
        if self.shared:
            return self
        common = 1
        for bottom in self.bottoms:
            if common % bottom and (common := math.lcm(common, bottom)).bit_length() > SHARED_BITS:
                return self
        return type(self)(self.tops * (common // self.bottoms), common)

    def __iter__(self) -> Iterator[Fraction]:
        return map(Fraction, self.tops, repeat(self.bottoms) if self.shared else self.bottoms)

    def take(self, positions: Sequence[int] | Array) -> "Column":
        positions = np.asarray(positions)
        return Column(self.tops[positions], self.bottoms if self.shared else self.bottoms[positions])

    @cached_property
    def keys(self) -> Integers:
        """Integers in the same order as the entries, equal only where the entries are."""
        if self.shared:
            return self.tops
        # Two unequal fractions differ by at least one over the product of their denominators.
        return (self.tops << 2 * int(self.bottoms.max()).bit_length()) // self.bottoms

    def extremes(self) -> tuple[Fraction, Fraction]:
        return self[int(self.keys.argmin())], self[int(self.keys.argmax())]

    def ranking(self) -> tuple[Array, Array]:
        """The positions in ascending order, and the place in that order where each run of equal entries ends."""
        spare = max(0, max(map(abs, (self.keys.min(), self.keys.max()))).bit_length() - 62)
        leading = (self.keys >> spare if spare else self.keys).astype(np.int64)
        order = np.argsort(leading)
        differs = np.diff(leading[order]) != 0
        if spare and (close := np.flatnonzero(~differs)).size:
            # Entries that agree in their leading bits are put in order by all their bits.
            places = np.union1d(close, close + 1)
            order[places] = sorted(order[places].tolist(), key=self.keys.__getitem__)
            differs[close] = self.keys[order[close]] != self.keys[order[close + 1]]
        return order, np.flatnonzero(np.append(differs, True))

    def total(self) -> Scalar:
        column = self.with_shared_denominator()
        return Fraction(column.tops.sum(), column.bottoms) if column.shared else column.partial_sum(len(self))

    def totals(self, ends: Sequence[int] | Array) -> "Column":
        """With a shared denominator, the sums of the runs that end at these positions."""
        return Column(
            np.add.reduceat(self.tops, np.append(0, np.asarray(ends)[:-1] + 1).astype(np.int64)), self.bottoms
        )

    def running_totals(self, ends: Sequence[int] | Array) -> Vector:
        """The sums up to and including each of the positions `ends`."""
        column = self.with_shared_denominator()
        if column.shared:
            return Column(np.cumsum(column.tops)[ends], column.bottoms)
        return View(len(ends), lambda i: column.partial_sum(int(ends[i]) + 1))

    def partial_sum(self, count: int) -> Scalar:
        """Its digits are worked out only if a comparison is too close to call."""

        def enclose(bits: int) -> arb:
            if bits not in self._floored:
                self._floored[bits] = np.cumsum((self.tops << bits) // self.bottoms)
            # Each term is rounded down, by less than one unit of 2^−bits.
            return (arb(self._floored[bits][count - 1]) + arb(0).union(arb(count))) * arb((1, -bits))

        return Real(enclose, exact=lambda: _tree_sum(self.tops[:count], self.bottoms[:count]))


def integers(values: Sequence[int]) -> Integers:
    return np.fromiter(values, dtype=object, count=len(values))


def _tree_sum(tops: Integers, bottoms: Integers) -> fmpq:
    """Like denominators first, then in pairs, so that the long additions are few."""
    grouped: dict[int, int] = defaultdict(int)
    for top, bottom in zip(tops, bottoms, strict=True):
        grouped[bottom] += top
    terms = [fmpq(top, bottom) for bottom, top in grouped.items()]
    while len(terms) > 1:
        terms = [sum(terms[i : i + 2], fmpq(0)) for i in range(0, len(terms), 2)]
    return terms[0]
