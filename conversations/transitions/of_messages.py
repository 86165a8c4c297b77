"""What a message, theirs or ours, does to its conversation."""

from datetime import datetime, timedelta

from django.utils import timezone

from conversations.events import StaffReplied
from conversations.models import Consent, Conversation, Message
from conversations.transitions import consents, drafts
from conversations.transitions.of_staff import take
from conversations.transitions.steps import end_snooze, make_ready, saving, show_as_latest
from conversations.wording import intents, languages
from conversations.wording.intents import Intent
from conversations.workers import wakeups

State = Conversation.State


def customer_wrote(conversation: Conversation, message: Message) -> None:
    """Opens the window, and records an opt-out, an opt-in or a refusal of offers. Unless they are blocked, it also
    ends a snooze, replaces a draft, releases what was held and makes the chat ready for a turn."""
    has_written_before = conversation.last_inbound_at is not None
    is_latest = _is_not_older(message, conversation.last_inbound_at)
    intent = intents.of_message(message)
    with saving(conversation):
        if is_latest:
            conversation.last_inbound_at = message.created_at
            conversation.address = message.address
        if conversation.opted_out_at and conversation.opted_out_at > timezone.now():  # the clock was set back since
            conversation.opted_out_at = message.created_at - timedelta(seconds=1)
        if message.kind == Message.Kind.TEXT and not message.info.forwarded:
            conversation.language = languages.after(message.text, so_far=conversation.language)
        # Here and not in the turn, so that it holds whoever has the chat and whatever becomes of the turn.
        if intent == Intent.OPT_OUT:
            _record_opt_out(conversation, message.created_at)
        elif intent == Intent.STOP_OFFERS:
            consents.refuse(conversation.client_id, Consent.Way.CHAT)
        elif intent == Intent.OPT_IN and is_latest and _is_not_older(message, conversation.opted_out_at):
            conversation.opted_out_at = None
        if not message.pending:
            return
        show_as_latest(conversation, message)
        conversation.unread += 1
        make_ready(conversation)
        end_snooze(conversation)
    if message.kind != Message.Kind.REACTION and (draft := drafts.pending(conversation)):
        drafts.replace(draft)
    if has_written_before:
        _release_held(conversation)
    if conversation.channel != Conversation.Channel.SCENARIO:
        wakeups.conversations()


def message_withdrawn(conversation: Conversation, message: Message) -> None:
    """If the customer deletes or replaces a message that has no answer yet, it gets none.

    A turn that is reading it loses its lease, and a draft that answers it is replaced.
    """
    draft = drafts.pending(conversation)
    if draft and draft.turn_id == message.turn_id:
        drafts.replace(draft)
    elif not message.pending:
        return
    Message.objects.filter(pk=message.pk).update(pending=False)
    with saving(conversation):
        conversation.lease = None
        conversation.lease_until = None
        conversation.attempts = min(conversation.attempts, 1)  # that turn did not crash
        make_ready(conversation)
    wakeups.conversations()


def number_changed(conversation: Conversation, address: str) -> None:
    with saving(conversation):
        conversation.address = address


def message_queued(conversation: Conversation, message: Message) -> None:
    with saving(conversation):
        show_as_latest(conversation, message)
    wakeups.conversations()


def opt_out(conversation: Conversation, *, at: datetime | None = None) -> None:
    """For an opt-out that the provider or the model reports, and that no fixed wording caught."""
    with saving(conversation):
        _record_opt_out(conversation, at or timezone.now())


def opt_in(conversation: Conversation) -> None:
    """For a customer who asks for offers, which they could not get while opted out."""
    with saving(conversation):
        conversation.opted_out_at = None


def _record_opt_out(conversation: Conversation, at: datetime) -> None:
    """Keeps the later time if there are two, because an older opt-out may be recovered after a newer one."""
    conversation.opted_out_at = max(at, conversation.opted_out_at or at)
    consents.refuse(conversation.client_id, Consent.Way.OPT_OUT)


def _is_not_older(message: Message, moment: datetime | None) -> bool:
    """Only a recovered message can be older than what is stored, and then it must not undo that."""
    return not message.info.recovered or moment is None or message.created_at >= moment


def _release_held(conversation: Conversation) -> None:
    """Staff's held text is their reply, so it takes the chat again if the bot has it, and no bot answers on top."""
    held = list(conversation.messages.held().select_related("user"))
    if not held:
        return
    conversation.messages.held().requeue()
    writer = next((message.user for message in held if message.author == Message.Author.STAFF), None)
    if writer is None:
        return
    if conversation.state != State.HUMAN:
        take(conversation, writer)
    with saving(conversation):
        conversation.deferred_wait = None
    StaffReplied(conversation).announce()
