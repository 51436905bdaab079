"""R's distribution functions: `p` for the chance of at most x, `q` for its inverse, and `d` for the chance of just k.

>>> pbinom(2, 10, Fraction(1, 4)), pt(1, 1), qnorm(Fraction(1, 40)) == -qnorm(Fraction(39, 40))
(Fraction(137781, 262144), Fraction(3, 4), True)
"""

import math
from collections.abc import Callable
from fractions import Fraction

from flint import arb, fmpq, fmpz

from verifier.exact import limits
from verifier.exact.limits import Undecided
from verifier.exact.numbers.functions import exp, sqrt
from verifier.exact.numbers.intervals import Interval
from verifier.exact.numbers.rationals import HALF, ONE, ZERO, bit_size, to_flint
from verifier.exact.numbers.scalars import INF, Infinity, Operand, Scalar, Undefined, Varying, sign
from verifier.exact.numbers.tails import (
    beta_polynomial,
    beta_quantile,
    beta_tail,
    enclosed,
    fraction_or_bounds,
    gamma_quantile,
    gamma_tail,
    linear,
    rest,
)

_LEAST_SHAPE = Fraction(1, limits.PARAMETER.most)


def pnorm(x: Operand, mean: Operand = 0, sd: Operand = 1) -> Scalar:
    _require_normal(mean, sd)
    return _chance(_pt, (_number(x) - mean) / sd, INF)


def qnorm(p: Operand, mean: Operand = 0, sd: Operand = 1) -> Scalar:
    _require_normal(mean, sd)
    return mean + sd * _quantile(_qt, p, INF)


def pt(x: Operand, df: Operand) -> Scalar:
    return _chance(_pt, x, _degrees(df))


def qt(p: Operand, df: Operand) -> Scalar:
    return _quantile(_qt, p, _degrees(df))


def _pt(x: Scalar, df: Scalar) -> Scalar:
    """df/T² is the odds of a beta variable with the shapes df/2 and 1/2, and Z²/2 is gamma with the shape 1/2."""
    if (side := sign(x)) == 0:
        return HALF
    both_tails = rest(gamma_tail(x * x / 2, HALF)) if df is INF else beta_tail(df / (x * x), df / 2, HALF)
    return linear(both_tails, HALF) if side < 0 else linear(both_tails, -HALF, ONE)


def _qt(p: Scalar, df: Scalar) -> Scalar:
    if (side := sign(p - HALF)) == 0:
        return ZERO
    between = rest(2 * (p if side < 0 else 1 - p))
    return side * sqrt(2 * gamma_quantile(between, HALF) if df is INF else df * beta_quantile(between, HALF, df / 2))


def pchisq(x: Operand, df: Operand) -> Scalar:
    return _chance(_pchisq, x, _shape(df))


def qchisq(p: Operand, df: Operand) -> Scalar:
    return 2 * _quantile(gamma_quantile, p, _shape(df) / 2)


def _pchisq(x: Scalar, df: Scalar) -> Scalar:
    return gamma_tail(x / 2, df / 2) if x > 0 else ZERO


def pf(x: Operand, df1: Operand, df2: Operand) -> Scalar:
    return _chance(_pf, x, _shape(df1), _degrees(df2))


def qf(p: Operand, df1: Operand, df2: Operand) -> Scalar:
    top, bottom = _shape(df1), _degrees(df2)
    return (qchisq(p, top) if bottom is INF else bottom * _quantile(beta_quantile, p, top / 2, bottom / 2)) / top


def _pf(x: Scalar, df1: Scalar, df2: Scalar) -> Scalar:
    """F·df1/df2 is the odds of a beta variable with the shapes df1/2 and df2/2."""
    if df2 is INF:
        return _pchisq(x * df1, df1)
    return beta_tail(x * df1 / df2, df1 / 2, df2 / 2) if x > 0 else ZERO


def pbeta(x: Operand, a: Operand, b: Operand) -> Scalar:
    return _chance(_pbeta, x, _shape(a), _shape(b))


def qbeta(p: Operand, a: Operand, b: Operand) -> Scalar:
    return _quantile(_qbeta, p, _shape(a), _shape(b))


def _pbeta(x: Scalar, a: Scalar, b: Scalar) -> Scalar:
    if x <= 0 or x >= 1:
        return ZERO if x <= 0 else ONE
    return beta_tail(x / (1 - x), a, b)


def _qbeta(p: Scalar, a: Scalar, b: Scalar) -> Scalar:
    if p > HALF:
        return rest(_qbeta(1 - p, b, a))
    odds = beta_quantile(p, a, b)
    return odds / (1 + odds)


def dbinom(k: Operand, n: Operand, p: Operand) -> Scalar:
    trials, p = _trials(n), _probability(p)
    if not 0 <= (k := _number(k)) <= trials or k != (hits := math.floor(k)):
        return ZERO
    misses = trials - hits
    if _is_for_plain_arithmetic(p, trials):
        return math.comb(trials, hits) * p**hits * (1 - p) ** misses
    if p == 0 or p == 1:
        return ONE if hits == trials * p else ZERO

    def bounds(rate: arb, *_: arb) -> arb:
        return arb.bin_uiui(trials, hits) * rate**hits * (1 - rate) ** misses

    def exact() -> fmpq:
        return fmpz.bin_uiui(trials, hits) * to_flint(rate) ** hits * to_flint(1 - rate) ** misses

    arguments = p, Fraction(hits), Fraction(trials)
    if not isinstance(p, Fraction):
        return enclosed(_dbinom_at, bounds, arguments)
    rate = p
    return fraction_or_bounds(_dbinom_at, bounds, arguments, exact, trials, rate)


