"""A shop's books as they would be kept on paper, with none of the product's code. Prices are whole thousands."""

from dataclasses import dataclass, field

PRICES = {"ACEITE": 4000, "YERBA": 3000, "SAL": 1000}
STOCK = {"ACEITE": 14, "YERBA": 20}  # salt is not counted
VOLUME_FROM, VOLUME_PRICES = 5, {"YERBA": 2000}
DELIVERY, FREE_FROM = 1500, 20000
CASH, CARD, CASH_PERCENT = "efectivo", "tarjeta", 10


@dataclass(eq=False)
class Sale:
    quantities: dict
    prices: dict  # the usual ones, on the day when each line was priced
    is_delivered: bool
    method: str

    @property
    def goods(self):
        def unit_price(sku, quantity):
            return VOLUME_PRICES[sku] if sku in VOLUME_PRICES and quantity >= VOLUME_FROM else self.prices[sku]

        return sum(quantity * unit_price(sku, quantity) for sku, quantity in self.quantities.items())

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
        held = sum(order.sale.quantities.get(sku, 0) for page in self.pages for order in page.live_orders)
        return STOCK[sku] - held

    def has(self, quantities, in_place_of=None):
        returned = in_place_of.sale.quantities if in_place_of else {}
        return all(quantities.get(sku, 0) <= self.stock(sku) + returned.get(sku, 0) for sku in STOCK)

    def prices_for_a_customer(self, quantities, order=None):
        """A line that they leave as it is keeps its price."""
        kept = [sku for sku in quantities if order and order.sale.quantities.get(sku) == quantities[sku]]
        return {sku: (order.sale.prices if sku in kept else self.prices)[sku] for sku in quantities}

    def prices_for_staff(self, quantities, order):
        known = self.prices | order.sale.prices | order.agreed.prices
        return {sku: known[sku] for sku in quantities}
