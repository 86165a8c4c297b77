from collections.abc import Callable
from datetime import datetime, timedelta
from decimal import Decimal

from django.core.checks import CheckMessage
from django.urls import URLPattern
from django.utils.translation import gettext as _

from common.diagnosis import Check
from conversations.channels.base import Instructions, Listed, LiveChannel, Receipt, SendFailure
from conversations.models import Message, Template
from whatsapp.twilio import client, errors, lookups, recovery, sending, setup, signatures, templates, webhooks


class Twilio(LiveChannel):
    provider = "Twilio"
    fee_per_message = Decimal("0.005")
    needs = setup.NEEDS
    causes = errors.CAUSES

    def send(self, message: Message, last_check: Callable[[], None] = lambda: None) -> Receipt:
        return sending.send(message, last_check)

    def find(self, message: Message) -> Receipt | None:
        return lookups.find(message)

    def look_up(self, message: Message) -> Receipt | None:
        return lookups.look_up(message)

    def probe(self) -> None:
        lookups.probe()
        setup.note_whether_it_is_a_trial()

    def show_typing(self, message: Message) -> None:
        sending.show_typing(message)

    def window_closed(self) -> SendFailure:
        return errors.failure_for(errors.OUTSIDE_WINDOW)

    def download(self, url: str, *, most_bytes: int) -> bytes:
        return client.download(url, most_bytes=most_bytes)

    def fetch_templates(self) -> list[Template]:
        return templates.fetch()

    def create_template(self, template: Template) -> str:
        return templates.create(template)

    def submit_template(self, template: Template) -> str:
        return templates.submit(template)

    def delete_template(self, template: Template) -> None:
        templates.delete(template)

    def start_recovery(self, *, afresh: bool = False) -> None:
        if afresh:
            recovery.start_afresh()
        else:
            recovery.floor()

    def listed_since(self, backup_time: datetime) -> list[Listed]:
        return recovery.listed_since(backup_time)

    def recover_missed(self) -> timedelta | None:
        return recovery.recover_missed()

    def connect(self) -> None:
        setup.connect()

    def heard_at(self) -> datetime | None:
        return signatures.heard_at()

    def routes(self) -> list[URLPattern]:
        return webhooks.ROUTES

    def webhook_url(self) -> str:
        return setup.webhook_url()

    def webhook_problem(self) -> str:
        return signatures.signature_problem()

    def account_problem(self) -> str:
        return setup.account_problem()

    def instructions(self) -> Instructions:
        return setup.instructions()

    def settings_problems(self) -> list[CheckMessage]:
        return setup.settings_problems()

    def account_checks(self) -> dict[str, Check]:
        return {"Twilio": setup.check_account, _("Sender"): setup.check_sender}

    def warm_up(self) -> None:
        client.warm_up()
