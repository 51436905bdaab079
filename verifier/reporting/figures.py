"""Figures, drawn with matplotlib. Floats only place ink here."""

import io
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from verifier.exact.extended import INF
from verifier.exact.text import label_text
from verifier.reporting.document import Picture
from verifier.reporting.language import Words
from verifier.worksheet import MissingInput, Problem

BLUE, ORANGE, GREEN, GREY, PALE = "#0072b2", "#e69f00", "#009e73", "#555555", "#e8e8e8"
_CHINESE_FONTS = (
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "Source Han Sans SC",
    "PingFang SC",
    "Microsoft YaHei",
    "SimHei",
)
_MOST_LABELS = 30


def _roles(sheet: Any, words: Words, figure: Any) -> None:
    from matplotlib.colors import ListedColormap
    from matplotlib.patches import Patch

    entities, rows = sheet.given.panel.entities, []
    selections = [(words("outer {0}", i), fold) for i, fold in list(sheet.fold.items())[:10]]
    for name, selection in [*selections, (words("final"), sheet.final)]:
        inner = list(next(iter(selection.inner.values())).items())[:10]
        rows += [(words("{0}, inner {1}", name, i), fit, 3) for i, fit in inner] + [(name, selection, 4)]
    cells = []
    for _, fit, scored in rows:
        role = dict.fromkeys(fit.base, 1) | dict.fromkeys(fit.calibration, 2) | dict.fromkeys(fit.held_out, scored)
        cells.append([role.get(entity, 0) for entity in entities])
    colours = [PALE, BLUE, "#8ecae6", ORANGE, "#b2182b"]
    names = [words("unused"), words("base fit"), words("calibration"), words("inner test"), words("outer test")]
    figure.set_size_inches(6.4, 1.1 + 0.24 * len(rows))
    axes, is_small = figure.subplots(), len(entities) <= _MOST_LABELS
    edges = {"edgecolors": "white", "linewidth": 1.5} if is_small else {"rasterized": True}
    axes.pcolormesh(cells, cmap=ListedColormap(colours), vmin=0, vmax=4, **edges)
    axes.invert_yaxis()
    axes.set_yticks([i + 0.5 for i in range(len(rows))], [name for name, *_ in rows])
    if is_small:
        slant = {"rotation": 45, "ha": "right"} if max(map(len, entities)) > 3 else {}
        axes.set_xticks([i + 0.5 for i in range(len(entities))], [name[:20] for name in entities], **slant)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    used = sorted({role for row in cells for role in row})
    handles = [Patch(color=colours[role], label=names[role]) for role in used]
    figure.legend(handles=handles, loc="outside upper center", ncols=len(used))


