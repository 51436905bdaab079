"""Random inputs whose cumulative mass is often the coverage, or a hair from it."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from itertools import accumulate

from verifier.exact import HALF
from verifier.worksheet import Draw, Given
from verifier.worksheet.random_inputs import whole_ranks

_ROUND = (2, 10, 4, 5, 20, 25, 50, 100, 200)
"""Denominators whose fractions are short decimals."""


def _scores(draw: Draw, size: int) -> list[Fraction]:
    """1 to `size`, or the same with ties, decimals, zero and negative values, in any order."""
    tie, shift, scale = draw.choice(1, 1, 2, 3), draw.choice(0, 0, 1, 3, size), draw.choice(1, 1, 10, 8000)
    values = [Fraction(i // tie + 1 - shift, scale) for i in range(size)]
    turn = draw.integer(0, 3) * size // 4
    return (values[turn:] + values[:turn])[:: draw.choice(1, -1)]


@cache
def _treacherous_ranks() -> list[tuple[int, Fraction]]:
    """Pairs whose product is whole, but not in floats, such as 25 × 0.28. They are too rare to leave to chance."""
    return [(points, coverage) for points, coverage in whole_ranks(400) if points * float(coverage) % 1]


def unweighted(draw: Draw) -> Given:
    """(n + 1) × coverage is a whole number or next to one, for n into the hundreds."""
    whole, aim = draw.choice(*_ROUND), draw.choice("whole", "too few", "treacherous")
    coverage = Fraction(draw.choice(draw.integer(1, whole - 1), whole - 1), whole)
    points = coverage.denominator * draw.choice(1, draw.integer(1, 400 // coverage.denominator))
    if aim == "too few":
        points, coverage = whole - 1, 1 - Fraction(1, whole)
    elif aim == "treacherous":
        points, coverage = draw.choice(*_treacherous_ranks())
    size = max(1, points - 1 + draw.choice(0, 0, 0, -1, 1))
    return {"calibration": {"score": _scores(draw, size)}, "coverage": coverage}


def weighted(draw: Draw) -> Given:
    """Weighted inputs, in which a weight may be zero or outweigh all the others."""
    size, whole = draw.integer(1, 8), draw.choice(*_ROUND)
    *weights, atom = draw.partition(whole - 1, size + 1)
    scores, unit = _scores(draw, size), Fraction(draw.choice("1", "0.1", "0.03", "0.7", "1000"))
    in_order = [weight for _, weight in sorted(zip(scores, weights, strict=True))]
    reached = [Fraction(mass, whole) for mass in accumulate(in_order) if mass] or [HALF]
    on_the_level = draw.choice(*reached) + Fraction(draw.choice(0, 0, 0, 1, -1), 10**7)
    return {
        "calibration": {"score": scores, "weight": [weight * unit for weight in weights]},
        "test_weight": (atom + 1) * unit,
        "coverage": on_the_level if draw.integer(0, 3) < 3 else draw.probability(zero=False, one=False),
    }


def arbitrary(draw: Draw) -> Given:
    shapes = [weighted, unweighted]
    if draw.wanted:
        shapes = [weighted if draw.wants("calibration.weight") else unweighted]
    given = draw.choice(*shapes)(draw)
    scores = given["calibration"]["score"]
    size = draw.integer(1, 4) if draw.wanted else 0
    if draw.wants("calibration.actual", "calibration.predicted"):
        given["calibration"] |= {"actual": given["calibration"].pop("score"), "predicted": [Fraction(0)] * len(scores)}
    given["calibration"] |= draw.optional("calibration", posterior=lambda: draw.probabilities(len(scores), one=False))
    return given | draw.optional(
        test_score=lambda: draw.choice(*scores, max(scores) + 1, min(scores) - 1),
        label_scores=lambda: {name: draw.choice(*scores) for name in "abc"},
        test_records=lambda: {"score": [draw.choice(*scores) for _ in range(size)]},
    )


def whole_ranks_first() -> Iterator[Given]:
    for points, coverage in whole_ranks(60):
        yield {"calibration": {"score": list(map(Fraction, range(1, points)))}, "coverage": coverage}
