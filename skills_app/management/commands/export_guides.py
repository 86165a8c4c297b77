from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from skills_app import guides


class Command(BaseCommand):
    help = "Writes each published guide to FOLDER/NAME/SKILL.md."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path)

    def handle(self, folder: Path, **options: Any) -> None:
        guides.sync_from_disk()
        for path, text in guides.exported().items():
            try:
                (folder / path).parent.mkdir(parents=True, exist_ok=True)
                (folder / path).write_text(text, encoding="utf-8")
            except OSError as error:
                raise CommandError(f"Cannot write {folder / path}: {error.strerror}.") from error
            self.stdout.write(str(folder / path))
