"""Imports a price list: all of it or none. A column that the file lacks is left as it is."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

from django.db import connection, transaction
from django.utils.translation import gettext as _

from commerce.importing import amounts, categories, product_columns
from commerce.importing.amounts import BadCell
from commerce.importing.report import SHOWN_ROWS, Report
from commerce.models import CENT, Price, Product
from common import tables
from common.tables import Row
from common.text import plain
from conversations.models import Business

BATCH = 2000
SKU_FROM, NAME_FROM = ("sku", "code", "item"), ("name", "description", "item")
LONGEST = {"sku": 64, "name": 200, "brand": 100, "unit": 60}
SWITCH = {
    **dict.fromkeys(["si", "s", "yes", "y", "true", "verdadero", "1", "x", ""], True),
    **dict.fromkeys(["no", "n", "false", "falso", "0"], False),
}


@dataclass
class Entry:
    row: Row
    fields: dict[str, Any]
    tiers: dict[str, Decimal | None]


def run(data: bytes, *, apply: bool, mark: str | None, progress: Callable[[float], None]) -> Report:
    currency, report = Business.current().currency, Report()
    table = tables.read(
        data,
        field_of=lambda header: product_columns.field_of(header, currency),
        is_header=lambda found: len(found) > 1 and bool(found & set(SKU_FROM)),
        needs=_("code, name, price"),
    )
    report.mention_ignored(table)
    numeric = (cell for row in table.rows for field, cell in row.cells.items() if field.startswith("price"))
    reader = _Reader(report, mark or amounts.decimal_mark(numeric), currency)
    known = {sku.upper(): pk for pk, sku in Product.objects.values_list("pk", "sku")}
    entries: dict[str, Entry] = {}
    for position, row in enumerate(table.rows):
        progress(0.1 + 0.3 * position / len(table.rows))
        if entry := reader.entry(row, known):
            first = entries.setdefault(entry.fields["sku"].upper(), entry)
            if (first.fields, first.tiers) != (entry.fields, entry.tiers):
                problem = _("This SKU is also in row %(row)s, with other values.") % {"row": first.row.number}
                report.refuse(row, _first(row, SKU_FROM), problem)
    reader.add_notes()
    named = {product_columns.tier_of(field)[0] for entry in entries.values() for field in entry.tiers}
    if new := sorted(name for name in named if name and plain(name) not in reader.categories):
        report.notes.append(_("New client categories: %(names)s.") % {"names": ", ".join(new)})
    if not entries and not report.errors:
        report.errors.append(_("There are no rows under the header."))
    report.updated = len(entries.keys() & known.keys())
    report.created = len(entries) - report.updated
    report.sample = _sample(list(entries.values())[:SHOWN_ROWS])
    if apply and not report.errors:
        _write(entries, progress)
    return report


class _Reader:
    def __init__(self, report: Report, mark: str | None, currency: str) -> None:
        self.report, self.mark, self.currency = report, mark, currency
        self.skipped: list[str] = []
        self.rounded = 0
        self.categories = categories.existing()

    def entry(self, row: Row, known: dict[str, int]) -> Entry | None:
        sku = _first(row, SKU_FROM)
        columns = {"sku": sku, "name": _first(row, tuple(field for field in NAME_FROM if field != sku))}
        columns |= {field: field for field in row.cells if field not in (*SKU_FROM, *NAME_FROM)}
        if lone := self._lone_price(row):
            columns["price"] = columns.pop(lone)
        if _is_caption(row, sku):
            self.skipped.append(str(row.number))
            return None
        values: dict[str, Any] = {}
        for field, column in columns.items():
            try:
                if column:
                    values[field] = self._value(field, row, column)
            except BadCell as problem:
                self.report.refuse(row, column, problem)
                return None
        if values["sku"].upper() not in known and not {"name", "price"} <= values.keys():
            self.report.refuse(row, sku, _("This product is new, so the file needs a name and a price column."))
            return None
        tiers = {field: values.pop(field) for field in list(values) if field.startswith("price:")}
        return Entry(row, values, tiers)

    def add_notes(self) -> None:
        if self.skipped:
            self.report.notes.append(
                _("Skipped as headings or totals: rows %(rows)s.") % {"rows": ", ".join(self.skipped[:50])}
            )
        if self.rounded:
            self.report.notes.append(_("Prices rounded to two decimals: %(count)s.") % {"count": self.rounded})

    def _lone_price(self, row: Row) -> str | None:
        """A list's only price, headed "Precio diciembre" say, is the price, unless it names a known category."""
        plain_prices = [field for field in row.cells if field == "price" or field.endswith(":1")]
        lone = plain_prices[0] if len(plain_prices) == 1 and plain_prices != ["price"] else None
        return lone if lone and plain(product_columns.tier_of(lone)[0]) not in self.categories else None

    def _value(self, field: str, row: Row, column: str) -> Any:
        text = " ".join(row.text(column).split())
        if not text and field in ("sku", "name", "price"):
            raise BadCell(_("It is empty."))
        if field in LONGEST:
            if len(text) > LONGEST[field]:
                raise BadCell(_("It is longer than %(most)s characters.") % {"most": LONGEST[field]})
            if field == "sku" and re.fullmatch(r"\d([.,]\d+)?E\+\d+|\d{4}-\d\d-\d\d 00:00:00|#[A-Z/0]+[!?]?", text):
                raise BadCell(
                    _("The spreadsheet turned this code into “%(cell)s”. Format the column as text.") % {"cell": text}
                )
            return text
        if field == "active":
            if plain(text) not in SWITCH:
                raise BadCell(_("Write yes or no."))
            return SWITCH[plain(text)]
        if text in ("", "-", "—") and field != "price":
            return 1 if field == "minimum" else None
        return self._price(row.cells[column]) if field.startswith("price") else self._count(row.cells[column], field)

    def _price(self, cell: tables.Cell) -> Decimal:
        exact = amounts.number(cell, mark=self.mark, currency=self.currency)
        if not CENT <= exact < 10**10 - 1:
            raise BadCell(_("“%(cell)s” is not a possible price.") % {"cell": tables.as_text(cell)})
        price = exact.quantize(CENT, ROUND_HALF_UP)
        self.rounded += abs(price - exact) > Decimal("1e-6")
        return price

    def _count(self, cell: tables.Cell, field: str) -> int:
        # No count has decimals, so 1.200 can only be thousands. 1.000 still needs the file's own mark.
        grouped = isinstance(cell, str) and re.fullmatch(r"[1-9]\d{0,2}([.,])(?!000)\d{3}", cell)
        count = amounts.number(cell, mark=self.mark or (grouped and ",."[grouped[1] == ","]) or None)
        if count != count.to_integral_value() or not 0 <= count < 10**9:
            raise BadCell(_("“%(cell)s” must be a whole number, zero or more.") % {"cell": tables.as_text(cell)})
        return max(int(count), field == "minimum")


