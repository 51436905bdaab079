"""What is known of a value before it is computed: its shape, the labels of its entries, and their counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import product
from typing import Any

from verifier.exact import Interval, Matrix, Value, is_vector
from verifier.expressions.labels import identity, numbered_apart
from verifier.messages import Explained, Message

Naming = Sequence[Any]
"""A label for each entry: words, or numbers in ascending order."""

_MOST_NAMINGS = 8
"""How many namings an axis keeps. Two already show that it takes no index, and a thousand folds' would be slow."""


class Misfit(Explained):
    """An operand of the wrong kind or shape."""


class Borrowed(tuple[Any, ...]):
    """Labels inferred from another operand. They can be used as an index, but never to reorder entries."""


@dataclass(frozen=True, eq=False)
class Counts:
    """How often each row of a table occurs."""

    table: str
    of_rows: Sequence[int]


@dataclass(frozen=True, eq=False)
class Axis:
    """The entries of a vector, or the rows or the columns of a matrix."""

    length: int | None
    """None for rows that differ in length, and for a value that is undefined and has no declared length."""
    namings: tuple[Naming, ...] = ()
    """A plain list has none. Entries that were paired across different labels have several, and take no index."""
    counts: Counts | None = None
    are_ends: bool = False
    """Whether the two entries come from the ends of an interval, so that `±` means its half-width."""
    is_range: bool = False
    """Whether the axis comes from `a..b`, whose numbers are labels like any other, and not just positions."""

    @classmethod
    def numbered(cls, length: int | None) -> "Axis":
        """An axis labelled 1, 2, ... Unlike a plain list, it does not adopt the labels of an axis it is paired with."""
        return cls(length, (range(1, length + 1),) if length else ())

    @property
    def labels(self) -> Naming:
        return self.namings[0] if len(self.namings) == 1 else range(1, (self.length or 0) + 1)

    @cached_property
    def places(self) -> dict[object, int]:
        """Where each word stands, by its spelling and by its identity."""
        by_identity = {identity(label): i for i, label in reversed(list(enumerate(self.labels)))}
        return by_identity | {label: i for i, label in enumerate(self.labels)}

    def order_in(self, other: "Axis") -> list[int] | None:
        """Where each of these entries stands in the other axis, if that has the same labels in another order."""
        for pair in product(self._own_labels, other._own_labels):
            # Numeric labels are always in ascending order, so two numeric namings cannot differ in order.
            if len(pair[0]) == len(pair[1]) and any(map(are_words, pair)) and not _are_alike(*pair):
                mine, theirs = (list(map(str, naming)) for naming in pair)
                key = numbered_apart([*mine, *theirs]) or identity
                place = {key(label): i for i, label in enumerate(theirs)}
                if place.keys() == set(map(key, mine)) and len(place) == len(mine):
                    return [place[key(label)] for label in mine]
        return None

    def misplaced_in(self, other: "Axis") -> str | None:
        """A label that both have, but in different places. The numbers of rows and of ranges do not count."""
        for mine, theirs in product(self._own_labels, other._own_labels):
            if not (isinstance(mine, range) or isinstance(theirs, range) or _are_alike(mine, theirs)):
                places = {identity(str(label)): place for place, label in enumerate(theirs)}
                for place, label in enumerate(map(str, mine)):
                    if places.get(identity(label), place) != place:
                        return label
        return None

    @property
    def _own_labels(self) -> list[Naming]:
        return [n for n in self.namings if not isinstance(n, Borrowed) and (self.is_range or not isinstance(n, range))]

    def reordered(self, order: Sequence[int]) -> "Axis":
        return Axis(self.length, tuple([naming[i] for i in order] for naming in self.namings))

    def paired_with(self, other: "Axis") -> "Axis":
        """The axis of a result whose entries each come from the same position of both."""
        new = (theirs for theirs in other.namings if not any(_are_alike(mine, theirs) for mine in self.namings))
        length = other.length if self.length is None else self.length
        namings, counts = (*self.namings, *new)[:_MOST_NAMINGS], self.counts or other.counts
        return Axis(length, namings, counts, self.are_ends or other.are_ends, self.is_range or other.is_range)


def are_words(naming: Naming) -> bool:
    return len(naming) > 0 and isinstance(naming[0], str)


def _are_alike(left: Naming, right: Naming) -> bool:
    if left is right or (type(left) is type(right) and left == right):
        return True
    keys = ((identity(label) if isinstance(label, str) else label for label in naming) for naming in (left, right))
    return len(left) == len(right) and all(a == b for a, b in zip(*keys, strict=True))


@dataclass(frozen=True)
class Form:
    """A single value has no axes, a vector one, and a matrix two."""

    axes: tuple[Axis, ...] = ()
    is_row: bool = False
    """Whether it is a vector that was written with ^T, so that a vector after it makes a dot product."""
    is_as_written: bool = False
    """Whether it was computed entry by entry from its table's `count`, so that its rows are not repeated again."""

    @classmethod
    def of(cls, value: Value, declared: Sequence[Axis] = ()) -> "Form":
        """The form of a computed value. Each of the `declared` axes is used if its length matches the value's."""
        axes, part = [], value
        for depth, length in enumerate(_lengths(value, declared)):
            is_declared = depth < len(declared) and declared[depth].length == length
            axes.append(declared[depth] if is_declared else Axis(length, are_ends=isinstance(part, Interval)))
            part = part[0] if is_vector(part) and len(part) else part
        return cls(tuple(axes))

    @staticmethod
    def shared_axes(rows: Sequence["Form"]) -> list[Axis]:
        """The inner axes of a matrix that has these rows."""
        if not all(row.fits(rows[0]) for row in rows):
            return [Axis(None)] * max(len(row.axes) for row in rows)
        paired = (reduce(Axis.paired_with, axes) for axes in zip(*(row.axes for row in rows), strict=True))
        return [Axis(axis.length, axis.namings) for axis in paired]

    @property
    def shape(self) -> tuple[int | None, ...]:
        return tuple(axis.length for axis in self.axes)

    @property
    def counts(self) -> Counts | None:
        """How often each row is to be repeated."""
        return self.axes[0].counts if self.axes and not self.is_as_written else None

    @property
    def text(self) -> Message:
        return shape_text(self.shape)

    def fits(self, other: "Form") -> bool:
        """Whether the two have one shape, as far as that is known."""
        lengths = zip(self.shape, other.shape, strict=False)
        return len(self.axes) == len(other.axes) and all(a == b or None in (a, b) for a, b in lengths)


def _lengths(value: Value, declared: Sequence[Axis]) -> list[int | None]:
    if not is_vector(value):
        return []
    if not len(value) or not is_vector(first := value[0]):
        return [len(value)]
    # Rows may be computed lazily, so only those of a plain tuple are all measured.
    is_even = isinstance(value, Matrix) or isinstance(first, Interval) or len(declared) > 1
    is_even = is_even or (isinstance(value, tuple) and all(is_vector(row) and len(row) == len(first) for row in value))
    return [len(value), *(length if is_even else None for length in _lengths(first, ()))]


def shape_text(shape: Sequence[int | None]) -> Message:
    if None in shape:
        return Message("rows of no one length") if len(shape) > 1 else Message("a vector")
    if len(shape) > 1:
        return Message("a {0} × {1} matrix", shape[0], " × ".join(map(str, shape[1:])))
    return Message("a vector of {0:,}", *shape) if shape else Message("a single value")
