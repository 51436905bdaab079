"""A formula of plain arithmetic on whole columns: at once if its integers stay short, and else in floats first."""

from collections.abc import Callable, Sequence

import numpy as np

from verifier.exact.arrays.batches import Batch, Wholes, integers
from verifier.exact.arrays.columns import CHUNK, PUT_OFF_BITS, Column, Deferred, Rows
from verifier.exact.arrays.floats import Array, Rough
from verifier.exact.arrays.sequences import is_many

_MOST_COST = 24
"""The most operations that are put off. A chain that uses each result twice would otherwise double at each link."""
_LABEL_BITS = 24
"""Operands this short stay exact among the floats, since they tie with each other all the time."""
_TRIAL_ROWS = 32
"""The formula is first tried on at most this many of the operands' `hard_rows`, to see how long its integers get."""


def applied(formula: Callable[..., object], columns: Sequence[Column]) -> Column:
    """Raises TypeError if the formula needs single entries, and ZeroDivisionError if any row divides by zero."""

    def at(rows: Rows) -> Batch:
        return Batch(*_exact(formula(*(column.at(rows) for column in columns))).parts)

    hard_rows = np.array(list({row: None for column in columns for row in column.hard_rows.tolist()})[:_TRIAL_ROWS])
    trial = _exact(formula(*(column.at(hard_rows) for column in columns)))
    length = len(columns[0])
    cost = 1 + sum(column.cost for column in columns)
    sample = Batch(*trial.parts)
    is_light = not is_many(length) and sample.bits <= PUT_OFF_BITS
    if cost > _MOST_COST or is_light or (all(column.is_narrow for column in columns) and sample.is_narrow):
        return Column(*at(slice(None)).parts)
    rough = _in_floats(formula, columns)
    if isinstance(trial, Wholes):
        is_open = ~(rough.radius == 0)
        exact = at(np.flatnonzero(is_open)).tops if is_open.any() else integers([])
        wholes = np.where(is_open, 0, rough.middle).astype(np.int64).astype(exact.dtype)
        wholes[is_open] = exact
        return Column(wholes, 1)

    def tie_keys() -> list[Array] | None:
        by_column = [column.tie_keys for column in columns]
        return [key for keys in by_column for key in keys or ()] if all(by_column) else None

    result = Deferred(length, at, lambda: rough, tie_keys=tie_keys, hard_rows=lambda: hard_rows, cost=cost)
    return result.tightened(~np.isfinite(rough.radius))


def _exact(value: object) -> Batch | Wholes:
    if not isinstance(value, Batch | Wholes):
        raise TypeError("the formula gives no column")
    return value


def _in_floats(formula: Callable[..., object], columns: Sequence[Column]) -> Rough:
    operands = [column.batch if column.is_narrow and column.bits <= _LABEL_BITS else column.rough for column in columns]
    return by_chunks(formula, operands, len(columns[0]))


def by_chunks(formula: Callable[..., object], operands: Sequence[Batch | Rough], length: int) -> Rough:
    middle, radius = np.empty(length), np.empty(length)
    for start in range(0, length, CHUNK):
        rows = slice(start, start + CHUNK)
        part = Rough.of(formula(*(operand[rows] for operand in operands)))
        middle[rows], radius[rows] = part.middle, part.radius
    return Rough(middle, radius)
