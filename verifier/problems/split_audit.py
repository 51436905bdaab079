"""An audit of a split that someone really used: entities in two roles, and labels used before their time."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import combinations

from verifier.exact import Scalar, Undefined, limits
from verifier.exact.arrays.sequences import distinct
from verifier.expressions import value_text
from verifier.messages import Message, joined
from verifier.tables.accounting import unnamed_columns, unused_columns
from verifier.tables.times import holds_dates, read_times
from verifier.values.labels import Labels, folded, in_order, numbered_apart
from verifier.worksheet import Draw, Given, Inputs, MissingInput, Problem, TableInput, helper, kinds, step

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
        "`fold`, `role` (train, calibrate, validate or test) and `entity`. For time, also when each label is "
        "`available`, and the `origin` of test rows: numbers or dates.",
        *("fold", "role", "entity", "available", "origin"),
        required=True,
    )
    fixed = ("fold", "entity")

    def check(self) -> None:
        table = self.assignments
        self._read_folds()
        self.roles, self.entities = table.read("role", _role), table.entities("entity")
        self._require_both_roles()
        self.is_timed = table.has("available") or table.has("origin")
        if self.is_timed:
            self._read_times()
        elif dated := [n for n in unused_columns(table) + unnamed_columns(table) if holds_dates(table, n, whole=True)]:
            doubt = Message("these dates are not used, so a label that came too late would go unseen")
            columns = dict(zip(("available", "origin"), [*map(table.header, dated), "HEADER"], strict=False))
            using, ignoring = (
                table.origin.settled_by(columns=columns),
                table.origin.settled_by(ignore=map(table.header, dated)),
            )
            raise table.fault(
                Message("{0}; to audit time write {1}, or to audit entities alone, {2}", doubt, using, ignoring),
                dated[0],
            )

    def _read_folds(self) -> None:
        folds = self.assignments.labels("fold")
        if key := numbered_apart(names := distinct(folds)):
            place: dict[object, int] = {}
            codes = {name: place.setdefault(key(name), len(place)) for name in names}
            self.fold_names = tuple({code: name for name, code in codes.items()}.values())
            self.folds = list(map(codes.__getitem__, folds))
        else:
            self.fold_names = in_order(names)
            self.folds = self.assignments.coded("fold", self.fold_names, "the folds")

    def _require_both_roles(self) -> None:
        """A fold that only fits, or only tests, cannot leak. It is a sign that the folds are numbered wrongly."""
        present = {(fold, role == "test") for fold, role in set(zip(self.folds, self.roles, strict=True))}
        for fold, name in enumerate(self.fold_names):
            if (fold, True) not in present or (fold, False) not in present:
                lacking = (
                    Message("no row to fit on") if (fold, True) in present else Message("no row with the role test")
                )
                advice = Message("each fold needs all its rows, both those that fit it and those that test it")
                raise self.assignments.fault(
                    Message("fold {0} has {1}; {2}", name, lacking, advice), "role", self.folds.index(fold)
                )

    def _read_times(self) -> None:
        rows: dict[str, list[int]] = {"available": [], "origin": []}
        for row, role in enumerate(self.roles):
            rows["origin" if role == "test" else "available"].append(row)
        self.available, origins = read_times(self.assignments, rows)
        self.first_test: dict[int, int] = {}
        """The row with each fold's earliest origin. A label must be there before any of its forecasts."""
        for row in origins:
            earliest = self.first_test.setdefault(self.folds[row], row)
            if origins[row] < origins[earliest]:
                self.first_test[self.folds[row]] = row
        self.origins = {fold: origins[row] for fold, row in self.first_test.items()}


