"""Infinity and the undefined value, and the operators that every number type besides Fraction shares."""

import math
import numbers
from abc import ABC, abstractmethod
from fractions import Fraction
from typing import Any, NoReturn, cast

from verifier.exact.rationals import rational


class Undefined(Exception):
    """A result that has no value, with the reason. Arithmetic on it raises it, so it spreads to what follows."""

    def __init__(self, reason: str, *details: object) -> None:
        super().__init__(reason, *details)
        self.reason, self.details = reason, details

    def __str__(self) -> str:
        return self.reason.format(*self.details)

    def __repr__(self) -> str:
        return f"Undefined({str(self)!r})"

    def spread(self, *_: object) -> NoReturn:
        raise self.with_traceback(None)

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = spread
    __neg__ = __abs__ = __pow__ = __lt__ = __le__ = __gt__ = __ge__ = spread


def undefined_entry(reason: str, *details: object) -> Fraction:
    """Stands in a vector for one entry that has no value."""
    return cast(Fraction, Undefined(reason, *details))


class Signed(ABC):
    """A number that is ordered by the signs of differences."""

    @abstractmethod
    def sign(self) -> int: ...

    @abstractmethod
    def __add__(self, other: Any) -> Any: ...

    @abstractmethod
    def __mul__(self, other: Any) -> Any: ...

    @abstractmethod
    def reciprocal(self) -> Any: ...

    def compare(self, other: Any) -> int:
        return 0 if other is self else sign(self - _from_float(other))

    def __radd__(self, other: Any) -> Any:
        return self + other

    def __rmul__(self, other: Any) -> Any:
        return self * other

    def __neg__(self) -> Any:
        return self * -1

    def __sub__(self, other: Any) -> Any:
        return self + -other

    def __rsub__(self, other: Any) -> Any:
        return -self + other

    def __truediv__(self, other: Any) -> Any:
        return self * (Fraction(1) / other)

    def __rtruediv__(self, other: Any) -> Any:
        return self.reciprocal() * other

    def __pow__(self, exponent: int) -> Any:
        if exponent < 0:
            return self.reciprocal() ** -exponent
        if exponent <= 1:
            return self if exponent else Fraction(1)
        root = self ** (exponent // 2)
        return root * root * self if exponent % 2 else root * root

    def __abs__(self) -> Any:
        return -self if self.sign() < 0 else self

    def __bool__(self) -> bool:
        return self.sign() != 0

    def __eq__(self, other: object) -> bool:
        return isinstance(other, numbers.Real | Signed) and self.compare(other) == 0

    def __lt__(self, other: Any) -> bool:
        return self.compare(other) < 0

    def __le__(self, other: Any) -> bool:
        return self.compare(other) <= 0

    def __gt__(self, other: Any) -> bool:
        return self.compare(other) > 0

    def __ge__(self, other: Any) -> bool:
        return self.compare(other) >= 0


def _from_float(value: Any) -> Any:
    """Users of the Python API compare results with floats, which are read as everywhere else."""
    if isinstance(value, Fraction | int | Signed | Undefined):
        return value
    return Infinity(1 if value > 0 else -1) if math.isinf(value) else rational(value)


def sign(value: Fraction | int | Signed) -> int:
    return value.sign() if isinstance(value, Signed) else (value > 0) - (value < 0)


class Infinity(Signed):
    """+∞ or −∞."""

    def __init__(self, direction: int, reason: str = "") -> None:
        self.direction, self.reason = direction, reason

    def sign(self) -> int:
        return self.direction

    def compare(self, other: Any) -> int:
        other = _from_float(other)
        return 0 if isinstance(other, Infinity) and other.direction == self.direction else super().compare(other)

    def __add__(self, other: Any) -> Any:
        if isinstance(other, Undefined):
            other.spread()
        if isinstance(other, Infinity) and other.direction != self.direction:
            raise Undefined("infinity minus infinity has no value")
        return self

    def __mul__(self, other: Any) -> Any:
        if not (direction := self.direction * sign(other)):
            raise Undefined("zero times infinity has no value")
        return Infinity(direction)

    def reciprocal(self) -> Fraction:
        return Fraction(0)

    def __hash__(self) -> int:
        return hash(float(self))

    def __float__(self) -> float:
        return self.direction * math.inf

    def __repr__(self) -> str:
        return "inf" if self.direction > 0 else "-inf"


def infinite(reason: str = "") -> Fraction:
    """+∞, with the reason that a worked solution gives for it."""
    return cast(Fraction, Infinity(1, reason))


INF = infinite()
