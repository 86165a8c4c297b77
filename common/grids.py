"""The cells of a CSV file or a spreadsheet, as a list of lines for each sheet."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext as _
from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

from common import cell_formats
from common.files import MAX_MEGABYTES, MEGABYTE, UnreadableFile, is_zip

Grid = list[list[Any]]
SEPARATORS = ";\t|,"
# Added as a last line. A quote that is never closed swallows the rest of the file, and this with it.
LAST_LINE = "\x03"
# In an XLSX file's XML: a format that pads with zeros, an error such as #REF!, or a formula that was never computed.
SHOWN_DIFFERENTLY = re.compile(rb'formatCode="00+"| t="e"|</f><v ?(?:/>|></v>)')


csv.field_size_limit(MAX_MEGABYTES * MEGABYTE)  # a shop's export may have a whole web page in one cell


def csv_lines(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)


def from_csv(text: str, separator: str) -> Grid:
    *grid, last = csv_lines(f"{text}\n{LAST_LINE}", separator)
    if last != [LAST_LINE]:
        raise UnreadableFile(_("A quote opened near line %(line)s is never closed.") % {"line": len(grid) + 1})
    return grid


def from_spreadsheet(data: bytes, *, as_shown: bool = False) -> dict[str, Grid]:
    """The visible sheets, by name."""
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        grids: dict[str, Grid] = {name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in names}
    except PasswordError as error:
        raise UnreadableFile(_("It is encrypted. Save a copy with no password.")) from error
    except CalamineError as error:
        raise UnreadableFile(_("It is corrupt, or not a spreadsheet. Save it again as XLSX.")) from error
    is_xlsx = is_zip(data) and "xl/workbook.xml" in zipfile.ZipFile(io.BytesIO(data)).namelist()
    if is_xlsx and (as_shown or _has_cells_shown_differently(data)):
        _show_as_excel_does(data, grids, every_format=as_shown)
    if as_shown:
        grids = {name: [[cell_formats.plainly(cell) for cell in line] for line in grid] for name, grid in grids.items()}
    return grids


def _has_cells_shown_differently(data: bytes) -> bool:
    archive = zipfile.ZipFile(io.BytesIO(data))
    parts = [name for name in archive.namelist() if name.startswith(("xl/styles", "xl/worksheets/sheet"))]
    return any(SHOWN_DIFFERENTLY.search(archive.read(name)) for name in parts)


def _show_as_excel_does(data: bytes, grids: dict[str, Grid], *, every_format: bool) -> None:
    """Calamine reads 7 where Excel shows 00007, and nothing where it shows #REF!. The slower openpyxl knows both."""
    import openpyxl

    values = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    formulas = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=False)
    for name, grid in grids.items():
        for line, cells, sources in zip(grid, values[name].iter_rows(), formulas[name].iter_rows(), strict=False):
            for position, (cell, source) in enumerate(zip(cells[: len(line)], sources, strict=False)):
                is_error = cell.data_type == "e"
                never_computed = source.data_type == "f" and cell.data_type == "n" and cell.value is None
                if is_error or never_computed:
                    line[position] = str(cell.value or source.value)
                elif isinstance(cell.value, int) and re.fullmatch("00+", cell.number_format):
                    line[position] = str(cell.value).zfill(len(cell.number_format))
                elif every_format and cell.data_type == "n" and isinstance(cell.value, int | float):
                    line[position] = cell_formats.number(cell.value, cell.number_format)
