from typing import Any

from django.core.management.base import BaseCommand

from skills_app import breakers


class Command(BaseCommand):
    help = "Closes every circuit breaker, the model's too."

    def handle(self, **options: Any) -> None:
        names = breakers.open_names()
        breakers.reset_all()
        self.stdout.write(f"Closed: {', '.join(names)}." if names else "No breaker was open.")
