"""Runs an import from a command or as a job."""

import dataclasses
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils import translation

from commerce.importing import clients, products
from commerce.importing.report import Report
from common.files import MAX_MEGABYTES, UnreadableFile, read_capped
from conversations.models import Job
from conversations.workers.jobs import Progress
from skills_app.tools import Json

IMPORTERS = {"products": products.run, "clients": clients.run}
MARKS = {"comma": ",", "point": "."}


def run(kind: str, data: bytes, *, apply: bool, decimal: str | None, progress: Progress) -> Report:
    try:
        return IMPORTERS[kind](data, apply=apply, mark=MARKS.get(decimal or ""), progress=progress)
    except UnreadableFile as error:
        return Report(errors=[str(error)])


def run_as_job(job: Job, progress: Progress) -> Json:
    given = job.parameters
    report = run(given["kind"], bytes(job.upload), apply=given["apply"], decimal=given["decimal"], progress=progress)
    return dataclasses.asdict(report)


class ImportCommand(BaseCommand):
    kind: str

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help=f"CSV or a spreadsheet, up to {MAX_MEGABYTES} MB")
        parser.add_argument("--dry-run", action="store_true", help="show what was understood and change nothing")

    @translation.override("en")
    def handle(self, file: Path, dry_run: bool, decimal: str | None = None, **options: Any) -> None:
        try:
            data = read_capped(file)
        except OSError as error:
            raise CommandError(f"{file}: {error.strerror}.") from error
        self.shown = 0.0 if len(data) > 2**18 else 1.0  # a small file needs no progress
        report = run(self.kind, data, apply=not dry_run, decimal=decimal, progress=self._progress)
        if report.errors:
            raise CommandError("\n".join([f"Nothing was imported from {file}.", *report.errors, *report.notes]))
        shown = [" | ".join(row) for row in report.sample] if dry_run else []
        verb = "Would import" if dry_run else "Imported"
        self.stdout.write(
            "\n".join([*shown, *report.notes, f"{verb} {report.created} new and {report.updated} known {self.kind}."])
        )

    def _progress(self, done: float) -> None:
        if done >= self.shown + 0.1:
            self.shown = done
            self.stderr.write(f"{done:.0%}", style_func=str)
