"""Two records of one person."""

from datetime import datetime

from conversations.models import Client, Conversation
from conversations.transitions.steps import end_snooze, saving

State = Conversation.State


def move_to_client(conversation: Conversation, client: Client) -> None:
    with saving(conversation):
        conversation.client = client


def absorb(conversation: Conversation, other: Conversation) -> None:
    """Keeps either one's opt-out, the longer wait, the state of whichever has gone further towards a person, and the
    address and the window of whichever the customer wrote to last."""
    order = [State.BOT, State.WAITING, State.HUMAN]
    with saving(other):
        end_snooze(other)
    with saving(conversation):
        end_snooze(conversation)
        conversation.opted_out_at = conversation.opted_out_at or other.opted_out_at
        conversation.waiting_since = _earliest(conversation.waiting_since, other.waiting_since)
        conversation.deferred_wait = _earliest(conversation.deferred_wait, other.deferred_wait)
        conversation.unread += other.unread
        if order.index(State(other.state)) > order.index(State(conversation.state)):
            conversation.state = other.state
            conversation.assignee_id = other.assignee_id
            conversation.taken_at = other.taken_at
        ours, theirs = conversation.last_inbound_at, other.last_inbound_at
        if theirs and (ours is None or ours < theirs):
            for name in ("last_inbound_at", "address", "language", "last_message_at", "preview"):
                setattr(conversation, name, getattr(other, name))
        conversation.episode_after = max(conversation.episode_after, other.episode_after)


def _earliest(*moments: datetime | None) -> datetime | None:
    return min((moment for moment in moments if moment), default=None)
