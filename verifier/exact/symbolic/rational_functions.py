"""Rational functions of the symbols on one subregion of their range. They pass through a step as a Fraction would."""

import math
from collections.abc import Mapping
from fractions import Fraction

from flint import fmpq_mpoly

from verifier.exact import limits
from verifier.exact.numbers.intervals import Interval
from verifier.exact.numbers.rationals import ONE, ZERO, from_flint, to_flint
from verifier.exact.numbers.scalars import Operand, Scalar, Varying
from verifier.exact.symbolic.elementary import Elementary
from verifier.exact.symbolic.subregions import Point, Subregion, polynomial_at
from verifier.exact.symbolic.surds import Surd
from verifier.exact.symbolic.towers import RING, Ratio

_RATIO_WORK = 10
"""The work charged for bringing a ratio to lowest terms, besides one unit for each term."""
_BOUNDS_WORK = 50
"""The work charged for interval arithmetic, for each term and each degree."""


class RationalFunction(Varying):
    """A ratio of polynomials in lowest terms. Nothing it was ever divided by vanishes on its subregion."""

    def __init__(self, top: fmpq_mpoly, bottom: fmpq_mpoly, subregion: Subregion) -> None:
        self.top, self.bottom, self.subregion = top, bottom, subregion

    def _parts_of(self, other: "RationalFunction | Fraction | int") -> tuple[fmpq_mpoly, fmpq_mpoly]:
        if isinstance(other, RationalFunction):
            return other.top, other.bottom
        return self.subregion.ring.constant(to_flint(other)), self.subregion.ring.constant(1)

    def _ratio(self, top: fmpq_mpoly, bottom: fmpq_mpoly) -> Scalar:
        self.subregion.budget.spend(_RATIO_WORK + len(top) + len(bottom))
        common = top.gcd(bottom) * bottom.leading_coefficient()
        top, bottom = top / common, bottom / common
        if top.is_constant() and bottom.is_constant():
            return from_flint(top.leading_coefficient() / bottom.leading_coefficient()) if top else ZERO
        return RationalFunction(top, bottom, self.subregion)

    def __add__(self, other: Operand) -> Scalar:
        if not isinstance(other, RationalFunction | Fraction | int):
            return other + self
        top, bottom = self._parts_of(other)
        if bottom == self.bottom:
            return self._ratio(self.top + top, bottom)
        return self._ratio(_times(self.top, bottom) + _times(top, self.bottom), _times(self.bottom, bottom))

    def __mul__(self, other: Operand) -> Scalar:
        if not isinstance(other, RationalFunction | Fraction | int):
            return other * self
        top, bottom = self._parts_of(other)
        return self._ratio(_times(self.top, top), _times(self.bottom, bottom))

    def reciprocal(self) -> Scalar:
        if self.sign() == 0:
            raise ZeroDivisionError("division by zero")
        return self._ratio(self.bottom, self.top)

    def sign(self) -> int:
        return self.subregion.sign(self.top) * self.subregion.sign(self.bottom)

    def enclosed(self) -> Scalar:
        return self.traced() if self.subregion.free else self._bounds()

    def traced(self) -> Scalar:
        if len(self.subregion.variables) > 1:
            return self._bounds()
        parts = [part.compose(RING.gen(0), ctx=RING) for part in (self.top, self.bottom)]
        return Elementary.within(self._bounds(), lambda: Ratio(*parts), self.subregion)

    def _bounds(self) -> Scalar:
        subregion = self.subregion
        if not subregion.free:
            point = subregion.sample
            is_symbol = self.top == subregion.ring.gens()[0] * self.bottom
            return point[subregion.variables[0]] if is_symbol else self.at(point)
        spans = [Interval(subregion.free[name].low, subregion.free[name].high) for name in subregion.variables]
        subregion.budget.spend(_BOUNDS_WORK * (len(self.top) + len(self.bottom)) * (1 + int(self.top.total_degree())))
        bottom = Interval.of(polynomial_at(self.bottom, spans))
        return polynomial_at(self.top, spans) * bottom.inverted(subregion.sign(self.bottom))

    def root_of(self, value: Scalar) -> Scalar:
        return Surd(ZERO, ONE, value)

    def at(self, point: Mapping[str, Scalar]) -> Scalar:
        values = [point[name] for name in self.subregion.variables]
        return polynomial_at(self.top, values) / polynomial_at(self.bottom, values)

    def __repr__(self) -> str:
        return f"({self.top})/({self.bottom})"


def symbols_on(subregion: Subregion) -> Point:
    """What each symbol stands for on the subregion: its fraction, or else a variable."""
    variables = dict(zip(subregion.variables, subregion.ring.gens(), strict=True))
    one = subregion.ring.constant(1)
    return {
        name: extent if isinstance(extent, Fraction) else RationalFunction(variables[name], one, subregion)
        for name, extent in subregion.extents.items()
    }


def _times(left: fmpq_mpoly, right: fmpq_mpoly) -> fmpq_mpoly:
    """A product, refused beforehand if it would be too large."""
    degree = max(int(left.total_degree() + right.total_degree()), 0)
    limits.DEGREE.check(degree)
    terms = min(len(left) * len(right), math.comb(degree + left.context().nvars(), degree))
    limits.TERMS.check(terms)
    limits.POLYNOMIAL_BITS.check(terms * (_bits(left) + _bits(right)))
    return left * right


def _bits(polynomial: fmpq_mpoly) -> int:
    return max((int(size.height_bits()) for size in polynomial.coeffs()), default=0)
