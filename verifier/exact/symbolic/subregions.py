"""A subregion of the symbols' range, and the signs that polynomials have on it.

On a subregion each symbol is either fixed at a point or free in an open interval. A sign is given only if it is the
same all over the subregion. Otherwise `SignChanges` is raised with smaller subregions that make up this one.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property, reduce
from itertools import pairwise, product, starmap
from operator import add, mul

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx, fmpq_poly

from verifier.exact import limits
from verifier.exact.numbers.rationals import ZERO, from_flint, simplest_between, to_flint
from verifier.exact.numbers.reals import FIRST_BITS, Real
from verifier.exact.numbers.roots import Root, real_roots, value_at
from verifier.exact.numbers.scalars import Infinity, Scalar, sign
from verifier.exact.symbolic.towers import Tower

Point = dict[str, Scalar]

_CORNER_DIGITS = (2, 6, 40)
"""A counterexample is sought near each corner of a box, with a step of 10 to the minus each of these."""
_SIGN_WORK, _COEFFICIENT_WORK = 100, 5
"""The work charged for a polynomial's sign: a fixed part, and a part for each possible coefficient and each degree."""


@dataclass
class Budget:
    """The work spent on one claim. It is counted rather than timed, so that a verdict depends on the input alone."""

    spent: int = 0
    spent_on_zeros: int = 0
    """The part of it that went into the zeros of formulas with logarithms and exponentials."""

    def spend(self, work: int) -> None:
        self.spent += work
        limits.SEARCH_WORK.check(self.spent)


class SignChanges(Exception):
    """A sign changes on the current subregion, so the work must start again on each of `subregions`."""

    def __init__(self, subregions: list["Subregion"]) -> None:
        super().__init__("a sign changes on this subregion of the range")
        self.subregions = subregions


@dataclass(frozen=True, eq=False)
class Between:
    """An open interval. Its ends may be infinite or irrational."""

    low: Scalar
    high: Scalar

    @cached_property
    def rational_core(self) -> tuple[Scalar, Scalar]:
        """Ends that are rational or infinite, and no further out than the real ones."""
        bits = FIRST_BITS
        while True:
            low = self.low.enclosure(bits)[1] if isinstance(self.low, Real) else self.low
            high = self.high.enclosure(bits)[0] if isinstance(self.high, Real) else self.high
            if low < high:
                return low, high
            limits.ALGEBRAIC_BITS.check(bits := bits * 4)

    @cached_property
    def sample(self) -> Fraction:
        low, high = self.rational_core
        if isinstance(low, Fraction):
            return simplest_between(low, high if isinstance(high, Fraction) else None)
        return -simplest_between(-high, None) if isinstance(high, Fraction) and high <= 0 else ZERO

    @property
    def middle(self) -> Fraction:
        """A short fraction in the middle third, or some way out along an unbounded interval."""
        low, high = self.rational_core
        if not (isinstance(low, Fraction) and isinstance(high, Fraction)):
            return 2 * self.sample
        return simplest_between((2 * low + high) / 3, (low + 2 * high) / 3)

    def near_ends(self, step: Fraction) -> list[Scalar]:
        """A point towards each end, which comes nearer to that end as `step` falls from 1 to 0."""
        middle = self.sample
        ends = zip((-1, 1), self.rational_core, strict=True)
        return [middle + way / step if isinstance(end, Infinity) else end + (middle - end) * step for way, end in ends]

    def cut(self, points: Sequence[Scalar]) -> list["Between | Scalar"]:
        return [*(Between(low, high) for low, high in pairwise([self.low, *points, self.high])), *points]


