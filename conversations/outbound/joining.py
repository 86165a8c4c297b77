"""Joins a turn's messages wherever one can hold two, because WhatsApp bills each."""

from conversations.channels.base import Limits
from conversations.models import Message
from conversations.models.details import Details
from conversations.options import COURTESY
from conversations.outbound import layout
from conversations.outbound.formatting import size

BETWEEN = "\n\n"


def joined(messages: list[Message], limits: Limits) -> list[Message]:
    """Takes unsaved messages, and keeps their order. Only plain text moves into the message beside it."""
    kept: list[Message] = []
    for message in messages:
        previous = kept[-1] if kept else None
        if previous is None or previous.author != message.author:
            kept.append(message)
            continue
        text = BETWEEN.join([previous.text, message.text]).strip()
        if _is_plain(previous) and _can_hold(message, text, limits):
            _take_in(message, previous, text)
            kept[-1] = message
        elif _is_plain(message) and _can_hold(previous, text, limits):
            _take_in(previous, message, text)
        else:
            kept.append(message)
    return kept


def _is_plain(message: Message) -> bool:
    """Whether it is only words, with no topic by which it could be found, replaced or checked before it leaves."""
    return message.kind == Message.Kind.TEXT and message.topic in ("", COURTESY) and not _has_a_button(message)


def _has_a_button(message: Message) -> bool:
    info = message.info
    return bool(message.options or info.link or info.asks_for_a_location)


def _can_hold(message: Message, text: str, limits: Limits) -> bool:
    if file := message.unsaved_attachment:
        return file.content_type in ("image/jpeg", "image/png") and size(text) <= limits.caption
    if _has_a_button(message) and not message.info.was_numbered:
        return layout.fits_body(text, limits)
    return size(text) <= limits.text


def _take_in(message: Message, plain: Message, text: str) -> None:
    message.text = text
    if _is_plain(message):
        message.topic = ""  # it is no longer only a courtesy
    else:
        aside = BETWEEN.join([message.info.aside, plain.text]).strip()
        message.details |= Details(aside=aside).stored()
