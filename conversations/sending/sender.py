"""Empties a conversation's outbox: in order, one at a time, and never twice."""

import functools
from dataclasses import dataclass
from datetime import datetime, timedelta

import structlog
from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from common import clock
from conversations import channels, transitions
from conversations.channels.base import (
    Channel,
    FailureReason,
    LiveChannel,
    OutcomeUnknown,
    Receipt,
    SendFailed,
    SendFailure,
)
from conversations.models import Business, Client, Conversation, Incident, Message, Reason
from conversations.monitoring import incidents
from conversations.outbound import outbox, rules, truth
from conversations.outbound.rules import Decision
from conversations.sending import delivery
from conversations.templating import stand_ins
from conversations.workers import leases
from conversations.workers.claims import Queue, lease_length

Status = Message.Status
OUTBOX = Queue(Message, "lease_until", leased=True, longest_pause=delivery.PAUSE_AT_THE_CAP)
# A message may show in the provider's list a little late, so it must be missing twice before it is sent again.
PAUSES_BEFORE_CHECKS = (timedelta(seconds=2), timedelta(seconds=4))
# How long a request that got no answer may yet be carried out, by a slow provider or by a worker that was frozen.
MAY_ARRIVE_FOR = timedelta(minutes=3)
MOST_UNCONFIRMED_ATTEMPTS = 4  # fewer than other attempts, because each of these may have reached the customer
LONGEST_PAUSE = timedelta(seconds=20)
GIVE_UP_CHECKING = timedelta(minutes=10)
WAIT_FOR_A_STATUS = timedelta(seconds=30)
log = structlog.get_logger()


class MustNotGo(Exception):
    """Stops a send at the last moment, because another worker has taken the message or a person has taken the chat."""


@dataclass(frozen=True)
class Claim:
    channel: Channel
    message: Message  # `sending` if it is to be sent, `unknown` if it is to be looked for
    more: bool  # others wait behind it


def due(most: int) -> list[int]:
    """Returns the ids of the conversations whose next message can be worked on now."""
    return Message.objects.conversations_due_to_send(most=most, horizon=clock.horizon(OUTBOX.longest_wait))


def flush(conversation_id: int) -> None:
    """Sends, in order, whatever this conversation has ready."""
    carry_on(_lock_and_claim(conversation_id))


def claim(conversation: Conversation) -> Claim | None:
    """Leases and returns the conversation's next message that may leave.

    The caller holds the conversation's lock, so a person cannot take the chat in the middle of this.
    """
    while waiting := Message.objects.lock_outbox(conversation.pk):
        message = waiting[0]
        if clock.is_ahead(message.lease_until, longest=OUTBOX.longest_wait):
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
                may_arrive_until=None,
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
    """Returns whether the message may leave now. If it may not, this holds, fails or cancels it."""
    blocked = Client.objects.is_blocked(conversation.client_id)
    decision = rules.decide(message, conversation, blocked=blocked, now=timezone.now())
    if decision == Decision.SEND and not truth.still_holds(conversation, message):
        _drop_as_out_of_date(conversation, message)
        return False
    if decision == Decision.SEND:
        return True
    if decision == Decision.HOLD and message.info.stand_in:
        stand_ins.send_due.run_soon()
    if decision == Decision.WINDOW_CLOSED:
        delivery.fail(conversation, message, channels.of(conversation).window_closed())
    else:
        Message.objects.filter(pk=message.pk).update(
            status=Status.HELD if decision == Decision.HOLD else Status.CANCELLED
        )
    return False


def _drop_as_out_of_date(conversation: Conversation, message: Message) -> None:
    """Cancels a message that has stopped being true, and queues by itself any text that was only joined to it.

    A newer message usually follows it. If none does and the customer is waiting for a reply, this calls staff.
    """
    Message.objects.filter(pk=message.pk).cancel()
    later = conversation.messages.filter(pk__gt=message.pk).exclude(status__in=Message.NOT_SEEN).without_notes()
    if not message.unprompted and not later.exists():
        with translation.override(Business.current().language):
            tried = _("A reply was not sent, because it had stopped being true while it waited.")
        transitions.request_handoff(conversation, Reason.TOOL_FAILURE, tried)
    outbox.put_its_aside(conversation, message)


def _work_on(channel: Channel, message: Message) -> bool:
    """Sends the message, or looks for it if it may have been sent already. Returns whether it has left."""
    with leases.kept(leases.Lease.on(message)):
        receipt = _send(channel, message) if message.status == Status.SENDING else _check(channel, message)
        if receipt:
            delivery.record(message, receipt)
    if receipt and isinstance(channel, LiveChannel):
        incidents.worked(Incident.Kind.CHANNEL, Incident.Kind.CAP)
    return receipt is not None


def _send(channel: Channel, message: Message) -> Receipt | None:
    try:
        return channel.send(message, functools.partial(_last_check, message))
    except MustNotGo:
        OUTBOX.postpone(message, timedelta(0), status=Status.QUEUED)  # if it is still ours, for the send rule to judge
    except SendFailed as error:
        log.warning("send_failed", conversation=message.conversation_id, message=message.pk, code=error.failure.code)
        _after_a_refusal(message, error.failure)
    except OutcomeUnknown as error:
        log.warning("send_outcome_unknown", conversation=message.conversation_id, message=message.pk)
        ended = {} if error.may_still_arrive else {"may_arrive_until": None}
        OUTBOX.postpone(message, PAUSES_BEFORE_CHECKS[0], status=Status.UNKNOWN, **ended)
        if channel.can_find:
            _channel_is_down(message, str(error))
    except Exception:
        log.exception("send_crashed", conversation=message.conversation_id, message=message.pk)
        OUTBOX.postpone(message, PAUSES_BEFORE_CHECKS[0], status=Status.UNKNOWN, may_arrive_until=None)
    return None


