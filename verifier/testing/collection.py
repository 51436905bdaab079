"""Case files and pages as pytest tests."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import click
import pytest

from verifier.checking.cases import check_case
from verifier.checking.verdicts import CaseResult, Report
from verifier.reading.cases import Case, Claim
from verifier.reading.files import CASE_FILES, PAGES, cases_if_any, without_referenced
from verifier.reading.source import SourceError
from verifier.reporting.terminal import printable, report_lines


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if file_path.suffix.lower() in (*CASE_FILES, *PAGES):
        return CaseFile.from_parent(parent, path=file_path)
    return None


class CaseFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        cases = cases_if_any(self.path, is_named=self.session.isinitpath(self.path))
        for number, case in enumerate(cases, 1):
            prefix = f"{number}:" if len(cases) > 1 else ""
            for claim in getattr(case, "claims", None) or [None]:
                name = prefix + (printable(claim.name) if claim else "input")
                yield ClaimTest.from_parent(self, name=name, case=case, claim=claim)


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    kept = set(without_referenced([item.case for item in items if isinstance(item, ClaimTest)]))
    items[:] = [item for item in items if not isinstance(item, ClaimTest) or item.case in kept]


@cache
def _checked(case: Case | SourceError) -> CaseResult | SourceError:
    try:
        return case if isinstance(case, SourceError) else check_case(case)
    except SourceError as error:
        return error


class ClaimTest(pytest.Item):
    def __init__(self, *, case: Case | SourceError, claim: Claim | None, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.case, self.claim = case, claim

    def runtest(self) -> None:
        if isinstance(checked := _checked(self.case), SourceError):
            pytest.fail(printable(str(checked)), pytrace=False)
        (result,) = (result for result in checked.results if result.claim is self.claim)
        if not result.verdict.passes:
            lines = list(report_lines(Report([CaseResult(checked.case, [result])])))
            pytest.fail(click.unstyle("\n".join(lines[:-2])), pytrace=False)

    def reportinfo(self) -> tuple[Path, int | None, str]:
        return self.path, self.claim.place.line - 1 if self.claim else 0, self.name
