"""The one check of a table's shape: which row is its header, and that every row below is one whole record."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from verifier.exact import limits
from verifier.exact.numbers.rationals import read_literal
from verifier.expressions.labels import folded
from verifier.messages import Message
from verifier.tables.cells import Cells, is_missing, is_numeral, taken, worded_rows
from verifier.tables.decimals import is_written_number
from verifier.tables.origin import TableOrigin
from verifier.values.errors import InputError, shown

HEAD = 50
"""So many rows are searched for the header, and show what the columns hold."""
_TAIL = 5
"""This many of the last rows are searched for a note or a total."""

INDEX = "(index)"
"""The header that a data frame's index goes by."""

UNCALCULATED, MERGED = "#UNCALCULATED!", "#MERGED!"
"""What stands in a cell of a workbook whose value is not known. Like a spreadsheet's own errors, they are no values."""

_TOTAL = r"(?:sub)?totals?|sum|(?:zwischen)?summe|(?:ins)?gesamt(?:summe|ergebnis|mittelwert)?"
_TOTAL += r"|[合总總小共] ?[计計和]|[汇匯]总"
_MEAN = r"mean|average|avg|median|overall|all|mittel(?:wert)?|durchschnitt|ø|[总總]?平均\w?|均[值分]|总体|全部"
_KIND = r"(?:(?:grand|column|row|weighted|macro|micro|overall) )?"
_SUMMARY = re.compile(rf"{_KIND}(?:(?P<total>{_TOTAL})|{_MEAN})(?: ?\(.*\))?(?:\W*|(?P<more>\W.{{1,30}}))")


class Row(NamedTuple):
    number: int
    cells: Sequence[str]

    @property
    def is_blank(self) -> bool:
        return not any(map(str.strip, self.cells))


@dataclass
class Grid:
    """Columns of cells, each under its header, and the number that the file gives to each row."""

    headers: Sequence[str]
    columns: Sequence[Cells]
    rows: Sequence[int]
    is_text: bool = False
    separator: str | None = None
    """What stands between the cells of a text file, whose numbers may have decimal commas."""
    index_places: Sequence[int] = ()
    """Which columns are the index of a data frame."""
    header_row: int = 0
    blank_rows: Sequence[int] = ()
    left_out: dict[str, int] = field(default_factory=dict)
    """How many rows are no records, by reason."""

    def keep(self, rows: Sequence[int], reason: str) -> None:
        if len(rows) < len(self.rows):
            self.left_out[reason] = len(self.rows) - len(rows)
            self.columns = [taken(cells, rows) for cells in self.columns]
            self.rows = [self.rows[row] for row in rows]


class Merit(NamedTuple):
    """What makes a row the header, from the weightiest sign to the least."""

    wanted_names: int
    has_no_number: bool
    names: int
    cells: int
    earliness: int


def header_candidates(head: Iterable[Row], wanted: Collection[str], origin: TableOrigin) -> Iterable[tuple[Merit, Row]]:
    stated = origin.options.header
    for row in head:
        names = [name for name in map(folded, titles(row)) if name]
        is_worded = [not is_numeral(name) for name in names]
        if (row.number == stated and names) if stated else any(is_worded):
            count = len(names) + (not row.cells[0].strip())  # the header of an index is blank
            yield Merit(len({*names} & {*wanted}), all(is_worded), count, len(row.cells), -row.number), row


def titles(header: Row) -> list[str]:
    """The names in a header row, without the `# ` that numpy writes before the first."""
    first, *others = (" ".join(cell.split()) for cell in header.cells or [""])
    return [first.removeprefix("# "), *others]


def grid_of_rows(header: Row, rows: Sequence[Row], origin: TableOrigin) -> Grid:
    """Blank rows are passed over, and all the others must have as many cells as each other."""
    # With one column, a missing value is an empty cell of a sheet, or "" in a text file. A blank line is no cell.
    is_one_column = len(header.cells) == 1
    is_record = [not row.is_blank or (is_one_column and row.cells == [""]) for row in rows]
    records = [row for row, keep in zip(rows, is_record, strict=True) if keep]
    footer = min(origin.options.footer or 0, len(records))
    if not (records := records[: len(records) - footer]):
        raise origin.fault("has a header, but no rows below it")
    widths = Counter(len(row.cells) for row in records)
    usual = max(widths, key=lambda width: (widths[width], width == len(header.cells)))
    if len(widths) > 1:
        odd = next(row for row in records if len(row.cells) != usual)
        message = Message("found {0}, but the other rows have {1} cells", shown(odd.cells), usual)
        if odd in records[-_TAIL:] and len(odd.cells) == 1:
            line = origin.settled_by(footer=footer + len(records) - records.index(odd))
            raise origin.fault(Message("{0}; if it is a note below the table, write {1}", message, line), odd.number)
        raise origin.fault(Message("{0}; every row needs each cell, even an empty one", message), odd.number)
    limits.TABLE_CELLS.check(usual * len(records))
    columns = [[row.cells[i].strip() for row in records] for i in range(usual)]
    blank = [row.number for row, keep in zip(rows, is_record, strict=True) if not keep]
    grid = Grid(titles(header), columns, [row.number for row in records], blank_rows=blank)
    grid.left_out = {"footer": footer} if footer else {}
    return grid


