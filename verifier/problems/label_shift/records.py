"""Turning tables of predictions into counts."""

from collections.abc import Sequence
from fractions import Fraction

from verifier.exact import ONE, ZERO, Matrix, Vector, dot, each, extremes
from verifier.messages import Message
from verifier.tables import Table
from verifier.values.errors import shown
from verifier.values.labels import Labels, identity, in_order, position_of, positions
from verifier.worksheet import kinds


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
    """The classes, then any other prediction. Predictions that name no class at all stand alone."""
    predicted = in_order(source.classes("predicted"))
    others = tuple(name for name, position in positions(predicted, classes).items() if position is None)
    return others if others == predicted else (*classes, *others)


def tabulate(table: Table, outcomes: Labels, groups: Sequence[int], width: int, soft_rows: str | None) -> Matrix:
    """How much of each outcome (rows) the records of each group (columns) have. Hard ones have no `soft_rows`."""
    if soft_rows:
        members: list[list[int]] = [[] for _ in range(width)]
        for row, group in enumerate(groups):
            members[group].append(row)
        counts = [[table.counts[row] for row in rows] for rows in members]
        return Matrix(
            [dot(repeats, [column[row] for row in rows]) for rows, repeats in zip(members, counts, strict=True)]
            for column in _probabilities(table, outcomes, soft_rows)
        )
    cells = [[ZERO] * width for _ in outcomes]
    predicted = table.coded("predicted", outcomes, "the source's classes and predictions")
    for (outcome, group), count in table.tally(zip(predicted, groups, strict=True)).items():
        cells[outcome][group] = Fraction(count)
    return Matrix(cells)


def _probabilities(table: Table, classes: Labels, soft_rows: str) -> Sequence[Vector]:
    headers = {identity(name[2:]): name for name in table.columns if name.startswith("p_")}
    names = [headers.pop(identity(name), f"p_{name}".casefold()) for name in classes]
    if headers:
        raise table.fault(
            Message("this names no class; the classes are {0}", shown(classes)), next(iter(headers.values()))
        )
    columns = [table.numbers(name, kinds.probability) for name in names]
    sums = each(lambda *row: sum(row[1:], row[0]), *columns)
    if extremes(sums) == (ONE, ONE):
        return columns
    if soft_rows == "exact":
        row = next(row for row, whole in enumerate(sums) if whole != 1)
        advice = Message("with `soft_rows: complete`, the largest of each row becomes 1 less the others")
        raise table.fault(
            Message("the row's probabilities sum to {0}, not exactly 1; {1}", shown(sums[row]), advice), names[0], row
        )
    return Matrix(map(kinds.completed, zip(*columns, strict=True))).columns
