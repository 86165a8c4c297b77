from dataclasses import dataclass

import pytest
from django.db import transaction

from common.events import AppEvent, receives
from conversations.models import Marker

pytestmark = pytest.mark.usefixtures("shop")


@dataclass(frozen=True)
class BellRang(AppEvent):
    door: str


@dataclass(frozen=True)
class PhoneRang(AppEvent):
    pass


@receives(BellRang)
def note_the_door(event):
    Marker.put(f"door:{event.door}")


def doors():
    return list(Marker.objects.filter(name__startswith="door:").values_list("name", flat=True))


def test_a_receiver_gets_only_its_own_kind_of_event():
    with transaction.atomic():
        PhoneRang().announce()
        BellRang("front").announce()
    assert doors() == ["door:front"]


def test_what_a_receiver_wrote_is_undone_with_the_transaction():
    with transaction.atomic():
        BellRang("front").announce()
        transaction.set_rollback(True)
    assert doors() == []


def test_an_event_cannot_be_announced_outside_a_transaction():
    with pytest.raises(RuntimeError, match="BellRang must be announced inside a transaction"):
        BellRang("front").announce()
