"""The table of verdicts that a person reads."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from pathlib import Path

from click import style
from rich.cells import cell_len

from verifier.checking.verdicts import Verdict
from verifier.exact import Undecided, Value
from verifier.exact.numbers.digits import LONG_BITS, decimal_places, is_long, significant_text
from verifier.explaining.language import ENGLISH, Words
from verifier.explaining.results import Audit, CaseResult, Report, Result
from verifier.expressions import label_text, value_text
from verifier.messages import Message, joined, printable
from verifier.reading.coverage import Coverage
from verifier.reporting.proofreading import relation_lines

SHORT_REPORT = 40
"""With more claims than this, only those that fail are listed."""

_SHORT_CASE = 12
"""Even in a long report, a failing case with at most this many claims is listed whole."""
_WIDEST_CELL = 64
"""A wider cell does not widen its column."""
_LONGEST_CLAIM, _MOST_NAMES, _MOST_ENTRIES = 120, 6, 8
"""Past these, a claim's text, a list of names and a vector are cut short."""
_EXACT_PLACES, _ROUNDED_DIGITS = 6, 4
"""The decimal beside a fraction is exact if it has at most so many places, and else is rounded to so many digits."""
_COLOURS = {Verdict.WRONG: "red", Verdict.UNREADABLE: "red"}
_LEFT_OUT = {
    "title": Message("above the header"),
    "footer": Message("in the footer"),
    "where": Message("by `where`"),
    "count": Message("with count 0"),
}


def aligned(rows: Sequence[Sequence[str]]) -> list[list[str]]:
    """The cells padded to the width of their column. An unusually long cell overflows alone."""
    cells = [[printable(cell) for cell in row] for row in rows]
    widths = [
        max((width for width in map(cell_len, column) if width <= _WIDEST_CELL or i == 0), default=0)
        for i, column in enumerate(zip(*cells, strict=True))
    ]
    return [[cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)] for row in cells]


def counted(count: int, noun: str) -> Message:
    return Message(f"{{0:,}} {noun}" if count == 1 else f"{{0:,}} {noun}s", count)


