"""Mathematics in two notations: plain text, as answers are typed, and LaTeX."""

import re
from collections.abc import Sequence
from typing import Any

from verifier.exact.text import is_vector
from verifier.reading.arithmetic import listed
from verifier.reading.grammar import GREEK, Node, parse, relation_of

_WORDS = {"inf": r"\infty", "undefined": r"\text{undefined}", "true": r"\text{true}", "false": r"\text{false}"}
_RELATIONS = {"==": "=", "<=": r"\le", ">=": r"\ge", "!=": r"\ne"}


def to_latex(text: str) -> str:
    """Typeset arithmetic that we wrote ourselves. The answer grammar reads the result back."""
    return _latex(parse(text))


def _latex(part: Node | list[Any]) -> str:
    if isinstance(part, list):
        return _array(part)
    if part.kind in ("round", "square") and isinstance(entries := listed(part), list):
        return _array(entries, "[]" if part.kind == "square" else "()")
    children = part.children
    match part.kind:
        case "chain":
            signs = [_RELATIONS.get(relation_of(sign), sign.text) for sign in children[1::2]]
            return _interleaved(list(map(_latex, children[::2])), signs)
        case "number":
            mantissa, _, exponent = part.text.partition("e")
            return rf"{mantissa} \times 10^{{{exponent}}}" if exponent else mantissa
        case "name":
            return _name(part.text)
        case "marked":
            return rf"\approx {_latex(children[1])}"
        case "sign":
            return children[0].text + _latex(children[1])
        case "sum":
            return _interleaved(list(map(_latex, children[::2])), [sign.text for sign in children[1::2]])
        case "product":
            return _product(children)
        case "raised":
            base = children[0]
            return f"{_bracketed(base) if base.kind == 'round' else _latex(base)}^{{{_bare(children[1])}}}"
        case "call" if children[0].text == "sqrt":
            return rf"\sqrt{{{_bare(children[1])}}}"
        case "call":
            return rf"\operatorname{{abs}}{_bracketed(children[1])}" if _has_bars(children[1]) else _bars(children[1])
    return _bare(part) if _is_ratio(listed(part)) else _bracketed(part)


def _has_bars(node: Node) -> bool:
    return any(part.kind == "call" for part in node.walk())


def _bars(node: Node) -> str:
    return rf"\left| {_bare(node)} \right|"


def _interleaved(terms: Sequence[str], signs: Sequence[str]) -> str:
    return terms[0] + "".join(f" {sign} {term}" for sign, term in zip(signs, terms[1:], strict=True))


def _bare(node: Node) -> str:
    return _latex(listed(node))


def _bracketed(node: Node) -> str:
    opening, closing = (r"\bigl", r"\bigr") if _is_wide(node) else (r"\left", r"\right")
    return f"{opening}( {_bare(node)} {closing})"


def _is_wide(node: Node) -> bool:
    """Too wide for one line of a book. TeX breaks neither a fraction nor what is between \\left and \\right."""
    parts = node.walk()
    stacked = sum(part.text == "/" for part in parts)
    return sum(len(part.text) + (part.kind in ("ADD", "round")) for part in parts) - 2 * stacked > 62


def _is_ratio(part: Node | list[Any]) -> bool:
    if not isinstance(part, Node) or part.kind != "product" or _is_wide(part):
        return False
    return part.children[-2].text == "/" and part.children[0].kind != "sign"


def _product(children: Sequence[Node]) -> str:
    first, minus = children[0], ""
    if first.kind == "sign":
        first, minus = first.children[1], first.children[0].text
    text = _latex(first)
    for i, (sign, factor) in enumerate(zip(children[1::2], children[2::2], strict=True)):
        if sign.text == "/" and any(map(_is_wide, children)):
            text += f" / {_bracketed(factor) if factor.kind == 'round' else _latex(factor)}"
        elif sign.text == "/":
            text = rf"\frac{{{text if i else _bare(first)}}}{{{_bare(factor)}}}"
        else:
            is_letter = factor.walk()[factor.kind == "raised"].kind == "name"
            text += f" {_latex(factor)}" if is_letter and not text.endswith("}") else rf" \cdot {_latex(factor)}"
    return minus + text


def _name(name: str) -> str:
    stem, _, subscript = name.partition("_")
    if name in _WORDS:
        return _WORDS[name]
    if len(stem) > 1 and stem not in GREEK.values():
        return rf"\mathit{{{name.replace('_', chr(92) + '_')}}}"
    letter = f"\\{stem}" if len(stem) > 1 else stem
    return f"{letter}_{{{subscript.replace('_', ',')}}}" if subscript else letter


def _array(entries: list[Any], brackets: str = "()") -> str:
    if entries and all(map(is_vector, entries)):
        rows = r" \\ ".join(" & ".join(map(_latex, row)) for row in entries)
        return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"
    inside = ", ".join(map(_latex, entries))
    return rf"\left{brackets[0]} {inside} \right{brackets[1]}"


_GROUP = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"
_SYMBOLS = {name: letter for letter, name in GREEK.items()} | {
    "sum": "Σ",
    "Delta": "Δ",
    "ell": "ℓ",
    "varepsilon": "ε",
    "infty": "∞",
    "in": "∈",
    "cdot": "·",
    "mid": "|",
    "le": "≤",
    "ge": "≥",
    "ne": "≠",
    "cap": "∩",
    "cup": "∪",
    "left": "",
    "right": "",
}
_ACCENTS = {"hat": "\u0302", "bar": "\u0304", "tilde": "\u0303"}


def to_plain(latex: str) -> str:
    """A step's formula, for a terminal."""

    def term(inner: str) -> str:
        text = to_plain(inner)
        return f"({text})" if re.search(r"[ /]", text) else text

    text = re.sub(rf"\\frac{_GROUP}{_GROUP}", lambda match: f"{term(match[1])}/{term(match[2])}", latex)
    text = re.sub(rf"\\sqrt{_GROUP}", lambda match: f"√({match[1]})", text)
    text = re.sub(r"\\(hat|bar|tilde)\{([^{}]*)\}", lambda match: match[2] + _ACCENTS[match[1]], text)
    text = re.sub(r"\\(?:mathrm|operatorname)\{([^{}]*)\}", r"\1", text)
    text = re.sub(r"\\arg\\min", "argmin", text)
    text = re.sub(r"\\([A-Za-z]+)", lambda match: _SYMBOLS.get(match[1], match[1]), text)
    text = re.sub(r"([_^])\{([^{}]*)\}", lambda m: m[1] + (f"({m[2]})" if re.search("[ +]", m[2]) else m[2]), text)
    return " ".join(text.replace(r"\|", "‖").replace(r"\,", "").replace("\\", "").split())
