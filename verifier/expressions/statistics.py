"""What the functions that reduce or rank do to a sample, in which an entry may stand for several."""

import math
import operator
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce

from verifier import exact
from verifier.exact import ONE, ZERO, Ranking, Real, Scalar, Undefined, Value, Vector, is_vector, limits
from verifier.exact.numbers.rationals import bit_size
from verifier.expressions.arithmetic import each, flattened, is_matrix, number, numbers, products
from verifier.expressions.forms import Counts


@dataclass(frozen=True)
class Observations:
    cells: Sequence[Value]
    counts: Sequence[int] | None = None

    @classmethod
    def of(cls, value: Value, counts: Counts | None) -> "Observations":
        if isinstance(value, Undefined):
            value.spread()
        if counts and is_vector(value) and is_matrix(value):
            of_entries = [count for row, count in zip(value, counts.of_rows, strict=True) for _ in flattened(row)]
            return cls(flattened(value), of_entries)
        return cls(flattened(value), counts.of_rows if counts else None)

    def of_rows(self, rows: Sequence[int]) -> "Observations":
        return Observations(exact.picked(self.cells, rows), self.counts and exact.picked(self.counts, rows))

    @cached_property
    def entries(self) -> Vector:
        return numbers(self.cells)

    @property
    def filled(self) -> Vector:
        """The entries, for a statistic that is undefined on an empty sample."""
        if not len(self.cells):
            raise Undefined("there are no entries")
        return self.entries

    @property
    def repeats(self) -> Sequence[int]:
        return self.counts or [1] * len(self.cells)

    @property
    def repeated(self) -> Vector:
        """Each entry times its count."""
        return self.entries if self.counts is None else products(self.entries, self.counts)


def size(sample: Observations) -> Scalar:
    return Fraction(len(sample.cells) if sample.counts is None else sum(sample.counts))


def total(sample: Observations) -> Scalar:
    return exact.total(sample.repeated)


def mean(sample: Observations) -> Scalar:
    return total(Observations(sample.filled, sample.counts)) / size(sample)


def dot(left: Observations, right: Observations) -> Scalar:
    return total(Observations(products(left.entries, right.entries), left.counts))


def covariance(left: Observations, right: Observations, *, of_sample: bool = True) -> Scalar:
    if (count := size(left)) < 2 and of_sample:
        raise Undefined("a spread needs two entries or more")
    # Σ(x - x̄)(y - ȳ) = Σxy - x̄·Σy, and exact arithmetic loses nothing to the cancellation.
    return (dot(left, right) - mean(left) * total(right)) / (count - 1 if of_sample else count)


def variance(sample: Observations) -> Scalar:
    return covariance(sample, sample)


def correlation(left: Observations, right: Observations) -> Scalar:
    if (spreads := variance(left) * variance(right)) == 0:
        raise Undefined("a constant has no correlation")
    return covariance(left, right) / exact.sqrt(spreads)


def least(sample: Observations) -> Scalar:
    return exact.extremes(sample.filled)[0]


def greatest(sample: Observations) -> Scalar:
    return exact.extremes(sample.filled)[1]


def product(sample: Observations) -> Scalar:
    """A product that is too long to write out, or has an irrational factor, is enclosed as ±exp(Σ log|x|)."""
    entries, repeats = sample.entries, sample.repeats
    if any(not isinstance(entry, Fraction | Real) for entry in entries):
        limits.DEGREE.check(sum(repeats))
        return reduce(operator.mul, map(operator.pow, entries, repeats), ONE)
    if exact.rows_where(entries)[1]:  # Some entry is 0.
        return ZERO
    lengths = (bit_size(x) * n if isinstance(x, Fraction) else math.inf for x, n in zip(entries, repeats, strict=True))
    if sum(lengths) <= limits.TYPED_BITS.most:
        top, bottom = (
            math.prod(getattr(x, part) ** n for x, n in zip(entries, repeats, strict=True))
            for part in ("numerator", "denominator")
        )
        return Fraction(top, bottom)
    negatives = total(Observations(numbers(each(operator.lt)(entries, ZERO)), sample.counts))
    logarithms = each(exact.log)(each(operator.abs)(entries))
    return exact.exp(total(Observations(numbers(logarithms), sample.counts))) * (-1 if int(negatives) % 2 else 1)


def quantile(sample: Observations, shares: Value) -> Value:
    """The value at the share p of the way from the first to the last of the sorted entries, as in numpy and R."""
    last, nth = int(size(sample)) - 1, _order_statistics(sample)

    def at(share: Value) -> Scalar:
        if not 0 <= (p := number(share)) <= 1:
            raise Undefined("a quantile needs a share from 0 to 1")
        beyond = p * last - (place := math.floor(p * last))
        return nth(place) if beyond == 0 else nth(place) * (1 - beyond) + nth(place + 1) * beyond

    return tuple(map(at, shares)) if is_vector(shares) else at(shares)


def _order_statistics(sample: Observations) -> Callable[[int], Scalar]:
    if sample.counts is None:
        return exact.ascending(sample.filled).__getitem__
    ranking = Ranking(sample.filled)
    # The entry at a place, counted from 0, is the first value whose running count exceeds that place.
    so_far = ranking.running_totals(sample.counts)
    return lambda place: ranking.values[bisect_right(so_far, place)]


def ranks(sample: Observations) -> Vector:
    """Tied entries take up the ranks from last - tied + 1 to last, and each gets the mean of those ranks."""
    if not len(sample.cells):
        return ()
    ranking = Ranking(sample.entries)
    last, tied = ranking.running_totals(sample.repeats), ranking.totals(sample.repeats)
    return exact.picked(exact.each(lambda last, tied: last - (tied - 1) / 2, last, tied), ranking.places())


def positions_of(extreme: Callable[[Observations], Scalar], sample: Observations) -> list[int]:
    return exact.rows_where(numbers(each(operator.eq)(sample.entries, extreme(sample))))[0]


def sizes(sample: Observations, groups: Ranking) -> Vector:
    """The size of every group at once. As with `totals` and `means`, this is far quicker than one by one."""
    return groups.totals(sample.repeats)


def totals(sample: Observations, groups: Ranking) -> Vector:
    return groups.totals(sample.repeated)


def means(sample: Observations, groups: Ranking) -> Vector:
    return exact.broadcast(operator.truediv, totals(sample, groups), sizes(sample, groups))
