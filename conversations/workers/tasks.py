"""django-q2 tasks. Rows are the truth and a task is only a wake-up: losing or doubling one changes nothing."""

import functools
import os
from datetime import timedelta
from pathlib import Path

import structlog
from django.conf import settings
from django.db import Error, connection
from django.utils import timezone, translation
from django.utils.module_loading import import_string

from conversations.models import Business, Marker
from conversations.outbound import sending
from conversations.turns import turn
from conversations.workers import leases, wakeups
from conversations.workers.pools import Crew

HEARTBEAT, HEARTBEAT_SECONDS = "heartbeat", 2
CLAIMED_AT_ONCE = 10  # the rest go to whichever worker is free next, which spreads a burst over the cores
log = structlog.get_logger()
turns, sends, chores = Crew("turn", 100), Crew("send", 16), Crew("chore", 8)


def wake() -> None:
    try:
        claimed = leases.claim_conversations(min(turns.room, CLAIMED_AT_ONCE))
        if len(claimed) == CLAIMED_AT_ONCE:
            wakeups.conversations()
        for lease in claimed:
            turns.start(lease, functools.partial(turn.run, lease))
        for conversation_id in sending.due(sends.size * 8) if sends.room > 0 else []:
            sends.start(conversation_id, functools.partial(sending.flush, conversation_id))
    finally:
        connection.close()


def chore(function: str) -> None:
    def run() -> None:
        with translation.override(Business.current().language):
            import_string(function)()

    chores.start(function, run)


def tick() -> None:
    """Every second: expired leases and backoffs wake nobody, and the chores need a clock."""
    if pulse := os.environ.get("MOSTRADOR_PULSE_FILE"):  # `serve` restarts a cluster that stops touching it
        Path(pulse).touch()
    try:
        _start_due_chores()
        wake()
    except Error as error:
        log.warning("database_unreachable", error=type(error).__name__)


def _start_due_chores() -> None:
    now = timezone.now()
    times = dict(Marker.objects.filter(name__regex=f"^(chore:|{HEARTBEAT})").values_list("name", "at"))
    if HEARTBEAT not in times or abs(now - times[HEARTBEAT]) >= timedelta(seconds=HEARTBEAT_SECONDS):
        Marker.put(HEARTBEAT)
    for function, seconds in settings.CHORES.items():
        name, following = f"chore:{function}", now + timedelta(seconds=seconds)
        if name not in times:
            claimed = Marker.objects.get_or_create(name=name, defaults={"at": following})[1]
        else:
            claimed = times[name] <= now and bool(Marker.objects.filter(name=name, at=times[name]).update(at=following))
        if claimed:
            chore(function)
