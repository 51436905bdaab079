"""What finite samples can support: a confidence range for the prior, and the published error rate."""

from typing import TYPE_CHECKING

from verifier.exact import ONE, ZERO, Interval, Matrix, Scalar, Undefined, Vector, dot, infinite, limits, log, total
from verifier.exact.linalg.matrices import identity_matrix
from verifier.exact.linalg.simplex import Polytope
from verifier.exact.numbers.binomial import clopper_pearson
from verifier.exact.numbers.scalars import as_fraction
from verifier.worksheet import Part, step

if TYPE_CHECKING:
    from verifier.problems.label_shift.prior import LabelShift  # noqa: F401


def confidence_range(counts: Matrix, target_counts: Vector, confidence: Scalar) -> tuple[Interval, ...]:
    """The range of each share over the priors π for which some C and q in their Clopper-Pearson boxes have Cπ = q.

    The boxes share the chance of a miss equally. With two outcomes, one box of a pair implies the other.

    Since π ≥ 0, row i of Cπ takes every value from Σ low·π to Σ high·π as C ranges over its boxes. So it can equal q_i
    exactly when Σ low·π ≤ most and Σ high·π ≥ least, where q_i has the box [least, most]. These are linear in π.
    """
    samples = counts.beside(target_counts).columns
    outcomes, classes = len(counts), counts.width
    limits.PROGRAMME.check((2 * outcomes + 1) * (2 * outcomes + classes))
    miss = as_fraction(1 - confidence) / (len(samples) * (1 if outcomes == 2 else outcomes))
    boxes = []
    for sample in samples:
        size = int(total(sample))
        boxes.append([clopper_pearson(int(count), size, miss) for count in sample])
    limits_on_mixture: list[tuple[Vector, Scalar]] = []
    for *row, (least, most) in zip(*boxes, strict=True):
        limits_on_mixture += [([low for low, _ in row], most), ([-high for _, high in row], -least)]
    slacks = identity_matrix(2 * outcomes)
    rows = [(*row, *slack) for (row, _), slack in zip(limits_on_mixture, slacks, strict=True)]
    priors = Polytope(
        Matrix([*rows, [ONE] * classes + [ZERO] * len(slacks)]), [*(bound for _, bound in limits_on_mixture), ONE]
    )
    if priors.is_empty:
        raise Undefined("at this confidence the counts rule out every prior, and so label shift itself")
    return tuple(map(priors.range_of, identity_matrix(classes)))


class ErrorBound(Part["LabelShift"]):
    @step(r"n = \sum_y n_y")
    def source_size(self) -> Scalar:
        """Source examples."""
        return total(self.parent.class_sizes)

    @step(r"n > 80 \, \ln(n) / \sigma^2")
    def applies(self) -> bool:
        """Whether the source sample is large enough for the theorem."""
        return self.source_size * self.parent.sigma_min**2 > 80 * log(self.source_size)

    @step(r"r = \frac{\|w\|_2^2 \, \ln(n) / n + k \, \ln(m) / m}{\sigma^2}")
    def rate(self) -> Scalar:
        """Rate of the squared error of the weights. Its constant is unspecified, so this is no guarantee."""
        shift, n, m = self.parent, self.source_size, self.parent.target_size
        if shift.sigma_min == 0:
            return infinite("the confusion matrix is singular")
        return (dot(shift.weights, shift.weights) * log(n) / n + len(shift.weights) * log(m) / m) / shift.sigma_min**2
