from datetime import timedelta

import pytest
from axes.models import AccessLog
from django.contrib.sessions.models import Session
from django.utils import timezone
from django_q.models import Failure
from model_bakery import baker

from config.operations import pruning
from conversations.models import ErasedMessage, Marker
from escalations.models import HandledGap, Presence
from skills_app.models import RateWindow

pytestmark = pytest.mark.usefixtures("shop")


def test_rows_go_once_nobody_will_read_them_and_no_sooner(owner, customer, time_machine):
    customer.ask("Una consulta")
    owner.get(f"/admin/inbox/{customer.conversation.pk}/")
    baker.make(RateWindow, started_at=timezone.now())
    baker.make(Failure, success=False, started=timezone.now(), stopped=timezone.now())
    for model in (HandledGap, ErasedMessage, AccessLog):
        baker.make(model)
    Marker.put("spent:1", cost="1")
    Marker.put("sample")
    models = (Session, RateWindow, Presence, HandledGap, ErasedMessage, AccessLog, Failure)

    pruning.prune()
    assert all(model.objects.exists() for model in models)
    time_machine.move_to(timezone.now() + timedelta(days=91))
    pruning.prune()
    assert [model for model in models if model.objects.exists()] == []
    assert list(Marker.objects.filter(name__in=["spent:1", "sample"]).values_list("name", flat=True)) == ["sample"]
