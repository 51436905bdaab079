"""The names in an answer. They mean what they would in a bound, whichever quantity the answer is about."""

from contextlib import suppress
from dataclasses import dataclass

from verifier.expressions import Node, Unreadable
from verifier.expressions.resolution import CONSTANTS
from verifier.expressions.spelling import Key
from verifier.expressions.terms import Term
from verifier.messages import Message
from verifier.reading.answers import Application
from verifier.reading.labels import Label
from verifier.values.errors import InputError
from verifier.worksheet.formulas import meaning, resolved
from verifier.worksheet.names import follow, is_named, names_of
from verifier.worksheet.problem import AnyProblem
from verifier.worksheet.quantities import Quantity
from verifier.worksheet.symbols import written_as


@dataclass(frozen=True)
class AnswerNames:
    sheet: AnyProblem
    quantity: Quantity
    is_a_students: bool = False
    """Whether the answer is a student's, which may name inputs only."""

    def _is_sibling(self, word: str) -> bool:
        """Whether the word names something in the quantity's own worksheet, such as another step of its fold."""
        return is_named(self.quantity.sheet, word)

    def is_decoration(self, label: Label) -> bool:
        """Whether a name before the first equals sign only labels the answer, and so claims nothing."""
        if label.is_application:
            return True
        name, word, given = label.name, label.keys[0].text, self.sheet.given
        is_own = name.casefold() == str(self.quantity.step_path[-1])
        is_misspelt = name.casefold() in {known.replace("_", "") for known in names_of(self.sheet)}
        is_known = name in given.symbols or is_named(self.sheet, word) or given.labels.spells(name)
        has_value = is_known and not (is_own and self.is_a_students)
        return not has_value and (is_own or not (self._is_sibling(word) or is_misspelt or self._is_a_product(name)))

    def _is_a_product(self, name: str) -> bool:
        """Whether it is like `np` in a case with `n` and `p`. Taken for a label or notation, it would go unchecked."""
        letters = {*self.sheet.own_names, *self.sheet.given.symbols}
        return len(name) > 1 and name.islower() and set(name) <= letters and not self._owner(name)

    def is_notation(self, application: Application) -> bool:
        """Whether it is notation such as `P(A)`, and not a product like `r(1 - r)` or an entry like `w[1]`."""
        head = application.head
        has_value = head.name in self.sheet.given.symbols or is_named(self.sheet, head.keys[0].text)
        if self._owner(application.symbol):
            return True
        is_a_factor = (
            has_value
            or self._is_a_product(head.name)
            or head.name in CONSTANTS
            or self._owner(head.name)
            or self._is_sibling(head.keys[0].text)
        )
        return not (is_a_factor and application.is_arithmetic_inside)

    def written_as(self, symbol: Node) -> Quantity | None:
        """The one input or step that has this symbol, or the entry that `w_1` is of it."""
        name = symbol.keys[0].text if symbol.kind == "application" else symbol.name
        if whole := self._owner(name):
            return whole
        stem, _, index = name.rpartition("_")
        if symbol.kind == "name" and (whole := self._owner(stem)) and whole.form.axes:
            return None if (place := whole.position(index)) is None else whole.entry(place)
        return None

    def _owner(self, symbol: str) -> Quantity | None:
        """The one quantity with this symbol. In a fold, that fold's steps are searched before the whole problem's."""
        for sheet in dict.fromkeys((self.quantity.sheet, self.quantity.sheet.run.root or self.sheet)) if symbol else ():
            owners = []
            for keys in written_as(sheet, symbol):
                with suppress(InputError):
                    owners += [follow(sheet, keys)] if keys[0].text == "given" or not self.is_a_students else []
            if owners:
                return owners[0] if len(owners) == 1 else None
        return None

    def term(self, formula: Node) -> Term:
        return resolved(formula, self.sheet, self._meaning)

    def quantity_named(self, name: Node) -> Quantity | None:
        if name.kind != "name" or name.name in self.sheet.given.symbols or not is_named(self.sheet, name.keys[0].text):
            return None
        if not self.is_a_students:
            return follow(self.sheet, name.keys)
        with suppress(InputError):
            return follow(self.sheet, name.keys if name.keys[0].text == "given" else (Key("given"), *name.keys))
        raise Unreadable(Message("{0} is not among the inputs; write its value", name.text), name.start)

    def _meaning(self, name: Node) -> Term:
        if quantity := self.quantity_named(name):
            return quantity.term
        if name.kind != "label" and name.name not in self.sheet.given.symbols and (quantity := self.written_as(name)):
            return quantity.term
        if name.kind != "application" and (term := meaning(self.sheet, name)):
            return term
        if name.kind == "name" and self._is_sibling(name.keys[0].text):
            full = f"{self.quantity.name.rpartition('.')[0]}.{name.name}"
            raise Unreadable(Message("{0} needs its full name, such as {1}", name.text, full), name.start)
        raise Unreadable(Message("{0} is not a number, a symbol or a quantity", name.text), name.start)
