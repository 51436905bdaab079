"""The prior against the target's prediction rates."""

from typing import TYPE_CHECKING

from verifier.worksheet import Canvas, Colour, Translator

if TYPE_CHECKING:
    from verifier.problems.label_shift.prior import LabelShift


def prior_line(sheet: "LabelShift", canvas: Canvas, words: Translator) -> None:
    axes, (outcome, _), (_, second) = canvas.subplots(), sheet.given.outcome_names, sheet.given.class_names
    ends, rate = list(map(float, sheet.confusion[0])), float(sheet.target_rates[0])
    axes.plot(ends, [0, 1], color=Colour.BLUE, linewidth=2, label=words("priors that give each rate"))
    axes.axvline(rate, color=Colour.GREY, linestyle="--", linewidth=1, label=words("the target's rate"))
    if sheet.is_defined("raw_prior"):
        axes.plot([rate], [float(sheet.raw_prior[1])], "o", color=Colour.GREEN, markersize=8, label=words("solution"))
    axes.set(xlim=(0, 1), xlabel=words("share predicted as {0}", outcome), ylabel=words("prior of class {0}", second))
    axes.legend()


def prior_bars(sheet: "LabelShift", canvas: Canvas, words: Translator) -> None:
    axes, places = canvas.subplots(), range(len(sheet.given.class_names))
    rates, prior = list(map(float, sheet.target_rates)), list(map(float, sheet.raw_prior))
    axes.bar([i - 0.2 for i in places], rates, 0.4, color=Colour.ORANGE, label=words("the target's rate"))
    axes.bar([i + 0.2 for i in places], prior, 0.4, color=Colour.BLUE, label=words("solution"))
    axes.axhline(0, color=Colour.GREY, linewidth=0.8)
    axes.set_xticks(places, [name[:12] for name in sheet.given.class_names])
    axes.legend()
