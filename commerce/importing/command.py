"""The base of the commands that import a file."""

import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils import translation

from commerce.importing import running
from commerce.importing.layouts import IGNORE
from commerce.importing.report import Report
from common.reading.files import MAX_MEGABYTES, read_capped
from conversations.workers.jobs import Progress

LARGE_FILE_BYTES = 256 * 1024


class ImportCommand(BaseCommand):
    kind: str

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help=f"CSV or a spreadsheet, up to {MAX_MEGABYTES} MB")
        parser.add_argument("--dry-run", action="store_true", help="show what was understood and change nothing")
        parser.add_argument(
            "--decimal", choices=list(running.MARKS), help="the decimal mark, where the file leaves a doubt"
        )
        parser.add_argument(
            "--column",
            action="append",
            metavar="HEADER=MEANING",
            help=f"what a column is, such as Art=name or Obs={IGNORE}. It is remembered for the same headers.",
        )
        if self.kind in running.MAY_SKIP_BAD_ROWS:
            parser.add_argument("--skip-bad-rows", action="store_true", help="name the bad rows, and import the rest")

    @translation.override("en")
    def handle(self, file: Path, dry_run: bool, decimal: str | None = None, **options: Any) -> None:
        columns = self._columns(options.get("column") or [])
        try:
            data = read_capped(file)
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror}.") from error
        report = running.run(
            self.kind,
            data,
            apply=not dry_run,
            decimal=decimal,
            progress=self._progress_printer() if len(data) > LARGE_FILE_BYTES else running.no_progress,
            columns=columns,
            skip_bad_rows=options.get("skip_bad_rows", False),
        )
        if report.errors:
            raise CommandError("\n".join([f"Nothing was imported from {file}.", *self._refusal(report)]))
        for line in self._outcome(report, dry_run=dry_run):
            self.stdout.write(line)

    def _refusal(self, report: Report) -> Iterator[str]:
        yield from [*report.errors, *report.notes, *_how_to_confirm(report)]
        if report.columns and not report.sample:
            yield f"Its columns seem to be: {', '.join(header for header, _meaning in report.columns)}."
            yield f"Say what each is with --column HEADER=MEANING. {self._meanings()}"
        if report.good_rows and self.kind in running.MAY_SKIP_BAD_ROWS:
            yield f"To import the other {report.good_rows} and leave these rows out, add --skip-bad-rows."

    def _outcome(self, report: Report, *, dry_run: bool) -> Iterator[str]:
        if dry_run:
            yield from (" | ".join(row) for row in report.sample)
            yield from (f"{whose}: {what} {old} → {new}" for whose, what, old, new in report.changes)
        yield from [*report.notes, *report.warnings, *_how_to_confirm(report), *report.left_out]
        if report.left_out:
            yield f"Rows left out: {report.bad_rows}."
        if known := report.updated + report.unchanged:
            yield f"Known {self.kind} that change: {report.updated}."
        yield f"{'Would import' if dry_run else 'Imported'} {report.created} new and {known} known {self.kind}."

    def _columns(self, given: list[str]) -> dict[str, str]:
        columns = {}
        for pair in given:
            header, _equals, meaning = pair.rpartition("=")
            if not header or not running.is_a_meaning(self.kind, meaning):
                raise CommandError(f"--column {pair}: write it as HEADER=MEANING. {self._meanings()}")
            columns[header] = meaning
        return columns

    def _meanings(self) -> str:
        return f"The meanings are: {', '.join([*running.IMPORTERS[self.kind].meanings(), IGNORE])}."

    def _progress_printer(self) -> Progress:
        """Prints a line for each tenth."""
        printed = 0.0

        def progress(done: float) -> None:
            nonlocal printed
            if done >= printed + 0.1:
                printed = done
                self.stderr.write(f"{done:.0%}", style_func=str)

        return progress


def _how_to_confirm(report: Report) -> Iterator[str]:
    for header, meaning in report.unconfirmed:
        as_a_category, as_the_price = (shlex.quote(f"{header}={one}") for one in (meaning, "price"))
        yield f"For a category's price add --column {as_a_category}, or for everybody's --column {as_the_price}."
