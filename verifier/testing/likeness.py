"""Inputs like a case's own, of any length that its formulas allow, and hard versions of them."""

import math
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, combinations, islice
from random import Random
from typing import Any

from verifier.exact import INF, ONE, ZERO, is_vector, scalars_of, total
from verifier.expressions.labels import folded
from verifier.tables import Table
from verifier.testing.dtypes import mapped
from verifier.testing.looks import Distributions, LabelLook, NumberLook, plain
from verifier.testing.stress import Flat, Stress, is_real, kind_of
from verifier.worksheet import Draw, Inputs, kinds

InputAxis = tuple[str, int]
"""An input, with 0 for its entries or rows and 1 for its columns."""

_LONGEST_MODEL = 1_000  # A longer input of the case is taken to have this length.
_LONGEST_PLAIN = 40  # A draw at about the case's own length starts from no more than this.
_TRIES = 12  # So many draws have to fail before some axes are taken to be unable to grow.
_MOST_GROUPS = 256  # So many subsets of the axes of one length are tried, before all of them together.
_FAR_FROM_ZERO = 10**6  # An input with a whole number beyond this is moved as if it were real.


def model_of(given: Inputs, names: Collection[str], columns: Collection[tuple[str, str]]) -> Flat:
    """Those of these inputs that are numbers or tables, with the columns that were read and some further ones."""
    flat: Flat = {}
    for name in filter(names.__contains__, given.known):
        if isinstance(table := given.known[name], Table):
            further = (folded(header) for owner, header in columns if owner == name)
            read = {header: table.unread().column(header) for header in further if table.has(header)}
            times = {header: list(map(str, table.cells(header))) for header in sorted(table.time_columns)}
            flat |= {f"{name}.{header}": plain(cells) for header, cells in (times | read | table.used).items()}
        elif (value := plain(table)) is not None and not any(isinstance(entry, str) for entry in scalars_of(value)):
            flat[name] = value
    return flat


