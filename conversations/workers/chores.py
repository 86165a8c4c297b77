"""Work that is done by the clock, by whichever worker claims it first."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from common import clock
from conversations.models import Marker
from conversations.workers import wakeups
from conversations.workers.claims import Queue

MARKER_PREFIX = "chore:"  # each chore has a Marker with the time of its next run


@dataclass(frozen=True)
class Chore:
    key: str  # stored in markers and in queued tasks, so it never changes
    every: timedelta
    function: Callable[[], None]

    def __call__(self) -> None:
        self.function()

    @property
    def marker(self) -> str:
        return MARKER_PREFIX + self.key

    def run_soon(self) -> None:
        """As soon as the caller's transaction commits, besides its usual times."""
        wakeups.chore(self.key)

    def run_within(self, pause: timedelta) -> None:
        """Brings its next run forward, so that many callers cause one run."""
        soon = timezone.now() + pause
        Marker.objects.filter(name=self.marker, at__gt=soon).update(at=soon)

    def run_next_in(self, pause: timedelta) -> None:
        Marker.put(self.marker, timezone.now() + pause)


_declared: dict[str, Chore] = {}


def chore(key: str, *, every: timedelta) -> Callable[[Callable[[], None]], Chore]:
    """Declares a chore. Its app's `ready` must import the module, or no worker will know of it."""

    def declare(function: Callable[[], None]) -> Chore:
        if key in _declared:
            raise ValueError(f"There is already a chore called {key}.")
        _declared[key] = Chore(key, every, function)
        return _declared[key]

    return declare


def named(key: str) -> Chore:
    return _declared[key]


def claim_due() -> list[Chore]:
    """Each one that is returned has had its next run set, so no other worker gets it."""
    now = timezone.now()
    next_runs = dict(Marker.objects.filter(name__startswith=MARKER_PREFIX).values_list("name", "at"))
    claimed = []
    for one in _declared.values():
        if one.marker not in next_runs:
            Marker.objects.get_or_create(name=one.marker, defaults={"at": now})
        is_due = not clock.is_ahead(next_runs.get(one.marker), longest=one.every)
        markers = Queue(Marker, "at", longest_pause=one.every)
        if is_due and markers.claim(Marker.objects.filter(name=one.marker), hold=one.every):
            claimed.append(one)
    return claimed


def make_all_due() -> None:
    Marker.objects.filter(name__startswith=MARKER_PREFIX).delete()
