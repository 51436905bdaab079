"""Where a case's claims must hold: at its one point, or over the ranges of its symbols."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import cached_property

from verifier.exact import Value
from verifier.exact.symbolic.search import Region, counterexample
from verifier.exact.symbolic.subregions import Budget, Point
from verifier.expressions import plain
from verifier.expressions.values import coordinate
from verifier.messages import Message, joined
from verifier.reading.cases import Case
from verifier.reading.source import SourceError
from verifier.values.errors import UnknownName, nearest
from verifier.values.labels import identity
from verifier.worksheet.names import first_word, look_up, names_of
from verifier.worksheet.problem import AnyProblem


class Scope:
    """The case at one point, or on one subregion of its range, and what names mean there."""

    def __init__(self, case: Case, point: Point) -> None:
        self.case, self.point = case, point
        self.sheet: AnyProblem = case.sheet(point)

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

    def value(self, name: str) -> Value:
        """A symbol, a quantity, an input or a label. Answers and bounds resolve their names here alone."""
        if name in self.point:
            return self.point[name]
        if first_word(name) in names_of(self.sheet):
            value: Value = look_up(self.sheet, name).value
            return value
        if self.has_meaning(name):
            return name
        raise UnknownName(
            Message("unknown name {0}; {1}", name, nearest(first_word(name), [*self.point, *names_of(self.sheet)]))
        )


class Domain:
    def __init__(self, case: Case) -> None:
        self.case, self.region = case, Region(case.ranges)
        self.reference = self._valid_scope()
        """The case at some rational point of its range."""
        # Each visit to a subregion reads the inputs again.
        cells = sum(len(table) * len(table.used) for table in self.reference.sheet.given.tables.values())
        self.region = Region(case.ranges, visit=300 + 10 * cells + case.tree.place.end - case.tree.place.start)

    def renew_budget(self) -> None:
        self.region = replace(self.region, budget=Budget())

    def _valid_scope(self) -> Scope:
        if not self.case.ranges:
            return Scope(self.case, {})
        return self._scope_or_refusal(next(self.region.subregions()).sample)

    def _scope_or_refusal(self, point: Point) -> Scope:
        try:
            return Scope(self.case, point)
        except SourceError as error:
            raise SourceError(
                error.file, error.line, Message("{0} (at {1})", error.message, point_text(point))
            ) from None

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
    return joined("{0}, {1}", (Message("{0} = {1}", name, plain(coordinate(value))) for name, value in point.items()))
