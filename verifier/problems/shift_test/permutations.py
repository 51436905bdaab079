"""Exact p-values: the share of all ways to split the pooled sample that are at least as extreme."""

import math
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from fractions import Fraction
from itertools import accumulate

from flint import fmpz

from verifier.exact import Scalar, limits
from verifier.messages import Message

_ADVICE = Message("use pearson_p_value, on counts of the predictions")


def fisher_p_value(first: Sequence[int], pooled: Sequence[int]) -> Scalar:
    """The chance of a table no likelier than this one, given its margins.

    A table's chance is proportional to a product of binomials, one per outcome. The outcomes are split in two
    halves, so that each half is enumerated alone and the two are joined by bisection.
    """
    size, everyone = sum(first), sum(pooled)
    if 2 * size > everyone:
        return fisher_p_value([whole - part for part, whole in zip(first, pooled, strict=True)], pooled)
    halves = sorted(pooled)[::2], sorted(pooled)[1::2]
    terms = sum(_enumeration_size(half, size) for half in halves)
    bits = min(everyone, size * everyone.bit_length())
    limits.ENUMERATION.check(terms * (1 + bits // 1000), _ADVICE)

    observed = fmpz(math.prod(map(math.comb, pooled, first)))  # its long products and quotients are the faster
    left, right = (_products(half, size) for half in halves)
    extreme = fmpz(0)
    for taken, products in left.items():
        partners = sorted(right[size - taken].items())
        keys = [product for product, _ in partners]
        sums = list(accumulate((product * tables for product, tables in partners), initial=0))
        for product, tables in products.items():
            extreme += fmpz(product * tables) * sums[bisect_right(keys, int(observed // product))]
    return Fraction(int(extreme), math.comb(everyone, size))


def _enumeration_size(pooled: Sequence[int], size: int) -> int:
    """At most so many partial tables. Outcomes of one size are interchangeable, which makes for fewer."""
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
    limits.ENUMERATION.check(first * second // 2 * (1 + min(first, second) // 2000), _ADVICE)
    if first < second:
        first, second = second, first
    gap = math.ceil(statistic * first * second)
    inside = [1] + [0] * second
    for i in range(first + 1):
        for j in range(second + 1):
            if abs(i * second - j * first) >= gap and i + j in checkpoints:
                inside[j] = 0
            elif j:
                inside[j] += inside[j - 1]
    return 1 - Fraction(inside[second], math.comb(first + second, first))
