"""pandas objects carry labels, but vectors and matrices are read by position. The two must agree."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from verifier.worksheet.errors import InputError, shown
from verifier.worksheet.labels import Labels, identity, in_order


def require_aligned(raw: Mapping[str, Any], named: Sequence[Labels]) -> None:
    """Each index has to follow the names that are given, or else be sorted and like the other indexes.

    `value_counts()` sorts by frequency, and would otherwise swap the classes without a sign of it.
    """
    orders = list(named)
    for name, value in raw.items():
        for index in _indexes(value):
            alike = [order for order in orders if len(order) == len(index)] or [in_order(index)]
            if not any(list(map(identity, order)) == list(map(identity, index)) for order in alike):
                advice = "put it in that order with sort_index() or reindex(), or pass a plain list"
                raise InputError(
                    f"is indexed {shown(index)}, but is read in the order {shown(alike[0])}; {advice}", name
                )
            orders.append(index)


def _indexes(value: Any) -> Iterator[Labels]:
    for axis in getattr(value, "axes", ()):
        if list(axis) != list(range(len(axis))):
            yield tuple(map(str, axis))
