"""What came of a campaign."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from commerce.models import Order
from conversations import channels
from conversations.models import Consent, Conversation, Message
from conversations.workers.chores import chore
from outreach.models import Campaign, Recipient

Status = Message.Status
State = Recipient.State
CREDITED_FOR = timedelta(days=3)  # what a person does within this time of their message is put down to it
KEPT_AFTER = timedelta(days=6)  # the shortest retention period is seven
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


@dataclass(frozen=True)
class Outcome:
    """What became of the campaign for one person."""

    recipient: Recipient
    conversation_id: int | None
    status: str  # of their latest message, because one that was tried again has two. Empty if they have none yet.
    error_code: int | None

    @property
    def has_left(self) -> bool:
        return self.status in Message.HAS_LEFT

    @property
    def has_failed(self) -> bool:
        return self.status == Status.FAILED

    @property
    def was_left_out(self) -> bool:
        return self.recipient.state == State.SKIPPED

    @property
    def is_unsent(self) -> bool:
        return not (self.has_left or self.has_failed or self.was_left_out)


def outcomes(campaign: Campaign, recipients: Iterable[Recipient] | None = None) -> list[Outcome]:
    """Returns the outcome of each of these recipients, or of all of them.

    Each query here reads one table. A campaign can add thousands of chats in minutes, and until Postgres has new
    statistics, a join over them takes half a minute.
    """
    recipients = list(campaign.recipients.order_by("pk") if recipients is None else recipients)
    queued = [one.client_id for one in recipients if one.state == State.QUEUED]
    chats = dict(Conversation.objects.filter(client__in=queued).values_list("client", "pk"))
    messages = Message.objects.filter(conversation__in=chats.values(), topic=campaign.topic).order_by("pk")
    latest = {
        chat: (status, code) for chat, status, code in messages.values_list("conversation", "status", "error_code")
    }
    found = []
    for one in recipients:
        chat = chats.get(one.client_id)
        status, code = latest.get(chat or 0, (one.kept_status, one.kept_error_code))
        found.append(Outcome(one, chat, status, code))
    return found


def of(everybody: list[Outcome]) -> CampaignReport:
    reached = [one for one in everybody if one.has_left]
    queued = [one for one in everybody if one.recipient.queued_at]
    withdrawals = Consent.objects.exclude(withdrawn_at=None)
    return CampaignReport(
        audience=len(everybody),
        waiting=sum(one.is_unsent for one in everybody),
        skipped=sum(one.was_left_out for one in everybody),
        failed=sum(one.has_failed for one in everybody),
        sent=len(reached),
        delivered=sum(one.status in (Status.DELIVERED, Status.READ) for one in reached),
        read=sum(one.status == Status.READ for one in reached),
        replied=len(_who_replied(reached) | {one.recipient.pk for one in reached if one.recipient.kept_reply}),
        ordered=len(_who_soon_had(reached, Order.objects.live(), "conversation", "created_at")),
        opted_out=len(_who_soon_had(queued, withdrawals, "client", "withdrawn_at")),
    )


def causes_of_failure(everybody: list[Outcome]) -> list[tuple[str, int]]:
    """The commonest, each with how many people it kept the message from."""
    codes = Counter(one.error_code for one in everybody if one.has_failed)
    return [(channels.explain(code), count) for code, count in codes.most_common(MOST_CAUSES)]


def failures_among_the_latest(campaign: Campaign, count: int) -> int:
    latest = campaign.recipients.filter(queued_at__gte=campaign.resumed_at).order_by("-queued_at")[:count]
    return sum(one.has_failed for one in outcomes(campaign, latest))


@chore("keep_campaign_results", every=timedelta(hours=1))
def keep_results() -> None:
    old = Recipient.objects.filter(queued_at__lte=timezone.now() - KEPT_AFTER, kept_status="")
    for campaign in Campaign.objects.filter(pk__in=old.values("campaign")):
        found = outcomes(campaign, old.filter(campaign=campaign))
        replied = _who_replied(found)
        alike = defaultdict(list)
        for one in found:
            alike[one.status or Status.SENT, one.error_code, one.recipient.pk in replied].append(one.recipient.pk)
        for (status, code, has_replied), ids in alike.items():
            old.filter(pk__in=ids).update(kept_status=status, kept_error_code=code, kept_reply=has_replied)


def _who_replied(people: list[Outcome]) -> set[int]:
    return _who_soon_had(people, Message.objects.inbound(), "conversation", "created_at")


def _who_soon_had(people: list[Outcome], rows: QuerySet[Any], owner: str, dated: str) -> set[int]:
    """Returns the ids of the recipients who have one of these rows, dated soon after their message.

    `owner` is the rows' field "client" or "conversation", and `dated` is their field with the time.
    """
    sent = {
        one.recipient.client_id if owner == "client" else one.conversation_id: (one.recipient.pk, at)
        for one in people
        if (at := one.recipient.queued_at)
    }
    if not sent:
        return set()
    times = [at for _pk, at in sent.values()]
    theirs = rows.filter(**{f"{owner}__in": sent, f"{dated}__range": (min(times), max(times) + CREDITED_FOR)})
    return {
        sent[key][0]
        for key, at in theirs.values_list(owner, dated)
        if timedelta(0) <= at - sent[key][1] <= CREDITED_FOR
    }
