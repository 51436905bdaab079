"""Names such as `fold[1].inner_loss[binned]`: finding what one stands for, and listing them all."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from operator import attrgetter
from typing import Any

from verifier.exact import Undecided, Undefined
from verifier.expressions import Node
from verifier.expressions.forms import Axis, Counts, Form
from verifier.expressions.labels import position_of
from verifier.expressions.spelling import Key
from verifier.messages import Message
from verifier.tables import Table
from verifier.tables.series import Series
from verifier.values.errors import Address, MissingInput, UnknownName, nearest
from verifier.worksheet.inputs import Inputs
from verifier.worksheet.problem import Problem
from verifier.worksheet.quantities import Index, Quantity
from verifier.worksheet.sheet import Worksheet

_GROUPS = (Worksheet, Mapping, Inputs, Table)


class Name(str):
    """A name that is built from keys. It keeps them, since a label may hold characters that would not parse."""

    keys: tuple[Key, ...] = ()


class _Group(Quantity):
    """A container of quantities, such as a fold or a table. It has no value that could be claimed."""


def follow(sheet: Worksheet, keys: Sequence[Key]) -> Quantity:
    """What a name stands for. A step that a case defines is not computed until its value is read."""
    sheet = sheet.face(is_public=False)
    return _descend(_Group("", (), sheet, lambda: sheet), keys)


def _descend(owner: Quantity, keys: Sequence[Key]) -> Quantity:
    if not keys and isinstance(owner, _Group):
        raise UnknownName(Message("{0} is a group of quantities; {1}", owner.name, nearest("", _members(owner.value))))
    if not keys:
        return owner
    (index, is_index, is_quoted), *rest = keys
    if not is_index:
        return _descend(_member(owner, index), rest)
    is_group = isinstance(owner, _Group)
    if not (is_group or owner.form.axes):
        raise UnknownName(Message("{0} is a single value, so it takes no [{1}]", owner.name, index))
    if index == "*" and not (is_quoted or is_group or rest):
        return owner
    labels = _members(owner.value) if is_group else owner.labels
    # A label may itself hold commas, as a cell of several features does.
    for label in dict.fromkeys((index, ", ".join(part.strip() for part in index.split(",")))):
        is_star = not is_quoted and label.partition(",")[0] == "*"
        if not is_star and (position := position_of(label, labels) if is_group else owner.position(label)) is not None:
            entry = _member_at(owner, Axis(len(labels), (labels,)), position) if is_group else owner.entry(position)
            return _descend(entry, rest)
    first, comma, others = index.partition(",")
    if comma and not is_quoted:
        return _descend(owner, [Key(first.strip(), True), Key(others.strip(), True), *rest])
    if index != "*" or is_quoted:
        raise UnknownName(Message("{0} has no entry [{1}]; {2}", owner.name, index, nearest(index, labels)))
    axis = Axis(len(labels), (labels,)) if is_group else owner.form.axes[0]
    entries = (_member_at(owner, axis, i) if is_group else owner.entry(i) for i in range(len(labels)))
    return _gathered(owner, axis, [_descend(entry, rest) for entry in entries])


def _member_at(group: Quantity, axis: Axis, position: int) -> Quantity:
    member = _member(group, axis.labels[position])
    return replace(member, indices=(*member.indices, Index(axis, position)))


def _gathered(owner: Quantity, axis: Axis, parts: Sequence[Quantity]) -> Quantity:
    """The quantity for a name with `[*]`, whose entries are the `parts`."""

    def describe() -> Form:
        forms = [part.form for part in parts]
        if any(form.counts for form in forms):
            raise UnknownName(Message("the columns of {0} have counts, so name each by itself", owner.name))
        return Form((axis, *Form.shared_axes(forms)))

    def read() -> object:
        return owner.value if axis.length is None else tuple(part.read() for part in parts)

    # The indices that name one label are kept. The star's own index differs from part to part, so it is dropped.
    star = len(owner.indices)
    indices = (*owner.indices, *parts[0].indices[star + 1 :]) if parts else owner.indices
    return Quantity(owner.name, owner.path, owner.sheet, read, describe, parts=tuple(parts), indices=indices)


def sources_of(formula: Node, sheet: Worksheet) -> tuple[Quantity, ...]:
    return tuple(follow(sheet, name.keys) for name in formula.names if is_named(sheet, name.keys[0].text))


def is_named(sheet: Worksheet, word: str) -> bool:
    """Whether a name that starts with this word belongs to a step or an input."""
    return _spelling(word, names_of(sheet), sheet) is not None


def _spelling(key: str, members: Sequence[str], group: object) -> str | None:
    if key in members:
        return key
    others = (
        [member for member in members if member not in group.own_names] if isinstance(group, Worksheet) else members
    )
    return None if (position := position_of(key, others)) is None else others[position]


def declared_order(kind: type[Worksheet] | None, keys: Sequence[Key]) -> list[tuple[int, str]]:
    """A sort key that follows the order in which steps are declared, found without computing any."""
    order = []
    for text, is_index, _ in keys:
        if kind and not is_index and (word := text.casefold()) in kind.steps:
            order.append((list(kind.steps).index(word), ""))
            kind = kind.steps[word].child_type
        else:
            order.append((len(text), text.casefold()) if is_index else (0, ""))
    return order


def names_of(sheet: Worksheet) -> list[str]:
    """The names that may start a path in this worksheet."""
    steps = [name for name, step in sheet.steps.items() if not step.hidden]
    return [*steps, *sheet.inputs.fields, "given", "mistake"] if isinstance(sheet, Problem) else steps


def _members(group: object) -> list[str]:
    if isinstance(group, Worksheet):
        return list(dict.fromkeys(names_of(group)))
    if isinstance(group, Inputs):
        return list(group.fields)
    if isinstance(group, Table):
        return list(dict.fromkeys([*group.used, *group.places]))
    return [str(key) for key in group] if isinstance(group, Mapping) else []


def _member(owner: Quantity, key: str) -> Quantity:
    group = owner.value if isinstance(owner, _Group) else None
    if isinstance(group, dict) and (stored := key if key in group else _as_whole(key)) in group:
        return _known_member(owner, key, group[stored])
    members = _members(group)
    if (spelt := _spelling(key, members, group)) is None:
        name = Message("{0} in {1}", key, owner.name) if owner.name else key
        raise UnknownName(Message("unknown name {0}; {1}", name, nearest(key, members)))
    key = spelt
    if isinstance(group, Worksheet) and key in group.steps and not group.steps[key].hidden:
        return _step(owner, group, key)
    if isinstance(group, Problem) and key in group.inputs.fields:
        return _member(_Group(owner.name, (*owner.path, "given"), group, lambda: group.given), key)
    if isinstance(group, Problem):
        return replace(_known_member(owner, key, getattr(group, key)), sheet=group)
    if isinstance(group, Inputs) and isinstance(owner.sheet, Problem) and key in owner.sheet.misleading:
        raise UnknownName(Message("{0} has no {1} of its own; start the name with {1}", owner.name, key))
    if isinstance(group, Inputs):
        return _known_member(owner, key, _unknowns_as_undefined(group.value_of(key)), group.fields[key].by)
    if isinstance(group, Table):
        return _column(owner, group, key)
    assert isinstance(group, Mapping)
    return _known_member(owner, key, group[list(group)[members.index(key)]])


def _known_member(owner: Quantity, key: str, value: Any, by: Sequence[str] = ()) -> Quantity:
    """A member whose value is already known. A mapping's entries take the labels that its step or input declares."""

    def describe() -> Form:
        declared = [_axis(owner.sheet, source) for source in by] if by else owner.form.axes
        if isinstance(value, Series) and not value.is_dated and 1 != next(iter(value.times), 1) <= len(value):
            # The times overlap the positions, so an index could mean either. With two namings, it is refused.
            declared = [Axis(len(value), (range(1, len(value) + 1), value.times))]
        return Form(tuple(declared)) if isinstance(value, _GROUPS) else Form.of(value, declared)

    kind = _Group if isinstance(value, _GROUPS) else Quantity
    name, path = _joined(owner.name, owner.value, key), (*owner.path, key)
    is_step = owner.is_step and isinstance(owner.value, Mapping)
    return kind(name, path, owner.sheet, lambda: value, describe, is_step, indices=owner.indices)


