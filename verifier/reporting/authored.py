"""An author's Markdown and LaTeX as blocks of a document. Whatever is not understood stays text."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING

from verifier.explaining.language import Words
from verifier.expressions import Unreadable
from verifier.expressions.typeset import MATHEMATICS, formula_in
from verifier.messages import OwnText
from verifier.reporting.document import (
    Block,
    Bullets,
    Code,
    Emphasis,
    Line,
    Math,
    Paragraph,
    Strong,
    TableBlock,
    Working,
)

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

_FORMULA = "\ufffc"
"""While the Markdown is read, each formula is replaced by its number between two of these characters."""
_ROW = r"\((?:[-\d./]|\\?%)+(?:, (?:[-\d./]|\\?%)+)+\)"
_MATRIX = re.compile(rf"\({_ROW}(?:, {_ROW})+\)")
"""A matrix as a placeholder writes it into the text, such as `((1, 2), (3, 4))`."""
_STYLES: dict[str, type[Code | Strong]] = {"strong": Strong, "em": Emphasis, "code_inline": Code}
_AS_MARKDOWN = [
    (r"(?<=[A-Za-z0-9)])\*(?=[A-Za-z0-9(])", r"\\*"),  # a product, and no emphasis
    (r"\\textbf\{([^{}]+)\}", r"**\1**"),
    (r"\\(?:emph|textit)\{([^{}]+)\}", r"*\1*"),
    (r"\\texttt\{([^{}]+)\}", r"`\1`"),
    (r"\\(?:begin|end)\{(?:itemize|enumerate)\}", "\n\n"),
    (r"\s*\\item\b", "\n- "),
    (
        r"(?<=[\u3000-\u9fff\uff00-\uffef])\n(?=[\u3000-\u9fff\uff00-\uffef$])",
        "",
    ),  # Chinese has no spaces between words.
]


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("zero").enable(["list", "table", "emphasis", "backticks", "escape", "newline"])


def line_of(text: str, words: Words) -> Line:
    """A title, a prompt or a lesson. One of our own has no markup."""
    if not isinstance(text, OwnText):
        return [words(text)]
    markup = _Markup(words(text))
    return list(markup.spans(markup.tree(is_one_line=True)))


def blocks_of(text: OwnText, words: Words) -> Iterator[Block]:
    markup = _Markup(words(text))
    for node in markup.tree().children:
        yield from markup.blocks(node)


class _Markup:
    def __init__(self, text: str) -> None:
        self._formulas: list[tuple[Math | str, bool]] = []
        """The text's formulas in order, each with whether it is displayed on a line of its own."""
        text = re.sub(
            f"{MATHEMATICS.pattern}|{_MATRIX.pattern}", self._set_aside, text.replace(_FORMULA, ""), flags=re.DOTALL
        )
        for pattern, markdown in _AS_MARKDOWN:
            text = re.sub(pattern, markdown, text)
        self._text = text

    def _set_aside(self, found: re.Match[str]) -> str:
        formula: Math | str = found[0]
        with suppress(Unreadable):
            formula = Math(formula_in(_MATRIX.sub(_as_matrix, found[found.lastgroup or 0])))
        self._formulas.append((formula, found.lastgroup in ("display", "bracketed")))
        return f"{_FORMULA}{len(self._formulas) - 1}{_FORMULA}"

    def tree(self, *, is_one_line: bool = False) -> "SyntaxTreeNode":
        from markdown_it.tree import SyntaxTreeNode

        return SyntaxTreeNode((_parser().parseInline if is_one_line else _parser().parse)(self._text))

    def blocks(self, node: "SyntaxTreeNode") -> Iterator[Block]:
        if node.type == "bullet_list":
            yield Bullets([list(self.spans(item)) for item in node.children])
        elif node.type == "ordered_list":
            yield from (Paragraph([f"{item.info}{item.markup} ", *self.spans(item)]) for item in node.children)
        elif node.type == "table":
            yield TableBlock(
                [[list(self.spans(cell)) for cell in row.children] for part in node.children for row in part.children]
            )
        else:
            yield from self._with_displays(list(self.spans(node)))

    def _with_displays(self, line: Sequence[str | Math | Code | Strong]) -> Iterator[Block]:
        """The line as paragraphs, broken at each displayed formula."""
        displays, start = {id(formula) for formula, is_displayed in self._formulas if is_displayed}, 0
        for place, span in enumerate([*line, None]):
            if span is None or id(span) in displays:
                if any(not isinstance(piece, str) or piece.strip() for piece in line[start:place]):
                    yield Paragraph(line[start:place])
                yield from [Working([], [[span]])] if span else []
                start = place + 1

    def spans(
        self, node: "SyntaxTreeNode", style: type[Code | Strong] | None = None
    ) -> Iterator[str | Math | Code | Strong]:
        style = _STYLES.get(node.type, style)
        if node.type in ("text", "code_inline"):
            for place, piece in enumerate(node.content.split(_FORMULA)):
                if piece:
                    yield self._formulas[int(piece)][0] if place % 2 else style(piece) if style else piece
        elif node.type in ("softbreak", "hardbreak") or (node.type in ("paragraph", "list_item") and node.level > 2):
            yield " "  # An inner list runs on in its item.
        for child in node.children:
            yield from self.spans(child, style)


def _as_matrix(found: re.Match[str]) -> str:
    rows = (row[1:-1].replace(",", " &") for row in re.findall(_ROW, found[0]))
    return r"\begin{pmatrix} " + r" \\ ".join(rows) + r" \end{pmatrix}"
