"""The photos and files that a customer sent about a ticket."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from conversations.context import TurnContext
from conversations.models import Attachment, Message, Ticket

SENT_JUST_BEFORE = timedelta(hours=1)


def attach(ticket: Ticket, ctx: TurnContext) -> None:
    """Gives the ticket the files that this turn answers, and those just before them, unless another has them."""
    since = timezone.now() - SENT_JUST_BEFORE
    messages = [*ctx.pending, *(message for message in ctx.earlier if message.created_at >= since)]
    with_files = [message for message in messages if message.inbound and message.kind == Message.Kind.MEDIA]
    Attachment.objects.filter(message__in=with_files, ticket=None).update(ticket=ticket)


def sent_while_open(ticket: Ticket) -> QuerySet[Attachment]:
    """Returns those that no ticket has, as when a person had the chat. They may be about something else."""
    theirs = ticket.conversation.messages.inbound().filter(kind=Message.Kind.MEDIA)
    ended = (ticket.closed_at or ticket.created_at) if ticket.is_closed else timezone.now()
    return Attachment.objects.filter(
        message__in=theirs.filter(created_at__range=(ticket.created_at - SENT_JUST_BEFORE, ended)), ticket=None
    )
