"""A series: one value for each step of time, oldest first, with no step left out."""

from bisect import bisect_left
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from itertools import pairwise

from verifier.exact import Scalar, factorized, limits, members
from verifier.exact.numbers.scalars import Operand
from verifier.expressions import label_text
from verifier.expressions.labels import identity
from verifier.messages import Message
from verifier.tables.accounting import require_named_count, unnamed_columns, unused_columns
from verifier.tables.cells import distinct_cells
from verifier.tables.dates import DAY, Moment, is_date, readings, unclear_order
from verifier.tables.decimals import is_written_number
from verifier.tables.table import Table
from verifier.tables.times import date_readings, holds_dates
from verifier.values import kinds
from verifier.values.errors import InputError, refusal

_DATE_HEADERS = ("date", "datetime", "timestamp", "ds", "datum", "日期", "time", "zeit", "时间")
_UNITS = {
    "step": ("t", "period", "step"),
    "year": ("year", "yr", "jahr", "年", "年份"),
    "quarter": ("quarter", "qtr", "quartal", "季度"),
    "month": ("month", "monat", "yyyymm", "ym", "月", "月份"),
    "week": ("week", "woche", "周"),
    "day": ("day", "日"),
}
_CALENDARS = {
    ("year", "month", "day"): "{}-{}-{}",
    ("year", "month"): "{}-{}",
    ("year", "quarter"): "{}q{}",
    ("year", "week"): "{}w{}",
}


class Series(tuple[Scalar, ...]):
    """Values in order of time. If a column dates them, `names` are its cells and `times` their numbers or seconds."""

    names: Sequence[str] = ()
    times: Sequence[Operand] = ()
    is_dated = False

    @cached_property
    def _positions(self) -> dict[object, int]:
        keys: list[Sequence[object]] = [self.times, self.names]
        return {key: position for column in keys for position, key in enumerate(column, 1)}

    def position(self, time: int | str) -> int:
        """Counted from 1. A date may be spelt in another way than in the series, if that leaves one reading."""
        if not self.names:
            if isinstance(time, int) and 1 <= time <= len(self):
                return time
            raise refusal(time, Message("a time up to {0}, where the series ends", len(self)))
        text = str(time)
        keys: list[object] = [text]
        if text not in self._positions and not self.is_dated:
            keys = [identity(text)]
        elif text not in self._positions and is_date(text):
            keys = [way[text].seconds for way in readings([text], None)]
        found = {self._positions[key] for key in keys if key in self._positions}
        if len(found) > 1:
            raise InputError(unclear_order(text))
        if not found:
            raise refusal(
                time, Message("one of the series' times, which run from {0} to {1}", self.names[0], self.names[-1])
            )
        return found.pop()


def read_several(table: Table) -> Series | dict[str, Series]:
    """A series for each `id`, or a single series if every row has an `id` of its own."""
    if not table.has("id") or len(distinct_cells(table.cells("id")).source) == len(table):
        return read_series(table)
    ids, found = factorized(table.entities("id")), {}
    table.numbers("value")
    for name, rows in zip(ids.source, members(ids), strict=True):
        found[name] = read_series(part := table.of_rows(rows))
        table.time_columns |= part.time_columns
    return found if len(found) > 1 else found[name]


def read_series(table: Table) -> Series:
    """A column of times shows the order and the holes. Without one, only a blank row can show a hole."""
    limits.SERIES.check(sum(table.counts))
    series = Series(table.expanded(table.numbers("value")))
    names, pattern = _time_columns(table)
    if names:
        require_named_count(table)
        dating = _even_times(table, names, pattern)
        table.time_columns.update(names)
        if len(series) == len(table):
            series.names, series.times, series.is_dated = dating
    else:
        _refuse_blank_rows(table)
    return series


def _time_columns(table: Table) -> tuple[list[str], str]:
    """The columns that date the rows, and how their cells make up one time."""
    if "time" in table.named:
        return ["time"], "{}"
    filters = [name for name, place in table.places.items() if place in table.filters]
    unused = [*unused_columns(table), *unnamed_columns(table)]
    varying = [name for name in (*unused, *filters) if len(set(map(str, table.columns[name]))) > 1]
    headed = [name for name in _DATE_HEADERS if name in unused]
    unit = {unit: name for unit, headers in _UNITS.items() for name in headers if name in (*unused, *varying)}
    # Six digits are more often a number than a month, unless the header says otherwise.
    dated = [n for n in (*headed, *varying) if holds_dates(table, n, whole=table.is_numeric(n) and n not in headed)]
    if dated:
        clocks = [name for name in headed if name not in dated and ":" in str(table.columns[name][0])]
        return [dated[0], *clocks[:1]], "{} {}" if clocks else "{}"
    for parts, pattern in _CALENDARS.items():
        if "step" not in unit and set(parts) <= unit.keys():
            return [unit[part] for part in parts], pattern
    years = [name for name in unnamed_columns(table) if all(map(_is_year, table.columns[name]))]
    counted = [name for name in unit.values() if name in varying and table.is_numeric(name)]
    return [*headed, *counted, *years][:1], "{}"


