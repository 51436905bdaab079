"""The sample variance."""

from collections.abc import Sequence
from fractions import Fraction

from verifier.exact.extended import Undefined
from verifier.exact.vectors import Vector, dot, each, mean


def sample_variance(values: Vector, counts: Sequence[int] | None = None) -> Fraction:
    """Σ(x − mean)²/(n − 1), with each value repeated by its count."""
    counts = counts or (1,) * len(values)
    if (size := sum(counts)) < 2:
        raise Undefined("one observation shows no spread")
    squares = each(lambda value, centre: (value - centre) ** 2, values, centre=mean(values, counts))
    return dot(counts, squares) / (size - 1)
