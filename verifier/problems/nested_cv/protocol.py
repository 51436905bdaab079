"""Nested cross-validation on repeated entities."""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from dataclasses import replace
from functools import partial
from typing import Any, Self

from verifier.exact import ZERO, Scalar, mean, without
from verifier.messages import Message
from verifier.problems.common.learners import Frequency
from verifier.problems.nested_cv.figures import roles
from verifier.problems.nested_cv.fits import FinalModel, FitCounts, OuterFold, average_risk
from verifier.problems.nested_cv.inputs import NestedCVInputs
from verifier.problems.nested_cv.logged_fits import LoggedFold
from verifier.problems.nested_cv.searches import inputs_of_run
from verifier.problems.nested_cv.splitting import GROUP_SPLIT, entity_of_each_row
from verifier.values.labels import Labels
from verifier.worksheet import Draw, Figure, Given, MissingInput, Overrides, Preset, Problem, mistake, step


class NestedCV(Problem[NestedCVInputs]):
    """The expected loss on new entities of a procedure that chooses, fits and calibrates a model."""

    inputs = NestedCVInputs
    notation = (
        r"Entity $e$ has $n_e$ rows and weight $v_e$, a row has weight $w$ and loss $\ell$, and fold $f$ has weight "
        r"$V_f$. There are $F$ outer folds, $c$ is a candidate, and $s$ is its smoothing."
    )
    assumptions = (
        "Entities are independent, and future entities come from the same population.",
        "The risk describes the procedure that chooses and fits a model. It is not a test of the final model.",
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
    presets = {
        "group-split": GROUP_SPLIT,
        "nested-risk": Preset(
            "risk",
            {"entities": "records.entity", "x": "records.x", "y": "records.y", "outer": "outer", "inner": "inner"},
            "the nested risk of choosing between the pooled and the binned add-one frequency, by nested-cv's defaults",
        ),
    }
    evidence = {"followed_selection": ("departures",), "clean": ("leaks",)}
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
        if self.given.has("records"):
            return len(self.given.panel.entities)
        self._require_entities()
        return len({entity for fold in self.fold.values() for entity in fold.held_out})

    def _require_entities(self) -> None:
        if not (self.given.has("records") or self.given.log.entities):
            raise MissingInput("predictions.entity")

    @step(by="i")
    def fold(self) -> dict[int | str, OuterFold]:
        """Outer fold."""
        given = self.given
        if not given.has("records"):
            return {name: LoggedFold(given, fold) for name, fold in given.log.folds.items()}
        return {i: OuterFold(given, without(given.panel.entities, fold), fold) for i, fold in enumerate(given.folds, 1)}

    @step(r"R = \frac{\sum_f V_f R_f}{\sum_f V_f}")
    def risk(self) -> Scalar:
        """Outer estimate of the risk of the whole process."""
        return average_risk(list(self.fold.values()), self.given.average)

    @step(r"S^{*} = \frac{1}{F} \sum_f \min_c S_{f,c}")
    def best_inner_risk(self) -> Scalar:
        """Mean of the winning inner scores. It is optimistic, since the winners were chosen on those scores."""
        return mean([fold.best for fold in self.fold.values()])

    @step()
    def departures(self) -> Labels:
        """Each outer fold that used a candidate which had lost in its inner folds."""
        return tuple(
            Message("fold {0} used {1}, but {2} had the best inner score", name, fold.used, fold.selected)
            for name, fold in self.fold.items()
            if fold.used not in fold.tied
        )

    @step()
    def followed_selection(self) -> bool:
        """Whether every fold used a winner of its inner folds."""
        return not self.departures

    @step()
    def leaks(self) -> Labels:
        """Each outer test entity that was also scored in that fold's inner rows."""
        self._require_entities()
        leaks = []
        for name, fold in self.fold.items():
            inner = {entity for fit in next(iter(fold.inner.values())).values() for entity in fit.held_out}
            found = filter(inner.__contains__, fold.held_out)
            leaks += [Message("{0} is in the outer test of fold {1}, and in its inner folds", e, name) for e in found]
        return tuple(leaks)

    @step()
    def clean(self) -> bool:
        """Whether no outer test entity helped to choose the model."""
        return not self.leaks

    def is_beside_the_point(self, name: str) -> bool:
        if name in ("departures", "leaks"):
            return self.given.has("records") or not self.evaluate(name)
        return name in ("followed_selection", "clean") and self.given.has("records")

    def formula_of(self, name: str) -> str:
        formula = super().formula_of(name)
        return formula.replace(r"\min", r"\max") if self.given.is_higher_better else formula

    def unseen(self) -> Iterator[str]:
        if not self.given.has("records"):
            yield Message(
                "A log cannot show what each model was fitted on, nor scaling or selection done before the split."
            )
        if self.given.has("predictions") and self.given.log.tests_an_entity_twice:
            yield Message("Some entities are tested in more than one outer fold, and count once for each.")
        if self.given.has("scores"):
            yield Message("Logged scores are taken as given, and do not show which entities were scored.")

    @classmethod
    def from_sklearn(cls, result: Mapping[str, Any], *, metric: str | None = None, **inputs: object) -> Self:
        """From `cross_validate(search, X, y, return_estimator=True)`. Nothing is refitted.

        Of several scores, `metric` names the outer one, and the inner one too if the search's `refit` is a function.
        """
        return cls(None, **inputs_of_run(result, metric), **inputs)

    @step()
    def count(self) -> FitCounts:
        """The cost of the evaluation."""
        return FitCounts(list(self.fold.values()))

    @step()
    def final(self) -> FinalModel:
        """The model developed on all entities."""
        self.needing("records")
        return FinalModel(self.given, self.given.panel.entities, self.given.panel.among(()))

    @step("N")
    def total_fits(self) -> int:
        """Base fits and calibrations, for the evaluation and the final model together."""
        evaluation, final = self.count, self.final.count
        return evaluation.base_fits + evaluation.calibrations + final.base_fits + final.calibrations

    @mistake
    def rows_as_entities(self) -> Overrides:
        """Each row was counted once, so entities with many rows weigh more than the others."""
        panel = self.given.panel if self.given.has("records") else None
        has_repeats = panel is None or len(panel.entities) < sum(self.given.records.counts)
        return {("given", "weighting"): "row"} if has_repeats else {}

    @mistake
    def inner_as_outer(self) -> Overrides:
        """The winning inner scores were reported as the risk, but the winners were chosen on those same scores."""
        return {"risk": lambda: self.best_inner_risk}

    @mistake
    def mean_of_folds(self) -> Overrides:
        """Folds of unequal size were counted alike. If that is meant, add `average: folds`."""
        return {("given", "average"): "folds"}

    @mistake
    def no_smoothing(self) -> Overrides:
        """Plain frequencies were used, without the smoothing in the numerator and the denominator."""
        plain = {
            name: replace(learner, smoothing=ZERO) if isinstance(learner, Frequency) else learner
            for name, learner in self.given.candidates.items()
        }
        return {("given", "candidates"): plain} if plain != self.given.candidates else {}

    def figures(self) -> Iterator[Figure]:
        if self.given.has("records"):
            yield Figure("The role of each entity in each fit.", partial(roles, self), ("fold", "final"))

    @classmethod
    def arbitrary(cls, draw: Draw) -> Given:
        """With unequal entities and folds, and so few distinct records that candidates often tie."""
        outer, inner = draw.integers(2, 3, 2)
        rows = entity_of_each_row(draw, 2 * inner)
        records = {"entity": rows, "x": draw.integers(0, 1, len(rows)), "y": draw.integers(0, 1, len(rows))}
        return deepcopy(cls.example) | {"records": records, "outer": outer, "inner": inner}
