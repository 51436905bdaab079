"""A case that is given in Python. It becomes the tree that a file would give, but its data stay as they are."""

import os
from collections.abc import Mapping, Set
from fractions import Fraction
from pathlib import Path
from typing import Any

from verifier.exact import OverLimit, limits
from verifier.exact.numbers.scalars import Signed
from verifier.expressions import value_text
from verifier.reading.cases import Case, case_of
from verifier.reading.source import Source, SourceError
from verifier.reading.tree import Fields, Items, Place, Text
from verifier.tables.frames import is_table
from verifier.values import kinds
from verifier.values.labels import is_truth_value
from verifier.worksheet.problem import AnyProblem

PYTHON = Path("<python>")
"""What stands for the file of such a case. The files of its tables are found from the working directory."""


def read_mapping(
    mapping: Mapping[Any, Any], sheet: AnyProblem | None = None, tables: Mapping[str, bytes] | None = None
) -> Case | SourceError:
    """`tables` stand in for the files of those names."""
    place = Place(Source(PYTHON, b"", dict(tables or {})), 0, 0, 0)
    try:
        tree = Fields()
        for key, value in mapping.items():
            if value is not None:
                is_data = str(key).casefold() in ("given", "problem")
                tree[Text(str(key), place)] = _tree(value, place, is_data, depth=1)
        tree.place = place
        return case_of(tree, sheet)
    except OverLimit as limit:
        return place.error(limit.message)
    except SourceError as error:
        return error


def _tree(value: Any, place: Place, is_data: bool, depth: int) -> Any:
    limits.NESTING.check(depth)
    tree: Fields | Items
    if isinstance(value, str | os.PathLike):
        return Text(str(value), place)
    if isinstance(value, Mapping | Set):
        entries = value.items() if isinstance(value, Mapping) else dict.fromkeys(value, "").items()
        tree = Fields({Text(_text(key), place): _tree(entry, place, is_data, depth + 1) for key, entry in entries})
    elif not is_data and kinds.is_list(value):
        if any(list(axis) != list(range(len(axis))) for axis in getattr(value, "axes", ())):
            raise place.error(
                "an answer is taken by position, not by its pandas index; put it in order, and give a list"
            )
        if is_table(value) and not kinds.is_pandas(value):
            raise place.error("an answer is taken by position, not by the names of its columns; give a list of rows")
        tree = Items(_tree(entry, place, is_data, depth + 1) for entry in kinds.entries(value))
        tree.has_an_index = kinds.is_pandas(value)
    elif is_data and isinstance(value, list | tuple) and not set(map(type, value)) <= {int, float, bool}:
        # A column of labels repeats a few words many times.
        texts = {entry: Text(entry, place) for entry in {entry for entry in value if type(entry) is str}}
        tree = Items(texts[entry] if type(entry) is str else _tree(entry, place, is_data, depth + 1) for entry in value)
    else:
        return value if is_data else Text(_text(value), place)
    tree.place = place
    return tree


def _text(value: object) -> str:
    """A float is the decimal that it prints as."""
    if isinstance(value, Signed | Fraction | int) and not is_truth_value(value):
        return value_text(value, bits=None)
    return "" if value is None else str(value).lower() if is_truth_value(value) else str(value)
