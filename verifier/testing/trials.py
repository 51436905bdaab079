"""The inputs of a probe. They come from a seed alone, and hold nothing that the function is not told."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import combinations, islice
from random import Random
from typing import Any

import numpy as np

from verifier.exact import Infinity, Real, Undecided, Undefined, Value, binary_value, is_vector, scalars_of
from verifier.expressions import value_text
from verifier.expressions.labels import identity
from verifier.testing.faults import is_finite
from verifier.testing.likeness import CaseStress
from verifier.testing.stress import Flat, Stress, flattened, nested
from verifier.testing.targets import Target, is_among
from verifier.values.errors import UnknownName
from verifier.worksheet import Draw, InputError
from verifier.worksheet.formulas import look_up
from verifier.worksheet.presets import Argument
from verifier.worksheet.problem import AnyProblem

LONG_INPUT, VERY_LONG_INPUT = 1_100, 2**17 + 100
"""The sizes of long inputs. They lie just past 2¹⁰ and 2¹⁷ rows, where a product of four counts overflows 64 bits."""

_PILOT = 20  # So many inputs are drawn first, to see whether the target can be probed at all.
_MOST_DRAWS = 300  # Drawing stops after so many unusable inputs in a row.
_MOST_OPTIONAL = 8  # Every subset of the inputs that are not passed is tried, if there are at most so many.
_END_CHANCE = 0.2  # This share of the drawn integers is put at an end of its range.


class Unmet(InputError):
    """The inputs are valid, but not what the probe asks for."""


@dataclass(frozen=True)
class Trial:
    flat: Flat
    sheet: AnyProblem
    exact: Value
    values: dict[str, Any]
    """The arguments, before they become floats."""

    @property
    def rows(self) -> int:
        return max((len(value) for value in self.flat.values() if isinstance(value, list)), default=1)


def trial_of(target: Target, flat: Flat) -> Trial:
    """Raises `InputError` or `Undecided` if these inputs will not do."""
    if target.likeness:
        if (alike := target.likeness.conformed(flat)) is None:
            raise Unmet("a number is not of the kind that the case has")
        flat = alike
    flat = {path: target.dtype.stored(value) for path, value in flat.items()}
    sheet = target.sheet(flat)
    for condition in target.where:
        if not all(entry == 1 for entry in scalars_of(look_up(sheet, f"({condition})").value)):
            raise Unmet(f"{condition} does not hold")
    values = {name: _argument(source, flat | dict(target.given), sheet) for name, source in target.preset.call.items()}
    exact = look_up(sheet, target.preset.quantity).value
    if target.defined and not _fits_floats(exact, target.dtype.floats):
        raise Unmet("its value is too large for a float")
    return Trial(flat, sheet, exact, values)


def _fits_floats(exact: Value, floats: Any) -> bool:
    """A case's formula may grow as fast as it likes, and no function is to blame for that."""
    largest = binary_value(np.finfo(floats).max)
    return all(-largest < entry < largest for entry in scalars_of(exact) if is_finite(entry))


def attempt(target: Target, flat: Flat) -> Trial | None:
    with suppress(InputError, Undecided):
        return trial_of(target, flat)
    return None


def _argument(source: Argument, flat: Flat, sheet: AnyProblem) -> Any:
    if isinstance(source, str) and source in (drawn := flat | nested(flat)):
        return drawn[source]
    value = look_up(sheet, source).value if isinstance(source, str) else source(sheet)
    entries = [identity(entry) if isinstance(entry, str) else entry for entry in scalars_of(value)]
    if any(isinstance(entry, Undefined) for entry in entries):
        raise Unmet(f"{source} has no value")
    are_whole = isinstance(source, str) and all(type(x) in (int, Fraction) and x.denominator == 1 for x in entries)

    def plain(part: Any) -> Any:
        if is_vector(part):
            return list(map(plain, part))
        number = identity(part) if isinstance(part, str) else part
        return int(number) if are_whole else float(number) if isinstance(number, Real | Infinity) else number

    return plain(value)


