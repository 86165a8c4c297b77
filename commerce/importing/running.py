"""Runs an import from a command or as a job."""

import dataclasses
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.contrib.auth.models import User
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db.models import QuerySet
from django.utils import translation

from commerce.importing import charge_lists, clients, option_lists, products
from commerce.importing.layouts import IGNORE
from commerce.importing.price_lists.product_columns import is_price
from commerce.importing.report import Report
from common.reading.files import MAX_MEGABYTES, UnreadableFile, read_capped
from conversations.models import Job
from conversations.workers.jobs import Progress, job_kind
from skills_app.tools import Json

IMPORTERS = {"products": products, "clients": clients, "charges": charge_lists, "options": option_lists}
MARKS = {"comma": ",", "point": "."}
LARGE_FILE_BYTES = 256 * 1024


def no_progress(done: float) -> None:
    """For a caller with nobody to show it to."""


def run(
    kind: str,
    data: bytes,
    *,
    apply: bool,
    decimal: str | None,
    progress: Progress,
    columns: Mapping[str, str] | None = None,
    user: User | None = None,
) -> Report:
    """`columns` says what some headers mean. Once a file is imported so, that holds for any with the same headers."""
    importer = IMPORTERS[kind]
    layout = importer.layout_for(columns or {})
    try:
        report: Report = importer.run(
            data, apply=apply, mark=MARKS.get(decimal or ""), progress=progress, layout=layout, user=user
        )
    except UnreadableFile as error:
        report = Report(errors=[str(error)])
    report.columns = list(layout.meanings.items())
    if apply and not report.errors:
        layout.remember()
    return report


def is_a_meaning(kind: str, meaning: str) -> bool:
    return meaning == IGNORE or meaning in IMPORTERS[kind].meanings() or (kind == "products" and is_price(meaning))


@dataclass(frozen=True)
class ImportRequest:
    kind: str  # a key of IMPORTERS
    apply: bool  # false for a preview
    decimal: str  # a key of MARKS, or empty
    columns: dict[str, str] = dataclasses.field(default_factory=dict)  # the owner's meanings, by header


@job_kind("import_file", lane=Job.Lane.IMPORT, parameters=ImportRequest)
def import_job(request: ImportRequest, job: Job, progress: Progress) -> Json:
    report = run(
        request.kind,
        bytes(job.upload),
        apply=request.apply,
        decimal=request.decimal,
        progress=progress,
        columns=request.columns,
        user=job.user,
    )
    return dataclasses.asdict(report)


def jobs_of(kind: str) -> QuerySet[Job]:
    return Job.objects.filter(lane=import_job.lane, parameters__kind=kind)


class ImportCommand(BaseCommand):
    kind: str

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help=f"CSV or a spreadsheet, up to {MAX_MEGABYTES} MB")
        parser.add_argument("--dry-run", action="store_true", help="show what was understood and change nothing")
        parser.add_argument("--decimal", choices=list(MARKS), help="the decimal mark, where the file leaves a doubt")
        parser.add_argument(
            "--column",
            action="append",
            metavar="HEADER=MEANING",
            help=f"what a column is, such as Art=name or Obs={IGNORE}. It is remembered for the same headers.",
        )

    @translation.override("en")
    def handle(self, file: Path, dry_run: bool, decimal: str | None = None, **options: Any) -> None:
        columns = self._columns(options.get("column") or [])
        try:
            data = read_capped(file)
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror}.") from error
        progress = self._progress_printer() if len(data) > LARGE_FILE_BYTES else no_progress
        report = run(self.kind, data, apply=not dry_run, decimal=decimal, progress=progress, columns=columns)
        if report.errors:
            lines = [f"Nothing was imported from {file}.", *report.errors, *report.notes]
            if report.columns and not report.sample:
                lines.append(f"Its columns seem to be: {', '.join(header for header, _meaning in report.columns)}.")
                lines.append(f"Say what each is with --column HEADER=MEANING. {self._meanings()}")
            raise CommandError("\n".join(lines))
        if dry_run:
            for row in report.sample:
                self.stdout.write(" | ".join(row))
            for whose, what, old, new in report.changes:
                self.stdout.write(f"{whose}: {what} {old} → {new}")
        for note in [*report.notes, *report.warnings]:
            self.stdout.write(note)
        if known := report.updated + report.unchanged:
            self.stdout.write(f"Known {self.kind} that change: {report.updated}.")
        verb = "Would import" if dry_run else "Imported"
        self.stdout.write(f"{verb} {report.created} new and {known} known {self.kind}.")

    def _columns(self, given: list[str]) -> dict[str, str]:
        columns = {}
        for pair in given:
            header, _equals, meaning = pair.rpartition("=")
            if not header or not is_a_meaning(self.kind, meaning):
                raise CommandError(f"--column {pair}: write it as HEADER=MEANING. {self._meanings()}")
            columns[header] = meaning
        return columns

    def _meanings(self) -> str:
        return f"The meanings are: {', '.join([*IMPORTERS[self.kind].meanings(), IGNORE])}."

    def _progress_printer(self) -> Progress:
        """Prints a line for each tenth."""
        printed = 0.0

        def progress(done: float) -> None:
            nonlocal printed
            if done >= printed + 0.1:
                printed = done
                self.stderr.write(f"{done:.0%}", style_func=str)

        return progress
