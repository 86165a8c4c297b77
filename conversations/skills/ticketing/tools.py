from datetime import timedelta

from django.db.models import Prefetch, prefetch_related_objects
from django.utils import timezone

from common.text import join_filled, words
from conversations import options
from conversations.context import TurnContext
from conversations.events import TicketRaised
from conversations.models import Business, Conversation, Message, Ticket, TicketKind, TicketNote
from conversations.prompt import quoted
from conversations.tickets import changes, files, notices
from conversations.turns import episode
from skills_app.shared_reads import shared
from skills_app.tools import Call, ErrorType, Json, Staged, ToolError, skill_tool, text_parameter

MOST_LISTED = 10
MOST_IN_PROMPT = 5
MOST_NOTES = 10
LONGEST_NOTE_IN_PROMPT = 600
LATELY = timedelta(days=14)
BUILT_IN_KINDS = [Ticket.Kind.QUESTION.value, Ticket.Kind.QUOTATION.value, Ticket.Kind.COMPLAINT.value]


@shared
def _kind_parameter() -> Json:
    own = list(TicketKind.objects.all())
    parameter: Json = {"type": "string", "enum": list(dict.fromkeys([*(kind.code for kind in own), *BUILT_IN_KINDS]))}
    if own:
        uses = [f"{kind.code}: {kind.description or kind.name}" for kind in own]
        parameter["description"] = "\n".join(["Use one of the business's own if it fits.", *uses])
    return parameter


@skill_tool(
    {
        "subject": text_parameter("One line that staff and the customer will recognise.", 200),
        "description": {"type": "string", "maxLength": 4000, "description": "The details that the customer gave."},
        "kind": _kind_parameter,
        "priority": {"enum": Ticket.Priority.values, "description": "Above normal only if waiting does them harm."},
    },
    writes=True,
    per_minute=10,
)
def create_ticket(
    ctx: TurnContext,
    subject: str,
    description: str = "",
    kind: str = Ticket.Kind.QUESTION,
    priority: str = Ticket.Priority.NORMAL,
) -> Json:
    """Records something for staff to follow up later, with the files that the customer has just sent. It does not
    call a person into the chat."""
    conversation = ctx.lock()
    values = {"subject": subject, "kind": kind, "priority": priority}
    if kind == Ticket.Kind.COMPLAINT and (ticket := _handoff_under_way(conversation)):
        changes.edit(ticket, values)
        changes.add_note(ticket, description or subject)
        remark = {"note": "A person was already called, and the complaint is on that ticket. It has only this number."}
    else:
        ticket = changes.raise_for_customer(conversation, description=description, **values)
        remark = {}
    files.attach(ticket, ctx)
    return {"ticket_ref": ticket.ref, "status": ticket.status, **remark}


@skill_tool()
def find_open_tickets(ctx: TurnContext) -> Json:
    """Lists this customer's open tickets, newest first, and those that were closed lately."""
    found = _with_public_notes(Ticket.objects.latest_open(ctx.conversation, most=MOST_LISTED))
    closed = _with_public_notes([ticket for ticket in _current(ctx, most=MOST_LISTED) if ticket.is_closed])
    if ctx.direct:
        business = ctx.business
        lines = [business.say("tickets_open" if found else "tickets_none"), *(_line(business, one) for one in found)]
        if closed:
            lines += ["", business.say("tickets_closed_lately"), *(_line(business, ticket) for ticket in closed)]
        ctx.stage(Staged("\n".join(lines)))
    result = {"tickets": [_in_brief(ctx, ticket) | {"description": ticket.description[:500]} for ticket in found]}
    return result | ({"closed_lately": [_in_brief(ctx, ticket) for ticket in closed]} if closed else {})


@skill_tool({"ticket_ref": {"type": "integer"}})
def get_ticket(ctx: TurnContext, ticket_ref: int) -> Json:
    """Gives the status of any of this customer's tickets, closed ones too, and what staff wrote to them on it."""
    [ticket] = _with_public_notes([_ticket(ctx.conversation, ticket_ref)])
    if ctx.direct:
        offered = [notices.reopen_button(ticket, ctx.business)] if ticket.is_closed else []
        ctx.stage(Staged(_line(ctx.business, ticket), offered))
    notes = [_from_staff(ctx, note) for note in list(ticket.notes.all())[-MOST_NOTES:]]
    return _describe(ctx, ticket) | {"from_staff": notes}


@skill_tool(
    {
        "ticket_ref": {"type": "integer"},
        "note": text_parameter("What the customer added.", TicketNote.LONGEST),
        "close": {"type": "boolean", "description": "Only when the customer says that it is solved."},
    },
    writes=True,
)
def update_ticket(ctx: TurnContext, ticket_ref: int, note: str, close: bool = False) -> Json:
    """Adds a note to one of this customer's tickets, with the files that they have just sent. A closed one is opened
    again."""
    ticket = _ticket(ctx.lock(), ticket_ref)
    if close and ticket.kind == Ticket.Kind.HANDOFF:
        raise ToolError(ErrorType.NOT_ALLOWED, "Only staff close a handoff. Add the note without `close`.")
    reopens = ticket.is_closed and not close
    changes.add_note(ticket, note)
    files.attach(ticket, ctx)
    if close:
        changes.edit(ticket, {"status": Ticket.Status.CLOSED})
    elif reopens:
        changes.edit(ticket, {"status": Ticket.Status.OPEN})
        TicketRaised(ticket, note).announce()
    if ctx.direct:
        said = ctx.business.say("ticket_reopened" if reopens else "ticket_added_to", ref=ticket.ref)
        ctx.stage(Staged(said, durable=True))
    return _describe(ctx, ticket)


