"""What a row of a price list says, and the product as it is now."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple

from commerce.importing.price_lists.price_headers import Tier
from common.reading.tables import Row


class SalePrice(NamedTuple):
    price: Decimal
    starts: date | None = None
    ends: date | None = None


@dataclass
class Known:
    """A product as it is now."""

    pk: int
    fields: dict[str, Any]
    tiers: dict[Tier, Decimal]  # by its category's plain name
    sale: SalePrice | None = None


@dataclass
class Entry:
    row: Row
    fields: dict[str, Any]  # the product's own
    tiers: dict[Tier, Decimal | None]  # None removes that price
    sale: SalePrice | None = None
    says_if_on_sale: bool = False  # if not, a sale price that it has stays

    @property
    def key(self) -> str:
        """SKUs match in any case."""
        return str(self.fields["sku"]).upper()

    @property
    def values(self) -> dict[str | Tier, Any]:
        """All that it says of the product."""
        sale = {"sale": self.sale} if self.says_if_on_sale else {}
        return {**self.fields, **self.tiers, **sale}  # type: ignore[dict-item]

    @property
    def columns(self) -> tuple[str | Tier, ...]:
        return (*self.fields, *self.tiers)
