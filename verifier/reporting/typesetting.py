"""Values as lines of a document. Labels stay outside the mathematics, so that they stay text."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from verifier.exact import Interval, Real, Undecided, Undefined, Value, is_rational, is_vector, scalars_of
from verifier.exact.numbers.digits import LONG_BITS, decimal_places, is_long, magnitude, significant_text
from verifier.explaining.language import Words
from verifier.expressions import Node, expression_of, plain
from verifier.expressions.values import decimal
from verifier.reporting.document import Code, Line, Math
from verifier.resolving.words import is_worded

MOST_ENTRIES, _MOST_MATRIX_ROWS = 12, 10
"""A vector with more entries, or a matrix with more rows, is not set as one formula."""
_SHORT_PLACES = 4
"""A decimal is short if it has at most this many places, or this many digits after its leading zeros."""
_MOST_MAGNITUDE = 12
"""A number further from 1 than this power of ten gets no extra digits, and is no short decimal."""


def equation(*sides: Node) -> Math:
    """The sides joined by equals signs, or by ≈ before a rounding."""
    first, *rest = sides
    signs = tuple("≈" if side.kind == "rounded" else "=" for side in rest)
    return Math(Node("chain", (first, *(s.children[0] if s.kind == "rounded" else s for s in rest)), signs=signs))


def without_stop(sentence: str, *, first: bool = False) -> str:
    """For a heading or a label. With `first`, only the sentence's opening clause."""
    return re.split(r"\. |。|: |：", sentence)[0].rstrip(".。") if first else sentence.rstrip(".。")


@dataclass(frozen=True)
class Typesetter:
    words: Words
    decimals: bool = False
    """Whether the case itself is written in decimals."""
    full: bool = False
    names: bool = False
    """Whether to show what each quantity is called in a case."""
    least_places: int = 0
    """How many decimal places a rounding shows at least, so that it would earn its points on a sheet."""

    def _digits(self, value: object, usual: int) -> int:
        """The significant digits to show: `usual`, or more if a large number needs them to show `least_places`."""
        sizes = [magnitude(x) for x in scalars_of(value) if isinstance(x, Fraction | Real) and abs(x) >= 1]  # type: ignore[arg-type]
        return max(
            [usual, *(size + 1 + self.least_places for size in sizes if size < _MOST_MAGNITUDE and self.least_places)]
        )

    def name(self, name: str) -> Line:
        return [" ", Code(name)] if self.names else []

    def stated(self, symbol: Node | None, value: Value) -> Line:
        """A result, after its symbol if it has one."""
        if not self.is_mathematical(value):
            return self.line(value)
        try:
            first, *rest = [symbol, *self.result(value)] if symbol else self.result(value)
        except Undecided:
            return [self.words("undecided")]
        return [equation(first, *rest)]

    def is_mathematical(self, value: Value) -> bool:
        if is_vector(value):
            return not is_worded(value) and self._fits(value) and all(map(self.is_mathematical, value))
        return not isinstance(value, str | bool | Undefined)

    def _fits(self, vector: Sequence[Value]) -> bool:
        return len(vector) <= (_MOST_MATRIX_ROWS if is_vector(vector[0]) else MOST_ENTRIES)

    @property
    def places(self) -> int:
        return _SHORT_PLACES if self.decimals else 0

    def tree(self, value: object) -> Node:
        places = max(self.places, _short_places(value)) if self.decimals else 0
        tree = expression_of(value, digits=self._digits(value, 6), bits=None if self.full else LONG_BITS, places=places)
        return replace(tree, text="(") if is_vector(value) and len(value) > 1 and is_vector(value[0]) else tree

    def in_decimals(self, value: Value) -> Node:
        """The value in decimals. If any entry is rounded, one sign of rounding stands before the whole."""

        def written(part: Value) -> Node:
            if is_vector(part):
                return replace(self.tree(part), children=tuple(map(written, part)))
            if isinstance(part, Real) and part.short_fraction is not None:
                part = part.short_fraction
            if isinstance(part, Real) or (
                isinstance(part, Fraction) and part.denominator > 1 and not _short_places(part)
            ):
                text = significant_text(part, digits := self._digits(part, 4))
                # 0.1905 for 0.19048 would seem to round to 0.191.
                misleads = self.least_places > 2 and re.search(rf"\.\d{{{self.least_places}}}5$", text)
                return Node("rounded", (decimal(significant_text(part, digits + 2) if misleads else text),))
            return expression_of(part, places=_short_places(part))

        def bare(node: Node) -> Node:
            return (
                node.children[0] if node.kind == "rounded" else replace(node, children=tuple(map(bare, node.children)))
            )

        tree = written(value)
        return Node("rounded", (bare(tree),)) if any(part.kind == "rounded" for part in tree.walk()) else tree

    def result(self, value: Value, *, is_entry: bool = False) -> list[Node]:
        """The value, and after a fraction its decimal."""
        sides = [tree := self.tree(value)]
        if is_vector(value) and any(part.kind == "rounded" for part in tree.walk()):
            return [self.in_decimals(value)]
        is_fraction = isinstance(value, Fraction) and "/" in plain(tree) and not is_long(value)
        is_hard_to_size = re.search(r"/\d{3}" if is_vector(value) or is_entry else r"/\d\d|\d{3}/", plain(tree))
        if (is_fraction and self.decimals) or (is_hard_to_size and is_rational(scalars_of(value))):
            sides.append(self.in_decimals(value))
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


def _short_places(value: object) -> int:
    """The number of decimal places if the value is a short decimal, and else 0."""
    if not isinstance(value, Fraction):
        return 0
    places = decimal_places(value) or 0
    is_short = places <= _SHORT_PLACES or (places <= _MOST_MAGNITUDE and abs(value) * 10**places < 10**_SHORT_PLACES)
    return places if is_short else 0
