"""The inputs of label shift, brought to one orientation: predictions in rows."""

from array import array
from collections.abc import Iterator, Mapping
from operator import truediv

from verifier.exact import Matrix, limits, total
from verifier.messages import Message
from verifier.problems.label_shift import records
from verifier.values.errors import at, refusal
from verifier.values.labels import Labels, in_order, numbered
from verifier.worksheet import Draw, Given, Input, InputError, Inputs, TableInput, kinds
from verifier.worksheet.inputs import soft_rows

CLASSES, OUTCOMES = "given.class_names", "given.outcome_names"
_AS_GIVEN = ("given.row_names", "given.column_names")
_SOURCES = ("confusion_counts", "confusion_rates", "source_records")
_MATRICES = ("confusion_counts", "confusion_rates", "cost")
_TARGETS = ("target_counts", "target_rates", "target_records")


def _replacements(raw: object) -> Mapping[str, object]:
    return kinds.settings(raw, [name for name in LabelShiftInputs.fields if name != "perturbed"], "input")


class LabelShiftInputs(Inputs):
    rows = Input(kinds.Choice("predicted", "actual"), "Which classes the rows of every given matrix stand for.")
    classes = Input(kinds.distinct_labels, "Names for the classes, in place of 0, 1, ...", by=(CLASSES,))
    outcomes = Input(
        kinds.distinct_labels, "The possible predictions, if they differ from the classes.", by=(OUTCOMES,)
    )
    confusion_counts = Input(kinds.matrix_of(kinds.count), "Source examples by prediction and class.", by=_AS_GIVEN)
    confusion_rates = Input(
        kinds.matrix_of(kinds.probability), "In place of the counts: P(prediction | class).", by=_AS_GIVEN
    )
    source_records = TableInput(
        "In place of the counts: `actual`, and `predicted` or a column `p_CLASS` per class.",
        "actual",
        "predicted",
        features=lambda given: (),
    )
    target_counts = Input(kinds.counts, "Target examples by prediction.", by=OUTCOMES)
    target_rates = Input(
        kinds.distribution, "In place of the counts: the target's share of each prediction.", by=OUTCOMES
    )
    target_records = TableInput(
        "In place of the counts: `predicted`, or a column `p_CLASS` per class.",
        "predicted",
        features=lambda given: (
            [name for name in given.source_records.columns if name != "count"] if given.has("source_records") else ()
        ),
    )
    source_prior = Input(
        kinds.distribution, "The source's class shares. By default they come from the counts.", by=CLASSES
    )
    cost = Input(kinds.matrix_of(kinds.number), "The cost of each prediction for each class.", by=_AS_GIVEN)
    posterior = Input(kinds.distribution, "One input's class probabilities under the source.", by=CLASSES)
    repair = Input(
        kinds.Choice("none", "clip", "project", "least_squares"),
        "How to get a distribution if the solution has negative shares.",
        default="none",
    )
    predictions = Input(
        kinds.Choice("hard", "soft"), "Whether to use `predicted` (hard) or `p_CLASS` (soft), if the records have both."
    )
    soft_rows = soft_rows("exact")
    confidence = Input(kinds.proper, "The confidence of `confidence_range`.")
    perturbed = Input(_replacements, "Other values for some of these inputs, to show how far the answer then moves.")
    told = {
        "confusion_counts": "On labelled source examples, a frozen predictor has the confusion counts $N = {0}$.",
        "confusion_rates": "Within each class, a frozen predictor's predictions have the chances $C = {0}$.",
        "rows: predicted": "Rows are predictions and columns are true classes.",
        "rows: actual": "In the given matrices, rows are true classes. Results have predictions in rows.",
        "target_counts": "On unlabelled target examples, its predictions number {0}.",
        "target_rates": "In the target, its predictions have the shares $q = {0}$.",
        "source_prior": r"The source's class shares are $\pi_S = {0}$.",
        "cost": "The costs are $c = {0}$.",
        "posterior": "One input has the class probabilities $p_S = {0}$ under the source.",
        "confidence": "The confidence is {0}.",
        "repair: none": "Nothing is clipped.",
    }
    fixed = ("cost", "confidence", "confusion_counts", "confusion_rates")

    def check(self) -> None:
        source, target = self.one_of(*_SOURCES), self.one_of(*_TARGETS)
        for name in filter(self.has, _MATRICES):
            self.require("rows", Message("{0}. Write rows: predicted or rows: actual", name))
        if {*self.known, *self.known.get("perturbed", ())}.isdisjoint(_MATRICES):
            self.ignore_without(Message("a given matrix"), "rows")
        self.is_soft = self.known.get("predictions") == "soft"
        if source == "source_records":
            self._tabulate_source()
        else:
            self._name_axes(str(source))
        if target == "target_records":
            self._tabulate_target()
        self.require_length(len(self.outcome_names), "prediction", "target_counts", "target_rates", "outcomes")
        self.require_length(len(self.class_names), "class", "classes", "source_prior", "posterior")
        axes = (self.outcome_names, self.class_names)
        self.row_names, self.column_names = axes[::-1] if self._is_transposed else axes
        shape = (len(self.row_names), len(self.column_names))
        if self.has("cost") and (len(self.cost), self.cost.width) != shape:
            raise refusal(self.cost, Message("{0} rows of {1} entries, like the confusion matrix", *shape), "cost")
        with at(str(source)):
            self._check_classes()
        if self.has("perturbed"):
            with at("perturbed"):
                self.perturbation = self._perturbed()

    def sentences(self, name: str) -> Iterator[Message]:
        if name == "perturbed" and self.perturbed.keys() == {"target_rates"}:
            yield Message(
                "Then the target's shares are perturbed to {0}.",
                f"({', '.join(map(str, kinds.entries(self.perturbed['target_rates'])))})",
            )
        yield from super().sentences(name)

    @property
    def _is_transposed(self) -> bool:
        return self.has("rows") and self.rows == "actual"

    @property
    def _soft_rows(self) -> str | None:
        return self.soft_rows if self.is_soft else None

    def oriented(self, matrix: Matrix) -> Matrix:
        """A given matrix with predictions in its rows, or such a matrix as it would be given."""
        return matrix.columns if self._is_transposed else matrix

    def redrawn(self, draw: Draw) -> Given:
        given = super().redrawn(draw)
        if source := next((name for name in ("confusion_counts", "confusion_rates") if name in given), None):
            matrix = self.oriented(self.known[source])
            if source not in draw.kept:
                columns = draw.like(matrix.columns, kinds.counts)
                matrix = Matrix(columns[:1] * len(columns) if len(set(matrix.columns)) == 1 else columns).columns
                given[source] = self.oriented(matrix)
            # Working back from a round prior keeps the answer's denominators small.
            rates = matrix.by_column(truediv, matrix.column_sums()).times(draw.round_shares(matrix.width))
            if "target_rates" in given and all((rate * 1000).denominator == 1 for rate in rates):
                given["target_rates"] = rates
            if "target_counts" in given:
                counts = [rate * total(self.target_counts) for rate in rates]
                if all(count.denominator == 1 for count in counts):
                    given["target_counts"] = counts
        if "target_rates" in given and "target_rates" in given.get("perturbed", ()):
            new_rates = self.target_rates if "target_rates" in draw.kept else given["target_rates"]
            moves = zip(new_rates, self.perturbation.target_rates, self.target_rates, strict=True)
            given["perturbed"] = {**given["perturbed"], "target_rates": [new + to - start for new, to, start in moves]}
        return given

    def _name_axes(self, source: str) -> None:
        matrix = self.oriented(self.known[source])
        with at(source):
            limits.CLASSES.check(max(len(matrix), matrix.width))
        self.require_length(matrix.width, "class", "classes")
        self.require_length(len(matrix), "prediction", "outcomes")
        self.class_names: Labels = self.classes if self.has("classes") else numbered(matrix.width, 0)
        unnamed = self.class_names if matrix.is_square else numbered(len(matrix), 0)
        self.outcome_names: Labels = self.outcomes if self.has("outcomes") else unnamed
        self.predicts_classes = matrix.is_square or self.has("outcomes")

    def _tabulate_source(self) -> None:
        table = self.source_records
        self.class_names = self.classes if self.has("classes") else in_order(table.classes("actual"))
        self.is_soft = records.is_soft(table, self.class_names, self.known.get("predictions"))
        if self.has("outcomes"):
            self.outcome_names = self.outcomes
        else:
            self.outcome_names = self.class_names if self.is_soft else records.outcomes_of(table, self.class_names)
        self.require_order(self.class_names, self.outcome_names)
        self.predicts_classes = True
        with at("source_records"):
            limits.CLASSES.check(max(len(self.class_names), len(self.outcome_names)))
        actual = table.coded("actual", self.class_names, "the classes")
        counts = records.tabulate(table, self.outcome_names, actual, len(self.class_names), self._soft_rows)
        self.known["confusion_counts"] = self.oriented(counts)

    def _tabulate_target(self) -> None:
        table = self.target_records
        is_soft = records.is_soft(table, self.outcome_names, self.known.get("predictions"))
        if self.has("source_records") and is_soft != self.is_soft:
            raise InputError("one table has hard predictions and the other soft, but both need the same", *table.field)
        self.is_soft = is_soft
        counts = records.tabulate(table, self.outcome_names, array("q", [0]) * len(table), 1, self._soft_rows)
        self.known["target_counts"] = counts.columns[0]

    def _check_classes(self) -> None:
        if (is_rates := self.has("confusion_rates")) and self.completes:
            by_class = Matrix(kinds.completed(self.oriented(self.confusion_rates).columns))
            self.known["confusion_rates"] = self.oriented(by_class.columns)
        columns = self.oriented(self.confusion_rates if is_rates else self.confusion_counts).columns
        for name, column in zip(self.class_names, columns, strict=True):
            if is_rates:
                kinds.require_distribution(column, Message("with rows: {0}, the rates of class {1}", self.rows, name))
            elif not any(column):
                raise InputError(Message("class {0} has no source examples, but needs at least one", name))

    def _perturbed(self) -> "LabelShiftInputs":
        dropped = {name for group in (_SOURCES, _TARGETS) if self.perturbed.keys() & group for name in group}
        kept = {name: raw for name, raw in self.raw.items() if name not in {*dropped, "perturbed"}}
        if not self.perturbed.keys() & {"classes", "outcomes"}:
            kept["classes"] = self.class_names
            if self.predicts_classes:
                kept["outcomes"] = self.outcome_names
        if {*kept, *self.perturbed}.isdisjoint(_MATRICES):
            kept.pop("rows", None)
        other = LabelShiftInputs(kept | dict(self.perturbed))
        if (other.class_names, other.outcome_names) != (self.class_names, self.outcome_names):
            raise InputError("needs the same classes and predictions as the case itself")
        self.tables |= {f"perturbed.{name}": table for name, table in other.tables.items() if name in self.perturbed}
        return other
