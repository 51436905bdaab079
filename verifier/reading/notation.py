"""Decimal commas and thousands separators in a column of a file."""

import re
from collections.abc import Iterable, Sequence

_SPACED = re.compile(r"(?<=\d)[ \u00a0\u202f'’](?=\d{3}(?!\d))")
_PLAIN = str.maketrans("０１２３４５６７８９．－−％", "0123456789.--%")
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}\s*%?")
_WITH = {
    mark: re.compile(rf"[+-]?(?:[1-9]\d{{0,2}}(?:\{other}\d{{3}})+|\d*)(?:\{mark}\d*)?(?:[eE][+-]?\d+)?\s*%?")
    for mark, other in (".,", ",.")
}


class Ambiguous(ValueError):
    def __init__(self, message: str, row: int) -> None:
        super().__init__(message)
        self.row = row


def with_decimal_points(cells: Sequence[str], delimiter: str, all_columns: Iterable[Sequence[str]]) -> Sequence[str]:
    """The cells as `1234.5`. What `1,234` or `1.234` means is settled by the file's other numbers, or refused."""
    text = cells.letters.tobytes() if hasattr(cells, "letters") else "".join(cells).encode()
    if text.isascii() and not any(mark in text for mark in b", '") and (delimiter != ";" or b"." not in text):
        return cells
    cells = [_SPACED.sub("", cell.translate(_PLAIN)) for cell in cells]
    marks = _decimal_marks(cells)
    if len(marks) > 1:
        row = max(marks.values())
        raise Ambiguous(f"found {cells[row]} and {cells[min(marks.values())]}, but needs one kind of decimal mark", row)
    doubtful = [(row, match[1]) for row, cell in enumerate(cells) if (match := _EITHER.fullmatch(cell))]
    if doubtful and not marks:
        marks = {mark: 0 for column in all_columns for mark in ".," if any(c.startswith(f"0{mark}") for c in column)}
    mark = next(iter(marks)) if len(marks) == 1 else ("," if delimiter == ";" else ".")
    for row, written in doubtful if len(marks) != 1 else ():
        if written != mark:
            advice = "save the file without thousands separators"
            raise Ambiguous(f"in {cells[row]}, the {written} could mark thousands or decimals; {advice}", row)
    plain = str.maketrans({".": None, ",": None} | {mark: "."})
    return [cell.translate(plain) if _WITH[mark].fullmatch(cell) else cell for cell in cells]


def _decimal_marks(cells: Sequence[str]) -> dict[str, int]:
    """Each mark that some cell can only be using for decimals, with the first such row."""
    marks: dict[str, int] = {}
    for row, cell in enumerate(cells):
        if len(readings := [mark for mark, pattern in _WITH.items() if pattern.fullmatch(cell)]) == 1:
            marks.setdefault(readings[0], row)
    return marks
