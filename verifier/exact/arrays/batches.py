"""Arithmetic on all the entries of a long vector at once, with no gcd taken per entry."""

import math
import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any, NoReturn, TypeAlias

import numpy as np

Array: TypeAlias = np.ndarray[Any, Any]
Integers: TypeAlias = Any
"""A numpy array of Python ints, or one int that stands for such an array."""


def _decline(*_: object) -> NoReturn:
    raise TypeError("this needs one entry at a time")


class Wholes:
    """A comparison or floor of each entry. It computes with a batch alone, since `True / 3` would be no fraction."""

    def __init__(self, tops: Array) -> None:
        self.tops, self.bottoms = tops, 1

    __bool__ = __eq__ = __ne__ = _decline


def _comparison(relation: Callable[[Integers, int], Array]) -> Callable[["Batch", object], Wholes]:
    return lambda batch, other: Wholes(relation((batch - other).tops, 0).astype(int).astype(object))


class Batch:
    """What `each` hands to a formula in place of one entry. Denominators are positive, and nothing is in lowest terms.

    Anything that needs one particular entry, such as `if`, raises TypeError.
    """

    def __init__(self, tops: Integers, bottoms: Integers) -> None:
        self.tops, self.bottoms = tops, bottoms

    def __add__(self, operand: object) -> "Batch":
        other = _batch(operand)
        if isinstance(self.bottoms, int) and isinstance(other.bottoms, int):
            common = math.lcm(self.bottoms, other.bottoms)
            return Batch(
                _times(self.tops, common // self.bottoms) + _times(other.tops, common // other.bottoms), common
            )
        tops = _times(self.tops, other.bottoms) + _times(other.tops, self.bottoms)
        return Batch(tops, _times(self.bottoms, other.bottoms))

    def __mul__(self, operand: object) -> "Batch":
        other = _batch(operand)
        return Batch(_times(self.tops, other.tops), _times(self.bottoms, other.bottoms))

    def __truediv__(self, other: object) -> "Batch":
        if isinstance(other, int | Fraction):
            return self * (1 / Fraction(other))
        divisor = _batch(other)
        if (least := divisor.tops.min()) <= 0 and not divisor.tops.all():
            raise ZeroDivisionError("division by zero")
        is_shared = isinstance(self.bottoms, int) and isinstance(divisor.bottoms, int)
        common = math.gcd(self.bottoms, divisor.bottoms) if is_shared else 1
        tops, bottoms = _times(self.tops, divisor.bottoms // common), _times(divisor.tops, self.bottoms // common)
        return Batch(tops, bottoms) if least > 0 else Batch(tops * np.sign(bottoms), abs(bottoms))

    def __rtruediv__(self, other: object) -> "Batch":
        return (self * 0 + other) / self

    def __neg__(self) -> "Batch":
        return Batch(-self.tops, self.bottoms)

    def __abs__(self) -> "Batch":
        return Batch(abs(self.tops), self.bottoms)

    def __floor__(self) -> Wholes:
        return Wholes(self.tops // self.bottoms)

    def __ceil__(self) -> Wholes:
        return Wholes(-(-self.tops // self.bottoms))

    def __sub__(self, other: object) -> "Batch":
        return self + -_batch(other)

    def __rsub__(self, other: object) -> "Batch":
        return -self + other

    def __pow__(self, exponent: int) -> "Batch":
        power = operator.index(exponent)
        return Batch(self.tops**power, self.bottoms**power) if power >= 0 else (1 / self) ** -power

    __radd__, __rmul__, __bool__ = __add__, __mul__, _decline
    __lt__, __le__, __gt__, __ge__ = map(_comparison, (operator.lt, operator.le, operator.gt, operator.ge))
    __eq__, __ne__ = _comparison(operator.eq), _comparison(operator.ne)  # type: ignore[assignment]


def _batch(value: object) -> Batch:
    if isinstance(value, int | Fraction):
        return Batch(value.numerator, value.denominator)
    return Batch(value.tops, value.bottoms) if isinstance(value, Batch | Wholes) else _decline()


def _times(left: Integers, right: Integers) -> Integers:
    return left if isinstance(right, int) and right == 1 else left * right
