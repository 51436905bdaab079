"""The role of each entity in each fit."""

from typing import TYPE_CHECKING, Any

from verifier.problems.nested_cv.fits import Fit
from verifier.worksheet import Canvas, Colour, Translator
from verifier.worksheet.figures import MOST_LABELS, add_legend

if TYPE_CHECKING:
    from verifier.problems.nested_cv.protocol import NestedCV

_MOST_FOLDS = 10  # Only the first so many outer folds, and inner folds of each, are drawn.
_UNUSED, _BASE, _CALIBRATION, _INNER_TEST, _OUTER_TEST = range(5)


def roles(sheet: "NestedCV", canvas: Canvas, words: Translator) -> None:
    from matplotlib.colors import ListedColormap

    entities = sheet.given.panel.entities
    rows: list[tuple[str, Fit, int]] = []
    selections = [(words("outer {0}", i), fold) for i, fold in list(sheet.fold.items())[:_MOST_FOLDS]]
    for name, selection in [*selections, (words("final"), sheet.final)]:
        inner = list(next(iter(selection.inner.values())).items())[:_MOST_FOLDS] if selection.has_inner else []
        rows += [(words("{0}, inner {1}", name, i), fit, _INNER_TEST) for i, fit in inner]
        rows.append((name, selection, _OUTER_TEST))
    cells = []
    for _, fit, scored in rows:
        role = dict.fromkeys(fit.base, _BASE) | dict.fromkeys(fit.calibration, _CALIBRATION)
        role |= dict.fromkeys(fit.held_out, scored)
        cells.append([role.get(entity, _UNUSED) for entity in entities])
    colours = [Colour.PALE, Colour.BLUE, Colour.LIGHT_BLUE, Colour.ORANGE, Colour.BLACK]
    names = [words("unused"), words("base fit"), words("calibration"), words("inner test"), words("outer test")]
    canvas.set_size_inches(5.8, 0.7 + 0.16 * len(rows))
    axes, is_small = canvas.subplots(), len(entities) <= MOST_LABELS
    edges = {"edgecolors": "white", "linewidth": 1.5} if is_small else {"rasterized": True}
    axes.pcolormesh(cells, cmap=ListedColormap(colours), vmin=_UNUSED, vmax=_OUTER_TEST, **edges)
    axes.invert_yaxis()
    axes.set_yticks([i + 0.5 for i in range(len(rows))], [name for name, *_ in rows])
    if is_small:
        slant: dict[str, Any] = {"rotation": 45, "ha": "right"} if max(map(len, entities)) > 3 else {}
        axes.set_xticks([i + 0.5 for i in range(len(entities))], [name[:20] for name in entities], **slant)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    add_legend(canvas, {names[role]: colours[role] for role in sorted({role for row in cells for role in row})})
