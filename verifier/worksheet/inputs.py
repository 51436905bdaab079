"""What a problem is given: named fields, each read by its kind and then checked against the others."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from copy import copy
from typing import Any, ClassVar, Generic, Self, TypeVar, cast, overload

from verifier.exact.vectors import Vector
from verifier.exact.views import distinct
from verifier.tables import Table, open_table
from verifier.tables.accounting import require_accounted, require_known_columns
from verifier.tables.frames import is_table
from verifier.tables.series import read_series
from verifier.values import kinds
from verifier.values.errors import InputError, MissingInput, at
from verifier.values.indexes import require_aligned, require_one_index
from verifier.values.labels import Labels

T = TypeVar("T")

Axes = str | tuple[str, ...]
"""For each axis of a vector or matrix, the attribute of the worksheet that holds its labels."""


def as_axes(by: Axes) -> tuple[str, ...]:
    return (by,) if isinstance(by, str) else by


class Input(Generic[T]):
    """One field. Reading it when it was not given, and has no default, raises `MissingInput`."""

    roles: Labels = ()
    """What the columns of a table may stand for."""

    def __init__(
        self, kind: kinds.Reader[T], doc: str, *, default: object = None, required: bool = False, by: Axes = ()
    ) -> None:
        self.kind, self.doc, self.default, self.required, self.by = kind, doc, default, required, as_axes(by)
        self._default_value = None if default is None else kind(default)

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @property
    def is_by_label(self) -> bool:
        """Whether each position stands for a class or a stratum."""
        return bool(self.by) or self.kind in (kinds.counts, kinds.distribution)

    def read(self, raw: object, earlier: Any) -> T:
        return self.kind(raw)

    @overload
    def __get__(self, given: None, owner: type) -> Self: ...

    @overload
    def __get__(self, given: "Inputs", owner: type) -> T: ...

    def __get__(self, given: "Inputs | None", owner: type) -> Self | T:
        if given is None:
            return self
        if (value := given.known.get(self.name, self._default_value)) is None:
            raise MissingInput(self.name)
        given.was_read.add(self.name)
        return cast(T, value)


class TableInput(Input[Table]):
    """A table whose columns play the given roles. `features` names further columns, from the earlier inputs."""

    def __init__(
        self, doc: str, *roles: str, required: bool = False, features: Callable[[Any], Iterable[str]] | None = None
    ) -> None:
        super().__init__(lambda raw: open_table(raw, roles), doc, required=required)
        self.roles, self.features = (*roles, "count"), features

    def read(self, raw: object, earlier: Any) -> Table:
        features = list(self.features(earlier)) if self.features else None
        earlier.tables[self.name] = table = open_table(raw, [*self.roles, *(features or ())])
        require_known_columns(table, self.roles, features)
        table.drop_empty_rows()
        table.field = (self.name,)
        return table


class SeriesInput(Input[Vector]):
    """Values at times 1, 2, ...: a list, or a table with the column `value` and perhaps its times."""

    roles = ("value", "time", "count")

    def __init__(self, doc: str) -> None:
        super().__init__(kinds.list_of(kinds.number), doc)

    def read(self, raw: Any, earlier: Any) -> Vector:
        if kinds.is_list(raw) and not is_table(raw):
            return self.kind(raw)
        earlier.tables[self.name] = table = open_table(raw, self.roles)
        return read_series(table)


class Inputs:
    """The inputs of one problem. Subclasses declare `Input` fields and may define `check`."""

    fields: ClassVar[dict[str, Input[Any]]] = {}

    def __init_subclass__(cls) -> None:
        cls.fields = cls.fields | {name: field for name, field in vars(cls).items() if isinstance(field, Input)}

    def __init__(self, raw: Mapping[str, object]) -> None:
        self.raw = {
            name: value for name, value in kinds.settings(raw, self.fields, "input").items() if value is not None
        }
        self.known: dict[str, Any] = {}
        self.tables: dict[str, Table] = {}
        self.was_read: set[str] = set()
        for name, field in self.fields.items():
            if name in self.raw:
                with at(name):
                    self.known[name] = field.read(self.raw[name], self)
            elif field.required:
                raise InputError(f"{name} is missing. {field.doc}")
        self.require_order(*(self.known[n] for n in self.known if self.fields[n].kind is kinds.distinct_labels))
        self.check()
        for name, field in self.fields.items():
            if name in self.tables:
                self.tables[name].field = (name,)
                require_accounted(self.tables[name], field.roles)

    def check(self) -> None:
        """Refuse inputs that contradict each other, and read the table columns that will be needed."""

    def has(self, *names: str) -> bool:
        return all(name in self.known for name in names)

    def one_of(self, *names: str, required: bool = True) -> str | None:
        """Which of some alternative inputs is given."""
        present = [name for name in names if self.has(name)]
        if len(present) > 1:
            raise InputError(f"{present[0]} is also given; keep one of the two", present[1])
        if required and not present:
            raise InputError(f"needs {' or '.join(names)}")
        return present[0] if present else None

    def require(self, needed: str, because: str) -> None:
        if not self.has(needed):
            raise InputError(f"{needed} is missing, and is required with {because}")

    def require_length(self, length: int, each: str, *names: str) -> None:
        for name in filter(self.has, names):
            value: Sized = self.known[name]
            if len(value) != length:
                raise InputError(f"found {len(value)} entries, but needs {length}, one per {each}", name)

    def require_order(self, *named: Labels) -> None:
        """Refuse a pandas index of classes or strata that does not follow these names, or the other indexes."""
        require_aligned({name: value for name, value in self.raw.items() if self.fields[name].is_by_label}, named)

    def require_parallel(self, *names: str) -> None:
        """Refuse pandas series that are paired entry by entry, but have different indexes."""
        vectors: dict[str, Any] = {}
        for name in filter(self.raw.__contains__, names):
            raw = self.raw[name]
            vectors |= {f"{name}.{key}": part for key, part in raw.items()} if isinstance(raw, Mapping) else {name: raw}
        require_one_index(vectors)

    def replaced(self, values: Mapping[str, Any]) -> Self:
        """A copy with some values put in unchecked, as a mistake or a slip would."""
        other = copy(self)
        other.known, other.was_read = self.known | dict(values), set()
        return other

    def labels(self) -> Iterator[str]:
        """Every label that the inputs mention."""
        words = [field.kind.words for field in self.fields.values() if isinstance(field.kind, kinds.Choice)]
        return _labels_in([*self.known.values(), *words])


def _labels_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Table):
        for name in value.label_columns:
            yield from _labels_in(distinct(value.used[name]))
    elif isinstance(value, dict | tuple | list):
        for entry in value:
            yield from _labels_in(entry)
