"""A case's own steps and mistakes: formulas that become part of its worksheet, like those written in Python."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from graphlib import CycleError, TopologicalSorter

from verifier.exact import Matrix, Undecided, Undefined, Value, is_vector, limits
from verifier.expressions import Node, Unreadable, evaluate, parse, parse_formula
from verifier.expressions.arithmetic import shape_of
from verifier.expressions.forms import shape_text
from verifier.expressions.functions import RESERVED
from verifier.expressions.spelling import keys_of, plain_name
from verifier.expressions.symbols import symbol_in, symbol_of_name
from verifier.expressions.terms import Term, aligned
from verifier.expressions.tree import operation
from verifier.messages import Message, OwnText
from verifier.values import kinds
from verifier.values.errors import InputError, UnknownName, at, refusal
from verifier.worksheet.formulas import resolved
from verifier.worksheet.inputs import Inputs
from verifier.worksheet.names import follow
from verifier.worksheet.overrides import Overrides
from verifier.worksheet.problem import AnyProblem, Mistake, Problem
from verifier.worksheet.quantities import Quantity
from verifier.worksheet.sheet import Step, Trees

_KEYS_OF_A_MISTAKE = ("lesson", "define")
_MOST_NESTED = 5
"""Steps call each other, so a long chain is computed from its far end, to keep Python's stack short."""


class OwnFormulas(Problem[Inputs]):
    """Your own formulas."""

    inputs = Inputs


@dataclass(frozen=True)
class Definition:
    formula: Node
    means: OwnText
    symbol: Node | None = None


class _Defined(Problem[Inputs]):
    """A problem with a case's definitions. They are kept in `steps` alone, so that no name can hide an attribute."""

    inputs = Inputs
    definitions: Mapping[str, Definition] = {}
    """Ordered so that each definition follows those that it reads."""
    distant: Mapping[str, Sequence[str]] = {}
    """For each definition, those that it depends on from more than `_MOST_NESTED` levels back."""

    def require_sound_formulas(self) -> None:
        for name in self.definitions:
            with _located("define", name), suppress(Undecided):
                self.evaluate(name)
        for name in self.mistakes:
            if isinstance(self.mistakes[name].overrides, partial):
                with at("mistakes", name, "define"), suppress(Undecided):
                    self.mistakes[name].overrides(self)

    def term_of(self, name: str) -> Term:
        if name not in self.terms:
            with self.run.reading_for((name,)):
                for far in self.distant[name]:
                    self.term_of(far)
                self.terms[name] = resolved(self.definitions[name].formula, self.face(is_public=False))
        return self.terms[name]


@contextmanager
def _located(*path: str) -> Iterator[None]:
    with at(*path):
        try:
            yield
        except Unreadable as obstacle:
            raise InputError(obstacle.message) from None


def new_name(text: str, taken: Sequence[str], own: Collection[str] = ()) -> str:
    """The plain spelling of a name that a case adds. It must not be in `own`, nor in `taken` in any letter case."""
    name = plain_name(str(text))
    if name.casefold() in (*taken, *RESERVED, "given", "mistake") or name in own:
        raise InputError(
            Message("{0} would hide the name {1}; choose another", text, name if name in own else name.casefold())
        )
    with suppress(Unreadable):
        if name.isidentifier() and [(part.kind, part.text) for part in parse(name).children] == [("name", name)]:
            return name
    raise refusal(text, "a name of letters, digits and _ that is not read as a function, as log2 is")