@dataclass(frozen=True)
class Terminal:
    words: Words = ENGLISH
    verbose: bool = False
    full: bool = False
    lists_unmarked: bool = False
    has_lines: bool = True
    """Whether the reader has seen the case as a file."""

    def _dim(self, message: str, indent: str = "  ") -> str:
        return style(indent + printable(self.words.phrase(message)), dim=True)

    def lines(self, report: Report) -> Iterator[str]:
        results = [result for case in report.cases for result in case.results]
        show_all = self.verbose or len(results) <= SHORT_REPORT
        for path, group in groupby(report.cases, key=lambda checked: checked.case.place.source.path):
            cases = list(group)
            if not show_all and all(checked.passed for checked in cases):
                claims = counted(sum(len(checked.results) for checked in cases), "claim")
                held = self.words("{0}: {1} in {2}", path, claims, counted(len(cases), "case"))
                yield f"{style('✓', fg='green')} {printable(held)}"
            brief = [checked for checked in cases if checked.passed and not show_all]
            yield from dict.fromkeys(line for checked in brief for line in self._read_lines(checked))
            for checked in cases:
                if show_all or not checked.passed:
                    yield from self._case_lines(checked, show_all or len(checked.results) <= _SHORT_CASE)
        yield from self.closing_lines(report)

    def closing_lines(self, report: Report) -> Iterator[str]:
        if report.skipped:
            yield self.skipped_line(report.skipped)
        for relation in report.proofreading.with_verdict("wrong", "loose"):
            yield from relation_lines(relation, self.words)
        yield from (line for page in report.pages for line in self.page_lines(page))
        if report.cases:
            yield self._summary(report, [result for case in report.cases for result in case.results])
        for audit in report.records:
            yield from self._audit_lines(audit)

    def page_lines(self, page: Coverage) -> Iterator[str]:
        words, count = self.words, len(page.unmarked)
        yield from (
            style(printable(f"{page.path}:{line}: {words(advice)}"), fg="yellow") for line, advice in page.advice
        )
        yield from (self.unchecked_line(page.path, part) for part in page.unread)
        if not count and not page.unread:
            yield self._dim(Message("{0}: every number in digits has a mark.", page.path), "")
        if not count:
            return
        summary = words("{0}: no mark covers {1:,} of its {2:,} numbers.", page.path, count, page.numbers)
        yield style(
            printable(summary if self.lists_unmarked else f"{summary} {words('`check --unmarked` lists them.')}"),
            fg="yellow",
        )
        for line, numbers in groupby(page.unmarked if self.lists_unmarked else (), key=lambda number: number[0]):
            yield printable(f"  {page.path}:{line}: {'  '.join(text for _, text in numbers)}")

    def unchecked_line(self, path: Path, part: Message) -> str:
        return style(printable(self.words("{0}: not checked: {1}.", path, part)), fg="yellow")

    def skipped_line(self, paths: Sequence[Path]) -> str:
        return self._dim(Message("Passed over: {0}.", self._first_few([f"{p}{'/' * p.is_dir()}" for p in paths])), "")

    def _first_few(self, names: Sequence[str]) -> str:
        if self.verbose or len(names) <= _MOST_NAMES:
            return ", ".join(names)
        shown = names[: _MOST_NAMES - 1]
        return Message("{0} and {1:,} more", ", ".join(shown), len(names) - len(shown))

    def _read_lines(self, checked: CaseResult) -> Iterator[str]:
        """What was read of each table. One that is typed into the case gets a line only if a column was ignored."""
        for name, table in checked.read.items():
            if table.file or table.ignored:
                form = Message("sheet {0}", table.sheet) if table.sheet else table.encoding
                source = Message("{0} ({1})", table.file, form) if form else table.file or name
                parts = [Message("read {0}: {1}", source, counted(table.rows, "row"))]
                parts += [Message("{0:,} left out {1}", n, _LEFT_OUT[reason]) for reason, n in table.left_out.items()]
                parts.append(Message("used {0}", self._first_few(table.used)))
                if table.ignored:
                    parts.append(Message("ignored {0}", self._first_few(table.ignored)))
                yield self._dim(joined("{0}; {1}", parts))
        yield from map(self._dim, checked.unseen)

    def opening_lines(self, checked: CaseResult) -> Iterator[str]:
        case, words = checked.case, self.words
        title = style(printable(words(case.title) or case.problem or words("Your own formulas")), bold=True)
        yield f"{title} ({case.problem})" if case.title and case.problem else title
        yield from (self._dim(f"{key}: {words(text)}") for key, text in case.about.items())
        yield from self._read_lines(checked)
        if (first := checked.first_wrong) and len(checked.results) > 1:
            name, rounded = style(printable(first.claim.name), bold=True), list(map(printable, first.follows_from))
            after = f" {words('It goes on from the rounded {0}.', joined('{0} and {1}', rounded))}" if rounded else ""
            line = first.claim.place.line
            lead = (
                words("First wrong step: {0}, on line {1}.", name, line)
                if line and self.has_lines
                else words("First wrong step: {0}.", name)
            )
            yield f"  {lead}{after}"

    def listed(self, checked: CaseResult, show_all: bool) -> list[Result]:
        shown = [result for result in checked.results if show_all or not result.verdict.passes]
        return sorted(shown, key=lambda result: result.order) if checked.first_wrong else shown

    def tables(self, results: Sequence[Result]) -> Iterator[tuple[Sequence[str], Sequence[Result]]]:
        """The answers and then the bounds, each with the titles of its columns."""
        words = self.words
        of_answers = words("quantity"), words("stated"), words("true")
        of_bounds = words("bound"), words("values"), words("slack")
        for is_bound, titles in ((False, of_answers), (True, of_bounds)):
            if rows := [result for result in results if result.claim.is_bound == is_bound]:
                yield (words("where"), words("verdict"), *titles), rows

    def _case_lines(self, checked: CaseResult, show_all: bool) -> Iterator[str]:
        yield from self.opening_lines(checked)
        for titles, results in self.tables(shown := self.listed(checked, show_all)):
            yield from self._table(results, titles)
        if len(shown) < len(checked.results):
            yield self._dim(Message("Not listed: {0}.", counted(len(checked.results) - len(shown), "passing claim")))
        yield ""

    def cells(self, result: Result) -> tuple[str, ...]:
        claim, words = result.claim, self.words
        text = claim.text.strip()
        if not self.full and len(claim.text) > _LONGEST_CLAIM:
            text = text[: _LONGEST_CLAIM - len("...")] + "..."
        verdict = f"{'✓' if result.verdict.passes else '✗'} {words(result.verdict.value)}"
        start = str(claim.place), verdict
        if not claim.is_bound:
            return *start, claim.name, text, self._with_decimal(result.actual)
        slack = words("0, attained") if result.attained and result.slack == "0" else words.phrase(result.slack or "")
        return *start, text, self._with_decimal(result.actual), slack

    def _with_decimal(self, value: Value | None) -> str:
        """A value, and beside a fraction its decimal."""
        if value is None or isinstance(value, str):
            return self.words.phrase(value or "")
        try:
            text = value_text(value, most=None if self.full else _MOST_ENTRIES, bits=None if self.full else LONG_BITS)
        except Undecided:
            return self.words("undecided")
        if not isinstance(value, Fraction) or value.denominator == 1 or is_long(value):
            return text
        is_short = 0 < (decimal_places(value) or 0) <= _EXACT_PLACES
        return f"{text} = {label_text(value)}" if is_short else f"{text} ≈ {significant_text(value, _ROUNDED_DIGITS)}"

    def _table(self, results: Sequence[Result], titles: Sequence[str]) -> Iterator[str]:
        head, *rows = aligned([titles, *map(self.cells, results)])
        yield style(f"  {'  '.join(head)}".rstrip(), dim=True)
        for result, (place, verdict, *rest) in zip(results, rows, strict=True):
            colour = "green" if result.verdict.passes else _COLOURS.get(result.verdict, "yellow")
            yield f"  {style(place, dim=True)}  {style(verdict, fg=colour)}  {'  '.join(rest)}".rstrip()
            yield from (f"      {printable(self.words(note))}" for note in result.notes)

    def _summary(self, report: Report, results: Sequence[Result]) -> str:
        counts, words = Counter(result.verdict for result in results), self.words
        detail = joined("{0}, {1}", (Message("{0:,} {1}", counts[v], Message(v.value)) for v in Verdict if counts[v]))
        failed, claims = sum(not result.verdict.passes for result in results), counted(len(results), "claim")
        if failed:
            headline = words("1 of {0} fails", claims) if failed == 1 else words("{0:,} of {1} fail", failed, claims)
        else:
            headline = words("The claim holds") if len(results) == 1 else words("All {0} hold", claims)
        refused = words("Not checked, because of bad input: {0}.", counted(len(report.errors), "case"))
        summary = words("{0} ({1}).", style(headline, fg="green" if report.passed else "red", bold=True), detail)
        if false_relations := report.proofreading.failures:
            summary += " " + words("Wrong in the written-out arithmetic: {0:,}.", len(false_relations))
        return f"{summary} {refused}" if report.errors else summary

    def _audit_lines(self, audit: Audit) -> Iterator[str]:
        name, changes, words = printable(str(audit.path)), audit.changes, self.words
        if changes:
            yield style(
                words("{0} no longer matches, in {1}:", name, counted(len(changes), "place")), fg="red", bold=True
            )
        else:
            yield style(words("{0} matches what was recomputed.", name), fg="green", bold=True)
        yield from (f"  {printable(words(line))}" for line in (*changes[:SHORT_REPORT], *audit.notes))
        if len(changes) > SHORT_REPORT:
            yield f"  {words('--json lists them all.')}"
