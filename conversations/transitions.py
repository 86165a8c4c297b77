"""Every way in which a conversation changes. docs/architecture.md has the diagram.

The caller holds the conversation's lock (Conversation.lock), and passes the instance that locking returned. A
transition keeps the state, the waiting time and the outbox in step. Where an escalation or its ticket must follow, it
announces an event.
"""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from django.contrib.auth.models import User
from django.utils import timezone

from common.text import join_filled, one_line
from conversations import options
from conversations.events import ChatHandedBack, StaffReplied
from conversations.models import Client, Conversation, Message, Reason
from conversations.models.conversation import HandoffRequest
from conversations.outbound import window
from conversations.receiving import intents, languages
from conversations.receiving.intents import Intent
from conversations.workers import wakeups

State = Conversation.State
PREVIEW_LENGTH = 120
PREVIEW_WITHOUT_TEXT: dict[str, str] = {Message.Kind.LOCATION: "📍", Message.Kind.CONTACT: "👤"}
MOST_UNANSWERED = 40


# Messages


def customer_wrote(conversation: Conversation, message: Message) -> None:
    """Opens the window, records an opt-out or opt-in, and makes the chat ready for a turn unless they are blocked."""
    has_written_before = conversation.last_inbound_at is not None
    # A recovered message may be older than ones already stored, and must not undo what they said.
    is_latest = conversation.last_inbound_at is None or message.created_at >= conversation.last_inbound_at
    intent = intents.of_message(message)
    with _saving(conversation):
        if is_latest:
            conversation.last_inbound_at = message.created_at
            conversation.address = message.address
        if message.kind == Message.Kind.TEXT and not message.info.forwarded:
            conversation.language = languages.after(message.text, so_far=conversation.language)
        # Here and not in the turn, so that it holds whoever has the chat and whatever becomes of the turn.
        if intent == Intent.OPT_OUT:
            conversation.opted_out_at = message.created_at
        elif intent == Intent.OPT_IN and is_latest:
            conversation.opted_out_at = None
        if not message.pending:
            return
        _show_as_latest(conversation, message)
        conversation.unread += 1
        _make_ready(conversation)
    if has_written_before:
        conversation.messages.held().requeue()
    if conversation.channel != Conversation.Channel.SCENARIO:
        wakeups.conversations()


def message_queued(conversation: Conversation, message: Message) -> None:
    with _saving(conversation):
        _show_as_latest(conversation, message)
    wakeups.conversations()


def opt_out(conversation: Conversation) -> None:
    """For an opt-out that the provider or the model reports, and that no fixed wording caught."""
    with _saving(conversation):
        conversation.opted_out_at = timezone.now()


# Turns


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


def turn_finished(conversation: Conversation, end: TurnEnd) -> None:
    """Frees the conversation, and makes it ready again if there is more to do."""
    with _saving(conversation):
        if end.last_reply:
            _show_as_latest(conversation, end.last_reply)
        if end.episode_ends_after is None:
            conversation.guide_versions = end.guide_versions
        else:
            conversation.episode_after = end.episode_ends_after
            conversation.guide_versions = {}
        if end.muted_until:
            conversation.muted_until = end.muted_until

        if conversation.state == State.BOT:
            conversation.unread = 0
        elif end.needs_staff_since and not conversation.waiting_since:
            conversation.waiting_since = end.needs_staff_since
            conversation.reminded_at = None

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
    with _saving(conversation):
        conversation.attempts = 1


# Calling a person


def request_handoff(conversation: Conversation, reason: Reason, tried: str) -> None:
    """For code outside a turn. It is stored with the caller's transaction, so it cannot be lost."""
    earlier = conversation.requested_handoff
    told = earlier.tried if earlier else ""
    with _saving(conversation):
        conversation.requested_handoff = HandoffRequest(
            reason, told if tried in told else join_filled("\n", [told, tried])
        )
        _make_ready(conversation)
    wakeups.conversations()


def escalate(conversation: Conversation) -> None:
    """A person is needed. The bot goes on helping until one takes the chat."""
    with _saving(conversation):
        if conversation.state == State.BOT:
            conversation.state = State.WAITING
        _start_waiting(conversation)


def staff_reminded(conversation: Conversation) -> None:
    with _saving(conversation):
        conversation.reminded_at = timezone.now()


# Staff


