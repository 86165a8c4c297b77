"""Empties a conversation's outbox: in order, one at a time, and never twice."""

from dataclasses import dataclass
from datetime import timedelta

import structlog
from django.db import transaction
from django.db.models import Case, When
from django.utils import timezone

from conversations import channels, hot_path
from conversations.channels.base import Channel, Failure, FailureReason, OutcomeUnknown, SendFailed
from conversations.models import Conversation, Message
from conversations.outbound import delivery, window
from conversations.workers import leases
from conversations.workers.claims import Queue

Status = Message.Status
MOST_ATTEMPTS = 8
OUTBOX = Queue(Message, "lease_until", leased=True)
# A message may show in Twilio's list a little late, so it must be missing twice before it is sent again.
CHECK_AFTER_SECONDS = (2, 4)
GIVE_UP_CHECKING = timedelta(minutes=10)
log = structlog.get_logger()


@dataclass(frozen=True)
class Claim:
    channel: Channel
    message: Message
    more: bool  # others wait behind it


def due(most: int) -> list[int]:
    """Conversations whose next message may be worked on now."""
    found = hot_path.values(
        """SELECT conversation_id FROM (
             SELECT DISTINCT ON (conversation_id) conversation_id, id, lease_until FROM conversations_message
             WHERE status IN ('queued', 'sending', 'unknown') ORDER BY conversation_id, status = 'queued', id
           ) AS next WHERE lease_until IS NULL OR lease_until <= %s ORDER BY id LIMIT %s""",
        timezone.now(),
        most,
    )
    return [pk for (pk,) in found]


def flush(conversation_id: int) -> None:
    with transaction.atomic():
        claimed = claim(Conversation.lock(conversation_id))
    carry_on(claimed)


def claim(conversation: Conversation) -> Claim | None:
    """The next message that may leave, leased. The caller holds the lock that a takeover also needs."""
    # One that may be on its way goes before an older one that was just released.
    waiting = list(
        conversation.messages.filter(status__in=Message.IN_OUTBOX)
        .order_by(Case(When(status=Status.QUEUED, then=1), default=0), "pk")
        .select_for_update(no_key=True)
    )
    if not waiting:
        return None
    message = waiting[0]
    if message.lease_until and message.lease_until > timezone.now():
        return None
    if message.status != Status.QUEUED:
        OUTBOX.take([message], status=Status.UNKNOWN)
    elif _may_leave(conversation, message):
        OUTBOX.take(
            [message],
            status=Status.SENDING,
            attempts=message.attempts + 1,
            checks=0,
            attempted_at=timezone.now(),
            address=conversation.address,
        )
    else:
        return claim(conversation)
    return Claim(channels.of(conversation), message, more=len(waiting) > 1)


def carry_on(claimed: Claim | None) -> None:
    """Sends the claimed message and those behind it. One queued meanwhile is found by the next tick."""
    while claimed and _work_on(claimed.channel, claimed.message) and claimed.more:
        with transaction.atomic():
            claimed = claim(Conversation.lock(claimed.message.conversation_id))


def _work_on(channel: Channel, message: Message) -> bool:
    """Whether it has left."""
    assert message.lease
    with leases.kept(leases.Lease.on(message)):
        found = _send(channel, message) if message.status == Status.SENDING else _check(channel, message)
        if found:
            delivery.report(pk=message.pk, sid=found[0], status=found[1])
    return bool(found)


def _may_leave(conversation: Conversation, message: Message) -> bool:
    """Checked at the moment of sending. A message that may not leave is cancelled, held or failed."""
    unwanted = (
        conversation.opted_out
        if message.unprompted
        else (message.author == Message.Author.STAFF and window.wants_silence(conversation))
    )
    talks_over = message.author == Message.Author.BOT and conversation.state == Conversation.State.HUMAN
    too_late = message.kind != Message.Kind.TEMPLATE and not window.is_open(conversation)
    blocked = hot_path.values("SELECT 1 FROM conversations_client WHERE id = %s AND blocked", conversation.client_id)
    if blocked or unwanted or (talks_over and not message.unprompted):
        Message.objects.filter(pk=message.pk).update(status=Status.CANCELLED)
    elif (talks_over or too_late) and message.unprompted:
        Message.objects.filter(pk=message.pk).update(status=Status.HELD)
    elif too_late:
        delivery.fail(conversation, message, channels.of(conversation).window_closed())
    else:
        return True
    return False


def _send(channel: Channel, message: Message) -> tuple[str | None, str] | None:
    try:
        return channel.send(message)
    except SendFailed as error:
        failure = error.failure
        log.warning("send_failed", conversation=message.conversation_id, message=message.pk, code=failure.code)
        if failure.reason != FailureReason.TRY_LATER or message.attempts >= MOST_ATTEMPTS:
            _give_up(message, failure)
        else:
            _postpone(message, Status.QUEUED, seconds=2 ** (message.attempts - 1))
    except OutcomeUnknown:
        log.warning("send_outcome_unknown", conversation=message.conversation_id, message=message.pk)
        _postpone(message, Status.UNKNOWN, seconds=CHECK_AFTER_SECONDS[0])
    except Exception:
        log.exception("send_crashed", conversation=message.conversation_id, message=message.pk)
        _postpone(message, Status.UNKNOWN, seconds=CHECK_AFTER_SECONDS[0])
    return None


def _check(channel: Channel, message: Message) -> tuple[str | None, str] | None:
    assert message.attempted_at
    try:
        if found := channel.find(message):
            return found
    except OutcomeUnknown:
        waited = timezone.now() - message.attempted_at
        if waited > GIVE_UP_CHECKING:
            _give_up(message, Failure(FailureReason.UNCONFIRMED))
        else:
            _postpone(message, Status.UNKNOWN, seconds=min(30, 1 + waited.total_seconds() / 2))
        return None
    message.checks += 1
    if message.checks < len(CHECK_AFTER_SECONDS):
        _postpone(message, Status.UNKNOWN, seconds=CHECK_AFTER_SECONDS[message.checks])
    elif message.attempts >= MOST_ATTEMPTS // 2:
        _give_up(message, Failure(FailureReason.UNCONFIRMED))
    else:
        _postpone(message, Status.QUEUED, seconds=0)
    return None


def _postpone(message: Message, status: str, *, seconds: float) -> None:
    OUTBOX.postpone(message, timedelta(seconds=seconds), status=status, checks=message.checks)


@transaction.atomic
def _give_up(message: Message, failure: Failure) -> None:
    conversation = Conversation.lock(message.conversation_id)
    if Message.objects.select_for_update().filter(pk=message.pk, lease=message.lease).exists():
        delivery.fail(conversation, message, failure)
