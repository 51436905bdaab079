"""The confusion matrix and the ROC curve."""

from verifier.exact import Matrix, total
from verifier.expressions import label_text
from verifier.problems.classification.curves import Curves
from verifier.values.labels import Labels
from verifier.worksheet import Canvas, Colour, Translator

_MOST_POINTS = 2_000  # A longer ROC curve is thinned to about so many points.


def draw_counts(counts: Matrix, classes: Labels, canvas: Canvas, words: Translator) -> None:
    canvas.set_size_inches(side := 2.4 + 0.4 * len(classes), side)
    axes = canvas.subplots()
    size = total(map(total, counts))
    shades = [[float(count / size) for count in row] for row in counts]
    axes.imshow(shades, cmap="Blues", vmin=0, vmax=2 * max(map(max, shades)))
    for i, row in enumerate(counts):
        for j, count in enumerate(row):
            text = label_text(count)
            axes.text(j, i, text if len(text) < 8 else f"≈{float(count):.3g}", ha="center", va="center")
    axes.set_xticks(range(len(classes)), classes)
    axes.set_yticks(range(len(classes)), classes)
    axes.set(xlabel=words("actual class"), ylabel=words("predicted class"))


def draw_roc(curves: Curves, canvas: Canvas, words: Translator) -> None:
    canvas.set_size_inches(4.2, 3.8)
    axes, count = canvas.subplots(), len(curves.positives)
    kept = [*range(0, count, count // _MOST_POINTS + 1), count - 1]
    sides = (curves.negatives_below, curves.positives_below)
    axes.plot([0, 1], [0, 1], color=Colour.GREY, linestyle="--", linewidth=1)
    axes.plot(
        *([1, *(1 - float(below[i] / below[-1]) for i in kept)] for below in sides), color=Colour.BLUE, clip_on=False
    )
    axes.set(
        xlim=(0, 1), ylim=(0, 1), xlabel=words("false positive rate"), ylabel=words("true positive rate"), aspect=1
    )
