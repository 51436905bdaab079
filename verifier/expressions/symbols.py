"""The symbol that a user gives to a definition. It goes into LaTeX and HTML, so it may hold only plain notation."""

import re
from itertools import accumulate

from verifier.expressions.printers import notation
from verifier.expressions.spelling import GREEK
from verifier.expressions.tree import Node, Unreadable

_SIGNS = "|".join([*GREEK.values(), "Delta|Gamma|Lambda|Omega|Phi|Pi|Sigma|Theta|ell|varepsilon|mid|cap|cup|le|ge|ne"])
_LETTER = rf"(?:[A-Za-z0-9()\[\]+*/|,.'=-]|\\(?:{_SIGNS})(?![A-Za-z]))"
_STYLED = r"\\(?:hat|bar|tilde|mathrm)\s*\{|\\text\{[A-Za-z0-9 ,.+-]+\}"
_ACCENTED = rf"\\(?:hat|bar|tilde) ?(?=[A-Za-z\\]){_LETTER}"
_TOKEN = re.compile(rf"{_LETTER}|{_STYLED}|{_ACCENTED}|[{{}} ]|(?<=[^ {{_^])[_^](?=[^ }}_^])")
_GROUP = r"(?:\\[A-Za-z]+|[^{}])?(?:\{(?:[^{}]|\{[^{}]*\})*\})?"
_DOUBLE_SCRIPT = re.compile(rf"([_^]){_GROUP}(?:[_^]{_GROUP})? *\1")
_MOST_CHARACTERS, _MOST_NESTED = 200, 4
"""The longest symbol that is accepted, and the deepest nesting of its braces."""


def _with_greek_commands(text: str) -> str:
    return "".join(f"\\{GREEK[c]} " if c in GREEK else c for c in text)


def symbol_in(text: str) -> Node:
    text = _with_greek_commands(text.strip("$ ")).replace(" _", "_").strip()
    end = 0
    while match := _TOKEN.match(text, end):
        end = match.end()
    depths = list(accumulate(((c == "{") - (c == "}") for c in text), initial=0))
    is_balanced = min(depths) == depths[-1] == 0
    is_small = len(text) <= _MOST_CHARACTERS and max(depths) <= _MOST_NESTED
    if not (0 < end == len(text) and is_balanced and is_small) or _DOUBLE_SCRIPT.search(text):
        raise Unreadable(r"a symbol is made of letters, digits, brackets, _, ^, \hat, \bar, \mid and \text{...}", end)
    return notation(text)


def symbol_of_name(name: str) -> Node:
    """x̄ for `xbar`, and p̂ for `p_hat`. Any other name stands for itself."""
    accented = re.fullmatch(rf"([A-Za-z]|{'|'.join(GREEK.values())})_?(bar|hat|tilde)", name)
    if not accented:
        return Node("name", text=name)
    letter = accented[1] if len(accented[1]) == 1 else "\\" + accented[1]
    return notation(f"\\{accented[2]}{{{letter}}}")
