"""The enclosure type: a real number known through rigorous bounds that tighten on demand.

Two algebraic numbers are compared exactly. By Liouville's inequality a nonzero algebraic number of degree d and
height h is at least 2^(-dh) in size, so an enclosure that fits inside that gap proves a difference to be zero.
"""

import math
import operator
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce
from typing import Any, NoReturn, cast

from flint import arb, ctx, fmpq

from verifier.exact import limits
from verifier.exact.extended import INF, Infinity, Signed, Undefined, sign
from verifier.exact.limits import Undecided
from verifier.exact.rationals import ONE, ZERO, bit_size, from_flint, rounded

FIRST_BITS = 128


@dataclass(frozen=True)
class Height:
    """Upper bounds on an algebraic number's degree (through the roots it is built from) and Weil height in bits."""

    roots: frozenset[tuple[object, int]]
    bits: int

    @property
    def gap(self) -> int:
        return math.prod(degree for _, degree in self.roots) * self.bits


class Real(Signed):
    """An irrational number, or a rational too long to write out. Comparisons are rigorous or raise `Undecided`."""

    def __init__(
        self,
        enclose: Callable[[], arb],
        *,
        height: Callable[[], Height | None] = lambda: None,
        exact: Callable[[], fmpq] | None = None,
        replay: Callable[[Callable[[Any], Any]], Any] | None = None,
        varies: bool = False,
        depth: int = 0,
    ) -> None:
        limits.IRRATIONAL_DEPTH.check(depth)
        self._enclose, self._height, self._exact, self.varies, self.depth = enclose, height, exact, varies, depth
        self.replay = replay
        """If it is made of fractions, arithmetic and square roots: the same again, with another square root."""
        self._balls: dict[int, arb] = {}

    def ball(self, bits: int) -> arb:
        if bits not in self._balls:
            with ctx.workprec(bits):
                self._balls[bits] = self._enclose()
        return self._balls[bits]

    @cached_property
    def height(self) -> Height | None:
        return self._height()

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

    def enclosure(self, bits: int = FIRST_BITS) -> tuple[Fraction, Fraction]:
        """Fractions that lie on either side of the value, computed with at least `bits` of precision."""
        for ball in self._refinements(bits):
            if ball.is_finite():
                middle, radius = _dyadic(ball.mid()), _dyadic(ball.rad())
                return middle - radius, middle + radius
        raise AssertionError("refinement ends by raising")

    def _refinements(self, bits: int = FIRST_BITS) -> Iterator[arb]:
        while True:
            yield self.ball(bits)
            if self.varies:
                raise Undecided("an irrational function of a symbol comes too close to the bound to tell them apart")
            bits *= 4
            (limits.ALGEBRAIC_BITS if self.is_rational or self.height else limits.TRANSCENDENTAL_BITS).check(bits)

    def sign(self) -> int:
        for ball in self._refinements():
            if ball > 0 or ball < 0:
                return 1 if ball > 0 else -1
            if ball.is_zero():
                break
            if self.is_rational:
                return (self.evaluated > 0) - (self.evaluated < 0)
            if self.height and abs(ball) < arb(2) ** -self.height.gap:
                break
        return 0

    def __floor__(self) -> int:
        bits = FIRST_BITS
        while (ends := self.enclosure(bits))[1] - ends[0] >= 1:
            limits.ALGEBRAIC_BITS.check(bits := bits * 4)
        candidate = math.floor(ends[1])
        return candidate if self >= candidate else candidate - 1

    def __add__(self, other: Any) -> Any:
        if isinstance(other, float):  # as with a Fraction, a float makes the result one
            return float(self) + other
        return add_all([self, other]) if _is_finite(other) else other + self

    def __mul__(self, other: Any) -> Any:
        if isinstance(other, float):
            return float(self) * other
        if isinstance(other, int | Fraction) and other == 0:
            return ZERO
        return _combine(operator.mul, [self, other]) if _is_finite(other) else other * self

    def __sub__(self, other: Any) -> Any:
        return ZERO if other is self else super().__sub__(other)

    def reciprocal(self) -> Any:
        if self.sign() == 0:
            raise ZeroDivisionError("division by zero")
        return _combine(operator.truediv, [ONE, self])

    def _refuse(self) -> NoReturn:
        raise Undecided("a step groups or counts by an irrational value")

    __hash__ = _refuse
    numerator = denominator = property(_refuse)

    def __float__(self) -> float:
        return float(self.ball(FIRST_BITS).mid())

    def __round__(self, places: int = 0) -> Fraction:
        return rounded(cast(Fraction, self), Fraction(10) ** -places)

    def __format__(self, style: str) -> str:
        return format(float(self), style) if style else repr(self)

    def __repr__(self) -> str:
        return f"Real({self.ball(FIRST_BITS).str(20)})"


