"""Result records: what an evaluation rested on and what it found, in a form that can be recomputed."""

import json
import os
import platform
import re
from collections.abc import Iterable, Iterator, Sequence
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import Any

from verifier.exact import is_vector, limits
from verifier.explaining.cases import check_found
from verifier.explaining.results import Audit, CaseResult, Report
from verifier.expressions import plain
from verifier.messages import Message
from verifier.reading.discovery import discover, location
from verifier.reading.source import SourceError, file_bytes, fingerprint, has_fingerprint
from verifier.reporting import machine
from verifier.reporting.earlier_wording import REWORDED
from verifier.reporting.output import write_files
from verifier.reporting.values import Solved, solved_quantities, valid_domain
from verifier.tables import Table
from verifier.tables.formats import unique_keys
from verifier.values.errors import shown
from verifier.version import __version__
from verifier.worksheet.names import quantity_names

FORMAT, VERSION = "verifier-record", 1

# The headings of a record under which a problem's `recorded` may list inputs, and then quantities.
_OF_INPUTS = ("loss", "weights_source")
_OF_QUANTITIES = "independent_entities sample_sizes indices fits out_of_sample source_covers_target weights sensitivity"
# For each heading of a record, the keys of a case's `about` that may fill it.
_ABOUT = {
    "population": ("population",),
    "loss": ("loss",),
    "seeds": ("seed", "seeds", "random seed", "random_seed"),
    "shift_assumption": ("assumption", "shift assumption", "shift_assumption"),
    "weights_source": ("weights", "source of the weights", "weights_source"),
}


def make_record(report: Report, paths: Sequence[Path], home: Path) -> dict[str, object]:
    """File names are relative to `home`, the record's folder, so that the two can move together."""
    inputs = {name: fingerprint(data) for name, data in _files_read(report, home).items()}
    libraries = {name: version(name) for name in ("sympy", "python-flint")}
    return {
        "format": FORMAT,
        "version": VERSION,
        "versions": {"verifier": __version__, "python": platform.python_version(), **libraries},
        "paths": [_relative(location(path), home) for path in paths],
        "sha256": dict(sorted(inputs.items())),
        "passed": report.passed,
        "cases": [
            _case_record(checked) | {"file": _relative(checked.case.place.source.path.resolve(), home)}
            for checked in report.cases
        ],
    }


def _relative(path: Path, home: Path) -> str:
    return Path(os.path.relpath(path, home.resolve())).as_posix()


def _files_read(report: Report, home: Path) -> dict[str, bytes]:
    files = {path: data for checked in report.cases for path, data in checked.case.files.items()}
    return {_relative(path.resolve(), home): data for path, data in files.items()}


def write_record(report: Report, paths: Sequence[Path], path: Path) -> None:
    require_replaceable(path)
    write_files({path: machine.dumps(make_record(report, paths, path.parent)).encode()})


def require_replaceable(path: Path) -> dict[str, Any]:
    """Refuse a path that holds anything but a record. Gives the record that is there, or an empty mapping."""
    if path.suffix.lower() != ".json":
        raise SourceError(path, None, "a record needs a name that ends in .json")
    return read_record(path) if path.exists() and path.stat().st_size else {}


def require_own(path: Path, beside: Iterable[Path]) -> None:
    """A file beside a record may be replaced only if it is still as that record describes it."""
    known = require_replaceable(path).get("sha256", {})
    for file in filter(Path.exists, beside):
        if not has_fingerprint(file_bytes(file, limits.TABLE_BYTES), known.get(file.name)):
            raise SourceError(file, None, "is there already, and would be lost; choose another name for the record")


def _case_record(checked: CaseResult) -> dict[str, object]:
    case, domain = checked.case, valid_domain(checked.case)
    record, sheet = machine.case_heading(case), domain.reference.sheet
    about = {key.casefold(): text for key, text in case.about.items()}
    for heading, keys in _ABOUT.items():
        record[heading] = next((about[key] for key in keys if key in about), None)
    typed = {name: field.default for name, field in sheet.given.fields.items() if field.default is not None}
    typed |= sheet.given.raw

    def under(heading: str, names: Iterable[str]) -> list[str]:
        return [name for name in names if re.fullmatch(sheet.recorded.get(heading, ""), name)]

    for heading in _OF_INPUTS:
        record[heading] = record[heading] or {name: typed[name] for name in under(heading, typed)} or None
    record["unchecked_assumptions"] = [*sheet.assumptions, *sheet.unseen()]
    record["conventions"] = {name: str(typed[name]) for name, f in sheet.given.fields.items() if f.default is not None}
    tables = {name: table for name, table in sheet.given.known.items() if isinstance(table, Table)}
    record["tables"] = {name: {"records": sum(t.counts), "columns": list(t.used)} for name, t in tables.items()} or None
    names = tuple(quantity_names(sheet))
    for heading in _OF_QUANTITIES.split():
        found = solved_quantities(domain, under(heading, names))
        record[heading] = {solved.name: _labelled(solved) for solved in found} or None
    if definitions := {name: plain(step.trees.as_typed) for name, step in sheet.steps.items() if step.trees}:
        record["definitions"] = definitions
    keys = ("name", "stated", "actual", "verdict")
    # The bounds of a case that a page points to count towards `passed`, but are no claims of that page.
    results = (result for result in checked.results if not (case.shown_at and result.claim.is_bound))
    return record | {"claims": [{key: machine.claim_data(result)[key] for key in keys} for result in results]}


