"""The inputs of rolling-origin, brought to one schedule of origins for each series."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from typing import Any

from verifier.exact import Scalar, distinct, factorized, limits, members, total
from verifier.expressions.labels import position_of
from verifier.messages import Message
from verifier.problems.rolling_origin.statsforecast import name_columns
from verifier.tables.series import Series, read_several
from verifier.values.errors import at, refusal, shown
from verifier.values.labels import label, not_among, positions
from verifier.worksheet import Input, InputError, Inputs, SeriesInput, TableInput, kinds


@dataclass(frozen=True)
class Schedule:
    """Origins are positions in the series, from 1. Users may call them by the series' own times."""

    origins: Sequence[int]
    names: Sequence[int | str] = ()
    forecasts: Mapping[int, Scalar] = field(default_factory=dict)

    def name(self, position: int) -> int | str:
        return self.names[position - 1] if self.names else position


def _names(series: Series) -> Sequence[int | str]:
    """Whole numbers stay numbers, so that claims can compute with them."""
    are_whole = not series.is_dated and all(time.denominator == 1 for time in series.times)
    return list(map(int, series.times)) if are_whole else series.names


def _time(raw: object) -> int | str:
    try:
        return kinds.integer()(raw) if "-" not in str(raw)[1:] and "/" not in str(raw) else str(raw).strip()
    except InputError:
        return label(raw)


def _position_if_any(series: Series, time: int | str) -> int | None:
    """None if the series has no such time, as when a label lies beyond its end."""
    with suppress(InputError):
        return series.position(time)
    return None


def _origins(raw: object) -> Sequence[int | str] | Mapping[str, Any]:
    if not isinstance(raw, Mapping):
        return kinds.list_of(_time)(raw)
    settings, read = {"every": 1} | kinds.settings(raw, ("from", "to", "every")), dict[str, int | str]()
    for key in ("from", "to", "every"):
        with at(key):
            if key not in settings:
                raise InputError("this is missing; write origins: {from: 10, to: 20, every: 1}")
            read[key] = (kinds.integer(1) if key == "every" else _time)(settings[key])
    return read


