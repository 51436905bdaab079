"""Verdicts, and what is reported with them."""

from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from typing import Any

from verifier.reading.cases import Case, Claim
from verifier.reading.source import SourceError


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


@dataclass
class Result:
    claim: Claim
    verdict: Verdict
    actual: Any = None
    """The true value: with symbols its closed form as text, and for a bound the text of both sides."""
    notes: list[str] = field(default_factory=list)
    mistakes: list[str] = field(default_factory=list)
    follows_from: list[str] = field(default_factory=list)
    counterexample: dict[str, Fraction] | None = None
    slack: str | None = None
    attained: bool | None = None
    order: int = 0
    """The place of the claim's step in the order of the computation."""


@dataclass
class CaseResult:
    case: Case
    results: list[Result]

    @property
    def passed(self) -> bool:
        return bool(self.results) and all(result.verdict.passes for result in self.results)

    @property
    def first_wrong(self) -> Result | None:
        """The earliest step whose stated value is false, whatever order the answers were written in."""
        stated = [result for result in self.results if not result.claim.is_bound]
        false = [result for result in stated if result.verdict in (Verdict.WRONG, Verdict.CARRIED)]
        return min(false, key=lambda result: result.order, default=None)


@dataclass
class Report:
    cases: list[CaseResult] = field(default_factory=list)
    errors: list[SourceError] = field(default_factory=list)

    @property
    def passed(self) -> bool:
        return bool(self.cases) and not self.errors and all(case.passed for case in self.cases)

    @property
    def exit_status(self) -> int:
        return 2 if self.errors or not self.cases else int(not self.passed)
