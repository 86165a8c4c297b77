"""An offer as plain values, and the goods that it may apply to."""

import dataclasses
from dataclasses import dataclass, field
from decimal import Decimal
from enum import StrEnum
from typing import Any, NamedTuple, Self

from commerce.quantities import Quantity, exact
from common.text import plain


class Kind(StrEnum):
    PERCENT = "percent"
    MULTIBUY = "multibuy"  # of every `buy` whole units, mixed or not, the cheapest are free and `pay` are charged
    BUNDLE = "bundle"


class Goods(NamedTuple):
    """One line of a basket."""

    sku: str  # in capitals
    section: str
    quantity: Quantity
    total: Decimal

    @property
    def unit_price(self) -> Decimal:
        return self.total / self.quantity


class Saving(NamedTuple):
    name: str  # the offer's
    amount: Decimal

    def stored(self) -> dict[str, str]:
        return {"name": self.name, "amount": str(self.amount)}


@dataclass(frozen=True)
class Offer:
    id: int
    name: str
    kind: Kind
    skus: dict[str, Quantity] = field(default_factory=dict)  # in capitals, each with its quantity in a bundle
    section: str = ""
    whole_order: bool = False
    percent: Decimal = Decimal(0)
    from_quantity: Quantity = 0
    buy: int = 0
    pay: int = 0
    price: Decimal = Decimal(0)
    only: tuple[str, ...] = ()  # SKUs in capitals. It began after the order, so it is only for these added lines.

    def covers(self, sku: str, section: str) -> bool:
        if self.only and sku.upper() not in self.only:
            return False
        in_its_section = bool(self.section) and plain(section) == plain(self.section)
        return self.whole_order or in_its_section or sku.upper() in self.skus

    def stored(self) -> dict[str, Any]:
        """As a quote or an order keeps it in JSON, under these fields' names."""
        numbers = {name: str(getattr(self, name)) for name in ("percent", "from_quantity", "price")}
        skus = {sku: str(quantity) for sku, quantity in self.skus.items()}
        return {**dataclasses.asdict(self), **numbers, "skus": skus}

    @classmethod
    def from_stored(cls, stored: dict[str, Any]) -> Self:
        values = {
            **stored,
            "kind": Kind(stored["kind"]),
            "skus": {sku: exact(Decimal(quantity)) for sku, quantity in stored["skus"].items()},
            "percent": Decimal(stored["percent"]),
            "from_quantity": exact(Decimal(stored["from_quantity"])),
            "price": Decimal(stored["price"]),
            "only": tuple(stored.get("only", ())),
        }
        return cls(**values)
