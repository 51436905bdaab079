"""The enclosure type: a real number known through rigorous bounds that tighten on demand."""

import math
import operator
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce
from typing import Any, TypeVar

from flint import arb, ctx, fmpq

from verifier.exact import limits
from verifier.exact.limits import Undecided
from verifier.exact.numbers.rationals import HALF, ONE, ZERO, bit_size, from_flint, sum_in_pairs, to_flint
from verifier.exact.numbers.scalars import Infinity, Operand, Scalar, Signed, Undefined, Varying, as_fraction, sign
from verifier.exact.numbers.terms import (
    Atom,
    Terms,
    added,
    call,
    constant,
    inverted,
    multiplied,
    opaque,
    without_brackets,
)

T = TypeVar("T")

ROUGH_BITS = 32
"""The first try, at which a sum over a long vector may come from floats."""
FIRST_BITS = 4 * ROUGH_BITS
"""The first try that uses no floats. Each later try has four times the bits of the one before."""
_LEAST_WORKING_BITS = 80
"""The least precision that arb works at, however few bits are asked for."""
_FLOAT_BITS = 46
"""A rough ball with this many right bits is converted to a float without being tightened."""
_KEPT_BITS = 8_192
"""Enough to decide whether an algebraic number of a hand calculation equals another."""
_SHORT = 2**32
"""The most that a short fraction's numerator times its denominator is. Even floats rarely come near one by chance."""

_PRECISION_LOCK = threading.RLock()

Replay = Callable[[Callable[[Scalar], Scalar]], Scalar]
"""A number made of fractions, arithmetic and square roots, computed again with another square root."""


@contextmanager
def precision(bits: int) -> Iterator[None]:
    """python-flint has one precision for all threads. A ball is right at any precision, but may be too wide."""
    with _PRECISION_LOCK, ctx.workprec(max(bits, _LEAST_WORKING_BITS)):
        yield


@dataclass(frozen=True)
class Height:
    """Upper bounds on an algebraic number's degree and on its absolute logarithmic (Weil) height h, in bits.

    The rules are those of Waldschmidt, Diophantine Approximation on Linear Algebraic Groups, chapter 3.
    """

    roots: frozenset[tuple[object, int]]
    """The roots that it is built from, each with its degree over the field of the ones before."""
    bits: int

    @classmethod
    def of_fraction(cls, value: Fraction) -> "Height":
        """h(p/q) = log₂ max(|p|, q), which is less than the bits of p and q together."""
        return cls(frozenset(), bit_size(value))

    @classmethod
    def of_combination(cls, parts: Sequence["Height"]) -> "Height":
        """h(ab) and h(a/b) are at most h(a) + h(b). A sum of n terms adds log₂ n, so one bit for each is enough."""
        return cls(frozenset().union(*(part.roots for part in parts)), sum(part.bits + 1 for part in parts))

    def of_power(self, base: object, exponent: Fraction) -> "Height":
        """h(a^(p/q)) = |p/q| h(a). It is a power of the q-th root of a, which multiplies the degree by at most q."""
        return Height(self.roots | {(base, exponent.denominator)}, math.ceil(self.bits * abs(exponent)))

    @property
    def gap(self) -> int:
        """Liouville's inequality: a number of degree d that is not zero is at least 2^(−dh) in size.

        Degrees multiply up a tower of fields, so d is at most the product of those of the roots.
        """
        return math.prod(degree for _, degree in self.roots) * self.bits


