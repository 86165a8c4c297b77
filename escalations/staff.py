"""Who may answer chats, and what becomes of the chats of somebody who no longer may."""

from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet
from django.db.models.signals import post_save
from django.dispatch import receiver

from conversations import transitions
from conversations.models import Conversation
from conversations.workers.chores import chore


def agents() -> QuerySet[User]:
    codename = "change_conversation"
    allowed = Q(is_superuser=True) | Q(user_permissions__codename=codename) | Q(groups__permissions__codename=codename)
    return User.objects.filter(allowed, is_active=True, is_staff=True).distinct().order_by("username")


@chore("unassign_former_agents", every=timedelta(minutes=1))
def unassign_former_agents() -> None:
    """Their chats go to Unassigned. They stay with staff, because the bot cannot know what was promised in them."""
    left_behind = Conversation.objects.with_staff().exclude(assignee=None).exclude(assignee__in=agents())
    for pk in left_behind.values_list("pk", flat=True):
        with transaction.atomic():
            conversation = Conversation.lock(pk)
            if left_behind.filter(pk=pk).exists():
                transitions.assign(conversation, None)


@receiver(post_save, sender=User)
def unassign_at_once(instance: User, created: bool, **_signal: Any) -> None:
    """The chore finds the rest, such as somebody who was taken out of their group."""
    if not created and not (instance.is_active and instance.is_staff):
        unassign_former_agents()
