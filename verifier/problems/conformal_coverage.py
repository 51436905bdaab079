"""The exact marginal coverage of weighted conformal prediction in a finite world."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from verifier.exact import INF, ONE, ZERO, Ranking, Scalar, Undefined, Vector, limits, total
from verifier.messages import Message
from verifier.problems.common import ratios
from verifier.problems.conformal.inputs import ConformalInputs
from verifier.problems.conformal.threshold import Conformal
from verifier.values.errors import refusal
from verifier.worksheet import Draw, Given, Input, Inputs, Mistake, Problem, helper, kinds, step
from verifier.worksheet.inputs import soft_rows

Composition = tuple[int, ...]


class ConformalCoverageInputs(Inputs):
    source = Input(kinds.distribution, "The share of each stratum in the source.", required=True)
    target = Input(kinds.distribution, "The share of each stratum in the target.", required=True)
    soft_rows = soft_rows()
    scores = Input(kinds.list_of(kinds.number), "The values that a score can take.", required=True)
    score_rates = Input(kinds.list_of(kinds.distribution), "For each stratum, the chance of each score.", required=True)
    size = Input(kinds.integer(1), "The number of calibration points.", required=True)
    coverage = Input(kinds.level, "The coverage asked for.", required=True)
    weights = Input(
        kinds.list_of(kinds.nonnegative),
        "The weight to use for each stratum. By default it is the target's share over the source's.",
    )
    fixed = ("scores", "size")

    def check(self) -> None:
        self.require_length(len(self.source), "stratum", "target", "score_rates", "weights")
        self.require_parallel("source", "target", "score_rates", "weights")
        for i, rates in enumerate(self.score_rates):
            if len(rates) != len(self.scores):
                raise refusal(rates, Message("{0} entries, one per score", len(self.scores)), "score_rates", i)


def _under(name: str) -> Mistake:
    """The mistake of finding every threshold with the mistake of `conformal` that has this name."""
    return Mistake(name, Conformal.mistakes[name].lesson, lambda _: {"procedure": name})


class ConformalCoverage(Problem[ConformalCoverageInputs]):
    """The chance that a conformal set holds the true outcome, over all calibration samples and test points."""

    inputs = ConformalCoverageInputs
    mistakes = {name: _under(name) for name in Conformal.mistakes}
    notation = r"Stratum $x$ has share $s_x$ in the source and $t_x$ in the target, and the coverage is $1 - \alpha$."
    assumptions = (
        "Points are independent, and each stratum's scores have the same distribution in the source and the target.",
    )
    example = {
        "source": ["3/4", "1/4"],
        "target": ["1/2", "1/2"],
        "scores": [0, 1],
        "score_rates": [["3/4", "1/4"], ["1/4", "3/4"]],
        "size": 3,
        "coverage": "1/2",
    }
    headline = ("achieved", "infinite_probability", "guarantee")
    recorded = {
        "source_covers_target": "infinite_probability",
        "weights": "weights",
        "sensitivity": "total_variation",
        "weights_source": "weights",
    }

    @step("w")
    def weights(self) -> Vector:
        """Weight used for each stratum."""
        if self.given.has("weights"):
            return self.given.weights
        return ratios.density_ratio(self.given.target, self.given.source)

    @helper
    def procedure(self) -> str:
        """The mistake with which each threshold is found, if any."""
        return ""

    @helper
    def sampled(self) -> Sequence[int]:
        return [stratum for stratum, share in enumerate(self.given.source) if share != 0]

    @helper
    def samples(self) -> dict[Composition, ConformalInputs]:
        """Each calibration sample, when scores are only 0 (below the test score) or 1.

        A test score is covered exactly when the mass strictly below it falls short of the coverage, and that is when
        the threshold of these scores is 1 or infinite. So a sample need only be two counts per stratum.
        """
        given, kinds_of_point = self.given, 2 * len(self.sampled)
        limits.SAMPLE_SIZE.check(given.size)
        limits.SAMPLES.check(math.comb(given.size + kinds_of_point - 1, given.size))
        weights = [self.weights[stratum] for stratum in self.sampled for _ in range(2)]
        found = {}
        for counts in _compositions(given.size, kinds_of_point):
            present = [i for i, count in enumerate(counts) if count]
            calibration = {
                "score": [(ZERO, ONE)[i % 2] for i in present],
                "weight": [weights[i] for i in present],
                "count": [counts[i] for i in present],
            }
            found[counts] = Conformal.inputs(
                {"calibration": calibration, "coverage": given.coverage, "test_weight": ONE}
            )
        return found

    @helper
    def thresholds(self) -> list[tuple[int, Composition, Scalar]]:
        """The threshold for each test stratum and each sample."""
        tested = [stratum for stratum, share in enumerate(self.given.target) if share != 0]
        if INF in (test_weights := tuple(self.weights[stratum] for stratum in tested)):
            raise Undefined("the target has mass in a stratum that the source never shows")
        found = []
        for counts, sample in self.samples.items():
            sheet = Conformal(sample).mistake[self.procedure] if self.procedure else Conformal(sample)
            sheet = sheet.face(is_public=False)
            ranks = sheet.ranks_under(sheet.test_atoms(test_weights))
            found += [(stratum, counts, sheet.score_at(rank)) for stratum, rank in zip(tested, ranks, strict=True)]
        return found

    def _chance(self, samples: Sequence[Composition], below: Vector) -> Scalar:
        """The chance of drawing one of these samples, when so much of each stratum is below the test score."""
        shares = [self.given.source[s] * part for s in self.sampled for part in (below[s], 1 - below[s])]
        powers = [[share**count for count in range(self.given.size + 1)] for share in shares]
        return total(
            math.prod((row[count] for row, count in zip(powers, counts, strict=True)), start=_multinomial(counts) * ONE)
            for counts in samples
        )

    def _samples_where(self, lowest: Scalar) -> dict[int, list[Composition]]:
        """By test stratum, the samples whose threshold is at least this."""
        samples = defaultdict(list)
        for stratum, counts, threshold in self.thresholds:
            if threshold >= lowest:
                samples[stratum].append(counts)
        return samples

    @step(r"P(s_{n+1} \le \hat{q})")
    def achieved(self) -> Scalar:
        """Chance that the test point is covered."""
        given, ranking = self.given, Ranking(self.given.scores)
        cumulative = [(ZERO, *ranking.running_totals(rates)) for rates in given.score_rates]
        return total(
            given.target[stratum] * (above - under) * self._chance(samples, [row[score] for row in cumulative])
            for stratum, samples in self._samples_where(ONE).items()
            for score, (under, above) in enumerate(pairwise(cumulative[stratum]))
        )

    @step(r"P(\hat{q} = \infty)")
    def infinite_probability(self) -> Scalar:
        """Chance that the threshold is infinite."""
        none_below = [ZERO] * len(self.given.source)
        by_stratum = self._samples_where(INF).items()
        return total(self.given.target[stratum] * self._chance(samples, none_below) for stratum, samples in by_stratum)

    @step(r"d_{TV} = \frac{1}{2} \sum_x \left| t_x - \frac{s_x w_x}{\sum_z s_z w_z} \right|")
    def total_variation(self) -> Scalar:
        """Total variation between the target and the reweighted source."""
        return ratios.total_variation(self.given.target, ratios.reweighted(self.given.source, self.weights))

    @step(r"g = 1 - \alpha - d_{TV}")
    def guarantee(self) -> Scalar:
        """Coverage that is guaranteed with these weights."""
        return self.given.coverage - self.total_variation

    @classmethod
    def arbitrary(cls, draw: Draw) -> Given:
        strata, values = draw.integer(1, 2), draw.integer(1, 3)
        shares = {"source": draw.distribution(strata, positive=True), "target": draw.distribution(strata)}
        scores = {"scores": list(range(values)), "score_rates": [draw.distribution(values) for _ in range(strata)]}
        weights = draw.optional(weights=lambda: [1 + 2 * p for p in draw.probabilities(strata)])
        return {**shares, **scores, **weights, "size": draw.integer(1, 4), "coverage": draw.probability(zero=False)}


def _compositions(size: int, parts: int) -> Iterator[Composition]:
    """Every way to write `size` as an ordered sum of so many counts."""
    for bars in combinations(range(size + parts - 1), parts - 1):
        yield tuple(right - left - 1 for left, right in pairwise((-1, *bars, size + parts - 1)))


def _multinomial(counts: Composition) -> int:
    return math.factorial(sum(counts)) // math.prod(map(math.factorial, counts))
