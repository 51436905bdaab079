"""What an answer states: single values, each with the place to which it was written."""

from dataclasses import dataclass
from fractions import Fraction

from verifier.exact import Value, is_vector
from verifier.exact.numbers.rationals import Digits
from verifier.expressions import Node, Unreadable
from verifier.expressions.terms import Term
from verifier.reading.precision import Precision


@dataclass(frozen=True)
class Entry:
    """One stated value. `unit` is the worth of its last place, if it is a decimal or claims a rounding."""

    value: Value
    unit: Fraction | None = None
    claims_rounding: bool = False
    node: Node | None = None
    is_too_coarse: bool = False
    """Whether it shows fewer places than the case asks of a rounding."""

    @classmethod
    def of_digits(
        cls, digits: Digits, is_decimal: bool, claims_rounding: bool, precision: Precision, node: Node | None
    ) -> "Entry":
        if is_decimal and (unit := precision.float_unit(digits)):
            return cls(digits.value, unit, True, node, precision.is_too_coarse(unit))
        claims_rounding = claims_rounding or (
            precision.decimals_are_rounded and (is_decimal or precision.wholes_are_decimals)
        )
        # A rounding such as ~0e9 shows no digit, and would fit almost any value.
        if claims_rounding and digits.value == 0 and digits.unit > 1:
            start = node.start if node else 0
            raise Unreadable("this rounding has no significant digit; write the leading digits of the value", start)
        unit = digits.unit if claims_rounding or is_decimal else None
        return cls(digits.value, unit, claims_rounding, node, precision.is_too_coarse(digits.unit))


@dataclass(frozen=True)
class StatedWorking:
    """A part of an answer that has yet to be evaluated."""

    term: Term
    node: Node | None = None


Reading = Entry | tuple["Reading", ...]
Stated = Entry | StatedWorking | tuple["Stated", ...]


def as_reading(value: Value) -> Reading:
    return tuple(map(as_reading, value)) if is_vector(value) else Entry(value)


def entries_of(reading: Reading) -> list[Entry]:
    return [reading] if isinstance(reading, Entry) else [entry for part in reading for entry in entries_of(part)]


def value_of(reading: Reading) -> Value:
    return reading.value if isinstance(reading, Entry) else tuple(map(value_of, reading))
