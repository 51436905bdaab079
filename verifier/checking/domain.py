"""Where a case's claims must hold: at its one point, or over the ranges of its symbols."""

from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from verifier.exact.symbolic.search import Region, counterexample
from verifier.exact.symbolic.subregions import Budget, Point
from verifier.expressions import plain
from verifier.expressions.values import coordinate
from verifier.messages import Message, joined
from verifier.reading.cases import Case, Claim, located
from verifier.reading.source import SourceError
from verifier.worksheet.problem import AnyProblem

if TYPE_CHECKING:
    from verifier.checking.statements import Statement

_WORK_OF_A_VISIT, _WORK_OF_A_CELL = 300, 10
"""What the search's budget is charged for each subregion, and for each cell of a table that is read again there."""


class Scope:
    """The case at one point, or on one subregion of its range."""

    def __init__(self, case: Case, point: Point) -> None:
        self.case, self.point = case, point
        self.sheet: AnyProblem = case.sheet(point)
        self.statements: dict[Claim, Statement] = {}
        """A cache, since deciding reads each statement and explaining needs it several times more."""


class Domain:
    def __init__(self, case: Case) -> None:
        self.case, self.region = case, Region(case.ranges)
        self.reference = self._valid_scope()
        """The case at some rational point of its range."""
        with located(case.tree):
            self.reference.sheet.require_sound_formulas()
        # Each visit to a subregion reads the inputs again.
        cells = sum(len(table) * len(table.used) for table in self.reference.sheet.given.tables.values())
        characters = case.tree.place.end - case.tree.place.start
        self.region = Region(case.ranges, visit=_WORK_OF_A_VISIT + _WORK_OF_A_CELL * cells + characters)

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
