import json
import zipfile
from datetime import timedelta

import pytest
import time_machine
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from conversations.clients import privacy
from conversations.models import Attachment, Client, Message, Turn
from conversations.sending import watching
from tests import tables
from tests.customers import missed
from tests.fakes.claude import says
from tests.files import picture
from tests.model_steps import ESCALATE

pytestmark = pytest.mark.usefixtures("shop")


@pytest.fixture
def history(customer, claude, twilio, owner, request):
    request.getfixturevalue("installed_two_days_ago")
    request.getfixturevalue("order")
    claude.will(ESCALATE, says("Bien."))
    record = missed(twilio, customer, "secreto", ago=timedelta(minutes=1))
    customer.ask(
        "secreto de familia",
        MessageSid=record.sid,
        ProfileName="Secreto SA",
        **customer.file_fields(picture(), "image/png"),
    )
    owner.post(f"/admin/inbox/{customer.conversation.pk}/take/")


def tables_holding(text):
    with connection.cursor() as cursor:
        return [
            t
            for t in tables.names()
            if cursor.execute(f"SELECT 1 FROM {t} AS r WHERE r::text ILIKE %s", [f"%{text}%"]).fetchone()
        ]


def test_an_export_has_their_records_and_files_and_nobody_elses(history, customer, other, tmp_path):
    other.ask("asunto ajeno")
    call_command("export_client", customer.address, tmp_path / "out.zip")
    with zipfile.ZipFile(tmp_path / "out.zip") as archive:
        assert {"message.json", "turn.json", "order.json", "escalation.json"} <= set(archive.namelist())
        assert archive.read(json.loads(archive.read("attachment.json"))[0]["file"]) == picture()
        assert (b"secreto" in archive.read("message.json"), b"ajeno" in archive.read("message.json")) == (True, False)


def test_erasing_leaves_no_trace_and_the_backfill_brings_nothing_back(history, customer):
    file = Attachment.objects.get().file
    with pytest.raises(CommandError, match="--yes"):
        call_command("erase_client", customer.address)
    call_command("erase_client", customer.address, "--yes")
    watching.recover_missed()
    assert tables_holding("secreto") == tables_holding(customer.address[-10:]) == []
    assert not file.storage.exists(file.name)


def test_retention_deletes_old_messages_only_when_it_is_set(history, customer, business):
    with time_machine.travel(timezone.now() + timedelta(days=31)):
        privacy.apply_retention()
        assert Message.objects.exists()
        business(retention_days=30)
        privacy.apply_retention()
    assert (
        Message.objects.count(),
        Turn.objects.count(),
        Client.objects.count(),
        customer.conversation.orders.count(),
    ) == (0, 0, 1, 1)
