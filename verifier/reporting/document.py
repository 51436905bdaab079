"""A document that every format can write. A plain `str` in it is text, whatever characters it holds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from verifier.expressions import Node
from verifier.expressions.printers import notation
from verifier.worksheet import Canvas


@dataclass(frozen=True)
class Math:
    tree: Node


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Strong:
    text: str


@dataclass(frozen=True)
class Emphasis(Strong):
    pass


Line = Sequence[str | Math | Code | Strong]


def with_math(sentence: str) -> Line:
    """One of our own sentences, with mathematics between dollar signs."""
    return [Math(notation(part)) if i % 2 else part for i, part in enumerate(sentence.split("$"))]


@dataclass(frozen=True)
class Heading:
    level: int
    line: Line
    starts_page: bool = False


@dataclass(frozen=True)
class Paragraph:
    line: Line


@dataclass(frozen=True)
class Bullets:
    items: Sequence[Line]


@dataclass(frozen=True)
class Working:
    """One step: what it is, and its lines of calculation."""

    title: Line
    lines: Sequence[Line]
    name: str = ""


@dataclass(frozen=True)
class TableBlock:
    rows: Sequence[Sequence[Line]]
    has_header: bool = True


@dataclass(frozen=True)
class Picture:
    caption: str
    draw: Callable[[Canvas], None]
    steps: Sequence[str] = ()


Block = Heading | Paragraph | Bullets | Working | TableBlock | Picture
