"""What became of a message that we sent. Its status only moves forward."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from conversations import channels, transitions
from conversations.channels.base import FailureReason, Receipt, SendFailure
from conversations.events import StaffReplyMoved, StoppedByALimit
from conversations.models import Business, Consent, Conversation, Incident, Message, Reason
from conversations.models.details import Details
from conversations.monitoring import incidents
from conversations.outbound import outbox
from conversations.templating import approved_templates, stand_ins
from conversations.transitions import consents
from conversations.workers import wakeups
from conversations.workers.claims import Backoff

Status = Message.Status
# For a provider that is busy: about two minutes in all.
MOST_ATTEMPTS = 8
BACKOFF = Backoff(first=timedelta(seconds=1), longest=timedelta(seconds=64))
PAUSE_AT_THE_CAP = timedelta(minutes=5)
LIMITS = (FailureReason.LIMIT_REACHED, FailureReason.ACCOUNT_CAPPED)
WORTH_A_RETRY = (FailureReason.TRY_LATER, FailureReason.LIMIT_REACHED)


def record(message: Message, receipt: Receipt) -> None:
    """Stores what the provider answered about a message."""
    if receipt.failure:
        report_failure(pk=message.pk, sid=receipt.sid, failure=receipt.failure)
    else:
        report(pk=message.pk, sid=receipt.sid, status=receipt.status)


def report(*, pk: int | None, sid: str | None, status: str) -> None:
    """Moves a message's status forward, as a send's answer or a callback says.

    A callback can arrive before we have stored the SID, so `pk` finds the row too.
    """
    if status == Status.FAILED:
        report_failure(pk=pk, sid=sid, failure=SendFailure(FailureReason.REFUSED))
    elif (moved := Message.objects.advance(status, pk=pk, sid=sid)) and moved.author == Message.Author.STAFF:
        with transaction.atomic():
            if message := Message.objects.filter(pk=moved.pk).first():
                StaffReplyMoved(Conversation.lock_for(message), message).announce()


@transaction.atomic
def report_failure(*, pk: int | None, sid: str | None, failure: SendFailure) -> None:
    """Handles a failure that the provider reported: queues a copy if one could succeed, or else fails the message."""
    unlocked = Message.objects.not_yet_failed(pk=pk, sid=sid)
    if unlocked is None:
        return
    conversation = Conversation.lock_for(unlocked)
    # Read again under the lock, so that two callbacks about one failure call staff once.
    message = Message.objects.not_yet_failed(pk=pk, sid=sid)
    if message is None:
        return
    message.sid = sid
    was_given_up_on = message.status not in (*Message.IN_OUTBOX, *Message.ON_ITS_WAY)
    if failure.reason == FailureReason.ACCOUNT_CAPPED:
        incidents.failed(Incident.Kind.CAP, str(failure.code))
    if was_given_up_on or is_left_to_its_sender(message, failure):
        fail(conversation, message, failure)
    elif failure.reason == FailureReason.ACCOUNT_CAPPED:
        _send_a_copy(message, failure, pause=PAUSE_AT_THE_CAP)
    elif failure.reason in WORTH_A_RETRY and message.attempts < MOST_ATTEMPTS:
        _send_a_copy(message, failure, pause=BACKOFF.after(message.attempts))
    elif failure.reason == FailureReason.REFUSED and message.info.has_buttons:
        _send_a_copy(message, failure, pause=timedelta(0), changes=Details(fell_back_to_numbers=True))
    else:
        fail(conversation, message, failure)


def is_left_to_its_sender(message: Message, failure: SendFailure) -> bool:
    perishable = message.info.perishable
    return failure.reason in LIMITS and perishable is not None and perishable.sender_waits_out_limits


def fail(conversation: Conversation, message: Message, failure: SendFailure) -> None:
    """Marks a message as failed, cancels the bot's replies behind it, and calls staff. The caller holds the lock.

    Staff are not called for a reminder, a campaign or a stand-in template, because no customer is waiting for those.
    """
    _mark_failed(message, failure)
    if message.author == Message.Author.STAFF:
        StaffReplyMoved(conversation, message).announce()
    if failure.reason == FailureReason.OPTED_OUT:
        transitions.opt_out(conversation)
    elif failure.reason == FailureReason.STOPPED_MARKETING:
        consents.refuse(conversation.client_id, Consent.Way.WHATSAPP)
    if failure.reason in LIMITS:
        StoppedByALimit(conversation, message).announce()
    elif message.kind == Message.Kind.TEMPLATE:  # WhatsApp may have paused it
        approved_templates.sync_if_connected.run_within(timedelta(minutes=1))
    if stand_ins.failed(conversation, message) or message.info.perishable:
        return
    conversation.messages.queued_bot_replies().cancel()
    if failure.reason == FailureReason.REFUSED:  # the cause may be its photo or its button, and not those words
        outbox.put_its_aside(conversation, message)
    with translation.override(Business.current().language):
        cause = channels.of(conversation).explain(failure.code)
        tried = _("A message could not be sent: %(cause)s") % {"cause": cause}
    transitions.request_handoff(conversation, Reason.TOOL_FAILURE, tried)


def _mark_failed(message: Message, failure: SendFailure) -> None:
    message.status, message.error_code, message.lease = Status.FAILED, failure.code, None
    message.save(update_fields=["status", "error_code", "sid", "lease"])


def _send_a_copy(failed: Message, failure: SendFailure, *, pause: timedelta, changes: Details | None = None) -> None:
    """Queues the message again as a new row, so that a repeated report about the failed one cannot change it."""
    copy = Message.objects.create(
        conversation_id=failed.conversation_id,
        direction=Message.Direction.OUT,
        status=Status.QUEUED,
        author=failed.author,
        user_id=failed.user_id,
        turn_id=failed.turn_id,
        kind=failed.kind,
        text=failed.text,
        options=failed.options,
        topic=failed.topic,
        details=failed.details | (changes.stored() if changes else {}),
        unprompted=failed.unprompted,
        attempts=failed.attempts,
        lease_until=timezone.now() + pause,
    )
    failed.attachments.update(message=copy)
    _mark_failed(failed, failure)
    failed.mark_retried()
    wakeups.conversations()
