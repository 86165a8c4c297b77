"""Twilio's webhook form, read at the edge. Any field but the sender may be missing or odd."""

import re
from collections.abc import Mapping
from typing import Any

from common.text import clean, join_filled, one_line
from conversations.channels.base import InboundFile
from conversations.clients import identity
from conversations.models import Message
from conversations.models.details import Ad, Details, Location
from conversations.receiving.inbound import Inbound
from conversations.wording.intents import Intent

Kind = Message.Kind
CONSENT = {"STOP": Intent.OPT_OUT, "START": Intent.OPT_IN}
MOST_FILES = 30
LONGEST_FIELD = 200  # as the columns for an address, a SID and a profile name
LONGEST_CONTENT_TYPE = 120
FILE_NAME = re.compile(r"[^\n]+\.[A-Za-z][A-Za-z0-9]{1,4}")
DEGREES = re.compile(r"-?[0-9]{1,3}([.,][0-9]+)?")


class _Form:
    def __init__(self, posted: Mapping[str, Any]) -> None:
        self.fields = {clean(name): clean(str(value)).strip() for name, value in posted.items()}

    def get(self, *names: str) -> str:
        """Returns the first of these fields that has a value. Twilio has several names for some things."""
        return next((self.fields[name] for name in names if self.fields.get(name)), "")


def parse(posted: Mapping[str, Any]) -> Inbound | None:
    """Returns the message that a webhook's form describes, or None if the form names no sender."""
    form = _Form(posted)
    user_id = identity.user_id(form.get("ExternalUserId", "ExternalUserIdentifier")) or identity.user_id(
        form.get("From")
    )
    address = _address(form, user_id)[:LONGEST_FIELD]
    if not address:
        return None
    details = Details(
        tapped=form.get("ButtonPayload", "ListId"),
        location=_location(form),
        replied_to=form.get("OriginalRepliedMessageSid"),
        forwarded=form.get("Forwarded") == "true",
        ad=Ad.of(form.get("ReferralHeadline"), form.get("ReferralBody"), form.get("ReferralSourceUrl")),
        consent=CONSENT.get(form.get("OptOutType"), ""),
        form=form.fields,
    )
    text = form.get("ButtonText", "ListTitle", "Body") or details.tapped
    files = _files(form)
    return Inbound(
        address=address,
        text=text,
        kind=_kind(form.get("MessageType"), text, details, files),
        sid=form.get("MessageSid", "SmsMessageSid", "SmsSid")[:LONGEST_FIELD] or None,
        phone=identity.phone_key(address) or identity.phone_key(form.get("WaId")),
        user_id=user_id,
        profile_name=one_line(form.get("ProfileName"))[:LONGEST_FIELD],
        details=details,
        media=files,
    )


def _address(form: _Form, user_id: str | None) -> str:
    if form.get("From"):
        return form.get("From")
    if form.get("WaId").isdigit():
        return f"whatsapp:+{form.get('WaId')}"
    return f"whatsapp:{user_id}" if user_id else ""


def _files(form: _Form) -> tuple[InboundFile, ...]:
    files = []
    for number in range(MOST_FILES):
        if url := form.get(f"MediaUrl{number}"):
            content_type, _semicolon, _codec = form.get(f"MediaContentType{number}").partition(";")
            files.append(InboundFile(url, content_type.strip().lower()[:LONGEST_CONTENT_TYPE]))
    # A document with no caption has its name as the message's text.
    if len(files) == 1 and FILE_NAME.fullmatch(form.get("Body")):
        is_document = form.get("MessageType") == "document" or not files[0].content_type.startswith(
            ("image/", "video/")
        )
        if is_document:
            return (files[0]._replace(name=form.get("Body")[-LONGEST_FIELD:]),)
    return tuple(files)


def _kind(declared: str, text: str, details: Details, files: tuple[InboundFile, ...]) -> str:
    """Returns the message's kind. Twilio does not always send MessageType, so the files' types are used too."""
    if details.tapped:
        return Kind.BUTTON
    if details.location:
        return Kind.LOCATION
    if declared == "reaction":
        return Kind.REACTION
    types = {file.content_type for file in files}
    looks_like_a_sticker = types == {"image/webp"} and not text and declared not in ("image", "document")
    if declared == "sticker" or looks_like_a_sticker:
        return Kind.STICKER
    if declared == "contacts" or (types and types <= {"text/vcard", "text/x-vcard"}):
        return Kind.CONTACT
    if files:
        return Kind.MEDIA
    return Kind.TEXT if text else Kind.UNSUPPORTED


def _location(form: _Form) -> Location | None:
    place = join_filled(", ", [form.get("Label"), form.get("Address")])
    point = [form.get("Latitude"), form.get("Longitude")]
    if all(DEGREES.fullmatch(degrees) for degrees in point):
        return Location(",".join(degrees.replace(",", ".") for degrees in point), place)
    return Location("", place) if place else None
