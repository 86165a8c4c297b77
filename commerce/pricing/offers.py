"""An offer as plain values, and the goods that it may apply to."""

from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from typing import Annotated, NamedTuple

from pydantic import AfterValidator, TypeAdapter

from commerce.quantities import Quantity, exact
from common.text import plain

StoredQuantity = Annotated[Quantity, AfterValidator(exact)]


class Kind(StrEnum):
    PERCENT = "percent"
    MULTIBUY = "multibuy"  # every `buy` whole units, mixed or not, cost `price`, or else what their `pay` dearest do
    BUNDLE = "bundle"


class Goods(NamedTuple):
    """One line of a basket."""

    place: int  # in the basket
    sku: str  # in capitals
    section: str
    quantity: Quantity
    total: Decimal
    extras: Decimal  # what its options add to the price of a unit

    @property
    def unit_price(self) -> Decimal:
        return self.total / self.quantity

    @property
    def price_without_extras(self) -> Decimal:
        return self.unit_price - self.extras


@dataclass(frozen=True)
class Saving:
    name: str  # the offer's
    amount: Decimal


@dataclass(frozen=True)
class Offer:
    id: int
    name: str
    kind: Kind
    skus: dict[str, StoredQuantity] = field(default_factory=dict)  # in capitals, each with its quantity in a bundle
    section: str = ""
    whole_order: bool = False
    percent: Decimal = Decimal(0)
    from_quantity: StoredQuantity = 0
    buy: int = 0
    pay: int = 0
    price: Decimal = Decimal(0)
    is_per_measure: bool = False  # a bundle of one kilo, litre or metre, whose price holds for any part of one too
    only: tuple[str, ...] = ()  # SKUs in capitals. It began after the order, so it is only for these added lines.

    def covers(self, sku: str, section: str) -> bool:
        if self.only and sku.upper() not in self.only:
            return False
        in_its_section = bool(self.section) and plain(section) == plain(self.section)
        return self.whole_order or in_its_section or sku.upper() in self.skus


# For the JSON fields of a quote or an order.
STORED_OFFERS = TypeAdapter(list[Offer])
STORED_SAVINGS = TypeAdapter(list[Saving])
