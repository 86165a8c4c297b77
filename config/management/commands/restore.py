from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from config.operations import restoring


class Command(BaseCommand):
    help = "Loads a file made by `backup`, and catches up with what happened since. Stop `serve` first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--overwrite", action="store_true", help="replace the data that is there")

    def handle(self, file: Path, overwrite: bool, **options: Any) -> None:
        if not file.is_file():
            raise CommandError(f"{file} is not a file.")
        self.stdout.write("\n".join(restoring.restore(file, overwrite=overwrite)))
