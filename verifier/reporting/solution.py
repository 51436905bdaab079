"""The worked solution of a case: the problem, the answers, and the steps that lead to them."""

from collections.abc import Iterator, Sequence
from typing import Any, cast

from verifier.checking.domain import Domain
from verifier.exact import Undecided
from verifier.explaining.diagnosis import lesson
from verifier.explaining.language import Words
from verifier.expressions import value_text
from verifier.reading.cases import Case
from verifier.reading.placeholders import has_decimals
from verifier.reporting.answers import COLUMNS, Answers, row_title
from verifier.reporting.authored import line_of
from verifier.reporting.document import Block, Bullets, Heading, Line, Paragraph, TableBlock, Working
from verifier.reporting.figures import pictures
from verifier.reporting.givens import flow_text, inputs_in_use, notation_blocks, problem_blocks
from verifier.reporting.own_steps import OwnStep
from verifier.reporting.relevance import Relevance
from verifier.reporting.showing import shown_inputs
from verifier.reporting.typesetting import Typesetter, without_stop
from verifier.reporting.values import Solved, solve
from verifier.reporting.workings import StepWriter
from verifier.values.errors import Address
from verifier.worksheet import Worksheet
from verifier.worksheet.names import children, name_at, step_name
from verifier.worksheet.problem import AnyProblem
from verifier.worksheet.sheet import Step

_MOST_CHILDREN = 30
"""The most folds or other worksheets of a family that are tabulated, unless everything is asked for."""
_SEARCHED_BYTES = 100_000
"""How much of the inputs, and of each table, is searched for a decimal."""
Named = tuple[str, Worksheet]


def typesetter(domain: Domain, words: Words, *, full: bool = False, names: bool = False) -> Typesetter:
    """A case that is written in decimals gets decimals back."""
    case = domain.case
    typed = [flow_text(dict(case.typed_inputs)).encode(), *case.tree.place.source.tables.values()]
    is_decimal = any(has_decimals(text[:_SEARCHED_BYTES].decode(errors="ignore")) for text in typed)
    return Typesetter(words, is_decimal, full, names, case.precision.in_class().places or 0)


def title_of(case: Case, words: Words) -> Line:
    return line_of(case.title, words) if case.title else [without_stop(words(case.kind.__doc__ or ""))]


