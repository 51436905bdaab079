"""What a name or a formula stands for in a worksheet."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from verifier.exact import Undefined, View, distinct_cells, is_rational, is_vector
from verifier.expressions import label_text
from verifier.expressions.forms import Axis, Form, are_words
from verifier.expressions.labels import identity, numbered_apart, position_of
from verifier.expressions.terms import Term
from verifier.messages import Message
from verifier.tables import Table
from verifier.values.errors import Address, UnknownName
from verifier.worksheet.sheet import Worksheet

_LABELS_SHOWN = 6
"""How many labels of an axis an error quotes."""


class Index(NamedTuple):
    """One label in the brackets of a name, as its place among all that could stand there."""

    axis: Axis
    position: int


@dataclass(frozen=True, eq=False)
class Quantity:
    """A step or an input of `sheet`, an entry of one, or a formula. Its form can be known without its value."""

    name: str
    path: Address
    sheet: Worksheet
    read: Callable[[], Any]
    describe: Callable[[], Form] = Form
    is_step: bool = False
    parts: tuple["Quantity", ...] = ()
    """For a name with `[*]`, what each entry is."""
    indices: tuple[Index, ...] = ()
    column: tuple[Table, str] | None = None
    """The table and the header, for a column or a cell."""
    sources: tuple["Quantity", ...] = ()
    """For a formula, what its names stand for."""

    @cached_property
    def value(self) -> Any:
        return self.read()

    @cached_property
    def form(self) -> Form:
        return self.describe()

    @property
    def term(self) -> Term:
        return Term(self.form, self.read, as_labels=self._as_labels)

    def _as_labels(self) -> Sequence[str] | None:
        if self.column and numbered_apart(map(str, distinct_cells(self.column[0].cells(self.column[1])).source)):
            return self.column[0].unread().labels(self.column[1])
        step = self.sheet.steps.get(name := str(self.path[-1])) if self.is_step else None
        return self.sheet.term_of(name).as_labels() if step and step.trees else None

    @property
    def step_path(self) -> Address:
        """The path without the positions of an entry."""
        return tuple(part for part in self.path if isinstance(part, str))

    @property
    def step_paths(self) -> set[Address]:
        return {self.step_path}.union(*(part.step_paths for part in self.parts))

    @property
    def reads_inputs(self) -> bool:
        """Whether it is an input, or a formula that names one."""
        return "given" in self.path or any(part.reads_inputs for part in (*self.parts, *self.sources))

    @cached_property
    def steps_read(self) -> set[Address]:
        """Its own steps and all that led to them, by their paths in its own run of the worksheet."""
        paths = self.step_paths.union(*(source.step_paths for source in self.sources))
        return self.sheet.run.leading_to(path[2:] if self.is_mistaken else path for path in paths)

    @property
    def is_mistaken(self) -> bool:
        """Whether it belongs to a named mistake, rather than to the problem itself."""
        return self.sheet.run.mistake is not None

    @property
    def labels(self) -> Sequence[str]:
        """The labels of a vector's entries, or of a matrix's rows."""
        return labels_of(self.form.axes[0])

    @property
    def is_labelled(self) -> bool:
        """Whether its entries have labels of their own, rather than just their numbers."""
        return any(not isinstance(axis.labels, range) and not axis.counts for axis in self.form.axes[:1])

    @property
    def is_a_set(self) -> bool:
        """Whether the order of a list of labels means nothing, as in a fold or a prediction set."""
        if self.parts:
            return False
        step = self.sheet.steps.get(str(self.path[-1])) if self.is_step else None
        if step and step.trees:
            return step.trees.as_typed.bare.text in ("argmax", "argmin")
        return bool(step and not step.by)

    @property
    def is_interval(self) -> bool:
        return len(self.form.axes) == 1 and self.form.axes[0].are_ends

    def position(self, label: str) -> int | None:
        if len(namings := self.form.axes[0].namings) > 1:
            first, second = (", ".join(map(label_text, naming[:_LABELS_SHOWN])) for naming in namings[:2])
            raise UnknownName(
                Message("{0} pairs the labels {1} with the labels {2}, so it takes no index", self.name, first, second)
            )
        return position_in(self.form.axes[0], label)

    def entry(self, position: int) -> "Quantity":
        if self.parts:
            return self.parts[position]
        label, in_brackets = self.labels[position], isinstance(self.path[-1], int)

        def read() -> Any:
            return whole if isinstance(whole := self.read(), Undefined) else whole[position]

        def describe() -> Form:
            inner = Form(self.form.axes[1:])
            is_uneven = None in inner.shape and is_vector(self.value)
            return Form.of(read(), inner.axes) if is_uneven else inner

        return replace(
            self,
            name=f"{self.name[:-1]}, {label}]" if in_brackets else f"{self.name}[{label}]",
            path=(*self.path, position),
            read=read,
            describe=describe,
            indices=(*self.indices, Index(self.form.axes[0], position)),
        )


def labels_of(axis: Axis) -> Sequence[str]:
    return View(len(keys := axis.labels), lambda i: label_text(keys[i]))


def position_in(axis: Axis, label: str) -> int | None:
    keys, wanted = axis.labels, identity(label)
    if are_words(keys):
        return axis.places.get(label, axis.places.get(wanted))
    if isinstance(wanted, str):  # A value that depends on a symbol goes by its formula.
        return None if isinstance(keys, range) or is_rational(keys) else position_of(label, labels_of(axis))
    position = bisect_left(keys, wanted)
    return position if position < len(keys) and keys[position] == wanted else None