class Real(Signed):
    """An irrational number, or a rational too long to write out. Comparisons are rigorous or raise `Undecided`."""

    is_put_off = False
    """Whether it stands for a `Fraction` only to save time, so that records and the Python API get the fraction."""

    def __init__(
        self,
        enclose: Callable[[int], arb],
        *,
        height: Callable[[], Height | None] = lambda: None,
        exact: Callable[[], fmpq] | None = None,
        replay: Replay | None = None,
        terms: Callable[[], Terms] | None = None,
        depth: int = 0,
    ) -> None:
        limits.IRRATIONAL_DEPTH.check(depth)
        self._enclose, self._height, self._exact, self._terms = enclose, height, exact, terms
        self.replay, self.depth = replay, depth
        self._balls: dict[int, arb] = {}

    def ball(self, bits: int) -> arb:
        if bits not in self._balls:
            with precision(bits):
                self._balls[bits] = self._enclose(bits)
        return self._balls[bits]

    @cached_property
    def height(self) -> Height | None:
        return Height.of_fraction(self.fraction()) if self.is_rational else self._height()

    @property
    def is_rational(self) -> bool:
        """Whether this is known to be a fraction that has been left unevaluated."""
        return self._exact is not None

    @cached_property
    def evaluated(self) -> fmpq:
        if self._exact is None:
            raise ValueError("this number is not known to be rational")
        return self._exact()

    def fraction(self) -> Fraction:
        """The full value of an unevaluated sum."""
        return from_flint(self.evaluated)

    @cached_property
    def terms(self) -> Terms:
        if self._terms:
            return self._terms()
        return constant(self.evaluated) if self.is_rational else opaque(self)

    @cached_property
    def simplified(self) -> Scalar:
        """The same number with like terms collected and the laws of logarithms applied, as far as the limits allow."""
        from verifier.exact.numbers.identities import rewritten

        value: Scalar = self
        with suppress(Undecided):
            value = value_of_terms(self.terms)
            if isinstance(value, Real) and value.is_rational:
                value = value.fraction()
            elif isinstance(value, Real):
                value = min(rewritten(self.terms), value, key=_bits_to_decide)
        return value

    @cached_property
    def short_fraction(self) -> Fraction | None:
        """Its value, if that proves to be a short fraction. The first bounds nearly always show that it is none."""
        with suppress(Undecided):
            for bits in (ROUGH_BITS, FIRST_BITS):
                if (ball := self.ball(bits)).is_finite() and (near := _short_fraction_in(ball)) is None:
                    return None
            if ball.is_finite() and near is not None and self.compare(near) == 0:
                return near
        return None

    def enclosure(self, bits: int = FIRST_BITS) -> tuple[Fraction, Fraction]:
        """Fractions that lie on either side of the value, computed with at least `bits` of precision."""
        return ends_of(next(ball for _, ball in self._refinements(bits) if ball.is_finite()))

    def _refinements(self, bits: int = ROUGH_BITS) -> Iterator[tuple[int, arb]]:
        while True:
            yield bits, self.ball(bits)
            if (bits := bits * 4) > limits.TRANSCENDENTAL_BITS.most:
                limit = limits.ALGEBRAIC_BITS if self.is_rational or self.height else limits.TRANSCENDENTAL_BITS
                limit.check(bits)

    def sign(self) -> int:
        """If the first bounds hold 0, the number is simplified, so that its sign does not depend on how it was made."""
        for bits in (ROUGH_BITS, FIRST_BITS):
            if (ball := self.ball(bits)) > 0 or ball < 0 or ball.is_zero():
                return (ball > 0) - (ball < 0)
        return number._sign_by_bounds() if isinstance(number := self.simplified, Real) else sign(number)

    def _sign_by_bounds(self) -> int:
        for bits, ball in self._refinements():
            if ball > 0 or ball < 0:
                return 1 if ball > 0 else -1
            if ball.is_zero():
                break
            if bits == ROUGH_BITS:
                continue
            if self.is_rational:
                return (self.evaluated > 0) - (self.evaluated < 0)
            if self.height and abs(ball) < arb((1, -self.height.gap)):
                break  # By Liouville's inequality, the only number of this height that is so small is 0.
        return 0

    def __abs__(self) -> Scalar:
        """A number that cannot be told from 0 still has a size that can be enclosed."""
        with suppress(Undecided):
            return super().__abs__()
        return Real(lambda bits: abs(self.ball(bits)), terms=lambda: call(abs, self.terms), depth=self.depth + 1)

    def _as_fraction(self) -> Fraction:
        value = self.simplified if isinstance(self.simplified, Fraction) else self.short_fraction
        return Fraction(self._digits()) if value is None else value

    numerator = property(lambda self: self._as_fraction().numerator)
    denominator = property(lambda self: self._as_fraction().denominator)

    def __int__(self) -> int:
        return int(self._as_fraction())

    def __hash__(self) -> int:
        return hash(self._as_fraction())

    def __floor__(self) -> int:
        bits = ROUGH_BITS
        while (ends := self.enclosure(bits))[1] - ends[0] >= 1:
            limits.ALGEBRAIC_BITS.check(bits := bits * 4)
        candidate = math.floor(ends[1])  # The ends are less than 1 apart, so the floor is this or one less.
        return candidate if self >= candidate else candidate - 1

    def __ceil__(self) -> int:
        return -math.floor(-self)

    def __add__(self, other: Operand) -> Scalar:
        return self._with(operator.add, other)

    def __mul__(self, other: Operand) -> Scalar:
        return ZERO if isinstance(other, int | Fraction) and other == 0 else self._with(operator.mul, other)

    def _with(self, operation: Callable[[Any, Any], Scalar], other: "Operand | float") -> Scalar:
        if isinstance(other, float):  # as with a Fraction, a float makes the result one
            return operation(float(self), other)
        if isinstance(other, Varying):
            return self._with_symbols(operation, other)
        return operation(other, self) if isinstance(other, Infinity | Undefined) else combined(operation, [self, other])

    def _with_symbols(self, operation: Callable[[Scalar, Scalar], Scalar], other: Varying) -> Scalar:
        """Fractions and square roots combine exactly with symbols. Any other number uses the bounds of `other`."""
        number = self if self.replay and not self.is_rational else self.simplified
        if isinstance(number, Fraction) and bit_size(number) <= limits.TYPED_BITS.most:
            return operation(number, other)
        if isinstance(number, Real) and number.replay:
            return operation(number.replay(other.root_of), other)
        return operation(other.enclosed(), self)

    def __sub__(self, other: Operand) -> Scalar:
        return ZERO if other is self else super().__sub__(other)

    def reciprocal(self) -> Scalar:
        if self.sign() == 0:
            raise ZeroDivisionError("division by zero")
        return combined(operator.truediv, [ONE, self])

    def __float__(self) -> float:
        rough = self.ball(ROUGH_BITS)
        return float((rough if rough.rel_accuracy_bits() >= _FLOAT_BITS else self.ball(FIRST_BITS)).mid())

    def __round__(self, places: int = 0) -> Fraction:
        return rounded(self, Fraction(10) ** -places)

    def __format__(self, style: str) -> str:
        return format(float(self), style) if style else repr(self)

    def __reduce__(self) -> tuple[object, ...]:
        """A fraction is kept whole. An irrational is kept as an enclosure, which can no longer be tightened."""
        if self.is_rational:
            return real, (self.fraction(),)
        with suppress(Undecided):
            return _between, (*self.enclosure(_KEPT_BITS if self.height else 2 * FIRST_BITS), self.height)
        return _between, (*self.enclosure(), None)

    def __deepcopy__(self, memo: object = None) -> "Real":
        return self

    __copy__ = __deepcopy__

    def __repr__(self) -> str:
        return f"Real({self.ball(FIRST_BITS).str(20)})"


