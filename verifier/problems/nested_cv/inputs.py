"""The inputs of nested cross-validation."""

from verifier.exact import limits
from verifier.messages import Message
from verifier.problems.common.features import cell_labels, feature_columns
from verifier.problems.common.learners import Frequency, features_of, learner
from verifier.problems.common.losses import LOSSES
from verifier.problems.nested_cv.folds import contiguous_folds
from verifier.problems.nested_cv.panel import Entities, Panel
from verifier.tables.accounting import other_columns
from verifier.values.errors import at, nearest, refusal
from verifier.values.labels import Labels, label, positions
from verifier.worksheet import Input, InputError, Inputs, TableInput, kinds


def _count_or_folds(raw: object) -> int | tuple[Labels, ...]:
    return kinds.list_of(kinds.list_of(label))(raw) if kinds.is_list(raw) else kinds.integer(2)(raw)


class NestedCVInputs(Inputs):
    candidates = Input(kinds.mapping_of(learner), "The learners to choose among, by name.", required=True)
    records = TableInput(
        "One row per record: `entity`, the outcome `y`, and the features.",
        "entity",
        "y",
        required=True,
        features=lambda given: features_of(given.candidates.values()),
    )
    outer = Input(_count_or_folds, "The number of outer folds, or the entities of each.", required=True)
    inner = Input(kinds.integer(2), "The number of inner folds.", required=True)
    calibration = Input(kinds.Choice("none", "shrink", "isotonic"), "How predictions are calibrated.", default="none")
    base_share = Input(kinds.proper, "The share of training entities that fit the base model.", default="1/2")
    weighting = Input(kinds.Choice("entity", "row"), "What counts once in fitting and scoring.", default="entity")
    average = Input(
        kinds.Choice("pooled", "folds"), "Whether folds count by their weight or all alike.", default="pooled"
    )
    loss = Input(kinds.Choice(*LOSSES), "The loss of a prediction.", default="squared")
    fixed = ("entity", "inner")

    def check(self) -> None:
        records, learners = self.records, self.candidates.values()
        self.features = features_of(learners) or (() if records.is_file else other_columns(records, "entity", "y"))
        if "y" in self.features:
            raise InputError("found the outcome y among the features, which would leak it", "candidates")
        (columns,) = feature_columns([records], self.features, features_of(learners, numeric=True))
        outcome = kinds.number
        if self.loss == "zero-one":
            outcome = kinds.binary
        elif any(isinstance(learner, Frequency) for learner in learners):
            outcome = kinds.Number("an outcome from 0 to 1, for the frequency learner", *kinds.interval((0, 1)))
        self.panel = Panel(
            *map(records.expanded, (records.entities("entity"), records.numbers("y", outcome), *columns))
        )
        self.cells = cell_labels(self.panel.cells)
        with at("outer"):
            self.folds = self._outer_folds()
            limits.FITS.check((len(self.folds) + 1) * (self.inner * len(learners) + 1))
        if self.inner > (fewest := len(self.panel.entities) - max(map(len, self.folds))):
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
        members: list[list[str]] = [[] for _ in self.outer]
        for entity in entities:
            members[fold_of[entity]].append(entity)
        return tuple(map(self.panel.among, members))
