"""Dates and times as people write them. A table has one format, and no reading depends on today's date."""

import re
from collections.abc import Collection
from datetime import date
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from verifier.messages import Message
from verifier.values.errors import InputError, refusal

DAY = 86_400
_LONGEST_DATE = 100
"""A text with more characters than this is not tried as a date."""
_MOST_SHORT_YEARS = 50
"""Dates with two-digit years are refused if they span more years than this, since their century is then in doubt."""

_MONTHS = (
    *("january", "february", "march märz mrz", "april", "may mai", "june juni", "july juli", "august", "september"),
    *("october oktober", "november", "december dezember"),
)
_WEEKDAY = r"(?:mon|tue|wed|thu|fri|sat|sun)(?:s?day|nesday|rsday|urday)?\b\.?,?|\(?(?:星期|周)\w\)?"
_CLOCK = re.compile(
    r"(?:(?<=\d)t|\s|(?<=日))\s*(?:at\s+)?(?P<half>[上下]午)?\s*(?P<hour>\d\d?)[:时](?P<minute>\d\d)分?"
    r"(?::?(?P<second>\d\d)(?:[.,](?P<digits>\d{1,30}))?秒?)?\s*(?P<noon>[ap](?=\.?m))?(?:\.?m\.?)?\s*"
    r"(?P<zone>(?:utc|gmt)?\s*(?P<sign>[-+−])(?P<hours>[01]?\d)(?::?(?P<minutes>[0-5]\d))?(?!\d)(?:\s*\([^()]*\))?"
    r"|(?:z|utc|gmt)\b)?"
)
_COMPACT = re.compile(r"((?:19|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)?")

# By the shape of a date, the orders in which its fields may stand. In a shape, Y is a number of four digits, n one of
# one or two, and M the name of a month.
_ORDERS = {
    r"Y\W+[nM]\W+n|[Yn]年n月n[日号]?": ("ymd",),
    r"n([-/.]) ?n\1 ?Y": ("dmy", "mdy"),
    r"n([-/.])n\1n": ("dmy", "mdy", "ymd"),
    r"n\W*M\W*[Yn]": ("dmy",),
    r"M\W*n\W+[Yn]": ("mdy",),
    r"Y(?:[-/ ][nM]|mn)|[Yn]年n月": ("ym",),
    r"n[-/]Y|M\W*Y|M-n": ("my",),
    r"Y\W*wn": ("yw",),
    r"Y\W*qn": ("yq",),
    r"qn\W*Y": ("qy",),
}


class Spelling(NamedTuple):
    """One cell, taken apart. The other cells may be needed to tell which field is the day."""

    shape: str
    fields: tuple[str, ...]
    orders: tuple[str, ...]
    clock: Fraction | int = 0
    offset: int | None = None
    """Seconds east of Greenwich, if it has a zone."""


class Moment(NamedTuple):
    seconds: Fraction | int
    day: date


class Undated(InputError):
    """A fault in one cell, which is `text`."""

    def __init__(self, message: str, text: str) -> None:
        super().__init__(message)
        self.text = text


def spelling(text: str) -> Spelling | None:
    """None if the text is no date."""
    text = text.strip().casefold()
    if len(text) > _LONGEST_DATE:
        return None
    if not (clock := _CLOCK.search(text)):
        return _day_spelling(text)
    if not (day := _day_spelling(f"{text[: clock.start()]} {text[clock.end() :]}")):
        return None
    hour, minute, second = (int(clock[part] or 0) for part in ("hour", "minute", "second"))
    if half := clock["noon"] or clock["half"]:
        if hour > 12:
            return None
        hour = hour % 12 + (12 if half in ("p", "下午") else 0)
    if hour > 23 or minute > 59 or second > 60:
        return None
    seconds: Fraction | int = 3600 * hour + 60 * minute + second
    if clock["digits"] and int(clock["digits"]):
        seconds += Fraction(int(clock["digits"]), 10 ** len(clock["digits"]))
    east = 3600 * int(clock["hours"] or 0) + 60 * int(clock["minutes"] or 0)
    offset = None if not clock["zone"] else east if clock["sign"] == "+" else -east
    return Spelling(day.shape, day.fields, day.orders, seconds, offset)


