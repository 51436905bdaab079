"""YAML to a tree of text. Nothing is converted, and the traps that would change a number are refused by name."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import yaml

from verifier.exact import OverLimit, limits
from verifier.messages import Message, joined
from verifier.reading.source import Source, SourceError
from verifier.reading.tree import Fields, Items, Place, Text, Tree

_COMMA = Message("has a comma inside a number; write 0.5 or 1000, and put a space after each comma between entries")
# A full-width colon after a key, as in `risk：1/4`, or a full-width comma inside brackets, as in `p: [1，2]`.
_FULL_WIDTH = re.compile(r"(?m)(?:^[\s-]*|[{,] *)[A-Za-z][\w.\[\]]* *：|(?:: +|- +)[\[{][^'\"\n#]*?，(?=[^\n]*[\]}])")
_QUOTES = Message("put LaTeX in single quotes, since in double quotes a backslash starts an escape")


def read_documents(source: Source, text: str | None = None, line: int = 0, offset: int = 0) -> list[Tree | SourceError]:
    """The documents of the file, or of some `text` that starts after so many of its lines and characters.

    Each is parsed alone, so that an error in one leaves the others readable.
    """
    documents: list[Tree | SourceError] = []
    text, values = source.text if text is None else text, 0
    for part in [text] if re.search("(?m)^%", text) else re.split(r"(?m)^(?=---(?:\s|$))", text):
        reader = _Reader(source, part, line, offset, values)
        try:
            documents.extend(reader.documents())
        except SourceError as error:
            documents.append(error)
        line, offset, values = line + part.count("\n"), offset + len(part), reader.values
    return documents


def with_keyboard_advice(message: Message, document: Place) -> Message:
    """To YAML a full-width colon or comma is a letter, which makes for errors that do not show their cause."""
    text = document.source.text[document.start : document.end]
    if not (found := _FULL_WIDTH.search(text)):
        return message
    line = document.line + text.count("\n", 0, found.end())
    return Message("{0}; {1}", message, _full_width_advice(line, found[0][-1]))


def _full_width_advice(line: int, sign: str) -> Message:
    return Message(
        "line {0} has a full-width {1}, where YAML needs a plain {2}", line, sign, "," if sign == "，" else ":"
    )


def comments_in(tree: Tree) -> list[str]:
    """The comments within a document. Between its scalars, each # starts one."""
    text, end = tree.place.source.text, tree.place.start
    comments: list[str] = []
    for place in sorted(_places(tree), key=lambda place: place.start):
        comments += re.findall(r"#[^\r\n]*", text[end : place.start])
        end = max(end, place.end)
    return comments + re.findall(r"#[^\r\n]*", text[end : tree.place.end])


def _places(tree: Tree) -> Iterator[Place]:
    if isinstance(tree, Text):
        yield tree.place
    else:
        for member in [*tree, *tree.values()] if isinstance(tree, Fields) else tree:
            yield from _places(member)


class _Loader(yaml.BaseLoader):
    """The loader for the browser, which has no libyaml. Like libyaml, it allows the `?` of `{prompt: Why?}`."""

    is_in_plain = False

    def peek(self, index: int = 0) -> str:
        letter = self.buffer[self.pointer + index]  # the whole text is there, since it was given as a string
        return "_" if letter == "?" and self.is_in_plain else letter

    def scan_plain(self) -> Any:
        self.is_in_plain = True
        token = super().scan_plain()
        self.is_in_plain = False
        return token