class Likeness:
    """Draws inputs like the `model`, which holds a case's own.

    `fits` says whether the case's formulas can be read on some inputs. That shows which lengths have to stay equal.
    """

    def __init__(self, model: Flat, given: Inputs, is_single: bool, fits: Callable[[Flat], bool]) -> None:
        self.looks: dict[str, NumberLook | LabelLook] = {
            path: LabelLook.like(old) if isinstance(scalars_of(old)[0], str) else NumberLook.like(old)
            for path, old in model.items()
        }
        self.reals = [path for path in model if is_real(kind_of(given, path))]
        """The paths that could hold any number, although the case's own may be whole."""
        self.axes = {path: [(path.partition(".")[0], i) for i in range(len(_shape(model[path])))] for path in model}
        self.lengths = {
            axis: min(length, _LONGEST_MODEL)
            for path, old in model.items()
            for axis, length in zip(self.axes[path], _shape(old), strict=True)
        }
        self.distributions = list(self._distributions(model))
        # A float prints back as any decimal of so few digits, so shares on this grid still sum to exactly 1.
        self.grid = 10**6 if is_single else 10**15
        self.groups = list(self._groups(fits))
        """The axes that keep one length. An axis that is in no group keeps the case's."""

    def _distributions(self, model: Flat) -> Iterator[Distributions]:
        shares = [path for path in model if self.axes[path] and self._is(path, kinds.probability)]
        for table in dict.fromkeys(path.partition(".")[0] for path in model if "." in path):
            of_shares = [path for path in shares if path.startswith(f"{table}.")]
            of_classes = [
                p for p in model if p.startswith(f"{table}.p_") and self._is(p, kinds.probability, kinds.binary)
            ]
            for paths in (of_shares, of_classes):
                if len(paths) > 1 and all(total(row) == 1 for row in zip(*map(model.__getitem__, paths), strict=True)):
                    self.looks |= dict.fromkeys(paths, NumberLook(kinds.probability, ZERO, ONE))
                    shares = [path for path in shares if path not in paths]
                    yield Distributions(tuple(paths), "columns")
                    break
        yield from filter(None, (Distributions.find(path, model[path]) for path in shares))

    def _is(self, path: str, *some: kinds.Number) -> bool:
        return isinstance(look := self.looks[path], NumberLook) and look.kind in some

    def _groups(self, fits: Callable[[Flat], bool]) -> Iterator[tuple[InputAxis, ...]]:
        """Among axes of one length, each smallest set that can grow while the others stay."""
        draw = Draw(Random(0).randint)

        def can_grow(axes: tuple[InputAxis, ...]) -> bool:
            lengths = self.lengths | {axis: self.lengths[axis] + 1 for axis in axes}
            return any(fits(self._of_lengths(draw, lengths)) for _ in range(_TRIES))

        for length in dict.fromkeys(self.lengths.values()):
            left = [axis for axis in self.lengths if self.lengths[axis] == length]
            while left:
                smaller = (some for size in range(1, len(left)) for some in combinations(left, size))
                if not (group := next(filter(can_grow, chain(islice(smaller, _MOST_GROUPS), [tuple(left)])), ())):
                    break
                yield group
                left = [axis for axis in left if axis not in group]

    def drawn(self, draw: Draw) -> Flat:
        lengths = dict(self.lengths)
        for group in self.groups:
            usual = min(lengths[group[0]], _LONGEST_PLAIN)
            lengths |= dict.fromkeys(
                group, draw.integer(1, 8) if draw.integer(0, 3) else draw.integer(usual, usual + 3)
            )
        flat = self._of_lengths(draw, lengths)
        # A single whole number may be how often the function loops, and a `count` how many rows are written out.
        for path in (path for path in self.unbounded() if not path.endswith(".count")):
            flat[path] = draw.large(flat[path], 1_000 if type(flat[path]) is int else 2**31)
        return flat

    def _of_lengths(self, draw: Draw, lengths: dict[InputAxis, int]) -> Flat:
        def fresh(old: list[Fraction]) -> list[Fraction]:
            whole = draw.choice(4, 10, 20, 100, 1_000)
            return [Fraction(part, whole) for part in draw.partition(whole, len(old))]

        flat: Flat = {}
        for path, look in self.looks.items():
            shape = [lengths[axis] for axis in self.axes[path]]
            entries = look.drawn(draw, math.prod(shape))
            if len(shape) == 1 and draw.integer(0, 3) == 1:  # many ties
                entries = [draw.choice(*entries[:3]) for _ in entries]
            if len(shape) == 2:
                entries = [entries[start : start + shape[1]] for start in range(0, len(entries), shape[1])]
            flat[path] = entries if shape else entries[0]
        for distributions in self.distributions:
            flat |= distributions.changed(flat, fresh)
        return flat

    def unbounded(self) -> list[str]:
        return [path for path, look in self.looks.items() if isinstance(look, NumberLook) and look.kind.high == INF]

    def conformed(self, flat: Flat) -> Flat | None:
        """Make each distribution sum to 1 again after stress or shrinking. None if a number has left its kind."""
        for distributions in self.distributions:
            flat = flat | distributions.changed(flat, self._completed)
        is_like = all(all(map(look.admits, _objects(flat[path]))) for path, look in self.looks.items())
        return flat if is_like else None

    def _completed(self, shares: list[Fraction]) -> list[Fraction]:
        """The shares rounded down to the grid, with the largest changed so that they sum to 1.

        If the others already reach 1, all are scaled down first. A share above 0 is never rounded to 0.
        """
        whole = total(shares)
        scale = self.grid / (whole if whole - max(_objects(shares)) >= 1 else ONE)
        on_grid: list[Any] = mapped(lambda p: Fraction(math.floor(p * scale) or int(p > 0), self.grid), shares)
        on_grid[on_grid.index(max(_objects(on_grid)))] += 1 - total(on_grid)
        return on_grid

    def row_groups(self) -> list[list[str]]:
        """The paths whose entries, or whose rows, come and go together."""
        by_rows = (group for group in self.groups if all(depth == 0 for _, depth in group))
        return [[path for path, axes in self.axes.items() if axes and axes[0] in group] for group in by_rows]

    def as_reals(self, flat: Flat) -> Flat:
        """Whole numbers far from 0 are rounded by the first sum or product, so they have a real's conditioning."""

        def real(value: Any) -> Any:
            return list(map(real, value)) if isinstance(value, list) else Fraction(value)

        large = (path for path in self.reals if any(abs(x) > _FAR_FROM_ZERO for x in _objects(flat[path])))
        return flat | {path: real(flat[path]) for path in large}

    def remoteness(self, flat: Flat) -> Fraction:
        """The largest ratio of a vector's size to its range. A rounded mean is off by so many ε of the range."""
        ends = [(min(entries), max(entries)) for entries in (_objects(flat[path]) for path in self.reals)]
        return max((Fraction(max(high, -low), high - low) for low, high in ends if low < high), default=ZERO)

    def sentences(self) -> Iterator[str]:
        """How each input is drawn. The user is told, since a probe shows nothing about inputs of other kinds."""
        for path, look in self.looks.items():
            yield f"{path}: {'each entry ' * bool(self.axes[path])}{look.text}"
        yield from (distributions.text for distributions in self.distributions)
        for group in self.groups:
            yield f"{', '.join(map(self._axis_text, group))}: {'one' if group[1:] else 'any'} length"
        for axis in (axis for axis in self.lengths if not any(axis in group for group in self.groups)):
            yield f"{self._axis_text(axis)}: always of length {self.lengths[axis]}"

    def _axis_text(self, axis: InputAxis) -> str:
        name, depth = axis
        return f"the {('rows', 'columns')[depth]} of {name}" if (name, 1) in self.lengths else name


