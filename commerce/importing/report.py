from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from common.reading.tables import Row, Table

MOST_ERRORS = 50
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
    notes: list[str] = field(default_factory=list)
    sample: list[list[str]] = field(default_factory=list)  # a header, then the first rows as they were understood
    changes: list[list[str]] = field(default_factory=list)  # whose it is, what changes, the old value and the new
    warnings: list[str] = field(default_factory=list)  # of what may be a mistake, and stops nothing
    columns: list[tuple[str, str]] = field(default_factory=list)  # each header, and what it was taken to mean
    price_batch: int | None = None  # the id of the record of the prices that it changed

    @staticmethod
    def listed(row_numbers: list[int]) -> str:
        named = ", ".join(str(number) for number in row_numbers[:MOST_ROWS_NAMED])
        return f"{named}…" if len(row_numbers) > MOST_ROWS_NAMED else named

    def refuse(self, row: Row, column: str | None, problem: object) -> None:
        if len(self.errors) < MOST_ERRORS:
            self.errors.append(f"{row.place(column)}: {problem}")
        elif len(self.errors) == MOST_ERRORS:
            self.errors.append(_("There are more errors further down."))

    def mention_ignored(self, table: Table) -> None:
        if table.ignored:
            self.notes.append(_("Not understood, and left out: %(names)s.") % {"names": ", ".join(table.ignored)})
