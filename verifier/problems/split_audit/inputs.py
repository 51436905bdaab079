"""The rows of an audit, each in one split: a fold, or an inner fold of one."""

from collections.abc import Sequence

from verifier.exact import distinct, zipped
from verifier.expressions.labels import folded, numbered_apart
from verifier.messages import Message
from verifier.problems.common.splits import Split
from verifier.tables.accounting import unnamed_columns, unused_columns
from verifier.tables.times import holds_dates, read_times
from verifier.values.errors import nearest
from verifier.values.labels import in_sorted_order
from verifier.worksheet import Input, Inputs, TableInput, kinds

_ROLES = kinds.Choice("train", "calibrate", "validate", "test")
_SYNONYMS = {
    "training": "train",
    "calibration": "calibrate",
    "validation": "validate",
    "val": "validate",
    "testing": "test",
}


def _role(raw: object) -> str:
    return _ROLES(_SYNONYMS.get(folded(str(raw)), raw))


class SplitAuditInputs(Inputs):
    assignments = TableInput(
        "A table with `fold`, `role` (train, calibrate, validate or test) and `entity`. For inner folds, add "
        "`inner`, which is blank on outer rows. To audit time, add `available` (when a label is known) and `origin`"
        " (when a scored row is predicted), as numbers or dates.",
        *("fold", "inner", "role", "entity", "available", "origin"),
        required=True,
    )
    audit = Input(
        kinds.Choice("both", "entities", "time"),
        "Which kinds of leak count for `clean`. By default entities do, and so does time if the table has times.",
    )
    fixed = ("fold", "inner", "entity")

    def check(self) -> None:
        table, audit = self.assignments, self.known.get("audit")
        self._read_splits()
        if not any(map(table.has, ("entity", "available", "origin"))):
            fault = Message("with no such column, and no `available` and `origin`, there is nothing to audit")
            raise table.fault(Message("{0}; {1}", fault, nearest("entity", map(table.header, table.places))), "entity")
        self.covers_entities = audit != "time"
        self.entities: Sequence[str]
        if self.covers_entities or table.has("entity"):
            self.entities = table.entities("entity")
        self.is_timed = audit != "entities" and bool(audit or table.has("available") or table.has("origin"))
        if self.is_timed:
            self._read_times()
        elif not audit:
            self._refuse_unused_dates()

    def _read_splits(self) -> None:
        table = self.assignments
        folds = table.keys("fold")
        inner = table.keys("inner", may_be_blank=True) if table.has("inner") else ("",) * len(table)
        self.roles = table.read("role", _role)
        self.fold_names = tuple(folds.source) if numbered_apart(folds.source) else in_sorted_order(folds.source)
        rows = zipped(folds, inner)
        self.splits, self.split_of_row = [Split(*key) for key in rows.source], rows.positions
        present: list[set[str]] = [set() for _ in self.splits]
        for split, role in distinct(zipped(self.split_of_row, self.roles)):
            present[split].add(role)
        self.scored_role = [
            "validate" if split.inner and "test" not in roles else "test"
            for split, roles in zip(self.splits, present, strict=True)
        ]
        place = {split: i for i, split in enumerate(self.splits)}
        self.outer_of = [place.get(Split(split.fold), -1) for split in self.splits]
        for i, roles in enumerate(present):
            self._require_both_roles(i, roles)

    def _require_both_roles(self, place: int, roles: set[str]) -> None:
        """A fold that only fits, or only tests, cannot leak. It is a sign that the folds are numbered wrongly."""
        split, scored = self.splits[place], self.scored_role[place]
        if self.outer_of[place] < 0:
            split, lacking = Split(split.fold), Message("no outer rows, on which `inner` is blank")
        elif scored not in roles:
            lacking = (
                Message("no row with the role test") if scored == "test" else Message("no row with the role validate")
            )
        elif roles == {scored}:
            lacking = Message("no row to fit on")
        else:
            return
        advice = Message("each fold needs all its rows, both those that fit it and those that test it")
        fault = Message("{0} has {1}; {2}", split.name, lacking, advice)
        raise self.assignments.fault(fault, "role", self.split_of_row.index(place))

    def _refuse_unused_dates(self) -> None:
        table = self.assignments
        if dated := [n for n in unused_columns(table) + unnamed_columns(table) if holds_dates(table, n, whole=True)]:
            doubt = Message("these dates are not used, so a label that came too late would go unseen")
            columns = dict(zip(("available", "origin"), [*map(table.header, dated), "HEADER"], strict=False))
            using = table.origin.settled_by(columns=columns)
            ignoring = table.origin.settled_by(ignore=map(table.header, dated))
            raise table.fault(
                Message("{0}; to audit time write {1}, or to audit entities alone, {2}", doubt, using, ignoring),
                dated[0],
            )

    def is_scored(self, row: int) -> bool:
        return self.roles[row] == self.scored_role[self.split_of_row[row]]

    def _read_times(self) -> None:
        """An inner fold's scored rows have both times, since their labels choose the outer fold's model."""
        rows: dict[str, list[int]] = {"available": [], "origin": []}
        for row, (split, role) in enumerate(zip(self.split_of_row, self.roles, strict=True)):
            if is_scored := role == self.scored_role[split]:
                rows["origin"].append(row)
            if not is_scored or self.outer_of[split] != split:
                rows["available"].append(row)
        self.available, origins = read_times(self.assignments, rows)
        self.first_test: dict[int, int] = {}
        """The row with each split's earliest origin. A label must be there before any of its forecasts."""
        for row in origins:
            earliest = self.first_test.setdefault(self.split_of_row[row], row)
            if origins[row] < origins[earliest]:
                self.first_test[self.split_of_row[row]] = row
        self.origins = {split: origins[row] for split, row in self.first_test.items()}