@dataclass(frozen=True)
class CaseStress(Stress):
    """Stress for a case, whose kinds are inferred from its values, and whose data may be single or whole numbers."""

    likeness: Likeness

    def _paths(self, fits: Callable[[kinds.Number], bool] = lambda _: True) -> list[str]:
        looks = self.likeness.looks.items()
        return [path for path, look in looks if isinstance(look, NumberLook) and is_real(look.kind) and fits(look.kind)]

    def _samples(self) -> list[list[str]]:
        """Only vectors are made long, since a long matrix might be multiplied by its transpose."""
        return [paths for paths in self.likeness.row_groups() if all(len(self.likeness.axes[p]) == 1 for p in paths)]

    def far(self) -> Flat:
        def moved(value: Any) -> Any:
            return list(map(moved, value)) if isinstance(value, list) else value + self.offset

        paths, fine = [path for path in self.likeness.unbounded() if path in self.likeness.reals], self._paths()
        # Of single numbers, one may be a centre that moves with the data, and another a scale that does not.
        free = (path for path in paths if self.likeness.axes[path] or (path in fine and self.draw.integer(0, 1)))
        return {path: moved(self.flat[path]) for path in free}

    def tiny(self) -> Flat:
        """Data on a small scale too, where a fixed epsilon shows, though not so small that their squares underflow."""
        factor = Fraction(1, 10 ** self.draw.choice(4, 8, 8 if self.is_single else 17))
        small = self._paths(lambda kind: kind.high == INF)
        return super().tiny() | {path: mapped(lambda x: x * factor, self.flat[path]) for path in small}


def _shape(value: Any) -> list[int]:
    return [len(value), *_shape(value[0])] if is_vector(value) else []


def _objects(value: Any) -> Collection[Any]:
    """The entries. A long list repeats a few objects, and each comes once."""
    if isinstance(value, list) and isinstance(value[0], list):
        value = list(chain.from_iterable(value))
    return dict(zip(map(id, value), value, strict=True)).values() if isinstance(value, list) else [value]
