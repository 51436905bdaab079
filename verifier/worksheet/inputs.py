"""What a problem is given: named fields, each read by its kind and then checked against the others."""

import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from contextlib import suppress
from contextvars import ContextVar
from copy import copy
from fractions import Fraction
from functools import cached_property
from inspect import unwrap
from typing import Any, ClassVar, Generic, Self, TypeVar, cast, overload

from verifier.exact import Scalar, distinct
from verifier.expressions import latex
from verifier.expressions.labels import Vocabulary, folded
from verifier.expressions.symbols import symbol_of_name
from verifier.messages import Message, joined
from verifier.tables import Table, open_table
from verifier.tables.accounting import require_accounted, require_known_columns
from verifier.tables.cells import is_numeral
from verifier.tables.frames import is_table
from verifier.tables.series import Series
from verifier.values import kinds
from verifier.values.errors import InputError, MissingInput, at
from verifier.values.indexes import require_aligned, require_one_index
from verifier.values.labels import Labels
from verifier.worksheet.random_inputs import Draw, Given

T = TypeVar("T")

Axes = str | tuple[str, ...]
"""For each axis of a vector or matrix, the attribute of the worksheet that holds its labels."""


NAMES_READ: ContextVar[set[str] | None] = ContextVar("names read", default=None)
"""Where the step that is being computed notes the inputs that it reads."""


def note_reading(name: str) -> None:
    if (names := NAMES_READ.get()) is not None:
        names.add(name)


def as_axes(by: Axes) -> tuple[str, ...]:
    return (by,) if isinstance(by, str) else by


class Input(Generic[T]):
    """One field. Reading it when it was not given, and has no default, raises `MissingInput`."""

    roles: Labels = ()
    """What the columns of a table may stand for."""

    def __init__(
        self,
        kind: kinds.Reader[T],
        doc: str,
        *,
        default: object = None,
        required: bool = False,
        by: Axes = (),
        any_index: bool = False,
    ) -> None:
        """With `any_index`, a pandas index need not follow the labels, since the problem sees to that itself."""
        self.any_index = any_index
        self.kind, self.doc, self.default, self.required, self.by = kind, doc, default, required, as_axes(by)
        self._default_value = None if default is None else kind(default)

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    @property
    def is_by_label(self) -> bool:
        """Whether each position stands for a class or a stratum."""
        return (bool(self.by) and not self.any_index) or self.kind in (kinds.counts, kinds.distribution)

    def read(self, raw: object, earlier: "Inputs") -> T:
        return self.kind(kinds.completed(raw) if unwrap(self.kind) is kinds.distribution and earlier.completes else raw)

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
        note_reading(self.name)
        return cast(T, value)


class TableInput(Input[Table]):
    """A table whose columns play the given roles. `features` names further columns, from the earlier inputs.

    The role `p_` stands for a column per class.
    """

    def __init__(
        self, doc: str, *roles: str, required: bool = False, features: Callable[[Any], Iterable[str]] | None = None
    ) -> None:
        super().__init__(lambda raw: open_table(raw, roles), doc, required=required)
        self.roles, self.features = (*roles, "count"), features

    def read(self, raw: object, earlier: "Inputs") -> Table:
        features = list(self.features(earlier)) if self.features else None
        earlier.tables[self.name] = table = open_table(raw, [*self.roles, *(features or ())])
        require_known_columns(table, self.roles, features)
        table.drop_empty_rows()
        table.field = (self.name,)
        return table


class SeriesInput(Input[Series | T]):
    """Values at times 1, 2, ...: a list, or a table whose columns play the given roles, which `from_table` reads."""

    def __init__(self, from_table: Callable[[Table], T], doc: str, *roles: str) -> None:
        super().__init__(lambda raw: Series(kinds.list_of(kinds.number)(raw)), doc)
        self.from_table, self.roles = from_table, (*roles, "count")

    def read(self, raw: object, earlier: "Inputs") -> Series | T:
        if kinds.is_list(raw) and not is_table(raw):
            return self.kind(raw)
        earlier.tables[self.name] = table = open_table(raw, self.roles)
        return self.from_table(table)


def soft_rows(default: str | None = None) -> Input[str]:
    """The input `soft_rows`, for a problem that takes distributions."""
    doc = "Whether probabilities must sum to exactly 1 (exact), or the largest is adjusted so that they do (complete)."
    return Input(kinds.Choice("exact", "complete"), doc, default=default)


