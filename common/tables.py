"""Reads CSV files and spreadsheets as people save them: any separator, title rows, empty rows."""

import contextlib
import csv
import io
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _
from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetVisibleEnum

from common.text import UnreadableFile, clean, decode, plain

MAX_MEGABYTES = 20
MAX_UNPACKED_MEGABYTES = 300
MAX_ROWS = 100_000
HEADER_WITHIN = 50
END = "\x03"
ZIP, OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
Cell = str | float  # a spreadsheet's own numbers stay numbers, because they are never ambiguous
Grid = list[list[Any]]


@dataclass(frozen=True)
class Row:
    sheet: str
    number: int
    cells: dict[str, Cell]  # by field; only the columns that the file has
    headers: dict[str, str]  # by field, as the file spells them

    def text(self, field: str) -> str:
        return as_text(self.cells.get(field, ""))

    def place(self, field: str | None = None) -> str:
        row = _("Row %(row)s") % {"row": self.number} + (f" ({self.sheet})" if self.sheet else "")
        column = self.headers.get(field, field) if field else None
        return _("%(row)s, column “%(column)s”") % {"row": row, "column": column} if column else row


@dataclass(frozen=True)
class Table:
    rows: list[Row]
    ignored: list[str]  # columns and sheets that were not understood


def check_size(data: bytes) -> None:
    if len(data) > MAX_MEGABYTES * 2**20:
        raise UnreadableFile(_("It is too large: the limit is %(most)s MB.") % {"most": MAX_MEGABYTES})
    if not data.strip():
        raise UnreadableFile(_("It is empty."))
    if data.startswith(OLE) and "EncryptedPackage".encode("utf-16-le") in data:
        raise UnreadableFile(_("It is encrypted. Save a copy with no password."))
    if data.startswith(ZIP):
        try:
            unpacked = sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(data)).infolist())
        except zipfile.BadZipFile as error:
            raise UnreadableFile(_("It is corrupt or incomplete. Save it again.")) from error
        if unpacked > MAX_UNPACKED_MEGABYTES * 2**20:
            raise UnreadableFile(
                _("It is too large once unpacked: over %(most)s MB.") % {"most": MAX_UNPACKED_MEGABYTES}
            )


def read(
    data: bytes, *, field_of: Callable[[str], str | None], is_header: Callable[[set[str]], bool], needs: str
) -> Table:
    """The rows under the first header of each sheet. `field_of` names the field that a header cell stands for."""
    check_size(data)
    spreadsheet = data.startswith((ZIP, OLE))
    rows: list[Row] = []
    ignored: list[str] = []
    found = False
    for sheet, grid in _sheets(data) if spreadsheet else _csv_readings(decode(data)):
        for start, header in enumerate(grid[:HEADER_WITHIN]):
            fields = [field_of(as_text(cell)) for cell in header]
            if is_header({field for field in fields if field}):
                found = True
                rows += _rows(sheet, grid, start, fields, ragged_is_error=not spreadsheet)
                ignored += [as_text(cell) for cell, field in zip(header, fields, strict=True) if not field]
                break
        else:
            ignored += [sheet] if grid else []
        if found and not spreadsheet:
            break
    if not found:
        raise UnreadableFile(_("No header row was found. It needs these columns: %(needs)s.") % {"needs": needs})
    if not rows:
        raise UnreadableFile(_("There are no rows under the header."))
    if len(rows) > MAX_ROWS:
        raise UnreadableFile(_("It has too many rows: the limit is %(most)s.") % {"most": MAX_ROWS})
    return Table(rows, [name for name in dict.fromkeys(ignored) if name])


def as_text(cell: Any) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell).strip()


