"""Hypothesis strategies that build boundaries on purpose.

Each gives the keyword arguments of a problem, as in `Conformal(**inputs)`. Numbers are ints and Fractions, and they
shrink towards small ones. `inputs(problem)` finds a strategy by the problem's name.
"""

import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import accumulate, pairwise
from operator import add
from typing import Any

from hypothesis import strategies as st

from verifier.problems import problem_name

Given = dict[str, Any]

_ROUND = (2, 10, 4, 5, 20, 25, 50, 100, 200)
"""Denominators whose fractions are short decimals."""


def inputs(problem: str) -> st.SearchStrategy[Given]:
    strategy: st.SearchStrategy[Given] = globals()[problem_name(problem).replace("-", "_")]()
    return strategy


def _list_of(element: st.SearchStrategy[Any], size: int) -> st.SearchStrategy[list[Any]]:
    return st.lists(element, min_size=size, max_size=size)


@st.composite
def probabilities(draw: st.DrawFn, *, zero: bool = True, one: bool = True) -> Fraction:
    """Short decimals from 0 to 1, often at or next to an end."""
    whole = draw(st.sampled_from((10, 4, 100, 1000, 100_000)))
    least, most = int(not zero), whole - (not one)
    return Fraction(draw(st.integers(least, most) | st.sampled_from((least, most))), whole)


@st.composite
def partitions(draw: st.DrawFn, whole: int, parts: int) -> list[int]:
    """Counts with this total, of which some are often 0."""
    cuts = sorted(draw(_list_of(st.integers(0, whole), parts - 1)))
    return [high - low for low, high in pairwise([0, *cuts, whole])]


@st.composite
def distributions(draw: st.DrawFn, size: int, *, positive: bool = False) -> list[Fraction]:
    """Distributions in short decimals, often on the edge of the simplex."""
    whole = draw(st.sampled_from([whole for whole in (4, 10, 20, 100) if whole >= size]))
    return [Fraction(count + positive, whole) for count in draw(partitions(whole - size * positive, size))]


