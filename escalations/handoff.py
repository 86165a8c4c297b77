"""Calling a person into a chat, and staff taking it and giving it back. Staff's actions go in the audit log."""

import hashlib
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from common import audit
from common.text import clean, join_filled, one_line
from conversations import transitions
from conversations.models import Conversation, Message, Ticket
from conversations.monitoring import alerts
from conversations.outbound import from_staff
from conversations.tickets import changes as ticket_changes
from conversations.transitions import drafts
from escalations.events import EscalationOpened, EscalationResolved
from escalations.models import Escalation
from skills_app.tools import Topic

LONGEST_SUBJECT = 200
LONGEST_NOTE = 4000
SAME_MATTER_FOR = timedelta(hours=24)


def open_escalation(conversation: Conversation) -> Escalation | None:
    return conversation.escalations.filter(resolved_at=None).first()


@transaction.atomic
def escalate(
    conversation: Conversation,
    *,
    reason: str,
    wants: str,
    tried: str,
    next_step: str,
    question: str,
    documents: list[str],
    about: str = "",
    ticket: Ticket | None = None,
) -> Escalation:
    """The caller holds the lock, and has checked that none is open. `about` is a Topic that `settle` may end it by.

    `ticket` is one that the customer already has for this matter, so that it keeps its number.
    """
    if earlier := ticket or (None if about else _left_unanswered(conversation)):
        ticket = earlier
        ticket_changes.add_note(ticket, f"{wants}\n{tried}")
    else:
        subject = one_line(wants)[:LONGEST_SUBJECT]
        ticket = conversation.tickets.create(kind=Ticket.Kind.HANDOFF, subject=subject, description=tried)
    escalation = conversation.escalations.create(
        ticket=ticket,
        reason=reason,
        wants=wants,
        tried=tried,
        next_step=next_step,
        question=question,
        documents=documents,
        only_about=[about] if about else [],
    )
    transitions.escalate(conversation)
    EscalationOpened(escalation, has_a_new_ticket=earlier is None).announce()
    return escalation


def _left_unanswered(conversation: Conversation) -> Ticket | None:
    """Returns the ticket of a handoff that ended lately, if it stayed open because staff's answer has not arrived."""
    lately = conversation.escalations.filter(resolved_at__gte=timezone.now() - SAME_MATTER_FOR)
    return Ticket.objects.filter(
        pk__in=lately.values("ticket"), kind=Ticket.Kind.HANDOFF, status=Ticket.Status.OPEN
    ).first()


def add_to(
    escalation: Escalation, conversation: Conversation, *, wants: str, tried: str, urgent: bool, about: str = ""
) -> None:
    """Something more for staff while a person is already called. Only an `urgent` one alerts, once."""
    if escalation.only_about:
        escalation.only_about = [*escalation.only_about, about] if about else []
        escalation.save(update_fields=["only_about"])
    ticket_changes.add_note(escalation.ticket, f"{wants}\n{tried}")
    transitions.escalate(conversation)
    if urgent and tried != escalation.tried:
        digest = hashlib.sha256(tried.encode()).hexdigest()[:16]
        alert(conversation, f"escalation:{escalation.pk}:{digest}", str(escalation), tried)


def settle(conversation_id: int, about: Topic) -> None:
    """That matter is dealt with. If a person was called for nothing else, the handoff ends."""
    conversation = Conversation.lock(conversation_id)
    escalation = open_escalation(conversation)
    if escalation is None or about not in escalation.only_about:
        return
    escalation.only_about = [other for other in escalation.only_about if other != about]
    escalation.save(update_fields=["only_about"])
    if not escalation.only_about:
        end(conversation, escalation)


def end(conversation: Conversation, escalation: Escalation) -> None:
    """What a person was called for is done. Whoever has taken the chat keeps it. The caller holds the lock."""
    if conversation.state == Conversation.State.WAITING:
        transitions.hand_back(conversation, note="", user=None)
    else:
        resolve(escalation)
        transitions.request_met(conversation)


