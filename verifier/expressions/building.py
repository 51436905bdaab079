"""From what the parser matched to the tree. Notation that people read in two ways is refused here."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from typing import Any

from lark import Tree

from verifier.exact import limits, rational
from verifier.expressions.functions import FUNCTIONS
from verifier.expressions.spelling import Key, plain_symbol
from verifier.expressions.tree import Kind, Node, Unreadable, named, operation
from verifier.expressions.values import expression_of

Match = Tree[Any]

_KINDS: dict[str, Kind] = {
    "bare": "vector",
    "row": "vector",
    "cells": "vector",
    "matrix": "vector",
    "marked": "rounded",
    "range": "range",
}
_SIGNS = (
    {"=": "==", "≤": "<=", "≥": ">=", "≠": "!=", "~": "≈", "约": "≈"}
    | {r"\le": "<=", r"\ge": ">=", r"\ne": "!=", r"\lt": "<", r"\gt": ">", r"\ap": "≈"}
    | {r"\ti": "*", r"\cd": "·", r"\di": "/"}
)
r"""A LaTeX command is looked up by its first two letters, so `\le` and `\leq` share an entry."""


def build(match: Match, text: str, depth: int = 0) -> Node:
    limits.NESTING.check(depth // 3)  # a pair of brackets is three rules
    rule, start, end = str(match.data), match.meta.start_pos, match.meta.end_pos
    tokens = [str(part) for part in match.children if not isinstance(part, Tree)]
    parts: list[Match] = [part for part in match.children if isinstance(part, Tree)]
    children = tuple(build(part, text, depth + 1) for part in parts)
    _refuse_ambiguity(rule, tokens, parts, children)
    if rule == "application":
        return Node(
            "application", text=text[start:end], start=start, end=end, keys=(Key(plain_symbol(text[start:end])),)
        )
    return replace(_node(rule, tokens, parts, children), start=start, end=end)


def _node(rule: str, tokens: list[str], parts: list[Match], children: tuple[Node, ...]) -> Node:  # noqa: C901
    match rule:
        case "number" | "vulgar" | "superscript":
            return _number(tokens[0])
        case "name":
            return named(tokens[0])
        case "sign":
            return Node("sign", children, tokens[0])
        case "spread":
            return Node("spread", children, signs=("±",))
        case "chain" | "test" | "sum" | "product":
            kind: Kind = "product" if rule == "product" else "sum" if rule == "sum" else "chain"
            return Node(kind, children, signs=tuple(_SIGNS.get(token[:3], token) for token in tokens))
        case "run" | "fraction":
            return Node("product", children, signs=("" if rule == "run" else "/",) * (len(children) - 1))
        case "raised":
            return Node("power", children, signs=("^",))
        case "transposed":
            rows = [row.entries or () for row in children[0].entries or ()]
            if len(set(map(len, rows))) == 1 and rows[0]:
                return Node("vector", tuple(Node("vector", column) for column in zip(*rows, strict=True)))
            return Node("transpose", children)
        case "rows":
            return children[0] if len(children) == 1 else Node("vector", children)
        case "round" | "square":
            inside = children[0].children if parts and parts[0].data == "rows" else children
            is_group = rule == "round" and len(inside) == 1
            return Node("group", inside) if is_group else Node("vector", inside, "(" if rule == "round" else "[")
        case "absolute":
            return Node("call", children, "abs", ("|",))
        case "label":
            return Node("label", text=tokens[0][1:-1])
        case "keyword":
            return Node("keyword", children, tokens[0].rstrip("= \t"))
        case "binomial":
            return Node("call", children, "choose", ("binom",))
        case "factorial" | "whole_factorial":
            return Node("call", children or (_number(tokens[0][:-1]),), "factorial", ("!",))
        case "call":
            is_one_row = parts[0].data == "round" and len(parts[0].children[0].children) == 1
            is_listed = children[0].kind == "group" or (is_one_row and children[0].kind == "vector")
            return _call(tokens[0].lstrip("\\"), children[0].children if is_listed else children)
    return Node(_KINDS[rule], children)


def _call(spelling: str, arguments: tuple[Node, ...]) -> Node:
    """A call that is not spelt with its function's name, such as `√2` or `ln 2`, keeps that spelling in `signs`."""
    if function := FUNCTIONS.get(spelling.replace("√", "sqrt")):
        return Node("call", arguments, function.name, () if spelling == function.name else (spelling,))
    number = "3" if spelling == "∛" else "".join(filter(str.isdecimal, unicodedata.normalize("NFKC", spelling)))
    if not spelling.startswith("log"):
        return Node("call", (*arguments, _number(number)), "root", ("√",))
    if f"log{number}" in FUNCTIONS:
        return Node("call", arguments, f"log{number}", ("_",))
    return Node("group", (operation("/", Node("call", arguments, "log"), Node("call", (_number(number),), "log")),))


