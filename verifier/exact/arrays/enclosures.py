"""Long vectors of irrational numbers. An entry is worked out when it is read, and a sum from all the bounds at once.

The bounds only save time. Whatever they leave open is decided from single entries, as in a short vector.
"""

import math
import operator
from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, cached_property, lru_cache, partial
from typing import Any, TypeVar

import numpy as np
from flint import arb

from verifier.exact import limits
from verifier.exact.arrays.batches import integers
from verifier.exact.arrays.columns import Column
from verifier.exact.arrays.floats import Array, Rough
from verifier.exact.arrays.formulas import by_chunks
from verifier.exact.arrays.groups import counts_of, factorized, in_order_of_appearance
from verifier.exact.arrays.order import extreme_of, greater_of, lesser_of, sorted_balls, sorted_of
from verifier.exact.arrays.rows import broadcast, bulk, merged
from verifier.exact.arrays.sequences import EnclosuresBase, HasFloats, Picked, Vector, View, is_vector, positions_from
from verifier.exact.arrays.sums import running_terms
from verifier.exact.arrays.vectors import as_column, total
from verifier.exact.limits import Undecided
from verifier.exact.numbers.digits import certain_digits
from verifier.exact.numbers.functions import exp, log, log_base, power, root, sqrt
from verifier.exact.numbers.reals import FIRST_BITS, ROUGH_BITS, Real, precision, real, value_of_terms
from verifier.exact.numbers.scalars import Operand, Scalar
from verifier.exact.numbers.terms import Terms, added

T = TypeVar("T")
Bounds = Rough | Array

_FUNCTIONS = (log, exp, sqrt)
_ARITHMETIC = (
    operator.add,
    operator.sub,
    operator.mul,
    operator.truediv,
    operator.pow,
    operator.abs,
    lesser_of,
    greater_of,
)
_TO_WHOLES = (operator.lt, operator.le, operator.gt, operator.ge, operator.eq, operator.ne, math.floor, math.ceil)
_KEPT_ENTRIES = 4_096
"""`grouped` remembers this many of the entries that it has worked out."""
_LOOSE = 2.0**-44
"""A logarithm or root magnifies any error of a small number, so one that is off by this share is made exact first."""


