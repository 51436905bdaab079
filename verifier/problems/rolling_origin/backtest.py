"""The worksheet of rolling-origin."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from operator import add

from verifier.exact import ONE, ZERO, RunningGram, Scalar, Undefined, Vector, each, limits, mean, running_totals
from verifier.exact.numbers.scalars import Operand
from verifier.messages import Message
from verifier.problems.common.errors import ErrorScores, naive_error
from verifier.problems.rolling_origin.figures import backtest, maturity
from verifier.problems.rolling_origin.inputs import RollingOriginInputs, Schedule
from verifier.problems.rolling_origin.origins import Origin
from verifier.worksheet import Draw, Figure, Given, MissingInput, Overrides, Preset, Problem, helper, mistake, step

_MOST_ADDED_DIRECTLY = 12  # A label that covers more values is taken as a difference of running totals.


class RollingOrigin(Problem[RollingOriginInputs], ErrorScores):
    """Which labels are already published when a forecast is made, and a backtest that trains only on those."""

    inputs = RollingOriginInputs
    notation = r"The origin is $t$, the horizon is $h$ and the delay is $d$."
    assumptions = (
        "Every value is published after the same delay, and is never revised.",
        "Forecasts at nearby origins share training data and may overlap, so their errors are not independent.",
    )
    example = {"horizon": 2, "delay": 3, "origin": 12}
    headline = ("maturity_lag", "last_trainable", "gap")
    choices = {"last_trainable": ("conservative", "uses a label before it is published")}
    presets = {
        "last-trainable": Preset(
            "last_trainable",
            {"origin": "origin", "horizon": "horizon", "delay": "delay"},
            "the latest row whose label is published by the origin",
        )
    }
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

    series_id: str | None = None

    @property
    def _id(self) -> str:
        if self.series_id is None and len(self.needing("series").given.schedules) > 1:
            raise MissingInput(Message("one series; write by_id[ID] before the name"))
        return self.series_id or next(iter(self.given.schedules))

    @property
    def schedule(self) -> Schedule:
        return self.given.schedules[self._id]

    @helper
    def values(self) -> Vector:
        series = self.given.series
        return series[self._id] if isinstance(series, dict) else series

    @property
    def _is_one_of_several(self) -> bool:
        return len(self.given.schedules) > 1

    def value(self, time: int) -> Scalar:
        return self.values[time - 1]

    @helper
    def totals_so_far(self) -> Vector:
        return running_totals((ZERO, *self.values))

    @helper
    def running_gram(self) -> RunningGram:
        """For ridge: the columns are 1, the latest known values and the label, from the first origin that has them."""
        given = self.given
        limits.RIDGE_FEATURES.check(given.lags)
        origins = range(given.delay + given.lags, len(self.values) - given.horizon + 1)
        known = (self.values[given.lags - lag - 1 :][: len(origins)] for lag in range(given.lags))
        return RunningGram([(ONE,) * len(origins), *known, list(map(self.label_of, origins))])

    def total_over(self, first: int, last: int) -> Scalar:
        through_last = self.totals_so_far[last]
        return through_last - self.totals_so_far[first - 1] if first > 1 else through_last

    def label_times(self, origin: int) -> range:
        end = origin + self.given.horizon
        return range(end if self.given.label == "point" else origin + 1, end + 1)

    def label_of(self, origin: int) -> Scalar:
        if origin + self.given.horizon > len(self.values):
            raise Undefined("the series ends before the label of origin {0}", self.schedule.name(origin))
        times = self.label_times(origin)
        if len(times) > _MOST_ADDED_DIRECTLY:
            return self.total_over(times[0], times[-1])
        return reduce(add, map(self.value, times))

    @step(by="t")
    def origins(self) -> dict[int | str, Origin]:
        """Forecast origin."""
        times, name, every = self.schedule.origins, self.schedule.name, self.given.refit
        return {name(time): Origin(self, time, times[i - i % every]) for i, time in enumerate(times)}

    @step(by="id")
    def by_id(self) -> "dict[str, OneSeries]":
        """Series."""
        if not self._is_one_of_several:
            raise MissingInput("series.id")
        return {name: OneSeries.of(self.given, name) for name in self.given.schedules}

    def _parts(self) -> Sequence["RollingOrigin"]:
        return list(self.by_id.values()) if self._is_one_of_several and self.series_id is None else [self]

    def _all_origins(self) -> list[Origin]:
        return [origin for part in self._parts() for origin in part.origins.values()]

    def mean_over_errors(self, formula: Callable[[Scalar, Scalar], Operand]) -> Scalar:
        origins = self._all_origins()
        return mean(each(formula, [origin.error for origin in origins], [origin.actual for origin in origins]))

    @helper
    def history(self) -> Vector:
        """What is known at the first origin."""
        return self.values[: max(self.schedule.origins[0] - self.given.delay, 0)]

    def naive_scale(self) -> Scalar:
        return naive_error(self.history, self.given.season if self.given.has("season") else 1)

    def formula_of(self, name: str) -> str:
        if name == "mase" and self.series_id is None and self.given.has("series") and self._is_one_of_several:
            return r"\mathrm{MASE} = \operatorname{mean} \frac{|e|}{Q}"
        return super().formula_of(name)

    def scaled_error(self) -> Scalar:
        if len(parts := self._parts()) == 1:
            return ErrorScores.scaled_error(self)
        return mean([part.mase for part in parts], [len(part.origins) for part in parts])

    @step()
    def fits(self) -> int:
        """Models fitted."""
        return sum(len({origin.fitted_at for origin in part.origins.values()}) for part in self._parts())

    @step()
    def overlaps(self) -> tuple[tuple[int | str, int | str], ...]:
        """Pairs of origins whose label windows overlap."""
        times, length, name = self.schedule.origins, len(self.label_times(0)), self.schedule.name
        limits.PAIRS.check(len(times) * min(length, len(times)))
        pairs = ((a, b) for i, a in enumerate(times) for b in times[i + 1 : i + length] if b - a < length)
        return tuple((name(a), name(b)) for a, b in pairs)

    def unseen(self) -> Iterator[str]:
        given = self.given
        if given.has("forecasts"):
            yield Message("The forecasts are taken as given, and do not show which values they were made from.")
            if others := len(given.forecasts) - sum(len(schedule.origins) for schedule in given.schedules.values()):
                yield Message(
                    "Rows of forecasts at other horizons than {0} are left out: {1:,}.", given.horizon, others
                )

    @mistake
    def scaled_on_test(self) -> Overrides:
        """The naive forecast's error was taken on the test records. It belongs to the history."""
        return {"history": lambda: [origin.actual for origin in self.origins.values()]}

    @mistake
    def scaled_on_everything(self) -> Overrides:
        """The naive forecast's error was taken on the whole series, and not on what the first origin knows."""
        return {"history": lambda: self.values}

    @mistake
    def ignored_delay(self) -> Overrides:
        """The publication delay of {delay} was left out, so labels were used before anyone could know them."""
        return {("given", "delay"): 0}

    @classmethod
    def arbitrary(cls, draw: Draw) -> Given:
        """The origin is often the first at which any label is mature."""
        if draw.wants("series"):
            horizon, delay, count = draw.integer(1, 3), draw.integer(0, 2), draw.integer(1, 4)
            origins = [horizon + delay + 2 + later for later in range(count)]
            given = {"series": draw.reals(origins[-1] + horizon), "origins": origins, "forecaster": "last"}
            return given | {"horizon": horizon, "delay": delay}
        horizon, delay = draw.integer(1, 12), draw.integer(0, 12)
        return {"horizon": horizon, "delay": delay, "origin": horizon + delay + draw.choice(draw.integer(1, 30), 0)}

    def figures(self) -> Iterator[Figure]:
        if self.given.has("origin"):
            yield Figure("Which labels are published by the origin.", partial(maturity, self), ("last_trainable",))
        if self.given.has("forecaster") and not self._is_one_of_several:
            yield Figure("What is known at the origin.", partial(backtest, self), ("origins",))


class OneSeries(RollingOrigin):
    by_id = last_trainable = gap = None  # type: ignore[assignment]
    misleading = ("series", "forecasts")

    @classmethod
    def of(cls, given: RollingOriginInputs, name: str) -> "OneSeries":
        sheet = cls(given)
        sheet.series_id = name
        return sheet
