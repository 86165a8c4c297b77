"""Changing an order's lines or terms: by the customer, through a quote, or by staff."""

from collections.abc import Sequence

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from commerce.events import OrderAmended, OrderCorrected, OrderRepriced
from commerce.models import Line, Order, OrderChange, OrderLine, Payment, Quote, SoldLine
from commerce.orders import quotes, stock, summaries
from commerce.orders.errors import ChangedMeanwhile, NotAllowed
from commerce.orders.estimates import Request
from commerce.payments import accounts
from common.events import receives
from conversations.models import Business, Conversation


def can_amend(quote: Quote) -> bool:
    """Whether staff have neither started on its order nor corrected it since the quote was made."""
    order = quote.amends
    return order is not None and order.status == Order.Status.NEW and order.version == quote.amends_version


@transaction.atomic
def amend(conversation: Conversation, quote: Quote, business: Business) -> Order:
    """The customer confirmed this quote. The caller holds the lock and has asked can_amend. Raises OutOfStock."""
    order = quote.amends
    assert order
    _rewrite(conversation, order, quote, list(quote.lines.all()), business, OrderChange.Kind.AMENDED, author="")
    quote.status = Quote.Status.CONFIRMED
    quote.save(update_fields=["status"])
    OrderAmended(order).announce()
    return order


@transaction.atomic
def correct(request: Request, *, user: User, seen_version: int) -> bool:
    """By staff, who are looking at `seen_version`. False if the request changes nothing.

    Raises NotAllowed, ChangedMeanwhile, CannotQuote or OutOfStock.
    """
    order = request.changes
    assert order and request.by_staff
    conversation = Conversation.lock_for(order)
    order.refresh_from_db()
    business = Business.current()
    estimate = quotes.checked(conversation, request, business)
    if _contents(estimate.quote, estimate.lines, business) == _contents(order, list(order.lines.all()), business):
        return False  # before the rest, so that a double submit, or a program that sends back what it read, is no error
    if order.status in Order.FINAL:
        raise NotAllowed(_("Order %(order)s cannot change once it is delivered or cancelled.") % {"order": order})
    if order.version != seen_version:
        raise ChangedMeanwhile(order)
    was_paying = order.payments.filter(status=Payment.Status.PENDING).exists()
    _rewrite(conversation, order, estimate.quote, estimate.lines, business, OrderChange.Kind.CORRECTED, user.username)
    OrderCorrected(order, was_paying).announce()
    return True


@receives(OrderRepriced)
def record_new_discount(event: OrderRepriced) -> None:
    """For the history, the customer and webhooks, it is a correction like staff's."""
    business = Business.current()
    before, after = ("\n".join(summaries.for_staff(order, business)) for order in (event.before, event.order))
    event.order.changes.create(kind=OrderChange.Kind.REPRICED, before=before, after=after)
    OrderCorrected(event.order, event.was_paying).announce()


def _contents(sale: Quote | Order, lines: Sequence[SoldLine], business: Business) -> tuple[object, ...]:
    """Two lines may read the same, so their keys count too. So does whether a price is staff's own."""
    own_prices = [(line.key, line.own_price) for line in lines]
    return summaries.for_staff(sale, business, lines), own_prices, sale.delivery_fee


def _rewrite(
    conversation: Conversation,
    order: Order,
    terms: Quote,
    lines: Sequence[Line],
    business: Business,
    kind: OrderChange.Kind,
    author: str,
) -> None:
    before = summaries.for_staff(order, business)
    new_lines = [OrderLine(order=order, **line.values()) for line in lines]
    stock.exchange(list(order.lines.all()), new_lines, sandbox=conversation.sandbox)
    OrderLine.objects.filter(order=order).delete()
    OrderLine.objects.bulk_create(new_lines)
    for name, value in terms.terms().items():
        setattr(order, name, value)
    order.version += 1
    order.save()
    accounts.settle_debt(order)
    after = summaries.for_staff(order, business)
    order.changes.create(kind=kind, author=author, before="\n".join(before), after="\n".join(after))