class Inputs:
    """The inputs of one problem. Subclasses declare `Input` fields and may define `check`."""

    fields: ClassVar[dict[str, Input[Any]]] = {}
    fixed: ClassVar[Labels] = ()
    """The inputs and columns that give an exercise its shape. `vary` keeps them, and those that have a default."""

    told: ClassVar[dict[str, str]] = {}
    """How a worked solution states an input: a sentence with `{0}` or `$symbol = {0}$` for its value. The key of a
    choice may be `name: word`. Other inputs are listed by name."""

    def __init_subclass__(cls) -> None:
        cls.fields = cls.fields | {name: field for name, field in vars(cls).items() if isinstance(field, Input)}

    def __init__(self, raw: Mapping[str, object], symbols: Mapping[str, Scalar] | None = None) -> None:
        self.symbols = symbols or {}
        self.raw = {
            name: value for name, value in kinds.settings(raw, self.fields, "input").items() if value is not None
        }
        self.known: dict[str, Any] = {}
        self.tables: dict[str, Table] = {}
        self.was_read: set[str] = set()
        self.ignored: list[Message] = []
        """For each input that the others leave nothing to do, a sentence that every report repeats."""
        for name, field in self.fields.items():
            if name in self.raw:
                with at(name):
                    self.known[name] = field.read(self.raw[name], self)
            elif field.required:
                raise InputError(Message("{0} is missing. {1}", name, field.doc))
        self.require_order(*(self.known[n] for n in self.known if self.fields[n].kind is kinds.distinct_labels))
        self.check()
        self.account_for_tables()

    def account_for_tables(self) -> None:
        for name, field in self.fields.items():
            if name in self.tables:
                self.tables[name].field = (name,)
                require_accounted(self.tables[name], field.roles)

    def require_weights_used(self) -> None:
        """Refuse unused weights. It runs after the claims are judged, since they may be what reads the column."""

    def check(self) -> None:
        """Refuse inputs that contradict each other, and read the table columns that will be needed."""

    @property
    def completes(self) -> bool:
        """Whether shares that miss 1 by a rounding are to be completed, which a problem offers with `soft_rows`."""
        return folded(str(self.raw.get("soft_rows"))) == "complete"

    def sentences(self, name: str) -> Iterator[Message]:
        value = self.known.get(name, self.fields[name].default)
        if sentence := self.told.get(f"{name}: {value}" if isinstance(value, str) else name, self.told.get(name)):
            yield Message(sentence)

    def symbol_of(self, name: str) -> str:
        """The LaTeX that its sentence puts before its value, or for an input of the case's own, its name as printed."""
        if not self.fields[name].doc:
            return latex(symbol_of_name(name))
        formulas = self.told.get(name, "").split("$")[1::2]
        return next((formula.removesuffix(" = {0}") for formula in formulas if formula.endswith(" = {0}")), "")

    def summary(self, name: str) -> str:
        """An input, short enough for a `repr`."""
        if name in self.tables:
            return f"<{len(self.tables[name]):,} rows of {', '.join(self.tables[name].places)}>"
        return " ".join(reprlib.repr(self.raw[name]).split())

    def value_of(self, name: str) -> object:
        """Reads an input by its name. A case's own inputs are no attributes, so `getattr` would miss them."""
        return self.fields[name].__get__(self, type(self))

    def has(self, *names: str) -> bool:
        return all(name in self.known for name in names)

    def one_of(self, *names: str, required: bool = True) -> str | None:
        """Which of some alternative inputs is given."""
        present = [name for name in names if self.has(name)]
        if len(present) > 1:
            raise InputError(Message("{0} is also given; keep one of the two", present[0]), present[1])
        if required and not present:
            raise InputError(Message("needs {0}", joined("{0} or {1}", names)))
        return present[0] if present else None

    def require(self, needed: str, because: str) -> None:
        if not self.has(needed):
            raise InputError(Message("{0} is missing, and is required with {1}", needed, because))

    def refuse_beside(self, other: str, *names: str) -> None:
        for name in filter(self.has, names):
            raise InputError(Message("this would not be used with {0}; delete it", other), name)

    def ignore_beside(self, other: str, *names: str) -> None:
        self.ignored += [
            Message("The input {0} is not used with {1}.", name, other) for name in names if self.has(name)
        ]

    def ignore_without(self, lacking: str, *names: str) -> None:
        self.ignored += [Message("The input {0} is not used without {1}.", n, lacking) for n in names if self.has(n)]

    def require_length(self, length: int, each: str, *names: str) -> None:
        for name in filter(self.has, names):
            value: Sized = self.known[name]
            if len(value) != length:
                raise InputError(
                    Message("found {0} entries, but needs {1}, one per {2}", len(value), length, Message(each)), name
                )

    def require_order(self, *named: Labels) -> None:
        """Refuse a pandas index of classes or strata that does not follow these names, or the other indexes."""
        require_aligned({name: value for name, value in self.raw.items() if self.fields[name].is_by_label}, named)

    def require_parallel(self, *names: str) -> None:
        """Refuse pandas series that are paired entry by entry, but have different indexes."""
        vectors: dict[str, object] = {}
        for name in filter(self.raw.__contains__, names):
            raw = self.raw[name]
            vectors |= {f"{name}.{key}": part for key, part in raw.items()} if isinstance(raw, Mapping) else {name: raw}
        require_one_index(vectors)

    def replaced(self, values: Mapping[str, object]) -> Self:
        """A copy with some values put in unchecked, as a mistake or a slip would."""
        other = copy(self)
        other.known, other.was_read = self.known | dict(values), set()
        return other

    def redrawn(self, draw: Draw) -> Given:
        """Random inputs of the same shape. A problem whose inputs have to agree with each other extends this method."""
        given = dict(self.raw)
        for name, raw in self.raw.items():
            field, kind = self.fields[name], unwrap(self.fields[name].kind)
            if name in draw.kept:
                continue
            if isinstance(table := self.known[name], Table) and isinstance(raw, Mapping):
                varied = set(field.roles).intersection(table.used).difference(self.fixed)
                given[name] = {k: _redrawn(table, folded(k), draw) if folded(k) in varied else raw[k] for k in raw}
            elif isinstance(kind, kinds.Number) or kind in (kinds.distribution, kinds.counts):
                is_kept = name not in draw.wanted and (name in self.fixed or field.default is not None)
                given[name] = raw if is_kept else draw.like(self.known[name], kind, raw)
        return given

    def keeps_the_sense_of(self, old: Self) -> bool:
        """Whether these redrawn inputs can mean what the old ones did. By default, a problem's `check` ensures that."""
        return True

    @classmethod
    def with_wanted(cls, given: Given, draw: Draw) -> Given:
        """`given`, with a random value added for each single number or word that is wanted and missing."""
        for name, field in cls.fields.items():
            if name in draw.wanted and name not in given and not field.roles:
                with suppress(InputError):  # as from a kind that needs a list
                    field.kind(value := draw.of_kind(unwrap(field.kind)))
                    given = given | {name: value}
        return given

    @cached_property
    def all_labels(self) -> Vocabulary:
        """The `labels`, and the words in every other column, whether or not a formula reads it."""
        words = set(self.labels)
        for table in self.tables.values():
            for name in table.places:
                with suppress(InputError):
                    if isinstance(first := table.cells(name)[0], str) and not is_numeral(first.strip()):
                        words.update(_labels_in(distinct(table.used.get(name) or table.unread().column(name))))
        return Vocabulary(words)

    @cached_property
    def labels(self) -> Vocabulary:
        """Every label that the problem has read from its inputs."""
        words = [field.kind.words for field in self.fields.values() if isinstance(field.kind, kinds.Choice)]
        return Vocabulary(_labels_in([*self.known.values(), *words]))

    def read_columns(self, named: Iterable[tuple[str, str]]) -> None:
        """Reads the columns that a case's formulas name, each given as (table, header), before any claim is judged."""
        for name, header in named:
            table = self.tables.get(name, self.tables.get(name.casefold()))
            if table and table.has(column := folded(header)) and column not in table.used:
                table.used[column] = table.unread().column(column)  # Its labels are not among the problem's own.


def _redrawn(table: Table, name: str, draw: Draw) -> list[object]:
    old, kind = list(table.used[name]), table.kinds.get(name)
    if name == "score":  # distinct and in order, as a textbook lists them
        scores = sorted(draw.sample(range(1, max(10, 2 * len(old))), len(old)))
        return [Fraction(score, 10 if max(old) <= 1 else 1) for score in scores]
    if kind and not set(old) <= {0, 1}:
        return [draw.like(cell, kind, typed) for cell, typed in zip(old, table.cells(name), strict=True)]
    # Labels come from among the old ones. The rows of one entity that were copies of each other stay so.
    rows = list(zip(*table.used.values(), strict=True)) if table.has("entity") else range(len(old))
    chosen = {row: draw.choice(*old) for row in rows}
    return old if table.has("count") and not table.has("entity") else [chosen[row] for row in rows]


def _labels_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Table):
        for name in value.label_columns:
            yield from _labels_in(distinct(value.used[name]))
    elif isinstance(value, dict | tuple | list):
        for entry in value:
            yield from _labels_in(entry)
