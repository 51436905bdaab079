"""Every quantity of a case, for the outputs that list them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from verifier.checking.closed_forms import Branch, branches_text, closed_form
from verifier.checking.domain import Domain
from verifier.exact.limits import Undecided
from verifier.reading.cases import Case
from verifier.worksheet import MissingInput
from verifier.worksheet.names import Quantity, look_up, quantity_names


@dataclass(frozen=True)
class Solved:
    """A quantity's value, which with symbols may be piecewise. If it has no branches, `obstacle` says why."""

    name: str
    branches: list[Branch]
    quantity: Quantity | None = None
    obstacle: str = ""

    @property
    def value(self) -> Any:
        if not self.branches:
            return "undecided"
        return branches_text(self.branches) if self.branches[0].condition else self.branches[0].value


def valid_domain(case: Case) -> Domain:
    try:
        domain = Domain(case)
        domain.require_valid_inputs()
    except Undecided as obstacle:
        raise case.place.error(f"could not show that the inputs are valid: {obstacle}") from None
    return domain


def solve(domain: Domain, name: str) -> Solved | None:
    """None if an input that the quantity needs is not given."""
    domain.renew_budget()
    try:
        quantity = look_up(domain.reference.sheet, name)
        if not domain.case.ranges:
            return Solved(name, [Branch(quantity.value)], quantity)
        return Solved(name, closed_form(domain, lambda scope: look_up(scope.sheet, name).value), quantity)
    except MissingInput:
        return None
    except Undecided as obstacle:
        return Solved(name, [], obstacle=str(obstacle))


def solve_all(domain: Domain, names: Iterable[str] | None = None) -> Iterator[Solved]:
    chosen = quantity_names(domain.reference.sheet) if names is None else names
    return filter(None, (solve(domain, name) for name in chosen))
