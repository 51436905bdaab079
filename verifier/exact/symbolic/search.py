"""Deciding whether something holds over the whole range of the symbols.

The test is run on subregions that cover the range, and each is split until every comparison made on it has one
outcome. With one symbol and rational functions this always ends, so the decision is complete.
"""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import compress, product
from typing import TypeVar

from verifier.exact import limits
from verifier.exact.limits import OverLimit, Undecided
from verifier.exact.numbers.scalars import Scalar
from verifier.exact.symbolic.rational_functions import symbols_on
from verifier.exact.symbolic.subregions import Between, Budget, Point, SignChanges, Subregion

T = TypeVar("T")


@dataclass(frozen=True)
class Range:
    low: Scalar
    high: Scalar
    includes_low: bool
    includes_high: bool

    @property
    def parts(self) -> list[Between | Scalar]:
        """The interior and the closed ends. No parts means an empty range."""
        if self.low >= self.high:
            return [self.low] if self.low == self.high and self.includes_low and self.includes_high else []
        ends = compress((self.low, self.high), (self.includes_low, self.includes_high))
        return [Between(self.low, self.high), *ends]


@dataclass(frozen=True)
class Region:
    """The range of each symbol. All the searches of one region share its budget."""

    ranges: Mapping[str, Range]
    visit: int = 0
    """The work of running a test once, besides its arithmetic on the symbols."""
    budget: Budget = field(default_factory=Budget)

    def subregions(self) -> Iterator[Subregion]:
        choices = product(*(extent.parts for extent in self.ranges.values()))
        return (Subregion(dict(zip(self.ranges, choice, strict=True)), self.budget) for choice in choices)


class Search:
    """The subregions of a region that are still to be visited."""

    def __init__(self, region: Region) -> None:
        self._pending = deque(region.subregions())
        self._region = region
        self._bisected: dict[int, Subregion] = {}

    def outcomes(self, compute: Callable[[Point], T]) -> Iterator[tuple[Subregion, T | Undecided]]:
        while self._pending:
            self._region.budget.spend(self._region.visit)
            subregion = self._pending.popleft()
            try:
                yield subregion, compute(symbols_on(subregion))
            except SignChanges as split:
                self._pending.extend(split.subregions)
            except Undecided as obstacle:
                yield subregion, obstacle

    def bisect(self, subregion: Subregion) -> None:
        """Subregions that differ only in their assumed signs share one box, which is cut once for them all."""
        if id(subregion.extents) not in self._bisected:
            self._bisected[id(subregion.extents)] = subregion
            limits.BISECTIONS.check(len(self._bisected))
            self._pending.extend(subregion.bisect())


def counterexample(region: Region, holds: Callable[[Point], bool]) -> Point | None:
    """A point where `holds` is false, rational if one is found. None is a proof that there is no such point.

    A rational point has been confirmed by running `holds` on plain fractions. A subregion on which `holds` is not
    proved either gives such a point, is replaced by its parts, or sets `irrational` or `unsettled`. So None is
    returned only when the subregions on which `holds` was proved cover the range.
    """
    search = Search(region)
    irrational: Point | None = None
    obstacle: Undecided | None = None
    unsettled = False
    try:
        unproved = ((subregion, outcome) for subregion, outcome in search.outcomes(holds) if outcome is not True)
        for subregion, outcome in unproved:
            if isinstance(outcome, Undecided):
                obstacle = outcome
            if not subregion.free:
                if isinstance(outcome, Undecided):
                    unsettled = True
                elif subregion.variables:
                    irrational = irrational or symbols_on(subregion)
                else:
                    return subregion.sample
            elif found := next((point for point in subregion.candidates() if _fails_at(point, holds)), None):
                return found
            elif isinstance(outcome, OverLimit):
                unsettled = True
            else:
                search.bisect(subregion)
    except OverLimit as spent:
        has_other_cause = obstacle is not None and not isinstance(obstacle, OverLimit)
        obstacle = Undecided("{0} (the search went {1})", obstacle, spent) if has_other_cause else spent
        unsettled = True
    if obstacle and unsettled and not irrational:
        raise obstacle
    return irrational


def _fails_at(point: Point, holds: Callable[[Point], bool]) -> bool:
    try:
        return not holds(point)
    except Undecided:
        return False


def piecewise(region: Region, compute: Callable[[Point], T]) -> list[tuple[Subregion, T]]:
    """The value of `compute` on each of some subregions that cover the range."""
    subregions = []
    for subregion, outcome in Search(region).outcomes(compute):
        if isinstance(outcome, Undecided):
            raise outcome
        subregions.append((subregion, outcome))
    return subregions
