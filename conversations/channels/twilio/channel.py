"""Sends through Twilio, and reads its message list."""

import contextlib
import json
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import Any

import structlog
from django.conf import settings
from django.urls import reverse
from requests import ConnectTimeout
from twilio.base.exceptions import TwilioRestException

from common.text import plain
from conversations.channels.base import OutcomeUnknown, SendFailed
from conversations.channels.twilio import twilio_content, twilio_errors
from conversations.channels.twilio.twilio_client import ERRORS, client, connected
from conversations.models import Business, Message
from conversations.models.details import Layout
from conversations.outbound import files, layout
from skills_app.waiting import in_thread

Status = Message.Status
STATUSES = {
    "sent": Status.SENT,
    "delivered": Status.DELIVERED,
    "partially_delivered": Status.DELIVERED,
    "read": Status.READ,
    **dict.fromkeys(["failed", "undelivered", "canceled"], Status.FAILED),
}
CLOCK_SKEW = timedelta(seconds=60)
log = structlog.get_logger()


class Twilio:
    def send(self, message: Message) -> tuple[str | None, str]:
        if not connected():
            raise SendFailed(twilio_errors.BAD_CREDENTIALS, permanent=True)
        if template := message.info.template:
            return _create(message, content_sid=template.sid, content_variables=json.dumps(template.variables))
        if message.kind == Message.Kind.MEDIA:
            caption = {"body": message.text} if message.text else {}
            return _create(message, media_url=[files.public_url(message.attachments.get())], **caption)
        if message.info.layout in (Layout.BUTTONS, Layout.LIST):
            return _send_options(message)
        return _create(message, body=message.text)

    def find(self, message: Message) -> tuple[str | None, str] | None:
        assert message.attempted_at
        since = message.attempted_at - CLOCK_SKEW
        try:
            listed = list(listed_since(since, to=message.address, from_=settings.TWILIO_WHATSAPP_FROM))
        except ERRORS as error:
            raise OutcomeUnknown from error
        known = set(Message.objects.filter(sid__in=[row.sid for row in listed]).values_list("sid", flat=True))
        ours = plain(message.text)
        # Twilio renders a template itself, and may list it with its buttons or with no body at all.
        rendered = bool(message.options or message.kind != Message.Kind.TEXT)
        for row in listed:
            theirs = plain(row.body or "")
            if row.sid not in known and (theirs == ours or (rendered and (not theirs or ours in theirs))):
                return row.sid, status_of(row.status)
        return None

    def show_typing(self, message: Message) -> None:
        def show() -> None:
            with contextlib.suppress(*ERRORS):
                client().messaging.v2.typing_indicator.create(channel="whatsapp", message_id=message.sid)

        if connected() and message.sid:
            in_thread(show)


def status_of(name: str | None) -> str:
    return STATUSES.get((name or "").lower(), Status.ACCEPTED)


def listed_since(since: datetime, **addresses: str) -> Iterator[Any]:
    # A message still in Twilio's queue has no date_sent, so that filter would hide the very one we look for.
    outbound = "from_" in addresses
    bounds = {"limit": 100} if outbound else {"date_sent_after": since.astimezone(UTC), "page_size": 1000}
    for row in client().messages.stream(**addresses, **bounds):
        # The filter may work in whole days.
        if time_of(row) >= since:
            yield row


def time_of(row: Any) -> datetime:
    at: datetime = row.date_created or row.date_sent
    return at


def _send_options(message: Message) -> tuple[str | None, str]:
    try:
        sid, variables = twilio_content.content_for(message)
    except ERRORS as error:
        log.warning("options_template_not_created", error=type(error).__name__)
    else:
        try:
            return _create(message, content_sid=sid, content_variables=json.dumps(variables))
        except SendFailed as refusal:
            if not refusal.permanent or refusal.code in (twilio_errors.OPTED_OUT, twilio_errors.OUTSIDE_WINDOW):
                raise
            twilio_content.forget(sid)
    return _create(message, body=layout.numbered(message.text, message.options, Business.current()))


def _create(message: Message, **content: Any) -> tuple[str | None, str]:
    callback = f"{settings.PUBLIC_BASE_URL}{reverse('whatsapp_status')}?message={message.pk}"
    try:
        made = client().messages.create(
            to=message.address, from_=settings.TWILIO_WHATSAPP_FROM, status_callback=callback, **content
        )
    except TwilioRestException as error:
        if error.status >= 500 or error.status == 408:
            raise OutcomeUnknown from error
        retry = error.status == 429 or error.code in twilio_errors.TOO_FAST
        raise SendFailed(error.code, permanent=not retry) from error
    except ConnectTimeout as error:
        raise SendFailed(None, permanent=False) from error
    except ERRORS as error:
        raise OutcomeUnknown from error
    return made.sid, status_of(made.status)
