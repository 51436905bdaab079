"""Fits that someone else ran. They have the steps of computed ones, but read their predictions or scores from a log."""

from array import array
from collections.abc import Callable, Sequence
from functools import cached_property
from operator import mul, truediv

from verifier.exact import ONE, Picked, Ranking, Scalar, Undefined, Vector, View, broadcast, picked
from verifier.exact.numbers.digits import magnitude
from verifier.exact.numbers.scalars import Operand
from verifier.messages import Message
from verifier.problems.common.weighted_rows import entity_weights
from verifier.problems.nested_cv.fits import OuterFold, TestedFit
from verifier.problems.nested_cv.inputs import NestedCVInputs
from verifier.problems.nested_cv.log import FoldLog, RowNumbers
from verifier.problems.nested_cv.panel import Entities
from verifier.values.labels import Labels
from verifier.worksheet import MissingInput, Worksheet, helper

_TIE_DIGITS = 12  # Without `tie_digits`, mean scores tie if they agree to so many significant digits.


class LoggedFit(TestedFit):
    def __init__(self, given: NestedCVInputs, rows: RowNumbers) -> None:
        Worksheet.__init__(self)
        self.given, self.log, self._rows = given, given.log, rows

    @property
    def rows(self) -> RowNumbers:
        if not self._rows:
            raise MissingInput(Message("the outer rows of the log"))
        return self._rows

    @property
    def training(self) -> Entities:  # type: ignore[override]
        raise MissingInput("records")

    @cached_property
    def _entity_of_row(self) -> Sequence[int]:
        """With no column of entities, each row is an entity of its own."""
        return self.log.entities.pick(array("q", self.rows)).positions if self.log.entities else self.rows

    @cached_property
    def held_out(self) -> Entities:  # type: ignore[override]
        if self.log.has_scores:
            raise MissingInput("predictions")
        numbers = self.log.table.grid.rows
        names = self.log.entities.source if self.log.entities else View(len(numbers), lambda i: str(numbers[i]))
        return Picked(names, array("q", sorted(set(self._entity_of_row))))

    def _column(self, name: str) -> Vector:
        return picked(self.log.columns[name], self.rows)

    @cached_property
    def _counts(self) -> Vector:
        return picked(self.log.table.counts, self.rows)

    @cached_property
    def _row_weights(self) -> Vector:
        return broadcast(mul, self._counts, self._column("weight")) if "weight" in self.log.columns else self._counts

    @cached_property
    def _by_entity(self) -> Ranking:
        return Ranking(self._entity_of_row)

    def entity_means(self, measure: Callable[[Vector, Vector], Vector]) -> Vector:
        _ = self.held_out  # refuses a log of scores
        values = broadcast(mul, self._row_weights, measure(self._column("prediction"), self._column("y")))
        return broadcast(truediv, self._by_entity.totals(values), self._by_entity.totals(self._row_weights))

    def entity_weights(self) -> Vector | None:
        masses, sizes = map(self._by_entity.totals, (self._row_weights, self._counts))
        if self.given.weighting == "row" or not self.log.entities:
            return masses
        return entity_weights(masses, sizes) if "weight" in self.log.columns else None

    def mean_loss(self) -> Scalar:
        return self._column("score")[0] if self.log.has_scores else super().mean_loss()

    def mass(self) -> Operand:
        return self._row_weights[0] if self.log.has_scores else super().mass()

    def is_beside_the_point(self, name: str) -> bool:
        return name in ("base", "calibration", "prediction", "slope", "shrinkage") or super().is_beside_the_point(name)

    def formula_of(self, name: str) -> str:
        if name == "losses":
            return super().formula_of(name)
        return "R_f" if name == "risk" and self.log.has_scores else self.steps[name].formula


class LoggedFold(LoggedFit, OuterFold):
    def __init__(self, given: NestedCVInputs, fold: FoldLog) -> None:
        super().__init__(given, next(iter(fold.outer.values()), ()))
        self.fold = fold

    @helper
    def candidates(self) -> Labels:
        return tuple(self.fold.inner or self.fold.outer)

    def mean_of(self, fits: Sequence[TestedFit]) -> Scalar:
        """A candidate with a failed fit has no mean and cannot win, but the others still can."""
        try:
            return super().mean_of(fits)
        except Undefined as failure:
            if not self.log.has_scores:
                raise
            return failure

    def inner_tree(self) -> dict[str, dict[int | str, TestedFit]]:
        if not self.fold.inner:
            raise MissingInput(Message("the inner rows of the log"))
        return {
            candidate: {split: LoggedFit(self.given, rows) for split, rows in fits.items()}
            for candidate, fits in self.fold.inner.items()
        }

    @property
    def has_inner(self) -> bool:
        return bool(self.fold.inner)

    def winners(self) -> Labels:
        """Logged scores are floats, whose means can differ in the last place where the true ones are equal."""
        if not self.log.has_scores:
            return super().winners()
        digits = self.given.tie_digits if self.given.has("tie_digits") else _TIE_DIGITS
        unit = 0 if self.best == 0 else (10 * ONE) ** (magnitude(self.best) - digits + 1)
        tied = tuple(
            candidate
            for candidate, score in zip(self.candidates, self.inner_loss, strict=True)
            if not isinstance(score, Undefined) and 2 * abs(score - self.best) <= unit
        )
        if (saved := self.log.columns.get("saved_mean")) is None:
            return tied
        # scikit-learn's winner has the highest float mean, and a saved search names it in no other way.
        return tuple(sorted(tied, key=lambda candidate: -saved[self.fold.inner[candidate]["1"][0]]))

    def outer_candidate(self) -> str:
        _ = self.rows  # refuses a log with no outer rows
        return next(iter(self.fold.outer))
