"""Export and erasure of one client, and the retention period."""

import json
import zipfile
from datetime import timedelta
from typing import IO

from django.contrib.admin.models import LogEntry
from django.contrib.admin.utils import NestedObjects
from django.contrib.contenttypes.models import ContentType
from django.core import serializers
from django.db import transaction
from django.db.models import Model, QuerySet
from django.dispatch import Signal
from django.utils import timezone

from conversations.context import scope_of
from conversations.models import (
    Alert,
    Attachment,
    Business,
    Client,
    Conversation,
    ErasedMessage,
    Job,
    Message,
    Ticket,
    Turn,
)
from conversations.workers.chores import chore
from skills_app import registry

BATCH = 2000
expired = Signal()  # with `before`, so that other apps drop the customer text that they keep


def export(client: Client, target: IO[bytes]) -> None:
    """A ZIP with every record that hangs from the client, in whichever app, and their files."""
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for model, rows in _records(client).items():
            listed = json.loads(serializers.serialize("json", sorted(rows, key=lambda row: row.pk)))
            text = json.dumps([{"id": row["pk"], **row["fields"]} for row in listed], ensure_ascii=False, indent=1)
            archive.writestr(f"{model._meta.model_name}.json", text)
        for attachment in Attachment.objects.filter(message__conversation__client=client).exclude(file=""):
            if attachment.file.storage.exists(attachment.file.name):
                with attachment.file.open("rb") as file:
                    archive.writestr(attachment.file.name, file.read())


@transaction.atomic
def erase(client: Client) -> None:
    for pk in Conversation.objects.filter(client=client).values_list("pk", flat=True):
        conversation = Conversation.lock(pk)
        if not conversation.sandbox:
            Job.objects.filter(lane=Job.Lane.IMPORT, parameters__kind="clients", status=Job.Status.DONE).delete()
        registry.forget_writes(scope_of(pk))
        _delete_messages(conversation.messages.all())
    for model, rows in _records(client).items():
        # Admin's log names what was changed, and that name may be theirs.
        entries = LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(model))
        entries.filter(object_id__in=[str(row.pk) for row in rows]).update(object_repr="(erased)")
    client.delete()


@chore("apply_retention", every=timedelta(hours=1))
def apply_retention() -> None:
    """Clients, orders and open tickets stay: they are the business's records, not the chat."""
    Alert.objects.filter(created_at__lt=timezone.now() - timedelta(days=30)).delete()
    left_by_a_crash = {"conversation__channel": "scenario", "created_at__lt": timezone.now() - timedelta(hours=1)}
    for client in Client.objects.filter(**left_by_a_crash):
        erase(client)
    days = Business.current().retention_days
    if days is None:
        return
    before = timezone.now() - timedelta(days=days)
    old = Message.objects.filter(created_at__lt=before, pending=False).exclude(status__in=Message.IN_OUTBOX)
    while ids := list(old.values_list("pk", flat=True)[:BATCH]):
        with transaction.atomic():
            _delete_messages(Message.objects.filter(pk__in=ids))
    while ids := list(Turn.objects.filter(started_at__lt=before).values_list("pk", flat=True)[:BATCH]):
        Turn.objects.filter(pk__in=ids).delete()
    Alert.objects.filter(created_at__lt=before).delete()
    expired.send(sender=Business, before=before)
    Ticket.objects.filter(created_at__lt=before, status=Ticket.Status.CLOSED).delete()
    Conversation.objects.filter(last_message_at__lt=before).exclude(preview="").update(preview="")


def _delete_messages(messages: QuerySet[Message]) -> None:
    real = messages.filter(direction=Message.Direction.IN, sid__isnull=False, conversation__sandbox=False)
    sids = real.values_list("sid", flat=True)
    ErasedMessage.objects.bulk_create([ErasedMessage(sid=sid) for sid in sids if sid], ignore_conflicts=True)
    for attachment in Attachment.objects.filter(message__in=messages).exclude(file=""):
        transaction.on_commit(lambda file=attachment.file: file.delete(save=False))  # type: ignore[misc]
    messages.delete()


def _records(client: Client) -> dict[type[Model], set[Model]]:
    collector = NestedObjects(using="default")
    collector.collect([client])
    return {type(next(iter(rows))): rows for rows in collector.model_objs.values() if rows}
