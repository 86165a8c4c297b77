"""Prices a request with today's catalogue, offers and settings. It stores nothing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any, Self

from commerce import pricing
from commerce.models import DeliveryOption, Line, Order, PaymentMethod, Promotion, Quote
from commerce.orders import errors
from commerce.orders.items import Chooser, Chosen, Wanted
from commerce.pricing import DeliveryTerms, Priced
from commerce.pricing.offers import Offer
from common.text import clean, one_line
from conversations.models import Business, Client

MOST_LINES = 80  # that staff or the API may put in one sale


@dataclass(frozen=True, kw_only=True)
class Request:
    items: Sequence[Wanted]
    delivery: str = ""  # a delivery option's code
    address: str = ""
    payment: str = ""  # a payment method's code
    note: str = ""
    day: date | None = None
    slot: str = ""
    changes: Order | None = None  # the items are then the whole of its new lines
    by_staff: bool = False

    @classmethod
    def like(cls, order: Order, *, by_staff: bool = False) -> Self:
        """A change to this order that changes nothing yet."""
        return cls(
            items=[Wanted(line.sku, line.quantity) for line in order.lines.all()],
            delivery=order.delivery_code,
            address=order.address,
            payment=order.payment_code,
            note=order.note,
            day=order.delivery_date,
            slot=order.delivery_slot,
            changes=order,
            by_staff=by_staff,
        )

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)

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
        note=_tidy(request.note),
        delivery_date=request.day,
        delivery_slot=_tidy(request.slot),
    )
    agreed = list(order.lines.select_related("product")) if order else []
    chosen = Chooser(client.category_id, quote.currency, request.by_staff, agreed).choose(request.items)
    if quote.currency != business.currency and not _needs_no_new_price(request, chosen):
        raise errors.OtherCurrency
    option, delivery = _set_delivery(quote, request)
    _set_payment(quote, request, client)
    offers = _offers(request, chosen, client, business)

    priced = pricing.price(
        [one.item for one in chosen],
        currency=quote.currency,
        category_id=client.category_id,
        offers=offers,
        payment_percent=quote.payment_percent,
        delivery=delivery,
    )
    quote.stored_offers = [offer.stored() for offer in offers]
    quote.stored_savings = [saving.stored() for saving in priced.savings]
    quote.payment_adjustment = priced.payment_adjustment
    quote.delivery_price = priced.delivery_price
    quote.total = priced.total
    for one, priced_line in zip(chosen, priced.lines, strict=True):
        one.line.unit_price = priced_line.unit_price
        one.line.total = priced_line.total
    return Estimate(quote, [one.line for one in chosen], priced, option)


def _needs_no_new_price(request: Request, chosen: list[Chosen]) -> bool:
    agreed = {line.sku for line in request.changes.lines.all()} if request.changes else set()
    prices_are_fixed = all(one.line.sku in agreed or one.line.own_price for one in chosen)
    return request.by_staff and request.keeps_delivery and prices_are_fixed


def _set_delivery(quote: Quote, request: Request) -> tuple[DeliveryOption | None, DeliveryTerms]:
    if not request.delivery.strip():
        return None, DeliveryTerms()
    offered = list(DeliveryOption.objects.all())
    option = next((one for one in offered if _same(one.code, request.delivery)), None)
    order = request.changes
    if order and request.keeps_delivery and request.by_staff:
        # A lighter weight must not bring back a charge. More goods may still make it free.
        quote.delivery_code = order.delivery_code
        quote.delivery_name = order.delivery_name
        quote.is_pickup = order.is_pickup
        quote.address = "" if order.is_pickup else _tidy(request.address)
        return option, DeliveryTerms(order.delivery_price, free_from=option.free_from if option else None)
    if not offered:
        raise errors.NoDeliveryOptions
    if option is None:
        raise errors.UnknownDelivery([one.code for one in offered])
    quote.delivery_code = option.code
    quote.delivery_name = option.name
    quote.is_pickup = option.is_pickup
    quote.address = _tidy(request.address) if option.needs_address else ""
    return option, DeliveryTerms(option.price, option.free_from, option.minimum)


def _set_payment(quote: Quote, request: Request, client: Client) -> None:
    if not request.payment.strip():
        return
    order = request.changes
    if order and _same(request.payment, order.payment_code) and (request.by_staff or request.keeps_delivery):
        quote.payment_code = order.payment_code
        quote.payment_name = order.payment_name
        quote.payment_timing = order.payment_timing
        quote.payment_percent = order.payment_percent
        return
    offered = list(PaymentMethod.objects.all())
    if not request.by_staff:
        is_delivered = bool(quote.delivery_code) and not quote.is_pickup
        offered = [one for one in offered if one.is_for(client.category_id) and not (one.pickup_only and is_delivered)]
    method = next((one for one in offered if _same(one.code, request.payment)), None)
    if method is None:
        raise errors.UnknownPaymentMethod([one.code for one in offered])
    quote.payment_code = method.code
    quote.payment_name = method.name
    quote.payment_timing = method.timing
    quote.payment_percent = method.percent


def _offers(request: Request, chosen: list[Chosen], client: Client, business: Business) -> list[Offer]:
    """Today's, for a new sale. An order also keeps its own, unless the customer now wants more of what one is on."""
    relevant = Promotion.objects.without_sales_of_others(one.line.product_id for one in chosen)
    running = relevant.running_on(business.now().date()).with_items()
    todays = [promotion.as_offer() for promotion in running if promotion.is_for(client.category_id)]
    order = request.changes
    if order is None:
        return _touching(todays, chosen)
    if request.by_staff:  # a corrected weight changes nothing else, so today's are only for the lines that they add
        agreed_skus = {line.sku for line in order.lines.all()}
        kept = order.offers
        added = _touching(todays, [one for one in chosen if one.line.sku not in agreed_skus])
    else:
        outgrown = _touching(order.offers, [one for one in chosen if one.is_more])
        kept = [offer for offer in order.offers if offer not in outgrown]
        added = _touching(todays, chosen)
    return kept + [offer for offer in added if offer.id not in {one.id for one in kept}]


def _touching(offers: list[Offer], chosen: list[Chosen]) -> list[Offer]:
    return [offer for offer in offers if any(offer.covers(one.line.sku, one.line.section) for one in chosen)]


def _same(code: str, other: str) -> bool:
    return code.strip().lower() == other.strip().lower()


def _tidy(text: str) -> str:
    return one_line(clean(text))
