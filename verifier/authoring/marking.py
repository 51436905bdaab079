"""Putting marks into a page, without changing what its reader sees."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import groupby

from verifier.authoring.proposals import Spot, parts_in
from verifier.reading.documents import numbers
from verifier.reading.documents.formats import read_document
from verifier.reading.documents.model import Document, Formula, Span
from verifier.reading.marks import PASSED_OVER
from verifier.reading.pages import GUARD, opens_a_line
from verifier.reading.source import Source

Insertion = tuple[int, int, str]

_LABEL = re.compile(r"[ \t]*(?:\{#[^{}\n]*\}|\([\w:-]+\))?[ \t]*(?=\r?\n|\Z)")
"""The label that Quarto or MyST allows after a displayed formula: `{#eq-risk}` or `(risk)`."""
_ATTRIBUTES = re.compile(r"[ \t]*\{#[^{}\n]*\}")
_IN_RAW_LATEX = re.compile(r"\\[A-Za-z]+\{[^{}]*\Z")
_DELICATE = re.compile(r"[*_~\\$&!\[\]<>^]")
"""Beside these, a comment may change how Markdown reads them."""
_CONTEXT = 2_000
"""The most characters on each side of a mark that are read again, to see whether the mark changes the page."""
_MOST_EMPHASIS = 3
"""How many `*` or `_` on each side of a number a mark may take in, as for `***0.3***`."""


@dataclass
class Marked:
    insertions: dict[int, tuple[Source, list[Insertion]]] = field(default_factory=dict)
    refused: list[Spot] = field(default_factory=list)
    """The spots that were left alone, because a mark there would have changed what a reader sees."""

    @property
    def files(self) -> list[tuple[Source, bytes]]:
        return [(source, source.edited(edits)) for source, edits in self.insertions.values() if edits]


def marked(document: Document, names: Mapping[Spot, str]) -> Marked:
    outcome = Marked()
    spots = sorted(names, key=lambda spot: spot.span)
    for _, group in groupby(spots, lambda spot: (not document.is_tex and spot.formula) or spot):
        together = {spot: names[spot] for spot in group}
        first = next(iter(together))
        source = document.place(*first.span).source
        _, earlier = outcome.insertions.setdefault(id(source), (source, []))
        ways = _in_latex(document, first, names[first]) if document.is_tex else _in_markdown(document, together)
        if way := next((way for way in ways if document.is_tex or _looks_the_same(source, earlier, way)), None):
            earlier += way
        else:
            outcome.refused += together
    return outcome


def _in_latex(document: Document, spot: Spot, name: str) -> Iterator[list[Insertion]]:
    place = document.place(*spot.span)
    typed = re.sub(r"\\.", "", place.source.text[place.start : place.end])
    while (inner := re.sub(r"\{[^{}]*\}", "", typed)) != typed:
        typed = inner
    if not re.search("[{}%]", typed) and all(run.source is place.source for run in document.runs_in(*spot.span)):
        opening, closing = ("{", "}") if numbers.is_a_bare_argument(document, spot.span[0]) else ("", "")
        yield [(place.start, place.start, rf"{opening}\checked{{{name}}}{{"), (place.end, place.end, "}" + closing)]


def _in_markdown(document: Document, names: Mapping[Spot, str]) -> Iterator[list[Insertion]]:
    """The ways to put the mark into the page, the tightest first."""
    first = next(iter(names))
    place, source = document.place(*(first.formula.whole if first.formula else first.span)), document.source
    start, end, text = place.start, place.end, source.text
    opening, closing = f"<!--{_heading(document, first.formula, names)}-->", "<!--/-->"
    if not first.formula and _IN_RAW_LATEX.search(text, max(start - _CONTEXT, 0), start):
        return  # Pandoc hands the argument to LaTeX as it stands, which would print the comments.
    margin = text[source.starts[place.line - 1] : start]
    if text.startswith(("$$", "\\[", "\\begin"), start) and not margin.strip() and (label := _LABEL.match(text, end)):
        newline = "\r\n" if "\r\n" in text else "\n"  # A display keeps its own lines.
        yield [(start, start, opening + newline + margin), (label.end(), label.end(), newline + margin + closing)]
    if attributes := first.formula and _ATTRIBUTES.match(text, end):
        end = attributes.end()  # A comment before them would part them from their formula.
    for _ in range(_MOST_EMPHASIS + 1):
        yield [(start, start, GUARD * opens_a_line(source, start) + opening), (end, end, closing)]
        if not (text[start - 1 : start] == text[end : end + 1] and text[end : end + 1] in ("*", "_")):
            return
        start, end = start - 1, end + 1


def _heading(document: Document, formula: Formula | None, names: Mapping[Spot, str]) -> str:
    def listed(spans: list[Span]) -> str:
        names_by_span = (
            [name for spot, name in names.items() if spot.span[0] < end and start < spot.span[1]]
            for start, end in spans
        )
        return ", ".join(found[0] if found else PASSED_OVER for found in names_by_span)

    if formula is None:
        return f"={next(iter(names.values()))}"
    if next(iter(names)).is_one_number:
        return f"numbers: {listed(numbers.every_number(document, *formula.whole))}"
    return f"={listed(list(parts_in(document, formula)))}"


def _looks_the_same(source: Source, earlier: list[Insertion], new: list[Insertion]) -> bool:
    """Whether the paragraph reads the same with the new mark as without it."""
    text, (start, _, _), (end, _, _) = source.text, *new
    inside = text[start:end]
    if not _DELICATE.search(text[start - 1 : start] + text[end : end + 1] + ("" if inside[0] in "$\\" else inside)):
        return True
    first = max(text.rfind("\n\n", 0, start), text.rfind("\n\r\n", 0, start), start - _CONTEXT, 0)
    last = blank.start() if (blank := re.compile(r"\n\s*\n").search(text, end, end + _CONTEXT)) else end + _CONTEXT
    plain = Source(source.path.with_suffix(".md"), text[first:last].encode())
    edits = [(at - first, at - first, sign) for at, _, sign in (*earlier[-_CONTEXT:], *new) if first <= at <= last]
    before, after = read_document(plain), read_document(Source(plain.path, plain.edited(edits)))
    return _look(before) == _look(after)


def _look(document: Document) -> object:
    return document.text.split(), [document.text[slice(*formula.whole)] for formula in document.formulas]
