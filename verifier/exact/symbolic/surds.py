"""Square roots of expressions in the symbols. The sign of a + b√c follows from those of a, b and a² − b²c."""

from collections.abc import Callable, Mapping
from fractions import Fraction

from verifier.exact import limits
from verifier.exact.numbers.digits import fraction_text
from verifier.exact.numbers.functions import enclosed_root, sqrt
from verifier.exact.numbers.intervals import Interval
from verifier.exact.numbers.rationals import ONE, ZERO
from verifier.exact.numbers.reals import Real
from verifier.exact.numbers.scalars import Infinity, Operand, Scalar, Undefined, Varying, sign


class Surd(Varying):
    """a + b√c with c > 0. Scalar roots inside a, b and c come earlier than √c in the order of their keys."""

    def __init__(self, a: Scalar, b: Scalar, c: Scalar) -> None:
        self.a, self.b, self.c = a, b, c
        self.key: tuple[int, str] = (
            c.key[0] + 1 if isinstance(c, Surd) else 0,
            fraction_text(c) if isinstance(c, Fraction) else repr(c),
        )
        self.roots: set[tuple[int, str]] = {self.key}.union(*(p.roots for p in (a, b, c) if isinstance(p, Surd)))
        limits.RADICALS.check(len(self.roots))

    def root_of(self, value: Scalar) -> Scalar:
        return Surd(ZERO, ONE, value)

    def _with(self, a: Scalar, b: Scalar) -> Scalar:
        return a if isinstance(b, Fraction) and b == 0 else Surd(a, b, self.c)

    def _yields_to(self, other: Operand) -> bool:
        """Whether `other` must do the arithmetic, as it cannot be a part of a or b."""
        return isinstance(other, Real | Interval | Infinity | Undefined) or (
            isinstance(other, Surd) and other.key > self.key
        )

    def __add__(self, other: Operand) -> Scalar:
        if self._yields_to(other):
            return other + self
        if isinstance(other, Surd) and other.key == self.key:
            return self._with(self.a + other.a, self.b + other.b)
        return self._with(self.a + other, self.b)

    def __mul__(self, other: Operand) -> Scalar:
        if self._yields_to(other):
            return other * self
        if isinstance(other, Surd) and other.key == self.key:
            return self._with(self.a * other.a + self.b * other.b * self.c, self.a * other.b + self.b * other.a)
        return self._with(self.a * other, self.b * other)

    def _norm(self) -> Scalar:
        return self.a * self.a - self.b * self.b * self.c

    def sign(self) -> int:
        """If a and b have opposite signs, a outweighs b√c exactly when a² − b²c is positive."""
        first, second = sign(self.a), sign(self.b)
        return first * sign(self._norm()) if first * second < 0 else first or second

    def reciprocal(self) -> Scalar:
        if self.sign() == 0:
            raise ZeroDivisionError("division by zero")
        # 1/(a + b√c) = (a − b√c)/norm. If the norm is 0 and the number is not, then b√c = a and the number is 2a.
        norm = self._norm()
        return 1 / (2 * self.a) if norm == 0 else self._with(self.a / norm, -self.b / norm)

    def enclosed(self) -> Scalar:
        return self._from_parts(lambda part: part.enclosed())

    def traced(self) -> Scalar:
        return self._from_parts(lambda part: part.traced())

    def _from_parts(self, enclose: Callable[[Varying], Scalar]) -> Scalar:
        a, b, c = (enclose(part) if isinstance(part, Varying) else part for part in (self.a, self.b, self.c))
        return a + b * (c.root_of(c) if isinstance(c, Varying) else enclosed_root(c))

    def at(self, point: Mapping[str, Scalar]) -> Scalar:
        a, b, c = (part.at(point) if isinstance(part, Varying) else part for part in (self.a, self.b, self.c))
        return a + b * sqrt(c)

    def __repr__(self) -> str:
        return f"Surd({self.a!r}, {self.b!r}, {self.c!r})"
