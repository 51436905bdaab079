"""A series: one value for each step of time, oldest first, with no step left out."""

from bisect import bisect_left
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any

from verifier.exact.vectors import Vector
from verifier.tables.accounting import require_named_count, unused_columns
from verifier.tables.dates import DAY, Moment, is_date
from verifier.tables.table import Table
from verifier.tables.times import date_readings, holds_dates
from verifier.values.errors import InputError

_DATE_HEADERS = ("time", "date", "datetime", "timestamp", "ds", "datum", "zeit", "日期", "时间")
_STEP_HEADERS = (
    "t",
    "period",
    "step",
    "year",
    "quarter",
    "month",
    "week",
    "day",
    "jahr",
    "monat",
    "年份",
    "年",
    "月份",
)


def read_series(table: Table) -> Vector:
    """A column of times shows the order and the holes. Without one, only a blank row can show a hole."""
    values = table.numbers("value")
    if names := _time_columns(table):
        require_named_count(table)
        _require_even_steps(table, names)
        table.used |= {name: table.cells(name) for name in names}
    else:
        _refuse_blank_rows(table)
    return tuple(table.expanded(values))


def is_dated_by_index(raw: Any) -> bool:
    """Whether it is a pandas series or frame whose rows are labelled with dates or periods."""
    return hasattr(raw, "axes") and len(raw) > 0 and is_date(str(raw.axes[0][0]))


def _time_columns(table: Table) -> list[str]:
    """The one column that dates the rows, or a year with its quarter, or with its month and day."""
    unused = unused_columns(table)
    dated = [
        name for name in unused if holds_dates(table, name) and (name in _STEP_HEADERS or not table.is_numeric(name))
    ]
    headed = [name for name in _DATE_HEADERS if name in unused]
    if "time" in table.named:
        return ["time"]
    if dated or headed:
        return [next((name for name in headed if name in dated), (dated or headed)[0])]
    for parts in (["year", "month", "day"], ["year", "month"], ["year", "quarter"]):
        if set(parts) <= set(unused):
            return parts
    return [name for name in _STEP_HEADERS if name in unused and table.is_numeric(name)][:1]


def _require_even_steps(table: Table, names: Sequence[str]) -> None:
    name, joint = names[0], "-q" if names[-1] == "quarter" else "-"
    texts = [joint.join(str(part).lstrip("Qq") for part in row) for row in zip(*map(table.cells, names), strict=True)]
    # The times may be numbers, or dates in either of two orders. Only the right reading would give even steps.
    is_numeric = len(names) == 1 and table.is_numeric(name)
    faults = [_first_fault(table.numbers(name))] if is_numeric else []
    if not is_numeric or (faults[0] and all(map(is_date, texts))):
        try:
            ways = date_readings(table, {name: dict(enumerate(texts))})
        except InputError as error:
            raise InputError(_with_way_out(error.message, table, names), *error.path) from None
        faults += [_first_fault(_working_time([way[text] for text in texts])) for way in ways]
    if all(faults):
        row, reason = max(fault for fault in faults if fault)
        message = f"found {texts[row]} after {texts[row - 1]}, {reason}"
        raise table.fault(_with_way_out(message, table, names), name, row)


def _with_way_out(message: str, table: Table, names: Sequence[str]) -> str:
    ignoring = table.origin.settled_by(ignore=map(table.header, names))
    return message if table.origin.is_typed else f"{message}; to take the rows as they stand, write {ignoring}"


def _working_time(moments: Sequence[Moment]) -> list[Fraction | int]:
    """In a series of weekdays, Monday follows Friday."""
    if any(moment.day.weekday() > 4 for moment in moments):
        return [moment.seconds for moment in moments]
    return [moment.seconds - 2 * DAY * ((moment.day.toordinal() - 1) // 7) for moment in moments]  # day 1 is a Monday


def _first_fault(times: Sequence[Fraction | int]) -> tuple[int, str] | None:
    steps = [later - earlier for earlier, later in pairwise(times)]
    for row, step in enumerate(steps, 1):
        if step <= 0:
            return row, "but a series needs its times in ascending order, each once"
    # Months, and days on which the clocks change, differ in length by far less than half. A hole doubles a step.
    least = min(steps, default=0)
    hole = next((row for row, step in enumerate(steps, 1) if 2 * step >= 3 * least), None)
    return (hole, "which leaves a hole in the series, and would shift every later time") if hole else None


def _refuse_blank_rows(table: Table) -> None:
    """A file with a blank line after every row has no hole."""
    grid = table.grid
    if not grid.blank_rows:
        return
    rows = grid.rows if table.filters else [grid.header_row, *grid.rows]
    before = [bisect_left(grid.blank_rows, row) for row in rows]
    gaps = [later - earlier for earlier, later in pairwise(before)]
    if len(set(gaps)) > 1:
        first = next(count for count, gap in zip(before, gaps, strict=False) if gap > min(gaps))
        message = "this row is blank, and a missing value would shift every later time; fill it in or delete it"
        fault = table.origin.fault(message, grid.blank_rows[first], table.header("value"))
        fault.path = table.field
        raise fault
