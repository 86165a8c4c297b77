"""What became of a notice to a customer, in words for staff."""

from collections.abc import Iterable
from typing import NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _

from conversations import channels
from conversations.channels import window
from conversations.models import Business, Conversation, Message, Template
from conversations.templating import approved_templates, stand_ins

Status = Message.Status


class Told(NamedTuple):
    message: Message
    outcome: str
    has_left: bool


def told(conversation: Conversation, topics: Iterable[str]) -> list[Told]:
    """Returns the notices on these topics, oldest first."""
    messages = conversation.messages.filter(topic__in=topics, unprompted=True).order_by("pk")
    return [Told(one, of(one, conversation), one.status not in Message.NOT_SEEN) for one in messages]


def of(message: Message, conversation: Conversation) -> str:
    if message.status == Status.FAILED:
        return _("Not delivered. %(cause)s") % {"cause": channels.explain(message.error_code, conversation)}
    if message.status == Status.CANCELLED:
        if conversation.opted_out:
            return _("Not sent, because they opted out.")
        return _("Not sent, because it was replaced or no longer applied.")
    if message.status == Status.HELD:
        return _why_it_waits(message, conversation)
    if message.status in Message.IN_OUTBOX:
        return _("About to be sent.")
    return _("Sent as a template.") if message.kind == Message.Kind.TEMPLATE else _("Sent in the chat.")


def _why_it_waits(message: Message, conversation: Conversation) -> str:
    if window.is_open(conversation):
        return _("Waiting until the chat is handed back to the bot.")
    stand_in = message.info.stand_in
    if stand_in and timezone.now() - message.created_at < stand_ins.WORTH_SENDING_FOR:
        if approved_templates.for_purpose(stand_in.purpose) is None:
            waiting = _("Waiting until they write, because no “%(purpose)s” template is approved as utility.")
            return waiting % {"purpose": Template.Purpose(stand_in.purpose).label}
        if Business.current().is_quiet():
            return _("Waiting until they write, or until the quiet hours end and a template can go.")
    return _("Waiting until they write.")
