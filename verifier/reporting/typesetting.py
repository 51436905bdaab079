"""Values as lines of a document. Labels stay outside the mathematics, so that they stay text."""

import re
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from verifier.checking.statements import is_worded
from verifier.exact.extended import Undefined
from verifier.exact.limits import Undecided
from verifier.exact.text import LONG_BITS, decimal_places, is_long, is_vector, scalar_text, significant_text
from verifier.exact.views import Interval
from verifier.reading.grammar import Unreadable
from verifier.reporting.document import Line, Math
from verifier.reporting.language import Words
from verifier.reporting.notation import to_latex
from verifier.reporting.tracing import number_text

MOST_ENTRIES = 12


def math(text: str) -> Math:
    try:
        return Math(to_latex(text), text)
    except Unreadable:  # past the grammar's limit on length; digits need no typesetting
        return Math(text, text)


def equation(*parts: Math) -> Math:
    """The parts joined by equals signs, or by ≈ before a rounding."""
    latex, plain = parts[0].latex, parts[0].plain
    for part in parts[1:]:
        is_rounding = part.plain.startswith("~")
        latex += f" {part.latex}" if is_rounding else f" = {part.latex}"
        plain += f" ≈ {part.plain[1:]}" if is_rounding else f" = {part.plain}"
    return Math(latex, plain)


@dataclass(frozen=True)
class Typesetter:
    words: Words
    decimals: bool = False
    """Whether the case itself is written in decimals."""
    full: bool = False

    def is_mathematical(self, value: Any) -> bool:
        if is_vector(value):
            return not is_worded(value) and self._fits(value) and all(map(self.is_mathematical, value))
        return not isinstance(value, str | bool | Undefined)

    def _fits(self, vector: Any) -> bool:
        return len(vector) <= (10 if is_vector(vector[0]) else MOST_ENTRIES)

    def text(self, value: Any) -> str:
        if is_vector(value):
            inside = ", ".join(map(self.text, value))
            return f"({inside})" if len(value) > 1 and not isinstance(value, Interval) else f"[{inside}]"
        if isinstance(value, Fraction) and not is_long(value):
            return number_text(value, self.decimals)
        return scalar_text(value, digits=6, bits=None if self.full else LONG_BITS)

    def result(self, value: Any) -> list[Math]:
        """The value, and after a fraction its decimal."""
        parts = [math(text := self.text(value))]
        if isinstance(value, Fraction) and "/" in text and not is_long(value):
            is_short = (decimal_places(value) or 5) <= 4
            parts.append(math(number_text(value, True) if is_short else f"~{significant_text(value, 4)}"))
        elif is_vector(value) and all(isinstance(entry, Fraction) for entry in value) and len(text) > 24:
            parts.append(math(f"~{text[0]}{', '.join(significant_text(entry, 4) for entry in value)}{text[-1]}"))
        return parts

    def line(self, value: Any) -> Line:
        """Any value. A vector is set entry by entry, so that it can break across lines."""
        if isinstance(value, bool):
            return [self.words("yes") if value else self.words("no")]
        if isinstance(value, Undefined):
            return [self.words("undefined")]
        if isinstance(value, str):
            return [self.words.phrase(value)]
        if not is_vector(value):
            try:
                return [math(self.text(value))]
            except Undecided:
                return [self.words("undecided")]
        if isinstance(value, range) and len(value) > 4:
            return [f"({value[0]}, {value[1]}, ..., {value[-1]})"]
        if len(value) == 0:
            return [self.words("none")]
        if is_vector(value[0]) and not isinstance(value[0], Interval) and self.is_mathematical(value):
            return [math(self.text(value))]
        shown = [self.line(value[i]) for i in range(len(value))[: None if self.full else 2 * MOST_ENTRIES]]
        if len(shown) < len(value):
            shown.append([self.words("and {0} more", f"{len(value) - len(shown):,}")])
        spans = [span for entry in shown for span in (", ", *entry)][1:]
        opening, closing = ("[", "]") if isinstance(value, Interval) else ("(", ")")
        return spans if is_worded(value) or len(value) == 1 else [opening, *spans, closing]

    def condition(self, text: str) -> Line:
        """Where a branch of a piecewise value applies."""
        spans: list[str | Math] = []
        for part in text.split(" and "):
            spans += [", ", part if re.search("~|root", part) else math(part)]
        return spans[1:]
