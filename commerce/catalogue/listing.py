"""Products with all that is said of them when they are shown."""

from dataclasses import dataclass

from commerce.catalogue import options
from commerce.models import Product


@dataclass(frozen=True)
class Listed:
    product: Product
    groups: list[options.Group]


def of(products: list[Product], *, category_id: int | None) -> list[Listed]:
    groups = options.of(products, category_id=category_id)
    return [Listed(product, groups[product.pk]) for product in products]
