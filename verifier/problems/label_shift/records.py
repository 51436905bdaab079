"""Turning tables of predictions into counts."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache

from verifier.exact import ONE, ZERO, Matrix, Ranking, cross_counted, distinct, total
from verifier.expressions.labels import position_of
from verifier.messages import Message
from verifier.problems.common.probabilities import probability_parts
from verifier.tables import Table
from verifier.values.labels import Labels, in_order, positions


def is_soft(table: Table, classes: Labels, chosen: str | None) -> bool:
    """Whether the table's predictions are probabilities. `chosen` is the input `predictions`, if it is given."""
    if chosen:
        return chosen == "soft"
    soft = [name for name in table.columns if name.startswith("p_")]
    if table.has("predicted") and any(position_of(name[2:], classes) is not None for name in soft):
        advice = Message("add `predictions: hard` or `predictions: soft` to the inputs")
        raise table.fault(Message("the table has both predicted classes and probabilities; {0}", advice), "predicted")
    return bool(soft) and not table.has("predicted")


def outcomes_of(source: Table, classes: Labels) -> Labels:
    """The classes, then any other prediction. If no prediction names a class, the predictions alone."""
    predicted = in_order(distinct(source.classes("predicted")))
    others = tuple(name for name, position in positions(predicted, classes).items() if position is None)
    return others if others == predicted else (*classes, *others)


def tabulate(table: Table, outcomes: Labels, groups: Sequence[int], width: int, soft_rows: str | None) -> Matrix:
    """The total of each outcome (rows) in each group (columns). `soft_rows` is None for hard predictions."""
    if soft_rows:
        ranking = Ranking(groups)
        found = []
        for parts in probability_parts(table, outcomes, soft_rows):
            sums = zip(*(ranking.totals(table.repeated(part)) for part in parts), strict=True)
            found.append(dict(zip(ranking.values, map(total, sums), strict=True)))
        return Matrix([by_group.get(group * ONE, ZERO) for group in range(width)] for by_group in found)
    predicted = table.coded("predicted", outcomes, "the source's classes and predictions")
    counts = cross_counted(predicted, groups, (len(outcomes), width), table.counts)
    fraction = cache(lambda count: Fraction(count) if count else ZERO)
    return Matrix(map(fraction, row) for row in counts)
