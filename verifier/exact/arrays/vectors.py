"""Sums, means and ordering. Short vectors follow the definitions; long ones of plain fractions go to `columns`."""

from array import array
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, partial
from itertools import accumulate, groupby, pairwise, takewhile
from operator import mul
from typing import TYPE_CHECKING, Any, TypeGuard

from verifier.exact import limits
from verifier.exact.arrays.sequences import (
    OnDemandBase,
    Picked,
    Vector,
    View,
    is_column,
    is_enclosures,
    is_many,
    positions_from,
)
from verifier.exact.arrays.sums import running_sums_of, sum_of
from verifier.exact.numbers.rationals import ZERO
from verifier.exact.numbers.scalars import Operand, Scalar, Undefined, as_fraction

if TYPE_CHECKING:
    from verifier.exact.arrays.columns import Column
    from verifier.exact.arrays.floats import Array


def as_column(values: Sequence[object], *, at_any_length: bool = False) -> "Column | None":
    """The values as a column, if they are one already or are many plain fractions. Otherwise None."""
    if is_column(values):
        return values
    if isinstance(values, OnDemandBase):
        return as_column(values.whole, at_any_length=at_any_length)
    if not (len(values) and (at_any_length or is_many(len(values)))):
        return None
    from verifier.exact.arrays.columns import Column

    if isinstance(values, Picked):
        source = Column.of(values.source) if _is_plain(values.source) else values.source
        return source.take(values.positions) if isinstance(source, Column) else None
    return Column.of(values) if _is_plain(values) else None


def prepared(values: Vector) -> Vector:
    """The same vector, in the form that is quickest to use many times."""
    return as_column(values) or values


def as_numbers(values: Sequence[object]) -> Vector | None:
    """The vector in its quickest form, or None if some entry is no number."""
    if is_enclosures(values):
        return values
    if is_column(values) and values:
        # A column is not in lowest terms, so its integers could double at each step while its fractions stay short.
        return values if values.bits <= limits.LONG_VALUE else prepared(tuple(values))
    if not _are_numbers(values):
        return None
    entries: Sequence[Any] = values
    return as_column(entries) or tuple(Fraction(x) if isinstance(x, int) else x for x in entries)


def _are_numbers(values: Sequence[object]) -> bool:
    if is_column(values) or (isinstance(values, Picked) and _are_numbers(values.source)):
        return True
    kinds = set(map(type, values))
    return all(issubclass(kind, int | Scalar) and not issubclass(kind, bool | Undefined) for kind in kinds)


def over_one_denominator(values: Vector) -> Vector:
    """The same vector, in the form that is quickest to add up again and again."""
    return column.with_shared_denominator() if (column := as_column(values)) else values


def worked_through(values: Vector) -> Vector:
    """The same vector with no work put off, for one whose exact entries will be needed again and again."""
    return column.worked_through() if (column := as_column(values)) else values


def is_rational(values: Iterable[object]) -> TypeGuard[Sequence[Fraction | int]]:
    return all(issubclass(kind, int | Fraction) for kind in set(map(type, values)))


def _is_plain(values: Sequence[object]) -> TypeGuard[Sequence[Fraction | int]]:
    return isinstance(values, array | range) or (not isinstance(values, View) and is_rational(values))


def each(formula: Callable[..., Operand], *vectors: Sequence[Operand], **constants: Scalar) -> Vector:
    """A formula applied entry by entry.

    Arithmetic and comparisons run on all the entries of a long vector at once. Any other formula gives the same
    result, one entry at a time.

    >>> each(lambda guess, y: guess == y, [1, 0], [1, 1])
    (Fraction(1, 1), Fraction(0, 1))
    """

    def entry(*operands: Operand) -> Scalar:
        value = formula(*(as_fraction(x) if type(x) is int else x for x in operands), **constants)
        if isinstance(value, float):
            raise TypeError(f"a formula gave the float {value!r}, but must be exact")
        return as_fraction(value) if type(value) in (int, bool) else value  # type: ignore[return-value]

    if len(set(map(len, vectors))) > 1:
        raise ValueError("the vectors differ in length")
    to_column = partial(as_column, at_any_length=any(map(is_column, vectors)))
    if len(columns := list(takewhile(bool, map(to_column, vectors)))) == len(vectors):
        from verifier.exact.arrays.formulas import applied

        with suppress(TypeError, AttributeError):
            whole = applied(partial(formula, **constants), [column for column in columns if column])
            # A formula that tests its operand's type may treat a batch differently, so one entry is checked.
            if whole[0] == entry(*(vector[0] for vector in vectors)):
                return whole
    return tuple(map(entry, *vectors))


