"""Sends through Meta."""

import contextlib
import re
from collections.abc import Callable
from http import HTTPStatus

from requests import ReadTimeout

from common.text import one_line
from conversations.channels.base import (
    FailureReason,
    Limits,
    OutcomeUnknown,
    Receipt,
    SendFailed,
    SendFailure,
)
from conversations.models import Attachment, Business, Message
from conversations.models.details import Layout
from conversations.outbound import layout
from conversations.outbound.formatting import size
from skills_app.tools import Json
from skills_app.waiting import in_thread
from whatsapp import http
from whatsapp.meta import client, errors, media, setup, templates

LIMITS = Limits(text=4096, options_lines=1024)
CALLBACK_PREFIX = "mostrador:"  # and our id for the message. Its statuses bring this back.
LONGEST_LABEL = 20
# Anything else goes as a document.
SHOWN_AS = {
    **dict.fromkeys(("image/jpeg", "image/png"), "image"),
    **dict.fromkeys(("audio/ogg", "audio/mpeg", "audio/mp4", "audio/aac", "audio/amr"), "audio"),
    **dict.fromkeys(("video/mp4", "video/3gpp"), "video"),
}
MOBILE_DIGIT = re.compile(r"^(?:(\+54)9|(\+52)1)")  # Argentina's 9 and Mexico's 1
LastCheck = Callable[[], None]


def send(message: Message, last_check: LastCheck) -> Receipt:
    """If Meta refuses a message's buttons, it goes as plain text."""
    if interactive := _interactive(message):
        try:
            return _post(message, last_check, "interactive", interactive)
        except SendFailed as error:
            if error.failure.code not in errors.BAD_CONTENT:
                raise
        last_check()  # or this could mark a message that another worker has sent with its buttons
        message.mark_fell_back_to_numbers()
    if filled := message.info.template:
        return _post(message, last_check, "template", templates.for_sending(filled))
    if message.kind == Message.Kind.MEDIA:
        return _post(message, last_check, *_file(message))
    is_numbered_here = message.options and message.info.fell_back_to_numbers
    text = layout.numbered(message.text, message.options, _business(message)) if is_numbered_here else message.text
    return _post(message, last_check, "text", {"body": text})


def show_typing(message: Message) -> None:
    """It also marks the message, and those before it, as read."""
    receipt = {"messaging_product": "whatsapp", "status": "read", "message_id": message.sid}

    def show() -> None:
        with contextlib.suppress(client.CallFailed):
            client.call("POST", f"{client.number()}/messages", json=receipt | {"typing_indicator": {"type": "text"}})

    if message.sid:
        in_thread(show)


def _interactive(message: Message) -> Json | None:
    """Returns the message with its buttons or its list, or None if it has none or they do not fit."""
    info = message.info
    if info.was_numbered or not layout.fits_body(message.text, LIMITS):
        return None
    body = {"text": message.text}
    choices = [{"id": option["id"], "title": option["title"]} for option in message.options]
    if info.asks_for_a_location:
        return {"type": "location_request_message", "body": body, "action": {"name": "send_location"}}
    if info.layout == Layout.BUTTONS:
        buttons = [{"type": "reply", "reply": choice} for choice in choices]
        return {"type": "button", "body": body, "action": {"buttons": buttons}}
    if info.layout == Layout.LIST:
        action = {"button": _label(_business(message).say("list_button")), "sections": [{"rows": choices}]}
        return {"type": "list", "body": body, "action": action}
    if info.link and info.link.url in message.text:
        button = {"display_text": _label(info.link.label), "url": info.link.url}
        body = {"text": message.text.replace(info.link.url, "").strip() or info.link.label}
        return {"type": "cta_url", "body": body, "action": {"name": "cta_url", "parameters": button}}
    return None


def _label(text: str) -> str:
    label = one_line(text)[:LONGEST_LABEL]
    while size(label) > LONGEST_LABEL:
        label = label[:-1]
    return label


def _business(message: Message) -> Business:
    return Business.current().speaking(message.conversation.language)


def _file(message: Message) -> tuple[str, Json]:
    """Returns the type and the content of a message with a file, which this uploads."""
    attachment = message.attachments.get()
    kind = SHOWN_AS.get(attachment.content_type, "document")
    is_elsewhere = attachment.status == Attachment.Status.LINKED
    content = {"link": attachment.url} if is_elsewhere else {"id": _upload(attachment)}
    if kind == "document":
        content["filename"] = attachment.name
    if message.text and kind != "audio":
        content["caption"] = message.text
    return kind, content


def _upload(attachment: Attachment) -> str:
    """Whatever goes wrong here, the message has not left."""
    try:
        return media.upload(attachment)
    except client.Refused as refusal:
        raise SendFailed(_failure(refusal)) from refusal
    except client.NoAnswer as error:
        raise SendFailed(SendFailure(FailureReason.TRY_LATER, errors.UPLOAD_FAILED)) from error
    except OSError as error:
        raise SendFailed(SendFailure(FailureReason.REFUSED, errors.UPLOAD_FAILED)) from error


def _post(message: Message, last_check: LastCheck, kind: str, content: Json) -> Receipt:
    """Meta's test number knows an Argentine or a Mexican phone only without its mobile digit, so that is tried next."""
    customer = message.address.removeprefix("whatsapp:")
    request = {
        "messaging_product": "whatsapp",
        "to" if customer.startswith("+") else "recipient": customer,
        "type": kind,
        kind: content,
        "biz_opaque_callback_data": f"{CALLBACK_PREFIX}{message.pk}",
    }
    try:
        return _request(request, last_check)
    except SendFailed as error:
        if error.failure.code != errors.NOT_A_TEST_RECIPIENT or not MOBILE_DIGIT.match(customer):
            raise
    return _request(request | {"to": MOBILE_DIGIT.sub(r"\1\2", customer)}, last_check)


def _request(request: Json, last_check: LastCheck) -> Receipt:
    last_check()
    try:
        answer = client.call("POST", f"{client.number()}/messages", json=request)
        return Receipt(str(answer["messages"][0]["id"]), Message.Status.ACCEPTED)
    except client.Refused as refusal:
        says_it_did_not_leave = refusal.error.code in errors.REASONS
        if refusal.status >= HTTPStatus.INTERNAL_SERVER_ERROR and not says_it_did_not_leave:
            raise OutcomeUnknown(str(refusal)) from refusal
        setup.note_if_about_the_account(refusal.error.code)
        raise SendFailed(_failure(refusal)) from refusal
    except client.NoAnswer as error:
        if error.__cause__ and http.never_connected(error.__cause__):
            raise SendFailed(SendFailure(FailureReason.UNAVAILABLE)) from error
        raise OutcomeUnknown(str(error), may_still_arrive=isinstance(error.__cause__, ReadTimeout)) from error
    except (LookupError, TypeError) as error:
        raise OutcomeUnknown("an answer with no id") from error


def _failure(refusal: client.Refused) -> SendFailure:
    is_transient = refusal.error.is_transient or refusal.status == HTTPStatus.TOO_MANY_REQUESTS
    return errors.failure_for(refusal.error.code, is_transient=is_transient)
