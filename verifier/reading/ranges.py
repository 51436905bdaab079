"""`for_all`: symbols and the ranges they take."""

from collections.abc import Collection
from fractions import Fraction
from typing import Any

from verifier.exact import limits
from verifier.exact.extended import INF, Infinity, Undefined
from verifier.exact.search import Range
from verifier.reading.arithmetic import FUNCTIONS, KEYWORDS, evaluate, has_names
from verifier.reading.grammar import Node, Unreadable, parse, plain_name, relation_of
from verifier.values.errors import InputError, at, refusal
from verifier.worksheet import kinds

_EXAMPLE = "one symbol between numbers, such as 0 <= r < 1 or t > 2"


def read_ranges(raw: object, taken: Collection[str]) -> dict[str, Range]:
    """`taken` are the names that a symbol would hide."""
    ranges: dict[str, Range] = {}
    for i, text in enumerate(kinds.entries(raw) if kinds.is_list(raw) else [raw]):
        with at(i):
            limits.SYMBOLS.check(i + 1)
            name, extent = _declaration(text)
            if name.casefold() in {*taken, *KEYWORDS, *FUNCTIONS}:
                raise InputError(f"the symbol {name} would hide the name {name.casefold()}; choose another")
            if name in ranges:
                raise InputError(f"{name} is declared twice; give both its ends at once, such as 0 < {name} < 1")
            if not extent.parts:
                raise InputError(f"the range {text} is empty, so anything would hold over it")
            ranges[name] = extent
    return ranges


def _declaration(text: object) -> tuple[str, Range]:
    if not isinstance(text, str):
        raise refusal(text, _EXAMPLE)
    try:
        chain = parse(str(text)).children
        sides, signs = list(chain[::2]), [relation_of(sign) for sign in chain[1::2]]
        if signs and set(signs) <= {">", ">="}:
            sides, signs = sides[::-1], [sign.replace(">", "<") for sign in reversed(signs)]
        named = [i for i, side in enumerate(sides) if has_names(side)]
        if len(named) != 1 or not set(signs) <= {"<", "<="} or max(named[0], len(signs) - named[0]) > 1:
            raise refusal(text, _EXAMPLE)
        (i,) = named
        low = _end(sides[0], text) if i else -INF
        high = _end(sides[-1], text) if i < len(signs) else INF
    except (Unreadable, Undefined) as obstacle:
        raise refusal(text, f"{_EXAMPLE} ({obstacle})") from None
    name = plain_name(sides[i].text)
    if sides[i].kind != "name" or not (name.isidentifier() and name.isascii()):
        raise refusal(text, f"{_EXAMPLE}, with a symbol of Latin or Greek letters")
    is_closed = [not isinstance(end, Infinity) and signs[side] == "<=" for end, side in ((low, 0), (high, -1))]
    return name, Range(low, high, *is_closed)


def _end(node: Node, text: str) -> Fraction:
    end: Any = evaluate(node, lambda *_: None)
    if not isinstance(end, Fraction | Infinity):
        raise refusal(text, "ends that are rational numbers or inf")
    return end  # type: ignore[return-value]