def total(values: Iterable[Operand]) -> Scalar:
    terms = values if isinstance(values, Sequence) else tuple(values)
    if column := as_column(terms):
        return column.total()
    return terms.total() if is_enclosures(terms) else sum_of(terms)


def sparse_total(values: Iterable[Operand]) -> Scalar:
    """For a row or a column of a large matrix, most of whose entries are the one object `ZERO`."""
    return total([value for value in values if value is not ZERO])


def dot(left: Sequence[Operand], right: Sequence[Operand]) -> Scalar:
    if is_enclosures(left) or is_enclosures(right):
        from verifier.exact.arrays.rows import broadcast

        return total(broadcast(mul, left, right))
    return total(each(mul, left, right))


def mean(values: Vector, weights: Sequence[Operand] | None = None) -> Scalar:
    return total(values) / len(values) if weights is None else dot(weights, values) / total(weights)


def normalized(weights: Sequence[Operand]) -> Vector:
    return each(lambda weight, whole: weight / whole, weights, whole=total(weights))


def distance(left: Vector, right: Vector) -> Scalar:
    """‖left − right‖₁."""
    return total(each(lambda a, b: abs(a - b), left, right))


def ranks(values: Sequence[Any]) -> Sequence[Any]:
    """Keys that are quick to compare, and sort and tie as the values do."""
    return Ranking(column).places() if (column := as_column(values)) else values


def running_totals(values: Sequence[Operand]) -> Vector:
    if is_enclosures(values):
        return values.running_totals()
    if not (column := as_column(values)):
        return running_sums_of(values)
    from verifier.exact.arrays.enclosures import partial_sums

    shared = column.with_shared_denominator()
    return shared.running_totals() if shared.is_shared else partial_sums(column)


class Ranking:
    """A vector's distinct values in ascending order, and sums of other vectors over them."""

    def __init__(self, keys: Sequence[Any]) -> None:
        self._order: Sequence[int] | Array
        self._ends: Sequence[int] | Array
        if column := as_column(keys):
            self._order, self._ends = column.ranking()
            self._keys: Sequence[Any] = column
        else:
            self._order = sorted(range(len(keys)), key=keys.__getitem__)
            sizes = (len(list(run)) for _, run in groupby(self._order, keys.__getitem__))
            self._ends = [end - 1 for end in accumulate(sizes)]
            self._keys = keys

    @cached_property
    def values(self) -> Vector:
        keys: Any = self._keys
        if is_column(keys):
            return keys.take(self._order[self._ends])  # type: ignore[call-overload]
        return tuple(keys[self._order[end]] for end in self._ends)

    def places(self) -> Sequence[int]:
        """For each entry, how many distinct values are less than it."""
        if isinstance(self._order, list):
            found = {row: bisect_left(self._ends, i) for i, row in enumerate(self._order)}
            return array("q", map(found.__getitem__, range(len(found))))
        import numpy as np

        places = np.empty(len(self._order), dtype=np.int64)
        places[self._order] = np.repeat(np.arange(len(self._ends)), np.diff(self._ends, prepend=-1))
        return positions_from(places)

    def running_totals(self, weights: Sequence[Operand]) -> Vector:
        """The weight at or below each distinct value."""
        if column := as_column(weights):
            sums: Any = running_totals(column.take(self._order))
            return sums if len(self._ends) == len(sums) else sums.take(self._ends)  # type: ignore[no-any-return]
        sums = running_sums_of([weights[i] for i in self._order])
        return tuple(sums[end] for end in self._ends)

    def totals(self, weights: Sequence[Operand], cuts: Sequence[int] = ()) -> Vector:
        """The weight at each distinct value, or between cuts that each come after so many distinct values."""
        ends = [self._ends[cut - 1] for cut in cuts] if cuts else self._ends
        whole = weights if is_enclosures(weights) else as_column(weights)
        if whole and (not is_column(whole) or whole.is_shared or len(ends) == len(whole)):
            import numpy as np

            ordered, starts = whole.take(self._order), np.append(0, np.asarray(ends)[:-1] + 1).astype(np.intp)
            return ordered if len(ends) == len(whole) else ordered.totals(starts)
        entries = [weights[i] for i in self._order]
        return tuple(total(entries[start + 1 : end + 1]) for start, end in pairwise([-1, *ends]))


def expectation(masses: Vector, values: Vector) -> Scalar:
    """Σ mass × value, where a value with no mass may be infinite or undefined."""
    return total(mass * value for mass, value in zip(masses, values, strict=True) if mass != 0)
