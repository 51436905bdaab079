"""Label shift: the class shares change, and the inputs within each class do not."""

from collections.abc import Callable, Iterator
from functools import partial
from operator import mul, truediv

from verifier.exact import (
    INF,
    ZERO,
    Direction,
    Interval,
    Matrix,
    Scalar,
    Undefined,
    Vector,
    distance,
    dot,
    each,
    infinite,
    normalized,
    total,
)
from verifier.exact.linalg import matrices
from verifier.exact.linalg.norms import inverse_norm
from verifier.exact.linalg.simplex import Polytope
from verifier.exact.linalg.spectrum import smallest_singular_value
from verifier.expressions.labels import position_of
from verifier.messages import Message
from verifier.problems.common import ratios
from verifier.problems.label_shift import boundaries
from verifier.problems.label_shift.figures import prior_bars, prior_line
from verifier.problems.label_shift.inputs import CLASSES, OUTCOMES, LabelShiftInputs
from verifier.problems.label_shift.repairs import Repairs
from verifier.problems.label_shift.sampling import ErrorBound, confidence_range
from verifier.values.labels import positions
from verifier.worksheet import Figure, MissingInput, Overrides, Preset, Problem, helper, mistake, step
from verifier.worksheet.figures import MOST_LABELS

_MOST_CLASSES_BY_HAND = 3  # Up to this size, a stated determinant is carried into the inverse through the adjugate.


