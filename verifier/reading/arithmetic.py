"""The value of a typed expression."""

import operator
import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import Any

from verifier.exact import limits, reals
from verifier.exact.extended import INF, Undefined
from verifier.exact.limits import OverLimit
from verifier.exact.rationals import Digits, bit_size, rational, read_digits
from verifier.exact.text import is_vector, scalars_of
from verifier.exact.vectors import total
from verifier.reading.grammar import Node, Unreadable, plain_name

Resolver = Callable[[str, Node], Any]
"""Gives the value of a name, or raises."""

UNDEFINED = Undefined("it is written as undefined")
KEYWORDS: dict[str, Any] = {
    **dict.fromkeys(("inf", "infinity", "infty", "∞", "无穷", "无穷大", "正无穷"), INF),
    "负无穷": -INF,
    **dict.fromkeys(("undefined", "未定义", "无定义"), UNDEFINED),
    **dict.fromkeys(("true", "yes", "是", "真"), True),
    **dict.fromkeys(("false", "no", "否", "假"), False),
}

_ENTRYWISE: dict[str, Callable[[Any], Any]] = {
    "abs": abs,
    "sqrt": reals.sqrt,
    "√": reals.sqrt,
    "log": reals.log,
    "ln": reals.log,
    "exp": reals.exp,
}
_OVER_ALL: dict[str, Callable[[Any], Any]] = {"min": min, "max": max, "sum": total}
FUNCTIONS = (*_ENTRYWISE, *_OVER_ALL)

_OPERATORS = {"+": operator.add, "-": operator.sub, "/": operator.truediv, "\\div": operator.truediv}

_DOTS = ("·", "\\cdot")


class _Row(tuple[Any, ...]):
    """A vector that was written with ^T, so that a vector after it makes a dot product."""


def listed(node: Node) -> Node | list[Any]:
    """The entries of a vector or the rows of a matrix, as nested lists. Brackets round one value only group it."""
    if node.kind == "transposed":
        inner = listed(node.children[0])
        if (
            isinstance(inner, list)
            and inner
            and all(isinstance(row, list) and len(row) == len(inner[0]) for row in inner)
        ):
            return [list(column) for column in zip(*inner, strict=True)]
        return inner if isinstance(inner, list) and all(isinstance(entry, Node) for entry in inner) else node
    if node.kind in ("round", "square", "rows") and len(node.children) == 1:
        inner = listed(only := node.children[0])
        is_single = only.kind == "rows" and len(only.children) == 1 and len(only.children[0].children) == 1
        return inner[0] if node.kind == "round" and is_single and isinstance(inner, list) else inner
    if node.kind in ("square", "rows", "row", "matrix", "cells", "bare"):
        _refuse_commas_in_numbers(node)
        return [listed(child) for child in node.children]
    return node


def _refuse_commas_in_numbers(node: Node) -> None:
    if node.kind not in ("row", "bare"):
        return
    pairs = list(zip(node.children, node.children[1:], strict=False))
    is_spaced = node.kind == "bare" or any(b.start > a.end + 1 for a, b in pairs)
    for a, b in pairs:
        is_joined = b.start == a.end + 1 and a.walk()[-1].text.isdigit() and re.fullmatch(r"\d+%?", b.text)
        if is_joined and (is_spaced or re.match(r"0\d", b.text)):
            raise Unreadable(
                "this comma could be inside a number; write 0.5 or 1000, and a space between entries", a.end
            )


def digits_of(node: Node) -> Digits | None:
    """The decimal that this is, with its last place: `-0.10`, `24%` or `1.2 × 10^-7`."""
    try:
        if node.kind == "number":
            return read_digits(node.text.replace("\\,", "").replace("\\", ""))
    except OverLimit as limit:
        raise Unreadable(str(limit), node.start) from None
    if node.kind == "sign" and (inner := digits_of(node.children[1])):
        return Digits(-inner.value, inner.unit) if node.children[0].text == "-" else inner
    if node.kind == "product" and len(node.children) == 3:
        mantissa, times, power = node.children
        is_power_of_ten = power.kind == "raised" and power.children[0].text == "10" and not has_names(power)
        if is_power_of_ten and times.text not in _OPERATORS and (inner := digits_of(mantissa)):
            scale = evaluate(power, lambda name, _: None)
            return Digits(inner.value * scale, inner.unit * scale) if isinstance(scale, Fraction) else None
    return None


def has_names(node: Node) -> bool:
    return any(part.kind == "name" and plain_name(part.text).casefold() not in KEYWORDS for part in node.walk())


def evaluate(node: Node, resolve: Resolver) -> Any:
    """A number, a truth value, a label, or nested tuples of them. May raise `Undefined`."""
    return _Evaluation(resolve).value(node)


