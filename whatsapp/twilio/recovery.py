"""Twilio does not redeliver, so messages that never reached the webhook are fetched from its list."""

import dataclasses
import itertools
from datetime import UTC, datetime, timedelta
from typing import Any

import structlog
from django.utils import timezone

from common import clock, credentials
from common.text import clean
from conversations.channels import window
from conversations.channels.base import ChannelUnavailable, Listed
from conversations.models import Marker
from conversations.receiving import inbound
from whatsapp.twilio import errors, forms
from whatsapp.twilio.client import API, ERRORS, client, connected, time_of
from whatsapp.twilio.statuses import receipt_for

LEFT_TO_WEBHOOK = timedelta(seconds=8)  # it carries button ids, quotes and locations, which the list lacks
OVERLAP = timedelta(minutes=30)  # with the last look, for a message that was listed late
LONGEST_IN_THE_QUEUE = timedelta(hours=10)  # the list is in order of sending, and we go by creation
FURTHEST_BACK = timedelta(days=60)  # the ids of erased messages are kept for longer
PAUSE_AFTER_ERROR = timedelta(seconds=15)
MARKER_PREFIX = "backfill:"
log = structlog.get_logger()


def floor() -> datetime:
    """Returns when this installation began to serve this number. Older messages are never recovered."""
    marker, _created = Marker.objects.get_or_create(name=_marker("floor"), defaults={"at": timezone.now()})
    if marker.at > clock.latest_now():
        Marker.put(marker.name)
    return min(marker.at, timezone.now())


def start_afresh() -> None:
    """Makes recovery begin from now. After a restore, older messages may already have been answered."""
    backups_floor = Marker.time_of(_marker("floor"))
    backups_last_look = Marker.time_of(_marker("reached")) or backups_floor
    Marker.objects.filter(name__startswith=MARKER_PREFIX).delete()
    floor()
    if backups_floor and backups_last_look:
        Marker.put(_marker("unread_from"), max(backups_floor, backups_last_look - OVERLAP))


def listed_since(backup_time: datetime) -> list[Listed]:
    """It begins where the backup's own recovery had got to, so messages that were missed before it are found too."""
    if not connected():
        raise ChannelUnavailable("it is not connected")
    since = min(backup_time, Marker.time_of(_marker("unread_from")) or backup_time).replace(microsecond=0)
    until = floor()
    try:
        theirs = [_as_listed(message) for message in _not_stored(_received_since(since))]
        ours = [_as_listed(message) for message in _sent_since(backup_time - OVERLAP)]
    except ERRORS as error:
        raise ChannelUnavailable(errors.cause_of(error)) from error
    return sorted((message for message in theirs + ours if message.at < until), key=lambda message: message.at)


def recover_missed() -> timedelta | None:
    """Stores the messages that Twilio lists and we do not have.

    Returns a pause after which to look again early, if the list failed or a message may still come by webhook.
    """
    if not connected():
        return None
    started = timezone.now()
    oldest = floor()
    try:
        received = _received_since(max(oldest, _reached(oldest) - OVERLAP, started - FURTHEST_BACK))
    except ERRORS as error:
        log.warning("backfill_failed", error=type(error).__name__)
        return PAUSE_AFTER_ERROR
    missed = _not_stored(received)
    overdue = [listed for listed in missed if time_of(listed) <= started - LEFT_TO_WEBHOOK]
    for listed in overdue:
        _receive(listed)
    if received:
        Marker.put(_marker("reached"), time_of(received[-1]))
    if overdue:
        log.info("backfill_recovered", messages=len(overdue))
    return LEFT_TO_WEBHOOK if len(overdue) < len(missed) else None


def _marker(name: str) -> str:
    return f"{MARKER_PREFIX}{name}:{credentials.get('TWILIO_WHATSAPP_FROM')}"


def _reached(oldest: datetime) -> datetime:
    """Returns the time of the newest message that the last look found, by Twilio's clock: ours may be wrong."""
    reached = Marker.time_of(_marker("reached")) or oldest
    return reached if reached < clock.latest_now() else timezone.now() - window.LENGTH


def _received_since(since: datetime) -> list[Any]:
    """Returns the customers' messages that Twilio lists, oldest first."""
    pages = client().messages.stream(
        to=credentials.get("TWILIO_WHATSAPP_FROM"), date_sent_after=since.astimezone(UTC), page_size=1000
    )
    # The date filter may work in whole days.
    return _oldest_first([listed for listed in pages if listed.direction == "inbound" and time_of(listed) >= since])


def _sent_since(since: datetime) -> list[Any]:
    """Returns ours, oldest first. A filter by date would hide those that are still in Twilio's queue."""
    pages = client().messages.stream(from_=credentials.get("TWILIO_WHATSAPP_FROM"), page_size=1000)
    recent = itertools.takewhile(lambda listed: time_of(listed) >= since - LONGEST_IN_THE_QUEUE, pages)
    return _oldest_first([listed for listed in recent if time_of(listed) >= since])


def _as_listed(message: Any) -> Listed:
    is_inbound = message.direction == "inbound"
    parsed = _parse(message) if is_inbound else None
    address = message.from_ if is_inbound else message.to
    files = parsed.media if parsed else ()
    return Listed(is_inbound, address, clean(message.body or ""), time_of(message), receipt_for(message), files)


def _oldest_first(listed: list[Any]) -> list[Any]:
    """The list is newest first, in whole seconds, so reversing it first keeps the order within a second."""
    return sorted(reversed(listed), key=time_of)  # noqa: C414


def _not_stored(messages: list[Any]) -> list[Any]:
    known = inbound.already_received([listed.sid for listed in messages])
    return [listed for listed in messages if listed.sid not in known]


def _receive(listed: Any) -> None:
    if parsed := _parse(listed):
        inbound.receive(dataclasses.replace(parsed, sent_at=time_of(listed)))


def _parse(listed: Any) -> inbound.Inbound | None:
    form = {"MessageSid": listed.sid, "From": listed.from_, "Body": listed.body or "", **_media_fields(listed)}
    return forms.parse(form)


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
