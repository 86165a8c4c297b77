from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import time_machine
from django.db import connection
from django.utils import timezone

from conversations.models import Job, Marker
from conversations.workers.claims import Backoff, Queue

MARKERS = Queue(Marker, "at")
JOBS = Queue(Job, "lease_until", leased=True)
MINUTE = timedelta(minutes=1)


def test_a_pause_doubles_up_to_its_limit():
    backoff = Backoff(first=timedelta(seconds=2), longest=timedelta(seconds=10))
    assert [backoff.after(attempts).seconds for attempts in range(1, 6)] == [2, 4, 8, 10, 10]


def test_workers_that_claim_together_never_share_a_row(shop):
    names = [f"row {number:02}" for number in range(40)]
    for name in names:
        Marker.put(name)

    def claim_all(_worker):
        mine = []
        while claimed := MARKERS.claim(Marker.objects.filter(name__in=names), most=2, hold=MINUTE):
            mine += [row.name for row in claimed]
        connection.close()
        return mine

    connection.close()
    with ThreadPoolExecutor(4) as workers:
        shares = list(workers.map(claim_all, range(4)))
    assert sorted(name for share in shares for name in share) == names


def test_a_dead_workers_row_is_claimed_again_and_it_can_no_longer_give_it_back(shop):
    Job.objects.create(lane="import")
    [first] = JOBS.claim(Job.objects.all(), hold=MINUTE)
    assert JOBS.claim(Job.objects.all()) == []
    with time_machine.travel(timezone.now() + MINUTE):
        [second] = JOBS.claim(Job.objects.all())
        JOBS.postpone(first, timedelta(0), percent=50)
    assert Job.objects.values_list("lease", "percent").get() == (second.lease, 0)


def test_a_postponed_row_is_due_after_its_pause(shop):
    Marker.put("row")
    rows = Marker.objects.filter(name="row")
    [claimed] = MARKERS.claim(rows, hold=60 * MINUTE)
    MARKERS.postpone(claimed, MINUTE)
    assert MARKERS.claim(rows) == []
    with time_machine.travel(timezone.now() + MINUTE):
        assert MARKERS.claim(rows) == [claimed]
