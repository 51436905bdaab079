"""The Horvitz-Thompson estimator: a pool's total, from units labelled with known probabilities."""

from collections.abc import Sequence
from fractions import Fraction

from verifier.exact import Interval, Scalar, Undefined, Vector, mean, total
from verifier.problems.common.losses import observed
from verifier.problems.horvitz_thompson.designs import Units, estimate
from verifier.problems.horvitz_thompson.inputs import HorvitzThompsonInputs
from verifier.worksheet import Draw, Given, Overrides, Preset, Problem, helper, mistake, step


class HorvitzThompson(Problem[HorvitzThompsonInputs]):
    """A population's mean loss, from a random sample whose units may have unequal chances of being drawn."""

    inputs = HorvitzThompsonInputs
    notation = (
        r"Unit $i$ of $N$ has value $y_i$, $S$ is the sample, and $\pi_{ij}$ is the chance that two units are both "
        r"drawn. Stratum $h$ has $N_h$ units, whose values have variance $S_h^2$. Its sample has $n_h$ units, whose "
        r"values have variance $s_h^2$."
    )
    assumptions = (
        "The units were drawn by the stated design. The results describe this population, and no wider one.",
    )
    example = {
        "values": [0, 1, 0, 1, 1, 0],
        "strata": ["low", "low", "low", "high", "high", "high"],
        "sample_sizes": {"low": 2, "high": 3},
        "sample": [1, 2, 4, 5, 6],
    }
    headline = ("inclusion", "estimated_total", "estimated_mean", "variance_estimate")
    presets = {
        "ht-total": Preset(
            "estimated_total",
            {
                "values": lambda sheet: [sheet.given.values[unit - 1] for unit in sheet.given.raw["sample"]],
                "inclusion": lambda sheet: [sheet.inclusion[unit - 1] for unit in sheet.given.raw["sample"]],
            },
            "the Horvitz-Thompson total, from the units that were drawn",
        )
    }
    recorded = {"source_covers_target": "covered", "weights": "inclusion", "sensitivity": "mean_range"}

    @helper
    def pool(self) -> Vector:
        return observed(self.given.values)

    @helper
    def drawn(self) -> Units:
        return self.needing("sample").given.drawn

    @step(r"\pi_i")
    def inclusion(self) -> Vector:
        """Chance that each unit is drawn."""
        return self.given.plan.inclusion

    @step()
    def covered(self) -> bool:
        """Whether every unit can be drawn."""
        return all(chance != 0 for chance in self.inclusion)

    @step(r"T = \sum_i y_i")
    def total(self) -> Scalar:
        """Total of the pool."""
        return total(self.pool)

    @step(r"\mu = T / N")
    def mean(self) -> Scalar:
        """Mean of the pool."""
        return self.total / len(self.pool)

    @step(r"E[\hat{T}] = \sum_{\pi_i > 0} y_i")
    def expected_total(self) -> Scalar:
        """Mean of the estimated total, over the design."""
        return total(value for value, chance in zip(self.pool, self.inclusion, strict=True) if chance != 0)

    @step(r"\operatorname{Var} \hat{T}")
    def total_variance(self) -> Scalar:
        """Variance of the estimated total, over the design."""
        return self.given.plan.variance(self.pool)

    @step(r"[\mu_{\min}, \mu_{\max}]")
    def mean_range(self) -> Interval:
        """Least and greatest mean, over the values that cannot be observed."""
        shares = [Fraction(1, len(self.pool))] * len(self.pool)
        return self.given.mean_range(shares, self.given.values, [chance != 0 for chance in self.inclusion])

    @step(r"\hat{T} = \sum_{i \in S} y_i / \pi_i")
    def estimated_total(self) -> Scalar:
        """Estimated total of the units that can be drawn."""
        return estimate(self.pool, self.inclusion, self.drawn)

    @step(r"\hat{\mu} = \hat{T} / N")
    def estimated_mean(self) -> Scalar:
        """Estimated mean of the pool."""
        estimated = self.estimated_total
        if not self.covered:
            raise Undefined("some units can never be drawn")
        return estimated / len(self.pool)

    @step(r"\hat{V} = \sum_{i,j \in S} \left( \frac{1}{\pi_i \pi_j} - \frac{1}{\pi_{ij}} \right) y_i y_j")
    def variance_estimate(self) -> Scalar:
        """Unbiased estimate of the variance of the total. It can be negative."""
        return self.given.plan.variance_estimate(self.pool, self.drawn)

    def formula_of(self, name: str) -> str:
        if name in ("total_variance", "variance_estimate") and not self.given.has("design"):
            left, spread = (r"\hat{V}", "s") if name == "variance_estimate" else (super().formula_of(name), "S")
            return rf"{left} = \sum_h \frac{{N_h (N_h - n_h)}}{{n_h}} {spread}_h^2"
        return super().formula_of(name)

    def _sample_mean(self, weights: Vector | None) -> Scalar:
        if not self.drawn:
            raise Undefined("the sample is empty")
        return mean([self.pool[unit] for unit in self.drawn], weights)

    @mistake
    def unweighted(self) -> Overrides:
        """The plain mean of the sample was taken, so the units that are drawn more often count too much."""
        return {
            "estimated_mean": lambda: self._sample_mean(None),
            "estimated_total": lambda: self._sample_mean(None) * len(self.pool),
        }

    @mistake
    def divided_by_weights(self) -> Overrides:
        """The total was divided by the sum of the weights, in place of the size of the pool. That is a biased ratio."""
        return {"estimated_mean": lambda: self._sample_mean([1 / self.inclusion[unit] for unit in self.drawn])}

    @classmethod
    def arbitrary(cls, draw: Draw, sizes: Sequence[int] = (1, 2, 4, 5, 40, 125)) -> Given:
        """Strata that are drawn in full, in part or not at all, at rates that are short decimals."""
        given: Given = {"values": [], "strata": [], "sample_sizes": {}, "sample": []}
        for name in "abc"[: draw.integer(1, 3)]:
            size, first = draw.choice(*sizes), len(given["values"]) + 1
            drawn = draw.sample(range(first, first + size), draw.integer(int(name == "a"), min(size, 5)))
            values = [
                draw.choice(draw.integer(0, 1), draw.probability(), draw.integer(-50, 50)) for _ in range(min(size, 5))
            ]
            given["values"] += [values[unit % 5] for unit in range(size)]
            given["strata"] += [name] * size
            given["sample_sizes"][name] = len(drawn)
            given["sample"] += sorted(drawn)
        return given
