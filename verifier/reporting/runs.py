"""One run of `check`: the cases that some paths hold, and the records among them."""

from collections.abc import Callable, Iterable
from pathlib import Path

from verifier.explaining.cases import check_found
from verifier.explaining.results import CaseResult, Report
from verifier.reading.cases import Case
from verifier.reading.discovery import discover, location
from verifier.reading.source import SourceError


def check_paths(
    paths: Iterable[Path], on_start: Callable[[Case], None] = lambda _: None, *, with_records: bool = True
) -> Report:
    found = discover(paths, with_records=with_records)
    report = check_found(found, on_start)
    for path in found.records:
        from verifier.reporting.records import audit

        try:
            record, recomputed = audit(path)
        except SourceError as error:
            report.errors.append(error)
            continue
        known = set(map(_where, report.cases))
        report.records.append(record)
        report.cases += [checked for checked in recomputed.cases if _where(checked) not in known]
        report.errors += [error for error in recomputed.errors if str(error) not in map(str, report.errors)]
    return report


def _where(checked: CaseResult) -> tuple[Path, int]:
    return location(checked.case.place.source.path), checked.case.place.start
