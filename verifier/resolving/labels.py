"""Which entry, or which other quantity, the label of an answer points to."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from verifier.expressions import Node, Unreadable, label_text
from verifier.expressions.forms import Axis, Form, are_words
from verifier.expressions.spelling import GREEK, Key
from verifier.expressions.terms import Term, aligned
from verifier.messages import Message
from verifier.reading.answers import vector_of
from verifier.reading.labels import Label
from verifier.values.errors import Address, InputError
from verifier.values.labels import numbered
from verifier.worksheet import Worksheet
from verifier.worksheet.names import follow, is_named, sources_of
from verifier.worksheet.quantities import Index, Quantity, labels_of, position_in

_LABELS_SHOWN = 12
"""How many labels of an axis an error lists."""


@dataclass(frozen=True)
class Rival:
    """Another quantity that a label stands for. Unless it equals the `own` one, the label makes a false claim."""

    label: Label
    own: Quantity
    other: Quantity


def place_of(label: Label, axis: Axis) -> int | None:
    """The entry that a label names: as a whole, by its index, or else by a word, like the `dog` of `dog_recall`."""
    if len(axis.namings) > 1:
        return None
    for text in filter(None, (label.whole, label.index)):
        if (place := position_in(axis, text)) is not None:
            return place
    return next(iter(_places_of_words(label, axis)), None)


def _places_of_words(label: Label, axis: Axis) -> list[int]:
    """The entries that the label's words name. A single letter, like the `R` of `R_dog`, is taken for a symbol."""
    words = (word for readings in label.words for word in readings if len(word) > 1 and word[0].isalpha())
    return [place for word in words if (place := position_in(axis, word)) is not None]


def _listed_labels(axis: Axis) -> str:
    return ", ".join(labels_of(axis)[:_LABELS_SHOWN])


def in_labelled_order(entries: Sequence[tuple[Label, Node]], axis: Axis) -> tuple[Node, list[tuple[Label, int]]]:
    """For `b = 2, a = 1`: the vector, and each label with its place."""
    if len(axis.namings) > 1:
        raise Unreadable("this pairs entries that have different labels, so state it with none", entries[0][0].start)
    nodes: dict[int, Node] = {}
    for label, node in entries:
        if (place := place_of(label, axis)) is None or place in nodes:
            reason = Message("{0} names no further entry; the entries are {1}", label.whole, _listed_labels(axis))
            raise Unreadable(reason, label.start)
        nodes[place] = node
    if (lacking := next((place for place in range(len(axis.labels)) if place not in nodes), None)) is not None:
        raise Unreadable(Message("the entry for {0} is missing", label_text(axis.labels[lacking])), entries[-1][1].end)
    placed = [
        (label, place)
        for (label, _), place in zip(entries, nodes, strict=True)
        if position_in(axis, label.whole) is None
    ]
    return vector_of([nodes[place] for place in sorted(nodes)]), placed


def places_of_all(labels: Sequence[Label], axis: Axis) -> list[int]:
    """For `(p_1, p_0) = ...`: the entry that each label names, which is its own position unless it says otherwise."""
    in_order, indices = list(range(len(labels))), [label.index for label in labels]
    places = [place_of(label, axis) for label in labels]
    numbers = [int(index) for index in indices if index and index.isdecimal() and len(index) < 10]
    is_shuffled = len(numbers) == len(labels) and numbers != sorted(numbers)
    if len(axis.namings) > 1 and any(
        _places_of_words(label, Axis(0, (naming,))) for label in labels for naming in axis.namings
    ):
        is_shuffled = True
    if all(place == i or (place is None and not is_shuffled) for i, place in enumerate(places)):
        return in_order
    are_letters = all(len(label.stem) == 1 or label.stem.partition("_")[0] in GREEK.values() for label in labels)
    if None in places and are_letters and any(indices == list(numbered(len(labels), first)) for first in (0, 1)):
        return in_order  # They are numbered from 1 where the labels start at 0, or the other way round.
    if len(places) != len(axis.labels) or set(places) != set(in_order):
        raise _out_of_order(labels, axis)
    return [place or 0 for place in places]


def _out_of_order(labels: Sequence[Label], axis: Axis) -> Unreadable:
    return Unreadable(
        Message("these labels are not in the order of the entries, {0}", _listed_labels(axis)), labels[0].start
    )


def rearranged(side: Node, labels: Sequence[Label], places: Sequence[int], axis: Axis) -> Node:
    """The entries of one side, in the order of the true value's."""
    if list(places) == sorted(places):
        return side
    inner = side.children[0] if side.kind == "rounded" else side
    if inner.entries is None or len(inner.entries) != len(places):
        raise _out_of_order(labels, axis)
    by_place = dict(zip(places, inner.entries, strict=True))
    ordered = replace(inner, kind="vector", children=tuple(by_place[place] for place in sorted(places)))
    return replace(side, children=(ordered,)) if side.kind == "rounded" else ordered


