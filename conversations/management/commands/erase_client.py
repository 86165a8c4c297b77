from typing import Any

from django.core.management.base import CommandError, CommandParser

from conversations.clients import privacy, traces
from conversations.management.clients import ClientCommand


class Command(ClientCommand):
    help = "Erases one client with their messages, files, turns, tickets and orders. It cannot be undone."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--yes", action="store_true", help="really erase")

    def handle(self, address: str, yes: bool, **options: Any) -> None:
        client = self.client(address)
        for document in traces.drafted_documents(client):
            self.stdout.write(f"The document {document.name} stays, and may have their words. Check it in admin.")
        if not yes:
            raise CommandError(f"This would erase {client} for good. Add --yes to do it.")
        privacy.erase(client)
        self.stdout.write("Erased.")
