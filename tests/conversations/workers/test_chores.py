from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from conversations import tasks
from conversations.models import Marker
from conversations.workers import chores
from tests.customers import start_and_wait


def test_two_chores_cannot_share_a_key():
    with pytest.raises(ValueError, match="already a chore called deliver_alerts"):
        chores.chore("deliver_alerts", every=timedelta(hours=1))(lambda: None)


def test_a_chore_is_claimed_once_in_its_period(shop):
    def due():
        return [chore.key for chore in chores.claim_due()]

    start = timezone.now()
    with time_machine.travel(start, tick=False):
        assert "resume_jobs" in due()
        assert due() == []
    with time_machine.travel(start + timedelta(seconds=30)):
        again = due()
    assert "resume_jobs" in again
    assert "apply_retention" not in again


def test_a_tick_runs_a_declared_chore(shop, monkeypatch):
    monkeypatch.setattr(chores, "_declared", {})
    chores.chore("their_own", every=timedelta(minutes=1))(lambda: Marker.put("it ran"))
    start_and_wait(tasks.tick)
    assert Marker.time_of("it ran")
