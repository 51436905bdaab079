"""How a formula behaves towards one end of an interval: its largest terms, and a bound on the rest.

Everything is written in a variable w that tends to +∞: the symbol is ±w at an infinite end, and e ± 1/w at an end e.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from math import factorial, prod

from verifier.exact.numbers.functions import exp, log, sqrt
from verifier.exact.numbers.rationals import HALF, ONE, ZERO
from verifier.exact.numbers.reals import Real
from verifier.exact.numbers.scalars import Infinity, Operand, Scalar, sign
from verifier.exact.symbolic.towers import FunctionName, OutOfReach

Scale = tuple[Fraction | int, ...]
"""(a, b, c) is w^a (log w)^b (log log w)^c, which tends to ∞, except that (0, 0, 0) stands for log log log w.

Of two scales, the one that is larger as a tuple is infinitely larger as a function.
"""
_LOGARITHMS: tuple[Scale, ...] = ((0, 1, 0), (0, 0, 1), (0, 0, 0))
"""The scales that are the logarithms of w, of log w and of log log w."""
_TERM_WORK = 30
"""The work charged for each term of an expansion."""


class TooShort(OutOfReach):
    """All the terms that were kept have cancelled."""


@dataclass(frozen=True, eq=False)
class Growth:
    """The exponential of a sum of multiples of scales. So w² e^(−w) is {(1, 0, 0): −1, (0, 1, 0): 2}."""

    multiples: Mapping[Scale, Scalar]

    def __mul__(self, other: "Growth") -> "Growth":
        total = dict(self.multiples)
        for scale, times in other.multiples.items():
            total[scale] = total[scale] + times if scale in total else times
        return Growth(total)

    def __pow__(self, exponent: Fraction) -> "Growth":
        return Growth({scale: times * exponent for scale, times in self.multiples.items()})

    def __lt__(self, other: "Growth") -> bool:
        """Whether the ratio of the two tends to 0. The largest scale at which they differ outweighs all the others."""
        for scale in sorted(self.multiples.keys() | other.multiples.keys(), reverse=True):
            if (left := self.multiples.get(scale, ZERO)) != (right := other.multiples.get(scale, ZERO)):
                return left < right
        return False

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Growth) and not (self < other or other < self)


LEVEL = Growth({})
"""The growth of a constant."""
ExpansionTerm = tuple[Growth, Scalar]


@dataclass(frozen=True, eq=False)
class Expansion:
    """A function that is the sum of `terms` and of at most a constant times `rest`, for all large enough w.

    The terms fall in size, the first is not 0, and `rest` is smaller than all of them. With no rest it is exact.
    """

    terms: list[ExpansionTerm]
    rest: Growth | None
    length: int
    """The most terms that are kept."""
    spend: Callable[[int], None]

    def constant(self, value: Scalar) -> "Expansion":
        return self._of([(LEVEL, value)])

    def symbol(self, end: Scalar, inwards: int) -> "Expansion":
        if isinstance(end, Infinity):
            return self._of([(Growth({_LOGARITHMS[0]: ONE}), Fraction(-inwards))])
        return self._of([(LEVEL, end), (Growth({_LOGARITHMS[0]: -ONE}), Fraction(inwards))])

    def _of(self, terms: Iterable[ExpansionTerm], rests: Iterable[Growth | None] = ()) -> "Expansion":
        rest = max((rest for rest in rests if rest), default=None)
        terms = sorted(terms, key=lambda term: term[0], reverse=True)
        self.spend(_TERM_WORK * (1 + len(terms)))
        kept: list[ExpansionTerm] = []
        for growth, like in groupby(terms, key=lambda term: term[0]):
            if rest and not rest < growth:
                break
            if len(kept) == self.length:
                rest = growth
                break
            first, *others = (size for _, size in like)
            size = sum(others, first)
            # Only the first term has to be known not to be 0, so no other irrational is put to that test.
            if (kept and isinstance(size, Real)) or size != 0:
                kept.append((growth, size))
        return Expansion(kept, rest, self.length, self.spend)

    def __add__(self, other: "Expansion") -> "Expansion":
        return self._of(self.terms + other.terms, [self.rest, other.rest])

    def __mul__(self, other: "Expansion") -> "Expansion":
        """The rest of each factor is multiplied by the whole of the other, which is bounded by its largest part."""
        pairs = (self.rest, other._bound), (other.rest, self._bound)
        terms = [(g * h, a * b) for g, a in self.terms for h, b in other.terms]
        return self._of(terms, [rest * bound for rest, bound in pairs if rest and bound])

    def __truediv__(self, other: "Expansion") -> "Expansion":
        growth, size, small = other._factored()
        return self * self._of([(growth**-ONE, 1 / size)]) * small._taylor(lambda k: Fraction(-1) ** k)

    @property
    def _bound(self) -> Growth | None:
        return self.terms[0][0] if self.terms else self.rest

    def _first(self) -> ExpansionTerm:
        if not self.terms:
            raise TooShort
        return self.terms[0]

    def sign(self) -> int:
        """The sign for all large enough w, where the first term outweighs the others and the rest together."""
        return sign(self._first()[1])

    def _factored(self) -> tuple[Growth, Scalar, "Expansion"]:
        """g, c and an h that tends to 0, such that this is c g (1 + h)."""
        growth, size = self._first()
        return growth, size, self._of(self.terms[1:], [self.rest]) * self._of([(growth**-ONE, 1 / size)])

    def _taylor(self, coefficient: Callable[[int], Fraction]) -> "Expansion":
        """A power series of this function h, which tends to 0. What follows the first n terms is hⁿ times a bounded
        function, so Horner's rule starts from an expansion that says only that it is bounded.
        """
        total = self._of([], [LEVEL])
        for k in reversed(range(self.length)):
            total = total * self + self.constant(coefficient(k))
        return total

    def sqrt(self) -> "Expansion":
        growth, size, small = self._factored()
        binomial = small._taylor(lambda k: prod(((HALF - i) / (i + 1) for i in range(k)), start=ONE))
        return self._of([(growth**HALF, sqrt(size))]) * binomial

    def log(self) -> "Expansion":
        """log(c g (1 + h)) = log c + log g + log(1 + h), and log g is a sum of multiples of scales."""
        growth, size, small = self._factored()
        if growth.multiples.get(_LOGARITHMS[-1], ZERO) != 0:
            raise OutOfReach
        terms = [
            (Growth({of: Fraction(power) for of, power in zip(_LOGARITHMS, scale, strict=True) if power}), times)
            for scale, times in growth.multiples.items()
        ]
        mercator = small._taylor(lambda k: Fraction((-1) ** (k + 1), k) if k else ZERO)
        return self._of([*terms, (LEVEL, called("log", size))]) + mercator

    def exp(self) -> "Expansion":
        """The terms that tend to ∞ make the growth, the constant makes the coefficient, and the others tend to 0."""
        if self.rest and not self.rest < LEVEL:
            raise TooShort
        large = Growth({_as_scale(growth): size for growth, size in self.terms if growth > LEVEL})
        constant = next((size for growth, size in self.terms if growth == LEVEL), ZERO)
        small = self._of([term for term in self.terms if term[0] < LEVEL], [self.rest])
        return self._of([(large, called("exp", constant))]) * small._taylor(lambda k: Fraction(1, factorial(k)))


def _as_scale(growth: Growth) -> Scale:
    powers = [growth.multiples.get(scale, ZERO) for scale in _LOGARITHMS]
    is_exponential = any(times != 0 for scale, times in growth.multiples.items() if scale not in _LOGARITHMS)
    if is_exponential or len(scale := tuple(power for power in powers if isinstance(power, Fraction))) < len(powers):
        raise OutOfReach
    return scale


def called(function: FunctionName, value: Operand) -> Scalar:
    """A function of a constant. An algebraic number may be 0 or 1 without being written so."""
    if isinstance(value, Real) and value.height:
        value = next((plain for plain in (ZERO, ONE) if value == plain), value)
    return {"log": log, "exp": exp, "sqrt": sqrt}[function](value)
