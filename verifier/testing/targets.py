"""What can be probed: for each target, how the function is called and what it has to return."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from verifier.exact import HALF, INF, Undefined
from verifier.problems.conformal import boundaries
from verifier.problems.nested_cv.protocol import entity_of_each_row
from verifier.testing import faults, strategies
from verifier.worksheet import Draw, Given
from verifier.worksheet.formulas import look_up
from verifier.worksheet.random_inputs import whole_ranks
from verifier.worksheet.registry import problem_class


@dataclass(frozen=True)
class Judgement:
    """One call, judged. `given` and `quantity` are the case that shows the fault."""

    fault: str | None
    given: Given
    quantity: str
    exact: Any
    found: Any


@dataclass(frozen=True)
class Target:
    signature: str
    returns: str
    problem: str
    quantity: str
    inputs: st.SearchStrategy[Given]
    arguments: Callable[[Given], dict[str, Any]]
    judge: Callable[[Any, Any, Fraction], str | None] = faults.continuous
    tolerance: Callable[[Any], Fraction] = lambda _: faults.TOLERANCE
    may_refuse: Callable[[Any], bool] = lambda _: False
    """Whether giving no value is a fair convention here, although there is one."""
    smallest: Callable[[], Iterator[Given]] = lambda: iter(())
    """Boundaries to try in order of size before any random ones, where shrinking would not find the smallest."""

    @property
    def rule(self) -> str:
        return "values agree to 1e-9" if self.judge is faults.continuous else "choices match exactly"

    def raised(self, given: Given) -> Judgement:
        """An exception counts as a refusal, which is right where there is no value."""
        refusal = self.judged(given, None)
        return replace(refusal, fault=refusal.fault and faults.EXCEPTION)

    def judged(self, given: Given, returned: Any) -> Judgement:
        sheet, found = problem_class(self.problem)(**given), faults.as_exact(returned)
        exact = look_up(sheet, self.quantity).value
        is_fair_refusal = isinstance(found, Undefined) and self.may_refuse(sheet)
        fault = None if is_fair_refusal else self.judge(exact, found, self.tolerance(sheet))
        return Judgement(fault, given, self.quantity, exact, found)


class Splitter(Target):
    """There is no one right split, so the returned one is audited."""

    @property
    def rule(self) -> str:
        return "each row is tested once, apart from its entity's training"

    def judged(self, given: Given, returned: Any) -> Judgement:
        entities = given["entities"]
        try:
            splits = [[list(map(range(len(entities)).index, side)) for side in pair] for pair in returned]
            rows = [
                (fold, role, entities[row])
                for fold, (train, test) in enumerate(splits, 1)
                for role, side in (("train", train), ("test", test))
                for row in side
            ]
            columns = dict(zip(("fold", "role", "entity"), map(list, zip(*rows, strict=True)), strict=True))
        except (TypeError, ValueError):
            return Judgement(faults.MALFORMED, {}, "", "pairs of training and test rows", returned)
        audit = {"assignments": columns}
        if all(map(all, splits)) and (leaked := look_up(problem_class(self.problem)(**audit), "leaked_entities").value):
            return Judgement("an entity is in both training and test", audit, "leaked_entities", leaked, ())
        is_partition = Counter(row for _, test in splits for row in test) == Counter(range(len(entities)))
        is_right = is_partition and len(splits) == given["folds"] and all(test for _, test in splits)
        fault = None if is_right else "the test folds do not hold each row exactly once"
        if is_right and any(len(set(train)) + len(test) != len(entities) for train, test in splits):
            fault = "some rows are in neither training nor test"
        return Judgement(fault, {}, "", f"{given['folds']} test folds, each with all other rows to train on", returned)


def _tolerance_of_solving(sheet: Any) -> Fraction:
    """A float solver rightly loses digits in proportion to the sensitivity."""
    return faults.TOLERANCE + (0 if sheet.sensitivity == INF else sheet.sensitivity / 10**13)


def _smallest_whole_ranks() -> Iterator[Given]:
    for points, coverage in whole_ranks(60):
        yield {"calibration": {"score": list(map(Fraction, range(1, points)))}, "coverage": coverage}


def _smallest_edges() -> Iterator[Given]:
    for bins, edge in whole_ranks(60):
        yield {"records": {"probability": [edge - Fraction(1, 1000), edge], "y": [1, 0]}, "bins": bins}


def _posterior_records(draw: Draw) -> Given:
    """Posteriors at 0 and close to 1. Two that differ tell a wrong ratio from a right one that is rescaled."""
    first, second, share = (draw.probability(zero=False, one=False) for _ in range(3))
    posterior = [first, second / 2 if second == first else second, *draw.probabilities(draw.integer(0, 4), one=False)]
    records = {"loss": draw.integers(0, 1, len(posterior)), "posterior": posterior}
    return {"records": records, "target_share": draw.choice(HALF, share)}


def _sampled_units(given: Given) -> dict[str, Any]:
    inclusion = look_up(problem_class("horvitz-thompson")(**given), "inclusion").value
    drawn = [unit - 1 for unit in given["sample"]]
    return {"values": [given["values"][i] for i in drawn], "inclusion": [inclusion[i] for i in drawn]}


def _picked(*names: str) -> Callable[[Given], dict[str, Any]]:
    return lambda given: {name: given[name] for name in names}


TARGETS = {
    "split-threshold": Target(
        "scores, coverage",
        "the threshold, or inf",
        "conformal",
        "threshold",
        strategies.drawn(boundaries.unweighted),
        lambda given: {"scores": given["calibration"]["score"], "coverage": given["coverage"]},
        faults.threshold,
        smallest=_smallest_whole_ranks,
    ),
    "weighted-threshold": Target(
        "scores, weights, test_weight, coverage",
        "the threshold, or inf",
        "conformal",
        "threshold",
        strategies.drawn(boundaries.weighted),
        lambda given: {
            "scores": given["calibration"]["score"],
            "weights": list(map(Fraction, given["calibration"]["weight"])),
            "test_weight": Fraction(given["test_weight"]),
            "coverage": given["coverage"],
        },
        faults.threshold,
    ),
    "target-prior": Target(
        "confusion_counts, target_counts",
        "the prior, or None unless exactly one distribution fits (predictions are in rows)",
        "label-shift",
        "target_prior",
        strategies.inputs("label-shift"),
        _picked("confusion_counts", "target_counts"),
        tolerance=_tolerance_of_solving,
        may_refuse=lambda sheet: not sheet.identifiable,
    ),
    "density-ratio": Target(
        "posterior, target_share",
        "the weights",
        "covariate-shift",
        "sample.weights",
        strategies.drawn(_posterior_records),
        lambda given: {"posterior": given["records"]["posterior"], "target_share": given["target_share"]},
    ),
    "ece": Target(
        "probabilities, labels, bins",
        "the expected calibration error, in equal bins closed on the right",
        "calibration",
        "ece",
        strategies.inputs("calibration"),
        lambda given: {
            "probabilities": given["records"]["probability"],
            "labels": given["records"]["y"],
            "bins": given["bins"],
        },
        smallest=_smallest_edges,
    ),
    "last-trainable": Target(
        "origin, horizon, delay",
        "the latest row whose label is published by the origin",
        "rolling-origin",
        "last_trainable",
        strategies.inputs("rolling-origin"),
        _picked("origin", "horizon", "delay"),
        faults.index,
    ),
    "group-split": Splitter(
        "entities, folds",
        "a pair of training rows and test rows for each fold, counted from 0",
        "split-audit",
        "leaked_entities",
        strategies.drawn(lambda draw: {"folds": (k := draw.integer(2, 4)), "entities": entity_of_each_row(draw, k)}),
        _picked("entities", "folds"),
    ),
    "nested-risk": Target(
        "entities, x, y, outer, inner",
        "the nested risk of choosing between the pooled and the binned add-one frequency, by nested-cv's defaults",
        "nested-cv",
        "risk",
        strategies.inputs("nested-cv"),
        lambda given: {
            "entities": given["records"]["entity"],
            **_picked("x", "y")(given["records"]),
            **_picked("outer", "inner")(given),
        },
    ),
    "ht-total": Target(
        "values, inclusion",
        "the Horvitz-Thompson total, from the units that were drawn",
        "horvitz-thompson",
        "estimated_total",
        strategies.inputs("horvitz-thompson"),
        _sampled_units,
    ),
}