@dataclass(frozen=True, eq=False)
class Subregion:
    """A box of points and open intervals, narrowed by the signs assumed for some irreducible polynomials."""

    extents: Mapping[str, Between | Scalar]
    budget: Budget
    assumed: Mapping[str, tuple[fmpq_mpoly, int]] = field(default_factory=dict)
    cuts: Mapping[str, int] = field(default_factory=dict)
    tower: Tower = field(default_factory=Tower)
    _signs: dict[str, int] = field(default_factory=dict, init=False)

    @cached_property
    def free(self) -> dict[str, Between]:
        return {name: extent for name, extent in self.extents.items() if isinstance(extent, Between)}

    @cached_property
    def ring(self) -> fmpq_mpoly_ctx:
        """Polynomials in the symbols that no fraction can stand in for."""
        return fmpq_mpoly_ctx.get(("x", len(self.variables)))

    @cached_property
    def variables(self) -> tuple[str, ...]:
        return tuple(name for name, extent in self.extents.items() if not isinstance(extent, Fraction))

    @property
    def sample(self) -> Point:
        """The simplest point of the box. It need not have the assumed signs."""
        return {name: at.sample if isinstance(at, Between) else at for name, at in self.extents.items()}

    def candidates(self) -> Iterator[Point]:
        """Points to try as a counterexample: the simplest, then one near a corner with the assumed signs."""
        yield self.sample
        if self.cuts or not self.assumed:
            return
        for step in (Fraction(1, 10**digits) for digits in _CORNER_DIGITS):
            for corner in product(*(extent.near_ends(step) for extent in self.free.values())):
                if all(sign(polynomial_at(factor, list(corner))) == case for factor, case in self.assumed.values()):
                    yield self.sample | dict(zip(self.free, corner, strict=True))
                    return

    def bisect(self) -> list["Subregion"]:
        name = min(self.free, key=lambda name: self.cuts.get(name, 0))
        cuts = {**self.cuts, name: self.cuts.get(name, 0) + 1}
        return self._cut(name, [self.free[name].middle], cuts)

    def sign(self, polynomial: fmpq_mpoly) -> int:
        if polynomial.is_constant():
            return 0 if polynomial.is_zero() else _sign_of(polynomial.leading_coefficient())
        if (key := str(polynomial)) not in self._signs:
            degrees = list(map(int, polynomial.degrees()))
            coefficients = math.prod(degree + 1 for degree in degrees)
            self.budget.spend(_SIGN_WORK + _COEFFICIENT_WORK * coefficients * (1 + sum(degrees)))
            decide = self._sign_in_one_symbol if len(self.variables) == 1 else self._sign_in_several
            self._signs[key] = decide(polynomial)
        return self._signs[key]

    def _sign_in_one_symbol(self, polynomial: fmpq_mpoly) -> int:
        (name,) = self.variables
        extent, curve = self.extents[name], univariate(polynomial, 0)
        if not isinstance(extent, Between):
            is_root = isinstance(extent, Root) and extent.is_root_of(curve)
            return 0 if is_root else sign(polynomial_at(polynomial, [extent]))
        if roots := self._roots_inside(name, curve):
            raise self.split(name, roots)
        return sign(value_at(curve, self.free[name].sample))

    def _sign_in_several(self, polynomial: fmpq_mpoly) -> int:
        if known := self._sign_on_box(polynomial):
            return known
        constant, factors = polynomial.factor()
        return _sign_of(constant) * math.prod(self._sign_of_factor(factor) ** int(power) for factor, power in factors)

    def _sign_of_factor(self, factor: fmpq_mpoly) -> int:
        if (key := str(factor)) in self.assumed:
            return self.assumed[key][1]
        if known := self._sign_on_box(factor):
            return known
        position, *others = (i for i, degree in enumerate(factor.degrees()) if degree > 0)
        if not others:
            name, curve = self.variables[position], univariate(factor, position)
            if not (roots := self._roots_inside(name, curve)):
                return sign(value_at(curve, self.free[name].sample))
            if isinstance(roots[0], Fraction):
                raise self.split(name, roots)
        raise SignChanges([replace(self, assumed={**self.assumed, key: (factor, case)}) for case in (1, -1, 0)])

    def _sign_on_box(self, polynomial: fmpq_mpoly) -> int:
        """The polynomial's sign all over the open box, or 0 if this test does not show one.

        Each variable is changed to range over (0, ∞), where every monomial is positive. If the coefficients then share
        a sign, the polynomial has it. On a bounded box they are positive multiples of the Bernstein coefficients.
        """
        limits.TERMS.check(math.prod(int(degree) + 1 for degree in polynomial.degrees()))
        for position, name in enumerate(self.variables):
            low, high = self.free[name].low, self.free[name].high
            if isinstance(low, Infinity) and isinstance(high, Infinity):
                if polynomial.degrees()[position] > 0:
                    raise self.split(name, [ZERO])
            else:
                polynomial = _over_positive_axis(polynomial, position, low, high)
        signs = {_sign_of(coefficient) for coefficient in polynomial.coeffs()}
        return signs.pop() if len(signs) == 1 else 0

    def _roots_inside(self, name: str, curve: fmpq_poly) -> list[Scalar]:
        return [root for root in real_roots(curve) if self.free[name].low < root < self.free[name].high]

    def split(self, name: str, points: list[Scalar]) -> SignChanges:
        return SignChanges(self._cut(name, points, self.cuts))

    def _cut(self, name: str, points: list[Scalar], cuts: Mapping[str, int]) -> list["Subregion"]:
        boxes = ({**self.extents, name: part} for part in self.free[name].cut(points))
        return [Subregion(box, self.budget, cuts=cuts, tower=self.tower) for box in boxes]


def polynomial_at(polynomial: fmpq_mpoly, values: Sequence[Scalar]) -> Scalar:
    def term(powers: Sequence[int], size: fmpq) -> Scalar:
        return reduce(mul, (x ** int(power) for x, power in zip(values, powers, strict=True)), from_flint(size))

    return reduce(add, starmap(term, polynomial.to_dict().items()), ZERO)


def _over_positive_axis(polynomial: fmpq_mpoly, position: int, low: Scalar, high: Scalar) -> fmpq_mpoly:
    """Change one variable so that its interval becomes (0, ∞). Each end must be rational or infinite.

    The variable becomes low + t, high − t or (high·t + low)/(t + 1). Clearing the positive denominator keeps the signs.
    """
    assert all(isinstance(at, Fraction | Infinity) for at in (low, high)), "an irrational end would pass for infinite"
    ring, degree = polynomial.context(), int(polynomial.degrees()[position])
    t, one = ring.gens()[position], ring.constant(1)
    start, end = (ring.constant(to_flint(at)) if isinstance(at, Fraction) else None for at in (low, high))
    if start is None or end is None:
        top, bottom = (t + start, one) if start is not None else (-t + (end or 0), one)
    else:
        top, bottom = t * end + start, t + 1
    layers: dict[int, dict[tuple[int, ...], fmpq]] = {}
    for powers, size in polynomial.to_dict().items():
        layers.setdefault(int(powers[position]), {})[(*powers[:position], 0, *powers[position + 1 :])] = size
    return sum((ring.from_dict(layer) * top**k * bottom ** (degree - k) for k, layer in layers.items()), one * 0)


def univariate(polynomial: fmpq_mpoly, position: int) -> fmpq_poly:
    sizes = {int(powers[position]): size for powers, size in polynomial.to_dict().items()}
    return fmpq_poly([sizes.get(power, 0) for power in range(max(sizes) + 1)])


def _sign_of(coefficient: fmpq) -> int:
    return sign(int(coefficient.numerator))
