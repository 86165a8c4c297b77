from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from common.reading.tables import Row

MOST_ERRORS = 1000
SHOWN_ROWS = 10
MOST_CHANGES_SHOWN = 200
MOST_ROWS_NAMED = 50


@dataclass
class Report:
    """What an import did, or would do. With any error, nothing is written."""

    created: int = 0
    updated: int = 0  # known ones in which something changes
    unchanged: int = 0
    errors: list[str] = field(default_factory=list)
    bad_rows: int = 0  # how many of the errors are about one row, those past MOST_ERRORS included
    left_out: list[str] = field(default_factory=list)  # those errors, once it was agreed to import the rest
    notes: list[str] = field(default_factory=list)
    sample: list[list[str]] = field(default_factory=list)  # a header, then the first rows as they were understood
    changes: list[list[str]] = field(default_factory=list)  # whose it is, what changes, the old value and the new
    warnings: list[str] = field(default_factory=list)  # of what may be a mistake, and stops nothing
    columns: list[tuple[str, str]] = field(default_factory=list)  # each header, and what it was taken to mean
    unconfirmed: list[tuple[str, str]] = field(default_factory=list)  # each header that was left out, and may mean this
    price_batch: int | None = None  # the id of the record of the prices that it changed

    @staticmethod
    def listed(row_numbers: list[int]) -> str:
        named = ", ".join(str(number) for number in row_numbers[:MOST_ROWS_NAMED])
        return f"{named}…" if len(row_numbers) > MOST_ROWS_NAMED else named

    @property
    def good_rows(self) -> int:
        return self.created + self.updated + self.unchanged

    def refuse(self, row: Row, column: str | None, problem: object) -> None:
        self.add_bad_row(f"{row.place(column)}: {problem}")

    def add_bad_row(self, error: str) -> None:
        self.bad_rows += 1
        if self.bad_rows <= MOST_ERRORS:
            self.errors.append(error)
        elif self.bad_rows == MOST_ERRORS + 1:
            self.errors.append(_("There are more errors further down."))
