"""The norm of a large inverse. Floats say which columns can be the largest, and only those are solved for."""

from verifier.exact import limits
from verifier.exact.linalg.matrices import Matrix, solve_many
from verifier.exact.numbers.rationals import ONE, ZERO
from verifier.exact.numbers.scalars import Scalar

LARGE = 30
"""A matrix with fewer rows is left to the exact inverse."""
_UNDERFLOW = 1e-290
"""Added to ‖A‖₁, this covers the entries of A that are too small for a float to hold to full precision."""
_MOST_RESIDUAL = 0.25
"""From this ρ on, the bound rules out no column."""


def inverse_norm(matrix: Matrix) -> Scalar | None:
    """‖A⁻¹‖₁, or None if A is small, or floats cannot show that it has an inverse.

    For any X, let R = I − AX. If ρ = ‖R‖₁ < 1/2, then A⁻¹ = X(I − R)⁻¹, whose columns are within 2ρ‖X‖₁ of those of X.
    So the largest column of A⁻¹ is one whose sum in X is within 4ρ‖X‖₁ of the largest sum there.
    """
    if (size := len(matrix)) < LARGE or not (matrix.is_square and matrix.is_rational):
        return None
    import numpy as np

    from verifier.exact.arrays.floats import UNIT, quotient

    near = np.array([[0.0 if x is ZERO else quotient(x.numerator, x.denominator) for x in row] for row in matrix])
    with np.errstate(all="ignore"):
        try:
            guess = np.linalg.inv(near)
        except np.linalg.LinAlgError:
            return None
        sums, slack = abs(guess).sum(axis=0), 4 * (size + 2) * UNIT  # for the entries, the product and the sums
        residual = abs(np.eye(size) - near @ guess).sum(axis=0).max()
        rho = (1 + slack) * residual + slack * (abs(near).sum(axis=0).max() + _UNDERFLOW) * sums.max()
    if not rho < _MOST_RESIDUAL:
        return None
    rivals = np.flatnonzero(sums >= sums.max() * (1 - 4 * rho - 4 * slack)).tolist()
    limits.INVERSE.check(round((size * size * len(rivals)) ** (1 / 3)))  # counted as an inverse of n³ = size² · rivals
    columns = solve_many(matrix, Matrix([ONE if i == j else ZERO for j in rivals] for i in range(size)))
    return None if columns is None else columns.norm()
