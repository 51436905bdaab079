"""The least, the greatest and the order of some numbers. Their values can be enclosed even where a tie is undecided."""

from collections.abc import Callable, Collection, Sequence
from functools import cache, partial, reduce
from typing import Any

from flint import arb

from verifier.exact.arrays.sequences import Vector, is_enclosures
from verifier.exact.arrays.sums import is_constant
from verifier.exact.arrays.vectors import as_column
from verifier.exact.limits import Undecided
from verifier.exact.numbers.reals import FIRST_BITS, Real, precision, real
from verifier.exact.numbers.scalars import Infinity, Scalar


def extremes(values: Vector) -> tuple[Scalar, Scalar]:
    if column := as_column(values):
        return column.extremes()
    if is_enclosures(values):
        return values.extreme(min), values.extreme(max)
    return extreme_of(min, values), extreme_of(max, values)


def ascending(values: Vector) -> Vector:
    if column := as_column(values):
        return column.take(column.ranking()[0])
    return values.ascending() if is_enclosures(values) else sorted_of(values)


def _are_enclosed(values: Vector) -> bool:
    return any(isinstance(value, Real) for value in values) and not any(map(_varies, values))


def _varies(value: Scalar) -> bool:
    return not (is_constant(value) or isinstance(value, Infinity))


def extreme_of(pick: Callable[[Vector], Scalar], values: Vector) -> Scalar:
    """`pick` is `min` or `max`. A tie matters only between entries whose bounds leave them a chance."""
    if not _are_enclosed(values):
        return pick(values)
    finite = [value for value in values if is_constant(value)]
    with precision(FIRST_BITS):
        balls = [real(value).ball(FIRST_BITS) for value in finite]
        bound = extreme_ball(pick, balls)
    rivals = [value for value, ball in zip(finite, balls, strict=True) if ball.overlaps(bound)]
    try:
        best = pick(rivals)
    except Undecided:
        parts = list(map(real, rivals))
        depth = 1 + max(part.depth for part in parts)
        best = Real(lambda bits: extreme_ball(pick, [part.ball(bits) for part in parts]), depth=depth)
    return pick([best, *(value for value in values if not is_constant(value))])


def extreme_ball(pick: Callable[[Vector], Scalar], balls: Sequence[arb]) -> arb:
    return reduce(arb.min if pick is min else arb.max, balls)


def sorted_of(values: Vector) -> Vector:
    try:
        return tuple(sorted(values))
    except Undecided:
        if not _are_enclosed(values):
            raise
    parts = [real(value) for value in values if is_constant(value)]
    balls = cache(lambda bits: sorted_balls([part.ball(bits) for part in parts]))
    depth = 1 + max(part.depth for part in parts)
    middle = [Real(partial(lambda i, bits: balls(bits)[i], i), depth=depth) for i in range(len(parts))]
    infinite = [value for value in values if not is_constant(value)]
    return (*(value for value in infinite if value < 0), *middle, *(value for value in infinite if value > 0))


def sorted_balls(balls: Collection[arb]) -> list[arb]:
    """The k-th least value lies between the k-th least lower bound and the k-th least upper bound."""
    if not all(map(arb.is_finite, balls)):
        return [arb("nan")] * len(balls)
    return list(map(arb.union, sorted(map(arb.lower, balls)), sorted(map(arb.upper, balls))))


def lesser_of(a: Any, b: Any) -> Any:
    """The lesser of two numbers. Long vectors take a formula with no branch, which runs on all entries at once."""
    return extreme_of(min, (a, b)) if isinstance(a, Scalar) and isinstance(b, Scalar) else (a + b - abs(a - b)) / 2


def greater_of(a: Any, b: Any) -> Any:
    return extreme_of(max, (a, b)) if isinstance(a, Scalar) and isinstance(b, Scalar) else (a + b + abs(a - b)) / 2
