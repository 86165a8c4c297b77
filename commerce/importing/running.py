"""Runs an import from a command or as a job."""

import dataclasses
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db.models import QuerySet
from django.utils import translation

from commerce.importing import clients, products
from commerce.importing.report import Report
from common.files import MAX_MEGABYTES, UnreadableFile, read_capped
from conversations.models import Job
from conversations.workers.jobs import Progress, job_kind
from skills_app.tools import Json

IMPORTERS = {"products": products.run, "clients": clients.run}
MARKS = {"comma": ",", "point": "."}
LARGE_FILE_BYTES = 256 * 1024


def no_progress(done: float) -> None:
    """For a caller with nobody to show it to."""


def run(kind: str, data: bytes, *, apply: bool, decimal: str | None, progress: Progress) -> Report:
    try:
        return IMPORTERS[kind](data, apply=apply, mark=MARKS.get(decimal or ""), progress=progress)
    except UnreadableFile as error:
        return Report(errors=[str(error)])


@dataclass(frozen=True)
class ImportRequest:
    kind: str  # a key of IMPORTERS
    apply: bool  # false for a preview
    decimal: str  # a key of MARKS, or empty


@job_kind("import_file", lane=Job.Lane.IMPORT, parameters=ImportRequest)
def import_job(request: ImportRequest, job: Job, progress: Progress) -> Json:
    report = run(request.kind, bytes(job.upload), apply=request.apply, decimal=request.decimal, progress=progress)
    return dataclasses.asdict(report)


def jobs_of(kind: str) -> QuerySet[Job]:
    return Job.objects.filter(lane=import_job.lane, parameters__kind=kind)


class ImportCommand(BaseCommand):
    kind: str

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help=f"CSV or a spreadsheet, up to {MAX_MEGABYTES} MB")
        parser.add_argument("--dry-run", action="store_true", help="show what was understood and change nothing")
        parser.add_argument("--decimal", choices=list(MARKS), help="the decimal mark, where the file leaves a doubt")

    @translation.override("en")
    def handle(self, file: Path, dry_run: bool, decimal: str | None = None, **options: Any) -> None:
        try:
            data = read_capped(file)
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror}.") from error
        progress = self._progress_printer() if len(data) > LARGE_FILE_BYTES else no_progress
        report = run(self.kind, data, apply=not dry_run, decimal=decimal, progress=progress)
        if report.errors:
            raise CommandError("\n".join([f"Nothing was imported from {file}.", *report.errors, *report.notes]))
        if dry_run:
            for row in report.sample:
                self.stdout.write(" | ".join(row))
        for note in report.notes:
            self.stdout.write(note)
        verb = "Would import" if dry_run else "Imported"
        self.stdout.write(f"{verb} {report.created} new and {report.updated} known {self.kind}.")

    def _progress_printer(self) -> Progress:
        """Prints a line for each tenth."""
        printed = 0.0

        def progress(done: float) -> None:
            nonlocal printed
            if done >= printed + 0.1:
                printed = done
                self.stderr.write(f"{done:.0%}", style_func=str)

        return progress
