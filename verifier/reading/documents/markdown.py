"""Markdown and its dialects as a document: Quarto, R Markdown, MyST, MkDocs and the cells of a notebook."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, count
from typing import Any

from markdown_it.token import Token

from verifier.exact import limits
from verifier.messages import Message
from verifier.reading.documents.markdown_rules import COMMENT, parser
from verifier.reading.documents.model import BREAK, OBJECT, SIGNS, Document, Formula, Note, Style, place_in
from verifier.reading.source import Source

# MyST writes a note as ```{note}, with Markdown inside. Its own code blocks, and Quarto's, look the same.
_DIRECTIVE = re.compile(r"\s*\{=?([A-Za-z][\w:-]*)")
_CODE_DIRECTIVES = {"code", "code-block", "sourcecode", "literalinclude", "doctest", "verbatim", "verifier"}
_ENGINES = {"code-cell", "r", "python", "julia", "ojs", "bash", "sh", "sql", "mermaid", "dot"}
_PROSE_DIRECTIVES = re.compile(
    r"note|tip|hint|warning|caution|important|attention|danger|error|seealso|admonition|dropdown|margin|sidebar|epigraph"
    r"|exercise|solution|figure|(list-)?table|card|tab-(set|item)|prf:\w+"
)
_FRONT_MATTER = re.compile(r"---[ \t]*\r?\n(?=[\w#\"'-]).*?\n(?:---|\.\.\.)[ \t]*(?=\r?\n|\Z)", re.DOTALL)
_INCLUDE = re.compile(r"(?:\{\{< *(?:include|embed) +|```\{include\} +)([^\s>]+)")
_LAID_OUT = re.compile(r"^ *(?:\+[-=:]+\+|-{3,} +-{3,})", re.MULTILINE)
"""In pandoc's grid tables and simple tables, a cell is known by its columns, which a mark would shift."""
_TAG = re.compile(r"<(/?)([A-Za-z]\w*)")
_TAG_TEXTS = {"sup": "^{", "sub": "_{", "/sup": "}", "/sub": "}", "img": OBJECT}
_BLOCK_TAG = re.compile(r"br|p|div|t[dhr]|li|d[dt]|h[1-6r]|(fig)?caption|summary|blockquote")


def read_markdown(source: Source) -> Document:
    """Raises `OverLimit`."""
    reader = _Reader(source)
    for start, end in source.sections:
        if front := _FRONT_MATTER.match(source.text, start, end):
            start = front.end()
        reader.blocks(source.text[start:end], source.line_of(start) - 1, Style())
    document = reader.document
    for include in _INCLUDE.finditer(source.text):
        if not document.is_quoted(include.start(1)):
            document.unread.append(Message("the included file {0}", include[1]))
    if reader.runs_code or source.has_outputs:
        document.unread.append(Message("the outputs of its code"))
    return document


