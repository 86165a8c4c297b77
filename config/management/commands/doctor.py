from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.utils import translation

from common.diagnosis import Check, run_check
from config.operations import diagnosis
from conversations import channels
from conversations.models import Credential


class Command(BaseCommand):
    help = "Tests the database, the workers, WhatsApp, Claude, alerts and payments, and prints the webhook URL."
    requires_system_checks: list[str] = []  # they are one of its findings

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--no-alert", action="store_true", help="check the alert URLs without sending to them")

    @translation.override("en")
    def handle(self, no_alert: bool, **options: Any) -> None:
        has_database = self._run("Database", diagnosis.database)
        if has_database:
            Credential.load()
        channel = channels.live()
        checks: dict[str, Check] = {
            "Settings": diagnosis.system_checks,
            "Address": diagnosis.public_address,
            **channel.account_checks(),
            "Claude": diagnosis.claude,
            "Voice": diagnosis.transcription,
            "Alerts": lambda: diagnosis.alert_urls(send=not no_alert),
        }
        if has_database:
            checks |= {
                "Secrets": diagnosis.saved_secrets,
                "Workers": diagnosis.workers,
                "Backups": diagnosis.backups,
                "Signatures": diagnosis.signatures,
                "Incidents": diagnosis.ongoing_incidents,
                "Checker": diagnosis.checker,
                "Payments": diagnosis.payments,
            }
        passed = [has_database, *(self._run(name, check) for name, check in checks.items())]
        self.stdout.write(
            f"\nPaste this in {channel.provider} as the webhook for incoming messages (POST):\n{channel.webhook_url()}"
        )
        if not all(passed):
            raise CommandError(f"{passed.count(False)} of {len(passed)} checks failed.")

    def _run(self, name: str, check: Check) -> bool:
        verdict, text = run_check(check)
        self.stdout.write(f"{verdict:<5}{name:<11}{text}")
        return verdict != "FAIL"
