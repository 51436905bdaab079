"""Clopper-Pearson intervals, rounded outwards so that they keep their confidence."""

from bisect import bisect_left
from fractions import Fraction
from functools import lru_cache

from flint import arb

from verifier.exact import limits
from verifier.exact.numbers.rationals import to_flint
from verifier.exact.numbers.reals import FIRST_BITS, precision

GRID = 10**6
"""The ends of an interval are multiples of 1/GRID."""
_TAIL_BITS = 64
"""A tail's terms are added up until the remaining ones could change only the bits after this many."""


def clopper_pearson(successes: int, trials: int, miss: Fraction) -> tuple[Fraction, Fraction]:
    """Bounds to six places that miss the true rate with probability at most `miss`."""
    limits.BINOMIAL_TRIALS.check(trials)
    return 1 - _upper_end(trials - successes, trials, miss / 2), _upper_end(successes, trials, miss / 2)


@lru_cache(maxsize=4096)
def _upper_end(successes: int, trials: int, tail: Fraction) -> Fraction:
    """The least rate on the grid under which so few successes provably have a chance of at most `tail`."""

    def excluded(point: int) -> bool:
        return bool(_chance_of_so_few(successes, trials, arb(point) / GRID) <= arb(to_flint(tail)))

    with precision(FIRST_BITS):
        first = min(successes * GRID // trials + 1, GRID)
        return Fraction(bisect_left(range(GRID), True, first, key=excluded), GRID)


def _chance_of_so_few(successes: int, trials: int, rate: arb) -> arb:
    """P(X ≤ successes), for a rate above successes/trials.

    At such a rate P(X = k − 1)/P(X = k) = odds · k/(trials − k + 1) is below 1 for each k ≤ successes. So the `count`
    terms that are still to be added come to at most `count` times the first of them.
    """
    odds = (1 - rate) / rate
    term = tail = arb.bin_uiui(trials, successes) * rate**successes * (1 - rate) ** (trials - successes)
    for count in range(successes, 0, -1):
        term *= odds * count / (trials - count + 1)
        if term * count * 2**_TAIL_BITS < tail:
            return tail.union(tail + term * count)
        tail += term
    return tail
