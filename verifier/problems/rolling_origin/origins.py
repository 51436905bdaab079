"""One forecast of a backtest."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from verifier.exact import Scalar, Undefined, View, total
from verifier.problems.common.learners import Ridge
from verifier.worksheet import Part, helper, step

if TYPE_CHECKING:
    from verifier.problems.rolling_origin.backtest import RollingOrigin

Forecaster = Callable[[int], Scalar]
"""A fitted model: from an origin to the forecast of its label."""


class Origin(Part["RollingOrigin"]):
    """One forecast, from what was known at its time."""

    def __init__(self, parent: "RollingOrigin", time: int, fitted_at: int) -> None:
        super().__init__(parent)
        self.given, self.time, self.fit_time = parent.given, time, fitted_at
        self.schedule = parent.schedule

    def _named(self, position: int) -> int | str:
        """The series' own name for a time, where users go by those."""
        if self.schedule.names and not 1 <= position <= len(self.schedule.names):
            raise Undefined("that time is outside the series")
        return self.schedule.name(position)

    @step("t - d")
    def known_until(self) -> int | str:
        """Time of the latest value that is published."""
        return self._named(self.time - self.given.delay)

    @step()
    def fitted_at(self) -> int | str:
        """Origin at which the model in use was fitted."""
        self.parent.needing("forecaster")
        return self._named(self.fit_time)

    @step()
    def trained_on(self) -> Sequence[Any]:
        """Times of the rows trained on: values, or for ridge the origins whose labels are mature."""
        rows = self._mature_rows()
        return View(len(rows), lambda i: self._named(rows[i])) if self.schedule.names else rows

    def training_rows(self) -> Sequence[int]:
        return self._mature_rows() if self.schedule.names else self.trained_on

    def _mature_rows(self) -> Sequence[int]:
        given = self.given
        if given.forecaster == "ridge":
            times = range(given.delay + given.lags, self.fit_time - self.parent.maturity_lag + 1)
        else:
            times = range(1, self.fit_time - given.delay + 1)
        return times[-given.window :] if given.has("window") else times

    @step()
    def label_window(self) -> Sequence[int | str]:
        """First and last time that the label covers."""
        times = self.parent.label_times(self.time)
        return self._named(times[0]), self._named(times[-1])

    @helper
    def model(self) -> Forecaster:
        if self.fit_time != self.time:
            return self.parent.origins[self.schedule.name(self.fit_time)].model
        needed = 2 if self.given.forecaster == "drift" else 1
        if len(self.training_rows()) < needed:
            raise Undefined("too little is known at origin {0} to fit the forecaster", self.schedule.name(self.time))
        return self._ridge() if self.given.forecaster == "ridge" else self._extrapolation()

    def _extrapolation(self) -> Forecaster:
        series, first, last = self.parent, self.training_rows()[0], self.training_rows()[-1]

        def value_at(time: int, latest: int) -> Scalar:
            if self.given.forecaster == "mean":
                return series.total_over(first, last) / (last - first + 1)
            if self.given.forecaster == "last":
                return series.value(latest)
            return series.value(latest) + (time - latest) * (series.value(last) - series.value(first)) / (last - first)

        return lambda origin: total(value_at(time, origin - self.given.delay) for time in series.label_times(origin))

    def _ridge(self) -> Forecaster:
        given, rows = self.given, self.training_rows()
        first = given.delay + given.lags
        sums = self.parent.running_gram.of_rows(rows[0] - first, rows[-1] - first + 1)
        predict = Ridge((), given.penalty).from_gram(sums)
        return lambda origin: predict(tuple(self.parent.value(origin - given.delay - lag) for lag in range(given.lags)))

    @step(r"\hat{y}_t")
    def forecast(self) -> Scalar:
        """Forecast of the label."""
        return self.schedule.forecasts[self.time] if self.given.has("forecasts") else self.model(self.time)

    @step("y_t")
    def actual(self) -> Scalar:
        """The label, once it is published."""
        return self.parent.label_of(self.time)

    @step(r"e_t = y_t - \hat{y}_t")
    def error(self) -> Scalar:
        """Forecast error."""
        return self.actual - self.forecast
