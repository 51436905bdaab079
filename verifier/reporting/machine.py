"""JSON for other programs. Every value is a string, or a list of them."""

import json
from dataclasses import asdict
from typing import Any

from verifier.checking.domain import coordinate_text
from verifier.checking.verdicts import CaseResult, Report, Result
from verifier.exact.limits import Undecided
from verifier.exact.text import is_vector, scalar_text
from verifier.reading.cases import Case

LONG_BITS = 6_000
"""Beyond about 1,800 digits, a fraction is written as a marked decimal unless the full value is asked for."""


def encoded(value: Any, *, full: bool = False) -> Any:
    if isinstance(value, range):
        return list(map(str, value))
    if is_vector(value):
        return [encoded(entry, full=full) for entry in value]
    if value is None:
        return None
    try:
        return scalar_text(value, digits=20, bits=None if full else LONG_BITS)
    except Undecided:
        return "undecided"


def dumps(data: object) -> str:
    return json.dumps(data, indent=2, ensure_ascii=False) + "\n"


def case_heading(case: Case) -> dict[str, Any]:
    heading = {
        "file": str(case.place.source.path),
        "line": case.place.line,
        "title": case.title,
        "problem": case.problem,
    }
    return heading | ({"about": dict(case.about)} if case.about else {})


def report_data(report: Report, *, full: bool = False) -> dict[str, Any]:
    errors = [{"file": str(error.file), "line": error.line, "message": error.message} for error in report.errors]
    records = [{"file": str(audit.path), "changes": audit.changes, "notes": audit.notes} for audit in report.records]
    return {
        "passed": report.passed,
        "cases": [_case_data(case, full) for case in report.cases],
        "errors": errors,
        "skipped": list(map(str, report.skipped)),
    } | ({"records": records} if records else {})


def _case_data(checked: CaseResult, full: bool) -> dict[str, Any]:
    first = checked.first_wrong
    return case_heading(checked.case) | {
        "passed": checked.passed,
        "first_wrong": first and first.claim.name,
        "read": {name: asdict(account) for name, account in checked.read.items()},
        "claims": [claim_data(result, full=full) for result in checked.results],
    }


def claim_data(result: Result, *, full: bool = False) -> dict[str, Any]:
    point = result.counterexample
    data = {
        "name": result.claim.name,
        "line": result.claim.place.line,
        "stated": result.claim.text,
        "actual": encoded(result.actual, full=full),
        "verdict": result.verdict.value,
        "mistakes": result.mistakes,
        "counterexample": {name: coordinate_text(value) for name, value in point.items()} if point else None,
        "follows_from": result.follows_from,
        "message": " ".join(result.notes),
    }
    return data | ({"slack": result.slack, "attained": result.attained} if result.claim.is_bound else {})