@dataclass
class _Evaluation:
    resolve: Resolver
    work: int = 0

    def value(self, node: Node | list[Any]) -> Any:
        written, node = node, node if isinstance(node, list) else listed(node)
        if isinstance(node, list):
            return (_Row if isinstance(written, Node) and _is_transposed(written) else tuple)(map(self.value, node))
        try:
            value = getattr(self, f"_{node.kind}")(node, *node.children)
            if isinstance(value, Fraction) and (size := bit_size(value)) > 10_000:
                self.work += size
                limits.TYPED_WORK.check(self.work)
            return value
        except (ZeroDivisionError, OverLimit) as obstacle:
            reason = "it divides by zero" if isinstance(obstacle, ZeroDivisionError) else str(obstacle)
            if not has_names(node):
                raise Unreadable(reason, node.start) from None
            raise (Undefined(reason) if isinstance(obstacle, ZeroDivisionError) else obstacle) from None

    def _number(self, node: Node) -> Fraction:
        if digits := digits_of(node):
            return digits.value
        start, _, period = re.sub(r"\\\w+|\}", "", node.text).partition("{")
        head, repeating = rational(start), rational(period)
        return head + repeating / (Fraction(10) ** len(period) - 1) / Fraction(10) ** len(start.partition(".")[2])

    def _vulgar(self, node: Node) -> Fraction:
        return rational(unicodedata.normalize("NFKC", node.text).replace("⁄", "/"))

    def _superscript(self, node: Node) -> Fraction:
        return rational(unicodedata.normalize("NFKC", node.text).replace("−", "-"))

    def _name(self, node: Node) -> Any:
        name = plain_name(node.text)
        return KEYWORDS[name.casefold()] if name.casefold() in KEYWORDS else self.resolve(name, node)

    def _marked(self, node: Node, *_: Node) -> Any:
        raise Unreadable("only a whole answer, or a whole entry of one, can be marked as rounded", node.start)

    def _transposed(self, node: Node, inner: Node, _: Node) -> Any:
        if not is_vector(value := self.value(inner)) or len({is_vector(row) and len(row) for row in value}) != 1:
            raise Unreadable("only a vector or a matrix can be transposed", node.start)
        return tuple(zip(*value, strict=True)) if is_vector(value[0]) else _Row(value)

    def _sign(self, node: Node, sign: Node, inner: Node) -> Any:
        return _entrywise(operator.mul, node, -1 if sign.text == "-" else 1, self.value(inner))

    def _absolute(self, node: Node, inner: Node) -> Any:
        if is_vector(value := self.value(inner)) and inner.kind == "absolute":
            raise Unreadable("||v|| does not say which norm; write sum(abs(v)), sqrt(v · v) or max(abs(v))", node.start)
        return _entrywise(abs, node, value)

    def _fraction(self, node: Node, top: Node, bottom: Node) -> Any:
        return _entrywise(operator.truediv, node, self.value(top), self.value(bottom))

    def _sum(self, node: Node, first: Node, *rest: Node) -> Any:
        result = self.value(first)
        for sign, operand in zip(rest[::2], rest[1::2], strict=True):
            result = _entrywise(_OPERATORS[sign.text], sign, result, self.value(operand))
        return result

    def _product(self, node: Node, first: Node, *rest: Node) -> Any:
        for sign, operand in zip(rest[::2], rest[1::2], strict=True):
            if sign.text in _OPERATORS and _unsigned(operand).kind == "run":
                raise Unreadable("a/bc could mean a/(bc) or (a/b)c; add brackets", operand.start)
        return self._multiplied(first, zip(rest[::2], rest[1::2], strict=True))

    def _run(self, node: Node, first: Node, *rest: Node) -> Any:
        for before, factor in pairwise(node.children):
            _refuse_ambiguous_product(before, factor)
        return self._multiplied(first, zip(rest, rest, strict=True))

    def _multiplied(self, first: Node, factors: Iterable[tuple[Node, Node]]) -> Any:
        """Each factor comes with the sign before it, which is the factor itself where none is written."""
        result, has_dot = self.value(first), False
        for sign, factor in factors:
            value = self.value(factor)
            if has_dot and is_vector(value):
                raise Unreadable("it is unclear which two vectors make the dot product; add brackets", factor.start)
            is_written = sign is not factor
            if _is_flat(result) and _is_flat(value) and not (is_written and sign.text in _OPERATORS):
                has_dot = sign.text in _DOTS if is_written else isinstance(result, _Row)
                if has_dot:
                    result = total(_entrywise(operator.mul, sign, result, value))
                    continue
                if isinstance(result, _Row) != isinstance(value, _Row):
                    raise Unreadable("write u^T v or u · v for the dot product, or u * v for each entry", sign.start)
            operation = _OPERATORS.get(sign.text, operator.mul) if is_written else operator.mul
            result = _entrywise(operation, sign, result, value)
        return result

    def _raised(self, node: Node, base: Node, exponent: Node) -> Any:
        _refuse_open_ended_call(base, exponent)
        power = self.value(exponent)
        if not isinstance(power, int | Fraction) or isinstance(power, bool) or power.denominator != 1:
            raise Unreadable("an exponent must be a whole number; for roots, write sqrt(...)", exponent.start)
        limits.EXPONENT.check(abs(int(power)))
        if _is_matrix(value := self.value(base)):
            raise Unreadable("a matrix cannot be raised to a power", node.start)

        def raised(entry: Any) -> Any:
            if isinstance(entry, Fraction):
                limits.TYPED_BITS.check(bit_size(entry) * abs(int(power)))
            return entry ** int(power)

        return _entrywise(raised, node, value)

    def _call(self, node: Node, function: Node, argument: Node) -> Any:
        name, value = function.text.lstrip("\\"), self.value(argument)
        if function.text == "\\sqrt" and argument.kind == "number" and len(argument.text) > 1:
            raise Unreadable("LaTeX takes the root of the first digit only; add braces", argument.start)
        if name in _ENTRYWISE:
            return _entrywise(_ENTRYWISE[name], node, value)
        if name != "sum" and _is_several(argument):
            return _entrywise(lambda *entries: _OVER_ALL[name](entries), node, *value)
        entries = scalars_of(_entrywise(lambda entry: entry, node, value))
        if not entries and name != "sum":
            raise Undefined("there are no entries")
        return _OVER_ALL[name](entries)


