"""The inputs of conformal: a score and a weight for each row of the calibration and test tables."""

from verifier.exact import ONE, Scalar, Vector, each, rows_where
from verifier.expressions.labels import position_of
from verifier.messages import Message
from verifier.problems.common import ratios
from verifier.problems.common.losses import absolute
from verifier.problems.common.probabilities import named_classes, own_probabilities
from verifier.tables import Table
from verifier.tables.accounting import undecided_column, unused_columns
from verifier.values.errors import shown
from verifier.values.labels import Labels, not_among
from verifier.worksheet import Input, InputError, Inputs, TableInput, kinds

_ROLES = ("score", "actual", "predicted", "weight", "posterior", "label", "p_")


class ConformalInputs(Inputs):
    calibration = TableInput(
        "A table with the column `score`. Or one with `actual` and `predicted`, whose score is the absolute error. "
        "Or one with `label` and a `p_CLASS` per class, whose score is 1 − p. Weights may come from `weight`, "
        "`posterior`, or `label` with `label_weights`.",
        *_ROLES,
        required=True,
    )
    test_records = TableInput(
        "A table of test points, with columns like those of `calibration`. True outcomes are needed only to measure"
        " coverage.",
        *_ROLES,
    )
    coverage = Input(kinds.level, "The coverage asked for.", required=True)
    test_weight = Input(
        kinds.nonnegative,
        "The weight of the test point. It is required if the calibration points have weights, and is otherwise 1.",
    )
    target_share = Input(kinds.proper, "The share ρ of target rows in the domain classifier's training set.")
    prediction = Input(kinds.number, "The point prediction at the test point.")
    test_score = Input(kinds.number, "The test point's own score.")
    label_scores = Input(kinds.mapping_of(kinds.number), "The test point's score under each possible label.")
    label_weights = Input(kinds.mapping_of(kinds.nonnegative), "The weight of each label, as under label shift.")
    told = {
        "calibration": "The calibration points are in {0}.",
        "coverage": r"The coverage is to be $1 - \alpha = {0}$.",
        "test_weight": "The test point has the weight $w_{n+1} = {0}$, and its score counts as infinite.",
        "prediction": r"Its point prediction is $\hat{y} = {0}$.",
        "test_score": "Its own score is $s_{n+1} = {0}$.",
    }
    fixed = ("label", "predicted", "test_score")

    def check(self) -> None:
        table = self.calibration
        self.row_scores, self.calibration_classes = _scores(table), _classes(table)
        if self.calibration_classes:
            self.ignore_beside("p_CLASS", "prediction")
        if self.has("label_weights") and (self.has("label_scores") or not self.has("test_records")):
            self.require("label_scores", "label_weights")
            if self.label_weights.keys() != self.label_scores.keys():
                raise InputError("needs the same labels as label_scores", "label_weights")
        self.row_weights = self._weights(table)
        if self.row_weights is None:
            if (unused := unused_columns(table)) and self.has("test_weight") and self.test_weight != 1:
                raise undecided_column(
                    table, unused[0], "test_weight is given, but there is no weight column", "weight"
                )
            self.known.setdefault("test_weight", ONE)
        elif not (self.has("label_weights") or self.has("test_records")):
            self.require("test_weight", Message("calibration weights"))
        if self.has("test_weight") and self.row_weights and self.test_weight == 0 and not any(self.row_weights):
            raise InputError("every weight is 0, but some weight must be above 0", "calibration")
        if self.has("test_records"):
            self._read_test_table(self.test_records)
        if not any(table.has("posterior") for table in self.tables.values()):
            self.ignore_without(Message("a posterior column"), "target_share")

    def _weights(self, table: Table) -> Vector | None:
        if table.has("weight") and table.has("posterior"):
            raise InputError("has both a weight and a posterior column; keep one of the two", *table.field)
        if table.has("weight"):
            return table.numbers("weight", kinds.nonnegative)
        if table.has("posterior"):
            self.require("target_share", Message("a posterior column"))
            factor = ratios.prior_factor(self.target_share)
            return ratios.posterior_weights(table.numbers("posterior", kinds.below_one), factor)
        if not self.has("label_weights"):
            return None
        weights = list(self.label_weights.values())
        return tuple(weights[i] for i in table.coded("label", list(self.label_weights), "the label_weights"))

    def weight_of(self, name: str) -> Scalar:
        if (place := position_of(name, names := list(self.label_weights))) is None:
            raise self.test_records.fault(not_among(name, names, "the label_weights"), f"p_{name}".casefold())
        return self.label_weights[names[place]]

    def _require_like_tables(self, table: Table) -> None:
        classes, others = self.test_classes, self.calibration_classes
        has_errors = "predicted" in self.calibration.used
        if (others and table.has("predicted")) or (has_errors and classes):
            raise InputError(
                "one table has numerical predictions and the other has probabilities, so their scores differ in kind",
                "test_records",
            )
        for one, other, source in ((classes, others, self.calibration), (others, classes, table)):
            if classes and others and (lacking := [name for name in one if position_of(name, other) is None]):
                raise source.fault(
                    "the other table has this class, so this one needs its column too", f"p_{lacking[0]}"
                )
        if len(classes) == 1:
            raise table.fault("sets need a column `p_CLASS` for every class", f"p_{classes[0]}".casefold())

    def _read_test_table(self, table: Table) -> None:
        has_weights = table.has("weight") or table.has("posterior")
        self.weighs_labels = self.has("label_weights") and not has_weights
        if has_weights and self.calibration.places.keys() & {"weight", "posterior"} and not self.has("label_scores"):
            self.ignore_beside(Message("weights in both tables"), "label_weights")
        self.test_classes = _classes(table)
        self._require_like_tables(table)
        columns = {
            f"p_{name}": each(lambda p: 1 - p, table.numbers(f"p_{name}".casefold(), kinds.probability))
            for name in self.test_classes
        }
        if table.has("predicted"):
            columns["predicted"] = table.numbers("predicted")
        if table.has("score") or table.has("actual") or (table.has("label") and columns):
            columns["score"] = _scores(table)
        if has_weights and self.row_weights is None:
            raise table.fault("the test rows have weights, but the calibration rows have none", "weight")
        if has_weights or (self.weighs_labels and table.has("label")):
            columns["weight"] = self._weights(table) or ()
        elif self.weighs_labels:
            for name in self.test_classes:
                self.weight_of(name)  # refuses a class that has none
        elif self.has("test_weight"):
            columns["weight"] = (self.test_weight,) * len(table)
        else:
            raise table.fault("the calibration rows have weights, so the test rows need theirs", "weight")
        self.test_columns = columns


