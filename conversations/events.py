"""What this app announces. A conversation in an event is locked."""

from dataclasses import dataclass
from datetime import datetime

from common.events import AppEvent
from conversations.models import Client, Conversation, Draft, Message, Ticket, TicketNote


@dataclass(frozen=True)
class StaffReplied(AppEvent):
    """Their reply has entered the outbox. For held text, this is when it is released."""

    conversation: Conversation


@dataclass(frozen=True)
class StaffReplyMoved(AppEvent):
    """The provider has taken a message of staff's, or it has failed. A failure may come after it was taken."""

    conversation: Conversation
    message: Message


@dataclass(frozen=True)
class ChatHandedBack(AppEvent):
    conversation: Conversation


@dataclass(frozen=True)
class DraftDropped(AppEvent):
    """None of its messages will be sent, and no turn will stage them again."""

    draft: Draft


@dataclass(frozen=True)
class StoppedByALimit(AppEvent):
    """The message did not leave, because of WhatsApp's limit or the provider's cap, and will not be tried again."""

    conversation: Conversation
    message: Message


@dataclass(frozen=True)
class TicketRaised(AppEvent):
    """The bot opened it, or opened it again, and called nobody into the chat."""

    ticket: Ticket
    note: str = ""  # what the customer added, if it had been closed


@dataclass(frozen=True)
class TicketEntered(AppEvent):
    """Staff or another system opened it."""

    ticket: Ticket


@dataclass(frozen=True)
class TicketChanged(AppEvent):
    """Its status or another of its fields, by whoever it was."""

    ticket: Ticket
    has_just_closed: bool


@dataclass(frozen=True)
class TicketNoted(AppEvent):
    note: TicketNote


@dataclass(frozen=True)
class TicketClosed(AppEvent):
    """By staff or by the customer. A handoff's ticket that closes with its escalation is not announced."""

    ticket: Ticket
    conversation: Conversation


@dataclass(frozen=True)
class MergingConversations(AppEvent):
    """Staff are about to join them. Of anything that a conversation may have only one of, end the first one's."""

    conversation: Conversation
    into: Conversation


@dataclass(frozen=True)
class ErasingConversation(AppEvent):
    """Its client is about to be deleted. For copies of their data that the deletion would not cascade to."""

    conversation: Conversation


@dataclass(frozen=True)
class MergingClients(AppEvent):
    """They are one person. What hung from `client`'s conversation has been moved, and `client` is deleted next."""

    client: Client
    into: Client


@dataclass(frozen=True)
class RetentionApplied(AppEvent):
    """Customers' words from before this moment must not be kept."""

    before: datetime
