"""Changing an order's lines or terms: by the customer, through a quote, or by staff."""

from collections.abc import Sequence
from decimal import Decimal

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from commerce.events import OrderAmended, OrderCorrected, OrderRepriced
from commerce.models import Line, Order, OrderChange, OrderLine, Payment, PaymentMethod, Quote, SoldLine
from commerce.orders import errors, quotes, stock
from commerce.orders.checks import addresses, availability, cash, scheduling
from commerce.orders.errors import ChangedMeanwhile, NotAllowed
from commerce.orders.estimates import Request
from commerce.orders.in_words import summaries
from commerce.payments import accounts
from common.events import receives
from common.text import clean_line, join_filled
from conversations.models import Business, Conversation

BETWEEN_NOTES = " · "
LONGEST_NOTE = 500


def can_amend(quote: Quote) -> bool:
    """Whether staff have neither started on its order nor corrected it since the quote was made."""
    order = quote.amends
    return order is not None and order.status == Order.Status.NEW and order.version == quote.amends_version


@transaction.atomic
def amend(conversation: Conversation, quote: Quote, business: Business) -> Order:
    """The customer confirmed this quote. The caller holds the lock and has asked can_amend. Raises OutOfStock."""
    order = quote.amends
    assert order
    lines = list(quote.lines.all())
    availability.require_none_sold_out(quote, lines, business)
    _rewrite(conversation, order, quote, lines, business, OrderChange.Kind.AMENDED, author="")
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
    estimate.quote.user = user
    was_paying = order.payments.filter(status=Payment.Status.PENDING).exists()
    _rewrite(conversation, order, estimate.quote, estimate.lines, business, OrderChange.Kind.CORRECTED, user.username)
    OrderCorrected(order, was_paying).announce()
    return True


@transaction.atomic
def add_details(order: Order, business: Business, *, note: str, payment: str, pays_with: Decimal | None) -> None:
    """What a customer may add with no new summary, because it leaves the goods and the total alone.

    The caller holds the lock. Raises NotAllowed or CannotQuote, and then nothing is stored.
    """
    if order.status in Order.FINAL:
        raise NotAllowed
    before = summaries.for_staff(order, business)
    client = order.conversation.client
    if pays_with and not payment and order.payment_timing != PaymentMethod.Timing.ON_DELIVERY:
        payment = cash.method_for(client, is_delivered=not order.is_pickup)
    if payment and payment.lower() != order.payment_code.lower():
        _change_method_at_the_same_price(order, payment)
    if pays_with:
        order.pays_with = pays_with
        cash.require_enough(order)
    if (note := clean_line(note)) and note not in order.note.split(BETWEEN_NOTES):
        order.note = join_filled(BETWEEN_NOTES, [order.note, note])
    if len(order.note) > LONGEST_NOTE:
        raise errors.NeedsANewSummary
    if summaries.for_staff(order, business) != before:
        _record(order, before, business, OrderChange.Kind.NOTED, author="")
        OrderAmended(order).announce()


def _change_method_at_the_same_price(order: Order, code: str) -> None:
    category_id = order.conversation.client.category_id
    offered = [one for one in PaymentMethod.objects.all() if one.suits(category_id, is_delivered=not order.is_pickup)]
    method = next((one for one in offered if one.code.lower() == code.lower()), None)
    if method is None:
        raise errors.UnknownPaymentMethod([one.code for one in offered])
    if method.percent or order.payment_percent or method.timing == PaymentMethod.Timing.ON_ACCOUNT:
        raise errors.NeedsANewSummary
    order.payment_code, order.payment_name, order.payment_timing = method.code, method.name, method.timing
    order.pays_with = None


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
    return summaries.for_staff(sale, business, lines), own_prices, sale.delivery_fee, sale.pays_with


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
    for name, value in (terms.terms() | {"due_at": scheduling.due_time(terms, business)}).items():
        setattr(order, name, value)
    _record(order, before, business, kind, author)
    addresses.keep(order)


def _record(order: Order, before: list[str], business: Business, kind: OrderChange.Kind, author: str) -> None:
    order.version += 1
    order.save()
    accounts.settle_debt(order)
    after = summaries.for_staff(order, business)
    order.changes.create(kind=kind, author=author, before="\n".join(before), after="\n".join(after))