def _last_check(message: Message) -> None:
    """Renews the lease just before the request, or raises MustNotGo."""
    now = timezone.now()
    if not Message.objects.begin_request(
        message, lease_until=now + lease_length(), may_arrive_until=now + MAY_ARRIVE_FOR
    ):
        raise MustNotGo


def _after_a_refusal(message: Message, failure: SendFailure) -> None:
    """Queues again, or gives up on, a message that the provider did not take.

    While the provider is down or capped for everybody, the message waits and its attempts are not counted.
    """
    cause = str(failure.code or "no connection")
    if failure.reason == FailureReason.ACCOUNT_CAPPED:
        incidents.failed(Incident.Kind.CAP, cause)
    if delivery.is_left_to_its_sender(message, failure):
        _give_up(message, failure)
    elif failure.reason == FailureReason.ACCOUNT_CAPPED:
        _queue_again_uncounted(message, failure.code, delivery.PAUSE_AT_THE_CAP)
    elif failure.reason == FailureReason.UNAVAILABLE:
        _queue_again_uncounted(message, failure.code)
        incidents.failed(Incident.Kind.CHANNEL, cause)
    elif failure.reason not in delivery.WORTH_A_RETRY:
        _give_up(message, failure)
    elif failure.reason == FailureReason.TRY_LATER and _channel_is_down(message, cause):
        _queue_again_uncounted(message, failure.code)
    elif message.attempts < delivery.MOST_ATTEMPTS:
        OUTBOX.postpone(
            message, delivery.BACKOFF.after(message.attempts), status=Status.QUEUED, error_code=failure.code
        )
    else:
        _give_up(message, failure)


def _check(channel: Channel, message: Message) -> Receipt | None:
    """Looks for a message that may have left. It is queued again only once it surely has not."""
    assert message.attempted_at
    if not channel.can_find:
        _wait_for_a_status(message)
        return None
    try:
        if receipt := channel.find(message):
            return receipt
    except OutcomeUnknown as error:
        is_down = _channel_is_down(message, str(error))
        if is_down or abs(timezone.now() - message.attempted_at) < GIVE_UP_CHECKING:
            OUTBOX.postpone(message, _pause_since(message.attempted_at))
        else:
            _give_up(message, SendFailure(FailureReason.UNCONFIRMED))
        return None

    checks = message.checks + 1
    if checks < len(PAUSES_BEFORE_CHECKS):
        OUTBOX.postpone(message, PAUSES_BEFORE_CHECKS[checks], checks=checks)
    elif clock.is_ahead(message.may_arrive_until, longest=MAY_ARRIVE_FOR):
        OUTBOX.postpone(message, _pause_since(message.attempted_at))
    elif incidents.is_ongoing(Incident.Kind.CHANNEL):
        _queue_again_uncounted(message, None)
    elif message.attempts < MOST_UNCONFIRMED_ATTEMPTS:
        OUTBOX.postpone(message, timedelta(0), status=Status.QUEUED)
    else:
        _give_up(message, SendFailure(FailureReason.UNCONFIRMED))
    return None


def _wait_for_a_status(message: Message) -> None:
    """Gives a status time to show that the message left, and then leaves it to staff. It is never sent again.

    The wait is counted from the first look, because no status could reach us if we were down until now.
    """
    if message.checks == 0 or clock.is_ahead(message.may_arrive_until, longest=MAY_ARRIVE_FOR):
        OUTBOX.postpone(message, WAIT_FOR_A_STATUS, checks=message.checks + 1)
    else:
        _give_up(message, SendFailure(FailureReason.UNCONFIRMED))


def _channel_is_down(message: Message, cause: str) -> bool:
    """Records a failure that may affect only this conversation. Returns whether the channel now counts as down."""
    return incidents.failed(Incident.Kind.CHANNEL, cause, seen_by=str(message.conversation_id))


def _queue_again_uncounted(message: Message, code: int | None, pause: timedelta | None = None) -> None:
    """`code` is kept so that the inbox can say why the message waits."""
    # Never to zero, because a report about a message with no attempts is ignored.
    attempts = max(1, message.attempts - 1)
    pause = pause or _pause_since(message.created_at)
    OUTBOX.postpone(message, pause, status=Status.QUEUED, attempts=attempts, error_code=code)


def _pause_since(began: datetime) -> timedelta:
    """Returns how long to wait before the next try. It grows with the time that the trouble has lasted."""
    return min(timedelta(seconds=1) + abs(timezone.now() - began) / 2, LONGEST_PAUSE)


@transaction.atomic
def _give_up(message: Message, failure: SendFailure) -> None:
    conversation = Conversation.lock_for(message)
    if OUTBOX.still_ours(message).select_for_update().exists():  # a callback may have settled it meanwhile
        delivery.fail(conversation, message, failure)
