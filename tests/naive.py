"""The definitions, written as plainly as possible and sharing no code with the package."""

import math
from fractions import Fraction
from itertools import product

HALF = Fraction(1, 2)


def threshold(scores, weights, test_weight, coverage):
    whole = sum(weights) + test_weight
    enough = (
        s for s in sorted(scores) if sum(w for t, w in zip(scores, weights, strict=True) if t <= s) >= coverage * whole
    )
    return next(enough, math.inf) if whole else math.inf


def coverage(source, target, scores, score_rates, size, coverage, weights=None, atom=True):
    weights = weights or [t / s for s, t in zip(source, target, strict=True)]
    points = [(x, score, rates[i]) for x, rates in enumerate(score_rates) for i, score in enumerate(scores) if rates[i]]
    covered = 0
    for *sample, (x, score, rate) in product(points, repeat=size + 1):
        limit = threshold([s for _, s, _ in sample], [weights[z] for z, _, _ in sample], weights[x] * atom, coverage)
        covered += (score <= limit) * target[x] * rate * math.prod(source[z] * r for z, _, r in sample)
    return covered


def folds(items, count):
    items, result = list(items), []
    for i in range(count):
        size = math.ceil(len(items) / (count - i))
        result.append(items[:size])
        items = items[size:]
    return result


def nested_risk(rows, outer, inner, *, shrink=False, by_row=False, by_fold=False, loss=lambda p, y: (p - y) ** 2):
    """Rows are (entity, x, y). The candidates are the pooled and the binned add-one frequency."""

    def weighted(entities):
        sizes = {e: sum(row[0] == e for row in rows) for e in entities}
        return [(Fraction(1, 1 if by_row else sizes[e]), x, y) for e, x, y in rows if e in entities]

    def fit(entities, binned):
        cut = math.ceil(len(entities) / 2) if shrink else len(entities)
        base, calibration = weighted(entities[:cut]), weighted(entities[cut:])

        def p(at):
            cell = [(w, y) for w, x, y in base if x == at or not binned]
            return Fraction(sum(w * y for w, y in cell) + 1, sum(w for w, _ in cell) + 2)

        spread = sum(w * (p(x) - HALF) ** 2 for w, x, _ in calibration)
        a = spread and min(1, max(0, sum(w * (p(x) - HALF) * (y - HALF) for w, x, y in calibration) / spread))
        return (lambda x: HALF + a * (p(x) - HALF)) if shrink else p

    def cross_validate(entities, count, develop):
        scored = []
        for fold in folds(entities, count):
            model, test = develop([e for e in entities if e not in fold]), weighted(fold)
            scored.append((sum(w * loss(model(x), y) for w, x, y in test), sum(w for w, _, _ in test)))
        if by_fold:
            return sum(amount / weight for amount, weight in scored) / count
        return sum(amount for amount, _ in scored) / sum(weight for _, weight in scored)

    def develop(entities):
        return fit(entities, min((False, True), key=lambda b: cross_validate(entities, inner, lambda es: fit(es, b))))

    return cross_validate(list(dict.fromkeys(row[0] for row in rows)), outer, develop)


def ece(probabilities, labels, bins, closed="right"):
    gaps = {}
    for p, y in zip(probabilities, labels, strict=True):
        index = max(math.ceil(p * bins) - 1, 0) if closed == "right" else min(math.floor(p * bins), bins - 1)
        gaps[index] = gaps.get(index, 0) + p - y
    return sum(map(abs, gaps.values())) / len(labels)
