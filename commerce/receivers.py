"""Who is told what when something happens to an order or a payment, and what follows a change to a client."""

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from commerce.events import (
    OrderAmended,
    OrderCancelledByCustomer,
    OrderCorrected,
    OrderEntered,
    OrderMoved,
    OrderPlaced,
    OrderTracked,
    PaymentReceived,
    PaymentRefunded,
    PaymentUndone,
)
from commerce.importing import running
from commerce.models import Order, OrderLine, Payment, Quote
from commerce.notices import news
from commerce.orders import quotes, stock
from commerce.orders.in_words import summaries
from commerce.payments import accounts, settlement, topics
from common.events import receives
from common.text import join_filled
from conversations import money
from conversations.events import DraftDropped, ErasingConversation, MergingClients, MergingConversations
from conversations.models import Business, Conversation, Job, Message
from conversations.monitoring import alerts


@receives(OrderPlaced)
def alert_staff_of_new_order(event: OrderPlaced) -> None:
    _alert(event.order, gettext_noop("New order %(order)s from %(client)s"))


@receives(OrderAmended)
def alert_staff_of_amendment(event: OrderAmended) -> None:
    _alert(event.order, gettext_noop("%(client)s changed order %(order)s"))


@receives(OrderCancelledByCustomer)
def alert_staff_of_cancellation(event: OrderCancelledByCustomer) -> None:
    _alert(event.order, gettext_noop("%(client)s cancelled order %(order)s"))


@receives(OrderMoved)
def tell_customer_of_status(event: OrderMoved) -> None:
    news.tell(event.order.conversation, news.of_status(event.order))


@receives(OrderTracked)
def tell_customer_of_tracking(event: OrderTracked) -> None:
    """Until it leaves, they hear of it with the notice that it has."""
    if event.order.status == Order.Status.SHIPPED and event.order.parcel:
        news.tell(event.order.conversation, news.of_status(event.order))


@receives(OrderEntered)
def tell_customer_of_entered_order(event: OrderEntered) -> None:
    news.tell(event.order.conversation, news.of_contents(event.order))


@receives(OrderCorrected)
def tell_customer_of_correction(event: OrderCorrected) -> None:
    """What they were sent to pay with may be for the old total, so they are offered to pay again."""
    news.tell(event.order.conversation, news.of_contents(event.order, offer_to_pay=event.was_paying))


@receives(PaymentReceived)
def thank_customer(event: PaymentReceived) -> None:
    payment = event.payment
    if payment.subject.is_void:  # staff were called about a refund instead
        return
    # As the bot's, it waits while a person has the chat. What staff caused goes out at once.
    author = Message.Author.SYSTEM if event.confirmed_by_staff else Message.Author.BOT
    if conversation := _conversation_of(payment):
        news.tell(conversation, news.of_payment(payment, conversation), author=author)


@receives(PaymentUndone)
def take_thanks_back(event: PaymentUndone) -> None:
    """Thanks that have not left are dropped. If they have, the customer must hear that they were a mistake."""
    payment = event.payment
    conversation = _conversation_of(payment)
    if conversation is None or payment.amount < 0:
        return
    thanks = conversation.messages.filter(topic=topics.thanks(payment))
    if not thanks.filter(status__in=[Message.Status.HELD, Message.Status.QUEUED]).cancel():
        news.tell(conversation, news.of_payment(payment, conversation))


@receives(PaymentRefunded)
def tell_of_refund(event: PaymentRefunded) -> None:
    refund = event.refund
    subject = refund.subject
    conversation = accounts.lock_chat_of(subject)
    news.tell(conversation, news.of_payment(refund, conversation))
    business = Business.current()
    with alerts.in_their_language():
        facts = {"provider": refund.get_provider_display(), "total": refund.shown(business), "debt": subject.label}
        owed = _("It now has %(due)s left to pay. Cancel or correct whatever they do not owe.")
        title = _("%(debt)s: %(provider)s gave back %(total)s")
        if refund.is_a_dispute:
            title = _("%(debt)s: a dispute at %(provider)s was lost, for %(total)s")
        alerts.store(
            key=f"refund:{refund.pk}",
            title=title % facts,
            body=owed % {"due": money.show(subject.due, subject.currency, business.locale)} if subject.due else "",
            link=reverse(f"admin:commerce_{subject._meta.model_name}_change", args=[subject.pk]),
            conversation=conversation,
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
        (running.jobs_of("clients") | running.jobs_of("charges")).filter(status=Job.Status.DONE).delete()


def _conversation_of(payment: Payment) -> Conversation | None:
    return Conversation.objects.filter(client=payment.payer.client_id).first()


def _alert(order: Order, title: str) -> None:
    with alerts.in_their_language():
        doubt = _("Check the address: nothing confirms that it is in the zone.") if order.address_unconfirmed else ""
        alerts.store(
            key=f"order:{order.ref}:{order.status}:{order.version}",
            title=_(title) % {"order": order, "client": order.conversation.client},
            body=join_filled("\n", [*summaries.for_staff(order, Business.current()), doubt]),
            link=reverse("admin:commerce_order_change", args=[order.ref]),
            conversation=order.conversation,
        )
