"""The end of a turn, and calling a person."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Max
from django.utils import timezone

from common.text import join_filled
from conversations.models import Conversation, Message, Reason
from conversations.models.conversation import HandoffRequest
from conversations.transitions.steps import make_ready, saving, show_as_latest, start_waiting, stop_waiting
from conversations.workers import wakeups

State = Conversation.State


@dataclass(frozen=True)
class TurnEnd:
    """What a committed turn leaves on its conversation."""

    last_reply: Message | None
    guide_versions: dict[str, int]
    episode_ends_after: int | None
    muted_until: datetime | None
    needs_staff_since: datetime | None  # when the first of its messages came, if they ask for an answer
    handoff_made: HandoffRequest | None  # the one that was requested when it began
    more_pending: bool  # the customer wrote again meanwhile
    drafted_since: datetime | None = None  # when the first of its messages came, if its reply waits for approval
    agent_answered: bool = False  # it read the whole episode, and its reply is on its way


def turn_finished(conversation: Conversation, end: TurnEnd) -> None:
    """Frees the conversation, and makes it ready again if there is more to do."""
    with saving(conversation):
        if end.last_reply:
            show_as_latest(conversation, end.last_reply)
        if end.episode_ends_after is None:
            conversation.guide_versions = end.guide_versions
        else:
            conversation.episode_after = end.episode_ends_after
            conversation.guide_versions = {}
        if end.muted_until:
            conversation.muted_until = end.muted_until

        if end.drafted_since or end.needs_staff_since:
            start_waiting(conversation, since=end.drafted_since or end.needs_staff_since)
        elif conversation.state == State.BOT and (end.agent_answered or not conversation.waiting_since):
            stop_waiting(conversation)

        handoff_requested_meanwhile = conversation.requested_handoff != end.handoff_made
        if not handoff_requested_meanwhile:
            conversation.requested_handoff = None
        more_to_do = end.more_pending or handoff_requested_meanwhile
        conversation.ready_at = timezone.now() if more_to_do else None
        conversation.lease = None
        conversation.lease_until = None
        conversation.attempts = 0
    if more_to_do:
        wakeups.conversations()


def turn_overtaken(conversation: Conversation) -> None:
    """The same worker starts again. The turn did not crash, so the count of attempts begins anew."""
    with saving(conversation):
        conversation.attempts = 1


def request_handoff(conversation: Conversation, reason: Reason, tried: str) -> None:
    """For code outside a turn. It is stored with the caller's transaction, so it cannot be lost."""
    earlier = conversation.requested_handoff
    told = earlier.tried if earlier else ""
    with saving(conversation):
        conversation.requested_handoff = HandoffRequest(
            reason, told if tried in told else join_filled("\n", [told, tried])
        )
        make_ready(conversation)
    wakeups.conversations()


def escalate(conversation: Conversation) -> None:
    """A person is needed. The bot goes on helping until one takes the chat."""
    with saving(conversation):
        if conversation.state == State.BOT:
            conversation.state = State.WAITING
        start_waiting(conversation)


def staff_reminded(conversation: Conversation) -> None:
    with saving(conversation):
        conversation.reminded_at = timezone.now()


def end_episode(conversation: Conversation) -> None:
    """The model no longer sees the messages so far."""
    with saving(conversation):
        conversation.episode_after = conversation.messages.aggregate(last=Max("pk", default=0))["last"]
