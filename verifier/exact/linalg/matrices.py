"""The linear-algebra boundary: sympy's matrices for fractions, and plain elimination for symbols.

The elimination tests each pivot against zero, and that is how a point where a matrix turns singular comes to light.
"""

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import chain
from typing import TYPE_CHECKING, Any, Self

from flint import fmpq, fmpq_mat, fmpq_poly, fmpz_mat

from verifier.exact import limits
from verifier.exact.arrays.sequences import Vector
from verifier.exact.arrays.vectors import dot, is_rational, sparse_total, total
from verifier.exact.interrupts import interruptible
from verifier.exact.numbers.rationals import ONE, ZERO, from_flint, to_flint
from verifier.exact.numbers.reals import worked_out
from verifier.exact.numbers.scalars import Operand, Scalar, Signed

if TYPE_CHECKING:
    from sympy import ImmutableMatrix
    from sympy.polys.matrices import DomainMatrix

_SMALL = 100
"""A product of matrices with no more entries takes less time by hand than sympy takes to load."""


class Matrix(tuple[tuple[Scalar, ...], ...]):
    """Rows of exact values. Users of the Python API receive it as a sympy matrix."""

    def __new__(cls, rows: Iterable[Iterable[Scalar]]) -> Self:
        return super().__new__(cls, map(tuple, rows))

    @property
    def width(self) -> int:
        return len(self[0])

    @property
    def is_square(self) -> bool:
        return len(self) == self.width

    @property
    def is_rational(self) -> bool:
        return is_rational(chain.from_iterable(self))

    @property
    def columns(self) -> "Matrix":
        return Matrix(zip(*self, strict=True))

    def times(self, vector: Vector) -> tuple[Scalar, ...]:
        return tuple(worked_out(dot(row, vector)) for row in self)

    def column_sums(self) -> Vector:
        return tuple(worked_out(sparse_total(column)) for column in self.columns)

    def by_column(self, scale: Callable[[Scalar, Scalar], Scalar], factors: Vector) -> "Matrix":
        """Each column multiplied or divided by its factor. Large matrices are mostly zeros, which are passed over."""
        return Matrix([a if a is ZERO else scale(a, b) for a, b in zip(row, factors, strict=True)] for row in self)

    def gram(self) -> "Matrix":
        """AᵀA."""
        return product(self.columns, self)

    def beside(self, vector: Vector) -> "Matrix":
        return Matrix((*row, entry) for row, entry in zip(self, vector, strict=True))

    def norm(self) -> Scalar:
        """‖A‖₁, the largest column sum of absolute values."""
        return max(total(map(abs, column)) for column in self.columns)

    def as_sympy(self) -> "ImmutableMatrix":
        import sympy

        return sympy.ImmutableMatrix(over_rationals(self).to_Matrix())


def identity_matrix(size: int) -> Matrix:
    return Matrix((ONE if i == j else ZERO for j in range(size)) for i in range(size))


def over_rationals(rows: Sequence[Sequence[Operand]]) -> "DomainMatrix":
    """The rows as a sympy DomainMatrix, which keeps fractions out of sympy's slow expression trees."""
    from sympy import QQ
    from sympy.polys.matrices import DomainMatrix

    zero = QQ.zero
    entries = [[QQ(entry.numerator, entry.denominator) if entry else zero for entry in row] for row in rows]
    return DomainMatrix(entries, (len(rows), len(rows[0])), QQ)


def _from_sympy(matrix: "DomainMatrix") -> Matrix:
    return Matrix((from_flint(entry) if entry else ZERO for entry in row) for row in matrix.to_list())


def product(left: Matrix, right: Matrix) -> Matrix:
    if max(len(left), right.width) * len(right) > _SMALL and left.is_rational and right.is_rational:
        with interruptible(len(left)):
            return _from_sympy(over_rationals(left) * over_rationals(right))
    return Matrix(map(right.columns.times, left))


