"""Clopper-Pearson intervals: as they are, or rounded outwards so that they keep their confidence."""

from bisect import bisect_left
from fractions import Fraction
from functools import lru_cache

from flint import arb

from verifier.exact import limits
from verifier.exact.numbers.rationals import ONE, to_flint
from verifier.exact.numbers.reals import FIRST_BITS, Real, precision
from verifier.exact.numbers.scalars import Scalar

GRID = 10**6
_MOST_HALVINGS = 256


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


def upper_limit(successes: int, trials: int, tail: Fraction) -> Scalar:
    """The rate under which so few successes have the chance `tail`, which is below 1/2."""
    limits.BINOMIAL_TRIALS.check(trials)
    if successes == trials or trials == 1:
        return ONE if successes == trials else 1 - tail

    def enclose(bits: int) -> arb:
        low, high, wanted = Fraction(successes, trials), ONE, arb(to_flint(tail))
        for _ in range(steps := min(bits // 2, _MOST_HALVINGS)):
            middle = low + (high - low) * Fraction(31, 61)  # off centre, so as not to land on a simple root
            chance = _chance_of_so_few(successes, trials, arb(to_flint(middle)), steps)
            if chance.overlaps(wanted):
                break
            low, high = (middle, high) if chance > wanted else (low, middle)
        return arb(to_flint(low)).union(arb(to_flint(high)))

    return Real(enclose)


def _chance_of_so_few(successes: int, trials: int, rate: arb, bits: int = 64) -> arb:
    """P(X ≤ successes), tight to so many bits, for a rate above successes/trials."""
    odds = (1 - rate) / rate
    term = tail = arb.bin_uiui(trials, successes) * rate**successes * (1 - rate) ** (trials - successes)
    for count in range(successes, 0, -1):
        term *= odds * count / (trials - count + 1)
        if term * count * 2**bits < tail:
            return tail.union(tail + term * count)  # the terms still to come only shrink
        tail += term
    return tail
