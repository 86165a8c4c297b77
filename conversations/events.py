"""What this app announces. A conversation in an event is locked."""

from dataclasses import dataclass
from datetime import datetime

from common.events import Event
from conversations.models import Client, Conversation


@dataclass(frozen=True)
class StaffReplied(Event):
    conversation: Conversation


@dataclass(frozen=True)
class ChatHandedBack(Event):
    conversation: Conversation


@dataclass(frozen=True)
class ErasingConversation(Event):
    """Its client is about to be deleted. For copies of their data that the deletion would not cascade to."""

    conversation: Conversation


@dataclass(frozen=True)
class MergingClients(Event):
    """They are one person. What hung from `client`'s conversation has been moved, and `client` is deleted next."""

    client: Client
    into: Client


@dataclass(frozen=True)
class RetentionApplied(Event):
    """Customers' words from before this moment must not be kept."""

    before: datetime
