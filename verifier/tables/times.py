"""Columns of times, written as numbers or as dates."""

from collections.abc import Mapping, Sequence
from itertools import islice

from verifier.exact import Scalar
from verifier.exact.numbers.scalars import Operand
from verifier.tables.cells import is_missing
from verifier.tables.dates import Moment, Undated, is_date, readings, unclear_order
from verifier.tables.decimals import is_written_number
from verifier.tables.structure import HEAD
from verifier.tables.table import Table
from verifier.values import kinds
from verifier.values.errors import InputError

RowsByColumn = Mapping[str, Sequence[int]]
"""For some columns, the rows to read."""


def holds_dates(table: Table, name: str, *, whole: bool = False) -> bool:
    """Whether most of the column's first values are dates. A `whole` date has its day."""
    texts = (str(cell) for cell in table.columns[name] if cell is not None)
    sample = list(islice((text for text in texts if not is_missing(text)), HEAD))
    return 2 * sum(is_date(text, whole=whole) for text in sample) > len(sample)


def read_times(table: Table, rows: RowsByColumn) -> list[dict[int, Operand]]:
    """For each column, the time on each of its rows. Times from all the columns can be compared."""
    texts = {name: {row: str(cells[row]) for row in rows[name]} for name in rows for cells in [table.cells(name)]}
    table.time_columns.update(rows)
    distinct = {text for column in texts.values() for text in column.values()}
    # 20240201 compares rightly as a number, but only with numbers of its own length.
    is_compact = len(set(map(len, distinct))) > 1 and any(is_date(text, whole=True) for text in distinct)
    if not is_compact and all(is_written_number(text) or not is_date(text) for text in distinct):
        return [_numbers(table, name, rows[name]) for name in rows]
    reading, *others = date_readings(table, texts)
    if others:
        text = next(text for text in reading if reading[text] != others[0][text])
        settings = [] if table.origin.is_typed else [table.origin.settled_by(dates=order) for order in ("dmy", "mdy")]
        raise _at_cell(table, texts, text, unclear_order(text, *settings))
    return [{row: reading[text].seconds for row, text in column.items()} for column in texts.values()]


def _numbers(table: Table, name: str, rows: Sequence[int]) -> dict[int, Operand]:
    cells = table.numeric_cells(name)
    known: dict[str, Scalar] = {}
    times: dict[int, Operand] = {}
    for row in rows:
        if (text := str(cells[row])) not in known:
            try:
                known[text] = kinds.Number("a number, or a date with any time zone as an offset")(cells[row])
            except InputError as error:
                raise table.fault(error.message, name, row) from None
        times[row] = known[text]
    return times


def date_readings(table: Table, texts: Mapping[str, Mapping[int, str]]) -> list[dict[str, Moment]]:
    """Each way to read the dates, which are given by column and row."""
    try:
        distinct = dict.fromkeys(text for column in texts.values() for text in column.values())
        return readings(distinct, table.origin.options.dates)
    except Undated as fault:
        raise _at_cell(table, texts, fault.text, fault.message) from None


def _at_cell(table: Table, texts: Mapping[str, Mapping[int, str]], text: str, message: str) -> InputError:
    name, row = next((name, row) for name, column in texts.items() for row in column if column[row] == text)
    return table.fault(message, name, row)
