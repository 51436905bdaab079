"""Maps from a base prediction to a calibrated one, fitted by weighted least squares."""

from bisect import bisect_left
from fractions import Fraction

from verifier.exact.extended import Undefined
from verifier.exact.rationals import HALF, ONE, ZERO
from verifier.exact.vectors import Ranking, Vector, dot, each


def slope(predictions: Vector, ys: Vector, weights: Vector) -> Fraction:
    """The a for which `shrink` has the least squared loss."""
    spread = dot(weights, each(lambda p: (p - HALF) ** 2, predictions))
    if spread == 0:
        raise Undefined("no prediction differs from 1/2")
    return dot(weights, each(lambda p, y: (p - HALF) * (y - HALF), predictions, ys)) / spread


def clipped(a: Fraction) -> Fraction:
    return min(max(a, ZERO), ONE)


def shrink(prediction: Fraction, a: Fraction) -> Fraction:
    return HALF + a * (prediction - HALF)


def isotonic(ranking: Ranking, ys: Vector, weights: Vector) -> Vector:
    """The nondecreasing fit at each distinct prediction, by pooling adjacent violators."""
    blocks: list[tuple[Fraction, Fraction, int]] = []
    for mass, weight in zip(
        ranking.totals(each(lambda y, w: y * w, ys, weights)), ranking.totals(weights), strict=True
    ):
        length = 1
        while blocks and blocks[-1][0] * weight >= mass * blocks[-1][1]:
            before = blocks.pop()
            mass, weight, length = before[0] + mass, before[1] + weight, before[2] + length
        blocks.append((mass, weight, length))
    return tuple(level for mass, weight, length in blocks for level in [mass / weight] * length)


def interpolate(knots: Vector, levels: Vector, at: Fraction) -> Fraction:
    """Straight lines between the knots, and level beyond them."""
    right = bisect_left(knots, at)
    if right in (0, len(knots)):
        return levels[min(right, len(knots) - 1)]
    left = right - 1
    return levels[left] + (levels[right] - levels[left]) * (at - knots[left]) / (knots[right] - knots[left])
