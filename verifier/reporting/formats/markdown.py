"""A worked solution as Markdown, with mathematics between dollar signs."""

import re
from collections.abc import Iterable
from urllib.parse import quote

from verifier.expressions import latex
from verifier.messages import printable
from verifier.reporting import document as doc
from verifier.reporting.formats import Attach


def write(blocks: Iterable[doc.Block], attach: Attach) -> str:
    return "\n\n".join(filter(None, (_block(block, attach) for block in blocks))) + "\n"


def _block(block: doc.Block, attach: Attach) -> str:
    match block:
        case doc.Heading(level, line):
            return f"{'#' * level} {_line(line)}"
        case doc.Paragraph(line):
            return _line(line)
        case doc.Bullets(items):
            return "\n".join(f"- {_line(item)}" for item in items)
        case doc.Working(title, lines):
            return (f"{_line(title)}\n\n" + "\\\n".join(f"> {_line(line)}" for line in lines)).lstrip()
        case doc.TableBlock(rows):
            head, *body = (f"| {' | '.join(map(_line, row))} |" for row in rows)
            return "\n".join([head, "|" + " --- |" * len(rows[0]), *body])
        case doc.Picture(caption):
            name = attach(block, "svg")
            return f"![{escape(caption)}]({quote(name)})" if name else ""


def _line(line: doc.Line) -> str:
    text, follows_math = "", False
    for span in filter(None, line):
        written, is_math = _span(span), isinstance(span, doc.Math)
        # GitHub sees a formula only between spaces or plain punctuation.
        is_crowded = (is_math and text[-1:] not in " (") or (follows_math and written[:1] not in " ,.:;)")
        text, follows_math = text + " " * is_crowded + written, is_math
    return re.sub(r"^(\s*\d*)([-+.)=])(?=\s|$|[-=])", r"\1\\\2", text.lstrip())  # not the start of a list or rule


def _span(span: str | doc.Math | doc.Code | doc.Strong) -> str:
    match span:
        case doc.Math(tree):
            # Markdown would take the backslash of \{ or \, and a table the bar.
            text = latex(tree)
            for sign, command in ((r"\{", r"\lbrace "), (r"\}", r"\rbrace "), (r"\|", r"\Vert "), ("|", r"\vert ")):
                text = text.replace(sign, command)
            for old, new in (
                (r"\,", ""),
                ("\\\\", r"\cr"),
                ("*", r"\ast "),
                ("<", r"\lt "),
                (">", r"\gt "),
                (r"\_", r"\ "),
            ):
                text = text.replace(old, new)
            # An underscore after a brace could open emphasis, and GitHub allows no \operatorname.
            text = re.sub(r"\\operatorname(\{\w+\})", r"\\mathop{\\mathrm\1}", re.sub(r"(?<=\W)_", " _ ", text))
            return "$" + text.replace("](", "] (").replace(r"\%", r"\text{％}").strip() + "$"
        case doc.Code(text):
            return escape(text) if re.search("[`|]", text) else f"`{printable(text)}`"
        case doc.Emphasis(text):
            return f"*{escape(text)}*"
        case doc.Strong(text):
            return f"**{escape(text)}**"
    return escape(span)


def escape(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>&|$#~!@]|:(?=//)|(?<=www)\.)", r"\\\1", printable(text))
