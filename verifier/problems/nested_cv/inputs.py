"""The inputs of nested cross-validation."""

from collections.abc import Iterator

from verifier.exact import Undefined, limits
from verifier.messages import Message
from verifier.problems.common.features import cell_labels, feature_columns
from verifier.problems.common.learners import Frequency, described, features_of, learner
from verifier.problems.common.losses import LOSSES
from verifier.problems.nested_cv.folds import contiguous_folds
from verifier.problems.nested_cv.log import Log, read_scores
from verifier.problems.nested_cv.panel import Entities, Panel
from verifier.problems.nested_cv.searches import ScoresInput, is_saved_search, log_of_saved_search
from verifier.tables.accounting import other_columns
from verifier.values.errors import at, nearest, refusal
from verifier.values.labels import Labels, label, positions
from verifier.worksheet import Draw, Given, Input, InputError, Inputs, TableInput, kinds

_BELONGS = {
    **dict.fromkeys(("candidates", "outer", "inner", "calibration", "base_share"), ("records",)),
    **dict.fromkeys(("loss", "weighting"), ("records", "predictions")),
    **dict.fromkeys(("better", "tie_digits"), ("scores",)),
    "search": ("predictions", "scores"),
}
"""The tables with which each input has a meaning."""


def _count_or_folds(raw: object) -> int | tuple[Labels, ...]:
    return kinds.list_of(kinds.list_of(label))(raw) if kinds.is_list(raw) else kinds.integer(2)(raw)


