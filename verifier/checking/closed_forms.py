"""A value over the whole range of the symbols: one formula, or one for each part of the range."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from typing import Any

from verifier.checking.domain import Domain, Scope, coordinate_text
from verifier.exact.extended import Infinity, Undefined
from verifier.exact.limits import Undecided
from verifier.exact.pieces import Between, Piece, Split
from verifier.exact.reals import Varying
from verifier.exact.search import Range, piecewise
from verifier.exact.symbolic import Symbolic, symbols_on
from verifier.exact.text import is_vector, value_text


@dataclass(frozen=True)
class Branch:
    value: Any
    condition: str = ""


def closed_form(domain: Domain, compute: Callable[[Scope], Any]) -> list[Branch]:
    """Raises `Undecided` if there is none to be found."""
    case = domain.case
    if not case.ranges:
        return [Branch(compute(domain.reference))]

    def shown(point: dict[str, Fraction]) -> Any:
        value_text(value := compute(Scope(case, point)))  # an irrational function of a symbol has no text
        return value

    pieces = piecewise(domain.region, shown)
    branches = _along_a_line(pieces) if len(case.ranges) == 1 else _over_a_box(pieces)
    return [Branch(branches[0].value)] if len({value_text(b.value, bits=None) for b in branches}) == 1 else branches


def branches_text(branches: Sequence[Branch]) -> str:
    return "; ".join(value_text(b.value) + (b.condition and f" if {b.condition}") for b in branches)


def _along_a_line(pieces: list[tuple[Piece, Any]]) -> list[Branch]:
    (name,) = pieces[0][0].extents
    pieces.sort(key=lambda pair: _ends(pair[0].extents[name]))
    merged = []
    for i, (piece, value) in enumerate(pieces):
        neighbours = [] if piece.free else [other for _, other in pieces[max(i - 1, 0) : i] + pieces[i + 1 : i + 2]]
        merged.append((piece.extents[name], _shared_formula(neighbours, piece, value)))
    runs = [list(run) for _, run in groupby(merged, key=lambda pair: value_text(pair[1], bits=None))]
    return [Branch(run[0][1], _condition(name, run[0][0], run[-1][0])) for run in runs]


def _over_a_box(pieces: list[tuple[Piece, Any]]) -> list[Branch]:
    """The solid pieces, and of their boundaries only those where none of their formulas holds."""
    widest = max(len(piece.free) for piece, _ in pieces)

    def is_solid(piece: Piece) -> bool:
        return len(piece.free) == widest and all(sign for _, sign in piece.assumed.values())

    formulas = list({value_text(value, bits=None): value for piece, value in pieces if is_solid(piece)}.values())
    branches = []
    for piece, value in pieces:
        conditions = [_condition(name, extent, extent) for name, extent in piece.extents.items()]
        for factor, sign in piece.assumed.values():
            conditions.append(f"{Symbolic(factor, piece.ring.constant(1), piece)} {'=><'[sign]} 0")
        if is_solid(piece) or not any(_gives(formula, piece, value) for formula in formulas):
            branches.append(Branch(value, " and ".join(conditions)))
    return branches


def _shared_formula(formulas: Sequence[Any], piece: Piece, value: Any) -> Any:
    """One of the formulas, if it gives this value on this piece, and else the value itself."""
    return next((formula for formula in formulas if _gives(formula, piece, value)), value)


def _gives(formula: Any, piece: Piece, value: Any) -> bool:
    if is_vector(formula) or is_vector(value):
        same_shape = is_vector(formula) and is_vector(value) and len(formula) == len(value)
        return same_shape and all(_gives(a, piece, b) for a, b in zip(formula, value, strict=True))
    if isinstance(formula, Undefined):
        return isinstance(value, Undefined)
    try:
        return bool((formula.at(symbols_on(piece)) if isinstance(formula, Varying) else formula) == value)
    except (ZeroDivisionError, Split, Undecided, Undefined):
        return False


def _ends(extent: Between | Fraction) -> tuple[Fraction, Fraction]:
    return (extent.low, extent.high) if isinstance(extent, Between) else (extent, extent)


def _condition(name: str, first: Between | Fraction, last: Between | Fraction) -> str:
    return range_text(
        name, Range(_ends(first)[0], _ends(last)[1], *(not isinstance(e, Between) for e in (first, last)))
    )


def range_text(name: str, extent: Range) -> str:
    low, high = extent.low, extent.high
    if low is high:
        return f"{name} = {coordinate_text(low)}"
    below, above = ("<=" if is_closed else "<" for is_closed in (extent.includes_low, extent.includes_high))
    if isinstance(high, Infinity) and not isinstance(low, Infinity):
        return f"{name} {below.replace('<', '>')} {coordinate_text(low)}"
    start = "" if isinstance(low, Infinity) and not isinstance(high, Infinity) else f"{coordinate_text(low)} {below} "
    return f"{start}{name} {above} {coordinate_text(high)}"