class _Reader:
    def __init__(self, source: Source, text: str, line: int, offset: int, values: int) -> None:
        self.source, self.text, self.line, self.offset = source, text, line, offset
        self.events: Iterator[Any] = yaml.parse(text, Loader=yaml.CBaseLoader if yaml.__with_libyaml__ else _Loader)
        self.anchors: dict[str, tuple[Tree, int, int]] = {}
        """Each anchor's tree, its number of values and its depth, which count again wherever it is used."""
        self.values, self.deepest = values, 0

    def documents(self) -> Iterator[Tree]:
        try:
            for event in self.events:
                if isinstance(event, yaml.DocumentStartEvent) and (tree := self._value(next(self.events), 0)) != "":
                    yield tree
        except yaml.MarkedYAMLError as error:
            raise self._syntax_error(error) from None
        except yaml.YAMLError as error:
            raise SourceError(self.source.path, None, Message("is not YAML: {0}", str(error).splitlines()[0])) from None

    def _syntax_error(self, error: yaml.MarkedYAMLError) -> SourceError:
        lines = self.text.splitlines() or [""]
        is_unclosed = "flow" in (error.context or "") or "simple key" in (error.context or "")
        mark = error.context_mark if is_unclosed else error.problem_mark
        number = min(mark.line if mark else 0, len(lines) - 1)
        text, advice = lines[number], ""
        if "nesting" in str(error.problem):
            advice = Message("past the limit of {0:,} {1}", limits.NESTING.most, Message(limits.NESTING.of))
        elif "\t" in text[: len(text) - len(text.lstrip())]:
            advice = Message("indent with spaces, not tabs")
        elif '"' in text and "\\" in text:
            advice = _QUOTES
        elif sign := re.search("[：，]", text):
            advice = _full_width_advice(self.line + number + 1, sign[0])
        elif ":\u00a0" in text or "expected ':'" in str(error.problem):
            advice = Message("after a name, write a plain : and a plain space, as in `risk: 1/4`")
        elif text.rstrip().endswith("?"):
            advice = Message("to have `verifier sync` fill an answer in, leave it empty")
        elif re.search(r"(:|-) +[\[{|*&!%>@]", text):
            advice = Message("close every bracket, and put single quotes round an answer that starts with [, { or |")
        return SourceError(
            self.source.path,
            self.line + number + 1,
            Message("is not valid YAML: {0}", joined("{0}; {1}", filter(None, [Message(error.problem or ""), advice]))),
        )

    def _place(self, first: Any, end: int) -> Place:
        style = getattr(first, "style", None) or ("[" if getattr(first, "flow_style", False) else "")
        mark = first.start_mark
        return Place(self.source, self.line + mark.line + 1, self.offset + mark.index, self.offset + end, style)

    def _value(self, event: Any, depth: int) -> Tree:
        place = self._place(event, event.end_mark.index)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise place.error(Message("*{0} refers to no finished anchor above", event.anchor))
            tree, size, height = self.anchors[event.anchor]
            self._count(size, depth + height, place)
            return tree
        if event.tag:
            raise place.error(
                Message("the YAML tag {0} has no meaning here; put the value in single quotes", event.tag)
            )
        before, deepest, self.deepest = self.values, self.deepest, depth
        self._count(1, depth, place)
        tree = self._scalar(event, place) if isinstance(event, yaml.ScalarEvent) else self._collection(event, depth)
        if event.anchor:
            self.anchors[event.anchor] = tree, self.values - before, self.deepest - depth
        self.deepest = max(self.deepest, deepest)
        return tree

    def _count(self, values: int, depth: int, place: Place) -> None:
        self.values, self.deepest = self.values + values, max(self.deepest, depth)
        try:
            limits.YAML_VALUES.check(self.values)
            limits.NESTING.check(depth)
        except OverLimit as limit:
            raise place.error(limit.message) from None

    def _scalar(self, event: Any, place: Place) -> Text:
        typed = self.text[event.start_mark.index : event.end_mark.index]
        if place.style == '"' and re.search(r"(?<!\\)(\\\\)*\\[abefnrtvLNP][A-Za-z]", typed):
            raise place.error(Message("{0} holds a control character; {1}", typed, _QUOTES))
        if not place.style and event.end_mark.line > event.start_mark.line and re.search(r"[\r\n] *- ", typed):
            raise place.error("the line below is indented further, so YAML joins it to this one; align their dashes")
        return Text(event.value, place)

    def _collection(self, first: Any, depth: int) -> Tree:
        event: Any
        members: list[Tree] = []
        while type(event := next(self.events)) not in (yaml.SequenceEndEvent, yaml.MappingEndEvent):
            members.append(self._value(event, depth + 1))
        end = event.end_mark.index if first.flow_style else members[-1].place.end - self.offset
        tree = _items(members) if isinstance(first, yaml.SequenceStartEvent) else _fields(members)
        tree.place = self._place(first, end)
        return tree


def _touch(left: Tree, right: Tree) -> bool:
    """Whether only a comma stands between a whole number and more digits."""
    return (
        right.place.start == left.place.end + 1
        and not (left.place.style or right.place.style)
        and isinstance(left, Text)
        and isinstance(right, Text)
        and bool(re.fullmatch(r"[~≈]?[+-]?\d+", left) and re.match(r"\d", right))
    )


def _items(members: list[Tree]) -> Items:
    """The members as a list. Refuses `[1,000, 2]` and `[1,05]`, where a comma may be inside a number."""
    runs = [[member] for member in members[:1]]
    for left, right in pairwise(members):
        if right.place.start == left.place.end + 1:
            runs[-1].append(right)
        else:
            runs.append([right])
    for run in runs:
        is_one_number = len(run) == 2 or all(re.fullmatch(r"\d{3}(\.\d*)?", str(group)) for group in run[1:])
        for left, right in pairwise(run):
            is_padded = re.match(r"0\d", str(right)) and not re.match(r"0\d", str(left))
            if _touch(left, right) and ((len(runs) > 1 and is_one_number) or is_padded):
                raise left.place.error(Message("{0},{1} {2}", left, right, _COMMA))
    return Items(members)


def _fields(members: list[Tree]) -> Fields:
    fields = Fields()
    for i in range(0, len(members), 2):
        key, value = members[i : i + 2]
        if not isinstance(key, Text):
            raise key.place.error("a key must be plain text; put single quotes round an answer that starts with {")
        if i and value == "" and _touch(members[i - 1], key):
            raise key.place.error(Message("{0},{1} {2}", members[i - 1], key, _COMMA))
        if key in fields:
            first = next(other for other in fields if other == key)
            raise key.place.error(Message("{0} appears twice; the first is on line {1}", key, first.place.line))
        fields[key] = value
    return fields
