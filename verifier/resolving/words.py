"""An answer about a label, or a list of labels."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, TypeGuard

from verifier.exact import is_vector, scalars_of
from verifier.expressions import Unreadable
from verifier.expressions.labels import Vocabulary, identity, position_of
from verifier.reading.words import TypedLabels, WordedAnswer
from verifier.resolving.entries import Entry, Stated, StatedWorking
from verifier.resolving.labels import require_own_entry
from verifier.resolving.names import AnswerNames
from verifier.values.errors import UnknownName
from verifier.worksheet.formulas import meaning

Worded = str | Sequence[Any]
"""A label, a list of labels, or a list of such lists."""


def is_worded(value: object) -> TypeGuard[Worded]:
    return isinstance(value, str) or (is_vector(value) and (len(value) == 0 or is_worded(value[0])))


def stated_labels(answer: WordedAnswer, names: AnswerNames) -> list[Stated]:
    """The label or labels that are stated on each side of an equals sign."""
    actual, known, text = names.quantity.value, names.sheet.given.all_labels, answer.whole.text
    if answer.whole.listed is not None:
        return [_labels_in(answer.whole, actual, names)]
    if not text:
        raise Unreadable("there is no text", 0)
    if not _is_nested(actual) and position_of(text, [actual] if isinstance(actual, str) else actual) is not None:
        return [_entry(text, known)]
    first, *rest = sides = answer.as_typed if any(label in text for label in known.dressed) else answer.without_latex
    is_rival = known.holds(first.text) and any(len(str(label)) == len(first.text) for label in scalars_of(actual))
    if rest and first.could_be_a_label_of_the_answer and not is_rival and names.is_decoration(first.label):
        require_own_entry(first.label, names.quantity)
        sides = rest
    return [_labels_in(side, actual, names) for side in sides]


def _entry(text: str, known: Vocabulary) -> Entry:
    return Entry(known.spelling_of(text) if text[:1].isdecimal() else text)


def _is_nested(actual: Worded) -> bool:
    return is_vector(actual) and len(actual) > 0 and is_vector(actual[0])


def _labels_in(words: TypedLabels, actual: Worded, names: AnswerNames) -> Stated:
    known = names.sheet.given.all_labels
    if words.listed is None and not known.holds(words.text) and not names.is_a_students:
        with suppress(UnknownName):
            if term := meaning(names.sheet, words.name):
                return StatedWorking(term)
    if _is_nested(actual):
        lists = words.lists if words.listed is None else words.listed
        return tuple(_labels_in(inner, actual[min(i, len(actual) - 1)], names) for i, inner in enumerate(lists))
    if words.listed is not None:
        labels = [entry.text for entry in words.listed]
    elif isinstance(actual, str):
        return _entry(words.text, known)
    elif words.inside.run:
        labels = [words.inside.text] if known.holds(words.inside.text) else words.inside.run
    else:
        are_runs = not any(entry.run and known.holds(entry.text) for entry in words.entries)
        labels = [label for entry in words.entries for label in (are_runs and entry.run) or [entry.text]]
        is_run_together = len(labels) == 1 and labels[0] not in known and len(actual) > 1
        if is_run_together and all(len(label) == 1 and label.isalpha() for label in actual):
            labels = words.entries[0].letters
    if (words.is_set or (names.is_a_students and names.quantity.is_a_set)) and is_vector(actual):
        place = {identity(str(label)): i for i, label in enumerate(actual)}
        labels = sorted(labels, key=lambda label: place.get(identity(label), len(place)))
    return tuple(_entry(label, known) for label in labels)
