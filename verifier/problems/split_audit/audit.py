"""The worksheet of split-audit."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations
from typing import Self

from verifier.exact import Scalar, Undefined, limits
from verifier.expressions import value_text
from verifier.messages import Message, joined
from verifier.problems.split_audit.inputs import SplitAuditInputs
from verifier.problems.split_audit.splitters import assignments_of
from verifier.values.labels import Labels
from verifier.worksheet import Draw, Given, InputError, MissingInput, Problem, helper, step

_INNER = Message("inner folds")
_MOST_ROWS_SHOWN = 6


class SplitAudit(Problem[SplitAuditInputs]):
    """Entity leakage and time leakage in a given split."""

    inputs = SplitAuditInputs
    notation = (
        r"$T_f$ is the set of entities that fold $f$ uses to develop the model: to train, calibrate or validate it."
    )
    assumptions = (
        "Rows with different entity names belong to different, statistically independent entities.",
        "Folds that share training entities give scores that are not independent.",
    )
    example = {
        "assignments": {"fold": [1, 1, 1, 2, 2, 2], "role": ["train", "train", "test"] * 2, "entity": list("ABCCAA")}
    }
    headline = ("clean", "leaked_entities", "independent_entities")
    recorded = {"independent_entities": "independent_entities", "sensitivity": "training_overlap"}
    evidence = {"clean": ("leaks", "late_labels"), "leaked_entities": ("leaks",), "immature_entities": ("late_labels",)}

    @classmethod
    def from_cv(
        cls,
        cv: object,
        X: object,  # noqa: N803
        y: object = None,
        groups: object = None,
        *,
        inner: object = None,
        available: object = None,
        origin: object = None,
        audit: str | None = None,
    ) -> Self:
        """The splits of a scikit-learn splitter, and of an `inner` one on each training part.

        The entities are the `groups`. `available` and `origin` have a time per sample. With times and no groups, each
        sample is an entity.
        """
        if groups is None and (audit in ("entities", "both") or (available is None and origin is None)):
            raise InputError(
                "with no groups, there is nothing to audit for entities; give groups, or for time alone give available "
                "and origin. If each sample really is an entity of its own, write groups=range(len(X))"
            )
        columns = {"entity": groups, "available": available, "origin": origin}
        return cls(assignments=assignments_of(cv, inner, (X, y, groups), columns), audit=audit)

    def findings_for(self, name: str) -> tuple[str, ...]:
        return ("late_labels",) if name == "clean" and not self.given.covers_entities else super().findings_for(name)

    def unseen(self) -> Iterator[str]:
        if not self.given.covers_entities:
            yield Message("Only time is audited, so `clean` allows an entity to be both trained on and tested.")

    @property
    def _entities(self) -> Sequence[str]:
        if not self.given.assignments.has("entity"):
            raise MissingInput("assignments.entity")
        return self.given.entities

    def _in_order(self, entities: Iterable[str]) -> Labels:
        chosen = set(entities)
        return tuple(entity for entity in dict.fromkeys(self._entities) if entity in chosen)

    def _role_at(self, role: str, rows: Sequence[int]) -> Message:
        numbers = value_text([self.given.assignments.grid.rows[row] for row in rows], most=_MOST_ROWS_SHOWN)[1:-1]
        return Message("{0} (row {1})", role, numbers) if len(rows) == 1 else Message("{0} (rows {1})", role, numbers)

    @helper
    def conflicts(self) -> list[tuple[int, str, dict[str, list[int]]]]:
        """Each split and entity with more than one role, and the rows of each role."""
        given = self.given
        keys = list(zip(given.split_of_row, self._entities, strict=True))
        one_role = dict(zip(keys, given.roles, strict=True))
        conflicted = {key for key, role in zip(keys, given.roles, strict=True) if one_role[key] != role}
        rows: dict[tuple[int, str], dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        for row, key in enumerate(keys):
            if key in conflicted:
                rows[key][given.roles[row]].append(row)
        return [(*key, roles) for key, roles in rows.items()] + list(self._tested_in_inner_folds(keys))

    def _tested_in_inner_folds(self, keys: list[tuple[int, str]]) -> Iterator[tuple[int, str, dict[str, list[int]]]]:
        given = self.given
        if len(given.splits) <= len(given.fold_names):
            return
        tests, inner = defaultdict(list), defaultdict(list)
        for row, (split, entity) in enumerate(keys):
            if (outer := given.outer_of[split]) != split:
                inner[outer, entity].append(row)
            elif given.roles[row] == "test":
                tests[split, entity].append(row)
        yield from ((*key, {"test": rows, _INNER: inner[key]}) for key, rows in tests.items() if key in inner)

    @step()
    def leaked_entities(self) -> Labels:
        """Entities with two roles in one split, or in both the test and the inner folds of one fold."""
        return self._in_order(entity for _, entity, _ in self.conflicts)

    @step()
    def leaks(self) -> Labels:
        """Each leak, with its fold, roles and rows."""
        return tuple(
            Message(
                "{0} in {1}: {2}",
                entity,
                self.given.splits[fold].name,
                joined("{0} and {1}", map(self._role_at, roles, roles.values())),
            )
            for fold, entity, roles in self.conflicts
        )

    @helper
    def late_rows(self) -> list[tuple[int, int]]:
        """Each row whose label came too late, with the split whose origin it missed."""
        given, late = self.given, []
        if not given.is_timed:
            raise MissingInput(Message("the columns available and origin"))
        for row, time in given.available.items():
            split = given.split_of_row[row]
            if time > given.origins[split] and not given.is_scored(row):
                late.append((row, split))
            elif (outer := given.outer_of[split]) != split and time > given.origins[outer]:
                late.append((row, outer))
        return late

    @step()
    def immature_entities(self) -> Labels:
        """Entities fitted on a label that was not available at the fold's origin."""
        return self._in_order(self._entities[row] for row, _ in self.late_rows)

    @step()
    def late_labels(self) -> Labels:
        """Each label that was used too early, with its fold and row."""
        given, table = self.given, self.given.assignments
        return tuple(
            Message(
                "{0} in {1}: {2} is available at {3}, after the origin {4}",
                given.entities[row] if table.has("entity") else Message("a label"),
                given.splits[split].name,
                self._role_at(given.roles[row], [row]),
                table.cells("available")[row],
                table.cells("origin")[given.first_test[split]],
            )
            for row, split in self.late_rows
        )

    @step()
    def clean(self) -> bool:
        """Whether nothing leaked and no label was immature."""
        given = self.given
        if given.covers_entities and self.leaked_entities:
            return False
        return not (given.is_timed and (self.immature_entities if given.covers_entities else self.late_rows))

    def _outer_rows(self) -> Iterator[tuple[str, str, str]]:
        rows = zip(
            map(self.given.splits.__getitem__, self.given.split_of_row), self.given.roles, self._entities, strict=True
        )
        return ((split.fold, role, entity) for split, role, entity in rows if not split.inner)

    @helper
    def tested(self) -> set[str]:
        return {entity for _, role, entity in self._outer_rows() if role == "test"}

    @step()
    def untested_entities(self) -> Labels:
        """Entities that no fold tests."""
        return self._in_order(set(self._entities) - self.tested)

    @step()
    def independent_entities(self) -> int:
        """Distinct test entities: the most independent observations that the scores can rest on."""
        return len(self.tested)

    @step(by=("given.fold_names", "given.fold_names"))
    def shared_training(self) -> tuple[tuple[int, ...], ...]:
        """For each two folds, the entities that both develop the model on."""
        given = self.given
        limits.PAIRS.check(len(given.fold_names) ** 2)
        position = {entity: i for i, entity in enumerate(dict.fromkeys(self._entities))}
        members = {fold: bytearray(b"0" * len(position)) for fold in given.fold_names}
        for fold, role, entity in self._outer_rows():
            if role != "test":
                members[fold][position[entity]] = ord("1")
        sets = [int(bits, 2) for bits in members.values()]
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
