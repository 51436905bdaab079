"""Roots, powers, logarithms and exponentials: exact where they are rational, and else enclosed."""

import math
from collections.abc import Callable
from fractions import Fraction

from flint import arb, fmpz

from verifier.exact import limits
from verifier.exact.numbers.intervals import Interval
from verifier.exact.numbers.rationals import HALF, ONE, ZERO, bit_size, from_flint
from verifier.exact.numbers.reals import FIRST_BITS, Height, Real, ends_of, precision, real
from verifier.exact.numbers.scalars import INF, Infinity, Operand, Scalar, Undefined, Varying, sign
from verifier.exact.numbers.terms import ScalarFunction, Terms, call, constant_in


def sqrt(value: Operand) -> Scalar:
    """
    >>> sqrt(Fraction(9, 4)), sqrt(2) < Fraction(3, 2)
    (Fraction(3, 2), True)
    """
    if (direction := sign(value)) < 0:
        raise Undefined("a negative number has no square root")
    if direction == 0 or isinstance(value, Infinity):
        return INF if direction else ZERO
    if isinstance(value, int | Fraction):
        near = Fraction(math.isqrt(value.numerator), math.isqrt(value.denominator))
        return near if near * near == value else enclosed_root(value + ZERO)
    return value.root_of(value) if isinstance(value, Varying) else enclosed_root(value)


def enclosed_root(positive: Scalar) -> Scalar:
    if isinstance(value := _enclosed(positive), Interval):
        return Interval(sqrt(max(value.low, ZERO)), sqrt(value.high))
    inner = real(value)
    radicand = value if isinstance(value, Fraction) else object()
    replay = inner.replay

    def height() -> Height | None:
        return inner.height.of_power(radicand, HALF) if inner.height else None

    return Real(
        lambda bits: inner.ball(bits).nonnegative_part().sqrt(),
        height=height,
        replay=(lambda root_of: root_of(replay(root_of))) if replay else None,
        terms=lambda: _terms_of(sqrt, inner),
        depth=inner.depth + 1,
    )


def log(value: Operand) -> Scalar:
    if sign(value) <= 0:
        raise Undefined("only a positive number has a logarithm")
    if isinstance(value, Varying) and (in_symbols := value.logarithm()) is not None:
        return in_symbols
    if (value := _enclosed(value)) == INF:
        return INF
    return ZERO if isinstance(value, Fraction) and value == 1 else apply(arb.log, value, log)


def exp(value: Operand) -> Scalar:
    if isinstance(value, Varying) and (in_symbols := value.exponential()) is not None:
        return in_symbols
    if isinstance(value := _enclosed(value), Infinity):
        return INF if value > 0 else ZERO
    return ONE if isinstance(value, Fraction) and value == 0 else apply(arb.exp, value, exp)


def log_base(value: Operand, base: Operand) -> Scalar:
    """
    >>> log_base(8, 4) == Fraction(3, 2)
    True
    """
    top, bottom = log(value), log(base)
    if sign(bottom) == 0:
        raise Undefined("no logarithm has the base 1")
    return top / bottom


def _require_room_for_power(base: Scalar, exponent: Scalar) -> None:
    if isinstance(exponent, Fraction | Real) and abs(exponent) > limits.EXPONENT.most:
        limits.EXPONENT.check(limits.EXPONENT.most + 1)
    if isinstance(base, Fraction) and isinstance(exponent, Fraction):
        limits.TYPED_BITS.check(math.floor(abs(exponent) * bit_size(base)))


