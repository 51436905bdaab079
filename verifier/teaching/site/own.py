"""The jobs of *Check my own*, on a filled form or on case files."""

import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from functools import wraps
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from click import unstyle

from verifier.explaining.language import Words
from verifier.explaining.results import CaseResult, Result
from verifier.messages import Message
from verifier.reading.archives import files_in, zipped
from verifier.reading.cases import Case, all_valid
from verifier.reading.discovery import find_cases
from verifier.reading.source import SourceError
from verifier.reporting import machine
from verifier.reporting.document import Heading, Picture
from verifier.reporting.runs import check_paths
from verifier.reporting.terminal import Terminal
from verifier.reporting.values import valid_domain
from verifier.tables.opening import table_in_file
from verifier.tables.origin import Options, TableOrigin
from verifier.teaching.site import forms
from verifier.teaching.site.engine import Data
from verifier.teaching.site.filled import FilledForm, table_file, table_options
from verifier.teaching.site.refusals import as_chosen, refusal_in
from verifier.values.errors import InputError
from verifier.values.labels import in_sorted_order

_FIRST_ROWS, _MOST_COLUMNS, _MOST_VALUES = 4, 40, 50
_ADVICE = {
    "A right rounding, typed as an equality. Write ~{0}, or put `decimals: rounded` on the case.": Message(
        "A right rounding, typed as an equality. Write ~{0}, or tick the box for roundings."
    ),
    "For floats that are pasted in, put `digits: {0}` on the case.": Message(
        "If it was pasted from a program, set the significant digits to {0}."
    ),
}
"""What a note says in a form, which has fields where a case has keys."""


def _in_the_forms_words(job: Callable[[Data, Words], Data]) -> Callable[[Data, Words], Data]:
    """A refusal names its field, and offers each setting that would settle how a table is read."""

    @wraps(job)
    def answer(request: Data, words: Words) -> Data:
        try:
            return job(request, words)
        except (InputError, SourceError) as error:
            if "form" not in request:
                raise
            return refusal_in(request["form"], error, words)

    return answer


def _files(request: Data) -> dict[str, bytes]:
    """Those of a filled form, or those that were chosen."""
    if "form" in request:
        return FilledForm(request["form"]).files
    files: dict[str, bytes] = {}
    for chosen, encoded in request["files"].items():
        data = b64decode(encoded)
        for path, content in files_in(data).items() if chosen.lower().endswith(".zip") else [(chosen, data)]:
            name = Path(path).name.lstrip(".") or "file"
            if files.setdefault(name, content) != content:  # one would go unchecked
                raise InputError(Message("{0} is given twice", name))
    return files


@contextmanager
def _folder_of(files: dict[str, bytes]) -> Iterator[None]:
    with TemporaryDirectory() as folder, chdir(folder):
        for name, data in files.items():
            Path(name).write_bytes(data)
        yield


@contextmanager
def _case_of(request: Data) -> Iterator[Case]:
    with _folder_of(_files(request)):
        yield next(all_valid(find_cases([Path("case.yaml")])))


@_in_the_forms_words
def check(request: Data, words: Words) -> Data:
    is_a_form = "form" in request
    if is_a_form and not FilledForm(request["form"]).stated:
        return {"error": words("Type at least one answer, or open the worked solution.")}
    with _folder_of(_files(request)):  # Chosen files are searched like any folder.
        report = check_paths([Path("case.yaml" if is_a_form else ".")])
    if is_a_form and report.errors:
        raise report.errors[0]
    terminal = Terminal(words, has_lines=not is_a_form)
    cases = [_verdicts(checked, terminal) for checked in report.cases]
    cases = [
        own | {"lines": [as_chosen(line, request.get("form", {}), words) for line in own["lines"]]} for own in cases
    ]
    return {
        "report": machine.report_data(report, words=words),
        "errors": [words(error.explanation) for error in report.errors],
        "summary": [unstyle(line) for line in terminal.closing_lines(report)],
        "cases": cases,
    }


def _verdicts(checked: CaseResult, terminal: Terminal) -> dict[str, Any]:
    def note(said: Message) -> str:
        if not terminal.has_lines and said.key == "{0}: {1}":  # A lesson needs no name before it.
            return terminal.words.phrase(said.values[1])
        return terminal.words(
            said if terminal.has_lines or said.key not in _ADVICE else Message(_ADVICE[said.key].key, *said.values)
        )

    def claim(result: Result, titles: list[str]) -> Data:
        _, verdict, name, *cells = terminal.cells(result)
        facts = [pair for pair in zip(titles[3:], cells, strict=True) if pair[1]]
        return {
            "passes": result.verdict.passes,
            "verdict": verdict,
            "name": name,
            "facts": facts,
            "notes": [terminal.words("This is the first wrong step.")] * (result is first)
            + list(map(note, result.notes)),
        }

    title, *lines = (unstyle(line).strip() for line in terminal.opening_lines(checked))
    first = checked.first_wrong if len(checked.results) > 1 else None
    lines = [line.replace("`where`", terminal.words("your filter")) for line in (lines[:-1] if first else lines)]
    tables = terminal.tables(terminal.listed(checked, show_all=True))
    claims = [claim(result, list(titles)) for titles, results in tables for result in results]
    return {"title": title if terminal.has_lines else "", "lines": lines, "claims": claims}


@_in_the_forms_words
def solve(request: Data, words: Words) -> Data:
    """Without its figures, since matplotlib is not built for the browser."""
    from verifier.reporting.formats import html
    from verifier.reporting.solution import Solution

    with _case_of(request) as case:
        blocks = [block for block in Solution(valid_domain(case), words).blocks() if not isinstance(block, Picture)]
    assert isinstance(blocks[0], Heading)
    return {"html": html.write(blocks[1:], words.language, is_page=False)}


def quantities(request: Data, words: Words) -> Data:
    with _case_of(request) as case:
        return {"quantities": list(forms.quantities(valid_domain(case).reference.sheet, words))}


def table(request: Data, words: Words) -> Data:
    """The headers and first rows of a table, and the values that its rows could be chosen by."""
    name, data = table_file("table", request["table"])
    options = {
        key: own for key, own in table_options(request["table"]).items() if key not in ("columns", "where", "ignore")
    }
    shown = request["table"]["name"] if request["table"].get("data") else words("The table")
    with _folder_of({name: data}):
        try:
            grid = table_in_file(
                name, request["roles"], TableOrigin(shown, Options.read(options), holds_answers=True)
            ).grid
        except InputError as error:  # Its advice is in the options of a command.
            return {
                "error": re.sub(
                    r"`--(\w+) (.*?)`",
                    lambda own: words("{0} under More options", f"“{own[1]}: {own[2]}”"),
                    words.phrase(error),
                )
            }
    columns = []
    for header, cells in list(zip(grid.headers, grid.columns, strict=True))[:_MOST_COLUMNS]:
        values = in_sorted_order(set(map(str, cells)) - {""})
        first = [str(cells[row]) for row in range(min(_FIRST_ROWS, len(cells)))]
        columns.append({"header": header, "first": first, "values": values if len(values) <= _MOST_VALUES else []})
    return {"rows": len(grid.rows), "width": len(grid.headers), "columns": columns}


@_in_the_forms_words
def save(request: Data, _: Words) -> Data:
    files = _files(request)
    name, data = ("case.zip", zipped(files.items())) if len(files) > 1 else ("case.yaml", files["case.yaml"])
    return {"name": name, "data": b64encode(data).decode()}
