"""A tree as plain text, the way answers are typed, and as LaTeX. The grammar reads both back."""

import re
from collections.abc import Callable, Iterator, Sequence

from verifier.expressions.functions import FUNCTIONS
from verifier.expressions.spelling import GREEK
from verifier.expressions.tree import Node
from verifier.messages import Message

_LATEX_WORDS = {"inf": r"\infty", "undefined": r"\text{undefined}", "true": r"\text{true}", "false": r"\text{false}"}
_LATEX_SIGNS = {"==": "=", "<=": r"\le", ">=": r"\ge", "!=": r"\ne", "≈": r"\approx", "±": r"\pm"}
_SIGN_NAMES = "sum Delta ell varepsilon infty in cdot mid le ge ne cap cup pm | times approx to leq geq ldots dots"
_SYMBOLS = {f"\\{name}": letter for letter, name in GREEK.items()} | {
    f"\\{name}": sign for name, sign in zip(_SIGN_NAMES.split(), "ΣΔℓε∞∈·|≤≥≠∩∪±‖×≈→≤≥……", strict=True)
}
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_ACCENTS = {r"\hat": "\u0302", r"\bar": "\u0304", r"\tilde": "\u0303", r"\vec": "\u20d7", r"\dot": "\u0307"}
_ACCENTS |= {r"\widehat": "\u0302", r"\overline": "\u0304", r"\widetilde": "\u0303"}
_STYLES = "mathrm mathbf mathit mathsf mathcal mathbb boldsymbol operatorname text textrm textit textbf mbox underline"
ARGUMENTS = dict.fromkeys([r"\frac", r"\dfrac", r"\tfrac", r"\binom"], 2)
ARGUMENTS |= dict.fromkeys([*_ACCENTS, *(f"\\{name}" for name in _STYLES.split()), r"\sqrt", "_", "^"], 1)
"""How many arguments each LaTeX command takes."""
_LINE_WIDTH = 62
"""About how many characters of a formula fit on one line of a book."""
_UNSEEN = re.compile(r"\\(?:left|right|[bB]ig[lr]?|displaystyle|[,!])")


def notation(source: str) -> Node:
    """A step's formula, which its author writes in LaTeX. It has a layout, but no value."""
    tokens = iter(re.findall(r"\\[A-Za-z]+|\\.|.", _for_layout(source), re.DOTALL))

    def item(token: str) -> Node:
        if token == "{":
            return Node("notation", tuple(map(item, iter(lambda: next(tokens, "}"), "}"))))
        return Node("command", tuple(item(next(tokens, "")) for _ in range(ARGUMENTS.get(token, 0))), token)

    return Node("notation", tuple(map(item, tokens)), source)


def _for_layout(source: str) -> str:
    """Fractions have one size, a root's degree goes before it, and each row of a matrix is a vector."""
    source = re.sub(r"\\sqrt\[(\w+)\]", r"{}^{\1}\\sqrt", re.sub(r"\\[dt]frac", r"\\frac", source))

    def flattened(block: re.Match[str]) -> str:
        rows = [", ".join(map(str.strip, row.split("&"))) for row in block[2].split("\\\\") if row.strip()]
        if "matrix" in block[1]:
            return "det " * (block[1] == "vmatrix") + f"(({'), ('.join(rows)}))"
        return "; ".join(row.replace(", ", " ") for row in rows)

    return re.sub(r"\\begin\{(\w+)\}(.*?)\\end\{\1\}", flattened, source)


def _needs_brackets(node: Node, position: int) -> bool:
    child, sign = node.children[position], node.signs[position - 1] if position and node.signs else ""
    if node.kind == "sum":
        return position > 0 and (_starts_with_minus(child) or (child.kind == "sum" and sign == "-"))
    if node.kind == "product" and child.kind == "product":
        return child.children[-1].kind == "series" or sign in ("/", "·") or "/" in child.signs or "·" in child.signs
    if child.kind == "series":  # A Σ or Π reaches to the end of the product that it is in.
        return node.kind != "sign" and (node.kind != "product" or position < len(node.children) - 1)
    tighter = ("product", "power") if node.kind in ("power", "transpose") else ()
    return child.kind in ("sum", "sign", "chain", "range", *tighter)


def _starts_with_minus(node: Node) -> bool:
    return node.kind == "sign" or (node.kind == "sum" and _starts_with_minus(node.children[0]))


def _operands(node: Node, write: Callable[[Node], str]) -> list[str]:
    return [write(Node("group", (c,)) if _needs_brackets(node, i) else c) for i, c in enumerate(node.children)]


def _interleaved(terms: list[str], signs: list[str]) -> str:
    return terms[0] + "".join(sign + term for sign, term in zip(signs, terms[1:], strict=True))


