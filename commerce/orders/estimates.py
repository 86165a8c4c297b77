"""Prices a request, and stores nothing.

A new sale has today's catalogue, offers and settings. A correction by staff is priced from scratch on the terms of the
summary that the customer last confirmed, so that putting a mistake right leaves no trace. What it adds has today's.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from typing import Any, Self

from commerce import delivery, pricing
from commerce.models import DeliveryOption, Line, Order, PaymentMethod, Promotion, Quote, Sale
from commerce.orders import errors
from commerce.orders.checks import cash, scheduling
from commerce.orders.items import Chooser, Chosen, Wanted, item_of
from commerce.payments import accounts
from commerce.pricing import DeliveryTerms, Priced
from commerce.pricing.offers import STORED_OFFERS, STORED_SAVINGS, Offer
from common.text import clean_line
from conversations.models import Business, Client

MOST_LINES = 80  # that staff or the API may put in one sale


@dataclass(frozen=True, kw_only=True)
class Request:
    items: Sequence[Wanted]
    delivery: str = ""  # a delivery option's code
    delivery_fee: Decimal | None = None  # in place of the option's price. Only staff set one.
    address: str = ""
    pin: str = ""  # where that address is, if they sent a location
    payment: str = ""  # a payment method's code
    pays_with: Decimal | None = None
    deposit: Decimal | None = None  # with none, an order keeps its own
    note: str = ""
    day: date | None = None
    slot: str = ""
    changes: Order | None = None  # the items are then the whole of its new lines
    by_staff: bool = False

    @classmethod
    def like(cls, order: Order, *, by_staff: bool = False) -> Self:
        """A change to this order that changes nothing yet."""
        return replace(cls._as_sold(order), delivery_fee=order.delivery_fee, changes=order, by_staff=by_staff)

    @classmethod
    def again(cls, quote: Quote) -> Self:
        """What was asked for in that quote."""
        fee = quote.delivery_fee if quote.amends else None
        return replace(
            cls._as_sold(quote), delivery_fee=fee, pin=quote.pin, deposit=quote.deposit, changes=quote.amends
        )

    @classmethod
    def _as_sold(cls, sale: Quote | Order) -> Self:
        return cls(
            items=[Wanted.like(line) for line in sale.lines.all()],
            delivery=sale.delivery_code,
            address=sale.address,
            payment=sale.payment_code,
            pays_with=sale.pays_with,
            note=sale.note,
            day=sale.delivery_date,
            slot=sale.delivery_slot,
        )

    def but(self, **changes: Any) -> Self:
        """With these changes. A fee that staff set for one delivery does not pass to another, nor does a pin."""
        changed = replace(self, **changes)
        if changed.address != self.address and "pin" not in changes:
            changed = replace(changed, pin="")
        if "delivery_fee" in changes or _same(changed.delivery, self.delivery):
            return changed
        return replace(changed, delivery_fee=None)

    def delivered_by(self, delivery: str) -> Self:
        """The day and the slot of one delivery do not pass to another."""
        return self if _same(delivery, self.delivery) else self.but(delivery=delivery, day=None, slot="")

    @property
    def keeps_delivery(self) -> bool:
        return self.changes is not None and _same(self.delivery, self.changes.delivery_code)


@dataclass(frozen=True)
class Estimate:
    quote: Quote  # unsaved, like its lines
    lines: list[Line]
    priced: Priced
    option: DeliveryOption | None  # None if none was chosen, or the order's own has been deleted


def estimate(client: Client, request: Request, business: Business) -> Estimate:
    """Raises CannotQuote for what it cannot price. Whether that may be ordered is for quotes.py to say."""
    order = request.changes
    quote = Quote(
        currency=order.currency if order else business.currency,
        note=clean_line(request.note),
        pays_with=request.pays_with,
        deposit=request.deposit or (order.deposit if order else None),
        delivery_date=request.day,
        delivery_slot=clean_line(request.slot),
    )
    agreed = order.last_agreed() if order and request.by_staff else None
    present_lines = list(order.lines.select_related("product")) if order else []
    agreed_lines = list(agreed.lines.all()) if agreed else []
    chooser = Chooser(client.category_id, quote.currency, request.by_staff, present_lines, agreed_lines)
    chosen = chooser.choose(request.items)
    if quote.currency != business.currency and not _needs_no_new_price(request, chosen):
        raise errors.OtherCurrency
    earlier: list[Sale] = [sale for sale in (agreed, order) if sale]  # whose terms hold, in that order
    option = _set_delivery(quote, request, earlier)
    _set_payment(quote, request, client, earlier)
    if request.by_staff and option:
        _set_missing_date(quote, request, option, business)
    _set_due_time(quote, request, chosen, business)
    todays = _todays_offers(chosen, client, business)
    if order and agreed:
        offers = _offers_for_a_correction(order, agreed, chosen, todays)
    else:
        offers = _offers_for_an_amendment(order, chosen, todays) if order else todays

    priced = pricing.price(
        [item_of(one.line) for one in chosen],
        currency=quote.currency,
        offers=offers,
        payment_percent=quote.payment_percent,
        delivery=_delivery_terms(quote, option),
    )
    quote.stored_offers = STORED_OFFERS.dump_python(offers, mode="json")
    quote.stored_savings = STORED_SAVINGS.dump_python(priced.savings, mode="json")
    quote.payment_adjustment = priced.payment_adjustment
    quote.delivery_price = priced.delivery_price
    quote.total = priced.total
    quote.discount_lost = Decimal(0)
    if lost := accounts.discount_lost(client, quote, in_place_of=order):
        quote.lose_discount(lost)
        priced = replace(priced, payment_adjustment=quote.payment_adjustment, total=quote.total)
    for one, priced_line in zip(chosen, priced.lines, strict=True):
        one.line.unit_price = priced_line.unit_price
        one.line.total = priced_line.total
    return Estimate(quote, [one.line for one in chosen], priced, option)


def _needs_no_new_price(request: Request, chosen: list[Chosen]) -> bool:
    agreed = {line.key for line in request.changes.lines.all()} if request.changes else set()
    prices_are_fixed = all(one.line.key in agreed or one.line.own_price for one in chosen)
    return request.by_staff and request.keeps_delivery and prices_are_fixed


def _set_delivery(quote: Quote, request: Request, earlier: list[Sale]) -> DeliveryOption | None:
    if not request.delivery.strip():
        return None
    offered = list(DeliveryOption.objects.all())
    option = next((one for one in offered if _same(one.code, request.delivery)), None)
    sale = next((one for one in earlier if _same(one.delivery_code, request.delivery)), None)
    if sale and request.by_staff:
        quote.delivery_code = sale.delivery_code
        quote.delivery_name = sale.delivery_name
        quote.delivery_usual_price = sale.delivery_usual_price
        quote.delivery_free_from = sale.delivery_free_from
        quote.is_pickup = sale.is_pickup
        quote.minutes = sale.minutes
    elif option:
        quote.delivery_code = option.code
        quote.delivery_name = option.name
        quote.delivery_usual_price = option.price
        quote.delivery_free_from = option.free_from
        quote.is_pickup = option.is_pickup
        quote.minutes = option.minutes
    else:
        raise errors.UnknownDelivery([one.code for one in offered]) if offered else errors.NoDeliveryOptions()
    has_an_address = not quote.is_pickup and (option is None or option.needs_address)
    quote.address = clean_line(request.address) if has_an_address else ""
    order = request.changes
    if order and order.address == quote.address:
        quote.pin, quote.address_unconfirmed = order.pin, order.address_unconfirmed
    if quote.address and request.pin:
        quote.pin = request.pin
    if request.by_staff or (order and order.address == quote.address):  # staff set the fee for that address
        quote.delivery_fee = request.delivery_fee
    return option


def _delivery_terms(quote: Quote, option: DeliveryOption | None) -> DeliveryTerms:
    minimum = option.minimum if option else None
    if quote.delivery_fee is not None:
        return DeliveryTerms(quote.delivery_fee, minimum=minimum)
    return DeliveryTerms(Decimal(quote.delivery_usual_price), quote.delivery_free_from, minimum)


def _set_missing_date(quote: Quote, request: Request, option: DeliveryOption, business: Business) -> None:
    """Staff may choose any date. With none, a delivery that has fixed days takes its next one."""
    never_had_one = request.changes and request.keeps_delivery and request.changes.delivery_date is None
    if option.is_scheduled and quote.delivery_date is None and not never_had_one:
        slot = delivery.slot_named(option, quote.delivery_slot) or ""
        quote.delivery_date = next(iter(delivery.next_dates(option, business, most=1, slot=slot)), None)


def _set_due_time(quote: Quote, request: Request, chosen: list[Chosen], business: Business) -> None:
    """An order keeps its own, unless it was for as soon as possible and the customer adds to it."""
    order = request.changes
    starts_again = not request.by_staff and not quote.delivery_slot and any(one.is_more for one in chosen)
    if order and scheduling.keeps_its_time(quote, order) and not starts_again:
        quote.minutes, quote.due_at = order.minutes, order.due_at
    elif request.by_staff:
        quote.due_at = scheduling.named_time(quote, business)


def _set_payment(quote: Quote, request: Request, client: Client, earlier: list[Sale]) -> None:
    is_delivered = bool(quote.delivery_code) and not quote.is_pickup
    is_new_cash = request.pays_with and not (request.changes and request.changes.pays_with == request.pays_with)
    if is_new_cash and not request.payment.strip():
        request = request.but(payment=cash.method_for(client, is_delivered=is_delivered))
    if not request.payment.strip():
        return
    methods = list(PaymentMethod.objects.all())
    method = next((one for one in methods if _same(one.code, request.payment)), None)
    having_it = [sale for sale in earlier if _same(sale.payment_code, request.payment)]
    if having_it and (request.by_staff or request.keeps_delivery):
        quote.payment_code = having_it[0].payment_code
        quote.payment_name = having_it[0].payment_name
        quote.payment_timing = having_it[0].payment_timing
        quote.payment_percent = having_it[0].payment_percent
    else:
        offered = [
            one for one in methods if request.by_staff or one.suits(client.category_id, is_delivered=is_delivered)
        ]
        if method is None or method not in offered:
            raise errors.UnknownPaymentMethod([one.code for one in offered])
        quote.payment_code = method.code
        quote.payment_name = method.name
        quote.payment_timing = method.timing
        quote.payment_percent = method.percent
    was_already_delivered = any(not sale.is_pickup for sale in having_it)
    if method and method.pickup_only and quote.payment_percent and is_delivered and not was_already_delivered:
        raise errors.OnlyForPickup(method.name)


def _todays_offers(chosen: list[Chosen], client: Client, business: Business) -> list[Offer]:
    relevant = Promotion.objects.without_sales_of_others(one.line.product_id for one in chosen)
    running = relevant.running_on(business.now().date()).with_items()
    return _touching([promotion.as_offer() for promotion in running if promotion.is_for(client.category_id)], chosen)


def _offers_for_an_amendment(order: Order, chosen: list[Chosen], todays: list[Offer]) -> list[Offer]:
    """Today's, and the order's own unless the customer now wants more of what one is on."""
    outgrown = _touching(order.offers, [one for one in chosen if one.is_more])
    kept = [offer for offer in order.offers if offer not in outgrown]
    return kept + [offer for offer in todays if offer.id not in {one.id for one in kept if not one.only}]


def _offers_for_a_correction(order: Order, agreed: Quote, chosen: list[Chosen], todays: list[Offer]) -> list[Offer]:
    """Those that were agreed. A line that staff added also has those of the day when they did, for itself alone."""
    agreed_skus = {line.sku.upper() for line in agreed.lines.all()}
    present_skus = {line.sku.upper() for line in order.lines.all()}
    later: list[Offer] = []
    for line in (one.line for one in chosen if one.line.sku.upper() not in agreed_skus):
        sku = line.sku.upper()
        already = {offer.id for offer in agreed.offers if offer.covers(sku, line.section)}
        for offer in order.offers if sku in present_skus else todays:
            if offer.covers(sku, line.section) and offer.id not in already:
                _extend(later, offer, sku)
    return agreed.offers + later


def _extend(offers: list[Offer], offer: Offer, sku: str) -> None:
    """Puts the SKU under that offer, beside any others that it is already for, so that they count together."""
    for place, other in enumerate(offers):
        if replace(other, only=()) == replace(offer, only=()):
            offers[place] = replace(other, only=(*other.only, sku))
            return
    offers.append(replace(offer, only=(sku,)))


def _touching(offers: list[Offer], chosen: list[Chosen]) -> list[Offer]:
    return [offer for offer in offers if any(offer.covers(one.line.sku, one.line.section) for one in chosen)]


def _same(code: str, other: str) -> bool:
    return code.strip().lower() == other.strip().lower()
