"""Long columns of short texts, kept as bytes in one numpy array so that no cell needs an object of its own."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from verifier.exact.arrays.columns import Column, integers
from verifier.exact.arrays.groups import in_order_of_appearance, positions_from
from verifier.exact.arrays.sequences import Picked, View

WIDEST = 64

_DECIMALS = re.compile(rb"(?:-?+[0-9]++(?:\.[0-9]++)?+(?:[eE][+-]?+[0-9]{1,3}+)?+\0++)*+")


class ByteColumn(View[str]):
    """One row of UTF-8 bytes per cell, each padded with at least one zero and holding no other."""

    def __init__(self, letters: Any) -> None:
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
        if not self.letters[:, 0].all() or not _DECIMALS.fullmatch(self.letters.tobytes()):
            return None
        lengths = np.strings.str_len(self.texts)
        marks = np.maximum(np.strings.find(self.texts, b"e"), np.strings.find(self.texts, b"E"))
        ends, dots = np.where(marks < 0, lengths, marks), np.strings.find(self.texts, b".")
        places = np.where(dots < 0, 0, ends - dots - 1)
        marked = np.flatnonzero(marks >= 0)
        exponents = _digits(self.letters[marked], marks[marked], lengths[marked])[0].astype(np.int64)
        places[marked] -= np.where(self.letters[marked, marks[marked] + 1] == ord("-"), -exponents, exponents)

        digits, overflows = _digits(self.letters, 0, ends)
        tops = digits.astype(object)
        for row in np.flatnonzero(overflows).tolist():
            tops[row] = abs(int(self.texts[row][: ends[row]].replace(b".", b"")))
        most = max(int(places.max()), 0)
        if most - int(places.min()) > 400:  # one denominator would make every entry that long
            return None
        powers = [sign * 10**power for power in range(most - int(places.min()) + 1) for sign in (1, -1)]
        return Column(tops * integers(powers)[2 * (most - places) + (self.letters[:, 0] == ord("-"))], 10**most)


def _digits(letters: Any, starts: Any, ends: Any) -> tuple[Any, Any]:
    """The integer that each row's digits spell between two places, and the rows where it is too long for 64 bits."""
    value, overflows = np.zeros(len(letters), dtype=np.uint64), np.zeros(len(letters), dtype=bool)
    starts, ends = np.asarray(starts, dtype=np.uint8), np.asarray(ends, dtype=np.uint8)
    for place, column in enumerate(np.ascontiguousarray(letters[:, : ends.max(initial=0)].T)):
        digit = column - np.uint8(ord("0"))
        counts = (digit < 10) & (starts <= place) & (place < ends)
        if place >= 19:
            overflows |= counts & (value >= 10**18)
        value *= counts * np.uint8(9) + np.uint8(1)
        value += digit * counts
    return value, overflows


def pack(cells: Sequence[str]) -> ByteColumn | None:
    """None if some cell is too wide for it to pay."""
    if isinstance(cells, ByteColumn):
        return cells
    columns = split_columns("\n".join(cells).encode(errors="replace") + b"\n", b"\n", 1)
    return columns[0] if columns and isinstance(columns[0], ByteColumn) and len(columns[0]) == len(cells) else None


def split_columns(data: bytes, delimiter: bytes, width: int) -> list[Sequence[str]] | None:
    """The columns of lines that all have this many cells. None if they do not."""
    letters = np.frombuffer(data + bytes(WIDEST + 8), dtype=np.uint8)
    ends = np.flatnonzero((letters == ord("\n")) | (letters == ord(delimiter)))
    if (
        b"\0" in data
        or len(ends) != width * data.count(b"\n")
        or (letters[ends[width - 1 :: width]] != ord("\n")).any()
    ):
        return None
    starts = np.append(0, ends[:-1] + 1)
    columns: list[Sequence[str]] = []
    for first, last in zip(starts.reshape(-1, width).T, ends.reshape(-1, width).T, strict=True):
        if (longest := int((last - first).max())) >= WIDEST:
            columns.append([data[a:b].decode() for a, b in zip(first.tolist(), last.tolist(), strict=True)])
            continue
        padded = max(8, longest + 1)
        rows = np.lib.stride_tricks.sliding_window_view(letters, padded)[first]
        rows *= np.arange(padded, dtype=np.uint8) < (last - first).astype(np.uint8)[:, None]
        columns.append(ByteColumn(rows))
    return columns
