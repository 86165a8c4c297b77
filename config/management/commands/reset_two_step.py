from typing import Any

from django.contrib.auth.models import User
from django.core.management.base import BaseCommand, CommandError, CommandParser

from config.access import two_step


class Command(BaseCommand):
    help = "Removes a user's two-step sign-in, for an owner who has lost their phone and their recovery codes."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def handle(self, username: str, **options: Any) -> None:
        user = User.objects.filter(username=username).first()
        if user is None:
            raise CommandError(f"There is no user called {username}.")
        two_step.switch_off(user)
        self.stdout.write(f"{username} was signed out everywhere. They can now sign in with their password alone.")
