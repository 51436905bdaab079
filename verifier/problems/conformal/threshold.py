"""Weighted split conformal prediction, with the test point's mass as an atom at infinity."""

from collections.abc import Iterator
from operator import add, mul, truediv

from verifier.exact import ONE, ZERO, Interval, Ranking, Scalar, Undefined, Vector, broadcast, counts_below, infinite
from verifier.expressions import label_text
from verifier.problems.conformal import boundaries
from verifier.problems.conformal.inputs import ConformalInputs
from verifier.problems.conformal.whole_table import TestTable
from verifier.values.labels import Labels
from verifier.worksheet import (
    Canvas,
    Colour,
    Draw,
    Figure,
    Given,
    Overrides,
    Preset,
    Problem,
    Translator,
    helper,
    mistake,
    step,
)
from verifier.worksheet.figures import add_legend_of

_MOST_POINTS = 400  # A longer staircase is thinned to about so many steps.
_MOST_TICKS = 8  # Up to so many scores each get a tick of their own.


class Conformal(Problem[ConformalInputs]):
    """The threshold, interval, p-value or prediction set of split conformal prediction."""

    inputs = ConformalInputs
    notation = (
        r"Calibration point $i$ has score $s_i$ and weight $w_i$, the test point has weight $w_{n+1}$, and the "
        r"coverage is $1 - \alpha$."
    )
    assumptions = (
        "The calibration points are independent of each other, of the test point, and of the model's training data.",
        "The weights are the true density ratio. With estimated weights, the coverage can fall short by up to "
        "the total variation distance between the target and the reweighted source.",
        "Coverage is marginal: an average over calibration samples and test points.",
    )
    example = {
        "calibration": {"score": ["0.2", "0.5", "0.9", "1.4"], "weight": [3, 2, 2, 1]},
        "coverage": "60%",
        "test_weight": 2,
        "prediction": 5,
    }
    headline = ("total_mass", "cumulative_mass", "threshold", "interval")
    choices = {"threshold": ("under-covers", "conservative")}
    presets = {
        "split-threshold": Preset(
            "threshold",
            {"scores": "calibration.score", "coverage": "coverage"},
            "the threshold, or inf",
            boundaries.unweighted,
        ),
        "weighted-threshold": Preset(
            "threshold",
            {
                "scores": "calibration.score",
                "weights": "calibration.weight",
                "test_weight": "test_weight",
                "coverage": "coverage",
            },
            "the threshold, or inf",
            boundaries.weighted,
        ),
    }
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
        return self.given.test_weight if self.forced_atom is None else self.forced_atom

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
        if (mass := self.total_mass) == 0:
            return self.cumulative_weight  # with no weight at all, nothing reaches the coverage
        return broadcast(truediv, self.cumulative_weight, mass)

    @step(r"F_{\mathrm{fin}} = \sum_i w_i / M")
    def finite_mass(self) -> Scalar:
        """Share of the total weight on finite scores."""
        return self.cumulative_mass[-1]

    @step(r"F_{\infty} = 1 - F_{\mathrm{fin}}")
    def infinite_mass(self) -> Scalar:
        """The test point's share, placed at infinity."""
        return 1 - self.finite_mass

    @helper
    def must_exceed(self) -> bool:
        return False

    @helper
    def score_of_atom(self) -> Scalar:
        return infinite("the finite scores hold less mass than the coverage asks for")

    def score_at(self, rank: int) -> Scalar:
        return self.ranking.values[rank] if rank < len(self.ranking.values) else self.score_of_atom

    def _quantile(self, masses: Vector) -> Scalar:
        return self.score_at(counts_below(masses, [self.given.coverage], or_equal=self.must_exceed)[0])

    def ranks_under(self, atoms: Vector) -> list[int]:
        """For each weight of a test point, how many distinct scores lie below its threshold."""
        if (whole := self.cumulative_weight[-1]) == 0:
            return [len(self.ranking.values)] * len(atoms)
        # The mass W(s) / (whole + atom) reaches the coverage exactly when W(s) ≥ (whole + atom) × coverage.
        needed = broadcast(mul, broadcast(add, atoms, whole), self.given.coverage)
        return counts_below(self.cumulative_weight, needed, or_equal=self.must_exceed)

    @helper
    def forced_atom(self) -> Scalar | None:
        """The weight that a mistake gives to every test point."""
        return None

    def test_atoms(self, weights: Vector) -> Vector:
        return weights if self.forced_atom is None else (self.forced_atom,) * len(weights)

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
        """Mass at or above the test score, including the test point's own."""
        (below,) = counts_below(self.ranking.values, [self.given.test_score])
        return 1 - self.cumulative_mass[below - 1] if below else ONE

    @helper
    def labels(self) -> Labels:
        return tuple(self.given.label_scores)

    @step(r"\hat{q}_y", by="labels")
    def label_thresholds(self) -> Vector:
        """The threshold if the test point had each label, and that label's weight."""
        if not self.given.has("label_weights"):
            return (self.threshold,) * len(self.labels)
        atoms = self.test_atoms([self.given.label_weights[label] for label in self.labels])
        return tuple(map(self.score_at, self.ranks_under(atoms)))

    @step(r"\{ y : s(x, y) \le \hat{q}_y \}")
    def prediction_set(self) -> Labels:
        """Labels whose score is within their threshold."""
        pairs = zip(self.labels, self.label_thresholds, strict=True)
        return tuple(label for label, threshold in pairs if self.given.label_scores[label] <= threshold)

    @step()
    def test(self) -> TestTable:
        """The test table."""
        return TestTable(self.needing("test_records"))

    @mistake
    def no_infinite_atom(self) -> Overrides:
        """The test point's weight was left out. It belongs in the total, as mass at infinity."""
        return {"forced_atom": ZERO}

    @mistake
    def unweighted(self) -> Overrides:
        """Every point was given weight 1, which is right only if nothing has shifted."""
        return {"weights": self._unit_weights, "forced_atom": ONE}

    @mistake
    def strict_inequality(self) -> Overrides:
        """The mass was made to exceed the coverage, but reaching it is enough."""
        return {"must_exceed": True}

    @mistake
    def unit_test_weight(self) -> Overrides:
        """The test point was given weight 1, in place of its own weight."""
        return {"forced_atom": ONE}

    @mistake
    def clamped(self) -> Overrides:
        """The largest score was used where the threshold is infinite, which loses the coverage guarantee."""
        return {"score_of_atom": lambda: self.scores[-1]}

    @classmethod
    def arbitrary(cls, draw: Draw) -> Given:
        return boundaries.arbitrary(draw)

    @classmethod
    def boundaries(cls) -> Iterator[Given]:
        return boundaries.whole_ranks_first()

    def figures(self) -> Iterator[Figure]:
        if self.given.has("test_weight"):
            yield Figure(
                "Cumulative mass, with the test point's atom at infinity.",
                self._draw_mass,
                ("threshold", "cumulative_mass"),
            )

    def _draw_mass(self, canvas: Canvas, words: Translator) -> None:
        shown = [*range(0, len(self.scores) - 1, len(self.scores) // _MOST_POINTS + 1), len(self.scores) - 1]
        scores, masses = [float(self.scores[i]) for i in shown], [float(self.cumulative_mass[i]) for i in shown]
        span, coverage = (scores[-1] - scores[0]) or 1.0, float(self.given.coverage)
        far, axes = scores[-1] + span / 4, canvas.subplots()
        axes.step(
            [scores[0] - span / 10, *scores, far],
            [0, *masses, masses[-1]],
            where="post",
            color=Colour.BLUE,
            label=words("cumulative mass"),
        )
        axes.plot([far, far], [masses[-1], 1], color=Colour.ORANGE, linewidth=4, label=words("the test point's mass"))
        axes.axhline(coverage, color=Colour.GREY, linestyle="--", linewidth=1, label=words("coverage"))
        axes.plot(min(far, float(self.threshold)), coverage, "o", color=Colour.BLACK, ms=7, label=words("threshold"))
        if len(scores) <= _MOST_TICKS:
            axes.set_xticks([*scores, far], [*(label_text(score)[:8] for score in self.scores), "∞"])
        else:
            ticks = [tick for tick in axes.get_xticks() if scores[0] - span / 10 <= tick <= scores[-1] + span / 10]
            axes.set_xticks([*ticks, far], [*(f"{tick:g}" for tick in ticks), "∞"])
        axes.set(xlabel=words("score"), ylabel=words("cumulative mass"), ylim=(0, 1.03))
        add_legend_of(axes)