class Varying(Signed):
    """A number that depends on the symbols."""

    @abstractmethod
    def as_real(self) -> Any:
        """An enclosure of its values on its piece of the range."""

    @abstractmethod
    def at(self, point: dict[str, Fraction]) -> Any: ...

    @abstractmethod
    def root_of(self, value: Any) -> Any:
        """The square root of a positive value, in a form that can be compared with this number exactly."""

    def _refuse(self) -> NoReturn:
        raise Undecided("a step groups, counts or rounds by a value that depends on a symbol")

    __hash__ = __floor__ = __ceil__ = __index__ = _refuse
    numerator = denominator = property(_refuse)


def to_flint(value: Fraction | int) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def real(value: Any) -> Real:
    if isinstance(value, Varying):
        value = value.as_real()
    if isinstance(value, Real):
        return value
    exact = to_flint(value)
    return Real(lambda: arb(exact), height=lambda: _rational_height(exact), exact=lambda: exact, replay=lambda _: value)


def unevaluated(enclose: Callable[[], arb], exact: Callable[[], fmpq]) -> Fraction:
    """A rational whose digits are worked out only if a comparison is too close to call."""
    number: Real = Real(enclose, exact=exact, height=lambda: _rational_height(number.evaluated))
    return cast(Fraction, number)


def add_all(terms: Sequence[Any]) -> Any:
    """A sum as one operation, however many terms it has."""
    return _combine(operator.add, terms)


def _combine(operation: Callable[[Any, Any], Any], operands: Sequence[Any]) -> Any:
    is_replayable = all(operand.replay for operand in operands if isinstance(operand, Real))

    def replay(root: Callable[[Any], Any]) -> Any:
        return reduce(operation, (o.replay(root) if isinstance(o, Real) and o.replay else o for o in operands))

    if is_replayable and (varying := next((o for o in operands if isinstance(o, Varying)), None)) is not None:
        return replay(varying.root_of)
    parts = [real(operand) for operand in operands]

    def height() -> Height | None:
        heights = [part.height for part in parts if part.height]
        if len(heights) < len(parts):
            return None
        return Height(frozenset().union(*(h.roots for h in heights)), sum(h.bits + 1 for h in heights))

    def exact() -> fmpq:
        return reduce(operation, (part.evaluated for part in parts))

    return Real(
        lambda: reduce(operation, (part.ball(ctx.prec) for part in parts)),
        height=height,
        exact=exact if all(part.is_rational for part in parts) else None,
        replay=replay if is_replayable else None,
        varies=any(part.varies for part in parts),
        depth=1 + max(part.depth for part in parts),
    )


def apply(function: Callable[[arb], arb], value: Any, height: Callable[[], Height | None] = lambda: None) -> Fraction:
    """`function` of `value`, for any function that python-flint can enclose."""
    inner = real(value)
    outer = Real(lambda: function(inner.ball(ctx.prec)), height=height, varies=inner.varies, depth=inner.depth + 1)
    return cast(Fraction, outer)


def sqrt(value: Fraction) -> Fraction:
    if (direction := sign(value)) < 0:
        raise Undefined("a negative number has no square root")
    if direction == 0 or isinstance(value, Infinity):
        return INF if direction else ZERO
    if isinstance(value, int | Fraction):
        root = Fraction(math.isqrt(value.numerator), math.isqrt(value.denominator))
        if root * root == value:
            return root
    return value.root_of(value) if isinstance(value, Varying) else root_of_positive(value)


def root_of_positive(value: Any) -> Fraction:
    inner = real(value)
    name = value if isinstance(value, int | Fraction) else object()

    def height() -> Height | None:
        return inner.height and Height(inner.height.roots | {(name, 2)}, (inner.height.bits + 1) // 2)

    outer = real(apply(lambda ball: ball.nonnegative_part().sqrt(), inner, height))
    if replay := inner.replay:
        outer.replay = lambda root: root(replay(root))
    return cast(Fraction, outer)


def log(value: Fraction | int) -> Fraction:
    if sign(value) <= 0:
        raise Undefined("only a positive number has a logarithm")
    if isinstance(value, Infinity):
        return INF
    return ZERO if isinstance(value, int | Fraction) and value == 1 else apply(arb.log, value)


def exp(value: Fraction) -> Fraction:
    if isinstance(value, Undefined):
        value.spread()
    if isinstance(value, Infinity):
        return INF if value > 0 else ZERO
    return ONE if isinstance(value, int | Fraction) and value == 0 else apply(arb.exp, value)


def _is_finite(value: object) -> bool:
    return not isinstance(value, Infinity | Undefined)


def _rational_height(value: fmpq) -> Height:
    return Height(frozenset(), bit_size(from_flint(value)))


def _dyadic(point: arb) -> Fraction:
    mantissa, exponent = map(int, point.man_exp())
    limits.TYPED_BITS.check(abs(exponent))
    return mantissa * Fraction(2) ** exponent
