"""One text for all that a reader sees, in which each character knows what it is and where it was typed."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

from verifier.messages import Message
from verifier.reading.source import Source
from verifier.reading.tree import Place

Span = tuple[int, int]

BREAK = "\n\n"
"""The text between two paragraphs, cells or other blocks."""
OBJECT = "\ufffc"
"""The character that stands for what is seen but is no text of ours, such as a picture or the number of a reference."""
NARROW_NUMBERS = str.maketrans("０１２３４５６７８９％．／－＋", "0123456789%./-+")
SIGNS = {"-": "−", "+": "+", r"\pm": "±", r"\approx": "≈", r"\sim": "~", r"\times": "×"}
"""A formula that holds nothing but one of these is only a way to type that character."""
# In a formula: a style such as `\mathbf{`, the brace of an argument such as `^{`, any other brace, or a blank.
_LAYOUT = re.compile(
    r"(?P<style>\\(?:math(?:bf|it|rm|sf)|text(?:bf|it|rm)?|bm|boldsymbol|underline|boxed|mbox|textcolor\{\w+\})\s*\{)"
    r"|(?P<argument>(?:\\[A-Za-z]+|[_^]|(?<=[}\]]))\s*\{)|(?P<bare>\{(?!,\})|\{,\})|(?P<end>\})"
    r"|(?P<blank>\s+|\\[()\[\]]|\\(?:bf|rm|displaystyle|color\{\w+\})(?![a-z]))|\\."
)


class Style(NamedTuple):
    kind: Literal["prose", "math", "code", "unseen"] = "prose"
    """Text that is `unseen`, such as LaTeX's preamble, is kept only for the marks in it."""
    is_doubtful: bool = False
    """Whether it may be a setting, or may show differently with a mark in it."""
    is_borrowed: bool = False
    """Whether it comes from the body of a macro, and so was typed somewhere else."""
    is_bold: bool = False


@dataclass(slots=True)
class TextRun:
    """A stretch of the text, from `at` to `until`, that was typed from `start` to `end` of a source."""

    at: int
    until: int
    source: Source
    start: int
    end: int
    style: Style
    is_literal: bool
    """Whether it shows as it was typed. If not, as with `--` or `&minus;`, it can only be replaced as a whole."""

    def typed(self, start: int, end: int) -> Span:
        """Where the part of it between two offsets of the text stands in the source."""
        if not self.is_literal:
            return self.start, self.end
        return self.start + max(start - self.at, 0), self.end - max(self.until - end, 0)


class Formula(NamedTuple):
    whole: Span
    inside: Span
    """The formula without its dollar signs or other delimiters."""


class Note(NamedTuple):
    """What is in the source but not in the text. `span` is where it stands there, and is empty unless it is a mark.

    A `file` is included, and a `branch` may or may not be typeset. Each lasts until its `end`.
    """

    kind: Literal["comment", "mark", "file", "branch", "else", "end"]
    text: str
    span: Span
    place: Place


TableSpans = list[list[Span]]
"""The spans of a table's cells, by rows. A cell that covers several columns is followed by empty ones."""


