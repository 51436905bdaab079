"""The shipped cases pass, and none passes once any answer in it is changed by the smallest step."""

from dataclasses import replace
from fractions import Fraction

import pytest
from support import CASES, ROOT

from verifier import check
from verifier.checking.decisions import decide
from verifier.checking.domain import Domain
from verifier.checking.statements import read_statement
from verifier.exact.numbers.digits import decimal_text
from verifier.reading.discovery import find_cases
from verifier.reading.tree import Text
from verifier.resolving.entries import entries_of

TINY = "1e-30"


def test_all_shipped_cases_pass():
    report = check(ROOT / "cases")
    assert report.passed
    assert {checked.case.place.source.path for checked in report.cases} == {*CASES, *(ROOT / "cases").rglob("*.md")}


def changed_entries(entry, typed):
    if isinstance(entry.value, bool):
        return [str(not entry.value)]
    if typed in ("undefined", "inf"):
        return ["0", "1e30", "-inf"]
    if entry.claims_rounding:
        places = len(typed.partition(".")[2])
        return [decimal_text(entry.value + step * entry.unit, places) for step in (-1, 1)]
    steps = [f"({typed}) + {TINY}", f"({typed}) - {TINY}"]
    return steps + ([decimal_text(entry.value + entry.unit, len(typed.partition(".")[2]))] if entry.unit else [])


def corruptions(claim, scope):
    statement, text = read_statement(claim, scope), claim.text
    if not statement.links:
        value = statement.quantity.value
        others = sorted(scope.sheet.given.labels - ({value} if isinstance(value, str) else set(value)))[:2] or ["other"]
        if isinstance(value, str):
            yield from others
        else:
            yield from (
                f"[{', '.join(labels)}]" for labels in (value[:-1], [*value, others[0]], [others[0], *value[1:]])
            )
    for reading in statement.readings if statement.links else ():
        for entry in entries_of(reading):
            start, end = entry.node.start, entry.node.end
            yield from (text[:start] + new + text[end:] for new in changed_entries(entry, text[start:end]))


@pytest.mark.parametrize("path", CASES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_every_corrupted_answer_fails(path):
    for case in find_cases([path]):
        domain = Domain(case)
        for claim in (claim for claim in case.claims if not claim.is_bound):
            texts = list(corruptions(claim, domain.reference))
            assert texts
            for text in texts:
                decision = decide(replace(claim, answer=Text(text, claim.place)), domain)
                assert decision.verdict in ("wrong", "inexact"), (claim.name, text)


def test_task_one_does_not_depend_on_how_its_repeats_are_written():
    (expanded, *_), (counted, *_) = (
        find_cases([path])
        for path in (
            ROOT / "tests/verdicts/textbook/task1-nested-cv.yaml",
            ROOT / "cases/textbook/task1-nested-cv.yaml",
        )
    )
    assert expanded.sheet({}).risk == counted.sheet({}).risk == Fraction(23, 96)