def _classes(table: Table) -> Labels:
    """Beside a score or a prediction, a lone `p_value` is no class's probability."""
    classes = named_classes(table)
    if table.has("predicted") and len(classes) > 1:
        doubt = Message("the table has probabilities too, and the score is either the absolute error or 1 − p")
        raise undecided_column(table, "predicted", doubt, None)
    return () if len(classes) == 1 and (table.has("predicted") or table.has("score")) else classes


def _scores(table: Table) -> Vector:
    classes = _classes(table)
    outcome = "label" if classes and (table.has("label") or not table.has("actual")) else "actual"
    sources = [f"p_{name}".casefold() for name in classes] or ["actual", "predicted"]
    can_derive = all(map(table.has, (outcome, *sources))) and all(map(table.is_numeric, sources))
    if (table.has("score") and not can_derive) or not any(map(table.has, sources)):
        return table.numbers("score")
    derived = _misses(table, outcome, classes) if classes else each(absolute, *map(table.numbers, sources))
    if table.has("score"):
        _require_same_scores(table, derived, sources)
    return derived


def _misses(table: Table, outcome: str, classes: Labels) -> Vector:
    """One less the probability of each row's own class."""
    if table.has("label") and table.has("actual"):
        raise undecided_column(table, "actual", "the table has `label` too, and either may be the true class", None)
    columns = [table.numbers(f"p_{name}".casefold(), kinds.probability) for name in classes]
    return each(lambda p: 1 - p, own_probabilities(columns, table.coded(outcome, classes, "the classes")))


def _require_same_scores(table: Table, derived: Vector, sources: list[str]) -> None:
    """Intervals and sets rest on how a score is derived, so a score of another kind would make them false."""
    scores = table.numbers("score")
    differing, _ = rows_where(each(lambda given, computed: given != computed, scores, derived))
    if not differing:
        return
    row, headers = differing[0], list(map(table.header, sources))
    fault = Message(
        "found {0}, but {1} give the score {2}", shown(scores[row]), ", ".join(headers), shown(derived[row])
    )
    advice = Message("keep one of the two")
    if not table.origin.is_typed:
        lines = (table.origin.settled_by(ignore=ignored) for ignored in (headers, [table.header("score")]))
        advice = Message("to use it write {0}, or to leave it alone, {1}", *lines)
    raise table.fault(Message("{0}; {1}", fault, advice), "score", row)