def with_definitions(
    base: type[AnyProblem], inputs: type[Inputs], define: object, mistakes: object
) -> type[AnyProblem]:
    """The problem with these inputs, and with what the keys `define` and `mistakes` of a case hold."""
    taken = [name for name in (*base.steps, *base.inputs.fields) if name not in base.yielding]
    own = inputs.fields.keys() - base.inputs.fields.keys()
    definitions: dict[str, Definition] = {}
    for text, raw in _entries(define, "define"):
        with _located("define", text):
            limits.DEFINITIONS.check(len(definitions) + 1)
            if (name := new_name(text, taken, own)) in definitions:
                raise InputError(Message("{0} is given twice", name))
            definitions[name] = _definition(raw)
    members = {
        "inputs": inputs,
        "mistakes": base.mistakes,
        "own_names": frozenset({*own, *definitions}),
        "__doc__": base.__doc__,
    }
    kind: type[_Defined] = type(base.__name__, (_Defined, base), members)
    kind.assumptions = (*base.assumptions, Message("The case's own formulas are the right ones for the question."))
    needs = {name: _needs(name, definitions) for name in definitions}
    kind.definitions = {name: definitions[name] for name in _in_order(needs)}
    kind.distant = dict(_distant_steps(list(kind.definitions), needs))
    kind.steps |= {name: _step(name, definitions) for name in kind.definitions}
    for text, raw in _entries(mistakes, "mistakes"):
        with at("mistakes", text):
            name = new_name(text, list(kind.mistakes))
            kind.mistakes[name] = _mistake(name, raw)
    return kind


def formulas_in(define: object, mistakes: object) -> Iterator[Node]:
    """The formulas that can be read. Errors are left to `with_definitions`, which can say where they are."""
    with suppress(InputError, Unreadable):
        yield from (_definition(raw).formula for _, raw in _entries(define, "define"))
        for _, raw in _entries(mistakes, "mistakes"):
            yield from _replacements(raw).values()


def _entries(raw: object, key: str) -> Sequence[tuple[str, object]]:
    if raw != "" and not isinstance(raw, Mapping):
        raise refusal(raw, "lines such as `name: ...`, with a space after the colon", key)
    return list(raw.items()) if isinstance(raw, Mapping) else []


def _text(raw: object) -> str:
    """A vector is the same formula whether or not YAML took it for a list."""
    if not isinstance(raw, str | list):
        raise refusal(raw, "a formula; put it in single quotes")
    return raw if isinstance(raw, str) else f"[{', '.join(map(_text, raw))}]"


def _on_one_line(raw: object) -> OwnText:
    return kinds.own_text(raw).rewritten(lambda text: " ".join(text.split()))


def _formula(raw: object) -> Node:
    """`c ± h` is the interval with those ends."""
    formula = parse_formula(_text(raw))
    if formula.kind == "spread":
        ends = (replace(operation(sign, *formula.children), start=formula.start, end=formula.end) for sign in "-+")
        formula = replace(formula, kind="vector", children=tuple(ends), text="[", signs=("±",))
    return formula


def _definition(raw: object) -> Definition:
    keys = kinds.settings(raw, ("formula", "means", "symbol")) if isinstance(raw, Mapping) else {"formula": raw}
    formula, means = _formula(keys.get("formula", "")), _on_one_line(keys.get("means", ""))
    with _located("symbol"):
        return Definition(formula, means, symbol_in(_on_one_line(keys["symbol"])) if "symbol" in keys else None)


def _needs(name: str, definitions: Mapping[str, Definition]) -> dict[str, Node]:
    """The definitions that one reads, each with a place where it does."""
    needs = {}
    for node in definitions[name].formula.names:
        if (word := node.keys[0].text).casefold() == "mistake":
            with _located("define", name):
                raise Unreadable("a definition cannot read a mistake; compare the two under `bounds`", node.start)
        if word in definitions:
            needs[word] = node
    return needs


def _in_order(needs: Mapping[str, Mapping[str, Node]]) -> Iterator[str]:
    """The definitions in their written order, except that each comes after those that it reads."""
    sorter = TopologicalSorter(needs)
    try:
        sorter.prepare()
    except CycleError as error:
        cycle = error.args[1][::-1]
        with _located("define", cycle[0]):
            reason = Message("{0} depends on itself, in the cycle {1}", cycle[0], " → ".join(cycle))
            raise Unreadable(reason, needs[cycle[0]][cycle[1]].start) from None
    ready, place = set[str](), {name: i for i, name in enumerate(needs)}
    while ready := ready | set(sorter.get_ready()):
        name = min(ready, key=place.__getitem__)
        yield name
        ready.remove(name)
        sorter.done(name)


