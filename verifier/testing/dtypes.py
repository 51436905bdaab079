"""The numbers that a function is given: plain lists, or numpy arrays of one type."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from verifier.exact import rational, scalars_of
from verifier.worksheet import InputError

NAMES = ("float64", "float32", "int64", "int32")


def epsilon(kind: Any) -> Fraction:
    return Fraction(float(np.finfo(kind).eps))


def mapped(change: Callable[[Fraction], Any], value: Any) -> Any:
    """A copy with `change` applied to each real number. An `int` is a count or a label, and stays."""
    seen: dict[int, Any] = {}  # a long list repeats a few objects

    def visit(part: Any) -> Any:
        if id(part) not in seen:
            if isinstance(part, dict):
                seen[id(part)] = {key: visit(entry) for key, entry in part.items()}
            elif isinstance(part, list):
                seen[id(part)] = list(map(visit, part))
            else:
                seen[id(part)] = change(part) if type(part) is Fraction else part
        return seen[id(part)]

    return visit(value)


@dataclass(frozen=True)
class DType:
    """The numpy type in which lists are passed. With no name, they stay lists."""

    name: str = ""

    @classmethod
    def of(cls, dtype: object) -> "DType":
        name = "" if dtype is None else str(getattr(dtype, "__name__", dtype))
        if name and name not in NAMES:
            raise InputError(f"found the dtype {name}, but needs one of {', '.join(NAMES)}")
        return cls(name)

    @property
    def floats(self) -> Any:
        return np.float32 if self.name == "float32" else np.float64

    @property
    def is_single(self) -> bool:
        return self.floats is np.float32

    def stored(self, value: Any) -> Any:
        """Each number as the decimal that its float prints as. The exact value is computed from these."""
        floats = self.floats if isinstance(value, list) else float
        return mapped(cache(lambda number: rational(floats(float(number)))), value)

    def argument(self, value: Any) -> Any:
        """Raises `OverflowError` if an entry does not fit."""
        if isinstance(value, dict):
            return {key: self.argument(entry) for key, entry in value.items()}
        plain = mapped(float, value)
        if not (self.name and isinstance(plain, list)) or isinstance(scalars_of(plain[:1] or [0])[0], str):
            return plain
        array = np.array(plain)
        is_whole = array.dtype.kind == "i" or (self.name.startswith("int") and bool(np.all(array % 1 == 0)))
        kind = (np.int32 if self.name == "int32" else np.int64) if is_whole else self.floats
        if is_whole and array.size and abs(array).max() > np.iinfo(kind).max:
            raise OverflowError
        return array.astype(kind)
