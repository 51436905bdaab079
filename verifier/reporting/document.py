"""A document that every format can write. A plain `str` in it is text, whatever characters it holds."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Math:
    latex: str
    plain: str


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Strong:
    text: str


Line = Sequence[str | Math | Code | Strong]


@dataclass(frozen=True)
class Heading:
    level: int
    line: Line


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


@dataclass(frozen=True)
class Grid:
    """A table whose first row is its header."""

    rows: Sequence[Sequence[Line]]


@dataclass(frozen=True)
class Picture:
    caption: str
    draw: Callable[[Any], None]
    """Draws on a matplotlib figure."""


Block = Heading | Paragraph | Bullets | Working | Grid | Picture
