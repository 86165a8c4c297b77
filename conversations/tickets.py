from django.db.models import QuerySet

from conversations.models import Conversation, Ticket


def open_for(conversation: Conversation) -> QuerySet[Ticket]:
    return conversation.tickets.exclude(status=Ticket.Status.CLOSED)
