"""Long columns of short texts, kept as bytes in one numpy array so that no cell needs an object of its own."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise

import numpy as np

from verifier.exact.arrays.batches import INT64_END, largest
from verifier.exact.arrays.columns import CHUNK, Column
from verifier.exact.arrays.decimals import MOST_PLACES, decimal_column
from verifier.exact.arrays.floats import Array
from verifier.exact.arrays.groups import in_order_of_appearance
from verifier.exact.arrays.sequences import ByteColumnBase, Picked, View, positions_from

WIDEST = 64
"""A column with a cell of this many bytes or more stays a list of strings."""
_SURELY_UINT64 = 1.8e19
"""This is 2% below 2⁶⁴, which is far more than a float estimate of an integer is off by."""
_BLOCK = 2**20
"""So many bytes are split at a time, which keeps the work in the processor's cache."""
_MASKS = (np.tri(WIDEST, k=-1, dtype=np.uint8) * np.uint8(255)).view(np.uint64)
"""For each length, a mask that keeps so many bytes."""


class ByteColumn(View[str], ByteColumnBase):
    """One row of UTF-8 bytes per cell. Zeros pad each row to a multiple of 8, and no cell holds a zero itself."""

    is_bare = False
    """Whether it is known to be ASCII with no space, quote or separator in any cell."""

    def __init__(self, letters: Array) -> None:
        self.letters = letters
        self.texts = texts = letters.view(f"S{letters.shape[1]}")[:, 0]
        super().__init__(len(letters), lambda i: texts[i].decode())

    def __iter__(self) -> Iterator[str]:
        return map(bytes.decode, self.texts.tolist())

    def rows_without_digit(self) -> list[int]:
        """The rows that start with neither a digit nor a minus sign."""
        first = self.letters[:, 0]
        return np.flatnonzero((first - np.uint8(ord("0")) > 9) & (first != ord("-"))).tolist()

    def take(self, rows: Sequence[int]) -> "ByteColumn":
        return ByteColumn(self.letters[np.asarray(rows, dtype=np.int64)])

    @cached_property
    def distinct(self) -> Picked[str]:
        """The cells, as picks from the distinct ones in order of first appearance."""
        rows, codes = in_order_of_appearance(
            self.letters.view(np.uint64)[:, 0] if self.texts.itemsize == 8 else self.texts
        )
        return Picked(tuple(map(bytes.decode, self.texts[rows].tolist())), positions_from(codes))

    def decimals(self) -> Column | None:
        """The numbers, if every cell is a plain decimal. `rational` gives the same values, one cell at a time."""
        parts = [_decimals(self.letters[start : start + CHUNK].T.copy()) for start in range(0, len(self), CHUNK)]
        if not all(parts):
            return None
        digits, places, is_negative, overflows = map(np.concatenate, zip(*filter(None, parts), strict=True))
        if largest(places) > MOST_PLACES:
            return None
        digits = digits.astype(object) if overflows.any() or digits.max() >= INT64_END else digits.view(np.int64)
        for row in np.flatnonzero(overflows).tolist():
            digits[row] = abs(int(self.texts[row].lower().partition(b"e")[0].replace(b".", b"")))
        return decimal_column(np.where(is_negative, -digits, digits) if is_negative.any() else digits, places)


def _decimals(letters: Array) -> tuple[Array, Array, Array, Array] | None:
    """Digits, places, signs and overflows of cells like `-12.5e-3`. Here a row holds one letter of every cell."""
    figures = letters - np.uint8(ord("0"))
    is_digit, is_point, is_e = figures < 10, letters == ord("."), (letters | np.uint8(32)) == ord("e")
    is_minus, has_e = letters == ord("-"), is_e.any()
    is_sign = is_minus | (letters == ord("+")) if has_e else is_minus
    # A zero pads every cell, so the last row holds nothing else.
    fits = (letters[1:-1] == 0) | is_digit[1:-1] | (is_point[1:-1] & is_digit[:-2] & is_digit[2:])
    if has_e:
        fits |= is_e[1:-1] & is_digit[:-2] & (is_digit[2:] | is_sign[2:]) | is_sign[1:-1] & is_e[:-2] & is_digit[2:]
    if not (fits.all() and (is_digit[0] | (is_minus[0] & is_digit[1])).all()):
        return None
    after_point, in_exponent = _from_there_on(is_point), _from_there_on(is_e) if has_e else is_e
    if (is_point[1:] & (after_point | in_exponent)[:-1]).any() or (is_e[1:] & in_exponent[:-1]).any():
        return None
    in_mantissa = is_digit & ~in_exponent
    places = (in_mantissa & after_point).sum(axis=0, dtype=np.uint8).astype(np.int16)
    if (marked := np.flatnonzero(in_exponent[-1])).size:
        exponents, overflows = _spelt_integers(figures[:, marked], (is_digit & in_exponent)[:, marked])
        if overflows.any() or exponents.max() > 999:
            return None
        places[marked] -= np.where(is_minus[1:, marked].any(axis=0), -1, 1) * exponents.astype(np.int16)
    digits, overflows = _spelt_integers(figures, in_mantissa)
    return digits, places, is_minus[0], overflows


