"""What came of a campaign."""

from collections import Counter
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet, Subquery, Value
from django.db.models.functions import Coalesce
from django.utils import timezone

from commerce.models import Order
from conversations import channels
from conversations.models import Consent, Message
from conversations.workers.chores import chore
from outreach.models import Campaign, Recipient

Status = Message.Status
State = Recipient.State
CREDITED_FOR = timedelta(days=3)  # what a person does within this time of their message is put down to it
KEPT_AFTER = timedelta(days=6)  # the shortest retention period is seven
LEFT = [Status.ACCEPTED, Status.SENT, Status.DELIVERED, Status.READ]
MOST_CAUSES = 5


@dataclass(frozen=True)
class CampaignReport:
    """Each is a number of people."""

    audience: int
    waiting: int
    skipped: int
    failed: int
    sent: int
    delivered: int
    read: int
    replied: int
    ordered: int
    opted_out: int


def of(campaign: Campaign) -> CampaignReport:
    soon_after = (OuterRef("queued_at"), OuterRef("queued_at") + CREDITED_FOR)
    orders = Order.objects.live().filter(conversation__client=OuterRef("client"), created_at__range=soon_after)
    withdrawals = Consent.objects.filter(client=OuterRef("client"), withdrawn_at__range=soon_after)
    people = with_status(campaign.recipients.all(), campaign).annotate(
        replied=Exists(_replies()), ordered=Exists(orders), opted_out=Exists(withdrawals)
    )
    rows = list(people.values_list("state", "status", "kept_reply", "replied", "ordered", "opted_out", named=True))
    reached = [row for row in rows if row.status in LEFT]
    failed = sum(row.status == Status.FAILED and row.state == State.QUEUED for row in rows)
    skipped = sum(row.state == State.SKIPPED for row in rows)
    return CampaignReport(
        audience=len(rows),
        waiting=len(rows) - len(reached) - failed - skipped,
        skipped=skipped,
        failed=failed,
        sent=len(reached),
        delivered=sum(row.status in (Status.DELIVERED, Status.READ) for row in reached),
        read=sum(row.status == Status.READ for row in reached),
        replied=sum(row.replied or row.kept_reply for row in reached),
        ordered=sum(row.ordered for row in reached),
        opted_out=sum(row.opted_out for row in rows),
    )


def causes_of_failure(campaign: Campaign) -> list[tuple[str, int]]:
    """The commonest, each with how many people it kept the message from."""
    failed = with_status(campaign.recipients.filter(state=State.QUEUED), campaign).filter(status=Status.FAILED)
    codes = failed.annotate(code=Subquery(_messages(campaign).values("error_code")[:1])).values_list("code", flat=True)
    return [(channels.live().explain(code), count) for code, count in Counter(codes).most_common(MOST_CAUSES)]


def failures_among_the_latest(campaign: Campaign, count: int) -> int:
    latest = campaign.recipients.filter(queued_at__gte=campaign.resumed_at).order_by("-queued_at")
    return list(with_status(latest, campaign).values_list("status", flat=True)[:count]).count(Status.FAILED)


def with_status(recipients: QuerySet[Recipient], campaign: Campaign) -> QuerySet[Any]:
    """That of each one's latest message, because one that was tried again has two."""
    return recipients.annotate(status=Coalesce(Subquery(_messages(campaign).values("status")[:1]), "kept_status"))


@chore("keep_campaign_results", every=timedelta(hours=1))
def keep_results() -> None:
    old = Recipient.objects.filter(queued_at__lte=timezone.now() - KEPT_AFTER, kept_status="")
    for campaign in Campaign.objects.filter(pk__in=old.values("campaign")):
        status = Coalesce(Subquery(_messages(campaign).values("status")[:1]), Value(Status.SENT.value))
        old.filter(campaign=campaign).update(kept_status=status, kept_reply=Exists(_replies()))


def _messages(campaign: Campaign) -> QuerySet[Message]:
    """For a subquery of recipients."""
    return Message.objects.filter(conversation__client=OuterRef("client"), topic=campaign.topic).order_by("-pk")


def _replies() -> QuerySet[Message]:
    """For a subquery of recipients."""
    soon_after = (OuterRef("queued_at"), OuterRef("queued_at") + CREDITED_FOR)
    return Message.objects.inbound().filter(conversation__client=OuterRef("client"), created_at__range=soon_after)
