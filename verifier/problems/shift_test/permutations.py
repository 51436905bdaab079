"""Exact p-values: the share of all ways to split the pooled sample that are at least as extreme."""

import math
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from operator import add

from flint import fmpq, fmpz

from verifier.exact import Scalar, limits
from verifier.exact.numbers.rationals import from_flint
from verifier.messages import Message

_ADVICE = Message("use pearson_p_value, on counts of the predictions")

# These weigh each kind of step in the estimates of work that are checked against the limits.
_BITS_PER_TERM = 1000  # An enumerated term counts once more for every so many bits in its numbers.
_RECURRENCE_COST = 4  # For each bit of a term that is computed from the term before it.
_BINOMIAL_COST = 300  # For each pooled score, in a binomial coefficient that is computed afresh.
_ADDITION_OVERHEAD = 1000  # For each addition of two counts of paths, on top of their bits.


def fisher_p_value(first: Sequence[int], pooled: Sequence[int]) -> Scalar:
    """The chance of a table no likelier than this one, given its margins.

    A table's chance is proportional to a product of binomials, one per outcome. The outcomes are split in two
    halves, so that each half is enumerated alone and the two are joined by bisection.
    """
    size, everyone = sum(first), sum(pooled)
    if 2 * size > everyone:
        return fisher_p_value([whole - part for part, whole in zip(first, pooled, strict=True)], pooled)
    bits = min(everyone, size * everyone.bit_length())
    if len(pooled) == 2:
        return _of_two_outcomes(first[0], size, pooled[0], pooled[1], bits)
    halves = sorted(pooled)[::2], sorted(pooled)[1::2]
    terms = sum(_enumeration_size(half, size) for half in halves)
    limits.ENUMERATION.check(terms * (1 + bits // _BITS_PER_TERM), _ADVICE)

    observed = fmpz(math.prod(map(math.comb, pooled, first)))  # flint multiplies and divides long integers faster
    left, right = (_products(half, size) for half in halves)
    extreme = fmpz(0)
    for taken, products in left.items():
        partners = sorted(right[size - taken].items())
        keys = [product for product, _ in partners]
        sums = list(accumulate((product * tables for product, tables in partners), initial=0))
        for product, tables in products.items():
            extreme += fmpz(product * tables) * sums[bisect_right(keys, int(observed // product))]
    return Fraction(int(extreme), math.comb(everyone, size))


def _of_two_outcomes(observed: int, size: int, one: int, other: int, bits: int) -> Fraction:
    """Fisher's p-value for a 2 × 2 table, which is fixed by how many of the first outcome the first sample takes.

    The ratio of one table's chance to the last one's falls as that number rises. So the chances have one peak, and the
    tables likelier than the observed one are one run. That run or the two tails are added up, whichever is shorter.
    """
    limits.TEST_BITS.check(bits, _ADVICE)
    least, most, peak = max(0, size - other), min(size, one), (size + 1) * (one + 1) // (one + other + 2)

    def ways(taken: int) -> fmpz:
        return fmpz.bin_uiui(one, taken) * fmpz.bin_uiui(other, size - taken)

    def added(run: range) -> fmpz:
        term, whole = ways(run.start) if run else fmpz(0), fmpz(0)
        for k in run:
            whole, term = whole + term, term * ((one - k) * (size - k)) // ((k + 1) * (other - size + k + 1))
        return whole

    level, everything = ways(observed), fmpz.bin_uiui(one + other, size)
    tables = range(most + 1)
    if observed < peak:
        start = observed + 1
    else:
        start = bisect_left(tables, True, least, peak + 1, key=lambda k: ways(k) > level)
    end = observed if observed > peak else bisect_left(tables, True, max(peak, start), key=lambda k: ways(k) <= level)
    if start < end and ways(start) == level:  # the peak may be two tables wide
        start += 1
    if start < end and ways(end - 1) == level:
        end -= 1
    likelier, tails = range(start, end), (range(least, start), range(max(start, end), most + 1))
    limits.TEST_WORK.check(_RECURRENCE_COST * min(len(likelier), sum(map(len, tails))) * bits, _ADVICE)
    extreme = everything - added(likelier) if len(likelier) < sum(map(len, tails)) else sum(map(added, tails), fmpz(0))
    return from_flint(fmpq(extreme, everything))


def _enumeration_size(pooled: Sequence[int], size: int) -> int:
    """An estimate of the terms in `_products`. Outcomes of one size are interchangeable, which makes for fewer."""
    bound = math.prod(math.comb(min(whole, size) + alike, alike) for whole, alike in Counter(pooled).items())
    return min(bound, math.comb(size + len(pooled), len(pooled))) * max(1, len(pooled) // 2)


def _products(pooled: Sequence[int], most: int) -> dict[int, Counter[int]]:
    """By the number taken into the first sample: each product of binomials, and how many tables have it."""
    found: dict[int, Counter[int]] = defaultdict(Counter, {0: Counter({1: 1})})
    for whole in pooled:
        ways = [1]
        for k in range(min(whole, most)):
            ways.append(ways[k] * (whole - k) // (k + 1))
        before, found = found, defaultdict(Counter)
        for taken, products in before.items():
            for more, factor in enumerate(ways[: most - taken + 1]):
                for product, tables in products.items():
                    found[taken + more][product * factor] += tables
    return found


def ks_p_value(first: int, second: int, checkpoints: Collection[int], statistic: Scalar) -> Scalar:
    """The chance that a random split has a gap of at least `statistic` after some run of tied scores.

    A split is a lattice path through the pooled sample in order. `checkpoints` are the lengths where a run ends.
    """
    limits.TEST_BITS.check(everyone := first + second, _ADVICE)
    gap, paths = math.ceil(statistic * first * second), fmpz.bin_uiui(everyone, first)
    if gap == 0:
        return Fraction(1)
    if first == second and len(checkpoints) == everyone:
        # With no ties, paths that leave the band are counted by reflection (Gnedenko and Korolyuk, 1951).
        step = -(-gap // first)
        limits.TEST_WORK.check(first // step * everyone * _BINOMIAL_COST, _ADVICE)
        terms = (fmpz.bin_uiui(everyone, first - k * step) * (-1) ** (k + 1) for k in range(1, first // step + 1))
        return from_flint(fmpq(2 * sum(terms, fmpz(0)), paths))
    longest = max(later - earlier for earlier, later in pairwise([0, *sorted(checkpoints)]))
    width = min(first, second, 2 * gap // everyone + longest) + 1
    limits.TEST_WORK.check(everyone * width * (_ADDITION_OVERHEAD + paths.bit_length() // 2), _ADVICE)
    # `inside` counts the paths so far that took `fewest`, `fewest` + 1, ... scores from the first sample.
    inside, fewest = [1], 0
    for length in range(1, everyone + 1):
        low, high = max(fewest, length - second), first
        if length in checkpoints:  # the gap is |taken × everyone − length × first|
            low = max(low, (length * first - gap) // everyone + 1)
            high = min(high, (length * first + gap - 1) // everyone)
        inside = list(map(add, [0, *inside], [*inside, 0]))[low - fewest : max(high - fewest + 1, 0)]
        fewest = low
    return 1 - from_flint(fmpq(sum(inside), paths))
