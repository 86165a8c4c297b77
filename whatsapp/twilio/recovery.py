"""Twilio does not redeliver, so messages that never reached the webhook are fetched from its list."""

import dataclasses
from datetime import UTC, datetime, timedelta
from typing import Any

import structlog
from django.conf import settings
from django.utils import timezone

from conversations.models import Marker
from conversations.receiving import inbound
from whatsapp.twilio import forms
from whatsapp.twilio.client import API, ERRORS, client, connected, time_of

LEFT_TO_WEBHOOK = timedelta(seconds=8)  # it carries button ids, quotes and locations, which the list lacks
OVERLAP = timedelta(minutes=30)  # with the last look, for a message that was listed late
PAUSE_AFTER_ERROR = timedelta(seconds=15)
MARKER_PREFIX = "backfill:"
log = structlog.get_logger()


def floor() -> datetime:
    """Returns when this installation began to serve this number. Older messages are never recovered."""
    marker, _created = Marker.objects.get_or_create(name=_marker("floor"), defaults={"at": timezone.now()})
    return marker.at


def start_afresh() -> None:
    """Makes recovery begin from now. After a restore, older messages may already have been answered."""
    Marker.objects.filter(name__startswith=MARKER_PREFIX).delete()
    floor()


def recover_missed() -> timedelta | None:
    """Stores the messages that Twilio lists and we do not have.

    Returns a pause after which to look again early, if the list failed or a message may still come by webhook.
    """
    if not connected():
        return None
    started = timezone.now()
    oldest = floor()
    last_look = Marker.time_of(_marker("reached")) or oldest
    try:
        missed = _missed_since(max(oldest, last_look - OVERLAP))
    except ERRORS as error:
        log.warning("backfill_failed", error=type(error).__name__)
        return PAUSE_AFTER_ERROR
    overdue = [listed for listed in missed if time_of(listed) <= started - LEFT_TO_WEBHOOK]
    for listed in overdue:
        _receive(listed)
    Marker.put(_marker("reached"), started)
    if overdue:
        log.info("backfill_recovered", messages=len(overdue))
    return LEFT_TO_WEBHOOK if len(overdue) < len(missed) else None


def _marker(name: str) -> str:
    return f"{MARKER_PREFIX}{name}:{settings.TWILIO_WHATSAPP_FROM}"


def _missed_since(since: datetime) -> list[Any]:
    """Returns the listed inbound messages that we have not stored, oldest first."""
    pages = client().messages.stream(
        to=settings.TWILIO_WHATSAPP_FROM, date_sent_after=since.astimezone(UTC), page_size=1000
    )
    # The date filter may work in whole days.
    received = [listed for listed in pages if listed.direction == "inbound" and time_of(listed) >= since]
    known = inbound.already_received([listed.sid for listed in received])
    # The list is newest first, in whole seconds, so reversing it first keeps the order within a second.
    return sorted((listed for listed in reversed(received) if listed.sid not in known), key=time_of)


def _receive(listed: Any) -> None:
    form = {"MessageSid": listed.sid, "From": listed.from_, "Body": listed.body or "", **_media_fields(listed)}
    if parsed := forms.parse(form):
        inbound.receive(dataclasses.replace(parsed, sent_at=time_of(listed)))


def _media_fields(listed: Any) -> dict[str, str]:
    """Returns a listed message's files as the form fields that its webhook would have had."""
    fields: dict[str, str] = {}
    try:
        files = listed.media.list() if int(listed.num_media or 0) else []
    except ERRORS as error:  # the message is still worth having, and its sender is asked again
        log.warning("backfill_media_failed", error=type(error).__name__)
        return fields
    for number, file in enumerate(files):
        fields[f"MediaUrl{number}"] = API + file.uri.removesuffix(".json")
        fields[f"MediaContentType{number}"] = file.content_type
    return fields
