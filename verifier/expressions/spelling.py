"""One spelling for a name, and the keys that lead from it to a value."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
"""Full-width characters to their ASCII twins. NFKC would do that too, but would also turn 10² into 102."""

PLAIN = NARROW | str.maketrans("−–×⋅∙•÷⁄∕、【】⩽⩾", "--*···///,[]≤≥")
"""Maps typographic signs to plain ones. Each character becomes exactly one, so columns in errors stay right."""

GREEK = {
    letter: unicodedata.name(letter).split()[-1].lower().replace("md", "mbd") for letter in "αβγδεζηθκλμνξπρστφχψω"
}

FONTS = "textbf|textit|text|mathrm|mathbf|mathit|boldsymbol|bm|operatorname"

_ACCENTS = {"\u0302": r"\hat ", "\u0304": r"\bar "}
_SIGNS = {r"\\mid|∣": "|", r"\\?Pr\b": "P", r"\\leq?\b|<=": "≤", r"\\geq?\b|>=": "≥", r"\\cap\b": "∩", r"\\cup\b": "∪"}

QUOTED = r""""[^"]*"|“[^”]*”|(?<![^\s\[,(=])'[^']*'"""
INDEX = rf"""\[(?:{QUOTED}|[^\[\]"“'])*+\]"""
"""Brackets whose labels may stand in quotes. It does not match brackets with a stray quote, as in `[5"]`."""

_KEY = re.compile(rf"\s*(?:(?:^|\.)(\w+)|({INDEX}|\[(?:[^\[\]]|\[[^\[\]]*\])*\]))\s*")
_LABEL = re.compile(rf"\s*(?:({QUOTED})\s*|([^,]*))(?:,|$)")


class Key(NamedTuple):
    """One part of a name such as `fold[1].risk`: a word, or what stands between two brackets."""

    text: str
    is_index: bool = False
    is_quoted: bool = False


@lru_cache(maxsize=4096)
def keys_of(text: str) -> tuple[Key, ...]:
    """The parts of a name, or an empty tuple unless the whole text is a name."""
    keys, end = list[Key](), 0
    while match := _KEY.match(text, end):
        end = match.end()
        keys += [Key(match[1])] if match[1] else _indices(match[2][1:-1].strip())
    if not keys or end < len(text) or text.lstrip().startswith(("[", ".", *"0123456789")):
        return ()
    return (Key(plain_name(keys[0].text)), *keys[1:])


def _indices(text: str) -> list[Key]:
    """Text without quotes stays one key, since only the known labels can tell whether a comma separates two."""
    labels = [label for label in _LABEL.finditer(text) if label[0]]
    if not any(label[1] for label in labels):
        return [Key(text, is_index=True)]
    return [Key(label[1][1:-1] if label[1] else label[2].strip(), True, bool(label[1])) for label in labels]


def plain_label(text: str) -> str:
    r"""A label without its LaTeX markup: `A` for `$\text{A}$`."""
    return re.sub(
        rf"\\(?:{FONTS})\{{([^{{}}]*)\}}|\$|\\left|\\right|\\(?=[{{}}])", r"\1", text.translate(PLAIN)
    ).strip()


@lru_cache(maxsize=4096)
def plain_name(text: str) -> str:
    r"""One spelling for `ρ`, `\rho` and `{\rho }`."""
    if re.match(r"[A-Za-z]\w*[.\[]", text):
        return text
    text = re.sub("(.)([\u0302\u0304])", lambda accented: _ACCENTS[accented[2]] + accented[1], text)
    text = text.replace(r"\overline", r"\bar").replace(r"\widehat", r"\hat")
    bare = re.sub(rf"\\(?:{FONTS})|\\var(?=[a-z])|[\\{{}}\s]", "", re.sub(r"(\\hat|\\bar|\\tilde)", r"\1:", text))
    bare = re.sub("[₀-₉]+", lambda digits: "_" + "".join(str(ord(d) - ord("₀")) for d in digits[0]), bare)
    return re.sub(r"(?:^|(?<=:)).", lambda first: GREEK.get(first[0], first[0]), bare)


def plain_symbol(text: str) -> str:
    r"""One spelling for `P(D|+)` and `\Pr\left(\text{D} \mid +\right)`, and for any name."""
    text = re.sub(r"\\(?:left|right|mathbb|[,;!])|\$", "", text.translate(PLAIN))
    for spelling, sign in _SIGNS.items():
        text = re.sub(spelling, sign, text)
    return plain_name(" " + text)
