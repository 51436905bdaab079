"""Typed text to a tree. The text is read to its end, or it is `Unreadable`."""

import re
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from verifier.exact import OverLimit, limits
from verifier.expressions.functions import FUNCTIONS
from verifier.expressions.spelling import FONTS, GREEK, INDEX, PLAIN, QUOTED, keys_of
from verifier.expressions.tree import Node, Unreadable, named
from verifier.messages import Message

if TYPE_CHECKING:
    from lark import Lark

Spans = tuple[tuple[int, int], ...]

_LETTER = r"[^\W\d_¼-¾⅐-⅞¹²³⁰-⁹₀-₉ᵀ约]"
_BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_COMMAND = rf"\\(?:infty|ell|var[a-z]+|Delta|{'|'.join(GREEK.values())})(?![A-Za-z])"
_NAME = (
    rf"(?:∞|{_COMMAND}|\\(?:{FONTS}|hat|widehat|bar|overline|tilde)\s*(?:{_BRACED}|{_COMMAND}|[A-Za-z])"
    rf"|\{{\s*(?:{_COMMAND}|[A-Za-z])\s*\}}(?=_)"
    rf"|{_LETTER}(?:{_LETTER}|[0-9\u0302\u0304]|_(?![{{\\]))*(?:{INDEX}|\[[^\[\]]*\]|\.(?:{_LETTER}|_)(?:{_LETTER}|[0-9_])*)*)"
    rf"(?:_(?:{_BRACED}|\\[a-z]+|[A-Za-z0-9]+)|[₀-₉]+)?"
)

_PLAIN_NUMBER = re.compile(r"(-?)([0-9]+(?:\.[0-9]+)?(?:e[+-]?[0-9]+)?)")
_FONT_OF_A_FUNCTION = re.compile(r"\\(?:operatorname|mathrm|text)\{([a-z]+[0-9]*)\}(?=\s*(?:\\left)?\()")
_OLD_FONT = re.compile(r"\{\\rm +(log|ln|exp|min|max)\}")
_TIMES = re.compile(r"(?<=[\d)%] )x(?= \.?\d)")
_START_OF_A_VALUE = r"\s*(?:[-+.\d(\[~≈¼-¾]|\\(?:[dtc]?frac|[dt]?binom|sqrt|approx|pm|begin|left))"
_STYLE = re.compile(
    rf"(?:\\(?:textbf|textit|emph|underline|num|boldmath)\s*|\\(?:{FONTS})\s*(?=\{{{_START_OF_A_VALUE})|_?(?=\{{\s*(?:\\\w+size\s*\$?)?\s*(?:\\pm|±)))"
    rf"({_BRACED})"
)
"""A change of typeface, which changes no value. A reader does not see its braces, so they group nothing."""
_BOLD = re.compile(r"(?<![^\s=≈~$(\[,])\*\*(?=\S)((?:(?!\*\*).)+?)(?<=\S)\*\*(?![\w(])")

APPLICATION = re.compile(
    rf"(?<![\w\\.\]])(?P<head>(?:\\(?:mathbb|{FONTS})\s*\{{\w+\}}|\\(?:hat|bar)\s*\{{?\w\}}?|\\?{_LETTER}+)(?:_(?:{_BRACED}|\w+))?)"
    r"(?:(?<=[A-Za-z]{3}) (?=\([^\W\d]))?(?:\\left)?(?P<inside>\((?:[^()]|\([^()]*\))*\)|\[(?:[^\[\]]|\[[^\[\]]*\])*\])"
)
"""What may be notation such as `P(A)` or `E[X]`, unless its head is a function or has a value."""

_ALIGNMENT = re.compile(
    r"\\(?:begin|end)\{(?:align|aligned|split|gather|gathered|equation)\*?\}|\\nonumber|\\notag"
    r"|\\(?:label|tag)\{[^{}]*\}"
    r"|(?:\\\\\s*)?&(?=\s*(?:[=<>≈]|\\approx|\\[lg]e))"
)
"""LaTeX that only lays a formula out in rows."""


def unaligned(text: str) -> str:
    return _ALIGNMENT.sub(lambda layout: " " * len(layout[0]), text)


