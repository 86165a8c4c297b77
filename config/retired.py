"""What earlier releases offered and the product no longer uses. Only common/old_names.py leads here."""

from typing import Any

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.dispatch import Signal

from common.events import receives
from conversations import options
from conversations.events import RetentionApplied
from conversations.models import Business, Conversation, Message, Ticket

expired = Signal()  # with `before`


@receives(RetentionApplied)
def _send_expired(event: RetentionApplied) -> None:
    expired.send(sender=Business, before=event.before)


def open_tickets(conversation: Conversation) -> QuerySet[Ticket]:
    return conversation.tickets.open()


def visible_to(user: User) -> QuerySet[Conversation]:
    return Conversation.objects.visible_to(user)


def latest_messages(conversation: Conversation, count: int = 30) -> tuple[list[Message], bool]:
    return conversation.messages.last_page(count)


def resolve_option(message: Message, earlier: list[Message], *, episode_after: int) -> dict[str, Any] | None:
    choice = options.choice_in(message, earlier, episode_after=episode_after)
    return choice.stored() if choice else None