def _from_there_on(flags: Array) -> Array:
    spread = flags.copy()
    for above, row in pairwise(spread):
        row |= above
    return spread


def _spelt_integers(figures: Array, is_counted: Array) -> tuple[Array, Array]:
    """The integer that each cell's counted figures spell, and whether it may be too long for 64 bits.

    Neighbouring rows are joined in pairs, so that most of the work is on narrow integers. The rounds give 2, 4
    and 8 figures, and 10², 10⁴ and 10⁸ fit in 8, 16 and 32 bits.
    """
    values, scales = figures * is_counted, is_counted * np.uint8(9) + np.uint8(1)
    for wider in (np.uint8, np.uint16, np.uint32):
        scales, values = scales.astype(wider, copy=False), values.astype(wider, copy=False)
        values, scales = values[::2] * scales[1::2] + values[1::2], scales[::2] * scales[1::2]
    whole, size = np.zeros(values.shape[1], dtype=np.uint64), np.zeros(values.shape[1])
    for value, scale in zip(values, scales, strict=True):
        whole, size = whole * scale + value, size * scale + value
    return whole, size > _SURELY_UINT64


def pack(cells: Sequence[str]) -> ByteColumn | None:
    """The cells as bytes, or None if some cell is too wide, or holds a line break or a zero byte."""
    if isinstance(cells, ByteColumn):
        return cells
    columns = split_columns("\n".join(cells).encode(errors="replace") + b"\n", b"\n", 1)
    return columns[0] if columns and isinstance(columns[0], ByteColumn) and len(columns[0]) == len(cells) else None


def split_columns(data: bytes, delimiter: bytes, width: int) -> list[Sequence[str]] | None:
    """The columns of lines that all have this many cells. None if they do not."""
    if b"\0" in data:
        return None
    blocks, start = [], 0
    while start < len(data):
        end = data.find(b"\n", start + _BLOCK) + 1 or len(data)
        if (block := _split_block(data[start:end], delimiter, width)) is None:
            return None
        blocks.append(block)
        start = end
    return [_joined(parts) for parts in zip(*blocks, strict=True)]


def _split_block(data: bytes, delimiter: bytes, width: int) -> list[Array | list[str]] | None:
    letters = np.frombuffer(data + bytes(WIDEST), dtype=np.uint8)
    is_line_end = letters == ord("\n")
    ends = np.flatnonzero(is_line_end | (letters == ord(delimiter)))
    if len(ends) != width * np.count_nonzero(is_line_end) or not is_line_end[ends[width - 1 :: width]].all():
        return None
    starts = np.append(0, ends[:-1] + 1)
    lengths = (ends - starts).reshape(-1, width).T
    columns: list[Array | list[str]] = []
    for first, length in zip(starts.reshape(-1, width).T, lengths, strict=True):
        if (longest := int(length.max())) >= WIDEST:
            columns.append([data[a : a + n].decode() for a, n in zip(first.tolist(), length.tolist(), strict=True)])
            continue
        padded = (longest // 8 + 1) * 8
        windows = np.ndarray(len(data), f"V{padded}", letters, strides=(1,))
        words = windows[first].view(np.uint64).reshape(len(first), -1)
        words &= _MASKS[:, : padded // 8].take(length, axis=0)
        columns.append(words)
    return columns


def _joined(parts: Sequence[Array | list[str]]) -> Sequence[str]:
    if len(arrays := [part for part in parts if not isinstance(part, list)]) < len(parts):
        return [
            cell for part in parts for cell in (part if isinstance(part, list) else ByteColumn(part.view(np.uint8)))
        ]
    words = np.zeros((sum(map(len, arrays)), max(part.shape[1] for part in arrays)), dtype=np.uint64)
    for part, end in zip(arrays, accumulate(map(len, arrays)), strict=True):
        words[end - len(part) : end, : part.shape[1]] = part
    return ByteColumn(words.view(np.uint8))
