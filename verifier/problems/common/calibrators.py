"""Maps from a base prediction to a calibrated one, fitted by weighted least squares."""

from bisect import bisect_left

from verifier.exact import HALF, ONE, ZERO, Ranking, Scalar, Undefined, Vector, dot, each


def slope(predictions: Vector, ys: Vector, weights: Vector) -> Scalar:
    """The a for which `shrink` has the least squared loss."""
    spread = dot(weights, each(lambda p: (p - HALF) ** 2, predictions))
    if spread == 0:
        raise Undefined("no prediction differs from 1/2")
    return dot(weights, each(lambda p, y: (p - HALF) * (y - HALF), predictions, ys)) / spread


def clipped(a: Scalar) -> Scalar:
    return min(max(a, ZERO), ONE)


def shrink(prediction: Scalar, a: Scalar) -> Scalar:
    return HALF + a * (prediction - HALF)


def isotonic(ranking: Ranking, ys: Vector, weights: Vector) -> Vector:
    """The nondecreasing fit at each distinct prediction, by pooling adjacent violators."""
    blocks: list[tuple[Scalar, Scalar, int]] = []
    for mass, weight in zip(
        ranking.totals(each(lambda y, w: y * w, ys, weights)), ranking.totals(weights), strict=True
    ):
        length = 1
        while blocks and blocks[-1][0] * weight >= mass * blocks[-1][1]:
            before = blocks.pop()
            mass, weight, length = before[0] + mass, before[1] + weight, before[2] + length
        blocks.append((mass, weight, length))
    return tuple(level for mass, weight, length in blocks for level in [mass / weight] * length)


def interpolate(knots: Vector, levels: Vector, at: Scalar) -> Scalar:
    """Straight lines between the knots, and level beyond them."""
    right = bisect_left(knots, at)
    if right in (0, len(knots)):
        return levels[min(right, len(knots) - 1)]
    left = right - 1
    return levels[left] + (levels[right] - levels[left]) * (at - knots[left]) / (knots[right] - knots[left])
