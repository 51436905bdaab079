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
from verifier.reading.source import SourceError
from verifier.values.errors import UnknownName, nearest
from verifier.values.labels import identity
from verifier.worksheet import Problem
from verifier.worksheet.names import first_word, look_up, names_of


class Scope:
    """The case at one point, or on one piece of its range, and what names mean there."""

    def __init__(self, case: Case, point: Point) -> None:
        self.case, self.point = case, point
        self.sheet: Problem[Any] = case.sheet(point)

    @cached_property
    def labels(self) -> set[str]:
        return set(self.sheet.given.labels())

    @cached_property
    def _identities(self) -> set[Fraction | str]:
        return set(map(identity, self.labels))

    def is_label(self, name: str) -> bool:
        return identity(name) in self._identities

    def has_meaning(self, name: str) -> bool:
        """A single letter keeps its case, so that `a = 1/2` can name a result where there is an entity A."""
        if name in self.point or first_word(name) in names_of(self.sheet):
            return True
        return self.is_label(name) if len(name) > 1 else name in self.labels

    def value(self, name: str) -> Any:
        """A symbol, a quantity, an input or a label. Answers and bounds resolve their names here alone."""
        if name in self.point:
            return self.point[name]
        if first_word(name) in names_of(self.sheet):
            return look_up(self.sheet, name).value
        if self.has_meaning(name):
            return name
        raise UnknownName(f"unknown name {name}; {nearest(first_word(name), [*self.point, *names_of(self.sheet)])}")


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
