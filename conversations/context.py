"""What a tool is given when it runs for a customer."""

import uuid
from dataclasses import dataclass, field

from conversations.models import Business, Client, Conversation, Message
from skills_app.models import Write
from skills_app.tools import ErrorType, Staged, ToolContext, ToolError


@dataclass(kw_only=True)
class TurnContext(ToolContext):
    conversation: Conversation
    business: Business
    earlier: list[Message] = field(default_factory=list)  # the episode before this turn
    pending: list[Message] = field(default_factory=list)  # what this turn answers
    writes: list[Write] = field(default_factory=list)  # made by earlier runs of this turn
    last_message_id: int = 0
    lease: uuid.UUID | None = None
    for_staff: bool = False  # it calls staff and says nothing, so it may run in a chat that a person has

    @property
    def client(self) -> Client:
        return self.conversation.client

    def lock(self) -> Conversation:
        """The conversation as it is now, held until the tool returns. Call it before changing anything."""
        conversation = Conversation.lock(self.conversation.pk)
        if conversation.lease != self.lease:
            raise ToolError(ErrorType.NOT_ALLOWED, "Another worker has taken over this conversation.")
        if conversation.state == Conversation.State.HUMAN and not self.for_staff:
            raise ToolError(ErrorType.NOT_ALLOWED, "A person has taken this conversation. Do nothing more.")
        return conversation

    def fence(self) -> None:
        self.lock()

    def say(self, key: str, **values: object) -> None:
        """Stages a fixed reply."""
        self.stage(Staged(self.business.say(key, **values)))

    @property
    def has_spoken(self) -> bool:
        """Whether the customer will hear something: a staged message, or news that a tool put in the outbox."""
        return bool(self.effects.staged or self.effects.notes.get("spoken"))

    def offers(self, skill: str) -> bool:
        return skill in self.guides


def scope_of(conversation_id: int) -> str:
    return f"conversation:{conversation_id}"
