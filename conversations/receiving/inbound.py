"""Stores what a customer sent. Nothing from here on knows a provider's field names."""

import dataclasses
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from django.core.exceptions import ObjectDoesNotExist
from django.db import IntegrityError, transaction
from django.utils import timezone

from conversations.models import Attachment, Conversation, ErasedMessage, Message
from conversations.models.details import Details, Quoted
from conversations.outbound import outbox
from conversations.receiving import identity, intents
from conversations.receiving.intents import Intent
from conversations.workers import wakeups

LONGEST_QUOTE = 500
Kind = Message.Kind


class InboundFile(NamedTuple):
    url: str  # where the channel can download it
    content_type: str


@dataclass(frozen=True)
class Inbound:
    """A customer's message, as a channel hands it over."""

    address: str
    text: str = ""
    kind: str = Kind.TEXT
    sid: str | None = None
    phone: str | None = None
    user_id: str | None = None
    profile_name: str = ""
    details: Details = field(default_factory=Details)
    media: tuple[InboundFile, ...] = ()
    sent_at: datetime | None = None  # for one that was recovered later


def already_received(sids: list[str]) -> set[str | None]:
    """Those of these provider's ids that are stored, or were until their client was erased."""
    stored = Message.objects.filter(sid__in=sids).values_list("sid", flat=True)
    erased = ErasedMessage.objects.filter(sid__in=sids).values_list("sid", flat=True)
    return {*stored, *erased}


def receive(inbound: Inbound) -> Message | None:
    """Stores the message and its wake-up together. None if it was already stored."""
    for last_try in (False, False, True):
        try:
            with transaction.atomic():
                conversation = identity.conversation_for(
                    address=inbound.address,
                    phone=inbound.phone,
                    user=inbound.user_id,
                    profile_name=inbound.profile_name,
                )
                return add(conversation, inbound)
        except (IntegrityError, ObjectDoesNotExist):
            if inbound.sid and Message.objects.filter(sid=inbound.sid).exists():
                break
            if last_try:  # otherwise another request made or merged this client first
                raise
    return None


def add(conversation: Conversation, inbound: Inbound) -> Message:
    """The caller holds the conversation's lock."""
    at = inbound.sent_at or timezone.now()
    heard = not conversation.client.blocked
    message = Message.objects.create(
        conversation=conversation,
        direction=Message.Direction.IN,
        author=Message.Author.CUSTOMER,
        status=Message.Status.RECEIVED,
        kind=inbound.kind,
        text=inbound.text,
        details=_with_quote(conversation, inbound.details).stored(),
        sid=inbound.sid,
        address=inbound.address,
        created_at=at,
        pending=heard,
    )
    Attachment.objects.bulk_create(Attachment(message=message, url=url, content_type=t) for url, t in inbound.media)
    returning = conversation.last_inbound_at is not None
    changes: dict[str, Any] = {}
    # A recovered message may be older than ones already stored, and must not undo what they said.
    if conversation.last_inbound_at is None or at >= conversation.last_inbound_at:
        changes |= {"last_inbound_at": at, "address": inbound.address}
    changes |= _consent(conversation, message, is_latest=bool(changes))
    if heard:
        changes |= outbox.as_latest(message)
        changes |= {"unread": conversation.unread + 1, "ready_at": conversation.ready_at or timezone.now()}
    conversation.set(**changes)
    if heard and returning:
        outbox.release_held(conversation)
    if heard and conversation.channel != Conversation.Channel.SCENARIO:
        wakeups.conversations()
    return message


def _consent(conversation: Conversation, message: Message, *, is_latest: bool) -> dict[str, Any]:
    """Recorded on arrival, so that it holds whoever has the chat and whatever becomes of the turn."""
    intent = intents.of_message(message)
    if intent == Intent.OPT_OUT:
        return {"opted_out_at": message.created_at}
    return {"opted_out_at": None} if intent == Intent.OPT_IN and is_latest else {}


def _with_quote(conversation: Conversation, details: Details) -> Details:
    """Adds the text of the message that it replies to, but never that of another customer's."""
    quoted = Message.objects.filter(sid=details.replied_to).first() if details.replied_to else None
    if quoted is None:
        return details
    if quoted.conversation_id != conversation.pk:
        return dataclasses.replace(details, quotes_another_chat=True)
    return dataclasses.replace(details, quote=Quoted(quoted.pk, quoted.kind, quoted.said[:LONGEST_QUOTE]))
