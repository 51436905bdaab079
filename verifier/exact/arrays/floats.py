"""Floats with a proved bound on their error, for all the entries of a long vector at once.

They settle what is far from a tie, and say which entries need exact work. Only +, −, ×, ÷ and square roots are used,
whose error IEEE 754 bounds: numpy's logarithm and exponential come with no proof.
"""

import math
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cache
from typing import Any, TypeAlias

import numpy as np
from flint import arb

from verifier.exact.arrays.sequences import HasFloats
from verifier.exact.numbers.reals import FIRST_BITS, ROUGH_BITS, Real, precision

Array: TypeAlias = np.ndarray[Any, Any]

UNIT = 2.0**-53
"""The most that one operation is off, as a share of its result, unless that underflows."""
_UNDERFLOW = 2.0**-1068
"""An underflow loses at most 2⁻¹⁰⁷⁴, the least float. Each radius is widened by this, which covers 64 of them."""
_SAFE = 1 + 2.0**-48
"""A radius is itself computed in floats, with fewer than 30 roundings. This factor of 32 units makes up for them."""
_TABLE = 256
"""`log` and `exp` are tabulated at the multiples of one over this."""
_EXP_LEAST, _EXP_MOST = -750, 700
"""The range of the table of `exp`. Below it exp is less than `_UNDERFLOW`, and not far above it exp overflows."""

quietly = np.errstate(all="ignore")
"""An overflow gives a radius that is infinite or no number, and such an entry settles nothing."""


def _comparison(if_below: bool, if_above: bool) -> Callable[["Rough", object], "Rough"]:
    @quietly
    def compare(rough: "Rough", other: object) -> "Rough":
        gap = rough - other
        is_clear = abs(gap.middle) > gap.radius
        # The outcome is 0 or 1, so a radius of 1 covers both where the gap's sign is in doubt. Zero times an
        # infinite radius is no number, which marks an entry that has overflowed, and is 0 for any other.
        radius = ~is_clear + gap.radius * 0
        return Rough(np.where(gap.middle < 0, float(if_below), float(if_above)), radius)

    return compare


