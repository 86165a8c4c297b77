"""The figures on admin's home page. Simulator chats are left out."""

from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any

from django.db.models import Aggregate, Count, DurationField, Exists, F, FloatField, Min, OuterRef, Q, QuerySet, Sum
from django.db.models.functions import TruncDate
from django.utils import formats

from conversations.models import Business, Conversation, Reason, Turn
from escalations.models import Escalation
from escalations.reports.gaps import COUNTED
from skills_app import breakers

DAYS = 14


class Median(Aggregate):
    template = "percentile_cont(0.5) WITHIN GROUP (ORDER BY %(expressions)s)"
    name = "median"


def figures(business: Business) -> dict[str, Any]:
    """The context of escalations/dashboard.html. A figure is None when there is nothing to work it out from."""
    today = business.now().date()
    days = [today - timedelta(days=back) for back in reversed(range(DAYS))]
    since = datetime.combine(days[0], time(), business.zone)
    turns = Turn.objects.filter(COUNTED, started_at__gte=since)
    escalations = Escalation.objects.filter(COUNTED, created_at__gte=since)
    chats = Conversation.objects.filter(Q(sandbox=False) | Q(sample=True))

    totals = turns.aggregate(
        conversations=Count("conversation", distinct=True),
        spent=Sum("cost", default=Decimal(0)),
        cached=Sum("cache_read_tokens", default=0),
        uncached=Sum(F("input_tokens") + F("cache_write_tokens"), default=0),
        errors=Sum("tool_errors", default=0),
    )
    active = totals["conversations"]
    had_a_turn = Exists(turns.filter(conversation=OuterRef("pk")))
    was_escalated = Exists(escalations.filter(conversation=OuterRef("pk")))
    with_person = chats.filter(had_a_turn, Q(taken_at__gte=since) | was_escalated).count()
    waiting = chats.with_staff().filter(waiting_since__isnull=False)
    return {
        "days": DAYS,
        "waiting": waiting.aggregate(count=Count("pk"), oldest=Min("waiting_since")),
        "conversations": active,
        "without_person": _percent(active - with_person, of=active),
        "bot_seconds": _bot_seconds(turns),
        "staff_seconds": _staff_seconds(escalations),
        "cost_each": totals["spent"] / active if active else None,
        "cache_rate": _percent(totals["cached"], of=totals["cached"] + totals["uncached"]),
        "tool_errors": totals["errors"],
        "breakers": breakers.open_names(),
        "per_day": _chats_per_day(turns, days, business),
        "reasons": _reasons(escalations),
    }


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


def _chats_per_day(turns: QuerySet[Turn], days: list[date], business: Business) -> dict[str, list[Any]]:
    by_day = turns.annotate(day=TruncDate("started_at", tzinfo=business.zone)).values_list("day")
    chats_on = dict(by_day.annotate(Count("conversation", distinct=True)))
    return {
        "labels": [formats.date_format(day, "j M") for day in days],
        "values": [chats_on.get(day, 0) for day in days],
    }


def _reasons(escalations: QuerySet[Escalation]) -> list[tuple[str, int, int]]:
    """Commonest first: its label, its count, and the length of its bar as a percentage of the longest."""
    counts = dict(escalations.values_list("reason").annotate(count=Count("pk")).order_by("-count"))
    highest = max(counts.values(), default=1)
    return [(str(Reason(reason).label), count, 100 * count // highest) for reason, count in counts.items()]
