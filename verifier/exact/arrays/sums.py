"""Sums of entries that are held one by one. A long vector falls back on these when its bounds are too wide."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache, partial, reduce
from itertools import accumulate
from operator import add

from flint import arb

from verifier.exact.numbers.rationals import ZERO, sum_in_pairs
from verifier.exact.numbers.reals import Real, combined, real
from verifier.exact.numbers.scalars import Operand, Scalar, as_fraction
from verifier.exact.numbers.terms import Terms, added

SHARED_BITS = 2_000
"""The longest denominator that is worth sharing across a vector."""
_FEW = 8
"""Up to this many fractions are always added right away, since their sum is only a few times as long as they are."""


def is_constant(value: object) -> bool:
    """Whether it is a finite number with no symbol in it."""
    return isinstance(value, int | Fraction | Real)


def _is_put_off(values: Sequence[Operand]) -> bool:
    """Whether adding one after another would make a chain of irrationals, or a denominator that grows and grows."""
    if any(isinstance(value, Real) for value in values):
        return len(values) > 2
    if len(values) <= _FEW:
        return False
    bottoms, common = {value.denominator for value in values}, 1
    most = SHARED_BITS + _FEW * max(bottoms).bit_length()
    return any((common := math.lcm(common, bottom)).bit_length() > most for bottom in bottoms)


def sum_of(values: Sequence[Operand]) -> Scalar:
    if len(values) > _FEW and all(type(value) is Fraction and value.denominator == 1 for value in values):
        return Fraction(sum(value.numerator for value in values))
    constants = list(filter(is_constant, values))
    if len(constants) < len(values):
        return reduce(add, [value for value in values if not is_constant(value)], sum_of(constants))
    if _is_put_off(values):
        return combined(add, values)
    result = reduce(add, values) if values else ZERO
    return as_fraction(result) if isinstance(result, int) else result


def running_sums_of(values: Sequence[Operand]) -> tuple[Scalar, ...]:
    if not all(map(is_constant, values)):
        constants = running_sums_of([value if is_constant(value) else ZERO for value in values])
        return tuple(map(add, constants, accumulate(ZERO if is_constant(value) else value for value in values)))
    if not _is_put_off(values):
        return tuple(accumulate(values, initial=ZERO))[1:]  # type: ignore[return-value]
    parts, terms = list(map(real, values)), running_terms(values)
    balls = cache(lambda bits: list(accumulate(part.ball(bits) for part in parts)))
    depth = 1 + max(part.depth for part in parts)
    is_rational = all(part.is_rational for part in parts)
    is_put_off = all(value.is_put_off for value in values if isinstance(value, Real))

    def sum_to(last: int) -> Real:
        def enclose(bits: int) -> arb:
            return balls(bits)[last]

        exact = (lambda: sum_in_pairs([part.evaluated for part in parts[: last + 1]])) if is_rational else None
        number = Real(enclose, exact=exact, terms=partial(terms, last), depth=depth)
        number.is_put_off = is_put_off
        return number

    return tuple(map(sum_to, range(len(values))))


def running_terms(values: Sequence[Operand]) -> Callable[[int], Terms]:
    """The terms of the sum up to a position. Each sum is found from the one before, and only when it is needed."""
    known: dict[int, Terms] = {-1: {}}

    def terms(last: int) -> Terms:
        for row in range(len(known) - 1, last + 1):
            known[row] = added([(known[row - 1], 1), (real(values[row]).terms, 1)])
        return known[last]

    return terms