def context(ctx: TurnContext) -> str:
    found = [_in_brief(ctx, ticket) for ticket in _with_public_notes(_current(ctx, most=MOST_IN_PROMPT))]
    if not found:
        return ""
    advice = "If they say that a closed one is not solved, update_ticket opens it again."
    has_a_closed_one = any(ticket["status"] == Ticket.Status.CLOSED for ticket in found)
    return join_filled("\n", [f"Their open and recent tickets: {quoted(found)}", advice if has_a_closed_one else ""])


def without_model(ctx: TurnContext) -> Call | None:
    """A reply that quotes a ticket's notice is added to the ticket. A message with its number gets its status.

    So does an answer to its template, which has no button to open the ticket again.
    """
    theirs = ctx.conversation.tickets
    quoted_ids = [quote.id for message in ctx.pending if (quote := message.info.quote)]
    replied_to = [notices.ref_in(message) for message in ctx.conversation.messages.filter(pk__in=quoted_ids)]
    if ticket := theirs.filter(ref__in=[ref for ref in replied_to if ref]).first():
        return Call("update_ticket", {"ticket_ref": ticket.ref, "note": ctx.text[: TicketNote.LONGEST] or "📎"})
    numbers = [int(word) for word in words(ctx.text) if word.isdecimal() and len(word) < 10]
    templates = [message for message in options.last_turn(ctx.earlier) if message.kind == Message.Kind.TEMPLATE]
    ticket = theirs.filter(ref__in=numbers + [ref for one in templates if (ref := notices.ref_in(one))]).first()
    return Call("get_ticket", {"ticket_ref": ticket.ref}) if ticket else None


def unfinished(ctx: TurnContext) -> bool:
    return ctx.conversation.tickets.open().filter(created_at__gte=timezone.now() - episode.LENGTH).exists()


def _ticket(conversation: Conversation, ref: int) -> Ticket:
    ticket = conversation.tickets.filter(ref=ref).first()
    if ticket is None:
        raise ToolError(ErrorType.NOT_FOUND, "This customer has no such ticket. Call find_open_tickets.")
    return ticket


def _current(ctx: TurnContext, *, most: int) -> list[Ticket]:
    return Ticket.objects.open_or_changed(ctx.conversation, since=timezone.now() - LATELY, most=most)


def _with_public_notes(tickets: list[Ticket]) -> list[Ticket]:
    """After this, each one's `notes.all()` has only those that the customer may read."""
    prefetch_related_objects(tickets, Prefetch("notes", TicketNote.objects.filter(public=True)))
    return tickets


def _handoff_under_way(conversation: Conversation) -> Ticket | None:
    if conversation.state != Conversation.State.WAITING:
        return None
    recent = conversation.tickets.open().filter(created_at__gte=timezone.now() - episode.LENGTH)
    return recent.filter(kind=Ticket.Kind.HANDOFF).first()


def _describe(ctx: TurnContext, ticket: Ticket) -> Json:
    """Without its due time and its assignee, which are staff's business and no promise."""
    described: Json = {
        "ticket_ref": ticket.ref,
        "subject": ticket.subject,
        "kind": ticket.kind,
        "status": ticket.status,
    }
    if ticket.closed_at:
        described["closed_on"] = timezone.localdate(ticket.closed_at, ctx.business.zone)
    return described


def _in_brief(ctx: TurnContext, ticket: Ticket) -> Json:
    notes = list(ticket.notes.all())
    last = {"last_from_staff": _from_staff(ctx, notes[-1], longest=LONGEST_NOTE_IN_PROMPT)} if notes else {}
    return _describe(ctx, ticket) | last


def _from_staff(ctx: TurnContext, note: TicketNote, *, longest: int = TicketNote.LONGEST) -> Json:
    """Staff wrote it for the customer, so a reply may repeat its figures."""
    text = note.text if len(note.text) <= longest else f"{note.text[:longest].rpartition(' ')[0]}… (see get_ticket)"
    ctx.vouch(f"Staff wrote to them on ticket {note.ticket_id}: {text}")
    return {"on": timezone.localdate(note.created_at, ctx.business.zone), "text": text}


def _line(business: Business, ticket: Ticket) -> str:
    """With staff's last word on it. A handoff's subject is written for staff, so it is not shown."""
    subject = business.say("ticket_handoff") if ticket.kind == Ticket.Kind.HANDOFF else ticket.subject
    last_note = [note.text for note in ticket.notes.all()][-1:]
    return "\n".join([f"{ticket} · {subject} · {business.say(f'ticket_{ticket.status}')}", *last_note])
