"""From a workbook's bytes to rows of cells."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Sequence
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from wq.services.wordlists.rows import BULLET, COMMENT, Row, UnreadableList, margin, without_markup

LARGEST_UNPACKED = 64 * 2**20
MOST_CELLS = 3_000_000
UNCOMPUTED = "#FORMULA!"

_LONGEST_NAMES = 120
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)
# Programs that write formulas without working them out leave no result, or a 0.
_FORMULA_WITHOUT_RESULT = re.compile(
    rb'(<c r="\w+")(?![^<>]*t="str")[^<>]*><f[^<>]*>(?:[^<]*</f>)?(?:<v ?/>|<v>0?</v>)?</c>'
)
_ABOUT_THE_LIST = re.compile(r"read ?me|leggimi|instructions|istruzioni|notes?|info|legenda?", re.IGNORECASE)
_ITALIAN_TRUTH = {"true": "vero", "false": "falso"}


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def sheet_rows(data: bytes) -> list[Row]:
    """Those of the one visible sheet that has any, apart from a sheet of instructions."""
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(_repacked(data) if data.startswith(_ZIP) else data))
        filled = {
            each.name: rows
            for each in workbook.sheets_metadata
            if (each.typ, each.visible) == (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
            and (rows := _rows(_grid(workbook, each.name)))
        }
    except _DAMAGE as error:
        raise UnreadableList("not_workbook") from error
    filled = {name: rows for name, rows in filled.items() if not _ABOUT_THE_LIST.fullmatch(name)} or filled
    if len(filled) > 1:
        raise UnreadableList("several_sheets", sheets=", ".join(filled)[:_LONGEST_NAMES])
    return next(iter(filled.values()), [])


def _repacked(data: bytes) -> bytes:
    """Calamine gets only parts that had the size which they claim, and cannot take a formula for an empty cell."""
    mark = rb'\1 t="inlineStr"><is><t>%s</t></is></c>' % UNCOMPUTED.encode()
    repacked = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(repacked, "w") as target:
        if sum(part.file_size for part in source.infolist()) > LARGEST_UNPACKED:
            raise UnreadableList("large_workbook", most=LARGEST_UNPACKED // 2**20)
        for part in source.infolist():
            content = source.open(part).read(part.file_size + 1)
            has_formulas = b"</f>" in content
            target.writestr(part.filename, _FORMULA_WITHOUT_RESULT.sub(mark, content) if has_formulas else content)
    return repacked.getvalue()


def _grid(workbook: CalamineWorkbook, name: str) -> Sequence[Sequence[object]]:
    """A cell that is merged downwards belongs to each of its rows."""
    try:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges
    except MergedCellsNotSupported:
        sheet, merged = workbook.get_sheet_by_name(name, load_merged_cells=False), []
    height, width = (last + 1 for last in sheet.end or (0, 0))
    if height * width > MOST_CELLS:
        raise UnreadableList("stray_cells", sheet=name[:_LONGEST_NAMES], height=height, width=width)
    grid: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    for (top, left), (bottom, right) in merged:
        if left == right < width:
            for row in grid[top + 1 : bottom + 1]:
                row[left] = grid[top][left]
    return grid


def _rows(grid: Sequence[Sequence[object]]) -> list[Row]:
    """Without comments, bullets, HTML, and a date on a row of its own."""
    rows: list[Row] = []
    for number, values in enumerate(grid, 1):
        cells = [value if isinstance(value, str) else _text(value, values) for value in values]
        first = margin(cells)
        cells[first] = BULLET.sub("", cells[first])
        line = "\t".join(cells[first:])
        if "<" in line or "&" in line:
            cells = list(map(without_markup, cells))
        is_date = isinstance(values[first], datetime.date) and not any(cells[first + 1 :])
        if any(map(str.isalnum, line)) and not (is_date or COMMENT.match(line)):
            rows.append(Row(number, cells, follows_gap=number > (rows[-1].number if rows else 0) + 1))
    return rows


def _text(value: object, row: Sequence[object]) -> str:
    """A spreadsheet turns "true", "7" and "7:30" into values as they are typed, and an Italian one "vero"."""
    match value:
        case bool():
            english = str(value).lower()
            is_beside_english = any(english in other.lower() for other in row if isinstance(other, str))
            return _ITALIAN_TRUTH[english] if is_beside_english else english
        case float() if value.is_integer():
            return str(int(value))
        case datetime.time():
            return f"{value.hour}:{value.minute:02}"
        case CellError():
            return value.value
    return str(value)