class _Reader:
    def __init__(self, source: Source) -> None:
        self.source, self.document, self.runs_code = source, Document(source), False
        self._references: dict[str, Any] = {}
        self._reached = 0
        """How far the source has been read."""

    def blocks(self, text: str, lines_above: int, style: Style, depth: int = 0) -> None:
        """`text` is some lines of the source, perhaps without their margins."""
        limits.NESTING.check(depth)
        document, opener = self.document, ""
        for token in parser().parse(text, self._references):
            line = lines_above + (token.map or [0])[0]
            if token.type == "table_open":
                document.tables.append([])
            elif token.type == "tr_open":
                document.tables[-1].append([])
            elif token.type == "inline" and opener in ("th_open", "td_open"):
                start = document.length
                self._inline(self._passage(token.content.replace("|", "\\|"), line, is_cell=True), style)
                document.tables[-1][-1].append((start, document.length))
            elif token.type == "inline":
                content = re.sub(r"^[\d.]+ +", "", token.content) if opener == "heading_open" else token.content
                block_style = style._replace(is_doubtful=True) if _LAID_OUT.search(content) else style
                self._inline(self._passage(content, line), block_style)
            elif token.type == "html_block":
                self._inline(self._passage(token.content, line), style, is_html=True)
            elif token.type == "code_block":
                # MkDocs indents the text of its notes and tabs, and pandoc that of its footnotes.
                above = self.source.text[self.source.starts[self.source.line_of(self._reached) - 1] : self._reached]
                is_prose = re.match(r"\s*(!!!|\?\?\?|===|\[\^)", above)
                self.blocks(token.content, line, style if is_prose else Style("code"), depth + 1)
            elif token.type == "fence":
                self._fence(token, line + 1, style, depth)
            document.add_break()
            opener = token.type

    def _fence(self, token: Token, line: int, style: Style, depth: int) -> None:
        document = self.document
        document.fences[line] = token.content
        directive = (found := _DIRECTIVE.match(token.info)) and found[1].casefold()
        self.runs_code |= directive in _ENGINES
        if directive == "math" or token.info.strip() == "math":
            passage = self._passage(token.content, line)
            options = re.match(r"(?:\s*:[\w-]+:.*\n)*", passage.text)
            inside = options.end() if options else 0, len(passage.text)
            # Its delimiters are the fence, which a mark in its place would have to go round.
            self._formula(passage, inside, inside, style._replace(is_doubtful=True))
        elif directive and directive not in {*_CODE_DIRECTIVES, *_ENGINES}:
            inner_style = style if _PROSE_DIRECTIVES.fullmatch(directive) else style._replace(is_doubtful=True)
            options = _FRONT_MATTER.match(token.content)
            skipped = options[0] if options else ""
            self.blocks(token.content[len(skipped) :], line + skipped.count("\n"), inner_style, depth + 1)
        elif token.content:
            passage = self._passage(token.content, line)
            passage.show(0, len(passage.text), Style("code"))
            last = min(line + token.content.count("\n", 0, -1) + 1, len(self.source.starts) - 1)
            document.quoted.append((self.source.starts[line], self.source.starts[last]))

    def _passage(self, content: str, first: int, *, is_cell: bool = False) -> "_Passage":
        """Each line of a block's content is found again in its line of the source."""
        source, shifts, offset = self.source, [], 0
        for line, text in zip(count(first), content.split("\n")):
            start, end = (source.starts[min(n, len(source.starts) - 1)] for n in (line, line + 1))
            typed, stripped = source.text[start:end].replace("\0", "\ufffd"), text.strip()
            column = typed.find(stripped, max(self._reached - start, 0)) if is_cell else typed.rfind(stripped)
            if stripped:
                self._reached = start + column + len(stripped)
            shifts.append(
                start + (column if stripped else 0) - offset - (len(text) - len(text.lstrip()) if stripped else 0)
            )
            offset += len(text) + 1
        return _Passage(self.document, content, shifts)

    def _inline(self, passage: "_Passage", style: Style, *, is_html: bool = False) -> None:  # noqa: C901
        outer: list[tuple[str, Style]] = []
        """The links and tags that are open, each with the style round it."""
        for token in parser().inline.parse(passage.text, parser(), self._references, []):
            start = token.meta["start"]
            end = start + len(token.content)
            match token.type:
                case "text":
                    passage.show(start, end, style)
                case "text_special" | "dash":
                    passage.show(start, start + len(token.markup), style, token.content)
                case "softbreak" | "hardbreak":
                    passage.show(start, start, style, "\n")
                case "image" | "setting":
                    is_silent = token.type == "setting" and re.match(r"\{[^{]|:|\(|\d", token.meta["match"][0])
                    passage.show(start, start, style, "" if is_silent else OBJECT)
                case "math":
                    match = token.meta["match"]
                    self._formula(passage, match.span(), match.span(match.lastgroup), style)
                case "code_inline":
                    start += len(token.markup)
                    start += passage.text[start : start + len(token.content)].replace("\n", " ") != token.content
                    passage.show(start, end := start + len(token.content), Style("code"))
                    if style.kind == "prose":
                        self.document.code_spans.append((self.document.length - end + start, self.document.length))
                    self.runs_code |= bool(re.match(r"r |\{\w+\} ", token.content))
                    if not is_html:  # There CommonMark sees no code, though pandoc does.
                        self.document.quoted.append((passage.typed(start), passage.typed(end - 1) + 1))
                case "em_open" | "em_close" if re.match(r"[\d)]\*[\d(.]", passage.text[max(start - 1, 0) : start + 2]):
                    passage.show(start, start + 1, style)  # Its author meant a product.
                case "strong_open" | "strong_close":
                    style = style._replace(is_bold=token.type == "strong_open")
                case "link_open":
                    outer.append(("link", style))
                    style = Style("unseen") if token.markup == "autolink" else style._replace(is_doubtful=True)
                case "link_close":
                    style = _closed("link", outer, style)
                case "html_inline":
                    style = self._html(passage, start, end, outer, style)

    def _html(self, passage: "_Passage", start: int, end: int, outer: list[tuple[str, Style]], style: Style) -> Style:
        """Gives the style of what follows."""
        if comment := COMMENT.match(passage.text, start, end):
            passage.note(comment)
        elif tag := _TAG.match(passage.text, start, end):
            name = tag[2].lower()
            passage.show(start, end, style, BREAK if _BLOCK_TAG.fullmatch(name) else _TAG_TEXTS.get(tag[1] + name, ""))
            if tag[1]:
                return _closed(name, outer, style)
            if name in ("b", "strong"):
                outer.append((name, style))
                return style._replace(is_bold=True)
            if name in ("pre", "code", "script", "style", "textarea", "svg", "math"):
                outer.append((name, style))
                return Style("code" if name in ("pre", "code") else "unseen")
        return style

    def _formula(self, passage: "_Passage", whole: Sequence[int], inside: Sequence[int], style: Style) -> None:
        document, (start, end) = self.document, inside
        if sign := SIGNS.get(passage.text[start:end].strip()):
            passage.show(whole[0], whole[1], style, sign)
            return
        math_style, first = style._replace(kind="math") if style.kind == "prose" else style, document.length
        passage.show(whole[0], start, math_style, "$" if "`" in passage.text[whole[0] : start] else None)
        opened = document.length
        for comment in COMMENT.finditer(passage.text, start, end):
            passage.show(start, comment.start(), math_style)
            passage.note(comment)
            start = comment.end()
        passage.show(start, end, math_style)
        closed = document.length
        passage.show(end, whole[1], math_style, "$" if "`" in passage.text[end : whole[1]] else None)
        if math_style.kind == "math":
            document.formulas.append(Formula((first, document.length), (opened, closed)))


