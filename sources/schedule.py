"""Fetches each source when its time comes, and tries again after a passing fault."""

from datetime import timedelta

import structlog
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from common.reading.files import UnreadableFile
from conversations.workers.chores import chore
from conversations.workers.claims import Queue
from sources import deciding
from sources.fetching import NotFetched, Passing
from sources.models import Reading, Source

SOURCES = Queue(Source, "due_at", longest_pause=timedelta(hours=max(Source.Every.values)))
TIME_TO_FETCH = timedelta(minutes=30)  # more than a whole site may take
RETRY_AFTER = timedelta(minutes=5)
ATTEMPTS = 3  # before a passing fault is a problem
log = structlog.get_logger()


@chore("fetch_sources", every=timedelta(minutes=1))
def fetch_due() -> None:
    active = Source.objects.filter(active=True).order_by("due_at")
    while claimed := SOURCES.claim(active, hold=TIME_TO_FETCH, is_being_fetched=True):
        _fetch(claimed[0])


def read_now(source: Source) -> None:
    """A fetch that is under way is dropped, because it may be of the address as it was."""
    Source.objects.filter(pk=source.pk).update(due_at=timezone.now())
    fetch_due.run_soon()


@transaction.atomic
def start_afresh(source: Source) -> None:
    """Forgets what was imported, so that the next reading is shown whole to a person, as the first one was."""
    Source.objects.filter(pk=source.pk).update(imported={}, size=0, digest="", problem="", failures=0)
    source.readings.exclude(status=Reading.Status.IMPORTED).delete()
    read_now(source)


def is_awaited(source: Source) -> bool:
    """Whether it is being fetched, or is about to be."""
    return source.active and (source.is_being_fetched or source.due_at <= timezone.now())


def _fetch(source: Source) -> None:
    try:
        content = deciding.reader_of(source).fetch(source)
    except (NotFetched, UnreadableFile) as problem:
        _record_failure(source, problem)
        return
    except Exception:
        log.exception("source_failed", source=source.pk)
        _record_failure(source, Passing(_("It failed unexpectedly. The log has the cause.")))
        return
    with transaction.atomic():
        if SOURCES.still_ours(source).select_for_update(no_key=True).exists():
            done = {"is_being_fetched": False, "read_at": timezone.now(), "failures": 0, "problem": ""}
            SOURCES.postpone(source, timedelta(hours=source.every_hours), **done)
            deciding.offer(source, content)


@transaction.atomic
def _record_failure(source: Source, problem: Exception) -> None:
    """Whoever has just added a source is told at once, on its page, and gets no alert."""
    if not SOURCES.still_ours(source).select_for_update(no_key=True).exists():
        return
    failures = source.failures + 1
    tries_again = isinstance(problem, Passing) and failures < ATTEMPTS
    shown = source.problem if tries_again and source.is_approved else str(problem)
    pause = RETRY_AFTER if tries_again else timedelta(hours=source.every_hours)
    SOURCES.postpone(source, pause, is_being_fetched=False, failures=failures, problem=shown)
    if shown != source.problem and source.is_approved:
        deciding.alert(source, _("%(name)s cannot be read, so nothing was changed"), [shown])
