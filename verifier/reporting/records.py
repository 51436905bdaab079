"""Result records: what an evaluation rested on and what it found, in a form that can be recomputed."""

import json
import os
import platform
import re
from collections.abc import Iterator, Sequence
from importlib.metadata import version
from itertools import count
from pathlib import Path
from typing import Any

from verifier import __version__
from verifier.checking.cases import check_found
from verifier.checking.verdicts import Audit, CaseResult, Report
from verifier.exact import limits
from verifier.exact.text import is_vector
from verifier.reading.discovery import discover, location
from verifier.reading.source import SourceError, file_bytes, fingerprint
from verifier.reporting import machine
from verifier.reporting.values import Solved, solve_all, valid_domain
from verifier.tables import Table
from verifier.tables.formats import unique_keys
from verifier.values.errors import shown
from verifier.worksheet.names import quantity_names

FORMAT, VERSION = "verifier-record", 1

# For each heading of the record, the quantities of any problem that belong under it.
_HEADINGS = {
    "independent_entities": r"entities|independent_entities",
    "sample_sizes": r"rows|(shift\.)?(class_sizes|target_size)|sample\.(size|effective_size)|bin_size",
    "indices": r"(fold\[.*|final.*)\.(test|base|calibration)|origins\[.*\]\.(trained_on|label_window)|last_trainable",
    "fits": r"(final\.)?count\..*|total_fits|fits|(.*\.)?selected",
    "out_of_sample": r"fold\[\d+\]\.(prediction|entity_prediction|losses)|origins\[.*\]\.(forecast|actual)",
    "source_covers_target": r"covered|(shift\.)?(identifiable|feasible)|infinite_mass|infinite_probability",
    "weights": r"(estimated\.)?weights|prior_factor|inclusion",
    "sensitivity": r"(shift\.)?(sensitivity|sigma_min|confidence_range|risk_range)|perturbed\.(change|bound)"
    r"|estimated\.(bias_bound|total_variation)|largest_finite_weight|total_variation|mean_range|training_overlap",
}
# And the inputs that say the same, where `about` does not.
_INPUTS = {
    "loss": ("loss", "cost"),
    "weights_source": ("weights", "target_share", "test_weight", "label_weights", "repair", "weighting"),
}
_ABOUT = {
    "population": ("population",),
    "loss": ("loss",),
    "seeds": ("seed", "seeds", "random seed", "random_seed"),
    "shift_assumption": ("assumption", "shift assumption", "shift_assumption"),
    "weights_source": ("weights", "source of the weights", "weights_source"),
}


def make_record(report: Report, paths: Sequence[Path], home: Path) -> dict[str, Any]:
    """File names are relative to `home`, the record's folder, so that the two can move together."""

    def relative(path: Path) -> str:
        return Path(os.path.relpath(path, home.resolve())).as_posix()

    sources = [source for c in report.cases for source in (c.case.place.source, c.case.tree.place.source)]
    files = {path: data for source in sources for path, data in source.files.items()}
    inputs = {relative(path.resolve()): fingerprint(data) for path, data in files.items()}
    libraries = {name: version(name) for name in ("sympy", "python-flint")}
    return {
        "format": FORMAT,
        "version": VERSION,
        "versions": {"verifier": __version__, "python": platform.python_version(), **libraries},
        "paths": [relative(location(path)) for path in paths],
        "sha256": dict(sorted(inputs.items())),
        "passed": report.passed,
        "cases": [
            _case_record(checked) | {"file": relative(checked.case.place.source.path.resolve())}
            for checked in report.cases
        ],
    }