@st.composite
def scores(draw: st.DrawFn, size: int) -> list[Fraction]:
    """1 to `size`, or the same with ties, decimals, zero and negative values, in any order."""
    tie, shift, scale = (
        draw(st.sampled_from(values)) for values in ((1, 1, 2, 3), (0, 0, 1, 3, size), (1, 1, 10, 8000))
    )
    values = [Fraction(i // tie + 1 - shift, scale) for i in range(size)]
    turn = draw(st.integers(0, 3)) * size // 4
    return (values[turn:] + values[:turn])[:: draw(st.sampled_from((1, -1)))]


@st.composite
def _whole_ranks(draw: st.DrawFn) -> tuple[int, Fraction]:
    whole = draw(st.sampled_from(_ROUND))
    coverage = Fraction(draw(st.integers(1, whole - 1) | st.just(whole - 1)), whole)
    return coverage.denominator * draw(st.just(1) | st.integers(1, 400 // coverage.denominator)), coverage


def whole_ranks(most: int) -> list[tuple[int, Fraction]]:
    """Every n + 1 up to `most` and coverage in whole percent whose product is a whole number, smallest first."""
    pairs = ((points, k) for points in range(2, most + 1) for k in range(1, 100))
    return [(points, Fraction(k, 100)) for points, k in pairs if points * k % 100 == 0]


@cache
def _treacherous_ranks() -> list[tuple[int, Fraction]]:
    """Those where the product in floats is not whole, such as 25 × 0.28. They are too rare to leave to chance."""
    return [(points, coverage) for points, coverage in whole_ranks(400) if points * float(coverage) % 1]


@st.composite
def split_conformal(draw: st.DrawFn) -> Given:
    """Unweighted, with (n + 1) × coverage a whole number or next to one, for n into the hundreds."""
    just_too_few = st.sampled_from([(whole - 1, 1 - Fraction(1, whole)) for whole in _ROUND[1:]])
    points, coverage = draw(_whole_ranks() | just_too_few | st.sampled_from(_treacherous_ranks()))
    size = max(1, points - 1 + draw(st.sampled_from((0, 0, 0, -1, 1))))
    return {"calibration": {"score": draw(scores(size))}, "coverage": coverage}


@st.composite
def weighted_conformal(draw: st.DrawFn) -> Given:
    """With zero and dominant weights, and a cumulative mass that is often the coverage or a hair from it."""
    size, whole = draw(st.integers(1, 8)), draw(st.sampled_from(_ROUND))
    *weights, atom = draw(partitions(whole - 1, size + 1))
    values = draw(scores(size))
    in_order = [weight for _, weight in sorted(zip(values, weights, strict=True))]
    reached = [Fraction(mass, whole) for mass in accumulate(in_order) if mass] or [Fraction(1, 2)]
    hair = st.sampled_from((0, 0, 0, 1, -1)).map(lambda way: Fraction(way, 10**7))
    on_the_level = st.builds(add, st.sampled_from(reached), hair)
    unit = Fraction(draw(st.sampled_from(("1", "0.1", "0.03", "0.7", "1000"))))
    return {
        "calibration": {"score": values, "weight": [weight * unit for weight in weights]},
        "test_weight": (atom + 1) * unit,
        "coverage": draw(on_the_level if draw(st.integers(0, 3)) < 3 else probabilities(zero=False, one=False)),
    }


def conformal() -> st.SearchStrategy[Given]:
    return weighted_conformal() | split_conformal()


@st.composite
def confusion_counts(draw: st.DrawFn, size: int) -> list[list[int]]:
    """Predictions in rows. Often a column is a sum of multiples of others, or is one example away from that."""
    column = _list_of(st.integers(0, 12), size)
    columns = [draw(column) for _ in range(size)]
    strength = draw(st.sampled_from((1, 10, 30)))
    for y in range(size):
        columns[y][y] += strength
    shape = draw(st.sampled_from(("regular", "singular", "nearly singular", "regular")))
    if shape != "regular":
        multiples = [draw(st.integers(int(y == 0), 3)) for y in range(size - 1)]
        scale = 1 if shape == "singular" else draw(st.sampled_from((1, 100, 10_000)))
        columns[-1] = [
            scale * sum(k * other[i] for k, other in zip(multiples, columns, strict=False)) for i in range(size)
        ]
        columns[-1][-1] += shape != "singular"
    return [list(row) for row in zip(*columns, strict=True)]


@st.composite
def label_shift(draw: st.DrawFn) -> Given:
    """The target is any counts, or exactly what some prior gives, which is often on the edge of the simplex."""
    size = draw(st.integers(2, 4))
    counts = draw(confusion_counts(size))
    if draw(st.sampled_from((True, True, False))):
        mixture = draw(_list_of(st.integers(0, 4), size).filter(any))
        target = [sum(count * part for count, part in zip(row, mixture, strict=True)) for row in counts]
        if sum(target) < 1000 and draw(st.booleans()):  # one example away, which may be just outside the simplex
            target = [1000 * count for count in target]
            target[draw(st.integers(0, size - 1))] += 1
    else:
        target = draw(_list_of(st.integers(0, 30), size).filter(any))
    return {"rows": "predicted", "confusion_counts": counts, "target_counts": target}


@st.composite
def covariate_shift(draw: st.DrawFn, *, covered: bool = False) -> Given:
    size = draw(st.integers(1, 4))
    return {
        "source": draw(distributions(size, positive=covered)),
        "target": draw(distributions(size)),
        "loss": draw(_list_of(probabilities(), size)),
        "target_share": draw(probabilities(zero=False, one=False)),
        "estimated_posterior": draw(_list_of(probabilities(one=False), size)),
    }


@st.composite
def posterior_records(draw: st.DrawFn) -> Given:
    """Covariate shift on records, with posteriors at 0 and close to 1."""
    # Two that differ tell a wrong ratio from a right one that is rescaled.
    posterior = draw(st.lists(probabilities(zero=False, one=False), min_size=2, max_size=2, unique=True))
    posterior += draw(st.lists(probabilities(one=False), max_size=4))
    records = {"loss": draw(_list_of(st.integers(0, 1), len(posterior))), "posterior": posterior}
    return {"records": records, "target_share": draw(st.just(Fraction(1, 2)) | probabilities(zero=False, one=False))}


@st.composite
def conformal_coverage(draw: st.DrawFn) -> Given:
    strata, values = draw(st.integers(1, 2)), draw(st.integers(1, 3))
    return {
        "source": draw(distributions(strata, positive=True)),
        "target": draw(distributions(strata)),
        "scores": list(range(values)),
        "score_rates": draw(_list_of(distributions(values), strata)),
        "size": draw(st.integers(1, 4)),
        "coverage": draw(probabilities(zero=False)),
    }


@st.composite
def _some_edge(draw: st.DrawFn, counts: st.SearchStrategy[int]) -> tuple[int, Fraction]:
    steps = math.gcd(bins := draw(counts), 1000)
    return bins, Fraction(draw(st.integers(0, steps)), steps)


@cache
def _treacherous_edges() -> list[tuple[int, Fraction]]:
    """Those that come out too low as a multiple of the float 1/bins, such as 7 × (1/35)."""
    return [(bins, edge) for bins, edge in whole_ranks(100) if int(edge * bins) * (1 / bins) < float(edge)]


@st.composite
def calibration(draw: st.DrawFn) -> Given:
    """Probabilities at 0, at 1, on the edges of the bins that are short decimals, and just beside them."""
    bins, first = draw(_some_edge(st.integers(1, 10) | st.integers(1, 100)) | st.sampled_from(_treacherous_edges()))
    records: list[tuple[Fraction, int]] = []
    for _, edge in [(bins, first), *draw(st.lists(_some_edge(st.just(bins)), max_size=3))]:
        # An entry in the wrong bin shows only beside a neighbour that errs the other way.
        offsets = draw(st.lists(st.sampled_from((-1, 1)), min_size=1, max_size=2, unique=True))
        y = draw(st.integers(0, 1))
        records += [
            (edge, y),
            *((edge + Fraction(k, 100_000), 1 - y) for k in offsets),
        ]
    records += draw(st.lists(st.tuples(probabilities(), st.integers(0, 1)), max_size=4))
    forecasts, outcomes = zip(*((p, y) for p, y in records if 0 <= p <= 1), strict=True)
    return {"records": {"probability": list(forecasts), "y": list(outcomes)}, "bins": bins}


@st.composite
def entities(draw: st.DrawFn, least: int) -> list[int]:
    """The entity of each row. Entities differ in size, and are not always sorted or kept together."""
    sizes = draw(st.lists(st.sampled_from((1, 1, 2, 3, 7)), min_size=least, max_size=least + 5))
    rows = [entity for entity, size in enumerate(sizes, 1) for _ in range(size)]
    return list(draw(st.just(rows) | st.permutations(rows)))


@st.composite
def nested_cv(draw: st.DrawFn) -> Given:
    """With unequal entities and folds, and so few distinct records that candidates often tie."""
    outer, inner = draw(st.integers(2, 3)), draw(st.integers(2, 3))
    rows = draw(entities(2 * inner))
    bits = _list_of(st.integers(0, 1), len(rows))
    pooled = {"learner": "frequency", "smoothing": 1}
    return {
        "records": {"entity": rows, "x": draw(bits), "y": draw(bits)},
        "candidates": {"pooled": pooled, "binned": pooled | {"features": ["x"]}},
        "outer": outer,
        "inner": inner,
    }


@st.composite
def group_risk(draw: st.DrawFn) -> Given:
    sizes = draw(st.lists(st.sampled_from((1, 2, 8, 100)), min_size=1, max_size=5))
    first = draw(_list_of(probabilities(), len(sizes)))
    second = draw(st.permutations(first) | _list_of(probabilities(), len(sizes)))
    return {"sizes": sizes, "losses": {"first": first, "second": list(second)}}


def memorizer() -> st.SearchStrategy[Given]:
    return st.fixed_dictionaries({"records_per_entity": st.integers(1, 6), "train_probability": probabilities()})


@st.composite
def split_audit(draw: st.DrawFn) -> Given:
    """Labels become available just before, at and just after the origin."""
    row = st.tuples(
        st.integers(1, 3), st.sampled_from(("train", "test", "calibrate")), st.integers(1, 5), st.integers(9, 11)
    )
    rows = draw(st.lists(row, min_size=1, max_size=10))
    for fold in sorted({fold for fold, *_ in rows}):
        rows += [(fold, "test", 5 + fold, 12), (fold, "train", 9, 9)]
    columns = dict(zip(("fold", "role", "entity", "available"), map(list, zip(*rows, strict=True)), strict=True))
    return {"assignments": columns | {"origin": [10] * len(rows)}}


@st.composite
def rolling_origin(draw: st.DrawFn) -> Given:
    """The origin is often the first at which any label is mature."""
    horizon, delay = draw(st.integers(1, 12)), draw(st.integers(0, 12))
    return {"horizon": horizon, "delay": delay, "origin": horizon + delay + draw(st.integers(1, 30) | st.just(0))}


@st.composite
def horvitz_thompson(draw: st.DrawFn, sizes: Sequence[int] = (1, 2, 4, 5, 40, 125)) -> Given:
    """Strata that are drawn in full, in part or not at all, at rates that are short decimals."""
    given: Given = {"values": [], "strata": [], "sample_sizes": {}, "sample": []}
    for name in "abc"[: draw(st.integers(1, 3))]:
        size, first = draw(st.sampled_from(sizes)), len(given["values"]) + 1
        drawn = draw(st.sets(st.integers(first, first + size - 1), min_size=name == "a", max_size=5))
        values = draw(_list_of(st.integers(0, 1) | probabilities() | st.integers(-50, 50), min(size, 5)))
        given["values"] += [values[unit % 5] for unit in range(size)]
        given["strata"] += [name] * size
        given["sample_sizes"][name] = len(drawn)
        given["sample"] += sorted(drawn)
    return given


@st.composite
def shift_test(draw: st.DrawFn) -> Given:
    """Counts with empty outcomes and mirror-image tables, or scores with ties."""
    if draw(st.booleans()):
        tied = st.lists(st.integers(0, 5), min_size=1, max_size=5)
        return {"source_scores": draw(tied), "target_scores": draw(tied)}
    counts = _list_of(st.integers(0, 5), draw(st.integers(1, 4))).filter(any)
    source = draw(counts)
    return {"source_counts": source, "target_counts": list(draw(counts | st.permutations(source)))}


def _features(size: int) -> st.SearchStrategy[Sequence[int]]:
    return _list_of(st.integers(-2, 2), size)


@st.composite
def mmd(draw: st.DrawFn) -> Given:
    n, m = draw(st.integers(2, 5)), draw(st.integers(1, 4))
    kernel = draw(st.sampled_from(("linear", "quadratic", "delta", "gaussian")))
    return {
        "source": {"u": draw(_features(n)), "v": draw(_features(n)), "y": [i % 2 for i in range(n)]},
        "target": {"u": draw(_features(m)), "v": draw(_features(m))},
        "weights": draw(_list_of(probabilities().map(lambda p: 2 * p), 2)),
        "kernel": kernel,
    } | ({"bandwidth": draw(st.integers(1, 3))} if kernel == "gaussian" else {})


@st.composite
def bbse(draw: st.DrawFn) -> Given:
    """The validation set's confusion matrix is often singular or nearly so."""
    size = draw(st.integers(2, 3))
    cells = {"x": [x for x in range(size) for _ in range(size)], "y": list(range(size)) * size}
    train, validation = ([count for row in draw(confusion_counts(size)) for count in row] for _ in range(2))
    return {
        "model": {"learner": "frequency", "features": ["x"], "smoothing": draw(st.integers(0, 1))},
        "train": cells | {"count": train},
        "validation": cells | {"count": validation},
        "target": {"x": list(range(size)), "count": draw(_list_of(st.integers(0, 20), size).filter(any))},
        "delta": draw(st.sampled_from((0, Fraction(1, 100), Fraction(1, 10)))),
    }
