"""The tree of an expression."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from verifier.messages import Explained, Message

Arithmetic = Literal["number", "name", "group", "vector", "sign", "sum", "product", "power", "transpose", "call"]
Kind = Arithmetic | Literal["rounded", "spread", "chain", "root", "notation", "command"]


class Unreadable(Explained, ValueError):
    """Text with no single value. `start` counts characters from 0."""

    def __init__(self, reason: str, start: int) -> None:
        super().__init__("column {0}: {1}", start + 1, Message(reason))


@dataclass(frozen=True, slots=True)
class Node:
    """`text` is the digits of a number, a name, a function, a sign, or the bracket that opens a vector.

    A sum, a product or a chain has one of `signs` between each two children. In a product, "" is no written sign.
    """

    kind: Kind
    children: tuple["Node", ...] = ()
    text: str = ""
    signs: tuple[str, ...] = ()
    start: int = 0
    end: int = 0

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    @property
    def bare(self) -> "Node":
        """Without any brackets that only group it."""
        return self.children[0].bare if self.kind == "group" else self

    @property
    def entries(self) -> tuple["Node", ...] | None:
        """Those of a vector that is written out, as a row or as a column."""
        node = self.bare.children[0].bare if self.bare.kind == "transpose" else self.bare
        is_matrix = node is not self.bare and any(entry.entries is not None for entry in node.children)
        return node.children if node.kind == "vector" and not is_matrix else None


def operation(sign: str, *operands: Node) -> Node:
    """The operands with this sign between each two."""
    kind: Kind = "sum" if sign in ("+", "-") else "power" if sign == "^" else "product"
    return operands[0] if len(operands) == 1 else Node(kind, operands, signs=(sign,) * (len(operands) - 1))


def negative(operand: Node) -> Node:
    return Node("sign", (operand,), "-")
