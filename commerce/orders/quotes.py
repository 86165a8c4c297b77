"""Makes a quote, if what was asked for may be ordered."""

import copy
from datetime import date, timedelta

from django.contrib.auth.models import User
from django.utils import timezone

from commerce import delivery
from commerce.models import DeliveryOption, Line, Order, Payment, Quote, Shop
from commerce.orders import errors, estimates
from commerce.orders.estimates import Estimate, Request
from commerce.payments import accounts
from conversations import hours
from conversations.models import Business, Conversation, Message

DATES_SUGGESTED = 4


def create(
    conversation: Conversation, request: Request, business: Business, *, user: User | None = None, key: str = ""
) -> Quote:
    """Voids the quote before it, or raises CannotQuote. The caller holds the conversation's lock."""
    estimate = checked(conversation, request, business)
    void_open(conversation)
    return save(conversation, estimate, user=user, key=key)


def current(conversation: Conversation) -> Quote | None:
    return Quote.objects.current(conversation)


def void_open(conversation: Conversation) -> None:
    conversation.quotes.filter(status__in=[Quote.Status.OPEN, Quote.Status.OVER_LIMIT]).update(status=Quote.Status.VOID)


def was_sent(quote: Quote) -> bool:
    """Whether its summary has entered the outbox, which that of a draft has not."""
    return Message.objects.filter(conversation_id=quote.conversation_id, topic=quote.topic).exists()


def checked(conversation: Conversation, request: Request, business: Business) -> Estimate:
    """Staff may promise what a customer cannot ask for: any date, any address, and less than the minimum."""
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
        _check_for_customer(estimate, option, request, business)
    if option and option.needs_address and not quote.address and not quote.is_pickup:
        raise errors.AddressNeeded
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

    Money that came or went since may have changed its discount, and the owner may have changed that day's hours.
    """
    if quote.amends and _drops_a_paid_surcharge(quote, quote.amends):
        return False
    lost_now = accounts.discount_lost(quote.conversation.client, quote, in_place_of=quote.amends)
    if quote.discount_lost is not None and quote.discount_lost != lost_now:
        return False
    if not quote.delivery_date or quote.user_id or quote.amends_id:  # only a customer's own new date is checked again
        return True
    return _can_schedule(copy.copy(quote), business)


def date_if_closed(quote: Quote, business: Business) -> None:
    """For one that is confirmed after closing time. Only its order gets the date, because the quote is not saved."""
    if quote.delivery_date is None and not quote.amends_id and business.is_closed():
        _can_schedule(quote, business)


def _can_schedule(quote: Quote, business: Business) -> bool:
    option = DeliveryOption.objects.filter(code=quote.delivery_code).first()
    try:
        if option:
            _schedule(quote, option, business)
    except errors.CannotQuote:
        return False
    return True


def _drops_a_paid_surcharge(quote: Quote, order: Order) -> bool:
    if order.payment_percent <= 0 or quote.payment_code == order.payment_code:
        return False
    return order.payments.filter(status=Payment.Status.PAID, method=order.payment_code).exists()


def _check_for_customer(estimate: Estimate, option: DeliveryOption, request: Request, business: Business) -> None:
    """What their order already has stands, whoever agreed to it."""
    quote = estimate.quote
    agreed = request.changes if request.keeps_delivery else None
    shrinks = agreed is None or quote.subtotal < agreed.subtotal
    if option.minimum and estimate.priced.shortfall and shrinks:
        raise errors.UnderMinimum(option.minimum, estimate.priced.shortfall)
    if option.places and not (agreed and agreed.address == quote.address):
        covering = delivery.options_covering(quote.address, list(DeliveryOption.objects.all()))
        if covering and option not in covering:
            raise errors.AnotherZone([other.code for other in covering])
    wanted_time = (quote.delivery_date, quote.delivery_slot)
    keeps_its_time = agreed and (agreed.delivery_date, agreed.delivery_slot) == wanted_time
    if not keeps_its_time and (option.is_scheduled or any(wanted_time) or _is_an_unusual_time(business)):
        _schedule(quote, option, business)


def _is_an_unusual_time(business: Business) -> bool:
    """Then even an order with no date of its own must say when it is for."""
    return business.is_closed() or bool(business.schedule.special_hours_on(business.now().date()))


def _schedule(quote: Quote, option: DeliveryOption, business: Business) -> None:
    """With no date, the first that has the slot. The quote then runs out when it is too late for that date."""
    is_at_any_hour = option.is_pickup and not option.slots
    slot = delivery.slot_named(option, quote.delivery_slot) if quote.delivery_slot and not is_at_any_hour else ""
    if slot is None:
        raise errors.SlotNotOffered(option.slots)
    day = quote.delivery_date or next(iter(delivery.next_dates(option, business, most=1, slot=slot)), None)
    if day is None or not delivery.is_available(option, day, business):
        raise errors.DateNotOffered(delivery.next_dates(option, business, most=DATES_SUGGESTED))
    if slot and slot not in (still_open := delivery.open_slots(option, day, business)):
        raise errors.SlotNotOffered(still_open)
    if is_at_any_hour:
        slot = _pickup_time(quote.delivery_slot, day, business)
    quote.delivery_date = day
    quote.delivery_slot = slot
    quote.expires_at = min(quote.expires_at, delivery.last_moment(option, day, slot, business))


def _pickup_time(wanted: str, day: date, business: Business) -> str:
    """The time that they asked for, if the shop is open then. With none, the hours, where they could not guess them."""
    schedule = business.schedule
    if not wanted:
        return delivery.hours_left(day, business) if business.is_closed() or schedule.special_hours_on(day) else ""
    times = hours.times_within(wanted)
    if (
        not times
        or not schedule.is_open_throughout(day, times)
        or schedule.midnight(day) + times[-1].end <= business.now()
    ):
        raise errors.OutsideHours(day, delivery.hours_left(day, business))
    return hours.shown(times)
