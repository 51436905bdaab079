"""What a case says about how its answers are rounded. Nothing here applies unless the case states it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

from verifier.exact import Real, limits
from verifier.exact.numbers.digits import magnitude
from verifier.exact.numbers.rationals import Digits
from verifier.values import kinds
from verifier.values.errors import at

KEYS = ("decimals", "places", "digits", "spread")
FLOAT_DIGITS = 12
"""How many significant digits of a float count, where a student has pasted one."""
_STUDENT_PLACES = 2
"""How many decimal places a student's rounding has to show, unless the case says otherwise."""
SMALL = Fraction(1, 100)
"""A student's value below this needs two significant digits, however few places the case asks for."""


def needed_unit(actual: Fraction | Real, places: int) -> Fraction:
    """The worth of the last digit that a student has to give of this value."""
    unit = Fraction(1, 10**places)
    return min(unit, Fraction(10) ** (magnitude(actual) - 1)) if 0 < abs(actual) < SMALL else unit


@dataclass(frozen=True)
class Precision:
    decimals_are_rounded: bool = False
    places: int | None = None
    """How many decimal places a rounding has to show."""
    digits: int | None = None
    """How many significant digits of a longer decimal are compared."""
    spread: str = "sample"
    has_spread: bool = False
    """Whether the case states `spread` itself."""
    wholes_are_decimals: bool = False
    """Whether a whole number stands for a decimal, and so may be a rounding like one."""
    pairs_are_intervals: bool = False
    """Whether `c ± h` gives the two ends of any pair, as it does for a student."""

    @classmethod
    def read(cls, keys: Mapping[str, object]) -> "Precision":
        def count(key: str, least: int) -> int | None:
            with at(key):
                limits.INPUT_EXPONENT.check(number := kinds.integer(least)(keys.get(key, least)))
            return number if key in keys else None

        def word(key: str, *words: str) -> str:
            with at(key):
                return kinds.Choice(*words)(keys.get(key, words[0]))

        is_rounded = word("decimals", "exact", "rounded") == "rounded"
        spread = word("spread", "sample", "population", "error")
        return cls(is_rounded, count("places", 0), count("digits", 1), spread, "spread" in keys)

    def in_class(self) -> "Precision":
        """The rules for a student, who need not claim a rounding with `~`, but has to show enough of it."""
        places = _STUDENT_PLACES if self.places is None else self.places
        return replace(
            self,
            decimals_are_rounded=True,
            places=places,
            digits=self.digits or FLOAT_DIGITS,
            pairs_are_intervals=not self.has_spread,
        )

    def float_unit(self, typed: Digits) -> Fraction | None:
        """The worth of the last digit that is compared, if the decimal has more than `digits`."""
        if self.digits is None or abs(typed.value) < typed.unit * 10**self.digits:
            return None
        return Fraction(10) ** (magnitude(typed.value) - self.digits + 1)

    def is_too_coarse(self, unit: Fraction) -> bool:
        return self.places is not None and unit * 10**self.places > 1
