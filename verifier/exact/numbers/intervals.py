"""Interval arithmetic, for functions of the symbols that are not algebraic. An end may be infinite, as for log x."""

from collections.abc import Mapping
from fractions import Fraction

from verifier.exact.limits import Undecided
from verifier.exact.numbers.rationals import ZERO
from verifier.exact.numbers.reals import Real
from verifier.exact.numbers.scalars import INF, Infinity, Operand, Scalar, Undefined, Varying


class Interval(Varying):
    """A finite number that lies from `low` to `high` all over its subregion."""

    def __init__(self, low: Scalar, high: Scalar) -> None:
        self.low = low.enclosure()[0] if isinstance(low, Real) else low
        self.high = high.enclosure()[1] if isinstance(high, Real) else high

    @classmethod
    def of(cls, value: Operand) -> "Interval":
        value = value.enclosed() if isinstance(value, Varying) else value + ZERO
        return value if isinstance(value, Interval) else cls(value, value)

    def with_sign(self, sign: int) -> "Interval":
        """The same number, given that it has this sign everywhere."""
        return Interval(max(self.low, ZERO), self.high) if sign > 0 else Interval(self.low, min(self.high, ZERO))

    def sign(self) -> int:
        if self.low <= 0 <= self.high:
            raise Undecided("an irrational function of a symbol comes too close to the bound to tell them apart")
        return 1 if self.low > 0 else -1

    def __add__(self, other: Operand) -> Scalar:
        if isinstance(other, Infinity | Undefined):
            return other + self
        interval = Interval.of(other)
        return Interval(self.low + interval.low, self.high + interval.high)

    def __mul__(self, other: Operand) -> Scalar:
        if isinstance(other, Infinity | Undefined):
            return other * self
        if isinstance(other, int | Fraction) and other == 0:
            return ZERO
        interval = Interval.of(other)
        # An infinite end stands for ever larger finite values, each of which gives 0 when multiplied by 0.
        corners = [a * b if a and b else ZERO for a in (self.low, self.high) for b in (interval.low, interval.high)]
        return Interval(min(corners), max(corners))

    def reciprocal(self) -> Scalar:
        return self.inverted(self.sign())

    def inverted(self, sign: int) -> "Interval":
        """One over this number, given that it has this sign everywhere, although it may come ever closer to 0."""
        interval = self.with_sign(sign)
        return Interval(1 / interval.high if interval.high else -INF, 1 / interval.low if interval.low else INF)

    def enclosed(self) -> Scalar:
        return self

    traced = enclosed

    def logarithm(self) -> Scalar:
        from verifier.exact.numbers.functions import log

        return Interval(log(self.low) if self.low > 0 else -INF, log(self.high))

    def exponential(self) -> Scalar:
        from verifier.exact.numbers.functions import exp

        return Interval(exp(self.low), exp(self.high))

    def root_of(self, value: Scalar) -> Scalar:
        from verifier.exact.numbers.functions import enclosed_root

        return Interval.of(enclosed_root(value))

    def at(self, point: Mapping[str, Scalar]) -> Scalar:
        raise Undecided("an irrational function of a symbol has no closed form here")
