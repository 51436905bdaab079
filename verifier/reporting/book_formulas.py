"""A formula of a case's own as a book would set it: in symbols, with Σ and indices, or with its numbers put in."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import takewhile

from verifier.exact import Value
from verifier.expressions import Node, evaluate, expression_of, plain
from verifier.expressions.forms import Axis, Form
from verifier.expressions.functions import FUNCTIONS
from verifier.expressions.symbols import symbol_of_name
from verifier.expressions.terms import Conditional, Entrywise, Term
from verifier.expressions.tree import operation
from verifier.worksheet.formulas import resolved
from verifier.worksheet.names import follow, is_named
from verifier.worksheet.problem import AnyProblem
from verifier.worksheet.symbols import symbol_of

Replacement = Callable[[Node], Node | None]
"""What to put in the place of a part that has a single value, or None to go on into that part."""

_SERIES = ("sum", "mean", "prod")


class BookFormulas:
    def __init__(self, sheet: AnyProblem, name: str) -> None:
        """`name` is the step to be set. A call that an earlier step has defined is shown as that step's symbol."""
        self.sheet = sheet
        earlier = takewhile(lambda step: step.name != name, sheet.steps.values())
        self._named = {plain(step.trees.as_typed.bare): step.trees.symbol for step in earlier if step.trees}
        self._terms: dict[Node, Term] = {}
        self._indices_in_use: list[Node] = []
        """The indices of the sums and entries that enclose the part that is being set."""

    def term(self, node: Node) -> Term:
        if node not in self._terms:
            self._terms[node] = resolved(node, self.sheet)
        return self._terms[node]

    def form(self, node: Node) -> Form:
        return Form() if node.kind == "keyword" else self.term(node).form

    def value(self, node: Node) -> Value:
        return evaluate(self.term(node))

    def is_series(self, node: Node) -> bool:
        """A sum, mean or product of one vector whose entries each count once."""
        form = self.form(node.children[0]) if node.kind == "call" and len(node.children) == 1 else Form()
        return node.text in _SERIES and len(form.axes) == 1 and not form.counts and bool(form.axes[0].length)

    def is_entrywise(self, node: Node) -> bool:
        """Whether each entry of this vector comes from the same entry of its parts."""
        if (node := node.bare).kind in ("name", "transpose") or len(self.form(node).axes) != 1:
            return False
        is_algebra = any(sign in ("@", "·") for sign in node.signs) or any(self.form(c).is_row for c in node.children)
        is_listed = node.kind == "call" and FUNCTIONS[node.text].takes_a_list and len(node.children) > 1
        return isinstance(self.term(node), Entrywise | Conditional) and not is_algebra and not is_listed

    def vectors_in(self, node: Node) -> Iterator[Node]:
        """The vectors that an entrywise formula takes its entries from."""
        if self.is_entrywise(node):
            yield from (vector for child in node.bare.children for vector in self.vectors_in(child))
        elif self.form(node).axes:
            yield node.bare

    def index(self, axis: Axis) -> Node:
        """The name of the range that the entries go by, such as k, and else a free letter."""
        for trees in (step.trees for step in self.sheet.steps.values()):
            if (
                trees
                and trees.symbol not in self._indices_in_use
                and trees.as_typed.bare.kind == "range"
                and self.form(trees.as_typed).axes[0].namings == axis.namings
            ):
                return trees.symbol
        free = (Node("name", text=letter) for letter in "ijlmuvz" if not is_named(self.sheet, letter))
        return next((letter for letter in free if letter not in self._indices_in_use), Node("name", text="_"))

    def symbol(self, name: Node) -> Node:
        if not name.keys or name.is_keyword or not is_named(self.sheet, name.keys[0].text):
            return name
        quantity = follow(self.sheet, name.keys)
        if quantity.column and not quantity.indices and len(self.sheet.given.tables) == 1:
            header = quantity.column[1]
            return symbol_of_name(header) if header.isidentifier() and not is_named(self.sheet, header) else name
        if len(name.keys) > 1:
            return name
        return (quantity.sheet.run is self.sheet.run and symbol_of(quantity)) or symbol_of_name(name.text)

    def whole(self, node: Node, numbers: Replacement = lambda _: None) -> Node:
        """The formula for the node's whole value, where `entry` gives that for one of its entries."""
        if node.kind != "keyword" and not self.form(node).axes and (number := numbers(node)):
            return number
        if node.kind == "name":
            return self.symbol(node)
        if node.kind == "call" and (symbol := self._named.get(plain(node))):
            return symbol
        if self.is_series(node):
            return self._series(node, numbers)
        children = tuple(self.whole(child, numbers) for child in node.children)
        return replace(node, children=children, signs=self._signs(node) if node.kind == "product" else node.signs)

    def _signs(self, product: Node) -> tuple[str, ...]:
        """In print, a dot or nothing between two vectors or matrices would mean their algebraic product."""
        signs = list(product.signs)
        for i, sign in enumerate(signs):
            left = self.form(replace(product, children=product.children[: i + 1], signs=product.signs[:i]))
            if (
                sign in ("*", "")
                and left.axes
                and self.form(product.children[i + 1]).axes
                and (sign or not left.is_row)
            ):
                signs[i] = "⊙"
        return tuple(signs)

    def entry(self, node: Node, axis: Axis, numbers: Replacement = lambda _: None) -> Node:
        """One entry of a vector, in a formula whose index runs along the axis."""
        if not self.form(node).axes:
            return self._whole_under_index(self.index(axis), node, numbers)
        if self.is_entrywise(node):
            children = tuple(self.entry(child, axis, numbers) for child in node.children)
            return (
                children[0]
                if node.kind == "group" and not children[0].signs and children[0].kind != "sign"
                else replace(node, children=children)
            )
        whole = self._whole_under_index(index := self.index(axis), node.bare, numbers)
        is_the_index = node.bare.kind == "range" and self.form(node).axes[0].labels == axis.labels
        if is_the_index or (whole.text, whole.children) == (index.text, index.children):
            return index
        return Node("indexed", (whole, index))

    def _whole_under_index(self, index: Node, node: Node, numbers: Replacement) -> Node:
        self._indices_in_use.append(index)
        try:
            return self.whole(node, numbers)
        finally:
            self._indices_in_use.pop()

    def _series(self, call: Node, numbers: Replacement) -> Node:
        (body,), (axis,) = call.children, self.form(call.children[0]).axes
        index, labels = self.index(axis), axis.labels
        ends = (labels[0], labels[-1]) if isinstance(labels, range) else ()
        parts = (self.entry(body, axis, numbers), index, *map(expression_of, ends))
        series = Node("series", parts, "prod" if call.text == "prod" else "sum")
        return operation("", expression_of(Fraction(1, axis.length or 1)), series) if call.text == "mean" else series
