from typing import Any

from django.core.management.base import BaseCommand

from commerce import exporting


class Command(BaseCommand):
    help = "Writes the option groups as CSV to standard output."

    def handle(self, **options: Any) -> str:
        return exporting.option_groups()