class Rough:
    """Each true value lies within `radius` of `middle`."""

    __array_ufunc__ = None

    def __init__(self, middle: Any, radius: Any) -> None:
        self.middle, self.radius = middle, radius

    @classmethod
    @quietly
    def rounded(cls, middle: Any, error: Array | float = 0.0, roundings: int = 1) -> "Rough":
        """Bounds for a result that was off by at most `error`, and has since been rounded `roundings` times."""
        radius = abs(middle)
        radius *= roundings * UNIT
        radius += error
        radius *= _SAFE
        radius += _UNDERFLOW
        return cls(middle, radius)

    @classmethod
    def of(cls, value: object) -> "Rough":
        if isinstance(value, int | Fraction):
            return cls.rounded(np.float64(quotient(value.numerator, value.denominator)))
        if isinstance(value, Real):
            ball = value.ball(ROUGH_BITS)
            return cls.rounded(np.float64(float(ball.mid())), 2 * float(ball.rad()), 2)
        if isinstance(value, HasFloats):
            return value.rough
        if not isinstance(value, Rough):
            raise TypeError("this has no bounds in floats")
        return value

    @classmethod
    def each_of(cls, values: Iterable[object]) -> "Rough":
        entries = list(map(cls.of, values))
        return cls(np.array([entry.middle for entry in entries]), np.array([entry.radius for entry in entries]))

    def __getitem__(self, rows: Array | slice) -> "Rough":
        if isinstance(rows, np.ndarray):
            return Rough(self.middle.take(rows), self.radius.take(rows))
        return Rough(self.middle[rows], self.radius[rows])

    @quietly
    def ends(self) -> tuple[Array, Array]:
        """Floats on either side of each value. The reach is widened to cover the rounding of middle ± reach."""
        reach = Rough.rounded(self.middle, self.radius, 2).radius
        low, high = self.middle - reach, np.add(self.middle, reach, out=reach)
        return np.fmax(low, -np.inf, out=low), np.fmin(high, np.inf, out=high)

    @quietly
    def __add__(self, operand: object) -> "Rough":
        other = Rough.of(operand)
        return Rough.rounded(self.middle + other.middle, self.radius + other.radius)

    @quietly
    def __mul__(self, operand: object) -> "Rough":
        """|xy − ab| ≤ |a| |y − b| + |x − a| |y|."""
        other = Rough.of(operand)
        error = abs(self.middle) * other.radius + self.radius * (abs(other.middle) + other.radius)
        return Rough.rounded(self.middle * other.middle, error)

    @quietly
    def __truediv__(self, operand: object) -> "Rough":
        """|x/y − a/b| ≤ (|x − a| + |a/b| |y − b|)/|y|."""
        other = Rough.of(operand)
        ratio, least = self.middle / other.middle, np.maximum(abs(other.middle) - other.radius, 0)
        return Rough.rounded(ratio, (self.radius + (abs(ratio) + _UNDERFLOW) * other.radius + _UNDERFLOW) / least)

    def __rtruediv__(self, other: object) -> "Rough":
        return Rough.of(other) / self

    def __neg__(self) -> "Rough":
        return Rough(-self.middle, self.radius)

    def __abs__(self) -> "Rough":
        return Rough(abs(self.middle), self.radius)

    def __sub__(self, other: object) -> "Rough":
        return self + -Rough.of(other)

    def __rsub__(self, other: object) -> "Rough":
        return -self + other

    def __pow__(self, exponent: int) -> "Rough":
        if exponent <= 0:
            return (1 / self) ** -exponent if exponent else self * 0 + 1
        if exponent == 1:
            return self
        root = self ** (exponent // 2)
        return root * root * self if exponent % 2 else root * root

    @quietly
    def __floor__(self) -> "Rough":
        low, high = map(np.floor, self.ends())
        return Rough(low, (high - low) * _SAFE)

    def __ceil__(self) -> "Rough":
        return -(-self).__floor__()

    __radd__, __rmul__ = __add__, __mul__
    __lt__ = __le__ = _comparison(True, False)
    __gt__ = __ge__ = _comparison(False, True)
    __eq__, __ne__ = _comparison(False, False), _comparison(True, True)  # type: ignore[assignment]

    @quietly
    def sqrt(self) -> "Rough":
        """|√x − √a| ≤ |x − a|/√a."""
        root = np.sqrt(self.middle)
        return Rough.rounded(root, np.where(self.middle > self.radius, self.radius / root, np.inf))

    @quietly
    def log(self) -> "Rough":
        """With a = 2^e c (1 + t), where c is tabulated and |t| ≤ 2⁻⁸, log a = e log 2 + log c + t − t²/2 + ..."""
        is_usable = (self.middle > self.radius) & (self.middle < np.inf)
        fraction, power = np.frexp(np.where(is_usable, self.middle, 1.0))
        steps = np.rint(fraction * _TABLE)
        t = (fraction * _TABLE - steps) / steps
        series = _polynomial(t, [0, *((-1) ** k / (k + 1) for k in range(7))])
        twos = power * -_logarithms()[_TABLE // 2]
        # The series is off by under 2⁻⁵⁹, the table and its addition by a unit each, and `twos` by two roundings.
        # For x within r of a, |log x − log a| ≤ r/(a − r).
        error = (3 + 2 * abs(twos)) * UNIT + np.where(is_usable, self.radius / (self.middle - self.radius), np.inf)
        return Rough.rounded(twos + (_logarithms()[steps.astype(np.intp)] + series), error)

    @quietly
    def exp(self) -> "Rough":
        """With a = k/256 + t, where k is whole and |t| ≤ 2⁻⁹, exp a is two tabulated factors times 1 + t + ..."""
        is_usable = (self.middle < _EXP_MOST) & (self.radius < 0.5)
        scaled = np.where(is_usable, np.maximum(self.middle, _EXP_LEAST), 0.0) * _TABLE
        steps = np.rint(scaled)
        series = _polynomial((scaled - steps) / _TABLE, [1 / math.factorial(k) for k in range(6)])
        wholes, parts = _exponentials()
        k = steps.astype(np.intp) - _EXP_LEAST * _TABLE
        value = wholes[k // _TABLE] * (parts[k % _TABLE] * series)
        # For r < 1/2, exp r − 1 < 2r. The series, the tables and the products make fewer than 8 roundings.
        return Rough.rounded(value, np.where(is_usable, 2 * self.radius * value, np.inf), 8)

    @quietly
    def _added_up(self, add: Callable[[Array], Array | float]) -> "Rough":
        """Each entry is split into a coarse part and a tiny rest, so that only the sum of the rests is rounded.

        This is Rump, Ogita and Oishi's extraction (Accurate floating-point summation I, 2008, lemma 3.3). In any
        order, a sum of n floats is off by less than 2n units of the sum of their sizes.

        The pivot is a power of two above 2n times every entry. The coarse parts are multiples of pivot × UNIT whose
        sums stay below the pivot, so they add exactly. Each rest is at most pivot × UNIT.
        """
        count, largest = self.middle.shape[-1], abs(self.middle).max()
        pivot = np.ldexp(1.0, int(np.frexp(largest)[1]) + count.bit_length() + 1)
        coarse = self.middle + pivot
        coarse -= pivot
        slack = 2 * count * UNIT
        # `largest * 0` makes the error NaN if some entry is infinite or NaN, and is 0 otherwise.
        error = add(self.radius) * (1 + slack) + slack * count * pivot * UNIT + largest * 0
        return Rough.rounded(add(coarse) + add(self.middle - coarse), error)

    def sum(self) -> arb:
        whole = self._added_up(np.sum)
        return arb(float(whole.middle), float(whole.radius)) if whole.radius < np.inf else arb("nan")

    def row_sums(self) -> "Rough":
        return self._added_up(lambda terms: terms.sum(axis=1))

    def cumsum(self) -> "Rough":
        return self._added_up(np.cumsum)

    @quietly
    def sorted(self) -> "Rough":
        """The k-th least value lies between the k-th least lower bound and the k-th least upper bound."""
        middle, (low, high) = np.sort(self.middle), map(np.sort, self.ends())
        return Rough.rounded(middle, np.maximum(high - middle, middle - low))

    def run_sums(self, starts: Array) -> "Rough":
        return self._added_up(lambda terms: np.add.reduceat(terms, starts))


def quotient(top: int, bottom: int) -> float:
    """Python rounds this once, however long the integers are."""
    try:
        return top / bottom
    except OverflowError:
        return math.inf


def _polynomial(x: Array, coefficients: list[float]) -> Array:
    value = np.full_like(x, coefficients[-1])
    for coefficient in reversed(coefficients[:-1]):
        value *= x
        value += coefficient
    return value


def _tabulated(function: Callable[[arb], arb], points: range, scale: int) -> Array:
    with precision(FIRST_BITS):
        return np.array([float(function(arb(point) / scale).mid()) for point in points])


@cache
def _logarithms() -> Array:
    return _tabulated(arb.log, range(_TABLE + 1), _TABLE)


@cache
def _exponentials() -> tuple[Array, Array]:
    return _tabulated(arb.exp, range(_EXP_LEAST, _EXP_MOST + 1), 1), _tabulated(arb.exp, range(_TABLE), _TABLE)
