"""Records grouped by entity, reduced to the sufficient statistics that fitting and scoring need."""

from array import array
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from verifier.exact.groups import Groups, counts_of, factorized, zipped
from verifier.exact.rationals import ZERO
from verifier.exact.vectors import Vector
from verifier.exact.views import Picked
from verifier.problems.common.learners import Example

Entities = Picked[str]
"""Some of the entities, in order of first appearance."""


class Kind(NamedTuple):
    """Rows that are interchangeable: in one cell, with one outcome, from entities of one size."""

    cell: int
    y: Fraction
    size: int


class Panel:
    def __init__(self, entity_of_row: Sequence[str], ys: Vector, *features: Sequence[Any]) -> None:
        entity = factorized(entity_of_row)
        self.sizes = tuple(counts_of(entity))
        rows = zipped(ys, Picked(self.sizes, entity.positions), *features)
        self.entities: Entities = Picked(entity.source, array("q", range(len(self.sizes))))
        self.cells = sorted({row[2:] for row in rows.source})
        position = {cell: i for i, cell in enumerate(self.cells)}
        self._kinds = [Kind(position[row[2:]], *row[:2]) for row in rows.source]
        self._groups = Groups(entity, rows)
        self._tallies: dict[bytes, dict[int, int]] = {}

    def among(self, names: Sequence[str]) -> Entities:
        """The entities of these names."""
        if isinstance(names, Picked):
            return names
        return Picked(self.entities.source, array("q", sorted({self._position[name] for name in names})))

    @cached_property
    def _position(self) -> dict[str, int]:
        return {name: i for i, name in enumerate(self.entities)}

    def _tally(self, entities: Entities) -> dict[int, int]:
        """Kept, since every candidate asks about the same entities."""
        if (key := entities.positions.tobytes()) not in self._tallies:
            self._tallies[key] = self._groups.tally(entities.positions)
        return self._tallies[key]

    def examples(self, entities: Entities, weighting: str) -> tuple[tuple[int, ...], tuple[Example, ...]]:
        """The cell of each group of identical rows of these entities, and the rows with their weight."""
        merged: dict[tuple[int, int], Example] = {}
        for code, rows in self._tally(entities).items():
            cell, y, size = self._kinds[code]
            so_far = merged.get((cell, id(y)), Example(self.cells[cell], y, ZERO, 0))
            weight = Fraction(rows, size if weighting == "entity" else 1)
            merged[cell, id(y)] = so_far._replace(weight=so_far.weight + weight, rows=so_far.rows + rows)
        return tuple(cell for cell, _ in merged), tuple(merged.values())

    def means(self, entities: Entities, measure: Callable[[int, Fraction], Fraction]) -> Vector:
        """Each entity's mean, over its rows, of a measure of the cell and the outcome."""
        by_kind = [ZERO] * len(self._kinds)
        for code in self._tally(entities):
            by_kind[code] = measure(self._kinds[code].cell, self._kinds[code].y)
        return self._groups.means(by_kind, entities.positions)

    def sizes_of(self, entities: Entities) -> tuple[int, ...]:
        return tuple(Picked(self.sizes, entities.positions))
