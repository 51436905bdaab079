"""Records grouped by entity, reduced to the sufficient statistics that fitting and scoring need."""

from array import array
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from operator import mul, truediv

from verifier.exact import (
    Groups,
    Picked,
    Points,
    Scalar,
    Vector,
    broadcast,
    counts_of,
    distinct_rows,
    each,
    factorized,
    gathered,
    picked,
    settled,
)
from verifier.exact.numbers.scalars import Operand
from verifier.problems.common.examples import Example, Examples
from verifier.problems.common.weighted_rows import entity_weights

Entities = Picked[str]
"""Some of the entities, in order of first appearance."""

_KEPT_TALLIES, _KEPT_EXAMPLES = 64, 6  # For how many recent sets of entities each is cached.


class Panel:
    """Rows of one kind are interchangeable: they share a cell, an outcome, a weight and their entity's size."""

    def __init__(
        self, entity_of_row: Sequence[str], ys: Vector, weights: Vector | None, *features: Sequence[Scalar | str]
    ) -> None:
        entity = factorized(entity_of_row)
        self.sizes = array("q", counts_of(entity))
        self.entities: Entities = Picked(entity.source, array("q", range(len(self.sizes))))
        size_of_row = gathered(self.sizes, entity.positions)
        rows, kind_of_row = distinct_rows(ys, size_of_row, *([weights] if weights else []), *features)
        self._ys, self._sizes = picked(ys, rows), picked(size_of_row, rows)
        self._weights = weights and picked(weights, rows)
        self.cells, cell_of = Points([picked(column, rows) for column in features], len(rows)).in_order()
        self._cell_of = array("q", cell_of)
        self._groups = Groups(entity, kind_of_row)
        self._tally = lru_cache(maxsize=_KEPT_TALLIES)(lambda key: self._groups.tally(array("q", key)))
        self._examples = lru_cache(maxsize=_KEPT_EXAMPLES)(self._examples_of)

    def among(self, names: Sequence[str]) -> Entities:
        """The entities of these names."""
        if isinstance(names, Picked):
            return names
        return Picked(self.entities.source, array("q", sorted({self._position[name] for name in names})))

    @cached_property
    def _position(self) -> dict[str, int]:
        return {name: i for i, name in enumerate(self.entities)}

    def examples(self, entities: Entities, weighting: str) -> tuple[Sequence[int], Sequence[Example]]:
        """The cell of each group of identical rows of these entities, and the rows with their weight.

        They are kept for a while, since every candidate asks about the same entities.
        """
        return self._examples(entities.positions.tobytes(), weighting)

    def _examples_of(self, entities: bytes, weighting: str) -> tuple[Sequence[int], Sequence[Example]]:
        kinds, rows = self._tally(entities)
        if not kinds:
            return (), ()
        cells, weights = gathered(self._cell_of, kinds), each(lambda count: count, rows)
        if weighting == "entity":
            weights = entity_weights(weights, picked(self._sizes, kinds))
        if self._weights:
            weights = each(mul, weights, picked(self._weights, kinds))
        return cells, Examples(self.cells.take(cells), picked(self._ys, kinds), weights, rows)

    def means(self, entities: Entities, by_cell: Vector, measure: Callable[[Vector, Vector], Vector]) -> Vector:
        """Each entity's mean over its rows, of a measure of the value in the row's cell and the row's outcome."""
        kinds, _ = self._tally(entities.positions.tobytes())
        measured = measure(picked(by_cell, gathered(self._cell_of, kinds)), picked(self._ys, kinds))
        if not self._weights:
            return self._groups.means(kinds, measured, entities.positions)
        weighted = self._groups.means(kinds, broadcast(mul, measured, picked(self._weights, kinds)), entities.positions)
        return broadcast(truediv, weighted, self._mean_weights(entities))

    def _mean_weights(self, entities: Entities) -> Vector:
        kinds, _ = self._tally(entities.positions.tobytes())
        return self._groups.means(kinds, picked(self._weights, kinds), entities.positions)

    def weights_of(self, entities: Entities, weighting: str) -> Sequence[Operand] | None:
        """What each entity counts for, unless all count alike."""
        if weighting == "entity":
            return self._mean_weights(entities) if self._weights else None
        sizes = settled(gathered(self.sizes, entities.positions))
        return each(mul, sizes, self._mean_weights(entities)) if self._weights else sizes
