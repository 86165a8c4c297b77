from datetime import timedelta

from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from commerce.models import Order
from conversations.models import Client
from conversations.transitions import consents
from outreach.models import Campaign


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


def reachable(clients: QuerySet[Client]) -> QuerySet[Client]:
    """Those of them who have agreed to offers, and have an address that we may write to."""
    agreed = clients.filter(Exists(consents.in_force().filter(client=OuterRef("pk"))), blocked=False)
    return agreed.filter(conversation__opted_out_at=None).exclude(phone=None, user_id=None)


def of(campaign: Campaign) -> QuerySet[Client]:
    return reachable(matching(campaign))
