"""Makes a quote, if what was asked for may be ordered."""

import copy
from datetime import timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from commerce.models import DeliveryOption, Line, Order, Payment, Quote, Shop
from commerce.orders import errors, estimates
from commerce.orders.checks import addresses, availability, cash, scheduling
from commerce.orders.estimates import Estimate, Request
from commerce.payments import accounts, deposits
from conversations.models import Business, Conversation, Message


def create(
    conversation: Conversation, request: Request, business: Business, *, user: User | None = None, key: str = ""
) -> Quote:
    """Voids the quote before it, or raises CannotQuote. The caller holds the conversation's lock."""
    estimate = checked(conversation, request, business)
    void_open(conversation)
    return save(conversation, estimate, user=user, key=key)


def current(conversation: Conversation) -> Quote | None:
    return Quote.objects.current(conversation)


def last_unconfirmed(conversation: Conversation) -> Quote | None:
    """The latest quote, if a change can start from it. It may be void, as it is once a change to it was refused."""
    quote = conversation.quotes.order_by("ref").last()
    if quote is None or quote.status == Quote.Status.CONFIRMED or quote.has_run_out:
        return None
    return None if quote.amends and quote.amends.version != quote.amends_version else quote


def void_open(conversation: Conversation) -> None:
    conversation.quotes.filter(status__in=[Quote.Status.OPEN, Quote.Status.OVER_LIMIT]).update(status=Quote.Status.VOID)


def was_sent(quote: Quote) -> bool:
    """Whether its summary has entered the outbox, which that of a draft has not."""
    return Message.objects.filter(conversation_id=quote.conversation_id, topic=quote.topic).exists()


def checked(conversation: Conversation, request: Request, business: Business) -> Estimate:
    """Staff may promise what a customer cannot ask for: any time, any address, and less than the minimum."""
    order = request.changes
    if order and order.status != Order.Status.NEW and not request.by_staff:
        raise errors.AlreadyStarted
    estimate = estimates.estimate(conversation.client, request, business)
    quote = estimate.quote
    option = estimate.option
    if not quote.delivery_code:
        codes = list(DeliveryOption.objects.values_list("code", flat=True))
        raise errors.UnknownDelivery(codes) if codes else errors.NoDeliveryOptions()
    quote.expires_at = timezone.now() + timedelta(hours=Shop.current().quote_hours)
    if order:
        quote.amends = order
        quote.amends_version = order.version
        if _drops_a_paid_surcharge(quote, order) and not request.by_staff:
            raise errors.SurchargePaid
    if option and not request.by_staff:
        _check_minimum(estimate, option, request)
        addresses.check(quote, option, conversation)
        scheduling.set_for_customer(quote, option, business)
    if option and option.needs_address and not quote.address and not quote.is_pickup:
        raise errors.AddressNeeded
    cash.check(quote)
    _check_deposit(quote, is_new=bool(request.deposit))
    availability.check(quote, estimate.lines, None if request.by_staff else option, business)
    return estimate


def save(conversation: Conversation, estimate: Estimate, *, user: User | None, key: str) -> Quote:
    quote = estimate.quote
    quote.conversation = conversation
    quote.user = user
    quote.idempotency_key = key
    quote.save()
    for line in estimate.lines:
        line.quote = quote
    Line.objects.bulk_create(estimate.lines)
    return quote


def still_holds(quote: Quote, business: Business) -> bool:
    """Whether it can be ordered as its summary says.

    Money that came or went since may have changed its discount, and the owner may have changed that day's hours,
    or those of a product.
    """
    if quote.amends and _drops_a_paid_surcharge(quote, quote.amends):
        return False
    lost_now = accounts.discount_lost(quote.conversation.client, quote, in_place_of=quote.amends)
    if quote.discount_lost is not None and quote.discount_lost != lost_now:
        return False
    if quote.user_id:
        return True
    as_placed = copy.copy(quote)
    return scheduling.still_holds(as_placed, business) and availability.is_still_in_hours(as_placed, business)


def _drops_a_paid_surcharge(quote: Quote, order: Order) -> bool:
    if order.payment_percent <= 0 or quote.payment_code == order.payment_code:
        return False
    return order.payments.filter(status=Payment.Status.PAID, method=order.payment_code).exists()


def _check_minimum(estimate: Estimate, option: DeliveryOption, request: Request) -> None:
    """What their order already has stands, whoever agreed to it."""
    agreed = request.changes if request.keeps_delivery else None
    shrinks = agreed is None or estimate.quote.subtotal < agreed.subtotal
    if option.minimum and estimate.priced.shortfall and shrinks:
        raise errors.UnderMinimum(option.minimum, estimate.priced.shortfall)


def _check_deposit(quote: Quote, *, is_new: bool) -> None:
    """The one that their order had is dropped if it no longer does."""
    if quote.deposit and not deposits.is_allowed(quote.deposit, quote):
        if is_new:
            raise errors.DepositWillNotDo(deposits.least(quote))
        quote.deposit = None
