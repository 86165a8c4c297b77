"""Gives the transcription of voice notes the names that customers order most, so that it spells them as we do."""

from datetime import timedelta

from django.db.models import Count
from django.utils import timezone

from commerce.models import Order, OrderLine
from conversations.voice import local
from conversations.workers.chores import chore

RECENT = timedelta(days=90)
MOST = 30


@chore("name_best_sellers", every=timedelta(hours=24))
def give_as_hints() -> None:
    orders = Order.objects.live().filter(created_at__gte=timezone.now() - RECENT)
    names = OrderLine.objects.filter(order__in=orders).values("name").annotate(times=Count("pk"))
    local.set_hints(row["name"] for row in names.order_by("-times", "name")[:MOST])
