"""Arithmetic on all the entries of a long vector at once, with no gcd taken per entry."""

import math
import operator
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any, NoReturn, TypeAlias, TypeVar

import numpy as np

from verifier.exact.arrays.floats import Array, Rough, quietly, quotient
from verifier.exact.arrays.sequences import HasFloats

T = TypeVar("T")
Integers: TypeAlias = Any
"""A numpy array of machine integers or of Python's, or one int that stands for such an array."""

INT64_END = 2**63
"""A machine integer is smaller than this in size. As the bound for `roomy`, it asks for Python's integers."""


def integers(values: Sequence[int]) -> Array:
    """Machine integers, if they fit with room for a change of sign."""
    with suppress(OverflowError):
        if largest(narrow := np.array(values, dtype=np.int64)) < INT64_END:
            return narrow
    return np.fromiter(values, dtype=object, count=len(values))


def largest(values: Integers) -> int:
    return abs(values) if isinstance(values, int) else max(int(values.max(initial=0)), -int(values.min(initial=0)))


def roomy(values: Integers, bound: int) -> Integers:
    """The same integers, in a form that can hold results up to this size."""
    return values if bound < INT64_END or isinstance(values, int) else values.astype(object, copy=False)


def _combined(
    operation: Callable[[Any, Any], Any], left: Integers, right: Integers, bound: Callable[[int, int], int]
) -> Integers:
    """numpy wraps around on overflow, so the operands are widened if `bound` of their sizes would not fit."""
    if all(isinstance(side, int) or side.dtype != object for side in (left, right)):
        sizes = largest(left), largest(right)
        left, right = (roomy(side, max(bound(*sizes), *sizes)) for side in (left, right))
    return operation(left, right)


def times(left: Integers, right: Integers) -> Integers:
    return left if isinstance(right, int) and right == 1 else _combined(operator.mul, left, right, operator.mul)


def _plus(left: Integers, right: Integers) -> Integers:
    return _combined(operator.add, left, right, operator.add)


def _floored(tops: Integers, bottoms: Integers) -> Integers:
    return _combined(operator.floordiv, tops, bottoms, max)


def _exactly(method: Callable[["Batch", object], T]) -> Callable[["Batch", object], T]:
    """If the other operand is in floats, the method returns `NotImplemented`, so that Python asks `Rough` instead."""
    return lambda batch, other: NotImplemented if isinstance(other, Rough) else method(batch, other)


def _decline(*_: object) -> NoReturn:
    raise TypeError("this needs one entry at a time")


class Wholes(HasFloats):
    """A comparison or floor of each entry. Only a batch may compute with it, since `True / 3` would be a float."""

    def __init__(self, tops: Array) -> None:
        self.tops, self.bottoms = tops, 1
        self.parts = self.tops, self.bottoms

    @property
    def rough(self) -> Rough:
        return Batch(*self.parts).rough

    __bool__ = __eq__ = __ne__ = _decline


def _comparison(relation: Callable[[Integers, int], Array]) -> Callable[["Batch", object], Wholes]:
    return _exactly(lambda batch, other: Wholes(relation((batch - other).tops, 0).astype(np.int64)))


