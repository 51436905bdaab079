"""Readers for the kinds of input. Each takes a raw value and gives an exact one, or says what it needed."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import time, timedelta, timezone
from fractions import Fraction
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar
from uuid import UUID

from verifier.exact import INF, ONE, ZERO, Infinity, Matrix, OverLimit, Scalar, Undefined, Vector, rational, total
from verifier.exact.numbers.scalars import Signed
from verifier.expressions.labels import folded, identity
from verifier.messages import LANGUAGES, Message, OwnText, joined
from verifier.values.errors import InputError, at, nearest, refusal, shown
from verifier.values.labels import Labels, is_truth_value, label

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

T = TypeVar("T")
Reader = Callable[[object], T]

_LOWEST = -INF
"""One object, so that a range with no lower end needs no comparison."""


class Written(str, ABC):
    """Text from a case file, which knows how to read itself as arithmetic or as the path of a table."""

    symbols: Mapping[str, Scalar]

    @abstractmethod
    def number(self) -> Scalar: ...

    @abstractmethod
    def file_bytes(self) -> bytes: ...


@dataclass(frozen=True)
class Number:
    """A finite number within a range."""

    needed: str
    low: Scalar = _LOWEST
    high: Scalar = INF
    open_low: bool = False
    open_high: bool = False
    whole: bool = False

    def admits(self, value: Scalar) -> bool:
        if isinstance(value, Infinity | Undefined):
            return False
        if self.whole and not (isinstance(value, Fraction) and value.denominator == 1):
            return False
        return (self.low is _LOWEST or (value > self.low if self.open_low else value >= self.low)) and (
            self.high is INF or (value < self.high if self.open_high else value <= self.high)
        )

    def __call__(self, raw: object) -> Scalar:
        if isinstance(raw, Written):
            value = raw.number()
        elif isinstance(raw, Signed) or type(raw) is Fraction:
            value = raw
        else:
            try:
                value = Fraction(bool(raw)) if is_truth_value(raw) else rational(raw)
            except ValueError:
                raise refusal(raw, self.needed) from None
        if not self.admits(value):
            raise refusal(raw, self.needed)
        return value


number = Number("a finite number")
nonnegative = Number("a number that is 0 or more", ZERO)
positive = Number("a number above 0", ZERO, open_low=True)
probability = Number("a probability from 0 to 1 (write 70% or 0.7)", ZERO, ONE)
below_one = Number("a probability from 0 up to, but not including, 1", ZERO, ONE, open_high=True)
proper = Number("a probability strictly between 0 and 1 (write 70% or 0.7)", ZERO, ONE, open_low=True, open_high=True)
level = Number("a level above 0 and at most 1 (write 70% or 0.7)", ZERO, ONE, open_low=True)
binary = Number("0 or 1", ZERO, ONE, whole=True)
count = Number("a whole number that is 0 or more", ZERO, whole=True)


def _built_on(inner: Reader[object], reader: Reader[T]) -> Reader[T]:
    """The reader, marked so that `inspect.unwrap` finds the inner one."""
    return wraps(inner, assigned=(), updated=())(reader)


def integer(least: int | None = None) -> Reader[int]:
    kind = Number("a whole number", whole=True)
    if least is not None:
        kind = Number(Message("a whole number that is {0} or more", least), Fraction(least), whole=True)
    return _built_on(kind, lambda raw: int(kind(raw)))


def or_unknown(kind: Reader[T]) -> Reader[T | None]:
    return _built_on(kind, lambda raw: None if raw is None or str(raw).casefold() == "unknown" else kind(raw))


@dataclass(frozen=True, init=False)
class Choice:
    """One of a few words, in any letter case."""

    words: tuple[str, ...]

    def __init__(self, *words: str) -> None:
        object.__setattr__(self, "words", words)

    def __call__(self, raw: object) -> str:
        word = folded(str(raw)) if isinstance(raw, str | int) else ""
        if word not in self.words:
            needed, hint = joined("{0} or {1}", self.words), nearest(word, self.words)
            raise refusal(raw, Message("{0}; {1}", needed, hint) if hint.endswith("?") else needed)
        return word


def text(raw: object) -> str:
    if not isinstance(raw, str):
        raise refusal(raw, "text; put it in single quotes")
    return str(raw).strip()


def is_in_languages(raw: object) -> bool:
    return isinstance(raw, Mapping) and bool(raw) and {str(key).casefold() for key in raw} <= set(LANGUAGES)


def own_text(raw: object) -> OwnText:
    """Text, or its versions by language, as in `{en: Risk, zh: 风险}`."""
    if isinstance(raw, Mapping) and is_in_languages(raw):
        return OwnText({language: text(version) for language, version in settings(raw, LANGUAGES).items()})
    return OwnText(text(raw))


def is_pandas(raw: object) -> bool:
    """Whether it is a series or a frame of pandas. Other libraries are told by attributes, so none is imported."""
    return hasattr(raw, "axes")


def is_arrow(raw: object) -> bool:
    return hasattr(type(raw), "to_pylist")


def is_arrow_frame(raw: object) -> bool:
    return is_frame(raw) and hasattr(type(raw), "column_names")


def is_arrow_dictionary(arrow_type: object) -> bool:
    return hasattr(arrow_type, "index_type")


def is_list(raw: object) -> bool:
    listlike = isinstance(raw, Sequence) or getattr(raw, "shape", ()) != () or is_arrow(raw)
    return listlike and not isinstance(raw, str | bytes)


def entries(raw: Any) -> Sequence[object]:
    """The entries of a list, an array or a series, or the rows of a data frame or a sympy matrix."""
    if not is_list(raw):
        raise refusal(raw, "a list, such as [1, 2]")
    if hasattr(raw, "is_Matrix"):
        return list(raw) if raw.cols == 1 else raw.tolist()
    if isinstance(raw, Sequence):
        return raw
    if is_frame(raw):  # by columns, since one array would force them all into one type
        return list(map(list, zip(*map(entries, columns_of(raw)), strict=True)))
    if hasattr(raw, "to_numpy"):
        return _series_entries(raw)
    if hasattr(raw, "getA") or hasattr(raw, "toarray"):  # each row of a numpy or sparse matrix is a matrix again
        return list(raw.getA() if hasattr(raw, "getA") else raw.toarray())
    return _durations(raw) if getattr(getattr(raw, "dtype", None), "kind", None) == "m" else list(raw)


def headers_of(raw: object) -> list[object] | None:
    """The names of the columns of a data frame or a record array. Anything else gives None."""
    if isinstance(raw, tuple):  # Our own matrices have `columns` too.
        return None
    for owner, attribute in ((raw, "column_names"), (raw, "columns"), (getattr(raw, "dtype", None), "names")):
        # The type is asked, for the reason given in `is_frame`.
        if hasattr(type(owner), attribute) and (names := getattr(owner, attribute)) is not None:
            return list(names)
    return None


def is_frame(raw: object) -> bool:
    """The type is asked, since a pandas series has an attribute for each label in its index."""
    return hasattr(type(raw), "columns")


def columns_of(frame: Any) -> list[Any]:
    """The columns of a pandas, polars or Arrow frame, even where two have one name."""
    if is_pandas(frame):
        return [column for _, column in frame.items()]
    return list(frame.columns) if is_arrow_frame(frame) else [frame[name] for name in frame.columns]


def _series_entries(series: Any) -> Sequence[object]:
    """The entries are read through numpy, where a float32 prints as itself and a time keeps its nanoseconds."""
    import numpy as np

    cell_type = series.type if is_arrow(series) else series.dtype
    if is_arrow(series) and is_arrow_dictionary(cell_type):  # numpy would give a null the last value of the dictionary
        return _series_entries(series.cast(cell_type.value_type))
    if hasattr(type(cell_type), "name") and cell_type.name == "category":
        categories = [*_series_entries(cell_type.categories), None]  # a gap has the code -1
        return [categories[code] for code in getattr(series, "array", series).codes.tolist()]
    if str(cell_type) == "time64[ns]":  # neither numpy nor Python has so fine a time of day
        return _python_entries(series.cast("string"))
    if re.search(r"Int128|_union<|^extension<arrow\.(uuid|bool8)", str(cell_type)):  # numpy has no such types
        return [str(cell) if isinstance(cell, UUID) else cell for cell in _python_entries(series)]
    array = np.asarray(series)
    if array.dtype.kind == "f" and not re.search("float|double", str(cell_type), re.IGNORECASE):
        return _python_entries(series)  # integers with a gap among them, whose digits a float would lose
    if array.dtype.kind == "f" and str(cell_type).startswith("Sparse[float"):  # the fill value widens a float32
        array = array.astype(cell_type.subtype)
    if array.dtype.kind == "M" and (getattr(cell_type, "tz", None) or getattr(cell_type, "time_zone", None)):
        return _zoned_times(array, np.asarray(_on_local_clock(series)))
    if array.dtype.kind == "m":
        return _durations(array)
    # tolist() is quicker, but would widen a float32 and turn a time into a count.
    return list(array.tolist() if array.dtype.kind in "iu" or array.dtype == float else array)


def _python_entries(series: object) -> list[object]:
    method = next(name for name in ("to_pylist", "to_list", "tolist") if hasattr(type(series), name))
    return list(getattr(series, method)())


def _durations(array: "NDArray[np.timedelta64]") -> Sequence[timedelta | None]:
    """Durations as Python's `timedelta`. One of numpy's would pass for an integer, in whatever unit it is stored."""
    return list(array.astype("timedelta64[us]").tolist())


def _on_local_clock(series: Any) -> Any:
    if not is_arrow(series):
        return series.dt.replace_time_zone(None)
    from pyarrow import ArrowInvalid, compute

    try:
        return series if series.type.tz == "UTC" else compute.local_timestamp(series)
    except ArrowInvalid:
        raise InputError(Message("pyarrow finds no time zone {0}; save the times in UTC", series.type.tz)) from None


def _zoned_times(utc: "NDArray[np.datetime64]", local: "NDArray[np.datetime64]") -> Sequence[str | None]:
    """Local times with offsets, as pandas writes them to CSV. In UTC, a Monday in Berlin would start on Sunday."""
    import numpy as np

    seconds = local.astype("datetime64[s]")
    clocks = np.datetime_as_string(seconds if ((seconds == local) | np.isnat(local)).all() else local).tolist()
    offsets, codes = np.unique(local - utc, return_inverse=True)
    zones = [
        None if offset is None else time(tzinfo=timezone(offset)).isoformat().removeprefix("00:00:00")
        for offset in _durations(offsets)
    ]
    return [
        zone and clock.replace("T", " ") + zone
        for clock, zone in zip(clocks, map(zones.__getitem__, codes.tolist()), strict=True)
    ]


def list_of(kind: Reader[T], *, may_be_empty: bool = False) -> Reader[tuple[T, ...]]:
    def read(raw: object) -> tuple[T, ...]:
        values: list[T] = []
        listed = entries(raw)
        try:
            for entry in listed:
                values.append(kind(entry))
        except (InputError, OverLimit):
            with at(len(values)):
                raise
        if not values and not may_be_empty:
            raise refusal(raw, "at least one entry")
        return tuple(values)

    return _built_on(kind, read)


def mapping_of(kind: Reader[T]) -> Reader[dict[str, T]]:
    def read(raw: Any) -> dict[str, T]:
        if is_pandas(raw):
            cells = entries(raw) if len(raw.axes) == 1 else columns_of(raw)
            raw = dict(zip(distinct_labels(raw.axes[-1]), cells, strict=True))
        if not isinstance(raw, Mapping) or not raw:
            raise refusal(raw, "names with a value each, such as {a: ..., b: ...}")
        values = {}
        for name, entry in zip(distinct_labels(list(raw)), raw.values(), strict=True):
            with at(name):
                values[name] = kind(entry)
        return values

    return _built_on(kind, read)


def distinct_labels(raw: object) -> Labels:
    labels = list_of(label, may_be_empty=True)(raw)
    seen = set()
    for name in labels:
        if identity(name) in seen:
            raise InputError(Message("found {0} twice, but needs each name once", name))
        seen.add(identity(name))
    return labels


def column_names(raw: object) -> Labels:
    """One column's name or a list of them. Headers match in any letter case."""
    return tuple(map(folded, distinct_labels([raw] if isinstance(raw, str) else raw)))


