"""An answer about a quantity: which way it is to be read, and what each side of it stands for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from verifier.exact import is_vector
from verifier.expressions import Node, Unreadable
from verifier.expressions.forms import Axis
from verifier.expressions.rules import require_comparable
from verifier.expressions.terms import Term, aligned, in_one_order
from verifier.expressions.tree import digits_of
from verifier.reading.answers import Answer, Chain, Side, written_digits
from verifier.reading.labels import Label
from verifier.reading.precision import Precision
from verifier.resolving import labels
from verifier.resolving.entries import Entry, Stated, StatedWorking, as_reading
from verifier.resolving.labels import Rival
from verifier.resolving.names import AnswerNames
from verifier.resolving.words import is_worded, stated_labels
from verifier.values.labels import numbered
from verifier.worksheet.names import is_named
from verifier.worksheet.quantities import Quantity

_SHORT_PLACES = 3


@dataclass(frozen=True)
class Link:
    """One side of an equals sign, with what it states."""

    node: Node
    claims_rounding: bool
    stated: Stated


@dataclass(frozen=True)
class ResolvedAnswer:
    stated: Sequence[Stated]
    links: Sequence[Link] = ()
    """The sides of the chain. An answer made of labels has none."""
    is_of_every_entry: bool = False
    relations: Sequence[tuple[str, Term, int]] = ()
    """What it goes on to say, as in `8/12 < 0.7`: each sign, the side to its right, and the column of that side."""
    rivals: Sequence[Rival] = ()
    passed_over: Sequence[Node] = ()
    """The links that are notation which the case does not know, and so claim nothing."""


def resolve_answer(answer: Answer, names: AnswerNames, precision: Precision) -> ResolvedAnswer:
    """Raises `Unreadable`, and `InputError` for an entry or an input that the case does not have."""
    quantity = names.quantity
    if is_worded(quantity.value):
        return ResolvedAnswer(stated_labels(answer.in_labels, names))
    if answer.has_an_index and any(
        Axis(None, (numbered(axis.length or 0, 0),)).order_in(axis) for axis in quantity.form.axes
    ):
        raise Unreadable("an answer is taken by position, not by its pandas index; put it in order, and give a list", 0)
    if _is_a_short_input(quantity):
        precision = replace(precision, decimals_are_rounded=False)
    sides, rivals = _as_one_value(answer, names)
    relations: Sequence[tuple[str, Node]] = ()
    places, passed_over = list[int](), list[Node]()
    if not sides:
        chain = answer.chain(tuple(found.span for found in answer.applications if names.is_notation(found)))
        sides, rivals, places = _without_label(chain, names)
        relations = chain.relations
        passed_over = [side.node for side in chain.sides[:-1] if _claims_nothing(side.node, names)]
        sides = [side for side in sides if not any(side.node is node for node in passed_over)]
        if any(side.claims_rounding and _is_working(side.node) for side in sides) and digits_of(sides[-1].node):
            # In `≈ 0.333 + 0.143 = 0.476`, the rounding is that of the result.
            sides = [
                replace(side, claims_rounding=side.claims_rounding and not _is_working(side.node)) for side in sides
            ]
            sides[-1] = replace(sides[-1], claims_rounding=True)
    links = [Link(side.node, side.claims_rounding, _stated(side, names, precision)) for side in sides]
    terms = [names.term(side) for _, side in relations]
    if places:
        terms = [labels.in_stated_order(term, places, quantity.form.axes[0]) for term in terms]
    _, *terms = in_one_order([quantity.term, *terms])
    further = [(sign, term, side.start) for (sign, side), term in zip(relations, terms, strict=True)]
    return ResolvedAnswer(
        [link.stated for link in links], links, answer.is_of_every_entry, further, rivals, passed_over
    )


def _is_a_short_input(quantity: Quantity) -> bool:
    """A page that says α = 0.03 is not rounding an α of 0.025, unless it says so."""
    if not (len(quantity.path) == 2 and quantity.path[0] == "given" and isinstance(quantity.value, Fraction)):
        return False
    return bool(10**_SHORT_PLACES % quantity.value.denominator == 0)


def _as_one_value(answer: Answer, names: AnswerNames) -> tuple[list[Side], list[Rival]]:
    """The answers that are no chain: a value in words, a span, and entries that stand one after another."""
    quantity = names.quantity
    if answer.in_words and names.is_decoration(answer.in_words[0]):
        return [Side(answer.in_words[1])], []
    if not is_vector(quantity.value):
        return [], []
    if whole := (quantity.form.shape == (2,) and answer.span) or answer.joined:
        return [Side(whole)], []
    if not answer.labelled:
        return [], []
    whole, placed = labels.in_labelled_order(answer.labelled, quantity.form.axes[0])
    return [Side(whole)], [rival for label, place in placed for rival in labels.rivals(label, quantity, place)]


def _is_working(side: Node) -> bool:
    """Whether a side is arithmetic on decimals that gives a single value, such as `0.333 + 0.143`."""
    return side.is_arithmetic_on_decimals and side.entries is None and side.kind != "spread" and not digits_of(side)


def _claims_nothing(side: Node, names: AnswerNames) -> bool:
    """Whether a side holds only notation such as `P(A)`, some of which the case does not know."""
    leaves = [part for part in side.walk() if not part.children]
    return all(leaf.kind == "application" for leaf in leaves) and not all(map(names.written_as, leaves))


def _without_label(chain: Chain, names: AnswerNames) -> tuple[list[Side], list[Rival], list[int]]:
    """The sides of a chain, less a leading label that claims no value. It may still say which entries are meant."""
    quantity = names.quantity

    def is_a_label(label: Label) -> bool:
        is_hidden = label.name in names.sheet.given.symbols or is_named(names.sheet, label.keys[0].text)
        return names.is_decoration(label) or (not is_hidden and labels.names_an_entry(label, quantity))

    if not (chain.labels and all(map(is_a_label, chain.labels))):
        return list(chain.sides), [], []
    if chain.out_of_order:
        raise chain.out_of_order
    first, *sides = chain.sides
    if first.node.entries is None:
        is_bare = sides[0].node.kind == "vector" and not sides[0].node.text
        labels.require_own_entry(chain.labels[0], quantity, is_before_a_bare_list=is_bare)
        return sides, list(labels.rivals(chain.labels[0], quantity)), []
    if not is_vector(quantity.value) or len(first.node.entries) != len(chain.labels):
        return sides, [], []
    axis = quantity.form.axes[0]
    places = labels.places_of_all(chain.labels, axis)
    placed = zip(chain.labels, places, strict=True)
    rivals = [rival for label, place in placed for rival in labels.rivals(label, quantity, place)]
    return (
        [replace(side, node=labels.rearranged(side.node, chain.labels, places, axis)) for side in sides],
        rivals,
        places,
    )


def _stated(side: Side, names: AnswerNames, precision: Precision) -> Stated:
    def stated(part: Node, claims_rounding: bool) -> Stated:
        if part is side.node and part.kind == "spread":
            return tuple(stated(half, claims_rounding or part.children[0].kind == "rounded") for half in part.children)
        if part.entries is not None:
            return tuple(stated(entry, claims_rounding) for entry in part.entries)
        if (part := part.bare).kind == "rounded":
            return stated(part.children[0], True)
        if digits := digits_of(part):
            is_decimal = digits.unit < 1 or part.has_a_decimal_point
            if claims_rounding and not is_decimal and any(inner.kind == "power" for inner in part.walk()):
                raise Unreadable(
                    "a product of whole numbers claims equality; a rounding looks like ~1.0×10^2", part.start
                )
            return Entry.of_digits(digits, is_decimal, claims_rounding, precision, part)
        if part.kind == "name" and not part.is_keyword and (named := names.quantity_named(part)) and named.column:
            require_comparable(names.quantity.form, named.form, part.start)
            return _as_written(named, claims_rounding, precision)
        if claims_rounding and not (part.children[0] if part.kind == "sign" else part).is_keyword:
            raise Unreadable("only a decimal can claim a rounding; a fraction claims equality", part.start)
        term = aligned(names.term(part), names.quantity.form)
        if part.names:
            require_comparable(names.quantity.form, term.form, part.start)
        return StatedWorking(term, part)

    return stated(side.node, side.claims_rounding)


def _as_written(column: Quantity, claims_rounding: bool, precision: Precision) -> Stated:
    """A column or a cell that is given as the answer. Each cell claims what it would if it were typed there."""
    assert column.column is not None
    table, header = column.column
    values = column.value if is_vector(column.value) else [column.value]
    if isinstance(values[0], str):
        return as_reading(column.value)
    cells = table.numeric_cells(header)
    rows = range(len(values)) if is_vector(column.value) else [column.indices[-1].position]
    entries = tuple(
        Entry.of_digits(digits, digits.unit < 1, claims_rounding, precision, None)
        if (digits := written_digits(cells[row])) and digits.value == value
        else Entry(value)
        for value, row in zip(values, rows, strict=True)
    )
    return entries if is_vector(column.value) else entries[0]
