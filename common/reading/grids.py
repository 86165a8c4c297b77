"""The cells of a CSV file or a spreadsheet: for each sheet, the lines that have any."""

import csv
import functools
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.utils.translation import gettext as _

from common.reading import isolation
from common.reading.files import MAX_MEGABYTES, MEGABYTE, UnreadableFile, is_zip

Grid = dict[int, list[Any]]  # by line number, from 1
MAX_ROWS = 100_000
MOST_OTHER_LINES = 5000  # titles, headers and totals
MOST_COLUMNS = 1000
LIMITS = isolation.Limits(megabytes=600, seconds=60)
SEPARATORS = ";\t|,"
# Added as a last line. A quote that is never closed swallows the rest of the file, and this with it.
LAST_LINE = "\x03"

csv.field_size_limit(MAX_MEGABYTES * MEGABYTE)  # a shop's export may have a whole web page in one cell


def of(lines: Iterable[Sequence[Any]]) -> Grid:
    """Without the empty lines, of which a spreadsheet may have a million."""
    grid: Grid = {}
    for number, line in enumerate(lines, start=1):
        if line and len(line) > line.count("") + line.count(None):
            grid[number] = list(line[:MOST_COLUMNS])
            if len(grid) > MAX_ROWS + MOST_OTHER_LINES:
                raise too_many_rows()
    return grid


def too_many_rows() -> UnreadableFile:
    return UnreadableFile(_("It has too many rows: the limit is %(most)s.") % {"most": MAX_ROWS})


def csv_lines(text: str, separator: str) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)


def from_csv(text: str, separator: str) -> Grid:
    grid = of(csv_lines(f"{text}\n{LAST_LINE}", separator))
    number, last = grid.popitem()
    if last != [LAST_LINE]:
        raise UnreadableFile(_("A quote opened near line %(line)s is never closed.") % {"line": number})
    return grid


def from_spreadsheet(data: bytes, *, as_shown: bool = False) -> dict[str, Grid]:
    """The visible sheets, by name."""
    from common.reading import spreadsheets  # which uses this module

    damaged = _("It is corrupt, or not a spreadsheet. Save it again as XLSX.")
    try:
        return isolation.read(functools.partial(spreadsheets.read, as_shown=as_shown), data, LIMITS, if_damaged=damaged)
    except isolation.NeedsTooMuchMemory:
        if not (is_zip(data) and spreadsheets.is_xlsx(data)):
            raise
    # The quick reader holds a whole rectangle, and one stray cell in a far corner makes that huge.
    row_by_row = functools.partial(spreadsheets.read_row_by_row, as_shown=as_shown)
    return isolation.read(row_by_row, data, LIMITS, if_damaged=damaged)
