"""Sends through Twilio."""

import contextlib
import json
from collections.abc import Callable
from http import HTTPStatus
from typing import Any

import structlog
from django.conf import settings
from django.urls import reverse
from requests import ReadTimeout
from twilio.base.exceptions import TwilioRestException

from common import credentials
from conversations.channels.base import FailureReason, OutcomeUnknown, Receipt, SendFailed, SendFailure
from conversations.models import Business, Message
from conversations.outbound import layout
from conversations.sending import files
from skills_app.waiting import in_thread
from whatsapp import http
from whatsapp.twilio import buttons, errors
from whatsapp.twilio.client import ERRORS, client, connected
from whatsapp.twilio.setup import RETRY_OVERRIDE
from whatsapp.twilio.statuses import receipt_for

TIMEOUTS = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.GATEWAY_TIMEOUT)
LastCheck = Callable[[], None]
log = structlog.get_logger()


def send(message: Message, last_check: LastCheck) -> Receipt:
    if not connected():  # unlike an outage, waiting would not help
        raise SendFailed(SendFailure(FailureReason.REFUSED, errors.BAD_CREDENTIALS))
    if message.info.has_buttons and (receipt := _send_with_buttons(message, last_check)):
        return receipt
    return _create(message, last_check, _content(message))


def show_typing(message: Message) -> None:
    def show() -> None:
        with contextlib.suppress(*ERRORS):
            client().messaging.v2.typing_indicator.create(channel="whatsapp", message_id=message.sid)

    if connected() and message.sid:
        in_thread(show)


def _content(message: Message) -> dict[str, Any]:
    info = message.info
    if info.template:
        return {"content_sid": info.template.sid, "content_variables": json.dumps(info.template.variables)}
    if message.kind == Message.Kind.MEDIA:
        caption = {"body": message.text} if message.text else {}
        return {"media_url": [files.public_url(message.attachments.get())], **caption}
    if info.fell_back_to_numbers:
        business = Business.current().speaking(message.conversation.language)
        return {"body": layout.numbered(message.text, message.options, business)}
    return {"body": message.text}


def _send_with_buttons(message: Message, last_check: LastCheck) -> Receipt | None:
    """Sends a message with its buttons or its list.

    If Twilio refuses those, this marks the message to go as numbered text and returns None.
    """
    try:
        sid, variables = buttons.content_for(message)
    except ERRORS as error:
        log.warning("options_template_not_created", error=type(error).__name__)
    else:
        try:
            return _create(message, last_check, {"content_sid": sid, "content_variables": json.dumps(variables)})
        except SendFailed as error:
            if error.failure.reason != FailureReason.REFUSED:
                raise
            buttons.forget(sid)
    last_check()  # or this could mark a message that another worker has sent with its buttons
    message.mark_fell_back_to_numbers()
    return None


def _create(message: Message, last_check: LastCheck, content: dict[str, Any]) -> Receipt:
    # With our own id, because a callback may arrive before this call's answer gives us Twilio's.
    callback = f"{settings.PUBLIC_BASE_URL}{reverse('whatsapp_status')}?message={message.pk}{RETRY_OVERRIDE}"
    last_check()
    try:
        made = client().messages.create(
            to=message.address, from_=credentials.get("TWILIO_WHATSAPP_FROM"), status_callback=callback, **content
        )
    except TwilioRestException as error:
        if error.status >= HTTPStatus.INTERNAL_SERVER_ERROR or error.status in TIMEOUTS:
            raise OutcomeUnknown(errors.cause_of(error), may_still_arrive=error.status in TIMEOUTS) from error
        raise SendFailed(errors.failure_for(error.code, http_status=error.status)) from error
    except ERRORS as error:
        if http.never_connected(error):
            raise SendFailed(SendFailure(FailureReason.UNAVAILABLE)) from error
        raise OutcomeUnknown(errors.cause_of(error), may_still_arrive=isinstance(error, ReadTimeout)) from error
    return receipt_for(made)
