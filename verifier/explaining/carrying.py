"""Errors carried forward: the same worksheet, with the user's own values in place of the steps they stated."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

from verifier.checking.comparison import Pair, fitted, pairs, verdict_on
from verifier.checking.domain import Scope
from verifier.checking.statements import Statement, read_statement
from verifier.checking.verdicts import Verdict
from verifier.exact import ZERO, Matrix, Real, Undecided, Undefined, Value, is_vector, scalars_of, total
from verifier.explaining.reruns import Reruns
from verifier.expressions import Unreadable, parse_subject, value_text
from verifier.resolving.entries import Entry, Reading, entries_of
from verifier.values.errors import Address, InputError
from verifier.worksheet.formulas import look_up, path_of
from verifier.worksheet.problem import AnyProblem
from verifier.worksheet.quantities import Quantity

_COARSEST_UNIT = Fraction(1, 100)
"""Only a decimal whose last place is at most this may stand for a longer value that stayed on the calculator."""
_MOST_DRIFT = Fraction(1, 10)
"""The largest share by which such unwritten digits are taken to have moved an answer."""
_SURE_DRIFT = Fraction(1, 100)
"""An answer that has moved by more than this share may as well be another slip."""
_MOST_ROUNDINGS = 4
"""Up to this many roundings are tried one at a time. With more, it is assumed that all were used or none."""


@dataclass(frozen=True)
class Used:
    """A stated value that later working may have used."""

    name: str
    quantity: Quantity
    value: Value
    reading: Reading
    is_true: bool
    is_right: bool
    """Whether it is true, or a right rounding."""
    is_rounding: bool


class StatedWork:
    """Everything that the user stated, in one scope."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.reruns = Reruns(scope.sheet)
        self.is_cut_short = False
        """Whether an explanation of the latest claim was left untried, for want of budget."""
        self.is_a_stretch = False
        """Whether the latest claim follows only if digits that were not written moved it far."""
        self._sheets: dict[tuple[object, ...], AnyProblem] = {}
        self._kept: list[list[Used]] = []
        self._choices_for: dict[Address, list[list[Used]]] = {}

    @cached_property
    def stated(self) -> list[Used]:
        used = []
        for claim in self.scope.case.claims:
            with suppress(Unreadable, Undefined, Undecided, _Unusable):
                statement = None if claim.is_bound else read_statement(claim, self.scope)
                if statement and not statement.quantity.is_mistaken and statement.target() is statement.expected:
                    used += self._used(claim.name, statement.quantity, statement.expected, statement.readings[-1])
        return used

    @cached_property
    def by_path(self) -> list[Used]:
        """A page may state one quantity many times. The last is the one that later working can have used."""
        return list({used.quantity.path: used for used in self.stated}.values())

    @cached_property
    def _false_steps(self) -> set[Address]:
        return {used.quantity.step_path for used in self.by_path if not used.is_true}

    def mistaken_value(
        self, mistake: str, quantity: Quantity, view: Callable[[Value], Value] = lambda value: value
    ) -> Value | None:
        """The value under a mistake. None if the mistake does not reach it, leaves it no value, or costs too much."""
        reached = self.reruns.reached_by_mistake(mistake)
        if reached.isdisjoint(quantity.steps_read) and not quantity.reads_inputs:
            return None
        if not self.reruns.affords(reached, quantity, mistake):
            self.is_cut_short = True
            return None
        with suppress(InputError, Undefined):
            return value_under(self.reruns.with_mistake(mistake), quantity.name, view)
        return None

    def _used(self, name: str, quantity: Quantity, true: Value, reading: Reading) -> list[Used]:
        if quantity.parts and isinstance(reading, tuple) and len(reading) == len(quantity.parts):
            return [
                u
                for part, part_reading in zip(quantity.parts, reading, strict=True)
                for u in self._used(name, part, part.value, part_reading)
            ]
        grades = {verdict_on(pair.stated, pair.actual) for pair in pairs(reading, true)}
        is_rounding = Verdict.INEXACT in grades or any(entry.claims_rounding for entry in entries_of(reading))
        value = self._as_step_value(reading, true)
        return [
            Used(name, quantity, value, reading, grades <= {Verdict.EXACT}, Verdict.WRONG not in grades, is_rounding)
        ]

    def _as_step_value(self, reading: Reading, true: Any) -> Any:
        """The stated value in the types that the step gives. One that later steps could not take is not used."""
        reading = fitted(reading, true)
        if isinstance(reading, tuple):
            if isinstance(true, Undefined):
                return tuple(self._as_step_value(part, true) for part in reading)
            if is_vector(true) and true and isinstance(true[0], str):
                return tuple(self._as_step_value(part, "") for part in reading)
            if not is_vector(true) or len(true) != len(reading):
                raise _Unusable
            return (Matrix if isinstance(true, Matrix) else tuple)(map(self._as_step_value, reading, true))
        value = reading.value
        if is_vector(true) and not isinstance(value, Undefined):
            raise _Unusable
        if any(isinstance(true, kind) != isinstance(value, kind) for kind in (str, bool)):
            raise _Unusable
        if isinstance(value, str) and value not in self.scope.sheet.given.all_labels:
            raise _Unusable
        if type(true) is int and not (isinstance(value, Fraction) and value.denominator == 1):
            raise _Unusable
        return int(value) if type(true) is int and isinstance(value, Fraction) else value

    def explains(self, name: str, statement: Statement, link: int, pair: Pair) -> list[str]:
        """The stated steps from which this stated entry follows, if it does."""
        if (key := statement.quantity.step_path) not in self._choices_for:
            self._choices_for[key] = list(self._choices(statement.quantity))
        worked_from = partial(self._worked_from, name, statement, link, pair)
        for used in (choices := self._choices_for[key]):
            part, sources = worked_from(used)
            if part is not None and sources and agrees(pair.stated, part, digits=2):
                return sources
        entry = pair.stated
        if not (self.scope.case.is_answered and isinstance(entry, Entry) and isinstance(entry.value, Fraction)):
            return []
        # A student may have gone on from more digits than they wrote. So allow the answer to be off by as much as it
        # moves when each false value that it reads is moved by half its last place.
        unit = entry.unit if entry.unit and entry.unit <= _COARSEST_UNIT else ZERO
        for used in choices:
            part, sources = worked_from(used)
            if not (sources and isinstance(part, Fraction | Real)):
                continue
            with suppress(Undecided):
                if (gap := abs(entry.value - part)) <= _MOST_DRIFT * max(abs(part), abs(entry.value)) + unit:
                    moved = (worked_from(nudged)[0] for nudged in _nudged(used, sources))
                    slack = total([abs(other - part) for other in moved if isinstance(other, Fraction | Real)])
                    if slack > 0 and gap <= unit / 2 + slack:
                        self.is_a_stretch |= gap > unit / 2 + _SURE_DRIFT * abs(part)
                        return sources
        return []

    def _worked_from(
        self, name: str, statement: Statement, link: int, pair: Pair, used: list[Used]
    ) -> tuple[Value | None, list[str]]:
        """What an entry comes to from these stated values, and the names of the false ones among those it read."""
        quantity, mistake = statement.quantity, statement.quantity.sheet.run.mistake
        # The list is kept with its worksheet, so that no other list can come to have its id.
        if (key := (mistake, id(used))) not in self._sheets:
            reached = self.reruns.reached_by_values(u.quantity.step_path for u in used if not u.is_true)
            reached |= self.reruns.reached_by_mistake(mistake) if mistake else set()
            if not self.reruns.affords(reached - {u.quantity.step_path for u in used}, quantity, key):
                self.is_cut_short = True
                return None, []
            self._sheets[key] = self.reruns.sheet(reached, {u.quantity.path: u.value for u in used}, mistake)
            self._kept.append(used)
        sheet, name = self._sheets[key], re.sub(r"(?i)^mistake\[[^\]]*\]\.", "", name) if mistake else name
        value = value_under(sheet, name, partial(statement.target, link))
        read = {*sheet.run.finished, *(("given", name) for name in sheet.given.was_read)}
        sources = dict.fromkeys(u.name for u in used if not u.is_true and u.quantity.step_path in read)
        return None if value is None else part_at(value, pair.positions), list(sources)

    def _choices(self, quantity: Quantity) -> Iterator[list[Used]]:
        """The sets of stated values to try. After a rounding, one may go on from it or from the calculator's digits."""
        sources = quantity.steps_read
        if not (quantity.is_mistaken or self._may_follow_from_something(quantity)):
            return
        others = [u for u in self.by_path if u.quantity.step_path not in quantity.step_paths]
        if mistake := quantity.sheet.run.mistake:  # What the mistake changes has to be worked again.
            mistaken = self.scope.sheet.mistake[mistake]
            others = [u for u in others if not is_changed(value_under(mistaken, u.quantity.name), u.quantity)]
        roundings = [u for u in others if u.is_rounding and not u.is_true]
        read = [u for u in roundings if u.quantity.step_path in sources]
        singly = [[u] for u in read] if 1 < len(read) <= _MOST_ROUNDINGS else []
        for left_out in ([], *singly, *([roundings] if roundings else [])):
            dropped = set(map(id, left_out))
            if not all(u.is_true for u in others if id(u) not in dropped):
                yield [u for u in others if id(u) not in dropped]

    def _may_follow_from_something(self, quantity: Quantity) -> bool:
        """Whether it rests on a step, an input or a part of a formula that was stated falsely."""
        run, steps = self.scope.sheet.run, quantity.steps_read
        definitions = (
            step.trees.as_typed for path in steps if (step := self.scope.sheet.steps.get(str(path[0]))) and step.trees
        )
        formulas = [*definitions, *([] if quantity.is_step or quantity.parts else [parse_subject(quantity.name)])]
        paths = steps | {path_of(part) for formula in formulas for part in formula.walk() if part.children}
        paths |= {
            (*path[:-1], *ending)
            for path in steps
            for name in run.names_read.get(path, ())
            for ending in ((name,), ("given", name))
        }
        paths |= {("given", name) for path in steps for name in run.names_read.get(path, ())}
        return not self._false_steps.isdisjoint(paths - quantity.step_paths)


