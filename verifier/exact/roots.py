"""The real roots of polynomials with rational coefficients, isolated with certified bounds."""

from fractions import Fraction
from functools import lru_cache
from typing import Any, cast

from flint import arb, ctx, fmpq_poly, fmpz_poly

from verifier.exact.rationals import from_flint
from verifier.exact.reals import Height, Real


class Root(Real):
    """The irrational real root at `position`, counting upwards, of an irreducible integer polynomial."""

    def __init__(self, coefficients: tuple[int, ...], position: int) -> None:
        self.coefficients, self.position = coefficients, position
        # The height of a root is at most the logarithm of the sum of the coefficients' sizes.
        height = Height(
            frozenset({((coefficients, position), len(coefficients) - 1)}), sum(map(abs, coefficients)).bit_length()
        )
        super().__init__(lambda: _isolate(coefficients, ctx.prec)[position], height=lambda: height)

    @property
    def polynomial_text(self) -> str:
        return str(fmpz_poly(list(self.coefficients))).replace("+ (-", "- ").replace(")", "")

    def is_root_of(self, polynomial: fmpq_poly) -> bool:
        return bool((polynomial % fmpq_poly(list(self.coefficients))).is_zero())

    def compare(self, other: Any) -> int:
        if isinstance(other, Root) and other.coefficients == self.coefficients:
            return (self.position > other.position) - (self.position < other.position)
        return super().compare(other)


def real_roots(polynomial: fmpq_poly) -> list[Fraction]:
    """The distinct real roots in ascending order: fractions where they are rational, and else `Root`s."""
    roots: list[Fraction] = []
    for factor, _ in polynomial.numer().factor()[1]:
        coefficients = tuple(map(int, factor.coeffs()))
        if len(coefficients) == 2:
            roots.append(Fraction(-coefficients[0], coefficients[1]))
        else:
            roots += [cast(Fraction, Root(coefficients, i)) for i in range(len(_isolate(coefficients, 128)))]
    return sorted(roots)


def value_at(polynomial: fmpq_poly, point: Fraction) -> Fraction:
    value = Fraction(0)
    for coefficient in reversed(polynomial.coeffs()):
        value = value * point + from_flint(coefficient)
    return value


@lru_cache(maxsize=4096)
def _isolate(coefficients: tuple[int, ...], bits: int) -> list[arb]:
    # python-flint gives disjoint balls, and an imaginary part of exactly zero to each real root.
    with ctx.workprec(bits):
        roots: Any = fmpz_poly(list(coefficients)).complex_roots()
        return sorted((root.real for root, _ in roots if root.imag.is_zero()), key=arb.mid)
