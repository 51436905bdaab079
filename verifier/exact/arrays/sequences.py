"""The forms of a vector: a tuple, entries computed when they are read, or entries picked from a source."""

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Self, TypeAlias, TypeGuard, TypeVar, overload

from verifier.exact.numbers.scalars import Scalar

if TYPE_CHECKING:
    from typing_extensions import TypeIs

    from verifier.exact.arrays.columns import Column
    from verifier.exact.arrays.enclosures import Enclosures
    from verifier.exact.arrays.floats import Array, Rough

T = TypeVar("T")

LONG = 1_000
"""From this length on, a sequence is worth handing to numpy, which shorter ones should not wait for.

Only `is_many` reads it, so a test can turn every fast path on or off by changing it here.
"""

Positions: TypeAlias = "array[int]"
Vector = Sequence[Scalar]
Value = Scalar | int | str | Sequence["Value"]
"""Whatever a claim can be about: a number, a truth value, a label, or a vector or matrix of them."""


def is_many(count: int) -> bool:
    return count >= LONG


def is_vector(value: object) -> "TypeIs[Sequence[Value]]":
    kind = type(value)  # Asking an abstract class is slow, so the commonest types are answered first.
    return kind is tuple or (kind is not Fraction and isinstance(value, Sequence) and not isinstance(value, str))


# Importing the classes of long vectors loads numpy, so `isinstance` asks for these bases instead. They are plain
# classes because asking an abstract one, such as `View`, is slow.
class HasFloats:
    @property
    def rough(self) -> "Rough":
        """Each entry as a float with a bound on its error."""
        raise NotImplementedError


class ColumnBase(HasFloats): ...


class DecimalsBase: ...


class EnclosuresBase(HasFloats): ...


class ByteColumnBase: ...


class OnDemandBase:
    @property
    def whole(self) -> Vector:
        """The vector with all its entries computed."""
        raise NotImplementedError


def is_column(value: object) -> "TypeGuard[Column]":
    return isinstance(value, ColumnBase)


def is_enclosures(value: object) -> "TypeGuard[Enclosures]":
    return isinstance(value, EnclosuresBase)


def scalars_of(value: Value) -> list[Scalar | int]:
    return [entry for part in value for entry in scalars_of(part)] if is_vector(value) else [value]


class Interval(tuple[Scalar, Scalar]):
    """A closed range. It is a pair like any other, but is written in square brackets."""


class Direction(tuple[Scalar, ...]):
    """One solution of `equations`·x = 0. Every other nonzero solution is an equally right answer."""

    equations: Sequence[Vector]

    @classmethod
    def of(cls, entries: Iterable[Scalar], equations: Sequence[Vector]) -> Self:
        direction = cls(entries)
        direction.equations = equations
        return direction


class View(Sequence[T]):
    """A sequence whose entries are computed when they are read."""

    def __init__(self, length: int, entry: Callable[[int], T]) -> None:
        self._positions, self._compute = range(length), entry

    def _entry(self, position: int) -> T:
        return self._compute(position)

    def __len__(self) -> int:
        return len(self._positions)

    @overload
    def __getitem__(self, index: int) -> T: ...

    @overload
    def __getitem__(self, index: slice) -> tuple[T, ...]: ...

    def __getitem__(self, index: int | slice) -> T | tuple[T, ...]:
        if isinstance(index, slice):
            return tuple(map(self._entry, self._positions[index]))
        return self._entry(self._positions[index])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and tuple(self) == tuple(other)

    def __reduce__(self) -> tuple[object, ...]:
        return tuple, (tuple(self),)

    def __repr__(self) -> str:
        if not is_many(len(self)):
            return repr(tuple(self))
        return f"<{len(self):,} values: {', '.join(map(repr, self[:3]))}, ...>"


class Picked(View[T]):
    """The entries of `source` at some positions: a subset, or a long column of few distinct values."""

    def __init__(self, source: Sequence[T], positions: Positions) -> None:
        self.source, self.positions = source, positions
        self._positions = range(len(positions))

    def _entry(self, position: int) -> T:
        return self.source[self.positions[position]]

    def __reduce__(self) -> tuple[object, ...]:
        return Picked, (self.source, self.positions)

    def __iter__(self) -> Iterator[T]:
        return map(self.source.__getitem__, self.positions)

    def part(self, start: int, end: int) -> "Picked[T]":
        return Picked(self.source, self.positions[start:end])

    def pick(self, positions: Positions) -> "Picked[T]":
        return Picked(self.source, gathered(self.positions, positions))


def settled(values: Sequence[T]) -> Sequence[T]:
    """A tuple, unless the entries are so many that they are better left in their lazy or compact form."""
    return tuple(values) if isinstance(values, View | range | list | array) and not is_many(len(values)) else values


def positions_from(numbers: "Array") -> Positions:
    return array("q", numbers.astype("int64", copy=False).tobytes())


def gathered(numbers: Sequence[int], positions: Sequence[int]) -> Positions:
    if not is_many(len(positions)):
        return array("q", map(numbers.__getitem__, positions))
    import numpy as np

    return positions_from(np.asarray(numbers, dtype=np.int64)[np.asarray(positions)])


def distinct(values: Sequence[T]) -> Sequence[T]:
    """In order of first appearance. A `Picked` must use every entry of its source, as a table's column does."""
    return list(dict.fromkeys(values.source if isinstance(values, Picked) else values))
