"""The digits of a number: in full, or as a right rounding."""

import math
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction

from flint import arb

from verifier.exact.limits import Undecided
from verifier.exact.numbers.rationals import bit_size, to_flint
from verifier.exact.numbers.reals import ROUGH_BITS, Real, rounded
from verifier.exact.numbers.scalars import Scalar

LONG_BITS = 200
"""A fraction longer than this (about 60 digits) is shown to people as a marked decimal."""
_MOST_SHIFT = 10_000
"""The largest binary exponent of a ball whose ends are written out as whole numbers to read their digits."""
_LEAST_PLAIN_POWER = -6
"""A number whose leading digit is worth a lower power of ten is written with an exponent."""


def fraction_text(value: Fraction | int) -> str:
    return str(to_flint(value))  # str() of an int stops at 4,300 digits


def decimal_places(value: Fraction) -> int | None:
    """How many places write the value exactly, or None if its decimal never ends."""
    twos = (value.denominator & -value.denominator).bit_length() - 1
    rest = value.denominator >> twos
    fives = round(math.log(rest, 5))
    return max(twos, fives) if 5**fives == rest else None


def decimal_text(value: Scalar, places: int) -> str:
    """The value rounded to so many places."""
    unit = Fraction(1, 10**places)
    sign, digits, _ = Decimal(int(rounded(value, unit) / unit)).as_tuple()
    return f"{Decimal((sign, digits, -places)):f}"


def magnitude(value: Scalar) -> int:
    """The power of ten of a nonzero value's leading digit."""
    near = value
    if isinstance(value, Real):
        bits = ROUGH_BITS
        while math.prod(ends := value.enclosure(bits)) <= 0:
            bits *= 4
        near = ends[0]
        if (power := magnitude(near)) == magnitude(ends[1]):
            return power
    power = math.floor(math.log10(abs(near.numerator)) - math.log10(near.denominator))
    while abs(value) < Fraction(10) ** power:
        power -= 1
    while abs(value) >= Fraction(10) ** (power + 1):
        power += 1
    return power


def significant_text(value: Scalar, digits: int) -> str:
    """The value rounded to so many significant digits."""
    if isinstance(value, Fraction) and value:
        return _significant(value.numerator, value.denominator, digits)
    if isinstance(value, Real) and (text := certain_digits(value.ball(ROUGH_BITS), digits)):
        return text
    if value == 0:
        return "0"
    power = magnitude(value)
    return _written(int(rounded(value / Fraction(10) ** (power - digits + 1), Fraction(1))), power, digits)


def certain_digits(ball: arb, digits: int) -> str | None:
    """The rounding that both ends of a ball have, if they have the same one."""
    if not ball.is_finite() or ball.rel_accuracy_bits() < 3 * digits:  # a digit takes more than 3 bits
        return None
    middle, middle_power = map(int, ball.mid().man_exp())
    radius, radius_power = map(int, ball.rad().man_exp())
    if middle == 0 or max(abs(middle_power), -radius_power) > _MOST_SHIFT:
        return None
    least = min(middle_power, radius_power, 0)
    middle, radius = middle << (middle_power - least), radius << (radius_power - least)
    low, high = (_significant(end, 1 << -least, digits) for end in (middle - radius, middle + radius))
    return low if low == high else None


def _significant(top: int, bottom: int, digits: int) -> str:
    """top/bottom, rounded. Floats guess the leading digit's power from above, and whole numbers then lower it."""
    power = math.floor(math.log10(abs(top)) - math.log10(bottom)) + 1
    while True:
        shift = digits - 1 - power
        scaled, unit = (abs(top) * 10**shift, bottom) if shift > 0 else (abs(top), bottom * 10**-shift)
        if scaled >= unit * 10 ** (digits - 1):
            whole = (2 * scaled + unit) // (2 * unit)
            return _written(-whole if top < 0 else whole, power, digits)
        power -= 1


def _written(whole: int, power: int, digits: int) -> str:
    """The text of the number whose significant digits are those of `whole`, with the first worth 10^power."""
    if _LEAST_PLAIN_POWER <= power < digits:
        return f"{Decimal(f'{whole}e{power - digits + 1}'):f}"
    return f"{Decimal(f'{whole}e{1 - digits}'):f}e{power}"


def leading_digits(value: Scalar, most: int) -> str:
    """The value to `most` significant digits, or to fewer if that many cannot be certified."""
    for digits in range(most, 4, -4):
        with suppress(Undecided):
            return significant_text(value, digits)
    return significant_text(value, min(most, 4))


def is_long(value: object, bits: int = LONG_BITS) -> bool:
    return isinstance(value, Real) or (isinstance(value, Fraction) and bit_size(value) > bits)
