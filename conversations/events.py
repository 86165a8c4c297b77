"""What this app announces. A conversation in an event is locked."""

from dataclasses import dataclass
from datetime import datetime

from common.events import Event
from conversations.models import Conversation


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
class RetentionApplied(Event):
    """Customers' words from before this moment must not be kept."""

    before: datetime
