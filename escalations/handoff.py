"""Who has a conversation: the bot, the bot while a person is awaited, or a person."""

import hashlib

from django.contrib.auth.models import User
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from common import audit
from common.text import clean
from conversations import alerts
from conversations.models import Conversation, Message, Reason, Ticket
from conversations.outbound import outbox, window
from conversations.receiving import intents
from conversations.workers import wakeups
from escalations.models import Escalation

State = Conversation.State
LONGEST_NOTE = 4000


def open_escalation(conversation: Conversation) -> Escalation | None:
    return conversation.escalations.filter(resolved_at=None).first()


def escalate(
    conversation: Conversation,
    *,
    reason: str,
    wants: str,
    tried: str,
    next_step: str,
    question: str,
    documents: list[str],
) -> Escalation:
    """The caller holds the lock, and has checked that none is open."""
    ticket = conversation.tickets.create(
        kind=Ticket.Kind.HANDOFF, subject=" ".join(wants.split())[:200], description=tried
    )
    escalation = conversation.escalations.create(
        ticket=ticket,
        reason=reason,
        wants=wants,
        tried=tried,
        next_step=next_step,
        question=question,
        documents=documents,
    )
    _owe_a_reply(conversation, state=State.WAITING if conversation.state == State.BOT else conversation.state)
    alert(conversation, f"escalation:{escalation.pk}", f"{Reason(reason).label} {escalation}", describe(escalation))
    return escalation


def add_to(escalation: Escalation, conversation: Conversation, *, wants: str, tried: str, urgent: bool) -> None:
    """Something more for staff while a person is already called. Only an `urgent` one alerts, once."""
    escalation.ticket.notes.create(text=f"{wants}\n{tried}")
    _owe_a_reply(conversation, state=conversation.state)
    if urgent and tried != escalation.tried:
        digest = hashlib.sha256(tried.encode()).hexdigest()[:16]
        alert(conversation, f"escalation:{escalation.pk}:{digest}", str(escalation), tried)


def describe(escalation: Escalation) -> str:
    parts = [
        (_("Reason"), f"{escalation.get_reason_display()} ({escalation.reason})"),
        (_("Wants"), escalation.wants),
        (_("Tried"), escalation.tried),
        (_("Next step"), escalation.next_step),
        (_("Documents"), ", ".join(escalation.documents)),
    ]
    return "\n".join(f"{label}: {' '.join(text.split())}" for label, text in parts if text)


def alert(conversation: Conversation, key: str, title: str, body: str) -> None:
    client = conversation.client
    who = " · ".join(dict.fromkeys(filter(None, [str(client), client.company, client.phone])))
    link = reverse("inbox", args=[conversation.pk])
    alerts.store(key=key, title=f"{client}: {title}", body=f"{who}\n{body}", link=link, conversation=conversation)


@transaction.atomic
def take(conversation_id: int, user: User) -> Conversation:
    """Once this commits, no send of the bot's starts: sending.claim checks the state under the same lock."""
    conversation = Conversation.lock(conversation_id)
    if (conversation.state, conversation.assignee_id) != (State.HUMAN, user.pk):
        conversation.set(state=State.HUMAN, assignee=user, taken_at=timezone.now())
        if conversation.messages.filter(status="queued", author=Message.Author.BOT, unprompted=False).exists():
            _owe_a_reply(conversation, state=State.HUMAN)  # the answer that they were about to get is not coming
        outbox.cancel_bot_replies(conversation)
        audit.record(user, conversation, _("Took the chat"))
    return conversation


@transaction.atomic
def assign(conversation_id: int, *, to: User | None, by: User) -> None:
    conversation = Conversation.lock(conversation_id)
    if to and conversation.state == State.BOT:
        conversation = take(conversation_id, by)
    conversation.set(assignee=to)
    audit.record(by, conversation, f"{_('Assigned to')} {to or _('Nobody')}")


@transaction.atomic
def hand_back(conversation_id: int, *, note: str, user: User | None) -> Conversation:
    """Resolves the escalation. What the customer said since our last message is the bot's to answer."""
    conversation, now = Conversation.lock(conversation_id), timezone.now()
    if conversation.state == State.BOT:
        return conversation
    if escalation := open_escalation(conversation):
        Escalation.objects.filter(pk=escalation.pk).update(resolved_at=now)
        Ticket.objects.filter(pk=escalation.ticket_id).update(status=Ticket.Status.CLOSED)
    unanswered = _since_our_last(conversation)
    conversation.messages.create(
        direction=Message.Direction.NOTE,
        kind=Message.Kind.HANDBACK,
        author=Message.Author.STAFF,
        user=user,
        text=clean(note).strip()[:LONGEST_NOTE],
    )
    conversation.set(state=State.BOT, assignee=None, waiting_since=None, reminded_at=None, muted_until=now, unread=0)
    if window.is_open(conversation) and intents.needs_a_reply(unanswered):
        conversation.messages.filter(pk__in=[message.pk for message in unanswered]).update(pending=True)
        conversation.set(ready_at=conversation.ready_at or now)
    conversation.messages.filter(status=Message.Status.HELD, author=Message.Author.BOT).update(
        status=Message.Status.QUEUED
    )
    wakeups.conversations()
    if user:
        audit.record(user, conversation, _("Handed back to the bot"))
    return conversation


def _owe_a_reply(conversation: Conversation, *, state: str) -> None:
    if conversation.waiting_since is None:
        conversation.set(
            state=state, waiting_since=timezone.now(), reminded_at=None, unread=max(1, conversation.unread)
        )
    else:
        conversation.set(state=state)


def _since_our_last(conversation: Conversation) -> list[Message]:
    found = []
    for message in conversation.messages.exclude(direction=Message.Direction.NOTE).order_by("-pk")[:40]:
        if not message.inbound:
            break
        found.append(message)
    return found
