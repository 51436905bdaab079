"""Feature columns, read alike across the tables that share them."""

from collections.abc import Collection, Sequence
from typing import Any

from verifier.exact.text import label_text
from verifier.exact.vectors import ranks
from verifier.exact.views import View
from verifier.problems.common.learners import Cell
from verifier.worksheet.labels import Labels
from verifier.worksheet.tables import Table


def feature_columns(tables: Sequence[Table], features: Labels, numeric: Collection[str]) -> list[list[Sequence[Any]]]:
    """For each table, its features. One that is numeric in any table must be so in all."""
    read: list[list[Sequence[Any]]] = [[] for _ in tables]
    for name in features:
        columns = [table.numbers(name) if name in numeric else table.values(name) for table in tables]
        is_text = [isinstance(column[0], str) for column in columns]
        if all(is_text):
            spellings: dict[str, str] = {}
            columns = [[spellings.setdefault(str(cell).casefold(), str(cell)) for cell in column] for column in columns]
        elif any(is_text):
            columns = [table.numbers(name) for table in tables]
        for own, column in zip(read, columns, strict=True):
            own.append(column)
    return read


def rows_of(columns: Sequence[Sequence[Any]], length: int) -> list[Cell]:
    return list(zip(*columns, strict=True)) if columns else [()] * length


def sorted_cells(rows: Sequence[Cell]) -> tuple[list[Cell], list[int]]:
    """The distinct rows in order, and the place of each row among them."""
    keys = rows_of([ranks(column) for column in zip(*rows, strict=True)], len(rows))
    example = dict(zip(keys, rows, strict=True))
    place = {key: i for i, key in enumerate(sorted(example))}
    return [example[key] for key in place], list(map(place.__getitem__, keys))


def other_columns(table: Table, *roles: str) -> Labels:
    return tuple(name for name in table.columns if name not in (*roles, "count"))


def cell_labels(cells: Sequence[Cell]) -> Sequence[str]:
    return View(len(cells), lambda i: ", ".join(map(label_text, cells[i])) or "all")
