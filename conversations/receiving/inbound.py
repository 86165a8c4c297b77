"""Stores what a customer sent. Nothing from here on knows a provider's field names."""

import dataclasses
import threading
import time
from dataclasses import dataclass, field
from datetime import datetime
from weakref import WeakValueDictionary

from django.core.exceptions import ObjectDoesNotExist
from django.db import IntegrityError, OperationalError, transaction
from django.db.models import Q
from django.utils import timezone
from psycopg.errors import LockNotAvailable

from conversations import options, transitions
from conversations.channels.base import InboundFile
from conversations.clients import identity
from conversations.models import Conversation, ErasedMessage, Message, Template
from conversations.models.details import Details, Quoted
from conversations.wording import intents
from conversations.wording.intents import Intent
from skills_app import backends
from skills_app.waiting import release_connection

MOST_TRIES = 3
LONGEST_WAIT_SECONDS = 12  # for a lock. Postgres ends a frozen transaction sooner.
LONGEST_QUOTE = 500
Kind = Message.Kind
_turnstiles: "WeakValueDictionary[str, threading.Lock]" = WeakValueDictionary()
_turnstiles_guard = threading.Lock()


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
    """Stores the message and its wake-up together. Returns None if it was already stored.

    One sender's messages queue in this process, with no connection. So a chat that stays locked, as by a frozen
    worker, costs the other chats one connection however many messages wait for it.
    """
    gives_up_at = time.monotonic() + LONGEST_WAIT_SECONDS
    release_connection()
    with _turnstile(inbound.address):
        while True:
            try:
                return _store_once(inbound)
            except OperationalError as error:
                if not isinstance(error.__cause__, LockNotAvailable) or time.monotonic() > gives_up_at:
                    raise
                release_connection()


def _turnstile(address: str) -> threading.Lock:
    with _turnstiles_guard:
        return _turnstiles.setdefault(address, threading.Lock())


def _store_once(inbound: Inbound) -> Message | None:
    tries = 0
    while True:
        tries += 1
        try:
            return _store(inbound)
        except (IntegrityError, ObjectDoesNotExist):
            if inbound.sid and Message.objects.filter(sid=inbound.sid).exists():
                return None
            # Otherwise another request made or merged this client first, and the next try will find them.
            if tries == MOST_TRIES:
                raise


@transaction.atomic
def _store(inbound: Inbound) -> Message:
    conversation = identity.conversation_for(
        address=inbound.address, phone=inbound.phone, user=inbound.user_id, profile_name=inbound.profile_name
    )
    return add(conversation, inbound)


def add(conversation: Conversation, inbound: Inbound, *, to_answer: bool = True) -> Message:
    """The caller holds the conversation's lock. A blocked client's message is kept, but no turn will answer it."""
    details = dataclasses.replace(inbound.details, recovered=inbound.sent_at is not None)
    message = Message.objects.create(
        conversation=conversation,
        direction=Message.Direction.IN,
        author=Message.Author.CUSTOMER,
        status=Message.Status.RECEIVED,
        kind=inbound.kind,
        text=inbound.text,
        details=_with_quote(conversation, details).stored(),
        sid=inbound.sid,
        address=inbound.address,
        created_at=inbound.sent_at or timezone.now(),
        pending=to_answer and not conversation.client.blocked,
    )
    for file in inbound.media:
        message.attachments.create(url=file.url, content_type=file.content_type, name=file.name)
    if details.is_an_edit and (original := conversation.messages.inbound().filter(sid=details.replied_to).first()):
        original.mark_edited()
        if original.kind == Kind.TEXT:  # a file is still to be read, whatever its caption
            transitions.message_withdrawn(conversation, original)
    if message.kind == Kind.TEXT and intents.of(message.text) in (Intent.OPT_OUT, Intent.OPT_IN):
        _mark_if_it_is_an_answer(message)
    elif message.kind == Kind.BUTTON and intents.of_message(message) == Intent.OTHER and _taps_a_stop_button(message):
        message.record_consent(Intent.STOP_OFFERS.value)
    transitions.customer_wrote(conversation, message)
    return message


@transaction.atomic
def delete(sid: str, *, phone: str | None, user_id: str | None) -> None:
    """Marks a message that its sender has deleted. If it has not reached us yet, it is dropped when it does."""
    message = Message.objects.inbound().filter(sid=sid).first()
    if message is None:
        ErasedMessage.objects.get_or_create(sid=sid)
        return
    conversation = Conversation.lock_for(message)
    if conversation.client in identity.clients_known_as(phone=phone, user=user_id):
        # The message and its edits are one message to the customer.
        edits = Q(details__is_an_edit=True, details__replied_to=sid)
        for version in conversation.messages.inbound().filter(Q(sid=sid) | edits):
            version.mark_deleted()
            transitions.message_withdrawn(conversation, version)


def _mark_if_it_is_an_answer(message: Message) -> None:
    """A "baja" may name an option or answer our question. That is settled here, since an opt-out holds at once."""
    if choice := options.choice_just_offered(message):
        message.record_choice(choice)
        return
    earlier = message.conversation.messages.without_notes().filter(pk__lt=message.pk)
    last = earlier.exclude(status__in=Message.NOT_SEEN).order_by("pk").last()
    if last is None or last.inbound or last.kind == Kind.TEMPLATE or message.info.consent:
        return
    somebody_will_read_it = backends.configured() != "menu" or last.author == Message.Author.STAFF
    if somebody_will_read_it and intents.answers_a_question(message.text, after=last.text):
        message.record_consent(Intent.OTHER.value)


def _taps_a_stop_button(message: Message) -> bool:
    """A provider does not always say which message's button was tapped. Then any template's stop button counts."""
    quote = message.info.quote
    if quote and quote.kind != Kind.TEMPLATE:
        return False
    marked = Template.objects.filter(stop_button=message.text)
    if quote:
        sent = Message.objects.get(pk=quote.id).info.template
        return sent is not None and marked.filter(sid=sent.sid).exists()
    choice = options.choice_in(message, [], episode_after=0)
    is_an_option_of_ours = choice is not None and choice.option is not None
    return not is_an_option_of_ours and (marked.exists() or intents.of(message.text) == Intent.STOP_OFFERS)


def _with_quote(conversation: Conversation, details: Details) -> Details:
    """Adds the text of the message that it replies to, but never that of another customer's."""
    quoted = Message.objects.filter(sid=details.replied_to).first() if details.replied_to else None
    if quoted is None:
        return details
    if quoted.conversation_id != conversation.pk:
        return dataclasses.replace(details, quotes_another_chat=True)
    return dataclasses.replace(details, quote=Quoted(quoted.pk, quoted.kind, quoted.said[:LONGEST_QUOTE]))
