"""Products with all that is said of them when they are shown: their options and their variants."""

from collections import defaultdict
from dataclasses import dataclass

from commerce.catalogue.how_sold import options
from commerce.models import Product
from commerce.models.catalogue import Family, label_of


@dataclass(frozen=True)
class Listed:
    product: Product
    groups: list[options.Group]
    variants: list[Product]  # all that are on sale, this one included. It is empty unless there are several.

    @property
    def name(self) -> str:
        return self.product.variant_of if self.variants else self.product.full_name

    @property
    def label(self) -> str:
        return label_of(self.name, self.product.brand, self.product.unit)

    @property
    def in_stock(self) -> list[Product]:
        return [variant for variant in self.variants if not variant.is_sold_out]


def of(products: list[Product], *, category_id: int | None) -> list[Listed]:
    groups = options.of(products, category_id=category_id)
    by_family: dict[Family | None, list[Product]] = defaultdict(list)
    if names := {product.variant_of for product in products} - {""}:
        on_sale = Product.objects.filter(active=True, variant_of__in=names).order_by("pk")
        for variant in on_sale.select_related("sale").prefetch_related("prices"):
            by_family[variant.family].append(variant)
    several = {family: variants for family, variants in by_family.items() if len(variants) > 1}
    return [Listed(product, groups[product.pk], several.get(product.family, [])) for product in products]