def _before_an_index(vector: Node) -> Node:
    is_simple = vector.kind in ("vector", "call") or (
        vector.kind in ("name", "notation") and not re.search(r"[_^(]", latex(vector).replace("\\_", ""))
    )
    return vector if is_simple else Node("group", (vector,))


def _term_of(series: Node) -> Node:
    term = series.children[0].bare
    return Node("group", (term,)) if term.kind in ("sum", "sign", "chain") else term


def plain(node: Node) -> str:  # noqa: C901
    match node.kind:
        case "number" | "name" | "application":
            return node.text
        case "label":
            return f"'{node.text}'" if '"' in node.text else f'"{node.text}"'
        case "keyword":
            return f"{node.text}={plain(node.children[0])}"
        case "range":
            return "..".join(map(plain, node.children))
        case "indexed":
            return f"{plain(_before_an_index(node.children[0]))}_{plain(node.children[1])}"
        case "series":
            return f"{'Σ' if node.text == 'sum' else 'Π'}_{plain(node.children[1])} {plain(_term_of(node))}"
        case "group":
            return f"({plain(node.children[0])})"
        case "call" if node.signs == ("!",):
            return f"{plain(node.children[0])}!"
        case "vector" | "call":
            inside = ", ".join(map(plain, node.children))
            return f"[{inside}]" if node.text == "[" else f"{node.text if node.kind == 'call' else ''}({inside})"
        case "rounded":
            return f"~{plain(node.children[0])}"
        case "root":
            return Message("{0} (a root of {1})", *map(plain, node.children))
        case "chain" | "spread":
            return _interleaved(list(map(plain, node.children)), [f" {sign} " for sign in node.signs])
        case "notation":
            return " ".join("".join(_plain_items(node.children)).split())
        case "command":
            return _plain_command(node.text, *map(plain, node.children))
    operands = _operands(node, plain)
    if not node.signs:
        return node.text + operands[0] if node.kind == "sign" else f"{operands[0]}^T"
    signs = [
        sign or ("·" if left.kind == "transpose" else "") for sign, left in zip(node.signs, node.children, strict=False)
    ]
    return _interleaved(operands, [(sign or "*") if sign in "/^" else f" {sign} " for sign in signs])


def _plain_items(items: Sequence[Node]) -> Iterator[str]:
    """A fraction gets brackets where its neighbours would seem to be part of it."""
    texts = list(map(plain, items))
    for i, item in enumerate(items):
        before, after = "".join(texts[:i]), "".join(texts[i + 1 :])
        is_crowded = item.text == r"\frac" and (re.search(r"(\d|/ *)$", before) or re.match(r"[\w^(]", after))
        yield f"({texts[i]})" if is_crowded else texts[i]


def _bracketed_unless(text: str, single: str = r".|-?[\d.]+|\w\W?(_\w+)?(\^\w)?|\w*\([^()]*\)|\|[^|]*\|") -> str:
    return text if re.fullmatch(single, text) else f"({text})"


def _plain_command(command: str, *arguments: str) -> str:
    if command == r"\frac":
        return f"{_bracketed_unless(arguments[0], '-?[^ /+-]*')}/{_bracketed_unless(arguments[1])}"
    if command == r"\binom":
        return f"C({', '.join(arguments)})"
    if command == "_" and arguments[0].isdecimal():
        return arguments[0].translate(_SUBSCRIPTS)
    if command in ("_", "^"):
        return command + (
            _bracketed_unless(arguments[0]) if command == "^" else _bracketed_unless(arguments[0], "[^ /+-]*")
        )
    if arguments:
        return f"√({arguments[0]})" if command == r"\sqrt" else arguments[0] + _ACCENTS.get(command, "")
    if not command.startswith("\\") or command in _SYMBOLS:
        return _SYMBOLS.get(command, command)
    if _UNSEEN.fullmatch(command) or command in (r"\quad", r"\qquad", r"\;", r"\:"):
        return "" if _UNSEEN.fullmatch(command) else " "
    from latex2mathml.symbols_parser import convert_symbol

    code = convert_symbol(command) if command[1:].isalpha() else None
    return chr(int(code, 16)) if code else command[1:]


