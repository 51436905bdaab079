"""From what a user gives to a table: the rows that were asked for, and each column under the name that it plays."""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from verifier.exact import OverLimit, limits
from verifier.expressions.labels import folded, identity, numbered_apart
from verifier.messages import Message
from verifier.tables.cells import Cells, distinct_cells, is_missing
from verifier.tables.decimals import DecimalMarks
from verifier.tables.formats import read_file
from verifier.tables.frames import grid_of_frame
from verifier.tables.origin import OPTIONS, Options, TableOrigin
from verifier.tables.structure import MERGED, UNCALCULATED, Grid, refuse_summary_rows
from verifier.tables.table import Table
from verifier.values import kinds
from verifier.values.errors import InputError, nearest, shown
from verifier.values.files import read_bytes
from verifier.values.kinds import Written
from verifier.values.labels import Labels, label

_INDEX_HEADER = re.compile(r"(unnamed: \d+|\.\.\.\d+|__index_level_\d+__|\(index\))?")


def read_table(
    source: object,
    *headers: str,
    columns: Mapping[str, str] | None = None,
    where: Mapping[str, object] | None = None,
    ignore: Sequence[str] = (),
    encoding: str | None = None,
    sheet: str | None = None,
    header: int | None = None,
    footer: int | None = None,
    dates: str | None = None,
) -> Table:
    """A file or a data frame, for any input that takes a table. Naming some headers helps to find them below a title.

    >>> scores = {"model": ["tree", "line", "tree"], "residual": [0.5, 0.2, 0.1]}
    >>> read_table(scores, columns={"score": "residual"}, where={"model": "tree"}).numbers("score")
    (Fraction(1, 2), Fraction(1, 10))
    """
    given = {"columns": columns, "where": where, "ignore": ignore, "encoding": encoding, "sheet": sheet}
    options = Options.read(given | {"header": header, "footer": footer, "dates": dates})
    if isinstance(source, str | os.PathLike):
        return table_in_file(source, headers, TableOrigin(os.fspath(source), options))
    return _table(grid_of_frame(source), TableOrigin("", options))


def open_table(raw: object, headers: Collection[str]) -> Table:
    """A table from inline columns, a data frame, a path, or `{file: PATH, ...}`. It is expected to have `headers`."""
    if isinstance(raw, Table):
        return _with_known_cells(raw.unread(), headers)
    spec = {"file": raw} if isinstance(raw, Written) else raw
    if isinstance(spec, Mapping) and any(str(k).casefold() == "file" and isinstance(spec[k], Written) for k in spec):
        settings = kinds.settings(spec, ["file", *OPTIONS])
        file = settings.pop("file")
        return table_in_file(file, headers, TableOrigin(str(file), Options.read(settings), is_in_case=True))
    return _table(grid_of_frame(raw), TableOrigin(is_typed=isinstance(raw, Mapping)))


def table_in_file(file: str | os.PathLike[str], headers: Collection[str], origin: TableOrigin) -> Table:
    try:
        data = file.file_bytes() if isinstance(file, Written) else read_bytes(Path(file), limits.TABLE_BYTES)
    except InputError as error:
        raise InputError(Message("{0} {1}", origin.file, error)) from None
    options = origin.options
    wanted = set(map(folded, [*headers, *options.columns.values(), *options.where, *options.ignore]))
    try:
        return _with_known_cells(_table(read_file(data, wanted, origin), origin), headers)
    except OverLimit as limit:
        raise origin.fault(limit.message) from None


def _with_known_cells(table: Table, headers: Collection[str]) -> Table:
    """Refuse a workbook's unknown cells. They would pass for blanks, which mean something as folds or answers."""
    wanted = {*map(folded, headers), *table.named}
    for name, cells in table.columns.items() if table.origin.sheet else ():
        if (name in wanted or table.origin.holds_answers) and UNCALCULATED in cells:
            message = Message(
                "found a formula with no saved value, or one that the workbook marks as out of date; recalculate the "
                "workbook in a spreadsheet and save it again, or replace the formula with its value"
            )
            raise table.fault(message, name, cells.index(UNCALCULATED))
        if name in wanted and MERGED in cells:
            message = Message("found a merged cell; unmerge it, and give each row its own value")
            raise table.fault(message, name, cells.index(MERGED))
    return table