def _bits_to_decide(number: Scalar) -> float:
    """The precision that would prove the number to be 0. Rewriting can raise it, by splitting a root into several."""
    if not isinstance(number, Real):
        return 0
    return number.height.gap if number.height else math.inf


def _short_fraction_in(ball: arb) -> Fraction | None:
    if ball.contains(0):
        return ZERO
    if not 1 / _SHORT <= abs(middle := float(ball.mid())) <= _SHORT:
        return None
    near = Fraction(middle).limit_denominator(math.isqrt(int(_SHORT / abs(middle))))
    with precision(FIRST_BITS):
        return near if ball.overlaps(arb(to_flint(near))) else None


def _between(low: Fraction, high: Fraction, height: Height | None) -> Real:
    return Real(lambda _: arb(to_flint(low)).union(arb(to_flint(high))), height=lambda: height)


def real(value: Operand) -> Real:
    """A finite constant, as an enclosure."""
    if isinstance(value, Real):
        return value
    fraction = as_fraction(value)
    return Real(lambda _: arb(to_flint(fraction)), exact=lambda: to_flint(fraction), replay=lambda _: fraction)


def put_off(rough: Callable[[], arb], exact: Callable[[], Fraction]) -> Real:
    """A fraction that is worked out only when its rough bounds are too wide to answer a question."""
    number: Real = Real(
        lambda bits: rough() if bits <= ROUGH_BITS else arb(number.evaluated), exact=lambda: to_flint(exact())
    )
    number.is_put_off = True
    return number


