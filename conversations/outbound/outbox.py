"""Puts messages in the outbox, the only way out. The caller holds the conversation's lock; sending.py sends."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.utils import timezone

from common.text import clean, one_line
from conversations import channels, hot_path
from conversations.models import Business, Conversation, Message
from conversations.models.details import Details, Layout
from conversations.options import Option
from conversations.outbound import formatting, layout
from conversations.workers import wakeups

Author, Status = Message.Author, Message.Status


def rows(
    conversation: Conversation, text: str, *, business: Business, offered: Sequence[Option] = (), **fields: Any
) -> list[Message]:
    """The unsaved messages that carry `text`, with the options under the last."""
    text = clean(text).strip()
    options: list[Option] = [{**option, "title": one_line(clean(option["title"]))} for option in offered]
    limits = channels.of(conversation).limits
    shown_as = layout.layout_for(options, limits) if options else None
    if shown_as == Layout.NUMBERED:
        text = layout.numbered(text, options, business)
    texts = formatting.pieces(text, limits.text)
    if shown_as in (Layout.BUTTONS, Layout.LIST) and not (text and layout.fits_body(text, limits)):
        texts.append(business.say("pick_one"))  # the text goes whole, ahead of its buttons
    fields = {"status": Status.QUEUED, **fields}
    messages = [Message(conversation=conversation, direction=Message.Direction.OUT, text=p, **fields) for p in texts]
    if shown_as:
        messages[-1].options = options
        messages[-1].details = Details(layout=shown_as).stored()
    return messages


def put(conversation: Conversation, messages: list[Message]) -> list[Message]:
    Message.objects.bulk_create(messages)
    conversation.set(**as_latest(messages[-1]))
    wakeups.conversations()
    return messages


@transaction.atomic
def notify(conversation_id: int, text: str, *, topic: str, author: str = Author.SYSTEM) -> None:
    """News that the customer did not just ask for. It waits for the window, and replaces held news on its topic."""
    conversation = Conversation.lock(conversation_id)
    conversation.messages.filter(status=Status.HELD, topic=topic).update(status=Status.CANCELLED)
    put(
        conversation, rows(conversation, text, business=Business.current(), author=author, topic=topic, unprompted=True)
    )


def release_held(conversation: Conversation) -> None:
    """The rules are checked again as each one is sent."""
    hot_path.update(Message, {"status": Status.QUEUED}, "conversation_id = %s AND status = 'held'", conversation.pk)


def cancel_bot_replies(conversation: Conversation) -> None:
    conversation.messages.filter(status=Status.QUEUED, author=Author.BOT, unprompted=False).update(
        status=Status.CANCELLED
    )


def as_latest(message: Message) -> dict[str, Any]:
    """The conversation's fields that show its latest message."""
    preview = " ".join(message.text.split())[:120] or {"location": "📍", "contact": "👤"}.get(message.kind, "📎")
    return {"last_message_at": timezone.now(), "preview": preview}
