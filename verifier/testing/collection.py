"""Case files, pages and records as pytest tests. They are the ones that `verifier check` finds."""

import os
from collections.abc import Iterator, Sequence
from fnmatch import fnmatch
from functools import cache
from pathlib import Path
from typing import Any

import click
import pytest

from verifier.explaining.cases import check_case
from verifier.explaining.language import ENGLISH
from verifier.explaining.results import CaseResult, Report
from verifier.messages import printable
from verifier.proofreading.documents import proofread_pages
from verifier.proofreading.findings import Relation
from verifier.reading.cases import Case, Claim
from verifier.reading.discovery import CASE_FILES, PAGES, Discovery, discover
from verifier.reading.source import SourceError
from verifier.reporting.api import check
from verifier.reporting.proofreading import relation_lines
from verifier.reporting.terminal import Terminal

_FOUND = pytest.StashKey[Discovery]()


def _found(config: pytest.Config) -> Discovery:
    if _FOUND not in config.stash:
        here = config.invocation_params.dir
        paths = [Path(os.path.normpath(here / argument.partition("::")[0])) for argument in config.args]
        found = discover(filter(Path.is_dir, paths), skip_others=True)
        named = discover(path for path in paths if path.is_file() and path.suffix.lower() in (*CASE_FILES, *PAGES))
        found.files |= named.files
        found.records += named.records
        config.stash[_FOUND] = found
    return config.stash[_FOUND]


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    found = _found(parent.config)
    return (
        CaseFile.from_parent(parent, path=file_path) if file_path in found.files or file_path in found.records else None
    )


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(session: pytest.Session, config: pytest.Config, items: list[pytest.Item]) -> None:
    """Add the cases in folders that pytest does not enter, such as `build`. Only `--ignore` keeps a case out."""
    found, seen = _found(config), {item.path for item in items}
    ignored = [Path(os.path.normpath(config.invocation_params.dir / path)) for path in config.getoption("ignore") or ()]
    patterns = [str(config.invocation_params.dir / pattern) for pattern in config.getoption("ignore_glob") or ()]
    for path in [*found.files, *found.records]:
        is_ignored = any(map(path.is_relative_to, ignored)) or any(fnmatch(str(path), glob) for glob in patterns)
        if path not in seen and not is_ignored:
            items += session.genitems(CaseFile.from_parent(session, path=path))
    kept = set(found.cases)
    items[:] = [item for item in items if not isinstance(item, ClaimTest) or item.case in kept]


def pytest_terminal_summary(terminalreporter: "pytest.TerminalReporter", config: pytest.Config) -> None:
    found = _found(config)
    sources = [case.tree.place.source for case in found.cases if isinstance(case, Case)]
    tables = {path.resolve() for source in sources for path in source.files}
    skipped = [path for path in found.skipped if path.suffix != ".py" and path.resolve() not in tables]
    if skipped:
        here = config.invocation_params.dir
        relative = [path.relative_to(here) if path.is_relative_to(here) else path for path in skipped]
        terminalreporter.write_line(
            click.unstyle(f"verifier: {Terminal(verbose=config.get_verbosity() > 0).skipped_line(relative)}")
        )


class CaseFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        if self.path in _found(self.config).records:
            yield RecordTest.from_parent(self, name="record")
        cases = _found(self.config).files.get(self.path, [])
        for number, case in enumerate(cases, 1):
            prefix = f"{number}:" if len(cases) > 1 else ""
            claims: Sequence[Claim | None] = case.claims if isinstance(case, Case) and case.claims else [None]
            for claim in claims:
                name = prefix + (printable(claim.name) if claim else "input")
                yield ClaimTest.from_parent(self, name=name, case=case, claim=claim)
        for page in filter(None, dict.fromkeys(case.place.source.page for case in cases if isinstance(case, Case))):
            for relation in proofread_pages([page]).failures:
                yield FalseArithmetic.from_parent(self, name=printable(relation.text), relation=relation)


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
            lines = list(Terminal().lines(Report([CaseResult(checked.case, [result], checked.read)])))
            pytest.fail(click.unstyle("\n".join(lines[:-2])), pytrace=False)

    def reportinfo(self) -> tuple[Path, int | None, str]:
        return self.path, self.claim.place.line - 1 if self.claim else 0, self.name


class FalseArithmetic(pytest.Item):
    """What proofreading found in the unmarked text of a page."""

    def __init__(self, *, relation: Relation, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.relation = relation

    def runtest(self) -> None:
        pytest.fail(click.unstyle("\n".join(relation_lines(self.relation, ENGLISH))), pytrace=False)

    def reportinfo(self) -> tuple[Path, int | None, str]:
        return self.path, self.relation.place.line - 1, self.name


class RecordTest(pytest.Item):
    def runtest(self) -> None:
        if not (report := check(self.path)).passed:
            lines = [*(printable(str(error)) for error in report.errors), *Terminal().lines(report)]
            pytest.fail(click.unstyle("\n".join(lines)), pytrace=False)

    def reportinfo(self) -> tuple[Path, int | None, str]:
        return self.path, 0, self.name