class Enclosures(View[Scalar], EnclosuresBase):
    """`enclose` gives bounds on each entry from those of the `operands`, both as `Rough` and as arrays of balls.

    `kinds` gives integers that agree on two rows only if their entries are made in the same way from equal numbers.
    """

    def __init__(
        self,
        length: int,
        entry: Callable[[int], Scalar],
        enclose: Callable[..., Any],
        operands: Sequence[object],
        *,
        kinds: Callable[[], Array] | None = None,
        is_entrywise: bool = False,
        is_arithmetic: bool = True,
    ) -> None:
        super().__init__(length, entry)
        self.depth: int = 1 + max(x.depth if isinstance(x, Real | Enclosures) else 0 for x in operands)
        limits.IRRATIONAL_DEPTH.check(self.depth)
        self._enclose, self._operands, self._is_entrywise = enclose, operands, is_entrywise
        self._kinds = kinds or partial(np.arange, length)
        self._balls: dict[int, Array] = {}
        self.is_rational: bool = is_arithmetic and all(map(_is_rational, operands))

    @cached_property
    def rough(self) -> Rough:
        if not self._is_entrywise:
            return Rough.of(self._enclose(*map(floats_of, self._operands)))

        operands = [x if is_vector(x) or type(x) is int else Rough.of(x) for x in self._operands]

        def formula(*parts: Rough) -> object:
            given = iter(parts)
            return self._enclose(*(next(given) if is_vector(x) else x for x in operands))

        return by_chunks(formula, [floats_of(x) for x in self._operands if is_vector(x)], len(self))

    def balls(self, bits: int) -> Array:
        if bits not in self._balls:
            limits.VECTOR_BITS.check(bits * len(self))
            with precision(bits):
                self._balls[bits] = self._enclose(*(_balls_of(operand, bits) for operand in self._operands))
        return self._balls[bits]

    @cached_property
    def grouped(self) -> Picked[Scalar]:
        """The same entries as picks from one of each kind, so that repeated rows are worked on once."""
        rows, codes = in_order_of_appearance(self._kinds())
        return Picked(View(len(rows), lru_cache(_KEPT_ENTRIES)(lambda kind: self[rows[kind]])), positions_from(codes))

    def total(self) -> Real:
        @cache
        def terms() -> Terms:
            return added(
                zip((real(entry).terms for entry in self.grouped.source), counts_of(self.grouped), strict=True)
            )

        return Real(
            lambda bits: (self.rough if bits <= ROUGH_BITS else self.balls(bits)).sum(),
            exact=(lambda: real(value_of_terms(terms())).evaluated) if self.is_rational else None,
            terms=terms,
            depth=self.depth,
        )

    def running_totals(self) -> "Enclosures":
        terms = cache(lambda: running_terms(self.grouped))
        return self._derived(lambda bounds: bounds.cumsum(), lambda row: terms()(row))

    def extreme(self, pick: Callable[[Vector], Scalar]) -> Scalar:
        """`pick` is `min` or `max`."""
        low, high = self.rough.ends()
        rivals = np.flatnonzero(low <= high.min() if pick is min else high >= low.max())
        if len(rivals) == 1:
            return self[int(rivals[0])]
        return extreme_of(pick, tuple(self.take(rivals).grouped.source))

    def ascending(self) -> "Enclosures":
        @cache
        def in_order() -> Picked[Scalar]:
            entries, counts = tuple(self.grouped.source), np.array(counts_of(self.grouped))
            # After floats have put them nearly in order, the exact sort needs few comparisons.
            near = np.empty(len(entries))
            near[self.grouped.positions] = self.rough.middle
            try:
                order = sorted(np.argsort(near).tolist(), key=entries.__getitem__)
            except Undecided:
                return factorized(sorted_of(tuple(Picked(entries, self.grouped.positions))))
            return Picked(entries, positions_from(np.repeat(order, counts[order])))

        def enclose(bounds: Bounds) -> Bounds:
            return bounds.sorted() if isinstance(bounds, Rough) else np.array(sorted_balls(bounds), dtype=object)

        return self._derived(enclose, lambda row: real(in_order()[row]).terms, lambda: np.asarray(in_order().positions))

    def _derived(
        self,
        enclose: Callable[[Bounds], Bounds],
        terms: Callable[[int], Terms],
        kinds: Callable[[], Array] | None = None,
    ) -> "Enclosures":
        """A vector whose entries each depend on many of ours, so that even one is best read from the bounds on all."""

        def entry(row: int) -> Real:
            def ball(bits: int) -> arb:
                return whole.rough[row : row + 1].sum() if bits <= ROUGH_BITS else whole.balls(bits)[row]

            return Real(ball, terms=partial(terms, row), depth=whole.depth)

        whole = Enclosures(len(self), entry, enclose, [self], kinds=kinds, is_arithmetic=False)
        return whole

    def rounded(self, count: int) -> list[str | None]:
        """Each entry to so many digits, where the bounds on them all show that."""
        return [certain_digits(ball, count) for ball in self.balls(FIRST_BITS)]

    def take(self, rows: Sequence[int] | Array) -> "Enclosures":
        positions = np.asarray(rows, dtype=np.intp)
        return Enclosures(
            len(rows),
            lambda i: self[int(positions[i])],
            lambda bounds: bounds[positions],
            [self],
            kinds=lambda: self._kinds()[positions],
        )

    def totals(self, starts: Array) -> "Enclosures":
        """The sums of the runs that start at these positions."""

        def enclose(bounds: Bounds) -> Bounds:
            return bounds.run_sums(starts) if isinstance(bounds, Rough) else np.add.reduceat(bounds, starts)

        edges = [*starts.tolist(), len(self)]
        return Enclosures(len(starts), lambda i: total(self[edges[i] : edges[i + 1]]), enclose, [self])