def _step(owner: Quantity, sheet: Worksheet, name: str) -> Quantity:
    step, read = sheet.steps[name], partial(sheet.evaluate, name)
    value: Any = Undefined("it has not been computed")
    if not step.trees:
        try:
            value = read()
        except Undecided:  # It is raised again if the value is read, which a branch that is not taken never does.
            if step.child_type:
                raise

    def describe() -> Form:
        if step.trees:
            return sheet.term_of(name).form
        declared = [_axis(sheet, source) for source in sheet.axes_of(name)]
        if isinstance(value, Undefined):
            return Form((*declared, *map(Axis, step.lengths[len(declared) :])))
        return Form(tuple(declared)) if isinstance(value, _GROUPS) else Form.of(value, declared)

    kind = _Group if isinstance(value, _GROUPS) else Quantity
    return kind(
        _joined(owner.name, sheet, name), (*owner.path, name), sheet, read, describe, True, indices=owner.indices
    )


def _axis(sheet: Worksheet, source: str) -> Axis:
    """The axis for the attribute that `by` names, which holds either labels or the table whose rows are followed."""
    try:
        labels = attrgetter(source)(sheet)
    except Undefined:
        return Axis(None)
    return _rows_of(labels) if isinstance(labels, Table) else Axis(len(labels), (labels,))


