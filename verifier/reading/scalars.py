"""The values of a case file: text exactly as typed, with its place in the file."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Self

from verifier.exact import limits
from verifier.exact.extended import Undefined
from verifier.exact.rationals import bit_size, read_literal
from verifier.exact.text import is_vector
from verifier.reading.source import Source, SourceError
from verifier.values.errors import InputError, refusal, shown
from verifier.values.kinds import Written


@dataclass(frozen=True, slots=True)
class Place:
    """A line, and the span in characters from the start of the file. `style` is the YAML quote, if any."""

    source: Source
    line: int
    start: int
    end: int
    style: str = ""

    def error(self, message: str) -> SourceError:
        return SourceError(self.source.path, self.line, message)


class Scalar(Written):
    place: Place

    def __new__(cls, text: str, place: Place, symbols: Mapping[str, Fraction] | None = None) -> Self:
        scalar = super().__new__(cls, text)
        scalar.place, scalar.symbols = place, symbols or {}
        return scalar

    def number(self) -> Fraction:
        if (literal := read_literal(self)) is not None:
            return literal
        from verifier.reading.arithmetic import evaluate
        from verifier.reading.grammar import Node, Unreadable, parse

        def symbol(name: str, node: Node) -> Fraction:
            if name not in self.symbols:
                raise Unreadable(f"{name} is not a symbol declared in for_all", node.start)
            return self.symbols[name]

        try:
            only, *more = parse(str(self)).children
            value = evaluate(only, symbol)
        except (Unreadable, Undefined) as obstacle:
            raise InputError(f"found {shown(self)}, but needs a number ({obstacle})") from None
        if isinstance(value, Fraction):
            limits.INPUT_EXPONENT.check(bit_size(value) * 3 // 10 - len(self))
        if more or is_vector(value) or isinstance(value, Undefined):
            raise refusal(self, "one number")
        return Fraction(value) if isinstance(value, bool) else value

    def file_bytes(self) -> bytes:
        return self.place.source.table_bytes(str(self))


class Items(list[Any]):
    place: Place


class Fields(dict[Scalar, Any]):
    place: Place


Tree = Scalar | Items | Fields


def bound(tree: Any, symbols: Mapping[str, Fraction]) -> Any:
    """A copy in which the symbols have these values."""
    if isinstance(tree, Scalar):
        return Scalar(tree, tree.place, symbols)
    if isinstance(tree, dict):
        return {key: bound(value, symbols) for key, value in tree.items()}
    return [bound(item, symbols) for item in tree]


def place_of(tree: Tree, path: tuple[str | int, ...]) -> Place:
    """The place of the deepest value that the path leads to."""
    place = tree.place
    for part in path:
        if isinstance(tree, Items) and isinstance(part, int) and part < len(tree):
            tree = tree[part]
            place = tree.place
        elif isinstance(tree, Fields) and (keys := [key for key in tree if key.casefold() == str(part).casefold()]):
            tree, place = tree[keys[0]], keys[0].place
        else:
            break
    return place
