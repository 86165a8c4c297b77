from dataclasses import dataclass, field

from django.utils.translation import gettext as _

from common.tables import Row, Table

MOST_ERRORS = 50
SHOWN_ROWS = 10


@dataclass
class Report:
    """What an import did, or would do. With any error, nothing is written."""

    created: int = 0
    updated: int = 0
    errors: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    sample: list[list[str]] = field(default_factory=list)  # a header, then the first rows as they were understood

    def refuse(self, row: Row, column: str | None, problem: object) -> None:
        if len(self.errors) < MOST_ERRORS:
            self.errors.append(f"{row.place(column)}: {problem}")
        elif len(self.errors) == MOST_ERRORS:
            self.errors.append(_("There are more errors further down."))

    def mention_ignored(self, table: Table) -> None:
        if table.ignored:
            self.notes.append(_("Not understood, and left out: %(names)s.") % {"names": ", ".join(table.ignored)})
