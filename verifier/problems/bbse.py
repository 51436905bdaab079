"""Black box shift estimation (Lipton, Wang and Smola, 2018), composed from the problems that it uses."""

from array import array
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate, pairwise
from operator import eq, mul
from typing import Any, NamedTuple

from verifier.exact import (
    ONE,
    ZERO,
    Matrix,
    Points,
    Scalar,
    Undefined,
    Vector,
    concatenated,
    counted,
    cross_counted,
    distinct,
    distinct_rows,
    dot,
    each,
    extremes,
    gathered,
    largest_positions,
    limits,
    picked,
    side_by_side,
    total,
)
from verifier.messages import Message
from verifier.problems.common.examples import Examples
from verifier.problems.common.features import cell_labels, feature_columns
from verifier.problems.common.learners import Constant, Frequency, Learner, features_of, learner, predict_cells
from verifier.problems.common.losses import least, squared
from verifier.problems.label_shift.boundaries import confusion_counts
from verifier.problems.label_shift.prior import LabelShift
from verifier.problems.mmd import KERNELS, MMD, KernelInputs
from verifier.problems.shift_test.two_sample import ShiftTest
from verifier.tables import Table
from verifier.tables.accounting import other_columns
from verifier.values.errors import at
from verifier.values.labels import Labels, in_order
from verifier.worksheet import Draw, Given, Input, InputError, Problem, TableInput, helper, kinds, step

Probabilities = Sequence[Vector]
"""For each class, its probability at each cell of the features."""


class Tally(NamedTuple):
    """The distinct rows of a table: each one's cell and class, and how often it occurs."""

    cells: Sequence[int]
    classes: Sequence[int]
    rows: Sequence[int]

    @classmethod
    def of(cls, table: Table, cells: Sequence[int], classes: Sequence[int]) -> "Tally":
        first_rows, codes = distinct_rows(cells, classes)
        return cls(
            gathered(cells, first_rows), gathered(classes, first_rows), counted(codes, len(first_rows), table.counts)
        )


def _features(given: "BBSEInputs") -> Labels:
    return features_of(given.learners().values())


class BBSEInputs(KernelInputs):
    model = Input(learner, "The model to fit, such as `{learner: frequency, features: [x]}`.")
    candidates = Input(kinds.mapping_of(learner), "Several named models to choose from, in place of `model`.")
    train = TableInput(
        "The table on which the model is fitted, with the class `y` and the features.",
        "y",
        required=True,
        features=_features,
    )
    validation = TableInput(
        "A table like `train`, from which the confusion matrix is counted.", "y", required=True, features=_features
    )
    target = TableInput("The features of the target's examples.", required=True, features=_features)
    delta = Input(
        kinds.nonnegative,
        "Reweighting is skipped if the smallest singular value of the joint confusion matrix is at most this.",
        required=True,
    )
    predictions = Input(
        kinds.Choice("hard", "soft"),
        "Whether the weights come from the likeliest classes or from the probabilities.",
        default="hard",
    )
    kernel = Input(KERNELS, "The kernel that compares the reweighted source with the target.", default="delta")
    fixed = ("delta", "bandwidth")

    def learners(self) -> dict[str, Learner]:
        return {"model": self.model} if self.one_of("model", "candidates") == "model" else self.candidates

    def check(self) -> None:
        self.check_bandwidth(self.kernel)
        tables, learners = (self.train, self.validation, self.target), self.learners().values()
        self.features = features_of(learners) or other_columns(self.validation, "y")
        if "y" in self.features or not self.features:
            raise InputError("needs at least one feature, and the class y cannot be one")
        numeric = features_of(learners, numeric=True) if self.kernel == "delta" else self.features
        columns = map(concatenated, zip(*feature_columns(tables, self.features, numeric), strict=True))
        self.cells, places = Points(list(columns), sum(map(len, tables))).in_order()
        train, validation, target = (places[a:b] for a, b in pairwise(accumulate(map(len, tables), initial=0)))
        self.cell_names = cell_labels(self.cells)
        self.classes = in_order([*distinct(self.train.classes("y")), *distinct(self.validation.classes("y"))])
        with at("train"):
            limits.CLASSES.check(len(self.classes))
        if len(self.classes) < 2:
            raise InputError("needs at least two classes", "train")
        if len(self.classes) > 2 and any(isinstance(learner, Constant) for learner in learners):
            raise InputError("the constant learner gives one probability, so it needs exactly two classes")
        self.train_counts, self.validation_counts = (
            Tally.of(table, cells, table.coded("y", self.classes, "the classes"))
            for table, cells in ((self.train, train), (self.validation, validation))
        )
        self.target_counts = Tally.of(self.target, target, array("q", [0]) * len(target))
        if absent := set(range(len(self.classes))) - set(self.validation_counts.classes):
            raise InputError(
                Message("class {0} has no examples, but needs at least one", self.classes[min(absent)]), "validation"
            )


