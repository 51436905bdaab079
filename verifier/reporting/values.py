"""Every quantity of a case, for the outputs that list them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from verifier.checking.domain import Domain
from verifier.exact import Undecided, Value
from verifier.explaining.closed_forms import Branch, ClosedForm, closed_form
from verifier.messages import Message
from verifier.reading.cases import Case
from verifier.worksheet import MissingInput
from verifier.worksheet.formulas import look_up
from verifier.worksheet.names import quantity_names
from verifier.worksheet.quantities import Quantity


@dataclass(frozen=True)
class Solved:
    """A quantity's value, which with symbols may be piecewise. If it has no branches, `obstacle` says why."""

    name: str
    branches: Sequence[Branch]
    quantity: Quantity | None = None
    obstacle: Undecided | None = None

    @property
    def value(self) -> Value:
        return ClosedForm(self.branches).value if self.branches else "undecided"


def valid_domain(case: Case) -> Domain:
    try:
        domain = Domain(case)
        domain.require_valid_inputs()
    except Undecided as obstacle:
        raise case.place.error(Message("could not show that the inputs are valid: {0}", obstacle)) from None
    return domain


def solve(domain: Domain, name: str) -> Solved | None:
    """The quantity of this name with its value, or None if an input that it needs is not given."""
    domain.renew_budget()
    try:
        quantity = look_up(domain.reference.sheet, name)
        if not domain.case.ranges:
            return Solved(name, [Branch(quantity.value)], quantity)
        return Solved(name, closed_form(domain, lambda scope: look_up(scope.sheet, name).value).branches, quantity)
    except MissingInput:
        return None
    except Undecided as obstacle:
        return Solved(name, [], obstacle=obstacle)


def solved_quantities(domain: Domain, names: Iterable[str] | None = None) -> Iterator[Solved]:
    chosen = quantity_names(domain.reference.sheet) if names is None else names
    return filter(None, (solve(domain, name) for name in chosen))
