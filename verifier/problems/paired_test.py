"""McNemar's test of two classifiers on the same cases."""

from verifier.exact import HALF, ONE, ZERO, Scalar, Undefined, limits
from verifier.exact.numbers.distributions import pbinom, pchisq
from verifier.expressions.labels import identity
from verifier.problems.common.predicted_labels import require_classes
from verifier.worksheet import Draw, Given, Input, Inputs, Overrides, Problem, TableInput, helper, kinds, mistake, step


class PairedTestInputs(Inputs):
    first_only = Input(kinds.integer(0), "Cases that only the first model gets right.")
    second_only = Input(kinds.integer(0), "Cases that only the second model gets right.")
    records = TableInput(
        "In place of the counts: `actual`, and the predictions `first` and `second`.", "actual", "first", "second"
    )

    def check(self) -> None:
        self.one_of("second_only", "records")
        if self.one_of("first_only", "records") == "first_only":
            return
        table, only = self.records, {(True, False): 0, (False, True): 0}
        for name in ("first", "second"):
            require_classes(table, name)
        for labels, count in table.tally(zip(*map(table.classes, ("actual", "first", "second")), strict=True)).items():
            actual, first, second = map(identity, labels)
            if (outcome := (first == actual, second == actual)) in only:
                only[outcome] += count
        self.known["first_only"], self.known["second_only"] = only.values()


class PairedTest(Problem[PairedTestInputs]):
    """McNemar's test of whether two classifiers err equally often."""

    inputs = PairedTestInputs
    notation = (
        r"$b$ counts the cases that only the first model gets right, and $c$ those that only the second gets right."
    )
    assumptions = ("The cases are independent, and neither model was fitted or chosen on them.",)
    example = {"first_only": 8, "second_only": 2}
    headline = ("statistic", "corrected_statistic", "p_value")
    recorded = {"sample_sizes": "disagreements"}

    @step("n = b + c")
    def disagreements(self) -> int:
        """Cases that exactly one model gets right."""
        return self.given.first_only + self.given.second_only

    def _scaled(self, gap: Scalar) -> Scalar:
        if self.disagreements == 0:
            raise Undefined("the models never disagree on what they get right")
        return gap**2 / self.disagreements

    @helper
    def gap(self) -> Scalar:
        return abs(ONE * self.given.first_only - self.given.second_only)

    @step(r"\chi^2 = \frac{(b - c)^2}{n}")
    def statistic(self) -> Scalar:
        """McNemar's statistic."""
        return self._scaled(self.gap)

    @step(r"\chi^2_c = \frac{\max(|b - c| - 1, 0)^2}{n}")
    def corrected_statistic(self) -> Scalar:
        """McNemar's statistic with the continuity correction."""
        return self._scaled(max(self.gap - 1, ZERO))

    @helper
    def tail(self) -> Scalar:
        limits.DISAGREEMENTS.check(n := int(self.disagreements))
        return pbinom(min(self.given.first_only, self.given.second_only), n, HALF)

    @step(r"p = \min(2 P(X \le \min(b, c)), 1)")
    def p_value(self) -> Scalar:
        """Exact two-sided p-value, where X is the number of heads in n tosses of a fair coin."""
        return min(2 * self.tail, ONE)

    @step()
    def pearson_p_value(self) -> Scalar:
        """P-value of the statistic, by the chi-squared approximation."""
        return 1 - pchisq(self.statistic, 1)

    @step()
    def corrected_p_value(self) -> Scalar:
        """P-value of the corrected statistic, by the chi-squared approximation."""
        return 1 - pchisq(self.corrected_statistic, 1)

    @mistake
    def one_sided(self) -> Overrides:
        """Only one tail was counted."""
        return {"p_value": lambda: self.tail}

    @mistake
    def other_correction(self) -> Overrides:
        """The continuity correction was applied where it was not asked for, or left out where it was."""
        return {"statistic": lambda: self.corrected_statistic, "corrected_statistic": lambda: self.statistic}

    @mistake
    def overcorrected(self) -> Overrides:
        """With equal counts, the correction went past zero."""
        return {"corrected_statistic": lambda: self._scaled(self.gap - 1)}

    @mistake
    def approximated(self) -> Overrides:
        """This is the chi-squared approximation with the continuity correction, not the exact p-value."""
        return {"p_value": lambda: self.corrected_p_value}

    @classmethod
    def arbitrary(cls, draw: Draw) -> Given:
        first = draw.integer(0, 30)
        second = draw.choice(first, first + 1, draw.integer(0, 30))
        first, second = draw.large([first, second], most=100 if draw.wants("p_value") else 2**31)
        return {"first_only": first, "second_only": second}