def require_own_entry(label: Label, quantity: Quantity, *, is_before_a_bare_list: bool = False) -> None:
    """Refuses a label that names another entry, as `R_dog` does for `recall[cat]` or for all of `recall`."""
    indices, step = quantity.indices, (quantity.parts or [quantity])[0].step_path[-1]
    own_labels = [labels_of(index.axis)[index.position] for index in indices]
    if label.name.casefold().replace("_", "") == str(step).replace("_", "") or label.whole in own_labels:
        return  # The 1 of F1 is no class.
    _require_a_class_that_is_read(label, quantity)
    words, digits = label.words, label.index or ""
    if digits.isdecimal() and len(digits) == len(indices) > 1 and all(len(text) == 1 for text in own_labels):
        words = (*words[:-1], *((digit,) for digit in digits))  # The 01 of N_{01} is a row and a column.
    # A vector with no labels may well be called v_1, but `v_2 = 3, 4` labels the first entry alone.
    whole = [axis for axis in quantity.form.axes[:1] if are_words(axis.labels) or is_before_a_bare_list]
    axes = [*(index.axis for index in indices), *whole]
    if label.is_application and any(text in readings for readings in words for text in own_labels):
        return  # In P(S = 1 | X = 2), the 1 belongs to another variable.
    # Each word that is a label has to be the entry's own, and in the same order.
    remaining = iter(indices)
    starts_with_a_symbol = len(words) > 1 and len(words[0][-1]) <= 1
    for readings in words[1:] if starts_with_a_symbol else words:
        places = {axis: next((p for word in readings if (p := _place(word, axis)) is not None), None) for axis in axes}
        if set(places.values()) - {None} and not any(places[index.axis] == index.position for index in remaining):
            raise Unreadable(Message("{0} is another entry than {1}", label.whole, quantity.name), label.start)


def _require_a_class_that_is_read(label: Label, quantity: Quantity) -> None:
    """Refuses `E_dog` as a label of `1 - recall[cat]`. A number is allowed, as in `p_1` for `1 - prior[0]`."""
    indices = list(_indices_read(quantity)) if not quantity.indices else []
    named = [place == index.position for index in indices for place in _places_of_words(label, index.axis)]
    if named and not any(named):
        raise Unreadable(Message("{0} is another entry than {1}", label.whole, quantity.name), label.start)


def _indices_read(quantity: Quantity) -> Iterator[Index]:
    """The indices in the names of a formula or a definition, and of the definitions that it reads."""
    pending, seen = [quantity], set[Address]()
    while pending:
        yield from (current := pending.pop()).indices
        step = current.sheet.steps.get(str(current.path[-1])) if current.is_step and current.path not in seen else None
        seen.add(current.path)
        pending += sources_of(step.trees.as_typed, current.sheet) if step and step.trees else current.sources


def _place(text: str, axis: Axis) -> int | None:
    """The position of a label, where a single letter has to match in case too."""
    place = position_in(axis, text)
    is_another_letter = place is not None and len(text) == 1 and text.isalpha() and axis.labels[place] != text
    return None if is_another_letter else place


def rivals(label: Label, quantity: Quantity, place: int | None = None) -> Iterator[Rival]:
    """The other quantities that a label stands for: `R_S = 0.74` speaks of the source risk, whatever it answers."""
    sheet, owners = quantity.sheet, _steps_written_as(quantity.sheet, label.name)
    if owners and label.is_raised:
        raise Unreadable(Message("this is a power of {0}; state the quantity itself", owners[0]), label.start)
    if quantity.step_path[-1] in owners or (place is not None and place >= len(quantity.labels)):
        return
    paths: list[Sequence[Key]] = [(Key(owner),) for owner in owners]
    if place is not None and is_named(sheet, label.keys[0].text):
        paths.append(label.keys)
    elif place is not None and label.index:
        wholes = [label.stem] if is_named(sheet, label.stem) else _steps_written_as(sheet, label.stem)
        paths += [(Key(whole), Key(label.index, True)) for whole in wholes if quantity.step_path[-1] not in wholes]
    for keys in paths:
        with suppress(InputError):
            yield Rival(label, quantity if place is None else quantity.entry(place), follow(sheet, keys))


def _steps_written_as(sheet: Worksheet, name: str) -> list[str]:
    """The steps with this symbol. A single letter is too common to name any, and a subscript's case is ignored."""
    is_a_letter = len(name) == 1 or name in GREEK.values() or name.casefold() in GREEK.values()
    symbols = {} if is_a_letter else {key: step.symbol for key, step in sheet.steps.items() if not step.hidden}
    alike = (key for key, symbol in symbols.items() if symbol.casefold() == name.casefold() and "_" in name)
    return [key for key, symbol in symbols.items() if symbol == name] or [
        key for key in alike if symbols[key][0] == name[0]
    ]


def names_an_entry(label: Label, quantity: Quantity) -> bool:
    """Whether it is a class, or the like, in the brackets of the quantity or among the labels of its entries."""
    axes = (*quantity.form.axes[:1], *(index.axis for index in quantity.indices))
    return any(are_words(axis.labels) and _place(label.whole, axis) is not None for axis in axes)


def in_stated_order(term: Term, places: Sequence[int], axis: Axis) -> Term:
    """After `(p_1, p_0) =`, a plain list has its entries in that order too."""
    if list(places) == sorted(places) or term.form.shape[:1] != (len(places),) or term.form.axes[0].namings:
        return term
    stated = Axis(len(places), ([label_text(axis.labels[place]) for place in places],))
    actual = Axis(len(places), (list(labels_of(axis)),))
    return aligned(
        replace(term, form=replace(term.form, axes=(stated, *term.form.axes[1:]))), Form((actual, *term.form.axes[1:]))
    )
