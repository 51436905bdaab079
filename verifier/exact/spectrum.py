"""The smallest singular value of a rational matrix, as a fraction or a certified enclosure."""

import math
from fractions import Fraction
from functools import cache
from typing import Any, cast

from flint import arb, ctx, fmpq_mat, fmpz_mat

from verifier.exact import limits
from verifier.exact.limits import Undecided
from verifier.exact.matrices import Matrix, is_rational, rank
from verifier.exact.rationals import ZERO, binary_value
from verifier.exact.reals import FIRST_BITS, Real, real, sqrt, to_flint
from verifier.exact.roots import real_roots

SMALL = 20
"""Up to this many columns, the characteristic polynomial is the quickest way."""

_SCALE_BITS = 60


def smallest_singular_value(matrix: Matrix) -> Fraction:
    if not is_rational(matrix):
        raise Undecided("a singular value is only computed for a matrix of fractions, with no symbols")
    entries = fmpq_mat([[to_flint(entry) for entry in row] for row in matrix])
    gram = entries.transpose() * entries

    @cache
    def least_eigenvalue() -> Fraction:
        limits.SPECTRUM.check(matrix.width, "only the leading digits are certified there")
        return real_roots(gram.charpoly())[0]

    if matrix.width > SMALL and (bounds := _certified_bounds(gram)):
        first = bounds

        def enclose() -> arb:
            if ctx.prec > FIRST_BITS:
                return real(least_eigenvalue()).ball(ctx.prec)
            return arb(to_flint(first[0])).union(arb(to_flint(first[1])))

        return sqrt(cast(Fraction, Real(enclose, height=lambda: real(least_eigenvalue()).height)))
    return ZERO if rank(matrix) < matrix.width else sqrt(least_eigenvalue())


def _certified_bounds(gram: fmpq_mat) -> tuple[Fraction, Fraction] | None:
    """Positive bounds on the least eigenvalue of G. Floats propose them, and integers prove them.

    Any vector's Rayleigh quotient is an upper bound. For any L, G − sI = LLᵀ + E puts every eigenvalue at or above
    s − ‖E‖∞, and a float Cholesky factor makes E tiny.
    """
    import numpy as np

    whole, denominator = gram.numer_denom()
    size, largest = gram.nrows(), int(max(whole.entries()))
    floats = np.array([int(entry) / largest for entry in whole.entries()]).reshape(size, size)
    values, vectors = np.linalg.eigh(floats)
    shift = values[0] - 1e-14 * values[-1]
    try:
        factor = _to_integers(np.linalg.cholesky(floats - shift * np.eye(size)))
    except np.linalg.LinAlgError:
        return None
    unit = 4**_SCALE_BITS
    level = math.floor(binary_value(shift) * unit) * largest
    residual = (whole * unit - factor * factor.transpose() * largest).tolist()
    error = max(sum(abs(int(e) - level * (i == j)) for j, e in enumerate(row)) for i, row in enumerate(residual))
    vector = _to_integers(vectors[:, :1])
    upper = Fraction(int((vector.transpose() * whole * vector)[0, 0]), int((vector.transpose() * vector)[0, 0]))
    lower = Fraction(level - error, unit)
    return (lower / int(denominator), upper / int(denominator)) if lower > 0 else None


def _to_integers(floats: Any) -> fmpz_mat:
    return fmpz_mat([[int(entry) for entry in row] for row in (floats * 2.0**_SCALE_BITS).tolist()])
