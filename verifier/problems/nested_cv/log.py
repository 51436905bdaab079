"""The log of a run with any models: which rows belong to each fit, and whether any fit is missing."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from verifier.exact import Operand, Scalar, Undefined, Vector, distinct, factorized, members, ranks, zipped
from verifier.expressions.labels import folded
from verifier.messages import Message
from verifier.problems.common.splits import Split
from verifier.tables import Table
from verifier.values.labels import Labels, in_sorted_order, numbered
from verifier.worksheet import InputError, kinds

RowNumbers = Sequence[int]

FAILED = "failed"
"""What a log has in place of the score of a fit that failed."""


def read_scores(table: Table, name: str, cells: Sequence[object]) -> Vector:
    def score(cell: object) -> Scalar:
        return Undefined("the fit failed") if folded(str(cell)) == FAILED else kinds.number(cell)

    return table.read(name, score, cells) if FAILED in map(folded, map(str, cells)) else table.numbers(name)


@dataclass
class FoldLog:
    inner: dict[str, dict[str, RowNumbers]] = field(default_factory=dict)
    """By candidate and inner fold."""
    outer: dict[str, RowNumbers] = field(default_factory=dict)
    """By candidate. There is one, unless the whole log stops at the inner level."""

    @property
    def inner_folds(self) -> Labels:
        return in_sorted_order({name: None for fits in self.inner.values() for name in fits})


class Log:
    """A table of scores has one row for each fit, and a table of predictions one for each case that a fit scored."""

    def __init__(self, table: Table, columns: dict[str, Vector], *, is_random_search: bool) -> None:
        self.is_random_search = is_random_search
        self.table, self.columns, self.has_scores = table, columns, "score" in columns
        if table.has("weight"):
            columns["weight"] = table.numbers("weight", kinds.positive)
        self.entities = factorized(table.entities("entity")) if table.has("entity") else None
        size = len(table)
        candidates = table.entities("candidate") if table.has("candidate") else ("model",) * size
        inner = table.keys("inner", may_be_blank=True) if table.has("inner") else ("",) * size
        folds = table.keys("fold")
        self.candidates = tuple(distinct(candidates))
        self.folds = {name: FoldLog() for name in in_sorted_order(folds.source)}
        fits = zipped(folds, inner, candidates)
        for (fold, split, candidate), rows in zip(fits.source, members(fits), strict=True):
            if self.has_scores and (len(rows) > 1 or table.counts[rows[0]] > 1):
                fault = Message("{0} has a second score for {1}", Split(fold, split).name, candidate)
                raise table.fault(fault, "score", rows[-1])
            log = self.folds[fold]
            if split:
                log.inner.setdefault(candidate, {})[split] = rows
            else:
                log.outer[candidate] = rows
        self._require_no_gap(tuple(self.folds), "fold", "")
        for name, log in self.folds.items():
            self._require_outer_rows(name, log)
            self._require_inner_rows(name, log)

    @property
    def tests_an_entity_twice(self) -> bool:
        tests = [rows for log in self.folds.values() for rows in log.outer.values()]
        tested = [set(self.entities.pick(array("q", rows)).positions) for rows in tests] if self.entities else []
        return sum(map(len, tested)) > len(set().union(*tested))

    def _require_no_gap(self, names: Labels, column: str, fold: str) -> None:
        """Folds named by whole numbers that start at 0, 1 or 2 are taken to be numbered, so none may be missing."""
        if names and names[0] in ("0", "1", "2") and all(map(str.isdecimal, names)):
            for name in numbered(len(names), min(int(names[0]), 1)):
                if name not in names:
                    raise self._missing(Split(fold, name).name if fold else Split(name).name, column)

    def _missing(self, what: str, column: str) -> InputError:
        return self.table.fault(Message("the log has no rows for {0}", what), column)

    def _require_outer_rows(self, name: str, log: FoldLog) -> None:
        if not log.outer and any(other.outer for other in self.folds.values()):
            raise self._missing(Message("the outer test of fold {0}, where `inner` is blank", name), "inner")
        if len(log.outer) > 1:
            fault = Message("the outer rows of fold {0} have both {1} and {2}", name, *list(log.outer)[:2])
            advice = Message("keep those of the model that was used")
            raise self.table.fault(Message("{0}; {1}", fault, advice), "candidate", list(log.outer.values())[1][0])

    def _require_inner_rows(self, name: str, log: FoldLog) -> None:
        if len(self.candidates) == 1 and not any(other.inner for other in self.folds.values()):
            return
        if not (splits := log.inner_folds):
            raise self._missing(Message("the inner folds of fold {0}", name), "inner")
        self._require_no_gap(splits, "inner", name)
        for other in self.folds.values():
            if set(splits) < set(other.inner_folds):
                raise self._missing(Split(name, next(s for s in other.inner_folds if s not in splits)).name, "inner")
        tried = tuple(log.inner | log.outer) if self.is_random_search else self.candidates
        for split in splits:
            for candidate in tried:
                if split not in log.inner.get(candidate, {}):
                    what = Message("{0} in {1}", candidate, Split(name, split).name)
                    if not (self.is_random_search or candidate in log.inner or candidate in log.outer):
                        what = Message("{0}; if each fold drew its own candidates, add `search: random`", what)
                    raise self._missing(what, "candidate")
            self._require_same_cases({rival: log.inner[rival][split] for rival in tried}, Split(name, split))
        log.inner = {candidate: {split: log.inner[candidate][split] for split in splits} for candidate in tried}

    def _require_same_cases(self, fits: dict[str, RowNumbers], split: Split) -> None:
        """Means over different cases cannot be compared, and are the sign of a lost row."""
        first, *others = fits
        cases = self._cases(fits[first])
        for candidate in others:
            if self._cases(fits[candidate]) != cases:
                fault = Message(
                    "{0} and {1} are not scored on the same entities, outcomes and weights in {2}",
                    first,
                    candidate,
                    split.name,
                )
                raise self.table.fault(fault, "candidate")

    @cached_property
    def _case_columns(self) -> list[Sequence[Operand]]:
        numbers = [ranks(self.columns[name]) for name in ("y", "weight") if name in self.columns]
        return [self.entities.positions if self.entities else [0] * len(self.table), *numbers]

    def _cases(self, rows: RowNumbers) -> dict[tuple[Operand, ...], int]:
        cases = zip(*(map(column.__getitem__, rows) for column in self._case_columns), strict=True)
        return dict(self.table.tally(cases, rows))
