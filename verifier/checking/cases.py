"""Checking whole cases and files."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from verifier.checking.answers import AnswerChecker
from verifier.checking.bounds import check_bound
from verifier.checking.domain import Domain
from verifier.checking.verdicts import CaseResult, Report, Result, Verdict
from verifier.exact.limits import Undecided
from verifier.reading.cases import Case, Claim
from verifier.reading.discovery import Discovery
from verifier.reading.source import SourceError
from verifier.tables.accounting import account_of
from verifier.worksheet import InputError
from verifier.worksheet.names import declared_order, look_up


def check_found(found: Discovery, on_start: Callable[[Case], None] = lambda _: None) -> Report:
    report = check_all(cases := found.cases, on_start)
    sources = [case.tree.place.source for case in cases if isinstance(case, Case)]
    read = {path.resolve() for source in sources for path in source.files}
    report.skipped = [path for path in dict.fromkeys(found.skipped) if Path(os.path.realpath(path)) not in read]
    return report


def check_all(cases: Iterable[Case | SourceError], on_start: Callable[[Case], None] = lambda _: None) -> Report:
    report = Report()
    for case in cases:
        if isinstance(case, SourceError):
            report.errors.append(case)
            continue
        on_start(case)
        try:
            report.cases.append(check_case(case))
        except SourceError as error:
            report.errors.append(error)
    return report


def check_case(case: Case) -> CaseResult:
    """Raises `SourceError` for bad input, an unknown name, or a case with nothing to check."""
    try:
        domain = Domain(case)
        domain.require_valid_inputs()
    except Undecided as obstacle:
        note = f"could not show that the inputs are valid: {obstacle}"
        return _with_claims(case, [Result(claim, Verdict.UNDECIDED, notes=[note]) for claim in case.claims])
    order, answers = _computation_order(domain), AnswerChecker(domain)
    results = []
    for claim in case.claims:
        domain.renew_budget()
        with about(claim):
            results.append(check_bound(claim, domain) if claim.is_bound else answers.check(claim))
        results[-1].order = order.get(claim, 0)
    checked = _with_claims(case, results)
    tables = domain.reference.sheet.given.tables
    checked.read = {name: account_of(table) for name, table in tables.items()}
    return checked


def _with_claims(case: Case, results: list[Result]) -> CaseResult:
    if not results:
        raise case.place.error(
            "nothing to check; add `stated` answers or `bounds`, or run `verifier solve` for the values"
        )
    return CaseResult(case, results)


def _computation_order(domain: Domain) -> dict[Claim, int]:
    """Compute the stated steps in a fixed order, and note when each was finished."""
    sheet, order = domain.reference.sheet, {}
    stated = [claim for claim in domain.case.claims if not claim.is_bound]
    for claim in sorted(stated, key=lambda claim: declared_order(type(sheet), claim.name)):
        with about(claim), suppress(Undecided):
            quantity = look_up(sheet, claim.name)
            order[claim] = 10**9 if quantity.is_mistaken else sheet.run.finished.get(quantity.step_path, -1)
    return order


@contextmanager
def about(claim: Claim) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise claim.place.error(f"{'bounds: ' if claim.is_bound else 'stated.'}{claim.name}: {error}") from None
