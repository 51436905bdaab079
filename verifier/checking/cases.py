"""The verdicts on a whole case, and all else that has to hold for it to pass."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from verifier.checking.decisions import Decision, Finding, decide
from verifier.checking.domain import Domain
from verifier.checking.verdicts import Verdict
from verifier.exact import Undecided
from verifier.messages import Message
from verifier.reading.cases import Case, Claim, located
from verifier.values.errors import InputError, at


@dataclass(frozen=True)
class DecidedCase:
    decisions: dict[Claim, Decision]
    domain: Domain | None
    """None if the inputs could not be shown to be valid."""


def decide_case(case: Case) -> DecidedCase:
    """Raises `SourceError` for bad input, an unknown name, or a case with nothing to check."""
    try:
        domain = Domain(case)
        domain.require_valid_inputs()
    except Undecided as obstacle:
        _require_claims(case)
        finding = Finding(Verdict.UNDECIDED, Undecided("could not show that the inputs are valid: {0}", obstacle))
        return DecidedCase(dict.fromkeys(case.claims, Decision(finding)), None)
    _require_claims(case)
    decisions = {}
    for claim in case.claims:
        with about(claim):
            decisions[claim] = decide(claim, domain)
    with located(case.tree), at("given"):
        domain.reference.sheet.given.require_weights_used()
    return DecidedCase(decisions, domain)


def _require_claims(case: Case) -> None:
    if not case.claims and case.shown_at:
        raise case.place.error("nothing to check; no mark follows this pointer, and `verifier mark` proposes some")
    if not case.claims:
        raise case.place.error(
            "nothing to check; add `stated` answers, `bounds` or marks, or run `verifier solve` for the values"
        )


def exit_status(decisions: Iterable[Decision], *, has_errors: bool = False, has_changed_records: bool = False) -> int:
    """0 if a run passes, 1 if a claim or a record fails, and 2 for bad input or nothing to check."""
    verdicts = [decision.verdict for decision in decisions]
    if has_errors or not verdicts:
        return 2
    return int(has_changed_records or not all(verdict.passes for verdict in verdicts))


@contextmanager
def about(claim: Claim) -> Iterator[None]:
    """Place any input error raised inside at this claim."""
    try:
        yield
    except InputError as error:
        raise claim.place.error(
            Message("{0}: {1}", f"{'bounds: ' if claim.is_bound else 'stated.'}{claim.name}", error), error
        ) from None
