"""Where a case's claims must hold: at its one point, or over the ranges of its symbols."""

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property
from typing import Any

from verifier.exact.pieces import Point
from verifier.exact.roots import Root
from verifier.exact.search import Region, counterexample
from verifier.exact.text import scalar_text
from verifier.reading.cases import Case
from verifier.reading.grammar import Node, Unreadable
from verifier.reading.source import SourceError
from verifier.values.errors import UnknownName, nearest
from verifier.worksheet import Problem, Worksheet
from verifier.worksheet.names import first_word, look_up, names_of


class Scope:
    """The case at one point, or on one piece of its range, and what names mean there."""

    def __init__(self, case: Case, point: Point) -> None:
        self.case, self.point = case, point
        self.sheet: Problem[Any] = case.sheet(point)

    @cached_property
    def labels(self) -> set[str]:
        return set(self.sheet.given.labels())

    def has_meaning(self, name: str, near: Worksheet | None = None) -> bool:
        return name in self.point or self._owner(name, near) is not None or name in self.labels

    def _owner(self, name: str, near: Worksheet | None) -> Worksheet | None:
        return next((sheet for sheet in (near, self.sheet) if sheet and first_word(name) in names_of(sheet)), None)

    def value(self, name: str, near: Worksheet | None = None) -> Any:
        """A symbol, a quantity (of the worksheet `near`, if it has one), an input or a label."""
        if name in self.point:
            return self.point[name]
        if owner := self._owner(name, near):
            return look_up(owner, name).value
        if name in self.labels:
            return name
        raise UnknownName(f"unknown name {name}; {nearest(first_word(name), [*self.point, *names_of(self.sheet)])}")

    def answer_resolver(self, near: Worksheet) -> Callable[[str, Node], Any]:
        def resolve(name: str, node: Node) -> Any:
            if not self.has_meaning(name, near):
                raise Unreadable(f"{node.text} is not a number, a symbol or a quantity", node.start)
            return self.value(name, near)

        return resolve


class Domain:
    def __init__(self, case: Case) -> None:
        self.case, self.region = case, Region(case.ranges)
        self.reference = self._valid_scope()
        """The case at some rational point of its range."""

    def renew_budget(self) -> None:
        self.region = Region(self.case.ranges)

    def _valid_scope(self) -> Scope:
        if not self.case.ranges:
            return Scope(self.case, {})
        return self._scope_or_refusal(next(self.region.pieces()).sample)

    def _scope_or_refusal(self, point: Point) -> Scope:
        try:
            return Scope(self.case, point)
        except SourceError as error:
            raise SourceError(error.file, error.line, f"{error.message} (at {point_text(point)})") from None

    def require_valid_inputs(self) -> None:
        """Refuse the case, with a point, unless its inputs are valid all over the range. May raise `Undecided`."""

        def is_valid(point: Point) -> bool:
            try:
                self.case.sheet(point)
            except SourceError:
                return False
            return True

        if self.case.ranges and (point := counterexample(self.region, is_valid)):
            self._scope_or_refusal(point)

    def counterexample(self, holds: Callable[[Scope], bool]) -> Scope | None:
        """The case at a point where this does not hold. None proves that it holds everywhere."""
        if not self.case.ranges:
            return None if holds(self.reference) else self.reference
        point = counterexample(self.region, lambda point: holds(Scope(self.case, point)))
        return None if point is None else Scope(self.case, point)


def point_text(point: Point) -> str:
    return ", ".join(f"{name} = {coordinate_text(value)}" for name, value in point.items())


def coordinate_text(value: Fraction) -> str:
    """A fraction in full, or an algebraic number by its polynomial."""
    root = getattr(value, "root", value)
    if not isinstance(root, Root):
        return scalar_text(value, bits=None)
    return f"{scalar_text(root)} (a root of {root.polynomial_text})"
