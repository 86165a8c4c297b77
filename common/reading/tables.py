"""Reads the table in a CSV file or a spreadsheet as people save them: under title rows, and with empty rows in it."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from common.reading import files, grids, spreadsheets
from common.reading.files import UnreadableFile
from common.reading.grids import MAX_ROWS as MAX_ROWS
from common.reading.grids import Grid
from common.text import clean, plain

HEADER_WITHIN = 50  # lines from the top
Cell = str | float  # a spreadsheet's own numbers stay numbers, because they are never ambiguous
FieldOf = Callable[[str], str | None]  # names the field that a header cell stands for
FieldsOf = Callable[[list[str]], list[str | None]]  # the same for a whole line, where one cell may explain another


@dataclass(frozen=True)
class Row:
    sheet: str  # empty when the file has only one
    number: int
    cells: dict[str, Cell]  # by field; only the columns that the file has
    headers: dict[str, str]  # by field, as the file spells them

    def text(self, field: str) -> str:
        return as_text(self.cells.get(field, ""))

    def place(self, field: str | None = None) -> str:
        """Where the row, or one of its cells, is in the file. For error messages."""
        row = _("Row %(row)s") % {"row": self.number}
        if self.sheet:
            row += f" ({self.sheet})"
        if not field:
            return row
        return _("%(row)s, column “%(column)s”") % {"row": row, "column": self.headers.get(field, field)}


@dataclass(frozen=True)
class Table:
    rows: list[Row]
    ignored: list[str]  # columns and sheets that were not understood


@dataclass(frozen=True)
class _Header:
    line: int  # its number
    names: list[str]
    fields: list[str | None]  # for each name; None for a column that is not understood

    @property
    def ignored(self) -> list[str]:
        return [name for name, field in zip(self.names, self.fields, strict=True) if not field]


_FindHeader = Callable[[Iterable[tuple[int, list[Any]]]], _Header | None]


def read(
    data: bytes,
    *,
    field_of: FieldOf = str,
    fields_of: FieldsOf | None = None,
    is_header: Callable[[set[str]], bool],
    needs: str,
    as_shown: bool = False,
) -> Table:
    """The rows under the first header of each sheet.

    `is_header` says whether a line that names these fields is the header. `needs` lists the required columns for the
    person whose file has none. With `as_shown`, a spreadsheet's numbers are the text that its author sees.
    """

    def find_header(lines: Iterable[tuple[int, list[Any]]]) -> _Header | None:
        for number, line in itertools.islice(lines, HEADER_WITHIN):
            names = [as_text(cell) for cell in line[: grids.MOST_COLUMNS]]
            fields = fields_of(names) if fields_of else [field_of(name) for name in names]
            if is_header({field for field in fields if field}):
                return _Header(number, names, fields)
        return None

    files.check_size(data)
    if files.is_zip(data) or files.is_old_office(data):
        table = _read_spreadsheet(spreadsheets.read(data, as_shown=as_shown), find_header)
    else:
        table = _read_csv(files.decode(data), find_header)
    if table is None:
        raise UnreadableFile(_("No header row was found. It needs these columns: %(needs)s.") % {"needs": needs})
    if not table.rows:
        raise UnreadableFile(_("There are no rows under the header."))
    if len(table.rows) > MAX_ROWS:
        raise grids.too_many_rows()
    return Table(table.rows, [name for name in dict.fromkeys(table.ignored) if name])


def by_alias(aliases: dict[str, str]) -> FieldOf:
    """A `field_of` from {field: "header, other header"}, ignoring case, accents and anything in brackets."""
    fields = {alias.strip(): field for field, names in aliases.items() for alias in names.split(",")}

    return lambda header: fields.get(header_key(header))


def header_key(header: str) -> str:
    return plain(re.sub(r"[(\[].*?[)\]]", "", header))


def as_text(cell: Any) -> str:
    """A spreadsheet stores 7 as 7.0, which is not what its author sees."""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return str(cell).strip()


def _read_csv(text: str, find_header: _FindHeader) -> Table | None:
    """Its separator is the one that gives it a header."""
    for separator in grids.SEPARATORS:
        if header := find_header(enumerate(grids.csv_lines(text, separator), start=1)):
            grid = grids.from_csv(text, separator)
            return Table(list(_rows("", grid, header, extra_cells_are_errors=True)), header.ignored)
    return None


def _read_spreadsheet(sheets: dict[str, Grid], find_header: _FindHeader) -> Table | None:
    rows: list[Row] = []
    ignored: list[str] = []
    found_a_header = False
    for name, grid in sheets.items():
        shown_name = name if len(sheets) > 1 else ""
        if header := find_header(grid.items()):
            found_a_header = True
            rows += _rows(shown_name, grid, header, extra_cells_are_errors=False)
            ignored += header.ignored
        elif grid:
            ignored.append(shown_name)
    return Table(rows, ignored) if found_a_header else None


def _rows(sheet: str, grid: Grid, header: _Header, *, extra_cells_are_errors: bool) -> Iterator[Row]:
    """Skips empty rows, and the header where it is repeated, as at the top of each printed page."""
    names = _names_by_field(header)
    columns = {field: position for position, field in enumerate(header.fields) if field}
    for number, line in grid.items():
        if number <= header.line:
            continue
        cells = {field: _cell(line[position]) if position < len(line) else "" for field, position in columns.items()}
        row = Row(sheet, number, cells, names)
        if extra_cells_are_errors and any(cell.strip() for cell in line[len(header.names) :]):
            message = _("%(place)s has more cells than the header. Put quotes around values that hold the separator.")
            raise UnreadableFile(message % {"place": row.place()})
        is_empty = all(cell == "" for cell in cells.values())
        if not is_empty and cells != names:
            yield row


def _names_by_field(header: _Header) -> dict[str, str]:
    names: dict[str, str] = {}
    for field, name in zip(header.fields, header.names, strict=True):
        if not field:
            continue
        if field in names:
            message = _("The columns “%(one)s” and “%(other)s” mean the same. Remove or rename one.")
            raise UnreadableFile(message % {"one": names[field], "other": name})
        names[field] = name
    return names


def _cell(value: Any) -> Cell:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return float(value)
    text = clean(value) if isinstance(value, str) else str(value)
    text = text.strip().strip("\u200b")
    if not text.startswith(("=", "'")):
        return text
    # ="007" keeps zeros in a CSV file, and a leading apostrophe is how exports defuse a formula.
    return re.sub(r"^=\"(.*)\"$|^'(?=[-=+@'\d])", r"\1", text)
