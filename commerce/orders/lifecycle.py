"""An order's life, and the stock that it holds. Every change is made under the conversation's lock."""

from django.db import transaction
from django.db.models import F
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _

from commerce.models import Order, Product, Quote
from commerce.orders import quotes
from conversations import alerts
from conversations.models import Business, Conversation, Reason
from conversations.outbound import delivery, outbox
from skills_app.tools import Topic

Status = Order.Status
FLOW = [Status.NEW, Status.PREPARING, Status.READY, Status.SHIPPED, Status.DELIVERED]


class OutOfStock(Exception):
    """Its argument is the product's name."""


class NotAllowed(Exception):
    pass


@transaction.atomic
def create(conversation: Conversation, quote: Quote, business: Business) -> Order:
    # In one order for everybody, so that two orders cannot deadlock.
    for line in quote.lines.order_by("product_id"):
        product = Product.objects.select_for_update(no_key=True).filter(pk__in=[line.product_id], active=True).first()
        if product is None or (product.stock is not None and product.stock < line.quantity):
            raise OutOfStock(line.name)
        if product.stock is not None and not conversation.sandbox:
            Product.objects.filter(pk=product.pk).update(stock=F("stock") - line.quantity)
            line.took_stock = True
            line.save(update_fields=["took_stock"])
    quote.status = Quote.Status.CONFIRMED
    quote.save(update_fields=["status"])
    order = Order.objects.create(conversation=conversation, quote=quote)
    _alert(conversation, order, _("New order %(order)s from %(client)s"), business)
    return order


def next_statuses(order: Order) -> list[Status]:
    """Forward only. A delivered or cancelled order is final."""
    if order.status in (Status.DELIVERED, Status.CANCELLED):
        return []
    return [*FLOW[FLOW.index(Status(order.status)) + 1 :], Status.CANCELLED]


@transaction.atomic
def move(order: Order, status: str) -> None:
    """By staff. The customer is told."""
    conversation, business = Conversation.lock(order.conversation_id), Business.current()
    order.refresh_from_db()
    if status == order.status:
        return
    if status not in next_statuses(order):
        raise NotAllowed(
            _("Order %(order)s cannot go back, nor change once it is delivered or cancelled.") % {"order": order}
        )
    _set_status(conversation, order, status, business)
    outbox.notify(conversation.pk, business.say(f"order_{status}", ref=order.ref), topic=Topic("order", order.ref))


def cancel_for_customer(conversation: Conversation, order: Order, business: Business) -> None:
    if order.status == Status.NEW:
        _set_status(conversation, order, Status.CANCELLED, business)
        _alert(conversation, order, _("%(client)s cancelled order %(order)s"), business)
    elif order.status != Status.CANCELLED:
        raise NotAllowed


def _set_status(conversation: Conversation, order: Order, status: str, business: Business) -> None:
    order.status = status
    order.save(update_fields=["status"])
    if status != Status.CANCELLED:
        return
    for line in order.quote.lines.filter(took_stock=True).order_by("product_id"):
        Product.objects.filter(pk__in=[line.product_id]).update(stock=F("stock") + line.quantity)
    if order.paid_at:
        flag_refund(conversation, order, business)


def flag_refund(conversation: Conversation, order: Order, business: Business) -> None:
    with translation.override(business.language):
        tried = _("Order %(order)s is cancelled, but it was paid. It may need a refund.") % {"order": order}
    delivery.call_staff(conversation, Reason.COMMERCIAL_EXCEPTION, tried)


def _alert(conversation: Conversation, order: Order, title: str, business: Business) -> None:
    alerts.store(
        key=f"order:{order.ref}:{order.status}",
        title=title % {"order": order, "client": conversation.client},
        body="\n".join([*quotes.priced_lines(order.quote, business), order.quote.address]).replace("*", "").strip(),
        link=reverse("admin:commerce_order_change", args=[order.ref]),
        conversation=conversation,
    )
