"""A page: a document with its cases, and the marks that are claims about each."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace

from verifier.messages import Message
from verifier.reading.cases import Case, read_cases
from verifier.reading.coverage import Coverage
from verifier.reading.documents import numbers
from verifier.reading.documents.formats import read_document
from verifier.reading.documents.model import Document, Note, Span
from verifier.reading.marks import Mark, claims_of
from verifier.reading.signs import CaseBlock, Pointer, markdown_signs, tex_signs
from verifier.reading.source import Source, SourceError
from verifier.reading.tree import Place

GUARD = "<span></span>"
"""An invisible tag to put before a comment that starts its line, which Markdown would take for a block of HTML."""
_MARGIN = re.compile(r"(?:[ \t>]|[-+*] |\d+[.)] )*")

Current = Case | SourceError | Pointer | None
"""What a mark would be about. A `Pointer` is one that LaTeX may or may not have passed over."""


@dataclass
class _Scope:
    """An included file, or a condition whose value is not known."""

    is_a_file: bool
    outer: Current
    pointer: Pointer | None = None


class Page:
    def __init__(self, source: Source) -> None:
        """Raises `SourceError`."""
        self.document = document = read_document(source)
        self.cases: list[Case | SourceError] = []
        self.marks: list[Span] = []
        self.answers: list[Span] = []
        """The marks whose whole text is an answer, as that of a `numbers:` mark is not."""
        self.checked: list[Span] = []
        self._advice: list[tuple[Place, Message]] = []
        self._current: list[tuple[int, Current]] = [(0, None)]
        self._scopes: list[_Scope] = []
        self._pointed_to: dict[tuple[object, ...], tuple[Case, Case]] = {}
        self._claimed: set[tuple[object, ...]] = set()
        for sign in tex_signs(document) if document.is_tex else markdown_signs(document):
            if isinstance(sign, Pointer):
                self._point(sign)
            elif isinstance(sign, CaseBlock):
                self.cases += sign.cases
                self._current.append((sign.offset, sign.cases[-1]))
            elif sign.kind == "mark":
                self._mark(sign)
            else:
                self._scope(sign)
        if any(isinstance(case, Case) and case.claims for case in self.cases):
            for original, first_copy in self._pointed_to.values():
                first_copy.claims += [claim for claim in original.claims if claim.is_bound]
        self.marks.sort()
        self.answers.sort()
        self.checked.sort()
        for own_source in (source, *source.included.values()):
            own_source.page = self

    def case_at(self, offset: int) -> Current:
        return self._current[bisect_right(self._current, offset, key=lambda change: change[0]) - 1][1]

    def _point(self, pointer: Pointer) -> None:
        found = _case_of(pointer)
        if isinstance(original := found, Case):
            found = replace(original, claims=[], shown_at=pointer.place)
            self._pointed_to.setdefault((original.place.source.path.resolve(), original.place.line), (original, found))
        self.cases.append(found)
        self._current.append((pointer.offset, found))
        if self._scopes:
            self._scopes[-1].pointer = pointer

    def _scope(self, note: Note) -> None:
        if note.kind in ("file", "branch"):
            self._scopes.append(_Scope(note.kind == "file", self._current[-1][1]))
        elif self._scopes:
            scope = self._scopes[-1] if note.kind == "else" else self._scopes.pop()
            is_in_doubt = note.kind == "end" and not scope.is_a_file and scope.pointer
            self._current.append((note.span[0], scope.pointer if is_in_doubt else scope.outer))
            if is_in_doubt and self._scopes:
                self._scopes[-1].pointer = scope.pointer

    def _mark(self, note: Note) -> None:
        document, place, case = self.document, note.place, self._current[-1][1]
        typed = place.source.text[place.start : place.end]
        if not document.is_tex and typed.strip() and not document.text[slice(*note.span)].strip():
            # It stands where the document has no text, as in a picture's description, which may yet be shown.
            document, note = Document.as_typed(place), note._replace(span=(0, len(typed)))
        is_unseen = note.span[0] < document.length and document.run_at(note.span[0]).style.kind == "unseen"
        if (
            case is None
            and is_unseen
            and not any(isinstance(earlier, Case) for earlier in self.cases)
            and self._is_used(note)
        ):
            return
        if case is None:
            raise place.error(Message("the mark for {0} has no case above it", note.text))
        if isinstance(case, Pointer):
            reason = Message(
                "LaTeX may pass over the pointer on line {0}; repeat it after its condition", case.place.line
            )
            raise place.error(reason)
        marks = list(claims_of(note, document))
        if document is self.document:
            self.marks.append(note.span)
            self.checked += [mark.span for mark in marks]
            self.answers += [mark.span for mark in marks if not mark.is_one_number]
            self._advise(note, marks)
        # A mark in the body of a macro is met again wherever the macro is used.
        key = id(case), id(place.source), place.start, note.text, *(mark.text for mark in marks)
        runs = tuple(run.start for run in document.runs_in(*note.span))
        if isinstance(case, Case) and (*key, runs) not in self._claimed:
            self._claimed.add((*key, runs))
            case.claims += marks

    def _is_used(self, definition: Note) -> bool:
        """Whether the same mark comes again, as one in a macro does."""
        return sum(note.kind == "mark" and note.place == definition.place for note in self.document.notes) > 1

    def _advise(self, note: Note, marks: list[Mark]) -> None:
        document, place = self.document, note.place
        found = [mark.advice_on_beside for mark in marks if mark.beside]
        text, opening = place.source.text, place.source.text.rfind("<!--", 0, place.start)
        formula = document.formula_at(note.span[0])
        is_markdown = not document.is_tex
        if is_markdown and formula and (whole := document.place(*formula.whole)).start < opening:
            found.append(Message("a mark inside a formula is handed to TeX; write {0}", self._mended(whole)))
        elif is_markdown and opens_a_line(place.source, opening):
            rest = text[opening : place.source.starts[place.line]].rstrip()
            if rest != text[opening : place.start]:
                reason = "a mark at the start of a line stops Markdown from reading that line; write {0}"
                found.append(Message(reason, GUARD + rest))
        self._advice += [(place, advice) for advice in found]

    def _mended(self, formula: Place) -> str:
        """A formula with its marks round it, and not inside."""
        typed, names = formula.source.text[formula.start : formula.end], dict[Span, str]()
        document, bare = self.document, re.sub(r"<!--.*?-->", "", typed, flags=re.DOTALL)
        for mark in re.finditer(r"<!--\s*=(.*?)-->(.*?)<!--", typed, re.DOTALL):
            start, end = (document.offset_of(formula.start + offset) for offset in mark.span(2))
            names[start, end] = mark[1].strip()
        every = numbers.every_number(document, document.offset_of(formula.start), document.offset_of(formula.end))
        tied = [[span for span in every if start <= span[0] < end] for start, end in names]
        if any(len(spans) != 1 for spans in tied):
            return f"<!--={', '.join(names.values())}-->{bare}<!--/-->"
        named = {spans[0]: name for spans, name in zip(tied, names.values(), strict=True)}
        return f"<!--numbers: {', '.join(named.get(span, '_') for span in every)}-->{bare}<!--/-->"

    def coverage(self) -> list[Coverage]:
        """For the page, and for each included file that has something to report."""
        document = self.document
        files = {id(document.source): Coverage(document.source.path, unread=list(dict.fromkeys(document.unread)))}
        for start, end in numbers.values(document):
            place = document.place(start, end)
            of_file = files.setdefault(id(place.source), Coverage(place.source.path))
            of_file.numbers += 1
            # The other half of `56/400` is not checked by a mark on one half.
            digits = numbers.every_number(document, start, end) if re.search("/|frac", document.text[start:end]) else []
            ends_are_covered = covers(self.checked, start) or covers(self.checked, end - 1)
            if not (all(covers(self.checked, at) for at, _ in digits) if digits else ends_are_covered):
                of_file.unmarked.append((place.line, document.text[start:end].replace("$", "")))
        for place, advice in self._advice:
            of_file = files.setdefault(id(place.source), Coverage(place.source.path))
            of_file.advice += [(place.line, advice)] if of_file.advice[-1:] != [(place.line, advice)] else []
        return list(files.values())


def _case_of(pointer: Pointer) -> Case | SourceError:
    name, _, choice = (part.strip() for part in pointer.target.partition("#"))
    try:
        cases = read_cases(Source.open(pointer.place.source.path.parent / name))
    except SourceError as error:
        return pointer.place.error(error.explanation)
    chosen = [
        case
        for number, case in enumerate(cases, 1)
        if choice in ("", str(number)) or (isinstance(case, Case) and choice == case.title)
    ]
    # A case that cannot be read has no title, but may well be the one that is meant.
    if not (chosen or choice.isdecimal()):
        chosen += [case for case in cases if isinstance(case, SourceError)][:1]
    advice = Message("{0} holds {1} cases; choose one by its number or title, as in {0}#1", name, len(cases))
    return chosen[0] if len(chosen) == 1 else pointer.place.error(advice)


def covers(spans: Sequence[Span], offset: int, last: int | None = None) -> bool:
    """Whether one of the `spans`, which have to be in order, holds the offset, and any `last` offset too."""
    position = bisect_right(spans, offset, key=lambda span: span[0]) - 1
    return position >= 0 and (offset if last is None else last) < spans[position][1]


def opens_a_line(source: Source, offset: int) -> bool:
    return bool(_MARGIN.fullmatch(source.text, source.starts[source.line_of(offset) - 1], offset))
