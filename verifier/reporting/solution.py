"""The worked solution of a case: each step with its formula, the numbers substituted, and the result."""

import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from verifier.checking.closed_forms import Branch
from verifier.checking.domain import Domain
from verifier.exact.extended import Infinity, Undefined
from verifier.exact.matrices import Matrix
from verifier.exact.reals import Real
from verifier.exact.text import is_long, is_vector, value_text
from verifier.reporting.document import Block, Bullets, Code, Grid, Heading, Line, Math, Paragraph, Strong, Working
from verifier.reporting.figures import pictures
from verifier.reporting.givens import flow_text, given_blocks
from verifier.reporting.language import Words
from verifier.reporting.notation import to_plain
from verifier.reporting.tracing import Trace, trace, working_of
from verifier.reporting.typesetting import Typesetter, equation, math
from verifier.reporting.values import Solved, solve
from verifier.worksheet import Worksheet
from verifier.worksheet.names import children, step_name
from verifier.worksheet.sheet import Step

_COLUMNS, _MOST_CHILDREN = 5, 30
Named = tuple[str, Worksheet]


class Solution:
    def __init__(self, domain: Domain, words: Words, *, full: bool = False) -> None:
        self.domain, self.case, self.sheet, self.words = domain, domain.case, domain.reference.sheet, words
        self.setter = Typesetter(words, bool(re.search(r"\d\.\d|\d%", flow_text(self.case.given))), full)
        self._claimed = " ".join(claim.name for claim in self.case.claims)

    def blocks(self) -> Iterator[Block]:
        words, kind = self.words, self.case.kind
        yield Heading(1, [self.case.title or words(kind.__doc__ or "").rstrip(".。")])
        steps = list(self._sheet_blocks("", self.sheet))  # first, since they show which defaults matter
        yield from given_blocks(self.domain, self.setter)
        yield Heading(2, [words("Solution")])
        if kind.notation:
            yield Paragraph(words.with_math(kind.notation))
        yield from steps
        if not self.case.ranges:
            yield from pictures(self.sheet, words)
        yield Heading(2, [words("What the arithmetic cannot check")])
        yield Bullets([[words(assumption)] for assumption in kind.assumptions])

    def _shown_steps(self, prefix: str, sheet: Worksheet) -> Iterator[Step[Any]]:
        for name, step in sheet.steps.items():
            if not step.hidden and (
                step_name(sheet, prefix, name) in self._claimed or not sheet.is_beside_the_point(name)
            ):
                yield step

    def _sheet_blocks(self, prefix: str, sheet: Worksheet) -> Iterator[Block]:
        """The steps in the order they were needed. A group of worksheets stands where its first step does."""
        parts: list[tuple[int, Step[Any], list[Block]]] = []
        for step in self._shown_steps(prefix, sheet):
            if step.child_type:
                blocks = list(self._group(step, list(children(sheet, prefix, step.name))))
            else:
                solved = solve(self.domain, step_name(sheet, prefix, step.name))
                blocks = [self._working(sheet, step, solved)] if solved else []
            finished = sheet.run.finished
            parts += [(finished.get((*sheet.path, step.name), len(finished)), step, blocks)] * bool(blocks)
        in_section = False
        for _, step, blocks in sorted(parts, key=lambda part: part[0]):
            if in_section and not step.child_type:
                yield Heading(3, [self.words("Putting these together")])
            in_section = any(isinstance(block, Heading) for block in blocks)
            yield from blocks

    def _group(self, step: Step[Any], members: list[Named]) -> Iterator[Block]:
        """One worksheet is a section. Several are a table, and sections too if they are few and not nested."""
        title = self.words(step.doc)
        if step.by and members:
            yield from self._family(title, members, len(step.by))
        elif members and (blocks := list(self._sheet_blocks(*members[0]))):
            yield from [Heading(3, [title.rstrip(".。"), " (", Code(members[0][0]), ")"]), *blocks]

    def _family(self, title: str, members: list[Named], depth: int) -> Iterator[Block]:
        if depth == 1 and len(members) <= _COLUMNS:
            for name, sheet in members:
                yield Heading(3, [title.rstrip(".。"), f" {sheet.path[-1]}"])
                yield from self._sheet_blocks(name, sheet)
        yield Heading(3, [self.words("Side by side")]) if depth == 1 else Paragraph([Strong(title)])
        shown = members if self.setter.full else members[:_MOST_CHILDREN]
        for start in range(0, len(shown), _COLUMNS):
            yield self._side_by_side(shown[start : start + _COLUMNS], title.rstrip(".。") * (depth == 1), depth)
        if len(shown) < len(members):
            yield Paragraph([self.words("and {0} more", len(members) - len(shown))])

    def _side_by_side(self, members: Sequence[Named], corner: str, depth: int) -> Grid:
        rows: list[list[Line]] = [[[corner], *([", ".join(map(str, sheet.path[-depth:]))] for _, sheet in members)]]
        for step in self._shown_steps(*members[0]):
            if not step.child_type:
                found = [solve(self.domain, step_name(sheet, name, step.name)) for name, sheet in members]
                cells = [self.setter.line(solved.value) for solved in found if solved]
                rows += [[[self.words(step.name.replace("_", " "))], *cells]] * bool(cells)
        return Grid(rows)

    def _working(self, sheet: Worksheet, step: Step[Any], solved: Solved) -> Working:
        title: Line = [Strong(self.words(step.doc)), " ", Code(solved.name)]
        latex = sheet.formula_of(step.name)
        formula = [Math(latex, to_plain(latex))] * bool(latex)
        if not solved.branches:
            return Working(title, [*[formula] * bool(formula), [self.words("Not decided: {0}.", solved.obstacle)]])
        values = [branch.value for branch in solved.branches]
        is_traceable = formula and sheet.is_defined(step.name)
        run = trace(sheet, step.name, decimals=self.setter.decimals) if is_traceable else Trace(False)
        if is_traceable and any(source is sheet.evaluate(step.name) for source in run.read.values()):
            left = latex if working_of(run.value) else latex.split(" = ")[0]  # it was given, or taken over as it is
            formula = [Math(left, to_plain(left))]
        if solved.branches[0].condition:
            lines: list[Line] = [*[formula] * bool(formula), *map(self._branch, solved.branches)]
        elif isinstance(values[0], Undefined):
            lines = [formula] * bool(formula)
        else:
            lines = list(self._calculation(formula, solved, Trace(False) if self.case.ranges else run))
        return Working(title, [*lines, *self._reasons(values)])

    def _branch(self, branch: Branch) -> Line:
        return [*self.setter.line(branch.value), self.words(" if "), *self.setter.condition(branch.condition)]

    def _calculation(self, formula: list[Math], solved: Solved, run: Trace) -> Iterator[Line]:
        value, setter = solved.branches[0].value, self.setter
        is_substituted = any(map(working_of, _scalars(run.value)))
        if not setter.is_mathematical(value):
            yield from [*[formula] * bool(formula), setter.line(value)]
        elif not is_vector(value):
            yield [equation(*formula, *self._worked(run.value, setter.result(value)))]
        elif isinstance(value, Matrix) and is_substituted and value.width <= 4:
            rows = ", ".join(f"[{', '.join(working_of(e) or setter.text(e) for e in row)}]" for row in run.value)
            yield from [formula, [equation(math(f"[{rows}]"), math(setter.text(value)))]]
        elif not isinstance(value, Matrix) and solved.quantity and (is_substituted or _is_unwieldy(value)):
            yield from [formula] * bool(formula)
            for i, entry in enumerate(value):
                label = [solved.quantity.labels[i], self.words(": ")] * (bool(solved.quantity.axes) or len(value) > 2)
                yield [*label, equation(*self._worked(run.value and run.value[i], setter.result(entry)))]
        else:
            yield [equation(*formula, math(setter.text(value)))]
        if not is_substituted:
            yield from self._sources(run, value)

    def _worked(self, traced: Any, result: list[Math]) -> list[Math]:
        working = working_of(traced)
        return [math(working), *result] if working and working not in (part.plain for part in result) else result

    def _sources(self, run: Trace, value: Any) -> Iterator[Line]:
        """Where a step is no arithmetic to write out, the values that went into it."""
        read = {name: v for name, v in run.read.items() if self._is_worth_quoting(v) and v is not value and v != value}
        if read:
            spans = [
                span
                for name, v in read.items()
                for span in (", ", Code(name), " " if is_long(v) else " = ", *self.setter.line(v))
            ]
            yield [self.words("from "), *spans[1:]]

    def _is_worth_quoting(self, value: Any) -> bool:
        return (is_vector(value) or isinstance(value, int | Fraction | Real)) and self.setter.is_mathematical(value)

    def _reasons(self, values: list[Any]) -> Iterator[Line]:
        reasons: dict[str, None] = {}
        for entry in (entry for value in values for entry in (value if isinstance(value, tuple) else [value])):
            if isinstance(entry, Undefined):
                reasons[self.words("Undefined, because {0}.", self.words(entry.reason, *entry.details))] = None
            elif isinstance(entry, Infinity) and entry.reason:
                reasons[self.words("Infinite, because {0}.", self.words(entry.reason))] = None
        yield from ([reason] for reason in reasons)


def _is_unwieldy(vector: Sequence[Any]) -> bool:
    return len(vector) == 1 or is_vector(vector[0]) or any(map(is_long, vector)) or len(value_text(vector)) > 40


def _scalars(value: Any) -> Iterator[Any]:
    if is_vector(value):
        for part in value:
            yield from _scalars(part)
    else:
        yield value
