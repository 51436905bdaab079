"""The rows that a scikit-learn splitter assigns. Only its `split` is called."""

import numbers
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from verifier.messages import Message
from verifier.values.errors import at, refusal
from verifier.worksheet import InputError, kinds


def assignments_of(
    cv: object, inner: object, data: Sequence[Any], columns: Mapping[str, object]
) -> dict[str, Sequence[object]]:
    """`data` is X, y and the groups. Each of `columns` is None, or has a value for each sample."""
    parts: list[tuple[int, int | str, str, Sequence[int]]] = []
    for fold, (train, test) in enumerate(_splits(cv, data, "cv"), 1):
        parts += [(fold, "", "train", train), (fold, "", "test", test)]
        if inner is None:
            continue
        for split, (fit, scored) in enumerate(_splits(inner, [_rows(d, train) for d in data], "inner"), 1):
            parts += [
                (fold, split, "train", [train[i] for i in fit]),
                (fold, split, "validate", [train[i] for i in scored]),
            ]
    table: dict[str, Sequence[object]] = {
        name: [part[i] for part in parts for _ in part[3]] for i, name in enumerate(("fold", "inner", "role"))
    }
    samples = [sample for part in parts for sample in part[3]]
    table["entity"] = samples
    size = data[0].shape[0] if hasattr(data[0], "shape") else len(data[0])
    for name, column in columns.items():
        if column is not None:
            with at(name):
                if len(values := kinds.entries(column)) != size:
                    raise InputError(
                        Message("found {0} entries, but needs {1}, one per {2}", len(values), size, Message("sample"))
                    )
            table[name] = [values[sample] for sample in samples]
    return table


def _splits(cv: Any, data: Sequence[object], name: str) -> Iterable[list[list[int]]]:
    if isinstance(cv, str) or not (hasattr(cv, "split") or (name == "cv" and isinstance(cv, Iterable))):
        raise refusal(cv, "a splitter, such as KFold(5)", name)
    if getattr(cv, "shuffle", True) and not isinstance(getattr(cv, "random_state", 0), numbers.Integral):
        raise InputError(
            "this shuffles anew at each call, so your run had other splits; give it a whole number as random_state",
            name,
        )
    return (list(map(_positions, split)) for split in (cv.split(*data) if hasattr(cv, "split") else cv))


def _positions(rows: Any) -> list[int]:
    import numpy as np

    return (np.flatnonzero(rows) if np.asarray(rows).dtype == bool else np.asarray(rows)).tolist()


def _rows(values: Any, rows: list[int]) -> object:
    if isinstance(values, Sequence):
        return [values[row] for row in rows]
    return None if values is None else getattr(values, "iloc", values)[rows]