_MOST_ROUNDING = Fraction(1, 20)
"""Shares whose sum is further from 1 than this are not taken to be a rounded distribution."""


def require_distribution(values: Iterable[Scalar], what: str = "its entries", *, may_complete: bool = True) -> None:
    if (whole := total(values)) != 1:
        fault = Message("{0} sum to {1}, but a distribution must sum to exactly 1", Message(what), shown(whole))
        is_close = may_complete and isinstance(whole, Fraction) and abs(whole - 1) <= _MOST_ROUNDING
        advice = Message("with the input `soft_rows: complete`, the largest becomes 1 less the others")
        raise InputError(Message("{0}; {1}", fault, advice) if is_close else fault)


def completed(raw: object) -> Sequence[Any]:
    """Shares, or rows of them, with the largest moved so that they sum to 1."""
    if any(map(is_list, entries(raw)[:1])):
        return list_of(completed)(raw)
    shares = list_of(probability)(raw)
    largest, whole = shares.index(max(shares)), total(shares)
    if (rest := whole - shares[largest]) > 1 or abs(whole - 1) > _MOST_ROUNDING:
        raise InputError(
            Message(
                "the probabilities {0} sum to {1}, further from 1 than rounding explains", shown(shares), shown(whole)
            )
        )
    return (*shares[:largest], 1 - rest, *shares[largest + 1 :])


