"""Asks the provider what it has not told us: whether it is up, what became of our messages, and which we missed."""

from datetime import timedelta

from django.db.models import F, Q
from django.utils import timezone

from conversations import channels
from conversations.channels.base import ChannelUnavailable, OutcomeUnknown
from conversations.models import Incident, Message
from conversations.monitoring import incidents
from conversations.sending import delivery
from conversations.workers.chores import chore

# How long after its send a message is looked up. One stays `sent` for as long as the customer's phone is off.
LOOKUPS = (timedelta(minutes=5), timedelta(hours=1), timedelta(hours=11), timedelta(hours=24))
OLDEST_LOOKED_UP = timedelta(days=2)
CAP_LASTS = timedelta(hours=24)
MOST_LOOKUPS = 200  # in one run


@chore("probe_channel", every=timedelta(seconds=20))
def probe_channel() -> None:
    """Checks that the provider answers and accepts our credentials, and opens or ends an incident.

    With a wrong token every webhook is refused, so there would be no reply whose failure could show the problem.
    """
    channel = channels.live()
    try:
        if channel.is_connected():
            channel.probe()
    except ChannelUnavailable as error:
        incidents.failed(Incident.Kind.CHANNEL, str(error))
    except OutcomeUnknown as error:
        incidents.failed(Incident.Kind.CHANNEL, str(error), seen_by="probe")
    else:
        if not Message.objects.in_outbox().exists():  # otherwise, only a send can show that sends work
            incidents.worked(Incident.Kind.CHANNEL)
            Incident.objects.filter(kind=Incident.Kind.CAP, since__lt=timezone.now() - CAP_LASTS).delete()


@chore("look_up_unreported_messages", every=timedelta(minutes=1))
def look_up_unreported() -> None:
    """Asks for the status of sent messages that have no final one. A callback is lost if it comes while we are down."""
    channel = channels.live()
    if not channel.is_connected():
        return
    now = timezone.now()
    due = Q(*(Q(checks=done, attempted_at__lte=now - age) for done, age in enumerate(LOOKUPS)), _connector=Q.OR)
    unreported = Message.objects.filter(
        due, status__in=Message.ON_ITS_WAY, attempted_at__gte=now - OLDEST_LOOKED_UP, conversation__sandbox=False
    )
    for message in unreported.exclude(sid=None).order_by("unprompted", "attempted_at")[:MOST_LOOKUPS]:  # replies first
        is_ours = Message.objects.filter(pk=message.pk, checks=message.checks).update(checks=F("checks") + 1)
        if is_ours and (receipt := channel.look_up(message)):
            delivery.record(message, receipt)


@chore("recover_missed", every=timedelta(minutes=2))
def recover_missed() -> None:
    """Asks for the customers' messages that never reached the webhook."""
    if pause := channels.live().recover_missed():
        recover_missed.run_next_in(pause)
