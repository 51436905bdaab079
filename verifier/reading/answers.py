"""What a typed answer claims: for each link of its chain, values with the places to which they were written."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from verifier.exact import Value, is_vector
from verifier.exact.numbers.rationals import Digits
from verifier.expressions import Node, Unreadable, evaluate, parse
from verifier.expressions.evaluation import KEYWORDS, Resolver, digits_of, has_names
from verifier.expressions.grammar import plain_name


@dataclass(frozen=True)
class Entry:
    """One stated value. `unit` is the worth of its last place, if it is a decimal or is marked as a rounding."""

    value: Value
    unit: Fraction | None = None
    marked: bool = False
    node: Node | None = None


Reading = Entry | tuple["Reading", ...]


@dataclass(frozen=True)
class Link:
    """One side of an equals sign."""

    node: Node
    marked: bool

    def read(self, resolve: Resolver, decimals_are_rounded: bool = False) -> Reading:
        def entries(part: Node, marked: bool) -> Reading:
            if part.entries is not None:
                return tuple(entries(entry, marked) for entry in part.entries)
            if (part := part.bare).kind == "rounded":
                return entries(part.children[0], True)
            if digits := digits_of(part):
                is_decimal = digits.unit < 1 or "." in "".join(node.text for node in part.walk())
                if marked or (is_decimal and decimals_are_rounded):
                    _require_a_place(digits, part, is_decimal)
                unit = digits.unit if marked or is_decimal else None
                return Entry(digits.value, unit, marked or (is_decimal and decimals_are_rounded), part)
            if marked and not _is_keyword(part):
                raise Unreadable("only a decimal can be marked as rounded; a fraction claims equality", part.start)
            value = evaluate(part, resolve)
            return as_reading(value) if is_vector(value) else Entry(value, node=part)

        return entries(self.node, self.marked)


def _require_a_place(digits: Digits, node: Node, is_decimal: bool) -> None:
    """A rounding has to show how far it is right, or it would fit anything."""
    if digits.value == 0 and digits.unit > 1:
        raise Unreadable("this rounding has no significant digit; write the leading digits of the value", node.start)
    if not is_decimal and any(part.kind == "power" for part in node.walk()):
        raise Unreadable("a product of whole numbers claims equality; a rounding looks like ~1.0×10^2", node.start)


def _is_keyword(node: Node) -> bool:
    return _is_keyword(node.children[0]) if node.kind == "sign" else plain_name(node.text).casefold() in KEYWORDS


def as_reading(value: Value) -> Reading:
    return tuple(map(as_reading, value)) if is_vector(value) else Entry(value)


def entries_of(reading: Reading) -> list[Entry]:
    return [reading] if isinstance(reading, Entry) else [entry for part in reading for entry in entries_of(part)]


def value_of(reading: Reading) -> Value:
    return reading.value if isinstance(reading, Entry) else tuple(map(value_of, reading))


def links_of(text: str, is_decoration: Callable[[str], bool]) -> list[Link]:
    """The links of `a = (5/32 + 1/4)/2 = 13/64`, less a leading label that means nothing here."""
    chain = parse(text)
    sides, signs = chain.children, chain.signs
    marked = [False] * len(sides)
    for i, sign in enumerate(signs):
        if sign == "≈":
            is_left = digits_of(sides[i]) is not None and digits_of(sides[i + 1]) is None
            marked[i if is_left else i + 1] = True
        elif sign != "==":
            raise Unreadable(
                "an answer is a value; a relation goes under bounds", len(text) - len(text[sides[i].end :].lstrip())
            )
    links = list(map(Link, sides, marked))
    return links[1:] if signs and _is_label(sides[0], is_decoration) else links


def _is_label(part: Node, is_decoration: Callable[[str], bool]) -> bool:
    if part.entries is not None:
        return bool(part.entries) and all(_is_label(entry, is_decoration) for entry in part.entries)
    part = part.bare
    if part.kind == "power" and part.children[0].text[:1].isupper() and not has_names(part.children[1]):
        return _is_label(part.children[0], is_decoration)  # C^{-1}
    name = plain_name(part.text)
    is_plain = re.fullmatch(r"(\w+:)*[^\W\d]\w*\u0302?(_.*)?", name) and not re.search(
        r"[+*/=-]", part.text.split("_{")[0]
    )
    return part.kind == "name" and bool(is_plain) and not _is_keyword(part) and is_decoration(name)
