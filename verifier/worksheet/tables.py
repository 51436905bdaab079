"""Tables of records. A column is read, exactly and with its kind checked, only if the problem uses it."""

import numbers
import re
from array import array
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from copy import copy
from fractions import Fraction
from functools import cached_property
from itertools import chain, repeat
from typing import Any, TypeVar

from verifier.exact import limits, vectors
from verifier.exact.limits import OverLimit
from verifier.exact.vectors import Vector
from verifier.exact.views import LONG, Picked, View, distinct
from verifier.worksheet import kinds
from verifier.worksheet.errors import InputError, at, nearest, refusal
from verifier.worksheet.kinds import Number, Written
from verifier.worksheet.labels import TRUTH, identity, label, positions

T = TypeVar("T")

_MISSING = re.compile(r"(n/?a|nan|null|<na>|#n/a|#nv|#[\w/]{2,12}[!?])?", re.IGNORECASE)


class Table:
    """Columns of equal length, by lower-case name. A `count` column repeats its row."""

    is_file = False
    doubled: Collection[str] = ()
    """Names that two columns have, which matters only if one is used."""

    def __init__(self, columns: Mapping[str, Sequence[Any]]) -> None:
        self.columns = dict(columns)
        self.row_numbers: Sequence[int] = range(1, len(self) + 1)
        self.field: tuple[str, ...] = ()
        self.used: dict[str, Sequence[Any]] = {}
        self.label_columns: set[str] = set()

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def has(self, name: str) -> bool:
        return name in self.columns

    def renamed(self, roles: Mapping[str, str]) -> "Table":
        """A fresh copy in which each role is played by the column with that header."""
        table = copy(self)
        vars(table).pop("counts", None)
        table.used, table.label_columns = {}, set()
        taken = {header.casefold() for header in roles.values()}
        table.columns = {name: cells for name, cells in self.columns.items() if name not in taken}
        table.doubled = {*self.doubled} - set(map(str.casefold, roles))
        table.columns |= {role.casefold(): self.cells(header.casefold()) for role, header in roles.items()}
        return table

    def fault(self, message: str, name: str, row: int | None = None) -> InputError:
        """An error placed at a column, or at one cell of it."""
        return InputError(message, *self.field, name, *([] if row is None else [self.row_numbers[row] - 1]))

    def cells(self, name: str) -> Sequence[Any]:
        if name not in self.columns:
            raise self.fault(f"the table has no such column; {nearest(name, self.columns)}", name)
        if name in self.doubled:
            raise self.fault(f"there are two columns named {name}", name)
        return self.columns[name]

    def numeric_cells(self, name: str) -> Sequence[Any]:
        """The cells with a file's way of writing numbers turned into ours."""
        return self.cells(name)

    def read(self, name: str, kind: Callable[[Any], T], cells: Sequence[Any] | None = None) -> Sequence[T]:
        """Each cell through `kind`, which sees each distinct cell once."""
        cells = self.cells(name) if cells is None else cells
        picks, values = self._distinct(cells), list[T]()
        try:
            for cell in picks.source:
                if self.is_file and _MISSING.fullmatch(cell.strip()):
                    raise InputError(f"found {cell.strip() or 'an empty cell'}, but needs a value")
                values.append(kind(cell))
        except (InputError, OverLimit) as error:
            raise self.fault(str(error), name, picks.positions.index(len(values))) from None
        column = Picked(tuple(values), picks.positions)
        self.used[name] = tuple(column) if len(column) < LONG else column
        return self.used[name]

    def _distinct(self, cells: Sequence[Any]) -> Picked[Any]:
        if isinstance(cells, View) and hasattr(cells, "distinct"):
            return cells.distinct()  # type: ignore[no-any-return]
        # Across types, equal cells can read differently: 0.1 equals its own binary value.
        if len(set(map(type, cells))) > 1 or not isinstance(cells[0], str | numbers.Number):
            return Picked(cells, array("q", range(len(cells))))
        codes: dict[Any, int] = {}
        positions = array("q", [codes.setdefault(cell, len(codes)) for cell in cells])
        return Picked(tuple(codes), positions)

    def numbers(self, name: str, kind: Number = kinds.number) -> Vector:
        cells = self.numeric_cells(name)
        if column := _long_column(cells, kind, self.is_file):
            self.used[name] = column
            return column
        return self.read(name, lambda cell: kind(_as_digit(cell)), cells)

    def labels(self, name: str) -> Sequence[str]:
        self.label_columns.add(name)
        return self.read(name, label)

    def classes(self, name: str) -> Sequence[str]:
        """Labels, where a German spreadsheet's `1,0` is the class 1."""
        self.label_columns.add(name)
        return self.read(name, label, self.numeric_cells(name) if self._is_numeric(name) else None)

    def coded(self, name: str, labels: Sequence[str], what: str) -> list[int]:
        """The position of each cell among the labels."""
        cells = self.classes(name)
        place = positions(distinct(cells), labels)
        for text, position in place.items():
            if position is None:
                raise self.fault(f"{text} is not among {what}; {nearest(text, labels)}", name, cells.index(text))
        return list(map(place.__getitem__, cells))  # type: ignore[arg-type]

    def values(self, name: str) -> Sequence[Fraction | str]:
        """A feature: numbers if every cell is one, and else labels in one spelling each."""
        has_symbol = not self.is_file and any(isinstance(c, Written) and c in c.symbols for c in self.cells(name))
        if has_symbol or self._is_numeric(name):
            return self.numbers(name)
        self.label_columns.add(name)
        spellings: dict[object, str] = {}
        return self.read(name, lambda cell: spellings.setdefault(identity(label(cell)), label(cell)))

    def _is_numeric(self, name: str) -> bool:
        cells = self.cells(name)
        return _looks_numeric(cells[0]) and all(map(_looks_numeric, self._distinct(cells).source))

    @cached_property
    def counts(self) -> Sequence[int]:
        if not self.has("count"):
            return (1,) * len(self) if len(self) < LONG else Picked((1,), array("q", [0]) * len(self))
        counts = self.read("count", kinds.integer(0), self.numeric_cells("count"))
        with at(*self.field, "count"):
            limits.COUNT_TOTAL.check(sum(counts))
        if not any(counts):
            raise self.fault("every count is 0, but the table needs at least one row", "count")
        return counts

    def repeated(self, values: Vector) -> Vector:
        """Each row's value times its count."""
        return vectors.each(lambda value, count: value * count, values, self.counts) if self.has("count") else values

    def expanded(self, values: Sequence[T]) -> Sequence[T]:
        """Each row's value, as many times as its count."""
        if not self.has("count"):
            return values
        with at(*self.field, "count"):
            limits.EXPANDED_ROWS.check(sum(self.counts))
        return tuple(chain.from_iterable(map(repeat, values, self.counts)))

    def tally(self, rows: Iterable[T]) -> dict[T, int]:
        """How often each distinct row occurs, in order of first appearance."""
        if not self.has("count"):
            return Counter(rows)
        totals: dict[T, int] = {}
        for row, count in zip(rows, self.counts, strict=True):
            totals[row] = totals.get(row, 0) + count
        return totals

    def without_empty_rows(self) -> "Table":
        """The table less its rows with a count of 0, which stand for no record at all."""
        if self.has("count") and not all(self.counts):
            rows = [row for row, count in enumerate(self.counts) if count]
            self.columns = {name: [cells[row] for row in rows] for name, cells in self.columns.items()}
            self.row_numbers = [self.row_numbers[row] for row in rows]
            del self.counts
        return self