def _whole_columns(matrix: Matrix) -> tuple[list[list[int]], list[int]]:
    """The matrix with each column scaled to integers, and the scales. Counts solve far faster than rates."""
    scales = [math.lcm(*{entry.denominator for entry in column if entry is not ZERO}) for column in matrix.columns]
    rows = [
        [0 if entry is ZERO else entry.numerator * (scale // entry.denominator) for entry, scale in pairs]
        for pairs in (zip(row, scales, strict=True) for row in matrix)
    ]
    return rows, scales


def pivot(rows: list[list[Any]], row: int, column: int) -> None:
    """Turn `column` into the unit vector with its 1 in `row`, by row operations in place."""
    lead = rows[row][column]
    rows[row] = [entry / lead for entry in rows[row]]
    for i, other in enumerate(rows):
        # Only a plain 0 is skipped. Testing a symbol or an irrational for 0 could split its range or be undecided.
        if i != row and (isinstance(factor := other[column], Signed) or factor):
            rows[i] = [entry - factor * above for entry, above in zip(other, rows[row], strict=True)]


def _eliminate(matrix: Matrix) -> tuple[Matrix, tuple[int, ...], Scalar]:
    """The reduced rows, the pivot columns, and the product of the pivots, negated for each exchange of rows."""
    rows, pivots = [list(row) for row in matrix], list[int]()
    signed_product: Scalar = ONE
    for column in range(matrix.width):
        top = len(pivots)
        if (row := next((i for i in range(top, len(rows)) if rows[i][column] != 0), None)) is not None:
            rows[top], rows[row] = rows[row], rows[top]
            signed_product *= rows[top][column] if row == top else -rows[top][column]
            pivot(rows, top, column)
            pivots.append(column)
    return Matrix(rows), tuple(pivots), signed_product


def echelon(matrix: Matrix) -> tuple[Matrix, tuple[int, ...]]:
    """The reduced row echelon form, perhaps without its zero rows, and its pivot columns."""
    if not matrix.is_rational:
        return _eliminate(matrix)[:2]
    whole, scales = _whole_columns(matrix)
    with interruptible(len(matrix)):  # sympy reduces rows in Python, 200 times as slowly at 200 × 200
        reduced = fmpq_mat(whole).rref()[0].tolist()
    rows = [row for row in reduced if any(row)]
    pivots = tuple(next(j for j, entry in enumerate(row) if entry) for row in rows)
    unscaled = (
        [from_flint(entry) * scales[lead] / scale if entry else ZERO for entry, scale in zip(row, scales, strict=True)]
        for row, lead in zip(rows, pivots, strict=True)
    )
    return Matrix(unscaled), pivots


def rank(matrix: Matrix) -> int:
    return len(echelon(matrix)[1])


def determinant(matrix: Matrix) -> Scalar:
    if len(matrix) == 2:  # as by hand, so that a worked solution can show it
        return matrix[0][0] * matrix[1][1] - matrix[0][1] * matrix[1][0]
    if matrix.is_rational:
        whole, scales = _whole_columns(matrix)
        with interruptible(len(matrix)):
            return from_flint(over_rationals(whole).det()) / math.prod(scales)
    _, pivots, signed_product = _eliminate(matrix)
    return signed_product if len(pivots) == len(matrix) else ZERO


def solve_many(matrix: Matrix, targets: Matrix) -> Matrix | None:
    """The one X with AX = B, or None if there is none or there are many."""
    if matrix.is_square and matrix.is_rational and targets.is_rational:
        whole, scales = _whole_columns(matrix)
        right_side = fmpq_mat([[fmpq(x.numerator, x.denominator) for x in row] for row in targets])
        try:
            with interruptible(len(matrix)):
                scaled = fmpq_mat(fmpz_mat(whole)).solve(right_side)
        except ZeroDivisionError:
            return None
        return Matrix(
            [from_flint(x * scale) if x else ZERO for x in row]
            for row, scale in zip(scaled.tolist(), scales, strict=True)
        )
    reduced, pivots = echelon(Matrix(a + b for a, b in zip(matrix, targets, strict=True)))
    unique = pivots == tuple(range(matrix.width))
    return Matrix(row[matrix.width :] for row in reduced[: matrix.width]) if unique else None


def solve(matrix: Matrix, target: Vector) -> Vector | None:
    """The one x with Ax = b, or None if there is none or there are many."""
    solution = solve_many(matrix, Matrix([entry] for entry in target))
    return None if solution is None else solution.columns[0]


def inverse(matrix: Matrix) -> Matrix | None:
    limits.INVERSE.check(len(matrix))
    return solve_many(matrix, identity_matrix(len(matrix))) if matrix.is_square else None


def adjugate(matrix: Matrix) -> Matrix:
    """By cofactors, as a small inverse is found by hand."""

    def cofactor(i: int, j: int) -> Scalar:
        minor = Matrix(row[:j] + row[j + 1 :] for k, row in enumerate(matrix) if k != i)
        size = minor[0][0] if len(minor) == 1 else determinant(minor) if minor else ONE
        return -size if (i + j) % 2 else size

    return Matrix((cofactor(i, j) for i in range(len(matrix))) for j in range(len(matrix)))


def null_space(matrix: Matrix) -> list[Vector]:
    """A basis of the solutions of Ax = 0."""
    reduced, pivots = echelon(matrix)
    leading = dict(zip(pivots, reduced, strict=False))
    return [
        tuple(-leading[j][free] if j in leading else Fraction(j == free) for j in range(matrix.width))
        for free in range(matrix.width)
        if free not in leading
    ]


def characteristic_polynomial(matrix: Matrix) -> fmpq_poly:
    with interruptible(len(matrix)):
        coefficients = over_rationals(matrix).to_dfm_or_ddm().charpoly()
    return fmpq_poly([to_flint(from_flint(size)) for size in reversed(coefficients)])


def shortest_least_squares(matrix: Matrix, target: Vector) -> Vector:
    """A⁺b: the solution of the normal equations that is orthogonal to the null space."""
    null = null_space(matrix)
    solution = solve(Matrix([*matrix.gram(), *null]), [*matrix.columns.times(target), *[ZERO] * len(null)])
    assert solution is not None
    return solution
