"""Values put in place of computed ones: how named mistakes and carried errors are worked out."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from verifier.exact import Matrix, Undefined
from verifier.values.errors import Address

Overrides = Mapping[Any, object]
"""Values to use in place of computed ones. A key is a step's name or an `Address`, which may start with "given" and
may end in positions. A value that is callable is called when it is first needed."""


def as_address(key: str | Address) -> Address:
    return (key,) if isinstance(key, str) else key


def overridden(overrides: Mapping[Address, Any], path: Address, compute: Callable[[], object]) -> object:
    value = overrides.get(path, compute)
    value = value() if callable(value) else value
    for key, entry in overrides.items():
        if key[: len(path)] == path and len(key) > len(path) and isinstance(key[len(path)], int):
            value = _with_entry(value, key[len(path) :], entry)
    return value


def _with_entry(value: Sequence[Any], positions: Sequence[Any], entry: object) -> Any:
    if not positions:
        return entry
    if isinstance(value, Undefined):
        return value
    entries = list(value)
    entries[positions[0]] = _with_entry(entries[positions[0]], positions[1:], entry)
    return Matrix(entries) if isinstance(value, Matrix) else tuple(entries)
