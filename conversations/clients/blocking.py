"""Saving a client whom staff may have just blocked, from wherever they did it."""

import contextlib
from collections.abc import Iterator

from django.contrib.auth.models import User
from django.db import transaction

from conversations import transitions
from conversations.models import Client, Conversation


@contextlib.contextmanager
def noticed(client: Client, user: User) -> Iterator[None]:
    """Save the client inside it. If that blocks them, their chat leaves the inbox's queues."""
    with transaction.atomic():
        conversation = Conversation.objects.lock_of(client) if client.pk else None
        was_blocked = Client.objects.is_blocked(client.pk)
        yield
        if conversation and client.blocked and not was_blocked:
            transitions.client_blocked(conversation, user)
