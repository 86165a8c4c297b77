"""Made-up past chats, so that the demo's inbox and dashboard have something to show. All are marked as samples."""

from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.utils import timezone

from conversations.models import Conversation, Message, Ticket
from conversations.simulation import sandbox
from skills_app.costs import Usage

PACE = timedelta(seconds=40)


def load(data: dict[str, Any]) -> None:
    """Each client plays one of the scripts, so long ago."""
    for number, entry in enumerate(data["clients"], 1):
        conversation = sandbox.create(
            channel=Conversation.Channel.SIMULATOR, address=f"sample:{number}", name=entry["name"]
        )
        _play(conversation, data["scripts"][entry["script"]], timezone.now() - timedelta(hours=entry["hours_ago"]))


def _play(conversation: Conversation, script: list[dict[str, Any]], at: datetime) -> None:
    conversation.sample, conversation.created_at, escalation, ref = True, at, None, ""
    for step in script:
        at += PACE * step.get("after", 1)
        if "escalate" in step:
            summary = step["escalate"]
            ticket = conversation.tickets.create(kind=Ticket.Kind.HANDOFF, subject=summary["wants"], created_at=at)
            escalation, ref = (
                conversation.escalations.create(ticket=ticket, announced=True, created_at=at, **summary),
                str(ticket.ref),
            )
            conversation.state, conversation.waiting_since, conversation.unread = Conversation.State.WAITING, at, 1
        author = next(author for author in Message.Author.values if author in step)
        inbound = author == Message.Author.CUSTOMER
        message = Message(
            conversation=conversation, author=author, text=step[author].replace("{ref}", ref), created_at=at
        )
        message.direction, message.status = ("in", "received") if inbound else ("out", "read")
        if inbound:
            conversation.last_inbound_at = at
        elif author == Message.Author.BOT:
            usage = Usage(model_calls=1, input_tokens=700, output_tokens=len(message.text) // 3, cache_read_tokens=3400)
            message.turn = conversation.turns.create(
                started_at=at,
                route="sample",
                outcome="answered",
                unanswered_question=step.get("gap", ""),
                cost=usage.cost(settings.ANTHROPIC_MODEL),
                total_ms=2500 + 8 * len(message.text),
                **vars(usage),
            )
        elif escalation:
            escalation.first_reply_at = escalation.resolved_at = at
            escalation.save()
            conversation.tickets.update(status=Ticket.Status.CLOSED)
            conversation.state, conversation.waiting_since, conversation.unread = Conversation.State.BOT, None, 0
        message.save()
        conversation.preview, conversation.last_message_at = message.text[:120], at
    conversation.save()