class LabelShift(Problem[LabelShiftInputs]):
    """The class shares and the risk in a new (target) population, from a predictor's confusion matrix."""

    inputs = LabelShiftInputs
    misleading = ("perturbed",)  # This input is kept as typed. The step of that name has the labels and counts.
    notation = (
        r"$N_{iy}$ counts the source examples of class $y$ with prediction $i$, $m_i$ counts the target examples "
        r"with prediction $i$, and $c_{iy}$ is the cost of predicting $i$ for class $y$. There are $k$ classes."
    )
    assumptions = (
        "Within each class, the features have the same distribution P(X | Y) in the source and the target.",
        "One frozen predictor made all the predictions, and it was not fitted on the source examples counted here.",
        "Class shares that are estimated from counts have sampling error, which grows with the sensitivity.",
    )
    example = {"rows": "predicted", "confusion_counts": [[45, 10], [5, 40]], "target_counts": [34, 66]}
    headline = ("confusion", "target_prior", "weights", "risk")
    presets = {
        "target-prior": Preset(
            "target_prior",
            {"confusion_counts": "confusion_counts", "target_counts": "target_counts"},
            "the prior, or None unless exactly one distribution fits (predictions are in rows)",
            may_refuse=lambda sheet: not sheet.identifiable,
        )
    }
    recorded = {
        "sample_sizes": "class_sizes|target_size",
        "source_covers_target": "identifiable|feasible",
        "weights": "weights",
        "sensitivity": r"sensitivity|sigma_min|confidence_range|risk_range|perturbed\.(change|bound)",
        "loss": "cost",
        "weights_source": "repair",
    }

    @step(r"n_y = \sum_i N_{iy}", by=CLASSES)
    def class_sizes(self) -> Vector:
        """Source examples of each class."""
        return self.given.oriented(self.given.confusion_counts).column_sums()

    @step("m")
    def target_size(self) -> Scalar:
        """Target examples."""
        return total(self.given.target_counts)

    @step(r"C_{iy} = N_{iy} / n_y", by=(OUTCOMES, CLASSES))
    def confusion(self) -> Matrix:
        """Chance of each prediction (rows) within each class (columns)."""
        if self.given.has("confusion_rates"):
            return self.given.oriented(self.given.confusion_rates)
        return self.given.oriented(self.given.confusion_counts).by_column(truediv, self.class_sizes)

    @step(r"q_i = m_i / m", by=OUTCOMES)
    def target_rates(self) -> Vector:
        """Share of each prediction in the target."""
        if self.given.has("target_rates"):
            return self.given.target_rates
        return tuple(count / self.target_size for count in self.given.target_counts)

    @step(r"\pi_S = n_y / n", by=CLASSES)
    def source_prior(self) -> Vector:
        """Class shares in the source."""
        if self.given.has("source_prior") or self.given.has("confusion_rates"):
            return self.given.source_prior
        return normalized(self.class_sizes)

    @step(r"J_{iy} = C_{iy} \, \pi_S(y)", by=(OUTCOMES, CLASSES))
    def joint(self) -> Matrix:
        """Joint distribution of prediction and class in the source."""
        return Matrix.by_column(self.confusion, mul, self.source_prior)

    def _square_confusion(self) -> Matrix:
        confusion: Matrix = self.confusion
        if not confusion.is_square:
            raise Undefined("the confusion matrix is not square")
        return confusion

    @step(r"\det C")
    def determinant(self) -> Scalar:
        """Determinant of the confusion matrix."""
        return matrices.determinant(self._square_confusion())

    @step(r"\operatorname{rank} C")
    def rank(self) -> int:
        """Rank of the confusion matrix."""
        return matrices.rank(self.confusion)

    @step()
    def identifiable(self) -> bool:
        """Whether different priors always give different predictions: full column rank."""
        return self.rank == len(self.given.class_names)

    @step("v", by=CLASSES)
    def null_vector(self) -> Vector:
        """A change in the class shares that moves no prediction rate. Any such vector but zero is right."""
        if self.identifiable:
            raise Undefined("the confusion matrix has full column rank")
        vector = matrices.null_space(self.confusion)[0]
        lead = next(entry for entry in vector if entry != 0)
        return Direction.of((entry / lead for entry in vector), self.confusion)

    @step(r"C^{-1} = \operatorname{adj} C / \det C", by=(CLASSES, OUTCOMES))
    def inverse(self) -> Matrix:
        """Inverse of the confusion matrix."""
        if (inverse := matrices.inverse(self._square_confusion())) is None:
            raise Undefined("the confusion matrix is singular")
        if len(inverse) <= _MOST_CLASSES_BY_HAND and self.works_from("determinant"):
            return Matrix((entry / self.determinant for entry in row) for row in matrices.adjugate(self.confusion))
        return inverse

    @step(r"\hat{\pi} = C^{-1} q", by=CLASSES)
    def raw_prior(self) -> Vector:
        """The one solution of Cπ = q, even if it has negative entries."""
        if self.works_from("inverse") or (self.works_from("determinant") and self.is_defined("inverse")):
            return Matrix.times(self.inverse, self.target_rates)
        return self.solved_with(self.confusion)

    def solved_with(self, matrix: Matrix) -> Vector:
        if (solution := matrices.solve(matrix, self.target_rates)) is not None:
            return solution
        if matrices.rank(matrix.beside(self.target_rates)) > matrices.rank(matrix):
            raise Undefined("no mixture of the classes gives the target's prediction rates")
        raise Undefined("the columns of the confusion matrix are dependent, so many priors give the same predictions")

    @helper
    def solutions(self) -> Polytope:
        """The distributions that solve Cπ = q. They sum to 1 because the columns of C and q do."""
        return Polytope(self.confusion, self.target_rates)

    @step()
    def feasible(self) -> bool:
        """Whether some distribution solves Cπ = q."""
        if self.is_defined("raw_prior"):
            return all(share >= 0 for share in self.raw_prior)
        return not self.solutions.is_empty

    def _require_feasible(self) -> None:
        if not self.feasible:
            raise Undefined("no distribution of the classes gives the target's prediction rates")

    def range_of(self, values: Vector) -> Interval:
        """The least and greatest mean of a value per class, over the distributions that solve Cπ = q."""
        self._require_feasible()
        if self.is_defined("raw_prior"):
            return Interval([dot(values, self.raw_prior)] * 2)
        return self.solutions.range_of(values)

    @step(r"[\pi_{\min}, \pi_{\max}]", by=CLASSES)
    def prior_range(self) -> tuple[Interval, ...]:
        """Least and greatest share of each class, over the distributions that solve Cπ = q."""
        self._require_feasible()
        if self.is_defined("raw_prior"):
            return tuple(Interval((share, share)) for share in self.raw_prior)
        return tuple(map(self.solutions.range_of, matrices.identity_matrix(self.confusion.width)))

    @step()
    def repaired(self) -> Repairs:
        """Distributions to use where none solves Cπ = q."""
        return Repairs(self)

    @step(r"\pi_T", by=CLASSES)
    def target_prior(self) -> Vector:
        """Class shares in the target."""
        if self.given.repair != "none":
            repaired: Vector = getattr(self.repaired, self.given.repair)
            return repaired
        self._require_feasible()
        if self.is_defined("raw_prior"):
            return self.raw_prior
        if any(low != high for low, high in self.prior_range):
            raise Undefined("many distributions of the classes give the target's prediction rates")
        return tuple(low for low, _ in self.prior_range)

    @step(r"w_y = \pi_T(y) / \pi_S(y)", by=CLASSES)
    def weights(self) -> Vector:
        """Importance weight of each class."""
        source = self.source_prior
        return ratios.density_ratio(self.target_prior, source)

    @step(r"\varepsilon_y = 1 - C_{yy}", by=CLASSES)
    def class_error(self) -> Vector:
        """Error rate within each class."""
        right = positions(self.given.class_names, self.given.outcome_names).values()
        if not self.given.predicts_classes or all(row is None for row in right):
            raise MissingInput(Message("outcomes that name the classes, to tell which predictions are right"))
        return tuple(1 - (ZERO if row is None else self.confusion[row][y]) for y, row in enumerate(right))

    @step(r"R = \sum_y \varepsilon_y \, \pi_T(y)")
    def risk(self) -> Scalar:
        """0-1 risk in the target."""
        return dot(self.class_error, self.target_prior)

    @step(r"[R_{\min}, R_{\max}]")
    def risk_range(self) -> Interval:
        """Least and greatest 0-1 risk, over the distributions that solve Cπ = q."""
        return self.range_of(self.class_error)

    @step(r"R_c = \sum_y \pi_T(y) \sum_i c_{iy} C_{iy}")
    def cost_risk(self) -> Scalar:
        """Expected cost in the target."""
        class_cost = tuple(map(dot, self.given.oriented(self.given.cost).columns, self.confusion.columns))
        return dot(self.target_prior, class_cost)

    @step(r"p_T(y \mid x) = \frac{w_y \, p_S(y \mid x)}{\sum_z w_z \, p_S(z \mid x)}", by=CLASSES)
    def corrected_posterior(self) -> Vector:
        """The posterior, corrected to the target's prior."""
        return ratios.reweighted(self.given.posterior, self.weights)

    @step(r"s = \|C^{-1}\|_1")
    def sensitivity(self) -> Scalar:
        """The largest factor by which an error in q grows in the prior, measured in the 1-norm."""
        if not self.works_from("inverse") and (norm := inverse_norm(self.confusion)):
            return norm
        return self.inverse.norm() if self.identifiable else infinite("the confusion matrix is singular")

    @step(r"\sigma = \sigma_{\min}(J)")
    def sigma_min(self) -> Scalar:
        """Smallest singular value of the joint matrix."""
        return smallest_singular_value(self.joint)

    @step(r"[\pi_{\mathrm{low}}, \pi_{\mathrm{high}}]", by=CLASSES)
    def confidence_range(self) -> tuple[Interval, ...]:
        """Ranges that together hold the true prior with at least the stated confidence."""
        given = self.given
        if given.is_soft:  # sums of probabilities are no binomial counts, even where they are whole
            raise MissingInput(Message("a count of hard predictions"))
        return confidence_range(given.oriented(given.confusion_counts), given.target_counts, given.confidence)

    @step()
    def error_bound(self) -> ErrorBound:
        """Theorem 3 of Lipton, Wang and Smola, with σ estimated from the counts."""
        return ErrorBound(self.needing("confusion_counts"))

    @step()
    def perturbed(self) -> "Perturbed":
        """With the perturbed inputs."""
        return Perturbed(self.needing("perturbed"))

    def is_beside_the_point(self, name: str) -> bool:
        if name == "repaired":
            return self.given.repair == "none" and self.feasible
        return name in ("null_vector", "prior_range", "risk_range") and self.identifiable

    def conditioning(self, name: str) -> Scalar:
        """A weight also divides the error by its class's share of the source."""
        is_weighted = name.startswith(("weights", "corrected_posterior"))
        return self.sensitivity / min(self.source_prior) if is_weighted else self.sensitivity

    @mistake
    def transposed(self) -> Overrides:
        """The confusion matrix was transposed. In Cπ = q each column is a class, and sums to 1."""
        return _prior_from(lambda: self.solved_with(self._square_confusion().columns))

    @mistake
    def joint_for_conditional(self) -> Overrides:
        """The joint matrix was used for the conditional one. Solving with it gives the weights, not the prior."""

        def weights() -> Vector:
            """J = C diag(π_S), so no second system has to be solved unless a class is missing from the source."""
            return (
                each(truediv, self.raw_prior, self.source_prior)
                if all(self.source_prior)
                else self.solved_with(self.joint)
            )

        return _prior_from(weights)

    @mistake
    def uncorrected(self) -> Overrides:
        """The share of predictions was taken for the share of classes, as if the predictor made no errors."""

        def shares() -> Vector:
            classes, width = self.given.class_names, self._square_confusion().width
            places = [position_of(name, self.given.outcome_names) for name in classes]
            return tuple(self.target_rates[place or 0] for place in (range(width) if None in places else places))

        return _prior_from(shares)

    @mistake
    def pseudoinverse(self) -> Overrides:
        """A pseudoinverse picked one answer where the data single out none. It adds a number, not information."""
        return _prior_from(lambda: matrices.shortest_least_squares(self.confusion, self.target_rates))

    arbitrary = staticmethod(boundaries.arbitrary)

    def figures(self) -> Iterator[Figure]:
        names, caption = self.given.class_names, Message("The prior against the target's prediction rate.")
        if len(names) == len(self.given.outcome_names) == 2:
            yield Figure(caption, partial(prior_line, self), ("perturbed", "raw_prior", "prior_range"))
        elif names == self.given.outcome_names and len(names) <= MOST_LABELS and self.is_defined("raw_prior"):
            yield Figure(caption, partial(prior_bars, self), ("raw_prior",))


