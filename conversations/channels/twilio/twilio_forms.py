"""Twilio's webhook form, read at the edge. Any field but the sender may be missing or odd."""

import re
from collections.abc import Mapping
from typing import Any

from common.text import clean
from conversations.models import Message
from conversations.models.details import Details, Location
from conversations.receiving import identity
from conversations.receiving.inbound import Inbound
from conversations.receiving.intents import Intent

Kind = Message.Kind
CONSENT = {"STOP": Intent.OPT_OUT, "START": Intent.OPT_IN}
MOST_MEDIA = 30


def parse(posted: Mapping[str, Any]) -> Inbound | None:
    """None when it names no sender."""
    form = {clean(name): clean(str(value)).strip() for name, value in posted.items()}

    def first(*names: str) -> str:
        return next((form[name] for name in names if form.get(name)), "")

    user = identity.user_id(first("ExternalUserId", "ExternalUserIdentifier")) or identity.user_id(first("From"))
    fallback = f"whatsapp:+{form['WaId']}" if first("WaId").isdigit() else f"whatsapp:{user}" if user else ""
    address = (first("From") or fallback)[:200]
    if not address:
        return None
    media = tuple(
        (form[f"MediaUrl{n}"], first(f"MediaContentType{n}").partition(";")[0].strip().lower()[:120])
        for n in range(MOST_MEDIA)
        if form.get(f"MediaUrl{n}")
    )
    tapped = first("ButtonPayload", "ListId")
    location = _location(first("Latitude"), first("Longitude"), first("Label"), first("Address"))
    text = first("ButtonText", "ListTitle", "Body") or tapped
    details = Details(
        tapped=tapped,
        location=location,
        replied_to=first("OriginalRepliedMessageSid"),
        forwarded=first("Forwarded") == "true",
        consent=CONSENT.get(first("OptOutType"), ""),
        form=form,
    )
    return Inbound(
        address=address,
        text=text,
        kind=Kind.BUTTON if tapped else Kind.LOCATION if location else _kind(first("MessageType"), text, media),
        sid=first("MessageSid", "SmsMessageSid", "SmsSid")[:200] or None,
        phone=identity.phone_key(address) or identity.phone_key(first("WaId")),
        user_id=user,
        profile_name=" ".join(first("ProfileName").split())[:200],
        details=details,
        media=media,
    )


def _kind(declared: str, text: str, media: tuple[tuple[str, str], ...]) -> str:
    types = {content_type for _, content_type in media}
    if declared == "reaction":
        return Kind.REACTION
    if declared == "sticker" or (types == {"image/webp"} and not text and declared not in ("image", "document")):
        return Kind.STICKER
    if declared == "contacts" or (types and types <= {"text/vcard", "text/x-vcard"}):
        return Kind.CONTACT
    return Kind.MEDIA if media else Kind.TEXT if text else Kind.UNSUPPORTED


def _location(latitude: str, longitude: str, *names: str) -> Location | None:
    place = ", ".join(name for name in names if name)
    if all(re.fullmatch(r"-?[0-9]{1,3}([.,][0-9]+)?", degrees) for degrees in (latitude, longitude)):
        return Location(f"{latitude.replace(',', '.')},{longitude.replace(',', '.')}", place)
    return Location("", place) if place else None
