"""The kinds of single value. All have the operators of `Fraction`, so one formula serves them all."""

from __future__ import annotations

import math
import numbers
from abc import ABC, abstractmethod
from collections.abc import Mapping
from fractions import Fraction
from typing import NoReturn

from verifier.exact.limits import Undecided
from verifier.exact.numbers.rationals import ONE, ZERO, rational
from verifier.messages import Explained


class Signed(ABC):
    """A number that is no `Fraction`, and is ordered by the signs of differences."""

    @abstractmethod
    def sign(self) -> int: ...

    @abstractmethod
    def __add__(self, other: Operand) -> Scalar: ...

    @abstractmethod
    def __mul__(self, other: Operand) -> Scalar: ...

    @abstractmethod
    def reciprocal(self) -> Scalar: ...

    def compare(self, other: Operand | float) -> int:
        return 0 if other is self else sign(self - _from_float(other))

    def __radd__(self, other: Operand) -> Scalar:
        return self + other

    def __rmul__(self, other: Operand) -> Scalar:
        return self * other

    def __neg__(self) -> Scalar:
        return self * -1

    def __sub__(self, other: Operand) -> Scalar:
        return self + -other

    def __rsub__(self, other: Operand) -> Scalar:
        return -self + other

    def __truediv__(self, other: Operand) -> Scalar:
        return self * (ONE / other)

    def __rtruediv__(self, other: Operand) -> Scalar:
        return self.reciprocal() * other

    def __pow__(self, exponent: int) -> Scalar:
        if exponent < 0:
            return self.reciprocal() ** -exponent
        if exponent <= 1:
            return self if exponent else ONE
        root = self ** (exponent // 2)
        return root * root * self if exponent % 2 else root * root

    def __abs__(self) -> Scalar:
        return -self if self.sign() < 0 else self

    def __bool__(self) -> bool:
        return self.sign() != 0

    def __eq__(self, other: object) -> bool:
        is_number = isinstance(other, numbers.Real | Signed) and not isinstance(other, Undefined)
        return is_number and not self.compare(_from_float(other))

    def __lt__(self, other: Operand | float) -> bool:
        return self.compare(other) < 0

    def __le__(self, other: Operand | float) -> bool:
        return self.compare(other) <= 0

    def __gt__(self, other: Operand | float) -> bool:
        return self.compare(other) > 0

    def __ge__(self, other: Operand | float) -> bool:
        return self.compare(other) >= 0

    def _digits(self) -> int:
        """Stands in for every operation that needs the value as a fraction."""
        raise Undecided("a step groups, counts or rounds by a value that is irrational or depends on a symbol")

    __hash__ = __floor__ = __ceil__ = __int__ = _digits
    numerator = denominator = property(_digits)

    def __float__(self) -> float:
        return self._digits()


Scalar = Fraction | Signed
"""A `Fraction`, or else `Real`, `Infinity`, `Undefined`, or `Varying` with the symbols."""

Operand = Scalar | int


def _from_float(value: object) -> Operand:
    """Users of the Python API compare results with floats, which are read as everywhere else."""
    if isinstance(value, Fraction | int | Signed):
        return value
    return Infinity(1 if value == math.inf else -1) if value in (math.inf, -math.inf) else rational(value)


def as_fraction(value: Operand) -> Fraction:
    """For work that only fractions allow. Raises `Undecided` for an irrational or a symbol."""
    return value if type(value) is Fraction else Fraction(value.numerator, value.denominator)


def sign(value: Operand) -> int:
    return value.sign() if isinstance(value, Signed) else (value > 0) - (value < 0)


class Undefined(Explained, Signed):
    """A result that has no value, with the reason. Any use of it raises it, so it spreads to what follows.

    >>> bool(Undefined("the matrix is singular"))
    Traceback (most recent call last):
    verifier.exact.numbers.scalars.Undefined: the matrix is singular
    """

    def spread(self, *_: object) -> NoReturn:
        raise Undefined(self.message)

    sign = reciprocal = __add__ = __mul__ = __pow__ = spread
    _digits = __floor__ = __ceil__ = __int__ = spread
    numerator = denominator = property(spread)
    __eq__, __hash__ = object.__eq__, object.__hash__

    def __bool__(self) -> bool:
        # Once raised it is an exception, and the traceback module asks an exception whether it is true.
        return self.__traceback__ is not None or self.spread()

    def __repr__(self) -> str:
        return f"Undefined({str(self)!r})"


class Infinity(Signed):
    """+∞ or −∞."""

    def __init__(self, direction: int, reason: str = "") -> None:
        self.direction, self.reason = direction, reason

    def sign(self) -> int:
        return self.direction

    def compare(self, other: Operand | float) -> int:
        other = _from_float(other)
        return 0 if isinstance(other, Infinity) and other.direction == self.direction else super().compare(other)

    def __add__(self, other: Operand) -> Scalar:
        if isinstance(other, Undefined):
            other.spread()
        if isinstance(other, Infinity) and other.direction != self.direction:
            raise Undefined("infinity minus infinity has no value")
        return self

    def __mul__(self, other: Operand) -> Scalar:
        if not (direction := self.direction * sign(other)):
            raise Undefined("zero times infinity has no value")
        return Infinity(direction)

    def reciprocal(self) -> Scalar:
        return ZERO

    def __hash__(self) -> int:
        return hash(float(self))

    def __float__(self) -> float:
        return self.direction * math.inf

    def __repr__(self) -> str:
        return "inf" if self.direction > 0 else "-inf"


def infinite(reason: str = "") -> Infinity:
    """+∞, with the reason that a worked solution gives for it."""
    return Infinity(1, reason)


INF = infinite()


class Varying(Signed):
    """A number that depends on the symbols, on one subregion of their range."""

    @abstractmethod
    def enclosed(self) -> Scalar:
        """An `Interval` that holds its values, or its one value if the subregion is a single point."""

    @abstractmethod
    def at(self, point: Mapping[str, Scalar]) -> Scalar: ...

    @abstractmethod
    def root_of(self, value: Scalar) -> Scalar:
        """The square root of a positive value, in the form that compares best with this number."""

    @abstractmethod
    def traced(self) -> Scalar:
        """Its bounds together with its formula, where that can be kept, even if the subregion is a single point."""

    def logarithm(self) -> Scalar | None:
        """The logarithm of this positive number, or None if the number proves to be a constant."""
        traced = self.traced()
        return traced.logarithm() if isinstance(traced, Varying) else None

    def exponential(self) -> Scalar | None:
        traced = self.traced()
        return traced.exponential() if isinstance(traced, Varying) else None
