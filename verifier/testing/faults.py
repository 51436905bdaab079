"""Comparing what float code returned with the exact value. A comparison names the kind of fault, or gives None."""

import math
import numbers
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from verifier.exact import (
    INF,
    Direction,
    Infinity,
    Real,
    Undefined,
    binary_value,
    dot,
    is_rational,
    is_vector,
    rational,
    scalars_of,
)
from verifier.expressions.labels import identity
from verifier.values.labels import is_truth_value
from verifier.worksheet import kinds

WRONG = "a wrong value"
EXCEPTION = "an exception"
MALFORMED = "a value of the wrong type or shape"


def as_exact(returned: Any) -> Any:
    """A returned value in our own terms. None and NaN are undefined, and anything unknown stays as it is."""
    if getattr(returned, "shape", None) == () and hasattr(returned, "item"):
        returned = returned[()] if hasattr(returned, "dtype") and hasattr(returned, "flags") else returned.item()
    if kinds.is_list(returned):
        entries = tuple(map(as_exact, kinds.entries(returned)))
        return entries[0] if entries and all(isinstance(entry, Undefined) for entry in entries) else entries
    if returned is None or (isinstance(returned, numbers.Real) and math.isnan(returned)):
        return Undefined("no value was returned")
    if isinstance(returned, numbers.Real) and math.isinf(returned):
        return INF if float(returned) > 0 else -INF
    if isinstance(returned, str):
        return returned
    try:
        return bool(returned) if is_truth_value(returned) else rational(returned)
    except ValueError:
        return returned


def has_no_value(exact: Any) -> bool:
    return all(isinstance(entry, Undefined) for entry in scalars_of(exact) or [0])


def paired(exact: Any, found: Any) -> Iterator[tuple[Any, Any]]:
    """Entry by entry, as far as their shapes agree. One number may come in an array."""
    if is_vector(exact) and is_vector(found) and len(exact) == len(found):
        yield from (pair for both in zip(exact, found, strict=True) for pair in paired(*both))
    elif is_vector(found) and len(found) == 1 and not is_vector(exact):
        yield from paired(exact, found[0])
    else:
        yield exact, found


def is_finite(value: object) -> bool:
    return isinstance(value, int | Fraction | Real) and not isinstance(value, bool)


@dataclass(frozen=True)
class Tolerance:
    relative: Fraction
    absolute: Fraction
    choice: tuple[str, str] | None = None
    """For a quantity that has to match exactly, what a value below and one above it are called."""

    def fault(self, exact: Any, found: Any) -> str | None:
        if isinstance(exact, Direction) and is_vector(found) and len(found) == len(exact) and is_rational(found):
            return None if self._solves(exact, found) else WRONG
        return next(filter(None, (self._entry_fault(*pair) for pair in paired(exact, found))), None)

    def _solves(self, direction: Direction, found: Any) -> bool:
        """Any solution but zero is right, at any scale."""
        size = max(map(abs, found))
        sums = ((abs(dot(row, found)), sum(map(abs, row))) for row in direction.equations)
        return size > 0 and all(residual <= self.relative * size * norm for residual, norm in sums)

    def _entry_fault(self, exact: Any, found: Any) -> str | None:
        if isinstance(found, Undefined):
            return None if has_no_value(exact) else "no value where one is identified"
        if isinstance(exact, Undefined):
            return "a number where none is identified"
        if is_vector(exact) or not isinstance(found, Fraction | Infinity | str | bool):
            return WRONG if is_vector(exact) and is_vector(found) else MALFORMED
        if isinstance(exact, bool) and isinstance(found, str):
            return MALFORMED
        if isinstance(exact, str | bool):
            is_same = identity(str(found)) == identity(exact) if isinstance(exact, str) else found == exact
            return None if is_same else WRONG
        if isinstance(found, str | bool):
            return MALFORMED
        if isinstance(exact, Infinity) or isinstance(found, Infinity):
            if exact == found:
                return None
            return "a missing infinity" if isinstance(exact, Infinity) else "a needless infinity"
        if self.choice:  # The result is one of the floats that went in, read as its decimal or its binary value.
            return None if found in (exact, binary_value(exact)) else self.choice[found > exact]
        near = binary_value(exact) if isinstance(exact, Real) else exact
        return None if abs(found - near) <= max(self.absolute, self.relative * abs(near)) else WRONG
