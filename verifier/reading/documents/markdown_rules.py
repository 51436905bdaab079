"""What markdown-it needs to be taught: mathematics, the settings of Quarto and MyST, and where each token starts."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline

from verifier.reading.documents.tex_tokens import DISPLAYS

COMMENT = re.compile(r"<!--(.*?)-->", re.DOTALL)

_INSIDE = r"(?:\\.|[^\\]){1,20000}?"
# In turn: $$x$$, \(x\), \[x\], $`x`$ or {math}`x`, \begin{align}x\end{align}, and $x$. The last group is the inside.
_FORMULA = re.compile(
    rf"\$\$(?P<a>{_INSIDE})\$\$|\\\((?P<b>{_INSIDE})\\\)|\\\[(?P<c>{_INSIDE})\\\]|(?:\$|\{{math\}})`(?P<d>[^`]+)`\$?"
    rf"|\\begin\{{(?P<name>(?:{DISPLAYS}|\w*matrix|array|cases|aligned)\*?)\}}(?P<e>{_INSIDE})\\end\{{(?P=name)\}}"
    r"|\$(?P<inline>(?:\\.|[^\\$`]){1,2000}+)\$(?!\d)",
    re.DOTALL,
)
# What opens or closes a displayed formula, as group 1. Code and escapes are matched only to be passed over.
_DISPLAY_EDGE = re.compile(rf"`[^`]*`|\\[\\$]|(\$\$|\\[\[\]]|\\(?:begin|end)\{{(?:{DISPLAYS})\*?\}})")
_DASH = re.compile(r"(?<![-!])---?(?![->])")
_SETTING = re.compile(
    r"\{\s*(?:[#.][A-Za-z]|[A-Za-z][\w-]+=|:)[^{}\n]*\}|\{\{[^{}\n]*\}\}|\{%[^{}\n]*?(?:%\}| caption=\")"
    r"|\{/\*[^\n]*?\*/\}"
    r"|\{[a-z][\w:]*\}(?=`)|\[\^[^\s\]]+\]:?|\[-?@[^\[\]\n]*\]|@[\w:-]+|(?<=https)://\S+|(?<=http)://\S+"
    r"|(?<![^\n])(?::::.*|:[\w-]+:(?: .*)?$|\(\S+\)=$|\d+\\\.(?= ))",
    re.MULTILINE,
)
"""Attributes, shortcodes, roles, footnote signs, citations, addresses, options, targets and the numbers of a list."""


@cache
def parser() -> MarkdownIt:
    markdown = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable(["inline", "fragments_join"])
    markdown.block.ruler.before("lheading", "display", _paragraph_with_a_display)
    markdown.inline.ruler.before("text", "ours", _our_token)
    markdown.inline.ruler2.before("balance_pairs", "place", _place_tokens)
    return markdown


def _place_tokens(state: StateInline) -> None:
    """The parser keeps no positions inside a paragraph. So before each rule, we note where the last one started."""
    if state.pending:
        state.pushPending()
    placed, start = vars(state).get("latest", (0, 0))
    for token in state.tokens[placed:]:
        token.meta["start"] = start
        start += len(token.content) * (token.type == "text")
    vars(state)["latest"] = len(state.tokens), state.pos


def _our_token(state: StateInline, silent: bool) -> bool:
    if not silent:
        _place_tokens(state)
    if dash := _DASH.match(state.src, state.pos, state.posMax):
        if not silent:
            token = state.push("dash", "", 0)
            token.markup, token.content = dash[0], "–—"[len(dash[0]) - 2]
        state.pos = dash.end()
        return True
    formula = _FORMULA.match(state.src, state.pos, state.posMax)
    if formula and formula["inline"] and not _is_mathematics(formula["inline"]):
        return False
    if not (match := formula or _SETTING.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("math" if formula else "setting", "", 0).meta["match"] = match
    state.pos = match.end()
    return True


def _is_mathematics(inside: str) -> bool:
    """Pandoc tells `$5 or $6` from a formula by its spaces. Jupyter allows them, so then the content has to tell."""
    bare = COMMENT.sub("", inside)
    return inside == inside.strip() or bool(not bare[:1].isdigit() and re.search(r"[\\=^_]|^ [-\d.]+ $", bare))


def _paragraph_with_a_display(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """Inside a displayed formula, a line that starts with `-`, `+` or `=` starts no list and ends no heading."""
    enders, closer, last = state.md.block.ruler.getRules("paragraph"), "", first
    for line in range(first, end):
        text = state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]
        if not text or text.startswith(("```", "~~~")):
            break
        if not closer and line > first and any(rule(state, line, end, True) for rule in enders):
            break
        was_open = bool(closer)
        for edge in filter(None, _DISPLAY_EDGE.findall(text)):
            if edge == closer:
                closer = ""
            elif not closer and not edge.startswith((r"\]", r"\end")):
                closer = edge.replace("[", "]").replace("begin", "end")
        if not closer and (was_open or last > first):
            last = line
    if last == first:
        return False
    token = state.push("inline", "", 0)
    token.content, token.map = state.getLines(first, last + 1, state.blkIndent, False).strip(), [first, last + 1]
    state.line = last + 1
    return True