def _cumulative_mass(sheet: Any, words: Words, figure: Any) -> None:
    shown = [*range(0, len(sheet.scores) - 1, len(sheet.scores) // 400 + 1), len(sheet.scores) - 1]
    scores, masses = [float(sheet.scores[i]) for i in shown], [float(sheet.cumulative_mass[i]) for i in shown]
    span = (scores[-1] - scores[0]) or 1.0
    far, axes = scores[-1] + span / 4, figure.subplots()
    axes.step([scores[0] - span / 10, *scores, far], [0, *masses, masses[-1]], where="post", color=BLUE)
    axes.plot([far, far], [masses[-1], 1], color=ORANGE, linewidth=4, label=words("the test point's mass"))
    axes.axhline(float(sheet.given.coverage), color=GREY, linestyle="--", linewidth=1, label=words("coverage"))
    at = far if sheet.threshold == INF else float(sheet.threshold)
    axes.plot([at], [float(sheet.given.coverage)], "o", color=GREEN, markersize=8, label=words("threshold"))
    if len(scores) <= 8:
        axes.set_xticks([*scores, far], [*(label_text(score)[:8] for score in sheet.scores), "∞"])
    else:
        ticks = [tick for tick in axes.get_xticks() if scores[0] - span / 10 <= tick <= scores[-1] + span / 10]
        axes.set_xticks([*ticks, far], [*(f"{tick:g}" for tick in ticks), "∞"])
    axes.set(xlabel=words("score"), ylabel=words("cumulative mass"), ylim=(0, 1.03))
    axes.legend(loc="lower right")


def _prior_line(sheet: Any, words: Words, figure: Any) -> None:
    axes, (outcome, _), (_, second) = figure.subplots(), sheet.given.outcome_names, sheet.given.class_names
    ends, rate = [float(entry) for entry in sheet.evaluate("confusion")[0]], float(sheet.target_rates[0])
    axes.plot(ends, [0, 1], color=BLUE, linewidth=2, label=words("priors that give each rate"))
    axes.axvline(rate, color=GREY, linestyle="--", linewidth=1, label=words("the target's rate"))
    if sheet.is_defined("raw_prior"):
        axes.plot([rate], [float(sheet.raw_prior[1])], "o", color=GREEN, markersize=8, label=words("solution"))
    axes.set(xlim=(0, 1), xlabel=words("share predicted as {0}", outcome), ylabel=words("prior of class {0}", second))
    axes.legend()


def _prior_bars(sheet: Any, words: Words, figure: Any) -> None:
    axes, names = figure.subplots(), sheet.given.class_names
    series = [(sheet.target_rates, -0.2, ORANGE, "the target's rate"), (sheet.raw_prior, 0.2, BLUE, "solution")]
    for values, offset, colour, name in series:
        axes.bar(
            [i + offset for i in range(len(names))], list(map(float, values)), 0.4, color=colour, label=words(name)
        )
    axes.axhline(0, color=GREY, linewidth=0.8)
    axes.set_xticks(range(len(names)), [name[:12] for name in names])
    axes.legend()


def _reliability(sheet: Any, words: Words, figure: Any) -> None:
    figure.set_size_inches(4.2, 3.8)
    axes, largest = figure.subplots(), max(sheet.bin_size)
    points = list(map(float, sheet.bin_probability)), list(map(float, sheet.bin_frequency))
    axes.plot([0, 1], [0, 1], color=GREY, linestyle="--", linewidth=1)
    axes.plot(*points, color=BLUE, linewidth=1)
    axes.scatter(*points, s=[120 * float(size / largest) for size in sheet.bin_size], color=BLUE, clip_on=False)
    axes.set(xlim=(0, 1), ylim=(0, 1), xlabel=words("mean forecast"), ylabel=words("observed frequency"), aspect=1)


def _timeline(sheet: Any, words: Words, figure: Any) -> None:
    from matplotlib.patches import Patch
    from matplotlib.ticker import MaxNLocator

    given, lag = sheet.given, sheet.maturity_lag
    if given.has("origins"):
        times = given.origins[:: len(given.origins) // _MOST_LABELS + 1]
        rows = [(words("origin {0}", t), t, sheet.origins[t].trained_on, t) for t in times]
    else:
        rows = [
            (words("row {0}", s), s, (), given.origin) for s in range(given.origin - lag - 1, given.origin - lag + 3)
        ]
    figure.set_size_inches(6.4, 1.3 + 0.3 * len(rows))
    axes = figure.subplots()
    for y, (_, time, trained, origin) in enumerate(rows):
        window = sheet.label_times(time)
        if trained:
            axes.barh(y, len(trained), 0.6, trained[0] - 0.5, color=BLUE)
        else:
            axes.plot([time], [y], "o", color=GREEN if time + lag <= origin else "#b2182b")
        axes.barh(y, len(window), 0.6, window[0] - 0.5, color=ORANGE)
        axes.barh(y, given.delay, 0.6, window[-1] + 0.5, color=PALE)
        axes.plot([origin + 0.5] * 2, [y - 0.5, y + 0.5], color="black", linewidth=1.5)
    legend = {"trained on": BLUE} if given.has("origins") else {"mature": GREEN, "not mature": "#b2182b"}
    legend |= {"label window": ORANGE, "delay": PALE, "origin": "black"}
    handles = [Patch(color=colour, label=words(name)) for name, colour in legend.items()]
    figure.legend(handles=handles, loc="outside upper center", ncols=len(handles))
    axes.set_yticks(range(len(rows)), [name for name, *_ in rows])
    axes.invert_yaxis()
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(xlabel=words("time"))


def _choices(sheet: Any) -> Iterator[tuple[Callable[[Any, Words, Any], None], str]]:
    match type(sheet).__name__:
        case "NestedCV":
            yield _roles, "The role of each entity in each fit."
        case "Conformal" if sheet.needing("test_weight"):
            yield _cumulative_mass, "Cumulative mass, with the test point's atom at infinity."
        case "LabelShift":
            names = sheet.given.class_names
            if len(names) == len(sheet.given.outcome_names) == 2:
                yield _prior_line, "The prior against the target's prediction rate."
            elif names == sheet.given.outcome_names and len(names) <= _MOST_LABELS and sheet.is_defined("raw_prior"):
                yield _prior_bars, "The prior against the target's prediction rate."
        case "Calibration" if len(sheet.bin_size) <= 1000:
            yield _reliability, "Reliability diagram. The area of a dot shows the size of its bin."
        case "RollingOrigin" if sheet.given.has("origins") or sheet.given.has("origin"):
            yield _timeline, "What is known at the origin."


def pictures(sheet: Problem[Any], words: Words) -> Iterator[Picture]:
    with suppress(MissingInput):
        for draw, caption in _choices(sheet):
            yield Picture(words(caption), partial(draw, sheet, words))


def render(picture: Picture, kind: str) -> bytes:
    """The figure as an `svg` or a `pdf`. The same picture gives the same bytes."""
    import matplotlib
    from matplotlib.figure import Figure
    from matplotlib.font_manager import fontManager

    installed = {font.name for font in fontManager.ttflist}
    settings: dict[Any, Any] = {
        "font.family": ["DejaVu Sans", *(name for name in _CHINESE_FONTS if name in installed), "sans-serif"],
        "font.size": 9,
        "text.parse_math": False,  # labels are users' text
        "svg.fonttype": "none",
        "svg.hashsalt": "verifier",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
    }
    with matplotlib.rc_context(settings), warnings.catch_warnings():
        if kind == "svg":
            warnings.filterwarnings("ignore", "Glyph")  # the reader's own fonts draw the text
        figure, data = Figure(figsize=(5.6, 3.2), layout="constrained"), io.BytesIO()
        picture.draw(figure)
        metadata = {"Date": None, "Creator": None} if kind == "svg" else {"CreationDate": None}
        figure.savefig(data, format=kind, metadata=metadata, dpi=200)
    return data.getvalue()
