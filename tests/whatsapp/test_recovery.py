from datetime import timedelta

import pytest
from django.utils import timezone

from conversations.models import Marker, Message
from conversations.sending import watching
from tests.customers import missed, work
from tests.fakes.http import Response

pytestmark = pytest.mark.usefixtures("shop")


def test_missed_messages_are_answered_once_and_in_order(installed_two_days_ago, twilio, customer, claude):
    missed(twilio, customer, "de antes de instalar", ago=timedelta(days=2, minutes=1))
    records = [missed(twilio, customer, f"renglón {n}", ago=timedelta(minutes=5)) for n in range(7)]
    missed(twilio, customer, "recién", ago=timedelta(seconds=1))
    for _ in range(2):
        watching.recover_missed()
        work()
    customer.ask("renglón 0", MessageSid=records[0].sid)
    assert [block["text"] for block in claude.last.messages[0]["content"]] == [f"renglón {n}" for n in range(7)]
    assert customer.texts == ["Con gusto."]
    assert Marker.time_of(f"chore:{watching.recover_missed.key}") < timezone.now() + timedelta(seconds=10)


def test_a_recovered_message_keeps_its_own_time_for_the_window(installed_two_days_ago, twilio, customer):
    missed(twilio, customer, "Una consulta", ago=timedelta(hours=25))
    watching.recover_missed()
    work()
    assert (customer.texts, customer.conversation.state) == ([], "waiting")


def test_a_recovered_message_brings_its_files(installed_two_days_ago, twilio, customer):
    twilio.files["/media/1"] = [Response(b"sound")]
    missed(twilio, customer, "", ago=timedelta(minutes=1), media=[("/media/1", "audio/ogg")])
    watching.recover_missed()
    work()
    assert Message.objects.get(direction="in").attachments.get().file.read() == b"sound"
