"""Stores the messages that a provider lists and a restored database lacks. The bot answers none of them."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import translation
from django.utils.translation import gettext as _

from common.text import plain
from conversations import phrases, transitions
from conversations.channels.base import FailureReason, Listed
from conversations.clients import identity
from conversations.models import Business, Consent, Conversation, Message, Reason, Template
from conversations.models.details import Details
from conversations.receiving import inbound
from conversations.transitions import consents
from conversations.wording import intents

Status = Message.Status


@dataclass
class Stored:
    messages: int = 0
    chats: int = 0
    opt_outs: int = 0


def store(listed: list[Listed]) -> Stored:
    """`listed` is oldest first. Storing it again changes nothing."""
    known = inbound.already_received([message.receipt.sid or "" for message in listed])
    by_address = defaultdict(list)
    for message in listed:
        if message.receipt.sid not in known:
            by_address[message.address].append(message)
    stored = Stored()
    business = Business.current().with_replies_read()
    for address, messages in by_address.items():
        has_written = any(message.inbound for message in messages)
        if has_written or Conversation.objects.filter(identity.client_at(address, "client__")).exists():
            _store_chat(address, messages, business, stored)
    return stored


def call_staff(conversation: Conversation) -> None:
    """The caller holds the lock."""
    with translation.override(Business.current().language):
        note = _("A backup was restored. Read this chat: what was ordered or paid since then is not on record.")
    transitions.request_handoff(conversation, Reason.TOOL_FAILURE, note)


@transaction.atomic
def end_held_messages(conversations: QuerySet[Conversation], *, before: datetime) -> None:
    """They may have left since the backup, so they must not leave when the customer next writes."""
    held = Message.objects.held().filter(conversation__in=conversations, created_at__lt=before)
    for pk in set(held.values_list("conversation", flat=True)):
        call_staff(Conversation.lock(pk))
    held.update(status=Status.FAILED)


@transaction.atomic
def _store_chat(address: str, messages: list[Listed], business: Business, stored: Stored) -> None:
    """A chat that got only news or a campaign needs nobody, and stays as it was, but for an opt-out."""
    conversation = identity.conversation_at(address)
    this_chat = Conversation.objects.filter(pk=conversation.pk)
    end_held_messages(this_chat, before=messages[-1].at + timedelta(seconds=1))
    conversation.refresh_from_db()
    needs_staff = conversation.requested_handoff or any(message.inbound for message in messages)
    had_opted_out = conversation.opted_out
    unconfirmed_commands = 0
    for message in messages:
        if message.inbound:
            added = inbound.add(conversation, _as_inbound(message), to_answer=False)
            unconfirmed_commands += intents.of_message(added) == intents.Intent.OPT_OUT
        elif not _settle_unconfirmed(conversation, message) and needs_staff:
            _add_ours(conversation, message)
        _heed_a_refusal(conversation, message, business)
        # An opt-out that the model understood shows only by our confirmation. That of a command adds nothing, and may
        # be listed after their next message.
        if not message.inbound and any(wording in plain(message.text) for wording in _wordings(business, "opted_out")):
            if unconfirmed_commands:
                unconfirmed_commands -= 1
            else:
                transitions.opt_out(conversation, at=message.at)
    stored.opt_outs += conversation.opted_out and not had_opted_out
    if needs_staff:
        stored.messages += len(messages)
        stored.chats += 1
        transitions.message_queued(conversation, conversation.messages.latest("pk"))
        call_staff(conversation)


def _as_inbound(message: Listed) -> inbound.Inbound:
    without_files = Message.Kind.TEXT if message.text else Message.Kind.UNSUPPORTED
    return inbound.Inbound(
        address=message.address,
        text=message.text,
        kind=Message.Kind.MEDIA if message.files else without_files,
        sid=message.receipt.sid,
        media=message.files,
        sent_at=message.at,
    )


def _settle_unconfirmed(conversation: Conversation, message: Listed) -> bool:
    """Marks the message that was waiting to leave at the backup, if this is it, so that staff do not send it again."""
    for ours in conversation.messages.filter(status=Status.FAILED, sid=None, error_code=None).order_by("-pk"):
        if ours.text and plain(ours.text) in plain(message.text):
            ours.status, ours.sid = message.receipt.status, message.receipt.sid
            ours.save(update_fields=["status", "sid"])
            return True
    return False


def _add_ours(conversation: Conversation, message: Listed) -> None:
    """The list does not say whether the bot or a person wrote it."""
    failure = message.receipt.failure
    conversation.messages.create(
        direction=Message.Direction.OUT,
        author=Message.Author.SYSTEM,
        text=message.text,
        details=Details(recovered=True).stored(),
        sid=message.receipt.sid,
        status=message.receipt.status,
        error_code=failure.code if failure else None,
        address=message.address,
        created_at=message.at,
    )


def _heed_a_refusal(conversation: Conversation, message: Listed, business: Business) -> None:
    """Applies one that the provider reported as a failure, or a tap on a stop button, which is listed by its title."""
    reason = message.receipt.failure.reason if message.receipt.failure else None
    if reason == FailureReason.OPTED_OUT:
        transitions.opt_out(conversation, at=message.at)
    elif reason == FailureReason.STOPPED_MARKETING:
        consents.refuse(conversation.client_id, Consent.Way.WHATSAPP)
    elif _shows_a_refusal(message, business):
        consents.refuse(conversation.client_id, Consent.Way.CHAT)


def _shows_a_refusal(message: Listed, business: Business) -> bool:
    """Returns whether it is the title of a stop button, or our confirmation that offers have stopped."""
    if not message.inbound:
        return any(wording in plain(message.text) for wording in _wordings(business, "offers_off"))
    is_marked = Template.objects.exclude(stop_button="").filter(stop_button=message.text).exists()
    return is_marked or plain(message.text) in _wordings(business, "offers_no")


def _wordings(business: Business, key: str) -> set[str]:
    """Returns a fixed reply as the owner words it, and in each language and with each pronoun."""
    texts = [business.say(key), *phrases.catalogue()[key].values()]
    return {plain(text) for text in texts} - {""}