class Solution:
    def __init__(
        self, domain: Domain, words: Words, *, full: bool = False, everything: bool = False, names: bool = False
    ) -> None:
        self.domain, self.case, self.sheet, self.words = domain, domain.case, domain.reference.sheet, words
        self.setter = typesetter(domain, words, full=full, names=names)
        self.answers, self.relevance = Answers(domain, self.setter), Relevance(domain, everything=everything)
        self._figures = [] if self.case.ranges else list(pictures(self.sheet, words))

    def blocks(self) -> Iterator[Block]:
        words = self.words
        yield Heading(1, title_of(self.case, words))
        answers = list(self.answers.blocks())
        steps = list(self._sheet_blocks("", self.sheet))  # before the problem, since they show which defaults matter
        steps += self._mistakes()
        yield Heading(2, [words("Problem")])
        shown = shown_inputs(self.case, [words.language])
        yield from problem_blocks(
            self.domain, self.setter, [name for name in inputs_in_use(self.sheet.given) if name not in shown]
        )
        yield from notation_blocks(self.domain, self.setter)
        if answers:
            yield from (Heading(2, [words("Answers")]), *answers)
        if steps := steps + [p for p in self._figures if self.relevance.is_everything or not p.steps]:
            yield from (Heading(2, [words("Working")]), *steps)
        if assumptions := [*self.case.kind.assumptions, *self.sheet.unseen()]:
            yield Heading(2, [words("What the arithmetic cannot check")])
            yield Bullets([[words(assumption)] for assumption in assumptions])

    def _mistakes(self) -> Iterator[Block]:
        """For each mistake that the case asks about, the steps that it changes on the way to what is asked."""
        asked: dict[str, list[Solved]] = {}
        for solved in self.answers.solved if not self.case.ranges else ():
            if (quantity := solved.quantity) and quantity.is_step and (mistake := quantity.sheet.run.mistake):
                asked.setdefault(mistake, []).append(solved)
        for mistake, answers in asked.items():
            yield Heading(3, [self.words("With a mistake")])
            yield Paragraph(line_of(lesson(self.case.kind, mistake, self.sheet), self.words))
            sheet = self.sheet.mistake[mistake]
            needed = {path for solved in answers if solved.quantity for path in solved.quantity.steps_read}
            for path in sorted(needed & sheet.run.finished.keys(), key=sheet.run.finished.__getitem__):
                yield from self._mistaken_step(sheet.run.sheets[path[:-1]], path, f"mistake[{mistake}]")

    def _mistaken_step(self, sheet: Worksheet, path: Address, prefix: str) -> Iterator[Block]:
        step, name = sheet.steps[str(path[-1])], name_at(sheet.run.sheets[()], path)
        if step.hidden or step.child_type:
            return
        mistaken, true = solve(self.domain, f"{prefix}.{name}"), solve(self.domain, name)
        if not mistaken or (true and value_text(true.value) == value_text(mistaken.value)):
            return
        if sheet.works_from(step.name):  # Its formula is what the mistake departs from.
            yield Working(line_of(step.doc, self.words), [self.answers.value(mistaken)], mistaken.name)
        else:
            yield from self._working(sheet, step, mistaken)

    def _shown_steps(self, sheet: Worksheet) -> Iterator[Step[Any]]:
        return (step for name, step in sheet.steps.items() if not step.hidden and self.relevance.wants(sheet, name))

    def _sheet_blocks(self, prefix: str, sheet: Worksheet) -> Iterator[Block]:
        """The working of one worksheet, in which each step stands after the steps that it reads."""
        parts: dict[str, list[Block]] = {}
        for step in self._shown_steps(sheet):
            if step.child_type:
                members = [m for m in children(sheet, prefix, step.name) if self.relevance.wants_within(m[1])]
                parts[step.name] = list(self._group(step, members))
            elif solved := solve(self.domain, step_name(sheet, prefix, step.name)):
                parts[step.name] = self._working(sheet, step, solved)
        order = [name for name in self._in_order(sheet, list(parts)) if parts[name]]
        in_section = False
        for name in order:
            if in_section and not isinstance(parts[name][0], Heading):
                yield Heading(3, [self.words("Putting these together")])
            in_section = not prefix and any(isinstance(block, Heading) for block in parts[name])
            figures = [
                p for p in self._figures if not prefix and next((s for s in p.steps if s in order), None) == name
            ]
            self._figures = [picture for picture in self._figures if picture not in figures]
            yield from [*figures, *parts[name]] if sheet.steps[name].by and in_section else [*parts[name], *figures]

    def _in_order(self, sheet: Worksheet, names: list[str]) -> list[str]:
        """The names, sorted so that each step comes after the steps of this worksheet that it reads."""
        depth, reads = len(sheet.path), sheet.run.reads
        sources: dict[str, set[str]] = {}
        for path in reads if names else ():
            if path[:depth] == sheet.path and len(path) > depth:
                steps_read = (read[depth] for read in reads[path] if read[:depth] == sheet.path and len(read) > depth)
                sources.setdefault(str(path[depth]), set()).update(map(str, steps_read))
        order: dict[str, None] = {}

        def visit(name: str, open_steps: frozenset[str]) -> None:
            for source in (s for s in sheet.steps if s in sources.get(name, ()) and s not in open_steps):
                if source not in order:
                    visit(source, open_steps | {source})
            order[name] = None

        def rank(name: str) -> int:
            """The problem's steps come first, and then the case's definitions in the order of their computation."""
            return sheet.run.finished.get((*sheet.path, name), 0) if sheet.steps[name].trees else -1

        for name in sorted(names, key=rank):
            visit(name, frozenset([name]))
        return [name for name in order if name in names]

    def _group(self, step: Step[Any], members: list[Named]) -> Iterator[Block]:
        """One worksheet is a section. Of several, the first is worked and the rest are a table."""
        title = without_stop(self.words(step.doc))
        if members and len(step.by) < 2:
            (name, first), *members = members
            if blocks := list(self._sheet_blocks(name, first)):
                heading = [f"{title} {first.path[-1]}" if step.by else title, *self.setter.name(name)]
                is_nested = len(first.path) > (2 if step.by else 1)
                yield Heading(4 if is_nested else 3, heading)
                yield from blocks
        shown = members if self.setter.full else members[:_MOST_CHILDREN]
        grids = [self._side_by_side(shown[i : i + COLUMNS], title, len(step.by)) for i in range(0, len(shown), COLUMNS)]
        if grids := [grid for grid in grids if len(grid.rows) > 1]:
            yield (
                Heading(3, [self.words("The others, in the same way")])
                if len(step.by) == 1
                else Paragraph([self.words(step.doc)])
            )
            yield from grids
            if len(shown) < len(members):
                yield Paragraph([self.words("and {0} more", len(members) - len(shown))])

    def _side_by_side(self, members: Sequence[Named], title: str, depth: int) -> TableBlock:
        labels = ([", ".join(map(str, sheet.path[-depth:]))] for _, sheet in members)
        rows: list[list[Line]] = [[[title if depth == 1 else ""], *labels]]
        for step in self._shown_steps(members[0][1]):
            is_new = any((*sheet.path, step.name) not in self.answers.tabulated for _, sheet in members)
            found = (
                [] if step.child_type else [solve(self.domain, step_name(s, name, step.name)) for name, s in members]
            )
            if is_new and (known := list(filter(None, found))):
                rows.append(
                    [row_title(known[0], self.setter), *(self.setter.line(s.value) if s else [] for s in found)]
                )
        return TableBlock(rows)

    def _working(self, sheet: Worksheet, step: Step[Any], solved: Solved) -> list[Block]:
        """A step that only repeats an input or an answer is left out, unless it says why."""
        has_symbols = bool(self.case.ranges)
        try:
            if step.trees:
                return list(
                    OwnStep(cast(AnyProblem, sheet), step.name, solved, self.setter, has_symbols=has_symbols).blocks()
                )
            writer = StepWriter(sheet, step.name, solved, self.setter, has_symbols=has_symbols)
            is_answered = (*sheet.path, step.name) in self.relevance.asked and len(sheet.path) < 2
            is_repeated = not self.relevance.is_everything and (writer.is_given or (is_answered and writer.is_bare))
            return [] if is_repeated else [writer.working()]
        except Undecided as obstacle:  # Its digits, or the numbers that go into it, cannot be written out.
            title = self.words(step.doc) or solved.name
            return [Working([title], [[self.words("Not decided: {0}.", obstacle)]], solved.name)]
