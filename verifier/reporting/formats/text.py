"""A worked solution for the terminal."""

import re
from collections.abc import Iterable, Iterator

from click import style

from verifier.expressions import plain
from verifier.messages import printable
from verifier.reporting.document import (
    Block,
    Bullets,
    Code,
    Heading,
    Line,
    Math,
    Paragraph,
    Strong,
    TableBlock,
    Working,
)
from verifier.reporting.terminal import aligned


def write(blocks: Iterable[Block]) -> str:
    return "\n".join(line for block in blocks for line in _lines(block)).lstrip("\n") + "\n"


def _lines(block: Block) -> Iterator[str]:
    match block:
        case Heading(level, line):
            yield ""
            yield style(f"{'#' * level} {plain_line(line)}", bold=True)
        case Paragraph(line):
            yield plain_line(line)
        case Bullets(items):
            yield from (f"- {plain_line(item)}" for item in items)
        case Working(title, lines):
            spans = (
                style(plain_line([span]), fg="cyan") if isinstance(span, Code) else plain_line([span]) for span in title
            )
            yield from filter(None, ["".join(spans)])
            yield from (f"    {plain_line(line)}" for line in lines)
        case TableBlock(rows):
            yield from (
                f"    {'  '.join(row)}".rstrip() for row in aligned([list(map(plain_line, row)) for row in rows])
            )


def plain_line(line: Line) -> str:
    return printable("".join(map(_span, line)))


def _span(span: str | Math | Code | Strong) -> str:
    match span:
        case Math(tree):
            return re.sub(r"\bchoose\(", "C(", re.sub(r"\binf\b", "∞", plain(tree)))
        case Code(text):
            return f"`{text}`"
        case Strong(text):
            return text
    return span
