"""A formula as MathML, which browsers set without any script or font of ours."""

import re
from functools import lru_cache

from latex2mathml.converter import convert

from verifier.expressions import Node, latex
from verifier.expressions.printers import notation

_NAME = re.compile(r"\\mathit\{([^{}]*)\}")


@lru_cache(maxsize=4096)
def mathml(tree: Node) -> str:
    # Browsers do not break a formula, so each side of an equation is a formula of its own.
    first, *rest = tree.children if tree.kind == "chain" else [tree]
    sides = (Node("chain", (notation(""), side), signs=(sign,)) for sign, side in zip(tree.signs, rest, strict=False))
    return "<wbr>".join(_converted(latex(side).strip()) for side in (first, *sides))


@lru_cache(maxsize=1024)
def _converted(formula: str) -> str:
    """The MathML of some LaTeX. It is cached, since the feedback of a class has the same formulas on every page."""
    # The converter does not know `\arg`, and would print the command.
    return convert(re.sub(r"\\arg(?![a-z])", r"\\operatorname{arg}", _NAME.sub(_as_word, formula)))


def _as_word(name: re.Match[str]) -> str:
    """A name as italic text, since the converter would otherwise space its letters like a product."""
    return r"\textit{" + name[1].replace("\\", "") + "}"
