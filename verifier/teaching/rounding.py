"""When a student's decimal shows enough of the true value to earn its points."""

import re
from fractions import Fraction

from verifier.checking.comparison import Pair, verdict_on
from verifier.exact import Real
from verifier.expressions.tree import digits_of
from verifier.reading.precision import SMALL, needed_unit
from verifier.resolving.entries import Entry, value_of

_NEAR_UNITS, _NEAR_SHARE = 3, Fraction(1, 100)
"""A near miss is off by at most so many units in the last needed place, and by at most this share."""


def is_near_enough(pair: Pair, places: int) -> bool:
    """Whether one entry is exact, or is a rounding to the places that are needed. May raise `Undecided`.

    A spreadsheet saves 0.10 as 0.1, so zeros at the end may be missing. Digits past the needed ones may be cut off.
    """
    entry, actual = pair.stated, pair.actual
    digits = digits_of(entry.node) if isinstance(entry, Entry) and entry.node else None
    if digits is None or not isinstance(actual, Fraction | Real) or actual == 0:
        return verdict_on(entry, actual).passes
    assert isinstance(entry, Entry)
    needed = needed_unit(actual, places)
    unit, beyond = min(needed, entry.unit or needed), (actual - digits.value) * (-1 if actual < 0 else 1)
    return digits.value != 0 and (abs(beyond) <= unit / 2 or (unit < needed and 0 < beyond < unit))


def is_a_rounding(pair: Pair) -> bool:
    """Whether it is right as far as its own digits go, however few they are."""
    digits = digits_of(pair.stated.node) if isinstance(pair.stated, Entry) and pair.stated.node else None
    if not (digits and digits.value and isinstance(pair.actual, Fraction | Real)):
        return False
    return abs(pair.actual - digits.value) <= digits.unit / 2


def with_zeros(text: str, places: int) -> str:
    """`26.20` for `26.2`, which is how a spreadsheet saves it."""
    text = re.sub(r"\A[~≈\s]*([01])\s*\Z", r"\1.0", text)
    text = re.sub(r"(?<![\d.])0?\.00+[1-9](?![\d%eE])", r"\g<0>0", text)  # A small value needs two digits.
    return re.sub(r"(?<=\d\.)\d+(?![\d%eE])", lambda digits: digits[0].ljust(places, "0"), text)


def is_a_percentage(pair: Pair, places: int) -> bool:
    """Whether it is a share in percent, with the sign left off."""
    is_a_share = isinstance(pair.actual, Fraction | Real) and 0 < pair.actual <= 1
    return is_a_share and is_a_near_miss(pair, places, scale=100)


def is_a_near_miss(pair: Pair, places: int, scale: int = 1) -> bool:
    """Whether it is off only in its last digits. A single number whose digits were just cut off is plainly wrong."""
    stated, actual = value_of(pair.stated), pair.actual
    if not (isinstance(stated, Fraction | Real) and isinstance(actual, Fraction | Real)) or actual == 0:
        return False
    unit, gap = needed_unit(actual, places), abs(actual - stated / scale)
    if stated == 0 or gap <= unit / 2:
        return stated != 0
    has_no_more_places = isinstance(stated, Fraction) and stated / scale % unit == 0
    is_cut_off = not pair.positions and has_no_more_places and abs(stated / scale) < abs(actual) and gap < unit
    # A printed table or a rounded operand moves the last place a little. A small tail has only two digits to move.
    return not is_cut_off and gap <= _NEAR_UNITS * unit and (abs(actual) < SMALL or gap <= _NEAR_SHARE * abs(actual))
