"""Reads a spreadsheet's visible sheets. Call these through common.reading.grids, which keeps them within limits."""

import io
import re
import zipfile
from typing import Any

from django.utils.translation import gettext as _

from common.reading import cell_formats, grids
from common.reading.files import UnreadableFile, is_zip
from common.reading.grids import Grid

# In an XLSX file's XML: a format that pads with zeros, an error such as #REF!, or a formula that was never computed.
SHOWN_DIFFERENTLY = re.compile(rb'formatCode="00+"| t="e"|</f><v ?(?:/>|></v>)')


def is_xlsx(data: bytes) -> bool:
    return is_zip(data) and "xl/workbook.xml" in zipfile.ZipFile(io.BytesIO(data)).namelist()


def read(data: bytes, *, as_shown: bool) -> dict[str, Grid]:
    """Calamine is quick, but reads 7 where Excel shows 00007, and nothing where it shows #REF!."""
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

    if is_xlsx(data) and (as_shown or _has_cells_shown_differently(data)):
        return read_row_by_row(data, as_shown=as_shown)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except PasswordError as error:
        raise UnreadableFile(_("It is encrypted. Save a copy with no password.")) from error
    sheets = {}
    for sheet in book.sheets_metadata:
        if sheet.visible != SheetVisibleEnum.Visible:
            continue
        try:
            cells = book.get_sheet_by_name(sheet.name)
        except CalamineError as error:
            if "limit exceeded" in str(error):  # it will not even try a rectangle of 100 million cells
                raise MemoryError from error
            raise
        grid = grids.of(cells.to_python(skip_empty_area=False))
        sheets[sheet.name] = _plainly(grid) if as_shown else grid
    return sheets


def read_row_by_row(data: bytes, *, as_shown: bool) -> dict[str, Grid]:
    """Only XLSX, with the slower openpyxl."""
    import openpyxl

    values = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    formulas = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=False)
    sheets = {}
    for sheet, sources in zip(values.worksheets, formulas.worksheets, strict=True):
        if sheet.sheet_state != "visible":
            continue
        # Otherwise each row is padded to the width that the file declares.
        sheet.reset_dimensions()
        sources.reset_dimensions()
        rows = zip(sheet.iter_rows(), sources.iter_rows(), strict=True)
        grid = grids.of(
            [_shown(cell, source, every_format=as_shown) for cell, source in zip(cells, written, strict=True)]
            for cells, written in rows
        )
        sheets[sheet.title] = _plainly(grid) if as_shown else grid
    return sheets


def _has_cells_shown_differently(data: bytes) -> bool:
    archive = zipfile.ZipFile(io.BytesIO(data))
    parts = [name for name in archive.namelist() if name.startswith(("xl/styles", "xl/worksheets/sheet"))]
    return any(SHOWN_DIFFERENTLY.search(archive.read(name)) for name in parts)


def _shown(cell: Any, source: Any, *, every_format: bool) -> Any:
    """`source` is the same cell with its formula, if it has one, in place of its value."""
    if cell.value is None:
        never_computed = source.data_type == "f" and cell.data_type == "n"
        return str(source.value) if never_computed else ""
    if cell.data_type != "n":
        return cell.value
    if isinstance(cell.value, int) and re.fullmatch("00+", cell.number_format):
        return str(cell.value).zfill(len(cell.number_format))
    return cell_formats.number(cell.value, cell.number_format) if every_format else cell.value


def _plainly(grid: Grid) -> Grid:
    return {number: [cell_formats.plainly(cell) for cell in line] for number, line in grid.items()}