def latex(node: Node) -> str:  # noqa: C901
    first = node.children[0] if node.children else node
    match node.kind:
        case "number":
            mantissa, _, exponent = node.text.lower().replace("%", r"\%").partition("e")
            return rf"{mantissa} \times 10^{{{exponent}}}" if exponent else mantissa
        case "name":
            return _latex_name(node.name)
        case "label" | "application":
            return _latex_name(node.text)
        case "indexed":
            return f"{{{latex(_before_an_index(first))}}}_{{{latex(node.children[1])}}}"
        case "series":
            index, *ends = map(latex, node.children[1:])
            limits = f"_{{{index} = {ends[0]}}}^{{{ends[1]}}}" if ends else f"_{{{index}}}"
            return f"\\{node.text}{limits} {latex(_term_of(node))}"
        case "keyword":
            return f"{_latex_name(node.text)} = {latex(first)}"
        case "range":
            return rf"{latex(first)}, \ldots, {latex(node.children[1])}"
        case "notation" | "command":
            return node.text
        case "group" if first.kind == "product" and first.signs[-1] == "/" and not _is_wide(first):
            return latex(first)  # a stacked fraction needs no brackets
        case "group":
            return _bracketed(first)
        case "vector":
            return _latex_vector(node)
        case "rounded" | "root":
            return rf"\approx {latex(first)}" if node.kind == "rounded" else latex(first)
        case "call":
            return _latex_call(node)
        case "product":
            return _latex_product(node)
        case "power" | "transpose":
            base = _bracketed(first) if first.kind == "group" or _needs_brackets(node, 0) else latex(first)
            return f"{base}^{{{latex(node.children[1].bare) if node.signs else 'T'}}}"
    operands = list(map(latex, node.children)) if node.kind == "chain" else _operands(node, latex)
    return node.text + _interleaved(operands, [f" {_LATEX_SIGNS.get(sign, sign)} " for sign in node.signs])


def _is_wide(node: Node) -> bool:
    """Whether it needs several lines. TeX breaks neither a fraction nor what is between \\left and \\right."""
    width = sum(len(part.text) + sum(-1 if sign == "/" else 2 for sign in part.signs) for part in node.walk())
    return width > _LINE_WIDTH


def _bracketed(node: Node) -> str:
    opening, closing = (r"\bigl", r"\bigr") if _is_wide(node) else (r"\left", r"\right")
    return f"{opening}( {latex(node.bare)} {closing})"


def _latex_call(node: Node) -> str:
    arguments, pattern = [latex(argument.bare) for argument in node.children], FUNCTIONS[node.text].latex
    are_bars_nested = "|" in pattern and any(part.kind == "call" for part in node.children[0].walk())
    if set(re.findall(r"#(\d)", pattern)) == {str(i + 1) for i in range(len(arguments))} and not are_bars_nested:
        if pattern.startswith("#1") and node.children[0].bare.kind not in ("number", "name", "notation", "indexed"):
            arguments[0] = _bracketed(node.children[0])
        return re.sub(r"#(\d)", lambda place: arguments[int(place[1]) - 1], pattern)
    return rf"\operatorname{{{node.text}}}\left( {', '.join(arguments)} \right)"


def _latex_product(node: Node) -> str:
    text, *factors = _operands(node, latex)
    for i, (sign, factor, child) in enumerate(zip(node.signs, factors, node.children[1:], strict=True)):
        if sign == "/" and any(map(_is_wide, node.children)):
            text += f" / {_bracketed(child) if _needs_brackets(node, i + 1) else factor}"
        elif sign == "/":
            text = rf"\frac{{{text if i else latex(node.children[0].bare)}}}{{{latex(child.bare)}}}"
        else:
            is_letter = (child.children[0] if child.kind == "power" else child).kind in ("name", "indexed")
            is_beside = (
                is_letter
                and sign != "·"
                and not text.endswith(("}", "%"))
                and not factor.startswith((r"\mathit", r"\text"))
            )
            times = " " if is_beside or (child.kind == "series" and not sign) else r" \cdot "
            text += {"@": r"\, ", "⊙": r" \odot "}.get(sign, times) + factor
    return text


def _latex_name(name: str) -> str:
    name = re.sub(r"[^\w.,:*\[\] …-]", "?", name)  # a label in brackets may hold anything
    stem, _, subscript = name.partition("_")
    if not name.isascii() and "…" not in name:
        return rf"\text{{{name.replace('_', ' ')}}}"
    if name in _LATEX_WORDS:
        return _LATEX_WORDS[name]
    if len(stem) > 1 and stem not in GREEK.values():
        escaped = name.replace("_", r"\_")
        return rf"\mathit{{{escaped}}}"
    letter = f"\\{stem}" if len(stem) > 1 else stem
    return f"{letter}_{{{subscript.replace('_', ',')}}}" if subscript else letter


def _latex_vector(node: Node) -> str:
    if node.children and all(row.kind == "vector" for row in node.children):
        rows = r" \\ ".join(" & ".join(map(latex, row.children)) for row in node.children)
        return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"
    opening, closing = "[]" if node.text == "[" else "()"
    return rf"\left{opening} {', '.join(map(latex, node.children))} \right{closing}"