class Supply:
    def __init__(self, target: Target, seed: int, most_rows: int | None = None) -> None:
        self.target, self.seed, self.most_rows = target, seed, most_rows or 10 * VERY_LONG_INPUT
        self._obstacle: Exception = InputError("none was drawn")
        pilot = list(islice(self._plain(Random(0)), _PILOT))
        if not pilot:
            name = target.preset.quantity if target.defined else f"{target.problem}.{target.preset.quantity}"
            raise InputError(f"found no input for {name}: {self._obstacle}")
        if target.sees_only_passed:
            self._require_told(pilot)

    def boundaries(self) -> Iterator[Trial]:
        for given in () if self.target.defined else self.target.kind.boundaries():
            if trial := self._fitted(flattened(given, self.target.kind.inputs)):
                yield trial

    def trials(self, count: int) -> Iterator[Trial]:
        """About half are as the problem draws them. The others are made hard in one way each, where they can be."""
        random = Random(self.seed)
        usual, large = self._plain(random), self._plain(random, is_large=True)
        # Of every ten trials, numbers 0 to 3 are plain, number 8 has large values, and the rest take one of `ways`.
        # Apart from that, one trial in 25 is made long, and one in 250 very long.
        for number in range(count):
            if not (trial := (number % 10 == 8 and next(large, None)) or next(usual, None)):
                return
            parts = trial.flat, trial.sheet.given, Draw(random.randint), self.target.dtype.is_single
            stress = CaseStress(*parts, self.target.likeness) if self.target.likeness else Stress(*parts)
            ways = {4: stress.fine, 5: stress.negative, 6: stress.tiny, 7: stress.far, 9: stress.fine}
            way = ways.get(number % 10, dict)
            # A long input has up to twice its size, and one row for each that it had.
            room = (self.most_rows - trial.rows) // 2
            if number % 25 == 13 and room > 0:
                way = partial(stress.long, min(VERY_LONG_INPUT if number % 250 == 113 else LONG_INPUT, room))
            yield ((changes := way()) and attempt(self.target, trial.flat | changes)) or trial

    def _plain(self, random: Random, *, is_large: bool = False) -> Iterator[Trial]:
        def integer(low: int, high: int) -> int:
            return random.choice((low, high)) if random.random() < _END_CHANCE else random.randint(low, high)

        target, misses = self.target, 0
        draw = Draw(integer, frozenset({*target.passed, *target.given, target.preset.quantity}), is_large)
        while misses < _MOST_DRAWS:
            if target.likeness:
                flat = target.likeness.drawn(draw)
            else:
                given = target.kind.inputs.with_wanted((target.preset.draw or target.kind.arbitrary)(draw), draw)
                flat = flattened(given, target.kind.inputs)
            trial = self._fitted(flat)
            misses = 0 if trial else misses + 1
            yield from [trial] if trial else ()

    def _fitted(self, flat: Flat) -> Trial | None:
        """A trial that keeps as few as possible of the inputs that are not passed, so that those take their defaults.

        A case has said which inputs there are, so it keeps them all.
        """
        target = self.target
        flat = {path: value for path, value in flat.items() if not is_among(path, target.given)}
        told = {path for path in flat if target.is_named or target.defined or is_among(path, target.passed)}
        others = [path for path in flat if path not in told]
        subsets = (set(subset) for size in range(len(others) + 1) for subset in combinations(others, size))
        for kept in islice(subsets, 2**_MOST_OPTIONAL):
            try:
                trial = trial_of(target, {path: value for path, value in flat.items() if path in told | kept})
            except (InputError, Undecided) as obstacle:
                self._obstacle = self._obstacle if isinstance(self._obstacle, UnknownName) else obstacle
                if isinstance(obstacle, Unmet | Undecided):
                    break
            else:
                return trial if trial.rows <= self.most_rows else None
        return None

    def _require_told(self, pilot: list[Trial]) -> None:
        """Refuse a quantity that depends on an input that is not passed, lest the function be blamed for that."""
        for trial, other in zip(pilot, [*pilot[1:], pilot[0]], strict=True):
            for path, value in trial.flat.items():
                if is_among(path, self.target.passed) or other.flat.get(path, value) == value:
                    continue
                rearranged = [value[::-1], value[:1] * len(value)] if isinstance(value, list) else []
                for changed in [other.flat[path], *rearranged]:
                    moved = attempt(self.target, trial.flat | {path: changed})
                    if moved and value_text(moved.exact) != value_text(trial.exact):
                        advice = "pass it with --call, or fix it with --given"
                        raise InputError(f"{self.target.preset.quantity} depends on {path}; {advice}")
