"""The value of an expression."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from verifier.exact import (
    INF,
    OverLimit,
    Scalar,
    Undefined,
    Value,
    exp,
    is_vector,
    limits,
    log,
    scalars_of,
    sqrt,
    total,
)
from verifier.exact.numbers.rationals import Digits, bit_size, read_digits
from verifier.expressions.grammar import plain_name
from verifier.expressions.tree import Node, Unreadable
from verifier.expressions.values import value_text
from verifier.messages import Message

Resolver = Callable[[str, Node], "Value"]
"""Gives the value of a name, or raises."""

KEYWORDS: dict[str, Value] = {
    **dict.fromkeys(("inf", "infinity", "infty", "∞", "无穷", "无穷大", "正无穷"), INF),
    "负无穷": -INF,
    **dict.fromkeys(("undefined", "未定义", "无定义"), Undefined("it is written as undefined")),
    **dict.fromkeys(("true", "yes", "是", "真"), True),
    **dict.fromkeys(("false", "no", "否", "假"), False),
}

_ENTRYWISE: dict[str, Callable[[Scalar], Scalar]] = {"abs": operator.abs, "sqrt": sqrt, "log": log, "exp": exp}
_OVER_ALL: dict[str, Callable[[Sequence[Scalar]], Scalar]] = {"min": min, "max": max, "sum": total}
FUNCTIONS = (*_ENTRYWISE, *_OVER_ALL, "ln")

_OPERATORS = {"+": operator.add, "-": operator.sub, "/": operator.truediv}


class _Row(tuple["Value", ...]):
    """A vector that was written with ^T, so that a vector after it makes a dot product."""


def digits_of(node: Node) -> Digits | None:
    """The decimal that this is, with its last place: `-0.10`, `24%` or `1.2 × 10^-7`."""
    try:
        if node.kind == "number":
            return read_digits(node.text)
    except OverLimit as limit:
        raise Unreadable(limit.message, node.start) from None
    if node.kind == "sign" and (inner := digits_of(node.children[0])):
        return Digits(-inner.value, inner.unit) if node.text == "-" else inner
    if node.kind == "product" and node.signs in (("*",), ("·",)):
        mantissa, power = node.children
        is_power_of_ten = power.kind == "power" and power.children[0].text == "10" and not has_names(power)
        if is_power_of_ten and (inner := digits_of(mantissa)):
            scale = evaluate(power, lambda *_: 0)
            return Digits(inner.value * scale, inner.unit * scale) if isinstance(scale, Fraction) else None
    return None


def has_names(node: Node) -> bool:
    return any(part.kind == "name" and plain_name(part.text).casefold() not in KEYWORDS for part in node.walk())


def evaluate(node: Node, resolve: Resolver) -> Value:
    """May raise `Undefined`."""
    return _Evaluation(resolve).value(node)


@dataclass
class _Evaluation:
    resolve: Resolver
    work: int = 0

    def value(self, node: Node) -> Value:
        try:
            value: Value = getattr(self, f"_{node.kind}")(node, *node.children)
            if isinstance(value, Fraction) and (size := bit_size(value)) > 10_000 and node.kind != "group":
                self.work += size
                limits.TYPED_WORK.check(self.work)
            return value
        except (ZeroDivisionError, OverLimit) as error:
            obstacle = error if isinstance(error, OverLimit) else Undefined("it divides by zero")
            raise (obstacle if has_names(node) else Unreadable(obstacle.message, node.start)) from None

    def _number(self, node: Node) -> Value:
        digits = digits_of(node)
        assert digits is not None, "the grammar matches no other number"
        return digits.value

    def _name(self, node: Node) -> Value:
        name = plain_name(node.text)
        return KEYWORDS[name.casefold()] if name.casefold() in KEYWORDS else self.resolve(name, node)

    def _group(self, node: Node, inner: Node) -> Value:
        return self.value(inner)

    def _vector(self, node: Node, *entries: Node) -> Value:
        return tuple(map(self.value, entries))

    def _rounded(self, node: Node, inner: Node) -> Value:
        raise Unreadable("only a whole answer, or a whole entry of one, can be marked as rounded", node.start)

    def _transpose(self, node: Node, inner: Node) -> Value:
        if not is_vector(value := self.value(inner)) or len({is_vector(row) and len(row) for row in value}) != 1:
            raise Unreadable("only a vector or a matrix can be transposed", node.start)
        return tuple(zip(*filter(is_vector, value), strict=True)) if _is_matrix(value) else _Row(value)

    def _sign(self, node: Node, inner: Node) -> Value:
        return _entrywise(operator.mul, node, -1 if node.text == "-" else 1, self.value(inner))

    def _sum(self, node: Node, first: Node, *rest: Node) -> Value:
        result = self.value(first)
        for sign, term in zip(node.signs, rest, strict=True):
            result = _entrywise(_OPERATORS[sign], term, result, self.value(term))
        return result

    def _product(self, node: Node, first: Node, *rest: Node) -> Value:
        result, has_dot = self.value(first), False
        for sign, factor in zip(node.signs, rest, strict=True):
            value = self.value(factor)
            if has_dot and is_vector(value):
                raise Unreadable("it is unclear which two vectors make the dot product; add brackets", factor.start)
            are_vectors = sign != "/" and all(is_vector(side) and not _is_matrix(side) for side in (result, value))
            is_dot = are_vectors and (sign == "·" or (not sign and isinstance(result, _Row)))
            if are_vectors and not is_dot and isinstance(result, _Row) != isinstance(value, _Row):
                raise Unreadable("write u^T v or u · v for the dot product, or u * v for each entry", factor.start)
            result = _entrywise(_OPERATORS.get(sign, operator.mul), factor, result, value)
            result, has_dot = total(scalars_of(result)) if is_dot else result, has_dot or is_dot
        return result

    def _power(self, node: Node, base: Node, exponent: Node) -> Value:
        power = self.value(exponent)
        if not isinstance(power, int | Fraction) or isinstance(power, bool) or power.denominator != 1:
            raise Unreadable("an exponent must be a whole number; for roots, write sqrt(...)", exponent.start)
        limits.EXPONENT.check(abs(whole := int(power)))
        if _is_matrix(value := self.value(base)):
            raise Unreadable("a matrix cannot be raised to a power", node.start)

        def raised(entry: Scalar) -> Scalar:
            if isinstance(entry, Fraction):
                limits.TYPED_BITS.check(bit_size(entry) * abs(whole))
            return entry**whole

        return _entrywise(raised, node, value)

    def _call(self, node: Node, *arguments: Node) -> Value:
        values = tuple(map(self.value, arguments))
        value = values[0] if len(values) == 1 else values
        if node.signs == arguments[0].signs == ("|",) and is_vector(value):
            raise Unreadable("||v|| does not say which norm; write sum(abs(v)), sqrt(v · v) or max(abs(v))", node.start)
        if node.text in _ENTRYWISE:
            return _entrywise(_ENTRYWISE[node.text], node, value)
        if node.text != "sum" and len(values) > 1:
            return _entrywise(lambda *entries: _OVER_ALL[node.text](entries), node, *values)
        entries = [_as_number(entry, node) for entry in scalars_of(value)]
        if not entries and node.text != "sum":
            raise Undefined("there are no entries")
        return _OVER_ALL[node.text](entries)


def _is_matrix(value: Value) -> bool:
    return is_vector(value) and len(value) > 0 and is_vector(value[0])


def _entrywise(operation: Callable[..., Scalar], node: Node, *operands: Value) -> Value:
    """Apply an operation to each entry, with a single value standing for all."""
    vectors = list(filter(is_vector, operands))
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


def _as_number(value: Value, node: Node) -> Scalar:
    if isinstance(value, bool | Sequence):
        raise Unreadable(Message("{0} is not a number", value_text(value)), node.start)
    if isinstance(value, Undefined):
        value.spread()
    return Fraction(value) if isinstance(value, int) else value
