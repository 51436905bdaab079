"""Comparing what was stated with a value, entry by entry."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import count, takewhile

from verifier.checking.verdicts import Verdict
from verifier.exact import Real, Undecided, Undefined, Value, is_vector
from verifier.expressions.labels import are_one_label
from verifier.resolving.entries import Entry, Reading


@dataclass(frozen=True)
class Pair:
    """A stated part and the true part at the same positions. If their shapes differ, one is still a vector."""

    positions: tuple[int, ...]
    stated: Reading
    actual: Value


def pairs(stated: Reading, actual: Value, positions: tuple[int, ...] = ()) -> Iterator[Pair]:
    stated = fitted(stated, actual)
    if isinstance(stated, tuple) and is_vector(actual) and len(stated) == len(actual):
        for i, (part, true_part) in enumerate(zip(stated, actual, strict=True)):
            yield from pairs(part, true_part, (*positions, i))
    else:
        yield Pair(positions, stated, actual)


def fitted(stated: Reading, actual: Value) -> Reading:
    """The same claim in the value's own shape: a vector may be written as a row or a column, and [x] as x."""
    if isinstance(stated, Entry):
        return (stated,) if is_vector(actual) and len(actual) == 1 else stated
    if len(stated) == 1 and _depth(stated) > _depth(actual):
        return fitted(stated[0], actual)
    return stated


def _depth(value: object) -> int:
    return 1 + (_depth(value[0]) if len(value) else 0) if is_vector(value) else 0


def verdict_on(stated: Reading, actual: Value) -> Verdict:
    """Exact, rounded, inexact or wrong, for one pair. May raise `Undecided`."""
    if not isinstance(stated, Entry) or is_vector(actual):
        return Verdict.WRONG
    if (
        is_vector(value := stated.value)
        or isinstance(value, Undefined | bool | str)
        or isinstance(actual, Undefined | bool | str)
    ):
        return Verdict.EXACT if _same_word(value, actual) else Verdict.WRONG
    try:
        if value == actual:
            return Verdict.EXACT
    except Undecided:
        if not stated.claims_rounding:  # a rounding can be right whether or not it is also exact
            raise
    # A rounding is right within half its last place. Both ends count, so a tie may be rounded either way.
    if stated.unit is None or not value - stated.unit / 2 <= actual <= value + stated.unit / 2:
        return Verdict.WRONG
    return Verdict.ROUNDED if stated.claims_rounding and not stated.is_too_coarse else Verdict.INEXACT


def place_of_zeros(pair: Pair) -> int | None:
    """The place, counted as `round` counts it, to which `≈600` is right for 640. None for any other pair.

    Its writer may or may not have meant the zeros as digits, so such an answer neither passes nor is called false.
    """
    stated, actual = pair.stated, pair.actual
    if not (isinstance(stated, Entry) and stated.claims_rounding and stated.unit == 1 and not stated.is_too_coarse):
        return None
    if not (isinstance(value := stated.value, Fraction) and value and isinstance(actual, int | Fraction | Real)):
        return None
    zeros = takewhile(lambda power: value % 10**power == 0, count(1))
    return next((-power for power in zeros if 2 * abs(actual - value) <= 10**power), None)


def _same_word(value: Value, actual: Value) -> bool:
    if isinstance(value, str) and isinstance(actual, str):
        return are_one_label(value, actual)
    return isinstance(value, Undefined) if isinstance(actual, Undefined) else value is actual
