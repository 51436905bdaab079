"""The Markdown cells of a Jupyter notebook as one text, which edits can be mapped back from."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator

# A string or a punctuation sign of JSON.
_TOKEN = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*+"|[{}\[\],:]')
# One character of a JSON string as it is written: a surrogate pair, another escape, or itself.
_CHARACTER = re.compile(r"\\u[dD][89abAB]\w\w\\u[dD][c-fC-F]\w\w|\\u\w{4}|\\.|.", re.DOTALL)


class Notebook:
    """`text` has blank lines in place of all else, so that its lines are those of the file as Jupyter saves it."""

    def __init__(self, raw: str) -> None:
        """Raises `ValueError` unless the text is a notebook."""
        notebook = json.loads(raw)
        if not isinstance(notebook, dict) or not isinstance(cells := notebook.get("cells"), list):
            raise ValueError("it has no list of cells")
        self._raw, self.text = raw, ""
        self.cells: list[tuple[int, int]] = []
        self._strings: list[tuple[int, int, int]] = []
        """For each string: where it starts in the text, and its span inside the file's quotes."""
        self.has_outputs = any(cell.get("outputs") for cell in cells)
        latest, lines, read = -1, 0, 0
        for cell, start, end in _sources(raw):
            if cells[cell].get("cell_type") == "code":
                continue
            if cell != latest:
                lines, read = lines + raw.count("\n", read, start), start
                self.text += "\n" * max(lines - self.text.count("\n"), 2 * bool(self.text))
                self.cells.append((len(self.text), 0))
            self._strings.append((len(self.text), start + 1, end - 1))
            self.text += json.loads(raw[start:end])
            self.cells[-1] = self.cells[-1][0], len(self.text)
            latest = cell

    def _span(self, offset: int) -> tuple[int, int]:
        """Where the character at this offset of `text` stands in the file."""
        first, start, end = self._strings[bisect_right(self._strings, offset, key=lambda string: string[0]) - 1]
        spans = [character.span() for character in _CHARACTER.finditer(self._raw, start, end)]
        return spans[offset - first] if offset - first < len(spans) else (end, end)

    def in_file(self, edits: Iterable[tuple[int, int, str]]) -> Iterator[tuple[int, int, str]]:
        is_escaped = self._raw.isascii() and "\\u" in self._raw
        for start, end, text in edits:
            first = self._span(start)[0]
            yield (
                first,
                self._span(end - 1)[1] if end > start else first,
                json.dumps(text, ensure_ascii=is_escaped)[1:-1],
            )


def _sources(raw: str) -> Iterator[tuple[int, int, int]]:
    """The number of the cell and the span of each string in a cell's source."""
    path: list[str | int] = []
    is_key = False
    for token in _TOKEN.finditer(raw):
        sign = raw[token.start()]
        if sign in "{[":
            is_key = sign == "{"
            path.append("" if is_key else 0)
        elif sign in "}]":
            path.pop()
        elif sign == ",":
            is_key = isinstance(path[-1], str)
            path[-1] = "" if is_key else int(path[-1]) + 1
        elif sign == ":":
            is_key = False
        elif is_key:
            path[-1] = json.loads(token[0])
        elif path[0] == "cells" and path[2:3] == ["source"] and isinstance(path[1], int):
            yield path[1], *token.span()
