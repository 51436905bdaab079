"""What a typed answer says, before any of its names has a meaning.

One text can be read in several ways, and the kind of quantity decides among them. Each way is parsed at most once.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from verifier.exact import OverLimit
from verifier.exact.numbers.rationals import Digits, read_digits, read_literal
from verifier.expressions import Node, Unreadable, parse
from verifier.expressions.functions import FUNCTIONS
from verifier.expressions.grammar import APPLICATION, Spans
from verifier.expressions.spelling import NARROW, plain_symbol
from verifier.expressions.tree import KEYWORDS, digits_of
from verifier.messages import Message
from verifier.reading import phrases
from verifier.reading.labels import Label, labels_of
from verifier.reading.tree import Items, Text, Tree, text_of
from verifier.reading.words import WordedAnswer

_NO_HEADS = (
    "left",
    "right",
    "cdot",
    "times",
    "div",
    "approx",
    "pm",
    "le",
    "leq",
    "ge",
    "geq",
    "ne",
    "neq",
    "lt",
    "gt",
    "quad",
    "qquad",
    "displaystyle",
    *(f"{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r")),
)
"""Commands that may stand before a bracket without being applied to it."""
# An entry with its label, such as `cat: 0.3` or `π0 ≈ 0.3`.
_LABELLED = re.compile(r"([^=:≈~]+?)\s*(=|:|≈|\\approx)(.+)", re.DOTALL)


@dataclass(frozen=True)
class Side:
    """One side of an equals sign. It claims a rounding if a `≈` applies to it."""

    node: Node
    claims_rounding: bool = False


@dataclass(frozen=True)
class Chain:
    """Such as `a = (5/32 + 1/4)/2 = 13/64 < 1/4`."""

    sides: Sequence[Side]
    labels: tuple[Label, ...] = ()
    """The first side, if it looks like a label. Only the case can say whether it is one."""
    relations: Sequence[tuple[str, Node]] = ()
    """What follows the last equals sign: each sign, with the side to its right."""
    out_of_order: Unreadable | None = None
    """The refusal, should the relations start from a label."""


@dataclass(frozen=True)
class Application:
    """Such as `P(D | +)`, `E[X]` or `r(1 - r)`. The case decides whether it is notation, or a product or an entry."""

    span: tuple[int, int]
    head: Label
    symbol: str
    inside: str

    @cached_property
    def is_arithmetic_inside(self) -> bool:
        try:
            return self.inside.startswith("[") or not any(part.kind == "keyword" for part in parse(self.inside).walk())
        except Unreadable:
            return False


class Answer:
    """One typed answer. Each way of reading it may raise `Unreadable`."""

    def __init__(self, typed: Tree | str) -> None:
        self.typed, self.text = typed, text_of(typed)
        self._chains: dict[Spans, Chain] = {}
        self.has_an_index = isinstance(typed, Items) and typed.has_an_index

    @cached_property
    def _without_words(self) -> tuple[str, bool]:
        return phrases.without_words(self.text)

    @property
    def is_of_every_entry(self) -> bool:
        return self._without_words[1]

    @cached_property
    def in_labels(self) -> WordedAnswer:
        return WordedAnswer.of(self.typed)

    @cached_property
    def in_words(self) -> tuple[Label, Node] | None:
        """A value such as `twelve`, with the name that it could also be."""
        text = self._without_words[0]
        return (Label.of(text.strip(), 0), value) if (value := phrases.worded_value(text)) else None

    @cached_property
    def span(self) -> Node | None:
        """The two ends of `1.6 to 2.4`."""
        ends = phrases.ends_of_span(self._without_words[0])
        if len({"%" in self.text.translate(NARROW)[slice(*end)] for end in ends}) > 1:
            raise Unreadable("only one end of this range is a percentage; write both the same way", ends[0][0])
        return vector_of([self._part(*end) for end in ends]) if ends else None

    @cached_property
    def _parts(self) -> list[tuple[tuple[int, int], re.Match[str] | None]]:
        narrow = self._without_words[0].translate(NARROW)
        return [(span, _LABELLED.fullmatch(narrow, *span)) for span in phrases.parts_of(narrow)]

    @cached_property
    def joined(self) -> Node | None:
        """The entries of `0.3 and 0.7`."""
        is_plain = len(self._parts) > 1 and not any(labelled for _, labelled in self._parts)
        is_joined = is_plain and re.search(r"\band\b|[和与及]", self._without_words[0])
        return vector_of([self._part(*span) for span, _ in self._parts]) if is_joined else None

    @cached_property
    def labelled(self) -> list[tuple[Label, Node]]:
        """The entries of `cat: 0.3, dog: 0.7`."""
        if len(parts := [part for _, part in self._parts if part]) < max(2, len(self._parts)):
            return []
        return [
            (Label.of(part[1], part.start()), self._part(part.start(3 if part[2] in "=:" else 2), part.end()))
            for part in parts
        ]

    def _part(self, start: int, end: int) -> Node:
        """One value inside the text, with its true columns."""
        chain = parse(" " * start + self._without_words[0][start:end])
        if chain.signs:
            raise Unreadable("give each entry one value", chain.children[0].end)
        return chain.children[0]

    @cached_property
    def applications(self) -> list[Application]:
        text, found, end = self._without_words[0].translate(NARROW), [], 0
        while match := APPLICATION.search(text, end):
            head = Label.of(match["head"], match.start())
            if (
                head.name in FUNCTIONS
                or head.name in _NO_HEADS
                or re.match(r"(log|sqrt)[_\d]", head.name)
                or _is_misspelt(match)
            ):
                end = match.end("head")
                continue
            found.append(Application(match.span(), head, plain_symbol(match[0]), match["inside"]))
            end = match.end()
        return found

    def chain(self, applications: Spans = ()) -> Chain:
        """The answer as a chain, in which each span of `applications` is taken whole, as one symbol."""
        if applications not in self._chains:
            self._chains[applications] = self._chain(applications)
        return self._chains[applications]

    def _chain(self, applications: Spans) -> Chain:
        if isinstance(self.typed, Items) and (vector := _list_of_numbers(self.typed, 0)):
            return Chain([Side(vector)])
        tree = parse(text := self._without_words[0], applications)
        count = next((i for i, sign in enumerate(tree.signs) if sign not in ("==", "≈")), len(tree.signs))
        nodes, signs = tree.children[: count + 1], tree.signs[:count]
        relations = list(zip(tree.signs[count:], tree.children[count + 1 :], strict=True))
        reason = Message("an answer starts with its value, as in 2/3 < 0.7, and has no ≈ after a relation")
        out_of_order = Unreadable(reason, len(text) - len(text[nodes[-1].end :].lstrip()))
        if any(sign == "≈" for sign, _ in relations):
            raise out_of_order
        claims_rounding = [False] * len(nodes)
        for i in (i for i, sign in enumerate(signs) if sign == "≈"):
            is_left = digits_of(nodes[i]) is not None and digits_of(nodes[i + 1]) is None
            claims_rounding[i if is_left else i + 1] = True
        is_alone = len(nodes) == 1 and bool(relations)
        labels = labels_of(nodes[0]) if signs or is_alone else ()
        return Chain(list(map(Side, nodes, claims_rounding)), labels, relations, out_of_order if is_alone else None)


def _is_misspelt(application: re.Match[str]) -> bool:
    """`Sqrt(4)` and `C(5, 2)` are arithmetic, which must not be passed over as `P(A)` is."""
    head, inside = application["head"].casefold(), application["inside"]
    is_binomial = head in ("c", "comb", "combin", "binom", "ncr") and re.fullmatch(r"\( *\d+ *, *\d+ *\)", inside)
    is_label = not application.string[: application.start()].strip(" $") and re.match(r"\( *[01] *, *[01] *\)", inside)
    return bool((is_binomial and not is_label) or (head in FUNCTIONS and not re.search(r"[^\W\d]", inside)))


def vector_of(entries: Sequence[Node]) -> Node:
    return Node("vector", tuple(entries), "(", start=min(e.start for e in entries), end=max(e.end for e in entries))


def _list_of_numbers(tree: Tree, start: int) -> Node | None:
    """A list that came as one, such as an array from Python, is taken entry by entry, so it may have any length."""
    if isinstance(tree, Text):
        try:
            is_number = read_literal(tree) is not None or tree.lstrip("-") in KEYWORDS
        except OverLimit:
            return None
        return parse(str(tree)).children[0].shifted(start) if is_number and not tree.endswith(".") else None
    entries, end = [], start + 1
    for part in tree if isinstance(tree, Items) else ():
        if (entry := _list_of_numbers(part, end)) is None:
            return None
        entries.append(entry)
        end = entry.end + len(", ")
    return Node("vector", tuple(entries), "[", start=start, end=entries[-1].end + 1) if entries else None


def written_digits(cell: object) -> Digits | None:
    """The digits of a table's cell, if it is a decimal."""
    return read_digits(str(cell).strip())