def _rows(sheet: str, grid: Grid, start: int, fields: list[str | None], *, ragged_is_error: bool) -> Iterator[Row]:
    header = [as_text(cell) for cell in grid[start]]
    headers: dict[str, str] = {}
    for field, name in zip(fields, header, strict=True):
        if field and field in headers:
            message = _("The columns “%(one)s” and “%(other)s” mean the same. Remove or rename one.")
            raise UnreadableFile(message % {"one": headers[field], "other": name})
        if field:
            headers[field] = name
    columns = [(position, field) for position, field in enumerate(fields) if field]
    first = columns[0][0]
    for number, line in enumerate(grid[start + 1 :], start + 2):
        cells = {field: _cell(line[position]) if position < len(line) else "" for position, field in columns}
        row = Row(sheet, number, cells, headers)
        if ragged_is_error and any(cell.strip() for cell in line[len(header) :]):
            message = _("%(place)s has more cells than the header. Put quotes around values that hold the separator.")
            raise UnreadableFile(message % {"place": row.place()})
        repeats_header = len(line) > first and as_text(line[first]) == header[first] and cells == headers
        if any(cell != "" for cell in cells.values()) and not repeats_header:
            yield row


def _cell(value: Any) -> Cell:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return float(value)
    text = (clean(value) if isinstance(value, str) else str(value)).strip().strip("\u200b")
    # ="007" keeps zeros in a CSV file, and a leading apostrophe is how exports defuse a formula.
    return re.sub(r"^=\"(.*)\"$|^'(?=[-=+@'\d])", r"\1", text) if text.startswith(("=", "'")) else text


def _csv_readings(text: str) -> Iterator[tuple[str, Grid]]:
    for separator in ";\t|,":
        if separator in text or separator == ",":
            # An open quote swallows the rest of the file, and with it this last line.
            reader = csv.reader(io.StringIO(f"{text}\n{END}"), delimiter=separator, skipinitialspace=True)
            grid: Grid = []
            with contextlib.suppress(csv.Error):
                grid.extend(reader)
            if not grid or grid.pop() != [END]:
                raise UnreadableFile(_("A quote opened near line %(line)s is never closed.") % {"line": len(grid) + 1})
            yield "", grid


def _sheets(data: bytes) -> Iterator[tuple[str, Grid]]:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        grids = {name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in names}
    except PasswordError as error:
        raise UnreadableFile(_("It is encrypted. Save a copy with no password.")) from error
    except CalamineError as error:
        raise UnreadableFile(_("It is corrupt, or not a spreadsheet. Save it again as XLSX.")) from error
    if data.startswith(ZIP):
        _show_as_displayed(data, grids)
    for name, grid in grids.items():
        yield name if len(grids) > 1 else "", grid


def _show_as_displayed(data: bytes, grids: dict[str, Grid]) -> None:
    """Calamine reads 7 where Excel shows 00007, and nothing where it shows #REF!. The slower reader knows both."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    parts = [name for name in archive.namelist() if name.startswith(("xl/styles", "xl/worksheets/sheet"))]
    if not any(re.search(rb'formatCode="00+"| t="e"|</f><v ?(?:/>|></v>)', archive.read(name)) for name in parts):
        return
    import openpyxl

    values, formulas = (openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=d) for d in (True, False))
    for name, grid in grids.items():
        for line, cells, sources in zip(grid, values[name].iter_rows(), formulas[name].iter_rows(), strict=False):
            for position, (cell, source) in enumerate(zip(cells[: len(line)], sources, strict=False)):
                if cell.data_type == "e" or (cell.value is None and cell.data_type == "n" and source.data_type == "f"):
                    line[position] = str(cell.value or source.value)
                elif isinstance(cell.value, int) and re.fullmatch("00+", cell.number_format):
                    line[position] = str(cell.value).zfill(len(cell.number_format))


def by_alias(aliases: dict[str, str]) -> Callable[[str], str | None]:
    """A `field_of` from {field: "header, other header"}, ignoring case, accents and anything in brackets."""
    fields = {alias.strip(): field for field, names in aliases.items() for alias in names.split(",")}
    return lambda header: fields.get(plain(re.sub(r"[(\[].*?[)\]]", "", header)))
