"""Imports a price list: all of it or none. A column that the file lacks is left as it is."""

import itertools
from collections.abc import Mapping

from django.contrib.auth.models import User
from django.db import transaction
from django.utils.translation import gettext as _

from commerce.catalogue import price_history
from commerce.importing import amounts, categories
from commerce.importing.layouts import FileLayout
from commerce.importing.price_lists import product_changes, product_columns, product_shapes, product_writing
from commerce.importing.price_lists.product_columns import is_price, tier_of
from commerce.importing.price_lists.product_rows import Entry, Known, RowReader
from commerce.importing.price_lists.product_shapes import NAME_FROM, SKU_FROM, Shaped
from commerce.importing.report import MOST_CHANGES_SHOWN, SHOWN_ROWS, Report
from commerce.models.catalogue import with_variant
from common import transactions
from common.reading import tables
from common.reading.tables import Row
from common.text import plain
from conversations.models import Business, ClientCategory
from conversations.workers.jobs import Progress

# How far the progress bar is once the file is opened, and once its rows are read.
OPENED = 0.1
READ = 0.4


def layout_for(chosen: Mapping[str, str]) -> FileLayout:
    currency = Business.current().currency
    return FileLayout(
        "products",
        dict(chosen),
        _is_header,
        lambda headers, fields: product_columns.complete(headers, fields, currency),
    )


def meanings() -> dict[str, str]:
    """What the owner may say that a column is, each with its label."""
    fields = [name for name in product_changes.FIELDS if name != "photo_url"]
    found = {name: product_changes.label(name) for name in fields}
    found |= {"photo": product_changes.label("photo_url"), "sale_price": product_changes.label("sale")}
    found["in_stock"] = _("in stock (yes or no)")
    tiers = [product_columns.Tier(name, 1) for name in ClientCategory.objects.values_list("name", flat=True)]
    return found | {tier.header: product_changes.label(tier) for tier in tiers}


def run(
    data: bytes, *, apply: bool, mark: str | None, progress: Progress, layout: FileLayout, user: User | None
) -> Report:
    """Reads every row, reports what it would do, and writes if asked to and nothing is wrong."""
    table = tables.read(data, fields_of=layout.fields_of, is_header=_is_header, needs=_("code or name, and price"))
    layout.check_chosen()
    with transaction.atomic():
        transactions.allow_long_work()
        if apply:
            price_history.wait_for_imports()
        return _import(table, layout, apply=apply, mark=mark, progress=progress, user=user)


def _import(
    table: tables.Table, layout: FileLayout, *, apply: bool, mark: str | None, progress: Progress, user: User | None
) -> Report:
    report = Report()
    report.mention_ignored(table)
    known = product_changes.catalogue()
    rows = _with_lone_price_as_the_price(table.rows, layout, report, has_products=bool(known))
    shaped = product_shapes.shape(rows, layout.platform, known, _skus_by_name(known, rows))
    prices = (cell for row in shaped.rows for field, cell in row.cells.items() if is_price(field))
    reader = RowReader(
        report, currency=Business.current().currency, mark=mark or amounts.decimal_mark(prices), known=known
    )
    entries = _read_rows(shaped.rows, reader, progress)
    report.notes += [*_notes(shaped, layout), *reader.notes()]
    if not entries and not report.errors:
        report.errors.append(_("There are no rows under the header."))

    new = [entry for entry in entries if entry.key not in known]
    compared = ((one, known[one.key], product_changes.of(one, known[one.key])) for one in entries if one.key in known)
    changed = [(entry, product, changes) for entry, product, changes in compared if changes]
    report.created, report.updated, report.unchanged = len(new), len(changed), len(entries) - len(new) - len(changed)
    report.sample = _sample(entries[:SHOWN_ROWS])
    report.changes = list(itertools.islice(product_changes.rows(changed), MOST_CHANGES_SHOWN))
    report.warnings += product_changes.warnings(changed)
    report.warnings += categories.warnings(
        {tier.category for one in entries for tier, price in one.tiers.items() if price}
    )
    if apply and not report.errors:
        to_write = new + [entry for entry, _product, _changes in changed]
        batch = product_writing.write(to_write, known, lambda done: progress(READ + (1 - READ) * done), user=user)
        report.price_batch = batch.pk if batch else None
    return report


