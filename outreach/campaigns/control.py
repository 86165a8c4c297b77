"""Every change of a campaign's status. Each takes the row's lock, as the lane does for every message."""

from collections import defaultdict
from datetime import datetime

from django.contrib.auth.models import User
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from common.events import receives
from common.text import plain
from conversations.channels.base import Listed
from conversations.clients import identity
from conversations.events import MergingClients
from conversations.models import Business, Client, Message
from conversations.models.details import Details, Perishable
from conversations.monitoring import alerts
from conversations.outbound import outbox
from conversations.outbound.writing_first import KEEPS_FOR
from conversations.templating import approved_templates
from conversations.templating.approved_templates import VARIABLE
from conversations.transitions import consents
from outreach.campaigns import audience
from outreach.models import Campaign, Recipient
from skills_app.tools import Topic

Status = Campaign.Status
BATCH = 2000


class CampaignRefused(Exception):
    """Its message tells staff why."""


@transaction.atomic
def schedule(pk: int, *, at: datetime, seen: str) -> None:
    """`seen` is the campaign's `updated_at` on the page whose count and preview staff approved."""
    campaign = _locked(pk, Status.DRAFT)
    if seen != campaign.updated_at.isoformat():
        raise CampaignRefused(_("It was edited after you opened this page. Check it again."))
    _check_template(campaign)
    if not audience.of(campaign).exists():
        raise CampaignRefused(_("Nobody in its audience has agreed to be sent offers."))
    _set(campaign, Status.SCHEDULED, send_at=at)


@transaction.atomic
def begin(pk: int) -> None:
    """Lists its recipients, who are those of its audience at this moment."""
    campaign = _locked(pk, Status.SCHEDULED)
    ids = audience.of(campaign).order_by("pk").values_list("pk", flat=True)
    Recipient.objects.bulk_create((Recipient(campaign=campaign, client_id=one) for one in ids), BATCH)
    text = approved_templates.preview(campaign.template, campaign.values) if campaign.template else ""
    _set(campaign, Status.SENDING, has_begun=True, text=text)


@transaction.atomic
def pause(pk: int) -> None:
    """One that has not begun is a draft again, and can be edited. It keeps its date."""
    campaign = _locked(pk, Status.SCHEDULED, Status.SENDING)
    if campaign.has_begun:
        _set(campaign, Status.PAUSED)
    else:
        _set(campaign, Status.DRAFT)


@transaction.atomic
def stop(pk: int, because: Campaign.Stop) -> None:
    """It pauses by itself, and staff are alerted."""
    campaign = _locked(pk, Status.SENDING)
    _set(campaign, Status.PAUSED, stopped_because=because)
    with alerts.in_their_language():
        alerts.store(
            key=f"campaign:{pk}:{campaign.resumed_at.isoformat()}",
            title=_("The campaign “%(name)s” has stopped") % {"name": campaign},
            body=str(because.label),
            link=reverse("admin:campaign_overview", args=[pk]),
        )


@transaction.atomic
def resume(pk: int) -> None:
    campaign = _locked(pk, Status.PAUSED)
    _check_template(campaign)
    status = Status.SENDING if campaign.has_begun else Status.SCHEDULED
    _set(campaign, status, stopped_because="", resumed_at=timezone.now())


@transaction.atomic
def cancel(pk: int) -> None:
    _set(_locked(pk, Status.SCHEDULED, Status.SENDING, Status.PAUSED), Status.CANCELLED)


@transaction.atomic
def finish(pk: int) -> None:
    campaign = _locked(pk, Status.SENDING)
    if not campaign.recipients.filter(state=Recipient.State.WAITING).exists():  # a limit may just have sent one back
        _set(campaign, Status.DONE)


def stop_after_a_restore() -> int:
    """Pauses those that may have been sent since the backup, and returns how many."""
    for due in Campaign.objects.filter(status=Status.SCHEDULED, send_at__lte=timezone.now()):
        begin(due.pk)
    under_way = Campaign.objects.filter(status__in=[Status.SCHEDULED, Status.SENDING, Status.PAUSED])
    return under_way.update(status=Status.PAUSED, stopped_because=Campaign.Stop.RESTORED)


