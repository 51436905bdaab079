"""A worked solution as one HTML file that needs no network: MathML, and figures inside it."""

import re
from base64 import b64encode
from collections.abc import Iterable
from pathlib import Path

from jinja2 import Environment, FileSystemLoader
from latex2mathml.converter import convert
from markupsafe import Markup

from verifier.expressions import Node, latex
from verifier.expressions.printers import notation
from verifier.reporting.document import Block, Picture
from verifier.reporting.figures import render
from verifier.reporting.terminal import printable

_NAME = re.compile(r"\\mathit\{([^{}]*)\}")


def write(blocks: Iterable[Block], language: str, *, is_page: bool = True) -> str:
    """Unless it is a page of its own, it takes its fonts and colours from the page that it is put into."""
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"mathml": _mathml, "embedded": _embedded, "printable": printable}
    environment.filters["kind"] = lambda part: type(part).__name__
    return (
        environment.get_template("solution.html").render(blocks=list(blocks), language=language, is_page=is_page) + "\n"
    )


def _mathml(tree: Node) -> Markup:
    # Browsers do not break a formula, so each side of an equation is a formula of its own.
    first, *rest = tree.children if tree.kind == "chain" else [tree]
    sides = (Node("chain", (notation(""), side), signs=(sign,)) for sign, side in zip(tree.signs, rest, strict=False))
    return Markup("<wbr>".join(convert(_NAME.sub(_as_word, latex(side).strip())) for side in (first, *sides)))


def _as_word(name: re.Match[str]) -> str:
    """The converter would space its letters like a product."""
    return r"\textit{" + name[1].replace("\\", "") + "}"


def _embedded(picture: Picture) -> str:
    return "data:image/svg+xml;base64," + b64encode(render(picture, "svg")).decode()
