"""Feature columns, read alike across the tables that share them."""

from collections.abc import Collection, Sequence
from typing import Any

from verifier.exact import Picked, View, factorized
from verifier.expressions import label_text
from verifier.expressions.labels import identity
from verifier.problems.common.examples import FeatureValues
from verifier.tables import Table
from verifier.values.labels import Labels


def feature_columns(tables: Sequence[Table], features: Labels, numeric: Collection[str]) -> list[list[Sequence[Any]]]:
    """For each table, its features: numbers if every cell of every table is one, and else labels in one spelling."""
    read: list[list[Sequence[Any]]] = [[] for _ in tables]
    for name in features:
        is_numeric = name in numeric or all(table.is_numeric(name) for table in tables)
        spellings: dict[object, str] = {}
        for columns, table in zip(read, tables, strict=True):
            if is_numeric:
                columns.append(table.numbers(name))
            else:
                labels = factorized(table.labels(name))
                merged = [spellings.setdefault(identity(text), text) for text in labels.source]
                columns.append(Picked(tuple(merged), labels.positions))
    return read


def squared_distance(x: Sequence[Any], y: Sequence[Any]) -> Any:
    return sum((a - b) ** 2 for a, b in zip(x, y, strict=True))


def cell_labels(cells: Sequence[FeatureValues]) -> Sequence[str]:
    return View(len(cells), lambda i: ", ".join(map(label_text, cells[i])) or "all")
