"""Reads one row of a price list into a product's values, or says what is wrong with it."""

import re
from dataclasses import dataclass
from datetime import date
from decimal import ROUND_HALF_UP

from django.utils.translation import gettext as _

from commerce.importing import amounts
from commerce.importing.amounts import BadCell
from commerce.importing.layouts import WORDS
from commerce.importing.price_lists import product_quantities
from commerce.importing.price_lists.cells import REQUIRED, CellReader, Refused, is_given, yes_or_no
from commerce.importing.price_lists.entries import Entry, Known, SalePrice
from commerce.importing.price_lists.fields import VISIBILITY
from commerce.importing.price_lists.price_headers import tier_of
from commerce.models import CENT
from common.reading.tables import Row
from common.text import fold, one_line

LONGEST = {
    "sku": 64,
    "name": 200,
    "brand": 100,
    "section": 100,
    "subsection": 100,
    "unit": 60,
    "other_names": 300,
    "variant_of": 200,
    "variant": 200,
}
LONGEST_DESCRIPTION = 2000
PHOTO_ADDRESS = re.compile(r"https?://\S{1,990}")
# What a spreadsheet makes of a code: "7,79E+12", "2027-03-01 00:00:00" or "#REF!".
MANGLED_CODE = re.compile(r"\d([.,]\d+)?E\+\d+|\d{4}-\d\d-\d\d( 00:00:00)|#[A-Z/0]+[!?]?")


@dataclass
class RowReader:
    """Reads the rows of one file."""

    cells: CellReader
    known: dict[str, Known]  # by SKU in capitals

    def entry(self, row: Row) -> Entry | None:
        entry = Entry(row, {}, {})
        try:
            self._read_texts(entry)
            known = self.known.get(entry.key)
            self._read_prices(entry)
            self._read_sale(entry, known)
            product_quantities.read(self.cells, entry, known)
            self._read_visibility(entry)
        except Refused:
            return None
        if not known and not all(field in entry.fields for field in REQUIRED):
            self.cells.report.refuse(row, "sku", _("This product is new, so the file needs a name and a price column."))
            return None
        return entry

    def notes(self) -> list[str]:
        wordings = {
            "rounded": _("Prices rounded to two decimals: %(count)s."),
            "negative": _("Products with negative stock, taken as sold out: %(count)s."),
            "weighed": _("Products sold by weight that had no unit, and whose price is taken as a kilo's: %(count)s."),
            "not_said": _("Products whose stock says N/A, and was left as it is: %(count)s."),
            "stale": _("Stock figures that were not edited, and were left as they are now: %(count)s."),
            "barcode": _("Barcodes that the spreadsheet has damaged, and that were left out: %(count)s."),
            "photo": _("Photos that are not web addresses, and that were left out: %(count)s."),
        }
        return [
            wording % {"count": self.cells.adjusted[key]}
            for key, wording in wordings.items()
            if self.cells.adjusted[key]
        ]

    def _read_texts(self, entry: Entry) -> None:
        row = entry.row
        for field in (field for field in LONGEST if field in row.cells):
            with self.cells.reading(row, field):
                entry.fields[field] = checked_text(field, one_line(row.text(field)))
        if "description" in row.cells:
            entry.fields["description"] = _without_markup(row.text("description"))[:LONGEST_DESCRIPTION]
        # Neither of these is worth refusing a price list for.
        if MANGLED_CODE.fullmatch(row.text("barcode")):
            self.cells.adjusted["barcode"] += 1
        elif "barcode" in row.cells:
            entry.fields["barcode"] = row.text("barcode").partition(";")[0][: LONGEST["sku"]]
        if row.text("photo") and not PHOTO_ADDRESS.fullmatch(row.text("photo")):
            self.cells.adjusted["photo"] += 1
        elif "photo" in row.cells:
            entry.fields["photo_url"] = row.text("photo")

    def _read_prices(self, entry: Entry) -> None:
        row = entry.row
        with self.cells.reading(row, "currency"):
            if row.text("currency") and amounts.names_another_currency(row.text("currency"), self.cells.currency):
                raise BadCell(_("The business charges in %(currency)s.") % {"currency": self.cells.currency})
        if "price" in row.cells:
            with self.cells.reading(row, "price") as cell:
                entry.fields["price"] = self.cells.price(cell)
            if is_given(row, "surcharge"):
                with self.cells.reading(row, "surcharge") as cell:
                    entry.fields["price"] = self.cells.price(float(entry.fields["price"] + self.cells.number(cell)))
        for column in row.cells:
            if tier := tier_of(column):
                with self.cells.reading(row, column) as cell:
                    entry.tiers[tier] = None if amounts.is_nothing(row.text(column)) else self.cells.price(cell)

    def _read_sale(self, entry: Entry, known: Known | None) -> None:
        row = entry.row
        columns = [name for name in ("sale_price", "discount", "discount_percent") if name in row.cells]
        usual = entry.fields.get("price") or (known.fields["price"] if known else None)
        if not columns or usual is None:
            return
        entry.says_if_on_sale = True
        column = next((name for name in columns if re.search("[1-9#]", row.text(name))), None)
        if column is None or fold(row.text("on_offer")) in WORDS["no"]:
            return
        with self.cells.reading(row, column) as cell:
            if column == "sale_price":
                price = self.cells.price(cell)
            else:
                is_percent = column == "discount_percent" or fold(row.text("discount_mode")) == "percent"
                price = (usual - self.cells.number(cell) * (usual / 100 if is_percent else 1)).quantize(
                    CENT, ROUND_HALF_UP
                )
        first, _slash, last = row.text("sale_dates").partition("/")
        days = []
        for name, written in (("sale_starts", first), ("sale_ends", last)):
            with self.cells.reading(row, name if name in row.cells else "sale_dates"):
                days.append(_day(row.text(name) or written))
        if 0 < price < usual:
            entry.sale = SalePrice(price, *days)

    def _read_visibility(self, entry: Entry) -> None:
        row = entry.row
        for column in (column for column in (*VISIBILITY, "archived") if column in row.cells):
            with self.cells.reading(row, column):
                if not row.text(column):
                    is_shown = True
                elif column == "archived":
                    is_shown = not yes_or_no(row.text(column))
                else:
                    is_shown = yes_or_no(row.text(column))
            entry.fields["active"] = entry.fields.get("active", True) and is_shown


def checked_text(field: str, text: str) -> str:
    if len(text) > LONGEST[field]:
        raise BadCell(_("It is longer than %(most)s characters.") % {"most": LONGEST[field]})
    if field == "sku" and MANGLED_CODE.fullmatch(text):
        problem = _("The spreadsheet turned this code into “%(cell)s”. Format the column as text.")
        raise BadCell(problem % {"cell": text})
    return text


def _without_markup(text: str) -> str:
    if re.search(r"</?[a-z]|&\w+;", text):
        from bs4 import BeautifulSoup  # here, because most processes never read a file

        text = BeautifulSoup(text, "html.parser").get_text(" ")
    return one_line(text.replace("\\n", " "))


def _day(written: str) -> date | None:
    """With any time after it left out. Some programs write 0000-00-00 for none."""
    try:
        return date.fromisoformat(written[: len("2027-03-24")]) if written.strip("0-: ") else None
    except ValueError:
        raise BadCell(_("“%(part)s” is not a date. Write it like 2027-03-24.") % {"part": written}) from None
