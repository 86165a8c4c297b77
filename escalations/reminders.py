"""Chats that staff have left alone: one more alert if the customer is waiting, back to the bot if not."""

from collections.abc import Callable
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from conversations import transitions
from conversations.models import Business, Conversation, Message
from conversations.workers.chores import chore
from escalations import handoff


@chore("check_unattended_chats", every=timedelta(seconds=20))
def check() -> None:
    business = Business.current()
    with_staff = Conversation.objects.with_staff()

    overdue_since = timezone.now() - timedelta(minutes=business.reminder_minutes)
    _for_each_locked(with_staff.filter(reminded_at=None, waiting_since__lte=overdue_since), _remind)

    if business.idle_minutes is not None:
        idle_since = timezone.now() - timedelta(minutes=business.idle_minutes)
        settled = with_staff.filter(state=Conversation.State.HUMAN, waiting_since=None, ready_at=None)
        _for_each_locked(settled.filter(last_message_at__lte=idle_since, taken_at__lte=idle_since), _return_to_bot)


def _for_each_locked(conversations: QuerySet[Conversation], act: Callable[[Conversation], None]) -> None:
    for pk in conversations.values_list("pk", flat=True):
        with transaction.atomic():
            conversation = Conversation.lock(pk)
            if conversations.filter(pk=pk).exists():  # somebody may have answered since the list was read
                act(conversation)


def _remind(conversation: Conversation) -> None:
    transitions.staff_reminded(conversation)
    escalation = handoff.open_escalation(conversation)
    body = handoff.describe(escalation) if escalation and not escalation.first_reply_at else conversation.preview
    key = f"reminder:{conversation.pk}:{timezone.now().isoformat()}"
    handoff.alert(conversation, key, _("Still waiting for an answer"), body)


def _return_to_bot(conversation: Conversation) -> None:
    # A held reply will go out when the customer writes, and the bot must not answer on top of it.
    if not conversation.messages.held().filter(author=Message.Author.STAFF).exists():
        handoff.hand_back(conversation.pk, note="", user=None)
