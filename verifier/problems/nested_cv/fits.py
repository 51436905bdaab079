"""The tree of fits: each outer fold and the final model choose a candidate by inner fits, then fit it."""

import math
from collections.abc import Callable, Iterator, Sequence

from verifier.exact import ZERO, Ranking, Scalar, Undefined, Vector, mean, picked, total, without
from verifier.exact.numbers.scalars import Operand
from verifier.problems.common import calibrators
from verifier.problems.common.examples import Example, Examples
from verifier.problems.common.learners import Frequency, Learner, predict_cells
from verifier.problems.common.losses import LOSSES, least
from verifier.problems.nested_cv.folds import contiguous_folds, require_one_role
from verifier.problems.nested_cv.inputs import NestedCVInputs
from verifier.problems.nested_cv.panel import Entities
from verifier.values.labels import Labels
from verifier.worksheet import MissingInput, Worksheet, helper, step


class Training(Worksheet):
    """Some entities to learn from, and some that must stay out of it."""

    def __init__(self, given: NestedCVInputs, training: Entities, held_out: Entities, candidate: str = "") -> None:
        super().__init__()
        self.given, self.training, self.held_out, self.candidate = given, training, held_out, candidate

    @helper
    def learner(self) -> Learner:
        return self.given.candidates[self.candidate]


class Fit(Training):
    """One learner, fitted and calibrated on the training entities."""

    def is_beside_the_point(self, name: str) -> bool:
        if name in ("calibration", "prediction"):
            return self.given.calibration == "none"
        return name == "entity_prediction" or super().is_beside_the_point(name)

    def formula_of(self, name: str) -> str:
        if name == "base_prediction" and isinstance(self.learner, Frequency):
            return r"p_x = \frac{\sum_{i \in x} w_i y_i + s}{\sum_{i \in x} w_i + 2 s}"
        if name == "losses" and any(table.has("weight") for table in self.given.tables.values()):
            return r"L_e = \frac{\sum_{i \in e} w_i \, \ell(q_{x_i}, y_i)}{\sum_{i \in e} w_i}"
        if name == "prediction" and self.given.calibration == "shrink":
            return "q_x = 1/2 + a (p_x - 1/2)"
        return super().formula_of(name)

    @step()
    def base(self) -> Sequence[str]:
        """Entities that fit the base model."""
        if self.given.calibration == "none":
            return self.training
        return self.training.part(0, math.ceil(len(self.training) * self.given.base_share))

    @step()
    def calibration(self) -> Sequence[str]:
        """Entities that fit the calibration."""
        return without(self.training, self.given.panel.among(self.base))

    @helper
    def base_rows(self) -> Sequence[Example]:
        base, calibration = map(self.given.panel.among, (self.base, self.calibration))
        require_one_role(base, calibration, self.held_out)
        return self.given.panel.examples(base, self.given.weighting)[1]

    @helper
    def calibration_rows(self) -> tuple[Vector, Vector, Vector]:
        """Base predictions, outcomes and weights."""
        panel = self.given.panel
        cells, examples = panel.examples(panel.among(self.calibration), self.given.weighting)
        predictions = picked(self.base_prediction, cells)
        if isinstance(examples, Examples):
            return predictions, examples.ys, examples.weights
        return predictions, tuple(row.y for row in examples), tuple(row.weight for row in examples)

    @step("p_x", by="given.cells")
    def base_prediction(self) -> Vector:
        """Base prediction at each feature value."""
        return predict_cells(self.learner, self.given.features, self.base_rows, self.given.panel.cells)

    @step(r"\tilde{a} = \frac{\sum w (p - 1/2)(y - 1/2)}{\sum w (p - 1/2)^2}")
    def slope(self) -> Scalar:
        """Coefficient of least squared loss on the calibration entities."""
        if self.given.calibration != "shrink":
            raise MissingInput("calibration: shrink")
        return calibrators.slope(*self.calibration_rows)

    @step(r"a = \min(\max(\tilde{a}, 0), 1)")
    def shrinkage(self) -> Scalar:
        """Calibration coefficient: the slope, clipped to lie from 0 to 1, or 0 if the slope is undefined."""
        if self.is_defined("slope") or not self.is_defined("base_prediction"):
            return calibrators.clipped(self.slope)
        return ZERO

    @step("q_x", by="given.cells")
    def prediction(self) -> Vector:
        """Calibrated prediction at each feature value."""
        if self.given.calibration == "none":
            return self.base_prediction
        if self.given.calibration == "shrink":
            return calibrators.shrunk(self.base_prediction, self.shrinkage)
        predictions, ys, weights = self.calibration_rows
        if not predictions:
            raise Undefined("no entity is left to calibrate on")
        ranking = Ranking(predictions)
        knots, levels = ranking.values, calibrators.isotonic(ranking, ys, weights)
        return calibrators.interpolated(knots, levels, self.base_prediction)


class TestedFit(Fit):
    """A fit that is scored on entities it has not seen."""

    @step()
    def test(self) -> Sequence[str]:
        """Entities held out for scoring."""
        return self.held_out

    @step(r"L_e = \frac{1}{n_e} \sum_{i \in e} \ell(q_{x_i}, y_i)", by="held_out")
    def losses(self) -> Vector:
        """Mean loss of each held-out entity."""
        return self.entity_means(lambda predictions, ys: LOSSES[self.given.loss](predictions, ys))

    @step(by="held_out")
    def entity_prediction(self) -> Vector:
        """Mean out-of-sample prediction of each held-out entity."""
        return self.entity_means(lambda predictions, _: predictions)

    @helper
    def weights(self) -> Sequence[Operand] | None:
        """What each entity's mean loss counts for, unless all count alike."""
        return self.entity_weights()

    @step(r"R_f = \frac{\sum_e v_e L_e}{\sum_e v_e}")
    def risk(self) -> Scalar:
        """Mean loss of the fold."""
        return self.mean_loss()

    def entity_means(self, measure: Callable[[Vector, Vector], Vector]) -> Vector:
        return self.given.panel.means(self.held_out, self.prediction, measure)

    def entity_weights(self) -> Sequence[Operand] | None:
        return self.given.panel.weights_of(self.held_out, self.given.weighting)

    def mean_loss(self) -> Scalar:
        return mean(self.losses, self.weights)

    def mass(self) -> Operand:
        return total(self.weights) if self.weights else len(self.held_out)


