"""Deciding whether something holds over the whole range of the symbols.

The test is run on pieces that cover the range, and each is split until every comparison made on it has one
outcome. With one symbol and rational functions this always ends, so the decision is complete.
"""

import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import compress, product
from typing import TypeVar

from verifier.exact import limits
from verifier.exact.limits import OverLimit, Undecided
from verifier.exact.pieces import Between, Piece, Point, Split
from verifier.exact.symbolic import symbols_on

T = TypeVar("T")


@dataclass(frozen=True)
class Range:
    low: Fraction
    high: Fraction
    includes_low: bool
    includes_high: bool

    @property
    def parts(self) -> list[Between | Fraction]:
        """The interior and the closed ends. No parts means an empty range."""
        if self.low >= self.high:
            return [self.low] if self.low == self.high and self.includes_low and self.includes_high else []
        ends = compress((self.low, self.high), (self.includes_low, self.includes_high))
        return [Between(self.low, self.high), *ends]


@dataclass(frozen=True)
class Region:
    """The range of each symbol. All the searches of one region share its time limit."""

    ranges: Mapping[str, Range]
    started: float = field(default_factory=time.monotonic)

    def pieces(self) -> Iterator[Piece]:
        choices = product(*(extent.parts for extent in self.ranges.values()))
        return (Piece(dict(zip(self.ranges, choice, strict=True))) for choice in choices)


class Search:
    """The pieces of a region that are still to be visited, and the budget that is left."""

    def __init__(self, region: Region) -> None:
        self._pending = deque(region.pieces())
        self._started, self._visits = region.started, 0
        self._bisected: dict[int, Piece] = {}

    def outcomes(self, compute: Callable[[Point], T]) -> Iterator[tuple[Piece, T | Undecided]]:
        while self._pending:
            self._visits += 1
            limits.PIECES.check(self._visits)
            limits.SEARCH_SECONDS.check(int(time.monotonic() - self._started) + 1)
            piece = self._pending.popleft()
            try:
                yield piece, compute(symbols_on(piece))
            except Split as split:
                self._pending.extend(split.pieces)
            except Undecided as obstacle:
                yield piece, obstacle

    def bisect(self, piece: Piece) -> None:
        """Pieces that differ only in their assumed signs share one box, which is cut once for them all."""
        if id(piece.extents) not in self._bisected:
            self._bisected[id(piece.extents)] = piece
            limits.BISECTIONS.check(len(self._bisected))
            self._pending.extend(piece.bisect())


def counterexample(region: Region, holds: Callable[[Point], bool]) -> Point | None:
    """A point where `holds` is false, rational if one is found. None is a proof that there is no such point.

    A rational point has been confirmed by running `holds` on plain fractions.
    """
    search = Search(region)
    irrational: Point | None = None
    obstacle: Undecided | None = None
    unsettled = False
    try:
        for piece, outcome in search.outcomes(holds):
            if outcome is True:
                continue
            if isinstance(outcome, Undecided):
                obstacle = outcome
            if not piece.free:
                if isinstance(outcome, Undecided):
                    unsettled = True
                elif piece.variables:
                    irrational = irrational or symbols_on(piece)
                else:
                    return piece.sample
            elif found := next((point for point in piece.candidates() if _fails_at(point, holds)), None):
                return found
            elif isinstance(outcome, OverLimit):
                unsettled = True
            else:
                search.bisect(piece)
    except OverLimit as spent:
        obstacle, unsettled = Undecided(f"{obstacle} (the search went {spent})") if obstacle else spent, True
    if obstacle and unsettled and not irrational:
        raise obstacle
    return irrational


def _fails_at(point: Point, holds: Callable[[Point], bool]) -> bool:
    try:
        return not holds(point)
    except Undecided:
        return False


def piecewise(region: Region, compute: Callable[[Point], T]) -> list[tuple[Piece, T]]:
    """The value of `compute` on each of some pieces that cover the range."""
    pieces = []
    for piece, outcome in Search(region).outcomes(compute):
        if isinstance(outcome, Undecided):
            raise outcome
        pieces.append((piece, outcome))
    return pieces
