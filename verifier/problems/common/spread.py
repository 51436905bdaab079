"""The sample variance."""

from collections.abc import Sequence
from fractions import Fraction

from verifier.exact.extended import Undefined
from verifier.exact.vectors import Vector, dot, each, total


def sample_variance(values: Vector, centre: Fraction, counts: Sequence[int] | None = None) -> Fraction:
    """Σ(x − centre)²/(n − 1) about the values' mean, with each repeated by its count."""
    if (size := sum(counts) if counts else len(values)) < 2:
        raise Undefined("one observation shows no spread")
    squares = each(lambda value, centre: (value - centre) ** 2, values, centre=centre)
    return (dot(counts, squares) if counts else total(squares)) / (size - 1)
