"""Records grouped by entity, reduced to the sufficient statistics that fitting and scoring need."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from fractions import Fraction
from itertools import chain
from typing import Any, NamedTuple

from verifier.exact.rationals import ZERO
from verifier.exact.vectors import Vector, coded
from verifier.problems.common.learners import Example
from verifier.worksheet.labels import Labels


class Kind(NamedTuple):
    """Rows that are interchangeable: in one cell, with one outcome, from entities of one size."""

    cell: int
    y: Fraction
    size: int


class Panel:
    def __init__(self, entities: Sequence[str], ys: Vector, *features: Sequence[Any]) -> None:
        self.sizes: dict[str, int] = Counter(entities)
        one_object = {size: size for size in self.sizes.values()}
        sizes = {entity: one_object[size] for entity, size in self.sizes.items()}
        distinct, codes = coded(ys, list(map(sizes.__getitem__, entities)), *features)

        self.entities: Labels = tuple(self.sizes)
        self.cells = sorted({row[2:] for row in distinct})
        position = {cell: i for i, cell in enumerate(self.cells)}
        self.kinds = [Kind(position[row[2:]], *row[:2]) for row in distinct]
        self.rows: dict[str, list[int]] = defaultdict(list)
        """The kind of each row of each entity."""
        for entity, code in zip(entities, codes, strict=True):
            self.rows[entity].append(code)
        self._tallies: dict[Labels, Counter[int]] = {}

    def tally(self, entities: Labels) -> Counter[int]:
        """How many rows of each kind the entities have. Every candidate asks about the same entities."""
        if entities not in self._tallies:
            self._tallies[entities] = Counter(chain.from_iterable(map(self.rows.__getitem__, entities)))
        return self._tallies[entities]

    def examples(self, entities: Labels, weighting: str) -> tuple[tuple[int, ...], tuple[Example, ...]]:
        """The entities' rows with their weights, and the cell of each."""
        merged: dict[tuple[int, int], Example] = {}
        for code, rows in self.tally(entities).items():
            cell, y, size = self.kinds[code]
            so_far = merged.get((cell, id(y)), Example(self.cells[cell], y, ZERO, 0))
            weight = Fraction(rows, size if weighting == "entity" else 1)
            merged[cell, id(y)] = so_far._replace(weight=so_far.weight + weight, rows=so_far.rows + rows)
        return tuple(cell for cell, _ in merged), tuple(merged.values())

    def weights(self, entities: Labels, weighting: str) -> tuple[int, ...]:
        """What each entity's mean loss counts for."""
        return (1,) * len(entities) if weighting == "entity" else tuple(map(self.sizes.__getitem__, entities))
