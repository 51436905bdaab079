"""`verifier check`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from verifier.cli.console import PATH, complain, progress

if TYPE_CHECKING:
    from verifier.checking.verdicts import Report
    from verifier.reporting.records import Audit


@click.command()
@click.argument("paths", nargs=-1, required=True, type=PATH)
@click.option("--json", "as_json", is_flag=True, help="Print one JSON object, for machines.")
@click.option("-v", "--verbose", is_flag=True, help="List the passing claims of long reports too.")
@click.option("--full", is_flag=True, help="Print every digit and every entry of long values.")
@click.option("--record", type=PATH, metavar="FILE.json", help="Also write a result record.")
def check(paths: tuple[Path, ...], as_json: bool, verbose: bool, full: bool, record: Path | None) -> None:
    """Give each claim in case files, pages or folders a verdict.

    A result record (.json) is recomputed, and whatever has changed is named.
    """
    from verifier.checking.cases import check_all
    from verifier.reading.files import find_cases
    from verifier.reporting import machine, terminal

    stored = [path for path in paths if path.suffix.lower() == ".json"]
    if record and (stored or record.suffix.lower() != ".json"):
        raise click.UsageError("--record needs a name that ends in .json, and case files or pages to check")
    with progress("Reading") as show:
        cases = find_cases(path for path in paths if path not in stored)
        report = check_all(cases, lambda case: show(f"Checking {case.place.source.path}:{case.place.line}"))
        audits = _audits(stored, report)
        if record and not report.errors:
            _write_record(report, paths, record)
        has_changed = any(audit.changes for audit in audits)
        if as_json:
            data = machine.report_data(report, full=full) | {"passed": report.passed and not has_changed}
            changes = [{"file": str(a.path), "changes": a.changes, "notes": a.notes} for a in audits]
            lines = [machine.dumps(data | ({"records": changes} if stored else {})).rstrip()]
        else:
            lines = list(terminal.report_lines(report, verbose=verbose, full=full))
            lines += [line for audit in audits for line in terminal.audit_lines(audit.path, audit.changes, audit.notes)]
    for error in report.errors:
        complain(error)
    for line in lines:
        click.echo(line)
    raise SystemExit(max(report.exit_status, int(has_changed)))


def _audits(paths: list[Path], report: "Report") -> list["Audit"]:
    """Recompute each record, and add what it checks to the report."""
    from verifier.reading.source import SourceError

    audits = []
    for path in paths:
        from verifier.reporting.records import audit

        try:
            audits.append(audit(path))
        except SourceError as error:
            report.errors.append(error)
        else:
            report.cases += audits[-1].report.cases
            report.errors += audits[-1].report.errors
    return audits


def _write_record(report: "Report", paths: tuple[Path, ...], record: Path) -> None:
    from verifier.reporting import machine, output, records

    if record.exists() and record.stat().st_size:
        records.read_record(record)  # so that only a record is ever replaced
    output.write_files({record: machine.dumps(records.make_record(report, paths, record.parent)).encode()})
