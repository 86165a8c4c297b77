"""Joins two records of one person: their profiles, their chats and all that hangs from those."""

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import ManyToOneRel
from django.utils.translation import gettext as _

from common import audit
from conversations import transitions
from conversations.clients import traces
from conversations.events import MergingClients, MergingConversations
from conversations.models import AbsorbedChat, Client, Conversation, Draft
from conversations.transitions import drafts

PROFILE = ("name", "company", "email", "tax_id", "delivery_address", "category_id", "external_id", "blocked")


class CannotMerge(Exception):
    """Its message is for staff."""


class AlreadyOne(CannotMerge):
    """As after a double click."""


@transaction.atomic
def by_staff(client: Client, *, into: Client, user: User) -> None:
    """Where both have a value, that of `into` stays. Messages from either phone then reach the one record."""
    source, target = lock_conversations(client, into)
    if client.pk == into.pk or len(Client.objects.filter(pk__in=[client.pk, into.pk]).select_for_update()) != 2:
        raise AlreadyOne(_("These records are already one."))
    if any(chat and chat.sandbox for chat in (source, target)):
        raise CannotMerge(_("A test chat cannot be merged."))
    if any(chat and (chat.ready_at or chat.messages.in_outbox().exists()) for chat in (source, target)):
        raise CannotMerge(_("A message of theirs is being answered. Try again in a moment."))
    client.refresh_from_db()
    into.refresh_from_db()
    if source and target:
        _prepare(source, into=target, user=user)

    other_keys = [client.phone if into.phone else None, client.user_id if into.user_id else None]
    into.phone = into.phone or client.phone
    into.user_id = into.user_id or client.user_id
    into.profile_name = into.profile_name or client.profile_name
    merged = _("Merged with %(client)s") % {"client": f"#{client.pk}"}
    join(client, into=into, source=source, target=target)
    for key in filter(None, other_keys):
        into.aliases.model.objects.update_or_create(key=key, defaults={"client": into})
    if into.blocked and (conversation := Conversation.objects.lock_of(into)):
        transitions.client_blocked(conversation, user)
    audit.record(user, into, merged)


def lock_conversations(client: Client, other: Client) -> tuple[Conversation | None, Conversation | None]:
    """Each one's, if they have one. Always in the same order, so that two merges cannot wait for each other."""
    both = Conversation.objects.filter(client__in=[client, other]).order_by("pk").select_for_update(no_key=True)
    by_client = {conversation.client_id: conversation for conversation in both}
    return by_client.get(client.pk), by_client.get(other.pk)


def join(client: Client, *, into: Client, source: Conversation | None, target: Conversation | None) -> None:
    """Deletes `client`. Raises IntegrityError if both chats have something of which there may be only one."""
    if source and target:
        target.labels.add(*source.labels.all())
        source.labels.clear()
        _move_records(source, into=target)
        AbsorbedChat.objects.create(pk=source.pk, conversation=target)
        traces.move_log(source, to=target)
        transitions.absorb(target, source)
    elif source:
        transitions.move_to_client(source, into)
    for field in PROFILE:
        setattr(into, field, getattr(into, field) or getattr(client, field))
    client.aliases.update(client=into)
    traces.move_log(client, to=into)
    MergingClients(client, into).announce()
    Client.objects.filter(pk=client.pk).delete()
    into.save()


def _prepare(source: Conversation, *, into: Conversation, user: User) -> None:
    """A draft was written without the other chat's messages, so it is discarded. The customer stays in Waiting."""
    for conversation in (source, into):
        if draft := drafts.pending(conversation):
            drafts.end(draft, Draft.Status.DISCARDED, user)
    keys_in_use = into.messages.exclude(idempotency_key="").values("idempotency_key")
    source.messages.filter(idempotency_key__in=keys_in_use).update(idempotency_key="")
    MergingConversations(source, into).announce()


def _move_records(conversation: Conversation, *, into: Conversation) -> None:
    """Messages, tickets, orders and whatever else points at a conversation, in any app."""
    for relation in Conversation._meta.get_fields(include_hidden=True):
        if isinstance(relation, ManyToOneRel) and relation.one_to_many:
            name = relation.field.name
            relation.field.model._base_manager.filter(**{name: conversation}).update(**{name: into})
