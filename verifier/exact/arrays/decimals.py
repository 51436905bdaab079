"""A long column of decimals, kept as they were written: digits, and the number of places."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from verifier.exact.arrays.batches import Batch, integers, largest, times
from verifier.exact.arrays.columns import Column, Deferred, Rows
from verifier.exact.arrays.floats import Array, Rough, quietly
from verifier.exact.arrays.sequences import DecimalsBase

MOST_PLACES = 600
"""A power of ten up to this one is the product of two ordinary floats, each between 1e-300 and 1e300."""
_SPARE_SUMS = 1_300
"""`totals` keeps a sum for each run and each number of places, if those outnumber the rows by at most this many."""


def decimal_column(digits: Array, places: Array) -> Column:
    """The column is put over one denominator right away if its numerators then fit in machine integers."""
    column = Decimals(digits, places)
    return Column(*column.at(slice(None)).parts) if column.at(column.hard_rows).is_narrow else column


def joined(parts: Sequence[Any]) -> Column:
    return Decimals(np.concatenate([part.digits for part in parts]), np.concatenate([part.places for part in parts]))


class Decimals(Deferred, DecimalsBase):
    sums_quickly = True

    def __init__(self, digits: Array, places: Array) -> None:
        super().__init__(
            len(digits),
            self._scaled,
            self._in_floats,
            tie_keys=lambda: None if digits.dtype == object else [digits, places],
            hard_rows=lambda: np.array([digits.argmin(), digits.argmax(), places.argmin(), places.argmax()]),
        )
        self.digits, self.places = digits, places

    def _scaled(self, rows: Rows) -> Batch:
        """Over the least power of ten that serves these rows."""
        digits, places = self.digits[rows], self.places[rows]
        most = max(int(places.max()), 0)
        return Batch(times(digits, _powers(most - int(places.min()))[most - places]), 10**most)

    @quietly
    def _in_floats(self) -> Rough:
        """The digits, each power of ten and each product are rounded once. One more unit covers their cross terms."""
        index = self.places + np.intp(MOST_PLACES)
        middle = self.digits.astype(float)
        near, beyond = _negative_powers()
        middle *= near[index]
        if largest(self.places) <= MOST_PLACES // 2:
            return Rough.rounded(middle, roundings=4)
        middle *= beyond[index]
        return Rough.rounded(middle, roundings=6)

    def _deferred_take(self, rows: Array) -> Column:
        return Decimals(self.digits.take(rows), self.places.take(rows))

    def total(self) -> Fraction:
        return self.totals(np.zeros(1, dtype=np.intp))[0]

    def totals(self, starts: Array) -> Column:
        """Entries with equally many places are added in 32-bit halves, so no sum of under 2³¹ rows overflows."""
        least, most = int(self.places.min()), max(int(self.places.max()), 0)
        if len(starts) * (width := most - least + 1) > len(self) + _SPARE_SUMS:
            return super().totals(starts)
        index = np.repeat(np.arange(len(starts)) * width - least, np.diff(starts, append=len(self))) + self.places
        high, low = sums = np.zeros((2, len(starts) * width), dtype=self.digits.dtype)
        np.add.at(high, index, self.digits >> 32)
        np.add.at(low, index, self.digits & (2**32 - 1))
        high, low = sums.astype(object).reshape(2, -1, width)
        return Column(((high << 32) + low) @ _powers(width - 1)[::-1].astype(object), 10**most)


@cache
def _powers(most: int) -> Array:
    return integers([10**power for power in range(most + 1)])


@cache
def _negative_powers() -> list[Array]:
    """Each 10^−k as two factors, of which the second is 1 unless k is beyond ±300."""
    exponents = [(k, max(-MOST_PLACES // 2, min(k, MOST_PLACES // 2))) for k in range(-MOST_PLACES, MOST_PLACES + 1)]
    return [
        np.array([float(f"1e{-near}") for _, near in exponents]),
        np.array([float(f"1e{near - k}") for k, near in exponents]),
    ]
