"""django-q2's ORM broker, woken by NOTIFY, with wake-ups merged and a tick every second."""

import contextlib
import time
import uuid

import psycopg
import structlog
from django.db import Error, connection
from django.utils import timezone
from django_q.brokers.orm import ORM
from django_q.signing import SignedPackage

CHANNEL = "mostrador_tasks"
TICK_SECONDS = 1.0
log = structlog.get_logger()


class Broker(ORM):  # type: ignore[misc]
    """Every task here is a wake-up over rows that hold the real work, so it is deleted as it is fetched."""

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
        payloads = []
        try:
            payloads = self._fetch()
        except (psycopg.Error, Error) as error:
            log.warning("queue_unreachable", error=type(error).__name__)
            with contextlib.suppress(psycopg.Error):
                if self._listener:
                    self._listener.close()
            self._listener = None
            time.sleep(TICK_SECONDS)
        if time.monotonic() >= self._next_tick:
            self._next_tick = time.monotonic() + TICK_SECONDS
            payloads.append(_tick())
        return [(None, payload) for payload in payloads]

    def _fetch(self) -> list[str]:
        if self._listener is None:
            self._listener = psycopg.connect(**connection.get_connection_params(), autocommit=True)
            self._listener.execute(f"LISTEN {CHANNEL}")
        list(self._listener.notifies(timeout=max(0, self._next_tick - time.monotonic()), stop_after=1))
        list(self._listener.notifies(timeout=0))
        rows = self._listener.execute(
            "DELETE FROM django_q_ormq WHERE id IN (SELECT id FROM django_q_ormq FOR UPDATE SKIP LOCKED) "
            "RETURNING payload"
        )
        distinct = {}
        for (payload,) in rows:
            with contextlib.suppress(Exception):  # signed with another key: the tick finds its work anyway
                task = SignedPackage.loads(payload)
                distinct[repr((task["func"], task["args"], task["kwargs"]))] = payload
        return list(distinct.values())

    def queue_size(self) -> int:
        with connection.cursor() as cursor:
            cursor.execute("SELECT count(*) FROM django_q_ormq")
            return int(cursor.fetchone()[0])

    def lock_size(self) -> int:
        return 0


def _tick() -> str:
    """Travels the same way as any task, so a cluster that has stopped taking tasks also stops ticking."""
    task = {
        "id": uuid.uuid4().hex,
        "name": "tick",
        "func": "conversations.workers.tasks.tick",
        "args": (),
        "kwargs": {},
    }
    return str(SignedPackage.dumps({**task, "started": timezone.now(), "ack_failure": True}))
