"""Sends through Twilio, and looks in its list for a send whose answer was lost."""

import contextlib
import json
from datetime import timedelta
from http import HTTPStatus
from typing import Any

import structlog
from django.conf import settings
from django.urls import reverse
from requests import ConnectTimeout
from twilio.base.exceptions import TwilioRestException

from common.text import plain
from conversations.channels.base import Failure, FailureReason, OutcomeUnknown, Receipt, SendFailed
from conversations.channels.twilio import buttons, errors
from conversations.channels.twilio.client import ERRORS, client, connected, time_of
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
    "failed": Status.FAILED,
    "undelivered": Status.FAILED,
    "canceled": Status.FAILED,
}
CLOCK_SKEW = timedelta(seconds=60)
LATEST_LISTED = 100
log = structlog.get_logger()


def send(message: Message) -> Receipt:
    if not connected():
        raise SendFailed(errors.failure_for(errors.BAD_CREDENTIALS))
    info = message.info
    if info.template:
        return _create(message, content_sid=info.template.sid, content_variables=json.dumps(info.template.variables))
    if message.kind == Message.Kind.MEDIA:
        caption = {"body": message.text} if message.text else {}
        return _create(message, media_url=[files.public_url(message.attachments.get())], **caption)
    if info.layout in (Layout.BUTTONS, Layout.LIST):
        return _send_with_buttons(message) or _send_numbered(message)
    return _create(message, body=message.text)


def find(message: Message) -> Receipt | None:
    """Twilio has no idempotency key, so ours is the recent one with the same text that we have no record of."""
    assert message.attempted_at
    try:
        # Not by date: a message still in Twilio's queue has none, so that filter would hide the very one we want.
        latest = client().messages.list(to=message.address, from_=settings.TWILIO_WHATSAPP_FROM, limit=LATEST_LISTED)
    except ERRORS as error:
        raise OutcomeUnknown from error
    recent = [listed for listed in latest if time_of(listed) >= message.attempted_at - CLOCK_SKEW]
    known = set(Message.objects.filter(sid__in=[listed.sid for listed in recent]).values_list("sid", flat=True))
    for listed in recent:
        if listed.sid not in known and _has_same_text(message, listed.body or ""):
            return Receipt(listed.sid, status_of(listed.status))
    return None


def show_typing(message: Message) -> None:
    def show() -> None:
        with contextlib.suppress(*ERRORS):
            client().messaging.v2.typing_indicator.create(channel="whatsapp", message_id=message.sid)

    if connected() and message.sid:
        in_thread(show)


def status_of(name: str | None) -> str:
    return STATUSES.get((name or "").lower(), Status.ACCEPTED)


def _has_same_text(message: Message, listed_body: str) -> bool:
    ours, theirs = plain(message.text), plain(listed_body)
    if message.options or message.kind != Message.Kind.TEXT:
        # Twilio renders a template itself, and may list it with its buttons or with no body at all.
        return not theirs or ours in theirs
    return ours == theirs


def _send_with_buttons(message: Message) -> Receipt | None:
    """None when the buttons are the problem, so that the same options can still go as text."""
    try:
        sid, variables = buttons.content_for(message)
    except ERRORS as error:
        log.warning("options_template_not_created", error=type(error).__name__)
        return None
    try:
        return _create(message, content_sid=sid, content_variables=json.dumps(variables))
    except SendFailed as error:
        if error.failure.reason != FailureReason.REFUSED:
            raise
        buttons.forget(sid)
        return None


def _send_numbered(message: Message) -> Receipt:
    message.mark_fell_back_to_numbers()
    business = Business.current().speaking(message.conversation.language)
    return _create(message, body=layout.numbered(message.text, message.options, business))


def _create(message: Message, **content: Any) -> Receipt:
    # With our own id, because a callback may arrive before this call's answer gives us Twilio's.
    callback = f"{settings.PUBLIC_BASE_URL}{reverse('whatsapp_status')}?message={message.pk}"
    try:
        made = client().messages.create(
            to=message.address, from_=settings.TWILIO_WHATSAPP_FROM, status_callback=callback, **content
        )
    except TwilioRestException as error:
        if error.status >= HTTPStatus.INTERNAL_SERVER_ERROR or error.status == HTTPStatus.REQUEST_TIMEOUT:
            raise OutcomeUnknown from error
        raise SendFailed(errors.failure_for(error.code, http_status=error.status)) from error
    except ConnectTimeout as error:
        raise SendFailed(Failure(FailureReason.TRY_LATER)) from error
    except ERRORS as error:
        raise OutcomeUnknown from error
    return Receipt(made.sid, status_of(made.status))
