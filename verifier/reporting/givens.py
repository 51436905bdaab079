"""The problem of a case, in words and notation."""

import re
from collections.abc import Collection, Iterator, Sequence

from verifier.checking.domain import Domain
from verifier.exact import Matrix, Value, is_vector
from verifier.explaining.closed_forms import range_condition
from verifier.expressions import Node, Unreadable, parse
from verifier.expressions.labels import folded
from verifier.expressions.printers import notation
from verifier.expressions.symbols import symbol_of_name
from verifier.messages import Message
from verifier.reading.placeholders import typed_text
from verifier.reporting.authored import blocks_of, line_of
from verifier.reporting.document import Block, Bullets, Line, Math, Paragraph, TableBlock, with_math
from verifier.reporting.typesetting import Typesetter, equation
from verifier.tables import Table
from verifier.tables.frames import is_table
from verifier.worksheet import Inputs, kinds

MOST_ROWS = 240
"""The most rows of a table that are printed when everything is asked for, as on a student's sheet."""
_USUAL_ROWS = 48
"""The most rows of a table that a worked solution prints. A longer one is only named."""
_USUAL_VALUES = 24
"""The most values of a series that a worked solution prints as a list."""
_ROWS_PER_GRID = 12
"""A table's rows are printed as columns, and this many fit across a page."""
_MOST_CHARACTERS = 400
"""A longer input is not set as mathematics, and is cut short unless everything is asked for."""
# Where an input's value goes in its sentence: `$h = {0}$`, with the symbol as group 1, or a bare `{0}`.
_BLANK = re.compile(r"\$([^$]+) = \{0\}\$|\{0\}")


def input_symbol(given: Inputs, name: str) -> Node | None:
    return notation(symbol) if name in given.told and (symbol := given.symbol_of(name)) else None


def inputs_in_use(given: Inputs) -> list[str]:
    """The names of the inputs that the case gives, and of those whose default a step has read."""
    return [
        name for name, field in given.fields.items() if name in given.raw or (name in given.was_read and field.default)
    ]


def problem_blocks(domain: Domain, setter: Typesetter, names: Collection[str]) -> Iterator[Block]:
    """The author's question, and our own statement of the inputs with these names."""
    case, given, words = domain.case, domain.reference.sheet.given, setter.words
    yield from blocks_of(case.question, words) if case.question else ()
    if case.ranges:
        ranges = [range_condition(name, extent) for name, extent in case.ranges.items()]
        yield Paragraph([words("For all values with "), *setter.condition(ranges), words(".")])
    statement = _Statement(given, setter, has_own_inputs=not case.base)
    tables = {name: list(statement.grids(name)) for name in names}
    grids = [grid for input_grids in tables.values() for grid in input_grids]
    if case.question:
        # The question has introduced its tables, so they follow it with no sentence of ours.
        yield from grids
        yield from statement.blocks([name for name in names if not tables[name]], as_list=True)
    else:
        yield from statement.blocks(list(names), as_list=False)
        yield from grids
    if case.about:
        headings = (words.term(f"about {key.casefold()}") or key[:1].upper() + key[1:] for key in case.about)
        lines = zip(headings, case.about.values(), strict=True)
        yield Bullets([[heading, words(": "), *line_of(text, words)] for heading, text in lines])


def notation_blocks(domain: Domain, setter: Typesetter) -> Iterator[Block]:
    """What the letters of a problem's formulas stand for, unless the statement of its inputs has said so."""
    given, legend = domain.reference.sheet.given, domain.case.kind.notation
    stated = () if domain.case.question else inputs_in_use(given)
    letters = {_letter(symbol.text) for name in stated if (symbol := input_symbol(given, name))}
    if set(map(_letter, legend.split("$")[1::2])) - letters - {"x"}:
        yield Paragraph(with_math(setter.words(legend)))


def _letter(symbol: str) -> str:
    return symbol.partition("_")[0]


