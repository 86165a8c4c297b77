"""Reads the table in a CSV file or a spreadsheet as people save them: under title rows, and with empty rows in it."""

import itertools
import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Protocol

from django.utils.translation import gettext as _

from common.reading import files, grids, spreadsheets
from common.reading.files import UnreadableFile
from common.reading.grids import MAX_ROWS as MAX_ROWS
from common.reading.grids import Grid
from common.text import clean, fold, plain

HEADER_WITHIN = 50  # lines from the top
Cell = str | float  # a spreadsheet's own numbers stay numbers, because they are never ambiguous
Fields = list[str | None]  # what each cell of a header stands for; None for a column that is not read


class Layout(Protocol):
    """Knows one kind of table."""

    def is_header(self, line: list[str]) -> bool: ...

    def fields_of(self, header: list[str], columns: list[list[Cell]]) -> Fields:
        """`columns` has the cells under each cell of the header."""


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


@dataclass
class Table:
    rows: list[Row]
    ignored: list[str]  # columns and sheets that were not understood
    broken: list[str]  # what is wrong with each line that could not be made a row


def read(data: bytes, layout: Layout, *, needs: str, as_shown: bool = False) -> Table:
    """Returns the rows under the first header of each sheet.

    `needs` lists the required columns, for the person whose file has none. With `as_shown`, a spreadsheet's numbers are
    the text that its author sees.
    """
    files.check_size(data)
    files.refuse_what_is_no_table(data)
    is_csv = not (files.is_zip(data) or files.is_old_office(data) or files.is_a_web_page(data))
    sheets = _csv_sheet(files.decode(data), layout) if is_csv else spreadsheets.read(data, as_shown=as_shown)
    header_lines = {name: _header_line(grid.items(), layout) for name, grid in sheets.items()}
    if not any(header_lines.values()):
        if files.is_a_web_page(data):
            raise UnreadableFile(
                _("It is a web page, and has no table with these columns: %(needs)s.") % {"needs": needs}
            )
        raise UnreadableFile(_("No header row was found. It needs these columns: %(needs)s.") % {"needs": needs})
    table = Table([], [], [])
    for name, grid in sheets.items():
        shown_name = name if len(sheets) > 1 else ""
        if header_line := header_lines[name]:
            _add_sheet(table, shown_name, grid, header_line, layout, is_csv=is_csv)
        elif grid:
            table.ignored.append(shown_name)
    if not table.rows:
        raise UnreadableFile(table.broken[0] if table.broken else _("There are no rows under the header."))
    if len(table.rows) > MAX_ROWS:
        raise grids.too_many_rows()
    table.ignored = [name for name in dict.fromkeys(table.ignored) if name]
    return table


def header_key(header: str) -> str:
    """Without case, accents, punctuation or anything in brackets."""
    return plain(re.sub(r"[(\[].*?[)\]]", "", fold(header)))


def as_text(cell: Any) -> str:
    """A spreadsheet stores 7 as 7.0, which is not what its author sees."""
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return str(cell).strip()


def _csv_sheet(text: str, layout: Layout) -> dict[str, Grid]:
    """Its separator is the one that gives it a header."""
    for separator in grids.SEPARATORS:
        if _header_line(enumerate(grids.csv_lines(text, separator), start=1), layout):
            return {"": grids.from_csv(text, separator)}
    return {}


def _header_line(lines: Iterable[tuple[int, list[Any]]], layout: Layout) -> int | None:
    for number, line in itertools.islice(lines, HEADER_WITHIN):
        if layout.is_header([as_text(cell) for cell in line[: grids.MOST_COLUMNS]]):
            return number
    return None


def _add_sheet(table: Table, sheet: str, grid: Grid, header_line: int, layout: Layout, *, is_csv: bool) -> None:
    """Skips empty rows, and the header where it is repeated, as at the top of each printed page."""
    header = [as_text(cell) for cell in grid[header_line]]
    lines: dict[int, list[Cell]] = {}
    for number in (number for number in grid if number > header_line):
        line = [_cell(value) for value in grid[number]]
        if is_csv and any(line[len(header) :]):
            problem = _("%(place)s has more cells than the header. Put quotes around values that hold the separator.")
            table.broken.append(problem % {"place": Row(sheet, number, {}, {}).place()})
        else:
            lines[number] = (line + [""] * len(header))[: len(header)]
    lines = {number: line for number, line in lines.items() if line != header}
    fields = layout.fields_of(header, [[line[place] for line in lines.values()] for place in range(len(header))])
    names = _names_by_field(header, fields)
    places = {field: place for place, field in enumerate(fields) if field}
    for number, line in lines.items():
        cells = {field: line[place] for field, place in places.items()}
        if any(cell != "" for cell in cells.values()) and cells != names:
            table.rows.append(Row(sheet, number, cells, names))
    table.ignored += [name for name, field in zip(header, fields, strict=True) if not field]


def _names_by_field(header: list[str], fields: Fields) -> dict[str, str]:
    names: dict[str, str] = {}
    for field, name in zip(fields, header, strict=True):
        if not field:
            continue
        if field in names:
            message = _("The columns “%(one)s” and “%(other)s” mean the same. Leave one of them out.")
            raise UnreadableFile(message % {"one": names[field], "other": name})
        names[field] = name
    return names


def _cell(value: Any) -> Cell:
    if value == "":
        return ""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return float(value)
    text = clean(value) if isinstance(value, str) else str(value)
    text = text.strip().strip("\u200b")
    if not text.startswith(("=", "'")):
        return text
    # ="007" keeps zeros in a CSV file, and a leading apostrophe is how exports defuse a formula.
    return re.sub(r"^=\"(.*)\"$|^'(?=[-=+@'\d])", r"\1", text)
