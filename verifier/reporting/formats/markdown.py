"""A worked solution as Markdown, with mathematics between dollar signs."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from verifier.reporting.document import (
    Block,
    Bullets,
    Code,
    Grid,
    Heading,
    Line,
    Math,
    Paragraph,
    Picture,
    Strong,
    Working,
)
from verifier.reporting.formats import Attach
from verifier.reporting.terminal import printable


def write(blocks: Iterable[Block], attach: Attach) -> str:
    return "\n\n".join(filter(None, (_block(block, attach) for block in blocks))) + "\n"


def _block(block: Block, attach: Attach) -> str:
    match block:
        case Heading(level, line):
            return f"{'#' * level} {_line(line)}"
        case Paragraph(line):
            return _line(line)
        case Bullets(items):
            return "\n".join(f"- {_line(item)}" for item in items)
        case Working(title, lines):
            return f"{_line(title)}\n\n" + "\\\n".join(f"> {_line(line)}" for line in lines)
        case Grid(rows):
            head, *body = (f"| {' | '.join(map(_line, row))} |" for row in rows)
            return "\n".join([head, "|" + " --- |" * len(rows[0]), *body])
        case Picture(caption):
            name = attach(block, "svg")
            return f"![{escape(caption)}]({quote(name)})" if name else ""


def _line(line: Line) -> str:
    text = "".join(map(_span, line))
    return re.sub(r"^(\s*\d*)([-+.)=])(?=\s|$|[-=])", r"\1\\\2", text.lstrip())  # not the start of a list or rule


def _span(span: str | Math | Code | Strong) -> str:
    match span:
        case Math(latex):
            # Markdown would take the backslash of \{ or \, and a table the bar.
            for sign, command in ((r"\{", r"\lbrace "), (r"\}", r"\rbrace "), (r"\|", r"\Vert "), ("|", r"\vert ")):
                latex = latex.replace(sign, command)
            return "$" + latex.replace(r"\,", "").replace(r"\\", r"\cr").replace("*", r"\ast ").strip() + "$"
        case Code(text):
            return escape(text) if re.search("[`|]", text) else f"`{printable(text)}`"
        case Strong(text):
            return f"**{escape(text)}**"
    return escape(span)


def escape(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>&|$#~!@]|:(?=//)|(?<=www)\.)", r"\\\1", printable(text))
