"""The one way in which a worker takes a row for itself, and gives it back for later.

Every such row has a column that says when it is next due. Claiming it moves that time forward, so no other worker
takes it, and a worker that dies leaves it to be claimed again once that time comes.
"""

import uuid
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Generic, TypeVar

from django.conf import settings
from django.db import transaction
from django.db.models import F, Model, Q, QuerySet
from django.utils import timezone

from common import clock

Row = TypeVar("Row", bound=Model)


@dataclass(frozen=True)
class Backoff:
    """A pause that doubles after each failed attempt."""

    first: timedelta
    longest: timedelta

    def after(self, attempts: int) -> timedelta:
        doublings: int = 2 ** (attempts - 1)
        return min(self.first * doublings, self.longest)


def lease_length() -> timedelta:
    return timedelta(seconds=settings.TURN_LEASE_SECONDS)


@dataclass(frozen=True)
class Queue(Generic[Row]):
    """How the rows of one model are claimed.

    due_field: when a row may next be claimed. Empty means never, unless the rows are leased.
    leased: a claim also writes a token in `lease`, and leases.kept renews it for as long as the work takes. An empty
        `due_field` then means that the row is free.
    counts_attempts: a claim adds one to `attempts`.
    longest_pause: the most that a row is ever held or postponed for, if that is more than a lease. See common.clock.
    """

    model: type[Row]
    due_field: str
    leased: bool = False
    counts_attempts: bool = False
    longest_pause: timedelta = timedelta(0)

    @property
    def longest_wait(self) -> timedelta:
        return max(self.longest_pause, lease_length())

    def claim(self, rows: QuerySet[Row], *, most: int = 1, hold: timedelta | None = None, **changes: Any) -> list[Row]:
        """Takes the first of `rows` that are due. Those that another worker is claiming just now are passed over."""
        due = clock.due(self.due_field, longest=self.longest_wait)
        if self.leased:
            due |= Q(**{self.due_field: None})
        with transaction.atomic():
            claimed = list(rows.filter(due).select_for_update(no_key=True, skip_locked=True)[:most])
            if claimed:
                self.take(claimed, hold=hold, **changes)
        return claimed

    def take(self, locked: list[Row], *, hold: timedelta | None = None, **changes: Any) -> None:
        """Claims rows that the caller has locked, for `hold` or for one lease, and writes `changes` with the claim."""
        changes[self.due_field] = timezone.now() + (hold or lease_length())
        if self.leased:
            changes["lease"] = uuid.uuid4()
        counted = {"attempts": F("attempts") + 1} if self.counts_attempts else {}
        self.model._default_manager.filter(pk__in=[row.pk for row in locked]).update(**changes, **counted)
        for row in locked:
            for name, value in changes.items():
                setattr(row, name, value)
            if self.counts_attempts:
                row.attempts += 1  # type: ignore[attr-defined]

    def postpone(self, claimed: Row, pause: timedelta | None, **changes: Any) -> None:
        """Gives a row back, due after `pause`, or never with None. Nothing happens if the claim is no longer ours."""
        changes[self.due_field] = None if pause is None else timezone.now() + pause
        if self.leased:
            changes["lease"] = None
        self.still_ours(claimed).update(**changes)

    def still_ours(self, claimed: Row) -> QuerySet[Row]:
        """The row, unless somebody has claimed, settled or rescheduled it since."""
        proof = "lease" if self.leased else self.due_field
        return self.model._default_manager.filter(pk=claimed.pk, **{proof: getattr(claimed, proof)})
