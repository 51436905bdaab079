"""Calibration of probability forecasts: the reliability diagram and the decomposition of the Brier score."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import cache
from operator import mul

from verifier.exact import ZERO, Ranking, Scalar, Vector, each, extremes, limits, mean
from verifier.exact.numbers.scalars import as_fraction
from verifier.problems.common import calibrators
from verifier.problems.common.losses import absolute, squared
from verifier.values.errors import at
from verifier.values.labels import in_order, label, positive_place
from verifier.worksheet import (
    Canvas,
    Colour,
    Draw,
    Figure,
    Given,
    Input,
    InputError,
    Inputs,
    Preset,
    Problem,
    TableInput,
    Translator,
    helper,
    kinds,
    step,
)
from verifier.worksheet.random_inputs import whole_ranks

BINNING = ("bins", "closed", "strategy")
_MOST_BINS_DRAWN = 1000


def check_bins(given: Inputs, *, has_weights: bool) -> None:
    """Check the inputs named in `BINNING`, for any problem that has them."""
    if given.known.get("strategy") == "quantile":
        if has_weights:
            raise InputError("quantile bins take no weights; whole repeats go under `count`", "strategy")
        given.require("bins", "strategy: quantile")
    if given.has("bins"):
        with at("bins"):
            limits.BINS.check(given.known["bins"])
    else:
        given.ignore_without("bins", "closed", "strategy")


class CalibrationInputs(Inputs):
    records = TableInput(
        "The forecast `probability`, and the outcome `y` from 0 to 1 (1/2 for a draw). Optionally a `weight` above 0.",
        *("probability", "y", "weight"),
        required=True,
    )
    positive = Input(label, "If `y` holds labels, the one whose probability is forecast.")
    bins = Input(kinds.integer(1), "The number of bins. Without it, each distinct probability is a bin.")
    closed = Input(kinds.Choice("right", "left"), "Which end of a bin belongs to it.", default="right")
    strategy = Input(
        kinds.Choice("uniform", "quantile"), "Whether bins have equal widths or equal counts.", default="uniform"
    )
    fixed = ("bins",)

    def check(self) -> None:
        table = self.records
        self.probabilities = table.numbers("probability", kinds.probability)
        self.outcomes = self._is_positive() if self.has("positive") else table.numbers("y", kinds.probability)
        self.counts: Vector = table.counts  # type: ignore[assignment]
        self.has_weights = table.has("weight")
        self.is_weighted = self.has_weights or table.has("count")
        if self.has_weights:
            self.counts = table.repeated(table.numbers("weight", kinds.positive))
        check_bins(self, has_weights=self.has_weights)

    def _is_positive(self) -> Vector:
        names = in_order(self.records.classes("y"))
        place = positive_place(self.positive, names)
        return each(lambda code: code == place, self.records.coded("y", names, "the classes"))


class Calibration(Problem[CalibrationInputs]):
    """How well forecast probabilities match the observed frequencies."""

    inputs = CalibrationInputs
    notation = (
        r"Record $i$ of $n$ has forecast $p_i$ and outcome $y_i$, and $b$ is a bin. "
        r"A record of weight $w_i$ counts as $w_i$ records."
    )
    assumptions = ("The records were not used to fit the forecasts. The binned errors depend on the choice of bins.",)
    example = {"records": {"probability": ["0.1", "0.3", "0.6", "0.8", "0.9"], "y": [0, 1, 0, 1, 1]}, "bins": 2}
    headline = ("brier", "bin_probability", "bin_frequency", "ece")
    presets = {
        "ece": Preset(
            "ece",
            {"probabilities": "records.probability", "labels": "records.y", "bins": "bins"},
            "the expected calibration error, in equal bins closed on the right",
        )
    }
    recorded = {"sample_sizes": "bin_size"}

    @helper
    def ranking(self) -> Ranking:
        return Ranking(self.given.probabilities)

    @helper
    def running_counts(self) -> Vector:
        return self.ranking.running_totals(self.given.counts)

    def _mean(self, values: Vector) -> Scalar:
        return mean(values, self.given.counts if self.given.is_weighted else None)

    @step(r"\mathrm{BS} = \frac{1}{n} \sum_i (p_i - y_i)^2")
    def brier(self) -> Scalar:
        """Brier score."""
        return self._mean(each(squared, self.given.probabilities, self.given.outcomes))

    @step("e_j")
    def edges(self) -> Vector:
        """Edges between the bins."""
        levels = tuple(Fraction(i, self.given.bins) for i in range(1, self.given.bins))
        return levels if self.given.strategy == "uniform" else tuple(map(self._quantile, levels))

    def _quantile(self, level: Scalar) -> Scalar:
        """Interpolated between the sorted probabilities, as numpy's default does."""
        rank, part = divmod(as_fraction(level * (self.running_counts[-1] - 1)), 1)
        below, above = (self.ranking.values[bisect_right(self.running_counts, r)] for r in (rank, rank + (part > 0)))
        return below + part * (above - below)

    @helper
    def ends(self) -> list[int]:
        """For each bin that is not empty, how many distinct probabilities lie in it or below."""
        values = self.ranking.values
        if not self.given.has("bins"):
            return list(range(1, len(values) + 1))
        below = bisect_right if self.given.closed == "right" else bisect_left
        return sorted({*(below(values, edge) for edge in self.edges), len(values)} - {0})

    def _bin_means(self, values: Vector) -> Vector:
        sums = self.ranking.totals(
            each(mul, values, self.given.counts) if self.given.is_weighted else values, self.ends
        )
        return each(lambda amount, size: amount / size, sums, self.bin_size)

    @step("n_b")
    def bin_size(self) -> Vector:
        """Records in each bin. Empty bins are dropped."""
        return self.ranking.totals(self.given.counts, self.ends)

    @step(r"\bar{p}_b = \frac{1}{n_b} \sum_{i \in b} p_i")
    def bin_probability(self) -> Vector:
        """Mean forecast in each bin."""
        return self._bin_means(self.given.probabilities)

    @step(r"\bar{y}_b = \frac{1}{n_b} \sum_{i \in b} y_i")
    def bin_frequency(self) -> Vector:
        """Share of ones in each bin."""
        return self._bin_means(self.given.outcomes)

    @step(r"\mathrm{ECE} = \frac{1}{n} \sum_b n_b |\bar{p}_b - \bar{y}_b|")
    def ece(self) -> Scalar:
        """Expected calibration error."""
        return mean(each(absolute, self.bin_probability, self.bin_frequency), self.bin_size)

    @step(r"\mathrm{MCE} = \max_b |\bar{p}_b - \bar{y}_b|")
    def mce(self) -> Scalar:
        """Largest calibration error of a bin."""
        return extremes(each(absolute, self.bin_probability, self.bin_frequency))[1]

    @step(r"\bar{y} = \frac{1}{n} \sum_i y_i")
    def base_rate(self) -> Scalar:
        """Share of ones."""
        return self._mean(self.given.outcomes)

    @step(r"\mathrm{REL} = \frac{1}{n} \sum_b n_b (\bar{p}_b - \bar{y}_b)^2")
    def reliability(self) -> Scalar:
        """Reliability term."""
        return mean(each(squared, self.bin_probability, self.bin_frequency), self.bin_size)

    @step(r"\mathrm{RES} = \frac{1}{n} \sum_b n_b (\bar{y}_b - \bar{y})^2")
    def resolution(self) -> Scalar:
        """Resolution term."""
        return mean(each(squared, self.bin_frequency, y=self.base_rate), self.bin_size)

    @step(r"\mathrm{UNC} = \bar{y} (1 - \bar{y})")
    def uncertainty(self) -> Scalar:
        """Uncertainty term."""
        return self.base_rate * (1 - self.base_rate)

    @step(r"\mathrm{WB} = \mathrm{BS} - (\mathrm{REL} - \mathrm{RES} + \mathrm{UNC})")
    def within_bin(self) -> Scalar:
        """What the forecasts' spread within the bins adds to the Brier score."""
        return self.brier - (self.reliability - self.resolution + self.uncertainty)

    @step("m(p)", by="ranking.values")
    def isotonic(self) -> Vector:
        """Isotonic calibration at each distinct probability."""
        return calibrators.isotonic(self.ranking, self.given.outcomes, self.given.counts)

    @step(r"\tilde{a} = \frac{\sum (p - 1/2)(y - 1/2)}{\sum (p - 1/2)^2}")
    def slope(self) -> Scalar:
        """The slope a for which the calibration 1/2 + a(p − 1/2) has the least squared loss."""
        return calibrators.slope(self.given.probabilities, self.given.outcomes, self.given.counts)

    @step(r"a = \min(\max(\tilde{a}, 0), 1)")
    def shrinkage(self) -> Scalar:
        """Calibration coefficient: the slope, clipped to lie from 0 to 1, or 0 if the slope is undefined."""
        return calibrators.clipped(self.slope) if self.is_defined("slope") else ZERO

    def formula_of(self, name: str) -> str:
        formula = super().formula_of(name)
        if self.given.has_weights:
            for start, weight in ((r"\sum_i ", "w_i "), (r"\sum_{i \in b} ", "w_i "), (r"\sum ", "w ")):
                formula = formula.replace(start, start + weight)
        return formula

    def figures(self) -> Iterator[Figure]:
        if len(self.bin_size) <= _MOST_BINS_DRAWN:
            yield Figure(
                "Reliability diagram. The area of a dot shows the size of its bin.",
                self._draw_reliability,
                ("ece", "bin_frequency"),
            )

    def _draw_reliability(self, canvas: Canvas, words: Translator) -> None:
        canvas.set_size_inches(4.2, 3.8)
        axes, largest = canvas.subplots(), max(self.bin_size)
        points = list(map(float, self.bin_probability)), list(map(float, self.bin_frequency))
        axes.plot([0, 1], [0, 1], color=Colour.GREY, linestyle="--", linewidth=1)
        axes.plot(*points, color=Colour.BLUE, linewidth=1)
        axes.scatter(*points, s=[120 * float(n / largest) for n in self.bin_size], color=Colour.BLUE, clip_on=False)
        axes.set(xlim=(0, 1), ylim=(0, 1), xlabel=words("mean forecast"), ylabel=words("observed frequency"), aspect=1)

    @classmethod
    def arbitrary(cls, draw: Draw) -> Given:
        """Probabilities at 0, at 1, on the edges of the bins that are short decimals, and just beside them."""
        is_treacherous = draw.integer(0, 1)
        bins, *edges = draw.choice(*_treacherous_edges()) if is_treacherous else [draw.integer(1, draw.choice(10, 100))]
        steps = math.gcd(int(bins), 1000)
        records: list[tuple[Scalar, int]] = []
        for edge in [*edges, *(Fraction(k, steps) for k in draw.integers(0, steps, draw.integer(1 - len(edges), 3)))]:
            # An entry in the wrong bin shows only beside a neighbour that errs the other way.
            y, offsets = draw.integer(0, 1), draw.choice([-1], [1], [-1, 1])
            records += [(edge + ZERO, y), *((edge + Fraction(k, 100_000), 1 - y) for k in offsets)]
        records += [(p, draw.integer(0, 1)) for p in draw.probabilities(draw.integer(0, 4))]
        forecasts, outcomes = zip(*((p, y) for p, y in records if 0 <= p <= 1), strict=True)
        weights = draw.optional("records", weight=lambda: [Fraction(n, 2) for n in draw.integers(1, 6, len(outcomes))])
        return {"records": {"probability": list(forecasts), "y": list(outcomes), **weights}, "bins": bins}

    @classmethod
    def boundaries(cls) -> Iterator[Given]:
        for bins, edge in whole_ranks(60):
            yield {"records": {"probability": [edge - Fraction(1, 1000), edge], "y": [1, 0]}, "bins": bins}


@cache
def _treacherous_edges() -> list[Sequence[Fraction | int]]:
    """Numbers of bins, each with an edge that comes out too low as a multiple of a float, such as 7 × (1/35)."""
    return [(bins, edge) for bins, edge in whole_ranks(100) if int(edge * bins) * (1 / bins) < float(edge)]