def _as_digit(cell: object) -> object:
    return TRUTH.get(cell.strip().casefold(), cell) if isinstance(cell, str) else cell


def _looks_numeric(cell: object) -> bool:
    if isinstance(cell, Written) and (not cell.isalpha() or cell in cell.symbols):
        try:
            cell.number()
        except InputError:
            return False
        return True
    return not isinstance(cell, str) or isinstance(identity(cell.strip().replace(",", ".")), Fraction)


def _long_column(cells: Sequence[Any], kind: Number, is_text: bool) -> Vector | None:
    """Many different plain decimals, read all at once. None leaves the work, and any error, to `Table.read`."""
    if len(cells) < LONG or kind.whole or not isinstance(cells[0], str | float):
        return None
    if len(set(map(str, cells[:LONG]))) < LONG // 10:
        return None
    from verifier.worksheet.packed import pack

    packed = pack(cells if is_text else list(map(str, cells)))
    column = packed.decimals() if packed else None
    return column if column and all(map(kind.admits, column.extremes())) else None


def open_table(raw: Any, headers: Collection[str]) -> Table:
    """A table from inline columns, a data frame, a path, or `{file: PATH, columns: {role: header}}`."""
    if isinstance(raw, Table):
        return raw.renamed({})
    if isinstance(raw, Written):
        return raw.table(headers, None)
    if isinstance(raw, Mapping) and isinstance(raw.get("file"), Written):
        spec = kinds.settings(raw, ("file", "columns", "encoding"))
        with at("columns"):
            roles = kinds.mapping_of(label)(spec["columns"]) if "columns" in spec else {}
        with at("file"):
            table: Table = spec["file"].table([*headers, *roles.values()], spec.get("encoding"))
        return table.renamed(roles)
    if not hasattr(raw, "keys") or not len(raw.keys()):
        raise refusal(raw, "a table: columns such as {score: [1, 2]}, or in a case file the path of a CSV file")
    columns: dict[str, Sequence[Any]] = {}
    for header, name in zip(raw.keys(), kinds.column_names(list(raw.keys())), strict=True):
        with at(str(header)):
            columns[name] = cells = kinds.entries(raw[header])
            first, reference = next(iter(columns.items()))
            if len(cells) != len(reference):
                raise InputError(f"found {len(cells)} entries, but needs {len(reference)}, as in {first}")
            if not len(cells):
                raise refusal(cells, "at least one row")
    return Table(columns)
