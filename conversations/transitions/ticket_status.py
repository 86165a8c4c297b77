"""Changes to a ticket's status, from wherever they come."""

from django.db import transaction

from conversations.events import TicketClosed
from conversations.models import Conversation, Ticket


@transaction.atomic
def change(ticket: Ticket, status: str) -> None:
    """Closing a handoff's ticket ends that handoff."""
    conversation = Conversation.lock_for(ticket)
    changed = Ticket.objects.filter(pk=ticket.pk).exclude(status=status).update(status=status)
    ticket.status = status
    if changed and status == Ticket.Status.CLOSED:
        TicketClosed(ticket, conversation).announce()
