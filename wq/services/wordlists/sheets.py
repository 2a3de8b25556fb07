"""From a workbook's bytes to rows of cells."""

import io
import zipfile
from collections.abc import Sequence

from python_calamine import CalamineError, CalamineWorkbook

from wq.services.wordlists.rows import Row, UnreadableList

LARGEST_UNPACKED = 64 * 2**20

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def is_workbook(data: bytes) -> bool:
    return data.startswith((_ZIP, _OLD_EXCEL))


def sheet_rows(data: bytes) -> list[Row]:
    """Those of the one sheet that has any."""
    try:
        if (
            data.startswith(_ZIP)
            and sum(each.file_size for each in zipfile.ZipFile(io.BytesIO(data)).infolist()) > LARGEST_UNPACKED
        ):
            raise UnreadableList(f"a workbook can unpack to at most {LARGEST_UNPACKED // 2**20} MiB")
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {
            name: _rows(workbook.get_sheet_by_name(name).to_python(skip_empty_area=False))
            for name in workbook.sheet_names
        }
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise UnreadableList("this is not a workbook that can be read: save it as xlsx or CSV") from error
    filled = {name: rows for name, rows in sheets.items() if rows}
    if len(filled) > 1:
        raise UnreadableList(f"the workbook has words on several sheets ({', '.join(filled)}): keep one")
    return next(iter(filled.values()), [])


def _rows(grid: Sequence[Sequence[object]]) -> list[Row]:
    rows: list[Row] = []
    for number, values in enumerate(grid, 1):
        cells = list(map(_text, values))
        if any(map(str.isalnum, "".join(cells))):
            rows.append(Row(number, cells, follows_gap=number > (rows[-1].number if rows else 0) + 1))
    return rows


def _text(value: object) -> str:
    """A spreadsheet turns "true" and "7" into values as they are typed."""
    if isinstance(value, bool):
        return str(value).lower()
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)
