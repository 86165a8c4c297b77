from django.core.management.base import BaseCommand, CommandError, CommandParser

from conversations.clients import identity
from conversations.models import Client


class ClientCommand(BaseCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("address", help="their phone with + and the country code, or their WhatsApp user id")

    def client(self, address: str) -> Client:
        client = Client.objects.filter(identity.client_at(address)).first()
        if client is None:
            raise CommandError(f"There is no client at {address}.")
        return client
