"""Reads one row of a price list into a product's values, or says what is wrong with it."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from decimal import ROUND_HALF_UP, Decimal
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from commerce import quantities
from commerce.importing import amounts
from commerce.importing.amounts import BadCell
from commerce.importing.layouts import WORDS
from commerce.importing.price_lists.price_headers import Tier, tier_of
from commerce.importing.price_lists.product_shapes import VISIBILITY
from commerce.importing.report import Report
from commerce.models import CENT, Product
from commerce.quantities import Quantity
from common.reading import tables
from common.reading.tables import Cell, Row
from common.text import fold, one_line

REQUIRED = ("sku", "name", "price")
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
PRICE_CEILING = 10**10 - 1
COUNT_CEILING = 10**9
FLOAT_NOISE = Decimal("1e-6")


class SalePrice(NamedTuple):
    price: Decimal
    starts: date | None = None
    ends: date | None = None


@dataclass
class Known:
    """A product as it is now."""

    pk: int
    fields: dict[str, Any]
    tiers: dict[Tier, Decimal]  # by its category's plain name
    sale: SalePrice | None = None


@dataclass
class Entry:
    row: Row
    fields: dict[str, Any]  # the product's own
    tiers: dict[Tier, Decimal | None]  # None removes that price
    sale: SalePrice | None = None
    says_if_on_sale: bool = False  # if not, a sale price that it has stays

    @property
    def key(self) -> str:
        """SKUs match in any case."""
        return str(self.fields["sku"]).upper()

    @property
    def values(self) -> dict[str | Tier, Any]:
        """All that it says of the product."""
        sale = {"sale": self.sale} if self.says_if_on_sale else {}
        return {**self.fields, **self.tiers, **sale}  # type: ignore[dict-item]

    @property
    def columns(self) -> tuple[str | Tier, ...]:
        return (*self.fields, *self.tiers)


class _Refused(Exception):
    pass


class RowReader:
    """Reads the rows of one file. What it refuses goes in the report, and `adjusted` counts what it mended."""

    def __init__(
        self, report: Report, known: dict[str, Known], *, currency: str, price_mark: str | None, count_mark: str | None
    ) -> None:
        self.report = report
        self.known = known  # by SKU in capitals
        self.currency = currency
        self.price_mark = price_mark  # the decimal mark of its prices, and of its quantities
        self.count_mark = count_mark
        self.adjusted: Counter[str] = Counter()

    def entry(self, row: Row) -> Entry | None:
        entry = Entry(row, {}, {})
        try:
            self._read_texts(entry)
            known = self.known.get(entry.key)
            self._read_prices(entry)
            self._read_sale(entry, known)
            self._read_quantities(entry, known)
            self._read_visibility(entry)
        except _Refused:
            return None
        if not known and not all(field in entry.fields for field in REQUIRED):
            self.report.refuse(row, "sku", _("This product is new, so the file needs a name and a price column."))
            return None
        return entry

    def notes(self) -> list[str]:
        wordings = {
            "rounded": _("Prices rounded to two decimals: %(count)s."),
            "negative": _("Products with negative stock, taken as sold out: %(count)s."),
            "weighed": _("Products sold by weight that had no unit, and whose price is taken as a kilo's: %(count)s."),
            "stale": _("Stock figures that were not edited, and were left as they are now: %(count)s."),
            "barcode": _("Barcodes that the spreadsheet has damaged, and that were left out: %(count)s."),
            "photo": _("Photos that are not web addresses, and that were left out: %(count)s."),
        }
        return [wording % {"count": self.adjusted[key]} for key, wording in wordings.items() if self.adjusted[key]]

    @contextmanager
    def _reading(self, row: Row, column: str) -> Iterator[Cell]:
        try:
            if column in REQUIRED and not row.text(column):
                raise BadCell(_("It is empty."))
            yield row.cells.get(column, "")
        except BadCell as problem:
            self.report.refuse(row, column, problem)
            raise _Refused from None

    def _read_texts(self, entry: Entry) -> None:
        row = entry.row
        for field in (field for field in LONGEST if field in row.cells):
            with self._reading(row, field):
                entry.fields[field] = checked_text(field, one_line(row.text(field)))
        if "description" in row.cells:
            entry.fields["description"] = _without_markup(row.text("description"))[:LONGEST_DESCRIPTION]
        # Neither of these is worth refusing a price list for.
        if MANGLED_CODE.fullmatch(row.text("barcode")):
            self.adjusted["barcode"] += 1
        elif "barcode" in row.cells:
            entry.fields["barcode"] = row.text("barcode").partition(";")[0][: LONGEST["sku"]]
        if row.text("photo") and not PHOTO_ADDRESS.fullmatch(row.text("photo")):
            self.adjusted["photo"] += 1
        elif "photo" in row.cells:
            entry.fields["photo_url"] = row.text("photo")

    def _read_prices(self, entry: Entry) -> None:
        row = entry.row
        with self._reading(row, "currency"):
            if row.text("currency") and amounts.names_another_currency(row.text("currency"), self.currency):
                raise BadCell(_("The business charges in %(currency)s.") % {"currency": self.currency})
        if "price" in row.cells:
            with self._reading(row, "price") as cell:
                entry.fields["price"] = self._price(cell)
            if _is_given(row, "surcharge"):
                with self._reading(row, "surcharge") as cell:
                    entry.fields["price"] = self._price(float(entry.fields["price"] + self._number(cell)))
        for column in row.cells:
            if tier := tier_of(column):
                with self._reading(row, column) as cell:
                    entry.tiers[tier] = None if amounts.is_nothing(row.text(column)) else self._price(cell)

    def _read_sale(self, entry: Entry, known: Known | None) -> None:
        row = entry.row
        columns = [name for name in ("sale_price", "discount", "discount_percent") if name in row.cells]
        usual = entry.fields.get("price") or (known.fields["price"] if known else None)
        if not columns or usual is None:
            return
        entry.says_if_on_sale = True
        column = next((name for name in columns if re.search("[1-9#]", row.text(name))), None)
        if column is None:
            return
        with self._reading(row, column) as cell:
            if column == "sale_price":
                price = self._price(cell)
            else:
                is_percent = column == "discount_percent" or fold(row.text("discount_mode")) == "percent"
                price = (usual - self._number(cell) * (usual / 100 if is_percent else 1)).quantize(CENT, ROUND_HALF_UP)
        first, _slash, last = row.text("sale_dates").partition("/")
        days = []
        for name, written in (("sale_starts", first), ("sale_ends", last)):
            with self._reading(row, name if name in row.cells else "sale_dates"):
                days.append(_day(row.text(name) or written))
        if 0 < price < usual:
            entry.sale = SalePrice(price, *days)

    def _read_quantities(self, entry: Entry, known: Known | None) -> None:
        row = entry.row
        step = self._step(entry, known)
        if row.cells.keys() & {"step", "by_weight"}:
            entry.fields["step"] = step
            if known:
                now = Product(step=known.fields["step"], minimum=known.fields["minimum"])
                entry.fields["minimum"] = now.minimum_with_step(step)
        if "minimum" in row.cells:
            with self._reading(row, "minimum") as cell:
                entry.fields["minimum"] = (_is_given(row, "minimum") and self._count(cell, step)) or step
        if "stock" in row.cells or "in_stock" in row.cells:
            entry.fields["stock"] = self._stock(row, step, known.fields["stock"] if known else None)
        if known and row.cells.keys() >= {"stock", "exported_stock"}:
            self._keep_only_an_edited_stock(entry, known, step)

    def _step(self, entry: Entry, known: Known | None) -> Quantity:
        """A known product's changes only if the file gives one, or says whether it is sold by weight."""
        row = entry.row
        step: Quantity = known.fields["step"] if known else quantities.usual_step(entry.fields.get("unit", ""))
        with self._reading(row, "by_weight"):
            is_weighed = _is_weighed(row.text("by_weight")) if _is_given(row, "by_weight") else None
        if is_weighed is not None and is_weighed == quantities.is_whole(step):
            step = quantities.FINEST_STEP if is_weighed else 1
        if is_weighed and not entry.fields.get("unit", known.fields["unit"] if known else ""):
            entry.fields["unit"] = "kg"
            self.adjusted["weighed"] += 1
        with self._reading(row, "step") as cell:
            return (_is_given(row, "step") and self._fraction(cell)) or step

    def _keep_only_an_edited_stock(self, entry: Entry, known: Known, step: Quantity) -> None:
        """Our export has the stock twice. A figure that nobody has edited would bring back what was sold since.

        So would an edited one that was already imported, which the export's older `stock_version` shows.
        """
        row = entry.row
        with self._reading(row, "exported_stock") as cell:
            exported = self._count(cell, step) if _is_given(row, "exported_stock") else None
        with self._reading(row, "stock_version") as cell:
            version = self._count(cell, 1) if _is_given(row, "stock_version") else 0
        stock = entry.fields["stock"]
        was_imported = version < known.fields["stock_version"] and stock == known.fields["stock_imported"]
        if stock == exported or was_imported:
            del entry.fields["stock"]
            self.adjusted["stale"] += stock != known.fields["stock"]
        else:
            entry.fields |= {"stock_version": known.fields["stock_version"] + 1, "stock_imported": stock}

    def _stock(self, row: Row, step: Quantity, counted: Quantity | None) -> Quantity | None:
        """A count, or only whether there is any. A yes keeps the count that we have, unless that is none."""
        said = fold(row.text("stock"))
        is_a_word = not re.search(r"\d", said)
        with self._reading(row, "in_stock"):
            there_is_none = _is_given(row, "in_stock") and not yes_or_no(row.text("in_stock"))
        with self._reading(row, "counted"):
            if _is_given(row, "counted") and not yes_or_no(row.text("counted")):
                return 0 if there_is_none else None
        if there_is_none or (is_a_word and said in WORDS["no"]):
            return 0
        if "tracked" in row.cells and not row.text("tracked"):
            return None
        if said in WORDS["not_given"] + WORDS["stock_not_counted"] or (is_a_word and said in WORDS["yes"]):
            says_there_is_some = said in WORDS["yes"] or "stock" not in row.cells
            return (counted or None) if says_there_is_some else None
        with self._reading(row, "stock") as cell:
            if re.match(r"[-−]\d", said):
                self.adjusted["negative"] += 1
                return 0
            return self._count(cell, step)

    def _read_visibility(self, entry: Entry) -> None:
        row = entry.row
        for column in (column for column in (*VISIBILITY, "archived") if column in row.cells):
            with self._reading(row, column):
                if not row.text(column):
                    is_shown = True
                elif column == "archived":
                    is_shown = not yes_or_no(row.text(column))
                else:
                    is_shown = yes_or_no(row.text(column))
            entry.fields["active"] = entry.fields.get("active", True) and is_shown

    def _number(self, cell: Cell) -> Decimal:
        return amounts.number(cell, mark=self.price_mark, currency=self.currency)

    def _price(self, cell: Cell) -> Decimal:
        exact = self._number(cell)
        if not CENT <= exact < PRICE_CEILING:
            raise BadCell(_("“%(cell)s” is not a possible price.") % {"cell": tables.as_text(cell)})
        price = exact.quantize(CENT, ROUND_HALF_UP)
        if abs(price - exact) > FLOAT_NOISE:
            self.adjusted["rounded"] += 1
        return price

    def _fraction(self, cell: Cell) -> Quantity:
        number = amounts.number(cell, mark=self.count_mark)
        if not 0 <= number < COUNT_CEILING or abs(number - round(number, quantities.PLACES)) > FLOAT_NOISE:
            problem = _("“%(cell)s” must be zero or more, with at most three decimals.")
            raise BadCell(problem % {"cell": tables.as_text(cell)})
        return quantities.exact(round(number, quantities.PLACES))

    def _count(self, cell: Cell, step: Quantity) -> Quantity:
        if not quantities.is_whole(step):
            return self._fraction(cell)
        count = amounts.number(cell, mark=self.count_mark or amounts.mark_if_whole(cell))
        if count != count.to_integral_value() or not 0 <= count < COUNT_CEILING:
            raise BadCell(_("“%(cell)s” must be a whole number, zero or more.") % {"cell": tables.as_text(cell)})
        return int(count)


def _is_given(row: Row, column: str) -> bool:
    return row.text(column) not in WORDS["not_given"]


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


def _is_weighed(text: str) -> bool:
    return fold(text) in WORDS["by_weight"] or (fold(text) not in WORDS["by_unit"] and yes_or_no(text))


def yes_or_no(text: str) -> bool:
    said = fold(text).strip(" .")
    if said not in WORDS["yes"] + WORDS["no"]:
        raise BadCell(_("Write yes or no."))
    return said in WORDS["yes"]
