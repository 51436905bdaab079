"""Excel and OpenDocument workbooks, read by calamine."""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from itertools import product
from typing import Any, NamedTuple
from xml.etree import ElementTree

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from verifier.exact import limits
from verifier.expressions.labels import folded
from verifier.messages import Message
from verifier.tables.origin import TableOrigin
from verifier.tables.structure import (
    HEAD,
    MERGED,
    UNCALCULATED,
    Grid,
    Row,
    check_structure,
    grid_of_rows,
    header_candidates,
)
from verifier.values.errors import nearest, shown

_FORMULA = rb"<f\b(?P<attributes>[^>]*?)(?:/>|>[^<]*</f>)"
_NO_VALUE = rb"\s*(?:<v ?/>|<v></v>)?\s*</c>"


class Area(NamedTuple):
    """The rows and the columns of a block of cells, counted from 0."""

    rows: range
    columns: range

    @classmethod
    def between(cls, first: tuple[int, int], last: tuple[int, int]) -> "Area":
        return cls(range(first[0], last[0] + 1), range(first[1], last[1] + 1))


def read_workbook(data: bytes, wanted: Collection[str], origin: TableOrigin) -> Grid:
    try:
        archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(b"PK") else None
        if archive:
            limits.WORKBOOK_BYTES.check(sum(part.file_size for part in archive.infolist()))
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheet = _chosen_sheet(workbook, wanted, origin)
        xml, is_stale = _sheet_xml(archive, sheet.name) if archive else (b"", False)
        uncalculated = list(_uncalculated(xml, is_stale))
        # Merged cells take calamine a second pass over the sheet, which is spared where there are plainly none.
        merged = _merged(workbook, sheet.name) if not xml or b"mergeCell" in xml else []
    except (CalamineError, zipfile.BadZipFile, zlib.error, ElementTree.ParseError, KeyError) as error:
        raise origin.fault(
            Message("is an archive, or a workbook that cannot be read: {0}", shown(str(error)))
        ) from None
    origin.sheet = sheet.name
    whole, cells = _cells(sheet, uncalculated)
    rows = [Row(number, row) for number, row in enumerate(cells, whole.rows.start + 1)]
    head = rows[: origin.options.header or HEAD]
    if not (candidates := list(header_candidates(head, wanted, origin))):
        raise origin.fault("needs a header row that names its columns", origin.options.header)
    _, header = max(candidates)
    _mark_merged(cells, whole, [area for area in merged if area.rows.start >= header.number])
    return check_structure(grid_of_rows(header, rows[header.number - whole.rows.start :], origin), head, header, origin)


def _cells(sheet: CalamineSheet, uncalculated: Sequence[Area]) -> tuple[Area, list[list[str]]]:
    """The sheet's area and texts. calamine skips formulas with no value, so the area is widened to hold them."""
    filled = Area.between(sheet.start or (0, 0), sheet.end or (0, 0))
    whole = Area(
        *(
            range(min(span.start for span in spans), max(span.stop for span in spans))
            for spans in zip(filled, *uncalculated, strict=True)
        )
    )
    limits.TABLE_CELLS.check(len(whole.rows) * len(whole.columns))
    top, left = whole.rows.start, whole.columns.start
    cells = [[""] * len(whole.columns) for _ in whole.rows]
    values: Any = sheet.to_python(preserve_errors=True)
    for row, row_values in enumerate(values, filled.rows.start - top):
        cells[row][filled.columns.start - left : filled.columns.stop - left] = map(_text, row_values)
    for row, column in (place for area in uncalculated for place in product(*area)):
        cells[row - top][column - left] = UNCALCULATED
    return whole, cells


def _merged(workbook: CalamineWorkbook, name: str) -> list[Area]:
    with suppress(MergedCellsNotSupported):
        ranges = workbook.get_sheet_by_name(name, load_merged_cells=True).merged_cell_ranges
        return [Area.between(*corners) for corners in ranges]
    return []


def _mark_merged(cells: list[list[str]], whole: Area, merged: Sequence[Area]) -> None:
    """A merged value may be meant for each of its rows or for all together, so the cells it covers become `MERGED`."""
    for area in merged:
        for number in range(max(area.rows.start, whole.rows.start), min(area.rows.stop, whole.rows.stop)):
            if any(row := cells[number - whole.rows.start]):
                for place, column in enumerate(whole.columns):
                    is_beside = number == area.rows.start and (column == area.columns.start or not row[place])
                    if column in area.columns and not is_beside:
                        row[place] = MERGED


