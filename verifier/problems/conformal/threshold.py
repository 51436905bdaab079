"""Weighted split conformal prediction, with the test point's mass as an atom at infinity."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator

from verifier.exact import ONE, ZERO, Interval, Ranking, Scalar, Undefined, Vector, each, infinite
from verifier.expressions import label_text
from verifier.messages import Message
from verifier.problems.common import ratios
from verifier.problems.conformal import boundaries
from verifier.tables.accounting import undecided_column, unused_columns
from verifier.values.labels import Labels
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
    Problem,
    TableInput,
    Translator,
    helper,
    kinds,
    mistake,
    step,
)


class ConformalInputs(Inputs):
    calibration = TableInput(
        "`score`, or `actual` and `predicted`. Optionally `weight`, `posterior`, or `label` with `label_weights`.",
        *("score", "actual", "predicted", "weight", "posterior", "label"),
        required=True,
    )
    coverage = Input(kinds.level, "The coverage asked for.", required=True)
    test_weight = Input(kinds.nonnegative, "The weight of the test point: required with weights, and else 1.")
    target_share = Input(kinds.proper, "The share ρ of target rows in the domain classifier's training set.")
    prediction = Input(kinds.number, "The point prediction at the test point.")
    test_score = Input(kinds.number, "The test point's own score.")
    label_scores = Input(kinds.mapping_of(kinds.number), "The test point's score under each possible label.")
    label_weights = Input(kinds.mapping_of(kinds.nonnegative), "The weight of each label, as under label shift.")
    fixed = ("label", "predicted", "test_score")

    def check(self) -> None:
        table = self.calibration
        if table.has("score") or not (table.has("actual") or table.has("predicted")):
            self.row_scores = table.numbers("score")
        else:
            self.row_scores = each(lambda y, guess: abs(y - guess), table.numbers("actual"), table.numbers("predicted"))
        if self.has("label_weights"):
            self.require("label_scores", "label_weights")
            if self.label_weights.keys() != self.label_scores.keys():
                raise InputError("needs the same labels as label_scores", "label_weights")
        self.row_weights = self._read_weights()
        if self.row_weights is None:
            if (unused := unused_columns(table)) and self.has("test_weight") and self.test_weight != 1:
                raise undecided_column(
                    table, unused[0], "test_weight is given, but there is no weight column", "weight"
                )
            self.known.setdefault("test_weight", ONE)
        elif not self.has("label_weights"):
            self.require("test_weight", Message("calibration weights"))
        if self.has("test_weight") and self.row_weights and self.test_weight == 0 and not any(self.row_weights):
            raise InputError("every weight is 0, but some weight must be above 0", "calibration")

    def _read_weights(self) -> Vector | None:
        table = self.calibration
        if table.has("weight") and table.has("posterior"):
            raise InputError("has both a weight and a posterior column; keep one of the two", "calibration")
        if table.has("weight"):
            return table.numbers("weight", kinds.nonnegative)
        if table.has("posterior"):
            self.require("target_share", Message("a posterior column"))
            factor = ratios.prior_factor(self.target_share)
            return ratios.posterior_weights(table.numbers("posterior", kinds.below_one), factor)
        if not self.has("label_weights"):
            return None
        weights = list(self.label_weights.values())
        return tuple(weights[i] for i in table.coded("label", list(self.label_weights), "the label_weights"))


class Conformal(Problem[ConformalInputs]):
    """The threshold, interval, p-value or prediction set of split conformal prediction."""

    inputs = ConformalInputs
    notation = (
        r"Calibration point $i$ has score $s_i$ and weight $w_i$, the test point has weight $w_{n+1}$, and the "
        r"coverage is $1 - \alpha$."
    )
    assumptions = (
        "The calibration points are independent of each other, of the test point, and of the fitting of the score.",
        "The weights are the true density ratio. Estimated weights can lose coverage, up to their total variation.",
        "Coverage is marginal: an average over calibration samples and test points.",
    )
    example = {
        "calibration": {"score": ["0.2", "0.5", "0.9", "1.4"], "weight": [3, 2, 2, 1]},
        "coverage": "60%",
        "test_weight": 2,
        "prediction": 5,
    }
    headline = ("total_mass", "cumulative_mass", "threshold", "interval")
    recorded = {
        "source_covers_target": "infinite_mass",
        "sensitivity": "largest_finite_weight",
        "weights_source": "target_share|test_weight|label_weights",
    }

    @helper
    def ranking(self) -> Ranking:
        return Ranking(self.given.row_scores)

    @helper
    def weights(self) -> Vector:
        return self.given.row_weights or self._unit_weights()

    def _unit_weights(self) -> Vector:
        return (ONE,) * len(self.given.row_scores)

    @helper
    def atom(self) -> Scalar:
        return self.given.test_weight

    @step("s")
    def scores(self) -> Vector:
        """Distinct calibration scores, ascending."""
        return self.ranking.values

    @step(r"W(s) = \sum_{s_i \le s} w_i", by="ranking.values")
    def cumulative_weight(self) -> Vector:
        """Calibration weight at or below each score."""
        return self.ranking.running_totals(self.given.calibration.repeated(self.weights))

    @step(r"M = \sum_i w_i + w_{n+1}")
    def total_mass(self) -> Scalar:
        """Total weight, with the test point's."""
        return self.cumulative_weight[-1] + self.atom

    @step("F(s) = W(s) / M", by="ranking.values")
    def cumulative_mass(self) -> Vector:
        """Share of the total weight at or below each score."""
        return self._shares_of(self.total_mass)

    def _shares_of(self, mass: Scalar) -> Vector:
        if mass == 0:
            return self.cumulative_weight  # with no weight at all, nothing reaches the coverage
        return each(lambda weight, mass: weight / mass, self.cumulative_weight, mass=mass, lazily=True)

    @step(r"F_{\mathrm{fin}} = \sum_i w_i / M")
    def finite_mass(self) -> Scalar:
        """Share of the total weight on finite scores."""
        return self.cumulative_mass[-1]

    @step(r"F_{\infty} = 1 - F_{\mathrm{fin}}")
    def infinite_mass(self) -> Scalar:
        """The test point's share, placed at infinity."""
        return 1 - self.finite_mass

    @helper
    def first_reaching(self) -> Callable[[Vector, Scalar], int]:
        return bisect_left

    @helper
    def score_of_atom(self) -> Scalar:
        return infinite("the finite scores hold less mass than the coverage asks for")

    def _quantile(self, masses: Vector) -> Scalar:
        position = self.first_reaching(masses, self.given.coverage)
        return self.ranking.values[position] if position < len(masses) else self.score_of_atom

    @step(r"\hat{q} = \min \{ s : F(s) \ge 1 - \alpha \}")
    def threshold(self) -> Scalar:
        """Least score whose cumulative mass reaches the coverage."""
        return self._quantile(self.cumulative_mass)

    @step(r"I = [\hat{y} - \hat{q}, \hat{y} + \hat{q}]")
    def interval(self) -> Interval:
        """Prediction interval, for scores that are absolute errors."""
        centre = self.given.prediction
        if self.threshold < 0:
            raise Undefined("the threshold is negative, so the interval is empty")
        return Interval((centre - self.threshold, centre + self.threshold))

    @step(r"w_{\max} = \frac{\alpha}{1 - \alpha} \sum_i w_i")
    def largest_finite_weight(self) -> Scalar:
        """Largest test weight for which the threshold is finite."""
        if self.cumulative_weight[-1] == 0:
            raise Undefined("the calibration points have no weight")
        return self.cumulative_weight[-1] * (1 - self.given.coverage) / self.given.coverage

    @step(r"p = 1 - F(s_{n+1}^{-})")
    def p_value(self) -> Scalar:
        """Mass at or above the test score, with the atom."""
        below = bisect_left(self.ranking.values, self.given.test_score)
        return 1 - self.cumulative_mass[below - 1] if below else ONE

    @helper
    def labels(self) -> Labels:
        return tuple(self.given.label_scores)

    @helper
    def label_atoms(self) -> Vector:
        return tuple(self.given.label_weights[label] for label in self.labels)

    @step(r"\hat{q}_y", by="labels")
    def label_thresholds(self) -> Vector:
        """The threshold if the test point had each label, and that label's weight."""
        if not self.given.has("label_weights"):
            return (self.threshold,) * len(self.labels)
        return tuple(self._quantile(self._shares_of(self.cumulative_weight[-1] + atom)) for atom in self.label_atoms)

    @step(r"\{ y : s(x, y) \le \hat{q}_y \}")
    def prediction_set(self) -> Labels:
        """Labels whose score is within their threshold."""
        pairs = zip(self.labels, self.label_thresholds, strict=True)
        return tuple(label for label, threshold in pairs if self.given.label_scores[label] <= threshold)

    def _test_weight_of(self, weight: Scalar) -> Overrides:
        return {"atom": weight, "label_atoms": lambda: (weight,) * len(self.labels)}

    @mistake
    def no_infinite_atom(self) -> Overrides:
        """The test point's weight was left out. It belongs in the total, as mass at infinity."""
        return self._test_weight_of(ZERO)

    @mistake
    def unweighted(self) -> Overrides:
        """Every point was given weight 1, which is right only if nothing has shifted."""
        return {"weights": self._unit_weights, **self._test_weight_of(ONE)}

    @mistake
    def strict_inequality(self) -> Overrides:
        """The mass was made to exceed the coverage, but reaching it is enough."""
        return {"first_reaching": lambda: bisect_right}

    @mistake
    def unit_test_weight(self) -> Overrides:
        """The test point was given weight 1, in place of its own weight."""
        return self._test_weight_of(ONE)

    @mistake
    def clamped(self) -> Overrides:
        """The largest score was used where the threshold is infinite, which loses the coverage guarantee."""
        return {"score_of_atom": lambda: self.scores[-1]}

    @classmethod
    def arbitrary(cls, draw: Draw) -> Given:
        return draw.choice(boundaries.weighted, boundaries.unweighted)(draw)

    def figures(self) -> Iterator[Figure]:
        if self.given.has("test_weight"):
            yield Figure("Cumulative mass, with the test point's atom at infinity.", self._draw_mass)

    def _draw_mass(self, canvas: Canvas, words: Translator) -> None:
        shown = [*range(0, len(self.scores) - 1, len(self.scores) // 400 + 1), len(self.scores) - 1]
        scores, masses = [float(self.scores[i]) for i in shown], [float(self.cumulative_mass[i]) for i in shown]
        span, coverage = (scores[-1] - scores[0]) or 1.0, float(self.given.coverage)
        far, axes = scores[-1] + span / 4, canvas.subplots()
        axes.step([scores[0] - span / 10, *scores, far], [0, *masses, masses[-1]], where="post", color=Colour.BLUE)
        axes.plot([far, far], [masses[-1], 1], color=Colour.ORANGE, linewidth=4, label=words("the test point's mass"))
        axes.axhline(coverage, color=Colour.GREY, linestyle="--", linewidth=1, label=words("coverage"))
        axes.plot(min(far, float(self.threshold)), coverage, "o", color=Colour.GREEN, ms=8, label=words("threshold"))
        if len(scores) <= 8:
            axes.set_xticks([*scores, far], [*(label_text(score)[:8] for score in self.scores), "∞"])
        else:
            ticks = [tick for tick in axes.get_xticks() if scores[0] - span / 10 <= tick <= scores[-1] + span / 10]
            axes.set_xticks([*ticks, far], [*(f"{tick:g}" for tick in ticks), "∞"])
        axes.set(xlabel=words("score"), ylabel=words("cumulative mass"), ylim=(0, 1.03))
        axes.legend(loc="lower right")
