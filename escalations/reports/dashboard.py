"""The figures on admin's home page. Simulator chats are left out."""

from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import Aggregate, Count, DurationField, F, FloatField, Min, Q, QuerySet
from django.utils import formats

from conversations.models import Business, Conversation, Reason, Turn
from escalations.models import Escalation
from escalations.reports.gaps import COUNTED
from skills_app import breakers

DAYS = 14


class Median(Aggregate):
    template = "percentile_cont(0.5) WITHIN GROUP (ORDER BY %(expressions)s)"
    name = "median"


class Day(NamedTuple):
    chats: list[int]  # that had a turn
    spent: Decimal
    cached: int  # input tokens, as are the uncached
    uncached: int
    errors: int  # of tools


def figures(business: Business) -> dict[str, Any]:
    """The context of escalations/dashboard.html. A figure is None when there is nothing to work it out from."""
    today = business.now().date()
    days = [today - timedelta(days=back) for back in reversed(range(DAYS))]
    since = datetime.combine(days[0], time(), business.zone)
    # By id and not by a join, which would be made for every turn.
    tests = list(Conversation.objects.filter(sandbox=True, sample=False).values_list("pk", flat=True))
    turns = Turn.objects.exclude(conversation__in=tests)
    escalations = Escalation.objects.filter(COUNTED, created_at__gte=since)
    chats = Conversation.objects.filter(Q(sandbox=False) | Q(sample=True))

    each_day = _days(days, business, leaving_out=tests)
    had_a_turn = set().union(*(day.chats for day in each_day))
    cached = sum(day.cached for day in each_day)
    active = len(had_a_turn)
    taken = chats.filter(taken_at__gte=since).values_list("pk", flat=True)
    with_person = len(had_a_turn & {*taken, *escalations.values_list("conversation", flat=True)})
    waiting = chats.with_staff().filter(waiting_since__isnull=False)
    return {
        "days": DAYS,
        "waiting": waiting.aggregate(count=Count("pk"), oldest=Min("waiting_since")),
        "conversations": active,
        "without_person": _percent(active - with_person, of=active),
        "bot_seconds": _bot_seconds(turns.filter(started_at__gte=since)),
        "staff_seconds": _staff_seconds(escalations),
        "cost_each": sum(day.spent for day in each_day) / active if active else None,
        "cache_rate": _percent(cached, of=cached + sum(day.uncached for day in each_day)),
        "tool_errors": sum(day.errors for day in each_day),
        "breakers": breakers.open_names(),
        "per_day": {
            "labels": [formats.date_format(day, "j M") for day in days],
            "values": [len(day.chats) for day in each_day],
        },
        "reasons": _reasons(escalations),
    }


def _days(days: list[date], business: Business, *, leaving_out: list[int]) -> list[Day]:
    """Each is a range of the index, because working out every turn's local date costs more than all the rest."""
    midnights = [datetime.combine(day, time(), business.zone) for day in [*days, days[-1] + timedelta(days=1)]]
    sql = """SELECT totals.* FROM unnest(%s::timestamptz[], %s::timestamptz[]) AS day(starts, ends), LATERAL (
               SELECT coalesce(array_agg(DISTINCT conversation_id), '{}'), coalesce(sum(cost), 0),
                      coalesce(sum(cache_read_tokens), 0), coalesce(sum(input_tokens + cache_write_tokens), 0),
                      coalesce(sum(tool_errors), 0)
               FROM conversations_turn
               WHERE started_at >= day.starts AND started_at < day.ends AND conversation_id <> ALL(%s::bigint[])
             ) AS totals ORDER BY day.starts"""
    with connection.cursor() as cursor:
        cursor.execute(sql, [midnights[:-1], midnights[1:], leaving_out])
        return [Day(*row) for row in cursor]


def _percent(part: int, *, of: int) -> float | None:
    return 100 * part / of if of else None


def _bot_seconds(turns: QuerySet[Turn]) -> float | None:
    answered = turns.filter(outcome=Turn.Outcome.ANSWERED)
    milliseconds = answered.aggregate(median=Median("total_ms", output_field=FloatField()))["median"]
    return None if milliseconds is None else milliseconds / 1000


def _staff_seconds(escalations: QuerySet[Escalation]) -> float | None:
    until_first_reply = F("first_reply_at") - F("created_at")
    wait = escalations.aggregate(median=Median(until_first_reply, output_field=DurationField()))["median"]
    return None if wait is None else wait.total_seconds()


def _reasons(escalations: QuerySet[Escalation]) -> list[tuple[str, int, int]]:
    """Commonest first: its label, its count, and the length of its bar as a percentage of the longest."""
    counts = dict(escalations.values_list("reason").annotate(count=Count("pk")).order_by("-count"))
    highest = max(counts.values(), default=1)
    return [(str(Reason(reason).label), count, 100 * count // highest) for reason, count in counts.items()]
