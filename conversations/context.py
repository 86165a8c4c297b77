"""What a tool is given when it runs for a customer."""

import uuid
from dataclasses import dataclass, field, replace
from datetime import datetime

from conversations.models import Business, Client, Conversation, Message, Turn
from conversations.models.turns import RecordedCheck
from skills_app.models import Write
from skills_app.notes import Note
from skills_app.shared_reads import shared
from skills_app.tools import ErrorType, Mode, Staged, ToolContext, ToolError, Topic

current_business = shared(Business.current)  # for a hook that gets no `ctx`. It must not be changed.
# Kinds of topic. The customer must hear at once that a person was called, or that they will get no more messages.
HANDOFF_NOTICE = "handoff"
OPT_OUT_NOTICE = "opt_out"
NEVER_WAIT = (HANDOFF_NOTICE, OPT_OUT_NOTICE)

_EPISODE_ENDS_AFTER = Note[int]("episode_after")
_MUTED_UNTIL = Note[str]("muted_until")
_TOLD_DIRECTLY = Note[bool]("spoken")
_HANDOFF_ANNOUNCED = Note[bool]("handoff_announced")
_HANDOFF_LEAD = Note[str]("handoff_lead")


@dataclass(kw_only=True)
class TurnContext(ToolContext):
    conversation: Conversation
    business: Business
    earlier: list[Message] = field(default_factory=list)  # the episode before this turn
    earlier_turns: list[Turn] = field(default_factory=list)  # the latest of that episode, newest first
    pending: list[Message] = field(default_factory=list)  # what this turn answers
    writes: list[Write] = field(default_factory=list)  # made by earlier runs of this turn
    last_message_id: int = 0  # the newest message of any kind when the turn began
    lease: uuid.UUID | None = None
    handoff_about: str = ""  # see handoffs.hand_off
    checks: list[RecordedCheck] = field(default_factory=list)  # this turn's calls to the checker
    served: list[int] = field(default_factory=list)  # the ids of pending taps that need nothing more from anybody

    @property
    def client(self) -> Client:
        return self.conversation.client

    def lock(self) -> Conversation:
        """The conversation as it is now, held until the tool returns. Call it before changing anything."""
        conversation = Conversation.lock(self.conversation.pk)
        if conversation.lease != self.lease:
            raise ToolError(ErrorType.NOT_ALLOWED, "Another worker has taken over this conversation.")
        may_run_beside_a_person = self.mode in (Mode.TAP_WITH_STAFF, Mode.SILENT_HANDOFF)
        if conversation.state == Conversation.State.HUMAN and not may_run_beside_a_person:
            raise ToolError(ErrorType.NOT_ALLOWED, "A person has taken this conversation. Do nothing more.")
        return conversation

    def fence(self) -> None:
        self.lock()

    def stage(self, message: Staged) -> None:
        if self.mode == Mode.TAP_WITH_STAFF:
            message = replace(message, with_staff=True)
        if self.mode == Mode.MODEL and message.about.kind not in NEVER_WAIT:
            message = replace(message, needs_approval=True)
        super().stage(message)

    def say(self, key: str, **values: object) -> None:
        """Stages a fixed reply."""
        self.stage(Staged(self.business.say(key, **values)))

    def offers(self, skill: str) -> bool:
        """Whether that skill is switched on."""
        return skill in self.guides

    def mark_spoken(self) -> None:
        """For a tool that put news in the outbox itself. The turn then owes the customer no reply."""
        _TOLD_DIRECTLY.leave(self, True)

    @property
    def has_spoken(self) -> bool:
        """Whether the customer will hear something: a staged message, or news that a tool put in the outbox."""
        return bool(self.effects.staged or _TOLD_DIRECTLY.read(self))

    def end_episode(self, *, after: int | None = None) -> None:
        """Once this turn commits, the model no longer sees the messages up to this id: by default, all so far."""
        _EPISODE_ENDS_AFTER.leave(self, self.last_message_id if after is None else after)

    @property
    def episode_ends_after(self) -> int | None:
        return _EPISODE_ENDS_AFTER.read(self)

    def mute(self, *, until: datetime) -> None:
        """Once this turn commits, the bot says nothing more until then, or until staff hand the chat back."""
        _MUTED_UNTIL.leave(self, until.isoformat())

    @property
    def muted_until(self) -> datetime | None:
        moment = _MUTED_UNTIL.read(self)
        return datetime.fromisoformat(moment) if moment else None

    @property
    def hands_off_silently(self) -> bool:
        """Whether a handoff must tell the customer nothing. A notice would talk over a person who has the chat."""
        is_beside_a_person = self.mode == Mode.TAP_WITH_STAFF and self.conversation.state == Conversation.State.HUMAN
        return self.mode == Mode.SILENT_HANDOFF or is_beside_a_person

    def announce_handoff(self, text: str, *, ticket_ref: int) -> None:
        """Stages the notice that a person was called. It is sent even if the turn runs again."""
        _HANDOFF_ANNOUNCED.leave(self, True)
        self.stage(Staged(text, topic=Topic(HANDOFF_NOTICE, ticket_ref), durable=True))

    def repeat_handoff(self, text: str, *, ticket_ref: int) -> None:
        """Stages a reminder that a person was already called, unless this very turn is telling them so."""
        if not _HANDOFF_ANNOUNCED.read(self):
            self.stage(Staged(text, topic=Topic(HANDOFF_NOTICE, ticket_ref)))

    @property
    def handoff_notice(self) -> Staged | None:
        return next((message for message in self.effects.staged if message.about.kind == HANDOFF_NOTICE), None)

    def lead_handoff_with(self, text: str) -> None:
        """Words to go above the handoff notice when the model writes none."""
        _HANDOFF_LEAD.leave(self, text)

    @property
    def handoff_lead(self) -> str:
        return _HANDOFF_LEAD.read(self) or ""


def scope_of(conversation_id: int) -> str:
    return f"conversation:{conversation_id}"


def draft_scope_of(conversation_id: int) -> str:
    """Where a turn's writes are kept while its reply is a draft."""
    return f"{scope_of(conversation_id)}:draft"
