"""Proofreading whole documents, files and folders."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from verifier.proofreading.bold import bold_in
from verifier.proofreading.cells import grid_of
from verifier.proofreading.findings import Found, Proofreading, Relation
from verifier.proofreading.links import links_of
from verifier.proofreading.shares import shares_in
from verifier.proofreading.sheets import WorkingSheet
from verifier.proofreading.statements import chains_in
from verifier.proofreading.tables import relations_in
from verifier.reading.discovery import PAGES, Discovery, files_under, is_page
from verifier.reading.documents.formats import read_document
from verifier.reading.documents.model import Document, Span, place_in
from verifier.reading.pages import Page, covers
from verifier.reading.signs import IGNORE
from verifier.reading.source import Source, SourceError

TEXTS = (".txt", ".text")
_MARKUP = re.compile(r"-:? ?\| ?:?-|\\[A-Za-z$%]|\$\$")
"""It shows that plain text was copied from Markdown or LaTeX."""


def proofread_paths(
    paths: Iterable[Path | Source], on_start: Callable[[Path], None] = lambda _: None, *, is_strict: bool = False
) -> Proofreading:
    """A LaTeX file that another includes is read there, with that one's macros."""
    report, found = Proofreading(is_strict=is_strict), Discovery()
    files: dict[Path, Path | Source] = {}
    for path in paths:
        own = [path] if isinstance(path, Source) else list(files_under(path, found, (*PAGES, *TEXTS)))
        files |= {(file.path if isinstance(file, Source) else file).resolve(): file for file in own}
        if not own and isinstance(path, Path):
            report.errors.append(SourceError(path, None, "holds no document to proofread"))
    by_file: dict[Path, list[Relation]] = {}
    for key, file in sorted(files.items(), key=lambda own: len(own[0].parts)):  # A main file lies above its parts.
        if key in found.included:
            continue
        try:
            source = file if isinstance(file, Source) else Source.open(file)
            on_start(source.path)
            by_file[key] = list(relations_of(document := _document(source), is_a_sheet=not is_page(source.path)))
            if not is_page(source.path) and _MARKUP.search(source.text):
                by_file[key] = _merged(by_file[key], list(relations_of(read_document(source))))
            report.unchecked += [(source.path, part) for part in dict.fromkeys(document.unread)]
            found.included.update(source.included)
        except SourceError as error:
            report.errors.append(error)
    report.errors += [error for errors in found.files.values() for error in errors if isinstance(error, SourceError)]
    report.skipped = [file for file in found.skipped if file.resolve() not in found.included]
    relations = (relation for key in files if key not in found.included for relation in by_file.get(key, ()))
    _add(report, {(own.place.source.path.resolve(), own.place.start, own.text): own for own in relations}.values())
    return report


def proofread(*paths: str | Path, text: str | None = None, strict: bool = False) -> Proofreading:
    """Check the arithmetic of documents, folders, or a `text` of working.

    >>> [(relation.verdict, relation.actual) for relation in proofread(text="41 + 17 + 9 = 76").relations]
    [('wrong', '67')]
    """
    typed = [] if text is None else [Source(Path("-"), text.encode())]
    return proofread_paths([*map(Path, paths), *typed], is_strict=strict)


def proofread_pages(pages: Iterable[Page]) -> Proofreading:
    """What their marks do not hold to a case."""
    report = Proofreading()
    _add(report, (relation for page in pages for relation in relations_of(page.document, page)))
    return report


def _merged(as_sheet: list[Relation], as_page: list[Relation]) -> list[Relation]:
    """Each line goes by the reading that judges more of it. In a tie that is the sheet, where names have values."""
    lead: Counter[int] = Counter()
    for relations, sign in ((as_sheet, 1), (as_page, -1)):
        for relation in relations:
            lead[relation.place.line] += sign * (0 if relation.verdict == "unread" else 1)
    seen = {relation.place.line for relation in as_sheet}
    chosen = [own for own in as_sheet if lead[own.place.line] >= 0]
    chosen += [own for own in as_page if lead[own.place.line] < 0 or own.place.line not in seen]
    return sorted(chosen, key=lambda relation: relation.place.start)


def _add(report: Proofreading, relations: Iterable[Relation]) -> None:
    for relation in relations:
        (report.unread if relation.verdict == "unread" else report.relations).append(relation)


def _document(source: Source) -> Document:
    if is_page(source.path):
        return read_document(source)
    if source.path.suffix.lower() not in ("", *TEXTS):
        raise SourceError(
            source.path, None, "is no Markdown, LaTeX, notebook or plain text; convert it to one of those"
        )
    return Document.as_typed(place_in(source, 0, len(source.text)))


def relations_of(document: Document, page: Page | None = None, *, is_a_sheet: bool = False) -> Iterator[Relation]:
    """In the order of the text. On a `page`, what lies inside one answer is checked against its case instead."""
    marks, answers, tied = (page.marks, page.answers, page.checked) if page else ([], [], [])
    notes = [note for note in document.notes if note.kind == "comment" and IGNORE.search(note.text)]
    lines = {(id(note.place.source), note.place.line) for note in notes}
    if not is_page((source := document.source).path):
        lines = {(id(source), source.line_of(word.start())) for word in IGNORE.finditer(source.text)}
    followed = {len(document.text[: note.span[0]].rstrip()) for note in notes}
    for kind, (start, end), judgement, described, formula_end, stated in sorted(
        _found_in(document, is_a_sheet, marks, tied), key=lambda own: own.span
    ):
        typed = document.text[start:end]
        start, end = start + len(typed) - len(typed.lstrip(" \n&$")), start + len(typed.rstrip(" \n&$"))
        own = [run for run in document.runs_in(start, end) if not run.style.is_borrowed]  # A macro is typed elsewhere.
        start, end = (max(start, own[0].at), min(end, own[-1].until)) if own else (start, end)
        place, last = document.place(start, end), document.place(end - 1, end)
        is_excused = any((id(place.source), line) in lines for line in range(place.line, last.line + 1))
        if not (is_excused or formula_end in followed or covers(answers, start, end - 1)):
            text = described or " ".join(
                re.sub(r"\\\\|&|(?<!\\)\$|\\[][()]|\\(?:begin|end)\{\w+\*?\}", " ", typed).split()
            )
            yield Relation(document.place(stated - 1, end) if start < stated <= end else place, kind, text, *judgement)


def _found_in(document: Document, is_a_sheet: bool, marks: Sequence[Span], tied: Sequence[Span]) -> Iterator[Found]:
    yield from shares_in(document)
    if is_a_sheet:
        yield from WorkingSheet().links_in(document)
        return
    for chain in chains_in(document):
        ends = [side.span[0] + len(side.text.rstrip(" \n$")) - 1 for side in chain.sides] if marks else []
        if any(covers(marks, end) for end in ends):
            sides = [side._replace(is_tied=covers(tied, end)) for side, end in zip(chain.sides, ends, strict=True)]
            chain = chain._replace(sides=sides, has_a_mark=True)
        yield from links_of(chain)
    for table in document.tables:
        if grid := grid_of(table, document):
            yield from relations_in(grid)
            yield from bold_in(grid, table, document)
