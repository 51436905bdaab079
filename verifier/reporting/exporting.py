"""Cases that were given in Python, as files that a record can point to."""

import csv
import io
import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from verifier.exact import rational
from verifier.expressions import label_text
from verifier.reading.cases import Case
from verifier.tables import Table
from verifier.values import kinds
from verifier.values.labels import is_truth_value


def case_files(cases: Sequence[Case], path: Path) -> dict[Path, bytes]:
    """The cases as one YAML file at this path, and beside it a CSV file for each table."""
    files: dict[Path, bytes] = {}
    documents = []
    for case in cases:
        given, tables = {}, case.sheet({}).given.tables if not case.ranges else {}
        for name, raw in case.typed_inputs.items():
            if table := tables.get(name, tables.get(str(name).casefold())):
                files[file := path.with_suffix(f".{len(files) + 1}.csv")] = _csv(table)
                roles = {role: role for role in (*table.used, *table.time_columns)}
                given[name] = {"file": file.name, "columns": roles, "header": 1, "footer": 0}
            elif raw is not None:
                given[name] = raw
        keys = case.keys | {"given": given} | ({"problem": case.problem} if case.base else {})
        documents.append(json.dumps(_plain(keys), indent=1, ensure_ascii=False))  # JSON is YAML
    return files | {path: ("\n---\n".join(documents) + "\n").encode()}


def _csv(table: Table) -> bytes:
    """The columns that were used, as they were read."""
    columns = {name: table.cells(name) for name in table.time_columns} | table.used
    writer = csv.writer(text := io.StringIO(), lineterminator="\n")
    writer.writerows([columns, *zip(*(map(_plain, cells) for cells in columns.values()), strict=True)])
    return text.getvalue().encode()


def _plain(value: object) -> object:
    if isinstance(value, Mapping):
        return {_plain(key): _plain(entry) for key, entry in value.items() if entry is not None}
    if kinds.is_list(value):
        return list(map(_plain, kinds.entries(value)))
    if isinstance(value, str) or is_truth_value(value) or value is None:
        return "unknown" if value is None else str(value)
    try:
        return label_text(rational(value))
    except ValueError:
        return str(value)
