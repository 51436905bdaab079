"""The answers of a worked solution, before any working."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import groupby

from verifier.checking.decisions import decide
from verifier.checking.domain import Domain
from verifier.exact import Undecided
from verifier.explaining.diagnosis import lesson
from verifier.expressions import Node, Unreadable, parse, plain
from verifier.messages import OwnText
from verifier.reading.cases import Claim
from verifier.reporting.authored import line_of
from verifier.reporting.document import Block, Bullets, Code, Line, Math, Paragraph, Strong, TableBlock
from verifier.reporting.givens import input_symbol
from verifier.reporting.typesetting import Typesetter, without_stop
from verifier.reporting.values import Solved, solve
from verifier.values.errors import Address
from verifier.worksheet import InputError, MissingInput
from verifier.worksheet.formulas import look_up, quantity_of
from verifier.worksheet.names import is_named
from verifier.worksheet.quantities import Quantity
from verifier.worksheet.symbols import symbol_of

COLUMNS = 5
"""How many folds, classes or other members of a family stand side by side in one table."""


class Answers:
    def __init__(self, domain: Domain, setter: Typesetter) -> None:
        self.domain, self.setter, self.words, self.sheet = domain, setter, setter.words, domain.reference.sheet
        stated = (self._solved(claim) for claim in domain.case.claims if not claim.is_bound)
        self.solved = list({solved.name: solved for solved in stated}.values())
        self.tabulated: set[Address] = set()

    def _solved(self, claim: Claim) -> Solved:
        try:
            return solve(self.domain, claim.name) or Solved(claim.name, [], look_up(self.sheet, claim.name))
        except MissingInput as error:
            return Solved(claim.name, [], obstacle=Undecided(error.explanation))
        except InputError as error:
            raise claim.place.error(error.explanation) from None

    def blocks(self) -> Iterator[Block]:
        """A table for each family that is asked about in several members, then the other answers, then the bounds."""
        families: dict[Address, list[Solved]] = {}
        for solved in self.solved:
            if (path := self._owner(solved)) and len(path) == 2 and self.sheet.steps[str(path[0])].by:
                families.setdefault(path[:1], []).append(solved)
        families = {key: family for key, family in families.items() if len(set(map(self._owner, family))) > 1}
        for key, family in families.items():
            yield from self._side_by_side(self.words(self.sheet.steps[str(key[0])].doc), family)
        rest = [
            solved for solved in self.solved if self._owner(solved)[:1] not in families or len(self._owner(solved)) != 2
        ]
        for _, group in groupby(sorted(rest, key=lambda solved: bool(self.context(solved))), self.context):
            answers = list(group)
            if context := self.context(answers[0]):
                yield Paragraph(context)
            yield Bullets(list(map(self._answer, answers)))
        if bounds := [claim for claim in self.domain.case.claims if claim.is_bound]:
            yield Bullets(list(map(self._bound, bounds)))

    def _answer(self, solved: Solved) -> Line:
        """A title that is only the symbol with which the value starts is left out."""
        title, value = self.title(solved), self.value(solved)
        first = value[0].tree.children[:1] if isinstance(value[0], Math) and value[0].tree.kind == "chain" else ()
        is_repeated = (
            len(title) == 1 and isinstance(title[0], Math) and list(map(plain, first)) == [plain(title[0].tree)]
        )
        is_a_question = isinstance(title[-1], str) and title[-1].endswith(("?", "？"))
        return value if is_repeated else [*title, " " if is_a_question else self.words(": "), *value]

    def _owner(self, solved: Solved) -> Address:
        """The path of the worksheet that has this step, such as a fold's. It is empty for any other quantity."""
        quantity = solved.quantity
        return quantity.sheet.path if quantity and quantity.is_step and not quantity.is_mistaken else ()

    def context(self, solved: Solved, *, with_values: bool = True) -> Line:
        """The part of the problem that an answer belongs to. On a sheet, a lesson's values would give answers away."""
        if solved.quantity and (mistake := solved.quantity.sheet.run.mistake):
            sheet = self.sheet if with_values and not self.domain.case.ranges else None
            said = line_of(lesson(type(self.sheet), mistake, sheet), self.words)
            return [Strong(self.words("With a mistake.")), self.words.space, *said]
        path, titles = self._owner(solved), list[str]()
        for length, key in enumerate(path):
            owner = self.sheet.run.sheets.get(path[:length])
            if owner and key in owner.steps:
                titles.append(without_stop(self.words(owner.steps[str(key)].doc)))
            else:
                titles[-1] += f" {key}"
        return [Strong(self.words(": ").join(titles))] if titles else []

    def title(self, solved: Solved) -> Line:
        if (part := self.domain.case.parts.get(solved.name)) and part.prompt:
            return [*line_of(part.prompt.rewritten(without_stop), self.words), *self.setter.name(solved.name)]
        return self._default_title(solved)

    def _default_title(self, solved: Solved) -> Line:
        quantity = solved.quantity
        if quantity and quantity.parts:
            return [*self._default_title(replace(solved, quantity=quantity.parts[0])), self.words(", for each in turn")]
        if not (quantity and quantity.is_step and (doc := quantity.sheet.steps[str(quantity.step_path[-1])].doc)):
            return self._in_symbols(solved.name)
        entry = (
            ""
            if symbol_of(quantity) or quantity.path == quantity.step_path
            else solved.name[solved.name.rindex("[") :].replace("[*]", "")
        )
        title = (
            line_of(doc.rewritten(without_stop), self.words)
            if isinstance(doc, OwnText)
            else [without_stop(self.words(doc), first=True)]
        )
        return [*title, entry and f" {entry}", *self.setter.name(solved.name)]

    def value(self, solved: Solved) -> Line:
        if not solved.branches or solved.branches[0].conditions:
            return [self.words.phrase(solved.obstacle or solved.value)]
        return self.setter.stated(symbol_of(solved.quantity) if solved.quantity else None, solved.value)

    def _side_by_side(self, title: str, members: Sequence[Solved]) -> Iterator[TableBlock]:
        cells = {(self._owner(solved)[-1], solved.name.partition("].")[2]): solved for solved in members}
        self.tabulated |= {solved.quantity.path for solved in members if solved.quantity}
        labels = list(dict.fromkeys(key for key, _ in cells))
        rows = {name: solved for (_, name), solved in cells.items()}
        for start in range(0, len(labels), COLUMNS):
            shown, body = labels[start : start + COLUMNS], list[list[Line]]()
            for name, example in rows.items():
                prefix = example.name.partition("[")[0]
                found = [cells.get((label, name)) or solve(self.domain, f"{prefix}[{label}].{name}") for label in shown]
                self.tabulated |= {solved.quantity.path for solved in found if solved and solved.quantity}
                body.append([row_title(example, self.setter), *(self.setter.line(s.value) if s else [] for s in found)])
            yield TableBlock([[[without_stop(title)], *([str(label)] for label in shown)], *body])

    def _bound(self, claim: Claim) -> Line:
        verdict = decide(claim, self.domain).verdict
        outcome = self.words("holds") if verdict.passes else self.words(verdict.value)
        return [*self._in_symbols(claim.text), self.words(": "), outcome]

    def _in_symbols(self, text: str) -> Line:
        def written(node: Node) -> Node:
            if node.kind == "name" and node.keys and is_named(self.sheet, node.keys[0].text):
                quantity: Quantity = quantity_of(self.sheet, node, node.text)
                is_own = quantity.sheet.run is self.sheet.run and len(quantity.sheet.path) < 2
                return (is_own and (symbol_of(quantity) or input_symbol(self.sheet.given, node.name))) or node
            return replace(node, children=tuple(map(written, node.children)))

        with suppress(Unreadable, InputError, Undecided):
            if not self.setter.names:
                return [Math(written(parse(text)))]
        return [Code(text)]


def row_title(solved: Solved, setter: Typesetter) -> Line:
    """The step's name in words, followed by its symbol if it has one."""
    assert solved.quantity is not None
    name, symbol = str(solved.quantity.step_path[-1]), symbol_of(solved.quantity)
    title = setter.words(name.replace("_", " "))
    return [title, " ", Math(symbol)] if symbol else [title]
