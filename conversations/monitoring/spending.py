"""What the model has cost today, for the daily cap."""

from datetime import datetime, time
from decimal import Decimal

from django.db.models import QuerySet, Sum

from common.events import receives
from conversations.events import ErasingConversation
from conversations.models import Business, Conversation, Marker, Turn

ERASED = "spent:"  # begins the name of a Marker that has what an erased conversation had cost that day


def today(business: Business) -> Decimal:
    """In USD."""
    erased = Marker.objects.filter(name__startswith=ERASED, at__gte=_midnight(business))
    return sum((Decimal(marker.data["cost"]) for marker in erased), _cost_today(Turn.objects.all(), business))


@receives(ErasingConversation)
def keep_what_it_cost(event: ErasingConversation) -> None:
    """Its turns go with it, as they do whenever the simulator starts again. Scenarios do not count towards the cap."""
    conversation = event.conversation
    cost = _cost_today(conversation.turns.all(), Business.current())
    if cost and conversation.channel != Conversation.Channel.SCENARIO:
        Marker.put(f"{ERASED}{conversation.pk}", cost=str(cost))


def _cost_today(turns: QuerySet[Turn], business: Business) -> Decimal:
    since_midnight = turns.filter(started_at__gte=_midnight(business))
    return Decimal(since_midnight.aggregate(total=Sum("cost", default=Decimal(0)))["total"])


def _midnight(business: Business) -> datetime:
    return datetime.combine(business.now().date(), time(), business.zone)
