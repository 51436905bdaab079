"""The worksheet worked again from false values, in order to explain a false claim.

A rerun takes over each step that those values cannot reach, and its other steps are paid for from a counted budget.
No verdict rests on one: a claim about a named mistake is judged on a run of its own.
"""

from collections.abc import Iterable, Mapping, Sized
from functools import cached_property
from typing import Any

from verifier.exact import Scalar, Undefined, View, is_vector
from verifier.values.errors import Address, InputError
from verifier.worksheet.overrides import as_address
from verifier.worksheet.problem import AnyProblem, Problem
from verifier.worksheet.quantities import Quantity
from verifier.worksheet.sheet import Run, reachable

LEAST_BUDGET = 1_000_000
"""The budget, counted in the entries that steps read and give. It covers a case of a few thousand rows."""
_COST_OF_A_STEP = 50
"""What a step costs apart from its entries."""


class Dependencies:
    """Which steps of the true run depend on which, and what each cost. It knows those that were computed so far."""

    def __init__(self, run: Run) -> None:
        self.run, self.size = run, len(run.finished)
        self._after: dict[Address, list[Address]] = {}
        """The steps that read a step, and those in the worksheets that it holds."""
        self._named: dict[str, list[Address]] = {}
        """The steps that have a name, that read an input of that name, or that ask whether that step is replaced."""
        self._entries: dict[Address, int] = {}
        self._costs: dict[Address, int] = {}
        for path in run.finished:
            holder = next(
                (path[:length] for length in range(len(path) - 1, 0, -1) if path[:length] in run.holders), None
            )
            for source in (*run.reads.get(path, ()), *([holder] if holder else ())):
                self._after.setdefault(source, []).append(path)
            for name in (str(path[-1]), *run.names_read.get(path, ())):
                self._named.setdefault(name, []).append(path)

    @classmethod
    def of(cls, run: Run) -> "Dependencies":
        if not isinstance(run.dependencies, Dependencies) or run.dependencies.size != len(run.finished):
            run.dependencies = cls(run)
        return run.dependencies

    def reached_from(self, paths: Iterable[Address], names: Iterable[str]) -> set[Address]:
        return reachable([*paths, *(path for name in names for path in self._named.get(name, ()))], self._after)

    def asking_for(self, name: str) -> list[Address]:
        return [path for path in self._named.get(name, ()) if name in self.run.names_read.get(path, ())]

    def cost(self, paths: Iterable[Address]) -> int:
        if not self._costs:
            assert self.run.root is not None
            rows = max((len(table) for table in self.run.root.given.tables.values()), default=1)
            for path in self.run.finished:  # Each stands after those that it read.
                read = [self._entries.get(source, 0) for source in self.run.reads.get(path, ())]
                value = self.run.sheets[path[:-1]].value_if_known(str(path[-1]))
                size = 0 if path in self.run.holders else _entries_in(value)
                # An object of a problem's own, such as a ranking, is taken to be as large as what it was made from.
                self._entries[path] = max(read, default=rows) if size is None else size
                self._costs[path] = _COST_OF_A_STEP + self._entries[path] + sum(read)
        return sum(self._costs.get(path, 0) for path in paths)


def _entries_in(value: Any) -> int | None:
    if isinstance(value, int | str | range | Scalar | Undefined | None) or callable(value):
        return 1
    if not isinstance(value, Sized):
        return None
    is_nested = isinstance(value, tuple | list) and value and is_vector(value[0])
    return len(value) * (len(value[0]) if is_nested else 1)  # type: ignore[index]


class Reruns:
    """The reruns that explain the claims of one case, and their shared budget."""

    def __init__(self, truth: AnyProblem) -> None:
        self.truth = truth.face(is_public=False)
        self._spent = 0
        self._paid: dict[object, set[Address]] = {}

    @property
    def _dependencies(self) -> Dependencies:
        return Dependencies.of(self.truth.run)

    @cached_property
    def _budget(self) -> int:
        """As much work as deciding the claims took, and at least `LEAST_BUDGET`."""
        return max(LEAST_BUDGET, self._dependencies.cost(self.truth.run.finished))

    def reached_by_mistake(self, name: str) -> set[Address]:
        """The steps that a mistake can change. They are found by name, since a nested problem makes the mistake too."""
        run = self.truth.run
        if (key := (name, len(run.finished))) not in run.reached:
            kinds = {type(sheet): sheet for sheet in reversed(run.sheets.values()) if isinstance(sheet, Problem)}
            names: set[str] = set()
            for sheet in (problem for problem in kinds.values() if name in problem.mistakes):
                try:
                    addresses = map(as_address, sheet.mistakes[name].overrides(sheet))
                    names.update([part for part in address if isinstance(part, str)][-1] for address in addresses)
                except (InputError, Undefined):  # The case lacks what the mistake needs.
                    continue
            run.reached[key] = self._dependencies.reached_from((), names)
        return run.reached[key]

    def with_mistake(self, name: str) -> AnyProblem:
        """The rerun with a mistake. It is kept with the true run, since it is the same for every claim and student."""
        if name not in (kept := self.truth.run.reruns):
            kept[name] = self.sheet(self.reached_by_mistake(name), {}, name)
        return kept[name]

    def reached_by_values(self, paths: Iterable[Address]) -> set[Address]:
        """The steps that values at these paths can change. A path names a step, input or formula, not an entry."""
        dependencies, seeds = self._dependencies, list[Address]()
        for path in paths:
            seeds += [path, *dependencies.asking_for(str(path[-1]))]
            if str(path[0]).startswith("("):  # A formula may stand in any definition.
                seeds += [(name,) for name, step in self.truth.steps.items() if step.trees]
        return dependencies.reached_from(seeds, ())

    def cost(self, reached: set[Address], quantity: Quantity, rerun: object) -> int:
        return self._dependencies.cost((reached & quantity.steps_read) - self._paid.get(rerun, set()))

    def affords(self, reached: set[Address], quantity: Quantity, rerun: object) -> bool:
        """Whether the budget covers what a rerun has yet to compute for this quantity. If so, that is paid."""
        if (spent := self._spent + self.cost(reached, quantity, rerun)) > LEAST_BUDGET and spent > self._budget:
            return False
        self._spent = spent
        self._paid.setdefault(rerun, set()).update(reached & quantity.steps_read)
        return True

    def renew(self) -> None:
        """Resets the budget of a small case, so that each of its claims is explained even if there are thousands."""
        if self._spent and self._budget == LEAST_BUDGET:
            self._spent = 0

    def sheet(self, reached: set[Address], overrides: Mapping[Address, Any], mistake: str | None = None) -> AnyProblem:
        run, known = self.truth.run, len(self.truth.run.finished)

        def taken_over(path: Address) -> object:
            # A step that the true run computed later is not reused, since `reached` could not take it into account.
            if path in reached or path in run.holders or run.finished.get(path, known) >= known:
                return None
            value = run.sheets[path[:-1]].value_if_known(str(path[-1]))
            # A function or a view would go on reading the true worksheet.
            return None if callable(value) or type(value) is View or isinstance(value, Exception) else value

        return self.truth.rerun(Run(dict(overrides), mistake, taken_over=taken_over))