class _Statement:
    """Puts the inputs into words. `has_own_inputs` means that the case uses no built-in problem."""

    def __init__(self, given: Inputs, setter: Typesetter, *, has_own_inputs: bool) -> None:
        self.given, self.setter, self.words, self.has_own_inputs = given, setter, setter.words, has_own_inputs

    def blocks(self, names: list[str], *, as_list: bool) -> Iterator[Block]:
        """An input that the problem has no sentence for is listed by its name."""
        words, told = self.words, {name: list(self.sentences(name)) for name in names}
        sentences = [line for lines in told.values() for line in lines]
        listed: list[Line] = [[*self.term(n), words(": "), *self.value(n)] for n in names if not told[n]]
        if sentences and not as_list:
            yield Paragraph([span for line in sentences for span in (words.space, *line)][1:])
        if items := [*(sentences if as_list else ()), *listed]:
            yield from [Paragraph([words("You are also given:")])] if as_list else ()
            yield Bullets(items)

    def grids(self, name: str) -> Iterator[TableBlock]:
        """A table input with its rows as columns, as a textbook prints a few records. Each grid repeats the headers."""
        table, raw = self.given.tables.get(name), self.given.raw.get(name)
        if not isinstance(table, Table) or len(table) > (MOST_ROWS if self.setter.full else _USUAL_ROWS):
            return
        if not isinstance(self.given.known[name], Table) and len(table.used) + len(table.time_columns) < 2:
            return  # a series with no times, which is set as a list
        columns = raw if isinstance(raw, dict) and not table.is_file else table.columns
        used = [
            [str(header), *map(str, kinds.entries(cells))]
            for header, cells in columns.items()
            if folded(str(header)) in {*table.used, *table.time_columns}
        ]
        for start in range(1, len(used[0]) if used else 0, _ROWS_PER_GRID):
            yield TableBlock(
                [[[cell] for cell in (row[0], *row[start : start + _ROWS_PER_GRID])] for row in used], has_header=False
            )

    def term(self, name: str) -> Line:
        if self.has_own_inputs:
            return [Math(symbol_of_name(name))]
        term = self.words.term(f"input {name}") or name.replace("_", " ")
        return [term[:1].upper() + term[1:], *self.setter.name(name)]

    def sentences(self, name: str) -> Iterator[Line]:
        """The problem's sentences about an input, with the input's value in each blank."""
        for message in self.given.sentences(name):
            text = self.words(message)
            if message.values:
                yield [text]
            elif not (blank := _BLANK.search(text)):
                yield with_math(text)
            else:
                value = self.value(name, notation(blank[1]) if blank[1] else None)
                yield [
                    *with_math(text[: blank.start()]),
                    *value,
                    *self.setter.name(name),
                    *with_math(text[blank.end() :]),
                ]

    def value(self, name: str, symbol: Node | None = None) -> Line:
        """An input's value as it was typed. A number or a short vector is set as mathematics, and the rest as text."""
        field = self.given.fields[name]
        raw = self.given.raw.get(name, field.default)
        value = self.given.value_of(name)
        if isinstance(value, Table) or name in self.given.tables:
            return self._table(self.given.tables[name], value)
        text = typed_text(raw) if not is_table(raw) or isinstance(raw, dict | list) else flow_text(raw)
        is_number = not isinstance(value, dict | str | bool) and (
            not is_vector(value) or self._is_printable_vector(value)
        )
        if is_number and (tree := _tree_of(text)):
            return [equation(symbol, tree) if symbol and symbol.text != text else Math(tree)]
        is_long = len(text) > _MOST_CHARACTERS and not self.setter.full
        shown = self.words(Message(text)) if isinstance(field.kind, kinds.Choice) else text
        lead: Line = [Math(symbol), " = "] if symbol else []
        return [*lead, f"{text[:_MOST_CHARACTERS]} ..." if is_long else shown]

    def _table(self, table: Table, value: object) -> Line:
        """A short series is written out. Any other table is described, since `grids` prints its rows."""
        most = MOST_ROWS if self.setter.full else _USUAL_VALUES
        if not isinstance(value, Table) and is_vector(value) and len(value) <= most:
            return self.setter.line(value)
        source = [self.words(", from "), table.origin.file] if table.is_file else []
        return [self.words("a table of {0} rows", f"{len(table):,}"), *source]

    def _is_printable_vector(self, vector: Sequence[Value]) -> bool:
        entries = vector[0] if isinstance(vector, Matrix) else vector
        return all(entry is not None for entry in entries) and self.setter.is_mathematical(vector)


def _tree_of(text: str) -> Node | None:
    try:
        return parse(text).children[0] if len(text) < _MOST_CHARACTERS else None
    except Unreadable:
        return None


def flow_text(raw: object) -> str:
    """An input on one line, in the style of YAML's `{a: [1, 2]}`. A data frame becomes `...`."""
    if isinstance(raw, dict):
        return "{" + ", ".join(f"{key}: {flow_text(value)}" for key, value in raw.items()) + "}"
    if is_table(raw) and not isinstance(raw, list):
        return flow_text(raw.to_list()) if hasattr(raw, "to_list") else "..."
    return f"[{', '.join(map(flow_text, kinds.entries(raw)))}]" if kinds.is_list(raw) else str(raw)