def _case_record(checked: CaseResult) -> dict[str, Any]:
    case, domain = checked.case, valid_domain(checked.case)
    record, sheet = machine.case_heading(case), domain.reference.sheet
    about = {key.casefold(): text for key, text in case.about.items()}
    for heading, keys in _ABOUT.items():
        record[heading] = next((about[key] for key in keys if key in about), None)
    typed = {name: field.default for name, field in sheet.given.fields.items() if field.default is not None}
    typed |= {name.casefold(): raw for name, raw in case.given.items()}
    for heading, names in _INPUTS.items():
        record[heading] = record[heading] or {name: typed[name] for name in names if name in typed} or None
    record["unchecked_assumptions"] = list(case.kind.assumptions)
    record["conventions"] = {name: str(typed[name]) for name, f in sheet.given.fields.items() if f.default is not None}
    tables = {name: table for name, table in sheet.given.known.items() if isinstance(table, Table)}
    record["tables"] = {name: {"records": sum(t.counts), "columns": list(t.used)} for name, t in tables.items()} or None
    names = tuple(quantity_names(sheet))
    for heading, pattern in _HEADINGS.items():
        found = solve_all(domain, [name for name in names if re.fullmatch(pattern, name)])
        record[heading] = {solved.name: _labelled(solved) for solved in found} or None
    keys = ("name", "stated", "actual", "verdict")
    return record | {"claims": [{key: machine.claim_data(result)[key] for key in keys} for result in checked.results]}


def _labelled(solved: Solved) -> Any:
    if isinstance(solved.value, range) and solved.value:
        return {"first": str(solved.value[0]), "last": str(solved.value[-1])}
    value, quantity = machine.encoded(solved.value), solved.quantity
    if quantity and quantity.axes and is_vector(value) and len(value) == len(quantity.labels):
        return dict(zip(quantity.labels, value, strict=True))
    return value


def audit(path: Path) -> tuple[Audit, Report]:
    """What has changed since the record was written, and the report on its cases as they are now."""
    stored = read_record(path)
    paths = [path.parent / name for name in stored["paths"]]
    report = check_found(discover(paths, with_records=False))
    fresh = json.loads(machine.dumps(make_record(report, paths, path.parent)))
    notes = list(_differences(stored.pop("versions", None), fresh.pop("versions"), "versions"))
    return Audit(path, list(_differences(stored, fresh, "")), notes), report


def read_record(path: Path) -> dict[str, Any]:
    data = file_bytes(path, limits.TABLE_BYTES)
    try:
        stored = json.loads(data, object_pairs_hook=unique_keys)
    except (ValueError, RecursionError) as error:
        reason = getattr(error, "msg", error)
        raise SourceError(path, getattr(error, "lineno", None), f"is no result record or case: {reason}") from None
    if not isinstance(stored, dict) or stored.get("format") != FORMAT:
        raise SourceError(path, None, "is not a result record; `verifier check --record FILE` writes one")
    if stored.get("version") != VERSION:
        raise SourceError(path, None, f"has format version {stored.get('version')}; this verifier reads {VERSION}")
    if not isinstance(paths := stored.get("paths"), list) or not paths or not all(isinstance(p, str) for p in paths):
        raise SourceError(path, None, "paths needs to list the files that were checked")
    return stored


def _differences(old: Any, new: Any, where: str) -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in old | new:
            yield from _differences(old.get(key), new.get(key), f"{where} > {key}" if where else key)
    elif isinstance(old, list) and isinstance(new, list) and any(isinstance(entry, dict) for entry in old + new):
        yield from _differences(_by_name(old), _by_name(new), where)
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        yield from _differences(dict(enumerate(old, 1)), dict(enumerate(new, 1)), where)
    elif old != new:
        if where.startswith("sha256 > "):
            change = "is no longer read" if new is None else "is a new input" if old is None else "has changed"
            yield f"the file {where.removeprefix('sha256 > ')} {change}"
        else:
            yield f"{where}: was {_brief(old)}, and is now {_brief(new)}"


def _by_name(entries: list[Any]) -> dict[str, Any]:
    """Cases by file and title, and claims by name, so that removing one does not hide changes in the others."""
    named: dict[str, Any] = {}
    for entry in entries:
        fields = entry if isinstance(entry, dict) else {}
        name = ": ".join(str(fields[key]) for key in ("file", "title", "name") if fields.get(key))
        named[next(key for i in count(1) if (key := name if i == 1 else f"{name} ({i})") not in named)] = entry
    return named


def _brief(value: Any) -> str:
    return "absent" if value is None else "present" if isinstance(value, dict) else shown(value)
