"""Checking from Python."""

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from click import unstyle

from verifier.explaining.cases import check_all
from verifier.explaining.results import Report
from verifier.messages import Message, printable
from verifier.reading.mappings import PYTHON, read_mapping
from verifier.reporting.runs import check_paths
from verifier.reporting.terminal import Terminal
from verifier.worksheet import InputError
from verifier.worksheet.problem import AnyProblem


class Checked(Report):
    """A report that prints as the command would, and shows as a table in Jupyter."""

    paths: tuple[Path, ...] = ()

    def __repr__(self) -> str:
        return unstyle("\n".join([*Terminal().lines(self), *(f"error: {printable(str(e))}" for e in self.errors)]))

    def _repr_html_(self) -> str:
        from verifier.reporting.notebooks import report_html

        return report_html(self)

    def raise_if_failed(self) -> None:
        """Raises `InputError` for bad input or nothing to check, and `AssertionError` for a claim that fails."""
        __tracebackhide__ = True
        if not self.passed:
            raise (InputError if self.exit_status == 2 else AssertionError)(repr(self) or "nothing to check")

    def write_record(self, path: str | Path) -> None:
        """Write a result record. Cases that were given in Python are saved beside it, so it can be recomputed."""
        from verifier.reporting import exporting, output, records

        record, paths = Path(path), self.paths
        if self.exit_status == 2:
            self.raise_if_failed()
        records.require_replaceable(record)
        if from_python := [checked for checked in self.cases if checked.case.place.source.path == PYTHON]:
            case_file = record.with_suffix(".case.yaml")
            files = exporting.case_files([checked.case for checked in from_python], case_file)
            records.require_own(record, files)
            with TemporaryDirectory() as folder:
                output.write_files({Path(folder, file.name): data for file, data in files.items()})
                _require_same(Report(from_python), check_paths([Path(folder, case_file.name)]))
            output.write_files(files)
            paths += (case_file,)
        records.write_record(check_paths(paths, with_records=False), paths, record)


def _require_same(report: Report, saved: Report) -> None:
    from verifier.reporting.machine import claim_data

    def outcomes(of: Report) -> list[object]:
        claims = (claim_data(result) for case in of.cases for result in case.results)
        return [(claim["verdict"], claim["actual"]) for claim in claims]

    if saved.errors or outcomes(saved) != outcomes(report):
        reason = saved.errors[0].message if saved.errors else Message("the results differ")
        raise InputError(Message("this case cannot be saved as a file, so it can have no record: {0}", reason))


def check(*cases: str | Path | Mapping[str, object]) -> Checked:
    """Check every claim in some files and folders, and in mappings that have the keys of a case file.

    >>> check({"given": {"p": 0.1}, "define": {"odds": "p/(1 - p)"}, "stated": {"odds": "1/9"}}).passed
    True
    """
    paths = tuple(Path(case) for case in cases if not isinstance(case, Mapping))
    report = Checked(**vars(check_paths(paths)))
    from_python = check_all(read_mapping(case) for case in cases if isinstance(case, Mapping))
    report.paths = paths
    report.cases += from_python.cases
    report.errors += from_python.errors
    return report


def check_sheet(sheet: AnyProblem, keys: Mapping[str, object]) -> Checked:
    if sheet.path or sheet.run.mistake or sheet.run.overrides:
        raise InputError("only a whole problem can be checked; name the part there, as in mistake[...].risk")
    if taken := keys.keys() & {"problem", "given"}:
        raise InputError("the worksheet has its own; use verifier.check for a whole case", taken.pop())
    return Checked(**vars(check_all([read_mapping(keys, sheet)])))
