"""One person is one client, however WhatsApp spells them."""

import re

import phonenumbers
import structlog
from django.db import IntegrityError, transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from conversations.clients import merging
from conversations.models import Alias, Client, Conversation

# WhatsApp's id for somebody whose number is hidden: a country code, a dot, then letters and digits.
USER_ID = re.compile(r"[A-Z]{2}\.[\w.]{1,190}")
log = structlog.get_logger()


def phone_key(address: str) -> str | None:
    """Returns a number in the one form that we store, or None if the address is no number.

    WhatsApp gives the same number with or without Argentina's 9, Mexico's 1 and Brazil's ninth digit.
    """
    digits = re.sub(r"[\s()+-]", "", address.removeprefix("whatsapp:"))
    if not re.fullmatch(r"[0-9]{7,16}", digits):
        return None
    digits = re.sub(r"^54(?=[1-3]\d{9}$)", "549", digits)  # Argentina: with the 9
    digits = re.sub(r"^521(?=\d{10}$)", "52", digits)  # Mexico: without the 1
    digits = re.sub(r"^(55\d\d)(?=[6-9]\d{7}$)", r"\g<1>9", digits)  # a Brazilian mobile: with the ninth digit
    return f"+{digits}"


def user_id(address: str) -> str | None:
    bare = address.removeprefix("whatsapp:")
    return bare if USER_ID.fullmatch(bare) else None


def typed_phone_key(text: str, region: str) -> str:
    """Returns the stored form of a number that staff typed, local or international. Raises ValueError."""
    text = text.removeprefix("whatsapp:").strip()
    for reading in _readings(text):
        try:
            number = phonenumbers.parse(reading, region or None)
        except phonenumbers.NumberParseException:
            continue
        # With a + they have said which country it is, so a range too new for the library is trusted.
        trusted = text.startswith("+") and phonenumbers.is_possible_number(number)
        key = phone_key(phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164))
        if key and (trusted or phonenumbers.is_valid_number(number)):
            return key
    raise ValueError(_("“%(text)s” is not a phone number. Write it with + and its country code.") % {"text": text})


def _readings(typed: str) -> list[str]:
    """Returns the forms to try. With no + or 00, those are a local number and then one whose + was left out."""
    if re.search(r"[^\d\s()+./-]", typed):
        return []
    international = phone_key(re.sub(r"[./]", "", typed).removeprefix("00")) or ""
    return [international] if typed.startswith(("+", "00")) else [typed, international]


def client_at(address: str, prefix: str = "") -> Q:
    """Returns a filter for the client at this address. `prefix` leads from another model to its client."""
    phone = phone_key(address)
    key = phone or user_id(address) or address
    has_it = Q((f"{prefix}phone" if phone else f"{prefix}user_id", key))
    merged_into = Alias.objects.filter(key=key).values_list("client", flat=True).first()
    return has_it | Q((f"{prefix}pk", merged_into)) if merged_into else has_it


def clients_known_as(*, phone: str | None, user: str | None) -> list[Client]:
    """Returns whoever has this phone or this user id, as their own or from a record that was merged into theirs."""
    by_alias = Client.objects.also_known_as(phone=phone, user_id=user)
    return Client.objects.known_as(phone=phone, user_id=user) or ([by_alias] if by_alias else [])


def conversation_for(*, address: str, phone: str | None, user: str | None, profile_name: str) -> Conversation:
    """Returns the sender's conversation, locked. For a first message, it creates that and the client."""
    if not phone and not user:
        user = address  # an address of a kind that we do not know still tells one sender from another
    clients = Client.objects.known_as(phone=phone, user_id=user)
    if not clients and (client := Client.objects.also_known_as(phone=phone, user_id=user)):
        return Conversation.objects.lock_of(client) or Conversation.objects.create(client=client, address=address)
    if not clients:
        client = Client.objects.create(phone=phone, user_id=user, profile_name=profile_name)
        return Conversation.objects.create(client=client, address=address)

    client = clients[0]
    if len(clients) > 1:  # this message shows that two records are one person
        by_user_id, by_phone = clients if client.user_id == user else reversed(clients)
        if not by_user_id.phone and merge_if_idle(by_user_id, into=by_phone):
            client = Client.objects.get(pk=by_phone.pk)
        else:
            client = by_user_id
            phone = None  # it stays with the other record
    conversation = Conversation.objects.lock_of(client) or Conversation.objects.create(client=client, address=address)
    _learn(client, phone=phone, user=user, profile_name=profile_name)
    return conversation


def conversation_at(address: str) -> Conversation:
    """As `conversation_for`, when the address is all that is known."""
    return conversation_for(address=address, phone=phone_key(address), user=user_id(address), profile_name="")


def conversation_of(client: Client) -> Conversation:
    """Returns a client's conversation, locked. It creates one if they never wrote, because every order needs one."""
    address = f"whatsapp:{client.phone}" if client.phone else ""  # a guess, until their first message gives it
    conversation, _created = Conversation.objects.get_or_create(client=client, defaults={"address": address})
    return Conversation.lock(conversation.pk)


def _learn(client: Client, *, phone: str | None, user: str | None, profile_name: str) -> None:
    """Saves the phone, user id and profile name that a message gave, if they are new."""
    known = (client.phone, client.user_id, client.profile_name)
    differs = (phone and phone != client.phone) or (user and user != client.user_id)
    if differs and client.aliases.filter(key__in=[phone, user]).exists():
        return  # it is their other number, and must not take the place of this one
    client.phone = phone or client.phone
    client.user_id = user or client.user_id
    client.profile_name = profile_name or client.profile_name
    if (client.phone, client.user_id, client.profile_name) != known:
        client.save(update_fields=["phone", "user_id", "profile_name", "search_text"])


def merge_if_idle(client: Client, *, into: Client) -> bool:
    """Joins two records that a message has shown to be one person. Returns False if their chats do not allow it now."""
    source, target = merging.lock_conversations(client, into)
    if any(chat and chat.ready_at for chat in (source, target)):  # a turn is under way, or about to be
        return False
    try:
        with transaction.atomic():
            merging.join(client, into=into, source=source, target=target)
    except IntegrityError:  # both have an open escalation, an open quote or a draft
        log.info("merge_put_off", clients=[client.pk, into.pk])
        return False
    return True
