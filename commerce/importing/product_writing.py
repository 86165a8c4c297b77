"""Writes what a price list says, in one transaction."""

import math
from collections import defaultdict
from typing import Any

from django.db import connection, transaction

from commerce.importing import categories
from commerce.importing.product_rows import Entry
from commerce.models import CENT, Price, Product, Promotion, PromotionItem
from conversations.models import Business
from conversations.workers.jobs import Progress

BATCH = 2000


@transaction.atomic
def write(entries: list[Entry], progress: Progress) -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtext('import_products'))")
    # Read again, because another import may have finished since the rows were read.
    ids = {sku.upper(): pk for pk, sku in Product.objects.values_list("pk", "sku")}
    named = {tier.category for entry in entries for tier, price in entry.tiers.items() if price}
    category_ids = categories.ids_of(named, if_they_exist={tier.category for entry in entries for tier in entry.tiers})
    # By id, new ones last. An order locks its products in the same order, so the two cannot deadlock.
    ordered = sorted(entries, key=lambda entry: ids.get(entry.key, math.inf))
    for start in range(0, len(ordered), BATCH):
        progress(start / len(ordered))
        by_columns: dict[Any, list[Entry]] = defaultdict(list)  # a workbook's sheets may differ
        for entry in ordered[start : start + BATCH]:
            by_columns[entry.columns].append(entry)
        for alike in by_columns.values():
            _write_alike(alike, ids, category_ids)


def _write_alike(entries: list[Entry], ids: dict[str, int], category_ids: dict[str, int]) -> None:
    """Entries that have the same columns."""
    # Postgres checks the row to insert before it sees the conflict, so one with no price column needs some price.
    # It is never stored: only the file's own columns are updated.
    products = [Product(pk=ids.get(entry.key), **{"price": CENT, **entry.fields}) for entry in entries]
    known_ids = [product.pk for product in products if product.pk]
    changed = [*(field for field in entries[0].fields if field != "sku"), "updated_at", "sample"]
    Product.objects.bulk_create(products, update_conflicts=True, unique_fields=["id"], update_fields=changed)
    for tier in entries[0].tiers:
        if tier.category and tier.category not in category_ids:  # a column with no price in it
            continue
        for_whom = {"category_id": category_ids.get(tier.category), "from_quantity": tier.quantity}
        Price.objects.filter(product__in=known_ids, **for_whom).delete()
        Price.objects.bulk_create(
            Price(product_id=product.pk, amount=amount, **for_whom)
            for product, entry in zip(products, entries, strict=True)
            if (amount := entry.tiers[tier]) is not None
        )
    _write_sales({product.pk: entry for product, entry in zip(products, entries, strict=True) if entry.says_if_on_sale})


def _write_sales(entries: dict[int, Entry]) -> None:
    """A sale price is a bundle of one. A bundle takes whole units, so for what is sold by weight it is a percentage."""
    if not entries:
        return
    Promotion.objects.filter(sale_of__in=list(entries)).delete()
    business = Business.current().with_replies_read()
    offers = []
    for product in Product.objects.filter(pk__in=[pk for pk, entry in entries.items() if entry.sale]):
        sale = entries[product.pk].sale
        assert sale
        name = business.say("sale_name", product=product.name)[:100]
        offer = Promotion(name=name, sale_of=product, starts=sale.starts, ends=sale.ends)
        if product.is_fractional:
            offer.percent = max(CENT, round(100 - sale.price / product.price * 100, 2))
        else:
            offer.kind = Promotion.Kind.BUNDLE
            offer.price = sale.price
        offers.append(offer)
    Promotion.objects.bulk_create(offers)
    PromotionItem.objects.bulk_create(PromotionItem(promotion=offer, product=offer.sale_of) for offer in offers)
