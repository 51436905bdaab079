"""Tables in memory: columns by name, pandas, polars and Arrow frames, record arrays, and lists of records."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from verifier.messages import Message
from verifier.tables.periods import period_texts
from verifier.tables.structure import INDEX, Grid
from verifier.values import kinds
from verifier.values.errors import InputError, at, refusal
from verifier.values.indexes import require_one_index

_PERIOD = "pandas.period"


def is_table(raw: object) -> bool:
    return _is_pandas_series(raw) or _headers(raw) is not None


def _is_pandas_series(raw: Any) -> bool:
    return kinds.is_pandas(raw) and len(raw.axes) == 1


def _headers(raw: object) -> list[object] | None:
    if isinstance(raw, Mapping):
        return list(raw)
    if isinstance(raw, list | tuple):
        is_records = len(raw) > 0 and all(isinstance(record, Mapping) for record in raw)
        return list(dict.fromkeys(key for record in raw for key in record)) if is_records else None
    if hasattr(raw, "collect"):  # a lazy frame has no rows yet
        return None
    return kinds.headers_of(raw)


def _is_default_index(index: Any) -> bool:
    return type(index).__name__ == "RangeIndex" and index.start == 0 and index.step == 1 and index.name is None


def grid_of_frame(raw: Any) -> Grid:
    raw = raw.to_frame("value") if _is_pandas_series(raw) else raw
    if not (headers := _headers(raw)):
        raise refusal(raw, "a table: columns such as {score: [1, 2]}, a data frame, or the path of a file in a case")
    kinds.distinct_labels([header for header in map(str, headers) if header.strip()])
    if isinstance(raw, list | tuple):
        raw = {header: [record.get(header) for record in raw] for header in headers}
    if isinstance(raw, Mapping):
        require_one_index(raw)
    is_arrow = kinds.is_arrow_frame(raw)
    sources = kinds.columns_of(raw) if kinds.is_frame(raw) else [raw[header] for header in headers]
    fields = raw.schema if is_arrow else [None] * len(headers)
    columns = []
    for header, source, field in zip(headers, sources, fields, strict=True):
        with at(str(header)):
            columns.append(cells := _cells(source, field))
            if len(cells) != len(columns[0]):
                raise InputError(
                    Message("found {0} entries, but needs {1}, as in {2}", len(cells), len(columns[0]), headers[0])
                )
            if not len(cells):
                raise refusal(cells, "at least one row")
    grid = Grid(list(map(str, headers)), columns, range(1, len(columns[0]) + 1))
    # The index of pandas is where the dates of a series stand, and the label of a total.
    if is_arrow:
        _restore_index(grid, raw.schema)
    elif kinds.is_pandas(sources[0]) and not _is_default_index(index := sources[0].axes[0]):
        levels = map(index.get_level_values, range(index.nlevels))
        # A Timestamp prints more plainly than numpy's times do, and names the origins of a series.
        labels = [list(level) if level.dtype.kind == "M" else kinds.entries(level) for level in levels]
        _add_index(grid, index.names, labels)
    return grid


def _cells(column: Any, field: object) -> Sequence[object]:
    if frequency := _period_frequency(column, field):
        return period_texts(column.to_pylist() if kinds.is_arrow(column) else column.to_list(), frequency)
    return kinds.entries(column)


def _period_frequency(column: Any, field: object) -> Any:
    """Periods are an extension type. Arrow knows it once pandas is loaded, and else leaves it in the field's notes."""
    if kinds.is_arrow(column):
        cell_type = column.type.value_type if kinds.is_arrow_dictionary(column.type) else column.type
        if getattr(cell_type, "extension_name", None) == _PERIOD:
            return cell_type.freq
    elif hasattr(getattr(column, "dtype", None), "ext_name") and column.dtype.ext_name() == _PERIOD:  # polars
        return json.loads(column.dtype.ext_metadata())["freq"]
    notes = getattr(field, "metadata", None) or {}
    is_period = notes.get(b"ARROW:extension:name") == _PERIOD.encode()
    return json.loads(notes[b"ARROW:extension:metadata"])["freq"] if is_period else None


def _add_index(grid: Grid, names: Sequence[object], levels: Sequence[Sequence[object]]) -> None:
    headers = [INDEX if name is None or str(name) in grid.headers else str(name) for name in names]
    grid.headers, grid.columns = [*headers, *grid.headers], [*levels, *grid.columns]
    grid.index_places = range(len(levels))


def _restore_index(grid: Grid, schema: Any) -> None:
    """In Arrow and Parquet, the metadata says which columns were the index, or has the ends of an evenly spaced one."""
    try:
        levels = (schema.pandas_metadata or {}).get("index_columns", [])
        grid.index_places = [place for place, header in enumerate(grid.headers) if header in levels]
        for level in (level for level in levels if isinstance(level, dict)):
            name, values = level["name"], range(level["start"], level["stop"], level["step"])
            # The metadata outlives a filter on the rows, and pandas then drops the index too.
            if len(values) == len(grid.rows) and (name is not None or values != range(len(values))):
                _add_index(grid, [name], [values])
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError):
        raise InputError("the metadata in which pandas describes the index is damaged") from None
