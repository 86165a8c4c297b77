"""Twilio does not redeliver, so messages that never reached the webhook are fetched from its list."""

import dataclasses
from datetime import datetime, timedelta
from typing import Any

import structlog
from django.conf import settings
from django.utils import timezone

from conversations.channels.twilio import channel as twilio
from conversations.channels.twilio import twilio_client, twilio_forms
from conversations.models import ErasedMessage, Marker, Message
from conversations.receiving import inbound

LEFT_TO_WEBHOOK = timedelta(seconds=8)  # it carries button ids, quotes and locations, which the list lacks
OVERLAP = timedelta(minutes=30)
CHORE = "conversations.channels.twilio.backfill.recover_missed"
log = structlog.get_logger()


def _marker(name: str) -> str:
    return f"backfill:{name}:{settings.TWILIO_WHATSAPP_FROM}"


def floor() -> datetime:
    """Nothing older is ever answered: it is from before this installation served this number."""
    return Marker.objects.get_or_create(name=_marker("floor"), defaults={"at": timezone.now()})[0].at


def start_afresh() -> None:
    """After a restore, what Twilio lists may have been answered by the database that was replaced."""
    Marker.objects.filter(name__startswith="backfill:").delete()
    floor()


def recover_missed() -> None:
    if not twilio_client.connected():
        return
    started, oldest = timezone.now(), floor()
    since = max(oldest, (Marker.time_of(_marker("reached")) or oldest) - OVERLAP)
    try:
        listed = [r for r in twilio.listed_since(since, to=settings.TWILIO_WHATSAPP_FROM) if r.direction == "inbound"]
        sids = [row.sid for row in listed]
        known = {
            *Message.objects.filter(sid__in=sids).values_list("sid", flat=True),
            *ErasedMessage.objects.filter(sid__in=sids).values_list("sid", flat=True),
        }
        # The list is newest first, in whole seconds, so reversing it first keeps the order within a second.
        missed = sorted((row for row in reversed(listed) if row.sid not in known), key=twilio.time_of)
        ripe = [row for row in missed if twilio.time_of(row) <= started - LEFT_TO_WEBHOOK]
        for row in ripe:
            _store(row)
    except twilio_client.ERRORS as error:
        log.warning("backfill_failed", error=type(error).__name__)
        Marker.put(f"chore:{CHORE}", timezone.now() + timedelta(seconds=15))
        return
    Marker.put(_marker("reached"), started)
    if ripe:
        log.info("backfill_recovered", messages=len(ripe))
    if len(ripe) < len(missed):
        Marker.put(f"chore:{CHORE}", timezone.now() + LEFT_TO_WEBHOOK)


def _store(row: Any) -> None:
    parsed = twilio_forms.parse({"MessageSid": row.sid, "From": row.from_, "Body": row.body or "", **_media(row)})
    if parsed:
        inbound.receive(dataclasses.replace(parsed, sent_at=twilio.time_of(row)))


def _media(row: Any) -> dict[str, str]:
    fields = {}
    try:
        for number, media in enumerate(row.media.list() if int(row.num_media or 0) else []):
            fields[f"MediaUrl{number}"] = twilio_client.API + media.uri.removesuffix(".json")
            fields[f"MediaContentType{number}"] = media.content_type
    except twilio_client.ERRORS as error:  # the message is still worth having, and its sender is asked again
        log.warning("backfill_media_failed", error=type(error).__name__)
    return fields
