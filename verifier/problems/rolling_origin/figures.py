"""What is known at each origin."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from verifier.worksheet import Canvas, Colour, Translator
from verifier.worksheet.figures import MOST_LABELS, add_legend_of

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from verifier.problems.rolling_origin.backtest import RollingOrigin


def maturity(sheet: "RollingOrigin", canvas: Canvas, words: Translator) -> None:
    """The rows on either side of the last one that may be trained on."""
    given, lag = sheet.given, sheet.maturity_lag
    rows = range(given.origin - lag - 1, given.origin - lag + 3)
    axes = _axes(canvas, [words("row {0}", row) for row in rows], words)
    for y, row in enumerate(rows):
        _bar(axes, y, row, row + given.horizon, Colour.ORANGE, words("horizon"))
        _bar(axes, y, row + given.horizon, row + lag, Colour.LIGHT_BLUE, words("delay"))
        is_mature = row + lag <= given.origin
        label = words("published in time") if is_mature else words("published too late")
        axes.plot(row + lag, y, "o" if is_mature else "X", color=Colour.BLACK, markersize=8, label=label)
    axes.axvline(given.origin, color=Colour.BLACK, linestyle="--", linewidth=1, label=words("origin {0}", given.origin))
    add_legend_of(axes)


def backtest(sheet: "RollingOrigin", canvas: Canvas, words: Translator) -> None:
    shown = list(sheet.origins.items())[:: len(sheet.origins) // MOST_LABELS + 1]
    axes, names = _axes(canvas, [words("origin {0}", name) for name, _ in shown], words), sheet.schedule.names
    for y, (_, origin) in enumerate(shown):
        if trained := origin.training_rows():
            _bar(axes, y, trained[0] - 0.4, trained[-1] + 0.4, Colour.BLUE, words("trained on"))
        window = sheet.label_times(origin.time)
        _bar(axes, y, window[0] - 0.4, window[-1] + 0.4, Colour.ORANGE, words("label window"))
        axes.plot(origin.time, y, "d", color=Colour.BLACK, markersize=5, label=words("origin"))
    if names:
        axes.locator_params("x", nbins=5)
        axes.xaxis.set_major_formatter(lambda x, _: str(names[int(x) - 1]) if 1 <= x <= len(names) else "")
    add_legend_of(axes)


def _axes(canvas: Canvas, rows: Sequence[str], words: Translator) -> "Axes":
    canvas.set_size_inches(5.8, 1.0 + 0.24 * len(rows))
    axes = canvas.subplots()
    axes.use_sticky_edges = False
    axes.set_yticks(range(len(rows)), rows)
    axes.invert_yaxis()
    axes.locator_params("x", integer=True)
    axes.set(xlabel=words("time"))
    return axes


def _bar(axes: "Axes", y: int, start: float, end: float, colour: Colour, label: str) -> None:
    if end > start:
        axes.barh(y, end - start, 0.5, start, color=colour, label=label)