class BBSE(Problem[BBSEInputs]):
    """Detect label shift, estimate class weights, and refit the model with those weights."""

    inputs = BBSEInputs
    assumptions = LabelShift.assumptions
    example = {
        "model": {"learner": "frequency", "features": ["x"]},
        "train": {"x": [0, 1, 0, 1], "y": [0, 0, 1, 1], "count": [8, 2, 3, 7]},
        "validation": {"x": [0, 1, 0, 1], "y": [0, 0, 1, 1], "count": [9, 1, 2, 8]},
        "target": {"x": [0, 1], "count": [17, 33]},
        "delta": "0.01",
    }
    headline = ("before", "gated", "weights", "after")
    recorded = {
        "sample_sizes": r"shift\.(class_sizes|target_size)",
        "fits": "selected",
        "source_covers_target": r"shift\.(identifiable|feasible)",
        "weights": "weights",
        "sensitivity": r"shift\.(sensitivity|sigma_min|confidence_range|risk_range)",
    }

    def formula_of(self, name: str) -> str:
        if name == "weights" and (*self.path, "gated") in self.run.finished and self.evaluate("gated") is True:
            return "w_y = 1"
        return super().formula_of(name)

    def _fit(self, name: str, weights: Vector) -> Probabilities:
        """Fit each class against the rest. With two classes, one fit gives the probabilities of both."""
        given, model = self.given, self.given.learners()[name]
        count = len(given.classes)
        model = replace(model, classes=count) if isinstance(model, Frequency) else model

        cells, classes, rows = given.train_counts
        points, masses = given.cells.take(cells), each(mul, rows, picked(weights, classes))

        def probability_of(place: int) -> Vector:
            examples = Examples(points, each(lambda y: y == place, classes), masses, rows)
            return predict_cells(model, given.features, examples, given.cells)

        return self._in_full(probability_of(1)) if count == 2 else list(map(probability_of, range(count)))

    def _shown(self, probabilities: Probabilities) -> Vector | Sequence[Vector]:
        if len(probabilities) == 2:
            return probabilities[1]
        return side_by_side(probabilities)

    def _in_full(self, shown: Any) -> Probabilities:
        """Undo `_shown`, which gives only the second of two classes, and more than two as a row for each cell."""
        if len(self.given.classes) == 2:
            return each(lambda p: 1 - p, shown), shown
        return shown.columns if isinstance(shown, Points) else Matrix(shown).columns

    def _unweighted(self, name: str) -> Probabilities:
        return self._fit(name, [ONE] * len(self.given.classes))

    def _predicted_counts(self, probabilities: Probabilities) -> tuple[list[list[int]], list[int]]:
        """The validation set by likeliest class and class, and the target by likeliest class."""
        size, predicted = len(self.given.classes), largest_positions(probabilities)
        (cells, classes, rows), target = self.given.validation_counts, self.given.target_counts
        confusion = cross_counted(gathered(predicted, cells), classes, (size, size), rows)
        return confusion, list(counted(gathered(predicted, target.cells), size, target.rows))

    def _shift_under(self, probabilities: Probabilities) -> LabelShift:
        given = self.given
        if given.predictions == "hard":
            confusion, target = self._predicted_counts(probabilities)
            return LabelShift(rows="predicted", classes=given.classes, confusion_counts=confusion, target_counts=target)
        if any(extremes(column)[0] < 0 for column in probabilities):
            raise Undefined("the model predicts a probability outside 0 to 1")

        def table(tally: Tally) -> dict[str, Sequence[object]]:
            pairs = zip(given.classes, probabilities, strict=True)
            return {f"p_{name}": picked(column, tally.cells) for name, column in pairs} | {"count": tally.rows}

        actual = [given.classes[y] for y in given.validation_counts.classes]
        source = table(given.validation_counts) | {"actual": actual}
        return LabelShift(classes=given.classes, source_records=source, target_records=table(given.target_counts))

    @helper
    def names(self) -> Labels:
        return tuple(self.given.candidates)

    @step(r"\sigma_c", by="names")
    def candidate_sigma_min(self) -> Vector:
        """Smallest singular value of each candidate's joint matrix."""
        return tuple(self._shift_under(self._unweighted(name)).sigma_min for name in self.names)

    @step()
    def selected(self) -> str:
        """The candidate whose smallest singular value is largest. A tie goes to the first."""
        return least(self.names, [-sigma for sigma in self.candidate_sigma_min])[0]

    @helper
    def chosen(self) -> str:
        return self.selected if self.given.has("candidates") else "model"

    @step("f(x)", by=("given.cell_names", "given.classes"))
    def before(self) -> Vector | Sequence[Vector]:
        """The fitted probability of the second class at each feature value, or of every class if there are over two."""
        return self._shown(self._unweighted(self.chosen))

    @step()
    def shift(self) -> LabelShift:
        """Label shift, from the predictions on the validation set and the target."""
        return self._shift_under(self._in_full(self.before))

    @step()
    def test(self) -> ShiftTest:
        """Whether the likeliest classes have shifted."""
        confusion, target = self._predicted_counts(self._in_full(self.before))
        test = ShiftTest(source_counts=list(map(sum, confusion)), target_counts=target)
        test.given.outcomes = self.given.classes
        return test

    @step(r"\sigma \le \delta")
    def gated(self) -> bool:
        """Whether the joint matrix is too near to singular to be used."""
        return self.shift.sigma_min <= self.given.delta

    @step(r"w_y = \max(\hat{\pi}_y / \pi_S(y), 0)", by="given.classes")
    def weights(self) -> Vector:
        """Class weights, with negatives set to 0 and no rescaling. All are 1 if gated."""
        if self.gated:
            return (ONE,) * len(self.given.classes)
        return tuple(max(t / s, ZERO) for t, s in zip(self.shift.raw_prior, self.shift.source_prior, strict=True))

    @step()
    def assumption(self) -> MMD:
        """How far the reweighted validation set is from the target."""
        given = self.given
        source, target = (table.only("y", "count", *given.features) for table in (given.validation, given.target))
        return MMD(
            source=source,
            target=target,
            features=given.features,
            weights=dict(zip(given.classes, self.weights, strict=True)),
            kernel=given.kernel,
            bandwidth=given.known.get("bandwidth"),
        )

    @step(r"\tilde{f}(x)", by=("given.cell_names", "given.classes"))
    def after(self) -> Vector | Sequence[Vector]:
        """The fitted probabilities after refitting with the weights."""
        return self._shown(self._fit(self.chosen, self.weights))

    @step(r"L = \sum_i w(y_i) \, \ell(\tilde{f}(x_i), y_i)")
    def weighted_loss(self) -> Scalar:
        """Weighted squared loss of the refit, on the training set."""
        size, probabilities = len(self.given.classes), self._in_full(self.after)
        cells, classes, rows = self.given.train_counts
        masses = each(mul, rows, picked(self.weights, classes))
        return total(
            dot(masses, each(squared, picked(probabilities[place], cells), each(eq, classes, [place] * len(classes))))
            for place in ([1] if size == 2 else range(size))
        )

    @classmethod
    def arbitrary(cls, draw: Draw) -> Given:
        """The validation set's confusion matrix is often singular or nearly so."""
        size = draw.integer(2, 3)
        cells = {"x": [x for x in range(size) for _ in range(size)], "y": list(range(size)) * size}
        train, validation = ([count for row in confusion_counts(draw, size) for count in row] for _ in range(2))
        model = {"learner": "frequency", "features": ["x"], "smoothing": draw.integer(0, 1)}
        rivals = {"candidates": {"pooled": {"learner": "frequency"}, "binned": model}}
        return {
            **(rivals if draw.wants("candidates", "candidate_sigma_min", "selected") else {"model": model}),
            "train": cells | {"count": train},
            "validation": cells | {"count": validation},
            "target": {"x": list(range(size)), "count": draw.counts(20, size)},
            "delta": draw.choice(ZERO, Fraction(1, 100), Fraction(1, 10)),
        }
