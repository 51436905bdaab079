"""Decimal commas and thousands separators. A file has one decimal mark, which any of its numbers may show."""

import re
from collections.abc import Sequence
from functools import cached_property

from verifier.messages import Explained, Message
from verifier.tables.cells import as_bytes, is_missing

_SPACED = re.compile(r"(?<=\d)[ \u00a0\u2009\u202f'’](?=\d{3}(?!\d))")
_PLAIN = str.maketrans("０１２３４５６７８９．－−％", "0123456789.--%")
_THOUSANDS_OR_DECIMALS = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}\s*%?")
_NUMBER_WITH = {
    mark: re.compile(
        rf"[+-]?(?=[.,]?\d)(?:[1-9]\d{{0,2}}(?:\{other}\d{{3}})+|\d*)(?:\{mark}\d*)?(?:[eE][+-]?\d+)?\s*%?"
    )
    for mark, other in (".,", ",.")
}
_SAMPLE = 100
"""This many of a column's first cells show whether it holds only numbers."""


class Ambiguous(Explained, ValueError):
    def __init__(self, message: str, row: int) -> None:
        super().__init__(message)
        self.row = row


def is_written_number(cell: str) -> bool:
    """Whether it is a number with either decimal mark."""
    return bool(_possible_marks(_plain(cell)))


def _plain(cell: str) -> str:
    return _SPACED.sub("", cell.strip().translate(_PLAIN))


def _possible_marks(cell: str) -> list[str]:
    return [mark for mark, pattern in _NUMBER_WITH.items() if pattern.fullmatch(cell)]


class DecimalMarks:
    """How the numbers of some columns are written. With no `separator`, they do not come from a text file."""

    def __init__(self, separator: str | None, columns: Sequence[Sequence[str]]) -> None:
        self._separator, self._columns = separator, columns

    def _example_of(self, mark: str) -> str | None:
        """A number that can only be using this mark for decimals, from a column that holds nothing but numbers."""
        numeric = (
            cells for cells in self._columns if all(is_written_number(c) or is_missing(c) for c in cells[:_SAMPLE])
        )
        marked = (cell for cells in numeric if mark.encode() in as_bytes(cells) for cell in cells if mark in cell)
        return next((cell for cell in marked if _possible_marks(_plain(cell)) == [mark]), None)

    @cached_property
    def _comma(self) -> str | None:
        return self._example_of(",")

    @cached_property
    def _point(self) -> str | None:
        return self._example_of(".")

    @cached_property
    def _are_bare(self) -> bool:
        return all(getattr(cells, "is_bare", False) for cells in self._columns)

    def with_points(self, cells: Sequence[str]) -> Sequence[str]:
        """The cells as `1234.5`. What `1,234` or `1.234` means is settled by the file's other numbers, or refused."""
        if self._separator is None or (self._separator == "," and self._are_bare):
            return cells
        text = as_bytes(cells)
        is_plain = text.isascii() and not any(mark in text for mark in b", '")
        if is_plain and (b"." not in text or (self._separator != ";" and not self._comma)):
            return cells
        cells = list(map(_plain, cells))
        mark = self._mark_of(cells)
        plain = str.maketrans({".": None, ",": None} | {mark: "."})
        return [cell.translate(plain) if _NUMBER_WITH[mark].fullmatch(cell) else cell for cell in cells]

    def _mark_of(self, cells: Sequence[str]) -> str:
        first_rows: dict[str, int] = {}
        for row, cell in enumerate(cells):
            if len(marks := _possible_marks(cell)) == 1:
                first_rows.setdefault(marks[0], row)
        if len(first_rows) > 1:
            first, row = sorted(first_rows.values())
            raise Ambiguous(
                Message("found {0} and {1}, but needs one kind of decimal mark", cells[row], cells[first]), row
            )
        doubtful = [
            (row, match[1]) for row, cell in enumerate(cells) if (match := _THOUSANDS_OR_DECIMALS.fullmatch(cell))
        ]
        if first_rows or not doubtful:
            return next(iter(first_rows), ".")
        examples = {mark: example for mark, example in ((",", self._comma), (".", self._point)) if example}
        row, written = doubtful[0]
        # Between commas, "64,32" is more often a list than a number.
        if len(examples) > 1 or ("," in examples and self._separator == "," and written == "."):
            advice = Message(
                "if {0} is no number, put its column under `ignore`, or else drop the thousands marks", examples[","]
            )
            raise _unclear_mark(cells, row, written, advice)
        if examples:
            return next(iter(examples))
        usual = "," if self._separator == ";" else "."
        for row, written in doubtful:
            if written != usual:
                raise _unclear_mark(cells, row, written, Message("save the file without thousands separators"))
        return usual


def _unclear_mark(cells: Sequence[str], row: int, mark: str, advice: Message) -> Ambiguous:
    return Ambiguous(Message("in {0}, the {1} could mark thousands or decimals; {2}", cells[row], mark, advice), row)
