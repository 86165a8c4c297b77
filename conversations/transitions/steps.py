"""The small changes that transitions are made of. They are for this package alone, inside `saving`."""

import contextlib
from collections.abc import Iterator
from datetime import datetime

from django.utils import timezone

from common.text import one_line
from conversations.models import Conversation, Message

PREVIEW_LENGTH = 120
PREVIEW_WITHOUT_TEXT: dict[str, str] = {Message.Kind.LOCATION: "📍", Message.Kind.CONTACT: "👤"}


@contextlib.contextmanager
def saving(conversation: Conversation) -> Iterator[None]:
    """Writes the fields that the block changed, and no others."""
    names = [field.attname for field in Conversation._meta.concrete_fields]
    before = {name: getattr(conversation, name) for name in names}
    yield
    conversation.save(update_fields=[name for name in names if getattr(conversation, name) != before[name]])


def show_as_latest(conversation: Conversation, message: Message) -> None:
    conversation.last_message_at = timezone.now()
    conversation.preview = one_line(message.text)[:PREVIEW_LENGTH] or PREVIEW_WITHOUT_TEXT.get(message.kind, "📎")


def make_ready(conversation: Conversation) -> None:
    """One that is already ready keeps its place in the line."""
    conversation.ready_at = conversation.ready_at or timezone.now()


def start_waiting(conversation: Conversation, *, since: datetime | None = None) -> None:
    """A wait that has begun keeps its place in the line, and so does one that was deferred."""
    conversation.snoozed = False
    conversation.snoozed_until = None
    if conversation.waiting_since is None:
        conversation.waiting_since = conversation.deferred_wait or since or timezone.now()
        conversation.deferred_wait = None
        conversation.reminded_at = None
        conversation.unread = max(1, conversation.unread)


def stop_waiting(conversation: Conversation) -> None:
    if conversation.state == Conversation.State.BOT:
        conversation.assignee = None  # it was only given to them for its draft
    conversation.waiting_since = None
    conversation.reminded_at = None
    conversation.unread = 0


def owe_nothing(conversation: Conversation) -> None:
    """Ends the wait for good, so that withdrawing held text or ending a snooze does not bring it back."""
    stop_waiting(conversation)
    conversation.deferred_wait = None


def defer_waiting(conversation: Conversation) -> None:
    conversation.deferred_wait = conversation.deferred_wait or conversation.waiting_since
    stop_waiting(conversation)


def end_snooze(conversation: Conversation) -> None:
    """Whoever set a time meant to come back to the chat, so it goes to Waiting."""
    if conversation.snoozed_until:
        start_waiting(conversation)
    conversation.snoozed = False
