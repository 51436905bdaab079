"""One step of a worked solution: its formula, the numbers substituted, and the result."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from verifier.exact.extended import Infinity, Undefined
from verifier.exact.matrices import Matrix
from verifier.exact.reals import Real
from verifier.exact.text import is_long, is_vector, scalars_of, value_text
from verifier.reporting.document import Code, Line, Math, Strong, Working
from verifier.reporting.notation import to_plain
from verifier.reporting.tracing import Trace, trace, working_of
from verifier.reporting.typesetting import Typesetter, equation, math
from verifier.reporting.values import Solved
from verifier.worksheet import Worksheet


class StepWriter:
    """`sheet` has numbers for any symbols, so with symbols it serves only to show which way the step goes."""

    def __init__(self, sheet: Worksheet, name: str, solved: Solved, setter: Typesetter, *, has_symbols: bool) -> None:
        self.solved, self.setter, self.words, self.doc = solved, setter, setter.words, sheet.steps[name].doc
        latex, self.run = sheet.formula_of(name), Trace(setter.decimals)
        if latex and solved.branches and sheet.is_defined(name):
            run = trace(sheet, name, decimals=setter.decimals)
            if not working_of(run.value) and any(source is sheet.evaluate(name) for source in run.read.values()):
                latex = latex.split(" = ")[0]  # it was given, or taken over as it is
            self.run = self.run if has_symbols else run
        self.formula = [Math(latex, to_plain(latex))] if latex else []

    def working(self) -> Working:
        title: Line = [Strong(self.words(self.doc)), " ", Code(self.solved.name)]
        return Working(title, [line for line in (*self._lines(), *self._reasons()) if line])

    def _lines(self) -> Iterator[Line]:
        branches, setter = self.solved.branches, self.setter
        if not branches:
            yield from (self.formula, [self.words("Not decided: {0}.", self.solved.obstacle)])
        elif branches[0].condition:
            yield self.formula
            yield from ([*setter.line(b.value), self.words(" if "), *setter.condition(b.condition)] for b in branches)
        elif isinstance(branches[0].value, Undefined):
            yield self.formula
        else:
            yield from self._calculation(branches[0].value)

    def _calculation(self, value: Any) -> Iterator[Line]:
        setter, traced = self.setter, self.run.value
        if not setter.is_mathematical(value):
            yield from (self.formula, setter.line(value), self._sources(value))
            return
        is_substituted = any(map(working_of, scalars_of(traced)))
        if not is_vector(value):
            yield [equation(*self.formula, *self._worked(traced, value))]
        elif isinstance(value, Matrix) and is_substituted and value.width <= 4:
            rows = ", ".join(f"[{', '.join(working_of(e) or setter.text(e) for e in row)}]" for row in traced)
            yield from (self.formula, [equation(math(f"[{rows}]"), math(setter.text(value)))])
        elif not isinstance(value, Matrix) and (is_substituted or _is_unwieldy(value)):
            yield self.formula
            for i, entry in enumerate(value):
                yield [*self._label(i, len(value)), equation(*self._worked(traced and traced[i], entry))]
        else:
            yield [equation(*self.formula, math(setter.text(value)))]
        if not is_substituted:
            yield self._sources(value)

    def _label(self, position: int, count: int) -> list[str]:
        """The two ends of an interval need none."""
        quantity = self.solved.quantity
        return [quantity.labels[position], self.words(": ")] if quantity and (quantity.axes or count > 2) else []

    def _worked(self, traced: Any, value: Any) -> list[Math]:
        working, result = working_of(traced), self.setter.result(value)
        return [math(working), *result] if working and working not in (part.plain for part in result) else result

    def _sources(self, value: Any) -> Line:
        """Where a step has no arithmetic to write out, the values that went into it."""
        spans: list[Any] = []
        for name, source in self.run.read.items():
            is_numeric = is_vector(source) or isinstance(source, int | Fraction | Real)
            if is_numeric and self.setter.is_mathematical(source) and value_text(source) != value_text(value, most=20):
                spans += [", " if spans else self.words("from "), Code(name), " " if is_long(source) else " = "]
                spans += self.setter.line(source)
        return spans

    def _reasons(self) -> list[Line]:
        reasons = []
        for branch in self.solved.branches:
            for entry in branch.value if isinstance(branch.value, tuple) else [branch.value]:
                if isinstance(entry, Undefined):
                    reasons.append(self.words("Undefined, because {0}.", self.words(entry.reason, *entry.details)))
                elif isinstance(entry, Infinity) and entry.reason:
                    reasons.append(self.words("Infinite, because {0}.", self.words(entry.reason)))
        return [[reason] for reason in dict.fromkeys(reasons)]


def _is_unwieldy(vector: Sequence[Any]) -> bool:
    return len(vector) == 1 or is_vector(vector[0]) or any(map(is_long, vector)) or len(value_text(vector)) > 40
