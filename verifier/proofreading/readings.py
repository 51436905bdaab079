"""The ways in which a reader may take one side of a relation. The first is the one that is written."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from verifier.exact import limits
from verifier.expressions import Node, Unreadable, parse_formula
from verifier.expressions.tree import digits_of, operation
from verifier.messages import Message
from verifier.reading.documents.numbers import SCALES

_TEXT = r"\\(?:text\w*|mathrm|mbox|operatorname|rm)\s*\{([^{}]*)\}"
_BRACED = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"
SCALE_WORDS = "|".join(sorted(SCALES.keys() - {"dozen"}, key=len, reverse=True))
_SPELLINGS = [
    (r"\\(?:SI|qty)\s*\{([^{}]*)\}\s*\{\\percent\}", r"\1%"),
    (r"\\(?:SI|qty)\s*\{([^{}]*)\}\s*\{([^{}]*)\}", lambda si: rf"{si[1]}\text{{{si[2].replace(chr(92), '')}}}"),
    (r"(?<=\d)\s*\^\s*(?:\\circ|\{\\circ\})", r"\\text{°}"),
    (r"\\num\s*\{([^{}]*)\}", r"\1"),
    (r"\\(?:text\w*|mathrm|mathbf|mbox)\s*\{(\s*(?:[-\d.,]*\d[\d.,]*(?:e[-+]?\d+)?|e|\\?%|\\\$)\s*)\}", r"\1"),
    (rf"\\(?:under|over)brace\s*{_BRACED}\s*[_^]\s*{_BRACED}", r"(\1)"),
    (r"\\(?:text)?color\s*\{\w+\}|\\?\$|[€£¥&]|\\\\|\\q?quad|\\!|\\(?:left|right|[bB]igg?[lr]?)(?![a-z])\.?|\{\}", " "),
    (r"(?<=\d)(?:, ?(?<=,)|\{,\}|\\,|[\u2009\u202f])(?=\d{3}(?!\d))", ""),
    (r"\\[,;: ]|(?<=\S)~|\\displaystyle", " "),
    (r"(\d+\.\d*\\(?:bar|overline)\{\d+\})\s*\\?%", r"(\1/100)"),
    (r"\\ast|(?<=%) of |(?<=[\d)%}])\s*x\s*(?=[\d(.])", "*"),
    (r"\\\{([^,]*?)\\\}", r"(\1)"),
    (r"\[((?:[^\[\],]|\[[^\[\],]*\])*)\](?<!sqrt\[\d\])", r"(\1)"),
    (rf"([\d.]*\d)\s*({SCALE_WORDS})(?![a-z])", lambda word: f"({word[1]}*{SCALES[word[2]]:.0e})"),
    (r"(\.\d+)\s*(?:\.{3}|…|\\[lc]?dots)\s*\Z", r"\1"),
    (r"(?<!\.)[.,:!](?<!\d!)\s*\Z", ""),
]
"""Each pattern with what is put in its place, so that the grammar of answers can read what books print."""
_IMPLIED_PRODUCT = re.compile(r"(?<![_\w])([\d.]+%?)\s*(?=\()|(\))\s*(?=[\d.])")
_MIXED_NUMBER = re.compile(
    r"(?<![\d.^_])(\d+)\s*(\\[dt]?frac\s*\{\d+\}\s*\{\d+\}|\\[dt]?frac\d\d|[½¼¾]|(?<= )\d+/\d+(?![\d.]))"
)
_PI_WITH_AN_INDEX = re.compile(r"(?:\\pi|π)\s*(?:_|\^\s*\{?(?:\(|[01](?![\d./])))")
_KNOWN_WORDS = re.compile(
    r"\\(?:[dtc]?frac|[dt]?binom|choose|sqrt|times|cdot|div|pm|approx|pi|Phi|overline|bar|dot|math(?:bf|rm)|textbf|boxed|bm)"
    r"|\\?(?:sqrt|log|ln|exp|min|max)|\\(?:begin|end)\{[pb]matrix\}|(?<=\d)[eE](?=[-+]?\d)|\be(?=\s*\^)|π"
)


class Way(NamedTuple):
    tree: Node
    understood: str = ""
    """What has to be understood for it, if it is not what is written."""


class Readings(NamedTuple):
    """There are no `ways` if it is arithmetic that cannot be read."""

    ways: list[Way]
    unit: str = ""
    inner_units: frozenset[str] = frozenset()


@lru_cache(maxsize=4096)
def readings_of(typed: str) -> Readings | None:
    """None if it is no arithmetic, since it has symbols or no number."""
    if not re.search(r"[\d½¼¾]", typed) or _PI_WITH_AN_INDEX.search(typed) or len(typed) > limits.PROOFREAD_SIDE.most:
        return None
    text = re.sub(r"\\(?:text\w*|mbox)\s*\{\s*(" + SCALE_WORDS + r")\b([^{}]*)\}", r" \1 \\text{\2}", typed)
    for pattern, spelling in _SPELLINGS:
        text = re.sub(pattern, spelling, text)  # type: ignore[call-overload]
    text = text.strip()
    # Words after a number are its unit. Anywhere else they are a symbol.
    unit = re.compile(rf"(?<=[\d}})%])\s*(?:(?:/\s*)?{_TEXT}(?:\^\{{?\d\}}?)?\s*)+")
    units = [found for found in unit.finditer(text) if not re.match(r"\s*[(_]", text[found.end() :])]
    last = units[-1][0] if units and units[-1].end() == len(text) else ""
    for found in reversed(units):
        text = text[: found.start()] + " " + text[found.end() :]
    if re.search(r"[^\W\d¼-¾²³¹⁰-⁹]|\.\.\.|…", _KNOWN_WORDS.sub("", text).replace("_", "")):
        return None
    ways = [way for spelt in _spelt_out(text) for way in _ways(spelt)]
    names = [" ".join(re.findall(_TEXT, found[0])).strip() for found in units]
    return Readings(ways, names.pop() if last else "", frozenset(filter(None, names)))


def _spelt_out(text: str) -> Iterator[str]:
    """With each product that the grammar would not take on trust."""
    text = _IMPLIED_PRODUCT.sub(r"\1\2*", text)
    text = re.sub(
        r"(\\[dt]?frac\s*\{[^{}]*\}(?!\s*\{))|(\}|\^\d(?= ))\s*(?=[\d.])", lambda end: end[1] or end[2] + "*", text
    )
    if _MIXED_NUMBER.search(text):
        yield _MIXED_NUMBER.sub(r"(\1+\2)", text)
    yield _MIXED_NUMBER.sub(r"\1*\2", text)


def _ways(text: str) -> Iterator[Way]:
    with suppress(Unreadable, RecursionError):
        tree = parse_formula(text)
        for part in tree.walk():
            digits_of(part)  # It refuses a number that is past a limit.
        yield Way(tree)
        for rewrite, understood in _REWRITINGS:
            if (other := _everywhere(rewrite, tree, text)) != tree:
                yield Way(other, understood)


def _everywhere(rewrite: Callable[[Node, str], Node], node: Node, text: str) -> Node:
    children = tuple(_everywhere(rewrite, child, text) for child in node.children)
    return rewrite(node if children == node.children else replace(node, children=children), text)


def _slash(node: Node, text: str) -> int | None:
    """How many factors stand before the first slash of a product. A built-up fraction has none."""
    has_one = node.kind == "product" and "/" in node.signs and not re.match(r"\\[dtc]?frac", text[node.start :])
    return node.signs.index("/") + 1 if has_one else None


def _factors(node: Node, start: int, end: int | None = None) -> Node:
    children = node.children[start:end]
    return (
        replace(node, children=children, signs=node.signs[start : start + len(children) - 1])
        if children[1:]
        else children[0]
    )


def _all_below(node: Node, text: str) -> Node:
    """a/(bc) for a/bc."""
    if (at := _slash(node, text)) is None or at == len(node.children) - 1:
        return node
    return operation("/", _factors(node, 0, at), _factors(node, at))


def _across_sums(above: bool, below: bool) -> Callable[[Node, str], Node]:
    """(a + b)/(c + d) for a + b/c + d, or only one of those brackets."""

    def rewrite(node: Node, text: str) -> Node:
        slashed = [i for i, term in enumerate(node.children) if _slash(term, text)] if node.kind == "sum" else []
        if len(slashed) != 1:
            return node
        (i,), terms = slashed, node.children
        at, first, last = _slash(terms[i], text) or 0, 0 if above else i, len(terms) if below else i + 1
        top = replace(node, children=(*terms[first:i], _factors(terms[i], 0, at)), signs=node.signs[first:i])
        bottom = replace(node, children=(_factors(terms[i], at), *terms[i + 1 : last]), signs=node.signs[i : last - 1])
        children = (*terms[:first], operation("/", top, bottom), *terms[last:])
        return replace(node, children=children, signs=(*node.signs[:first], *node.signs[last - 1 :]))

    return rewrite


def _signed_base(node: Node, _: str) -> Node:
    """(-a)² for -a²."""
    if node.kind != "sign" or (power := node.children[0]).kind != "power":
        return node
    return replace(power, children=(replace(node, children=power.children[:1]), power.children[1]))


def _added_share(node: Node, _: str) -> Node:
    """200 × (1 + 5%) for 200 + 5%."""
    if node.kind != "sum" or len(node.children) != 2 or not node.children[1].text.endswith("%"):
        return node
    return operation("*", node.children[0], replace(node, children=(Node("number", text="1"), node.children[1])))


def _base(name: str) -> Callable[[Node, str], Node]:
    return lambda node, _: (
        replace(node, text=name) if (node.kind, node.text, node.signs) == ("call", "log", ()) else node
    )


def _pi_as(number: str) -> Callable[[Node, str], Node]:
    return lambda node, _: Node("number", text=number) if node.kind == "name" and node.name == "pi" else node


_BRACKETS = Message("It holds only with brackets that are not written.")
_REWRITINGS = [
    (_base("log2"), Message("It holds if the logarithm is to base 2.")),
    (_base("log10"), Message("It holds if the logarithm is to base 10.")),
    *((_pi_as(number), Message("It holds if π is taken to be {0}.", number)) for number in ("3.14", "3")),
    (_added_share, Message("It holds if the percentage is one of the number before it.")),
    (_all_below, _BRACKETS),
    (_signed_base, _BRACKETS),
    *((_across_sums(above, below), _BRACKETS) for above, below in ((True, True), (True, False), (False, True))),
]
