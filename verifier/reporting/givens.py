"""The opening of a worked solution: what is given, and which conventions are used."""

from collections.abc import Iterator
from typing import Any

from verifier.checking.domain import Domain
from verifier.exact import Matrix
from verifier.explaining.closed_forms import range_condition
from verifier.reporting.document import Block, Bullets, Code, Grid, Heading, Line, Paragraph
from verifier.reporting.typesetting import Typesetter
from verifier.tables import Table
from verifier.tables.frames import is_table
from verifier.values.labels import folded
from verifier.worksheet import kinds

_MOST_ROWS, _ROWS_PER_GRID, _MOST_CHARACTERS = 48, 12, 400


def given_blocks(domain: Domain, setter: Typesetter) -> Iterator[Block]:
    case, given, words = domain.case, domain.reference.sheet.given, setter.words
    if case.about:
        yield Bullets([[f"{key}{words(': ')}{text}"] for key, text in case.about.items()])
    yield Heading(2, [words("Given")])
    if case.ranges:
        ranges = [range_condition(name, extent) for name, extent in case.ranges.items()]
        yield Paragraph([words("For all values with "), *setter.condition(ranges), words(".")])
    items: list[Line] = []
    grids: list[Block] = []
    for name, raw in given.raw.items():
        value = given.known[name]
        term = words.term(f"input {name}") if case.base else ""
        heading: Line = [term and f"{term} ", Code(name), words(": ")]
        if isinstance(value, Matrix) and not case.ranges and setter.is_mathematical(value):
            items.append([*heading, *setter.line(value)])
            continue
        if not isinstance(value, Table):
            text = flow_text(raw)
            is_long = len(text) > _MOST_CHARACTERS and not setter.full
            items.append([*heading, f"{text[:_MOST_CHARACTERS]} ..." if is_long else text])
            continue
        items.append([*heading, words("a table of {0} rows", f"{len(value):,}")])
        if value.is_file:
            items[-1] = [*items[-1], words(", from "), value.origin.file if isinstance(raw, Table) else flow_text(raw)]
        if len(value) <= _MOST_ROWS:
            grids += _table_grids(name, value, raw if isinstance(raw, dict) and not value.is_file else value.columns)
    yield Bullets(items)
    yield from grids
    conventions = [
        span
        for name, field in given.fields.items()
        if name in given.was_read and not given.has(name)
        for span in (", ", Code(f"{name}: {flow_text(field.default)}"))
    ]
    if conventions:
        yield Paragraph([words("By default: "), *conventions[1:], words(".")])


def _table_grids(name: str, table: Table, columns: dict[Any, Any]) -> Iterator[Grid]:
    """The table on its side, as a textbook prints a few records."""
    count = len(next(iter(columns.values())))
    for start in range(0, count, _ROWS_PER_GRID):
        rows = range(count)[start : start + _ROWS_PER_GRID]
        body: list[list[Line]] = [
            [[str(header)], *([str(cells[row])] for row in rows)]
            for header, cells in columns.items()
            if folded(header) in {*table.used, *table.time_columns}
        ]
        yield Grid([[[Code(name)], *([str(row + 1)] for row in rows)], *body])


def flow_text(raw: Any) -> str:
    if isinstance(raw, dict):
        return "{" + ", ".join(f"{key}: {flow_text(value)}" for key, value in raw.items()) + "}"
    if is_table(raw) and not isinstance(raw, list):
        return flow_text(raw.to_list()) if hasattr(raw, "to_list") else "..."
    return f"[{', '.join(map(flow_text, kinds.entries(raw)))}]" if kinds.is_list(raw) else str(raw)
