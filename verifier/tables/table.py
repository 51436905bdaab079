"""Tables of records. A column is read, exactly and with its kind checked, only if the problem uses it."""

import numbers
import re
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from copy import copy
from dataclasses import replace
from fractions import Fraction
from functools import cached_property
from typing import Any, TypeVar

from verifier.exact import (
    OverLimit,
    Picked,
    Vector,
    distinct,
    each,
    extremes,
    factorized,
    gathered,
    limits,
    numbers_at_once,
    settled,
)
from verifier.exact.numbers.scalars import Signed
from verifier.expressions.labels import TRUTH, appearance, folded, identity, numbered_apart
from verifier.messages import Message
from verifier.tables.cells import Cells, as_bytes, distinct_cells, is_missing
from verifier.tables.decimals import Ambiguous, DecimalMarks, is_written_number
from verifier.tables.origin import TableOrigin
from verifier.tables.structure import Grid
from verifier.values import kinds
from verifier.values.errors import InputError, at, nearest
from verifier.values.kinds import Number, Written
from verifier.values.labels import in_order, is_truth_value, label, not_among, positions, require_one_spelling

T = TypeVar("T")

_PLAIN_LETTERS = bytes([0, *range(ord("!"), ord("~") + 1)])
"""No two texts made of these look the same. The zero pads a packed cell."""
_SAMPLE = 20
"""This many of a column's first cells show whether a formula reads it as numbers."""


