from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from common import old_names
from conversations.models import Marker
from conversations.workers import chores, jobs, tasks
from tests.customers import start_and_wait


def leave_a_mark():
    Marker.put("somebody's own chore ran")


def test_every_path_that_the_first_release_stored_has_a_key():
    assert set(old_names.KEYS_OF_OLD_PATHS.values()) <= {*chores.registered(), *jobs._declared}


def test_two_chores_cannot_share_a_key():
    with pytest.raises(ValueError, match="already a chore called deliver_alerts"):
        chores.chore("deliver_alerts", every=timedelta(hours=1))(leave_a_mark)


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


def test_a_tick_runs_a_chore_from_the_settings(shop, settings):
    settings.CHORES = {f"{__name__}.leave_a_mark": 60}
    start_and_wait(tasks.tick)
    assert Marker.time_of("somebody's own chore ran")
