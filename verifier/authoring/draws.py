"""Random inputs of the same shape as a case's own, with numbers that suit a hand calculation."""

import math
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from itertools import pairwise
from operator import truediv
from random import Random
from typing import Any

from verifier.exact.matrices import Matrix
from verifier.exact.vectors import Vector, total
from verifier.problems.common.ratios import domain_posterior
from verifier.tables import Table
from verifier.worksheet import Inputs

_SHARES = [Fraction(*pair) for pair in ((1, 5), (1, 4), (1, 3), (2, 5), (3, 5), (2, 3), (3, 4), (4, 5))]


class Draws:
    """Each method is named for the inputs or columns that it redraws. Structure, and every zero share, is kept."""

    def __init__(self, random: Random) -> None:
        self.random = random

    def given(self, raw: Mapping[Any, Any], old: Inputs) -> dict[str, Any]:
        new = {}
        for name in map(str.casefold, raw):
            value, typed = old.known[name], next(typed for key, typed in raw.items() if key.casefold() == name)
            if isinstance(value, Table):
                new[name] = {key: self._column(key.casefold(), value, cells) for key, cells in typed.items()}
            else:
                new[name] = self._input(name, value, old) if self._varies(name, value) else typed
        self._reconcile(new, old)
        return new

    def _varies(self, name: str, value: Any) -> bool:
        return (name in self._kinds() or name.startswith("confusion_")) and not (
            name == "loss" and isinstance(value, str)
        )

    def _kinds(self) -> dict[str, Callable[[Any], Any]]:
        def each(draw: Callable[[Any], Any]) -> Callable[[Any], Any]:
            def over(old: Any) -> Any:
                if isinstance(old, dict):
                    return {key: over(entry) for key, entry in old.items()}
                return list(map(over, old)) if isinstance(old, Sequence) else "unknown" if old is None else draw(old)

            return over

        groups: dict[str, Callable[[Any], Any]] = {
            "source target target_rates source_prior posterior": self._distribution,
            "score_rates": lambda rows: list(map(self._distribution, rows)),
            "source_counts target_counts": lambda old: self._split(int(total(old)), old),
            "target_share train_probability estimated_posterior": each(lambda _: self.random.choice(_SHARES)),
            "coverage": lambda _: Fraction(self.random.randint(5, 9), 10),
            "loss losses values label_scores source_scores target_scores": each(self._measure),
            "sizes weights label_weights test_weight prediction horizon delay origin series": each(self._near),
            "records_per_entity": lambda _: self.random.randint(2, 4),
        }
        return {name: draw for names, draw in groups.items() for name in names.split()}

    def _input(self, name: str, value: Any, old: Any) -> Any:
        if not name.startswith("confusion_"):
            return self._kinds()[name](value)
        columns = []
        for y, column in enumerate(old.oriented(value).columns):
            shares = sorted(self._distribution([1] * len(column)), reverse=True)
            turn = y % len(column)  # the likeliest prediction is the right one
            size = (
                1
                if name == "confusion_rates"
                else max(10, round(int(total(column)), -1)) * (1 if len(column) < 6 else 10)
            )
            columns.append([share * size for share in shares[-turn:] + shares[:-turn]])
        if len(set(old.oriented(value).columns)) == 1:
            columns = columns[:1] * len(columns)
        return old.oriented(Matrix(columns).columns)

    def _column(self, name: str, table: Table, cells: Any) -> Any:
        if name not in table.used:
            return cells
        old = list(table.used[name])
        if name in ("y", "role") or (name in ("actual", "predicted") and name in table.label_columns):
            return self._reshuffled(old, table)
        if name == "score":
            tenths = max(old) <= 1
            drawn = sorted(self.random.sample(range(1, max(10, 2 * len(old))), len(old)))
            return [Fraction(score, 10 if tenths else 1) for score in drawn]
        if name == "posterior":
            return [self.random.choice(_SHARES) for _ in old]
        if name in ("weight", "count", "actual"):
            return list(map(self._near, old))
        return list(map(self._measure, old)) if name in ("probability", "loss") else cells

    def _reshuffled(self, old: list[Any], table: Table) -> list[Any]:
        """New values from among the old ones. Rows that were copies of each other stay so."""
        rows = list(zip(*table.used.values(), strict=True))
        if table.has("count"):
            return old
        chosen = {row: self.random.choice(old) for row in dict.fromkeys(rows)}
        return [chosen[row] if table.has("entity") else self.random.choice(old) for row in rows]

    def _split(self, whole: int, old: Sequence[Any]) -> list[int]:
        """Positive parts of a whole, with a zero wherever there was one."""
        count = sum(part != 0 for part in old)
        cuts = sorted(self.random.sample(range(1, whole), count - 1))
        parts = (high - low for low, high in pairwise([0, *cuts, whole]))
        return [next(parts) if part != 0 else 0 for part in old]

    def _distribution(self, old: Sequence[Any]) -> Vector:
        whole = 10 if len(old) < 6 else 100 * (len(old) // 100 + 1)
        return [Fraction(part, whole) for part in self._split(whole, old)]

    def _measure(self, old: Fraction) -> Fraction | int:
        if old in (0, 1):
            return self.random.randint(0, 1)
        return Fraction(self.random.randint(1, 9), 10) if 0 < old < 1 else self._near(old)

    def _near(self, old: Fraction | int) -> int:
        size = round(old)
        return 0 if old == 0 else self.random.randint(max(1, size // 2), size + 3) if size >= 0 else -self._near(-old)

    def _reconcile(self, new: dict[str, Any], old: Any) -> None:
        """Inputs that have to agree with each other."""
        if "posterior" in new and "source" in new:
            target, share = new.get("target") or self._distribution(old.target), new["target_share"]
            new["posterior"] = list(domain_posterior(new["source"], target, share))
        matrix = next((old.oriented(new[name]) for name in new if name.startswith("confusion_")), None)
        if matrix is not None and self.random.random() < 0.8:
            # Working back from a round prior is what keeps the answer's denominators small.
            rates = matrix.by_column(truediv, matrix.column_sums()).times(self._distribution([1] * matrix.width))
            scale = math.lcm(100, *(rate.denominator for rate in rates))
            if "target_rates" in new or "target_counts" in new:
                new |= (
                    {"target_rates": rates} if "target_rates" in new else {"target_counts": [r * scale for r in rates]}
                )
        if "target_rates" in new and "target_rates" in new.get("perturbed", ()):
            moves = zip(new["target_rates"], old.perturbation.target_rates, old.target_rates, strict=True)
            new["perturbed"] = {**new["perturbed"], "target_rates": [rate + to - start for rate, to, start in moves]}
