from typing import Any

from django.core.management.base import BaseCommand

from config.operations import first_run


class Command(BaseCommand):
    help = "Does what `serve` does before it starts: migrates, and makes the first login and prints it."

    def handle(self, **options: Any) -> None:
        self.stdout.write("\n".join(first_run.prepare(demo=None)))
