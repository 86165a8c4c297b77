"""The figures on admin's home page and in the daily digest."""

from decimal import Decimal
from typing import Any, TypedDict

from django.db.models import Aggregate, Count, DurationField, F, FloatField, Min, QuerySet, Sum
from django.utils import formats
from django_stubs_ext import StrOrPromise

from conversations import money
from conversations.models import Business, Draft, Reason, Turn
from escalations.models import Escalation, Rating
from escalations.reports.activity import Activity
from escalations.reports.periods import USUAL_DAYS, Period
from skills_app import breakers

DAYS = USUAL_DAYS


class Median(Aggregate):
    template = "percentile_cont(0.5) WITHIN GROUP (ORDER BY %(expressions)s)"
    name = "median"


class Figures(TypedDict):
    """For escalations/dashboard.html and the digest. A figure is None when there is nothing to work it out from."""

    period: Period
    days: int
    waiting: dict[str, Any]  # `count`, and since when the `oldest` waits
    conversations: int
    without_person: float | None  # a percentage, as are rated_good, unedited and cache_rate
    confirmed: int
    assumed: int
    orders: int
    sales: list[str]  # an amount for each currency, as `owed` has
    debtors: int
    owed: list[str]
    ratings: list[tuple[str, StrOrPromise, int]]  # each score, its label and its count
    rated_good: float | None
    shows_drafts: bool
    drafts: int
    unedited: float | None
    edited: int
    unsent: int
    bot_seconds: float | None
    staff_seconds: float | None
    closed_tickets: int
    seconds_to_close: float | None
    overdue_tickets: int
    cost_each: float | Decimal | None
    cache_rate: float | None
    tool_errors: int
    breakers: list[str]
    per_day: dict[str, list[Any]]  # the chart's `days`, `labels` and `values`
    reasons: list[tuple[str, str, int, int]]


def figures(business: Business, period: Period | None = None) -> Figures:
    period = period or Period.up_to_today(business)
    activity = Activity(period)
    each_day = activity.days
    cached = sum(day.cached for day in each_day)
    active = len(activity.chats)
    drafts = _counted_by("status", activity.drafts.filter(status__in=Draft.JUDGED))
    ratings = _counted_by("score", activity.ratings)
    return {
        "period": period,
        "days": len(each_day),
        "waiting": activity.waiting.aggregate(count=Count("pk"), oldest=Min("waiting_since")),
        "conversations": active,
        "without_person": _percent(len(activity.without_person), of=active),
        "confirmed": len(activity.confirmed),
        "assumed": len(activity.without_person - activity.confirmed),
        "orders": activity.orders.count(),
        "sales": _by_currency(activity.orders, "total", business),
        "debtors": activity.debts.values("client").distinct().count(),
        "owed": _by_currency(activity.debts, "balance", business),
        "ratings": [(score.value, score.label, ratings.get(score, 0)) for score in Rating.Score],
        "rated_good": _percent(ratings.get(Rating.Score.GOOD, 0), of=sum(ratings.values())),
        "shows_drafts": bool(drafts) or business.reply_mode == Business.ReplyMode.APPROVE,
        "drafts": sum(drafts.values()),
        "unedited": _percent(drafts.get(Draft.Status.SENT, 0), of=sum(drafts.values())),
        "edited": drafts.get(Draft.Status.EDITED, 0),
        "unsent": drafts.get(Draft.Status.DISCARDED, 0) + drafts.get(Draft.Status.TAKEN_OVER, 0),
        "bot_seconds": _bot_seconds(activity.turns),
        "staff_seconds": _median_seconds(activity.escalations, until="first_reply_at"),
        "closed_tickets": activity.closed_tickets.count(),
        "seconds_to_close": _median_seconds(activity.closed_tickets, until="closed_at"),
        "overdue_tickets": activity.overdue_tickets.count(),
        "cost_each": sum(day.spent for day in each_day) / active if active else None,
        "cache_rate": _percent(cached, of=cached + sum(day.uncached for day in each_day)),
        "tool_errors": sum(day.errors for day in each_day),
        "breakers": breakers.open_names(),
        "per_day": {
            "days": period.days,
            "labels": [formats.date_format(day, "j M") for day in period.days],
            "values": [len(day.chats) for day in each_day],
        },
        "reasons": _reasons(activity.escalations),
    }


def _percent(part: int, *, of: int) -> float | None:
    return 100 * part / of if of else None


def _counted_by(field: str, rows: QuerySet[Any]) -> dict[str, int]:
    """Commonest first."""
    return dict(rows.values_list(field).annotate(count=Count("pk")).order_by("-count"))


def _by_currency(rows: QuerySet[Any], field: str, business: Business) -> list[str]:
    """Amounts in different currencies are never added up."""
    sums = rows.values_list("currency").annotate(sum=Sum(field)).order_by("currency")
    return [money.show(amount, currency, business.locale) for currency, amount in sums]


def _bot_seconds(turns: QuerySet[Turn]) -> float | None:
    answered = turns.filter(outcome=Turn.Outcome.ANSWERED)
    milliseconds = answered.aggregate(median=Median("total_ms", output_field=FloatField()))["median"]
    return None if milliseconds is None else milliseconds / 1000


def _median_seconds(rows: QuerySet[Any], *, until: str) -> float | None:
    """From when each was created until the time in that field."""
    wait = rows.aggregate(median=Median(F(until) - F("created_at"), output_field=DurationField()))["median"]
    return None if wait is None else wait.total_seconds()


def _reasons(escalations: QuerySet[Escalation]) -> list[tuple[str, str, int, int]]:
    """Each one's key, its label, its count, and the length of its bar as a percentage of the longest."""
    counts = _counted_by("reason", escalations)
    highest = max(counts.values(), default=1)
    return [(reason, str(Reason(reason).label), count, 100 * count // highest) for reason, count in counts.items()]
