"""Delayed labels: what may be trained on at a forecast origin, and a backtest that keeps to it."""

from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise

from verifier.exact import ONE, ZERO, Scalar, Undefined, Vector, limits, mean, sqrt, total
from verifier.messages import Message
from verifier.problems.common.learners import Example, Ridge
from verifier.values.errors import at, refusal
from verifier.values.labels import numbered
from verifier.worksheet import (
    Canvas,
    Colour,
    Draw,
    Figure,
    Given,
    Input,
    InputError,
    Inputs,
    Overrides,
    Part,
    Problem,
    SeriesInput,
    Translator,
    helper,
    kinds,
    mistake,
    step,
)
from verifier.worksheet.figures import MOST_LABELS, add_legend

Forecaster = Callable[[int], Scalar]
"""A fitted model: from an origin to the forecast of its label."""


class RollingOriginInputs(Inputs):
    horizon = Input(kinds.integer(1), "How many steps ahead the label lies.", required=True)
    delay = Input(kinds.integer(0), "How many steps late each value is published.", required=True)
    label = Input(
        kinds.Choice("point", "sum"),
        "Whether the label is the value at the horizon or the total up to it.",
        default="point",
    )
    origin = Input(kinds.integer(), "The time of the refit. A label released at that time may be used.")
    series = SeriesInput("Values at times 1, 2, ...: a list, or a table with a column `value` and optionally `time`.")
    origins = Input(kinds.list_of(kinds.integer(1)), "The times at which a backtest forecasts, ascending.")
    forecaster = Input(kinds.Choice("last", "mean", "drift", "ridge"), "How a backtest forecasts.")
    window = Input(kinds.integer(1), "Train on only so many of the latest rows.")
    refit = Input(kinds.integer(1), "Refit at every so many origins.", default=1)
    lags = Input(kinds.integer(1), "For ridge: how many of the latest known values are features.", default=1)
    penalty = Input(kinds.nonnegative, "For ridge: the penalty on the slopes.")
    fixed = ("origins", "window", "penalty")

    def check(self) -> None:
        if not any(map(self.has, ("series", "origins", "forecaster"))):
            return
        for name in ("series", "origins", "forecaster"):
            self.require(name, Message("a backtest"))
        if self.forecaster == "ridge":
            self.require("penalty", "forecaster: ridge")
        elif unused := [name for name in ("lags", "penalty") if self.has(name)]:
            raise InputError(Message("is a setting of ridge, but the forecaster is {0}", self.forecaster), unused[0])
        if any(later <= earlier for earlier, later in pairwise(self.origins)):
            raise refusal(self.origins, "times in ascending order, each once", "origins")
        if self.origins[-1] > len(self.series):
            raise refusal(
                self.origins[-1], Message("a time up to {0}, where the series ends", len(self.series)), "origins"
            )
        with at("horizon"):
            limits.EXPONENT.check(self.horizon)


