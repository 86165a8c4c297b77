from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from conversations.models import Business
from escalations.reports import chats
from escalations.reports.activity import Activity
from escalations.reports.periods import PeriodForm


class Command(BaseCommand):
    help = "Writes conversations as CSV to standard output, a row per message. By default, the last 14 days."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--first", metavar="YYYY-MM-DD")
        parser.add_argument("--last", metavar="YYYY-MM-DD")

    def handle(self, **options: Any) -> None:
        form = PeriodForm(options, Business.current())
        if not form.is_valid():
            raise CommandError(form.problem)
        for part in chats.as_csv(chats.with_messages(Activity(form.period)), form.period):
            self.stdout.write(part, ending="")
