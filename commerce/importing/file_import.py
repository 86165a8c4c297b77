"""What every importer is given: how to read one file, and where to report."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from commerce.catalogue import price_history
from commerce.importing.layouts import FileLayout
from commerce.importing.report import Report
from common import transactions
from common.reading import tables
from common.reading.files import UnreadableFile
from conversations.workers.jobs import Progress


@dataclass(frozen=True)
class FileImport:
    layout: FileLayout
    report: Report
    apply: bool  # false for a preview
    skips_bad_rows: bool  # only a price list does
    mark: str | None  # the decimal mark, if the owner chose it
    progress: Progress
    user: User | None

    def rows(self, data: bytes, *, needs: str, most: int = tables.MAX_ROWS) -> list[tables.Row]:
        """Raises UnreadableFile. `needs` lists the required columns, for the person whose file has none."""
        table = tables.read(data, self.layout, needs=needs)
        self.layout.check_chosen()
        if len(table.rows) > most:
            raise UnreadableFile(_("It has over %(most)s rows. Split it.") % {"most": most})
        if table.ignored:
            self.report.notes.append(
                _("Not understood, and left out: %(names)s.") % {"names": ", ".join(table.ignored)}
            )
        for error in table.broken:
            self.report.add_bad_row(error)
        return table.rows

    @contextmanager
    def holding_the_catalogue(self) -> Iterator[None]:
        """One long transaction. Unless this is a preview, no other import changes the catalogue meanwhile."""
        with transaction.atomic():
            transactions.allow_long_work()
            if self.apply:
                price_history.wait_for_imports()
            yield

    @property
    def may_write(self) -> bool:
        return self.apply and not self.report.errors
