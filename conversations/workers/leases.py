"""Who is working on a row. A lease is renewed while its holder lives, and runs out soon after it dies."""

import contextlib
import os
import threading
import time
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta

import structlog
from django.conf import settings
from django.db import Error, connection
from django.utils import timezone

from conversations.models import Conversation, Job, Message

Leased = type[Conversation] | type[Message] | type[Job]
log = structlog.get_logger()


@dataclass(frozen=True)
class Lease:
    model: Leased
    pk: int
    token: uuid.UUID
    claimed_at: float = field(default_factory=time.monotonic, compare=False)


def expiry() -> datetime:
    return timezone.now() + timedelta(seconds=settings.TURN_LEASE_SECONDS)


def claim_conversations(most: int, *, only: int | None = None) -> list[Lease]:
    """Longest wait first. Scenarios are claimed `only` by their own runner."""
    token = uuid.uuid4()
    which = "id = %(only)s" if only else "channel <> 'scenario'"
    with connection.cursor() as cursor:
        cursor.execute(
            f"""UPDATE conversations_conversation
                SET lease = %(token)s, lease_until = %(until)s, attempts = attempts + 1
                WHERE id = ANY (ARRAY(
                  SELECT id FROM conversations_conversation
                  WHERE ready_at IS NOT NULL AND {which} AND (lease_until IS NULL OR lease_until < %(now)s)
                  ORDER BY ready_at LIMIT %(most)s FOR NO KEY UPDATE SKIP LOCKED))
                RETURNING id""",
            {"token": token, "until": expiry(), "now": timezone.now(), "most": most, "only": only},
        )
        return [Lease(Conversation, pk, token) for (pk,) in cursor]


_held: set[Lease] = set()
_guard = threading.Lock()
_keeper_pid = 0


@contextlib.contextmanager
def kept(lease: Lease) -> Iterator[None]:
    global _keeper_pid
    with _guard:
        _held.add(lease)
        if _keeper_pid != os.getpid():
            _keeper_pid = os.getpid()
            threading.Thread(target=_keep, daemon=True).start()
    try:
        yield
    finally:
        with _guard:
            _held.discard(lease)


def _keep() -> None:
    while True:
        time.sleep(settings.TURN_LEASE_SECONDS / 4)
        with _guard:
            held = list(_held)
        try:
            for model in {lease.model for lease in held}:
                _renew(model, [lease for lease in held if lease.model is model])
        except Error as error:
            log.warning("leases_not_renewed", error=type(error).__name__)
        finally:
            connection.close()


def _renew(model: Leased, leases: list[Lease]) -> None:
    table = model._meta.db_table
    with connection.cursor() as cursor:
        cursor.execute(
            f"""UPDATE {table} SET lease_until = %s WHERE id = ANY (ARRAY(
                  SELECT id FROM {table} JOIN unnest(%s::bigint[], %s::uuid[]) AS held(id, lease) USING (id, lease)
                  FOR NO KEY UPDATE OF {table} SKIP LOCKED))""",
            [expiry(), [lease.pk for lease in leases], [lease.token for lease in leases]],
        )
