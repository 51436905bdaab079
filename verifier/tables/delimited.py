"""CSV and TSV files as pandas, R and spreadsheets save them."""

import csv
import io
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import islice

from verifier.exact import limits, split_at_once
from verifier.messages import Message
from verifier.tables.cells import worded_rows
from verifier.tables.origin import TableOrigin
from verifier.tables.structure import HEAD, Grid, Row, check_structure, grid_of_rows, header_candidates, titles
from verifier.values.errors import InputError

_SEPARATORS = (",", ";", "\t", "|")
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_QUOTED_NAMES = r'"[^"\n]*"(?:{0}"[^"\n]*")*\s*'
_HEAD_LETTERS = 2_000_000
"""The header is sought within this many characters of the start."""


def read_delimited(text: str, wanted: Collection[str], origin: TableOrigin) -> Grid:
    most = origin.options.header or HEAD
    lines = list(islice((line[0] for line in _LINE.finditer(text, 0, _HEAD_LETTERS)), most + HEAD))
    separator, head, header = _find_header(lines, most, wanted, origin)
    below = next((row.number for row in head if row.number > header.number), len(lines) + 1)
    body = text[sum(map(len, lines[: below - 1])) :]
    width = len(header.cells)
    limits.TABLE_CELLS.check(width * (body.count("\n") or body.count("\r")))
    # With one column, a comma in a row is a decimal comma.
    splitter = separator if width > 1 else "\t"
    grid = _plain_grid(header, body, splitter, below, origin) or grid_of_rows(
        header, list(_whole_rows(body, splitter, below, origin)), origin
    )
    grid.separator = separator if width > 1 else ""
    if len(grid.columns) == width + 1 and _has_row_names(grid, lines[header.number - 1], body, origin):
        grid.headers = ["", *grid.headers]
    return check_structure(grid, head, header, origin)


def _find_header(
    lines: list[str], most: int, wanted: Collection[str], origin: TableOrigin
) -> tuple[str, list[Row], Row]:
    """The separator under which some row makes the best header, the first rows, and that header."""
    separators: Sequence[str] = _SEPARATORS
    if declared := re.fullmatch(r'"?sep=(.)"?\s*', "".join(lines[:1]), re.IGNORECASE):
        separators, lines = [declared[1]], ["\n", *lines[1:]]
    elif any('" "' in line and re.fullmatch(_QUOTED_NAMES.format(" "), line) for line in lines):
        separators = [*_SEPARATORS, " "]  # R's write.table
    found = []
    for separator in separators:
        head: list[Row] = []
        with suppress(csv.Error, ValueError):  # what is wrong with the rows is said once the separator is known
            head.extend(_rows("".join(lines), separator, 1, strict=False))
        rows = [row for row in head[:most] if separator != " " or lines[row.number - 1].startswith('"')]
        found += [(merit, (separator, head, row)) for merit, row in header_candidates(rows, wanted, origin)]
    if not found:
        raise origin.fault("needs a header row that names its columns", origin.options.header)
    return max(found, key=lambda candidate: candidate[0])[1]


def _rows(text: str, separator: str, first: int, *, strict: bool) -> Iterator[Row]:
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=separator != " ", strict=strict
    )
    number = first
    for cells in reader:
        yield Row(number, cells)
        number = first + reader.line_num


def _whole_rows(text: str, separator: str, first: int, origin: TableOrigin) -> Iterator[Row]:
    following, has_quotes = first, '"' in text
    try:
        for row in _rows(text, separator, first, strict=True):
            yield row
            lines = re.split(r"\r\n|\r|\n", separator.join(row.cells)) if has_quotes else [""]
            following = row.number + len(lines)
            # If each line of a row has the separators of a whole record, a stray quote has joined several records.
            counts = [line.count(separator) for line in lines if line]
            if len(counts) > 1 and min(counts) >= len(row.cells) - 1 and not origin.holds_answers:
                raise _open_quote(row.number, origin)
    except csv.Error:
        raise _open_quote(following, origin) from None


def _open_quote(row: int, origin: TableOrigin) -> InputError:
    return origin.fault('a quote mark opens a cell but does not close it; inside a quoted cell, write " as ""', row)


def _plain_grid(header: Row, body: str, separator: str, first: int, origin: TableOrigin) -> Grid | None:
    """What `grid_of_rows` would give, for a file with no quotes and no blank or ragged rows."""
    plain = body.replace("\r\n", "\n") if "\r" in body else body
    if not plain.endswith("\n") or plain.endswith("\n\n"):
        plain = plain.rstrip("\n") + "\n"
    if '"' in plain or "\r" in plain or origin.options.footer or not separator.isascii():
        return None
    if not (columns := split_at_once(plain, separator)):
        return None
    empty = worded_rows(columns[0], lambda cell: not cell.strip())
    if any(not any(cells[row].strip() for cells in columns) for row in empty):
        return None
    return Grid(titles(header), columns, range(first, first + len(columns[0])))


def _has_row_names(grid: Grid, header_line: str, body: str, origin: TableOrigin) -> bool:
    """R's write.table starts each row with a name that has no header. Other programs end it with a separator."""
    names, separator = list(grid.columns[0]), grid.separator or "\t"
    are_numbers = names == list(map(str, range(1, len(names) + 1)))
    is_quoted = re.fullmatch(_QUOTED_NAMES.format(re.escape(separator)), header_line) and body.lstrip().startswith('"')
    if not any(grid.columns[-1]) and not body.rstrip().endswith('""'):
        if is_quoted and are_numbers:
            advice = Message("add one separator before the header if it is a row's name, or after the header if not")
            raise origin.fault(Message("each row has one cell more than the header; {0}", advice), grid.rows[0])
        return False
    if separator == ",":  # the extra cell could be the rest of a number with a decimal comma
        return bool(is_quoted and len(set(names)) == len(names) and ("." in body or not re.search(r"\d,\d", body)))
    return are_numbers or bool(is_quoted and len(set(names)) == len(names))
