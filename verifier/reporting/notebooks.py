"""How a worksheet and a report show in Jupyter."""

from collections.abc import Iterator

from click import unstyle

from verifier.explaining.language import ENGLISH
from verifier.explaining.results import CaseResult, Report
from verifier.reading.mappings import read_mapping
from verifier.reading.source import SourceError
from verifier.reporting.document import Block, Line, Paragraph, Strong, TableBlock
from verifier.reporting.formats import html
from verifier.reporting.solution import Solution
from verifier.reporting.terminal import SHORT_REPORT, Terminal
from verifier.reporting.values import valid_domain
from verifier.worksheet.problem import AnyProblem


def solution_html(sheet: AnyProblem) -> str:
    if isinstance(case := read_mapping({}, sheet), SourceError):
        raise case
    return html.write(Solution(valid_domain(case), ENGLISH).blocks(), "en", is_page=False)


def report_html(report: Report) -> str:
    results, terminal = [result for case in report.cases for result in case.results], Terminal()
    blocks = [block for case in report.cases for block in _case_blocks(case, len(results) <= SHORT_REPORT)]
    closing = [*terminal.closing_lines(report), *(f"error: {error}" for error in report.errors)]
    return html.write([*blocks, *(Paragraph([unstyle(line)]) for line in closing)], "en", is_page=False)


def _case_blocks(checked: CaseResult, show_all: bool) -> Iterator[Block]:
    terminal = Terminal()
    if shown := terminal.listed(checked, show_all):
        title, *notes = (unstyle(line).strip() for line in terminal.opening_lines(checked))
        yield from (Paragraph([Strong(title)]), *(Paragraph([note]) for note in notes))
    for titles, results in terminal.tables(shown):
        cells = [(*terminal.cells(result)[1:], " ".join(result.notes)) for result in results]
        rows: list[list[Line]] = [[[cell] for cell in row] for row in [(*titles[1:], ""), *cells]]
        yield TableBlock(rows)
