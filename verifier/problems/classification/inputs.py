"""The inputs of classification, brought to class positions and to predictions in rows."""

import re
from collections.abc import Sequence
from itertools import islice

from verifier.exact import HALF, ZERO, Matrix, Vector, distinct, each, limits, prepared
from verifier.expressions.labels import identity, position_of
from verifier.messages import Message
from verifier.problems.calibration import BINNING, CalibrationInputs, check_bins
from verifier.problems.common.predicted_labels import require_classes
from verifier.problems.common.probabilities import class_probabilities, named_classes
from verifier.problems.common.weighted_rows import ROLES, WeightedRows
from verifier.tables import Table
from verifier.tables.accounting import undecided_column, unused_columns
from verifier.values.errors import at, refusal
from verifier.values.labels import Labels, in_order, label, numbered, positive_place
from verifier.worksheet import Input, InputError, MissingInput, TableInput, kinds
from verifier.worksheet.inputs import soft_rows

CLASSES = "given.class_names"
_PREDICTIONS, _CELLS_SEEN = re.compile("pred|hat|预测"), 100
"""A column may hold predicted classes if its header matches, and so many of its first cells are classes."""
_SIGNED = ({0, 1}, {-1, 1})
"""The classes among which 1 is surely the positive one. Of 1 and 2, either may be."""


