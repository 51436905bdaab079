"""Sums, means and ordering. Short vectors follow the definitions; long ones of plain fractions go to `columns`."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import reduce
from itertools import accumulate, groupby, pairwise
from operator import add, mul
from typing import TYPE_CHECKING, Any

from verifier.exact.rationals import ZERO
from verifier.exact.reals import Real, add_all
from verifier.exact.views import LONG, Picked, View

if TYPE_CHECKING:
    from verifier.exact.columns import Column

Vector = Sequence[Fraction]


def as_column(values: Sequence[Any]) -> "Column | None":
    if len(values) < LONG:
        return None
    from verifier.exact.columns import Column

    if isinstance(values, Column):
        return values
    if isinstance(values, Picked):
        source = Column.of(values.source) if _is_plain(values.source) else values.source
        return source.take(values.positions) if isinstance(source, Column) else None
    return Column.of(values) if _is_plain(values) else None


def prepared(values: Sequence[Any]) -> Vector:
    """The same vector, in the form that is quickest to use many times."""
    return as_column(values) or values


def _is_plain(values: Sequence[Any]) -> bool:
    return not isinstance(values, View) and set(map(type, values)) <= {int, Fraction}


def each(
    formula: Callable[..., Fraction], *vectors: Sequence[Any], lazily: bool = False, **constants: Fraction
) -> Vector:
    """An arithmetic formula applied entry by entry. `lazily` suits a long result of which little will be read."""
    if len(vectors[0]) < LONG:
        return tuple(formula(*entries, **constants) for entries in zip(*vectors, strict=True))
    columns = [None if lazily else as_column(vector) for vector in vectors]
    if all(columns) and all(type(constant) in (int, Fraction) for constant in constants.values()):
        return formula(*columns, **constants)  # type: ignore[return-value]
    return View(len(vectors[0]), lambda i: formula(*(vector[i] for vector in vectors), **constants))


def total(values: Iterable[Fraction | int]) -> Fraction:
    terms: Sequence[Any] = values if isinstance(values, Sequence) else tuple(values)
    if column := as_column(terms):
        return column.total()
    if (
        len(terms) > 2
        and any(isinstance(t, Real) for t in terms)
        and all(isinstance(t, Real | Fraction) for t in terms)
    ):
        return add_all(terms)  # type: ignore[no-any-return]
    result = reduce(add, terms) if terms else ZERO
    return Fraction(result) if type(result) is int else result


def dot(left: Sequence[Fraction | int], right: Sequence[Fraction | int]) -> Fraction:
    return total(each(mul, left, right))


def mean(values: Vector, weights: Sequence[Fraction | int] | None = None) -> Fraction:
    return total(values) / len(values) if weights is None else dot(weights, values) / total(weights)


def normalized(weights: Sequence[Fraction | int]) -> Vector:
    return each(lambda weight, whole: weight / whole, weights, whole=total(weights))


def distance(left: Vector, right: Vector) -> Fraction:
    """‖left − right‖₁."""
    return total(each(lambda a, b: abs(a - b), left, right))


def extremes(values: Vector) -> tuple[Fraction, Fraction]:
    return column.extremes() if (column := as_column(values)) else (min(values), max(values))


def ranks(values: Sequence[Any]) -> Sequence[Any]:
    """Keys that are quick to compare, and sort and tie as the values do."""
    return column.keys.tolist() if (column := as_column(values)) else values


class Ranking:
    """A vector's distinct values in ascending order, and sums of other vectors over them."""

    def __init__(self, keys: Vector) -> None:
        self._order: Any
        self._ends: Any
        if column := as_column(keys):
            self._order, self._ends = column.ranking()
            self.values: Vector = View(len(self._ends), lambda i: keys[int(self._order[self._ends[i]])])
        else:
            self._order = sorted(range(len(keys)), key=keys.__getitem__)
            sizes = (len(list(run)) for _, run in groupby(self._order, keys.__getitem__))
            self._ends = [end - 1 for end in accumulate(sizes)]
            self.values = tuple(keys[self._order[end]] for end in self._ends)

    def running_totals(self, weights: Sequence[Fraction | int]) -> Vector:
        """The weight at or below each distinct value."""
        if column := as_column(weights):
            return column.take(self._order).running_totals(self._ends)
        sums = list(accumulate(weights[i] for i in self._order))
        return tuple(total([sums[end]]) for end in self._ends)

    def totals(self, weights: Sequence[Fraction | int], cuts: Sequence[int] = ()) -> Vector:
        """The weight at each distinct value, or between cuts that each come after so many distinct values."""
        ends = [self._ends[cut - 1] for cut in cuts] if cuts else self._ends
        if (column := as_column(weights)) and column.shared:
            return column.take(self._order).totals(ends)
        ordered = [weights[i] for i in self._order]
        return tuple(total(ordered[start + 1 : end + 1]) for start, end in pairwise([-1, *ends]))


def expectation(masses: Vector, values: Vector) -> Fraction:
    """Σ mass × value, where a value with no mass may be infinite or undefined."""
    return total(mass * value for mass, value in zip(masses, values, strict=True) if mass != 0)