def check_structure(grid: Grid, head: Iterable[Row], header: Row, origin: TableOrigin) -> Grid:
    """Every file of rows under a header passes through here, whatever its size and format."""
    grid.is_text, grid.header_row = True, header.number
    _fit_header(grid, origin)
    above = [row for row in head if row.number < header.number and not row.is_blank]
    for row in above:
        if not origin.options.header and _is_like_a_record(row, grid):
            raise origin.fault(
                Message(
                    "found {0}, which looks like data, above the header on row {1}; move it below, or if it is a "
                    "title, write {2}",
                    shown(row.cells),
                    header.number,
                    origin.settled_by(header=header.number),
                ),
                row.number,
            )
    if above:
        grid.left_out = {"title": len(above), **grid.left_out}
    if not origin.holds_answers:
        _refuse_second_header(grid, origin)
    return grid


def _fit_header(grid: Grid, origin: TableOrigin) -> None:
    """Cells past the last name may only be empty, as they are where each row ends in a separator."""
    width = max(i for i, title in enumerate(grid.headers, 1) if title)
    beyond = (next((row for row, cell in enumerate(cells) if cell.strip()), None) for cells in grid.columns[width:])
    row = 0 if len(grid.columns) < width else min((row for row in beyond if row is not None), default=None)
    if row is not None:
        message = Message(
            "found {0}, but the header has {1} columns", shown([cells[row] for cells in grid.columns]), width
        )
        if grid.separator == "," and len(grid.columns) > width:
            message = Message("{0}; if it has decimal commas, separate the columns with semicolons", message)
        raise origin.fault(message, grid.rows[row])
    grid.headers, grid.columns = grid.headers[:width], grid.columns[:width]


def _holds_numbers(cells: Sequence[str]) -> bool:
    values = [cell for cell in cells[:HEAD] if not is_missing(cell)]
    return bool(values) and all(map(is_numeral, values))


def _is_like_a_record(row: Row, grid: Grid) -> bool:
    """A title fills one cell, or has more words than numbers over the columns of numbers."""
    filled = [(cell.strip(), cells) for cell, cells in zip(row.cells, grid.columns, strict=False) if cell.strip()]
    if not filled or filled[0][0].startswith(("# ", "sep=")):
        return False
    over_numbers = [cell for cell, cells in filled if _holds_numbers(cells) and not is_missing(cell)]
    if sum(not is_numeral(cell) for cell in over_numbers) > sum(map(is_written_number, over_numbers)):
        return False
    return len(filled) > 1 or (len(grid.columns) == 1 and (" " not in filled[0][0] or filled[0][0] in grid.columns[0]))


def _refuse_second_header(grid: Grid, origin: TableOrigin) -> None:
    """Joining files leaves a header among the rows. Two columns are searched for it, and numeric ones are quickest."""
    names = set(filter(None, map(folded, grid.headers)))
    titled = [cells for title, cells in zip(grid.headers, grid.columns, strict=True) if title and title[0].isalpha()]
    titled = sorted(titled[:HEAD], key=lambda cells: (not _holds_numbers(cells), len(set(cells[:HEAD]))))
    for row in sorted(row for cells in titled[:2] for row in worded_rows(cells, lambda cell: folded(cell) in names)):
        cells = [column[row] for column in grid.columns]
        if len(names.intersection(map(folded, cells))) >= min(len(names), max(2, len(names) // 2)):
            raise origin.fault(
                Message("found {0}, which is a second header; delete that row", shown(cells)), grid.rows[row]
            )


def refuse_summary_rows(grid: Grid, labelled: Sequence[Cells], all_rows: Sequence[int], origin: TableOrigin) -> None:
    """A total or a mean below the records would count as one more of them.

    `labelled` are the columns to search, and `all_rows` the rows that there were before `where`.
    """
    if origin.options.footer == 0:
        return
    count = len(grid.rows)
    for row in range(max(count - _TAIL, 1), count):
        words = [cells for cells in labelled if isinstance(cells[row], str) and cells[row].strip()]
        for place, cells in enumerate(cells for cells in words if not is_numeral(cells[row])):
            if not (match := _SUMMARY.fullmatch(folded(cells[row]))) or (match["more"] and place):
                continue
            # A model may be called mean, and a class all. Such a name stands on other rows too, and among names.
            is_final_total = match["total"] and not match["more"] and row == count - 1
            is_alone = sum(isinstance(cell, str) and cell == cells[row] for cell in cells) == 1
            if is_final_total or is_alone or (is_numeral(str(cells[0])) and match[0] != "all"):
                raise _summary_refusal(shown(cells[row]), row, grid, all_rows, origin)
    if count > 2 and _ends_in_a_bare_total(grid):
        raise _summary_refusal(shown([cells[-1] for cells in grid.columns[1:]]), count - 1, grid, all_rows, origin)


def _ends_in_a_bare_total(grid: Grid) -> bool:
    """Whether the last row alone has no first cell, and holds the sum of a column."""
    labels, *others = grid.columns
    if str(labels[-1]).strip() or not all(str(cell).strip() for cell in labels[:-1]):
        return False
    columns = ([read_literal(str(cell).strip()) for cell in cells] for cells in others)
    return any(numbers[-1] and numbers[-1] == sum(filter(None, numbers[:-1])) for numbers in columns)


def _summary_refusal(found: str, row: int, grid: Grid, all_rows: Sequence[int], origin: TableOrigin) -> InputError:
    count = len(grid.rows)
    is_at_the_end = all_rows[row - count] == grid.rows[row]
    dropped, kept = (origin.settled_by(footer=n) for n in ((origin.options.footer or 0) + count - row, 0))
    advice = Message("to leave it out write {0}", dropped) if is_at_the_end else Message("delete that row")
    reason = Message(
        "found {0}, which looks like a total or mean of the rows above; {1}, or if it is a record, write {2}",
        found,
        advice,
        kept,
    )
    return origin.fault(reason, grid.rows[row])
