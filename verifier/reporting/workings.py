"""One step of a worked solution: its formula, the numbers substituted, and the result."""

import re
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction

from verifier.exact import Infinity, Interval, Matrix, Real, Undefined, Value, is_vector, scalars_of
from verifier.exact.numbers.digits import is_long
from verifier.explaining.language import Words
from verifier.expressions import Node, plain, value_text
from verifier.expressions.printers import notation
from verifier.messages import Message
from verifier.reporting.document import Code, Line, Math, Strong, Working
from verifier.reporting.tracing import Trace, trace, working_of
from verifier.reporting.typesetting import Typesetter, equation
from verifier.reporting.values import Solved
from verifier.worksheet import Inputs, Worksheet
from verifier.worksheet.symbols import of_entry, of_the_whole, own_symbol

_WIDEST_MATRIX = 4
"""A matrix with more columns is shown without the arithmetic of its entries."""
_LINE_CHARACTERS = 110
"""The workings of a vector's entries share one line if together they are shorter than this."""
_VECTOR_CHARACTERS = 40
"""A vector with a longer text is given entry by entry."""


class StepWriter:
    """Writes one step. If the case has symbols, `sheet` holds sample numbers, which only show the step's route."""

    def __init__(self, sheet: Worksheet, name: str, solved: Solved, setter: Typesetter, *, has_symbols: bool) -> None:
        self.solved, self.setter, self.words, self.doc = solved, setter, setter.words, sheet.steps[name].doc
        self.run = Trace(setter.places)
        self.is_given = False
        latex = sheet.formula_of(name)
        self.symbol = own_symbol(latex)
        if latex and solved.branches and sheet.is_defined(name):
            run = trace(sheet, name, setter.places)
            if not working_of(run.value) and any(source is sheet.evaluate(name) for source in run.read.values()):
                latex = of_the_whole(self.symbol) if sheet.axes_of(name) else self.symbol  # it was taken over as it is
                given: Inputs | None = getattr(sheet, "given", None)  # A part of a problem may have no inputs.
                self.is_given = given is not None and any(sheet.evaluate(name) is v for v in given.known.values())
            if not has_symbols:
                self.run = run
        self.formula = [notation(latex)] if latex else []
        self.formula_line = [equation(*self.formula)] if self.formula else []

    @property
    def is_bare(self) -> bool:
        """Whether the step has nothing to show but its value."""
        return (
            not (self.formula and re.search("[=<>≤≥]| [-+/] ", plain(self.formula[-1])))
            and not reasons(self.solved, self.words)
            and not any(map(working_of, scalars_of(self.run.value)))
        )

    def working(self) -> Working:
        title: Line = [self.words(self.doc), *self.setter.name(self.solved.name)] if self.doc else []
        return Working(
            title, [line for line in (*self._lines(), *reasons(self.solved, self.words)) if line], self.solved.name
        )

    def _lines(self) -> Iterable[Line]:
        is_only_a_symbol = self.formula == [notation(self.symbol)] and isinstance(self.solved.value, Undefined)
        unsolved = unsolved_lines(self.solved, [] if is_only_a_symbol else self.formula_line, self.setter)
        return unsolved or self._calculation(self.solved.value)

    def _calculation(self, value: Value) -> Iterator[Line]:
        setter, traced = self.setter, self.run.value
        if not setter.is_mathematical(value):
            yield from (self.formula_line, setter.line(value), self._sources(value))
            return
        is_substituted = any(map(working_of, scalars_of(traced)))
        if not is_vector(value):
            yield [equation(*self.formula, *self._worked(traced, value))]
        elif isinstance(value, Matrix) and is_substituted and value.width <= _WIDEST_MATRIX:
            rows = (Node("vector", tuple(working_of(e) or setter.tree(e) for e in row), "[") for row in traced)
            yield from (self.formula_line, [equation(Node("vector", tuple(rows), "["), setter.tree(value))])
        elif isinstance(value, Interval):
            ends = [working_of(end) or setter.tree(exact) for end, exact in zip(traced or value, value, strict=True)]
            substituted = [Node("vector", tuple(ends), "[")] if is_substituted else []
            yield [equation(*self.formula, *substituted, *setter.result(value))]
        elif not isinstance(value, Matrix) and (is_substituted or _is_unwieldy(value)):
            yield self.formula_line if " = " in "".join(map(plain, self.formula)) else []
            entries = [self._entry(i, None if traced is None else traced[i], entry) for i, entry in enumerate(value)]
            length = sum(len(plain(span.tree)) for line in entries for span in line if isinstance(span, Math))
            is_short = length < _LINE_CHARACTERS
            yield from [[span for line in entries for span in (",\u2003", *line)][1:]] if is_short else entries
        else:
            whole = [notation(of_the_whole(self.symbol))] if self.formula == [notation(self.symbol)] else self.formula
            yield [equation(*whole, *setter.result(value))]
        if not is_substituted:
            yield self._sources(value)

    def _entry(self, position: int, traced: object, value: Value) -> Line:
        label = self.solved.quantity.labels[position] if self.solved.quantity else str(position + 1)
        if symbol := of_entry(self.symbol, label):
            return [equation(notation(symbol), *self._worked(traced, value))]
        return [self.words("For {0}: ", label), equation(*self._worked(traced, value))]

    def _worked(self, traced: object, value: Value) -> list[Node]:
        working, result = working_of(traced), self.setter.result(value, is_entry=is_vector(self.solved.value))
        return [working, *result] if working and plain(working) not in map(plain, result) else result

    def _sources(self, value: Value) -> Line:
        """Where a step has no arithmetic to write out, the values that went into it, by name."""
        spans: list[str | Math | Code | Strong] = []
        for name, source in self.run.read.items() if self.setter.names else ():
            if not (is_vector(source) or isinstance(source, int | Fraction | Real)):
                continue
            if self.setter.is_mathematical(source) and value_text(source) != value_text(value, most=20):
                spans += [", " if spans else self.words("from "), Code(name), " " if is_long(source) else " = "]
                spans += self.setter.line(source)
        return spans


def unsolved_lines(solved: Solved, formula: Line, setter: Typesetter) -> list[Line]:
    """The lines of a step that is undecided, piecewise or undefined. Any other step gets none."""
    if not solved.branches:
        return [formula, [setter.words("Not decided: {0}.", solved.obstacle)]]
    if solved.branches[0].conditions:
        cases = (
            [*setter.line(b.value), setter.words(" if "), *setter.condition(b.conditions)] for b in solved.branches
        )
        return [formula, *cases]
    return [formula] if isinstance(solved.value, Undefined) else []


def reasons(solved: Solved, words: Words) -> list[Line]:
    found = []
    for branch in solved.branches:
        for entry in branch.value if isinstance(branch.value, tuple) else [branch.value]:
            if isinstance(entry, Undefined):
                found.append(words("Undefined, because {0}.", entry))
            elif isinstance(entry, Infinity) and entry.reason:
                found.append(words("Infinite, because {0}.", Message(entry.reason)))
    return [[reason] for reason in dict.fromkeys(found)]


def _is_unwieldy(vector: Sequence[Value]) -> bool:
    has_large_entries = is_vector(vector[0]) or any(map(is_long, vector))
    return len(vector) == 1 or has_large_entries or len(value_text(vector)) > _VECTOR_CHARACTERS
