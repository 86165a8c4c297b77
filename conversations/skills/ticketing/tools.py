from django.utils import timezone

from conversations.context import TurnContext
from conversations.events import TicketRaised
from conversations.models import Business, Conversation, Ticket
from conversations.prompt import quoted
from conversations.transitions import ticket_status
from conversations.turns import episode
from skills_app.tools import ErrorType, Json, Staged, ToolError, skill_tool, text_parameter

MOST_LISTED = 10
MOST_IN_PROMPT = 5
KINDS = [Ticket.Kind.QUESTION.value, Ticket.Kind.QUOTATION.value, Ticket.Kind.COMPLAINT.value]


@skill_tool(
    {
        "subject": text_parameter("One line that staff will recognise.", 200),
        "description": {"type": "string", "maxLength": 4000, "description": "The details that the customer gave."},
        "kind": {"type": "string", "enum": KINDS},
    },
    writes=True,
    per_minute=10,
)
def create_ticket(ctx: TurnContext, subject: str, description: str = "", kind: str = KINDS[0]) -> Json:
    """Records something for staff to follow up later. It does not call a person into the chat."""
    conversation = ctx.lock()
    if kind == Ticket.Kind.COMPLAINT and (ticket := _handoff_under_way(conversation)):
        ticket.kind, ticket.subject = kind, subject
        ticket.save(update_fields=["kind", "subject"])
        ticket.notes.create(text=description or subject)
        note = "A person was already called, and the complaint is on that ticket. It has only this number."
        return {"ticket_ref": ticket.ref, "status": ticket.status, "note": note}
    ticket = conversation.tickets.create(subject=subject, description=description, kind=kind)
    TicketRaised(ticket).announce()
    return {"ticket_ref": ticket.ref, "status": ticket.status}


@skill_tool()
def find_open_tickets(ctx: TurnContext) -> Json:
    """Lists this customer's open tickets, newest first."""
    found = Ticket.objects.latest_open(ctx.conversation, most=MOST_LISTED)
    if ctx.direct:
        lines = [_line(ctx.business, ticket) for ticket in found]
        ctx.stage(Staged("\n".join([ctx.business.say("tickets_open" if found else "tickets_none"), *lines])))
    return {"tickets": [_describe(ticket) | {"description": ticket.description[:500]} for ticket in found]}


@skill_tool(
    {
        "ticket_ref": {"type": "integer"},
        "note": text_parameter("What the customer added.", 4000),
        "close": {"type": "boolean", "description": "Only when the customer says that it is solved."},
    },
    writes=True,
)
def update_ticket(ctx: TurnContext, ticket_ref: int, note: str, close: bool = False) -> Json:
    """Adds a note to one of this customer's tickets. A closed one is opened again."""
    ticket = ctx.lock().tickets.filter(ref=ticket_ref).first()
    if ticket is None:
        raise ToolError(ErrorType.NOT_FOUND, "This customer has no such ticket. Call find_open_tickets.")
    if close and ticket.kind == Ticket.Kind.HANDOFF:
        raise ToolError(ErrorType.NOT_ALLOWED, "Only staff close a handoff. Add the note without `close`.")
    ticket.notes.create(text=note)
    if close:
        ticket_status.change(ticket, Ticket.Status.CLOSED)
    elif ticket.status == Ticket.Status.CLOSED:
        ticket_status.change(ticket, Ticket.Status.OPEN)
        TicketRaised(ticket, note).announce()
    return _describe(ticket)


def context(ctx: TurnContext) -> str:
    found = [_describe(ticket) for ticket in Ticket.objects.latest_open(ctx.conversation, most=MOST_IN_PROMPT)]
    return f"Their open tickets: {quoted(found)}" if found else ""


def unfinished(ctx: TurnContext) -> bool:
    return ctx.conversation.tickets.open().filter(created_at__gte=timezone.now() - episode.LENGTH).exists()


def _handoff_under_way(conversation: Conversation) -> Ticket | None:
    if conversation.state != Conversation.State.WAITING:
        return None
    recent = conversation.tickets.open().filter(created_at__gte=timezone.now() - episode.LENGTH)
    return recent.filter(kind=Ticket.Kind.HANDOFF).first()


def _describe(ticket: Ticket) -> Json:
    return {"ticket_ref": ticket.ref, "subject": ticket.subject, "kind": ticket.kind, "status": ticket.status}


def _line(business: Business, ticket: Ticket) -> str:
    """A handoff's subject is written for staff, so it is not shown."""
    subject = business.say("ticket_handoff") if ticket.kind == Ticket.Kind.HANDOFF else ticket.subject
    return f"{ticket} · {subject} · {business.say(f'ticket_{ticket.status}')}"
