"""The verdicts."""

from enum import StrEnum


class Verdict(StrEnum):
    """From best to worst. A claim of several parts takes the worst of theirs."""

    PROVED = "proved"
    EXACT = "exact"
    ROUNDED = "rounded"
    INEXACT = "inexact"
    UNDECIDED = "undecided"
    CARRIED = "carried"
    WRONG = "wrong"
    UNREADABLE = "unreadable"

    @property
    def passes(self) -> bool:
        return self in (Verdict.PROVED, Verdict.EXACT, Verdict.ROUNDED)

    @property
    def severity(self) -> int:
        return list(Verdict).index(self)
