"""What became of each piece of news about an order, for its page."""

from typing import NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _

from commerce.models import Order
from commerce.notices.news import CONTENTS, ORDER_NEWS, STATUS
from commerce.payments import topics
from conversations import channels
from conversations.channels import window
from conversations.models import Business, Conversation, Message
from conversations.templating import approved_templates, stand_ins
from skills_app.tools import Topic

Status = Message.Status


class Told(NamedTuple):
    message: Message
    outcome: str
    has_left: bool


def told(order: Order) -> list[Told]:
    """Oldest first."""
    about_it = [Topic(STATUS, order.ref), Topic(CONTENTS, order.ref), topics.reminder(order)]
    about_it += [topics.thanks(payment) for payment in order.payments.all()]
    conversation = order.conversation
    messages = conversation.messages.filter(topic__in=about_it, unprompted=True).order_by("pk")
    return [Told(one, _outcome(one, conversation), one.status not in Message.NOT_SEEN) for one in messages]


def _outcome(message: Message, conversation: Conversation) -> str:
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
    may_still_go = message.info.stand_in and timezone.now() - message.created_at < stand_ins.WORTH_SENDING_FOR
    if may_still_go and approved_templates.for_purpose(ORDER_NEWS) is None:
        return _("Waiting until they write, because no utility template for order news is approved.")
    if may_still_go and Business.current().is_quiet():
        return _("Waiting until they write, or until the quiet hours end and a template can go.")
    return _("Waiting until they write.")
