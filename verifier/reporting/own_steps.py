"""A step that a case defines, in a worked solution. Earlier steps go in by their values, and a short sum is a table."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import zip_longest

from verifier.exact import Real, Undecided, Undefined, Value, is_vector
from verifier.exact.numbers.digits import is_long
from verifier.expressions import Node, evaluate, expression_of, plain
from verifier.expressions.arithmetic import flattened
from verifier.expressions.forms import Axis
from verifier.expressions.terms import aligned
from verifier.expressions.tree import operation
from verifier.reporting.authored import line_of
from verifier.reporting.book_formulas import BookFormulas
from verifier.reporting.document import Block, Line, Math, TableBlock, Working
from verifier.reporting.typesetting import MOST_ENTRIES, Typesetter, equation
from verifier.reporting.values import Solved
from verifier.reporting.workings import reasons, unsolved_lines
from verifier.worksheet.problem import AnyProblem
from verifier.worksheet.quantities import labels_of

# The most columns of values in the table of a step.
_MOST_COLUMNS = 5
_HANDY_BITS = 32
"""A fraction of more than about ten digits is hard to size up at a glance."""


class OwnStep:
    """Writes one step. If the case has symbols, `sheet` holds sample numbers for them, and only its shapes are used."""

    def __init__(self, sheet: AnyProblem, name: str, solved: Solved, setter: Typesetter, *, has_symbols: bool) -> None:
        step = sheet.steps[name]
        assert step.trees is not None
        self.solved, self.setter, self.has_symbols, self.book = solved, setter, has_symbols, BookFormulas(sheet, name)
        self.symbol, self.formula = step.trees.symbol, step.trees.as_typed.bare
        self.title: Line = [*line_of(step.doc, setter.words), *setter.name(solved.name)] if step.doc else []
        self._is_rounded = False

    def blocks(self) -> Iterator[Block]:
        book, formula = self.book, self.formula
        axis = book.form(formula).axes[0] if book.is_entrywise(formula) else None
        left = Node("indexed", (self.symbol, book.index(axis))) if axis else self.symbol
        sides = [left, book.entry(formula, axis) if axis else book.whole(formula)]
        if unsolved := unsolved_lines(self.solved, [equation(*sides)], self.setter):
            yield self._working(unsolved)
            return
        try:
            yield from list(self._worked(sides, axis))
        except Undecided as obstacle:  # Its digits, or the numbers that go into it, cannot be written out.
            yield self._working([[equation(*sides)], [self.setter.words("Not decided: {0}.", obstacle)]])

    def _worked(self, in_symbols: list[Node], axis: Axis | None) -> Iterator[Block]:
        value, left = self.solved.value, in_symbols[0]
        sides = in_symbols if self.has_symbols else [*in_symbols, *self._substitutions(axis)]
        table = self._table(self.formula, left) if axis and not self.has_symbols else None
        if table := table or self._by_label(value):
            yield from (self._working([[_without_repeats(sides)]]), table)
        elif axis:
            yield self._working([[_without_repeats(sides)], self.setter.stated(self.symbol, value)])
        elif self.setter.is_mathematical(value):
            yield self._working([[_without_repeats([*sides, *self.setter.result(value)])]])
        else:
            yield self._working([[_without_repeats(sides), " = ", *self.setter.line(value)]])
        for series in () if self.has_symbols else self._entrywise_series(self.formula):
            if table := self._table(series.children[0], None, foot=series):
                yield table

    def _working(self, lines: Sequence[Line]) -> Working:
        return Working(
            self.title, [line for line in (*lines, *reasons(self.solved, self.setter.words)) if line], self.solved.name
        )

    def _by_label(self, value: Value) -> TableBlock | None:
        """Results by group, like any that have labels of their own, make a table if they fit one."""
        if not (is_vector(value) and (quantity := self.solved.quantity) and quantity.is_labelled):
            return None
        rows, *columns = map(labels_of, quantity.form.axes)
        if len(rows) > 2 * MOST_ENTRIES or len(columns) > 1 or (columns and len(columns[0]) > _MOST_COLUMNS):
            return None
        heads: list[Line] = [[label] for label in columns[0]] if columns else [[Math(self.symbol)]]
        cells = zip(*map(self._cells, zip(*value, strict=True) if columns else [value]), strict=True)
        return TableBlock([[[], *heads], *([[label], *row] for label, row in zip(rows, cells, strict=True))])

    def _entrywise_series(self, node: Node) -> Iterator[Node]:
        """The sums, means and products that do arithmetic on each entry, the innermost first."""
        for child in node.children:
            yield from self._entrywise_series(child)
        if self.book.is_series(node) and self.book.is_entrywise(node.children[0]):
            yield node

    def _substitutions(self, axis: Axis | None) -> Iterator[Node]:
        """The formula with its numbers put in: first with each short sum written out, and then with its value."""
        for numbers in (self._written_out, self._number):
            self._is_rounded = False
            side = self.book.entry(self.formula, axis, numbers) if axis else self.book.whole(self.formula, numbers)
            if (
                not any(part.kind == "series" for part in side.walk())
                or numbers == self._number
                or not self.book.is_series(self.formula)
            ):
                yield Node("rounded", (side,)) if self._is_rounded else side

    def _written_out(self, node: Node) -> Node | None:
        if node.kind == "call" and self.book.is_series(node) and not self.book.is_entrywise(node.children[0]):
            entries = self.book.value(node.children[0])
            if is_vector(entries) and 1 < len(entries) <= MOST_ENTRIES and all(map(_is_number, entries)):
                whole = operation("*" if node.text == "prod" else "+", *map(self._digits, entries))
                return operation("/", whole, expression_of(len(entries))) if node.text == "mean" else whole
        return self._number(node)

    def _number(self, node: Node) -> Node | None:
        """The value to show for a name, or for a part that takes a vector to a number. The whole formula gets none."""
        takes_a_vector = any(self.book.form(child).axes for child in node.children)
        is_constant = node.kind == "name" and self.book.symbol(node) is node and node.name in ("pi", "e")
        if is_constant or node is self.formula or not (node.kind == "name" or takes_a_vector):
            return None
        return self._digits(value) if _is_number(value := self.book.value(node)) else None

    def _digits(self, value: Value) -> Node:
        number = replace(self.setter, full=False).tree(value)
        self._is_rounded |= number.kind == "rounded"
        return number.children[0] if number.kind == "rounded" else number

    def _table(self, body: Node, title: Node | None, foot: Node | None = None) -> TableBlock | None:
        """A row for each entry: what goes in, and what comes out."""
        book, (axis,) = self.book, self.book.form(body).axes
        if not 1 < (axis.length or 0) <= MOST_ENTRIES:
            return None
        index = book.index(axis)
        operands = {
            plain(head): vector
            for vector in book.vectors_in(body)
            if plain(head := book.entry(vector, axis)) != plain(index)
        }
        columns = [*list(operands.values())[: _MOST_COLUMNS - 1], body]
        values = [evaluate(aligned(book.term(column), book.form(body))) for column in columns]
        if not all(map(is_vector, values)):
            return None
        heads = [index, *(book.entry(column, axis) for column in columns[:-1]), title or book.entry(body, axis)]
        *inputs, results = (list(flattened(column)) for column in values)
        cells = [*map(self._cells, inputs), self._cells([*results, *([book.value(foot)] if foot else [])])]
        labels: list[Line] = [[label] for label in labels_of(axis)]
        if foot:
            words = self.setter.words
            labels.append([{"sum": words("Sum"), "mean": words("Mean"), "prod": words("Product")}[foot.text]])
        return TableBlock([[[Math(head)] for head in heads], *zip_longest(labels, *cells, fillvalue=[])])

    def _cells(self, column: Sequence[Value]) -> list[Line]:
        """A column is all in fractions or all in decimals."""
        most_bits = _HANDY_BITS // 2 if self.setter.decimals else _HANDY_BITS
        if not any(is_long(value, most_bits) for value in column):
            return list(map(self.setter.line, column))
        return [[Math(self.setter.in_decimals(x))] if _is_number(x) else self.setter.line(x) for x in column]


def _is_number(value: Value) -> bool:
    return isinstance(value, int | Fraction | Real) and not isinstance(value, bool | Undefined)


def _without_repeats(sides: Sequence[Node]) -> Math:
    """Once a side is rounded, an exact one that follows it is only about equal to it."""
    kept = list({plain(side): side for side in sides}.values())
    for i in range(1, len(kept) - 1):
        if kept[i].kind == "rounded" and kept[i + 1].kind != "rounded":
            kept[i + 1] = replace(kept[i], children=(kept[i + 1],))
            break
    return equation(*kept)
