from django.core.management.base import CommandParser

from commerce.importing.running import MARKS, ImportCommand


class Command(ImportCommand):
    help = "Adds or updates products by SKU. With any bad cell, nothing is imported."
    kind = "products"

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--decimal", choices=list(MARKS), help="the decimal mark, where the file leaves a doubt")
