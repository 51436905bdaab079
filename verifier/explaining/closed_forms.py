"""A value over the whole range of the symbols: one formula, or one for each part of the range."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby

from verifier.checking.domain import Domain, Scope
from verifier.exact import Infinity, Scalar, Undecided, Undefined, Value, Varying, is_vector
from verifier.exact.symbolic.rational_functions import RationalFunction, symbols_on
from verifier.exact.symbolic.search import Range, piecewise
from verifier.exact.symbolic.subregions import Between, Point, SignChanges, Subregion
from verifier.expressions import Node, expression_of, plain, value_text
from verifier.expressions.values import coordinate
from verifier.messages import Message, joined


@dataclass(frozen=True)
class Branch:
    value: Value
    conditions: tuple[Node, ...] = ()


@dataclass(frozen=True)
class ClosedForm:
    branches: Sequence[Branch]

    @property
    def text(self) -> str:
        def text_of(branch: Branch) -> str:
            value, conditions = value_text(branch.value), list(map(plain, branch.conditions))
            return Message("{0} if {1}", value, joined("{0} and {1}", conditions)) if conditions else value

        return joined("{0}; {1}", map(text_of, self.branches))

    @property
    def value(self) -> Value:
        """The one formula, or else the text of them all."""
        return self.text if self.branches[0].conditions else self.branches[0].value


def closed_form(domain: Domain, compute: Callable[[Scope], Value]) -> ClosedForm:
    """Raises `Undecided` if there is none to be found."""
    case = domain.case
    if not case.ranges:
        return ClosedForm([Branch(compute(domain.reference))])

    def shown(point: Point) -> Value:
        expression_of(value := compute(Scope(case, point)))  # an irrational function of a symbol has none
        return value

    subregions = piecewise(domain.region, shown)
    branches = _along_a_line(subregions) if len(case.ranges) == 1 else _over_a_box(subregions)
    is_uniform = len({value_text(branch.value, bits=None) for branch in branches}) == 1
    return ClosedForm([Branch(branches[0].value)] if is_uniform else branches)


def _along_a_line(subregions: list[tuple[Subregion, Value]]) -> list[Branch]:
    (name,) = subregions[0][0].extents
    subregions.sort(key=lambda pair: _ends(pair[0].extents[name]))
    merged = []
    for i, (subregion, value) in enumerate(subregions):
        neighbours = (
            [] if subregion.free else [other for _, other in subregions[max(i - 1, 0) : i] + subregions[i + 1 : i + 2]]
        )
        merged.append((subregion.extents[name], _shared_formula(neighbours, subregion, value)))
    runs = [list(run) for _, run in groupby(merged, key=lambda pair: value_text(pair[1], bits=None))]
    return [Branch(run[0][1], (_condition(name, run[0][0], run[-1][0]),)) for run in runs]


def _over_a_box(subregions: list[tuple[Subregion, Value]]) -> list[Branch]:
    """A branch for each subregion of full dimension, and for each boundary on which none of their formulas holds."""
    widest = max(len(subregion.free) for subregion, _ in subregions)

    def is_solid(subregion: Subregion) -> bool:
        return len(subregion.free) == widest and all(sign for _, sign in subregion.assumed.values())

    formulas = list(
        {value_text(value, bits=None): value for subregion, value in subregions if is_solid(subregion)}.values()
    )
    branches = []
    for subregion, value in subregions:
        conditions = [_condition(name, extent, extent) for name, extent in subregion.extents.items()]
        for factor, sign in subregion.assumed.values():
            side = expression_of(RationalFunction(factor, subregion.ring.constant(1), subregion))
            conditions.append(Node("chain", (side, expression_of(0)), signs=("=><"[sign],)))
        if is_solid(subregion) or not any(_gives(formula, subregion, value) for formula in formulas):
            branches.append(Branch(value, tuple(conditions)))
    return branches


def _shared_formula(formulas: Sequence[Value], subregion: Subregion, value: Value) -> Value:
    """One of the formulas, if it gives this value on this subregion, and else the value itself."""
    return next((formula for formula in formulas if _gives(formula, subregion, value)), value)


def _gives(formula: Value, subregion: Subregion, value: Value) -> bool:
    if is_vector(formula) and is_vector(value):
        return len(formula) == len(value) and all(_gives(a, subregion, b) for a, b in zip(formula, value, strict=True))
    if isinstance(formula, Undefined):
        return isinstance(value, Undefined)
    try:
        return bool((formula.at(symbols_on(subregion)) if isinstance(formula, Varying) else formula) == value)
    except (ZeroDivisionError, SignChanges, Undecided, Undefined):
        return False


def _ends(extent: Between | Scalar) -> tuple[Scalar, Scalar]:
    return (extent.low, extent.high) if isinstance(extent, Between) else (extent, extent)


def _condition(name: str, first: Between | Scalar, last: Between | Scalar) -> Node:
    is_closed = (not isinstance(extent, Between) for extent in (first, last))
    return range_condition(name, Range(_ends(first)[0], _ends(last)[1], *is_closed))


def range_condition(name: str, extent: Range) -> Node:
    symbol, low, high = Node("name", text=name), coordinate(extent.low), coordinate(extent.high)
    below, above = ("<=" if is_closed else "<" for is_closed in (extent.includes_low, extent.includes_high))
    if extent.low is extent.high:
        return Node("chain", (symbol, low), signs=("=",))
    if isinstance(extent.low, Infinity) == isinstance(extent.high, Infinity):
        return Node("chain", (low, symbol, high), signs=(below, above))
    if isinstance(extent.high, Infinity):
        return Node("chain", (symbol, low), signs=(below.replace("<", ">"),))
    return Node("chain", (symbol, high), signs=(above,))
