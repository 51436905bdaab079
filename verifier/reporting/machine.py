"""JSON for other programs. Every value is a string, or a list of them."""

import json
from dataclasses import asdict
from fractions import Fraction

from verifier.exact import Undecided, is_vector, rounded_entries
from verifier.exact.numbers.digits import fraction_text, is_long
from verifier.exact.numbers.reals import worked_out
from verifier.explaining.language import ENGLISH, Words
from verifier.explaining.results import CaseResult, Report, Result
from verifier.expressions import plain, value_text
from verifier.expressions.values import coordinate
from verifier.reading.cases import Case
from verifier.reporting.proofreading import relation_data

_DIGITS = 20
"""The significant digits of a value that is written as a rounding."""
_LONG_RANGE = 100
"""A longer run of consecutive numbers is given by its two ends, unless the full value is asked for."""
_LONG_BITS = 6_000
"""Beyond about 1,800 digits, a fraction is written as a decimal with `~`, unless the full value is asked for."""


def encoded(value: object, *, full: bool = False) -> object:
    if type(value) is Fraction and not is_long(value, _LONG_BITS):
        return fraction_text(value)
    if isinstance(value, range):
        is_run = len(value) > _LONG_RANGE and value.step == 1 and not full
        return {"first": str(value[0]), "last": str(value[-1])} if is_run else list(map(str, value))
    if is_vector(value) and not full and (texts := rounded_entries(value, _DIGITS)):
        return [f"~{text}" if text else encoded(value[i]) for i, text in enumerate(texts)]
    if is_vector(value):
        return [encoded(entry, full=full) for entry in value]
    if value is None or type(value) is str:
        return value
    try:
        return value_text(worked_out(value), digits=_DIGITS, bits=None if full else _LONG_BITS)
    except Undecided:
        return "undecided"


def dumps(data: object) -> str:
    return json.dumps(data, indent=2, ensure_ascii=False) + "\n"


def case_heading(case: Case) -> dict[str, object]:
    heading = {
        "file": str(case.place.source.path),
        "line": case.place.line,
        "title": case.title,
        "problem": case.problem or None,
    }
    return heading | ({"about": dict(case.about)} if case.about else {})


def report_data(report: Report, *, full: bool = False, words: Words = ENGLISH) -> dict[str, object]:
    errors = [{"file": str(error.file), "line": error.line, "message": words(error.message)} for error in report.errors]
    records = [
        {"file": str(audit.path), "changes": list(map(words, audit.changes)), "notes": list(map(words, audit.notes))}
        for audit in report.records
    ]
    return {
        "passed": report.passed,
        "cases": [_case_data(case, full, words) for case in report.cases],
        "errors": errors,
        "pages": [
            {
                "file": str(page.path),
                "numbers": page.numbers,
                "unmarked": [{"line": line, "text": text} for line, text in page.unmarked],
                "advice": [{"line": line, "message": words(advice)} for line, advice in page.advice],
                "unchecked": list(map(words, page.unread)),
            }
            for page in report.pages
        ],
        "relations": [relation_data(relation, words) for relation in report.proofreading.relations],
        "skipped": list(map(str, report.skipped)),
    } | ({"records": records} if records else {})


def _case_data(checked: CaseResult, full: bool, words: Words) -> dict[str, object]:
    first = checked.first_wrong
    return case_heading(checked.case) | {
        "passed": checked.passed,
        "first_wrong": first and first.claim.name,
        "read": {name: asdict(account) for name, account in checked.read.items()},
        "unseen": list(map(words, checked.unseen)),
        "claims": [claim_data(result, full=full, words=words) for result in checked.results],
    }


def claim_data(result: Result, *, full: bool = False, words: Words = ENGLISH) -> dict[str, object]:
    point = result.counterexample
    data = {
        "name": result.claim.name,
        "line": result.claim.place.line,
        "stated": result.claim.typed,
        "actual": encoded(result.actual, full=full),
        "verdict": result.verdict.value,
        "mistakes": result.mistakes,
        "counterexample": {name: plain(coordinate(value)) for name, value in point.items()} if point else None,
        "follows_from": result.follows_from,
        "message": " ".join(map(words, result.notes)),
    }
    return data | ({"slack": result.slack, "attained": result.attained} if result.claim.is_bound else {})