def enclosures_of(values: Sequence[Scalar]) -> Enclosures:
    if isinstance(values, Enclosures):
        return values
    return Enclosures(len(values), values.__getitem__, lambda x: x, [values], kinds=lambda: kinds_of(values))


def kinds_of(*vectors: Sequence[object]) -> Array:
    """Integers from 0 up that agree on two rows only if each vector has the same entry in both."""
    kinds = np.zeros(len(vectors[0]), dtype=np.int64)
    for vector in vectors:
        picks = vector.grouped if isinstance(vector, Enclosures) else factorized(vector)
        kinds = in_order_of_appearance(kinds * len(picks.source) + np.asarray(picks.positions))[1]
    return kinds


def partial_sums(column: Column) -> Enclosures:
    """The running totals of fractions with no shared denominator. Each is worked out exactly only when needed."""

    def enclose(bounds: Bounds) -> Bounds:
        return column.rough_sums if isinstance(bounds, Rough) else bounds.cumsum()

    terms = running_terms(column)
    return Enclosures(len(column), lambda i: column.partial_sum(i + 1, partial(terms, i)), enclose, [column])


def _is_rational(value: object) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_rational, value))
    return value.is_rational if isinstance(value, Real | Enclosures) else True


def floats_of(value: object) -> Rough:
    if isinstance(value, HasFloats):
        return value.rough
    return Rough.each_of(value if is_vector(value) else [value])


def _balls_of(value: Any, bits: int) -> Array:
    if isinstance(value, Enclosures):
        return value.balls(bits)
    if isinstance(value, Column):
        ball = np.frompyfunc(arb, 1, 1)
        return np.concatenate([ball(batch.tops) / ball(batch.bottoms) for batch in value.chunks()])
    entries = value if isinstance(value, Sequence) else [value]
    return np.array([entry if type(entry) is int else real(entry).ball(bits) for entry in entries], dtype=object)


def are_finite_constants(values: Sequence[object]) -> bool:
    return all(
        isinstance(value, Enclosures | Column | int | Fraction | Real)
        or (isinstance(value, tuple) and are_finite_constants(value))
        for value in values
    )


def enclosed(
    operation: Callable[..., Operand],
    operands: Sequence[Operand | Sequence[Operand]],
    length: int,
    entry: Callable[[int], Scalar],
) -> Vector | None:
    """The operation on each entry, by way of bounds. None leaves the work to the caller.

    That happens if the result is rational, or if a bound is not finite, since that entry may be undefined.
    """
    if operation in (power, root, log_base):
        operands = [(as_column(x) or x) if is_vector(x) else x for x in operands]
        return _power_root_or_log(operation, operands, length, entry) if are_finite_constants(operands) else None
    is_function, is_irrational = operation in _FUNCTIONS, any(isinstance(x, Real | Enclosures) for x in operands)
    if not (is_function or (is_irrational and operation in (*_ARITHMETIC, *_TO_WHOLES))):
        return None
    operands = [(as_column(x) or x) if is_vector(x) else x for x in operands]
    if not are_finite_constants(operands):
        return None
    if operation is not exp and is_function:
        operands = [_tightened(operands[0])]
    result = Enclosures(
        length,
        entry,
        partial(_bounded, operation) if is_function else operation,
        operands,
        kinds=lambda: kinds_of(*filter(is_vector, operands)),
        is_entrywise=True,
        is_arithmetic=not is_function,
    )
    if operation in _TO_WHOLES:
        return _wholes(result)
    is_finite = np.isfinite(result.rough.radius).all() or all(map(arb.is_finite, result.balls(FIRST_BITS)))
    return result if is_finite else None


