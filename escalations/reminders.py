"""Chats that staff have left alone: one more alert if the customer is waiting, back to the bot if not."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from conversations.models import Business, Conversation, Message
from conversations.workers.chores import chore
from escalations import handoff

State = Conversation.State


@chore("check_unattended_chats", every=timedelta(seconds=20))
def check() -> None:
    business, now = Business.current(), timezone.now()
    with_staff = Conversation.objects.exclude(state=State.BOT)
    overdue = with_staff.filter(reminded_at=None, waiting_since__lte=now - timedelta(minutes=business.reminder_minutes))
    for pk in overdue.values_list("pk", flat=True):
        with transaction.atomic():
            conversation = Conversation.lock(pk)
            if overdue.filter(pk=pk).update(reminded_at=now):
                escalation = handoff.open_escalation(conversation)
                body = (
                    handoff.describe(escalation)
                    if escalation and not escalation.first_reply_at
                    else conversation.preview
                )
                handoff.alert(conversation, f"reminder:{pk}:{now.isoformat()}", _("Still waiting for an answer"), body)
    if business.idle_minutes is None:
        return
    since = now - timedelta(minutes=business.idle_minutes)
    idle = with_staff.filter(
        state=State.HUMAN, waiting_since=None, ready_at=None, last_message_at__lte=since, taken_at__lte=since
    )
    for pk in idle.values_list("pk", flat=True):
        with transaction.atomic():
            # A held reply will go out when the customer writes, and the bot must not answer on top of it.
            holding = Conversation.lock(pk).messages.filter(status=Message.Status.HELD, author=Message.Author.STAFF)
            if idle.filter(pk=pk).exists() and not holding.exists():
                handoff.hand_back(pk, note="", user=None)
