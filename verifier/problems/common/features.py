"""Feature columns, read alike across the tables that share them."""

from collections.abc import Collection, Sequence
from typing import Any

from verifier.exact.arrays.groups import factorized
from verifier.exact.arrays.sequences import Picked, View
from verifier.exact.arrays.vectors import ranks
from verifier.expressions import label_text
from verifier.problems.common.learners import Cell
from verifier.tables import Table
from verifier.values.labels import Labels, identity


def feature_columns(tables: Sequence[Table], features: Labels, numeric: Collection[str]) -> list[list[Sequence[Any]]]:
    """For each table, its features: numbers if every cell of every table is one, and else labels in one spelling."""
    read: list[list[Sequence[Any]]] = [[] for _ in tables]
    for name in features:
        is_numeric = name in numeric or all(table.is_numeric(name) for table in tables)
        spellings: dict[object, str] = {}
        for own, table in zip(read, tables, strict=True):
            if is_numeric:
                own.append(table.numbers(name))
            else:
                labels = factorized(table.labels(name))
                merged = [spellings.setdefault(identity(text), text) for text in labels.source]
                own.append(Picked(tuple(merged), labels.positions))
    return read


def rows_of(columns: Sequence[Sequence[Any]], length: int) -> list[Cell]:
    return list(zip(*columns, strict=True)) if columns else [()] * length


def sorted_cells(rows: Sequence[Cell]) -> tuple[list[Cell], list[int]]:
    """The distinct rows in order, and the place of each row among them."""
    keys = rows_of([ranks(column) for column in zip(*rows, strict=True)], len(rows))
    example = dict(zip(keys, rows, strict=True))
    place = {key: i for i, key in enumerate(sorted(example))}
    return [example[key] for key in place], list(map(place.__getitem__, keys))


def cell_labels(cells: Sequence[Cell]) -> Sequence[str]:
    return View(len(cells), lambda i: ", ".join(map(label_text, cells[i])) or "all")
