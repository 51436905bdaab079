"""CSV and TSV files as pandas, R and spreadsheets save them."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from bs4.dammit import UnicodeDammit

from verifier.exact import limits
from verifier.exact.views import LONG
from verifier.reading.notation import Ambiguous, with_decimal_points
from verifier.reading.source import read_bytes
from verifier.worksheet.errors import InputError, shown
from verifier.worksheet.tables import Table

_DELIMITERS = (",", ";", "\t", "|")
_SPACED_NAMES = re.compile(r'"[^"]*"( "[^"]*")+\s*')  # R's write.table
_ROWS_ABOVE_HEADER = 50
_INDEX_HEADER = re.compile(r"(unnamed: \d+|\.\.\.\d+)?")


class FileTable(Table):
    is_file = True

    def __init__(self, name: str, columns: dict[str, Sequence[str]], rows: Sequence[int], delimiter: str) -> None:
        super().__init__(columns)
        self.name, self.row_numbers, self.delimiter = name, rows, delimiter

    def fault(self, message: str, name: str, row: int | None = None) -> InputError:
        where = f"{self.name}, " + ("" if row is None else f"row {self.row_numbers[row]}, ")
        return InputError(f"{where}column {name}: {message}", *self.field)

    def numeric_cells(self, name: str) -> Sequence[Any]:
        try:
            return with_decimal_points(self.cells(name), self.delimiter, self.columns.values())
        except Ambiguous as doubt:
            raise self.fault(str(doubt), name, doubt.row) from None


def read_table(path: str | Path, *headers: str, encoding: str | None = None) -> Table:
    """A CSV or TSV file, for any input that takes a table. Naming some headers helps to find them below a title."""
    return parse_table(str(path), read_bytes(Path(path), limits.TABLE_BYTES), headers, encoding)


def parse_table(name: str, data: bytes, headers: Collection[str], encoding: str | None) -> Table:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise InputError(f"{name} is a workbook or an archive, but needs to be saved as CSV")
    encodings = ["utf-8", "gb2312", "windows-1252", "gb18030"]
    text = UnicodeDammit(data, [encoding] if encoding else [], user_encodings=encodings).unicode_markup or ""
    try:
        delimiter, header, lines_above, body = _find_header(
            name, text.lstrip("\ufeff"), {h.casefold() for h in headers}
        )
        limits.TABLE_CELLS.check(len(header) * (body.count("\n") or body.count("\r")))
        columns, rows = _regular(body, delimiter, len(header), lines_above) or _irregular(
            name, body, delimiter, header, lines_above
        )
    except csv.Error as error:
        raise InputError(f"{name} is not a CSV file: {error}") from None
    if not rows:
        raise InputError(f"{name} has a header, but no rows below it")
    named: dict[str, Sequence[str]] = {}
    for title, cells in zip(header, columns, strict=True):
        if not _INDEX_HEADER.fullmatch(title):
            named[title] = cells
    if not named:
        raise InputError(f"{name} needs a header row that names its columns")
    table = FileTable(name, named, rows, delimiter if len(header) > 1 else "")
    table.doubled = {title for title, count in Counter(header).items() if count > 1}
    return table


def _find_header(name: str, text: str, wanted: set[str]) -> tuple[str, list[str], int, str]:
    """The delimiter, the header, the number of the header's line, and the text below it.

    The header is the row that names the most wanted columns. Failing that, it is the first of the widest rows
    with no number in them.
    """
    lines = list(islice(io.StringIO(text[:2_000_000], newline=""), _ROWS_ABOVE_HEADER))
    candidates = []
    for first in range(len(lines)):
        # A quoted cell may hold line breaks.
        number = next((i for i in range(first, len(lines)) if "".join(lines[first : i + 1]).count('"') % 2 == 0), first)
        line = "".join(lines[first : number + 1])
        for rank, delimiter in enumerate([" "] if _SPACED_NAMES.fullmatch(line) else _DELIMITERS):
            cells = [" ".join(cell.split()).casefold() for cell in next(_rows(line, delimiter), [])]
            filled = [cell for cell in cells if cell]
            if filled and not line.lower().startswith("sep=") and not all(map(_is_number, filled)):
                is_all_words = not any(map(_is_number, filled))
                merit = len(wanted.intersection(filled)), is_all_words, len(filled), len(cells), -number, -rank
                candidates.append((merit, delimiter, cells))
    if not candidates:
        raise InputError(f"{name} needs a header row that names its columns")
    (*_, above, _), delimiter, header = max(candidates)
    # With one column, a comma in a row is a decimal comma.
    return delimiter if len(header) > 1 else "\t", header, 1 - above, text[sum(map(len, lines[: 1 - above])) :]


def _rows(text: str, delimiter: str, *, strict: bool = False) -> Any:
    return csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=delimiter != " ", strict=strict
    )


def _is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[-+\d.,;eE%\s|]*\d[-+\d.,;eE%\s|]*", cell[:200]))


Body = tuple[list[Sequence[str]], Sequence[int]]


def _regular(body: str, delimiter: str, width: int, lines_above: int) -> Body | None:
    """The columns of a long file with no quotes, padding, blank rows or ragged rows, split all at once."""
    plain = (body.replace("\r\n", "\n") if "\r" in body else body).rstrip("\n") + "\n"
    if len(plain) < 10 * LONG or any(mark in plain for mark in ('"', "\r")):
        return None
    from verifier.worksheet.packed import split_columns

    is_padded = " " in plain and re.search(rf"(^|[\n{delimiter}]) | [\n{delimiter}]", plain)
    if is_padded or plain.startswith(("\n", delimiter)) or "\n\n" in plain or f"\n{delimiter}" in plain:
        return None
    columns = split_columns(plain.encode(), delimiter.encode(), width)
    return (columns, range(lines_above + 1, lines_above + 1 + len(columns[0]))) if columns else None


def _irregular(name: str, body: str, delimiter: str, header: list[str], lines_above: int) -> Body:
    reader = _rows(body, delimiter, strict=True)
    rows, numbers = [], []
    for row in reader:
        if any(map(str.strip, row)) or (
            row == [""] and len(header) == 1
        ):  # "" alone is how a lone missing value is written
            rows.append(row)
            numbers.append(lines_above + reader.line_num)
    # R's write.table leaves the column of row names out of the header.
    if all(len(row) == len(header) + 1 for row in rows) and _has_row_names(body, rows, delimiter):
        rows = [row[1:] for row in rows]
    width = max(i for i, title in enumerate(header, 1) if title)
    for row, number in zip(rows, numbers, strict=True):
        if len(row) > width and any(map(str.strip, row[width:])):
            hint = "; if it has decimal commas, separate the columns with semicolons" if delimiter == "," else ""
            raise InputError(f"{name}, row {number}: found {shown(row)}, but the header has {width} columns{hint}")
    return [[row[i].strip() if i < len(row) else "" for row in rows] for i in range(len(header))], numbers


def _has_row_names(body: str, rows: Sequence[Sequence[str]], delimiter: str) -> bool:
    """They are distinct, and either quoted or the numbers from 1."""
    names = [row[0] for row in rows]
    if body.lstrip().startswith('"'):
        return len(set(names)) == len(names)
    return delimiter != "," and names == list(map(str, range(1, len(names) + 1)))
