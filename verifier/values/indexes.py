"""pandas objects carry labels, but vectors, matrices and columns are read by position. The two must agree."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from verifier.expressions.labels import identity
from verifier.messages import Message
from verifier.values.errors import InputError, shown
from verifier.values.kinds import entries, headers_of, is_pandas
from verifier.values.labels import Labels, in_order, numbered

_ADVICE = Message("put it in that order with sort_index() or reindex(), or pass a plain list")


def require_aligned(raw: Mapping[str, object], named: Sequence[Labels]) -> None:
    """Each index of classes or strata has to follow the names that are given, or else be sorted and like the others.

    `value_counts()` sorts by frequency and leaves out what does not occur, which would otherwise swap the classes.
    """
    axes = [(name, index) for name, value in raw.items() for index in _indexes(value)]
    seen: list[tuple[str, Labels]] = []
    for name, index in sorted(axes, key=lambda axis: _is_default(axis[1])):
        # The default index 0, 1, ... need not match given names, or the other side of its own matrix, unless they
        # share a label with it. It must match the index of another input, since it may be the codes of any classes.
        is_unnamed = _is_default(index)
        alike = [order for order in named if not is_unnamed or _overlaps(order, index)]
        alike += [order for other, order in seen if not is_unnamed or other != name or _overlaps(order, index)]
        alike = [order for order in alike if len(order) == len(index)]
        orders = alike or [in_order(index)]
        if not any(list(map(identity, order)) == list(map(identity, index)) for order in orders):
            raise InputError(
                Message("is indexed {0}, but is read in the order {1}; {2}", shown(index), shown(orders[0]), _ADVICE),
                name,
            )
        if not is_unnamed:
            seen.append((name, index))


def _indexes(value: Any) -> Iterator[Labels]:
    if is_pandas(value):
        yield from (tuple(map(str, entries(axis))) for axis in value.axes)
    elif (headers := headers_of(value)) and headers[0] not in ("column_0", "f0"):  # as polars and numpy leave them
        yield tuple(map(str, headers))


def _is_default(index: Labels) -> bool:
    return index == numbered(len(index), 0)


def _overlaps(left: Labels, right: Labels) -> bool:
    return not set(map(identity, left)).isdisjoint(map(identity, right))


def require_one_index(vectors: Mapping[str, Any]) -> None:
    """Series whose entries are paired by position have to have the same index."""
    indexed = [(name, vector.axes[0]) for name, vector in vectors.items() if is_pandas(vector)]
    for name, index in indexed[1:]:
        if not index.equals(first := indexed[0][1]):
            mine, theirs = (shown(list(map(str, axis[:9]))) for axis in (index, first))
            raise InputError(
                Message("is indexed {0}, but {1} is indexed {2}; {3}", mine, indexed[0][0], theirs, _ADVICE), str(name)
            )
