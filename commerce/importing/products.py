"""Imports a price list. A column that the file lacks is left as it is, and so is a product whose row is left out."""

import itertools
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

from django.utils.translation import gettext as _

from commerce.importing import amounts, categories
from commerce.importing.file_import import FileImport
from commerce.importing.layouts import FileLayout
from commerce.importing.price_lists import product_changes, product_shapes, product_writing
from commerce.importing.price_lists.cells import CellReader
from commerce.importing.price_lists.entries import Entry, Known
from commerce.importing.price_lists.price_headers import Tier, is_price
from commerce.importing.price_lists.product_columns import PriceListLayout
from commerce.importing.price_lists.product_rows import RowReader
from commerce.importing.price_lists.product_shapes import Shaped
from commerce.importing.report import MOST_CHANGES_SHOWN, SHOWN_ROWS, Report
from commerce.models.catalogue import with_variant
from common.reading.files import UnreadableFile
from common.reading.tables import Row
from common.text import plain
from conversations.models import Business, ClientCategory
from conversations.workers.jobs import Progress

# How far the progress bar is once the file is opened, and once its rows are read.
OPENED = 0.1
READ = 0.4


class PriceList(NamedTuple):
    entries: list[Entry]  # one for each good row
    known: dict[str, Known]  # the whole catalogue, by SKU in capitals
    skus: set[str]  # in capitals, those of its bad rows too


def layout_for(chosen: Mapping[str, str], report: Report) -> FileLayout:
    return PriceListLayout(dict(chosen), report)


def meanings() -> dict[str, str]:
    """What the owner may say that a column is, each with its label."""
    fields = [name for name in product_changes.FIELDS if name != "photo_url"]
    found = {name: product_changes.label(name) for name in fields}
    found |= {"photo": product_changes.label("photo_url"), "sale_price": product_changes.label("sale")}
    found |= {"in_stock": _("in stock (yes or no)"), "by_weight": _("sold by weight (yes or no)")}
    tiers = [Tier(name, 1) for name in ClientCategory.objects.values_list("name", flat=True)]
    return found | {tier.header: product_changes.label(tier) for tier in tiers}


def run(data: bytes, how: FileImport) -> None:
    """Reads every row, reports what it would do, and writes if asked to and nothing is wrong."""
    with reading(data, how) as price_list:
        to_write = describe(price_list, how.report)
        if how.may_write:
            write(to_write, price_list.known, how)


@contextmanager
def reading(data: bytes, how: FileImport) -> Iterator[PriceList]:
    """What is done inside is in the transaction that read the catalogue."""
    rows = how.rows(data, needs=_("code or name, and price"))
    with how.holding_the_catalogue():
        known = product_changes.catalogue()
        shaped = product_shapes.shape(rows, how.layout.platform, known, _skus_by_name(known, rows))
        prices = (cell for row in shaped.rows for field, cell in row.cells.items() if is_price(field))
        mark = how.mark or amounts.decimal_mark(prices)
        count_mark = mark or amounts.decimal_mark(row.cells.get("stock", "") for row in shaped.rows)
        reader = RowReader(CellReader(how.report, Business.current().currency, mark, count_mark), known)
        entries = _read_rows(shaped.rows, reader, how.progress)
        how.report.notes += [*_notes(shaped, how.layout), *reader.notes()]
        how.report.sample = _sample(entries[:SHOWN_ROWS]) if entries else []
        if not entries and not how.report.errors:
            raise UnreadableFile(_("No row under the header has a product with a price."))
        if entries and how.skips_bad_rows:
            how.report.left_out, how.report.errors = how.report.errors, []
        yield PriceList(entries, known, {row.text("sku").upper() for row in shaped.rows})


def describe(price_list: PriceList, report: Report) -> list[Entry]:
    """Puts in the report what importing it would change, and returns the entries that are new or change something."""
    entries, known = price_list.entries, price_list.known
    compared = ((one, known[one.key], product_changes.of(one, known[one.key])) for one in entries if one.key in known)
    changed = [(entry, product, changes) for entry, product, changes in compared if changes]
    report.created = sum(entry.key not in known for entry in entries)
    report.updated = len(changed)
    report.unchanged = len(entries) - report.created - report.updated
    report.changes = list(itertools.islice(product_changes.rows(changed), MOST_CHANGES_SHOWN))
    report.warnings += product_changes.warnings(changed)
    report.warnings += categories.warnings(
        {tier.category for one in entries for tier, price in one.tiers.items() if price}
    )
    unchanged = known.keys() - {entry.key for entry, _product, _changes in changed}
    return [entry for entry in entries if entry.key not in unchanged]


def write(entries: list[Entry], known: dict[str, Known], how: FileImport, *, note: str = "") -> None:
    """`note` says in the record of price changes where they came from."""
    batch = product_writing.write(
        entries, known, lambda done: how.progress(READ + (1 - READ) * done), user=how.user, note=note
    )
    how.report.price_batch = batch.pk if batch else None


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
    """One entry for each SKU. A row may repeat another, but if they disagree there is no telling which is right."""
    by_sku: dict[str, list[Entry]] = {}
    for position, row in enumerate(rows):
        progress(OPENED + (READ - OPENED) * position / len(rows))
        if entry := reader.entry(row):
            by_sku.setdefault(entry.key, []).append(entry)
    entries = []
    for first, *others in by_sku.values():
        rival = next((other for other in others if other.values != first.values), None)
        if rival is None:
            entries.append(first)
            continue
        for entry in (*others, first):
            contradicted_by = rival if entry.values == first.values else first
            problem = _("This SKU is also in row %(row)s, with other values.") % {"row": contradicted_by.row.number}
            reader.cells.report.refuse(entry.row, "sku", problem)
    return entries


def _notes(shaped: Shaped, layout: FileLayout) -> list[str]:
    notes = []
    if layout.platform:
        notes.append(_("Read as an export from %(platform)s.") % {"platform": layout.platform.name})
    if shaped.captions:
        notes.append(_("Skipped as headings or totals: rows %(rows)s.") % {"rows": Report.listed(shaped.captions)})
    if shaped.help_rows:
        notes.append(_("Skipped as help for the columns: rows %(rows)s.") % {"rows": Report.listed(shaped.help_rows)})
    if shaped.unpriced:
        notes.append(_("Skipped because they have no price: rows %(rows)s.") % {"rows": Report.listed(shaped.unpriced)})
    if shaped.without_a_code:
        note = _("Products with no code, which are known by their id or their name: %(count)s.")
        notes.append(note % {"count": shaped.without_a_code})
    return notes


def _sample(entries: list[Entry]) -> list[list[str]]:
    fields = list(
        dict.fromkeys(field for entry in entries for field in entry.fields if field in product_changes.FIELDS)
    )
    tiers = list(dict.fromkeys(tier for entry in entries for tier in entry.tiers))
    has_sales = any(entry.sale for entry in entries)
    columns: list[str | Tier] = [*fields, *tiers, *(["sale"] if has_sales else [])]
    sample = [[product_changes.label(what) for what in columns]]
    for entry in entries:
        values = [entry.fields.get(field) for field in fields] + [entry.tiers.get(tier) for tier in tiers]
        sample.append([product_changes.shown(value) for value in [*values, *([entry.sale] if has_sales else [])]])
    return sample