class Table:
    """Columns of equal length, each by the lower-case name that it plays. A `count` column repeats its row."""

    def __init__(self, grid: Grid, origin: TableOrigin, marks: DecimalMarks, places: dict[str, int]) -> None:
        self.grid, self.origin, self._marks, self.places = grid, origin, marks, places
        self.named: set[str] = set()
        """The names that the user gave to columns, rather than found there."""
        self.doubled: set[str] = set()
        """Names that two columns have, which matters only if one is used."""
        self.filters: set[int] = set()
        """The places of the columns that chose the rows."""
        self.unnamed: set[int] = set()
        """The places of an index, and of other columns with no header."""
        self.field: tuple[str, ...] = ()
        self.counts_rows = True
        """Whether a column called `count` repeats its row."""
        self.numbers_of_rows: Sequence[int] = ()
        """Each row's original number, counted from 1, once some rows have been dropped for a count of 0."""
        self.used: dict[str, Sequence[Any]] = {}
        self.kinds: dict[str, Number] = {"count": kinds.count}
        self.label_columns: set[str] = set()
        self.time_columns: set[str] = set()
        """Columns that were read as times. They count as used, but a claim cannot name their values."""

    def unread(self) -> "Table":
        """The same table, for another problem to read."""
        table = copy(self)
        vars(table).pop("counts", None)
        table.grid = replace(self.grid, left_out=dict(self.grid.left_out))
        table.named = set(self.named)
        table.field = ()
        table.used, table.kinds = {}, dict(self.kinds)
        table.label_columns, table.time_columns = set(), set()
        return table

    def only(self, *names: str) -> "Table":
        """A table of only these columns, where present. They count as named by the user."""
        table = self.unread()
        table.places = {name: self.places[name] for name in names if self.has(name)}
        table.named = set(table.places)
        return table

    def of_rows(self, rows: Sequence[int]) -> "Table":
        """Some of the rows, as a table of their own."""
        table = copy(self)
        vars(table).pop("counts", None)
        table.used = dict(self.used)
        table.time_columns = set()
        table.grid = replace(self.grid, left_out={})
        table.grid.keep(rows, "")
        return table

    def __len__(self) -> int:
        return len(self.grid.rows)

    @property
    def columns(self) -> dict[str, Cells]:
        return {name: self.grid.columns[place] for name, place in self.places.items()}

    @property
    def is_file(self) -> bool:
        return bool(self.origin.file)

    def has(self, name: str) -> bool:
        return name in self.places

    def header(self, name: str) -> str:
        """What the table itself calls the column."""
        return self.grid.headers[self.places[name]] if self.has(name) else name

    def fault(self, message: str, name: str, row: int | None = None) -> InputError:
        """An error placed at a column, or at one cell of it."""
        number = None if row is None else self.grid.rows[row]
        if self.is_file:
            return InputError(self.origin.fault(message, number, self.header(name)).message, *self.field)
        return InputError(message, *self.field, self.header(name), *([] if number is None else [number - 1]))

    @contextmanager
    def at(self, name: str, row: int | None = None) -> Iterator[None]:
        """Place any input error raised inside at this column or cell."""
        try:
            yield
        except InputError as error:
            raise self.fault(error.message, name, row) from None

    def cells(self, name: str) -> Cells:
        if not self.has(name):
            raise self.fault(
                Message("the table has no such column; {0}", nearest(name, map(self.header, self.places))), name
            )
        if name in self.doubled:
            raise self.fault(Message("there are two columns named {0}", self.header(name)), name)
        return self.grid.columns[self.places[name]]

    def numeric_cells(self, name: str) -> Cells:
        """The cells with a file's way of writing numbers turned into ours."""
        try:
            return self._marks.with_points(self.cells(name))
        except Ambiguous as doubt:
            raise self.fault(doubt.message, name, doubt.row) from None

    def read(self, name: str, kind: kinds.Reader[T], cells: Cells | None = None) -> Sequence[T]:
        """Each cell through `kind`, which sees each distinct cell once."""
        picks = distinct_cells(self.cells(name) if cells is None else cells)
        values: list[T] = []
        try:
            for cell in picks.source:
                if self.grid.is_text and is_missing(cell):
                    raise InputError(Message("found {0}, but needs a value", cell.strip() or Message("an empty cell")))
                values.append(kind(cell))
        except (InputError, OverLimit) as error:
            raise self.fault(error.explanation, name, picks.positions.index(len(values))) from None
        self.used[name] = settled(Picked(tuple(values), picks.positions))
        return self.used[name]

    def numbers(self, name: str, kind: Number = kinds.number) -> Vector:
        cells = self.numeric_cells(name)
        self.kinds[name] = kind
        column = None if kind.whole else numbers_at_once(cells, are_texts=self.grid.is_text)
        if column and (kind is kinds.number or all(map(kind.admits, extremes(column)))):
            self.used[name] = column
            return column
        return self.read(name, lambda cell: kind(_as_digit(cell)), cells)

    def column(self, name: str) -> Sequence[Any]:
        """For a formula: numbers if any of its first cells is one, so that a stray word among them is refused."""
        if name not in self.used:
            is_numeric = any(map(_looks_numeric, self.cells(name)[:_SAMPLE]))
            return self.numbers(name) if is_numeric else self.labels(name)
        return self.used[name]

    def is_numeric(self, name: str) -> bool:
        cells = self.cells(name)
        if not self.is_file and any(isinstance(cell, Written) and cell in cell.symbols for cell in cells):
            return True
        return _looks_numeric(cells[0]) and all(map(_looks_numeric, distinct_cells(cells).source))

    def _labels(self, name: str, cells: Cells | None = None) -> Sequence[str]:
        """Labels that look the same are one, in the spelling that comes first."""
        self.label_columns.add(name)
        if self.grid.is_text and not as_bytes(self.cells(name)).translate(None, _PLAIN_LETTERS):
            return self.read(name, str, cells)
        spellings: dict[str, str] = {}
        labels = self.read(name, lambda cell: spellings.setdefault(appearance(text := label(cell)), text), cells)
        if not "".join(spellings).isascii():
            self._refuse_mixed_encodings(name, labels, spellings)
        return labels

    def _refuse_mixed_encodings(self, name: str, labels: Sequence[str], spellings: dict[str, str]) -> None:
        """A label that is another one's UTF-8 bytes in the wrong encoding, as `Ã¤` is of `ä`, would count apart."""
        for look in spellings:
            for encoding in ("windows-1252", self.origin.encoding or "utf-8"):
                with suppress(UnicodeError):
                    if (meant := spellings[look].encode(encoding).decode()) != spellings[look] and meant in spellings:
                        advice = Message(
                            "parts of the table were saved in different encodings, so save it all as UTF-8"
                        )
                        raise self.fault(
                            Message("found both {0} and {1}; {2}", meant, look, advice),
                            name,
                            labels.index(spellings[look]),
                        )

    def entities(self, name: str) -> Sequence[str]:
        """The labels of a column, which is refused if it spells one name in two ways."""
        entities = self._labels(name)
        with self.at(name):
            require_one_spelling(distinct(entities))
        return entities

    def labels(self, name: str) -> Sequence[str]:
        """Labels, where a German spreadsheet's `1,0` is the label 1.0."""
        return self._labels(name, self.numeric_cells(name) if self.is_numeric(name) else None)

    def classes(self, name: str) -> Sequence[str]:
        """Labels that are one class if they have one `identity`."""
        classes = self.labels(name)
        if numbered_apart(spellings := distinct(classes)):
            with self.at(name):
                require_one_spelling(text for text in spellings if "." in text)
        return classes

    def keys(self, name: str, *, may_be_blank: bool = False) -> Picked[str]:
        """Labels that group the rows, such as folds, each in one spelling. A blank one is empty."""
        picks = distinct_cells(self.cells(name)) if may_be_blank else factorized(self.labels(name))
        with self.at(name):
            if error := next((cell for cell in picks.source if str(cell)[:1] == "#" and is_missing(str(cell))), None):
                raise InputError(Message("found {0}, but needs a value", error))  # A spreadsheet's error is no blank.
            texts = [
                "" if may_be_blank and (cell is None or is_missing(str(cell))) else label(cell) for cell in picks.source
            ]
        names = in_order(filter(None, texts))
        place = positions(filter(None, texts), names)
        spelt = [names[place[text] or 0] if text else "" for text in texts]
        self.used[name] = keys = factorized(Picked(tuple(texts if numbered_apart(texts) else spelt), picks.positions))
        self.label_columns.add(name)
        return keys

    def coded(self, name: str, labels: Sequence[str], what: str) -> Sequence[int]:
        """The position of each cell among the labels."""
        cells = self.classes(name)
        place = positions(distinct(cells), labels)
        for text, position in place.items():
            if position is None:
                raise self.fault(not_among(text, labels, what), name, cells.index(text))
        picks = factorized(cells)
        return gathered([place[text] or 0 for text in picks.source], picks.positions)

    @cached_property
    def counts(self) -> Sequence[int]:
        if not (self.has("count") and self.counts_rows):
            return settled(Picked((1,), array("q", [0]) * len(self)))
        counts = self.read("count", kinds.integer(0), self.numeric_cells("count"))
        with at(*self.field, "count"):
            limits.COUNT_TOTAL.check(sum(counts))
        if not any(counts):
            raise self.fault("every count is 0, but the table needs at least one row", "count")
        return counts

    def repeated(self, values: Vector) -> Vector:
        """Each row's value times its count."""
        return each(lambda value, count: value * count, values, self.counts) if self.has("count") else values

    def expanded(self, values: Sequence[T]) -> Sequence[T]:
        """Each row's value, as many times as its count."""
        if not self.has("count"):
            return values
        with at(*self.field, "count"):
            limits.EXPANDED_ROWS.check(sum(self.counts))
        rows = array("q")
        for row, count in enumerate(self.counts):
            rows += array("q", [row]) * count
        return settled(Picked(values, rows))

    def tally(self, rows: Iterable[T], positions: Sequence[int] | None = None) -> dict[T, int]:
        """How often each distinct row occurs, in order of first appearance. They are all, or those at the positions."""
        if not self.has("count"):
            return Counter(rows)
        totals: dict[T, int] = {}
        counts = self.counts if positions is None else map(self.counts.__getitem__, positions)
        for row, count in zip(rows, counts, strict=True):
            totals[row] = totals.get(row, 0) + count
        return totals

    def drop_empty_rows(self) -> None:
        """Rows with a count of 0 stand for no record at all."""
        if self.has("count") and not all(self.counts):
            kept = [row for row, count in enumerate(self.counts) if count]
            self.grid.keep(kept, "count")
            self.numbers_of_rows = [row + 1 for row in kept]
            del self.counts


def _as_digit(cell: object) -> object:
    if not isinstance(cell, str):
        return cell
    return TRUTH.get(plain := folded(cell), cell if isinstance(cell, Written) or cell.isascii() else plain)


def _looks_numeric(cell: object) -> bool:
    if isinstance(cell, Written) and (not cell.isalpha() or cell in cell.symbols):
        if re.fullmatch(r"\d+([-–]\d+)+|\d+/\d+/\d+", cell):  # A date or a band such as 25-34 is no arithmetic.
            return False
        try:
            cell.number()
        except InputError:
            return False
        return True
    if isinstance(cell, str):
        return isinstance(identity(cell), Fraction) or is_written_number(cell)
    return cell is None or isinstance(cell, numbers.Number | Signed) or is_truth_value(cell)