def _table(grid: Grid, origin: TableOrigin) -> Table:
    options = origin.options
    unnamed = {place for place, header in enumerate(grid.headers) if _INDEX_HEADER.fullmatch(folded(header))}
    unnamed.update(grid.index_places)
    grid.headers = [header.strip() or f"(column {number})" for number, header in enumerate(grid.headers, 1)]
    places: dict[str, list[int]] = {}
    for place, name in enumerate(map(folded, grid.headers)):
        places.setdefault(name, []).append(place)

    def find(header: str) -> list[int]:
        if folded(header) not in places:
            raise origin.fault(
                Message("the table has no such column; {0}", nearest(header, grid.headers)), column=header
            )
        return places[folded(header)]

    def find_one(header: str) -> int:
        if len(find(header)) > 1:
            raise origin.fault(Message("there are two columns named {0}", header), column=header)
        return find(header)[0]

    ignored = {place for header in options.ignore for place in find(header)}
    roles = {folded(role): find_one(header) for role, header in options.columns.items()}
    filters = {roles[folded(key)] if folded(key) in roles else find_one(key): v for key, v in options.where.items()}
    if both := ignored.intersection(roles.values()):
        raise origin.fault("is under both `columns` and `ignore`; keep one", column=grid.headers[both.pop()])

    marks = DecimalMarks(grid.separator, [cells for i, cells in enumerate(grid.columns) if i not in ignored])
    if not grid.header_row and options.footer:  # a file with a header has lost its footer already
        grid.keep(range(max(len(grid.rows) - options.footer, 0)), "footer")
    all_rows = grid.rows
    _select_rows(grid, filters, origin)
    if not origin.is_typed and not origin.holds_answers:
        refuse_summary_rows(grid, [cells for i, cells in enumerate(grid.columns) if i not in filters], all_rows, origin)
    taken = {*ignored, *roles.values()}
    by_header = {name: found[0] for name, found in places.items() if found[0] not in taken}
    if len(unnamed) == len(grid.headers) and not roles:
        raise origin.fault("needs a header row that names its columns")
    table = Table(grid, origin, marks, by_header | roles)
    table.named, table.filters, table.unnamed = set(roles), set(filters), unnamed - taken
    table.doubled = {name for name in by_header if len(places[name]) > 1} - table.named
    return table


def _select_rows(grid: Grid, filters: Mapping[int, Labels], origin: TableOrigin) -> None:
    if grid.rows and filters:
        matches = [_matching(grid.columns[i], values, grid.headers[i], grid, origin) for i, values in filters.items()]
        grid.keep([row for row, found in enumerate(zip(*matches, strict=True)) if all(found)], "where")
    if not grid.rows:
        raise origin.fault("no row is left after `where` and `footer`")


def _matching(cells: Cells, values: Labels, header: str, grid: Grid, origin: TableOrigin) -> list[bool]:
    """Whether each row has one of the values. An empty cell is refused, since it may mean the value above."""
    picks, texts = distinct_cells(cells), []
    for cell in picks.source:
        try:
            texts.append(label("" if grid.is_text and is_missing(cell) else cell))
        except InputError:
            row = grid.rows[picks.positions.index(len(texts))]
            raise origin.fault(
                Message("found {0}, but `where` needs a value on every row", shown(cell)), row, header
            ) from None
    key = numbered_apart(texts) or identity
    present = set(map(key, texts))
    for value in values:
        if key(value) not in present:
            raise origin.fault(
                Message("no row has {0}; {1}", value, nearest(value, dict.fromkeys(texts))), column=header
            )
    wanted = set(map(key, values))
    is_wanted = [key(text) in wanted for text in texts]
    return [is_wanted[code] for code in picks.positions]