def _rows_of(table: Table) -> Axis:
    is_counted = table.has("count") and table.counts_rows
    counts = Counts(".".join(table.field), table.counts) if is_counted else None
    return Axis(len(table), (table.numbers_of_rows or range(1, len(table) + 1),), counts)


def _column(owner: Quantity, table: Table, header: str) -> Quantity:
    """A column that neither the problem nor the case has read is read from a copy, so the table stays as it was."""
    cells = table.used[header] if header in table.used else table.unread().column(header)
    form = Form((rows := _rows_of(table),), is_as_written=header == "count" and rows.counts is not None)
    name, path = _joined(owner.name, table, header), (*owner.path, header)
    return Quantity(name, path, owner.sheet, lambda: cells, lambda: form, column=(table, header))


def _as_whole(key: str) -> int | None:
    """The key as an integer, so that the thousands of origins of a backtest need not be searched one by one."""
    return int(key) if re.fullmatch(r"[1-9][0-9]{0,17}", key) else None


def _unknowns_as_undefined(value: object) -> object:
    if type(value) is tuple and any(entry is None for entry in value):
        return tuple(Undefined("it is given as unknown") if entry is None else entry for entry in value)
    return value


def _joined(name: str, group: object, key: str) -> Name:
    if isinstance(group, Mapping) or (isinstance(group, Worksheet) and group.is_family):
        joined = Name(f"{name[:-1]}, {key}]" if name.endswith("]") else f"{name}[{key}]")
    else:
        joined = Name(f"{name}.{key}" if name else key)
    joined.keys = (*(name.keys if isinstance(name, Name) else ()), Key(key))
    return joined


def children(sheet: Worksheet, prefix: str, name: str) -> Iterator[tuple[str, Worksheet]]:
    """The worksheets that a step holds, each with its name. There are none if its input is missing."""

    def under(owner: str, value: object) -> Iterator[tuple[str, Worksheet]]:
        if isinstance(value, Worksheet):
            yield owner, value
        elif isinstance(value, Mapping):
            for key, child in value.items():
                yield from under(_joined(owner, value, str(key)), child)

    with suppress(MissingInput):
        yield from under(step_name(sheet, prefix, name), sheet.evaluate(name))


def step_name(sheet: Worksheet, prefix: str, name: str) -> str:
    """The full name of a step of the worksheet that is called `prefix`."""
    return _joined(prefix, sheet, name)


def name_at(root: Worksheet, path: Address) -> str:
    """The full name of the step at a path."""
    name, length = "", 0
    while length < len(path):
        sheet, key = root.run.sheets.get(path[:length], root), str(path[length])
        labels = path[length + 1 :][: len(sheet.steps[key].by)] if sheet.steps[key].child_type else ()
        name = step_name(sheet, name, key) + (f"[{', '.join(map(str, labels))}]" if labels else "")
        length += 1 + len(labels)
    return name


def quantity_names(sheet: Worksheet, prefix: str = "") -> Iterator[str]:
    """The name of every step, those of child worksheets included, in the order they are declared."""
    for name, step in sheet.steps.items():
        if step.child_type:
            for child_name, child in children(sheet, prefix, name):
                yield from quantity_names(child, child_name)
        elif not step.hidden:
            yield step_name(sheet, prefix, name)
