"""The manual as a searchable site. Its source folder is the project's, so that it can include the README."""

from docutils import nodes
from pygments.lexers.data import YamlLexer

from verifier.expressions.printers import notation
from verifier.reporting.formats.mathml import mathml

project = "verifier"
extensions = ["myst_parser"]
include_patterns = ["*.md", "docs/*.md", "docs/problems/*.md"]
root_doc = "docs/index"
myst_heading_anchors = 3
myst_enable_extensions = ["dollarmath", "html_image"]
html_theme = "furo"
html_title = "verifier"
html_math_renderer = "mathml"


def visit_math(writer, node):
    """Browsers set MathML by themselves, so the manual loads no script from another host."""
    writer.body.append(mathml(notation(node.astext())))
    raise nodes.SkipNode


def setup(app):
    app.add_lexer("verifier", YamlLexer)
    app.add_html_math_renderer("mathml", (visit_math, None), (visit_math, None))