def _nudged(used: list[Used], names: list[str]) -> Iterator[list[Used]]:
    """A false answer may be a rounding of what stayed on the calculator. Each is moved by half its last place."""
    for place, stated in enumerate(used):
        entries = entries_of(stated.reading) if stated.name in names and not _shows_the_true_digits(stated) else []
        if len(entries) > _MOST_ROUNDINGS or isinstance(stated.value, Matrix):
            continue
        for position, entry in enumerate(entries):
            if entry.unit and entry.unit <= _COARSEST_UNIT and isinstance(entry.value, Fraction):
                values = [*scalars_of(stated.value)]
                values[position] = entry.value + entry.unit / 2
                moved = replace(stated, value=tuple(values) if is_vector(stated.value) else values[0])
                yield [*used[:place], moved, *used[place + 1 :]]


def _shows_the_true_digits(stated: Used) -> bool:
    """Whether it is right, or only cut off. The digits on the calculator are then known: they are the true ones."""
    entry, true = stated.reading, stated.quantity.value
    if (
        isinstance(entry, Entry)
        and entry.unit
        and isinstance(entry.value, Fraction)
        and isinstance(true, Fraction | Real)
    ):
        return abs(true - entry.value) < entry.unit
    return stated.is_right


class _Unusable(Exception):
    """A stated value has a type or a shape that later steps could not take."""


