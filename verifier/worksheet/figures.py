"""What a problem needs in order to draw a figure. Floats only place ink there."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Protocol, TypeAlias

Canvas: TypeAlias = Any
"""A matplotlib figure. That library is loaded only when one is drawn."""

MOST_LABELS = 30


class Colour(StrEnum):
    BLUE, LIGHT_BLUE, ORANGE, GREEN = "#0072b2", "#8ecae6", "#e69f00", "#009e73"
    RED, GREY, PALE, BLACK = "#b2182b", "#555555", "#e8e8e8", "#000000"


class Translator(Protocol):
    def __call__(self, key: str, *values: object) -> str: ...


@dataclass(frozen=True)
class Figure:
    caption: str
    draw: Callable[[Canvas, Translator], None]


def add_legend(canvas: Canvas, colours: dict[str, Colour]) -> None:
    from matplotlib.patches import Patch

    handles = [Patch(color=colour, label=name) for name, colour in colours.items()]
    canvas.legend(handles=handles, loc="outside upper center", ncols=len(handles))
