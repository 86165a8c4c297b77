"""Export and erasure of one client, and the retention period."""

import contextlib
import functools
import json
import zipfile
from datetime import datetime, timedelta
from pathlib import PurePath, PureWindowsPath
from typing import IO, cast

from django.contrib.admin.utils import NestedObjects
from django.core import serializers
from django.db import transaction
from django.db.models import FileField, Model
from django.db.models.fields.files import FieldFile
from django.utils import timezone

from common import transactions
from conversations.clients import traces
from conversations.context import draft_scope_of, scope_of
from conversations.events import ErasingConversation, RetentionApplied
from conversations.models import (
    Alert,
    Attachment,
    Business,
    Client,
    Conversation,
    ErasedMessage,
    Message,
    Ticket,
    Turn,
)
from conversations.models.chat import MessageQuerySet
from conversations.workers.chores import chore
from skills_app import writes

BATCH = 2000
ALERTS_KEPT = timedelta(days=30)
SCENARIO_CHATS_KEPT = timedelta(hours=1)  # a run erases its own, so an older one was left by a crash


def export(client: Client, target: IO[bytes]) -> None:
    """A ZIP with every record that hangs from the client, in whichever app, and their files."""
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for model, rows in _records(client).items():
            for row in rows:
                for field in model._meta.fields:
                    if isinstance(field, FileField) and (file := getattr(row, field.name)):
                        setattr(row, field.name, _add_file(archive, row, file))  # so that its JSON says where it is
            archive.writestr(f"{model._meta.model_name}.json", _as_json(rows))


def _add_file(archive: zipfile.ZipFile, row: Model, file: FieldFile) -> str:
    """Under the name that it was sent with, in a folder of its own because two may share a name. Gives its path."""
    stored = file.name or ""
    if not file.storage.exists(stored):
        return ""
    if isinstance(row, Attachment):
        name = PureWindowsPath(row.name).name.strip(". ")  # which drops any folders, with either kind of slash
        path = f"files/{row.pk}/{name or PurePath(stored).name}"
    else:
        path = f"files/{stored}"
    with file.open("rb") as opened:
        archive.writestr(path, opened.read())
    return path


@transaction.atomic
def erase(client: Client) -> None:
    """Scenarios that were saved from a test chat stay, because its words are staff's own."""
    conversation = Conversation.objects.lock_of(client)
    client.refresh_from_db(from_queryset=Client.objects.select_for_update())  # it may have been merged or erased
    transactions.allow_long_work()
    if conversation:
        pk = conversation.pk
        if conversation.sandbox:
            conversation.scenario_set.update(source=None)
        else:
            traces.scrub_what_was_drafted(client)
        ErasingConversation(conversation).announce()
        writes.forget(scope_of(pk))
        writes.forget(draft_scope_of(pk))
        _delete_messages(conversation.messages.all())
    for model, rows in _records(client).items():
        traces.scrub_log(model, [row.pk for row in rows])
    client.delete()


@chore("apply_retention", every=timedelta(hours=1))
def apply_retention() -> None:
    """Clients, orders and open tickets stay: they are the business's records, not the chat."""
    now = timezone.now()
    Alert.objects.filter(created_at__lt=now - ALERTS_KEPT).delete()
    scenario_clients = Client.objects.filter(conversation__channel=Conversation.Channel.SCENARIO)
    for client in scenario_clients.filter(created_at__lt=now - SCENARIO_CHATS_KEPT):
        with contextlib.suppress(Client.DoesNotExist):
            erase(client)
    days = Business.current().retention_days
    if days is not None:
        _forget_before(now - timedelta(days=days))


def _forget_before(before: datetime) -> None:
    """In batches, so that no transaction holds locks for long."""
    old = Message.objects.filter(created_at__lt=before, pending=False).exclude(status__in=Message.IN_OUTBOX)
    while ids := list(old.values_list("pk", flat=True)[:BATCH]):
        with transaction.atomic():
            _delete_messages(Message.objects.filter(pk__in=ids))
    while ids := list(Turn.objects.filter(started_at__lt=before).values_list("pk", flat=True)[:BATCH]):
        Turn.objects.filter(pk__in=ids).delete()
    Alert.objects.filter(created_at__lt=before).delete()
    with transaction.atomic():
        RetentionApplied(before).announce()
    closed_tickets = Ticket.objects.filter(updated_at__lt=before, status=Ticket.Status.CLOSED)
    traces.scrub_log(Ticket, closed_tickets.values_list("pk", flat=True))
    closed_tickets.delete()
    Conversation.objects.filter(last_message_at__lt=before).exclude(preview="").update(preview="")


def _delete_messages(messages: MessageQuerySet) -> None:
    """Their files go once this commits. The provider's ids stay, or recovery would fetch the messages again."""
    sids = messages.inbound().filter(conversation__sandbox=False).values_list("sid", flat=True)
    ErasedMessage.objects.bulk_create([ErasedMessage(sid=sid) for sid in sids if sid], ignore_conflicts=True)
    for attachment in Attachment.objects.filter(message__in=messages, shared=False).exclude(file=""):
        transaction.on_commit(functools.partial(attachment.file.delete, save=False))
    messages.delete()


def _as_json(rows: set[Model]) -> str:
    serialized = json.loads(serializers.serialize("json", sorted(rows, key=lambda row: row.pk)))
    return json.dumps([{"id": row["pk"], **row["fields"]} for row in serialized], ensure_ascii=False, indent=1)


def _records(client: Client) -> dict[type[Model], set[Model]]:
    """Everything that deleting the client would delete, found as admin finds it for its confirmation page."""
    collector = NestedObjects(using="default")
    collector.collect([client])
    found = cast(dict[type[Model], set[Model]], collector.model_objs)
    return {model: rows for model, rows in found.items() if rows}
