"""Formulas over a worksheet. Answers, bounds, definitions and the keys of `stated` all resolve their names here."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from verifier.exact import Value
from verifier.expressions import Node, Unreadable, evaluate, parse_subject, plain, resolve
from verifier.expressions.functions import FUNCTIONS
from verifier.expressions.labels import identity
from verifier.expressions.resolution import CONSTANTS
from verifier.expressions.terms import Term, constant
from verifier.messages import Message
from verifier.values.errors import Address, UnknownName, nearest
from verifier.worksheet.names import follow, is_named, names_of, sources_of
from verifier.worksheet.problem import AnyProblem
from verifier.worksheet.quantities import Quantity
from verifier.worksheet.symbols import written_as


def look_up(sheet: AnyProblem, text: str) -> Quantity:
    """What a name or a formula stands for, with its value, computing only what it needs."""
    with as_unknown_name():
        return subject_of(sheet, text, partial(parse_subject, text))


def subject_of(sheet: AnyProblem, text: str, tree: Callable[[], Node]) -> Quantity:
    """Like `quantity_of`, but the result is cached for the next claim or student."""
    if sheet.path or sheet.run.readers:  # A cached result would hide from the run what a step reads.
        return quantity_of(sheet, tree(), text)
    if text not in sheet.run.quantities:
        sheet.run.quantities[text] = quantity_of(sheet, tree(), text)
    return sheet.run.quantities[text]


def quantity_of(sheet: AnyProblem, subject: Node, text: str) -> Quantity:
    """Like `look_up`, for a text that is already parsed. Raises `UnknownName` and `Unreadable`."""
    sheet = sheet.face(is_public=False)
    keys = subject.bare.keys
    is_a_name = subject.keys or (keys and is_named(sheet, keys[0].text))  # In brackets, it may also be a symbol.
    quantity = follow(sheet, keys) if is_a_name else _formula(sheet, subject, text)
    if quantity.parts:
        quantity = replace(quantity, name=text, path=(text,))
    _ = quantity.value  # Computed now, so that any error is raised here.
    return quantity


def _formula(sheet: AnyProblem, formula: Node, text: str) -> Quantity:
    term = resolved(formula, sheet)
    sources = sources_of(formula, sheet)
    return Quantity(text, path_of(formula), sheet, partial(evaluate, term), lambda: term.form, sources=sources)


def path_of(formula: Node) -> Address:
    """The address under which a formula can be overridden like a step. The brackets keep it apart from any step's."""
    return (f"({plain(formula.bare)})",)


@contextmanager
def as_unknown_name() -> Iterator[None]:
    try:
        yield
    except Unreadable as obstacle:
        raise UnknownName(obstacle.message) from None


def resolved(formula: Node, sheet: AnyProblem, names: Callable[[Node], Term] | None = None) -> Term:
    """Raises `UnknownName` and `Unreadable`."""

    def known(name: Node) -> Term:
        if (term := meaning(sheet, name)) is None:
            raise _unknown(name, formula, [*sheet.given.symbols, *names_of(sheet), *sorted(sheet.given.all_labels)])
        return term

    def overridden(part: Node, term: Term) -> Term:
        if part.kind == "name" or (path := path_of(part)) not in sheet.run.overrides:
            return term

        def read() -> Value:
            sheet.run.finished.setdefault(path, len(sheet.run.finished))
            stated: Value = sheet.run.overrides[path]
            return stated

        return Term(term.form, read)

    has_formulas = any(str(path[0]).startswith("(") for path in sheet.run.overrides)
    options = {"substitute": overridden} if has_formulas else {}
    return resolve(formula, names or known, own_names={*sheet.own_names, *sheet.given.symbols}, **options)


def meaning(sheet: AnyProblem, name: Node) -> Term | None:
    """A symbol of `for_all`, a quantity, an input, a label or a constant, in that order."""
    if name.kind == "label":
        is_known = sheet.given.all_labels.holds(name.text) or not isinstance(identity(name.text), str)
        return constant(name.text) if is_known else None
    if name.name in sheet.given.symbols:
        return constant(sheet.given.symbols[name.name])
    is_label = sheet.given.all_labels.spells
    gives_way = name.name.casefold() in sheet.yielding and name.name not in sheet.own_names and is_label(name.name)
    if is_named(sheet, name.keys[0].text) and not gives_way:
        return follow(sheet, name.keys).term
    if is_label(name.name):
        return constant(name.name)
    return CONSTANTS[name.name] if name.name in CONSTANTS and not written_as(sheet, name.name) else None


def _unknown(node: Node, formula: Node, known: list[str]) -> UnknownName:
    if any(part.kind in ("group", "vector") and part.start == node.end for part in formula.walk()):
        reason = Message("unknown function {0}; {1}", node.name, nearest(node.name, FUNCTIONS))
    else:
        reason = Message(
            "unknown name {0}; {1}",
            node.name if node.keys else plain(node),
            nearest(node.keys[0].text if node.keys else node.text, known),
        )
    return UnknownName(Message("column {0}: {1}", node.start + 1, reason))