def _dbinom_at(p: Scalar, k: Scalar, n: Scalar) -> Scalar:
    return dbinom(k, n, p)


def pbinom(k: Operand, n: Operand, p: Operand) -> Scalar:
    """There are more than k successes just if the (k + 1)-th least of n uniform numbers, which is beta, is below p."""
    trials, p = _trials(n), _probability(p)
    if not 0 <= (k := _number(k)) < trials:
        return ZERO if k < 0 else ONE
    hits = math.floor(k)
    if _is_for_plain_arithmetic(p, trials):
        return ONE - beta_polynomial(p, hits + 1, trials - hits)  # type: ignore[no-any-return]
    return rest(_pbeta(p, Fraction(hits + 1), Fraction(trials - hits)))


def _is_for_plain_arithmetic(p: Scalar, degree: int) -> bool:
    """Whether to write the chance as a polynomial in a symbol or irrational p, which can be compared exactly."""
    if isinstance(p, Varying):
        limits.DEGREE.check(degree)
    return not isinstance(p, Fraction) and degree <= limits.DEGREE.most


def dpois(k: Operand, rate: Operand) -> Scalar:
    rate = _rate(rate)
    if not 0 <= (k := _number(k)) < INF or k != (count := math.floor(k)):
        return ZERO
    limits.PARAMETER.check(count)

    def by_definition(mean: Scalar, *_: Scalar) -> Scalar:
        limits.DEGREE.check(count)
        limits.TYPED_BITS.check(count * bit_size(mean) if isinstance(mean, Fraction) else 0)
        return exp(-mean) * mean**count / math.factorial(count)

    def bounds(mean: arb, *_: arb) -> arb:
        return (-mean).exp() * mean**count / arb.fac_ui(count)

    if isinstance(rate, Varying):
        return by_definition(rate)
    if rate == 0:
        return ZERO if count else ONE
    return enclosed(_dpois_at, bounds, (rate, Fraction(count)), by_definition)


def _dpois_at(rate: Scalar, k: Scalar) -> Scalar:
    return dpois(k, rate)


def ppois(k: Operand, rate: Operand) -> Scalar:
    """There are at most k arrivals just if the time of the next one, which is gamma, is past the rate."""
    rate = _rate(rate)
    if not 0 <= (k := _number(k)) < INF:
        return ZERO if k < 0 else ONE
    limits.PARAMETER.check(count := math.floor(k))
    return rest(_chance(_pchisq, 2 * rate, Fraction(2 * count + 2)))


def _chance(function: Callable[..., Scalar], x: Operand, *parameters: Scalar) -> Scalar:
    """The function never falls as x rises, so its values at the ends of an interval bound all those between."""
    if isinstance(x := _constant_or_interval(x), Interval):
        return Interval(function(x.low, *parameters), function(x.high, *parameters))
    return function(x, *parameters)


def _quantile(function: Callable[..., Scalar], p: Operand, *parameters: Scalar) -> Scalar:
    p = _probability(p)
    if isinstance(p, Varying):
        # An `Interval` must be finite, and a quantile may be infinite at 0 or 1. These tests split those points off.
        p = ZERO if p == 0 else ONE if p == 1 else _constant_or_interval(p)
    if isinstance(p, Interval):
        p = Interval(max(p.low, ZERO), min(p.high, ONE))
    return _chance(function, p, *parameters)


def _number(x: Operand) -> Scalar:
    if type(x) is Undefined:
        x.spread()
    return Fraction(x) if isinstance(x, int) else x


def _constant_or_interval(x: Operand) -> Scalar:
    return x if type(x) is Fraction else x.enclosed() if isinstance(x, Varying) else _number(x)


def _probability(p: Operand) -> Scalar:
    if not 0 <= (p := _number(p)) <= 1:
        raise Undefined("a probability must be from 0 to 1")
    return p


def _require_normal(mean: Operand, sd: Operand) -> None:
    if isinstance(mean, Infinity) or isinstance(sd, Infinity) or sd <= 0:
        raise Undefined("a normal distribution needs a finite mean, and a finite standard deviation above 0")


def _shape(shape: Operand) -> Scalar:
    if isinstance(shape := _constant_or_interval(shape), Interval):
        raise Undecided("a distribution's degrees of freedom or shape depends on a symbol")
    if isinstance(shape, Infinity) or shape <= 0:
        raise Undefined("degrees of freedom and shapes must be finite and above 0")
    if not _LEAST_SHAPE <= shape <= limits.PARAMETER.most:
        limits.PARAMETER.check(limits.PARAMETER.most + 1)
    return shape


def _degrees(df: Operand) -> Scalar:
    """The degrees of freedom of an estimated variance. They may be infinite, for a variance that is known."""
    return INF if isinstance(df, Infinity) and df > 0 else _shape(df)


def _trials(n: Operand) -> int:
    if not 0 <= (n := _number(n)) < INF or n != (trials := math.floor(n)):
        raise Undefined("the number of trials must be a whole number, 0 or more")
    limits.PARAMETER.check(trials)
    return trials


def _rate(rate: Operand) -> Scalar:
    if not 0 <= (rate := _number(rate)) < INF:
        raise Undefined("a rate must be finite, and 0 or more")
    return rate