@lru_cache(maxsize=65_536)
def _day_spelling(text: str) -> Spelling | None:
    text = " ".join(re.sub(rf"{_WEEKDAY}|(?<=\d)(?:st|nd|rd|th)\b|\bof\b", "", text).split()).strip(", ")
    text = re.sub(r"^(\d{4}-\d\d-\d\d)/\d{4}-\d\d-\d\d$", r"\1", text)  # pandas writes a week as its two ends
    if compact := _COMPACT.fullmatch(text):
        return Spelling("Ynn", tuple(filter(None, compact.groups())), ("ymd" if compact[3] else "ym",))
    fields = []

    def letter(match: re.Match[str]) -> str:
        if match[0].isdecimal():
            fields.append(match[0])
            return {4: "Y", 1: "n", 2: "n"}.get(len(match[0]), "_")
        months = (i for i, names in enumerate(_MONTHS, 1) if any(name.startswith(match[0]) for name in names.split()))
        fields.append(str(month := next(months, 0)))
        return "M" if month else "_"

    shape = re.sub(r"\d+|[a-zä]{3,}|n", letter, text)
    orders = next((orders for pattern, orders in _ORDERS.items() if re.fullmatch(pattern, shape)), None)
    return Spelling(re.sub(r"[ ,]|(?<=M)\.", "", shape), tuple(fields), orders) if orders else None


@lru_cache(maxsize=65_536)
def _day(fields: tuple[str, ...], order: str) -> date | None:
    part = dict(zip(order, fields, strict=True))
    if len(part["y"]) == 1:
        return None
    # POSIX's century: 69 to 99, then 00 to 68. `readings` refuses a table where that choice could matter.
    year = int(part["y"]) if len(part["y"]) == 4 else 1969 + (int(part["y"]) - 69) % 100
    try:
        if "w" in part:
            return date.fromisocalendar(year, int(part["w"]), 1)
        return date(year, 3 * int(part["q"]) - 2 if "q" in part else int(part["m"]), int(part.get("d", 1)))
    except ValueError:
        return None


def is_date(text: str, *, whole: bool = False) -> bool:
    """A `whole` date has its day."""
    parts = spelling(text)
    return parts is not None and any(_day(parts.fields, o) and ("d" in o or not whole) for o in parts.orders)


def readings(texts: Collection[str], stated_order: str | None) -> list[dict[str, Moment]]:
    """Each different way to read all the texts in one format. There is at least one, or `Undated` is raised."""
    spelt = _in_one_format(texts)
    first = next(iter(spelt.values()))
    orders = [stated_order] if stated_order in first.orders else list(first.orders)
    for text, parts in spelt.items():
        if not (orders := [order for order in orders if _day(parts.fields, order)]):
            raise Undated(
                Message("found {0}, which is no date with its day and month in the order of the others", text), text
            )
    if first.shape == "n.n.Y":
        orders = orders[:1]  # wherever dates have dots and end in the year, they start with the day
    found: list[dict[str, Moment]] = []
    for order in orders:
        days = {text: day for text, parts in spelt.items() if (day := _day(parts.fields, order))}
        reading = {
            t: Moment(DAY * day.toordinal() + spelt[t].clock - (spelt[t].offset or 0), day) for t, day in days.items()
        }
        if reading not in found:
            found.append(reading)
    earliest, latest = (end(texts, key=found[0].__getitem__) for end in (min, max))
    years = found[0][latest].day.year - found[0][earliest].day.year
    if "Y" not in first.shape and len(found) == 1 and years > _MOST_SHORT_YEARS:
        raise Undated(
            Message("found {0} and {1}, which could be in either century; write years in full", earliest, latest),
            latest,
        )
    return found


def unclear_order(text: str, *settings: str) -> Message:
    """The message for a date with several readings. `settings` are two options that would each settle it, or none."""
    advice = Message("write it as year-month-day, in full")
    if settings:
        advice = Message("{0}, or write {1} or {2}", advice, *settings)
    return Message("found {0}, where the day or the month or the year could come first; {1}", text, advice)


def _in_one_format(texts: Collection[str]) -> dict[str, Spelling]:
    spelt: dict[str, Spelling] = {}
    for text in texts:
        if (parts := spelling(text)) is None:
            needed = Message("a date such as 2024-03-25 like the other times, with any time zone as an offset")
            raise Undated(refusal(text, needed).message, text)
        example, first = next(iter(spelt.items()), (text, parts))
        if (parts.shape, parts.orders) != (first.shape, first.orders):
            raise Undated(Message("found {0} and {1}, but a table needs one format for its dates", text, example), text)
        if (parts.offset is None) != (first.offset is None):
            raise Undated(Message("found {0} and {1}, of which only one has a time zone", text, example), text)
        spelt[text] = parts
    return spelt
