"""Columns of cells as a table has them. Long ones of short texts go to `byte_columns`."""

import numbers
import re
from array import array
from collections.abc import Callable, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any, TypeGuard

from verifier.exact.arrays.sequences import ByteColumnBase, Picked, Vector, is_column, is_many

if TYPE_CHECKING:
    from verifier.exact.arrays.byte_columns import ByteColumn

_NUMBER_STARTS = tuple("-0123456789")
_LETTERS_PER_ROW = 10
"""A guess at the length of a line, for judging whether a text is long before its lines are counted."""
_PLAIN_DECIMAL = re.compile(r"-?[0-9]{1,30}(?:\.[0-9]{1,30})?(?:e[-+][0-9]{2})?")
_SAMPLE = 1_000
"""So many cells show whether a column has many distinct ones."""
_MANY_REPEATS = 10
"""If the sample has more cells than this for each distinct one, it is quicker to read each distinct cell once."""
_RARE = 100
"""If fewer than one row in this many may hold a word, those rows are tested without finding the distinct cells."""


def _is_packed(cells: object) -> "TypeGuard[ByteColumn]":
    return isinstance(cells, ByteColumnBase)


def split_at_once(text: str, separator: str) -> list[Sequence[str]] | None:
    """The columns of lines with no quotes, less one space after a separator. None leaves the work to the caller."""
    if not is_many(len(text) // _LETTERS_PER_ROW):
        return None
    from verifier.exact.arrays.byte_columns import split_columns

    if " " in text and separator != " ":
        text = text.replace(f"{separator} ", separator)
    columns = split_columns(text.encode(), separator.encode(), text.count(separator, 0, text.index("\n")) + 1)
    is_bare = text.isascii() and " " not in text and "'" not in text
    for cells in filter(_is_packed, columns or ()):
        cells.is_bare = is_bare
    return columns


def numbers_at_once(cells: Sequence[Any], *, are_texts: bool) -> Vector | None:
    """Many different plain decimals, read all at once. None leaves the work, and any error, to the caller."""
    if is_column(cells):  # one problem hands its results to another
        return cells
    if not is_many(len(cells)):
        return _plain_decimals(tuple(cells)) if are_texts else None
    if not isinstance(cells[0], str | float):
        return None
    sample = cells[:_SAMPLE]
    if len(set(map(str, sample))) < len(sample) // _MANY_REPEATS:
        return None
    from verifier.exact.arrays.byte_columns import pack

    packed = pack(cells if are_texts else list(map(str, cells)))
    return packed.decimals() if packed else None


def _plain_decimals(cells: Sequence[str]) -> Vector | None:
    """A quick reading without numpy. One short column is not worth loading it for, but a wide table has many."""
    if not (cells and all(map(_PLAIN_DECIMAL.fullmatch, cells))):
        return None
    return tuple(Fraction(*Decimal(cell).as_integer_ratio()) for cell in cells)


def distinct_cells(cells: Sequence[object]) -> Picked[Any]:
    """The cells as picks from the distinct ones, in order of first appearance."""
    if _is_packed(cells):
        return cells.distinct
    # Across types, equal cells can read differently: 0.1 equals its own binary value.
    if len(set(map(type, cells))) > 1 or not isinstance(cells[0], str | numbers.Number):
        return Picked(cells, array("q", range(len(cells))))
    codes: dict[object, int] = {}
    positions = array("q", [codes.setdefault(cell, len(codes)) for cell in cells])
    return Picked(tuple(codes), positions)


def worded_rows(cells: Sequence[str], test: Callable[[str], bool]) -> list[int]:
    """The rows whose cell passes the test. The test must fail every cell that starts with a digit or a minus sign."""
    rows = cells.rows_without_digit() if _is_packed(cells) else range(len(cells))
    if len(rows) < len(cells) // _RARE:
        return [row for row in rows if test(cells[row])]
    picks = distinct_cells(cells)
    passing = {code for code, cell in enumerate(picks.source) if not cell.startswith(_NUMBER_STARTS) and test(cell)}
    return [row for row, code in enumerate(picks.positions) if code in passing] if passing else []


def taken(cells: Sequence[Any], rows: Sequence[int]) -> Sequence[Any]:
    return cells.take(rows) if _is_packed(cells) or is_column(cells) else [cells[row] for row in rows]


def as_bytes(cells: Sequence[str]) -> bytes:
    """All the text of a column, in which to look for a character."""
    return cells.letters.tobytes() if _is_packed(cells) else "".join(cells).encode(errors="replace")
