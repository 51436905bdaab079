"""A table with a column `p_CLASS` for each class."""

from collections.abc import Sequence
from operator import add

from verifier.exact import ONE, ZERO, Vector, each, extremes, largest_positions, prepared, worked_through
from verifier.exact.numbers.scalars import Operand
from verifier.expressions.labels import folded, identity
from verifier.messages import Message
from verifier.tables import Table
from verifier.values.errors import shown
from verifier.values.labels import Labels
from verifier.worksheet import kinds


def named_classes(table: Table) -> Labels:
    """The classes that the headers name, in the headers' own letter case."""
    headers = ((name[2:], table.header(name)[2:]) for name in table.columns if name.startswith("p_"))
    return tuple(typed if folded(typed) == name else name for name, typed in headers)


def own_probabilities(columns: Sequence[Vector], classes: Sequence[Operand]) -> Vector:
    """From each row, the probability of the class at the row's own position."""
    terms = [each(lambda p, y, place: p * (y == place), p, classes, place=i * ONE) for i, p in enumerate(columns)]
    return each(lambda first, *rest: sum(rest, first), *terms)


def class_probabilities(table: Table, classes: Labels, soft_rows: str) -> Sequence[Vector]:
    parts = probability_parts(table, classes, soft_rows)
    return [each(add, *terms) if len(terms) > 1 else terms[0] for terms in parts]


def probability_parts(table: Table, classes: Labels, soft_rows: str) -> list[tuple[Vector, ...]]:
    """For each class its column, and what completes the rows if they need it. The two are quicker to sum apart."""
    headers = {identity(name[2:]): name for name in table.columns if name.startswith("p_")}
    names = [headers.pop(identity(name), f"p_{name}".casefold()) for name in classes]
    if headers:
        raise table.fault(
            Message("this names no class; the classes are {0}", shown(classes)), next(iter(headers.values()))
        )
    columns = [table.numbers(name, kinds.probability) for name in names]
    lacking = worked_through(each(lambda *row: 1 - sum(row[1:], row[0]), *columns))
    if (ends := extremes(lacking)) == (ZERO, ZERO):
        return [(column,) for column in columns]
    if soft_rows == "exact":
        row = next(row for row, gap in enumerate(lacking) if gap != 0)
        advice = Message("with `soft_rows: complete`, the largest of each row becomes 1 less the others")
        fault = Message("the row's probabilities sum to {0}, not exactly 1; {1}", shown(1 - lacking[row]), advice)
        raise table.fault(fault, names[0], row)
    # What follows does the work of `kinds.completed` on all the rows at once. That function refuses a row whose sum is
    # more than 1/20 from 1, or whose smaller entries alone exceed 1. Neither can happen if each row of k entries is
    # within 1/(20k) of 1, since its largest is at least 1/k of its sum. Otherwise the rows are checked one by one.
    if max(map(abs, ends)) * len(columns) * 20 > 1:
        for row in range(len(table)):
            with table.at(names[0], row):
                kinds.completed([column[row] for column in columns])
    largest = prepared(largest_positions(columns))  # type: ignore[arg-type]
    return [
        (column, each(lambda gap, at, place: gap * (at == place), lacking, largest, place=i * ONE))
        for i, column in enumerate(columns)
    ]
