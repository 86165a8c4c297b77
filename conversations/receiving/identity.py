"""One person is one client, however WhatsApp spells them."""

import re

import phonenumbers
import structlog
from django.db import IntegrityError, transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from conversations import hot_path
from conversations.models import Client, Conversation

USER_ID = re.compile(r"[A-Z]{2}\.[\w.]{1,190}")
PROFILE = ("name", "company", "email", "tax_id", "delivery_address", "category_id", "blocked")
log = structlog.get_logger()


def phone_key(address: str) -> str | None:
    """The same for a number with or without Argentina's 9, Mexico's 1 and Brazil's ninth digit."""
    digits = re.sub(r"[\s()+-]", "", address.removeprefix("whatsapp:"))
    if not re.fullmatch(r"[0-9]{7,16}", digits):
        return None
    digits = re.sub(r"^54(?=[1-3]\d{9}$)", "549", digits)
    digits = re.sub(r"^521(?=\d{10}$)", "52", digits)
    return "+" + re.sub(r"^(55\d\d)(?=[6-9]\d{7}$)", r"\g<1>9", digits)


def user_id(address: str) -> str | None:
    bare = address.removeprefix("whatsapp:")
    return bare if USER_ID.fullmatch(bare) else None


def typed_phone_key(text: str, region: str) -> str:
    """A number as staff write it, local or international. Raises ValueError."""
    text = text.removeprefix("whatsapp:").strip()
    if not re.search(r"[^\d\s()+./-]", text):
        international = phone_key(re.sub(r"[./]", "", text).removeprefix("00")) or ""
        for candidate in [international] if text.startswith(("+", "00")) else [text, international]:
            try:
                number = phonenumbers.parse(candidate, region or None)
            except phonenumbers.NumberParseException:
                continue
            plausible = text.startswith("+") and phonenumbers.is_possible_number(number)
            key = phone_key(phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164))
            if key and (plausible or phonenumbers.is_valid_number(number)):
                return key
    raise ValueError(_("“%(text)s” is not a phone number. Write it with + and its country code.") % {"text": text})


def client_at(address: str, prefix: str = "") -> Q:
    """Filters for the person at this address; `prefix` leads from another model to its client."""
    phone = phone_key(address)
    return Q(**{f"{prefix}phone": phone} if phone else {f"{prefix}user_id": user_id(address) or address})


def conversation_for(*, address: str, phone: str | None, user: str | None, profile_name: str) -> Conversation:
    """The sender's conversation, locked, and made if this is their first message."""
    keys = {name: value for name, value in (("phone", phone), ("user_id", user)) if value} or {"user_id": address}
    clients = hot_path.select(Client, "phone = %s OR user_id = %s", phone, keys.get("user_id"))
    if not clients:
        return Conversation.objects.create(
            client=Client.objects.create(profile_name=profile_name, **keys), address=address
        )
    clients.sort(key=lambda client: client.user_id != user)
    client = clients[0]
    if len(clients) > 1:
        if _merged(clients[0], into=clients[1]):
            client = Client.objects.get(pk=clients[1].pk)
        else:
            keys = {}
    found = hot_path.select(Conversation, "client_id = %s FOR NO KEY UPDATE", client.pk)
    conversation = found[0] if found else Conversation.objects.create(client=client, address=address)
    conversation.client = client
    learned = {**keys, "profile_name": profile_name or client.profile_name}
    if any(getattr(client, name) != value for name, value in learned.items()):
        for name, value in learned.items():
            setattr(client, name, value)
        client.save(update_fields=[*learned, "search_text"])
    return conversation


def _merged(client: Client, *, into: Client) -> bool:
    """Joins a client known only by user id to the one with their phone. Put off while either is mid-turn."""
    if client.phone:
        return False
    ids = Conversation.objects.filter(client__in=[client, into]).order_by("pk").values_list("pk", flat=True)
    chats = {chat.client_id: chat for chat in map(Conversation.lock, ids)}
    if any(chat.ready_at for chat in chats.values()):
        return False
    try:
        with transaction.atomic():
            if into.pk in chats and client.pk in chats:
                _move(chats[client.pk], into=chats[into.pk])
            elif client.pk in chats:
                chats[client.pk].set(client=into)
            for field in PROFILE:
                setattr(into, field, getattr(into, field) or getattr(client, field))
            Client.objects.filter(pk=client.pk).delete()
            into.save()
    except IntegrityError:  # both have an open escalation or an open quote
        log.info("merge_put_off", clients=[client.pk, into.pk])
        return False
    return True


def _move(chat: Conversation, *, into: Conversation) -> None:
    for relation in Conversation._meta.get_fields(include_hidden=True):
        if relation.one_to_many:
            field = relation.field.name  # type: ignore[union-attr]
            relation.related_model._base_manager.filter(**{field: chat}).update(**{field: into})  # type: ignore[union-attr]
    rank = Conversation.State.values.index
    staffed = max(into, chat, key=lambda one: rank(one.state))
    into.set(
        opted_out_at=into.opted_out_at or chat.opted_out_at,
        **{field: getattr(staffed, field) for field in ("state", "assignee_id", "taken_at", "waiting_since")},
    )
