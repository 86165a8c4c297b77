"""Who is told what when something happens to an order or a payment, and what follows a change to a client."""

from django.urls import reverse
from django.utils.translation import gettext as _

from commerce.events import (
    OrderAmended,
    OrderCancelledByCustomer,
    OrderCorrected,
    OrderEntered,
    OrderMoved,
    OrderPlaced,
    PaymentReceived,
    PaymentRefunded,
    PaymentUndone,
)
from commerce.importing import running
from commerce.models import Order, OrderLine, Payment, Quote
from commerce.notices import news
from commerce.orders import quotes, stock, summaries
from commerce.payments import accounts, settlement, topics
from common.events import receives
from conversations import money
from conversations.events import DraftDropped, ErasingConversation, MergingClients, MergingConversations
from conversations.models import Business, Conversation, Job, Message
from conversations.monitoring import alerts


@receives(OrderPlaced)
def alert_staff_of_new_order(event: OrderPlaced) -> None:
    _alert(event.order, _("New order %(order)s from %(client)s"))


@receives(OrderAmended)
def alert_staff_of_amendment(event: OrderAmended) -> None:
    _alert(event.order, _("%(client)s changed order %(order)s"))


@receives(OrderCancelledByCustomer)
def alert_staff_of_cancellation(event: OrderCancelledByCustomer) -> None:
    _alert(event.order, _("%(client)s cancelled order %(order)s"))


@receives(OrderMoved)
def tell_customer_of_status(event: OrderMoved) -> None:
    order = event.order
    if order.status == Order.Status.CANCELLED:
        order.conversation.messages.held().filter(topic=summaries.news_topic(order)).cancel()
    text = _speaking_to(order.conversation).say(f"order_{order.status}", ref=order.ref)
    news.tell(order.conversation, text, news.status_topic(order), about=order)


@receives(OrderEntered)
def tell_customer_of_entered_order(event: OrderEntered) -> None:
    news.tell_contents(event.order, "order_entered", _speaking_to(event.order.conversation))


@receives(OrderCorrected)
def tell_customer_of_correction(event: OrderCorrected) -> None:
    order = event.order
    business = _speaking_to(order.conversation)
    # What they were sent to pay with may be for the old total.
    pay_again = event.was_paying and order.is_payable and not order.must_be_paid_in_person
    offered = [summaries.pay_button(order, business)] if pay_again else []
    news.tell_contents(order, "order_corrected", business, offered)


@receives(PaymentReceived)
def thank_customer(event: PaymentReceived) -> None:
    payment = event.payment
    if payment.order and payment.order.status == Order.Status.CANCELLED:  # staff were called about a refund instead
        return
    # As the bot's, it waits while a person has the chat. What staff caused goes out at once.
    author = Message.Author.SYSTEM if event.confirmed_by_staff else Message.Author.BOT
    if conversation := _conversation_of(payment):
        text = _thanks(payment, _speaking_to(conversation))
        news.tell(conversation, text, topics.thanks(payment), about=payment.order, author=author)


@receives(PaymentUndone)
def take_thanks_back(event: PaymentUndone) -> None:
    """Thanks that have not left are dropped. If they have, the customer must hear that they were a mistake."""
    payment = event.payment
    conversation = _conversation_of(payment)
    if conversation is None or payment.amount < 0:
        return
    thanks = conversation.messages.filter(topic=topics.thanks(payment))
    if not thanks.filter(status__in=[Message.Status.HELD, Message.Status.QUEUED]).cancel():
        business = _speaking_to(conversation)
        text = business.say("payment_undone", total=payment.shown(business))
        news.tell(conversation, text, topics.thanks(payment), about=payment.order)


@receives(PaymentRefunded)
def tell_of_refund(event: PaymentRefunded) -> None:
    refund = event.refund
    order = refund.order
    assert order
    theirs = _speaking_to(order.conversation)
    text = theirs.say(
        "payment_disputed" if refund.is_a_dispute else "payment_refunded", total=refund.shown(theirs), ref=order.ref
    )
    news.tell(order.conversation, text, topics.thanks(refund), about=order)
    business = Business.current()
    facts = {"provider": refund.get_provider_display(), "total": refund.shown(business), "order": order}
    owed = _("That order now has %(due)s left to pay. Cancel it or correct it, if they do not owe that.")
    title = _("%(provider)s gave back %(total)s of order %(order)s")
    if refund.is_a_dispute:
        title = _("A dispute at %(provider)s was lost: %(total)s of order %(order)s")
    alerts.store(
        key=f"refund:{refund.pk}",
        title=title % facts,
        body=owed % {"due": order.money(order.due, business)} if order.is_payable else "",
        link=reverse("admin:commerce_order_change", args=[order.ref]),
        conversation=order.conversation,
    )


@receives(DraftDropped)
def void_quote_that_was_never_sent(event: DraftDropped) -> None:
    conversation = event.draft.conversation
    quote = quotes.current(conversation)
    if quote and not quote.user_id and not quotes.was_sent(quote):
        quotes.void_open(conversation)


@receives(MergingConversations)
def keep_one_open_quote(event: MergingConversations) -> None:
    both = Quote.objects.filter(conversation__in=[event.conversation, event.into], status=Quote.Status.OPEN)
    for older in both.order_by("-ref")[1:]:
        quotes.void_open(older.conversation)


@receives(MergingClients)
def merge_accounts(event: MergingClients) -> None:
    accounts.merge(event.client, into=event.into)


@receives(ErasingConversation)
def release_open_orders(event: ErasingConversation) -> None:
    under_way = event.conversation.orders.under_way()
    stock.give_back(list(OrderLine.objects.filter(order__in=under_way)))
    settlement.outlive(event.conversation)


@receives(ErasingConversation)
def forget_imported_client_files(event: ErasingConversation) -> None:
    """A finished import keeps its file for a week, and this client may be in it."""
    if not event.conversation.sandbox:
        running.jobs_of("clients").filter(status=Job.Status.DONE).delete()


def _thanks(payment: Payment, business: Business) -> str:
    received = payment.shown(business)
    order = payment.order
    if order and order.due:
        return business.say("payment_partial", total=received, ref=order.ref, due=order.money(order.due, business))
    if order:
        return business.say("payment_received", total=received, ref=order.ref)
    balance = payment.payer.balance
    key = "balance_owed" if balance > 0 else "balance_in_favour"
    standing = business.say(key, total=money.show(abs(balance), payment.currency, business.locale))
    return (
        f"{business.say('payment_on_account', total=received)}\n{standing if balance else business.say('balance_none')}"
    )


def _conversation_of(payment: Payment) -> Conversation | None:
    return Conversation.objects.filter(client=payment.payer.client_id).first()


def _speaking_to(conversation: Conversation) -> Business:
    return Business.current().speaking(conversation.language)


def _alert(order: Order, title: str) -> None:
    alerts.store(
        key=f"order:{order.ref}:{order.status}:{order.version}",
        title=title % {"order": order, "client": order.conversation.client},
        body="\n".join(summaries.for_staff(order, Business.current())),
        link=reverse("admin:commerce_order_change", args=[order.ref]),
        conversation=order.conversation,
    )
