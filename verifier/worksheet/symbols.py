"""The symbol of a quantity, and of each of its entries, from the left side of its formula."""

import re

from verifier.expressions import Node
from verifier.expressions.printers import notation
from verifier.expressions.spelling import Key, plain_symbol
from verifier.worksheet.problem import Problem
from verifier.worksheet.quantities import Quantity, labels_of
from verifier.worksheet.sheet import Worksheet

_RELATION = re.compile(r"\\[lg]e\b|[<>]|\\min |\\sum|\\operatorname\{mean\}|^\[|^\\\{| [-+] |\\frac|\\max_")
_INDEX = re.compile(r"_(?:[a-z]|\{iy\})$|(?<=\()[a-z](?=\)$| \\mid)")
_LABEL = re.compile(r"[^\W_][\w.,\- ]{0,15}")


def own_symbol(formula: str) -> str:
    """The `w_y` of `w_y = ...`, or nothing if the formula names no symbol."""
    left = formula.split(" = ")[0]
    return "" if _RELATION.search(left) else left


def of_the_whole(symbol: str) -> str:
    return re.sub(r"_(?:[a-z]|\{iy\})$|\([a-z]\)$", "", symbol)


def of_entry(symbol: str, label: str) -> str:
    """The symbol of one entry. It is empty unless the label is a plain word or number, which is safe in LaTeX."""
    if not symbol or not _LABEL.fullmatch(label) or "_" in label:
        return ""
    index = label if re.fullmatch(r"[\d.,\- ]+|[A-Za-z]", label) else rf"\text{{{label}}}"
    if found := _INDEX.search(symbol):
        return symbol[: found.start()] + (f"_{{{index}}}" if found[0][0] == "_" else index) + symbol[found.end() :]
    return f"{symbol}({index})" if "_" in symbol or "^" in symbol else f"{symbol}_{{{index}}}"


def written_as(sheet: Worksheet, symbol: str) -> list[tuple[Key, ...]]:
    """The steps, and the inputs that are given, whose whole value has this symbol, as `plain_symbol` spells it."""
    steps = [(Key(name),) for name, step in sheet.steps.items() if not step.hidden and step.symbol == symbol]
    if not isinstance(sheet, Problem):
        return list(steps)
    inputs = (name for name in sheet.given.known if plain_symbol(sheet.given.symbol_of(name)) == symbol)
    return [*steps, *((Key("given"), Key(name)) for name in inputs if (Key(name),) not in steps)]


def symbol_of(quantity: Quantity) -> Node | None:
    if not quantity.is_step or quantity.parts:
        return None
    name, entries = str(quantity.step_path[-1]), len(quantity.path) - len(quantity.step_path)
    if trees := quantity.sheet.steps[name].trees:
        return None if entries else trees.symbol
    symbol = own_symbol(quantity.sheet.formula_of(name))
    if entries:
        axis, position = quantity.indices[-1]
        symbol = of_entry(symbol, labels_of(axis)[position]) if entries == 1 else ""
    elif quantity.sheet.axes_of(name):
        symbol = of_the_whole(symbol)
    return notation(symbol) if symbol else None
