"""The LaTeX that an author may put between dollar signs. It goes into LaTeX and HTML, so it may hold only notation."""

import re
from collections.abc import Iterator

from verifier.expressions.printers import ARGUMENTS, notation
from verifier.expressions.spelling import GREEK
from verifier.expressions.tree import Node, Unreadable
from verifier.messages import Message

MATHEMATICS = re.compile(
    r"(?<!\\)\$\$(?P<display>.+?)\$\$|\\\[(?P<bracketed>.+?)\\\]|\\\((?P<parenthesised>.+?)\\\)"
    r"|(?<!\\)\$(?=\S)(?P<inline>(?:[^$\\\n]|\\.|\n(?!\n))*?(?:[^$\s\\]|\\.))\$(?![\d{])",
    re.DOTALL,
)
"""As in Pandoc, a dollar sign after a space or before a number ends no formula, so prices stay prices."""

IN_WORDS = (r"\text", r"\textrm", r"\textit", r"\textbf", r"\mbox", r"\operatorname")
"""The commands whose argument is words, and not mathematics."""

_PLAIN_COMMANDS = """
    Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega varepsilon vartheta varphi varrho ell partial nabla infty
    emptyset varnothing top bot perp prime dagger star ast circ bullet forall exists neg lnot angle triangle
    sum prod int iint bigcup bigcap times cdot div pm mp cap cup setminus land lor wedge vee oplus otimes odot
    le leq ge geq ne neq lt gt ll gg approx sim simeq cong equiv propto in notin ni subset subseteq supset supseteq
    mid nmid parallel to gets mapsto leftarrow rightarrow leftrightarrow Leftarrow Rightarrow Leftrightarrow implies iff
    lceil rceil lfloor rfloor langle rangle lbrace rbrace vert Vert lvert rvert lVert rVert ldots cdots vdots ddots dots
    min max sup inf lim arg det dim ker deg gcd log ln lg exp sin cos tan sinh cosh tanh arcsin arccos arctan Pr bmod
    left right big Big bigl bigr Bigl Bigr quad qquad displaystyle colon
"""
_KNOWN = {f"\\{name}" for name in (*_PLAIN_COMMANDS.split(), *GREEK.values(), *"%{}|,;:! ")} | ARGUMENTS.keys()
_SIGN_NAMES = "le ge ne approx times cdot pm infty in to sum sum ell Delta ldots lt gt"
_AS_COMMANDS = GREEK | dict(zip("≤≥≠≈×·±∞∈→Σ∑ℓΔ…<>", _SIGN_NAMES.split(), strict=True))
_TOKEN = re.compile(
    r"(?P<words>(?:" + "|".join(map(re.escape, IN_WORDS)) + r")\s*\{(?:[^\\{}$&#%^_~<>]|\\%)*\})"
    r"|\\(?P<edge>begin|end)\{(?P<name>[pbv]?matrix|cases|aligned)\}|\\[A-Za-z]+|\\.|\S",
    re.DOTALL,
)
_SIZED = re.compile(r"\\(?:left|right|[bB]ig[lr]?)")
_DELIMITER = re.compile(r"[()\[\]|.]|\\(?:[{}|]|[lr](?:ceil|floor|angle|brace|[vV]ert)|[vV]ert)")
_MOST_CHARACTERS, _MOST_NESTED = 2000, 12


def formula_in(text: str) -> Node:
    """Raises `Unreadable` for a command that is not known to be harmless, and for what LaTeX would not compile."""
    text = re.sub(r"(?<!\\)%", r"\\%", " ".join(text.split())).replace("−", "-")
    text = "".join(f"\\{_AS_COMMANDS[sign]} " if sign in _AS_COMMANDS else sign for sign in text)
    if not 0 < len(text) <= _MOST_CHARACTERS:
        raise _refusal(text)
    _read_until("", _TOKEN.finditer(text), depth=0)
    return notation(text)


def _read_until(closing: str, tokens: Iterator[re.Match[str]], depth: int) -> None:
    """Checks the tokens of a group, up to the one that closes it."""
    scripts: set[str] = set()
    for token in tokens:
        text = token[0]
        if text == closing:
            return
        if text in scripts:
            raise _refusal(text)
        scripts = scripts | {text} if text in ("^", "_") else set()
        if not (text in ("&", "\\\\") and closing.startswith(r"\end")):
            _read_item(token, tokens, depth)
    if closing:
        raise _refusal(closing)


def _read_item(token: re.Match[str], tokens: Iterator[re.Match[str]], depth: int) -> None:
    text = token[0]
    if depth > _MOST_NESTED or text in IN_WORDS or text == r"\right":
        raise _refusal(text)
    if text == "{" or token["edge"] == "begin":
        _read_until("}" if text == "{" else rf"\end{{{token['name']}}}", tokens, depth + 1)
    elif _SIZED.fullmatch(text):
        _read_delimiter(tokens)
        if text == r"\left":
            _read_until(r"\right", tokens, depth + 1)
            _read_delimiter(tokens)
    elif not (token["words"] or text in _KNOWN or re.fullmatch(r"[A-Za-z0-9()\[\]+*/|,.'=:;!?~-]", text)):
        raise _refusal(text)
    for _ in range(ARGUMENTS.get(text, 0)):
        argument = next(tokens, None)
        if argument is None or argument[0] in ("^", "_", r"\sqrt", r"\left") or argument["edge"]:
            raise _refusal(text)
        _read_item(argument, tokens, depth + 1)


def _read_delimiter(tokens: Iterator[re.Match[str]]) -> None:
    if not ((token := next(tokens, None)) and _DELIMITER.fullmatch(token[0])):
        raise _refusal(token[0] if token else "")


def _refusal(text: str) -> Unreadable:
    return Unreadable(Message("{0} cannot be typeset here", text), 0)
