"""The tree of an expression."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from verifier.exact import INF, OverLimit, Undefined, Value, limits
from verifier.exact.numbers.rationals import Digits, read_digits
from verifier.expressions.spelling import Key, keys_of, plain_name
from verifier.messages import Explained, Message

Arithmetic = Literal["number", "name", "group", "vector", "sign", "sum", "product", "power", "transpose", "call"]
Kind = (
    Arithmetic
    | Literal["range", "label", "application", "keyword"]
    | Literal["series", "indexed", "rounded", "spread", "chain", "root", "notation", "command"]
)

KEYWORDS: dict[str, Value] = {
    **dict.fromkeys(("inf", "infinity", "infty", "∞", "无穷", "无穷大", "正无穷"), INF),
    "负无穷": -INF,
    **dict.fromkeys(("undefined", "未定义", "无定义"), Undefined("it is written as undefined")),
    **dict.fromkeys(("true", "yes", "是", "真"), True),
    **dict.fromkeys(("false", "no", "否", "假"), False),
}


class Unreadable(Explained, ValueError):
    """Text with no single value. `start` counts characters from 0."""

    def __init__(self, reason: str, start: int) -> None:
        super().__init__("column {0}: {1}", start + 1, Message(reason))


@dataclass(frozen=True, slots=True)
class Node:
    """`text` is the digits of a number, a name, a function, a sign, or the bracket that opens a vector.

    A sum, a product or a chain has one of `signs` between each two children. In a product, "" is no written sign.
    A `label` is one in quotes, an `application` is notation such as `P(A)`, and a `keyword` is the `by=x` of a call.
    Only for printing, a `series` is a Σ or Π with its term, its index and perhaps two limits, and `indexed` is `x_i`.
    """

    kind: Kind
    children: tuple["Node", ...] = ()
    text: str = ""
    signs: tuple[str, ...] = ()
    start: int = 0
    end: int = 0
    keys: tuple[Key, ...] = ()
    """The parts of a name that was read."""

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def name(self) -> str:
        return plain_name(self.text)

    @property
    def is_keyword(self) -> bool:
        return self.kind == "name" and self.name.casefold() in KEYWORDS

    @property
    def names(self) -> list["Node"]:
        """The names in this tree that only a case can give a meaning to, which leaves out keywords."""
        return [part for part in self.walk() if part.kind == "name" and not part.is_keyword]

    @property
    def has_a_decimal_point(self) -> bool:
        return any(part.kind == "number" and ("." in part.text or "%" in part.text) for part in self.walk())

    @property
    def is_arithmetic_on_decimals(self) -> bool:
        return self.has_a_decimal_point and any(part.signs or part.kind == "call" for part in self.walk())

    def shifted(self, offset: int) -> "Node":
        """This tree as part of a longer text, in which it starts `offset` characters later."""
        children = tuple(child.shifted(offset) for child in self.children)
        return replace(self, children=children, start=self.start + offset, end=self.end + offset)

    @property
    def bare(self) -> "Node":
        """This node without any brackets that only group it."""
        return self.children[0].bare if self.kind == "group" else self

    @property
    def entries(self) -> tuple["Node", ...] | None:
        """The entries of a vector that is written out, as a row or as a column. None for any other node."""
        node = self.bare.children[0].bare if self.bare.kind == "transpose" else self.bare
        is_matrix = node is not self.bare and any(entry.entries is not None for entry in node.children)
        return node.children if node.kind == "vector" and not is_matrix else None


def operation(sign: str, *operands: Node) -> Node:
    """The operands with this sign between each two."""
    kind: Kind = "sum" if sign in ("+", "-") else "power" if sign == "^" else "product"
    return operands[0] if len(operands) == 1 else Node(kind, operands, signs=(sign,) * (len(operands) - 1))


def negative(operand: Node) -> Node:
    return Node("sign", (operand,), "-")


def named(text: str, start: int = 0) -> Node:
    keys = keys_of(text) or keys_of(plain_name(text)) or (Key(plain_name(text)),)
    return Node("name", text=text, start=start, end=start + len(text), keys=keys)


def digits_of(node: Node) -> Digits | None:
    """The decimal that this is, with its last place: `-0.10`, `24%` or `1.2 × 10^-7`."""
    try:
        if node.kind == "number":
            return read_digits(node.text)
        if node.kind == "sign" and (inner := digits_of(node.children[0])):
            return Digits(-inner.value, inner.unit) if node.text == "-" else inner
        if node.kind == "product" and node.signs in (("*",), ("·",)):
            mantissa, scale = digits_of(node.children[0]), _power_of_ten(node.children[1])
            return Digits(mantissa.value * scale, mantissa.unit * scale) if mantissa and scale else None
    except OverLimit as limit:
        raise Unreadable(limit.message, node.start) from None
    return None


def _power_of_ten(node: Node) -> Fraction | None:
    exponent = digits_of(node.children[1].bare) if node.kind == "power" and node.children[0].text == "10" else None
    if exponent is None or exponent.value.denominator != 1:
        return None
    limits.EXPONENT.check(abs(exponent.value.numerator))
    return Fraction(10) ** exponent.value.numerator
