"""From a tree to a term. Every name is looked up and every shape is checked here, before any arithmetic is done."""

import operator
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce

from verifier.exact import PI, E, Value, exp
from verifier.expressions import arithmetic, rules, statistics
from verifier.expressions.arithmetic import each
from verifier.expressions.evaluation import work_out
from verifier.expressions.forms import Axis, Form, Misfit
from verifier.expressions.functions import FUNCTIONS, Function
from verifier.expressions.rules import entrywise
from verifier.expressions.terms import Term, constant
from verifier.expressions.tree import KEYWORDS, Node, Unreadable, digits_of
from verifier.messages import Message

Names = Callable[[Node], Term]
"""Gives what a name stands for, or raises."""

_MULTIPLY = each(operator.mul)
_OPERATORS = {"+": each(operator.add), "-": each(operator.sub), "/": each(operator.truediv)}


CONSTANTS = {"pi": constant(PI), "e": constant(E)}
"""These apply only where the case gives the name no other meaning."""


def resolve(
    node: Node,
    names: Names,
    *,
    own_names: Collection[str] = (),
    substitute: Callable[[Node, Term], Term] = lambda _, term: term,
) -> Term:
    """Raises `Unreadable`. `own_names` are those that the case brought in, and `substitute` may replace any part."""
    return _Resolution(names, own_names, substitute).term(node)


def calculate(node: Node, values: Callable[[Node], Value]) -> Value:
    """For a formula outside any worksheet, whose names have plain values. May raise `Undefined`."""
    return work_out(resolve(node, lambda name: constant(values(name))))