def _closed(name: str, outer: list[tuple[str, Style]], style: Style) -> Style:
    return outer.pop()[1] if outer and outer[-1][0] == name else style


class _Passage:
    """The content of one block. `shifts` lead from an offset in each of its lines to that in the source."""

    def __init__(self, document: Document, text: str, shifts: Sequence[int]) -> None:
        self.document, self.text, self._shifts = document, text, shifts
        self._starts = list(accumulate((len(line) + 1 for line in text.split("\n")), initial=0))

    def typed(self, offset: int) -> int:
        return offset + self._shifts[bisect_right(self._starts, offset, hi=len(self._shifts)) - 1]

    def show(self, start: int, end: int, style: Style, text: str | None = None) -> None:
        """Add a part of it to the document, or else `text` in its place."""
        document = self.document
        if text is not None:
            document.add(text, document.source, self.typed(start), self.typed(start) + end - start, style)
            return
        # Between two lines, the source may have a margin and another line ending.
        for piece in _LINE.finditer(self.text, start, end):
            first = self.typed(piece.start())
            document.add(piece[0], document.source, first, first + len(piece[0]), style)

    def note(self, comment: re.Match[str]) -> None:
        document = self.document
        place = place_in(document.source, self.typed(comment.start()), self.typed(comment.end() - 1) + 1)
        document.notes.append(Note("comment", comment[1], (document.length, document.length), place))


_LINE = re.compile(r"\n|(?<=\n)[ \t]+|[^\n]+")
