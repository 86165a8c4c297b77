"""Renews the leases of this process's work, so that they run out only soon after it dies."""

import contextlib
import os
import threading
import time
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Self

import structlog
from django.db import Error, connection, transaction
from django.utils import timezone

from conversations.models import Conversation, Job, Message
from conversations.workers.claims import Queue, lease_length
from skills_app.waiting import resize_pool

Leased = Conversation | Message | Job
RENEWALS_A_LEASE = 4
CONVERSATIONS = Queue(Conversation, "lease_until", leased=True, counts_attempts=True)
_READY = Conversation.objects.filter(ready_at__isnull=False).order_by("ready_at").only("attempts")
_READY_FOR_WORKERS = _READY.without_scenarios()
log = structlog.get_logger()


@dataclass(frozen=True)
class Lease:
    row: Leased  # as it was when it was claimed
    token: uuid.UUID
    claimed_at: float = field(default_factory=time.monotonic, compare=False)

    @classmethod
    def on(cls, claimed: Leased) -> Self:
        assert claimed.lease
        return cls(claimed, claimed.lease)

    @property
    def pk(self) -> int:
        return self.row.pk


def claim_conversations(most: int, *, only: int | None = None) -> list[Lease]:
    """Longest wait first. Scenarios are claimed `only` by their own runner."""
    ready = _READY.filter(pk=only) if only else _READY_FOR_WORKERS
    return [Lease.on(conversation) for conversation in CONVERSATIONS.claim(ready, most=most)]


def give_back(lease: Lease) -> None:
    """Frees a conversation at once. Its attempt stays counted."""
    assert isinstance(lease.row, Conversation)
    CONVERSATIONS.postpone(lease.row, timedelta(0))


@contextlib.contextmanager
def kept(lease: Lease) -> Iterator[None]:
    _keeper.add(lease)
    try:
        yield
    finally:
        _keeper.remove(lease)


class _Keeper:
    """One thread in each process renews all of its leases."""

    def __init__(self) -> None:
        self._held: set[Lease] = set()
        self._guard = threading.Lock()
        self._started_in: int | None = None  # a process id, because a thread does not survive a fork

    def add(self, lease: Lease) -> None:
        with self._guard:
            self._held.add(lease)
            if self._started_in != os.getpid():
                self._started_in = os.getpid()
                threading.Thread(target=self._run, daemon=True).start()

    def remove(self, lease: Lease) -> None:
        with self._guard:
            self._held.discard(lease)

    def _run(self) -> None:
        """It keeps its connection. Waiting for one behind a burst of turns would let their leases run out."""
        resize_pool(+1)
        while True:
            with self._guard:
                held = list(self._held)
            try:
                renew(held)
            except Error as error:
                log.warning("leases_not_renewed", error=type(error).__name__)
                connection.close()
            time.sleep(lease_length().total_seconds() / RENEWALS_A_LEASE)


def renew(leases: list[Lease]) -> None:
    """A row that is locked waits for the next round, so that one slow transaction cannot make the others run out."""
    for model in {type(lease.row) for lease in leases}:
        own = [lease for lease in leases if isinstance(lease.row, model)]
        rows = model.objects.filter(pk__in=[lease.pk for lease in own], lease__in={lease.token for lease in own})
        with transaction.atomic():
            unlocked = list(rows.select_for_update(no_key=True, skip_locked=True).values_list("pk", flat=True))
            model.objects.filter(pk__in=unlocked).update(lease_until=timezone.now() + lease_length())


_keeper = _Keeper()
