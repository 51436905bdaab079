"""The worksheet of classification."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from verifier.exact import (
    ONE,
    ZERO,
    Matrix,
    Ranking,
    Scalar,
    Vector,
    dot,
    each,
    extremes,
    greater,
    infinite,
    largest_positions,
    lesser,
    log,
    mean,
    sparse_total,
    sqrt,
    total,
)
from verifier.expressions.labels import identity
from verifier.messages import Message
from verifier.problems.classification import figures
from verifier.problems.classification.averages import Average, ByClass, MeanOfClasses, Outcomes, share
from verifier.problems.classification.curves import Curves
from verifier.problems.classification.inputs import CLASSES, ClassificationInputs
from verifier.problems.classification.top_label import TopLabel, TopLabelInputs
from verifier.problems.common import weighted_rows
from verifier.problems.common.losses import log_losses, squared
from verifier.problems.common.probabilities import own_probabilities
from verifier.problems.common.weighted_rows import means_of_folds
from verifier.problems.proportion import Proportion, ProportionInputs
from verifier.worksheet import Draw, Figure, Given, MissingInput, Overrides, Problem, helper, mistake, step

_MOST_CLASSES_DRAWN = 12


class Classification(Problem[ClassificationInputs]):
    """The scores of any classifier, from its predictions or its confusion matrix."""

    inputs = ClassificationInputs
    notation = (
        r"$N_{iy}$ is the number (or total weight) of records with class $y$ and prediction $i$, and $n$ is the sum "
        r"of all $N_{iy}$."
    )
    assumptions = ("The records were not used to fit or choose the model, nor to scale or select its features.",)
    example = {"rows": "actual", "confusion_counts": [[90, 10], [20, 80]]}
    headline = ("accuracy", "precision", "recall", "f1")
    yielding = ("top_label", "bins", "closed", "strategy")
    recorded = {"sample_sizes": r"by_class\.support", "out_of_sample": r"accuracy|fold\[.*\]\.accuracy", "loss": "cost"}

    def formula_of(self, name: str) -> str:
        if name == "log_loss" and self.given.has("clip"):
            return r"-\operatorname{mean} \log \min(\max(p_y, \mathrm{clip}), 1 - \mathrm{clip})"
        return super().formula_of(name)

    def _share(self, part: Scalar, whole: Scalar) -> Scalar:
        return share(part, whole, self.given.zero_division)

    @helper
    def probabilities(self) -> list[Vector]:
        """For each class, the probability that each record gives it."""
        given = self.given
        if "p_0" in given.columns:
            return [given.column(f"p_{place}") for place in range(len(given.class_names))]
        positive = given.column("probability")
        negative = each(lambda p: 1 - p, positive)
        return [negative, positive] if given.positive_place else [positive, negative]

    @helper
    def scores(self) -> Vector:
        return (
            self.given.column("score")
            if "score" in self.given.columns
            else self.probabilities[self.given.positive_place]
        )

    @helper
    def predicted(self) -> Vector:
        given = self.given
        if "predicted" in given.columns:
            return given.column("predicted")
        given.require_no_unused_predictions()
        if "p_0" in given.columns and (
            len(given.class_names) != 2 or not (given.has("threshold") or given.has("positive"))
        ):
            return each(lambda place: place, largest_positions(self.probabilities))
        scores = given.column("probability") if "probability" in given.columns else self.scores
        is_second = (lambda s, cut: s > cut) if given.positive_place else (lambda s, cut: s <= cut)
        return each(is_second, scores, cut=given.threshold)

    @step(by=(CLASSES, CLASSES))
    def counts(self) -> Matrix:
        """Confusion matrix, with predictions in rows and classes in columns."""
        given, size = self.given, len(self.given.class_names)
        if not given.has("records"):
            return given.oriented(given.confusion_counts)
        keys = each(lambda i, y: i * size + y, self.predicted, given.column("actual"))
        cells = Ranking(keys)
        rows: list[list[Scalar]] = [[ZERO] * size for _ in range(size)]
        weights = given.weights or each(lambda key: key**0, keys)  # Without weights, each record counts 1.
        for key, weight in zip(cells.values, cells.totals(weights), strict=True):
            rows[int(key) // size][int(key) % size] = weight
        return Matrix(rows)

    @helper
    def table(self) -> Any:
        return self.counts

    @step(r"n = \sum_{i,y} N_{iy}")
    def size(self) -> Scalar:
        """Weight of all the cases."""
        return total(map(sparse_total, self.table))

    @helper
    def correct(self) -> Scalar:
        if len(self.given.class_names) == 2 and (self.works_from("tp") or self.works_from("tn")):
            return self.tp + self.tn
        return total(row[i] for i, row in enumerate(self.table))

    @step(r"A = \sum_y N_{yy} / n")
    def accuracy(self) -> Scalar:
        """Accuracy."""
        return self.correct / self.size

    @step("1 - A")
    def error(self) -> Scalar:
        """Error rate."""
        return 1 - self.accuracy

    @helper
    def outcomes(self) -> Outcomes:
        return self.by_class.outcomes[self.given.positive_place]

    @step(r"\mathrm{TP}")
    def tp(self) -> Scalar:
        """True positives."""
        return self.outcomes.tp

    @step(r"\mathrm{FP}")
    def fp(self) -> Scalar:
        """False positives."""
        return self.outcomes.fp

    @step(r"\mathrm{FN}")
    def fn(self) -> Scalar:
        """False negatives."""
        return self.outcomes.fn

    @step(r"\mathrm{TN}")
    def tn(self) -> Scalar:
        """True negatives."""
        return self.size - total(self.outcomes)

    @step(r"\frac{\mathrm{TP}}{\mathrm{TP} + \mathrm{FP}}")
    def precision(self) -> Scalar:
        """Precision."""
        return self._share(*Outcomes(self.tp, self.fp, ZERO).precision())

    @step(r"\frac{\mathrm{TP}}{\mathrm{TP} + \mathrm{FN}}")
    def recall(self) -> Scalar:
        """Recall."""
        return self._share(*Outcomes(self.tp, ZERO, self.fn).recall())

    @step(r"\frac{\mathrm{TN}}{\mathrm{TN} + \mathrm{FP}}")
    def specificity(self) -> Scalar:
        """Specificity: the recall of the negatives."""
        return self._share(*Outcomes(self.tn, ZERO, self.fp).recall())

    @step(r"\frac{\mathrm{TN}}{\mathrm{TN} + \mathrm{FN}}")
    def npv(self) -> Scalar:
        """Negative predictive value: the precision of the negatives."""
        return self._share(*Outcomes(self.tn, self.fn, ZERO).precision())

    @step(r"F_1 = \frac{2 \mathrm{TP}}{2 \mathrm{TP} + \mathrm{FP} + \mathrm{FN}}")
    def f1(self) -> Scalar:
        """F1 score."""
        return self._share(*Outcomes(self.tp, self.fp, self.fn).f1())

    @step()
    def by_class(self) -> ByClass:
        """Each class against the rest."""
        return ByClass(self)

    @step()
    def macro(self) -> MeanOfClasses:
        """The plain mean over the classes."""
        return MeanOfClasses(self, "macro")

    @step()
    def micro(self) -> Average:
        """From the counts of all classes, added up."""
        return Average(self, "micro")

    @step()
    def weighted(self) -> MeanOfClasses:
        """The mean over the classes, weighted by their support."""
        return MeanOfClasses(self, "weighted")

    @step(r"\operatorname{mean} R_y")
    def balanced_accuracy(self) -> Scalar:
        """Mean recall of the classes that occur."""
        return mean(
            [recall for recall, cases in zip(self.by_class.recall, self.by_class.support, strict=True) if cases]
        )

    def _kappa(self, distance: Callable[[int], int]) -> Scalar:
        costs = Matrix([ONE * distance(i - y) for y in range(len(self.table))] for i in range(len(self.table)))
        by_chance = dot(list(map(total, self.table)), costs.times(self.by_class.support)) / self.size
        return self._share(by_chance - total(map(dot, costs, self.table)), by_chance)

    @step(r"\kappa = \frac{E - O}{E}")
    def kappa(self) -> Scalar:
        """Cohen's kappa, from the disagreement O and that expected by chance, E."""
        return self._kappa(bool)

    @step()
    def quadratic_kappa(self) -> Scalar:
        """Kappa with each disagreement weighted by the squared distance between the classes' positions."""
        if len(names := self.given.class_names) > 2 and any(isinstance(identity(name), str) for name in names):
            self.needing("classes")  # the alphabet is no order for low, middle and high
        return self._kappa(lambda gap: gap**2)

    @helper
    def correlation_parts(self) -> tuple[Scalar, Scalar]:
        """The covariance of prediction and class, and the product of their variances, in like units."""
        predicted, actual, n = list(map(total, self.table)), self.by_class.support, self.size
        covariance = self.correct * n - dot(predicted, actual)
        return covariance, (n**2 - dot(predicted, predicted)) * (n**2 - dot(actual, actual))

    @step()
    def mcc(self) -> Scalar:
        """Matthews correlation coefficient."""
        covariance, spread = self.correlation_parts
        return self._share(covariance, sqrt(spread))

    @step(r"\sum_{i,y} c_{iy} N_{iy} / n")
    def cost_risk(self) -> Scalar:
        """Mean cost."""
        return total(map(dot, self.given.oriented(self.given.cost), self.table)) / self.size

    @helper
    def curves(self) -> Curves:
        return Curves(self.scores, self.given.is_of_class(self.given.positive_place), self.given.weights)

    @step()
    def auc(self) -> Scalar:
        """Area under the ROC curve: the chance that a positive outscores a negative, where a tie counts 1/2."""
        given = self.given
        if "p_0" in given.columns and len(given.class_names) == 2 and not given.has("positive"):
            # The area is the same whichever class is the positive one, so none has to be named.
            return Curves(self.probabilities[1], given.is_of_class(1), given.weights).auc()
        return self.curves.auc()

    @step()
    def average_precision(self) -> Scalar:
        """Sum, over the distinct scores, of the rise in recall times the precision."""
        return self.curves.average_precision()

    @helper
    def indicators(self) -> list[Vector]:
        return [self.given.is_of_class(place) for place in range(len(self.probabilities))]

    @step(r"-\operatorname{mean} \log p_y")
    def log_loss(self) -> Scalar:
        """Log loss, from the probability of each case's own class."""
        of_actual: Any = own_probabilities(self.probabilities, self.given.column("actual"))
        if self.given.has("clip"):
            of_actual = lesser(greater(of_actual, self.given.clip), 1 - self.given.clip)
        if extremes(of_actual)[0] == 0:
            return infinite("a case's own class has probability 0; `clip` would keep it finite")
        return self.given.mean(log_losses(of_actual))

    @step()
    def brier(self) -> Scalar:
        """Brier score: that of one class if there are two, and else the sum over the classes."""
        pairs = list(zip(self.probabilities, self.indicators, strict=True))
        return total(self.given.mean(each(squared, p, y)) for p, y in (pairs[1:] if len(pairs) == 2 else pairs))

    @step()
    def top_label(self) -> TopLabel:
        """Each case's largest probability, as a forecast that its class is the right one."""
        return TopLabel(TopLabelInputs(self.given, self.probabilities))

    @step()
    def accuracy_interval(self) -> Proportion:
        """The accuracy as a proportion."""
        given = self.given
        if given.has_weights:
            raise MissingInput(Message("a table with no weights (whole repeats go under `count`)"))
        return Proportion(
            ProportionInputs({"successes": self.correct, "trials": self.size, "confidence": given.confidence})
        )

    @step(by="fold")
    def fold(self) -> "dict[str, ClassificationFold]":
        """Fold."""
        return {name: ClassificationFold(given) for name, given in self.given.by_fold().items()}

    @mistake
    def transposed(self) -> Overrides:
        """Predictions and classes changed places, which swaps precision and recall."""
        return {"counts": lambda: self.table.columns}

    @mistake
    def other_positive(self) -> Overrides:
        """The other class was taken for the positive one."""
        if len(self.given.class_names) != 2:
            return {}
        return {"outcomes": lambda: self.by_class.outcomes[1 - self.given.positive_place], "auc": lambda: 1 - self.auc}

    @mistake
    def cut_at_zero(self) -> Overrides:
        """The scores were cut at 0, as a decision function is. If that is meant, add `threshold: 0`."""
        return (
            {("given", "threshold"): ZERO} if self.given.columns.keys() & {"score", "probability"} == {"score"} else {}
        )

    @mistake
    def zero_for_undefined(self) -> Overrides:
        """0/0 was taken as 0. If that is meant, add `zero_division: 0`."""
        return {("given", "zero_division"): "0"}

    @mistake
    def undefined_skipped(self) -> Overrides:
        """A class whose score is 0/0 was left out of the average. If that is meant, add `zero_division: skip`."""
        return {("given", "zero_division"): "skip"}

    @mistake
    def f1_of_means(self) -> Overrides:
        """This is the harmonic mean of the mean precision and the mean recall, not the mean of the classes' F1."""

        def harmonic(name: str) -> Scalar:
            average = getattr(self, name)
            return self._share(2 * average.precision * average.recall, average.precision + average.recall)

        return {(name, "f1"): partial(harmonic, name) for name in ("macro", "weighted")}

    @mistake
    def trapezoid(self) -> Overrides:
        """The points of the precision curve were joined by straight lines. Average precision takes steps."""
        return {
            "average_precision": lambda: (self.average_precision + self.curves.average_precision(inclusive=False)) / 2
        }

    @mistake
    def mean_of_folds(self) -> Overrides:
        """This is the mean of the folds' scores, not the score of all their records together."""
        scores = ("accuracy", "balanced_accuracy", "kappa", "mcc", "auc", "average_precision", "log_loss", "brier")
        return means_of_folds(self, (*scores, "precision", "recall", "specificity", "npv", "f1"))

    @mistake
    def log_base_two(self) -> Overrides:
        """The logarithms are to base 2. The log loss takes natural ones."""
        return {"log_loss": lambda: self.log_loss / log(2)}

    def figures(self) -> Iterator[Figure]:
        if len(classes := self.given.class_names) <= _MOST_CLASSES_DRAWN:
            yield Figure("Confusion matrix.", partial(figures.draw_counts, self.table, classes), ("counts",))
        if self.given.columns.keys() & {"score", "probability"} and self.is_defined("auc"):
            yield Figure("ROC curve.", partial(figures.draw_roc, self.curves), ("auc",))

    @classmethod
    def arbitrary(cls, draw: Draw) -> Given:
        """Tied probabilities, some at 0, 1 and the threshold, and classes that are absent."""
        size, options = draw.integer(1, 8), [ONE / 2, *draw.probabilities(3)]
        is_scored = draw.wants("records.probability", "records.score") or not draw.wants(
            "records.predicted", "confusion_counts"
        )
        columns = sum(path.startswith("records.p_") for path in draw.wanted)
        classes = max(columns, 2) if is_scored or columns else draw.choice(2, 2, 3, 4)
        costs = draw.optional(cost=lambda: [draw.reals(classes) for _ in range(classes)])
        rows = {"rows": "predicted"} if costs or draw.wants("confusion_counts") else {}
        if draw.wants("confusion_counts"):
            return (
                {"confusion_counts": draw.large([draw.integers(0, 6, classes) for _ in range(classes)])} | rows | costs
            )
        records: Given = {"actual": draw.integers(0, classes - 1, size)}
        records |= draw.optional(
            "records",
            predicted=lambda: [draw.choice(y, draw.integer(0, classes - 1)) for y in records["actual"]],
            score=lambda: draw.reals(size),
        )
        if columns:
            shares = zip(*(draw.distribution(classes) for _ in range(size)), strict=True)
            records |= {f"p_{y}": list(column) for y, column in enumerate(shares)}
        elif is_scored and not draw.wants("records.score"):
            records["probability"] = [draw.choice(*options) for _ in range(size)]
        named = {"classes": [0, 1]} if classes == 2 and not is_scored else {}  # so that either may be absent
        return {"records": records | weighted_rows.arbitrary_columns(draw, size)} | rows | costs | named


class ClassificationFold(Classification):
    fold = None  # type: ignore[assignment]
    misleading = ("records",)
