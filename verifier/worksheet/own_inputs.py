"""The inputs of a case with no problem: any names, each a number, a vector, a matrix or a table by its looks."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from itertools import permutations
from operator import le
from typing import Any, Self

from verifier.exact import Matrix, Operand, Undefined, is_vector, scalars_of, total
from verifier.expressions.labels import Vocabulary, folded
from verifier.tables import Table, open_table
from verifier.tables.accounting import require_weights_used
from verifier.tables.frames import is_table
from verifier.values import kinds
from verifier.values.indexes import require_one_index
from verifier.worksheet.inputs import Input, Inputs
from verifier.worksheet.random_inputs import Draw, Given

_FILE = re.compile(r".*\.[A-Za-z][A-Za-z0-9]*", re.DOTALL)
_MATRIX, _VECTOR = kinds.matrix_of(kinds.number), kinds.list_of(kinds.number)


class _OwnTable(Input[Table]):
    """Only the columns that formulas name are read. None has a meaning of its own, not even `count`."""

    def __init__(self, columns: Sequence[str]) -> None:
        super().__init__(lambda raw: open_table(raw, columns), "")
        self.roles = tuple(columns)

    def read(self, raw: object, earlier: Inputs) -> Table:
        earlier.tables[self.name] = table = self.kind(raw)
        for column in filter(table.has, self.roles):
            table.column(column)
        table.field, table.counts_rows = (self.name,), False
        return table


class OwnInputs(Inputs):
    def check(self) -> None:
        """Pandas objects of one length must share an index, since a formula may pair any two of them."""
        matrices = (name for name, value in self.known.items() if isinstance(value, Matrix))
        rows = {f"{name}[{i}]": row for name in matrices for i, row in enumerate(kinds.entries(self.raw[name]), 1)}
        indexed: dict[str, Any] = {name: raw for name, raw in (self.raw | rows).items() if kinds.is_pandas(raw)}
        for length in set(map(len, indexed.values())):
            require_one_index({name: vector for name, vector in indexed.items() if len(vector) == length})

    def account_for_tables(self) -> None:
        """Which columns are used is known only once every claim has been read."""

    @cached_property
    def labels(self) -> Vocabulary:
        """There are none, since without a problem no word of a table names a class or the like."""
        return Vocabulary()

    def require_weights_used(self) -> None:
        for table in self.tables.values():
            require_weights_used(table)

    def redrawn(self, draw: Draw) -> Given:
        """Shares that sum to 1 stay so. Inputs keep their order, so that successes stay below trials."""
        given = super().redrawn(draw)
        drawn = {name: old for name, old in self.known.items() if name not in draw.kept}
        for name, old in drawn.items():
            if isinstance(old, Matrix) and all(map(_is_distribution, old.columns)):
                given[name] = Matrix(
                    draw.like(old.columns, kinds.distribution, list(zip(*self.raw[name], strict=True)))
                ).columns
            elif is_vector(old) and all(map(_is_distribution, old if isinstance(old, Matrix) else [old])):
                given[name] = draw.like(old, kinds.distribution, self.raw[name])
        # Whole numbers that come out in another order change places, which is quicker than drawing them again.
        wholes = sorted((name for name, old in drawn.items() if _is_whole(old) and old > 0), key=drawn.__getitem__)
        return given | dict(zip(wholes, sorted(given[name] for name in wholes), strict=True))

    def keeps_the_sense_of(self, old: Self) -> bool:
        shares = (
            name for name, value in old.known.items() if is_vector(value) and all(map(_is_share, scalars_of(value)))
        )
        if not all(_is_share(entry) for name in shares for entry in scalars_of(self.known[name])):
            return False
        ours, theirs = self._columns(), old._columns()
        return all(
            _is_at_most(ours[a], ours[b])
            for a, b in permutations(theirs, 2)
            if _is_at_most(theirs[a], theirs[b]) and theirs[a] != theirs[b]
        )

    def _columns(self) -> dict[tuple[str, str], list[Operand]]:
        """The numbers of each input, and of each column of a table."""
        tables = {
            (name, header): list(cells) for name, table in self.tables.items() for header, cells in table.used.items()
        }
        plain = {(name, ""): list(scalars_of(value)) for name, value in self.known.items() if name not in self.tables}
        return {
            key: values
            for key, values in (tables | plain).items()
            if not any(isinstance(x, str | Undefined) for x in values)
        }


def _is_at_most(first: list[Operand], second: list[Operand]) -> bool:
    """Entry by entry if they can be paired, and else as wholes."""
    return all(map(le, first, second)) if len(first) == len(second) else max(first) <= min(second)


def _is_whole(value: object) -> bool:
    return isinstance(value, Fraction) and value.denominator == 1


def _is_share(value: Operand) -> bool:
    return 0 <= value <= 1


def _is_distribution(values: Any) -> bool:
    return len(values) > 1 and total(values) == 1 and min(values) >= 0


def own_inputs(given: Mapping[str, object], named: Sequence[tuple[str, str]]) -> type[Inputs]:
    """`named` are the tables and columns that the case's formulas name, which help to find a header below a title."""
    kind: type[Inputs] = type("OwnInputs", (OwnInputs,), {})
    for name, raw in given.items():
        columns = [folded(header) for table, header in named if table == name]
        # In the table of fields alone, since a name such as `check` must not become an attribute.
        kind.fields[name] = field = _field(raw, columns)
        field.name = name
    return kind


def _field(raw: object, columns: Sequence[str]) -> Input[Any]:
    is_frame = is_table(raw) and len(getattr(raw, "axes", ())) != 1
    if is_frame or isinstance(raw, Table) or (isinstance(raw, str) and _FILE.fullmatch(raw)):
        return _OwnTable(columns)
    if not kinds.is_list(raw):
        return Input(kinds.number, "")
    return Input(_MATRIX, "") if any(map(kinds.is_list, kinds.entries(raw)[:1])) else Input(_VECTOR, "")
