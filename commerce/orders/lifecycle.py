"""An order's statuses, from placing it to its end. Every change is made under the conversation's lock."""

from django.contrib.auth.models import User
from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from commerce.events import OrderCancelledByCustomer, OrderMoved, OrderPlaced, OrderTracked
from commerce.models import Order, OrderChange, OrderLine, Quote
from commerce.orders import stock
from commerce.orders.checks import addresses, availability, scheduling
from commerce.orders.errors import NotAllowed
from commerce.payments import accounts
from common.text import clean_line
from conversations.models import Business, Conversation

Status = Order.Status
FLOW = [Status.NEW, Status.PREPARING, Status.READY, Status.SHIPPED, Status.DELIVERED]
UNNAMED_STAFF = "—"  # the author of a change that a script made


@transaction.atomic
def create(conversation: Conversation, quote: Quote, business: Business) -> Order:
    """Raises OutOfStock, and then nothing has changed."""
    order = Order(conversation=conversation, quote=quote, **quote.terms())
    lines = [OrderLine(order=order, **line.values()) for line in quote.lines.all()]
    order.due_at = scheduling.due_time(quote, business)
    availability.require_none_sold_out(quote, lines, business)
    stock.exchange([], lines, sandbox=conversation.sandbox)
    quote.status = Quote.Status.CONFIRMED
    quote.save(update_fields=["status"])
    order.save()
    OrderLine.objects.bulk_create(lines)
    accounts.settle_debt(order)
    addresses.keep(order)
    OrderPlaced(order).announce()
    return order


def next_statuses(order: Order) -> list[Status]:
    """Forward only, or cancelled."""
    if order.status in Order.FINAL:
        return []
    later = FLOW[FLOW.index(Status(order.status)) + 1 :]
    return [*later, Status.CANCELLED]


def suitable_statuses(order: Order) -> list[Status]:
    """The next ones to offer staff: a pickup is never on its way, nor a delivery ready for pickup."""
    unsuitable = Status.SHIPPED if order.is_pickup else Status.READY
    return [status for status in next_statuses(order) if status != unsuitable]


@transaction.atomic
def move(order: Order, status: str, *, user: User | None = None) -> None:
    """By staff. The customer is told."""
    conversation = Conversation.lock_for(order)
    order.refresh_from_db()
    if status == order.status:
        return
    if status not in next_statuses(order):
        raise NotAllowed(
            _("Order %(order)s cannot go back, nor change once it is delivered or cancelled.") % {"order": order}
        )
    _set_status(conversation, order, status, Business.current(), author=user.username if user else UNNAMED_STAFF)
    OrderMoved(order).announce()


@transaction.atomic
def track(order: Order, *, carrier: str, tracking: str, user: User) -> None:
    """By staff. Call it before `move`, so that the notice that the order has left carries both."""
    Conversation.lock_for(order)
    order.refresh_from_db()
    before = order.parcel
    order.carrier, order.tracking = clean_line(carrier), clean_line(tracking)
    order.save(update_fields=["carrier", "tracking"])
    if order.parcel != before:
        order.changes.create(kind=OrderChange.Kind.TRACKED, author=user.username, before=before, after=order.parcel)
        OrderTracked(order).announce()


@transaction.atomic
def cancel_for_customer(conversation: Conversation, order: Order, business: Business) -> None:
    """Only until staff start on it. Cancelling it twice changes nothing."""
    if order.status == Status.CANCELLED:
        return
    if order.status != Status.NEW:
        raise NotAllowed
    _set_status(conversation, order, Status.CANCELLED, business, author="")
    OrderCancelledByCustomer(order).announce()


def _set_status(conversation: Conversation, order: Order, status: str, business: Business, *, author: str) -> None:
    with translation.override(business.language):
        before = order.get_status_display()
        order.status = status
        order.changes.create(
            kind=OrderChange.Kind.MOVED, author=author, before=before, after=order.get_status_display()
        )
    if status == Status.SHIPPED:
        order.left_at = timezone.now()
    order.save(update_fields=["status", "left_at"])
    if status == Status.CANCELLED:
        stock.give_back(list(order.lines.all()))
        accounts.settle_debt(order)
        if order.amount_paid:
            accounts.flag_refund(conversation, order, business)
