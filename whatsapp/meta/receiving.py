"""Turns a customer's message, as Meta posts it, into ours."""

import dataclasses
from datetime import timedelta
from typing import Any

from django.utils import timezone

from common.text import join_filled, one_line
from conversations.channels.base import InboundFile
from conversations.clients import identity
from conversations.models import Message
from conversations.models.details import Ad, Details, Location
from conversations.receiving import inbound, new_numbers
from conversations.receiving.inbound import Inbound
from conversations.receiving.new_numbers import Identity
from whatsapp.meta import client, media
from whatsapp.meta.payloads import Card, Contact, Content, Envelope, File, Place

Kind = Message.Kind
LATE = timedelta(minutes=1)  # one that took longer keeps its own time, and the 24 hours are counted from that
LONGEST_NAME = 200
LONGEST_CONTENT_TYPE = 120
LONGEST_CONTACT = 1000
NUMBER_CHANGES = ("user_changed_number", "customer_changed_number", "user_changed_user_id")
NOT_FROM_THE_CUSTOMER = ("system", "request_welcome")


def identity_of(phone: str, user_id: str) -> Identity | None:
    """The address is the number as WhatsApp spells it, or else the user id. None if there is neither."""
    key, user = identity.phone_key(phone), identity.user_id(user_id) or identity.user_id(phone)
    if key:
        return Identity(f"whatsapp:+{phone.removeprefix('+')}", key, user)
    return Identity(f"whatsapp:{user}", None, user) if user else None


def receive(envelope: Envelope, content: Content, contacts: list[Contact]) -> None:
    """Stores a message, or applies what it announces. One from a group is ignored, because we answer in private."""
    contact = _contact_of(envelope, contacts)
    sender = identity_of(envelope.phone or contact.wa_id, envelope.from_user_id or contact.user_id)
    if content.system.type in NUMBER_CHANGES:
        _follow_the_new_number(envelope, content)
    elif sender is None or envelope.group_id or content.type in NOT_FROM_THE_CUSTOMER:
        return
    elif content.revoke:
        inbound.delete(content.revoke.original_message_id[:LONGEST_NAME], phone=sender.phone, user_id=sender.user_id)
    elif content.type != "reaction" or content.reaction.emoji:  # with none, it takes a reaction back
        message = Inbound(
            address=sender.address,
            sid=envelope.id,
            phone=sender.phone,
            user_id=sender.user_id,
            profile_name=one_line(contact.profile.name)[:LONGEST_NAME],
            sent_at=envelope.at if timezone.now() - envelope.at > LATE else None,
        )
        inbound.receive(_with_content(message, content))


def _contact_of(envelope: Envelope, contacts: list[Contact]) -> Contact:
    """An update with several senders lists them all. A lone one may spell the number otherwise than its message."""
    ids = {envelope.phone, envelope.from_user_id} - {""}
    if named := [contact for contact in contacts if ids & {contact.wa_id, contact.user_id}]:
        return named[0]
    if len(contacts) != 1:
        return Contact()
    return Contact(profile=contacts[0].profile) if ids else contacts[0]


def _follow_the_new_number(envelope: Envelope, content: Content) -> None:
    """The sender is the old identity in some announcements and the new one in others."""
    system = content.system
    new = identity_of(system.new_wa_id or system.wa_id, system.user_id)
    if new is None:
        return
    old_phone = "" if identity.phone_key(envelope.phone) == new.phone else envelope.phone
    if old := identity_of(old_phone, system.previous_user_id or envelope.from_user_id):
        new_numbers.follow(old, new, sid=envelope.id)


def _with_content(message: Inbound, content: Content) -> Inbound:
    """Content that cannot be read makes an unsupported message, whose sender is asked to type."""
    referral = content.referral
    details = Details(
        replied_to=content.reaction.message_id or content.context.id,
        forwarded=content.context.forwarded or content.context.frequently_forwarded,
        ad=Ad.of(referral.headline, referral.body, referral.source_url),
        form={"phone_number_id": client.number()},
    )

    def as_kind(kind: str, text: str = "", files: tuple[InboundFile, ...] = (), **more: Any) -> Inbound:
        added = dataclasses.replace(details, **more)
        return dataclasses.replace(message, kind=kind, text=text, details=added, media=files)

    if content.edit and content.edit.message and (text := _words(content.edit.message)):
        return as_kind(Kind.TEXT, text, is_an_edit=True, replied_to=content.edit.original_message_id)
    if (reply := content.interactive.button_reply or content.interactive.list_reply) and reply.id:
        return as_kind(Kind.BUTTON, reply.title or reply.id, tapped=reply.id)
    if (button := content.button) and (button.payload or button.text):
        return as_kind(Kind.BUTTON, button.text or button.payload, tapped=button.payload or button.text)
    if content.file and content.file.id:
        return as_kind(Kind.STICKER if content.sticker else Kind.MEDIA, content.file.caption, (_file(content.file),))
    if content.location and (location := _location(content.location)):
        return as_kind(Kind.LOCATION, location=location)
    if content.contacts:
        return as_kind(Kind.CONTACT, contact="\n".join(map(_card, content.contacts))[:LONGEST_CONTACT])
    if content.reaction.emoji:
        return as_kind(Kind.REACTION, content.reaction.emoji)
    text = _words(content)
    return as_kind(Kind.TEXT if text else Kind.UNSUPPORTED, text)


def _words(content: Content) -> str:
    """A text, a caption, or a cart as a shopping list. The cart's prices are left out: ours are the catalogue's."""
    cart = [f"{line.quantity} x {line.product_retailer_id}" for line in content.order.product_items]
    caption = content.file.caption if content.file else ""
    return join_filled("\n", [content.text.body, caption, content.order.text, *cart])


def _file(file: File) -> InboundFile:
    content_type = file.mime_type.partition(";")[0].strip().lower()[:LONGEST_CONTENT_TYPE]
    return InboundFile(media.PREFIX + file.id, content_type, one_line(file.filename)[-LONGEST_NAME:])


def _location(place: Place) -> Location | None:
    has_a_point = place.latitude is not None and place.longitude is not None
    coordinates = f"{place.latitude},{place.longitude}" if has_a_point else ""
    name = join_filled(", ", [place.name, place.address])
    return Location(coordinates, name) if coordinates or name else None


def _card(card: Card) -> str:
    phones = [phone.phone or phone.wa_id for phone in card.phones]
    emails = [email.email for email in card.emails]
    return join_filled(", ", [card.name.formatted_name, *phones, *emails, card.org.company])