def _tightened(value: T) -> T | Column:
    return (
        value.tightened(value.rough.radius > _LOOSE * abs(value.rough.middle)) if isinstance(value, Column) else value
    )


def _bounded(function: Callable[..., Operand], bounds: Any) -> Any:
    """`log`, `exp` or `sqrt`, of floats or of an array of balls."""
    method = operator.methodcaller(function.__name__)
    return method(bounds) if isinstance(bounds, Rough) else np.frompyfunc(method, 1, 1)(bounds)


def _power_root_or_log(
    operation: Callable[..., Operand],
    operands: Sequence[Operand | Sequence[Operand]],
    length: int,
    entry: Callable[[int], Scalar],
) -> Vector:
    """The bounds of log and exp serve the rows that are well inside the operation's domain.

    Each other kind of row is worked out on its own, so it has the value or the refusal that it has in a short vector.
    """
    x, y = (Fraction(operand) if isinstance(operand, int) else _tightened(operand) for operand in operands)
    is_odd_root = operation is root and isinstance(y, Fraction) and y % 2 == 1

    if operation is power and isinstance(y, Fraction) and y.denominator == 1 and abs(y) <= limits.EXPONENT.most:
        limits.TYPED_BITS.check(bits := bulk(x)[0] * abs(int(y)))
        limits.VECTOR_BITS.check(bits * length)
        with suppress(ZeroDivisionError):
            return broadcast(operator.pow, x, int(y))

    def enclose(x: Any, y: Any) -> Any:
        if operation is log_base:
            return _bounded(log, x) / _bounded(log, y)
        if is_odd_root:
            return _bounded(exp, _bounded(log, abs(x)) / y) * (x / abs(x))
        return _bounded(exp, _bounded(log, x) * y if operation is power else _bounded(log, x) / y)

    def kinds() -> Array:
        return kinds_of(*filter(is_vector, (x, y)))

    result = Enclosures(length, entry, enclose, [x, y], kinds=kinds, is_entrywise=True, is_arithmetic=False)
    is_inside = np.isfinite(result.rough.radius)
    if operation is not log_base:
        low, high = (floats_of(y) if operation is power else 1 / floats_of(y)).ends()
        bits, sizes = bulk(x)[0], np.maximum(-low, high)
        is_inside &= sizes < min(limits.EXPONENT.most, limits.TYPED_BITS.most // max(bits, 1))
        # Whole powers of fractions are fractions, and are kept as such.
        if operation is power and _is_rational((x, y)) and _are_whole(y):
            limits.VECTOR_BITS.check(bits * int(min(sizes.max(), limits.EXPONENT.most)) * length)
            is_inside[:] = False
    inside, outside = np.flatnonzero(is_inside), np.flatnonzero(~is_inside)
    if not len(outside):
        return result
    picks = result.take(outside).grouped
    exact = Picked(tuple(picks.source), picks.positions)
    rest = as_column(exact, at_any_length=True) or tuple(exact)
    return merged(length, [(inside, result.take(inside)), (outside, rest)]) if len(inside) else rest


def _are_whole(value: object) -> bool:
    if isinstance(value, Column):
        return not any((batch.tops % batch.bottoms).any() for batch in value.chunks())
    return all(
        isinstance(x, int | Fraction) and x.denominator == 1 for x in (value if isinstance(value, tuple) else [value])
    )


def _wholes(values: Enclosures) -> Column:
    """Comparisons or floors. Floats settle most rows, and each kind of row left open is decided on its own."""
    is_open = ~(values.rough.radius == 0)
    wholes = np.where(is_open, 0, values.rough.middle).astype(np.int64)
    if is_open.any():
        close = values.take(np.flatnonzero(is_open)).grouped
        exact = integers([int(entry) for entry in close.source])
        wholes = wholes.astype(exact.dtype)
        wholes[is_open] = exact[np.asarray(close.positions)]
    return Column(wholes, 1)
