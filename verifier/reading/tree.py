"""The values of a case file: text exactly as typed, with its place in the file."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Self

from verifier.exact import Scalar, Undefined, is_vector, limits
from verifier.exact.numbers.rationals import bit_size, read_literal
from verifier.expressions import Node, Unreadable, calculate, parse
from verifier.expressions.arithmetic import number
from verifier.expressions.resolution import CONSTANTS
from verifier.messages import Message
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

    def __str__(self) -> str:
        return f"{self.source.path}:{self.line}" if self.line else str(self.source.path)

    def error(self, message: str, cause: InputError | None = None) -> SourceError:
        return SourceError(self.source.path, self.line, message, cause)


class Text(Written):
    place: Place

    def __new__(cls, text: str, place: Place, symbols: Mapping[str, Scalar] | None = None) -> Self:
        scalar = super().__new__(cls, text)
        scalar.place, scalar.symbols = place, symbols or {}
        return scalar

    def __getnewargs__(self) -> tuple[str, Place]:  # type: ignore[override]
        return str(self), self.place

    def number(self) -> Scalar:
        if (literal := read_literal(self)) is not None:
            return literal

        def symbol(node: Node) -> Scalar:
            if node.name in CONSTANTS.keys() - self.symbols.keys():
                return number(CONSTANTS[node.name].compute())
            if node.name not in self.symbols:
                raise Unreadable(Message("{0} is not a symbol declared in for_all", node.name), node.start)
            return self.symbols[node.name]

        try:
            only, *more = parse(str(self)).children
            value = calculate(only, symbol)
        except (Unreadable, Undefined) as obstacle:
            raise InputError(Message("found {0}, but needs a number ({1})", shown(self), obstacle)) from None
        if isinstance(value, Fraction):
            # A bit is about 3/10 of a digit. The limit is on the digits beyond those that were typed.
            limits.INPUT_EXPONENT.check(bit_size(value) * 3 // 10 - len(self))
        if more or is_vector(value) or isinstance(value, Undefined):
            raise refusal(self, "one number")
        return Fraction(value) if isinstance(value, int) else value

    def file_bytes(self) -> bytes:
        return self.place.source.table_bytes(str(self))


class Items(list[Any]):
    place: Place
    has_an_index = False
    """Whether it came from pandas with the index 0, 1, ..., which may be classes as well as positions."""


class Fields(dict[Text, Any]):
    place: Place


Tree = Text | Items | Fields


def text_of(tree: Tree | str) -> str:
    """An answer as one text, whether or not YAML took it for a list."""
    if isinstance(tree, str):
        return str(tree)
    return ("[{}]" if isinstance(tree, Items) else "{{{}}}").format(", ".join(map(text_of, tree)))


def bound(tree: Any, symbols: Mapping[str, Scalar]) -> Any:
    """A copy in which the symbols have these values."""
    if isinstance(tree, Text):
        return Text(tree, tree.place, symbols)
    if isinstance(tree, dict):
        return {key: bound(value, symbols) for key, value in tree.items()}
    return [bound(item, symbols) for item in tree] if isinstance(tree, list) else tree


def place_of(tree: Tree, path: tuple[str | int, ...]) -> Place:
    """The place of the deepest value that the path leads to."""
    place = tree.place
    for part in path:
        if isinstance(tree, Items) and isinstance(part, int) and part < len(tree):
            tree = tree[part]
            place = getattr(tree, "place", place)
        elif isinstance(tree, Fields) and (keys := [key for key in tree if key.casefold() == str(part).casefold()]):
            key = next((key for key in keys if key == part), keys[0])
            tree, place = tree[key], key.place
        else:
            break
    return place