def _distant_steps(order: Sequence[str], needs: Mapping[str, Mapping[str, Node]]) -> Iterator[tuple[str, list[str]]]:
    depth: dict[str, int] = {}
    sources: dict[str, set[str]] = {}
    for name in order:
        depth[name] = 1 + max(map(depth.__getitem__, needs[name]), default=0)
        sources[name] = set(needs[name]).union(*map(sources.__getitem__, needs[name]))
        yield name, [far for far in order if far in sources[name] and depth[far] < depth[name] - _MOST_NESTED]


def _step(name: str, definitions: Mapping[str, Definition]) -> Step[Value]:
    def compute(sheet: _Defined) -> Value:
        for far in sheet.distant[name]:
            sheet.evaluate(far)
        return _tidied(evaluate(sheet.term_of(name)))

    compute.__name__ = name
    compute.__annotations__ = {"return": object}
    step = Step(compute, "", ())
    step.doc = definitions[name].means
    step.trees = Trees(definitions[name].symbol or symbol_of_name(name), definitions[name].formula)
    return step


def _tidied(value: Value) -> Value:
    if not (isinstance(value, tuple) and any(map(is_vector, value))):
        return value
    if len(set(map(shape_of, value))) > 1:
        raise InputError("a definition needs to be a number, a vector, or a matrix whose rows have one length")
    return Matrix(value) if len(shape_of(value)) == 2 else value


def _replacements(mistake: object) -> dict[str, Node]:
    formulas = {}
    for key, text in _entries(kinds.settings(mistake, _KEYS_OF_A_MISTAKE).get("define", ""), "define"):
        with _located("define", key):
            formulas[str(key)] = _formula(text)
    return formulas


def _mistake(name: str, raw: object) -> Mistake:
    if not (formulas := _replacements(raw)):
        raise InputError("needs `define`, with the steps that go wrong and a formula for each")
    lesson = _on_one_line(kinds.settings(raw, _KEYS_OF_A_MISTAKE).get("lesson", ""))
    return Mistake(
        name, lesson or Message("The answer is the one that this mistake gives."), partial(_overrides, formulas)
    )


def _overrides(formulas: Mapping[str, Node], truth: AnyProblem) -> Overrides:
    """Each formula reads the true values, so that two steps can be swapped."""
    overrides = {}
    for key, formula in formulas.items():
        with _located(key):
            if not (keys := keys_of(key)):
                raise UnknownName(Message("{0!r} is not a name like risk, weights[1] or fold[1].risk", key))
            quantity = follow(truth, keys)
            is_input = quantity.step_path[:1] == ("given",) and len(quantity.step_path) == 2
            if quantity.parts or quantity.is_mistaken or not (quantity.is_step or is_input):
                raise InputError("a mistake can replace only a step, an input, or one entry of them")
            term = aligned(resolved(formula, truth), quantity.form)
            if term.form.axes and term.form.is_as_written != quantity.form.is_as_written:
                raise InputError("only one of the true column and this one is computed from `count`; replace the total")
            overrides[quantity.path] = _in_type_of(quantity, _tidied(evaluate(term)))
    return overrides


def _in_type_of(quantity: Quantity, value: Value) -> Value:
    """The value in the type that later steps expect."""
    if isinstance(true := quantity.value, Undefined) or isinstance(value, Undefined):
        return value
    is_count = type(true) is int and isinstance(value, Fraction) and value.denominator == 1
    # Which times or entities a fit has seen is a list that a mistake may shorten or lengthen.
    is_selection = isinstance(true, range) or (is_vector(true) and any(isinstance(entry, str) for entry in true[:1]))
    if shape_of(true) != shape_of(value) and not (is_selection and is_vector(value)):
        raise InputError(Message("found {0}, but needs {1}", *(shape_text(shape_of(x)) for x in (value, true))))
    if any(isinstance(true, kind) != isinstance(value, kind) for kind in (str, bool)) or (
        type(true) is int and not (is_count or type(value) is int)
    ):
        raise refusal(value, Message("a value of the same kind as the true one, {0}", true))
    return int(value) if is_count else value  # type: ignore[arg-type]
