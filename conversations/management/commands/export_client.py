from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from conversations.clients import privacy
from conversations.management.clients import ClientCommand


class Command(ClientCommand):
    help = "Writes everything stored about one client to a ZIP file."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("file", type=Path)

    def handle(self, address: str, file: Path, **options: Any) -> None:
        client = self.client(address)
        try:
            with file.open("wb") as target:
                privacy.export(client, target)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from error
        self.stdout.write(f"Wrote {file}.")
