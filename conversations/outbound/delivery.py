"""What became of a message that we sent. Its status only moves forward."""

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _

from conversations import channels, transitions
from conversations.channels.base import Failure, FailureReason
from conversations.models import Business, Conversation, Message, Reason

Status = Message.Status


def report(*, pk: int | None, sid: str | None, status: str) -> None:
    """From a send's own answer or from a callback, which may come first. `pk` finds a row that has no SID yet."""
    if status == Status.FAILED:
        report_failure(pk=pk, sid=sid, failure=Failure(FailureReason.REFUSED))
    else:
        Message.objects.advance(status, pk=pk, sid=sid)


@transaction.atomic
def report_failure(*, pk: int | None, sid: str | None, failure: Failure) -> None:
    unlocked = Message.objects.not_yet_failed(pk=pk, sid=sid)
    if unlocked is None:
        return
    conversation = Conversation.lock(unlocked.conversation_id)
    # Read again under the lock, so that two callbacks about one failure call staff once.
    if message := Message.objects.not_yet_failed(pk=pk, sid=sid):
        message.sid = sid
        fail(conversation, message, failure)


def fail(conversation: Conversation, message: Message, failure: Failure) -> None:
    """Puts the chat in front of staff and says nothing more to the customer. The caller holds the lock."""
    row = Message.objects.filter(pk=message.pk)
    row.update(status=Status.FAILED, error_code=failure.code, sid=message.sid, lease=None)
    conversation.messages.queued_bot_replies().cancel()
    if failure.reason == FailureReason.OPTED_OUT:
        transitions.opt_out(conversation)
    with translation.override(Business.current().language):
        cause = channels.of(conversation).explain(failure.code)
        tried = _("A message could not be sent: %(cause)s") % {"cause": cause}
    transitions.request_handoff(conversation, Reason.TOOL_FAILURE, tried)
