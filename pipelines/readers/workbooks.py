"""Excel workbooks, xlsx and xls."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from lifelong.errors import LifelongError
from pipelines.readers import limits, names
from pipelines.readers.cells import as_cell
from pipelines.readers.options import ReadOptions
from pipelines.readers.tables import Table, grid_table

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>')
_DIMENSION = re.compile(rb'dimension ref="\w+:([A-Z]{1,3})(\d+)"')
_NOTES_ROWS = 10
"""Beside a sheet this many times longer, one without a header holds notes, not reviews."""


def workbook_table(data: bytes, options: ReadOptions) -> Table:
    """The sheet that holds the reviews, followed by any others with the same header."""
    sheets = _sheets(data, options.sheet)
    tables = {
        sheet.name: grid_table((list(map(as_cell, row)) for row in sheet.iter_rows()), options)
        for sheet in sheets
    }
    if len(tables) <= 1:
        return next(iter(tables.values()), Table([], []))
    longest = max(sheet.height for sheet in sheets)
    taken = [name for name, table in tables.items() if _names_text(table, options)]
    named = bool(taken)
    taken = taken or [sheet.name for sheet in sheets if sheet.height * _NOTES_ROWS > longest]
    first = tables[taken[0]]
    if len(taken) > 1 and not (named and all(tables[name].names == first.names for name in taken)):
        raise LifelongError(f"sheets {', '.join(taken)} may hold reviews; choose one with --sheet")
    note = f"read sheet{'s' * (len(taken) > 1)} {', '.join(taken)} of {len(tables)}"
    rows = chain.from_iterable(tables[name].rows for name in taken)
    return replace(first, rows=rows, notes=(note, *first.notes))


def _names_text(table: Table, options: ReadOptions) -> bool:
    return any(n == options.text_column or names.rank(n, "text") is not None for n in table.names)


def _sheets(data: bytes, wanted: str | None) -> list[CalamineSheet]:
    """The wanted sheet, or else every visible one that is not blank."""
    try:
        if zipfile.is_zipfile(io.BytesIO(data)) and data.startswith(b"PK"):
            _check_size(data)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        if wanted is not None and wanted not in book.sheet_names:
            raise LifelongError(f"has no sheet {wanted!r}, only {', '.join(book.sheet_names)}")
        visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        chosen = visible if wanted is None else [wanted]
        sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in chosen)
        return [sheet for sheet in sheets if sheet.height]
    except (CalamineError, OSError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise LifelongError(f"is not a workbook that can be read: {error}") from None


def _check_size(data: bytes) -> None:
    """A sheet is loaded as one block, so a stray cell far from the rest would fill the memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        limits.check_expanded(sum(part.file_size for part in archive.infolist()), len(data))
        for name in archive.namelist():
            if "worksheets/" not in name or not name.endswith(".xml"):
                continue
            with archive.open(name) as part:
                start = part.read(4096)
                stated = _cells(_DIMENSION.finditer(start))
                if 0 < stated <= limits.SHEET_CELLS:
                    continue
                if _cells(_FILLED_CELL.finditer(start + part.read())) > limits.SHEET_CELLS:
                    raise LifelongError(
                        f"has a sheet that spans over the limit of {limits.SHEET_CELLS:,} cells"
                    )


def _cells(corners: Iterator[re.Match[bytes]]) -> int:
    """The area from A1 to the last column and row."""
    letters, height = set(), 0
    for corner in corners:
        letters.add(corner[1])
        height = max(height, int(corner[2]))
    widths = (sum((c - 64) * 26**i for i, c in enumerate(reversed(name))) for name in letters)
    return max(widths, default=0) * height
