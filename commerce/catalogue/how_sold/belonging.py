"""Which products a record belongs to, when it names some of them or their section."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from django.contrib.postgres.aggregates import ArrayAgg
from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from commerce.models import Product
from commerce.models.catalogue import ForProducts
from common.text import plain

Row = TypeVar("Row", bound=ForProducts)


@dataclass(frozen=True)
class Scope(Generic[Row]):
    row: Row
    product_ids: frozenset[int]
    section: str  # in its plain form

    def names(self, product: Product) -> bool:
        return product.pk in self.product_ids

    def has_the_section_of(self, product: Product) -> bool:
        return bool(self.section) and self.section in (plain(product.section), plain(product.subsection))

    def covers(self, product: Product) -> bool:
        return self.names(product) or self.has_the_section_of(product)


def scopes(rows: QuerySet[Row]) -> list[Scope[Row]]:
    """In one query, and in the order of their ids."""
    with_ids: Any = rows.annotate(product_ids=ArrayAgg("products")).order_by("pk")
    return [Scope(row, frozenset(filter(None, row.product_ids)), plain(row.section)) for row in with_ids]


def require_goods(products: Collection[Product], section: str) -> None:
    if not products and not section:
        raise ValidationError(_("Choose some products, or a section."))
