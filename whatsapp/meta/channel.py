import secrets
from collections.abc import Callable
from datetime import datetime

from django.urls import URLPattern

from common.diagnosis import Check
from conversations.channels.base import Instructions, LiveChannel, Receipt, SendFailure
from conversations.models import Message, Template
from whatsapp.meta import diagnosis, errors, media, sending, setup, templates, webhooks


class Meta(LiveChannel):
    """It keeps no list of messages, so nothing can be looked up or recovered. It repeats a webhook for a week."""

    provider = "Meta"
    needs = setup.NEEDS
    causes = errors.CAUSES
    limits = sending.LIMITS
    can_find = False
    can_ask_for_a_location = True

    def send(self, message: Message, last_check: Callable[[], None] = lambda: None) -> Receipt:
        return sending.send(message, last_check)

    def probe(self) -> None:
        diagnosis.probe()

    def show_typing(self, message: Message) -> None:
        sending.show_typing(message)

    def window_closed(self) -> SendFailure:
        return errors.failure_for(errors.OUTSIDE_WINDOW)

    def download(self, url: str, *, most_bytes: int) -> bytes:
        return media.download(url, most_bytes=most_bytes)

    def fetch_templates(self) -> list[Template]:
        return templates.fetch()

    def create_template(self, template: Template) -> str:
        return templates.create(template)

    def submit_template(self, template: Template) -> str:
        """Creating it has submitted it."""
        return Template.Status.PENDING

    def delete_template(self, template: Template) -> None:
        templates.delete(template)

    def generated(self) -> dict[str, str]:
        return {"META_VERIFY_TOKEN": secrets.token_hex(16)}

    def connect(self) -> None:
        setup.connect()

    def heard_at(self) -> datetime | None:
        return setup.heard_at()

    def routes(self) -> list[URLPattern]:
        return webhooks.ROUTES

    def webhook_url(self) -> str:
        return setup.webhook_url()

    def instructions(self) -> Instructions:
        return setup.instructions()

    def webhook_problem(self) -> str:
        return setup.webhook_problem()

    def account_problem(self) -> str:
        return setup.account_problem()

    def account_checks(self) -> dict[str, Check]:
        return diagnosis.checks()
