"""Imports a price list: all of it or none. A column that the file lacks is left as it is."""

import math
from collections import defaultdict
from typing import Any

from django.db import connection, transaction
from django.utils.translation import gettext as _

from commerce.importing import amounts, categories
from commerce.importing.product_columns import Columns
from commerce.importing.product_rows import SKU_FROM, Entry, Known, RowReader, sku_column
from commerce.importing.report import SHOWN_ROWS, Report
from commerce.models import CENT, Price, Product
from common import tables
from conversations.models import Business
from conversations.workers.jobs import Progress

BATCH = 2000
# How far the progress bar is once the file is opened, and once its rows are read.
OPENED = 0.1
READ = 0.4


def run(data: bytes, *, apply: bool, mark: str | None, progress: Progress) -> Report:
    """Reads every row, reports what it would do, and writes if asked to and nothing is wrong."""
    columns = Columns(Business.current().currency)
    table = tables.read(
        data,
        field_of=columns.field_of,
        is_header=lambda found: len(found) > 1 and bool(found & set(SKU_FROM)),
        needs=_("code, name, price"),
    )
    report = Report()
    report.mention_ignored(table)
    prices = (cell for row in table.rows for field, cell in row.cells.items() if columns.is_price(field))
    known = {sku.upper(): Known(*rest) for sku, *rest in Product.objects.values_list("sku", "step", "minimum")}
    reader = RowReader(report, columns, mark=mark or amounts.decimal_mark(prices), known=known)
    entries = _read_rows(table, reader, progress)
    reader.add_notes(entries)
    if not entries and not report.errors:
        report.errors.append(_("There are no rows under the header."))
    report.updated = sum(entry.key in known for entry in entries)
    report.created = len(entries) - report.updated
    report.sample = _sample(entries[:SHOWN_ROWS])
    if apply and not report.errors:
        _write(entries, progress)
    return report


def _read_rows(table: tables.Table, reader: RowReader, progress: Progress) -> list[Entry]:
    """One entry for each SKU. A row may repeat an earlier one, but not contradict it."""
    by_sku: dict[str, Entry] = {}
    for position, row in enumerate(table.rows):
        progress(OPENED + (READ - OPENED) * position / len(table.rows))
        entry = reader.entry(row)
        if entry is None:
            continue
        first = by_sku.setdefault(entry.key, entry)
        if (first.fields, first.tiers) != (entry.fields, entry.tiers):
            problem = _("This SKU is also in row %(row)s, with other values.") % {"row": first.row.number}
            reader.report.refuse(row, sku_column(row), problem)
    return list(by_sku.values())


def _ids_by_sku() -> dict[str, int]:
    return {sku.upper(): pk for pk, sku in Product.objects.values_list("pk", "sku")}


def _sample(entries: list[Entry]) -> list[list[str]]:
    fields = list(dict.fromkeys(field for entry in entries for field in entry.fields))
    tiers = list(dict.fromkeys(tier for entry in entries for tier in entry.tiers))
    labels = {field.name: str(field.verbose_name) for field in Product._meta.fields}
    sample = [[labels[field] for field in fields] + [tier.header for tier in tiers]]
    for entry in entries:
        values = [entry.fields.get(field) for field in fields] + [entry.tiers.get(tier) for tier in tiers]
        sample.append(["" if value is None else str(value) for value in values])
    return sample


@transaction.atomic
def _write(entries: list[Entry], progress: Progress) -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtext('import_products'))")
    ids = _ids_by_sku()  # again, because another import may have finished since the rows were read
    category_ids = categories.ids_of({tier.category for entry in entries for tier in entry.tiers})
    # By id, new ones last. An order locks its products in the same order, so the two cannot deadlock.
    ordered = sorted(entries, key=lambda entry: ids.get(entry.key, math.inf))
    for start in range(0, len(ordered), BATCH):
        progress(READ + (1 - READ) * start / len(ordered))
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
        for_whom = {"category_id": category_ids.get(tier.category), "from_quantity": tier.quantity}
        Price.objects.filter(product__in=known_ids, **for_whom).delete()
        Price.objects.bulk_create(
            Price(product_id=product.pk, amount=amount, **for_whom)
            for product, entry in zip(products, entries, strict=True)
            if (amount := entry.tiers[tier]) is not None
        )
