"""A table of a document as a grid of numbers, with its headers and the labels of its rows."""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from verifier.exact import ZERO
from verifier.exact.numbers.rationals import Digits, read_digits
from verifier.expressions.spelling import PLAIN
from verifier.proofreading.amounts import Amount
from verifier.reading.documents.model import Document, Span, TableSpans

_NUMBER = r"[-+]?(?:\d{1,3}(?:,\d{3}){1,5}|\d{1,18})?(?:\.\d{1,18})?(?<=\d)"
_CELL = re.compile(rf"[€£¥]?({_NUMBER})(?:\\?%)?[*†‡]*(?:_?\{{?(?:±|\\pm)[\d.]+\}}?|\(({_NUMBER})\\?%\))?")


class Cell(NamedTuple):
    text: str
    span: Span
    digits: Digits | None = None
    share: Digits | None = None
    """The 30 of `12 (30%)`."""
    is_bold: bool = False
    described: str = ""

    @property
    def value(self) -> Fraction:
        return self.digits.value if self.digits else ZERO

    @property
    def amount(self) -> Amount | None:
        """In a table, any number may be a rounding."""
        if self.digits is None:
            return None
        half = self.digits.unit / 2
        return Amount(self.value, self.value - half, self.value + half)

    @property
    def is_telling(self) -> bool:
        return (self.digits is not None and abs(self.value) >= 10 * self.digits.unit) or "." in self.text


@dataclass
class NumberGrid:
    headers: list[str]
    labels: list[str]
    rows: list[list[Cell]]

    @cached_property
    def columns(self) -> list[list[Cell]]:
        return [list(column) for column in zip(*self.rows, strict=True)]


def grid_of(table: TableSpans, document: Document) -> NumberGrid | None:
    """The header is the last row above the first that has a number after its first cell."""
    rows = [row for row in ([_cell(span, document) for span in row] for row in table) if any(cell.text for cell in row)]
    first = next((i for i, row in enumerate(rows) if i and any(cell.digits for cell in row[1:])), None)
    if first is None:
        return None
    width = max(map(len, rows))
    rows = [[*row, *[Cell("", row[-1].span)] * (width - len(row))] for row in rows]
    headers = [next((row[i].text for row in reversed(rows[:first]) if row[i].text), "") for i in range(width)]
    labels = [next((cell.text for cell in reversed(_lead(row)) if cell.text), "") for row in rows[first:]]
    body = [
        [
            cell._replace(described=f"{label}, {header}: {cell.text}".lstrip(", "))
            for cell, header in zip(row, headers, strict=True)
        ]
        for row, label in zip(rows[first:], labels, strict=True)
    ]
    return NumberGrid(headers, labels, body)


def _lead(row: list[Cell]) -> list[Cell]:
    return row[: next((i for i, cell in enumerate(row) if cell.digits and i), 1)]


def _cell(span: Span, document: Document) -> Cell:
    typed = document.text[slice(*span)]
    start = span[0] + len(typed) - len(typed.lstrip())
    text = " ".join(document.outline[slice(*span)].replace("\0", "").replace("{,}", ",").translate(PLAIN).split())
    if not (found := _CELL.fullmatch(text.replace(" ", ""))) or re.search(r"\d \d", text):
        return Cell(text, (start, span[1]))
    digits, share = (read_digits(own.replace(",", "")) if own else None for own in found.groups())
    is_bold = any(run.style.is_bold for run in document.runs_in(start, span[1])) or bool(
        re.search(r"bf|\\bm|\\bold", typed)
    )
    return Cell(text, (start, span[1]), digits, share, is_bold)
