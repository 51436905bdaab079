"""Columns of times, written as numbers or as dates."""

import re
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from fractions import Fraction
from typing import Any

from verifier.worksheet import kinds
from verifier.worksheet.errors import InputError, refusal
from verifier.worksheet.tables import Table

_YEAR_FIRST = re.compile(r"\d{4}\D")
_ISO = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:[\d:.+Z-]*)?$")
_DOTTED = re.compile(r"\d{1,2}\.\d{1,2}\.\d")
_DATE_LIKE = re.compile(r"\d+([-/.])\d+\1\d+|\d{4}-\d\d$|[^\W\d_]{3}|年")


def read_times(table: Table, needed: Mapping[str, Sequence[bool]]) -> list[dict[int, Any]]:
    """For each column, the time on each row that needs one. Times from all the columns can be compared."""
    cells = {
        name: {row: cell for row, cell in enumerate(table.cells(name)) if rows[row]} for name, rows in needed.items()
    }
    texts = {str(cell).strip() for column in cells.values() for cell in column.values()}
    is_dated = any(map(_DATE_LIKE.search, texts - {"nan", "None", "NaT"}))
    orders = _day_orders(texts) if is_dated else ()
    times: list[dict[int, Any]] = []
    for name, column in cells.items():
        source = table.cells(name) if is_dated else table.numeric_cells(name)
        known: dict[str, datetime | Fraction] = {}
        for row, cell in column.items():
            if str(cell) not in known:
                try:
                    known[str(cell)] = _date(str(cell).strip(), orders) if is_dated else kinds.number(source[row])
                except InputError as error:
                    raise table.fault(error.message, name, row) from None
        times.append({row: known[str(cell)] for row, cell in column.items()})
    if len({getattr(time, "tzinfo", None) is None for column in times for time in column.values()}) > 1:
        raise InputError("some times have a zone and some have none, so they cannot be compared", *table.field)
    return times


def _day_orders(texts: Collection[str]) -> tuple[bool, ...]:
    """Whether the day comes first, as far as some date shows it: 25/03/2024 does, and 01/02/2024 does not."""
    shown = set()
    for text in texts:
        if _DOTTED.match(text):
            shown.add(True)
        elif (match := re.match(r"(\d{1,2})[-/](\d{1,2})[-/]", text)) and max(map(int, match.groups())) > 12:
            shown.add(int(match[1]) > 12)
    return tuple(shown) if len(shown) == 1 else (True, False)


def _date(text: str, orders: Sequence[bool]) -> datetime:
    if re.match(r"\d\d([-/])(0\d|1[0-2])\1\d\d(?!\d)", text):
        raise InputError(f"found {text}, where the year could come first or last; write it as year-month-day, in full")
    plain = re.sub("[年月]", "-", text).replace("日", "").rstrip("-")
    try:
        readings = {datetime.fromisoformat(plain)} if _ISO.match(plain) else _readings(plain, orders)
    except (ValueError, OverflowError):
        readings = set()
    if not readings or not _DATE_LIKE.search(text) or len({reading.year for reading in readings}) > 1:
        raise refusal(text, "a date such as 2024-03-25 like the other times, with any time zone as an offset")
    if len(readings) > 1:
        raise InputError(f"found {text}, where the day or the month could come first; write it as year-month-day")
    return readings.pop()


def _readings(text: str, orders: Sequence[bool]) -> set[datetime]:
    from dateutil import parser

    def zone(name: str | None, offset: int | None) -> Any:
        if name and offset is None:
            raise ValueError("a zone's abbreviation does not give its offset")
        return offset

    return {
        parser.parse(text, dayfirst=first and not _YEAR_FIRST.match(text), default=datetime(year, 1, 1), tzinfos=zone)
        for first in orders
        for year in (2000, 2004)  # two defaults, to notice a date with no year
    }
