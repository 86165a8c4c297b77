"""Prices a basket. The tools, admin and the API all come here."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from pydantic import BaseModel

from commerce.pricing import best_offers, picks
from commerce.pricing.offers import Goods, Offer, Saving
from commerce.pricing.picks import Pick
from commerce.quantities import Quantity
from conversations.money import rounded

ZERO = Decimal(0)
TOLERANCE = Decimal("0.1")  # of the weight that was asked for


class PriceList(BaseModel, frozen=True):
    """What one client pays for a unit of one product. A sold line stores it, so that a correction can use it."""

    usual: Decimal
    by_volume: tuple[tuple[int, Decimal], ...] = ()  # each price, after the quantity that it starts from

    def at(self, quantity: Quantity) -> Decimal:
        """A volume price counts only when it is lower."""
        return min([self.usual, *(amount for least, amount in self.by_volume if least <= quantity)])


@dataclass(frozen=True)
class Item:
    sku: str
    quantity: Quantity
    prices: PriceList
    section: str = ""
    takes_offers: bool = True
    asked: Quantity | None = None  # what the customer asked for, when `quantity` is what the scale said
    picked: Sequence[Pick] = ()

    @property
    def as_asked(self) -> Quantity:
        """What they asked for if the weight is within a tenth of it, and otherwise the weight."""
        if self.asked is not None and abs(Decimal(self.quantity - self.asked)) <= self.asked * TOLERANCE:
            return self.asked
        return self.quantity

    @property
    def counts_as(self) -> Quantity:
        """Towards an offer or a volume price, which a slightly light weight must not lose."""
        return self.as_asked if self.as_asked > self.quantity else self.quantity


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
    offers: Sequence[Offer] = (),
    payment_percent: Decimal = ZERO,
    delivery: DeliveryTerms = DeliveryTerms(),
) -> Priced:
    """Lines, less offers, then the payment method's percentage of that, plus delivery.

    Every part is rounded once, and the total is the sum of the rounded parts. A delivery's minimum and its free
    threshold are measured on the goods after offers. Delivery is also free if the weights asked for made it so.
    """
    lines, savings, goods = _goods(items, offers, currency)
    adjustment = rounded(goods * payment_percent / 100, currency) or ZERO  # never "-0"
    charge = _delivery_price(delivery, subtotal=goods, currency=currency)
    if charge and any(item.as_asked != item.quantity for item in items):
        *_parts, before_weighing = _goods([replace(item, quantity=item.as_asked) for item in items], offers, currency)
        charge = _delivery_price(delivery, subtotal=before_weighing, currency=currency)
    return Priced(
        lines=lines,
        savings=savings,
        payment_adjustment=adjustment,
        delivery_price=charge,
        total=goods + adjustment + charge,
        shortfall=max(ZERO, (delivery.minimum or ZERO) - goods),
        short_of_free_delivery=delivery.free_from - goods if charge and delivery.free_from else ZERO,
    )


def _goods(
    items: Sequence[Item], offers: Sequence[Offer], currency: str
) -> tuple[list[PricedLine], list[Saving], Decimal]:
    """The lines, what the offers save, and what is left to pay for the goods."""
    in_all: dict[str, Quantity] = defaultdict(int)  # a product's lines count together towards its volume prices
    for item in items:
        in_all[item.sku.upper()] += item.counts_as
    lines = [_line(item, in_all[item.sku.upper()], currency) for item in items]
    on_offer = [
        Goods(place, item.sku.upper(), item.section, item.counts_as, line.total, picks.extras(item.picked))
        for place, (item, line) in enumerate(zip(items, lines, strict=True))
        if item.takes_offers
    ]
    savings = _rounded_savings(on_offer, offers, currency)
    return lines, savings, sum((line.total for line in lines), ZERO) - sum(saving.amount for saving in savings)


def _line(item: Item, in_all: Quantity, currency: str) -> PricedLine:
    """From the unit price as the customer is shown it, so that they can check the line."""
    unit_price = rounded(picks.unit_price(item.prices.at(in_all), item.picked), currency)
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


def _delivery_price(option: DeliveryTerms, *, subtotal: Decimal, currency: str) -> Decimal:
    free = option.free_from is not None and subtotal >= option.free_from
    return rounded(Decimal(0) if free else option.price, currency)