def _first(row: Row, fields: tuple[str, ...]) -> str | None:
    return next((field for field in fields if field in row.cells), None)


def _is_caption(row: Row, sku: str | None) -> bool:
    """A section's heading, a footnote or a total: words, and no product."""
    filled = {field: row.text(field) for field in row.cells if row.text(field)}
    words = [text for field, text in filled.items() if field in (*SKU_FROM, *NAME_FROM)]
    if len(words) == 1 and plain(words[0]) in ("total", "totales", "totals", "subtotal", "total general"):
        return True
    looks_like_a_code = sku in filled and " " not in filled[sku] and any(map(str.isdigit, filled[sku]))
    return len(filled) == len(words) == 1 and not looks_like_a_code


def _sample(entries: list[Entry]) -> list[list[str]]:
    fields = list(dict.fromkeys(field for entry in entries for field in entry.fields))
    tiers = list(dict.fromkeys(field for entry in entries for field in entry.tiers))
    header = [str(Product._meta.get_field(field).verbose_name) for field in fields]  # type: ignore[union-attr]
    header += [product_columns.header_of(*product_columns.tier_of(field)) for field in tiers]
    rows = [[{**entry.fields, **entry.tiers}.get(field) for field in fields + tiers] for entry in entries]
    return [header, *(["" if value is None else str(value) for value in row] for row in rows)]


@transaction.atomic
def _write(entries: dict[str, Entry], progress: Callable[[float], None]) -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_xact_lock(hashtext('import_products'))")
    known = {sku.upper(): pk for pk, sku in Product.objects.values_list("pk", "sku")}
    category_ids = categories.ids_of({product_columns.tier_of(f)[0] for e in entries.values() for f in e.tiers})
    # In the order in which an order locks them.
    ordered = sorted(entries.items(), key=lambda item: known.get(item[0], 2**63))
    for start in range(0, len(ordered), BATCH):
        progress(0.4 + 0.6 * start / len(ordered))
        batch = ordered[start : start + BATCH]
        for columns in dict.fromkeys((*entry.fields, *entry.tiers) for _sku, entry in batch):  # sheets may differ
            alike = [(known.get(sku), entry) for sku, entry in batch if (*entry.fields, *entry.tiers) == columns]
            _write_alike(alike, category_ids)


def _write_alike(entries: list[tuple[int | None, Entry]], category_ids: dict[str, int]) -> None:
    first = entries[0][1]
    products = [Product(pk=pk, **{"price": CENT, **entry.fields}) for pk, entry in entries]
    changed = [*(field for field in first.fields if field != "sku"), "updated_at", "sample"]
    Product.objects.bulk_create(products, update_conflicts=True, unique_fields=["id"], update_fields=changed)
    for field in first.tiers:
        name, quantity = product_columns.tier_of(field)
        tier = {"category_id": category_ids.get(name), "from_quantity": quantity}
        Price.objects.filter(product__in=[pk for pk, _entry in entries if pk], **tier).delete()
        Price.objects.bulk_create(
            Price(product_id=product.pk, amount=amount, **tier)
            for product, (_pk, entry) in zip(products, entries, strict=True)
            if (amount := entry.tiers[field]) is not None
        )
