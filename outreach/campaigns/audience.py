from datetime import timedelta
from typing import Any

from django.db.models import Case, CharField, Exists, OuterRef, Q, QuerySet, Value, When
from django.utils import timezone

from commerce.models import Order
from conversations.models import Client, Conversation, Refusal
from conversations.transitions import consents
from outreach.models import Campaign, Recipient

Why = Recipient.Why


def matching(campaign: Campaign) -> QuerySet[Client]:
    """Real clients who fit its filters, whether or not they may be sent it."""
    clients = Client.objects.exclude(conversation__sandbox=True)
    if campaign.category_id:
        clients = clients.filter(category=campaign.category_id)
    if campaign.label_id:
        clients = clients.filter(conversation__labels=campaign.label_id)
    if campaign.bought:
        since = timezone.now() - timedelta(days=campaign.lately_days)
        has_bought = Exists(Order.objects.live().filter(conversation__client=OuterRef("pk"), created_at__gte=since))
        clients = clients.filter(has_bought if campaign.bought == Campaign.Bought.LATELY else ~has_bought)
    return clients


def with_why(clients: QuerySet[Client]) -> QuerySet[Any]:
    """Gives each a `why`: the Recipient.Why that they may not be sent offers, or nothing if they may."""
    agreed = Q(pk__in=consents.in_force().values("client"))
    opted_out = Q(pk__in=Conversation.objects.exclude(opted_out_at=None).values("client"))
    refused = Q(pk__in=Refusal.objects.values("client"))
    why = Case(
        When(blocked=True, then=Value(Why.BLOCKED)),
        When(opted_out | (refused & ~agreed), then=Value(Why.REFUSED)),
        When(~agreed, then=Value(Why.NO_CONSENT)),
        When(phone=None, user_id=None, then=Value(Why.NO_PHONE)),
        default=Value(""),
        output_field=CharField(),
    )
    return clients.annotate(why=why)


def why_not(client_id: int) -> str:
    """Returns the Recipient.Why that this client may not be sent offers, or nothing if they may."""
    return str(with_why(Client.objects.filter(pk=client_id)).values_list("why", flat=True).get())


def of(campaign: Campaign) -> QuerySet[Client]:
    return with_why(matching(campaign)).filter(why="")