def _sheet_xml(archive: zipfile.ZipFile, name: str) -> tuple[bytes, bool]:
    """Of an xlsx file, a sheet's XML, and whether the workbook says that the saved values of formulas are not current.

    XlsxWriter saves 0 for every formula, and says so.
    """
    parts = {part.casefold().replace("\\", "/"): part for part in archive.namelist()}
    if "xl/workbook.xml" not in parts:
        return b"", False
    book, links = (
        ElementTree.fromstring(archive.read(parts[part])) for part in ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
    )
    sheet = {sheet.get("name"): sheet for sheet in book.iterfind("{*}sheets/{*}sheet")}[name]
    link = {key.rpartition("}")[2]: value for key, value in sheet.items()}["id"]
    target = {entry.get("Id"): entry.get("Target", "") for entry in links}[link]
    is_stale = any(
        flags.get("fullCalcOnLoad") in ("1", "true")
        or (flags.get("calcMode") == "manual" and flags.get("calcOnSave") in ("0", "false"))
        for flags in book.iterfind("{*}calcPr")
    )
    return archive.read(parts[posixpath.normpath(posixpath.join("/xl", target))[1:].casefold()]), is_stale


def _uncalculated(xml: bytes, is_stale: bool) -> Iterator[Area]:
    """The cells of formulas with no value to trust. Parsing all the XML would take longer than reading the sheet."""
    if prefix := re.search(rb"<(\w+:)worksheet\b", xml[:1000]):
        xml = xml.replace(b"<" + prefix[1], b"<").replace(b"</" + prefix[1], b"</")
    for formula in re.finditer(_FORMULA if is_stale else _FORMULA + _NO_VALUE, xml):
        cell = xml[xml.rfind(b"<", 0, formula.start()) : formula.start()]
        if not re.match(rb"<c\b", cell) or (not is_stale and b't="str"' in cell):  # the value may be an empty text
            continue
        # An array formula stands in the first of the cells that it fills.
        filled = re.search(rb'\bref="(.*?)"', formula["attributes"]) if b'"array"' in formula["attributes"] else None
        if not (address := filled or re.search(rb'\br="(.*?)"', cell)) or not (corners := _places(address[1])):
            raise ElementTree.ParseError(cell.decode(errors="replace"))
        yield Area.between(corners[0], corners[-1])


def _places(address: bytes) -> list[tuple[int, int]]:
    """The row and the column of each cell that an address such as B2:B9 names."""
    return [
        (int(digits) - 1, sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(letters[::-1])) - 1)
        for letters, digits in re.findall(rb"([A-Z]{1,3})(\d{1,7})", address)
    ]


def _chosen_sheet(workbook: CalamineWorkbook, wanted: Collection[str], origin: TableOrigin) -> CalamineSheet:
    names = [sheet.name for sheet in workbook.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if chosen := origin.options.sheet:
        if not (matching := [name for name in names if folded(name) == folded(chosen)]):
            raise origin.fault(Message("has no sheet {0}; {1}", chosen, nearest(chosen, names)))
        return workbook.get_sheet_by_name(matching[0], load_merged_cells=False)
    sheets = (workbook.get_sheet_by_name(name, load_merged_cells=False) for name in names)
    if not (filled := [sheet for sheet in sheets if sheet.height]):
        raise origin.fault("is an empty workbook")
    fitting = [sheet for sheet in filled if len(filled) > 1 and _names_any(sheet, wanted)] or filled
    hidden = {sheet.name for sheet in workbook.sheets_metadata if sheet.visible != SheetVisibleEnum.Visible}
    fitting.sort(key=lambda sheet: sheet.name in hidden)
    line = origin.settled_by(sheet=fitting[0].name)
    if fitting[0].name in hidden:
        raise origin.fault(
            Message(
                "the sheet {0} is hidden; to read it write {1}, or else name another sheet and its `columns`",
                fitting[0].name,
                line,
            )
        )
    if len(fitting) > 1:
        raise origin.fault(
            Message("has the sheets {0}; choose one, as in {1}", shown([sheet.name for sheet in fitting]), line)
        )
    return fitting[0]


def _names_any(sheet: CalamineSheet, wanted: Collection[str]) -> bool:
    return any(folded(str(cell)) in wanted for row in sheet.to_python(nrows=HEAD) for cell in row)


def _text(cell: object) -> str:
    """A number is read as the shortest decimal that gives the stored float, whatever the cell's format shows."""
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return cell.value if isinstance(cell, CellError) else str(cell)
