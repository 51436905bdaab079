"""The smallest singular value of a rational matrix, as a fraction or a certified enclosure."""

import math
from fractions import Fraction
from functools import cache
from typing import TYPE_CHECKING

from flint import arb, fmpq, fmpq_mat, fmpz_mat

from verifier.exact import limits
from verifier.exact.limits import Undecided
from verifier.exact.linalg.matrices import Matrix, characteristic_polynomial, rank
from verifier.exact.numbers.functions import sqrt
from verifier.exact.numbers.rationals import ZERO, binary_value, to_flint
from verifier.exact.numbers.reals import FIRST_BITS, Real, real
from verifier.exact.numbers.roots import Root, real_roots
from verifier.exact.numbers.scalars import Scalar

if TYPE_CHECKING:
    from verifier.exact.arrays.floats import Array

FEW_COLUMNS = 20
"""Up to this many columns, the characteristic polynomial is the quickest way."""

_SCALE_BITS = 60
"""Floats are multiplied by 2 to this power and cut to whole numbers, with which the proof is done."""
_SHIFT_MARGIN = 1e-14
"""How far the shift s lies below the least eigenvalue, as a share of the largest, so that G − sI has a factor L."""


def smallest_singular_value(matrix: Matrix) -> Scalar:
    if not matrix.is_rational:
        raise Undecided("a singular value is only computed for a matrix of fractions, with no symbols")

    @cache
    def least_eigenvalue() -> Fraction | Root:
        limits.SPECTRUM.check(matrix.width, "only the leading digits are certified there")
        return real_roots(characteristic_polynomial(matrix.gram()))[0]

    if matrix.width > FEW_COLUMNS and (bounds := _certified_bounds(matrix)):
        low, high = map(to_flint, bounds)

        def enclose(bits: int) -> arb:
            return arb(low).union(arb(high)) if bits <= FIRST_BITS else real(least_eigenvalue()).ball(bits)

        return sqrt(Real(enclose, height=lambda: real(least_eigenvalue()).height))
    return ZERO if rank(matrix) < matrix.width else sqrt(least_eigenvalue())


def _certified_bounds(matrix: Matrix) -> tuple[Fraction, Fraction] | None:
    """Positive bounds on the least eigenvalue of G = AᵀA. Floats propose them, and integers prove them.

    Any vector's Rayleigh quotient is an upper bound. For any L, let E = G − sI − LLᵀ. Since LLᵀ has no negative
    eigenvalue, Weyl's inequality puts those of G at or above s − ‖E‖₂, and for a symmetric E that is at least s less
    its largest row sum. So the shift, the scale and the float Cholesky factor decide only how tight the bound is.
    """
    import numpy as np

    entries = fmpq_mat([[fmpq(entry.numerator, entry.denominator) for entry in row] for row in matrix])
    whole, denominator = (entries.transpose() * entries).numer_denom()
    size, largest = matrix.width, int(max(whole.entries())) or 1
    floats = np.array([int(entry) / largest for entry in whole.entries()]).reshape(size, size)
    values, vectors = np.linalg.eigh(floats)
    shift = values[0] - _SHIFT_MARGIN * values[-1]
    try:
        factor = _to_integers(np.linalg.cholesky(floats - shift * np.eye(size)))
    except np.linalg.LinAlgError:
        return None
    # `level` is s and `error` is the largest row sum of E, both multiplied by `unit` and by the denominator of G.
    unit = 4**_SCALE_BITS
    level = math.floor(binary_value(shift) * unit) * largest
    residual = (whole * unit - factor * factor.transpose() * largest).tolist()
    error = max(sum(abs(int(e) - level * (i == j)) for j, e in enumerate(row)) for i, row in enumerate(residual))
    vector = _to_integers(vectors[:, :1])
    upper = Fraction(int((vector.transpose() * whole * vector)[0, 0]), int((vector.transpose() * vector)[0, 0]))
    lower = Fraction(level - error, unit)
    return (lower / int(denominator), upper / int(denominator)) if lower > 0 else None


def _to_integers(floats: "Array") -> fmpz_mat:
    return fmpz_mat([[int(entry) for entry in row] for row in (floats * 2.0**_SCALE_BITS).tolist()])
