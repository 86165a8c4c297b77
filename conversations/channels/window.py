"""WhatsApp's 24 hours for free text, and the opt-out."""

from datetime import datetime, timedelta

from django.utils import timezone

from conversations.models import Conversation

LENGTH = timedelta(hours=24)
MARGIN = timedelta(minutes=10)


def closes_at(conversation: Conversation) -> datetime | None:
    return conversation.last_inbound_at + LENGTH if conversation.last_inbound_at else None


def is_open(conversation: Conversation, *, now: datetime | None = None) -> bool:
    end = closes_at(conversation)
    return end is not None and (now or timezone.now()) < end


def stays_open(conversation: Conversation) -> bool:
    """Returns whether it is open for long enough not to close while a message is in the outbox."""
    return is_open(conversation, now=timezone.now() + MARGIN)


def wants_silence(conversation: Conversation) -> bool:
    """Returns whether they opted out and have not written since. Then not even staff may write to them."""
    if conversation.opted_out_at is None:
        return False
    return conversation.last_inbound_at is None or conversation.last_inbound_at <= conversation.opted_out_at