def power(base: Operand, exponent: Operand) -> Scalar:
    """For any real exponent. A negative base needs a whole one, and 0⁰ is 1.

    >>> power(27, Fraction(2, 3)), power(2, log_base(5, 2)) == 5
    (Fraction(9, 1), True)
    """
    base, exponent = _plain(base), _plain(exponent)
    if isinstance(exponent, Real) and exponent.short_fraction is not None:
        exponent = exponent.short_fraction
    _require_room_for_power(base, exponent)
    is_whole = isinstance(exponent, Fraction) and exponent.denominator == 1
    if is_whole and exponent >= 0:
        return base ** int(exponent)
    if (direction := sign(base)) == 0:
        if sign(exponent) < 0:
            raise Undefined("0 has no negative power")
        return ZERO if sign(exponent) else ONE
    if is_whole:
        return base ** int(exponent)
    if direction < 0:
        if not _is_whole(exponent):
            raise Undefined("a negative number has only whole powers")
        return base ** math.floor(exponent)
    if isinstance(base, Infinity) and sign(exponent) == 0:
        return ONE
    return _fractional_power(base, exponent) if isinstance(exponent, Fraction) else exp(exponent * log(base))


def _fractional_power(positive: Scalar, exponent: Fraction) -> Scalar:
    degree = exponent.denominator
    if degree in (2, 4):  # Square roots are the ones that can be compared exactly with symbols.
        return sqrt(positive) ** exponent.numerator if degree == 2 else _fractional_power(sqrt(positive), 2 * exponent)
    # Any fraction but 1 that is a q-th power has more than q bits.
    if isinstance(positive, Fraction) and degree < bit_size(positive):
        top, bottom = (int(fmpz(part).root(degree)) for part in positive.as_integer_ratio())
        if (top**degree, bottom**degree) == positive.as_integer_ratio():
            return Fraction(top, bottom) ** exponent.numerator
    if not isinstance(value := exp(exponent * log(positive)), Real) or isinstance(positive, Varying):
        return value
    inner, base = real(positive), positive if isinstance(positive, Fraction) else object()

    def height() -> Height | None:
        return inner.height.of_power(base, exponent) if inner.height else None

    return Real(value.ball, height=height, terms=lambda: value.terms, depth=value.depth)


def root(value: Operand, degree: Operand) -> Scalar:
    """An odd root of a negative number is negative.

    >>> root(-8, 3)
    Fraction(-2, 1)
    """
    if sign(degree) == 0:
        raise Undefined("no root has the degree 0")
    if sign(value) >= 0:
        return power(value, ONE / degree)
    if not _is_whole((degree + ONE) / 2):
        raise Undefined("a negative number has only odd roots")
    return -power(-value, ONE / degree)


def _is_whole(value: Scalar) -> bool:
    return not isinstance(value, Infinity) and value == math.floor(value)


def apply(function: Callable[[arb], arb], value: Operand, exactly: ScalarFunction | None = None) -> Scalar:
    """`function` of a finite `value`, for any function that python-flint can enclose.

    Given the same function on our numbers as `exactly`, its results at like arguments are known to be equal.
    """
    if not isinstance(value := _enclosed(value), Interval):
        inner = real(value)
        terms = (lambda: _terms_of(exactly, inner)) if exactly else None
        return Real(lambda bits: function(inner.ball(bits)), terms=terms, depth=inner.depth + 1)
    if isinstance(value.low, Fraction) and isinstance(value.high, Fraction):
        with precision(FIRST_BITS):
            image = function(real(value.low).ball(FIRST_BITS).union(real(value.high).ball(FIRST_BITS)))
        if image.is_finite():
            return Interval(*ends_of(image))
    return Interval(-INF, INF)


def _terms_of(function: ScalarFunction, inner: Real) -> Terms:
    """The terms of function(inner). They are a plain fraction if both the argument and the result prove rational."""
    if (known := constant_in(inner.terms)) is not None and isinstance(value := function(from_flint(known)), Fraction):
        return real(value).terms
    return call(function, inner.terms, is_root=function is sqrt)


def _enclosed(value: Operand) -> Scalar:
    return value.enclosed() if isinstance(value, Varying) else _plain(value)


def _plain(value: Operand) -> Scalar:
    if isinstance(value, Undefined):
        value.spread()
    return Fraction(value) if isinstance(value, int) else value


def _pi(_: Scalar) -> Scalar:
    """Every atom in a number's terms is a function's value, so π is given a constant function."""
    return PI


PI = Real(lambda _: arb.pi(), terms=lambda: call(_pi, {}))
E = real(exp(ONE))
