"""Bold numbers in a table whose caption says that they are the best of their column or row."""

import re
from collections.abc import Iterator, Sequence

from verifier.messages import Message
from verifier.proofreading.cells import Cell, NumberGrid
from verifier.proofreading.findings import Found, Judgement
from verifier.reading.documents.model import BREAK, Document, TableSpans

_RULE = re.compile(r"[^.。]*(?:\bbold|加粗|粗体)[^.。]*", re.IGNORECASE)
_BEST = re.compile(r"\b(?:best|highest|lowest|largest|smallest)\b|最[好佳优高低]", re.IGNORECASE)
_QUALIFIED = re.compile(r"signific|within|among|exclud|except|second|group|block|显著", re.IGNORECASE)
_REACH = 600


def bold_in(grid: NumberGrid, table: TableSpans, document: Document) -> Iterator[Found]:
    """`Best` may be least or greatest, so a bold number is wrong only if it is neither."""
    spans = [span for row in table for span in row]
    above = document.prose[max(spans[0][0] - _REACH, 0) : spans[0][0]].strip().rpartition(BREAK)[2]
    below = document.prose[spans[-1][1] : spans[-1][1] + _REACH].strip().partition(BREAK)[0]
    rule = next((own for own in _RULE.findall(f"{above}.{below}") if _BEST.search(own)), "")
    if not rule or _QUALIFIED.search(rule):
        return
    lines = grid.rows if re.search(r"\brow|每行", rule) else grid.columns
    judged = [own for line in lines if (own := _judged([cell for cell in line if cell.digits]))]
    # If it often fails, the rule has exceptions that the caption leaves out, such as a row for an oracle.
    if 3 * sum(own.judgement.verdict == "wrong" for own in judged) <= len(judged):
        yield from judged


def _judged(cells: Sequence[Cell]) -> Found | None:
    if len(bold := [cell for cell in cells if cell.is_bold]) != 1 or len(cells) < 2:
        return None
    least, greatest = (extreme(cells, key=lambda cell: cell.value) for extreme in (min, max))
    if bold[0].value in (least.value, greatest.value):
        return Found("bold", bold[0].span, Judgement("exact", bold[0].text), bold[0].described)
    message = Message("It is bold, but lies between {0} and {1}.", least.text, greatest.text)
    return Found("bold", bold[0].span, Judgement("wrong", "", message), bold[0].described)
