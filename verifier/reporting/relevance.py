"""What a case asks for, and which steps lead there."""

from collections.abc import Iterator
from contextlib import suppress

from verifier.checking.domain import Domain
from verifier.exact import Undecided, Undefined
from verifier.expressions import Unreadable
from verifier.reading.cases import Claim
from verifier.reporting.tracing import trace
from verifier.values.errors import Address
from verifier.worksheet import InputError, Worksheet
from verifier.worksheet.formulas import quantity_of
from verifier.worksheet.names import is_named
from verifier.worksheet.quantities import Quantity

_MOST_TRACED = 200
"""Once this many steps are needed, no more are run again to see what their working reads."""


class Relevance:
    """With `everything`, or with no claims at all, each step is wanted unless it is beside the point."""

    def __init__(self, domain: Domain, *, everything: bool) -> None:
        self.sheet = domain.reference.sheet
        self.is_everything = everything or not domain.case.claims
        quantities = [part for claim in domain.case.claims for q in self._named(claim) for part in q.parts or [q]]
        self.asked = {q.step_path for q in quantities if q.is_step and not q.is_mistaken}
        self.needed = self._leading_to(self.asked)
        self._holders = {path[:length] for path in self.needed for length in range(1, len(path))}

    def _named(self, claim: Claim) -> Iterator[Quantity]:
        with suppress(Unreadable):
            for name in claim.tree.names:
                with suppress(InputError, Undecided):
                    if is_named(self.sheet, name.keys[0].text):
                        yield quantity_of(self.sheet, name, name.text)

    def _leading_to(self, asked: set[Address]) -> set[Address]:
        """The paths of the steps that are asked for, and of every step that these read, directly or not."""
        run, needed, pending = self.sheet.run, set[Address](), sorted(asked, key=str)
        while pending:
            if (path := pending.pop()) in needed or (owner := run.sheets.get(path[:-1])) is None:
                continue
            with suppress(Undecided, InputError):
                name = str(path[-1])
                if path not in asked and owner.evaluate(name) is True and not owner.steps[name].hidden:
                    continue  # a condition that was only tested on the way
                needed.add(path)
                if owner.formula_of(name) and len(needed) < _MOST_TRACED and owner.is_defined(name):
                    with run.reading_for(path):  # the route that shows its working may read more
                        trace(owner.face(is_public=False), name, 0)
            pending += run.reads.get(path, ())
        return needed

    def wants(self, sheet: Worksheet, name: str) -> bool:
        if (path := (*sheet.path, name)) in self.asked:
            return True
        is_wanted = self.is_everything or path in self.needed or path in self._holders
        return is_wanted and not sheet.steps[name].hidden and not _is_beside_the_point(sheet, name)

    def wants_within(self, sheet: Worksheet) -> bool:
        return self.is_everything or sheet.path in self._holders


def _is_beside_the_point(sheet: Worksheet, name: str) -> bool:
    with suppress(Undefined, Undecided, InputError):
        return sheet.is_beside_the_point(name)
    return False
