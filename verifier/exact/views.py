"""A sequence whose entries are computed when they are read."""

from collections.abc import Callable, Sequence
from typing import TypeVar, overload

T = TypeVar("T")


class View(Sequence[T]):
    def __init__(self, length: int, entry: Callable[[int], T]) -> None:
        self._positions, self._entry = range(length), entry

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

    def __repr__(self) -> str:
        return f"<{len(self):,} values: {', '.join(map(repr, self[:3]))}, ...>"
