"""A table of predictions whose rows may have weights, folds and entities."""

from collections.abc import Iterable, Sequence
from copy import copy
from functools import cached_property, partial
from operator import mul, truediv
from typing import Any, ClassVar, Self

from verifier.exact import (
    ONE,
    Picked,
    Scalar,
    Vector,
    broadcast,
    each,
    factorized,
    mean,
    members,
    over_one_denominator,
    picked,
    rows_where,
    total,
)
from verifier.exact.numbers.scalars import Operand
from verifier.tables import Table
from verifier.values.labels import in_sorted_order
from verifier.worksheet import Draw, Given, Input, Inputs, MissingInput, Overrides, kinds

ROLES = ("weight", "fold", "entity")


def entity_weights(weights: Sequence[Operand], sizes: Sequence[Operand]) -> Vector:
    """Under `weighting: entity`, a weight is divided by the number of rows that its entity has."""
    return over_one_denominator(each(truediv, weights, sizes))


class WeightedRows(Inputs):
    """`columns` holds what the steps read, row by row. A row of weight 0 is left out of it."""

    records: ClassVar[Input[Table]]
    weighting = Input(kinds.Choice("row", "entity"), "Whether each row or each entity counts the same.", default="row")

    def keep(self, table: Table, columns: dict[str, Sequence[Any]]) -> None:
        if table.has("weight"):
            columns["weight"] = table.repeated(table.numbers("weight", kinds.nonnegative))
        elif table.has("count"):
            columns["weight"] = table.repeated((ONE,) * len(table))
        if table.has("fold"):
            columns["fold"] = table.keys("fold")
        if table.has("entity") or self.weighting == "entity":
            columns["entity"] = table.entities("entity")
            columns["count"] = table.counts
        self.columns = columns
        if table.has("weight"):
            counted, idle = rows_where(columns["weight"])
            if not counted:
                raise table.fault("every weight is 0, but at least one row has to count", "weight")
            if idle:
                self.columns = self.of_rows(counted).columns

    def column(self, name: str) -> Sequence[Any]:
        if name not in self.columns:
            raise MissingInput(f"records.{name}")
        return self.columns[name]

    def of_rows(self, rows: Sequence[int]) -> Self:
        part = copy(self)
        vars(part).pop("weights", None)
        part.columns = {name: picked(column, rows) for name, column in self.columns.items()}
        return part

    def by_fold(self) -> dict[str, Self]:
        folds = factorized(self.column("fold"))
        rows = dict(zip(folds.source, members(folds), strict=True))
        return {name: self.of_rows(rows[name]) for name in in_sorted_order(rows) if rows[name]}

    @cached_property
    def weights(self) -> Vector | None:
        """None if all rows count the same."""
        if self.weighting == "row":
            return self.columns.get("weight")
        entities, counts = factorized(self.columns["entity"]), self.columns["count"]
        sizes = [sum(map(counts.__getitem__, rows)) for rows in members(entities)]
        return entity_weights(self.columns.get("weight", counts), Picked(sizes, entities.positions))

    def mean(self, values: Vector) -> Scalar:
        weights = self.weights
        return mean(values) if weights is None else total(broadcast(mul, weights, values)) / total(weights)


def means_of_folds(sheet: Any, names: Iterable[str]) -> Overrides:
    """Each of these steps as the plain mean of its values in the folds."""

    def mean_of(name: str) -> Scalar:
        return mean([getattr(fold, name) for fold in sheet.fold.values()])

    if "fold" not in sheet.steps or "fold" not in sheet.given.columns:
        return {}
    return {name: partial(mean_of, name) for name in names}


def arbitrary_columns(draw: Draw, size: int) -> Given:
    """Weights, of which some are often 0, and whichever of the folds and entities are wanted."""
    groups = draw.optional("records", fold=lambda: draw.integers(1, 3, size), entity=lambda: draw.integers(1, 3, size))
    has_weights = draw.wants("records.weight") or draw.integer(0, 1)
    return groups | ({"weight": [ONE * weight for weight in draw.counts(3, size)]} if has_weights else {})
