from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils import translation

from common.files import UnreadableFile, read_capped
from common.text import clean
from knowledge import documents, readers


class Command(BaseCommand):
    help = "Imports files or folders as documents. A file replaces the document with the same file name."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")

    @translation.override("en")
    def handle(self, paths: list[Path], **options: Any) -> None:
        imported: dict[str, Path] = {}
        problems = []
        for path in (file for given in paths for file in self._files(given)):
            try:
                if imported.get(clean(path.name), path) != path:
                    raise UnreadableFile(f"{imported[clean(path.name)]} has the same file name. Rename one.")
                documents.import_file(path.name, read_capped(path))
                imported[clean(path.name)] = path
            except (UnreadableFile, OSError) as error:
                problems.append(f"{path}: {error.strerror if isinstance(error, OSError) else error}")
        self.stdout.write(f"Imported {len(imported)} document(s).")
        if problems or not imported:
            raise CommandError("\n".join(problems) or "There was no file to import.")

    def _files(self, path: Path) -> list[Path]:
        if not path.is_dir():
            return [path]
        files = []
        for file in sorted(path.rglob("*")):
            if file.is_file() and not any(part.startswith((".", "~$")) for part in file.relative_to(path).parts):
                if file.suffix.lower() in readers.READERS:
                    files.append(file)
                else:
                    self.stderr.write(f"Skipped {file}: not a kind of file that can be read.")
        return files
