"""Nested cross-validation on repeated entities."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from functools import partial

from verifier.exact import ZERO, Scalar, mean
from verifier.exact.arrays.groups import without
from verifier.problems.common.learners import Frequency
from verifier.problems.nested_cv.figures import roles
from verifier.problems.nested_cv.fits import Counts, FinalModel, OuterFold, average_risk
from verifier.problems.nested_cv.inputs import NestedCVInputs
from verifier.worksheet import Draw, Figure, Given, Overrides, Problem, mistake, step


class NestedCV(Problem[NestedCVInputs]):
    """The risk, on new entities, of choosing, fitting and calibrating a model."""

    inputs = NestedCVInputs
    notation = (
        r"Entity $e$ has $n_e$ rows and weight $v_e$, a row has weight $w$ and loss $\ell$, and fold $f$ has weight "
        r"$V_f$. There are $F$ outer folds, $c$ is a candidate, and $s$ is its smoothing."
    )
    assumptions = (
        "Entities are independent, and future entities come from the same population.",
        "The risk is that of the development process. It is no independent test of the final model.",
    )
    example = {
        "candidates": {
            "pooled": {"learner": "frequency", "smoothing": 1},
            "binned": {"learner": "frequency", "smoothing": 1, "features": ["x"]},
        },
        "records": {
            "entity": list("AABCDDEFGH"),
            "x": [0, 0, 1, 0, 1, 1, 0, 1, 0, 1],
            "y": [0, 0, 1, 0, 1, 1, 1, 1, 0, 1],
        },
        "outer": 2,
        "inner": 2,
    }
    headline = ("fold[1].inner_loss", "fold[1].selected", "risk", "total_fits")
    recorded = {
        "independent_entities": "entities",
        "indices": r"(fold\[.*|final.*)\.(test|base|calibration)",
        "fits": r"(final\.)?count\..*|total_fits|.*\.selected",
        "out_of_sample": r"fold\[\d+\]\.(prediction|entity_prediction|losses)",
        "loss": "loss",
        "weights_source": "weighting",
    }

    @step("n")
    def entities(self) -> int:
        """Independent entities."""
        return len(self.given.panel.entities)

    @step(by="i")
    def fold(self) -> dict[int, OuterFold]:
        """Outer fold."""
        everyone = self.given.panel.entities
        return {i: OuterFold(self.given, without(everyone, fold), fold) for i, fold in enumerate(self.given.folds, 1)}

    @step(r"R = \frac{\sum_f V_f R_f}{\sum_f V_f}")
    def risk(self) -> Scalar:
        """Outer estimate of the risk of the whole process."""
        return average_risk(list(self.fold.values()), self.given.average)

    @step(r"S^{*} = \frac{1}{F} \sum_f \min_c S_{f,c}")
    def best_inner_risk(self) -> Scalar:
        """Mean of the winning inner scores, which selection has flattered."""
        return mean([min(fold.inner_loss) for fold in self.fold.values()])

    @step()
    def count(self) -> Counts:
        """The cost of the evaluation."""
        return Counts(list(self.fold.values()))

    @step()
    def final(self) -> FinalModel:
        """The model developed on all entities."""
        return FinalModel(self.given, self.given.panel.entities, self.given.panel.among(()))

    @step("N")
    def total_fits(self) -> int:
        """Base fits and calibrations, for the evaluation and the final model together."""
        evaluation, final = self.count, self.final.count
        return evaluation.base_fits + evaluation.calibrations + final.base_fits + final.calibrations

    @mistake
    def rows_as_entities(self) -> Overrides:
        """Each row was counted once, so entities with many rows weigh more than the others."""
        return {("given", "weighting"): "row"}

    @mistake
    def inner_as_outer(self) -> Overrides:
        """The winning inner scores were reported as the risk, but the winners were chosen on those same scores."""
        return {"risk": lambda: self.best_inner_risk}

    @mistake
    def no_smoothing(self) -> Overrides:
        """Plain frequencies were used, without the smoothing in the numerator and the denominator."""
        plain = {
            name: replace(learner, smoothing=ZERO) if isinstance(learner, Frequency) else learner
            for name, learner in self.given.candidates.items()
        }
        return {("given", "candidates"): plain}

    def figures(self) -> Iterator[Figure]:
        yield Figure("The role of each entity in each fit.", partial(roles, self))

    @classmethod
    def arbitrary(cls, draw: Draw) -> Given:
        """With unequal entities and folds, and so few distinct records that candidates often tie."""
        outer, inner = draw.integers(2, 3, 2)
        rows = entity_of_each_row(draw, 2 * inner)
        records = {"entity": rows, "x": draw.integers(0, 1, len(rows)), "y": draw.integers(0, 1, len(rows))}
        return deepcopy(cls.example) | {"records": records, "outer": outer, "inner": inner}


def entity_of_each_row(draw: Draw, least: int) -> list[int]:
    """Entities differ in size, and are not always sorted or kept together."""
    rows = [
        entity for entity in range(1, draw.integer(least, least + 5) + 1) for _ in range(draw.choice(1, 1, 2, 3, 7))
    ]
    return draw.sample(rows, len(rows)) if draw.integer(0, 1) else rows
