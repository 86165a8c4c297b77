from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils import translation

from common.reading.files import UnreadableFile, read_capped
from knowledge import documents
from knowledge.formats import readers


class Command(BaseCommand):
    help = "Imports files or folders as documents. A file replaces the document with the same file name."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
        parser.add_argument("--dry-run", action="store_true", help="print the text that was read and change nothing")

    @translation.override("en")
    def handle(self, paths: list[Path], dry_run: bool, **options: Any) -> None:
        files = [file for path in paths for file in self._files(path)]
        imported: dict[str, Path] = {}
        problems = []
        for file in files:
            name = documents.name_of(file.name)
            if name in imported and imported[name] != file:
                problems.append(f"{file}: {imported[name]} has the same file name. Rename one.")
                continue
            try:
                reading = readers.read(name, read_capped(file))
            except UnreadableFile as error:
                problems.append(f"{file}: {error}")
            except OSError as error:
                problems.append(f"{file}: {error.strerror}")
            else:
                imported[name] = file
                self._take(name, reading, dry_run=dry_run)
        self.stdout.write(f"{'Would import' if dry_run else 'Imported'} {len(imported)} document(s).")
        if problems:
            raise CommandError("\n".join(problems))
        if not imported:
            raise CommandError("There was no file to import.")

    def _take(self, name: str, reading: readers.FileText, *, dry_run: bool) -> None:
        if dry_run:
            self.stdout.write(f"==> {name} <==\n{reading.text}\n\n")
        elif not documents.import_text(name, reading.text).published:
            self.stdout.write(f"{name} stays unpublished, so the agent does not see it.")
        for problem in reading.left_out:
            self.stderr.write(f"Left out of {name}: {problem}")

    def _files(self, path: Path) -> list[Path]:
        if not path.is_dir():
            return [path]
        files = []
        for file in sorted(path.rglob("*")):
            if not file.is_file() or _is_hidden(file.relative_to(path)):
                continue
            if file.suffix.lower() in readers.READERS:
                files.append(file)
            else:
                self.stderr.write(f"Skipped {file}: not a kind of file that can be read.")
        return files


def _is_hidden(path: Path) -> bool:
    """Word keeps a `~$name.docx` beside each document that is open."""
    return any(part.startswith((".", "~$")) for part in path.parts)
