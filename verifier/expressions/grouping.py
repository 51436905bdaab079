"""The groups of `by=`: rows that agree in one or more columns."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from verifier import exact
from verifier.exact import Picked, Ranking, Undefined, Value, limits
from verifier.expressions.arithmetic import flattened, numbers
from verifier.expressions.forms import Axis, Naming
from verifier.expressions.labels import identity, numbered_apart


@dataclass(frozen=True)
class Grouping:
    """There is an axis for each column. `cells` gives each row its place in the result, counted row by row."""

    axes: tuple[Axis, ...]
    cells: Picked[int]

    @classmethod
    def of(cls, columns: Sequence[Value]) -> "Grouping":
        namings, codes = zip(*map(_sorted_keys, columns), strict=True)
        limits.VECTOR_ENTRIES.check(math.prod(map(len, namings)))
        strides = [math.prod(map(len, namings[depth + 1 :])) for depth in range(len(namings))]
        rows = exact.zipped(*codes)
        places = [sum(code * stride for code, stride in zip(row, strides, strict=True)) for row in rows.source]
        return cls(tuple(Axis(len(naming), (naming,)) for naming in namings), Picked(places, rows.positions))

    @cached_property
    def ranking(self) -> Ranking:
        """The rows by group. The sums that this ranking gives are in the order of `cells.source`."""
        return Ranking(self.cells.positions)

    def one_by_one(self, reduce: Callable[[Sequence[int]], Value]) -> list[Value]:
        """Reduces each group. One undefined result, such as the spread of one row, leaves the others defined."""
        results: list[Value] = []
        for rows in exact.members(self.cells):
            try:
                results.append(reduce(rows))
            except Undefined as undefined:
                results.append(undefined.with_traceback(None))
        return results

    def in_place(self, results: Sequence[Value]) -> tuple[Value, ...]:
        """Spreads the results of the groups that have rows over all combinations of keys. The rest are undefined."""
        entries: list[Value] = [Undefined("its group has no rows")] * math.prod(axis.length or 0 for axis in self.axes)
        for place, result in zip(self.cells.source, results, strict=True):
            entries[place] = result
        return tuple(entries)


def _sorted_keys(column: Value) -> tuple[Naming, Sequence[int]]:
    """The distinct labels or numbers in ascending order, and where each row's stands among them."""
    if not len(cells := flattened(column)):
        raise Undefined("there are no entries")
    if not isinstance(cells[0], str | bool):
        ranking = Ranking(numbers(cells))
        return ranking.values, ranking.places()
    picks = exact.factorized(cells)
    texts = [str(cell).lower() if isinstance(cell, bool) else str(cell) for cell in picks.source]
    key = numbered_apart(texts) or identity
    used = [text for text, count in zip(texts, exact.counts_of(picks), strict=True) if count]
    spellings = {key(text): text for text in reversed(used)}
    are_numbers = all(isinstance(identity(text), Fraction) for text in used)
    labels = sorted(spellings.values(), key=(lambda text: (identity(text), text)) if are_numbers else None)
    places = {key(label): place for place, label in enumerate(labels)}
    return labels, exact.gathered([places.get(key(text), 0) for text in texts], picks.positions)
