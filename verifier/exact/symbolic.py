"""Rational functions of the symbols on one piece of their range. They pass through a step as a Fraction would."""

import math
from fractions import Fraction
from typing import Any, cast

from flint import fmpq_mpoly

from verifier.exact import limits
from verifier.exact.pieces import Piece, Point, evaluate
from verifier.exact.polynomial_text import ratio_text
from verifier.exact.rationals import from_flint
from verifier.exact.reals import Varying, to_flint
from verifier.exact.surds import Surd


class Symbolic(Varying):
    """A ratio of polynomials in lowest terms. Nothing it was ever divided by vanishes on its piece."""

    def __init__(self, top: fmpq_mpoly, bottom: fmpq_mpoly, piece: Piece) -> None:
        self.top, self.bottom, self.piece = top, bottom, piece

    def _parts_of(self, other: "Symbolic | Fraction | int") -> tuple[fmpq_mpoly, fmpq_mpoly]:
        if isinstance(other, Symbolic):
            return other.top, other.bottom
        return self.piece.ring.constant(to_flint(other)), self.piece.ring.constant(1)

    def _ratio(self, top: fmpq_mpoly, bottom: fmpq_mpoly) -> Any:
        common = top.gcd(bottom) * bottom.leading_coefficient()
        top, bottom = top / common, bottom / common
        if top.is_constant() and bottom.is_constant():
            return from_flint(top.leading_coefficient() / bottom.leading_coefficient()) if top else Fraction(0)
        return Symbolic(top, bottom, self.piece)

    def __add__(self, other: Any) -> Any:
        if not isinstance(other, Symbolic | Fraction | int):
            return other + self
        top, bottom = self._parts_of(other)
        if bottom == self.bottom:
            return self._ratio(self.top + top, bottom)
        return self._ratio(_times(self.top, bottom) + _times(top, self.bottom), _times(self.bottom, bottom))

    def __mul__(self, other: Any) -> Any:
        if not isinstance(other, Symbolic | Fraction | int):
            return other * self
        top, bottom = self._parts_of(other)
        return self._ratio(_times(self.top, top), _times(self.bottom, bottom))

    def reciprocal(self) -> Any:
        if self.sign() == 0:
            raise ZeroDivisionError("division by zero")
        return self._ratio(self.bottom, self.top)

    def sign(self) -> int:
        return self.piece.sign(self.top) * self.piece.sign(self.bottom)

    def as_real(self) -> Any:
        return self.piece.enclose(self.top) / self.piece.enclose(self.bottom)

    def root_of(self, value: Any) -> Any:
        return Surd(Fraction(0), Fraction(1), value)

    @property
    def root(self) -> Fraction | None:
        """The value as an algebraic number, on a piece that is a single irrational point."""
        if self.piece.free:
            return None
        point = self.piece.sample
        return point[self.piece.variables[0]] if self.top == self.piece.ring.gens()[0] * self.bottom else self.at(point)

    def at(self, point: Point) -> Fraction:
        values = [point[name] for name in self.piece.variables]
        return cast(Fraction, evaluate(self.top, values) / evaluate(self.bottom, values))

    def __repr__(self) -> str:
        return ratio_text(self.top, self.bottom, self.piece.variables)


def symbols_on(piece: Piece) -> Point:
    """What each symbol stands for on the piece: its fraction, or else a variable."""
    variables = dict(zip(piece.variables, piece.ring.gens(), strict=True))
    return {
        name: cast(Fraction, Symbolic(variables[name], piece.ring.constant(1), piece) if name in variables else at)
        for name, at in piece.extents.items()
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
