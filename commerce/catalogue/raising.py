"""Raises or lowers prices by a percentage, with their category and volume prices."""

import hashlib
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from commerce.catalogue import price_history
from commerce.models import Price, PriceBatch, Product
from common import transactions

BATCH = 2000
CEILING = 10**10


class PricesChanged(Exception):
    """They are no longer those of the preview. A second submit of the same form ends so too."""


@dataclass(frozen=True)
class Plan:
    products: list[Product]  # with their prices as they are now
    percent: Decimal
    multiple: Decimal  # that each new price is rounded to

    def new(self, old: Decimal) -> Decimal:
        """The nearest multiple, but rounding never turns a rise into a cut, nor a cut into a rise."""
        exact = old * (100 + self.percent) / 100
        rounded = max(self.multiple, (exact / self.multiple).quantize(Decimal(1), ROUND_HALF_UP) * self.multiple)
        if self.percent > 0 and rounded < old:
            rounded += self.multiple
        elif self.percent < 0 and rounded > old:
            rounded = old
        return min(rounded, Decimal(CEILING - 1))

    @property
    def fingerprint(self) -> str:
        prices = [
            (one.pk, one.price, [(price.pk, price.amount) for price in one.prices.all()]) for one in self.products
        ]
        return hashlib.sha256(repr((self.percent, self.multiple, prices)).encode()).hexdigest()


def plan(products: QuerySet[Product], percent: Decimal, multiple: Decimal) -> Plan:
    return Plan(list(products.order_by("pk").prefetch_related("prices__category")), percent, multiple)


@transaction.atomic
def apply(products: QuerySet[Product], percent: Decimal, multiple: Decimal, *, previewed: str, user: User) -> int:
    """Returns how many products it changed. `previewed` is the fingerprint of the plan that staff saw."""
    transactions.allow_long_work()
    now = plan(products.select_for_update(no_key=True), percent, multiple)
    if now.fingerprint != previewed:
        raise PricesChanged
    ids = [product.pk for product in now.products]
    before = price_history.snapshot(ids)
    special = [price for product in now.products for price in product.prices.all()]
    for product in now.products:
        product.price = now.new(product.price)
        product.sample = False
        product.updated_at = timezone.now()
    for price in special:
        price.amount = now.new(price.amount)
    # As upserts, which are many times quicker than bulk_update.
    changed = ["price", "sample", "updated_at"]
    Product.objects.bulk_create(now.products, BATCH, update_conflicts=True, unique_fields=["id"], update_fields=changed)
    Price.objects.bulk_create(special, BATCH, update_conflicts=True, unique_fields=["id"], update_fields=["amount"])
    price_history.record(before, price_history.snapshot(ids), PriceBatch.Source.RAISE, user=user, note=f"{percent:+}%")
    return len(now.products)
