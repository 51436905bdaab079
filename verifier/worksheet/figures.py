"""What a problem needs in order to draw a figure. Floats are used only for drawing, and decide nothing."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, Protocol, TypeAlias

if TYPE_CHECKING:
    import matplotlib.figure
    from matplotlib.axes import Axes

Canvas: TypeAlias = "matplotlib.figure.Figure"
"""A matplotlib figure. That library is loaded only when one is drawn."""

MOST_LABELS = 30
"""The most classes, entities or origins that a figure labels one by one."""


class Colour(StrEnum):
    """The colours of figures. They differ in lightness as well as hue, and none is red or green."""

    BLUE, LIGHT_BLUE, ORANGE = "#0072b2", "#8ecae6", "#e69f00"
    GREY, PALE, BLACK = "#555555", "#e8e8e8", "#000000"


class Translator(Protocol):
    def __call__(self, key: str, *values: object) -> str: ...


@dataclass(frozen=True)
class Figure:
    caption: str
    draw: Callable[[Canvas, Translator], None]
    steps: tuple[str, ...] = ()
    """The figure is placed by the first of these steps that a solution shows. If there is none, it comes last."""


def add_legend(canvas: Canvas, colours: dict[str, Colour]) -> None:
    from matplotlib.patches import Patch

    handles = [Patch(color=colour, label=name) for name, colour in colours.items()]
    canvas.legend(handles=handles, loc="outside upper center", ncols=len(handles))


def add_legend_of(axes: "Axes") -> None:
    """Puts a legend above the axes, with one entry for each distinct label in them."""
    handles = {label: handle for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)}
    axes.figure.legend(
        handles.values(),
        handles,
        loc="outside upper center",
        ncols=min(len(handles), 5),
        columnspacing=1,
        handletextpad=0.4,
    )