@dataclass(eq=False)
class Document:
    """A reader calls `add` for each piece, in the order in which they are seen. Mathematics stays in LaTeX."""

    source: Source
    is_tex: bool = False
    runs: list[TextRun] = field(default_factory=list)
    formulas: list[Formula] = field(default_factory=list)
    code_spans: list[Span] = field(default_factory=list)
    tables: list[TableSpans] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    fences: dict[int, str] = field(default_factory=dict)
    """What each fenced block of Markdown holds, by the line that opens it."""
    quoted: list[Span] = field(default_factory=list)
    """The parts of a Markdown source that are shown as they stand, comments and all."""
    unread: list[Message] = field(default_factory=list)
    """What a reader will see that is not in the text."""
    length: int = 0
    _pieces: list[str] = field(default_factory=list)

    def add(self, text: str, source: Source, start: int, end: int, style: Style) -> None:
        if not text:
            return
        is_literal = end - start == len(text) and source.text.startswith(text, start)
        last = self.runs[-1] if self.runs and is_literal else None
        if last and last.is_literal and last.end == start and last.source is source and last.style == style:
            last.until, last.end = last.until + len(text), end
        else:
            self.runs.append(TextRun(self.length, self.length + len(text), source, start, end, style, is_literal))
        self._pieces.append(text)
        self.length += len(text)

    def add_break(self) -> None:
        if self.runs and self.last_piece != BREAK:
            last = self.runs[-1]
            self.add(BREAK, last.source, last.end, last.end, Style())

    @property
    def last_piece(self) -> str:
        return self._pieces[-1] if self._pieces else ""

    @cached_property
    def text(self) -> str:
        return "".join(self._pieces)

    @cached_property
    def prose(self) -> str:
        """The text with a blank for all that is neither prose nor mathematics."""
        return "".join(
            self.text[run.at : run.until] if run.style.kind in ("prose", "math") else OBJECT * (run.until - run.at)
            for run in self.runs
        )

    @cached_property
    def outline(self) -> str:
        r"""The text with `\0` for each character that takes no room: a formula's delimiters, styles and spaces."""
        pieces, reached = [], 0
        for start, end in (formula.whole for formula in self.formulas):
            pieces += [self.text[reached:start], _without_layout(self.text[start:end])]
            reached = end
        return "".join([*pieces, self.text[reached:]]).replace("$", "\0").translate(NARROW_NUMBERS)

    @classmethod
    def as_typed(cls, place: Place) -> "Document":
        document = cls(place.source)
        document.add(place.source.text[place.start : place.end], place.source, place.start, place.end, Style())
        return document

    def run_at(self, offset: int) -> TextRun:
        return self.runs[bisect_right(self.runs, offset, key=lambda run: run.at) - 1]

    def runs_in(self, start: int, end: int) -> Iterator[TextRun]:
        position = bisect_right(self.runs, start, key=lambda run: run.until)
        while start < end and position < len(self.runs) and self.runs[position].at < end:
            yield self.runs[position]
            position += 1

    def place(self, start: int, end: int) -> Place:
        """Where a part of the text was typed."""
        first, last = self.run_at(start), self.run_at(end - 1)
        return place_in(first.source, first.typed(start, end)[0], last.typed(start, end)[1])

    def offset_of(self, typed: int) -> int:
        """The first offset of the text that was typed here or later. Only Markdown is seen in the order of typing."""
        if (position := bisect_right(self.runs, typed, key=lambda run: run.end)) == len(self.runs):
            return self.length
        run = self.runs[position]
        return run.at + max(typed - run.start, 0) * run.is_literal

    def formula_at(self, offset: int) -> Formula | None:
        position = bisect_right(self.formulas, offset, key=lambda formula: formula.inside[0]) - 1
        return self.formulas[position] if position >= 0 and offset <= self.formulas[position].inside[1] else None

    def is_quoted(self, typed: int) -> bool:
        position = bisect_left(self.quoted, typed, key=lambda span: span[0]) - 1
        return position >= 0 and typed <= self.quoted[position][1]


def _without_layout(formula: str) -> str:
    are_hidden: list[bool] = []
    """For each open brace, whether it is hidden, as its closing brace then is."""

    def blanked(piece: re.Match[str]) -> str:
        kind = piece.lastgroup
        if piece[0].endswith("{") and kind:
            are_hidden.append(kind != "argument")
        is_hidden = kind in ("style", "blank") or piece[0] == "{" == piece["bare"]
        return "\0" * len(piece[0]) if is_hidden or (kind == "end" and are_hidden and are_hidden.pop()) else piece[0]

    return _LAYOUT.sub(blanked, formula)


def place_in(source: Source, start: int, end: int) -> Place:
    return Place(source, source.line_of(start), start, end)
