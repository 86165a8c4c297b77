"""Empties a conversation's outbox: in order, one at a time, and never twice."""

from dataclasses import dataclass
from datetime import timedelta

import structlog
from django.db import transaction
from django.utils import timezone

from conversations import channels
from conversations.channels.base import Channel, Failure, FailureReason, OutcomeUnknown, Receipt, SendFailed
from conversations.models import Client, Conversation, Message
from conversations.outbound import delivery, rules
from conversations.outbound.rules import Verdict
from conversations.workers import leases
from conversations.workers.claims import Backoff, Queue

Status = Message.Status
OUTBOX = Queue(Message, "lease_until", leased=True)
MOST_ATTEMPTS = 8
BACKOFF = Backoff(first=timedelta(seconds=1), longest=timedelta(seconds=64))
# A message may show in the provider's list a little late, so it must be missing twice before it is sent again.
PAUSES_BEFORE_CHECKS = (timedelta(seconds=2), timedelta(seconds=4))
MOST_UNCONFIRMED_ATTEMPTS = 4  # fewer, because each of these may have reached the customer
LONGEST_PAUSE_BETWEEN_CHECKS = timedelta(seconds=30)
GIVE_UP_CHECKING = timedelta(minutes=10)
log = structlog.get_logger()


@dataclass(frozen=True)
class Claim:
    channel: Channel
    message: Message  # `sending` if it is to be sent, `unknown` if it is to be looked for
    more: bool  # others wait behind it


def due(most: int) -> list[int]:
    """Conversations whose next message may be worked on now."""
    return Message.objects.conversations_due_to_send(most=most)


def flush(conversation_id: int) -> None:
    carry_on(_lock_and_claim(conversation_id))


def claim(conversation: Conversation) -> Claim | None:
    """The next message that may leave, leased. The caller holds the lock that a takeover also needs."""
    while waiting := Message.objects.lock_outbox(conversation.pk):
        message = waiting[0]
        if message.lease_until and message.lease_until > timezone.now():
            return None
        if message.status != Status.QUEUED:  # its sender died, or did not hear back
            OUTBOX.take([message], status=Status.UNKNOWN)
        elif _apply_send_rule(conversation, message):
            OUTBOX.take(
                [message],
                status=Status.SENDING,
                attempts=message.attempts + 1,
                checks=0,
                attempted_at=timezone.now(),
                address=conversation.address,
            )
        else:
            continue
        return Claim(channels.of(conversation), message, more=len(waiting) > 1)
    return None


def carry_on(claimed: Claim | None) -> None:
    """Sends the claimed message and those behind it. One queued meanwhile is found by the next tick."""
    while claimed:
        has_left = _work_on(claimed.channel, claimed.message)
        if not (has_left and claimed.more):
            return
        claimed = _lock_and_claim(claimed.message.conversation_id)


@transaction.atomic
def _lock_and_claim(conversation_id: int) -> Claim | None:
    return claim(Conversation.lock(conversation_id))


def _apply_send_rule(conversation: Conversation, message: Message) -> bool:
    """Whether it may leave now. If not, it has been held, failed or cancelled."""
    blocked = Client.objects.is_blocked(conversation.client_id)
    verdict = rules.verdict(message, conversation, blocked=blocked, now=timezone.now())
    if verdict == Verdict.SEND:
        return True
    if verdict == Verdict.WINDOW_CLOSED:
        delivery.fail(conversation, message, channels.of(conversation).window_closed())
    else:
        Message.objects.filter(pk=message.pk).update(
            status=Status.HELD if verdict == Verdict.HOLD else Status.CANCELLED
        )
    return False


def _work_on(channel: Channel, message: Message) -> bool:
    """Whether it has left."""
    with leases.kept(leases.Lease.on(message)):
        receipt = _send(channel, message) if message.status == Status.SENDING else _check(channel, message)
        if receipt:
            delivery.report(pk=message.pk, sid=receipt.sid, status=receipt.status)
    return receipt is not None


def _send(channel: Channel, message: Message) -> Receipt | None:
    try:
        return channel.send(message)
    except SendFailed as error:
        failure = error.failure
        log.warning("send_failed", conversation=message.conversation_id, message=message.pk, code=failure.code)
        if failure.reason == FailureReason.TRY_LATER and message.attempts < MOST_ATTEMPTS:
            OUTBOX.postpone(message, BACKOFF.after(message.attempts), status=Status.QUEUED)
        else:
            _give_up(message, failure)
    except OutcomeUnknown:
        log.warning("send_outcome_unknown", conversation=message.conversation_id, message=message.pk)
        OUTBOX.postpone(message, PAUSES_BEFORE_CHECKS[0], status=Status.UNKNOWN)
    except Exception:
        log.exception("send_crashed", conversation=message.conversation_id, message=message.pk)
        OUTBOX.postpone(message, PAUSES_BEFORE_CHECKS[0], status=Status.UNKNOWN)
    return None


def _check(channel: Channel, message: Message) -> Receipt | None:
    """Looks for a message that may have left. It is queued again only once it surely has not."""
    try:
        if receipt := channel.find(message):
            return receipt
    except OutcomeUnknown:
        _check_later(message)
        return None
    checks = message.checks + 1
    if checks < len(PAUSES_BEFORE_CHECKS):
        OUTBOX.postpone(message, PAUSES_BEFORE_CHECKS[checks], checks=checks)
    elif message.attempts < MOST_UNCONFIRMED_ATTEMPTS:
        OUTBOX.postpone(message, timedelta(0), checks=checks, status=Status.QUEUED)
    else:
        _give_up(message, Failure(FailureReason.UNCONFIRMED))
    return None


def _check_later(message: Message) -> None:
    """The provider cannot say just now. The longer that has lasted, the longer the pause."""
    assert message.attempted_at
    waited = timezone.now() - message.attempted_at
    if waited > GIVE_UP_CHECKING:
        _give_up(message, Failure(FailureReason.UNCONFIRMED))
    else:
        OUTBOX.postpone(message, min(timedelta(seconds=1) + waited / 2, LONGEST_PAUSE_BETWEEN_CHECKS))


@transaction.atomic
def _give_up(message: Message, failure: Failure) -> None:
    conversation = Conversation.lock(message.conversation_id)
    if OUTBOX.still_ours(message).select_for_update().exists():  # a callback may have settled it meanwhile
        delivery.fail(conversation, message, failure)
