"""What the queue calls. Rows are the truth and a task is only a wake-up: losing or doubling one changes nothing."""

import functools
import os
from pathlib import Path

import structlog
from django.db import Error, connection
from django.utils import translation

from conversations.models import Business, Job
from conversations.sending import sender
from conversations.turns import turn
from conversations.workers import chores, heartbeat, jobs, leases, pools, wakeups

CLAIMED_AT_ONCE = 10  # the rest go to whichever worker is free next, which spreads a burst over the cores
SENDS_AT_ONCE = pools.SENDS.size * 8
log = structlog.get_logger()


def wake() -> None:
    """Starts a thread for each conversation that is ready for a turn, and for each that has something to send."""
    try:
        claimed = leases.claim_conversations(min(pools.TURNS.room, CLAIMED_AT_ONCE))
        if len(claimed) == CLAIMED_AT_ONCE:
            wakeups.conversations()
        for lease in claimed:
            pools.TURNS.start(lease, functools.partial(turn.run, lease))
        if pools.SENDS.room > 0:
            for conversation_id in sender.due(SENDS_AT_ONCE):
                pools.SENDS.start(conversation_id, functools.partial(sender.flush, conversation_id))
    finally:
        connection.close()


def chore(key: str) -> None:
    """Runs one chore in a thread, in the business's language."""
    wanted = chores.named(key)

    def run() -> None:
        with translation.override(Business.current().language):
            wanted()

    pools.CHORES.start(wanted.key, run)


def tick() -> None:
    """Runs every second. It records the heartbeat, starts the chores that are due, and looks for work.

    Nothing else would notice that a lease has expired or that a pause has ended.
    """
    if pulse := os.environ.get("MOSTRADOR_PULSE_FILE"):  # `serve` restarts a cluster that stops touching it
        Path(pulse).touch()
    try:
        heartbeat.beat()
        for due in chores.claim_due():
            chore(due.key)
        wake()
    except Error as error:
        log.warning("database_unreachable", error=type(error).__name__)


def job(lane: str) -> None:
    """Runs the waiting jobs of one lane.

    An import runs in this call, so that its worker takes no turns meanwhile: its use of the CPU would slow them.
    """
    if lane == Job.Lane.IMPORT:
        jobs.work(lane)
    else:
        pools.JOBS.start(lane, functools.partial(jobs.work, lane))