class RollingOriginInputs(Inputs):
    horizon = Input(kinds.integer(1), "How many steps ahead the label lies.", required=True)
    delay = Input(kinds.integer(0), "How many steps late each value is published.", required=True)
    label = Input(
        kinds.Choice("point", "sum"),
        "Whether the label is the value at the horizon or the total up to it.",
        default="point",
    )
    origin = Input(kinds.integer(), "The time of the refit. A label released at that time may be used.")
    series = SeriesInput(
        read_several,
        "Values at times 1, 2, ...: a list, or a table with `value`, and optionally `time` and each series' `id`.",
        *("value", "time", "id"),
    )
    origins = Input(_origins, "The times at which a backtest forecasts: a list, or `{from, to, every}`.")
    forecaster = Input(kinds.Choice("last", "mean", "drift", "ridge"), "How a backtest forecasts.")
    forecasts = TableInput(
        "Your own forecasts, in place of `origins` and `forecaster`, or a backtest as statsforecast saves it. The "
        "columns are `origin`, `forecast`, and `id` if there are several series. If an origin has several rows, add"
        " their `horizon` or the label's `time`. Any `time` or `actual` must agree with the series.",
        *("origin", "forecast", "id", "horizon", "time", "actual"),
    )
    window = Input(kinds.integer(1), "How many of the latest rows to train on. By default, all are used.")
    refit = Input(kinds.integer(1), "How many origins one fit is used for, before the model is refitted.", default=1)
    lags = Input(kinds.integer(1), "For ridge: how many of the latest known values are features.", default=1)
    penalty = Input(kinds.nonnegative, "For ridge: the penalty on the slopes.")
    season = Input(kinds.integer(1), "The lag of the naive forecast that scales `mase`, if it is not 1.")
    told = {
        "horizon": "A row's label lies $h = {0}$ steps ahead.",
        "delay": "Each value is published with the delay $d = {0}$.",
        "label: point": "The label is the value at the horizon.",
        "label: sum": "The label is the total of the values up to the horizon.",
        "origin": "The model is refitted at the origin $t = {0}$.",
    }
    fixed = ("origins", "window", "penalty", "season", "time", "id")

    def check(self) -> None:
        self.schedules: dict[str, Schedule] = {}
        if not any(map(self.has, ("series", "origins", "forecaster", "forecasts"))):
            self.ignore_without("series", "window", "refit", "lags", "penalty", "season")
            return
        self.require("series", Message("a backtest"))
        with at("horizon"):
            limits.EXPONENT.check(self.horizon)
        series = self.series
        self.all_series: dict[str, Series] = series if isinstance(series, dict) else {"": series}
        if self.has("forecasts"):
            self.refuse_beside("forecasts", "forecaster", "window", "refit", "lags", "penalty")
            name_columns(self.forecasts, self.delay)
            self.schedules = self._given_forecasts()
        else:
            self._check_forecaster()
            with at("origins"):
                self.schedules = {name: self._schedule(values) for name, values in self.all_series.items()}

    def _check_forecaster(self) -> None:
        for name in ("origins", "forecaster"):
            self.require(name, Message("a backtest"))
        if self.forecaster == "ridge":
            self.require("penalty", "forecaster: ridge")
        elif unused := [name for name in ("lags", "penalty") if self.has(name)]:
            raise InputError(Message("is a setting of ridge, but the forecaster is {0}", self.forecaster), unused[0])

    def _schedule(self, series: Series) -> Schedule:
        if isinstance(span := self.origins, Mapping):
            first, last = series.position(span["from"]), series.position(span["to"])
            if last < first:
                raise InputError("`to` comes before `from`")
            return Schedule(range(first, last + 1, span["every"]), _names(series))
        if self._origins_number_rows(series):
            series = Series(series)
        origins = list(map(series.position, span))
        if any(later <= earlier for earlier, later in pairwise(origins)):
            raise refusal(span, "times in ascending order, each once")
        return Schedule(origins, _names(series))

    def _origins_number_rows(self, series: Series) -> bool:
        """Whether the listed origins number the rows of a table whose column of times nobody has named."""
        table = self.tables.get("series")
        if not table or table.origin.is_typed or "time" in table.named or len(self.all_series) > 1:
            return False
        if self.has("forecasts"):
            return False
        rows = [origin for origin in self.origins if type(origin) is int and 1 <= origin <= len(series)]
        for row in () if series.is_dated else rows:
            if (other := _position_if_any(series, row)) not in (None, row):
                (header,) = map(table.header, table.time_columns)
                by_time, by_row = (
                    table.origin.settled_by(columns={"time": header}),
                    table.origin.settled_by(ignore=[header]),
                )
                doubt = Message("the origin {0} is both the number of a row and the time of row {1}", row, other)
                raise InputError(
                    Message("{0}; to go by times give the series as {1}, or to count rows, {2}", doubt, by_time, by_row)
                )
        return len(rows) == len(self.origins)

    @cached_property
    def _repeated_columns(self) -> dict[str, Sequence[Any]]:
        """The columns of the forecasts that repeat what the series and the horizon say, and so have to agree."""
        table = self.forecasts
        names = filter(table.has, ("horizon", "time", "actual"))
        return {name: table.read(name, _time) if name == "time" else table.numbers(name) for name in names}

    def _require_agreement(self, series: Series, origin: int, row: int) -> None:
        end = origin + self.horizon
        for name, column in self._repeated_columns.items():
            with self.forecasts.at(name, row):
                if name == "horizon" and column[row] != self.horizon:
                    advice = Message("keep one horizon and one model with `where`")
                    raise refusal(column[row], Message("{0}; {1}", self.horizon, advice))
                if name == "time" and end > len(series) and _position_if_any(series, column[row]):
                    raise refusal(column[row], "a time after the series ends, as the origin and the horizon say")
                if name == "time" and end <= len(series) and series.position(column[row]) != end:
                    raise refusal(
                        column[row],
                        Message("{0}, as the series and the horizon say", Schedule((), _names(series)).name(end)),
                    )
                if name == "actual" and end <= len(series):
                    label = total(series[end - 1 if self.label == "point" else origin : end])
                    if column[row] != label:
                        raise refusal(column[row], Message("{0}, as the series and the horizon say", shown(label)))

    def _row_at_horizon(self, series: Series, origin: int, rows: Sequence[int]) -> int:
        """Which of an origin's rows forecasts its label. An origin with none is refused, and never passed over."""
        table, columns, name = self.forecasts, self._repeated_columns, self.forecasts.used["origin"][rows[0]]
        found = rows
        if len(rows) > 1 and columns.keys() & {"horizon", "time"}:
            if self.label == "sum":
                fault = Message("{0} has several forecasts, but `label: sum` needs one, of the total", name)
                raise table.fault(fault, "origin", rows[1])
            if "horizon" in columns:
                found = [row for row in rows if columns["horizon"][row] == self.horizon]
            else:
                found = [row for row in rows if _position_if_any(series, columns["time"][row]) == origin + self.horizon]
        if not found:
            fault = Message("{0} has no forecast for a time of the series at the horizon {1}", name, self.horizon)
            raise table.fault(fault, "origin", rows[0])
        if len(found) > 1 or table.counts[found[0]] > 1:
            advice = Message("keep one model with `where`, and name any `horizon` or `time` under `columns`")
            raise table.fault(Message("{0} has a second forecast; {1}", name, advice), "origin", found[-1])
        return found[0]

    def _given_forecasts(self) -> dict[str, Schedule]:
        table, names = self.forecasts, list(self.all_series)
        values, times = table.numbers("forecast"), table.read("origin", _time)
        ids = factorized(table.entities("id") if table.has("id") or len(names) > 1 else ("",) * len(table))
        place = positions(ids.source, names)
        found: dict[str, Schedule] = {}
        if len(ids.source) > 1 and names == [""]:
            raise table.fault("there are forecasts for several series, but the series has no column `id`", "id")
        if table.has("id") and names == [""] and (whole := self.tables.get("series")) and whole.has("id"):
            series_ids = list(distinct(whole.labels("id")))
            if len(series_ids) == 1 and position_of(ids.source[0], series_ids) is None:
                raise table.fault(not_among(ids.source[0], series_ids, "the series"), "id", 0)
        for text, rows in zip(ids.source, members(ids), strict=True):
            if names != [""] and place[text] is None:
                raise table.fault(not_among(text, names, "the series"), "id", rows[0])
            name = names[place[text] or 0]
            series = self.all_series[name]
            rows_of: dict[int, list[int]] = {}
            for row in rows:
                with table.at("origin", row):
                    rows_of.setdefault(series.position(times[row]), []).append(row)
            forecasts: dict[int, Scalar] = {}
            for origin, origin_rows in rows_of.items():
                row = self._row_at_horizon(series, origin, origin_rows)
                self._require_agreement(series, origin, row)
                forecasts[origin] = values[row]
            found[name] = Schedule(sorted(forecasts), _names(series), forecasts)
        for name in names:
            if name not in found:
                raise table.fault(Message("the series {0} has no forecasts", name), "id")
            self._require_the_given_origins(name, found[name])
        return {name: found[name] for name in names}

    def _require_the_given_origins(self, name: str, forecasts: Schedule) -> None:
        if self.has("origins"):
            with at("origins"):
                if odd := {*self._schedule(self.all_series[name]).origins} ^ {*forecasts.origins}:
                    raise InputError(Message("these and the forecasts differ at {0}", forecasts.name(min(odd))))
