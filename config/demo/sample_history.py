"""Made-up past chats, so that the demo's inbox and dashboard have something to show. All are marked as samples."""

from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

from django.conf import settings
from django.utils import timezone

from commerce import charges
from conversations.models import Conversation, Draft, Message, Ticket
from conversations.models.turns import Turn
from conversations.simulation import sandbox
from conversations.tickets import changes as ticket_changes
from escalations.models import Escalation
from skills_app.costs import Usage
from skills_app.tools import Staged

PACE = timedelta(seconds=40)


def load(data: dict[str, Any]) -> None:
    """Each client plays one of the scripts, so long ago."""
    for number, entry in enumerate(data["clients"], 1):
        conversation = sandbox.create(
            channel=Conversation.Channel.SIMULATOR, address=f"sample:{number}", name=entry["name"]
        )
        _play(conversation, data["scripts"][entry["script"]], timezone.now() - timedelta(hours=entry["hours_ago"]))


def _play(conversation: Conversation, script: list[dict[str, Any]], at: datetime) -> None:
    """Writes the rows directly. Transitions would date everything now, and alert staff."""
    conversation.sample = True
    conversation.created_at = at
    escalation = ticket = None
    for step in script:
        at += PACE * step.get("after", 1)
        if "draft" in step:
            _leave_draft(conversation, step["draft"], at)
            continue
        if "charge" in step:
            _charge(conversation, **step["charge"])
            continue
        if "escalate" in step:
            escalation = _escalate(conversation, step["escalate"], at)
            ticket = escalation.ticket
        if "ticket" in step:
            ticket = _open_ticket(conversation, step["ticket"], at)
        if ticket and "closes_with" in step:
            ticket.notes.create(text=step["closes_with"], public=True)
            ticket.notes.update(created_at=at)
            _close_tickets(conversation, at)

        author = next(author for author in Message.Author.values if author in step)
        text = step[author].replace("{ref}", str(ticket.ref) if ticket else "")
        message = Message(conversation=conversation, author=author, text=text, created_at=at)
        if author == Message.Author.CUSTOMER:
            message.direction = Message.Direction.IN
            message.status = Message.Status.RECEIVED
            conversation.last_inbound_at = at
        else:
            message.direction = Message.Direction.OUT
            message.status = Message.Status.READ
            if author == Message.Author.BOT:
                message.turn = _turn(conversation, text, at, route=step.get("route", "sample"), gap=step.get("gap", ""))
            elif escalation:
                _resolve(conversation, escalation, at)
        message.save()
        conversation.preview = text[:120]
        conversation.last_message_at = at
    conversation.save()


def _charge(conversation: Conversation, *, total: int, due_in_days: int, **details: str) -> None:
    due_on = timezone.localdate() + timedelta(days=due_in_days)
    charges.create_charge(conversation.client, Decimal(total), due_on=due_on, **details)


def _open_ticket(conversation: Conversation, values: dict[str, str], at: datetime) -> Ticket:
    return ticket_changes.raise_for_customer(conversation, created_at=at, updated_at=at, **values)


def _close_tickets(conversation: Conversation, at: datetime) -> None:
    conversation.tickets.update(status=Ticket.Status.CLOSED, closed_at=at, updated_at=at)


def _escalate(conversation: Conversation, summary: dict[str, str], at: datetime) -> Escalation:
    conversation.state = Conversation.State.WAITING
    conversation.waiting_since = at
    conversation.unread = 1
    ticket = conversation.tickets.create(kind=Ticket.Kind.HANDOFF, subject=summary["wants"], created_at=at)
    return conversation.escalations.create(ticket=ticket, announced=True, created_at=at, **summary)


def _resolve(conversation: Conversation, escalation: Escalation, at: datetime) -> None:
    escalation.first_reply_at = at
    escalation.resolved_at = at
    escalation.save()
    _close_tickets(conversation, at)
    conversation.state = Conversation.State.BOT
    conversation.waiting_since = None
    conversation.unread = 0


def _leave_draft(conversation: Conversation, text: str, at: datetime) -> None:
    """So that approving can be tried with no provider. It counts as reminded of, or its customer would soon be told."""
    turn = _turn(conversation, text, at, outcome=Turn.Outcome.DRAFTED)
    draft = Draft(conversation=conversation, turn=turn, asked_at=at, created_at=at, reminded=True)
    draft.messages = [Staged(text, by_model=True)]
    draft.save()
    conversation.waiting_since = at
    conversation.unread = 1


def _turn(
    conversation: Conversation,
    reply: str,
    at: datetime,
    *,
    route: str = "sample",
    outcome: str = Turn.Outcome.ANSWERED,
    gap: str = "",
) -> Turn:
    """With made-up tokens and time, which grow with the reply's length."""
    usage = Usage(model_calls=1, input_tokens=700, output_tokens=len(reply) // 3, cache_read_tokens=3400)
    return conversation.turns.create(
        started_at=at,
        last_message_id=conversation.messages.latest("pk").pk,
        route=route,
        outcome=outcome,
        unanswered_question=gap,
        cost=usage.cost(settings.ANTHROPIC_MODEL),
        total_ms=2500 + 8 * len(reply),
        **vars(usage),
    )