class Origin(Part["RollingOrigin"]):
    """One forecast, from what was known at its time."""

    def __init__(self, parent: "RollingOrigin", time: int, fitted_at: int) -> None:
        super().__init__(parent)
        self.given, self.time, self.fit_time = parent.given, time, fitted_at

    @step("t - d")
    def known_until(self) -> int:
        """Time of the latest value that is published."""
        return self.time - self.given.delay

    @step()
    def fitted_at(self) -> int:
        """Origin at which the model in use was fitted."""
        return self.fit_time

    @step()
    def trained_on(self) -> Sequence[int]:
        """Times of the rows trained on: values, or for ridge the origins whose labels are mature."""
        given = self.given
        if given.forecaster == "ridge":
            times = range(given.delay + given.lags, self.fit_time - self.parent.maturity_lag + 1)
        else:
            times = range(1, self.fit_time - given.delay + 1)
        return times[-given.window :] if given.has("window") else times

    @step()
    def label_window(self) -> Sequence[int]:
        """First and last time that the label covers."""
        times = self.parent.label_times(self.time)
        return times[0], times[-1]

    @helper
    def model(self) -> Forecaster:
        if self.fit_time != self.time:
            return self.parent.origins[self.fit_time].model
        needed = 2 if self.given.forecaster == "drift" else 1
        if len(self.trained_on) < needed:
            raise Undefined("too little is known at origin {0} to fit the forecaster", self.time)
        return self._ridge() if self.given.forecaster == "ridge" else self._extrapolation()

    def _extrapolation(self) -> Forecaster:
        series, first, last = self.parent, self.trained_on[0], self.trained_on[-1]

        def value_at(time: int, latest: int) -> Scalar:
            if self.given.forecaster == "mean":
                return series.total_over(first, last) / (last - first + 1)
            if self.given.forecaster == "last":
                return series.value(latest)
            return series.value(latest) + (time - latest) * (series.value(last) - series.value(first)) / (last - first)

        return lambda origin: total(value_at(time, origin - self.given.delay) for time in series.label_times(origin))

    def _ridge(self) -> Forecaster:
        def known_at(origin: int) -> tuple[Scalar, ...]:
            return tuple(self.parent.value(origin - self.given.delay - lag) for lag in range(self.given.lags))

        examples = [Example(known_at(row), self.parent.label_of(row), ONE) for row in self.trained_on]
        predict = Ridge(numbered(self.given.lags), self.given.penalty).fit(examples)
        return lambda origin: predict(known_at(origin))

    @step(r"\hat{y}_t")
    def forecast(self) -> Scalar:
        """Forecast of the label."""
        return self.model(self.time)

    @step("y_t")
    def actual(self) -> Scalar:
        """The label, once it is published."""
        return self.parent.label_of(self.time)

    @step(r"e_t = y_t - \hat{y}_t")
    def error(self) -> Scalar:
        """Forecast error."""
        return self.actual - self.forecast