def _function_pattern() -> str:
    """A reserved word is always a function, and any other only where a bracket follows."""
    longest_first = sorted(FUNCTIONS, key=lambda word: len(re.escape(word)), reverse=True)
    always = "|".join(re.escape(word) for word in longest_first if FUNCTIONS[word].is_reserved)
    before_a_bracket = "|".join(re.escape(word) for word in longest_first if not FUNCTIONS[word].is_reserved)
    return rf"\\?(?:{before_a_bracket})(?=\s*(?:\\left)?\()|√|\\?(?:{always})(?![A-Za-z_])"


@cache
def _parser() -> "Lark":
    from verifier.expressions.parser_cache import parser_for

    grammar = Path(__file__).with_name("grammar.lark").read_text(encoding="utf-8")
    terminals = f"NAME: /{_NAME}/\nQUOTED: /{QUOTED}/\nFUNCTION.2: /{_function_pattern()}/"
    return parser_for(f"{grammar}\n{terminals}\n")


def _without_styles(text: str) -> str:
    while (bare := _STYLE.sub(lambda style: style[1][1:-1].rjust(len(style[0]) - 1) + " ", text)) != text:
        text = bare
    return _BOLD.sub(r"  \1  ", text)


def _prepared(text: str, applications: Spans) -> str:
    """The text in the spellings that the grammar knows. Every character keeps its column."""
    # Converters from MathML write a bracket that carries a superscript as {)}.
    plain = re.sub(r"\{([()\[\]])\}", r" \1 ", unaligned(text).translate(PLAIN))
    plain = _TIMES.sub("*", _without_styles(plain).replace("**", "^ "))
    plain = _OLD_FONT.sub(lambda font: font[1].rjust(len(font[0])), plain)
    plain = _FONT_OF_A_FUNCTION.sub(
        lambda command: command[1].rjust(len(command[0])) if command[1] in FUNCTIONS else command[0], plain
    )
    for quoted in re.finditer(QUOTED, text):
        plain = plain[: quoted.start()] + quoted[0] + plain[quoted.end() :]
    for start, end in applications:  # The grammar reads this run of control characters as one symbol.
        plain = plain[:start] + "\x02".ljust(end - start, "\x03") + plain[end:]
    return plain


@lru_cache(maxsize=4096)
def parse(text: str, applications: Spans = ()) -> Node:
    """A chain: values with a relation between each two. Each of the `applications` is taken whole, as one symbol."""
    if number := _PLAIN_NUMBER.fullmatch(text):  # Most answers are plain numbers, and the parser is slow to load.
        digits = Node("number", text=number[2], start=number.start(2), end=len(text))
        return Node("chain", (Node("sign", (digits,), "-", end=len(text)) if number[1] else digits,), end=len(text))

    from lark import UnexpectedInput, UnexpectedToken

    from verifier.expressions.building import build

    try:
        limits.ANSWER_LENGTH.check(len(text))
        return build(_parser().parse(_prepared(text, applications)), text)
    except OverLimit as limit:
        raise Unreadable(limit.message, 0) from None
    except UnexpectedInput as error:
        if isinstance(error, UnexpectedToken) and error.token.type == "$END":
            raise Unreadable(
                Message("the text ends too soon") if text.strip() else "there is no text", len(text)
            ) from None
        start = error.pos_in_stream or 0
        raise Unreadable(Message("cannot read on from {0!r}", text[start : start + 20]), start) from None


def parse_formula(text: str) -> Node:
    """Raises `Unreadable` unless the text has one value."""
    chain = parse(str(text))
    if chain.signs:
        reason = Message("a formula has no relation outside brackets; as a test that gives 1 or 0, write (a < b)")
        raise Unreadable(reason, chain.children[0].end)
    return chain.children[0]


def parse_subject(text: str) -> Node:
    """Parses what a claim is about. A lone name may be spelt like a function, and its labels may hold anything."""
    if keys := getattr(text, "keys", ()):  # A `worksheet.names.Name` carries its keys, and is not parsed.
        return Node("name", text=text, keys=keys)
    return named(text) if keys_of(text) else parse_formula(text)
