"""Verdicts with what is reported about them. Whatever is in words is a `Message`."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from verifier.checking.cases import exit_status
from verifier.checking.decisions import Decision, Finding
from verifier.checking.verdicts import Verdict
from verifier.exact import Value, Varying, scalars_of
from verifier.exact.symbolic.subregions import Point
from verifier.expressions import plain, value_text
from verifier.expressions.values import coordinate
from verifier.messages import Message
from verifier.proofreading.findings import Proofreading
from verifier.reading.cases import Case, Claim
from verifier.reading.coverage import Coverage
from verifier.reading.source import SourceError
from verifier.tables.accounting import Account

if TYPE_CHECKING:
    from verifier.reading.pages import Page


@dataclass
class Result:
    claim: Claim
    decision: Decision = field(repr=False)
    actual: Value | None = None
    """The true value: with symbols its closed form as text, and for a bound the text of both sides."""
    notes: list[Message] = field(default_factory=list)
    is_a_stretch: bool = False
    """Whether it is carried only from digits that were not written, and that would have moved it far."""
    mistakes: list[str] = field(default_factory=list)
    follows_from: list[str] = field(default_factory=list)
    counterexample: Point | None = None
    slack: str | None = None
    attained: bool | None = None
    order: float = 0
    """The place of the claim's step in the order of the computation."""

    def __getstate__(self) -> dict[str, object]:
        """Pickling drops the evidence, and turns a formula in the symbols into its text."""
        is_formula = isinstance(self.actual, Varying | tuple) and any(
            isinstance(entry, Varying) for entry in scalars_of(self.actual)
        )
        point: object = self.counterexample and {
            name: plain(coordinate(x)) if isinstance(x, Varying) else x for name, x in self.counterexample.items()
        }
        kept = {"actual": value_text(self.actual) if is_formula else self.actual, "counterexample": point}
        return vars(self) | kept | {"decision": Decision(Finding(self.decision.verdict))}

    @property
    def verdict(self) -> Verdict:
        """An explanation can tell `carried` from `wrong`, and no more."""
        is_carried = self.decision.verdict is Verdict.WRONG and self.follows_from
        return Verdict.CARRIED if is_carried else self.decision.verdict


@dataclass
class CaseResult:
    case: Case
    results: list[Result]
    read: dict[str, Account] = field(default_factory=dict)
    """How each table was read, by the name of its input."""
    unseen: list[str] = field(default_factory=list)
    """What the inputs cannot show."""

    @property
    def passed(self) -> bool:
        return exit_status(result.decision for result in self.results) == 0

    @property
    def first_wrong(self) -> Result | None:
        """The earliest step whose stated value is false, whatever order the answers were written in."""
        stated = [result for result in self.results if not result.claim.is_bound]
        false = [result for result in stated if result.verdict in (Verdict.WRONG, Verdict.CARRIED)]
        return min(false, key=lambda result: result.order, default=None)


@dataclass
class Audit:
    """A record, recomputed. Other versions of the software are worth a note, but are no change in the result."""

    path: Path
    changes: list[str]
    notes: list[str]


@dataclass
class Report:
    cases: list[CaseResult] = field(default_factory=list)
    errors: list[SourceError] = field(default_factory=list)
    records: list[Audit] = field(default_factory=list)
    skipped: list[Path] = field(default_factory=list)
    """The files of a folder that hold no case, and that no case reads."""

    @property
    def _pages(self) -> list["Page"]:
        return [page for page in dict.fromkeys(checked.case.place.source.page for checked in self.cases) if page]

    @property
    def pages(self) -> list[Coverage]:
        return [coverage for page in self._pages for coverage in page.coverage()]

    @cached_property
    def proofreading(self) -> Proofreading:
        """The proofreading of the pages' unmarked text. It is cached, so read it only when every case is in."""
        if not self._pages:  # A case file alone does not pay for importing the readers of documents.
            return Proofreading()
        from verifier.proofreading.documents import proofread_pages

        return proofread_pages(self._pages)

    @property
    def passed(self) -> bool:
        return self.exit_status == 0

    @property
    def exit_status(self) -> int:
        decisions = (result.decision for case in self.cases for result in case.results)
        has_changed = any(record.changes for record in self.records)
        status = exit_status(decisions, has_errors=bool(self.errors), has_changed_records=has_changed)
        return max(status, self.proofreading.exit_status)
