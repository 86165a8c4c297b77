"""Reads a spreadsheet's visible sheets, or a web page's tables, in a process of its own."""

import functools
import io
import re
import zipfile
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from typing import Any
from xml.etree import ElementTree

from babel.numbers import format_decimal
from django.utils.translation import gettext as _

from common.numbers import row_id
from common.reading import grids, isolation
from common.reading.files import UnreadableFile, decode, is_a_web_page, is_zip
from common.reading.grids import Grid
from common.text import one_line

LIMITS = isolation.ResourceLimits(megabytes=600, seconds=150)
STYLES = "xl/styles.xml"
UNCOMPUTED_FORMULA = re.compile(rb"</f>(?:<v ?/>|<v></v>|</c>)")  # in a sheet's XML
DIGITS = re.compile(r"[#0][#0,]*(?:\.[#0]+)?")
# In an Excel format: "[$€-C0A]" is a sign, "[Red]" a colour, and "_(" or "* " only padding.
SIGN_IN_BRACKETS = re.compile(r"\[\$([^\]-]*)[^\]]*\]")
NOT_SHOWN = re.compile(r'\[[^\]]*\]|[_*].|["\\]')


def read(data: bytes, *, as_shown: bool = False) -> dict[str, Grid]:
    """Returns the visible sheets by name. With `as_shown`, numbers and times are the text that their author sees."""
    is_xlsx = is_zip(data) and "xl/workbook.xml" in zipfile.ZipFile(io.BytesIO(data)).namelist()
    other_reader = _read_web_page if is_a_web_page(data) else _read_xls_or_ods
    reader = functools.partial(_read_xlsx, as_shown=as_shown) if is_xlsx else other_reader
    damaged = _("It is corrupt, or not a spreadsheet. Save it again as XLSX.")
    sheets = isolation.read(reader, data, LIMITS, if_damaged=damaged)
    return {name: _plainly(grid) for name, grid in sheets.items()} if as_shown else sheets


def _read_web_page(data: bytes) -> dict[str, Grid]:
    """Each table is a sheet, named by its number."""
    from bs4 import BeautifulSoup, Tag

    def cells_of(row: Tag) -> Iterator[str]:
        for cell in row.find_all(["td", "th"], recursive=False):
            yield one_line(cell.get_text(" "))
            span = row_id(str(cell.get("colspan"))) or 1
            yield from [""] * (min(span, grids.MOST_COLUMNS) - 1)

    page = BeautifulSoup(decode(data), "lxml", huge_tree=True)
    innermost = [table for table in page.find_all("table") if not table.find("table")]
    return {
        str(number): grids.of(list(cells_of(row)) for row in table.find_all("tr"))
        for number, table in enumerate(innermost, start=1)
    }


def _read_xls_or_ods(data: bytes) -> dict[str, Grid]:
    from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        visible = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        return {name: grids.of(book.get_sheet_by_name(name).to_python(skip_empty_area=False)) for name in visible}
    except PasswordError as error:
        raise UnreadableFile(_("It is encrypted. Save a copy with no password.")) from error
    except CalamineError as error:
        if "limit exceeded" in str(error):  # it will not even try a rectangle of 100 million cells
            raise MemoryError from error
        raise


def _read_xlsx(data: bytes, *, as_shown: bool) -> dict[str, Grid]:
    """Calamine is quicker, but it reads 7 where Excel shows 00007, and nothing where Excel shows #REF!."""
    import openpyxl

    data = _with_only_number_formats(data)

    def rows_by_sheet(*, with_formulas: bool) -> Iterator[tuple[str, Iterator[Any]]]:
        for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=not with_formulas).worksheets:
            if sheet.sheet_state == "visible":
                sheet.reset_dimensions()  # otherwise each row is padded to the width that the file declares
                yield sheet.title, sheet.iter_rows()

    # Reading the formulas too doubles the time, and only one that was never computed needs it.
    formulas = dict(rows_by_sheet(with_formulas=True)) if _has_uncomputed_formulas(data) else {}
    sheets = {}
    for title, rows in rows_by_sheet(with_formulas=False):
        pairs = zip(rows, formulas[title], strict=True) if formulas else ((row, row) for row in rows)
        sheets[title] = grids.of(
            [_shown(cell, source, every_format=as_shown) for cell, source in zip(cells, sources, strict=True)]
            for cells, sources in pairs
        )
    return sheets


def _with_only_number_formats(data: bytes) -> bytes:
    """Drops the workbook's other styles. Shops export fonts and fills that Excel accepts and openpyxl refuses."""
    with zipfile.ZipFile(copy := io.BytesIO(data), "a") as archive:
        if STYLES in archive.namelist():
            styles = ElementTree.fromstring(archive.read(STYLES))
            styles[:] = [part for part in styles if part.tag.endswith(("numFmts", "cellXfs"))]
            for style in styles.iterfind("{*}cellXfs/*"):
                style.attrib, style[:] = {"numFmtId": style.get("numFmtId", "0")}, []
            archive.writestr(STYLES, ElementTree.tostring(styles))  # of two entries with one name, the last is read
    return copy.getvalue()


def _has_uncomputed_formulas(data: bytes) -> bool:
    archive = zipfile.ZipFile(io.BytesIO(data))
    parts = [name for name in archive.namelist() if name.startswith("xl/worksheets/")]
    return any(UNCOMPUTED_FORMULA.search(archive.read(name)) for name in parts)


def _shown(cell: Any, source: Any, *, every_format: bool) -> Any:
    """Returns the cell as Excel shows it. `source` is the same cell with its formula, if any, in place of its value."""
    if cell.value is None:
        never_computed = source.data_type == "f" and cell.data_type == "n"
        return str(source.value) if never_computed else ""
    if cell.data_type != "n":
        return cell.value
    if isinstance(cell.value, int) and re.fullmatch("00+", cell.number_format):
        return str(cell.value).zfill(len(cell.number_format))
    return _as_shown(cell.value, cell.number_format) if every_format else cell.value


def _plainly(grid: Grid) -> Grid:
    return {number: [_with_short_times(cell) for cell in line] for number, line in grid.items()}


def _as_shown(value: float, excel_format: str) -> str | float:
    """Returns a number as its author sees it: 15% and not 0.15, £12.50 and not 12.5.

    The file does not say which decimal mark they see, so it gets a point and no thousands separator.
    """
    positive = NOT_SHOWN.sub("", SIGN_IN_BRACKETS.sub(r"\1", excel_format.partition(";")[0]))
    digits = DIGITS.search(positive)
    if digits is None:
        return value
    shown = format_decimal(value * 100 if "%" in positive else value, digits[0].replace(",", ""), locale="en")
    return f"{positive[: digits.start()]}{shown}{positive[digits.end() :]}".strip()


def _with_short_times(cell: Any) -> Any:
    """Times without their seconds, and dates without a time of midnight."""
    if isinstance(cell, timedelta):
        return f"{cell // timedelta(hours=1)}:{cell.seconds // 60 % 60:02}"
    if isinstance(cell, time):
        return f"{cell:%H:%M}"
    if isinstance(cell, datetime):
        return f"{cell:%Y-%m-%d %H:%M}".removesuffix(" 00:00")
    return cell
