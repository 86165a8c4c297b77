"""Alerts about tickets: a new one, a customer's answer to staff's note, and one that is past its due time."""

from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.urls import reverse
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from common.events import receives
from common.text import join_filled
from conversations.events import TicketNoted, TicketRaised
from conversations.models import Conversation, Ticket
from conversations.workers.chores import chore
from escalations import handoff


@receives(TicketRaised)
def alert_of_a_new_one(event: TicketRaised) -> None:
    _alert_with(event.ticket, event.note or event.ticket.description)


@receives(TicketNoted)
def alert_of_an_answer(event: TicketNoted) -> None:
    """Staff may be waiting for it. One that opens the ticket again has its own alert."""
    note, ticket = event.note, event.note.ticket
    before = ticket.notes.filter(pk__lt=note.pk).exclude(public=False, user__isnull=False).last()
    if note.user is None and before and before.public and not ticket.is_closed:
        _alert_with(ticket, note.text)


@chore("alert_of_overdue_tickets", every=timedelta(minutes=1))
def alert_of_overdue() -> None:
    """Once for each due time that a ticket is given."""
    not_alerted = Ticket.objects.overdue().exclude(overdue_alert_for=F("due_at"))
    for ticket in not_alerted.select_related("assignee"):
        with transaction.atomic():
            conversation = Conversation.lock_for(ticket)
            if not_alerted.filter(pk=ticket.pk, due_at=ticket.due_at).update(overdue_alert_for=ticket.due_at):
                handoff.alert(
                    conversation,
                    f"ticket_overdue:{ticket.pk}:{ticket.due_at}",
                    _("Ticket %(ticket)s is overdue") % {"ticket": ticket},
                    f"{ticket.subject}\n{capfirst(_('assignee'))}: {ticket.assignee or _('Nobody')}",
                    link=reverse("admin:conversations_ticket_change", args=[ticket.pk]),
                )


def _alert_with(ticket: Ticket, words: str) -> None:
    priority = ticket.get_priority_display() if ticket.is_pressing else ""
    title = join_filled(" · ", [f"{ticket.get_kind_display()} {ticket}", priority])
    key = f"ticket:{ticket.pk}:{ticket.notes.count()}"
    handoff.alert(ticket.conversation, key, title, join_filled("\n", [ticket.subject, words]))
