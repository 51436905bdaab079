"""Long vectors of irrational numbers. An entry is worked out when it is read, and a sum from all the balls at once."""

import operator
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np
from flint import arb

from verifier.exact import limits
from verifier.exact.arrays.batches import Array
from verifier.exact.arrays.columns import Column
from verifier.exact.arrays.sequences import View
from verifier.exact.numbers.functions import exp, log, sqrt
from verifier.exact.numbers.reals import FIRST_BITS, Real, precision, real
from verifier.exact.numbers.scalars import Scalar

_FUNCTIONS: dict[object, Callable[[arb], arb]] = {log: arb.log, exp: arb.exp, sqrt: arb.sqrt}
_ARITHMETIC = (operator.add, operator.sub, operator.mul, operator.truediv, operator.pow, operator.abs)


class Enclosures(View[Scalar]):
    """`enclose` gives a ball round each entry, from those of the `operands`."""

    def __init__(
        self, length: int, entry: Callable[[int], Scalar], enclose: Callable[..., Array], operands: Sequence[object]
    ) -> None:
        super().__init__(length, entry)
        self.depth: int = 1 + max(getattr(operand, "depth", 0) for operand in operands)
        limits.IRRATIONAL_DEPTH.check(self.depth)
        self._enclose, self._operands, self._balls = enclose, operands, dict[int, Array]()

    def balls(self, bits: int) -> Array:
        if bits not in self._balls:
            limits.VECTOR_BITS.check(bits * len(self))
            with precision(bits):
                self._balls[bits] = self._enclose(*(_balls_of(operand, bits) for operand in self._operands))
        return self._balls[bits]

    def total(self) -> Real:
        return Real(lambda bits: self.balls(bits).sum(), depth=self.depth)

    def take(self, rows: Sequence[int]) -> "Enclosures":
        return Enclosures(len(rows), lambda i: self[rows[i]], lambda balls: balls[rows], [self])


def _balls_of(value: Any, bits: int) -> Any:
    if isinstance(value, Enclosures):
        return value.balls(bits)
    if isinstance(value, Column):
        return np.frompyfunc(arb, 1, 1)(value.tops) / value.bottoms
    entries = value if isinstance(value, Sequence) else [value]
    return np.array([entry if type(entry) is int else real(entry).ball(bits) for entry in entries], dtype=object)


def are_finite_constants(values: Sequence[object]) -> bool:
    return all(
        isinstance(value, Enclosures | Column | int | Fraction | Real)
        or (isinstance(value, tuple) and are_finite_constants(value))
        for value in values
    )


def enclosed(
    operation: Callable[..., Any], operands: Sequence[object], length: int, entry: Callable[[int], Scalar]
) -> Enclosures | None:
    """None if the result is rational, or may be undefined: a ball is finite only where its function is defined."""
    function = _FUNCTIONS.get(operation)
    is_irrational = function or (operation in _ARITHMETIC and any(isinstance(x, Real | Enclosures) for x in operands))
    if not (is_irrational and are_finite_constants(operands)):
        return None
    result = Enclosures(length, entry, np.frompyfunc(function, 1, 1) if function else operation, operands)
    return result if all(map(arb.is_finite, result.balls(FIRST_BITS))) else None