def _is_several(argument: Node) -> bool:
    """Whether a function's brackets hold several arguments, as in `min(v, 2)` but not in `min([1, 2])`."""
    rows = argument.children[0].children if argument.kind == "round" and argument.children[0].kind == "rows" else ()
    return len(rows) == 1 and len(rows[0].children) > 1


def _is_transposed(node: Node) -> bool:
    if node.kind in ("round", "rows", "row") and len(node.children) == 1:
        return _is_transposed(node.children[0])
    return node.kind == "transposed"


def _is_flat(value: Any) -> bool:
    return is_vector(value) and not _is_matrix(value)


def _unsigned(node: Node) -> Node:
    return _unsigned(node.children[1]) if node.kind == "sign" else node


def _refuse_ambiguous_product(left: Node, right: Node) -> None:
    base = right.children[0] if right.kind == "raised" else right
    inside = listed(base)
    if left.kind == "number" and base.kind in ("fraction", "vulgar") and not has_names(base):
        raise Unreadable("this could be a mixed number or a product; write + or * between the two", right.start)
    if left.kind == "number" and isinstance(inside, Node) and inside.kind == "number":
        raise Unreadable("this could be a product, or digits that repeat; write * or \\overline{...}", right.start)
    _refuse_open_ended_call(left, right)


def _refuse_open_ended_call(node: Node, following: Node) -> None:
    if node.kind == "call" and node.children[1].kind != "round":
        raise Unreadable("it is unclear how far the function reaches; add brackets", following.start)


def _is_matrix(value: Any) -> bool:
    return is_vector(value) and len(value) > 0 and is_vector(value[0])


def _entrywise(operation: Callable[..., Any], node: Node, *operands: Any) -> Any:
    """Apply an operation to each entry, with a single value standing for all."""
    vectors: list[Sequence[Any]] = [operand for operand in operands if is_vector(operand)]
    if not vectors:
        result = operation(*(_as_number(operand, node) for operand in operands))
        if isinstance(result, Fraction):
            limits.TYPED_BITS.check(bit_size(result))
        return result
    if len(vectors) > 1 and any(map(_is_matrix, vectors)) and operation not in (operator.add, operator.sub):
        raise Unreadable("products of matrices are not read; write out the entries", node.start)
    if len({(len(vector), _is_matrix(vector)) for vector in vectors}) > 1:
        raise Unreadable("the two sides have different numbers of entries", node.start)
    return (_Row if any(isinstance(vector, _Row) for vector in vectors) else tuple)(
        _entrywise(operation, node, *(operand[i] if is_vector(operand) else operand for operand in operands))
        for i in range(len(vectors[0]))
    )


def _as_number(value: Any, node: Node) -> Any:
    if isinstance(value, str | bool):
        raise Unreadable(f"{str(value).lower() if isinstance(value, bool) else value} is not a number", node.start)
    if isinstance(value, Undefined):
        value.spread()
    return Fraction(value) if isinstance(value, int) else value