class SplitAudit(Problem[SplitAuditInputs]):
    """Entity leakage and time leakage in a given split."""

    inputs = SplitAuditInputs
    assumptions = (
        "Different entity names are independent entities.",
        "Folds that share training entities give scores that are not independent.",
    )
    example = {
        "assignments": {"fold": [1, 1, 1, 2, 2, 2], "role": ["train", "train", "test"] * 2, "entity": list("ABCCAA")}
    }
    headline = ("clean", "leaked_entities", "independent_entities")
    recorded = {"independent_entities": "independent_entities", "sensitivity": "training_overlap"}
    evidence = {"clean": ("leaks", "late_labels"), "leaked_entities": ("leaks",), "immature_entities": ("late_labels",)}

    def _in_order(self, entities: Iterable[str]) -> Labels:
        chosen = set(entities)
        return tuple(entity for entity in dict.fromkeys(self.given.entities) if entity in chosen)

    def _role_at(self, rows: Sequence[int]) -> Message:
        numbers = value_text([self.given.assignments.grid.rows[row] for row in rows], most=6)[1:-1]
        role = self.given.roles[rows[0]]
        return Message("{0} (row {1})", role, numbers) if len(rows) == 1 else Message("{0} (rows {1})", role, numbers)

    @helper
    def conflicts(self) -> list[tuple[int, str, dict[str, list[int]]]]:
        """Each fold and entity with more than one role, and the rows of each role."""
        given = self.given
        keys = list(zip(given.folds, given.entities, strict=True))
        one_role = dict(zip(keys, given.roles, strict=True))
        torn = {key for key, role in zip(keys, given.roles, strict=True) if one_role[key] != role}
        rows: dict[tuple[int, str], dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        for row, key in enumerate(keys):
            if key in torn:
                rows[key][given.roles[row]].append(row)
        return [(*key, roles) for key, roles in rows.items()]

    @step()
    def leaked_entities(self) -> Labels:
        """Entities with two roles in one fold."""
        return self._in_order(entity for _, entity, _ in self.conflicts)

    @step()
    def leaks(self) -> Labels:
        """Each leak, with its fold, roles and rows."""
        return tuple(
            Message(
                "{0} in fold {1}: {2}",
                entity,
                self.given.fold_names[fold],
                joined("{0} and {1}", map(self._role_at, roles.values())),
            )
            for fold, entity, roles in self.conflicts
        )

    @helper
    def late_rows(self) -> list[int]:
        given = self.given
        if not given.is_timed:
            raise MissingInput(Message("the columns available and origin"))
        return [row for row, time in given.available.items() if time > given.origins[given.folds[row]]]

    @step()
    def immature_entities(self) -> Labels:
        """Entities fitted on a label that was not available at the fold's origin."""
        return self._in_order(self.given.entities[row] for row in self.late_rows)

    @step()
    def late_labels(self) -> Labels:
        """Each label that was used too early, with its fold and row."""
        given, cells = self.given, self.given.assignments.cells
        return tuple(
            Message(
                "{0} in fold {1}: {2} is available at {3}, after the origin {4}",
                given.entities[row],
                given.fold_names[given.folds[row]],
                self._role_at([row]),
                cells("available")[row],
                cells("origin")[given.first_test[given.folds[row]]],
            )
            for row in self.late_rows
        )

    @step()
    def clean(self) -> bool:
        """Whether nothing leaked and no label was immature."""
        return not self.leaked_entities and not (self.given.is_timed and self.immature_entities)

    @helper
    def tested(self) -> set[str]:
        return {entity for entity, role in zip(self.given.entities, self.given.roles, strict=True) if role == "test"}

    @step()
    def untested_entities(self) -> Labels:
        """Entities that no fold tests."""
        return self._in_order(set(self.given.entities) - self.tested)

    @step()
    def independent_entities(self) -> int:
        """Distinct test entities: the most independent observations that the scores can rest on."""
        return len(self.tested)

    @step(by=("given.fold_names", "given.fold_names"))
    def shared_training(self) -> tuple[tuple[int, ...], ...]:
        """For each two folds, the entities that both develop the model on."""
        given = self.given
        limits.PAIRS.check(len(given.fold_names) ** 2)
        position = {entity: i for i, entity in enumerate(dict.fromkeys(given.entities))}
        members = [bytearray(b"0" * len(position)) for _ in given.fold_names]
        for fold, role, entity in zip(given.folds, given.roles, given.entities, strict=True):
            if role != "test":
                members[fold][position[entity]] = ord("1")
        sets = [int(bits, 2) for bits in members]
        return tuple(tuple((a & b).bit_count() for b in sets) for a in sets)

    @step(r"\max_{f \ne g} \frac{|T_f \cap T_g|}{|T_f \cup T_g|}")
    def training_overlap(self) -> Scalar:
        """Largest share of their training entities that two folds have in common."""
        shared = self.shared_training
        if len(shared) < 2:
            raise Undefined("there is only one fold")
        pairs = {(shared[f][g], shared[f][f] + shared[g][g]) for f, g in combinations(range(len(shared)), 2)}
        return max(Fraction(both, sizes - both or 1) for both, sizes in pairs)

    @classmethod
    def arbitrary(cls, draw: Draw) -> Given:
        """Labels become available just before, at and just after the origin."""
        rows = [
            (draw.integer(1, 3), draw.choice("train", "test", "calibrate"), draw.integer(1, 5), draw.integer(9, 11), 10)
            for _ in range(draw.integer(1, 10))
        ]
        for fold in sorted({fold for fold, *_ in rows}):
            rows += [(fold, "test", 5 + fold, 12, 10), (fold, "train", 9, 9, 10)]
        columns = map(list, zip(*rows, strict=True))
        return {"assignments": dict(zip(("fold", "role", "entity", "available", "origin"), columns, strict=True))}
