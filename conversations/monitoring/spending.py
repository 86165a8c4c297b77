"""What the model and WhatsApp's messages have cost, in USD, and the alert when a day's reaches the owner's cap."""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import Decimal

from django.db.models import Count, Q, QuerySet, Sum
from django.utils import formats
from django.utils.translation import gettext as _

from common.events import receives
from conversations import channels
from conversations.events import ErasingConversation
from conversations.models import Business, Conversation, Marker, Message, Turn
from conversations.monitoring import alerts
from conversations.workers.chores import chore

ERASED = "spent:"  # begins the name of a Marker that has what an erased conversation had cost that day
FREE_REPLIES = 1000  # each month. A template is never free.
# What Meta bills for a reply, by the customer's country, which is taken to be the business's.
RATES = {
    "AR": "0.026",
    "BR": "0.0068",
    "CL": "0.02",
    "CO": "0.0008",
    "ES": "0.02",
    "MX": "0.0085",
    "PE": "0.03",
    "US": "0.0034",
}
RATE_ELSEWHERE = "0.0113"  # that of the rest of Latin America


@dataclass(frozen=True)
class Spent:
    model: Decimal
    sent: int  # messages
    billed: int  # those of them that Meta charges for
    rate: Decimal
    providers_fees: Decimal

    @property
    def messages(self) -> Decimal:
        return self.billed * self.rate + self.providers_fees

    @property
    def total(self) -> Decimal:
        """Of the parts as they are shown, in cents, so that they add up."""
        return round(self.model, 2) + round(self.messages, 2)


def this_month(business: Business) -> Spent:
    return _since(business.now().date().replace(day=1), business)


def today(business: Business) -> Spent:
    return _since(business.now().date(), business)


def on_the_model(business: Business, *, since: date) -> Decimal:
    midnight = _midnight(since, business)
    erased = Marker.objects.filter(name__startswith=ERASED, at__gte=midnight)
    return sum((Decimal(marker.data["cost"]) for marker in erased), _cost_of(Turn.objects.all(), since=midnight))


@chore("watch_spending", every=timedelta(minutes=5))
def alert_at_the_cap() -> None:
    """Messages count towards the alert. They stop nothing, because answering without the model takes more of them."""
    business = Business.current()
    if business.daily_cap is None:
        return
    spent = today(business)
    if spent.messages and spent.total >= business.daily_cap:
        with alerts.in_their_language():
            body = _(
                "So far today: USD %(model)s for the model, and about USD %(messages)s for WhatsApp's messages. "
                "The model stops only when its own part reaches the cap."
            )
            parts = {"model": spent.model, "messages": spent.messages}
            alerts.store(
                key=f"spending:{business.now().date()}",
                title=_("Today's spending has reached the cap"),
                body=body % {name: formats.number_format(round(part, 2)) for name, part in parts.items()},
            )


@receives(ErasingConversation)
def keep_what_it_cost(event: ErasingConversation) -> None:
    """Its turns go with it, as they do whenever the simulator starts again. Scenarios do not count towards the cap."""
    conversation = event.conversation
    business = Business.current()
    cost = _cost_of(conversation.turns.all(), since=_midnight(business.now().date(), business))
    if cost and conversation.channel != Conversation.Channel.SCENARIO:
        Marker.put(f"{ERASED}{conversation.pk}", cost=str(cost))


def _since(day: date, business: Business) -> Spent:
    """`day` is in this month. The month's earlier replies are counted too, because they use up the free ones."""
    start, month_start = _midnight(day, business), _midnight(day.replace(day=1), business)
    real = Message.objects.exclude(conversation__in=Conversation.objects.filter(sandbox=True))
    # One that the owner sent from WhatsApp's own app is free, and has no attempt of ours.
    has_left = real.filter(attempted_at__gte=month_start, status__in=Message.HAS_LEFT)
    is_recent, is_a_reply = Q(attempted_at__gte=start), ~Q(kind=Message.Kind.TEMPLATE)
    counts = has_left.aggregate(
        sent=Count("pk", filter=is_recent),
        replies=Count("pk", filter=is_recent & is_a_reply),
        earlier_replies=Count("pk", filter=~is_recent & is_a_reply),
    )
    free = min(counts["replies"], max(0, FREE_REPLIES - counts["earlier_replies"]))
    fee = channels.live().fee_per_message
    received = real.inbound().filter(created_at__gte=start).count() if fee else 0
    usual_rate = Decimal(RATES.get(business.region, RATE_ELSEWHERE))
    return Spent(
        model=on_the_model(business, since=day),
        sent=counts["sent"],
        billed=counts["sent"] - free,
        rate=usual_rate if business.message_rate is None else business.message_rate,
        providers_fees=fee * (counts["sent"] + received),
    )


def _cost_of(turns: QuerySet[Turn], *, since: datetime) -> Decimal:
    return Decimal(turns.filter(started_at__gte=since).aggregate(total=Sum("cost", default=Decimal(0)))["total"])


def _midnight(day: date, business: Business) -> datetime:
    return datetime.combine(day, time(), business.zone)