def average_risk(folds: Sequence[TestedFit], average: str) -> Scalar:
    weights = [fold.mass() for fold in folds]
    is_uneven = any(weight != weights[0] for weight in weights)
    return mean([fold.risk for fold in folds], weights if average == "pooled" and is_uneven else None)


class Selection(Training):
    """Inner cross-validation, which chooses the learner."""

    def is_beside_the_point(self, name: str) -> bool:
        return name == "tied" and not (self.is_defined("tied") and len(self.tied) > 1)

    @helper
    def candidates(self) -> Labels:
        return self.given.candidate_names

    @step(by=("candidate", "j"))
    def inner(self) -> dict[str, dict[int | str, TestedFit]]:
        """The inner fits, by candidate and inner fold."""
        return self.inner_tree()

    @property
    def has_inner(self) -> bool:
        return self.given.has("inner")

    def inner_tree(self) -> dict[str, dict[int | str, TestedFit]]:
        splits = [(without(self.training, fold), fold) for fold in contiguous_folds(self.training, self.given.inner)]
        return {
            name: {i: TestedFit(self.given, *split, name) for i, split in enumerate(splits, 1)}
            for name in self.candidates
        }

    @step(r"S_c = \frac{\sum_f V_f R_{c,f}}{\sum_f V_f}", by="candidates")
    def inner_loss(self) -> Vector:
        """Mean inner loss of each candidate."""
        return tuple(self.mean_of(list(fits.values())) for fits in self.inner.values())

    def mean_of(self, fits: Sequence[TestedFit]) -> Scalar:
        return average_risk(fits, self.given.average)

    @step()
    def tied(self) -> Labels:
        """Candidates with the least loss."""
        return self.winners() if self.has_inner else self.candidates

    @helper
    def best(self) -> Scalar:
        if not (scores := [score for score in self.inner_loss if not isinstance(score, Undefined)]):
            raise Undefined("every candidate has a fit that failed")
        return max(scores) if self.given.is_higher_better else min(scores)

    def winners(self) -> Labels:
        return least(self.candidates, self.inner_loss)

    @step()
    def selected(self) -> str:
        """The winner. A tie goes to the first candidate."""
        return self.tied[0]

    @helper
    def learner(self) -> Learner:
        return self.given.candidates[self.selected]

    def inner_fits(self) -> Iterator[TestedFit]:
        return (fit for fits in (self.inner if self.has_inner else {}).values() for fit in fits.values())


class SelectedFit(Fit, Selection):
    """The development process: choose a learner, then fit it."""


class OuterFold(TestedFit, SelectedFit):
    """The whole development process, run without one fold and scored on it."""

    def is_beside_the_point(self, name: str) -> bool:
        return (name == "used" and self.given.has("records")) or super().is_beside_the_point(name)

    @step()
    def used(self) -> str:
        """The candidate that was scored on the outer fold."""
        return self.outer_candidate()

    def outer_candidate(self) -> str:
        return self.selected


class FitCounts(Worksheet):
    """The cost of some selections, read from their tree of fits without fitting anything."""

    def __init__(self, selections: Sequence[SelectedFit]) -> None:
        super().__init__()
        self.selections = selections

    @helper
    def sizes(self) -> dict[str, tuple[int, ...]]:
        """For each kind of cost, that of each selection."""
        _ = [selection.training for selection in self.selections]  # refuses a log, which does not show the fits
        trees = [[*selection.inner_fits(), selection] for selection in self.selections]
        return {
            "base": tuple(map(len, trees)),
            "calibrated": tuple(sum(fit.given.calibration != "none" for fit in fits) for fits in trees),
            "inner": tuple(sum(len(fit.held_out) for fit in fits[:-1]) for fits in trees),
            "outer": tuple(len(fits[-1].held_out) for fits in trees),
            "calibrating": tuple(sum(len(fit.calibration) for fit in fits) for fits in trees),
        }

    @step("N_b")
    def base_fits(self) -> int:
        """Base models fitted: in each selection, one per candidate and inner fold, and one for the winner."""
        return sum(self.sizes["base"])

    @step("N_c")
    def calibrations(self) -> int:
        """Calibrations fitted."""
        return sum(self.sizes["calibrated"])

    @step(r"P_{\mathrm{in}}")
    def inner_predictions(self) -> int:
        """Entities predicted for inner scoring: each training entity, once per candidate."""
        return sum(self.sizes["inner"])

    @step(r"P_{\mathrm{out}}")
    def outer_predictions(self) -> int:
        """Entities predicted for outer scoring."""
        return sum(self.sizes["outer"])

    @step(r"P_{\mathrm{cal}}")
    def calibration_predictions(self) -> int:
        """Entities predicted by a base model in order to calibrate it."""
        return sum(self.sizes["calibrating"])


class FinalModel(SelectedFit):
    """The same process on every entity. No data are left to score it."""

    @step()
    def count(self) -> FitCounts:
        """The cost of the final model."""
        return FitCounts([self])
