"""The cells of a CSV file or a spreadsheet: for each sheet, the lines that have any."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from django.utils.translation import gettext as _

from common.reading.files import MAX_MEGABYTES, MEGABYTE, UnreadableFile

Grid = dict[int, list[Any]]  # by line number, from 1
MAX_ROWS = 100_000
MOST_OTHER_LINES = 5000  # titles, headers and totals
MOST_COLUMNS = 1000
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