class ClassificationInputs(WeightedRows):
    records = TableInput(
        "`actual`, with `predicted`, the positive class's `probability` or `score`, or a column `p_CLASS` per class. "
        "Optionally `weight`, `fold` and `entity`.",
        *("actual", "predicted", "probability", "score", "p_", *ROLES),
    )
    confusion_counts = Input(
        kinds.matrix_of(kinds.count), "In place of the records: cases by prediction and class.", by=(CLASSES, CLASSES)
    )
    rows = Input(kinds.Choice("predicted", "actual"), "Which classes the rows of every given matrix stand for.")
    classes = Input(
        kinds.distinct_labels, "The classes, in order. By default they are those of the records, sorted.", by=(CLASSES,)
    )
    positive = Input(label, "The positive class. By default it is 1, if the classes are 0 and 1, or −1 and 1.")
    threshold = Input(
        kinds.number, "If there is no column `predicted`, a score above this is predicted positive.", default="1/2"
    )
    cost = Input(kinds.matrix_of(kinds.number), "The cost of each prediction for each class.", by=(CLASSES, CLASSES))
    zero_division = Input(
        kinds.Choice("undefined", "0", "1", "skip"),
        "The value of a score that comes to 0/0. With skip, averages leave out a class with such a score.",
        default="undefined",
    )
    clip = Input(
        kinds.Number("a number above 0 and at most 1/2", ZERO, HALF, open_low=True),
        "For `log_loss`, how far probabilities are kept from 0 and 1.",
    )
    confidence = Input(kinds.proper, "The confidence of `accuracy_interval`.", default="95%")
    soft_rows = soft_rows()
    # These three take calibration's defaults. A default declared here would be listed among the conventions of every
    # result record, and so would change the records that users have saved.
    bins = Input(
        CalibrationInputs.bins.kind,
        "For `top_label`, the number of bins. Without it, each distinct probability is a bin.",
    )
    closed = Input(CalibrationInputs.closed.kind, "Which end of a bin belongs to it. By default, the right end does.")
    strategy = Input(CalibrationInputs.strategy.kind, "Whether bins have equal widths, as is usual, or equal counts.")
    fixed = ("fold", "entity", "cost", "clip", "bins")

    def check(self) -> None:
        self.columns = {}
        if self.one_of("records", "confusion_counts") == "records":
            self._read_records(self.records)
            if not self.has("cost"):
                self.ignore_without(Message("a given matrix"), "rows")
        else:
            self.ignore_beside("confusion_counts", "threshold", "clip", "soft_rows", *BINNING)
            self.class_names = self.classes if self.has("classes") else numbered(len(self.confusion_counts), 0)
            self._find_positive()
            if self.weighting == "entity":
                self.require("records", "weighting: entity")
            if not any(map(any, self.confusion_counts)):
                raise refusal(self.confusion_counts, "at least one count above 0", "confusion_counts")
        for name in filter(self.has, ("confusion_counts", "cost")):
            self.require("rows", Message("{0}. Write rows: predicted or rows: actual", name))
            if {len(self.known[name]), self.known[name].width} != {size := len(self.class_names)}:
                raise refusal(self.known[name], Message("{0} rows of {0} entries, one per class", size), name)

    @property
    def has_weights(self) -> bool:
        """Whether the records are weighted by anything but whole repeats."""
        return self.has("records") and (self.records.has("weight") or self.weighting == "entity")

    def oriented(self, matrix: Matrix) -> Matrix:
        return matrix.columns if self.rows == "actual" else matrix

    def _find_positive(self) -> None:
        names = self.class_names
        with at("classes"):
            limits.CLASSES.check(len(names))
        is_signed = any(set(map(identity, names)) <= pair for pair in _SIGNED)
        default = position_of("1", names) if is_signed else None
        self._positive = positive_place(self.positive, names) if self.has("positive") else default

    @property
    def positive_place(self) -> int:
        if self._positive is None:
            raise MissingInput("positive")
        return self._positive

    def _soft_classes(self, table: Table) -> Labels:
        """The classes that have a column `p_CLASS`. A lone column that names no class, like `p_value`, is not one."""
        names, actual = named_classes(table), distinct(table.classes("actual"))
        return names if len(names) > 1 or any(position_of(name, actual) is not None for name in names) else ()

    def _classes_in(self, table: Table, is_scored: bool) -> Labels:
        if self.has("classes"):
            return self.classes
        if table.has("predicted"):
            require_classes(table, "predicted")
        seen = [text for name in filter(table.has, ("actual", "predicted")) for text in distinct(table.classes(name))]
        seen += self._soft_classes(table)
        return in_order([*seen, "0", "1"] if is_scored and set(map(identity, seen)) <= {0, 1} else seen)

    def _read_records(self, table: Table) -> None:
        singles = list(filter(table.has, ("probability", "score")))
        has_soft = bool(self._soft_classes(table))
        self.class_names = names = self._classes_in(table, is_scored=bool(singles))
        self._find_positive()
        columns: dict[str, Sequence[object]] = {"actual": prepared(table.coded("actual", names, "the classes"))}  # type: ignore[arg-type]
        if table.has("predicted") or not (singles or has_soft):
            columns["predicted"] = prepared(table.coded("predicted", names, "the classes"))  # type: ignore[arg-type]
            if self.has("threshold"):
                raise InputError(
                    "the records have `predicted`, so this would not be used; keep one of the two", "threshold"
                )
        if singles and (has_soft or len(names) != 2):
            raise table.fault("this needs exactly two classes and no `p_CLASS`; name them under `classes`", singles[0])
        if singles and self._positive is None:
            raise InputError(Message("{0} is missing, and is required with {1}", "positive", singles[0]))
        if len(singles) > 1 and self.has("threshold"):
            raise undecided_column(table, "score", "`threshold` may be meant for this or for `probability`", None)
        if not has_soft:
            self.ignore_without("p_CLASS", "soft_rows")
        if has_soft or table.has("probability"):
            check_bins(self, has_weights=self.has_weights)
        else:
            self.ignore_without(Message("probabilities"), "clip", *BINNING)
        columns |= {
            name: table.numbers(name, kinds.number if name == "score" else kinds.probability) for name in singles
        }
        if has_soft:
            soft = class_probabilities(table, names, "complete" if self.completes else "exact")
            columns |= {f"p_{place}": column for place, column in enumerate(soft)}
            if self.has("threshold") and len(names) != 2:
                raise InputError("this needs exactly two classes; with more, the likeliest is predicted", "threshold")
        self.keep(table, columns)

    def require_no_unused_predictions(self) -> None:
        """A column such as `y_pred` may have been cut at another threshold than the default."""
        table = self.records
        for name in () if self.has("threshold") else filter(_PREDICTIONS.search, unused_columns(table)):
            cells = islice(table.grid.columns[table.places[name]], _CELLS_SEEN)
            if all(position_of(str(cell), self.class_names) is not None for cell in cells):
                raise undecided_column(
                    table, name, "this column is not used, but may hold the predictions", "predicted"
                )

    def is_of_class(self, place: int) -> Vector:
        return each(lambda actual: actual == place, self.column("actual"))