def _labelled(solved: Solved) -> object:
    if isinstance(solved.value, range) and solved.value:
        return {"first": str(solved.value[0]), "last": str(solved.value[-1])}
    value, quantity = machine.encoded(solved.value), solved.quantity
    if quantity and is_vector(value) and quantity.is_labelled and len(value) == len(quantity.labels):
        return dict(zip(quantity.labels, value, strict=True))
    return value


def audit(path: Path) -> tuple[Audit, Report]:
    """What has changed since the record was written, and the report on its cases as they are now."""
    stored = read_record(path)
    paths = [path.parent / name for name in stored["paths"]]
    report = check_found(discover(paths, with_records=False))
    fresh = json.loads(machine.dumps(make_record(report, paths, path.parent)))
    if isinstance(known := stored.get("sha256"), dict):
        for name, data in _files_read(report, path.parent).items():
            if known.get(name) != fresh["sha256"][name] and has_fingerprint(data, known.get(name)):
                fresh["sha256"][name] = known[name]
    notes = list(_differences(stored.pop("versions", None), fresh.pop("versions"), "versions"))
    return Audit(path, list(_differences(stored, fresh, "")), notes), report


def read_record(path: Path) -> dict[str, Any]:
    data = file_bytes(path, limits.TABLE_BYTES)
    try:
        stored = json.loads(data, object_pairs_hook=unique_keys)
    except (ValueError, RecursionError) as error:
        line, reason = (error.lineno, error.msg) if isinstance(error, json.JSONDecodeError) else (None, error)
        raise SourceError(path, line, Message("is no result record or case: {0}", reason)) from None
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise SourceError(path, None, "is not a result record; `verifier check --record FILE` writes one")
    if stored.get("version") != VERSION:
        raise SourceError(
            path, None, Message("has format version {0}; this verifier reads {1}", stored.get("version"), VERSION)
        )
    if not isinstance(paths := stored.get("paths"), list) or not paths or not all(isinstance(p, str) for p in paths):
        raise SourceError(path, None, "paths needs to list the files that were checked")
    return stored


def _differences(old: object, new: object, where: str) -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _differences(old.get(key), new.get(key), f"{where} > {key}" if where else key)
    elif isinstance(old, list) and isinstance(new, list) and any(isinstance(entry, dict) for entry in old + new):
        yield from _differences(_by_name(old), _by_name(new), where)
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        if where.endswith(" > columns"):  # The order in which they were read means nothing.
            old, new = sorted(old, key=str), sorted(new, key=str)
        yield from _differences(dict(enumerate(old, 1)), dict(enumerate(new, 1)), where)
    elif old != new and where.startswith("sha256 > "):
        yield Message("the file {0} {1}", where.removeprefix("sha256 > "), _change_of_file(old, new))
    elif where.endswith(" > stated") and isinstance(old, str) and isinstance(new, str) and old.split() == new.split():
        return  # A record of 0.2.0 has the blank space around a displayed formula.
    elif " > unchecked_assumptions > " in where and isinstance(old, str) and REWORDED.get(old, old) == new:
        return
    elif old != new:
        yield Message("{0}: was {1}, and is now {2}", where, _brief(old), _brief(new))


def _change_of_file(old: object, new: object) -> Message:
    if new is None:
        return Message("is no longer read")
    return Message("is a new input") if old is None else Message("has changed")


def _by_name(entries: list[object]) -> dict[str, object]:
    """Cases by file and title, and claims by name, so that removing one does not hide changes in the others."""
    named: dict[str, object] = {}
    for entry in entries:
        fields = entry if isinstance(entry, dict) else {}
        name = ": ".join(str(fields[key]) for key in ("file", "title", "name") if fields.get(key))
        named[next(key for i in count(1) if (key := name if i == 1 else f"{name} ({i})") not in named)] = entry
    return named


def _brief(value: object) -> str:
    return Message("absent") if value is None else Message("present") if isinstance(value, dict) else shown(value)
