"""The threshold of each row of a test table, and how often it covers."""

from typing import TYPE_CHECKING

from verifier.exact import INF, Interval, Scalar, Undefined, Vector, View, each, mean, picked, total
from verifier.values.labels import Labels
from verifier.worksheet import MissingInput, Part, helper, step

if TYPE_CHECKING:
    from verifier.problems.conformal.threshold import Conformal  # noqa: F401

_ROWS = "parent.given.test_records"


class TestTable(Part["Conformal"]):
    """Weights serve the thresholds alone. Test rows are drawn from the target, so each counts once."""

    def _column(self, name: str) -> Vector:
        if name not in (columns := self.parent.given.test_columns):
            if name == "score" and columns.keys() - {"weight"}:  # Ask for the outcome, from which the score follows.
                name = "actual" if "predicted" in columns else "label"
            raise MissingInput(f"test_records.{name}")
        return columns[name]

    def _mean(self, values: Vector) -> Scalar:
        table = self.parent.given.test_records
        return mean(values, table.counts if table.has("count") else None)

    @helper
    def ranks(self) -> list[int]:
        """For each row, how many distinct calibration scores lie below its threshold."""
        return self.parent.ranks_under(self.parent.test_atoms(self._column("weight")))

    def _are_infinite(self, ranks: list[int]) -> Vector:
        last = len(self.parent.ranking.values) if self.parent.score_of_atom == INF else -1
        return each(lambda rank: rank == last, ranks)

    @step(r"\hat{q}_j", by=_ROWS)
    def thresholds(self) -> Vector:
        """The threshold of each test row, with its own weight at infinity."""
        return View(len(self.ranks), lambda row: self.parent.score_at(self.ranks[row]))

    def _are_within(self, scores: Vector, ranks: list[int]) -> Vector:
        beyond = each(lambda score, threshold: score > threshold, scores, self._finite(ranks))
        return each(lambda is_beyond, is_infinite: 1 - is_beyond * (1 - is_infinite), beyond, self._are_infinite(ranks))

    def _finite(self, ranks: list[int]) -> Vector:
        """The thresholds, with the largest score in place of infinity."""
        values = self.parent.ranking.values
        return picked(values, [min(rank, len(values) - 1) for rank in ranks])

    @step()
    def coverage(self) -> Scalar:
        """Share of the test rows whose score is within their threshold."""
        if self.works_from("thresholds"):
            return self._mean(each(lambda score, limit: score <= limit, self._column("score"), self.thresholds))
        return self._mean(self._are_within(self._column("score"), self.ranks))

    @step()
    def infinite_share(self) -> Scalar:
        """Share of the test rows whose threshold is infinite."""
        return self._mean(self._are_infinite(self.ranks))

    @step(r"\operatorname{mean} 2 \hat{q}_j")
    def mean_width(self) -> Scalar:
        """Mean width of the intervals, for scores that are absolute errors."""
        self._require_errors()
        return self.parent.score_of_atom if self.infinite_share else 2 * self._mean(self._finite(self.ranks))

    def _require_errors(self) -> None:
        if self.parent.given.test_classes or self.parent.given.calibration_classes:
            raise MissingInput("test_records.predicted")
        if self.parent.score_at(min(self.ranks)) < 0:
            raise Undefined("the threshold is negative, so the interval is empty")

    @step(by=_ROWS)
    def intervals(self) -> tuple[Interval, ...]:
        """The interval of each test row."""
        centres, radii = self._column("predicted"), self.thresholds
        self._require_errors()
        return View(len(centres), lambda j: Interval((centres[j] - radii[j], centres[j] + radii[j])))  # type: ignore[return-value]

    @helper
    def memberships(self) -> list[Vector]:
        """For each class, whether each row's set holds it."""
        given, parent = self.parent.given, self.parent
        if not given.test_classes:
            raise MissingInput("test_records.p_CLASS")
        found = []
        for name in given.test_classes:
            scores = self._column(f"p_{name}")
            if given.weighs_labels:
                ranks = parent.ranks_under(parent.test_atoms([given.weight_of(name)])) * len(scores)
            else:
                ranks = self.ranks
            found.append(self._are_within(scores, ranks))
        return found

    @step(by=_ROWS)
    def sets(self) -> tuple[Labels, ...]:
        """The prediction set of each test row."""
        pairs = list(zip(self.parent.given.test_classes, self.memberships, strict=True))
        return View(len(pairs[0][1]), lambda row: tuple(name for name, holds in pairs if holds[row]))  # type: ignore[return-value]

    @step()
    def mean_size(self) -> Scalar:
        """Mean number of labels in a set."""
        return total(map(self._mean, self.memberships))
