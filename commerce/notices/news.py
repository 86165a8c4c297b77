"""News of an order, or of a payment, for its customer.

A notice may wait for weeks, until they write. So it is written again from the records when its turn comes, and only
the present state is sent.
"""

import hashlib
from dataclasses import dataclass
from datetime import timedelta

from django.utils import timezone

from commerce.models import Debt, Order, Payment
from commerce.orders.in_words import handover, summaries
from commerce.payments import topics, wording
from common.text import join_filled
from conversations import money
from conversations.models import Business, Conversation, Message, Template
from conversations.models.details import Details, StandIn
from conversations.outbound import outbox, truth
from conversations.templating import outcomes
from skills_app.tools import Option, Topic

STATUS = "order"  # kinds of topic
CONTENTS = "contents"
OLD = timedelta(days=3)  # after this, all that is worth saying of an order that is over is how it ended


@dataclass(frozen=True)
class Notice:
    topic: Topic
    text: str
    about: Debt | None
    brief: str = ""  # what a template says for it, if one cannot carry the text
    offered: tuple[Option, ...] = ()

    @property
    def fact(self) -> str:
        return hashlib.sha256(self.text.encode()).hexdigest()[:16]


def of_status(order: Order) -> Notice:
    """On one line, so that a template can carry it."""
    business = _speaking_to(order.conversation)
    text = business.say(f"order_{order.status}", ref=order.ref)
    if order.status == Order.Status.SHIPPED:
        text = join_filled(" ", [text, handover.parcel(order, business)])
    return Notice(Topic(STATUS, order.ref), text, order)


def of_contents(order: Order, *, offer_to_pay: bool = False) -> Notice:
    """A template holds no list, so it gives the total, and the whole order waits until they write."""
    business = _speaking_to(order.conversation)
    heading = "order_corrected" if order.version > 1 else "order_entered"
    title = business.say(heading, ref=order.ref).replace("*", "").rstrip(":.")
    total = business.say("order_brief", total=order.money(order.total, business))
    can_pay = offer_to_pay and order.is_payable and not order.must_be_paid_in_person
    offered = (wording.pay_button(order, business),) if can_pay else ()
    text = summaries.news(order, heading, business)
    return Notice(Topic(CONTENTS, order.ref), text, order, f"{title}. {total}", offered)


def of_payment(payment: Payment, conversation: Conversation) -> Notice:
    """Thanks for it, or that it was undone, or for a refund that it was made."""
    return Notice(topics.thanks(payment), _about_payment(payment, _speaking_to(conversation)), payment.debt)


def tell(conversation: Conversation, notice: Notice, *, author: str = Message.Author.SYSTEM) -> None:
    """Somebody who has never written expects nothing on WhatsApp, and would get it all at once on the day they do."""
    if not conversation.last_inbound_at:
        return
    stand_in = None
    if notice.about:
        purpose = Template.Purpose.ORDER_NEWS if isinstance(notice.about, Order) else Template.Purpose.CHARGE_NEWS
        values = {"1": str(notice.about.ref), "2": notice.brief or notice.text}
        stand_in = StandIn(purpose, values, says_it_all=not notice.brief)
    outbox.notify(
        conversation.pk,
        notice.text,
        topic=notice.topic,
        author=author,
        offered=notice.offered,
        details=Details(stand_in=stand_in),
        fact=notice.fact,
    )


def told(debt: Debt) -> list[outcomes.Told]:
    """Returns what became of each piece of news about it, for its page."""
    about_it = [Topic(STATUS, debt.key), Topic(CONTENTS, debt.key), topics.reminder(debt)]
    return outcomes.told(debt.conversation, about_it + [topics.thanks(payment) for payment in debt.payments.all()])


@truth.check_of(f"{STATUS}:")
def _status_holds(conversation: Conversation, message: Message) -> bool:
    order = conversation.orders.get(ref=int(Topic(message.topic).ref))
    return _is_or_replace(message, of_status(order), conversation)


@truth.check_of(f"{CONTENTS}:")
def _contents_hold(conversation: Conversation, message: Message) -> bool:
    order = conversation.orders.get(ref=int(Topic(message.topic).ref))
    if order.status == Order.Status.CANCELLED or _is_old_news(message, order):
        return False
    had_a_button = conversation.messages.filter(topic=message.topic, pk__gte=message.pk).exclude(options=[]).exists()
    return _is_or_replace(message, of_contents(order, offer_to_pay=had_a_button), conversation)


@truth.check_of(f"{topics.THANKS}:")
def _payment_holds(conversation: Conversation, message: Message) -> bool:
    payment = Payment.objects.get(pk=int(Topic(message.topic).ref))
    is_thanks = payment.amount > 0 and payment.status == Payment.Status.PAID
    if is_thanks and payment.order and _is_old_news(message, payment.order):
        return False
    return _is_or_replace(message, of_payment(payment, conversation), conversation)


def _is_old_news(message: Message, order: Order) -> bool:
    return order.status in Order.FINAL and not order.due and timezone.now() - message.created_at > OLD


def _is_or_replace(message: Message, present: Notice, conversation: Conversation) -> bool:
    """Whether the message says what is so now. If not, that is queued, unless it already has been."""
    if message.info.fact == present.fact:
        return True
    on_its_topic = conversation.messages.filter(topic=message.topic).exclude(status=Message.Status.CANCELLED)
    if on_its_topic.latest("pk").info.fact != present.fact:
        tell(conversation, present, author=message.author)
    return False


def _about_payment(payment: Payment, business: Business) -> str:
    total = payment.shown(business)
    debt = payment.debt
    if payment.status == Payment.Status.UNDONE:
        return business.say("payment_undone", total=total)
    if payment.amount < 0:
        return wording.say(business, payment.subject, "disputed" if payment.is_a_dispute else "refunded", total=total)
    if debt and debt.due:
        return wording.say(business, debt, "partial", total=total, due=debt.money(debt.due, business))
    if debt:
        return wording.say(business, debt, "received", total=total)
    thanks = business.say("payment_on_account", total=total)
    if payment.payer.refunds_in_doubt().exists():
        return thanks
    balance = payment.payer.balance
    key = "balance_owed" if balance > 0 else "balance_in_favour"
    standing = business.say(key, total=money.show(abs(balance), payment.currency, business.locale))
    return f"{thanks}\n{standing if balance else business.say('balance_none')}"


def _speaking_to(conversation: Conversation) -> Business:
    return Business.current().speaking(conversation.language)
