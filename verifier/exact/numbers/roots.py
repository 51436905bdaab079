"""The real roots of polynomials with rational coefficients, isolated exactly by Descartes' rule of signs."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from flint import arb, fmpq, fmpq_poly, fmpz_poly

from verifier.exact import limits
from verifier.exact.numbers.rationals import from_flint, to_flint
from verifier.exact.numbers.reals import Height, Real
from verifier.exact.numbers.scalars import Operand, Scalar

Coefficients = tuple[int, ...]
"""From the constant term upwards."""
_WORK_PER_BIT = 1000
"""The work that narrowing a root is charged for each coefficient and each bit of the interval's width."""


class Root(Real):
    """The real root at `position`, counting upwards, of an irreducible integer polynomial of degree 2 or more."""

    def __init__(self, coefficients: Coefficients, position: int, low: fmpq, high: fmpq) -> None:
        self.coefficients, self.position, self._low, self._high = coefficients, position, low, high
        self._polynomial = fmpq_poly(list(coefficients))
        # A root's height is log₂ M/d, where the Mahler measure M is at most the sum of the coefficients' sizes.
        degree, bits = len(coefficients) - 1, sum(map(abs, coefficients)).bit_length()
        height = Height(frozenset({((coefficients, position), degree)}), bits)
        super().__init__(self._narrowed, height=lambda: height, replay=self._by_formula if degree == 2 else None)

    def _narrowed(self, bits: int) -> arb:
        """Cut the interval into 2^fineness parts, and test the part in which the secant crosses 0.

        The root is simple and alone in the interval, so it lies wherever the sign changes. A hit doubles the fineness.
        A miss halves it, but still drops a part, and at fineness 1 that is half of the interval.
        """
        value, fineness = self._polynomial, 1
        while (width := self._high - self._low) * 2**bits > abs(self._low):
            limits.ROOT_WORK.check(len(self.coefficients) * width.height_bits() * _WORK_PER_BIT)
            at_low, parts = value(self._low), 2**fineness
            start = self._low + width * (parts * at_low / (at_low - value(self._high))).floor() / parts
            end = start + width / parts
            if (value(start) > 0) != (at_low > 0):
                self._high, fineness = start, max(1, fineness // 2)
            elif (value(end) > 0) == (at_low > 0):
                self._low, fineness = end, max(1, fineness // 2)
            else:
                self._low, self._high, fineness = start, end, min(2 * fineness, bits)
        return arb(self._low).union(arb(self._high))

    def _by_formula(self, root: Callable[[Scalar], Scalar]) -> Scalar:
        c, b, a = map(Fraction, self.coefficients)
        return -b / (2 * a) + (2 * self.position - 1) * root((b * b - 4 * a * c) / (4 * a * a))

    def is_root_of(self, polynomial: fmpq_poly) -> bool:
        return bool((polynomial % self._polynomial).is_zero())

    def compare(self, other: "Operand | float") -> int:
        if isinstance(other, Root) and other.coefficients == self.coefficients:
            return (self.position > other.position) - (self.position < other.position)
        return super().compare(other)


def real_roots(polynomial: fmpq_poly) -> list["Fraction | Root"]:
    """The distinct real roots in ascending order: fractions where they are rational, and else `Root`s."""
    factors = polynomial.numer().factor()[1]
    return sorted(root for factor, _ in factors for root in _roots_of_irreducible(tuple(map(int, factor.coeffs()))))


def value_at(polynomial: fmpq_poly, point: Fraction) -> Fraction:
    return from_flint(polynomial(to_flint(point)))


@lru_cache(maxsize=4096)
def _roots_of_irreducible(coefficients: Coefficients) -> list["Fraction | Root"]:
    if len(coefficients) == 2:
        return [Fraction(-coefficients[0], coefficients[1])]
    # Fujiwara's bound: no root is larger than twice the largest |a_(n−k)/a_n|^(1/k). That ratio is below
    # 2^(bits − lead + 1). One more power of two stands for the factor 2, and one for rounding the exponent down.
    lead, *others = (abs(size).bit_length() for size in reversed(coefficients))
    reach = 2 ** max(0, 2 + max((bits - lead + 1) // k for k, bits in enumerate(others, 1)))
    intervals = [
        sorted((scale * low, scale * high))
        for scale in (-reach, reach)
        for low, high in _isolate(fmpz_poly([size * scale**power for power, size in enumerate(coefficients)]))
    ]
    return [Root(coefficients, i, *ends) for i, ends in enumerate(sorted(intervals))]


def _isolate(polynomial: fmpz_poly) -> Iterator[tuple[fmpq, fmpq]]:
    """Intervals within (0, 1) that each hold one root. No root is rational, so none lies on an end.

    The roots of p in (0, 1) match the positive roots of (x + 1)ⁿ p(1/(x + 1)). By Descartes' rule there is none if its
    coefficients never change sign, and one if they change once. With no repeated root, halving ends in those cases.
    """
    shift, degree, work = fmpz_poly([1, 1]), polynomial.degree(), 0
    pending = [(polynomial, fmpq(0), fmpq(1))]
    while pending:
        stretched, low, high = pending.pop()  # the polynomial on (low, high), stretched over (0, 1)
        limits.ROOT_WORK.check(work := work + (degree**2 + 100) * (stretched.height_bits() + 1000))
        signs = [size > 0 for size in fmpz_poly(stretched.coeffs()[::-1])(shift).coeffs() if size]
        changes = sum(left != right for left, right in pairwise(signs))
        if changes == 1:
            yield low, high
        elif changes:
            half = fmpz_poly([size << (degree - power) for power, size in enumerate(stretched.coeffs())])
            pending += [(half, low, (low + high) / 2), (half(shift), (low + high) / 2, high)]