def value_under(sheet: AnyProblem, name: str, view: Callable[[Value], Value] = lambda value: value) -> Value | None:
    """A quantity of a worksheet that was fed false values, or None if those make it impossible to compute.

    The result only ever explains a claim that has already failed.
    """
    try:
        return view(look_up(sheet, name).value)
    except (ArithmeticError, LookupError, TypeError, ValueError, AttributeError, Undecided, Undefined):
        return None


def is_changed(value: Value | None, quantity: Quantity) -> bool:
    """Whether a value from a rerun differs from the true one."""
    text = partial(value_text, digits=30, most=200)  # Comparing texts needs no proof that two irrationals are equal.
    with suppress(Undecided):
        return value is not quantity.value and text(value) != text(quantity.value)
    return False


def agrees(stated: Reading, value: Value, digits: int = 3) -> bool:
    """Whether the value would explain what was stated. This is for explaining a failure, never for a pass.

    A decimal that claims no rounding counts as one if it has `digits` significant digits. A shorter one fits too much.
    """

    def fits(pair: Pair) -> bool:
        verdict, entry = verdict_on(pair.stated, pair.actual), pair.stated
        if verdict is Verdict.INEXACT and isinstance(entry, Entry) and entry.unit:
            return bool(abs(scalars_of(entry.value)[0] + ZERO) >= entry.unit * 10 ** (digits - 1))
        return verdict.passes

    try:
        return all(map(fits, pairs(stated, value)))
    except Undecided:
        return False


def part_at(value: Value, positions: Sequence[int]) -> Value | None:
    for position in positions:
        if not is_vector(value) or position >= len(value):
            return None
        value = value[position]
    return value