@dataclass(frozen=True)
class _Resolution:
    names: Names
    own_names: Collection[str]
    substitute: Callable[[Node, Term], Term]

    def term(self, node: Node) -> Term:
        """Calls the method that is named after the node's kind, such as `_sum`, with the node and its children."""
        return self.substitute(node, getattr(self, f"_{node.kind}")(node, *node.children))

    def _apply(self, node: Node, blamed: Node, rule: Callable[..., Term], *arguments: object) -> Term:
        try:
            return replace(rule(*arguments), node=node, start=blamed.start)
        except Misfit as misfit:
            raise Unreadable(misfit.message, blamed.start) from None

    def _number(self, node: Node) -> Term:
        digits = digits_of(node)
        assert digits is not None, "the grammar matches no other number"
        return Term(Form(), lambda: digits.value)

    def _name(self, node: Node) -> Term:
        return constant(KEYWORDS[node.name.casefold()]) if node.is_keyword else replace(self.names(node), node=node)

    def _label(self, node: Node) -> Term:
        return self.names(node)

    _application = _label

    def _range(self, node: Node, first: Node, last: Node) -> Term:
        return self._apply(node, node, rules.whole_numbers, self.term(first), self.term(last))

    def _keyword(self, node: Node, inner: Node) -> Term:
        raise Unreadable("inside brackets, a test for equality is written ==", node.start + len(node.text))

    def _group(self, node: Node, inner: Node) -> Term:
        return self.term(inner)

    def _vector(self, node: Node, *entries: Node) -> Term:
        term = self._apply(node, node, rules.listed, *map(self.term, entries))
        return replace(term, form=Form((Axis(2, are_ends=True),))) if node.signs and term.form.shape == (2,) else term

    def _rounded(self, node: Node, inner: Node) -> Term:
        raise Unreadable("only a whole answer, or a whole entry of one, can claim a rounding", node.start)

    def _spread(self, node: Node, centre: Node, half: Node) -> Term:
        raise Unreadable("± has no single value; it can only be a whole answer or definition", centre.end)

    def _transpose(self, node: Node, inner: Node) -> Term:
        return self._apply(node, node, rules.transposed, self.term(inner))

    def _sign(self, node: Node, inner: Node) -> Term:
        return self._apply(node, node, entrywise, _MULTIPLY, constant(-1 if node.text == "-" else 1), self.term(inner))

    def _sum(self, node: Node, first: Node, *rest: Node) -> Term:
        result = self.term(first)
        for sign, part in zip(node.signs, rest, strict=True):
            result = self._apply(node, part, entrywise, _OPERATORS[sign], result, self.term(part))
        return result

    def _product(self, node: Node, first: Node, *rest: Node) -> Term:
        result, has_dot = self.term(first), False
        for sign, part in zip(node.signs, rest, strict=True):
            factor = self.term(part)
            if has_dot and factor.form.axes:
                raise Unreadable("it is unclear which two vectors make the dot product; add brackets", part.start)
            if sign == "@":
                is_row = part.bare.kind == "transpose" and factor.form.is_row
                factor = replace(factor, form=replace(factor.form, is_row=is_row))
                result = self._apply(node, part, rules.matrix_product, result, factor)
            elif _is_dot_product(result.form, sign, factor.form, part):
                result = self._apply(node, part, rules.reduction_of_pairs, statistics.dot, result, factor)
                has_dot = True
            else:
                result = self._apply(node, part, entrywise, _OPERATORS.get(sign, _MULTIPLY), result, factor)
        return result

    def _power(self, node: Node, base: Node, exponent: Node) -> Term:
        if len((raised := self.term(base)).form.axes) > 1:
            raise Unreadable("a matrix cannot be raised to a power; write inv(A) or A @ A", node.start)
        if raised.compute is CONSTANTS["e"].compute:
            return self._apply(node, exponent, entrywise, each(exp), self.term(exponent))
        return self._apply(node, exponent, entrywise, arithmetic.power, raised, self.term(exponent))

    def _chain(self, node: Node, *sides: Node) -> Term:
        """1 where every relation holds, and else 0."""
        terms = list(map(self.term, sides))
        if node.signs in (("==",), ("!=",)):
            terms = rules.for_equality(terms[0], terms[1], node.start)
        values = self._apply(node, sides[-1], entrywise, tuple, *terms).operands
        tests = (
            self._apply(node, sides[i + 1], entrywise, partial(arithmetic.compared, sign), *values[i : i + 2])
            for i, sign in enumerate(node.signs)
        )
        return reduce(partial(self._apply, node, node, entrywise, _MULTIPLY), tests)

    def _call(self, node: Node, *parts: Node) -> Term:
        function = FUNCTIONS[node.text]
        word = re.split(r"[\^⁻]", node.signs[0])[0] if node.signs else node.text
        if not function.outranks_a_name and word in FUNCTIONS and word in self.own_names:
            reason = Message(
                "{0} is both a function and a name of this case; write * for a product, or rename it", word
            )
            raise Unreadable(reason, node.start)
        keywords = [part for part in parts if part.kind == "keyword"]
        arguments = [self.term(part) for part in parts if part.kind != "keyword"]
        by = [column for part in keywords if part.text == "by" for column in self._columns(part)]
        reduces = function.rule in (rules.reduction, rules.reduction_of_pairs)
        if by and (not reduces or (function.of_two and arguments[1:])):
            raise Unreadable(Message("{0} reduces nothing here, so it takes no by=", node.text), node.start)
        if node.signs == parts[0].signs == ("|",) and arguments[0].form.axes:
            raise Unreadable("||v|| does not say which norm; write sum(abs(v)), sqrt(v · v) or max(abs(v))", node.start)
        if len(arguments) > 1 and function.of_two and not keywords:
            return reduce(partial(self._apply, node, node, entrywise, function.of_two), arguments)
        if len(arguments) > 1 and function.takes_a_list:
            # In `mean(A, 1)`, numpy would see an axis. Only `sum` and `abs` take several vectors.
            most_axes = 1 if function.is_reserved else 0
            if any(len(argument.form.axes) > most_axes for argument in arguments):
                raise Unreadable(Message("{0} needs {1} in its brackets", node.text, Message("one vector")), node.start)
            arguments = [self._apply(node, node, rules.listed, *arguments)]
        arguments += self._named_arguments(
            function, len(arguments), [part for part in keywords if part.text != "by"], node
        )
        if not function.least <= len(arguments) <= len(function.defaults):
            needed = Message("{0} needs {1} in its brackets", node.text, function.parameters)
            raise Unreadable(function.advice or needed, node.start)
        options = {"by": by, **({"of_groups": function.of_groups} if function.of_groups else {})} if by else {}
        return self._apply(node, node, partial(function.rule, **options), function.compute, *arguments)

    def _columns(self, keyword: Node) -> list[Term]:
        """`by=(a, b)` names two columns, while `by=(1, 1, 2)` is one column that is written out."""
        columns = list(map(self.term, keyword.children[0].entries or ()))
        return columns if columns and all(column.form.axes for column in columns) else [self.term(keyword.children[0])]

    def _named_arguments(self, function: Function, given: int, keywords: Sequence[Node], call: Node) -> list[Term]:
        """The arguments after those that are given by position, as in `pnorm(180, sd=6)`."""
        later, named = dict(list(function.defaults.items())[given:]), {part.text: part for part in keywords}
        if unexpected := next(
            (part for part in keywords if part.text not in later or named[part.text] is not part), None
        ):
            reason = Message("{0} needs {1} in its brackets", call.text, function.parameters)
            advice = Message("inside brackets, a test for equality is written ==")
            raise Unreadable(Message("{0}; {1}", reason, advice), unexpected.start)
        if not named or any(default is None and name not in named for name, default in later.items()):
            return []
        return [
            self.term(named[name].children[0]) if name in named else constant(default or 0)
            for name, default in later.items()
        ]


def _is_dot_product(left: Form, sign: str, right: Form, factor: Node) -> bool:
    """False means a product entry by entry. A product that could be read in two ways is refused."""
    if not (left.axes and right.axes) or sign == "/":
        return False
    if len(left.axes) > 1 or len(right.axes) > 1:
        if sign != "*" or factor.entries is not None or len(left.axes) != len(right.axes):
            raise Unreadable(
                "write A @ B for a product of matrices, or name both and write A * B for each entry", factor.start
            )
        return False
    is_dot = sign == "·" or (not sign and left.is_row)
    if not is_dot and left.is_row != right.is_row:
        raise Unreadable("write u^T v or u · v for the dot product, or u * v for each entry", factor.start)
    return is_dot