def _is_header(found: set[str]) -> bool:
    has_a_code = len(found) > 1 and not found.isdisjoint(SKU_FROM)
    return has_a_code or (not found.isdisjoint(NAME_FROM) and any(is_price(field) for field in found))


def _with_lone_price_as_the_price(
    rows: list[Row], layout: FileLayout, report: Report, *, has_products: bool
) -> list[Row]:
    """A list's only price, headed "Precio diciembre" say, is the price, unless it names a known category."""
    known_categories = categories.existing()
    result = []
    for _sheet, of_a_sheet in itertools.groupby(rows, key=lambda row: row.sheet):
        sheet = list(of_a_sheet)
        headers = sheet[0].headers
        for_one_unit = {field: tier for field in headers if (tier := tier_of(field)) and tier.quantity == 1}
        lone = next(iter(for_one_unit)) if len(for_one_unit) == 1 and "price" not in headers else None
        if lone and lone not in layout.by_the_owner and plain(for_one_unit[lone].category) not in known_categories:
            for row in sheet:
                row.cells["price"] = row.cells.pop(lone)
            headers["price"] = headers.pop(lone)
            layout.meanings[headers["price"]] = "price"
            if has_products:
                warning = _(
                    "“%(column)s” is the only price, so it replaces everybody's. Correct it if it is a category's."
                )
                report.warnings.append(warning % {"column": headers["price"]})
        result += sheet
    return result


def _skus_by_name(known: dict[str, Known], rows: list[Row]) -> dict[tuple[str, str], str]:
    """Only where one product has that name and brand. If the file has no brands, by the name alone."""
    if all(row.text("sku") or row.text("code") for row in rows):
        return {}
    has_brands = "brand" in rows[0].cells
    found: dict[tuple[str, str], list[str]] = {}
    for product in known.values():
        name = with_variant(product.fields["name"], product.fields["variant"])
        key = (plain(name), plain(product.fields["brand"]) if has_brands else "")
        found.setdefault(key, []).append(product.fields["sku"])
    return {key: skus[0] for key, skus in found.items() if len(skus) == 1}


def _read_rows(rows: list[Row], reader: RowReader, progress: Progress) -> list[Entry]:
    """One entry for each SKU. A row may repeat an earlier one, but not contradict it."""
    by_sku: dict[str, Entry] = {}
    for position, row in enumerate(rows):
        progress(OPENED + (READ - OPENED) * position / len(rows))
        entry = reader.entry(row)
        if entry is None:
            continue
        first = by_sku.setdefault(entry.key, entry)
        if (first.fields, first.tiers) != (entry.fields, entry.tiers):
            problem = _("This SKU is also in row %(row)s, with other values.") % {"row": first.row.number}
            reader.report.refuse(row, "sku", problem)
    return list(by_sku.values())


def _notes(shaped: Shaped, layout: FileLayout) -> list[str]:
    notes = []
    if layout.platform:
        notes.append(_("Read as an export from %(platform)s.") % {"platform": layout.platform.name})
    if shaped.captions:
        notes.append(_("Skipped as headings or totals: rows %(rows)s.") % {"rows": Report.listed(shaped.captions)})
    if shaped.unpriced:
        notes.append(_("Skipped because they have no price: rows %(rows)s.") % {"rows": Report.listed(shaped.unpriced)})
    if shaped.without_a_code:
        note = _("Products with no code, which are known by their id or their name: %(count)s.")
        notes.append(note % {"count": shaped.without_a_code})
    return notes


def _sample(entries: list[Entry]) -> list[list[str]]:
    fields = list(dict.fromkeys(field for entry in entries for field in entry.fields))
    tiers = list(dict.fromkeys(tier for entry in entries for tier in entry.tiers))
    has_sales = any(entry.sale for entry in entries)
    columns: list[str | product_columns.Tier] = [*fields, *tiers, *(["sale"] if has_sales else [])]
    sample = [[product_changes.label(what) for what in columns]]
    for entry in entries:
        values = [entry.fields.get(field) for field in fields] + [entry.tiers.get(tier) for tier in tiers]
        sample.append([product_changes.shown(value) for value in [*values, *([entry.sale] if has_sales else [])]])
    return sample
