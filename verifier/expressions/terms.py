"""A formula whose names and shapes are settled."""

import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import product

from verifier.exact import Value
from verifier.expressions.forms import Form, Misfit
from verifier.expressions.tree import Node

Compute = Callable[..., Value]


@dataclass(frozen=True, eq=False, repr=False)
class Term:
    """`compute` gives its value from those of the `operands`."""

    form: Form
    compute: Compute
    operands: tuple["Term", ...] = ()
    node: Node | None = None
    """The part of the text that it stands for."""
    start: int = 0
    """The column to blame if its operands do not fit."""
    as_labels: Callable[[], Sequence[str] | None] = lambda: None
    """For a column of numbers, its cells as labels, if they tell apart rows that the numbers do not."""


class Entrywise(Term):
    """Each entry comes from the same entry of the operands, so some can be computed without the others."""


class Conditional(Term):
    """A test, and the two branches between which it chooses for each entry."""


@dataclass(frozen=True, eq=False, repr=False)
class Reordered(Term):
    """The entries of its one operand in another order. `positions` count through a matrix row by row."""

    positions: Sequence[int] = ()


def constant(value: Value) -> Term:
    return Term(Form.of(value), lambda: value)


def aligned(term: Term, *leaders: Form) -> Term:
    """The term with its entries in the order of the first leader that has the same labels, from the last axis back."""
    orders: list[Sequence[int] | None] = []
    for depth, axis in enumerate(term.form.axes, -len(term.form.axes)):
        found = (leader.axes[depth].order_in(axis) for leader in leaders if len(leader.axes) >= -depth)
        orders.append(next(filter(None, found), None))
    return reordered(term, orders)


def reordered(term: Term, orders: Sequence[Sequence[int] | None]) -> Term:
    if not any(orders):
        return term
    if None in term.form.shape:
        raise Misfit("rows of no one length cannot be matched by their labels")
    lengths = [length or 0 for length in term.form.shape]
    strides = [math.prod(lengths[depth + 1 :]) for depth in range(len(lengths))]
    places = product(*(order or range(length) for order, length in zip(orders, lengths, strict=True)))
    positions = [sum(map(operator.mul, place, strides)) for place in places]
    axes = tuple(axis.reordered(order) if order else axis for axis, order in zip(term.form.axes, orders, strict=True))
    return Reordered(replace(term.form, axes=axes), tuple, (term,), positions=positions)


def in_one_order(terms: Sequence[Term]) -> list[Term]:
    """The terms, each with its entries reordered to follow the labelled terms before it."""
    done: list[Term] = []
    leaders: dict[Form, None] = {}
    for term in terms:
        done.append(term := aligned(term, *leaders))
        if any(axis.namings for axis in term.form.axes):
            leaders[term.form] = None
    return done
