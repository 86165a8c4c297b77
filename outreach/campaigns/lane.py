"""Sends campaigns, one message at a time, on a thread that no reply needs.

Each message is claimed in the transaction that makes it, so it never stands in the queue ahead of a reply. From then
on it is an ordinary message of the outbox, which sends it once whatever crashes.
"""

import contextlib
import dataclasses
import time
from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from common import clock
from conversations import channels
from conversations.clients import identity
from conversations.models import Business, Conversation, Incident, Message
from conversations.models.details import Details
from conversations.monitoring import incidents
from conversations.outbound import outbox, truth, writing_first
from conversations.sending import sender
from conversations.workers.chores import chore
from outreach.campaigns import audience, control, limits, report
from outreach.models import Campaign, Recipient
from skills_app.tools import Topic

Status = Campaign.Status
State = Recipient.State
EVERY = timedelta(seconds=5)
ROUND_SECONDS = 4.5  # it ends before the next is due, which may fall to another worker
SECONDS_A_MESSAGE = 0.1
DAY = timedelta(hours=24)
# The lane stands still while more customers than this await a reply, or more of its own messages are unconfirmed.
MOST_AWAITING_A_REPLY = 20
MOST_IN_THE_OUTBOX = 20
# It stops by itself once this many of its latest messages have failed.
MOST_FAILURES = 10
OF_THE_LATEST = 30
# Somebody who is chatting is tried again later, for about a day.
SILENT_FOR = timedelta(minutes=10)
PUT_OFF_FOR = timedelta(minutes=30)
MOST_TIMES_PUT_OFF = 48


@chore("send_campaigns", every=EVERY)
def send_due() -> None:
    for due in Campaign.objects.filter(status=Status.SCHEDULED, send_at__lte=timezone.now()):
        with contextlib.suppress(control.CampaignRefused):  # staff have just stopped it
            control.begin(due.pk)
    ends = time.monotonic() + ROUND_SECONDS
    for campaign in Campaign.objects.filter(status=Status.SENDING).select_related("template").order_by("send_at"):
        with contextlib.suppress(control.CampaignRefused):
            _send_until(campaign, ends)


def left_today(business: Business) -> int:
    """Of the daily limit, which all campaigns share, over the last 24 hours as WhatsApp counts its own."""
    sent = Recipient.objects.filter(queued_at__gt=timezone.now() - DAY).count()
    return max(0, business.campaign_daily_limit - sent)


@truth.check_of(f"{Campaign.TOPIC}:")
def _is_still_wanted(conversation: Conversation, message: Message) -> bool:
    """While a send is being retried, the campaign may be stopped or the customer may refuse offers."""
    campaign = Campaign.objects.filter(pk=int(Topic(message.topic).ref), status__in=[Status.SENDING, Status.DONE])
    return campaign.exists() and not audience.why_not(conversation.client_id)


def _send_until(campaign: Campaign, ends: float) -> None:
    business = Business.current()
    if incidents.is_ongoing(Incident.Kind.CHANNEL) or not channels.live().is_connected():
        return
    waiting = campaign.recipients.filter(state=State.WAITING)
    while time.monotonic() < ends and not business.is_quiet() and not _must_give_way():
        began = time.monotonic()
        if report.failures_among_the_latest(campaign, OF_THE_LATEST) >= MOST_FAILURES:
            control.stop(campaign.pk, Campaign.Stop.FAILURES)
            return
        due = waiting.filter(clock.due("due_at", longest=PUT_OFF_FOR))
        recipient = due.select_related("client").order_by("due_at", "pk").first()
        if recipient is None:
            if not waiting.exists():
                _finish_if_done(campaign)
            return
        try:
            message = campaign.message_for(recipient.client)
        except ValueError:
            control.stop(campaign.pk, Campaign.Stop.TEMPLATE)
            return
        if not _send(recipient, message, business):
            return
        time.sleep(max(0, began + SECONDS_A_MESSAGE - time.monotonic()))


def _must_give_way() -> bool:
    if limits.waiting_until() or writing_first.is_on_hold():
        return True
    awaiting_a_reply = Conversation.objects.filter(ready_at__isnull=False).count()
    unconfirmed = Message.objects.in_outbox().filter(topic__startswith=f"{Campaign.TOPIC}:").count()
    return awaiting_a_reply > MOST_AWAITING_A_REPLY or unconfirmed >= MOST_IN_THE_OUTBOX


def _send(recipient: Recipient, message: Message, business: Business) -> bool:
    """Whether the lane may go on to the next."""
    with transaction.atomic():
        conversation = identity.conversation_of(recipient.client)
        # Locking every running campaign keeps two workers from both taking the day's last message. It waits for
        # nobody, because it holds a customer's lock.
        running = Campaign.objects.filter(status=Status.SENDING).values_list("pk", flat=True)
        locked = set(running.select_for_update(no_key=True, skip_locked=True))
        if locked != set(running) or recipient.campaign_id not in locked or not left_today(business):
            return False
        claim = _queue(recipient, message, conversation, business)
    sender.carry_on(claim)
    return True


def _queue(
    recipient: Recipient, message: Message, conversation: Conversation, business: Business
) -> sender.Claim | None:
    now = timezone.now()
    still_waiting = Recipient.objects.filter(pk=recipient.pk, state=State.WAITING)
    why_not = audience.why_not(recipient.client_id)
    if why_not or recipient.times_put_off >= MOST_TIMES_PUT_OFF:
        still_waiting.update(state=State.SKIPPED, why=why_not or recipient.why)
        return None
    is_chatting = conversation.last_inbound_at and now - conversation.last_inbound_at < SILENT_FOR
    if is_chatting or writing_first.obstacle(conversation, business):
        is_with_staff = conversation.state != Conversation.State.BOT or conversation.waiting_since
        why = Recipient.Why.WITH_STAFF if is_with_staff else Recipient.Why.CHATTING
        still_waiting.update(due_at=now + PUT_OFF_FOR, times_put_off=recipient.times_put_off + 1, why=why)
        return None
    if not still_waiting.update(state=State.QUEUED, queued_at=now, why=""):
        return None
    message.conversation, message.author = conversation, Message.Author.BOT
    message.topic = Topic(Campaign.TOPIC, recipient.campaign_id)
    perishable = dataclasses.replace(writing_first.perishable(business), sender_waits_out_limits=True)
    message.details |= Details(perishable=perishable).stored()
    outbox.store([message])  # and not `put`, which would bring every recipient to the top of the inbox
    return sender.claim(conversation)


def _finish_if_done(campaign: Campaign) -> None:
    """A message that was cancelled in the outbox, as by a pause, surely never left. Its recipient waits again."""
    if Message.objects.in_outbox().filter(topic=campaign.topic).exists():
        return
    never_left = [one.recipient.pk for one in report.outcomes(campaign) if one.status == Message.Status.CANCELLED]
    campaign.recipients.filter(pk__in=never_left, state=State.QUEUED).update(
        state=State.WAITING, queued_at=None, kept_status="", times_put_off=F("times_put_off") + 1
    )
    control.finish(campaign.pk)