def distribution(raw: object) -> Vector:
    values = list_of(probability)(raw)
    require_distribution(values)
    return values


def counts(raw: object) -> Vector:
    values = list_of(count)(raw)
    if not any(values):
        raise refusal(raw, "at least one count above 0")
    return values


def interval(raw: object) -> tuple[Scalar, Scalar]:
    ends = list_of(number)(raw)
    if len(ends) != 2 or ends[0] > ends[1]:
        raise refusal(raw, "a low end and a high end, such as [0, 1]")
    return ends[0], ends[1]


def matrix_of(kind: Reader[Scalar]) -> Reader[Matrix]:
    def read(raw: object) -> Matrix:
        rows = list_of(list_of(kind))(raw)
        for i, row in enumerate(rows):
            if len(row) != len(rows[0]):
                raise refusal(row, Message("{0} entries, as in the first row", len(rows[0])), i)
        return Matrix(rows)

    return _built_on(kind, read)


def assignments(options: Iterable[str]) -> dict[str, str]:
    """Options of a command that are written as NAME=VALUE."""
    found: dict[str, str] = {}
    for option in options:
        name, sign, value = (part.strip() for part in option.partition("="))
        if not (name and sign and value):
            raise refusal(option, "NAME=VALUE")
        if name in found:
            raise InputError(Message("{0} is given twice", name))
        found[name] = value
    return found


def settings(raw: object, known: Collection[str], what: str = "key") -> dict[str, Any]:
    """A mapping whose keys, in any letter case, are all among the known ones."""
    if not isinstance(raw, Mapping):
        raise refusal(raw, Message("a mapping with keys from {0}", ", ".join(known)))
    found: dict[str, Any] = {}
    for key, value in raw.items():
        name = str(key) if key in known else str(key).casefold()
        if name not in known:
            raise InputError(Message("unknown {0} {1}; {2}", Message(what), shown(key), nearest(name, known)), str(key))
        if name in found:
            raise InputError(Message("{0} is given twice", name), str(key))
        found[name] = value
    return found
