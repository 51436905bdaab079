"""Where a page writes out a calculation, whose numbers have to be marked and rewritten together."""

import re
from bisect import bisect_right
from functools import lru_cache
from typing import NamedTuple

from verifier.proofreading.statements import OPERATOR, chains_in
from verifier.reading.documents.model import Document, Span

_OPERATION = rf"{OPERATOR}|[√(]|\b(?:x|of)\b|\d ?x ?\d|\\(?:[dt]?frac|sqrt|l[no]|exp|binom)"
"""An operator or a function, in plain text or in LaTeX."""


class Calculation(NamedTuple):
    """A chain such as `90/250 = 0.36`, in a formula or in prose."""

    span: Span
    result_start: int
    """Where the side after its last `=` or `≈` starts."""
    is_exact: bool
    """Whether that sign is `=`."""
    is_whole: bool
    """False if it starts in the middle of something, as `1 + 2 = 5` does in `x1 + 2 = 5`."""


def _is_working(side: str) -> bool:
    """Whether something is done to a number. Nothing is in `n`, `F1` or `x_1`."""
    return bool(re.search(r"\d", side) and re.search(_OPERATION, side.strip(" \n$&-")))


@lru_cache(maxsize=1)
def calculations_in(document: Document) -> list[Calculation]:
    found = []
    for chain in chains_in(document):
        sides, links = chain.sides, [place for place, sign in enumerate(chain.signs) if sign in ("=", "≈")]
        if working := next((sides[place] for place in links if _is_working(sides[place].text)), None):
            span, result = (working.span[0], sides[-1].span[1]), sides[links[-1] + 1]
            found.append(Calculation(span, result.span[0], chain.signs[links[-1]] == "=", working.is_whole))
    return sorted(found)


def calculation_around(document: Document, number: Span) -> Calculation | None:
    calculations, last = calculations_in(document), number[1] - 1
    position = bisect_right(calculations, last, key=lambda calculation: calculation.span[0]) - 1
    return calculations[position] if position >= 0 and last < calculations[position].span[1] else None
