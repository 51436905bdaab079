"""The order in which the stated steps are computed, whatever order they were stated in."""

from contextlib import suppress

from verifier.checking.domain import Domain
from verifier.exact import Undecided
from verifier.reading.cases import Claim
from verifier.values.errors import Address
from verifier.worksheet.names import declared_order
from verifier.worksheet.quantities import Quantity
from verifier.worksheet.sheet import Run

_AFTER_ALL = 10**9
"""The place of a claim about a named mistake, which comes after every step."""


def _number_steps(path: Address, run: Run, places: dict[Address, int]) -> None:
    """Gives the next places to the steps that a step reads, and then to the step. They may nest too deep to recurse."""
    pending, entered = [path], set()
    while pending:
        if (last := pending[-1]) not in places and last not in entered:
            entered.add(last)
            pending += reversed([read for read in run.reads.get(last, ()) if read not in entered])
        elif pending.pop() not in places:
            places[last] = len(places)


def computation_order(domain: Domain) -> dict[Claim, float]:
    """Each step comes after those that it reads. Where that leaves a choice, they keep their declared order."""
    sheet, order = domain.reference.sheet, {}
    places: dict[Address, int] = {}

    def place_of(quantity: Quantity) -> float:
        if quantity.is_mistaken:
            return _AFTER_ALL
        if quantity.parts or quantity.sources:  # A formula stands right after the last step that it reads.
            return max(map(place_of, quantity.parts or quantity.sources)) + 0.5 * bool(quantity.sources)
        if not quantity.is_step:
            return -1
        _number_steps(quantity.step_path, sheet.run, places)
        return places[quantity.step_path]

    for name in (name for name, step in sheet.steps.items() if step.trees):
        _number_steps((name,), sheet.run, places)
    stated = [claim for claim in domain.case.claims if not claim.is_bound]
    for claim in sorted(stated, key=lambda claim: (not claim.tree.keys, declared_order(type(sheet), claim.tree.keys))):
        with suppress(Undecided):
            order[claim] = place_of(claim.quantity_in(sheet))
    return order
