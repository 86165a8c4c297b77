"""What staff do to a conversation."""

from datetime import datetime

from django.contrib.auth.models import User
from django.utils import timezone

from conversations import options
from conversations.channels import window
from conversations.events import ChatHandedBack, StaffReplied
from conversations.models import Conversation, Draft, Message
from conversations.transitions import drafts, unanswered
from conversations.transitions.steps import (
    defer_waiting,
    end_snooze,
    make_ready,
    owe_nothing,
    saving,
    start_waiting,
    stop_waiting,
)
from conversations.wording import intents
from conversations.workers import wakeups

State = Conversation.State


def take(conversation: Conversation, user: User) -> bool:
    """Whether the chat changed hands. Once this commits no send of the bot's starts: sending takes the same lock."""
    if conversation.state == State.HUMAN and conversation.assignee_id == user.pk:
        return False
    with saving(conversation):
        conversation.state = State.HUMAN
        conversation.assignee = user
        conversation.taken_at = timezone.now()
        if conversation.messages.queued_bot_replies().cancel():
            start_waiting(conversation)  # the answer that they were about to get is not coming
    if draft := drafts.pending(conversation):
        drafts.end(draft, Draft.Status.TAKEN_OVER, user)
    return True


def assign(conversation: Conversation, user: User | None) -> None:
    with saving(conversation):
        conversation.assignee = user


def staff_replied(conversation: Conversation) -> None:
    """Everything that the customer has written counts as answered, but for a tap such as Confirm: a turn acts on it."""
    _mark_answered(conversation)
    with saving(conversation):
        owe_nothing(conversation)
    StaffReplied(conversation).announce()


def staff_held_a_reply(conversation: Conversation) -> None:
    """Staff can do no more for now. It is no answer until it leaves, because they may yet withdraw it."""
    with saving(conversation):
        defer_waiting(conversation)


def held_reply_withdrawn(conversation: Conversation) -> None:
    """With the last of them gone, whoever was waiting before is waiting again."""
    if conversation.messages.held_by_staff().exists() or conversation.client.blocked:
        return
    if conversation.deferred_wait or unanswered.needs_a_reply(conversation):
        with saving(conversation):
            end_snooze(conversation)
            start_waiting(conversation)


def draft_settled(conversation: Conversation) -> None:
    """If a person was called too, the customer still waits for them."""
    if conversation.state == State.BOT:
        with saving(conversation):
            stop_waiting(conversation)


def dismiss(conversation: Conversation, user: User) -> None:
    """Staff say that what the customer has written needs no answer, from them or from the bot."""
    _leave_mark(conversation, Message.Kind.DISMISSAL, user)
    with saving(conversation):
        owe_nothing(conversation)


def request_met(conversation: Conversation) -> None:
    """What a person was called for is settled. The customer still waits if anything else is unanswered."""
    if not unanswered.needs_a_reply(conversation):
        with saving(conversation):
            owe_nothing(conversation)


def snooze(conversation: Conversation, *, until: datetime | None) -> None:
    """Out of Waiting until the customer writes or that time comes. Give a time if they are waiting for a reply."""
    with saving(conversation):
        conversation.snoozed = True
        conversation.snoozed_until = until
        defer_waiting(conversation)


def wake(conversation: Conversation) -> None:
    with saving(conversation):
        end_snooze(conversation)


def staff_looked(conversation: Conversation) -> None:
    """Clears the unread count, unless another message came since it was loaded. This one needs no lock."""
    if conversation.unread:
        Conversation.objects.filter(pk=conversation.pk, unread=conversation.unread).update(unread=0)


def hand_back(conversation: Conversation, *, note: str, user: User | None) -> bool:
    """Whether the chat changed hands. The bot reads the note, and answers whatever is unanswered.

    The customer stays in Waiting if it cannot, because the window has closed, or if its answer is a draft.
    """
    if conversation.state == State.BOT:
        return False
    questions = [] if conversation.client.blocked else unanswered.messages(conversation)
    _leave_mark(conversation, Message.Kind.HANDBACK, user, note)
    with saving(conversation):
        conversation.state = State.BOT
        conversation.assignee = None
        conversation.muted_until = timezone.now()  # ends a flood's silence, and restarts its count
        conversation.snoozed = False
        conversation.snoozed_until = None
        if not drafts.pending(conversation):
            _leave_to_the_bot(conversation, questions)
    conversation.messages.held().filter(author=Message.Author.BOT).requeue()
    ChatHandedBack(conversation).announce()
    wakeups.conversations()
    return True


def client_blocked(conversation: Conversation, user: User | None) -> None:
    """Nobody owes them an answer any more."""
    if draft := drafts.pending(conversation):
        drafts.end(draft, Draft.Status.DISCARDED, user)
    conversation.messages.held_by_staff().cancel()
    hand_back(conversation, note="", user=user)
    with saving(conversation):
        owe_nothing(conversation)


def _leave_mark(conversation: Conversation, kind: str, user: User | None, text: str = "") -> None:
    conversation.messages.create(
        direction=Message.Direction.NOTE, kind=kind, author=Message.Author.STAFF, user=user, text=text
    )


def _mark_answered(conversation: Conversation) -> None:
    pending = conversation.messages.filter(pending=True)
    taps = [message.pk for message in pending if options.choice_with_staff(message, [])]
    pending.exclude(pk__in=taps).update(pending=False)


def _leave_to_the_bot(conversation: Conversation, questions: list[Message]) -> None:
    if not intents.needs_a_reply(questions):
        owe_nothing(conversation)
    elif window.is_open(conversation):
        owe_nothing(conversation)
        conversation.messages.filter(pk__in=[message.pk for message in questions]).update(pending=True)
        make_ready(conversation)
    elif not conversation.messages.held_by_staff().exists():
        start_waiting(conversation, since=questions[0].created_at)
