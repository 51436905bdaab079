"""The table of verdicts that a person reads."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import groupby
from pathlib import Path
from typing import Any

from click import style
from rich.cells import cell_len

from verifier.checking.verdicts import Audit, CaseResult, Report, Result, Verdict
from verifier.exact.limits import Undecided
from verifier.exact.text import LONG_BITS, decimal_places, is_long, label_text, significant_text, value_text

SHORT_REPORT = 40
"""With more claims than this, only those that fail are listed."""

_WIDEST_CELL = 64
_COLOURS = {Verdict.WRONG: "red", Verdict.UNREADABLE: "red"}


def printable(text: str) -> str:
    """Users' text with nothing in it that a terminal would obey."""
    hidden = "[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
    return re.sub(hidden, lambda match: " " if match[0] in "\n\r\t" else ascii(match[0])[1:-1], text)


def aligned(rows: Sequence[Sequence[str]]) -> list[list[str]]:
    """The cells padded to the width of their column. An unusually long cell overflows alone."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [
        max((width for width in map(cell_len, column) if width <= _WIDEST_CELL or i == 0), default=0)
        for i, column in enumerate(zip(*cells, strict=True))
    ]
    return [[cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)] for row in cells]


def with_decimal(value: Any, *, full: bool = False) -> str:
    """A value, and beside a fraction its decimal."""
    try:
        text = value_text(value, most=None if full else 8, bits=None if full else LONG_BITS)
    except Undecided:
        return "undecided"
    if not isinstance(value, Fraction) or value.denominator == 1 or is_long(value):
        return text
    places = decimal_places(value)
    return (
        f"{text} = {label_text(value)}"
        if places is not None and places <= 6
        else f"{text} ≈ {significant_text(value, 4)}"
    )


def report_lines(report: Report, *, verbose: bool = False, full: bool = False) -> Iterator[str]:
    results = [result for case in report.cases for result in case.results]
    show_all = verbose or len(results) <= SHORT_REPORT
    for path, group in groupby(report.cases, key=lambda checked: checked.case.place.source.path):
        cases = list(group)
        if not show_all and all(checked.passed for checked in cases):
            count = sum(len(checked.results) for checked in cases)
            held = f"{counted(count, 'claim')} in {counted(len(cases), 'case')}"
            yield f"{style('✓', fg='green')} {printable(str(path))}: {held}"
            yield from dict.fromkeys(line for checked in cases for line in _read_lines(checked))
            continue
        for checked in cases:
            if show_all or not checked.passed:
                yield from _case_lines(checked, show_all or len(checked.results) <= 12, full)
            else:
                yield from _read_lines(checked)
    if report.skipped:
        yield skipped_line(report.skipped, verbose)
    if report.cases:
        yield _summary(report, results)
    for audit in report.records:
        yield from _audit_lines(audit)


def skipped_line(paths: Sequence[Path], verbose: bool) -> str:
    names = [f"{path}{'/' * path.is_dir()}" for path in paths]
    return style(printable(f"Passed over: {_some(names, verbose)}."), dim=True)


def _some(names: Sequence[str], in_full: bool = False) -> str:
    if in_full or len(names) <= 6:
        return ", ".join(names)
    return f"{', '.join(names[:5])} and {len(names) - 5:,} more"


_LEFT_OUT = {"title": "above the header", "footer": "in the footer", "where": "by `where`", "count": "with count 0"}


def _read_lines(checked: CaseResult) -> Iterator[str]:
    """A table that is typed into the case speaks for itself, unless some of it went unused."""
    for name, table in checked.read.items():
        if table.file or table.ignored:
            form = f"sheet {table.sheet}" if table.sheet else table.encoding
            source = f"{table.file}{f' ({form})' if form else ''}" if table.file else name
            parts = [f"read {source}: {counted(table.rows, 'row')}"]
            parts += [f"{count:,} left out {_LEFT_OUT[reason]}" for reason, count in table.left_out.items()]
            parts += [f"used {_some(table.used)}", *([f"ignored {_some(table.ignored)}"] if table.ignored else [])]
            yield style(printable(f"  {'; '.join(parts)}"), dim=True)


def _case_lines(checked: CaseResult, show_all: bool, full: bool) -> Iterator[str]:
    case = checked.case
    yield style(printable(case.title or case.problem), bold=True) + (case.title and f" ({case.problem})")
    yield from (style(printable(f"  {key}: {text}"), dim=True) for key, text in case.about.items())
    yield from _read_lines(checked)
    if (first := checked.first_wrong) and len(checked.results) > 1:
        lead = f"  First wrong step: {style(printable(first.claim.name), bold=True)}, on line {first.claim.place.line}."
        rounded = printable(" and ".join(first.follows_from))
        yield f"{lead} It goes on from the rounded {rounded}." if rounded else lead
    shown = [result for result in checked.results if show_all or not result.verdict.passes]
    if first:
        shown.sort(key=lambda result: result.order)
    stated = [result for result in shown if not result.claim.is_bound]
    yield from _table(stated, ("quantity", "stated", "true"), [_answer_cells(result, full) for result in stated])
    bounds = [result for result in shown if result.claim.is_bound]
    yield from _table(bounds, ("bound", "values", "slack"), [_bound_cells(result) for result in bounds])
    if len(shown) < len(checked.results):
        yield style(f"  Not listed: {counted(len(checked.results) - len(shown), 'passing claim')}.", dim=True)
    yield ""


def _answer_cells(result: Result, full: bool) -> tuple[str, ...]:
    actual = "" if result.actual is None else with_decimal(result.actual, full=full)
    return result.claim.name, _shortened(result.claim.text.strip(), full), actual


def _bound_cells(result: Result) -> tuple[str, ...]:
    is_tight = result.attained and result.slack == "0"
    return _shortened(result.claim.text, False), result.actual or "", "0, attained" if is_tight else result.slack or ""


def _shortened(text: str, full: bool) -> str:
    return text if full or len(text) <= 120 else text[:117] + "..."


def _table(results: Sequence[Result], titles: Sequence[str], cells: Sequence[Sequence[str]]) -> Iterator[str]:
    if not results:
        return
    places = [f"{result.claim.place.source.path}:{result.claim.place.line}" for result in results]
    verdicts = [f"{'✓' if result.verdict.passes else '✗'} {result.verdict}" for result in results]
    head, *rows = aligned(
        [("where", "verdict", *titles), *((*row[:2], *row[2]) for row in zip(places, verdicts, cells, strict=True))]
    )
    yield style(f"  {'  '.join(head)}".rstrip(), dim=True)
    for result, (place, verdict, *rest) in zip(results, rows, strict=True):
        colour = "green" if result.verdict.passes else _COLOURS.get(result.verdict, "yellow")
        yield f"  {style(place, dim=True)}  {style(verdict, fg=colour)}  {'  '.join(rest)}".rstrip()
        yield from (f"      {printable(note)}" for note in result.notes)


def _summary(report: Report, results: Sequence[Result]) -> str:
    counts = Counter(result.verdict for result in results)
    detail = ", ".join(f"{counts[verdict]:,} {verdict}" for verdict in Verdict if counts[verdict])
    failed = sum(not result.verdict.passes for result in results)
    if failed:
        headline = f"{failed:,} of {counted(len(results), 'claim')} {'fails' if failed == 1 else 'fail'}"
    else:
        headline = "The claim holds" if len(results) == 1 else f"All {len(results):,} claims hold"
    refused = f" Not checked, because of bad input: {counted(len(report.errors), 'case')}." if report.errors else ""
    return f"{style(headline, fg='green' if report.passed else 'red', bold=True)} ({detail}).{refused}"


def _audit_lines(audit: Audit) -> Iterator[str]:
    name, changes, notes = printable(str(audit.path)), audit.changes, audit.notes
    if changes:
        yield style(f"{name} no longer matches, in {counted(len(changes), 'place')}:", fg="red", bold=True)
    else:
        yield style(f"{name} matches what was recomputed.", fg="green", bold=True)
    yield from (f"  {printable(line)}" for line in (*changes[:SHORT_REPORT], *notes))
    if len(changes) > SHORT_REPORT:
        yield "  --json lists them all."


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"
