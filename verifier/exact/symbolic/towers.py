"""Formulas in one symbol, as ratios of polynomials in the symbol and in its logarithms, exponentials and roots.

Each logarithm, exponential, root or irrational constant is a storey of a tower: a variable of the polynomials, whose
argument is a formula in the storeys below. Storeys need not be independent, so a polynomial that is not 0 may still
be 0 as a function.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from typing import Any, Literal

from flint import fmpq_mpoly, fmpq_mpoly_ctx

from verifier.exact import limits
from verifier.exact.numbers.rationals import from_flint, to_flint
from verifier.exact.numbers.reals import ROUGH_BITS, Real
from verifier.exact.numbers.scalars import Scalar

FunctionName = Literal["log", "exp", "sqrt"]

RING = fmpq_mpoly_ctx.get(("t", 24))
"""One variable for each storey that a tower can have. The first is the symbol."""
UNIT = RING.constant(1)
_MOST_TERMS, _MOST_BITS = 120, 4_000
"""A polynomial with more terms, or with a longer coefficient, is out of reach."""
_MOST_POWER = 4
"""For a whole k up to this size, exp(ku) is written as a power of the storey exp(u), if there is one."""
_RISE = {"sqrt": 1, "exp": 100, "log": 101}
"""How far a storey stands above its argument. The highest is removed first, and removing a root squares a formula,
so roots stay as low as they can."""


class OutOfReach(Exception):
    """The formula is too large, or of a kind that is not handled. Its bounds are then all that is known."""


class Ratio:
    """A ratio in lowest terms. `bottom` divides a product of what the formula was divided by, so it is nowhere 0."""

    def __init__(self, top: fmpq_mpoly, bottom: fmpq_mpoly = UNIT) -> None:
        for part in (top, bottom):
            is_large = len(part) > _MOST_TERMS or part.total_degree() > limits.DEGREE.most
            if is_large or any(size.height_bits() > _MOST_BITS for size in part.coeffs()):
                raise OutOfReach
        common = top.gcd(bottom) * bottom.leading_coefficient()
        self.top, self.bottom = top / common, bottom / common

    @classmethod
    def of(cls, value: Fraction | int) -> "Ratio":
        return cls(RING.constant(to_flint(value)))

    def __add__(self, other: "Ratio") -> "Ratio":
        common = self.bottom.gcd(other.bottom)
        self_scale, other_scale = other.bottom / common, self.bottom / common
        return Ratio(self.top * self_scale + other.top * other_scale, self.bottom * self_scale)

    def __sub__(self, other: "Ratio") -> "Ratio":
        return self + Ratio(-other.top, other.bottom)

    def __mul__(self, other: "Ratio") -> "Ratio":
        return Ratio(self.top * other.top, self.bottom * other.bottom)

    def __truediv__(self, other: "Ratio") -> "Ratio":
        return Ratio(self.top * other.bottom, self.bottom * other.top)

    @property
    def fraction(self) -> Fraction | None:
        """Its value, if it has no variable."""
        if not (self.top.is_constant() and self.bottom.is_constant()):
            return None
        return from_flint(self.top.leading_coefficient() / self.bottom.leading_coefficient())


_ONE = Ratio(UNIT)


@dataclass(frozen=True, eq=False)
class Storey:
    """A function of an argument, a constant, or with neither, the symbol."""

    height: int
    slope: Ratio
    function: FunctionName | None = None
    argument: Ratio = _ONE
    constant: Real | None = None
    varies: bool = True


@dataclass(eq=False)
class Tower:
    """The storeys that were met on one subregion and on its parts, and what has been found out about them."""

    storeys: list[Storey] = field(default_factory=lambda: [Storey(0, _ONE)])
    zeros: dict[str, list[tuple[Scalar, Scalar, list[Scalar] | None]]] = field(default_factory=dict)
    """For an irreducible polynomial, some open intervals with its zeros in each, or None if it is 0 throughout."""
    failures: set[str] = field(default_factory=set)
    """The numerators whose signs could not be found from their formulas."""

    def constant(self, value: Real) -> Ratio:
        for position, storey in enumerate(self.storeys):
            if (known := storey.constant) is None or not known.ball(ROUGH_BITS).overlaps(value.ball(ROUGH_BITS)):
                continue
            if known is value or known.terms == value.terms:
                return Ratio(RING.gen(position))
        result = self._next()
        self.storeys.append(Storey(1, Ratio.of(0), constant=value, varies=False))
        return result

    def call(self, function: FunctionName, argument: Ratio) -> Ratio:
        """The argument of a logarithm or a root must be positive wherever the result is used."""
        for position, storey in enumerate(self.storeys):
            if storey.function == function:
                times, variable = (argument / storey.argument).fraction, RING.gen(position)
                if times == 1:
                    return Ratio(variable)
                if function == "exp" and times is not None and times in range(-_MOST_POWER, _MOST_POWER + 1):
                    return Ratio(variable ** max(int(times), 0), variable ** max(-int(times), 0))
        result, slope = self._next(), self.slope(argument)
        if function == "log":
            slope /= argument
        else:
            slope *= result if function == "exp" else result / (argument + argument)
        below = [self.storeys[position] for position in positions_in(argument.top, argument.bottom)]
        height = max((storey.height for storey in below), default=0) + _RISE[function]
        self.storeys.append(Storey(height, slope, function, argument, varies=any(storey.varies for storey in below)))
        return result

    def _next(self) -> Ratio:
        if len(self.storeys) == RING.nvars():
            raise OutOfReach
        return Ratio(RING.gen(len(self.storeys)))

    def slope(self, formula: Ratio) -> Ratio:
        """The derivative by the symbol."""
        top, bottom = formula.top, formula.bottom
        total = Ratio.of(0)
        for i in positions_in(top, bottom):
            total += Ratio(top.derivative(i) * bottom - top * bottom.derivative(i)) * self.storeys[i].slope
        return total / Ratio(bottom * bottom)

    def value(self, polynomial: fmpq_mpoly, symbol: Any, number: Callable[[Any], Any], call: Callable[..., Any]) -> Any:
        """The polynomial's value in any arithmetic. `number` converts a constant, and `call` applies a function."""

        @cache
        def power(position: int, exponent: int) -> Any:
            storey = self.storeys[position]
            if exponent > 1:
                return power(position, exponent // 2) * power(position, exponent - exponent // 2)
            if storey.function:
                return call(storey.function, total(storey.argument.top) / total(storey.argument.bottom))
            return symbol if storey.constant is None else number(storey.constant)

        def total(part: fmpq_mpoly) -> Any:
            result = number(Fraction(0))
            for exponents, size in part.terms():
                term = number(from_flint(size))
                for position, exponent in enumerate(exponents):
                    if exponent:
                        term = term * power(position, int(exponent))
                result = result + term
            return result

        return total(polynomial)


def positions_in(*polynomials: fmpq_mpoly) -> list[int]:
    return sorted({i for polynomial in polynomials for i, degree in enumerate(polynomial.degrees()) if degree > 0})


def layers(polynomial: fmpq_mpoly, position: int) -> list[fmpq_mpoly]:
    """The coefficients of the powers of one variable, from the power 0 upwards."""
    found = []
    while not polynomial.is_zero():
        polynomial, rest = divmod(polynomial, RING.gen(position))
        found.append(rest)
    return found
