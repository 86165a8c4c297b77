"""Asks Twilio what became of our messages, and whether it is there at all."""

from datetime import timedelta
from http import HTTPStatus

from django.utils import timezone
from twilio.base.exceptions import TwilioException

from common import credentials
from common.text import plain
from conversations.channels.base import ChannelUnavailable, OutcomeUnknown, Receipt
from conversations.models import Message
from whatsapp.twilio import errors
from whatsapp.twilio.client import ERRORS, by_twilios_clock, client, time_of
from whatsapp.twilio.statuses import receipt_for

CLOCK_SKEW = timedelta(seconds=60)
LATEST_LISTED = 100


def find(message: Message) -> Receipt | None:
    """Looks in Twilio's list for a message whose send got no answer. Returns None if it is not there.

    Twilio has no idempotency key, so this takes a recent message with the same text and a SID that we do not know.
    """
    assert message.attempted_at
    try:
        # Not by date: a message still in Twilio's queue has none, so that filter would hide the very one we want.
        latest = client().messages.list(
            to=message.address, from_=credentials.get("TWILIO_WHATSAPP_FROM"), limit=LATEST_LISTED
        )
    except ERRORS as error:
        raise OutcomeUnknown(errors.cause_of(error)) from error
    since = by_twilios_clock(min(message.attempted_at, timezone.now()))
    recent = [listed for listed in latest if time_of(listed) >= since - CLOCK_SKEW]
    known = set(Message.objects.filter(sid__in=[listed.sid for listed in recent]).values_list("sid", flat=True))
    for listed in recent:
        if listed.sid not in known and _has_same_text(message, listed.body or ""):
            return receipt_for(listed)
    return None


def look_up(message: Message) -> Receipt | None:
    """Returns a sent message's present status, or None if Twilio does not answer."""
    try:
        return receipt_for(client().messages(message.sid).fetch())
    except ERRORS:
        return None


def probe() -> None:
    """Makes a small request, and raises if Twilio cannot be reached or refuses our credentials."""
    try:
        client().messages.list(limit=1)
    except ERRORS as error:
        is_answering = isinstance(error, TwilioException) and errors.http_status_of(error) != HTTPStatus.UNAUTHORIZED
        if is_answering:  # the list may be failing while sends work
            raise OutcomeUnknown(errors.cause_of(error)) from error
        raise ChannelUnavailable(errors.cause_of(error)) from error


def _has_same_text(message: Message, listed_body: str) -> bool:
    ours, theirs = plain(message.text), plain(listed_body)
    if message.options or message.kind != Message.Kind.TEXT:
        # Twilio renders a template itself, and may list it with its buttons or with no body at all.
        return not theirs or ours in theirs
    return ours == theirs
