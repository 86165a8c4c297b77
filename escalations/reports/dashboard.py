"""The figures on admin's home page. Simulator chats are left out."""

from datetime import datetime, time, timedelta
from decimal import Decimal
from typing import Any

from django.db.models import Aggregate, Count, DurationField, Exists, F, FloatField, Min, OuterRef, Q, Sum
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
    days = [business.now().date() - timedelta(days=back) for back in range(DAYS - 1, -1, -1)]
    since = datetime.combine(days[0], time(), business.zone)
    turns = Turn.objects.filter(COUNTED, started_at__gte=since)
    escalations = Escalation.objects.filter(COUNTED, created_at__gte=since)
    counted = Conversation.objects.filter(Q(sandbox=False) | Q(sample=True))
    totals = turns.aggregate(
        conversations=Count("conversation", distinct=True),
        spent=Sum("cost", default=Decimal(0)),
        cached=Sum("cache_read_tokens", default=0),
        uncached=Sum(F("input_tokens") + F("cache_write_tokens"), default=0),
        errors=Sum("tool_errors", default=0),
    )
    bot_ms = turns.filter(outcome=Turn.Outcome.ANSWERED).aggregate(ms=Median("total_ms", output_field=FloatField()))[
        "ms"
    ]
    escalated = Exists(escalations.filter(conversation=OuterRef("pk")))
    with_person = counted.filter(
        Q(taken_at__gte=since) | escalated, Exists(turns.filter(conversation=OuterRef("pk")))
    ).count()
    staff_wait = escalations.aggregate(
        wait=Median(F("first_reply_at") - F("created_at"), output_field=DurationField())
    )["wait"]
    by_day = turns.annotate(day=TruncDate("started_at", tzinfo=business.zone)).values_list("day")
    per_day = dict(by_day.annotate(Count("conversation", distinct=True)))
    by_reason = list(escalations.values_list("reason").annotate(count=Count("pk")).order_by("-count"))
    active, tokens = totals["conversations"], totals["cached"] + totals["uncached"]
    waiting = counted.exclude(state=Conversation.State.BOT).filter(waiting_since__isnull=False)
    return {
        "days": DAYS,
        "waiting": waiting.aggregate(count=Count("pk"), oldest=Min("waiting_since")),
        "conversations": active,
        "without_person": 100 * (active - with_person) / active if active else None,
        "bot_seconds": bot_ms and bot_ms / 1000,
        "staff_seconds": staff_wait and staff_wait.total_seconds(),
        "cost_each": totals["spent"] / active if active else None,
        "cache_rate": 100 * totals["cached"] / tokens if tokens else None,
        "tool_errors": totals["errors"],
        "breakers": breakers.open_names(),
        "per_day": {
            "labels": [formats.date_format(day, "j M") for day in days],
            "values": [per_day.get(day, 0) for day in days],
        },
        "reasons": [(Reason(reason).label, count, 100 * count // by_reason[0][1]) for reason, count in by_reason],
    }
