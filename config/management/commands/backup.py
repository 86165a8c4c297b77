from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils import timezone

from config.operations import backups


class Command(BaseCommand):
    help = "Writes the database and the media to one file. It is safe while `serve` runs."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", nargs="?", type=Path, default=Path(), help="a file, or a folder for a dated one")

    def handle(self, file: Path, **options: Any) -> None:
        target = file / f"mostrador-{timezone.now():%Y%m%d-%H%M%S}.tar" if file.is_dir() else file
        try:
            files = backups.write(target)
        except OSError as error:
            raise CommandError(f"Cannot write {target}: {error.strerror}.") from error
        self.stdout.write(f"Wrote {target}, with {files} media file(s).")
