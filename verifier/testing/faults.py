"""Judging what float code returned against the exact value. Each judge names the kind of fault, or gives None."""

import math
import numbers
from fractions import Fraction
from typing import Any

from verifier.exact import INF, Infinity, Undefined, binary_value, is_vector, rational
from verifier.worksheet import kinds

TOLERANCE = Fraction(1, 10**9)
"""For continuous outputs: relative to the exact value, and absolute where that is below 1."""

UNIDENTIFIED = "a number where none is identified"
EXCEPTION = "an exception"
MALFORMED = "a value of the wrong type or shape"


def as_exact(returned: Any) -> Any:
    """A returned value in our own terms. None and NaN are undefined, and anything unknown stays as it is."""
    if getattr(returned, "shape", None) == () and hasattr(returned, "item"):
        returned = returned[()]
    if kinds.is_list(returned):
        entries = tuple(map(as_exact, kinds.entries(returned)))
        return entries[0] if entries and all(isinstance(entry, Undefined) for entry in entries) else entries
    if returned is None or (isinstance(returned, numbers.Real) and math.isnan(returned)):
        return Undefined("no value was returned")
    if isinstance(returned, numbers.Real) and math.isinf(returned):
        return INF if float(returned) > 0 else -INF
    try:
        return returned if isinstance(returned, str) else rational(returned)
    except ValueError:
        return returned


def _is_number(value: Any) -> bool:
    return isinstance(value, Fraction | Infinity)


def _definedness(exact: Any, found: Any) -> str | None:
    if isinstance(exact, Undefined):
        return None if isinstance(found, Undefined) else UNIDENTIFIED
    return "no value where one is identified" if isinstance(found, Undefined) else MALFORMED


def is_same_number(exact: Fraction, found: Fraction) -> bool:
    """A choice among the inputs comes back as the float that went in, perhaps as that float's binary value."""
    return found == exact or (isinstance(exact, Fraction) and found == binary_value(exact))


def threshold(exact: Any, found: Any, _: Fraction) -> str | None:
    if not _is_number(found):
        return _definedness(exact, found)
    if is_same_number(exact, found):
        return None
    if INF in (exact, found):
        return "a missing infinity" if exact == INF else "a needless infinity"
    return "under-covers" if found < exact else "conservative"


def index(exact: Any, found: Any, _: Fraction) -> str | None:
    if not _is_number(found):
        return _definedness(exact, found)
    return None if found == exact else "uses a label before it is published" if found > exact else "conservative"


def continuous(exact: Any, found: Any, tolerance: Fraction) -> str | None:
    if is_vector(exact):
        if not is_vector(found) or len(found) != len(exact):
            return _definedness(exact, found)
        return next(filter(None, (continuous(a, b, tolerance) for a, b in zip(exact, found, strict=True))), None)
    if isinstance(exact, Undefined) or not _is_number(found):
        return _definedness(exact, found)
    if isinstance(exact, Infinity) or isinstance(found, Infinity):
        return None if exact == found else "a missing infinity" if exact == INF else "a needless infinity"
    return None if abs(found - exact) <= tolerance * max(1, abs(exact)) else "a wrong value"