def worked_out(value: T) -> T | Fraction:
    return value.fraction() if isinstance(value, Real) and value.is_put_off else value


def combined(operation: Callable[[Any, Any], Any], operands: Sequence[Operand]) -> Real:
    """A sum, a product or a quotient as one operation, however many operands it has."""
    parts = list(map(real, operands))
    replays = [part.replay for part in parts if part.replay]

    def height() -> Height | None:
        heights = [part.height for part in parts if part.height]
        return Height.of_combination(heights) if len(heights) == len(parts) else None

    def exact() -> fmpq:
        values = [part.evaluated for part in parts]
        if operation is operator.add:
            return sum_in_pairs(values)
        limits.TYPED_WORK.check(min(value.height_bits() for value in values))  # or else a power could fill the memory
        return reduce(operation, values)

    def terms() -> Terms:
        if operation is operator.add:
            return added((part.terms, 1) for part in parts)
        first, *rest = (part.terms for part in parts)
        return reduce(multiplied, map(inverted, rest) if operation is operator.truediv else rest, first)

    def replay(root_of: Callable[[Scalar], Scalar]) -> Scalar:
        return reduce(operation, (replay_part(root_of) for replay_part in replays))

    result = Real(
        lambda bits: reduce(operation, (part.ball(bits) for part in parts)),
        height=height,
        exact=exact if all(part.is_rational for part in parts) else None,
        replay=replay if len(replays) == len(parts) else None,
        terms=terms,
        depth=1 + max(part.depth for part in parts),
    )
    result.is_put_off = all(operand.is_put_off for operand in operands if isinstance(operand, Real))
    return result


def value_of_terms(terms: Terms) -> Scalar:
    parts = [
        math.prod((_value_of_atom(atom) ** power for atom, power in monomial), start=_coefficient(factor))
        for monomial, factor in without_brackets(terms).items()
    ]
    return combined(operator.add, parts) if any(isinstance(part, Real) for part in parts) else sum(parts, ZERO)


def _coefficient(factor: fmpq) -> Scalar:
    """Arithmetic on a long fraction is put off, and so left to flint, which is far quicker at it."""
    return real(from_flint(factor)) if factor.height_bits() > limits.LONG_VALUE else from_flint(factor)


def _value_of_atom(atom: Atom) -> Scalar:
    """The value is cached, so that a root counts once in a `Height`'s degree, however many terms have it."""
    if atom.value is None:
        limits.IRRATIONAL_DEPTH.check(atom.depth)
        argument = value_of_terms(atom.argument)
        atom.value = atom.function(argument) if atom.function else argument
    return atom.value


def rounded(value: Scalar, unit: Fraction) -> Fraction:
    """The nearest multiple of `unit`, with a tie going away from zero."""
    magnitude = math.floor(abs(value) / unit + HALF) * unit
    return -magnitude if value < 0 else magnitude


def ends_of(ball: arb) -> tuple[Fraction, Fraction]:
    middle, radius = _dyadic(ball.mid()), _dyadic(ball.rad())
    return middle - radius, middle + radius


def _dyadic(point: arb) -> Fraction:
    mantissa, exponent = map(int, point.man_exp())
    limits.TYPED_BITS.check(abs(exponent))
    return mantissa * Fraction(2) ** exponent
