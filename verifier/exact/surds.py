"""Square roots of expressions in the symbols. The sign of a + b√c follows from those of a, b and a² − b²c."""

from fractions import Fraction
from typing import Any

from verifier.exact import limits, reals
from verifier.exact.extended import Infinity, Undefined, sign
from verifier.exact.rationals import ONE, ZERO
from verifier.exact.reals import Real, Varying


class Surd(Varying):
    """a + b√c with c > 0. Any roots inside a, b and c come earlier than √c in the order of their keys."""

    def __init__(self, a: Any, b: Any, c: Any) -> None:
        self.a, self.b, self.c = a, b, c
        self.key: tuple[int, str] = (c.key[0] + 1 if isinstance(c, Surd) else 0, _text(c))
        self.roots: set[tuple[int, str]] = {self.key}.union(*(p.roots for p in (a, b, c) if isinstance(p, Surd)))
        limits.RADICALS.check(len(self.roots))

    def root_of(self, value: Any) -> Any:
        return Surd(ZERO, ONE, value)

    def _with(self, a: Any, b: Any) -> Any:
        return a if isinstance(b, Fraction) and b == 0 else Surd(a, b, self.c)

    def _yields_to(self, other: Any) -> bool:
        return isinstance(other, Real | Infinity | Undefined) or (isinstance(other, Surd) and other.key > self.key)

    def _shares_root(self, other: Any) -> bool:
        return isinstance(other, Surd) and other.key == self.key

    def __add__(self, other: Any) -> Any:
        if self._yields_to(other):
            return other + self
        if self._shares_root(other):
            return self._with(self.a + other.a, self.b + other.b)
        return self._with(self.a + other, self.b)

    def __mul__(self, other: Any) -> Any:
        if self._yields_to(other):
            return other * self
        if self._shares_root(other):
            return self._with(self.a * other.a + self.b * other.b * self.c, self.a * other.b + self.b * other.a)
        return self._with(self.a * other, self.b * other)

    def _norm(self) -> Any:
        return self.a * self.a - self.b * self.b * self.c

    def sign(self) -> int:
        first, second = sign(self.a), sign(self.b)
        return first * sign(self._norm()) if first * second < 0 else first or second

    def reciprocal(self) -> Any:
        if self.sign() == 0:
            raise ZeroDivisionError("division by zero")
        norm = self._norm()
        return 1 / (2 * self.a) if norm == 0 else self._with(self.a / norm, -self.b / norm)

    def as_real(self) -> Any:
        return reals.real(self.a) + reals.real(self.b) * reals.root_of_positive(self.c)

    def at(self, point: dict[str, Fraction]) -> Any:
        a, b, c = (part.at(point) if isinstance(part, Varying) else part for part in (self.a, self.b, self.c))
        return a + b * reals.sqrt(c)

    def __repr__(self) -> str:
        a, b, c = map(_text, (self.a, self.b, self.c))
        term = f"sqrt({c})" if b == "1" else f"({b})*sqrt({c})"
        return term if a == "0" else f"{a} + {term}"


def _text(part: Any) -> str:
    return repr(part) if isinstance(part, Varying) else str(reals.to_flint(part))
