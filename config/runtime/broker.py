"""Everything that depends on django-q2's internals: its broker, its table, its task format, its command and its pages.

Check this file when upgrading django-q2. The rest of the product uses only its `async_task`, in workers/wakeups.py.
"""

import contextlib
import multiprocessing
import time
import uuid
from datetime import datetime
from typing import Any

import psycopg
import structlog
from django.contrib import admin
from django.db import Error, connection
from django.utils import timezone
from django_q.brokers.orm import ORM
from django_q.management.commands import qcluster
from django_q.models import Failure, OrmQ, Schedule, Success
from django_q.signals import post_spawn
from django_q.signing import SignedPackage

from config.runtime import pulses, reloading

CHANNEL = "mostrador_tasks"
TICK = "conversations.tasks.tick"
TICK_SECONDS = 1.0
log = structlog.get_logger()


class Broker(ORM):  # type: ignore[misc]
    """The ORM broker, woken by NOTIFY, with equal wake-ups merged and a tick every second.

    Every task here is a wake-up over rows that hold the real work, so it is deleted as it is fetched.
    """

    _listener: psycopg.Connection | None = None
    _next_tick = 0.0

    @staticmethod
    def get_connection(list_key: str | None = None) -> None:
        """The parent class would hand the caller's connection back to the pool at every use."""

    def enqueue(self, task: str) -> int:
        with connection.cursor() as cursor:
            cursor.execute(
                "INSERT INTO django_q_ormq (key, payload, lock) VALUES (%s, %s, now()) RETURNING id, pg_notify(%s, '')",
                [self.list_key, task, CHANNEL],
            )
            return int(cursor.fetchone()[0])

    def dequeue(self) -> list[tuple[None, str]]:
        """Each task comes with no id, because there is no row left to acknowledge."""
        try:
            payloads = self._wait_and_fetch()
        except (psycopg.Error, Error) as error:
            log.warning("queue_unreachable", error=type(error).__name__)
            payloads = []
            self._stop_listening()
            time.sleep(TICK_SECONDS)
        if time.monotonic() >= self._next_tick:
            self._next_tick = time.monotonic() + TICK_SECONDS
            payloads.append(_tick())
        return [(None, payload) for payload in payloads]

    def queue_size(self) -> int:
        with connection.cursor() as cursor:
            cursor.execute("SELECT count(*) FROM django_q_ormq")
            return int(cursor.fetchone()[0])

    def lock_size(self) -> int:
        return 0

    def _wait_and_fetch(self) -> list[str]:
        if self._listener is None:
            self._listener = psycopg.connect(**connection.get_connection_params(), autocommit=True)
            self._listener.execute(f"LISTEN {CHANNEL}")
        # Wait for one notification or for the next tick, then drop the others: one fetch serves them all.
        list(self._listener.notifies(timeout=max(0, self._next_tick - time.monotonic()), stop_after=1))
        list(self._listener.notifies(timeout=0))
        rows = self._listener.execute(
            "DELETE FROM django_q_ormq WHERE id IN (SELECT id FROM django_q_ormq FOR UPDATE SKIP LOCKED) "
            "RETURNING payload"
        )
        return _distinct([payload for (payload,) in rows])

    def _stop_listening(self) -> None:
        if self._listener:
            with contextlib.suppress(psycopg.Error):
                self._listener.close()
        self._listener = None


class ClusterCommand(qcluster.Command):  # type: ignore[misc]
    def handle(self, *args: Any, **options: Any) -> None:
        post_spawn.connect(pulses.beat_in_a_thread)
        post_spawn.connect(reloading.start)
        super().handle(*args, **options)
        # The parent returns at once, and leaving the command would stop a private Postgres under the workers.
        while multiprocessing.active_children():
            time.sleep(0.5)


def remove_admin_pages() -> None:
    """They would show nothing, and one of them schedules any Python function."""
    from django_q import admin as _queue_admin  # noqa: F401 (it must register its models before they can be removed)

    admin.site.unregister([Success, Failure, Schedule, OrmQ])


def forget_failed_tasks(*, before: datetime) -> None:
    """django-q2 keeps every one, whatever its `save_limit`."""
    Failure.objects.filter(stopped__lt=before).delete()


def _distinct(payloads: list[str]) -> list[str]:
    by_call = {}
    for payload in payloads:
        with contextlib.suppress(Exception):  # signed with another key: the tick finds its work anyway
            task = SignedPackage.loads(payload)
            by_call[repr((task["func"], task["args"], task["kwargs"]))] = payload
    return list(by_call.values())


def _tick() -> str:
    """Travels the same way as any task, so a cluster that has stopped taking tasks also stops ticking."""
    task = {"id": uuid.uuid4().hex, "name": "tick", "func": TICK, "args": (), "kwargs": {}}
    return str(SignedPackage.dumps({**task, "started": timezone.now(), "ack_failure": True}))
