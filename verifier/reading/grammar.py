"""Typed text to a tree. The text is read to its end, or it is `Unreadable`."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from verifier.exact import limits
from verifier.exact.limits import OverLimit
from verifier.values.labels import NARROW

GREEK = {
    letter: unicodedata.name(letter).split()[-1].lower().replace("md", "mbd") for letter in "αβγδεζηθκλμνξπρστφχψω"
}

# One character for one, so that columns stay true.
_PLAIN = NARROW | str.maketrans("−–×⋅∙•÷⁄∕、【】⩽⩾", "--*···///,[]≤≥")

_LETTER = r"[^\W\d_¼-¾⅐-⅞¹²³⁰-⁹₀-₉ᵀ约]"
_BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_COMMAND = rf"\\(?:infty|ell|var[a-z]+|Delta|{'|'.join(GREEK.values())})(?![A-Za-z])"
_FONTS = "text|mathrm|mathbf|mathit|boldsymbol|bm|operatorname"
_NAME = (
    rf"(?:∞|{_COMMAND}|\\(?:{_FONTS}|hat|widehat|bar|tilde)\s*(?:{_BRACED}|{_COMMAND}|[A-Za-z])"
    rf"|\{{\s*(?:{_COMMAND}|[A-Za-z])\s*\}}(?=_)"
    rf"|{_LETTER}(?:{_LETTER}|[0-9\u0302]|_(?![{{\\]))*(?:\[[^\[\]]*\]|\.[A-Za-z_][A-Za-z0-9_]*)*)"
    rf"(?:_(?:{_BRACED}|\\[a-z]+|[A-Za-z0-9]+)|[₀-₉]+)?"
)


_FONT_OF_A_VALUE = re.compile(
    rf"\\(?:{_FONTS})(?=\s*\{{\s*(?:[-+.\d(\[~≈¼-¾]|\\(?:[dtc]?frac|sqrt|approx|begin|left)))"
)


class Unreadable(ValueError):
    """Text with no single value. `start` counts characters from 0."""

    def __init__(self, reason: str, start: int) -> None:
        super().__init__(f"column {start + 1}: {reason}")


@dataclass(frozen=True)
class Node:
    """A rule of the grammar with its children, or a token (whose kind is in capitals), and where it stands."""

    kind: str
    children: tuple["Node", ...]
    start: int
    end: int
    text: str = ""

    def walk(self) -> list["Node"]:
        return [self, *(node for child in self.children for node in child.walk())]


@cache
def _parser() -> Any:
    from lark import Lark

    grammar = Path(__file__).with_name("answers.lark").read_text(encoding="utf-8")
    return Lark(f"{grammar}\nNAME: /{_NAME}/\n", start="chain", parser="lalr", propagate_positions=True)


@lru_cache(maxsize=4096)
def parse(text: str) -> Node:
    """A chain: values with a relation between each two."""
    from lark import UnexpectedInput

    # Converters from MathML write a bracket that carries a superscript as {)}.
    plain = re.sub(r"\{([()\[\]])\}", r" \1 ", text.translate(_PLAIN)).replace("**", "^ ")
    plain = _FONT_OF_A_VALUE.sub(lambda command: " " * len(command[0]), plain)
    try:
        limits.ANSWER_LENGTH.check(len(text))
        return _node(_parser().parse(plain), 0)
    except OverLimit as limit:
        raise Unreadable(str(limit), 0) from None
    except UnexpectedInput as error:
        if getattr(getattr(error, "token", None), "type", "") == "$END":
            raise Unreadable("the text ends too soon" if text.strip() else "there is no text", len(text)) from None
        start = error.pos_in_stream or 0
        raise Unreadable(f"cannot read on from {text[start : start + 20]!r}", start) from None


def _node(tree: Any, depth: int) -> Node:
    if isinstance(tree, str):
        return Node(tree.type, (), tree.start_pos, tree.end_pos, str(tree))  # type: ignore[attr-defined]
    limits.NESTING.check(depth // 3)  # a pair of brackets is three rules
    children = tuple(_node(child, depth + 1) for child in tree.children)
    if tree.data in ("number", "name", "vulgar", "superscript"):
        return Node(str(tree.data), (), children[0].start, children[0].end, children[0].text)
    return Node(str(tree.data), children, tree.meta.start_pos, tree.meta.end_pos)


def plain_label(text: str) -> str:
    r"""A label without LaTeX's dress: `A` for `$\text{A}$`."""
    return re.sub(
        rf"\\(?:{_FONTS})\{{([^{{}}]*)\}}|\$|\\left|\\right|\\(?=[{{}}])", r"\1", text.translate(_PLAIN)
    ).strip()


def plain_name(text: str) -> str:
    r"""One spelling for `ρ`, `\rho` and `{\rho }`."""
    if re.match(r"[A-Za-z]\w*[.\[]", text):
        return text
    bare = re.sub(rf"\\(?:{_FONTS})|\\var(?=[a-z])|[\\{{}}\s]", "", re.sub(r"(\\hat|\\bar|\\tilde)", r"\1:", text))
    bare = re.sub("[₀-₉]+", lambda digits: "_" + "".join(str(ord(d) - ord("₀")) for d in digits[0]), bare)
    return GREEK.get(bare[:1], bare[:1]) + bare[1:]


_RELATIONS = {
    "=": "==",
    "≤": "<=",
    "≥": ">=",
    "≠": "!=",
    r"\le": "<=",
    r"\ge": ">=",
    r"\ne": "!=",
    r"\lt": "<",
    r"\gt": ">",
}


def relation_of(sign: Node) -> str:
    """The sign as Python spells it."""
    if sign.kind == "ABOUT":
        raise Unreadable("a relation is exact, so it cannot use ≈; a rounding goes under stated", sign.start)
    return _RELATIONS.get(sign.text[:3], sign.text)
