"""A stated answer as it reads in one scope: the quantity that it names, and each link of its chain."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeGuard

from verifier.checking.comparison import fitted
from verifier.checking.domain import Scope
from verifier.exact import Direction, Real, Value, Varying, dot, is_vector, scalars_of
from verifier.expressions import Node, Unreadable
from verifier.expressions.evaluation import KEYWORDS
from verifier.expressions.grammar import plain_label
from verifier.messages import Message
from verifier.reading.answers import Entry, Link, Reading, as_reading, links_of, value_of
from verifier.reading.cases import Claim
from verifier.reading.tree import Fields, Items
from verifier.values.errors import UnknownName
from verifier.values.labels import identity, position_of
from verifier.worksheet.names import Quantity, first_word, look_up, names_of


@dataclass(frozen=True)
class Statement:
    quantity: Quantity
    readings: list[Reading]
    links: list[Link]
    """Empty for an answer made of labels."""
    expected: Value
    """The true value. For a `Direction`, the stated solution if it is one."""


def read_statement(claim: Claim, scope: Scope) -> Statement:
    """Raises `Unreadable`, and `Undefined` if the stated expression has no value here."""
    quantity = look_up(scope.sheet, claim.name)
    if is_worded(quantity.value):
        return Statement(quantity, _label_readings(claim, quantity, scope), [], quantity.value)
    names = AnswerNames(scope, quantity)
    links = links_of(claim.text, names.is_decoration)
    readings = [link.read(names.resolve, scope.case.decimals_are_rounded) for link in links]
    stated = [value_of(fitted(reading, quantity.value)) for reading in readings]
    if not (isinstance(quantity.value, Direction) and all(_solves(quantity.value, value) for value in stated)):
        return Statement(quantity, readings, links, quantity.value)
    if any(value != stated[0] for value in stated):
        raise Unreadable("each of these is right, but they are not equal; state one", links[1].node.start)
    return Statement(quantity, readings, links, stated[0])


def _solves(direction: Direction, stated: Value) -> bool:
    entries = [entry for entry in stated if isinstance(entry, Fraction | Real | Varying)] if is_vector(stated) else []
    is_whole = is_vector(stated) and len(entries) == len(stated) == len(direction)
    return is_whole and any(entries) and not any(dot(row, entries) for row in direction.equations)


@dataclass(frozen=True)
class AnswerNames:
    """The names in an answer. They mean what they would in a bound, whichever quantity the answer is about."""

    scope: Scope
    quantity: Quantity

    def _is_sibling(self, name: str) -> bool:
        return first_word(name) in names_of(self.quantity.sheet)

    def is_decoration(self, name: str) -> bool:
        """Whether a name before the first equals sign only labels the answer, and so claims nothing."""
        is_own = name.casefold() == str(self.quantity.step_path[-1])
        is_misspelt = name.casefold() in {known.replace("_", "") for known in names_of(self.scope.sheet)}
        return not self.scope.has_meaning(name) and (is_own or not (self._is_sibling(name) or is_misspelt))

    def resolve(self, name: str, node: Node) -> Value:
        if self.scope.has_meaning(name):
            return self.scope.value(name)
        if self._is_sibling(name):
            full = f"{self.quantity.name.rpartition('.')[0]}.{name}"
            raise Unreadable(Message("{0} needs its full name, such as {1}", node.text, full), node.start)
        raise Unreadable(Message("{0} is not a number, a symbol or a quantity", node.text), node.start)


def is_worded(value: object) -> TypeGuard[str | Sequence[str]]:
    """Labels may hold any character, so they are compared as text."""
    return isinstance(value, str) or (is_vector(value) and (len(value) == 0 or isinstance(value[0], str)))


def _label_readings(claim: Claim, quantity: Quantity, scope: Scope) -> list[Reading]:
    actual = quantity.value
    if isinstance(claim.answer, Items | Fields):
        return [_in_true_order([str(part) for part in claim.answer], actual, isinstance(claim.answer, Fields))]
    text = claim.text.strip()
    if not text:
        raise Unreadable("there is no text", 0)
    if position_of(text, [actual] if isinstance(actual, str) else actual) is not None:
        return [Entry(text)]
    text = text if any(label in text for label in scope.labels if plain_label(label) != label) else plain_label(text)
    first, *rest = parts = [part.strip() for part in text.rstrip("。").split("=")]
    is_rival = scope.is_label(first) and any(len(str(label)) == len(first) for label in scalars_of(actual))
    is_word = first.isidentifier() and first.casefold() not in KEYWORDS and not is_rival
    if rest and is_word and AnswerNames(scope, quantity).is_decoration(first):
        parts = rest
    return [_labels_in(part, actual, scope) for part in parts]


def _labels_in(text: str, actual: str | Sequence[str], scope: Scope) -> Reading:
    if not scope.is_label(text) and scope.has_meaning(text):
        with suppress(UnknownName):
            return as_reading(scope.value(text))
    if isinstance(actual, str):
        return Entry(text)
    inside = text[1:-1] if text[:1] + text[-1:] in ("[]", "()", "{}", "（）", "【】") else text
    labels = [label.strip() for label in re.split("[,，、]", inside)] if inside.strip() not in ("", "∅") else []
    is_run_together = len(labels) == 1 and labels[0] not in scope.labels and len(actual) > 1
    if is_run_together and all(len(label) == 1 and label.isalpha() for label in actual):
        labels = list(labels[0].replace(" ", ""))  # ABCD
    return _in_true_order(labels, actual, text.startswith("{"))


def _in_true_order(labels: list[str], actual: str | Sequence[str], is_set: bool) -> Reading:
    if is_set and is_vector(actual):
        place = {identity(label): i for i, label in enumerate(actual)}
        labels = sorted(labels, key=lambda label: place.get(identity(label), len(place)))
    return tuple(map(Entry, labels))
