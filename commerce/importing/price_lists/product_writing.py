"""Writes what a price list says, in one transaction, while customers go on ordering.

An order needs the lock on each of its products. So all that is slow comes first and locks none: new products, category
and volume prices, offers, and a copy of the changes in temporary tables. The known products change last, at once.
"""

from collections import defaultdict
from typing import Any

from django.contrib.auth.models import User
from django.db import connection

from commerce.catalogue import price_history
from commerce.catalogue.price_history import Value, Which
from commerce.importing import categories
from commerce.importing.price_lists.entries import Entry, Known
from commerce.models import Price, PriceBatch, Product, ProductChange, Promotion
from conversations.workers.jobs import Progress

BATCH = 2000
# The file's count, less whatever was sold since the import read the catalogue.
STOCK = """CASE WHEN staged.stock IS NOT NULL
           THEN greatest(0, staged.stock - greatest(0, staged.stock_when_read - product.stock)) END"""
Imported = list[tuple[Product, Entry]]  # each product as it will be


def write(
    entries: list[Entry], known: dict[str, Known], progress: Progress, *, user: User | None, note: str
) -> PriceBatch | None:
    """Returns the record of the prices that it changed, if there were any."""
    changing = {known[entry.key].pk: entry for entry in entries if entry.key in known}
    before = price_history.snapshot(changing.keys())
    named = {tier.category for entry in entries for tier, price in entry.tiers.items() if price}
    category_ids = categories.ids_of(named, if_they_exist={tier.category for entry in entries for tier in entry.tiers})
    by_columns: dict[Any, list[Entry]] = defaultdict(list)  # a workbook's sheets may differ
    for entry in entries:
        by_columns[entry.columns].append(entry)

    updates = []
    done = 0
    for number, alike in enumerate(by_columns.values()):
        table = f"imported_{number}"
        fields = [field for field in alike[0].fields if field != "sku"]
        _create_staging_table(table, fields)
        for start in range(0, len(alike), BATCH):
            progress(done / len(entries))
            batch = [(_product(entry, known.get(entry.key)), entry) for entry in alike[start : start + BATCH]]
            _stage(table, fields, [(product, known[entry.key]) for product, entry in batch if product.pk])
            Product.objects.bulk_create(product for product, _entry in batch if not product.pk)
            _write_tiers(batch, category_ids)
            _write_sales([(product, entry) for product, entry in batch if entry.says_if_on_sale])
            done += len(batch)
        updates.append((table, fields))
    after = price_history.snapshot(changing.keys())  # with every price but the base one, which is written last
    after |= {Which(pk): Value(entry.fields["price"]) for pk, entry in changing.items() if "price" in entry.fields}
    recorded = price_history.record(before, after, PriceBatch.Source.IMPORT, user=user, note=note)
    _change_known_products(updates, list(changing))
    return recorded


def _product(entry: Entry, known: Known | None) -> Product:
    product = Product(pk=known.pk, **known.fields | entry.fields) if known else Product(**entry.fields)
    product.fill_in_defaults()
    return product


def _create_staging_table(table: str, fields: list[str]) -> None:
    columns = ", ".join(["id", "stock AS stock_when_read", *fields])
    with connection.cursor() as cursor:
        cursor.execute(f"CREATE TEMPORARY TABLE {table} AS SELECT {columns} FROM commerce_product WITH NO DATA")


def _stage(table: str, fields: list[str], changed: list[tuple[Product, Known]]) -> None:
    with connection.cursor() as cursor, cursor.copy(f"COPY {table} FROM STDIN") as copy:
        for product, known in changed:
            copy.write_row([product.pk, known.fields["stock"], *(getattr(product, field) for field in fields)])


def _change_known_products(updates: list[tuple[str, list[str]]], ids: list[int]) -> None:
    connection.check_constraints()  # now, or the commit would check every new price with the locks held
    ProductChange.record(ids)
    with connection.cursor() as cursor:
        # In the order of their ids, as an order takes them, so that the two cannot deadlock.
        cursor.execute("SELECT FROM commerce_product WHERE id = ANY(%s::bigint[]) ORDER BY id FOR NO KEY UPDATE", [ids])
        for table, fields in updates:
            values = [f"{field} = {STOCK if field == 'stock' else f'staged.{field}'}" for field in fields]
            changes = ", ".join([*values, "updated_at = now()", "sample = false"])
            cursor.execute(
                f"UPDATE commerce_product AS product SET {changes} FROM {table} AS staged WHERE staged.id = product.id"
            )
            cursor.execute(f"DROP TABLE {table}")


def _write_tiers(batch: Imported, category_ids: dict[str, int]) -> None:
    """Its entries have the same columns."""
    _product, first = batch[0]
    for tier in first.tiers:
        if tier.category and tier.category not in category_ids:  # a column with no price in it
            continue
        for_whom = {"category_id": category_ids.get(tier.category), "from_quantity": tier.quantity}
        Price.objects.filter(product__in=[product.pk for product, _entry in batch], **for_whom).delete()
        Price.objects.bulk_create(
            Price(product_id=product.pk, amount=amount, **for_whom)
            for product, entry in batch
            if (amount := entry.tiers[tier]) is not None
        )


def _write_sales(batch: Imported) -> None:
    sales = [
        Promotion(sale_of=product, price=entry.sale.price, starts=entry.sale.starts, ends=entry.sale.ends)
        for product, entry in batch
        if entry.sale
    ]
    if batch:
        price_history.replace_sales([product.pk for product, _entry in batch], sales)
