"""Campaigns wait out WhatsApp's daily limit and the provider's cap, and lose no recipient to them.

Nothing says when a limit ends, or whether it is for a moment or for the day. So the lane tries again after a minute,
and after twice as long each time that it is stopped again.
"""

from datetime import datetime, timedelta

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from common import clock
from common.events import receives
from conversations import channels
from conversations.events import StoppedByALimit
from conversations.models import Marker
from conversations.monitoring import alerts
from conversations.workers.claims import Backoff
from outreach.models import Campaign, Recipient
from skills_app.tools import Topic

MARKER = "campaigns_wait"
BACKOFF = Backoff(first=timedelta(minutes=1), longest=timedelta(hours=1))
SENT_ONCE_IT_HAS_ENDED = 100  # fewer may only have been accepted before the provider reported the limit again
STOPS_BEFORE_AN_ALERT = 3


def waiting_until() -> datetime | None:
    until = Marker.time_of(MARKER)
    return until if clock.is_ahead(until, longest=BACKOFF.longest) else None


@receives(StoppedByALimit)
def wait_and_carry_on(event: StoppedByALimit) -> None:
    """The recipient goes back in the line. The report of a limit may come after the campaign seemed finished."""
    topic = Topic(event.message.topic)
    if topic.kind != Campaign.TOPIC:
        return
    campaign = Campaign.objects.select_for_update(no_key=True).filter(pk=int(topic.ref)).first()
    if campaign is None:
        return
    theirs = campaign.recipients.filter(client=event.conversation.client_id, state=Recipient.State.QUEUED)
    theirs.update(state=Recipient.State.WAITING, queued_at=None, kept_status="", due_at=timezone.now())
    Campaign.objects.filter(pk=campaign.pk, status=Campaign.Status.DONE).update(status=Campaign.Status.SENDING)
    if waiting_until():  # this one was already on its way when the wait began
        return
    stops = _stops_in_a_row() + 1
    Marker.put(MARKER, timezone.now() + BACKOFF.after(min(stops, 10)), stops=stops)
    if stops == STOPS_BEFORE_AN_ALERT:
        _alert(campaign, event.message.error_code)


def _stops_in_a_row() -> int:
    last_wait = Marker.objects.filter(name=MARKER, at__gt=timezone.now() - timedelta(days=1)).first()
    if last_wait is None or Recipient.objects.filter(queued_at__gte=last_wait.at).count() >= SENT_ONCE_IT_HAS_ENDED:
        return 0
    return int(last_wait.data["stops"])


def _alert(campaign: Campaign, code: int | None) -> None:
    with alerts.in_their_language():
        alerts.store(
            key=f"campaign_waits:{campaign.pk}:{timezone.now():%F}",
            title=_("The campaign “%(name)s” is waiting for a sending limit") % {"name": campaign},
            body="\n".join([channels.live().explain(code), _("It carries on by itself.")]),
            link=reverse("admin:campaign_overview", args=[campaign.pk]),
        )
