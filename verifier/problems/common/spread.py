"""The sample variance."""

from collections.abc import Sequence

from verifier.exact import Scalar, Undefined, Vector, dot, each, total


def sample_variance(values: Vector, centre: Scalar, counts: Sequence[int] | None = None) -> Scalar:
    """Σ(x − centre)²/(n − 1) about the values' mean, with each repeated by its count."""
    if (size := sum(counts) if counts else len(values)) < 2:
        raise Undefined("one observation shows no spread")
    squares = each(lambda value, centre: (value - centre) ** 2, values, centre=centre)
    return (dot(counts, squares) if counts else total(squares)) / (size - 1)
