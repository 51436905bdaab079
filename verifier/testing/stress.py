"""Hard versions of any problem's inputs. What each number may be comes from the kind that reads it."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from inspect import unwrap
from typing import Any, TypeGuard

from verifier.exact import INF
from verifier.testing.dtypes import mapped
from verifier.worksheet import Draw, Given, Inputs, kinds

Flat = dict[str, Any]
"""A problem's inputs by path, so with each column of a table under its own key."""


def flattened(given: Given, inputs: type[Inputs]) -> Flat:
    flat: Flat = {}
    for name, value in given.items():
        is_table = inputs.fields[name].roles and isinstance(value, dict)
        flat |= {f"{name}.{column}": cells for column, cells in value.items()} if is_table else {name: value}
    return flat


def nested(flat: Flat) -> Given:
    given: Given = {}
    for path, value in flat.items():
        name, _, column = path.partition(".")
        given[name] = given.get(name, {}) | {column: value} if column else value
    return given


def row_groups(flat: Flat) -> list[list[str]]:
    """The paths whose entries make up rows together: each table, and each other list."""
    groups: dict[str, list[str]] = {}
    for path, value in flat.items():
        if isinstance(value, list) and value and not isinstance(value[0], list):
            groups.setdefault(path.partition(".")[0], []).append(path)
    return list(groups.values())


def kind_of(read: Inputs, path: str) -> object:
    name, _, column = path.partition(".")
    return read.tables[name].kinds.get(column) if column else unwrap(read.fields[name].kind)


def is_real(kind: object) -> TypeGuard[kinds.Number]:
    return isinstance(kind, kinds.Number) and not kind.whole


def _by_entry(change: Callable[[Any], Any], value: Any) -> Any:
    return list(map(change, value)) if isinstance(value, list) else change(value)


@dataclass(frozen=True)
class Stress:
    """Each method gives the paths that it changes. The result need not be valid."""

    flat: Flat
    read: Inputs
    draw: Draw
    is_single: bool

    @property
    def offset(self) -> int:
        return 10**3 if self.is_single else 10**9

    def _paths(self, fits: Callable[[kinds.Number], bool] = lambda _: True) -> list[str]:
        """The lists of real numbers."""
        found = {path: kind_of(self.read, path) for path, value in self.flat.items() if isinstance(value, list)}
        return [path for path, kind in found.items() if is_real(kind) and fits(kind)]

    def _samples(self) -> list[list[str]]:
        """The groups of paths that may be long."""
        return [paths for paths in row_groups(self.flat) if "." in paths[0] or paths[0] in self._paths()]

    def fine(self) -> Flat:
        """Every digit of a float is used, and ties become near ties."""
        width = Fraction(1, 10**3 if self.is_single else 10**7)

        def moved(entry: Any) -> Any:
            return mapped(lambda x: x * (1 - width * Fraction(self.draw.integer(1, 10**12), 10**12)), entry)

        return {path: _by_entry(moved, self.flat[path]) for path in self._paths()}

    def negative(self) -> Flat:
        free = self._paths(lambda kind: kind.low == -INF)
        return {path: mapped(lambda x: -x, self.flat[path]) for path in free if self.draw.integer(0, 2)}

    def far(self) -> Flat:
        """The numbers are moved far from 0 compared with their spread, so that a sum of squares cancels."""
        free = self._paths(lambda kind: kind.low == -INF)
        return {path: mapped(lambda x: x + self.offset, self.flat[path]) for path in free}

    def tiny(self) -> Flat:
        """Probabilities below the usual places to clip at."""
        factor = Fraction(1, 10 ** self.draw.choice(8, 17, 30 if self.is_single else 290))

        def shrunk(entry: Any) -> Any:
            return mapped(lambda x: x * factor, entry) if self.draw.integer(0, 1) else entry

        return {path: _by_entry(shrunk, self.flat[path]) for path in self._paths(lambda kind: kind.high == 1)}

    def long(self, size: int) -> Flat:
        """The first row is repeated `size` times, so a function that reads no further misses the other rows."""
        if not (samples := self._samples()):
            return {}
        paths = self.draw.choice(*samples)
        repeats = size // (2 * len(self.flat[paths[0]])) + 1
        return {p: self.flat[p][:1] * size + [cell for cell in self.flat[p][1:] for _ in range(repeats)] for p in paths}