class Batch(HasFloats):
    """What `each` hands to a formula in place of one entry. Denominators are positive, and nothing is in lowest terms.

    Anything that needs one particular entry, such as `if`, raises TypeError.
    """

    def __init__(self, tops: Integers, bottoms: Integers) -> None:
        self.tops, self.bottoms = tops, bottoms
        self.parts = tops, bottoms
        self.is_shared = isinstance(bottoms, int)

    def __getitem__(self, rows: Array | slice) -> "Batch":
        return Batch(self.tops[rows], self.bottoms if self.is_shared else self.bottoms[rows])

    __iter__ = None

    @property
    def is_narrow(self) -> bool:
        return all(isinstance(part, int) or part.dtype != object for part in self.parts)

    @property
    def bits(self) -> int:
        top, bottom = (largest(part).bit_length() for part in self.parts)
        return max(top, bottom) if self.is_shared else top + bottom

    @property
    @quietly
    def rough(self) -> Rough:
        if self.is_narrow and largest(self.bottoms) < INT64_END:
            # Both integers are rounded to floats, and so is their quotient. A fourth unit covers the errors' products.
            return Rough.rounded(self.tops / self.bottoms, roundings=4)
        tops, bottoms = (roomy(part, INT64_END) for part in self.parts)
        try:
            return Rough.rounded((tops / bottoms).astype(float))
        except OverflowError:
            return Rough.rounded(np.frompyfunc(quotient, 2, 1)(tops, bottoms).astype(float))

    def replaced(self, rows: Array, other: "Batch") -> "Batch":
        """With the other's entries in the rows that a mask picks."""

        def chosen(new: Integers, old: Integers) -> Integers:
            return np.where(rows, *(integers([x]) if isinstance(x, int) else x for x in (new, old)))

        return Batch(chosen(other.tops, self.tops), chosen(other.bottoms, self.bottoms))

    def keys(self) -> Integers:
        """Integers in the same order as the entries, equal only where the entries are."""
        if self.is_shared:
            return self.tops
        # With denominators up to b, unequal fractions differ by at least 1/b², so times b² they have different floors.
        return _floored(times(self.tops, largest(self.bottoms) ** 2), self.bottoms)

    @_exactly
    def __add__(self, operand: object) -> "Batch":
        other = _batch(operand)
        if isinstance(self.bottoms, int) and isinstance(other.bottoms, int):
            common = math.lcm(self.bottoms, other.bottoms)
            return Batch(
                _plus(times(self.tops, common // self.bottoms), times(other.tops, common // other.bottoms)), common
            )
        tops = _plus(times(self.tops, other.bottoms), times(other.tops, self.bottoms))
        return Batch(tops, times(self.bottoms, other.bottoms))

    @_exactly
    def __mul__(self, operand: object) -> "Batch":
        other = _batch(operand)
        return Batch(times(self.tops, other.tops), times(self.bottoms, other.bottoms))

    @_exactly
    def __truediv__(self, other: object) -> "Batch":
        if isinstance(other, int | Fraction):
            return self * (1 / Fraction(other))
        divisor = _batch(other)
        if (least := divisor.tops.min()) <= 0 and not divisor.tops.all():
            raise ZeroDivisionError("division by zero")
        is_shared = isinstance(self.bottoms, int) and isinstance(divisor.bottoms, int)
        common = math.gcd(self.bottoms, divisor.bottoms) if is_shared else 1
        tops, bottoms = times(self.tops, divisor.bottoms // common), times(divisor.tops, self.bottoms // common)
        return Batch(tops, bottoms) if least > 0 else Batch(tops * np.sign(bottoms), abs(bottoms))

    def __rtruediv__(self, other: object) -> "Batch":
        return (self * 0 + other) / self

    def __neg__(self) -> "Batch":
        return Batch(-self.tops, self.bottoms)

    def __abs__(self) -> "Batch":
        return Batch(abs(self.tops), self.bottoms)

    def __floor__(self) -> Wholes:
        return Wholes(_floored(self.tops, self.bottoms))

    def __ceil__(self) -> Wholes:
        return Wholes(-_floored(-self.tops, self.bottoms))

    @_exactly
    def __sub__(self, other: object) -> "Batch":
        return self + -_batch(other)

    def __rsub__(self, other: object) -> "Batch":
        return -self + other

    def __pow__(self, exponent: int) -> "Batch":
        if (power := operator.index(exponent)) < 0:
            return (1 / self) ** -power
        bound = 2 ** min(self.bits * power, 63) if self.is_narrow else INT64_END
        return Batch(*(roomy(part, bound) ** power for part in self.parts))

    __radd__, __rmul__ = __add__, __mul__
    __bool__ = _decline
    __lt__, __le__, __gt__, __ge__ = map(_comparison, (operator.lt, operator.le, operator.gt, operator.ge))
    __eq__, __ne__ = _comparison(operator.eq), _comparison(operator.ne)  # type: ignore[assignment]


def _batch(value: object) -> Batch:
    if isinstance(value, int | Fraction):
        return Batch(value.numerator, value.denominator)
    return Batch(value.tops, value.bottoms) if isinstance(value, Batch | Wholes) else _decline()
