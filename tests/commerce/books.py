"""A shop's books as they would be kept on paper, with none of the product's code. Prices are whole thousands."""

from collections import ChainMap, Counter
from dataclasses import dataclass, field
from typing import NamedTuple

PRICES = {"ACEITE": 4000, "YERBA": 3000, "SAL": 1000, "CANASTA": 5000}
STOCK = {"ACEITE": 14, "YERBA": 30}  # salt is not counted
VOLUME_FROM, VOLUME_PRICES = 5, {"YERBA": 2000}
DELIVERY, FREE_FROM = 1500, 20000
CASH, CARD, CASH_PERCENT = "efectivo", "tarjeta", 10
WRAPPING = 2000  # an option of yerba's, with a price of its own


class Dish(NamedTuple):
    """What makes a line. A basket holds up to three products, at their prices, and the cheapest of them is free."""

    sku: str
    holds: tuple = ()  # SKUs, which are also their options' codes
    is_wrapped: bool = False
    note: str = ""

    @property
    def options(self):
        return tuple(sorted(Counter(self.holds + ("papel",) * self.is_wrapped).items()))


DISHES = [
    *(Dish(sku) for sku in PRICES),
    Dish("YERBA", is_wrapped=True),
    Dish("CANASTA", ("ACEITE", "YERBA")),
    Dish("CANASTA", ("SAL", "YERBA", "YERBA"), note="con moño"),
]


def units_of(sku, quantities):
    return sum(quantity * [dish.sku, *dish.holds].count(sku) for dish, quantity in quantities.items())


@dataclass(eq=False)
class Sale:
    quantities: dict  # by dish, as is the next
    prices: dict  # the usual price of it and of what it holds, by SKU, on the day when its line was priced
    is_delivered: bool
    method: str

    @property
    def goods(self):
        return sum(quantity * self.unit_price(dish) for dish, quantity in self.quantities.items())

    def unit_price(self, dish):
        prices = self.prices[dish]
        in_all = sum(quantity for other, quantity in self.quantities.items() if other.sku == dish.sku)
        own = VOLUME_PRICES[dish.sku] if dish.sku in VOLUME_PRICES and in_all >= VOLUME_FROM else prices[dish.sku]
        return own + sum(sorted(prices[sku] for sku in dish.holds)[1:]) + WRAPPING * dish.is_wrapped

    def prices_of(self, sku):
        """All that its lines of that product say of it and of its options. The first line to say outranks the rest."""
        return dict(ChainMap(*(self.prices[dish] for dish in self.quantities if dish.sku == sku)))

    @property
    def full_total(self):
        return self.goods + (DELIVERY if self.is_delivered and self.goods < FREE_FROM else 0)

    @property
    def discount(self):
        return self.goods * CASH_PERCENT // 100 if self.method == CASH else 0


@dataclass(eq=False)
class Entry:
    """An order."""

    ref: int
    agreed: Sale  # what the customer last confirmed
    sale: Sale  # with staff's corrections
    status: str = "new"
    changes: int = 0


@dataclass(eq=False)
class Money:
    pk: int
    amount: int  # negative for a refund
    method: str
    by_staff: bool = True
    refund_of: "Money | None" = None


@dataclass(eq=False)
class Page:
    """One client's."""

    opening: int = 0
    orders: list = field(default_factory=list)
    money: list = field(default_factory=list)

    @property
    def live_orders(self):
        return [order for order in self.orders if order.status != "cancelled"]

    @property
    def received(self):
        return sum(money.amount for money in self.money)

    @property
    def owes_only_for_orders(self):
        """And not from before, nor for a payment that both staff and the provider gave back."""
        return self.opening <= 0 and all(self.left_of(money) >= 0 for money in self.money if money.amount > 0)

    def left_of(self, payment):
        return payment.amount + sum(money.amount for money in self.money if money.refund_of is payment)

    def received_by(self, method):
        return sum(self.left_of(money) for money in self.money if money.amount > 0 and money.method == method)


class Books:
    def __init__(self):
        self.prices = dict(PRICES)
        self.pages = []

    def stock(self, sku):
        return STOCK[sku] - sum(
            units_of(sku, order.sale.quantities) for page in self.pages for order in page.live_orders
        )

    def has(self, quantities, in_place_of=None):
        returned = in_place_of.sale.quantities if in_place_of else {}
        return all(units_of(sku, quantities) <= self.stock(sku) + units_of(sku, returned) for sku in STOCK)

    def prices_for_a_customer(self, quantities, order=None):
        """A line that they leave as it is keeps its price."""
        kept = [dish for dish in quantities if order and order.sale.quantities.get(dish) == quantities[dish]]
        return {dish: order.sale.prices[dish] if dish in kept else _of(dish, self.prices) for dish in quantities}

    def prices_for_staff(self, quantities, order):
        """A line that the order had keeps its prices. Another has those of its product's lines, or else today's."""

        def prices(dish):
            known = self.prices | order.sale.prices_of(dish.sku) | order.agreed.prices_of(dish.sku)
            return order.agreed.prices.get(dish) or order.sale.prices.get(dish) or _of(dish, known)

        return {dish: prices(dish) for dish in quantities}


def _of(dish, prices):
    return {sku: prices[sku] for sku in (dish.sku, *dish.holds)}
