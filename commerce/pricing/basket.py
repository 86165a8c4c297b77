"""Prices a basket. The tools, admin and the API all come here."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING

from commerce.pricing import best_offers, prices
from commerce.pricing.offers import Goods, Offer, Saving
from commerce.quantities import Quantity
from conversations.money import rounded

if TYPE_CHECKING:  # the models import this package
    from commerce.models import Price

ZERO = Decimal(0)


@dataclass(frozen=True)
class Item:
    sku: str
    quantity: Quantity
    price: Decimal  # of one unit
    special_prices: Sequence["Price"] = ()  # by category and volume
    section: str = ""
    takes_offers: bool = True


@dataclass(frozen=True)
class DeliveryTerms:
    price: Decimal = ZERO
    free_from: Decimal | None = None
    minimum: Decimal | None = None


@dataclass(frozen=True)
class PricedLine:
    unit_price: Decimal
    total: Decimal  # before offers


@dataclass(frozen=True)
class Priced:
    lines: list[PricedLine]  # one for each item, in their order
    savings: list[Saving]
    payment_adjustment: Decimal  # negative for a discount
    delivery_price: Decimal
    total: Decimal
    shortfall: Decimal  # how much more the goods must come to for the delivery's minimum
    short_of_free_delivery: Decimal  # 0 also when it is never free


def price(
    items: Sequence[Item],
    *,
    currency: str,
    category_id: int | None = None,
    offers: Sequence[Offer] = (),
    payment_percent: Decimal = ZERO,
    delivery: DeliveryTerms = DeliveryTerms(),
) -> Priced:
    """Lines, less offers, then the payment method's percentage of that, plus delivery. Each SKU comes once.

    Every part is rounded once, and the total is the sum of the rounded parts. A delivery's minimum and its free
    threshold are measured on the goods after offers.
    """
    lines = [_line(item, category_id, currency) for item in items]
    on_offer = [
        Goods(item.sku.upper(), item.section, item.quantity, line.total)
        for item, line in zip(items, lines, strict=True)
        if item.takes_offers
    ]
    savings = _rounded_savings(on_offer, offers, currency)
    goods = sum((line.total for line in lines), ZERO) - sum(saving.amount for saving in savings)
    adjustment = rounded(goods * payment_percent / 100, currency) or ZERO  # never "-0"
    charge = prices.delivery_price(delivery, subtotal=goods, currency=currency)
    return Priced(
        lines=lines,
        savings=savings,
        payment_adjustment=adjustment,
        delivery_price=charge,
        total=goods + adjustment + charge,
        shortfall=max(ZERO, (delivery.minimum or ZERO) - goods),
        short_of_free_delivery=delivery.free_from - goods if charge and delivery.free_from else ZERO,
    )


def _line(item: Item, category_id: int | None, currency: str) -> PricedLine:
    """From the unit price as the customer is shown it, so that they can check the line."""
    exact = prices.unit_price(item.price, item.special_prices, category_id=category_id, quantity=item.quantity)
    unit_price = rounded(exact, currency)
    return PricedLine(unit_price, rounded(unit_price * item.quantity, currency))


def _rounded_savings(goods: list[Goods], offers: Sequence[Offer], currency: str) -> list[Saving]:
    left = sum((one.total for one in goods), ZERO)  # rounding up must not save more than there is
    savings = []
    for saving in best_offers.savings(goods, offers):
        amount = min(rounded(saving.amount, currency), left)
        if amount:
            savings.append(Saving(saving.name, amount))
            left -= amount
    return savings
