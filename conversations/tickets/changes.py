"""Every change to a ticket, from wherever it comes. With no `user`, it is the bot's or the customer's."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from common.text import clean
from conversations.clients import identity
from conversations.events import TicketChanged, TicketClosed, TicketEntered, TicketNoted, TicketRaised
from conversations.models import Client, Conversation, Ticket, TicketKind, TicketNote
from conversations.tickets import notices

A_REPEAT_WITHIN = timedelta(hours=1)


def raise_for_customer(conversation: Conversation, **values: Any) -> Ticket:
    """Opens one for the bot, and staff are alerted. The caller holds the conversation's lock."""
    ticket = _create(conversation, values)
    TicketRaised(ticket).announce()
    return ticket


@transaction.atomic
def enter(client: Client, values: Mapping[str, Any], *, user: User) -> Ticket:
    """Opens one for staff or another system. The customer is told nothing until there is news of it."""
    ticket = _create(identity.conversation_of(client), {**values, "updated_by": user.username})
    TicketEntered(ticket).announce()
    return ticket


@transaction.atomic
def edit(ticket: Ticket, values: Mapping[str, Any], *, user: User | None = None, tell: bool = False) -> None:
    """Sets these fields, and announces nothing if none changes. With `tell`, the customer hears of its closing.

    Closing a handoff's ticket ends that handoff.
    """
    conversation = Conversation.lock_for(ticket)
    ticket.refresh_from_db()
    if _save(ticket, values, user):
        TicketClosed(ticket, conversation).announce()
        if tell:
            notices.tell_of_closing(ticket)


def follow_its_handoff(ticket: Ticket, status: Ticket.Status) -> None:
    """For a handoff's ticket, which closes and opens by itself as staff's reply leaves or fails."""
    _save(ticket, {"status": status}, None)


@transaction.atomic
def add_note(
    ticket: Ticket,
    text: str,
    *,
    user: User | None = None,
    public: bool = False,
    tell: bool = True,
    external_id: str = "",
) -> TicketNote:
    """A public one is sent to the customer, unless `tell` is false. A repeat adds nothing, and returns the first."""
    Conversation.lock_for(ticket)
    note = TicketNote(ticket=ticket, text=clean(text).strip(), user=user, public=public, external_id=external_id)
    if user and (earlier := _repeated_by(note)):
        earlier.external_id = earlier.external_id or external_id
        earlier.save(update_fields=["external_id"])
        return earlier
    note.save()
    _stamp(ticket, user, [])
    TicketNoted(note).announce()
    if public and tell:
        notices.tell(ticket, note)
    return note


def _create(conversation: Conversation, values: Mapping[str, Any]) -> Ticket:
    ticket = Ticket(conversation=conversation, **values)
    ticket.due_at = ticket.due_at or _due_by_its_kind(ticket)
    ticket.closed_at = ticket.created_at if ticket.is_closed else None
    ticket.save()
    return ticket


def _save(ticket: Ticket, values: Mapping[str, Any], user: User | None) -> bool:
    """Returns whether this is what closed it."""
    changed = {name: value for name, value in values.items() if getattr(ticket, name) != value}
    if not changed:
        return False
    for name, value in changed.items():
        setattr(ticket, name, value)
    if "kind" in changed and "due_at" not in changed:
        ticket.due_at = ticket.due_at or _due_by_its_kind(ticket)
    if "status" in changed:
        ticket.closed_at = timezone.now() if ticket.is_closed else None
    _stamp(ticket, user, [*changed, "due_at", "closed_at"])
    has_just_closed = "status" in changed and ticket.is_closed
    TicketChanged(ticket, has_just_closed).announce()
    return has_just_closed


def _stamp(ticket: Ticket, user: User | None, fields: list[str]) -> None:
    """Saves these fields, with when and by whom."""
    ticket.updated_at = timezone.now()
    ticket.updated_by = user.username if user else ""
    ticket.save(update_fields=[*fields, "updated_at", "updated_by"])


def _due_by_its_kind(ticket: Ticket) -> datetime | None:
    hours = TicketKind.objects.filter(code=ticket.kind).values_list("due_hours", flat=True).first()
    return ticket.created_at + timedelta(hours=hours) if hours else None


def _repeated_by(note: TicketNote) -> TicketNote | None:
    """Returns the note that this one repeats: by a double click, or because another helpdesk sent our own back.

    Staff may send the customer what they first wrote in private, so that is no repeat.
    """
    earlier = note.ticket.notes.all()
    if note.external_id:
        if same_id := earlier.filter(external_id=note.external_id).first():
            return same_id
        earlier = earlier.filter(external_id="")
    if note.public:
        earlier = earlier.filter(Q(public=True) | Q(user=None))
    return earlier.filter(text=note.text, created_at__gte=timezone.now() - A_REPEAT_WITHIN).last()
