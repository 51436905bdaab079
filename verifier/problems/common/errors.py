"""The scores of numerical predictions, for any worksheet that can average a formula over its errors."""

from collections.abc import Callable

from verifier.exact import Operand, Scalar, Undefined, Vector, each, mean, sqrt
from verifier.problems.common.losses import absolute
from verifier.worksheet import Worksheet, step


def naive_error(series: Vector, season: int) -> Scalar:
    """The mean absolute error of repeating the value of one season before."""
    if len(series) <= season:
        raise Undefined("the series is no longer than one season")
    return mean(each(absolute, series[season:], series[:-season]))


class ErrorScores(Worksheet):
    def mean_over_errors(self, formula: Callable[[Scalar, Scalar], Operand]) -> Scalar:
        """The formula takes an error and its actual value."""
        raise NotImplementedError

    def naive_scale(self) -> Scalar:
        raise NotImplementedError

    def mean_ratio(self, formula: Callable[[Scalar, Scalar], Operand], undefined: Undefined) -> Scalar:
        try:
            return self.mean_over_errors(formula)
        except ZeroDivisionError:
            raise undefined from None

    @step(r"\mathrm{MSE} = \operatorname{mean} e^2")
    def mse(self) -> Scalar:
        """Mean squared error."""
        return self.mean_over_errors(lambda error, _: error**2)

    @step(r"\mathrm{RMSE} = \sqrt{\mathrm{MSE}}")
    def rmse(self) -> Scalar:
        """Root mean squared error."""
        return sqrt(self.mse)

    @step(r"\mathrm{MAE} = \operatorname{mean} |e|")
    def mae(self) -> Scalar:
        """Mean absolute error."""
        return self.mean_over_errors(lambda error, _: abs(error))

    @step(r"\mathrm{MAPE} = \operatorname{mean} \frac{|e|}{|y|}")
    def mape(self) -> Scalar:
        """Mean absolute percentage error, as a share."""
        return self.mean_ratio(lambda error, y: abs(error) / abs(y), Undefined("an actual value is zero"))

    @step(r"Q = \operatorname{mean} |x_t - x_{t-m}|")
    def scale(self) -> Scalar:
        """Mean absolute error of the naive forecast on the history x. That forecast repeats the value of m steps
        before.
        """
        return self.naive_scale()

    @step(r"\mathrm{MASE} = \mathrm{MAE} / Q")
    def mase(self) -> Scalar:
        """Mean absolute scaled error."""
        return self.scaled_error()

    def scaled_error(self) -> Scalar:
        if self.scale == 0:
            raise Undefined("the naive forecast makes no error on the history")
        return self.mae / self.scale
