"""Fractions: every conversion to them from text and from other types of number, and a few helpers."""

import math
import numbers
import re
import sys
from decimal import Decimal
from fractions import Fraction
from typing import NamedTuple, SupportsFloat

from flint import fmpq

from verifier.exact import limits
from verifier.exact.limits import Limit

ZERO, HALF, ONE = Fraction(0), Fraction(1, 2), Fraction(1)

_DECIMAL = re.compile(r"([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([+-]?\d+))?\s*(%?)", re.ASCII)
_RATIO = re.compile(r"([+-]?\d+)\s*/\s*(\d+)", re.ASCII)
_SHORT_INTEGER = 20
"""A text of fewer digits, and nothing else, is read without the regular expressions."""


class Digits(NamedTuple):
    """A decimal as it was typed: its value, and the worth of its last place."""

    value: Fraction
    unit: Fraction


def read_digits(text: str, exponents: Limit = limits.EXPONENT) -> Digits | None:
    """Read `0.10`, `1e-7` or `24%`. None if the text is anything else."""
    if not (match := _DECIMAL.fullmatch(text)):
        return None
    digits, power = _digits_and_power(match, exponents)
    return Digits(_scaled(digits, power), _scaled(1, power))


def _digits_and_power(decimal: re.Match[str], exponents: Limit) -> tuple[int, int]:
    sign, whole, places, exponent, percent = decimal.groups("")
    power = _integer(exponent) if exponent else 0
    exponents.check(abs(power))
    return _integer(sign + whole + places), power - len(places) - 2 * len(percent)


def _scaled(digits: int, power: int) -> Fraction:
    return Fraction(digits, 10**-power) if power < 0 else Fraction(digits * 10**power)


def read_literal(text: str) -> Fraction | None:
    """Read a decimal, a percentage or a ratio of integers. None if the text is anything else."""
    if len(text) < _SHORT_INTEGER and text.isdecimal() and text.isascii():
        return Fraction(int(text))
    if decimal := _DECIMAL.fullmatch(text):
        return _scaled(*_digits_and_power(decimal, limits.INPUT_EXPONENT))
    if (ratio := _RATIO.fullmatch(text)) and (denominator := _integer(ratio[2])):
        return Fraction(_integer(ratio[1]), denominator)
    return None


def _integer(text: str) -> int:
    if len(text) < sys.int_info.str_digits_check_threshold:  # Python may be set to refuse a longer text.
        return int(text)
    limits.DIGITS.check(len(text))
    return int(Decimal(text))


def rational(value: object) -> Fraction:
    """The exact value of an int, Fraction, Decimal, string, or numpy or sympy number.

    A float is read as the decimal it prints as, so 0.1 is 1/10. See `binary_value` for the other reading.

    >>> rational(0.1), rational("24%")
    (Fraction(1, 10), Fraction(6, 25))
    """
    if type(value).__name__ == "timedelta64":  # numpy counts it among its integers, whatever its unit
        raise ValueError(f"{value!r} is a duration, not a number")
    if isinstance(value, numbers.Rational):
        return Fraction(int(value.numerator), int(value.denominator))  # numpy's integers overflow
    if isinstance(value, str | Decimal | numbers.Real) and (read := read_literal(str(value).strip())) is not None:
        return read
    raise ValueError(f"{value!r} is not a finite number")


def binary_value(value: SupportsFloat) -> Fraction:
    """What a float really holds: for 0.1, that is 3602879701896397/36028797018963968."""
    return Fraction(float(value))


@numbers.Rational.register
class _LowestTerms(NamedTuple):
    """Fraction copies a Rational as it stands. Given two ints, it would take their gcd again, which is slow."""

    numerator: int
    denominator: int


def from_flint(value: fmpq) -> Fraction:
    """A python-flint or sympy ground-type rational, which neither compares nor hashes like a Fraction."""
    return Fraction(_LowestTerms(int(value.numerator), int(value.denominator)))  # type: ignore[call-overload, no-any-return]


def to_flint(value: Fraction | int) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def sum_in_pairs(terms: list[fmpq]) -> fmpq:
    """The sum, taken by adding neighbours in rounds, so that few of the additions are of long fractions."""
    while len(terms) > 1:
        terms = [sum(terms[i : i + 2], fmpq(0)) for i in range(0, len(terms), 2)]
    return terms[0]


def simplest_between(low: Fraction, high: Fraction | None) -> Fraction:
    """The fraction of least denominator strictly between `low` and `high` (None: no upper end)."""
    if high is not None and high <= 0:
        return -simplest_between(-high, -low)
    if low < 0:
        return ZERO
    # While no whole number lies between the ends, they share the next term of their continued fractions.
    wholes = []
    while high is not None and (whole := math.floor(low)) + 1 >= high:
        wholes.append(whole)
        low, high = 1 / (high - whole), (None if low == whole else 1 / (low - whole))
    simplest = Fraction(math.floor(low) + 1)
    for whole in reversed(wholes):
        simplest = whole + 1 / simplest
    return simplest


def bit_size(value: Fraction) -> int:
    return value.numerator.bit_length() + value.denominator.bit_length()
