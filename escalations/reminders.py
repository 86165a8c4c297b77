"""Chats that staff have left alone: an alert if the customer is waiting, back to the bot if not, and a snooze's end."""

from collections.abc import Callable
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from conversations import options, transitions
from conversations.channels import window
from conversations.models import Business, Conversation, Draft
from conversations.outbound import outbox
from conversations.workers.chores import chore
from escalations import handoff


@chore("check_unattended_chats", every=timedelta(seconds=20))
def check() -> None:
    business = Business.current()
    now = timezone.now()
    with_staff = Conversation.objects.with_staff()

    _for_each_locked(with_staff.filter(snoozed_until__lte=now), _wake)

    drafts = Draft.objects.pending()
    late = drafts.filter(reminded=False, asked_at__lte=now - timedelta(minutes=business.draft_minutes))
    _for_each_locked(with_staff.filter(pk__in=late.values("conversation")), _remind_of_draft)

    overdue = with_staff.filter(reminded_at=None, waiting_since__lte=now - timedelta(minutes=business.reminder_minutes))
    _for_each_locked(overdue.exclude(state=Conversation.State.BOT, pk__in=drafts.values("conversation")), _remind)

    if business.idle_minutes is not None:
        idle_since = now - timedelta(minutes=business.idle_minutes)
        settled = with_staff.filter(state=Conversation.State.HUMAN, waiting_since=None, ready_at=None, snoozed=False)
        _for_each_locked(settled.filter(last_message_at__lte=idle_since, taken_at__lte=idle_since), _return_to_bot)


def _for_each_locked(conversations: QuerySet[Conversation], act: Callable[[Conversation], None]) -> None:
    for pk in conversations.values_list("pk", flat=True):
        with transaction.atomic():
            conversation = Conversation.lock(pk)
            if conversations.filter(pk=pk).exists():  # somebody may have answered since the list was read
                act(conversation)


def _wake(conversation: Conversation) -> None:
    transitions.wake(conversation)
    _alert(conversation, _("The snooze is over"), conversation.preview)


def _remind(conversation: Conversation) -> None:
    escalation = handoff.open_escalation(conversation)
    body = handoff.describe(escalation) if escalation and not escalation.first_reply_at else conversation.preview
    _alert(conversation, _("Still waiting for an answer"), body)


def _alert(conversation: Conversation, title: str, body: str) -> None:
    transitions.staff_reminded(conversation)
    handoff.alert(conversation, f"reminder:{conversation.pk}:{timezone.now().isoformat()}", title, body)


def _remind_of_draft(conversation: Conversation) -> None:
    """A customer who was told that a person is coming needs no second notice."""
    draft = conversation.drafts.pending().get()
    draft.reminded = True
    draft.save(update_fields=["reminded"])
    handoff.alert(conversation, f"draft:{draft.pk}", _("A reply is waiting for approval"), conversation.preview)
    escalation = handoff.open_escalation(conversation)
    if window.is_open(conversation) and not (escalation and escalation.announced):
        text = Business.current().speaking(conversation.language).say("answer_coming")
        outbox.notify(conversation.pk, text, topic=options.COURTESY)


def _return_to_bot(conversation: Conversation) -> None:
    """Not while staff are trying to reach the customer, whose answer is meant for them."""
    if not handoff.awaits_the_customer(conversation):
        handoff.hand_back(conversation.pk, note="", user=None)
