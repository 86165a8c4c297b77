"""An order's life, and the stock that it holds. Every change is made under the conversation's lock."""

from django.db import transaction
from django.db.models import F
from django.utils import translation
from django.utils.translation import gettext as _

from commerce.events import OrderCancelledByCustomer, OrderMoved, OrderPlaced
from commerce.models import Order, Product, Quote
from conversations import transitions
from conversations.models import Business, Conversation, Reason

Status = Order.Status
FLOW = [Status.NEW, Status.PREPARING, Status.READY, Status.SHIPPED, Status.DELIVERED]


class OutOfStock(Exception):
    """Its argument is the product's name."""


class NotAllowed(Exception):
    pass


@transaction.atomic
def create(conversation: Conversation, quote: Quote, business: Business) -> Order:
    """Raises OutOfStock, and then nothing has changed."""
    _take_stock(quote, sandbox=conversation.sandbox)
    quote.status = Quote.Status.CONFIRMED
    quote.save(update_fields=["status"])
    order = Order.objects.create(conversation=conversation, quote=quote)
    OrderPlaced(order).announce()
    return order


def next_statuses(order: Order) -> list[Status]:
    """Forward only, or cancelled."""
    if order.status in Order.FINAL:
        return []
    later = FLOW[FLOW.index(Status(order.status)) + 1 :]
    return [*later, Status.CANCELLED]


@transaction.atomic
def move(order: Order, status: str) -> None:
    """By staff. The customer is told."""
    conversation = Conversation.lock(order.conversation_id)
    order.refresh_from_db()
    if status == order.status:
        return
    if status not in next_statuses(order):
        raise NotAllowed(
            _("Order %(order)s cannot go back, nor change once it is delivered or cancelled.") % {"order": order}
        )
    if status == Status.CANCELLED:
        _cancel(conversation, order, Business.current())
    else:
        order.status = status
        order.save(update_fields=["status"])
    OrderMoved(order).announce()


@transaction.atomic
def cancel_for_customer(conversation: Conversation, order: Order, business: Business) -> None:
    """Only until staff start on it. Cancelling it twice changes nothing."""
    if order.status == Status.CANCELLED:
        return
    if order.status != Status.NEW:
        raise NotAllowed
    _cancel(conversation, order, business)
    OrderCancelledByCustomer(order).announce()


def flag_refund(conversation: Conversation, order: Order, business: Business) -> None:
    with translation.override(business.language):
        tried = _("Order %(order)s is cancelled, but it was paid. It may need a refund.") % {"order": order}
    transitions.request_handoff(conversation, Reason.COMMERCIAL_EXCEPTION, tried)


def _cancel(conversation: Conversation, order: Order, business: Business) -> None:
    order.status = Status.CANCELLED
    order.save(update_fields=["status"])
    _return_stock(order.quote)
    if order.paid_at:
        flag_refund(conversation, order, business)


def _take_stock(quote: Quote, *, sandbox: bool) -> None:
    """Products are locked in the order of their ids everywhere, so that two orders cannot deadlock."""
    for line in quote.lines.order_by("product_id"):
        if line.product_id is None:  # it was deleted since the quote
            raise OutOfStock(line.name)
        product = Product.objects.select_for_update(no_key=True).filter(pk=line.product_id, active=True).first()
        if product is None or (product.stock is not None and product.stock < line.quantity):
            raise OutOfStock(line.name)
        if product.stock is not None and not sandbox:
            Product.objects.filter(pk=product.pk).update(stock=F("stock") - line.quantity)
            line.took_stock = True
            line.save(update_fields=["took_stock"])


def _return_stock(quote: Quote) -> None:
    for line in quote.lines.filter(took_stock=True).order_by("product_id"):
        if line.product_id is not None:
            Product.objects.filter(pk=line.product_id).update(stock=F("stock") + line.quantity)