def _is_year(cell: object) -> bool:
    return str(cell).isdecimal() and len(str(cell)) == 4 and "1500" < str(cell) < "2200"


def _even_times(table: Table, names: Sequence[str], pattern: str) -> tuple[list[str], Sequence[Operand], bool]:
    """The times as text and as numbers, and whether they are dates."""
    name = names[0]
    rows = zip(*(map(str, table.cells(name)) for name in names), strict=True)
    texts = [pattern.format(*(part.strip("QqWw年月日") if names[1:] else part for part in row)) for row in rows]
    # The times may be numbers, or dates in either of two orders. Only the right reading would give even steps.
    is_numeric = all(map(is_written_number, texts))
    numbers = table.read(name, lambda cell: kinds.number(str(cell)), table.numeric_cells(name)) if is_numeric else ()
    faults = [_first_fault(numbers)] if is_numeric else []
    times: list[Sequence[Operand]] = [numbers] if is_numeric else []
    if not is_numeric or (faults[0] and all(map(is_date, texts))):
        try:
            ways = date_readings(table, {name: dict(enumerate(texts))})
        except InputError as error:
            raise InputError(_with_advice_to_ignore(error.message, table, names), *error.path) from None
        faults += [_first_fault(_working_time([way[text] for text in texts])) for way in ways]
        times += [[way[text].seconds for text in texts] for way in ways]
    if all(faults):
        row, reason = max(fault for fault in faults if fault)
        message = Message("found {0} after {1}, {2}", texts[row], texts[row - 1], reason)
        if any(all(later < earlier for earlier, later in pairwise(reading)) for reading in times):
            message = Message("{0}; sort the rows so that the oldest is first", message)
        raise table.fault(_with_advice_to_ignore(message, table, names), name, row)
    chosen = times[faults.index(None)]
    return list(map(label_text, numbers)) if chosen is numbers else texts, chosen, chosen is not numbers


def _with_advice_to_ignore(message: str, table: Table, names: Sequence[str]) -> str:
    if table.origin.is_typed:
        return message
    ignoring = table.origin.settled_by(ignore=map(table.header, names))
    return Message("{0}; to take the rows as they stand, write {1}", message, ignoring)


def _working_time(moments: Sequence[Moment]) -> list[Fraction | int]:
    """The times in seconds. If all fall on weekdays, the weekends are cut out, so that Monday follows Friday."""
    if any(moment.day.weekday() > 4 for moment in moments):
        return [moment.seconds for moment in moments]
    return [moment.seconds - 2 * DAY * ((moment.day.toordinal() - 1) // 7) for moment in moments]  # day 1 is a Monday


def _first_fault(times: Sequence[Operand]) -> tuple[int, str] | None:
    steps = [later - earlier for earlier, later in pairwise(times)]
    for row, step in enumerate(steps, 1):
        if step <= 0:
            return row, Message("but a series needs its times in ascending order, each once")
    # Months, and days on which the clocks change, differ in length by far less than half. A hole doubles a step.
    least = min(steps, default=0)
    hole = next((row for row, step in enumerate(steps, 1) if 2 * step >= 3 * least), None)
    return (hole, Message("which leaves a hole in the series, and would shift every later time")) if hole else None


def _refuse_blank_rows(table: Table) -> None:
    """A blank row may be a missing value, unless all the rows have equally many blank lines between them."""
    grid = table.grid
    if not grid.blank_rows:
        return
    rows = grid.rows if table.filters else [grid.header_row, *grid.rows]
    before = [bisect_left(grid.blank_rows, row) for row in rows]
    gaps = [later - earlier for earlier, later in pairwise(before)]
    if len(set(gaps)) > 1:
        first = next(count for count, gap in zip(before, gaps, strict=False) if gap > min(gaps))
        message = Message(
            "this row is blank, and a missing value would shift every later time; fill it in or delete it"
        )
        fault = table.origin.fault(message, grid.blank_rows[first], table.header("value"))
        fault.path = table.field
        raise fault