def _number(text: str) -> Node:
    if "{" in text:
        # A period of k digits d, which starts after m places, adds d/10^m · (10^-k + 10^-2k + ...) = d/(10^k - 1)/10^m.
        start, _, period = re.sub(r"\\\w+|\}", "", text).partition("{")
        head, repeating = rational(start), rational(period)
        value = head + repeating / (Fraction(10) ** len(period) - 1) / Fraction(10) ** len(start.partition(".")[2])
        return Node("group", (expression_of(value, bits=None),))
    if text.isascii():
        return Node("number", text=re.sub(r"\\,?|[\s$]", "", text))
    plain = unicodedata.normalize("NFKC", text).replace("⁄", "/").replace("−", "-").replace("\\,", "")
    return Node("number", text=re.sub(r"[\\\s]", "", plain)) if "%" in text else expression_of(rational(plain))


def _refuse_ambiguity(rule: str, tokens: list[str], parts: list[Match], children: Sequence[Node]) -> None:
    if rule == "test" and "=" in tokens:
        raise Unreadable("inside brackets, a test for equality is written ==", children[tokens.index("=")].end)
    if rule == "spread" and len({any("%" in part.text for part in side.walk()) for side in children}) > 1:
        raise Unreadable("only one side of ± is a percentage; write both the same way", children[1].start)
    if rule in ("row", "bare"):
        _refuse_commas_in_numbers(children, is_spaced=rule == "bare" and _could_be_one_number(children))
    if rule == "factorial" and (parts[0].data not in ("name", "round", "call") or _is_open_call(parts[0])):
        raise Unreadable("it is unclear what the factorial is of; add brackets", children[0].end)
    if rule == "call" and tokens[0].startswith("\\sqrt") and parts[0].data == "number" and len(children[0].text) > 1:
        raise Unreadable("LaTeX takes the root of the first digit only; add braces", children[0].start)
    _refuse_ambiguous_neighbours(rule, tokens, parts, children)


def _refuse_ambiguous_neighbours(rule: str, tokens: list[str], parts: list[Match], children: Sequence[Node]) -> None:
    for i, (left, right) in enumerate(pairwise(parts)):
        node = children[i + 1]
        if rule == "product" and tokens[i] in ("/", "\\div") and _unsigned(right).data == "run":
            raise Unreadable("a/bc could mean a/(bc) or (a/b)c; add brackets", node.start)
        if rule in ("run", "raised") and _is_open_call(left):
            raise Unreadable("it is unclear how far the function reaches; add brackets", node.start)
        inner = right.children[0] if right.data in ("raised", "transposed") else right
        inside = [node] if inner is right else node.children
        is_plain = not any(part.signs for child in inside for part in child.walk())
        is_index = inner.data == "square" and (is_plain or left.data in ("call", "name"))
        if rule == "run" and is_index and left.data not in ("number", "fraction", "vulgar"):
            raise Unreadable("only a name takes an index, with no space before it; for a product, write *", node.start)
        if rule == "run" and left.data == "number":
            base, factor = (right.children[0], node.children[0]) if right.data == "raised" else (right, node)
            if base.data in ("fraction", "vulgar") and not factor.names:
                raise Unreadable("this could be a mixed number or a product; write + or * between the two", node.start)
            if factor.bare.kind == "number":
                raise Unreadable(
                    "this could be a product, or digits that repeat; write * or \\overline{...}", node.start
                )


def _is_open_call(match: Match) -> bool:
    """Whether it is a call such as `log 2`, whose argument has no brackets to show where it ends."""
    return match.data == "call" and match.children[1].data != "round"


def _could_be_one_number(entries: Sequence[Node]) -> bool:
    """Whether the commas of a list without brackets could be a decimal comma, or separate thousands."""
    return len(entries) == 2 or any(re.fullmatch(r"\d{3}(\.\d*)?%?", entry.text) for entry in entries[1:])


def _unsigned(match: Match) -> Match:
    return _unsigned(match.children[1]) if match.data == "sign" else match


def _refuse_commas_in_numbers(entries: Sequence[Node], *, is_spaced: bool) -> None:
    is_spaced = is_spaced or any(b.start > a.end + 1 for a, b in pairwise(entries))
    for a, b in pairwise(entries):
        is_joined = b.start == a.end + 1 and [*a.walk()][-1].text.isdigit() and re.fullmatch(r"\d+%?", b.text)
        if is_joined and (is_spaced or re.match(r"0\d", b.text)):
            raise Unreadable(
                "this comma could be inside a number; write 0.5 or 1000, and a space between entries", a.end
            )
