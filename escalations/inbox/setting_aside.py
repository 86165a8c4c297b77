"""Taking a chat out of Waiting with no reply: for good, or for a while."""

from datetime import datetime

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from common import audit
from conversations import transitions
from conversations.models import Conversation
from conversations.outbound import from_staff
from conversations.outbound.from_staff import ReplyRefused
from conversations.transitions import drafts


@transaction.atomic
def dismiss(conversation_id: int, *, user: User, seen_up_to: int) -> None:
    """No reply is needed. `seen_up_to` is the id of the last message that the user was shown."""
    conversation = Conversation.lock(conversation_id)
    if conversation.messages.inbound().filter(pk__gt=seen_up_to).exists():
        raise ReplyRefused("overtaken", _("The customer has written again. Read that first."))
    if conversation.state == Conversation.State.WAITING or drafts.pending(conversation):
        raise ReplyRefused("not_allowed", _("This chat has a handoff or a draft that needs a decision."))
    if conversation.waiting_since:
        transitions.dismiss(conversation, user)
        audit.record(user, conversation, _("No reply needed"))


@transaction.atomic
def snooze(conversation_id: int, *, user: User, until: datetime | None, dropping: int | None = None) -> None:
    """It takes the chat. With no time, it lasts until the customer writes.

    That drops any draft, so `dropping` must be the id of the one that the user has agreed to drop.
    """
    conversation = Conversation.lock(conversation_id)
    if until and until <= timezone.now():
        raise ReplyRefused("bad_time", _("That time has passed."))
    if (draft := drafts.pending(conversation)) and draft.pk != dropping:
        raise ReplyRefused("not_allowed", _("This chat has a draft, which a snooze would discard. Decide on it first."))
    from_staff.take(conversation, user)
    is_owed = conversation.waiting_since or conversation.deferred_wait
    if until is None and is_owed and not conversation.messages.held_by_staff().exists():
        raise ReplyRefused(
            "not_allowed", _("This customer is waiting for an answer. Reply first, or snooze until a time.")
        )
    transitions.snooze(conversation, until=until)
    audit.record(user, conversation, _("Snoozed"))


@transaction.atomic
def wake(conversation_id: int) -> None:
    transitions.wake(Conversation.lock(conversation_id))
