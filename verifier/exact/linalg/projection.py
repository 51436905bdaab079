"""Nearest distributions: the Euclidean projection, and least squares by Wolfe's active-set method."""

from itertools import accumulate

from verifier.exact import limits
from verifier.exact.arrays.sequences import Vector
from verifier.exact.arrays.vectors import dot
from verifier.exact.linalg.matrices import Matrix, solve
from verifier.exact.numbers.rationals import ONE, ZERO
from verifier.exact.numbers.scalars import Scalar


def nearest_distribution(point: Vector) -> Vector:
    """Lower every entry by the one amount that leaves a total of 1 above zero."""
    sums = accumulate(sorted(point, reverse=True))
    shift = max((running - 1) / count for count, running in enumerate(sums, 1))
    return tuple(max(entry - shift, ZERO) for entry in point)


def best_mixture(matrix: Matrix, target: Vector) -> Vector:
    """A distribution x of least ‖Ax − b‖₂: the point nearest the origin in the hull of the columns less b."""
    limits.TABLEAU.check(len(matrix) * matrix.width)
    gram = Matrix([entry - goal for entry in row] for row, goal in zip(matrix, target, strict=True)).gram()
    shares: dict[int, Scalar] = {min(range(matrix.width), key=lambda j: gram[j][j]): ONE}
    while True:
        mixture = tuple(shares.get(j, ZERO) for j in range(matrix.width))
        slopes = gram.times(mixture)
        steepest = min(range(matrix.width), key=slopes.__getitem__)
        # ‖Ax − b‖² is convex, so x is best if moving towards no single column lowers it. Otherwise `_settle` lowers it
        # strictly, so no set of active columns comes back and the loop ends.
        if slopes[steepest] >= dot(slopes, mixture):
            return mixture
        shares = _settle(gram, {**shares, steepest: ZERO})


def _settle(gram: Matrix, shares: dict[int, Scalar]) -> dict[int, Scalar]:
    """Move towards the best affine mixture of the active columns, dropping each one whose share reaches zero."""
    while True:
        system = Matrix([*([*(gram[i][j] for j in shares), ONE] for i in shares), [*[ONE] * len(shares), ZERO]])
        solution = solve(system, [*[ZERO] * len(shares), ONE])
        assert solution is not None, "the active columns stay affinely independent"
        goal = dict(zip(shares, solution, strict=False))
        stride = min([ONE, *(share / (share - goal[j]) for j, share in shares.items() if goal[j] < 0)])
        shares = {j: moved for j, share in shares.items() if (moved := share + stride * (goal[j] - share)) > 0}
        if stride == 1:
            return shares
