"""The sign that some worker, on any machine, is taking tasks."""

from datetime import timedelta

from django.utils import timezone

from conversations.models import Marker

MARKER = "heartbeat"
EVERY = timedelta(seconds=2)
LOST_AFTER = timedelta(seconds=12)


def beat() -> None:
    since_last = age()
    # A beat from the future, left by a clock that was set back, is replaced too.
    if since_last is None or abs(since_last) >= EVERY:
        Marker.put(MARKER)


def age() -> timedelta | None:
    last = Marker.time_of(MARKER)
    return timezone.now() - last if last else None


def worker_is_alive() -> bool:
    since_last = age()
    return since_last is not None and abs(since_last) < LOST_AFTER
