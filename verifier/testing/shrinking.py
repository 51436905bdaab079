"""Smaller inputs with the same fault: fewer rows, then plainer numbers."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import partial
from itertools import groupby
from typing import Any

from verifier.exact import scalars_of
from verifier.testing.calls import Call
from verifier.testing.dtypes import mapped
from verifier.testing.stress import Flat, row_groups

_BUDGET, _ROWS_PER_UNIT = 1_500, 1_500
"""Shrinking may make `_BUDGET` calls, and a call counts as two more for every `_ROWS_PER_UNIT` rows of its input.
No clock is asked, so a seed always gives the same report."""

_TOO_MANY_CLASSES = 20  # A list of this length or more is not taken to have an entry for each class.


def shrunk(call: Call, try_with: Callable[[Flat], Call | None]) -> Call:
    """`try_with` gives a call only if it has the same fault."""
    budget, is_improved, likeness = _BUDGET, True, call.target.likeness
    fewer_rows = partial(_fewer_rows, likeness.row_groups() if likeness else row_groups(call.trial.flat))
    while is_improved:
        is_improved = False
        for way in (fewer_rows, _fewer_classes, _plainer_numbers):
            candidates, tried = way(call.trial.flat), 0
            while budget > 0 and (changes := next(candidates, None)) is not None:
                budget -= 1 + call.trial.rows // _ROWS_PER_UNIT * 2
                other = try_with(asked := call.trial.flat | changes)
                # Making a distribution sum to 1 again may undo the change, or leave longer numbers.
                if other and (not likeness or other.trial.flat == asked or _size(other) < _size(call)):
                    call, is_improved = other, True
                    candidates = way(call.trial.flat)
                    for _ in range(tried if way is _plainer_numbers else 0):  # those would fail again
                        next(candidates, None)
                else:
                    tried += 1
    return call


def _size(call: Call) -> tuple[int, int]:
    """How many entries the inputs have, and then how many characters."""
    entries = scalars_of(list(mapped(float, call.trial.flat).values()))
    return len(entries), len(repr(entries))


def _halves(number: int) -> Iterator[int]:
    while number > 0:
        yield number
        number //= 2


def _fewer_rows(groups: list[list[str]], flat: Flat) -> Iterator[Flat]:
    for paths in groups:
        rows = list(zip(*(flat[path] for path in paths), strict=True))
        runs = [len(list(run)) for _, run in groupby(rows)]
        starts = [sum(runs[:i]) for i in range(len(runs) + 1)]
        cuts = [
            (starts[i], starts[min(i + size, len(runs))])
            for size in _halves(len(runs) // 2)
            for i in range(0, len(runs), size)
        ]
        cuts += [(start, start + size) for start, run in zip(starts, runs, strict=False) for size in _halves(run - 1)]
        for start, end in sorted(cuts, key=lambda cut: cut[0] - cut[1]):
            yield {path: flat[path][:start] + flat[path][end:] for path in paths}


def _fewer_classes(flat: Flat) -> Iterator[Flat]:
    """Drop one position from all the lists, and the rows and columns of matrices, that share a length."""
    lists = {path: value for path, value in flat.items() if isinstance(value, list) and "." not in path}

    def without(value: Any, size: int, place: int) -> Any:
        if not isinstance(value, list):
            return value
        return [without(entry, size, place) for i, entry in enumerate(value) if i != place or len(value) != size]

    for size in sorted({len(value) for value in lists.values() if 2 < len(value) < _TOO_MANY_CLASSES}):
        for place in range(size):
            yield {path: without(value, size, place) for path, value in lists.items()}


def _plainer_numbers(flat: Flat) -> Iterator[Flat]:
    """Each value is replaced wherever it stands, in all the inputs or in one, so ties stay and none is made."""

    def replaced(value: Any, old: Any, new: Any) -> Any:
        if isinstance(value, list):
            return [replaced(entry, old, new) for entry in value]
        return new if (type(value), value) == (type(old), old) else value

    for paths in [list(flat), *([path] for path in flat)]:
        entries = (x for path in paths for x in scalars_of(flat[path]))
        numbers: dict[Any, None] = dict.fromkeys(x for x in entries if type(x) in (int, Fraction))
        for old in numbers:
            for new in (new for new in _plainer(old) if new not in numbers):
                yield {path: replaced(flat[path], old, new) for path in paths}


def _plainer(number: int | Fraction) -> list[Any]:
    """Plainer numbers to try. None is 0, nor 1 in place of a share, since a function may have other faults there."""
    if isinstance(number, int):
        return [n for n in dict.fromkeys((1, number // 10, number // 2, number - 1)) if 0 < n < number]

    def length(x: Fraction) -> tuple[int, Fraction]:
        return len(repr(float(x))), abs(x)

    options = [
        Fraction(1, 2),
        Fraction(1),
        number / 10 if abs(number) > 10 else number,
        *(Fraction(f"{float(number):.{digits}g}") for digits in (1, 2, 4, 8, 12)),
    ]
    allowed = (x for x in dict.fromkeys(options) if (x < 1) == (abs(number) < 1) or x < 0)
    return [x for x in allowed if number != 0 and length(x) < length(number)]
