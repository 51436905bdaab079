"""Precision, recall, F1 and AUC of each class against the rest, and their averages."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from verifier.exact import ONE, ZERO, Matrix, Scalar, Undefined, Vector, expectation, rational, sparse_total, total
from verifier.problems.classification.curves import Curves
from verifier.problems.classification.inputs import CLASSES
from verifier.worksheet import Part, helper, step

if TYPE_CHECKING:
    from verifier.problems.classification.scores import Classification


def share(part: Scalar, whole: Scalar, zero_division: str) -> Scalar:
    if whole != 0:
        return part / whole
    if zero_division.isdigit():
        return rational(zero_division)
    return Undefined("it is 0/0; `zero_division` can give it a value")


class Outcomes(NamedTuple):
    """The counts of one class against the rest. Each score is given as its numerator and denominator."""

    tp: Scalar
    fp: Scalar
    fn: Scalar

    @classmethod
    def of_each_class(cls, counts: Matrix) -> list["Outcomes"]:
        lines = enumerate(zip(counts, counts.columns, strict=True))
        return [
            cls(row[i], sparse_total(row[:i] + row[i + 1 :]), sparse_total(column[:i] + column[i + 1 :]))
            for i, (row, column) in lines
        ]

    def precision(self) -> tuple[Scalar, Scalar]:
        return self.tp, self.tp + self.fp

    def recall(self) -> tuple[Scalar, Scalar]:
        return self.tp, self.tp + self.fn

    def f1(self) -> tuple[Scalar, Scalar]:
        return 2 * self.tp, 2 * self.tp + self.fp + self.fn


class ByClass(Part["Classification"]):
    @helper
    def outcomes(self) -> list[Outcomes]:
        return Outcomes.of_each_class(self.parent.counts)

    def _each(self, score: Callable[[Outcomes], tuple[Scalar, Scalar]]) -> Vector:
        return tuple(share(*score(counts), self.parent.given.zero_division) for counts in self.outcomes)

    @step(by=f"parent.{CLASSES}")
    def support(self) -> Vector:
        """Cases of each class."""
        return tuple(counts.tp + counts.fn for counts in self.outcomes)

    @step(r"P_y = N_{yy} / \sum_j N_{yj}", by=f"parent.{CLASSES}")
    def precision(self) -> Vector:
        """Precision of each class."""
        return self._each(Outcomes.precision)

    @step(r"R_y = N_{yy} / \sum_i N_{iy}", by=f"parent.{CLASSES}")
    def recall(self) -> Vector:
        """Recall of each class."""
        return self._each(Outcomes.recall)

    @step(r"F_y = 2 N_{yy} / (\sum_j N_{yj} + \sum_i N_{iy})", by=f"parent.{CLASSES}")
    def f1(self) -> Vector:
        """F1 score of each class."""
        return self._each(Outcomes.f1)

    @step(by=f"parent.{CLASSES}")
    def auc(self) -> Vector:
        """Area under the ROC curve of each class."""
        parent = self.parent
        if len(parent.given.class_names) == 2:  # Both have the same area, which may come from a `score`.
            return (parent.evaluate("auc"),) * 2
        return tuple(map(self._area, parent.probabilities, parent.indicators))

    def _area(self, scores: Vector, is_of_class: Vector) -> Scalar:
        """An undefined area is returned and not raised, so that the other classes still have theirs."""
        try:
            return Curves(scores, is_of_class, self.parent.given.weights).auc()
        except Undefined as undefined:
            return undefined.with_traceback(None)


class Average(Part["Classification"]):
    def __init__(self, parent: "Classification", kind: str) -> None:
        super().__init__(parent)
        self.kind = kind

    def _of(self, score: str) -> Scalar:
        by_class, zero_division = self.parent.by_class, self.parent.given.zero_division
        if self.kind == "micro":
            pooled = Outcomes(*map(total, zip(*by_class.outcomes, strict=True)))
            part, whole = getattr(pooled, score)()
            return share(part, whole, zero_division)
        values = getattr(by_class, score)
        masses = by_class.support if self.kind == "weighted" else [ONE] * len(values)
        if zero_division == "skip":
            masses = [
                ZERO if isinstance(value, Undefined) else mass for mass, value in zip(masses, values, strict=True)
            ]
        return share(expectation(masses, values), total(masses), zero_division)

    @step()
    def precision(self) -> Scalar:
        """Precision."""
        return self._of("precision")

    @step()
    def recall(self) -> Scalar:
        """Recall."""
        return self._of("recall")

    @step()
    def f1(self) -> Scalar:
        """F1 score."""
        return self._of("f1")


class MeanOfClasses(Average):
    """An average of the classes' own scores, which need not come from counts."""

    @step()
    def auc(self) -> Scalar:
        """Area under the ROC curve, of one class against the rest."""
        return self._of("auc")

    def is_beside_the_point(self, name: str) -> bool:
        return name == "auc" and len(self.parent.given.class_names) == 2
