"""A worked solution as one HTML file that needs no network: MathML, and figures inside it."""

import re
from base64 import b64encode
from collections.abc import Iterable
from pathlib import Path

from jinja2 import Environment, FileSystemLoader
from latex2mathml.converter import convert
from markupsafe import Markup

from verifier.reporting.document import Block, Picture
from verifier.reporting.figures import render
from verifier.reporting.terminal import printable


def write(blocks: Iterable[Block], language: str) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {"mathml": _mathml, "embedded": _embedded, "printable": printable}
    environment.filters["kind"] = lambda part: type(part).__name__
    return environment.get_template("solution.html").render(blocks=list(blocks), language=language) + "\n"


def _mathml(latex: str) -> Markup:
    # Browsers do not break a formula, so each side of a top-level equals sign is a formula of its own.
    sides = [latex] if "\\{" in latex or "\\left" in latex.split(" = ")[0] else re.split(r" (?== |\\approx )", latex)
    is_balanced = all(side.count("{") == side.count("}") and side.count("(") == side.count(")") for side in sides)
    is_whole = is_balanced and all(side.count("\\begin") == side.count("\\end") for side in sides)
    return Markup("<wbr>".join(map(convert, sides if is_whole else [latex])))


def _embedded(picture: Picture) -> str:
    return "data:image/svg+xml;base64," + b64encode(render(picture, "svg")).decode()
