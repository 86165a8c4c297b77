"""What became of a message that we sent. Its status only moves forward."""

from typing import Any

from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from conversations import channels, hot_path
from conversations.channels.base import Failure, FailureReason
from conversations.models import Business, Conversation, Message, Reason
from conversations.outbound import outbox
from conversations.workers import wakeups

Status = Message.Status
# A failure may follow `sent`. Delivery is proof, so it outranks a failure.
ORDER = [*Message.IN_OUTBOX, Status.ACCEPTED, Status.SENT, Status.FAILED, Status.DELIVERED, Status.READ]


def report(*, pk: int | None, sid: str | None, status: str) -> None:
    """From a send's own answer or from a callback, which may come first. `pk` finds a row that has no SID yet."""
    if status == Status.FAILED:
        report_failure(pk=pk, sid=sid, failure=Failure(FailureReason.REFUSED))
    else:
        changes = {"status": status, "sid": sid, "error_code": None, "lease": None, "lease_until": None}
        hot_path.update(Message, changes, *_behind(status, pk, sid))


def _behind(status: str, pk: int | None, sid: str | None) -> tuple[Any, ...]:
    """A WHERE clause and its parameters: the message, if this status is news for it."""
    which = "id = %s AND attempts > 0 AND (sid IS NULL OR sid = %s)" if pk else "id <> %s AND sid = %s"
    # With no SID we had only given up on it ourselves, and now we know better.
    behind = "direction = 'out' AND (status = ANY(%s) OR sid IS NULL)"
    return f"{which} AND {behind}", pk or 0, sid, [str(one) for one in ORDER[: ORDER.index(status)]]


@transaction.atomic
def report_failure(*, pk: int | None, sid: str | None, failure: Failure) -> None:
    for unlocked in hot_path.select(Message, *_behind(Status.FAILED, pk, sid)):
        conversation = Conversation.lock(unlocked.conversation_id)
        for message in hot_path.select(Message, *_behind(Status.FAILED, pk, sid)):
            message.sid = sid
            fail(conversation, message, failure)


def fail(conversation: Conversation, message: Message, failure: Failure) -> None:
    """Puts the chat in front of staff and says nothing more to the customer. The caller holds the lock."""
    Message.objects.filter(pk=message.pk).update(
        status=Status.FAILED, error_code=failure.code, sid=message.sid, lease=None
    )
    outbox.cancel_bot_replies(conversation)
    if failure.reason == FailureReason.OPTED_OUT:
        conversation.set(opted_out_at=timezone.now())
    with translation.override(Business.current().language):
        tried = _("A message could not be sent: %(cause)s") % {"cause": channels.of(conversation).explain(failure.code)}
    call_staff(conversation, Reason.TOOL_FAILURE, tried)


def call_staff(conversation: Conversation, reason: Reason, tried: str) -> None:
    """Stored with the caller's transaction, so it cannot be lost. The next turn makes the handoff."""
    told = conversation.trouble.get("tried", "")
    trouble = {"reason": reason, "tried": told if tried in told else f"{told}\n{tried}".strip()}
    conversation.set(trouble=trouble, ready_at=conversation.ready_at or timezone.now())
    wakeups.conversations()
