"""A score as a formula in unknown counts, found by running `classification` on them."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

from flint import fmpq_mpoly, fmpq_mpoly_ctx

from verifier.exact import Matrix, Scalar, Undefined
from verifier.exact.numbers.rationals import to_flint
from verifier.exact.numbers.scalars import Operand, Signed
from verifier.problems.classification.inputs import ClassificationInputs
from verifier.problems.classification.scores import Classification
from verifier.worksheet.formulas import look_up

_RING = fmpq_mpoly_ctx.get(("x", "y", "z"))


class ScoreRatio(Signed):
    """A ratio of two polynomials in the unknown counts.

    Scores divide only by sums and products of counts, so `bottom` is not negative, and `top` has the ratio's sign.
    """

    def __init__(self, top: fmpq_mpoly, bottom: fmpq_mpoly) -> None:
        self.top, self.bottom = top, bottom

    @classmethod
    def of(cls, value: Operand) -> "ScoreRatio":
        return value if isinstance(value, ScoreRatio) else cls(_RING.constant(to_flint(value)), _RING.constant(1))  # type: ignore[arg-type]

    def __add__(self, operand: Operand) -> "ScoreRatio":
        other = ScoreRatio.of(operand)
        return ScoreRatio(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

    def __mul__(self, operand: Operand) -> "ScoreRatio":
        other = ScoreRatio.of(operand)
        return ScoreRatio(self.top * other.top, self.bottom * other.bottom)

    def reciprocal(self) -> "ScoreRatio":
        return ScoreRatio(self.bottom, self.top)

    def sign(self) -> int:
        """Scores ask only whether a divisor is zero. The matrices where one can be are tried on their own."""
        return int(not self.top.is_zero())


UNKNOWNS = tuple(ScoreRatio(variable, _RING.constant(1)) for variable in _RING.gens())


def scored(positives: Operand, negatives: Operand, tp: Operand, tn: Operand, zero_division: str) -> Classification:
    counts = Matrix(
        [[tn + Fraction(0), positives - tp + Fraction(0)], [negatives - tn + Fraction(0), tp + Fraction(0)]]
    )
    shape = ClassificationInputs({"confusion_counts": [[1, 0], [0, 1]], "rows": "predicted"})
    return Classification(shape.replaced({"confusion_counts": counts, "zero_division": zero_division}))


def score_of(sheet: Classification, name: str) -> Any:
    return look_up(sheet, name).value


def conditions(sheet: Classification, name: str, low: Scalar, high: Scalar) -> Iterator[list[fmpq_mpoly]]:
    """Lists of polynomials. The score is in the range exactly where each list has one that is 0 or more."""
    for direction, end in ((1, low), (-1, -high)):
        if name != "mcc" or sheet.correlation_parts[1] == 0:
            score = score_of(sheet, name)
            yield [] if isinstance(score, Undefined) else [ScoreRatio.of(direction * score - end).top]
            continue
        covariance, spread = sheet.correlation_parts
        # With c = direction × covariance, the condition is c / √spread ≥ end. For end > 0 that means c ≥ 0 and
        # c² ≥ end² × spread. For end ≤ 0 it means c ≥ 0 or c² ≤ end² × spread. `side` has to come first: only where
        # c ≥ 0 does the sign of `excess` change at most once along a row, as `Runs.narrowed` needs.
        side, excess = ScoreRatio.of(direction * covariance).top, ScoreRatio.of(covariance**2 - end**2 * spread).top
        yield from ([[side], [excess]] if end > 0 else [[side, -excess]])