def cancel_those_begun() -> int:
    """After a restore, where no list shows whom they have reached since. Resuming one would write to those again."""
    begun = Campaign.objects.filter(stopped_because=Campaign.Stop.RESTORED, pk__in=Recipient.objects.values("campaign"))
    return begun.filter(status=Status.PAUSED).update(status=Status.CANCELLED)


def pass_over_those_reached(listed: list[Listed]) -> None:
    """After a restore, marks the recipients to whom the provider lists the campaign, so that resuming repeats none."""
    by_phone = defaultdict(list)
    for message in listed:
        if not message.inbound:
            by_phone[identity.phone_key(message.address) or identity.user_id(message.address)].append(message)
    waiting = Recipient.objects.filter(state=Recipient.State.WAITING, campaign__stopped_because=Campaign.Stop.RESTORED)
    for recipient in waiting.select_related("client", "campaign__template"):
        client = recipient.client
        for message in by_phone.get(client.phone, []) + by_phone.get(client.user_id, []):
            if message.receipt.status != Message.Status.FAILED and _may_be(recipient, message.text):
                reached = {"state": Recipient.State.QUEUED, "queued_at": message.at, "kept_status": Message.Status.SENT}
                waiting.filter(pk=recipient.pk).update(**reached)


def _may_be(recipient: Recipient, listed_text: str) -> bool:
    """A template may be listed with no text. The values are left out, because a name may have changed since."""
    template = recipient.campaign.template
    fixed_parts = VARIABLE.sub("\0", template.body).split("\0") if template else []
    return not listed_text or all(plain(part) in plain(listed_text) for part in fixed_parts)


@transaction.atomic
def send_test(campaign: Campaign, *, phone: str, user: User, key: str) -> None:
    """To a member of staff's own phone, so it needs no consent. It counts in no report. Raises CampaignRefused."""
    try:
        client, _created = Client.objects.get_or_create(
            phone=identity.typed_phone_key(phone, Business.current().region)
        )
        message = campaign.message_for(client)
    except ValueError as problem:
        raise CampaignRefused(str(problem)) from problem
    conversation = identity.conversation_of(client)
    if consents.has_said_no(client.pk) or client.blocked:
        raise CampaignRefused(_("That number has refused offers, or is blocked."))
    if key and conversation.messages.filter(idempotency_key=key).exists():
        return
    message.conversation, message.author, message.user = conversation, Message.Author.SYSTEM, user
    message.topic, message.idempotency_key = test_topic(campaign), key
    message.details |= Details(perishable=Perishable((timezone.now() + KEEPS_FOR).isoformat())).stored()
    outbox.put(conversation, [message])


def test_topic(campaign: Campaign) -> Topic:
    return Topic(f"{Campaign.TOPIC}_test", campaign.pk)


@receives(MergingClients)
def keep_one_place_in_each_campaign(event: MergingClients) -> None:
    """If either record has had it, the person has."""
    for theirs in Recipient.objects.filter(client=event.client):
        other = Recipient.objects.filter(campaign=theirs.campaign_id, client=event.into)
        if theirs.state == Recipient.State.QUEUED:
            other.exclude(state=Recipient.State.QUEUED).delete()
        if not other.exists():
            theirs.client = event.into
            theirs.save(update_fields=["client"])


def _locked(pk: int, *expected: Campaign.Status) -> Campaign:
    campaign = Campaign.objects.select_for_update(no_key=True).get(pk=pk)
    if campaign.status not in expected:
        raise CampaignRefused(_("Nothing was done, because its status is now “%s”.") % campaign.get_status_display())
    return campaign


def _check_template(campaign: Campaign) -> None:
    try:
        campaign.message_for(Client())
    except ValueError as problem:
        raise CampaignRefused(str(problem)) from problem


def _set(campaign: Campaign, status: Campaign.Status, **more: object) -> None:
    for name, value in {"status": status, **more}.items():
        setattr(campaign, name, value)
    campaign.save()
