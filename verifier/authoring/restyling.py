"""A stale answer rewritten with the true value, in the style that it had."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from verifier.checking.comparison import grade, pairs
from verifier.checking.statements import AnswerNames, is_worded
from verifier.exact import ZERO, Real, Scalar, Value, is_vector
from verifier.exact.numbers.digits import decimal_places, decimal_text, magnitude
from verifier.expressions import Node, expression_of, latex, plain
from verifier.expressions.evaluation import has_names
from verifier.expressions.values import decimal
from verifier.reading.answers import Entry, Link, entries_of, links_of

_TRUTH_WORDS = (("false", "true"), ("no", "yes"), ("否", "是"), ("假", "真"))
_FULL_WIDTH = {ord(sign): ord(sign) + 0xFEE0 for sign in "0123456789./-"}


@dataclass(frozen=True)
class Restyler:
    """`about` is the sign that marks a rounding in plain text."""

    names: AnswerNames
    about: str

    def answer(self, text: str, value: Value) -> str:
        """Raises `Unreadable`, since what cannot be read has no style and may be anything."""
        if is_worded(value):
            return _labels(text, value)
        if not text.strip():
            return self._fresh(value, "")
        links = links_of(text, self.names.is_decoration)
        result = text[: links[0].node.start]
        for link, following in zip(links, [*links[1:], None], strict=True):
            rewritten = self._link(text, link, value, is_last=following is None)
            gap = text[link.node.end : following.node.start if following else None]
            if rewritten is not None:
                result += rewritten + gap
            elif following and following.marked:
                result += self._mark(text)
        return re.sub(r"=\s*(≈|~|\\approx )", lambda match: match[1].strip() + " ", result) if result != text else text

    def _link(self, text: str, link: Link, value: Value, *, is_last: bool) -> str | None:
        """None for working that has gone stale, which only its author can redo."""
        precision = self.names.scope.case.precision
        reading, value = link.read(self.names.resolve, precision), link.target(value, precision)
        stale = [pair for pair in pairs(reading, value) if not grade(pair.stated, pair.actual).passes]
        old = text[link.node.start : link.node.end]
        edits = [(pair.stated, pair.actual) for pair in stale if isinstance(pair.stated, Entry)]
        if not is_last and stale and not all(_is_literal(entry.node) for entry in entries_of(reading)):
            return None
        if len(edits) < len(stale) or any(entry.node is None or is_vector(actual) for entry, actual in edits):
            return self._fresh(value, old, marked=link.marked)
        for entry, actual in sorted(edits, key=lambda edit: -(edit[0].node or link.node).start):
            assert entry.node is not None
            start, end = entry.node.start - link.node.start, entry.node.end - link.node.start
            old = (
                old[:start]
                + _in_characters_of(old[start:end], self._entry(entry, old[start:end], actual, text))
                + old[end:]
            )
        return old

    def _mark(self, context: str) -> str:
        return r"\approx " if _is_latex(context) else self.about

    def _fresh(self, value: Value, old: str, *, marked: bool = False) -> str:
        def written(part: Value) -> Node:
            if is_vector(part):
                return replace(expression_of(part, most=2), children=tuple(map(written, part)))
            if marked and isinstance(part, Fraction | Real):
                return decimal(decimal_text(part, 4))
            return expression_of(part, places=4 * ("." in old))

        tree = written(value)
        return self._printed(
            replace(tree, text="[") if old.startswith("[") and is_vector(value) else tree, _is_latex(old)
        )

    def _printed(self, tree: Node, in_latex: bool) -> str:
        return latex(tree) if in_latex else plain(tree).replace("~", self.about)

    def _entry(self, entry: Entry, old: str, value: Value, context: str) -> str:
        if isinstance(value, int | Fraction | Real) and not isinstance(value, bool) and entry.unit is not None:
            return self._decimal(entry, old, value + ZERO, context)
        if isinstance(value, bool) and (pair := next((p for p in _TRUTH_WORDS if old.casefold() in p), None)):
            return pair[value].capitalize() if old[0].isupper() else pair[value]
        text = self._printed(expression_of(value, digits=6), _is_latex(old) or (_is_latex(context) and "/" not in old))
        command = re.search(r"\\[dtc]frac", old)
        return text.replace(r"\frac", command[0]) if command else text

    def _decimal(self, entry: Entry, old: str, value: Scalar, context: str) -> str:
        match = re.fullmatch(r"[^\d.]*\d*(?:[.．](\d*))?(.*)", old, re.DOTALL)
        assert match is not None
        places, suffix = len(match[1] or ""), match[2]
        if "%" in suffix or "％" in suffix:
            value *= 100
        elif suffix.strip():
            power = magnitude(value) if value != 0 else 0
            value /= Fraction(10) ** power
            braced = f"{{{power}}}" if "\\" in suffix else power
            suffix = f"{suffix[0]}{power}" if suffix[0] in "eE" else f"{suffix.partition('10')[0]}10^{braced}"
        if entry.marked and entry.is_too_coarse and entry.unit:
            places += (self.names.scope.case.precision.places or 0) + magnitude(entry.unit)
        if entry.marked:
            return decimal_text(value, places) + suffix
        exact = decimal_places(value) if isinstance(value, Fraction) else None
        if exact is not None and exact <= max(places, 8):
            return decimal_text(value, max(exact, places if (match[1] or "").endswith("0") else 0)) + suffix
        return (
            self._mark(context)
            + decimal_text(value, max(places, 2 - magnitude(value), self.names.scope.case.precision.places or 0))
            + suffix
        )


def _in_characters_of(old: str, new: str) -> str:
    if re.search("[０-９]", old):
        return new.translate(_FULL_WIDTH)
    return new.replace("-", "−") if "−" in old else new


def _is_latex(text: str) -> bool:
    return "\\" in text or "$" in text


def _is_literal(node: Node | None) -> bool:
    """One number, perhaps as a ratio, rather than working."""
    if node is None or has_names(node):
        return False
    parts = list(node.walk())
    signs, numbers = [sign for part in parts for sign in part.signs], sum(part.kind == "number" for part in parts)
    return numbers <= 2 and signs in ([], ["/"])


def _labels(old: str, value: str | Sequence[str]) -> str:
    if isinstance(value, str):
        return value
    text = old.strip()
    opening, closing = (text[0], text[-1]) if text[:1] + text[-1:] in ("[]", "()", "{}") else ("", "")
    if text.isalpha() and len(text) > 1 and all(len(label) == 1 and label.isalpha() for label in value) and value:
        return "".join(value)
    return opening + ("、" if "、" in text else ", ").join(value) + closing or "[]"
