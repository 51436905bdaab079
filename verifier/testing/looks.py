"""What one of a case's inputs looks like, so that others can be drawn like it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from verifier.exact import ONE, ZERO, Undefined, binary_value, distinct, is_vector, scalars_of, total
from verifier.exact.numbers.digits import magnitude
from verifier.expressions.labels import identity
from verifier.testing.stress import Flat
from verifier.worksheet import Draw, kinds

_WHOLE = kinds.Number("a whole number", whole=True)


def plain(value: Any) -> Any:
    """As lists of Fractions and labels. None for anything else, such as a setting or a mapping."""
    if is_vector(value):
        entries = [entry if isinstance(entry, str) else plain(entry) for entry in value]
        return entries if entries and not any(entry is None for entry in entries) else None
    if isinstance(value, bool | Undefined) or not hasattr(value, "__float__"):
        return None
    return Fraction(value) if isinstance(value, int | Fraction) else binary_value(value)


@dataclass(frozen=True)
class NumberLook:
    """The narrowest kind that admits all the numbers of an input, and their range."""

    kind: kinds.Number
    low: Fraction
    high: Fraction

    @classmethod
    def like(cls, old: Any) -> "NumberLook":
        """A lone 0 or 1 is as likely a count as a truth value."""
        entries: list[Any] = distinct(scalars_of(old))  # type: ignore[assignment]
        narrowest = [kinds.binary] * is_vector(old) + [kinds.count, _WHOLE, kinds.probability, kinds.nonnegative]
        kind = next((kind for kind in narrowest if all(map(kind.admits, entries))), kinds.number)
        return cls(kind, min(entries), max(entries))

    @property
    def text(self) -> str:
        return self.kind.needed.partition(" (")[0]

    def admits(self, entry: Any) -> bool:
        return self.kind.admits(Fraction(entry))

    def drawn(self, draw: Draw, size: int) -> list[Any]:
        """Short decimals that are small, or in the case's range, where its bounds tend to hold, or in a wider one."""
        kind, low, high, way = self.kind, self.low, self.high, draw.choice("small", "own", "wide")
        if kind is kinds.binary or (kind is kinds.probability and way != "own"):
            return draw.integers(0, 1, size) if kind.whole else draw.probabilities(size)
        if way != "own":
            high = 6 * ONE if way == "small" else 2 * max(high, -low) or ONE
            low = -high if kind.low < 0 else ZERO
        unit = Fraction(10) ** (magnitude(high - low or high or ONE) - draw.integer(0, 2))
        unit = max(unit, ONE) if kind.whole else unit
        entries = [n * unit for n in draw.integers(math.floor(low / unit), math.ceil(high / unit), size)]
        return list(map(int, entries)) if kind.whole else entries


@dataclass(frozen=True)
class LabelLook:
    """The labels of a column. Those that are all whole numbers are passed as numbers."""

    labels: Sequence[str | int]
    text = "one of the case's labels"

    @classmethod
    def like(cls, old: Sequence[str]) -> "LabelLook":
        numbers = [identity(label) for label in distinct(old)]
        are_whole = all(isinstance(x, Fraction) and x.denominator == 1 for x in numbers)
        return cls([int(x) for x in numbers] if are_whole else list(map(str, distinct(old))))

    def admits(self, entry: Any) -> bool:
        return entry in self.labels

    def drawn(self, draw: Draw, size: int) -> list[Any]:
        return [draw.choice(*self.labels) for _ in range(size)]


Change = Callable[[list[Fraction]], list[Fraction]]


@dataclass(frozen=True)
class Distributions:
    """Where shares sum to 1: in a vector, in a matrix, or across some columns of a table."""

    paths: tuple[str, ...]
    way: str
    """`all`, `rows`, `columns` or `rows and columns`. A table is taken as a matrix with its columns in rows."""

    @classmethod
    def find(cls, path: str, value: list[Any]) -> "Distributions | None":
        rows = value if is_vector(value[0]) else [value]
        lines = {"rows": rows, "columns": list(zip(*rows, strict=True))} if len(rows) > 1 else {}
        ways = [way for way in lines if all(total(line) == 1 for line in lines[way])]
        way = " and ".join(ways) or ("all" if total(scalars_of(rows)) == 1 else "")
        return cls((path,), way) if way else None

    @property
    def text(self) -> str:
        if len(self.paths) > 1:
            return f"{', '.join(self.paths)}: each row sums to 1"
        return f"{self.paths[0]}: " + ("sums to 1" if self.way == "all" else f"its {self.way} sum to 1")

    def changed(self, flat: Flat, change: Change) -> Flat:
        """With each distribution put through `change`."""
        value = flat[self.paths[0]] if len(self.paths) == 1 else [flat[path] for path in self.paths]
        if not is_vector(value[0]):
            value = change(value)
        elif self.way == "all":
            entries = iter(change([entry for row in value for entry in row]))
            value = [[next(entries) for _ in row] for row in value]
        elif self.way == "rows":
            value = list(map(change, value))
        elif self.way == "columns":
            value = list(map(list, zip(*(change(list(line)) for line in zip(*value, strict=True)), strict=True)))
        else:  # The rotations of one row have the same sum down each column.
            first = change(value[0])
            value = [first[-i:] + first[:-i] for i in range(len(first))]
        return dict(zip(self.paths, [value] if len(self.paths) == 1 else value, strict=True))
