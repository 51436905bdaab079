"""The prior against the target's prediction rates."""

from typing import TYPE_CHECKING

from verifier.worksheet import Canvas, Colour, Translator
from verifier.worksheet.figures import add_legend_of

if TYPE_CHECKING:
    from verifier.problems.label_shift.prior import LabelShift


def prior_line(sheet: "LabelShift", canvas: Canvas, words: Translator) -> None:
    axes = canvas.subplots()
    outcome, second = sheet.given.outcome_names[0], sheet.given.class_names[1]
    ends = list(map(float, sheet.confusion[0]))
    axes.plot(ends, [0, 1], color=Colour.BLUE, linewidth=2, label="Cπ = q")
    variants = [(sheet, "o", Colour.BLACK, words("solution"))]
    if sheet.given.has("perturbed"):
        variants.append((sheet.perturbed, "s", Colour.ORANGE, words("perturbed")))
    for variant, marker, colour, label in variants:
        rate, variant_ends = float(variant.target_rates[0]), list(map(float, variant.confusion[0]))
        if variant_ends != ends:
            axes.plot(variant_ends, [0, 1], color=colour, linewidth=1)
        if variant.is_defined("raw_prior"):
            prior = float(variant.raw_prior[1])
            axes.plot(rate, prior, marker, color=colour, markersize=7, label=f"{label} ({rate:.4g}, {prior:.4g})")
            axes.vlines(rate, 0, prior, color=colour, linestyle=":", linewidth=1)
        else:
            axes.axvline(rate, color=colour, linestyle="--", linewidth=1, label=words("the target's rate"))
    if len(variants) == 1:  # a perturbation is too small to see on the whole scale
        axes.set(xlim=(0, 1))
    axes.set(xlabel=words("share predicted as {0}", outcome), ylabel=words("prior of class {0}", second))
    add_legend_of(axes)


def prior_bars(sheet: "LabelShift", canvas: Canvas, words: Translator) -> None:
    axes, places = canvas.subplots(), range(len(sheet.given.class_names))
    rates, prior = list(map(float, sheet.target_rates)), list(map(float, sheet.raw_prior))
    axes.bar([i - 0.2 for i in places], rates, 0.4, color=Colour.ORANGE, label=words("the target's rate"))
    axes.bar([i + 0.2 for i in places], prior, 0.4, color=Colour.BLUE, label=words("solution"))
    axes.axhline(0, color=Colour.GREY, linewidth=0.8)
    axes.set_xticks(places, [name[:12] for name in sheet.given.class_names])
    axes.legend()
