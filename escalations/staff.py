"""Who may answer chats, and what becomes of the chats and tickets of somebody who no longer may."""

from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.db.models.signals import post_save
from django.dispatch import receiver

from common.permissions import staff_who_may
from conversations import transitions
from conversations.models import Conversation, Ticket
from conversations.tickets import changes as ticket_changes
from conversations.workers.chores import chore


def agents() -> QuerySet[User]:
    return staff_who_may("change_conversation")


@chore("unassign_former_agents", every=timedelta(minutes=1))
def unassign_former_agents() -> None:
    """Their chats go to Unassigned. They stay with staff, because the bot cannot know what was promised in them."""
    left_behind = Conversation.objects.with_staff().exclude(assignee=None).exclude(assignee__in=agents())
    for pk in left_behind.values_list("pk", flat=True):
        with transaction.atomic():
            conversation = Conversation.lock(pk)
            if left_behind.filter(pk=pk).exists():
                transitions.assign(conversation, None)
    for ticket in Ticket.objects.open().exclude(assignee=None).exclude(assignee__in=staff_who_may("change_ticket")):
        ticket_changes.edit(ticket, {"assignee": None})


@receiver(post_save, sender=User)
def unassign_at_once(instance: User, created: bool, **_signal: Any) -> None:
    """The chore finds the rest, such as somebody who was taken out of their group."""
    if not created and not (instance.is_active and instance.is_staff):
        unassign_former_agents()
