"""Values as lines of a document. Labels stay outside the mathematics, so that they stay text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from verifier.checking.statements import is_worded
from verifier.exact import Interval, Undecided, Undefined, Value, is_vector
from verifier.exact.arrays.vectors import is_rational
from verifier.exact.numbers.digits import LONG_BITS, decimal_places, is_long, significant_text
from verifier.explaining.language import Words
from verifier.expressions import Node, expression_of, plain
from verifier.expressions.values import decimal
from verifier.reporting.document import Line, Math

MOST_ENTRIES = 12


def equation(*sides: Node) -> Math:
    """The sides joined by equals signs, or by ≈ before a rounding."""
    first, *rest = sides
    signs = tuple("≈" if side.kind == "rounded" else "=" for side in rest)
    return Math(Node("chain", (first, *(s.children[0] if s.kind == "rounded" else s for s in rest)), signs=signs))


@dataclass(frozen=True)
class Typesetter:
    words: Words
    decimals: bool = False
    """Whether the case itself is written in decimals."""
    full: bool = False

    def is_mathematical(self, value: Value) -> bool:
        if is_vector(value):
            return not is_worded(value) and self._fits(value) and all(map(self.is_mathematical, value))
        return not isinstance(value, str | bool | Undefined)

    def _fits(self, vector: Sequence[Value]) -> bool:
        return len(vector) <= (10 if is_vector(vector[0]) else MOST_ENTRIES)

    @property
    def places(self) -> int:
        return 4 * self.decimals

    def tree(self, value: object) -> Node:
        tree = expression_of(value, digits=6, bits=None if self.full else LONG_BITS, places=self.places)
        return replace(tree, text="(") if is_vector(value) and len(value) > 1 and is_vector(value[0]) else tree

    def result(self, value: Value) -> list[Node]:
        """The value, and after a fraction its decimal."""
        sides = [tree := self.tree(value)]
        if isinstance(value, Fraction) and "/" in plain(tree) and not is_long(value):
            sides.append(expression_of(value, places=4) if (decimal_places(value) or 5) <= 4 else _rounding(value))
        elif is_vector(value) and is_rational(value) and len(plain(tree)) > 24:
            entries = tuple(_rounding(Fraction(entry)).children[0] for entry in value)
            sides.append(Node("rounded", (replace(tree, children=entries),)))
        return sides

    def line(self, value: Value) -> Line:
        """Any value. A vector is set entry by entry, so that it can break across lines."""
        if isinstance(value, bool):
            return [self.words("yes") if value else self.words("no")]
        if isinstance(value, Undefined):
            return [self.words("undefined")]
        if isinstance(value, str):
            return [self.words.phrase(value)]
        if not is_vector(value):
            try:
                return [Math(self.tree(value))]
            except Undecided:
                return [self.words("undecided")]
        if isinstance(value, range) and len(value) > 4:
            return [f"({value[0]}, {value[1]}, ..., {value[-1]})"]
        if len(value) == 0:
            return [self.words("none")]
        if is_vector(value[0]) and not isinstance(value[0], Interval) and self.is_mathematical(value):
            return [Math(self.tree(value))]
        shown = [self.line(value[i]) for i in range(len(value))[: None if self.full else 2 * MOST_ENTRIES]]
        if len(shown) < len(value):
            shown.append([self.words("and {0} more", f"{len(value) - len(shown):,}")])
        spans = [span for entry in shown for span in (", ", *entry)][1:]
        opening, closing = ("[", "]") if isinstance(value, Interval) else ("(", ")")
        return spans if is_worded(value) or len(value) == 1 else [opening, *spans, closing]

    def condition(self, conditions: Sequence[Node]) -> Line:
        """Where a branch of a piecewise value applies. An irrational end comes with words, so it stays text."""
        parts = [plain(c) if any(part.kind == "root" for part in c.walk()) else Math(c) for c in conditions]
        return [span for part in parts for span in (", ", part)][1:]


def _rounding(value: Fraction) -> Node:
    return Node("rounded", (decimal(significant_text(value, 4)),))