def resolve(escalation: Escalation) -> None:
    escalation.resolved_at = timezone.now()
    escalation.save(update_fields=["resolved_at"])
    close_its_ticket(escalation)
    EscalationResolved(escalation).announce()


def close_its_ticket(escalation: Escalation) -> None:
    """Not if staff have marked it in progress, are trying to reach the customer, or wrote a reply that has not left.

    A ticket of another kind, such as a complaint, stays open until somebody closes it.
    """
    conversation = escalation.conversation
    replies = conversation.messages.staff_replies().filter(created_at__gte=escalation.created_at)
    last = replies.exclude(status=Message.Status.CANCELLED).order_by("pk").last()
    if (last is None or last.status in Message.HAS_LEFT) and not awaits_the_customer(conversation):
        its_own = Ticket.objects.filter(pk=escalation.ticket_id, kind=Ticket.Kind.HANDOFF, status=Ticket.Status.OPEN)
        called_again = conversation.escalations.filter(resolved_at=None).values("ticket")
        if ticket := its_own.exclude(pk__in=called_again).first():
            ticket_changes.follow_its_handoff(ticket, Ticket.Status.CLOSED)


def awaits_the_customer(conversation: Conversation) -> bool:
    """Staff have held text for them, or have sent a template that they have not answered."""
    last_written = conversation.messages.inbound().order_by("-pk").values_list("pk", flat=True).first() or 0
    templates = conversation.messages.filter(
        pk__gt=last_written, kind=Message.Kind.TEMPLATE, author=Message.Author.STAFF
    )
    return templates.exclude(status__in=Message.NOT_SEEN).exists() or conversation.messages.held_by_staff().exists()


def describe(escalation: Escalation) -> str:
    parts = [
        (_("Reason"), f"{escalation.get_reason_display()} ({escalation.reason})"),
        (_("Wants"), escalation.wants),
        (_("Tried"), escalation.tried),
        (_("Next step"), escalation.next_step),
        (_("Documents"), ", ".join(escalation.documents)),
    ]
    return "\n".join(f"{label}: {one_line(text)}" for label, text in parts if text)


def alert(conversation: Conversation, key: str, title: str, body: str, *, link: str = "") -> None:
    """It names the client, and leads to their chat unless another `link` is given."""
    client = conversation.client
    # A client with no name is shown by their company or phone, which must not then appear twice.
    who = join_filled(" · ", list(dict.fromkeys([str(client), client.company, client.phone or ""])))
    link = link or reverse("inbox", args=[conversation.pk])
    alerts.store(key=key, title=f"{client}: {title}", body=f"{who}\n{body}", link=link, conversation=conversation)


@transaction.atomic
def take(conversation_id: int, user: User) -> Conversation:
    conversation = Conversation.lock(conversation_id)
    from_staff.take(conversation, user)
    return conversation


@transaction.atomic
def assign(conversation_id: int, *, to: User | None, by: User) -> None:
    """Giving somebody a chat that the bot has takes it from the bot, unless there is a draft for them to decide on."""
    conversation = Conversation.lock(conversation_id)
    if to and conversation.state == Conversation.State.BOT and not drafts.pending(conversation):
        from_staff.take(conversation, by)
    transitions.assign(conversation, to)
    audit.record(by, conversation, f"{_('Assigned to')} {to or _('Nobody')}")


@transaction.atomic
def hand_back(conversation_id: int, *, note: str, user: User | None) -> Conversation:
    """Resolves the escalation. `user` is None when the chat goes back for being idle."""
    conversation = Conversation.lock(conversation_id)
    changed_hands = transitions.hand_back(conversation, note=clean(note).strip()[:LONGEST_NOTE], user=user)
    if changed_hands and user:
        audit.record(user, conversation, _("Handed back to the bot"))
    return conversation