class RollingOrigin(Problem[RollingOriginInputs]):
    """Which labels are mature at a forecast origin, and a backtest that uses no others."""

    inputs = RollingOriginInputs
    notation = r"The origin is $t$, the horizon is $h$ and the delay is $d$. A backtest has $T$ origins."
    assumptions = (
        "Every value is published after the same delay, and is never revised.",
        "Errors at nearby origins share training data, and may share label windows, so they are not independent.",
    )
    example = {"horizon": 2, "delay": 3, "origin": 12}
    headline = ("maturity_lag", "last_trainable", "gap")
    recorded = {
        "indices": r"origins\[.*\]\.(trained_on|label_window)|last_trainable",
        "fits": "fits",
        "out_of_sample": r"origins\[.*\]\.(forecast|actual)",
    }

    @step("L = h + d")
    def maturity_lag(self) -> int:
        """Steps from a row's own time until its label is published."""
        return self.given.horizon + self.given.delay

    @step(r"s_{\max} = t - L")
    def last_trainable(self) -> int:
        """Latest row whose label is published by the origin."""
        return self.given.origin - self.maturity_lag

    @step("g = L - 1")
    def gap(self) -> int:
        """Rows to leave out between training and test, as scikit-learn's TimeSeriesSplit counts them."""
        return self.maturity_lag - 1

    def value(self, time: int) -> Scalar:
        return self.given.series[time - 1]

    @helper
    def running_totals(self) -> Vector:
        return tuple(accumulate(self.given.series, initial=ZERO))

    def total_over(self, first: int, last: int) -> Scalar:
        through_last = self.running_totals[last]
        return through_last - self.running_totals[first - 1] if first > 1 else through_last

    def label_times(self, origin: int) -> range:
        end = origin + self.given.horizon
        return range(end if self.given.label == "point" else origin + 1, end + 1)

    def label_of(self, origin: int) -> Scalar:
        if origin + self.given.horizon > len(self.given.series):
            raise Undefined("the series ends before the label of origin {0}", origin)
        return total(map(self.value, self.label_times(origin)))

    @step(by="t")
    def origins(self) -> dict[int, Origin]:
        """Forecast origin."""
        times, every = self.given.origins, self.given.refit
        return {time: Origin(self, time, times[i - i % every]) for i, time in enumerate(times)}

    @step(r"\mathrm{MSE} = \frac{1}{T} \sum_t e_t^2")
    def mse(self) -> Scalar:
        """Mean squared error."""
        return mean([origin.error**2 for origin in self.origins.values()])

    @step(r"\mathrm{RMSE} = \sqrt{\mathrm{MSE}}")
    def rmse(self) -> Scalar:
        """Root mean squared error."""
        return sqrt(self.mse)

    @step(r"\mathrm{MAE} = \frac{1}{T} \sum_t |e_t|")
    def mae(self) -> Scalar:
        """Mean absolute error."""
        return mean([abs(origin.error) for origin in self.origins.values()])

    @step()
    def fits(self) -> int:
        """Models fitted."""
        return len({origin.fitted_at for origin in self.origins.values()})

    @step()
    def overlaps(self) -> tuple[tuple[int, int], ...]:
        """Pairs of origins whose label windows overlap."""
        times, length = self.given.origins, len(self.label_times(0))
        limits.PAIRS.check(len(times) * min(length, len(times)))
        return tuple((a, b) for i, a in enumerate(times) for b in times[i + 1 : i + length] if b - a < length)

    @mistake
    def ignored_delay(self) -> Overrides:
        """The publication delay of {delay} was left out, so labels were used before anyone could know them."""
        return {("given", "delay"): 0}

    @classmethod
    def arbitrary(cls, draw: Draw) -> Given:
        """The origin is often the first at which any label is mature."""
        horizon, delay = draw.integer(1, 12), draw.integer(0, 12)
        return {"horizon": horizon, "delay": delay, "origin": horizon + delay + draw.choice(draw.integer(1, 30), 0)}

    def figures(self) -> Iterator[Figure]:
        if self.given.has("origins") or self.given.has("origin"):
            yield Figure("What is known at the origin.", self._draw_timeline)

    def _draw_timeline(self, canvas: Canvas, words: Translator) -> None:
        given, lag = self.given, self.maturity_lag
        if given.has("origins"):
            times: Sequence[int] = given.origins[:: len(given.origins) // MOST_LABELS + 1]
            rows = [(words("origin {0}", t), t, self.origins[t].trained_on, t) for t in times]
            legend = {words("trained on"): Colour.BLUE}
        else:
            rows = [
                (words("row {0}", s), s, (), given.origin)
                for s in range(given.origin - lag - 1, given.origin - lag + 3)
            ]
            legend = {words("mature"): Colour.GREEN, words("not mature"): Colour.RED}
        canvas.set_size_inches(6.4, 1.3 + 0.3 * len(rows))
        axes = canvas.subplots()
        for y, (_, time, trained, origin) in enumerate(rows):
            window = self.label_times(time)
            if trained:
                axes.barh(y, len(trained), 0.6, trained[0] - 0.5, color=Colour.BLUE)
            else:
                axes.plot([time], [y], "o", color=Colour.GREEN if time + lag <= origin else Colour.RED)
            axes.barh(y, len(window), 0.6, window[0] - 0.5, color=Colour.ORANGE)
            axes.barh(y, given.delay, 0.6, window[-1] + 0.5, color=Colour.PALE)
            axes.plot([origin + 0.5] * 2, [y - 0.5, y + 0.5], color=Colour.BLACK, linewidth=1.5)
        legend |= {words("label window"): Colour.ORANGE, words("delay"): Colour.PALE, words("origin"): Colour.BLACK}
        add_legend(canvas, legend)
        axes.set_yticks(range(len(rows)), [name for name, *_ in rows])
        axes.invert_yaxis()
        axes.locator_params("x", integer=True)
        axes.set(xlabel=words("time"))