def _prior_from(compute: Callable[[], Vector]) -> Overrides:
    return {"raw_prior": compute, "target_prior": compute}


class Perturbed(LabelShift):
    """The problem with some inputs replaced, and how far that moves the prior."""

    def __init__(self, parent: LabelShift) -> None:
        super().__init__(parent.given.perturbation)
        self.parent = parent

    def is_beside_the_point(self, name: str) -> bool:
        return name in LabelShift.steps and name not in ("confusion", "target_rates", "raw_prior", "target_prior")

    @step(r"\|\Delta q\|_1")
    def input_change(self) -> Scalar:
        """Change in the target's prediction rates."""
        return distance(self.target_rates, self.parent.target_rates)

    @step(r"\|\Delta C\|_1")
    def matrix_change(self) -> Scalar:
        """Change in the confusion matrix."""
        return max(map(distance, self.confusion.columns, self.parent.confusion.columns))

    @step(r"\|\Delta \hat{\pi}\|_1")
    def change(self) -> Scalar:
        """Change in the solution."""
        return distance(self.raw_prior, self.parent.raw_prior)

    @step(r"B = \frac{s (\|\Delta q\|_1 + \|\Delta C\|_1 \|\hat{\pi}\|_1)}{1 - s \|\Delta C\|_1}")
    def bound(self) -> Scalar:
        """Bound on the change in the solution."""
        # Subtracting Cπ = q from (C + ΔC)(π + Δπ) = q + Δq gives Δπ = C⁻¹(Δq − ΔC π − ΔC Δπ).
        # So ‖Δπ‖ ≤ s(‖Δq‖ + ‖ΔC‖‖π‖) + s‖ΔC‖‖Δπ‖, which bounds ‖Δπ‖ if s‖ΔC‖ < 1.
        s = self.parent.sensitivity
        if s == INF or s * self.matrix_change >= 1:
            return infinite("a change this large could make the confusion matrix singular")
        size = total(map(abs, self.parent.raw_prior))
        return s * (self.input_change + self.matrix_change * size) / (1 - s * self.matrix_change)
