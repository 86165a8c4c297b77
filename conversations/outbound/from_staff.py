"""Sends what a member of staff wrote or made. That takes the chat, and answers what the customer had written."""

import hashlib

from django.contrib.auth.models import User
from django.utils import timezone
from django.utils.translation import gettext as _

from common import audit
from conversations import transitions
from conversations.models import Conversation, Message, Template
from conversations.models.details import Details
from conversations.outbound import outbox, rules
from conversations.outbound.rules import Decision
from conversations.transitions import consents


class ReplyRefused(Exception):
    """`reason` is the API's word for it, and the message is for staff."""

    def __init__(self, reason: str, explanation: str) -> None:
        super().__init__(explanation)
        self.reason = reason


def send(conversation: Conversation, messages: list[Message], *, user: User, key: str) -> Message:
    """Queues these unsaved messages as the user's, or raises ReplyRefused. The caller holds the conversation's lock.

    Returns the first of them, or the message that was already sent with this idempotency key.
    """
    digest = hashlib.sha256(repr([(str(message.kind), message.text) for message in messages]).encode()).hexdigest()
    if key and (earlier := conversation.messages.filter(idempotency_key=key).first()):
        # One from the first release has no digest.
        if earlier.text != messages[0].text or earlier.info.request_digest not in ("", digest):
            raise ReplyRefused("key_reused", _("That idempotency key was already used for another text."))
        return earlier
    for message in messages:
        message.conversation = conversation
        message.direction = Message.Direction.OUT
        message.status = Message.Status.QUEUED
        message.author = Message.Author.STAFF
        message.user = user
    first = messages[0]
    if key:
        first.idempotency_key = key
        first.details = first.details | Details(request_digest=digest).stored()
    decision = refuse_unless_sendable(first, conversation)
    if _is_marketing(first) and consents.has_said_no(conversation.client_id):
        raise ReplyRefused("refused_offers", _("This is a marketing template, and this client has refused offers."))
    take(conversation, user)
    if decision == Decision.HOLD:
        transitions.staff_held_a_reply(conversation)
    else:
        transitions.staff_replied(conversation)
    outbox.put(conversation, messages)
    audit.record(user, conversation, _("Replied"))
    return first


def take(conversation: Conversation, user: User) -> None:
    if transitions.take(conversation, user):
        audit.record(user, conversation, _("Took the chat"))


def refuse_unless_sendable(message: Message, conversation: Conversation) -> Decision:
    decision = rules.decide(message, conversation, blocked=conversation.client.blocked, now=timezone.now())
    explanations = {
        Decision.BLOCKED: _("This client is blocked. Unblock them first."),
        Decision.OPTED_OUT: _("This client opted out. You can answer only when they write."),
        Decision.WINDOW_CLOSED: _(
            "More than 24 hours have passed since the customer's last message, so WhatsApp refuses free text. "
            "Send a template, or hold this until they write."
        ),
    }
    if decision in explanations:
        raise ReplyRefused(decision.value, explanations[decision])
    return decision


def _is_marketing(message: Message) -> bool:
    filled = message.info.template
    return filled is not None and any(template.is_marketing for template in Template.objects.filter(sid=filled.sid))
