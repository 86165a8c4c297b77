"""News of an order for its customer, and what became of each piece."""

from collections.abc import Sequence
from typing import NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _

from commerce.models import Order
from commerce.orders import summaries
from commerce.payments import topics
from conversations import channels
from conversations.models import Business, Conversation, Message, Template
from conversations.models.details import Details, StandIn
from conversations.outbound import outbox, window
from conversations.templating import approved_templates, stand_ins
from skills_app.tools import Option, Topic

Status = Message.Status
ORDER_NEWS = Template.Purpose.ORDER_NEWS


class Told(NamedTuple):
    message: Message
    outcome: str
    has_left: bool


def status_topic(order: Order) -> Topic:
    return Topic("order", order.ref)


def tell(
    conversation: Conversation, text: str, topic: Topic, *, about: Order | None, author: str = Message.Author.SYSTEM
) -> None:
    """A line or two, which a template can carry whole."""
    stand_in = StandIn(ORDER_NEWS, {"1": str(about.ref), "2": text}, says_it_all=True) if about else None
    _notify(conversation, text, topic, stand_in, author=author)


def tell_contents(order: Order, heading: str, business: Business, offered: Sequence[Option] = ()) -> None:
    """A template holds no list, so it gives the total, and the whole order waits until they write."""
    total = business.say("order_brief", total=order.money(order.total, business))
    title = business.say(heading, ref=order.ref).replace("*", "").rstrip(":.")
    stand_in = StandIn(ORDER_NEWS, {"1": str(order.ref), "2": f"{title}. {total}"})
    text = summaries.news(order, heading, business)
    _notify(order.conversation, text, summaries.news_topic(order), stand_in, offered=offered)


def told(order: Order) -> list[Told]:
    """For the order's page, oldest first."""
    about_it = [status_topic(order), summaries.news_topic(order), topics.reminder(order)]
    about_it += [topics.thanks(payment) for payment in order.payments.all()]
    conversation = order.conversation
    messages = conversation.messages.filter(topic__in=about_it, unprompted=True).order_by("pk")
    return [Told(one, _outcome(one, conversation), one.status not in Message.NOT_SEEN) for one in messages]


def _notify(
    conversation: Conversation,
    text: str,
    topic: Topic,
    stand_in: StandIn | None,
    *,
    author: str = Message.Author.SYSTEM,
    offered: Sequence[Option] = (),
) -> None:
    """Somebody who has never written expects nothing on WhatsApp, and would get it all at once on the day they do."""
    if conversation.last_inbound_at:
        details = Details(stand_in=stand_in)
        outbox.notify(conversation.pk, text, topic=topic, author=author, offered=offered, details=details)


def _outcome(message: Message, conversation: Conversation) -> str:
    if message.status == Status.FAILED:
        return _("Not delivered. %(cause)s") % {"cause": channels.of(conversation).explain(message.error_code)}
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
        return _("Waiting until they write, because no template for order news is approved.")
    if may_still_go and Business.current().is_quiet():
        return _("Waiting until they write, or until the quiet hours end and a template can go.")
    return _("Waiting until they write.")
