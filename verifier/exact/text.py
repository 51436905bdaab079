"""Exact values as text that reads back as the same value, or as a decimal marked `~` that is a right rounding."""

import math
from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from typing import Any, TypeGuard

from verifier.exact.extended import Undefined
from verifier.exact.limits import Undecided
from verifier.exact.rationals import bit_size, rounded
from verifier.exact.reals import Real, to_flint
from verifier.exact.views import Interval

LONG_BITS = 200
"""A fraction longer than this (about 60 digits) is shown to people as a marked decimal."""


def is_vector(value: object) -> TypeGuard[Sequence[Any]]:
    return isinstance(value, Sequence) and not isinstance(value, str)


def scalars_of(value: Any) -> list[Any]:
    return [entry for part in value for entry in scalars_of(part)] if is_vector(value) else [value]


def fraction_text(value: Fraction | int) -> str:
    return str(to_flint(value))  # str() of an int stops at 4,300 digits


def decimal_places(value: Fraction) -> int | None:
    """How many places write the value exactly, or None if its decimal never ends."""
    twos = (value.denominator & -value.denominator).bit_length() - 1
    rest = value.denominator >> twos
    fives = round(math.log(rest, 5))
    return max(twos, fives) if 5**fives == rest else None


def decimal_text(value: Fraction, places: int) -> str:
    """The value rounded to so many places."""
    unit = Fraction(1, 10**places)
    sign, digits, _ = Decimal(int(rounded(value, unit) / unit)).as_tuple()
    return f"{Decimal((sign, digits, -places)):f}"


def magnitude(value: Fraction) -> int:
    """The power of ten of a nonzero value's leading digit."""
    near = value
    if isinstance(value, Real):
        bits = 128
        while math.prod(ends := value.enclosure(bits)) <= 0:
            bits *= 4
        near = ends[0]
    power = math.floor(math.log10(abs(near.numerator)) - math.log10(near.denominator))
    while abs(value) < Fraction(10) ** power:
        power -= 1
    while abs(value) >= Fraction(10) ** (power + 1):
        power += 1
    return power


def significant_text(value: Fraction, digits: int) -> str:
    """The value rounded to so many significant digits."""
    if value == 0:
        return "0"
    power = magnitude(value)
    if -7 < power < digits:
        return decimal_text(value, digits - 1 - power)
    return f"{decimal_text(value / Fraction(10) ** power, digits - 1)}e{power}"


def _leading_digits(value: Fraction, most: int) -> str:
    """As many as can be certified."""
    for digits in range(most, 4, -4):
        with suppress(Undecided):
            return significant_text(value, digits)
    return significant_text(value, min(most, 4))


def is_long(value: object, bits: int = LONG_BITS) -> bool:
    return isinstance(value, Real) or (isinstance(value, Fraction) and bit_size(value) > bits)


def scalar_text(value: Any, *, digits: int = 12, bits: int | None = LONG_BITS) -> str:
    """One value. A fraction of more than `bits` becomes a marked decimal, and with None it never does."""
    if (root := getattr(value, "root", None)) is not None:
        return "0" if root == 0 else scalar_text(root, digits=digits, bits=bits)
    if isinstance(value, Real) and value.is_rational and bits is None:
        return str(value.evaluated)
    if isinstance(value, Real) or (bits is not None and is_long(value, bits)):
        return "~" + _leading_digits(value, digits)
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int | Fraction):
        return fraction_text(value)
    return "undefined" if isinstance(value, Undefined) else str(value)


def label_text(value: object) -> str:
    """A value as it is written between the brackets of a name: a decimal where one is exact."""
    if isinstance(value, Fraction) and (places := decimal_places(value)) is not None:
        return decimal_text(value, places)
    return scalar_text(value, bits=None)


def value_text(value: Any, *, most: int | None = None, bits: int | None = LONG_BITS) -> str:
    """A value as a user would type it, with each vector cut short after `most` entries."""
    if not is_vector(value):
        return scalar_text(value, bits=bits)
    shown = range(len(value))[:most]
    entries = [value_text(value[i], most=most, bits=bits) for i in shown]
    if len(shown) < len(value):
        entries.append(f"… {len(value) - len(shown):,} more")
    is_tuple = len(value) > 1 and not isinstance(value[0], Sequence) and not isinstance(value, Interval)
    return f"({', '.join(entries)})" if is_tuple else f"[{', '.join(entries)}]"
