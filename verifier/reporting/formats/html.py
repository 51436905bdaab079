"""A document as one HTML file that needs no network: MathML, and figures inside it."""

from base64 import b64encode
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, Template
from markupsafe import Markup

from verifier.messages import printable
from verifier.reporting.document import Block, Line, Picture
from verifier.reporting.figures import render
from verifier.reporting.formats.mathml import mathml
from verifier.reporting.formats.text import plain_line

SIGNATURE = '<div class="verifier tex2jax_ignore mathjax_ignore">'
"""Every page that we write holds this tag."""


@cache
def _template() -> Template:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"mathml": lambda tree: Markup(mathml(tree)), "embedded": _embedded, "printable": printable}
    environment.filters |= {"kind": lambda part: type(part).__name__, "plain": plain_line}
    return environment.get_template("solution.html")


def write(blocks: Iterable[Block], language: str, *, is_page: bool = True) -> str:
    """The blocks as HTML. Without `is_page`, they take their fonts and colours from the page that they go into."""
    return _template().render(blocks=list(blocks), language=language, is_page=is_page) + "\n"


def line(spans: Line) -> str:
    return str(vars(_template().module)["spans"](spans))


def _embedded(picture: Picture) -> str:
    return "data:image/svg+xml;base64," + b64encode(render(picture, "svg")).decode()
