"""Circuit breakers and rate limits, kept in Postgres so that every process shares them."""

from datetime import datetime, timedelta

from django.db import connection, transaction
from django.utils import timezone

from common import clock
from skills_app.models import Breaker
from skills_app.shared_reads import shared

COOL_DOWN = timedelta(seconds=30)


@shared
def _failing() -> dict[str, datetime | None]:
    return dict(Breaker.objects.filter(failures__gt=0).values_list("name", "retry_at"))


def allows(name: str) -> bool:
    """False while open. After each cool-down one caller is let through to try."""
    retry_at = _failing().get(name)
    if retry_at is None:
        return True
    if clock.is_ahead(retry_at, longest=COOL_DOWN):
        return False
    return bool(Breaker.objects.filter(name=name, retry_at=retry_at).update(retry_at=timezone.now() + COOL_DOWN))


def succeeded(name: str) -> None:
    if name in _failing():
        Breaker.objects.filter(name=name).update(failures=0, failed_for=[], opened_at=None, retry_at=None)


@transaction.atomic
def failed(name: str, *, threshold: int, once_for: str = "") -> Breaker:
    """With `once_for`, that scope's further failures do not count, so that it cannot open the breaker by itself."""
    breaker, _ = Breaker.objects.select_for_update().get_or_create(name=name)
    if once_for not in breaker.failed_for:
        breaker.failures += 1
        if once_for and not breaker.opened_at:
            breaker.failed_for.append(once_for)
    if breaker.failures >= threshold:
        breaker.opened_at = breaker.opened_at or timezone.now()
        breaker.retry_at = timezone.now() + COOL_DOWN
    breaker.save()
    return breaker


def pause(name: str, length: timedelta, *, longest: timedelta) -> None:
    """Asks every process to hold back for this long, `longest` at most. It is kept as a breaker that never opens."""
    with connection.cursor() as cursor:
        cursor.execute(
            """INSERT INTO skills_app_breaker AS b (name, failures, failed_for, retry_at) VALUES (%s, 1, '[]', %s)
               ON CONFLICT (name) DO UPDATE SET retry_at = least(greatest(b.retry_at, excluded.retry_at), %s)""",
            [name, timezone.now() + length, timezone.now() + longest],
        )


def seconds_paused(name: str, *, longest: timedelta, afresh: bool) -> float:
    """Unless `afresh`, as it was when this turn was claimed, which costs no query."""
    until = (
        Breaker.objects.filter(name=name).values_list("retry_at", flat=True).first() if afresh else _failing().get(name)
    )
    return (until - timezone.now()).total_seconds() if until and clock.is_ahead(until, longest=longest) else 0


def open_names() -> list[str]:
    return list(Breaker.objects.filter(opened_at__isnull=False).order_by("name").values_list("name", flat=True))


def reset_all() -> None:
    Breaker.objects.all().delete()


def within_limit(key: str, per_minute: int) -> bool:
    """Counts a call in the key's current minute."""
    now = timezone.now()
    with connection.cursor() as cursor:
        cursor.execute(
            """INSERT INTO skills_app_ratewindow AS w (key, started_at, calls) VALUES (%(key)s, %(now)s, 1)
               ON CONFLICT (key) DO UPDATE SET
                 calls = CASE WHEN w.started_at BETWEEN %(from)s AND %(to)s THEN w.calls + 1 ELSE 1 END,
                 started_at = CASE WHEN w.started_at BETWEEN %(from)s AND %(to)s THEN w.started_at ELSE %(now)s END
               RETURNING calls""",
            {"key": key, "now": now, "from": now - timedelta(minutes=1), "to": now + clock.SLACK},
        )
        return bool(cursor.fetchone()[0] <= per_minute)