class NestedCVInputs(Inputs):
    candidates = Input(kinds.mapping_of(learner), "The learners to choose among, by name.")
    records = TableInput(
        "One row per record: `entity`, the outcome `y`, and the features. Optionally a `weight` above 0.",
        *("entity", "y", "weight"),
        features=lambda given: features_of(given.candidates.values()),
    )
    outer = Input(_count_or_folds, "The number of outer folds, or the entities of each.")
    inner = Input(kinds.integer(2), "The number of inner folds. It is not needed if there is only one candidate.")
    predictions = TableInput(
        "A log of your own run, in place of records and candidates. Its columns are `fold`, `inner` (blank on outer"
        " test rows), `candidate`, `entity`, `y`, `prediction`, and optionally `weight`.",
        *("fold", "inner", "candidate", "entity", "y", "prediction", "weight"),
    )
    scores = ScoresInput(
        "A log of your own run with one row for each fit, or scikit-learn's `cv_results_`. A log's columns are "
        "`fold`, `inner`, `candidate`, `score` (a number or `failed`), and optionally the fold's `weight`.",
        *("fold", "inner", "candidate", "score", "weight"),
    )
    search = Input(
        kinds.Choice("grid", "random"), "With random, each fold of a log may have tried candidates of its own."
    )
    better = Input(kinds.Choice("lower", "higher"), "Which of two logged scores is the better.")
    tie_digits = Input(
        kinds.integer(1), "Mean scores tie if they agree to this many significant digits, which is 12 by default."
    )
    calibration = Input(kinds.Choice("none", "shrink", "isotonic"), "How predictions are calibrated.", default="none")
    base_share = Input(kinds.proper, "The share of training entities that fit the base model.", default="1/2")
    weighting = Input(
        kinds.Choice("entity", "row"),
        "Whether each entity or each row counts the same in fitting and scoring.",
        default="entity",
    )
    average = Input(
        kinds.Choice("pooled", "folds"), "Whether folds count by their weight or all alike.", default="pooled"
    )
    loss = Input(kinds.Choice(*LOSSES), "The loss of a prediction.", default="squared")
    told = {
        "records": "The records are in {0}.",
        "outer": "In their order, the entities are cut into $F = {0}$ outer folds, as equal as can be, "
        "the larger first.",
        "inner": "The entities outside a fold are cut in the same way into {0} inner folds. The candidate with the "
        "least mean inner loss wins, and a tie goes to the one named first.",
        "calibration: none": "Predictions are not calibrated.",
        "calibration: shrink": "Each fit is calibrated on training entities that its base model has not seen, as "
        "$q = 1/2 + a(p - 1/2)$. The coefficient $a$ gives them the least squared error, and is then clipped to "
        "$[0, 1]$. It is 0 if all of them have $p = 1/2$.",
        "calibration: isotonic": "Each fit is calibrated on entities of its own, by isotonic regression.",
        "base_share": "In each fit, the share {0} of the training entities, rounded up and taken from the start, fit "
        "the base model. The others calibrate it.",
        "weighting: entity": "Each entity counts once, in fitting and in scoring, however many rows it has.",
        "weighting: row": "Each row counts once.",
        "average: pooled": "Folds count by their size.",
        "average: folds": "All folds count alike.",
        "loss: squared": "The loss is the squared error.",
        "loss: absolute": "The loss is the absolute error.",
        "loss: zero-one": "The loss is 1 for a wrong class.",
        "loss: log": "The loss is the log loss.",
        "better: lower": "A lower score is better.",
        "better: higher": "A higher score is better, and stands wherever a loss is named.",
    }
    fixed = ("entity", "count", "inner", "fold", "candidate", "tie_digits")

    def check(self) -> None:
        source = self.one_of("records", "predictions", "scores")
        for name, sources in _BELONGS.items():
            if source not in sources:
                self.refuse_beside(str(source), name)
        if self.calibration == "none":
            self.ignore_beside("calibration: none", "base_share")
        if source == "records":
            self._read_records()
            self.candidate_names = tuple(self.candidates)
        else:
            self.log = self._read_scores() if source == "scores" else self._read_predictions()
            self.candidate_names = self.log.candidates
        self.is_higher_better = self.known.get("better") == "higher"

    def sentences(self, name: str) -> Iterator[Message]:
        if name == "candidates":
            yield from (
                Message("Candidate {0} predicts {1}.", candidate, described(model))
                for candidate, model in self.candidates.items()
            )
        elif name != "outer" or isinstance(self.outer, int):
            yield from super().sentences(name)

    def redrawn(self, draw: Draw) -> Given:
        """A log with a failed fit is kept as it is, since that fit has no score on which to model a new one."""
        scores = self.log.columns["score"] if self.has("scores") else ()
        return dict(self.raw) if any(isinstance(score, Undefined) for score in scores) else super().redrawn(draw)

    def _read_scores(self) -> Log:
        with at("tie_digits"):
            limits.INPUT_EXPONENT.check(self.known.get("tie_digits", 0))
        if is_saved_search(table := self.scores):
            if self.known.setdefault("better", "higher") != "higher":
                raise refusal(self.better, "higher, as for every score of scikit-learn", "better")
            table, columns = log_of_saved_search(table)
        else:
            self.require("better", "scores")
            columns = {"score": read_scores(table, "score", table.numeric_cells("score"))}
        return Log(table, columns, is_random_search=self.known.get("search") == "random")

    def _read_predictions(self) -> Log:
        table, is_binary = self.predictions, self.loss in ("zero-one", "log")
        y = table.numbers("y", kinds.binary if is_binary else kinds.number)
        prediction = table.numbers("prediction", kinds.probability if is_binary else kinds.number)
        return Log(table, {"y": y, "prediction": prediction}, is_random_search=self.known.get("search") == "random")

    def _read_records(self) -> None:
        self.require("outer", "records")
        if len(self.candidates) > 1:
            self.require("inner", Message("several candidates"))
        records, learners = self.records, self.candidates.values()
        self.features = features_of(learners) or (
            () if records.is_file else other_columns(records, "entity", "y", "weight")
        )
        if "y" in self.features:
            raise InputError("found the outcome y among the features, which would leak it", "candidates")
        (columns,) = feature_columns([records], self.features, features_of(learners, numeric=True))
        outcome = kinds.number
        if self.loss in ("zero-one", "log"):
            outcome = kinds.binary
        elif any(isinstance(learner, Frequency) for learner in learners):
            outcome = kinds.Number("an outcome from 0 to 1, for the frequency learner", *kinds.interval((0, 1)))
        entities, ys, *columns = map(
            records.expanded, (records.entities("entity"), records.numbers("y", outcome), *columns)
        )
        is_weighted = records.has("weight") and "weight" not in self.features  # a feature may be a body's weight
        weights = records.expanded(records.numbers("weight", kinds.positive)) if is_weighted else None
        self.panel = Panel(entities, ys, weights, *columns)
        self.cells = cell_labels(self.panel.cells)
        with at("outer"):
            self.folds = self._outer_folds()
            fits = (len(self.folds) + 1) * (self.known.get("inner", 0) * len(learners) + 1)
            limits.FITS.check(fits)
            limits.FITTED_ROWS.check(fits * len(ys))
        if self.has("inner") and self.inner > (fewest := len(self.panel.entities) - max(map(len, self.folds))):
            raise refusal(
                self.inner, Message("at most {0}, the entities left when an outer fold is held out", fewest), "inner"
            )

    def _outer_folds(self) -> tuple[Entities, ...]:
        entities = self.panel.entities
        if isinstance(self.outer, int):
            if self.outer > len(entities):
                raise refusal(self.outer, Message("at most {0}, the number of entities", len(entities)))
            return contiguous_folds(entities, self.outer)
        place = positions((name for fold in self.outer for name in fold), entities)
        fold_of: dict[str, int] = {}
        for i, fold in enumerate(self.outer):
            for name in fold:
                if (position := place[name]) is None:
                    raise InputError(
                        Message("{0} is not an entity of the records; {1}", name, nearest(name, entities)), i
                    )
                if (entity := entities[position]) in fold_of:
                    raise InputError(
                        Message("{0} is already in fold {1}, but needs exactly one fold", name, fold_of[entity] + 1), i
                    )
                fold_of[entity] = i
        if unplaced := [entity for entity in entities if entity not in fold_of]:
            raise InputError(Message("{0} is in no fold, but each entity needs exactly one", unplaced[0]))
        if len(self.outer) < 2 and not self.has("inner"):
            raise refusal(self.outer, "at least two folds")
        members: list[list[str]] = [[] for _ in self.outer]
        for entity in entities:
            members[fold_of[entity]].append(entity)
        return tuple(map(self.panel.among, members))
