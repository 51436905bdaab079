"""The errors of given numerical predictions."""

from collections.abc import Callable

from verifier.exact import Operand, Scalar, Undefined, each, extremes
from verifier.problems.common import weighted_rows
from verifier.problems.common.errors import ErrorScores, naive_error
from verifier.problems.common.losses import absolute
from verifier.problems.common.weighted_rows import ROLES, WeightedRows, means_of_folds
from verifier.tables.series import read_series
from verifier.worksheet import Draw, Given, Input, Overrides, Problem, SeriesInput, TableInput, kinds, mistake, step


class RegressionInputs(WeightedRows):
    records = TableInput(
        "`actual` and `predicted`. Optionally `weight`, `fold`, `entity`, and an interval's `lower` and `upper`.",
        *("actual", "predicted", "lower", "upper", *ROLES),
        required=True,
    )
    history = SeriesInput(
        read_series, "The values that the model was fitted on, in order of time, for `mase`.", "value", "time"
    )
    season = Input(kinds.integer(1), "The lag of the naive forecast that scales `mase`.", default=1)
    fixed = ("fold", "entity", "lower", "upper")

    def check(self) -> None:
        if not self.has("history"):
            self.ignore_without("history", "season")
        table = self.records
        names = ["actual", "predicted", *(["lower", "upper"] if table.has("lower") or table.has("upper") else [])]
        columns = {name: table.numbers(name) for name in names}
        if "lower" in columns and extremes(wrong := each(lambda a, b: a > b, columns["lower"], columns["upper"]))[1]:
            raise table.fault("this is above the upper end of its interval", "lower", wrong.index(1))
        self.keep(table, columns)


class Regression(Problem[RegressionInputs], ErrorScores):
    """The errors of numerical predictions, whichever model made them."""

    inputs = RegressionInputs
    notation = (
        r"A record has the actual value $y$, the prediction $\hat{y}$ and the error $e = y - \hat{y}$. Every mean "
        r"over records uses their weights, which are equal unless you set `weight` or `weighting`."
    )
    assumptions = ("The records were not used to fit or choose the model, nor to scale or select its features.",)
    example = {"records": {"actual": [20, 24, 16, 20], "predicted": [19, 20, 18, 21]}}
    headline = ("mae", "mse", "r2")
    recorded = {"out_of_sample": r"mae|rmse|fold\[.*\]\.(mae|rmse)"}

    def _mean(self, formula: Callable[..., Operand], *names: str) -> Scalar:
        return self.given.mean(each(formula, *map(self.given.column, names or ("actual", "predicted"))))

    def mean_over_errors(self, formula: Callable[[Scalar, Scalar], Operand]) -> Scalar:
        return self._mean(lambda y, guess: formula(y - guess, y))

    def naive_scale(self) -> Scalar:
        return naive_error(self.given.history, self.given.season)

    @step(r"V = \operatorname{mean} (y - \bar{y})^2")
    def variance(self) -> Scalar:
        """Mean squared error of predicting the mean of these records."""
        return self._covariance("actual", "actual")

    def _covariance(self, first: str, second: str) -> Scalar:
        centres = [self.given.mean(self.given.column(name)) for name in (first, second)]
        return self._mean(lambda a, b: a * b, first, second) - centres[0] * centres[1]

    @step(r"R^2 = 1 - \mathrm{MSE} / V")
    def r2(self) -> Scalar:
        """Coefficient of determination."""
        if self.variance == 0:
            raise Undefined("all the actual values are equal")
        return 1 - self.mse / self.variance

    @step(r"\operatorname{mean} (y - \hat{y})")
    def bias(self) -> Scalar:
        """Mean error, which is positive where predictions are too low."""
        return self._mean(lambda y, guess: y - guess)

    @step(r"\mathrm{sMAPE} = \operatorname{mean} \frac{2 |y - \hat{y}|}{|y| + |\hat{y}|}")
    def smape(self) -> Scalar:
        """Symmetric mean absolute percentage error, from 0 to 2."""
        both_zero = Undefined("an actual value and its prediction are both zero")
        return self.mean_ratio(lambda error, y: 2 * abs(error) / (abs(y) + abs(y - error)), both_zero)

    @step()
    def coverage(self) -> Scalar:
        """Share of the values that lie in their interval, ends included."""
        return (
            1
            - self._mean(lambda y, low: y < low, "actual", "lower")
            - self._mean(lambda y, high: y > high, "actual", "upper")
        )

    @step()
    def mean_width(self) -> Scalar:
        """Mean width of the intervals."""
        return self._mean(absolute, "upper", "lower")

    @step(by="fold")
    def fold(self) -> "dict[str, RegressionFold]":
        """Fold."""
        return {name: RegressionFold(given) for name, given in self.given.by_fold().items()}

    @mistake
    def scaled_on_test(self) -> Overrides:
        """The naive forecast's error was taken on the test records. It belongs to the history."""
        return {"scale": lambda: naive_error(self.given.column("actual"), self.given.season)}

    @mistake
    def mean_of_folds(self) -> Overrides:
        """This is the mean of the folds' scores, not the score of all their records together."""
        return means_of_folds(self, ("mae", "mse", "rmse", "r2", "bias", "mape", "smape", "coverage", "mean_width"))

    @mistake
    def squared_correlation(self) -> Overrides:
        """This is the squared correlation, which ignores any bias or wrong scale in the predictions."""
        cross = self._covariance
        return {"r2": lambda: cross("actual", "predicted") ** 2 / (self.variance * cross("predicted", "predicted"))}

    @mistake
    def reversed_bias(self) -> Overrides:
        """The error was taken as predicted less actual."""
        return {"bias": lambda: -self.bias}

    @mistake
    def halved_smape(self) -> Overrides:
        """The factor 2 was left out, which gives the version from 0 to 1."""
        return {"smape": lambda: self.smape / 2}

    @classmethod
    def arbitrary(cls, draw: Draw) -> Given:
        size = draw.integer(1, 6)
        actual, predicted = draw.large([draw.reals(size), draw.reals(size)], most=10**7)
        records = {"actual": actual, "predicted": predicted}
        if draw.wants("records.lower", "records.upper"):
            first, second = draw.reals(size), draw.reals(size)
            records |= {"lower": list(map(min, first, second)), "upper": list(map(max, first, second))}
        history = draw.optional(history=lambda: draw.reals(draw.integer(2, 8)))
        return {"records": records | weighted_rows.arbitrary_columns(draw, size)} | history


class RegressionFold(Regression):
    fold = None  # type: ignore[assignment]
    misleading = ("records",)
