"""Sampling designs over units 0, 1, ..., with the variance of the Horvitz-Thompson total under each."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import product

from verifier.exact import ZERO, Scalar, Undefined, Vector, dot, limits, mean, total
from verifier.messages import Message
from verifier.problems.common.spread import sample_variance
from verifier.worksheet import InputError

Units = Sequence[int]

_NEVER_TOGETHER = Message("some pair of units can never be drawn together")


def estimate(values: Vector, inclusion: Vector, sample: Units) -> Scalar:
    return total(values[unit] / inclusion[unit] for unit in sample)


class Stratified:
    """A simple random sample of fixed size from each stratum."""

    def __init__(self, strata: Sequence[str], sizes: Mapping[str, int]) -> None:
        self.strata, self.sizes = strata, sizes
        self.members = self._by_stratum(range(len(strata)))
        rates = {name: Fraction(sizes[name], len(units)) for name, units in self.members.items()}
        self.inclusion: Vector = tuple(map(rates.__getitem__, strata))

    def _by_stratum(self, units: Units) -> dict[str, list[int]]:
        grouped = defaultdict(list)
        for unit in units:
            grouped[self.strata[unit]].append(unit)
        return grouped

    def require_possible(self, sample: Units) -> None:
        drawn = self._by_stratum(sample)
        for name, size in self.sizes.items():
            if len(drawn[name]) != size:
                raise InputError(
                    Message("found {0} units of stratum {1}, but the design draws {2}", len(drawn[name]), name, size)
                )

    def _variance_from(self, values: Vector, groups: Mapping[str, Units]) -> Scalar:
        strata = {name: [values[unit] for unit in units] for name, units in groups.items()}
        return total(
            Fraction(whole * (whole - drawn), drawn) * sample_variance(group, mean(group))
            for name, group in strata.items()
            if 0 < (drawn := self.sizes[name]) < (whole := len(self.members[name]))
        )

    def variance(self, values: Vector) -> Scalar:
        return self._variance_from(values, self.members)

    def variance_estimate(self, values: Vector, sample: Units) -> Scalar:
        if any(self.sizes[name] < min(2, len(units)) for name, units in self.members.items()):
            raise Undefined(_NEVER_TOGETHER)
        return self._variance_from(values, self._by_stratum(sample))


class Listed:
    """Any design, as its samples and their probabilities."""

    def __init__(self, size: int, samples: Sequence[tuple[Units, Scalar]]) -> None:
        self.samples = [(units, chance) for units, chance in samples if chance != 0]
        inclusion: list[Scalar] = [ZERO] * size
        for units, chance in self.samples:
            for unit in units:
                inclusion[unit] += chance
        self.inclusion: Vector = tuple(inclusion)

    def require_possible(self, sample: Units) -> None:
        if not any(set(units) == set(sample) for units, _ in self.samples):
            raise InputError("the design never draws this sample")

    def variance(self, values: Vector) -> Scalar:
        chances = [chance for _, chance in self.samples]
        estimates = [estimate(values, self.inclusion, units) for units, _ in self.samples]
        centre = dot(chances, estimates)
        return dot(chances, [(value - centre) ** 2 for value in estimates])

    def variance_estimate(self, values: Vector, sample: Units) -> Scalar:
        limits.PAIRS.check(sum(len(units) ** 2 for units, _ in self.samples))
        together: dict[tuple[int, ...], Scalar] = defaultdict(Fraction)
        for units, chance in self.samples:
            for pair in product(units, repeat=2):
                together[pair] += chance
        if len(together) < len(self.inclusion) ** 2:
            raise Undefined(_NEVER_TOGETHER)
        alone = self.inclusion
        return total(
            (1 / (alone[i] * alone[j]) - 1 / together[i, j]) * values[i] * values[j] for i in sample for j in sample
        )