def take(conversation: Conversation, user: User) -> bool:
    """Whether the chat changed hands. Once this commits no send of the bot's starts: sending takes the same lock."""
    if conversation.state == State.HUMAN and conversation.assignee_id == user.pk:
        return False
    with _saving(conversation):
        conversation.state = State.HUMAN
        conversation.assignee = user
        conversation.taken_at = timezone.now()
        if conversation.messages.queued_bot_replies().cancel():
            _start_waiting(conversation)  # the answer that they were about to get is not coming
    return True


def assign(conversation: Conversation, user: User | None) -> None:
    with _saving(conversation):
        conversation.assignee = user


def staff_replied(conversation: Conversation) -> None:
    """Everything that the customer has written counts as answered, but for a tap such as Confirm: a turn acts on it."""
    pending = conversation.messages.filter(pending=True)
    taps = [message.pk for message in pending if options.choice_with_staff(message, [])]
    pending.exclude(pk__in=taps).update(pending=False)
    with _saving(conversation):
        _stop_waiting(conversation)
    StaffReplied(conversation).announce()


def request_met(conversation: Conversation, *, made_at: datetime) -> None:
    """What a person was called for is settled. The customer still waits if they have asked anything since."""
    written_since = conversation.messages.inbound().filter(created_at__gt=made_at)
    if not intents.needs_a_reply(list(written_since)):
        with _saving(conversation):
            _stop_waiting(conversation)


def staff_looked(conversation: Conversation) -> None:
    """Clears the unread count, unless another message came since it was loaded. This one needs no lock."""
    if conversation.unread:
        Conversation.objects.filter(pk=conversation.pk, unread=conversation.unread).update(unread=0)


def hand_back(conversation: Conversation, *, note: str, user: User | None) -> bool:
    """Whether the chat changed hands. The bot reads the note, and answers what was written since our last message."""
    if conversation.state == State.BOT:
        return False
    unanswered = _since_our_last_message(conversation)
    conversation.messages.create(
        direction=Message.Direction.NOTE, kind=Message.Kind.HANDBACK, author=Message.Author.STAFF, user=user, text=note
    )
    with _saving(conversation):
        conversation.state = State.BOT
        conversation.assignee = None
        conversation.muted_until = timezone.now()  # ends a flood's silence, and restarts its count
        _stop_waiting(conversation)
        if window.is_open(conversation) and intents.needs_a_reply(unanswered):
            conversation.messages.filter(pk__in=[message.pk for message in unanswered]).update(pending=True)
            _make_ready(conversation)
    conversation.messages.held().filter(author=Message.Author.BOT).requeue()
    ChatHandedBack(conversation).announce()
    wakeups.conversations()
    return True


# Two records of one person


def move_to_client(conversation: Conversation, client: Client) -> None:
    with _saving(conversation):
        conversation.client = client


def absorb(conversation: Conversation, other: Conversation) -> None:
    """Keeps either one's opt-out, and the state of whichever has gone further towards a person."""
    order = [State.BOT, State.WAITING, State.HUMAN]
    with _saving(conversation):
        conversation.opted_out_at = conversation.opted_out_at or other.opted_out_at
        if order.index(State(other.state)) > order.index(State(conversation.state)):
            conversation.state = other.state
            conversation.assignee_id = other.assignee_id
            conversation.taken_at = other.taken_at
            conversation.waiting_since = other.waiting_since


@contextlib.contextmanager
def _saving(conversation: Conversation) -> Iterator[None]:
    """Writes the fields that the block changed, and no others."""
    names = [field.attname for field in Conversation._meta.concrete_fields]
    before = {name: getattr(conversation, name) for name in names}
    yield
    conversation.save(update_fields=[name for name in names if getattr(conversation, name) != before[name]])


def _show_as_latest(conversation: Conversation, message: Message) -> None:
    conversation.last_message_at = timezone.now()
    conversation.preview = one_line(message.text)[:PREVIEW_LENGTH] or PREVIEW_WITHOUT_TEXT.get(message.kind, "📎")


def _make_ready(conversation: Conversation) -> None:
    """One that is already ready keeps its place in the line."""
    conversation.ready_at = conversation.ready_at or timezone.now()


def _start_waiting(conversation: Conversation) -> None:
    if conversation.waiting_since is None:
        conversation.waiting_since = timezone.now()
        conversation.reminded_at = None
        conversation.unread = max(1, conversation.unread)


def _stop_waiting(conversation: Conversation) -> None:
    conversation.waiting_since = None
    conversation.reminded_at = None
    conversation.unread = 0


def _since_our_last_message(conversation: Conversation) -> list[Message]:
    unanswered = []
    for message in conversation.messages.without_notes().order_by("-pk")[:MOST_UNANSWERED]:
        if not message.inbound:
            break
        unanswered.append(message)
    return unanswered
