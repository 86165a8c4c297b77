"""Reads one row of a price list into a product's values, or says what is wrong with it."""

import re
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from commerce import quantities
from commerce.importing import amounts, categories
from commerce.importing.amounts import BadCell
from commerce.importing.product_columns import Columns, Tier
from commerce.importing.report import Report
from commerce.models import CENT, Product
from commerce.quantities import Quantity
from common import tables
from common.tables import Cell, Row
from common.text import one_line, plain

# The first of these columns that a sheet has is used. "Artículo" may be either.
SKU_FROM = ("sku", "code", "item")
NAME_FROM = ("name", "description", "item")
SECTION_FROM = ("section", "department")
REQUIRED = ("sku", "name", "price")
LONGEST = {"sku": 64, "name": 200, "brand": 100, "section": 100, "unit": 60}
COUNTS = ("minimum", "stock")  # how they are read depends on the product's step, and so on its unit
YES = ("si", "s", "yes", "y", "true", "verdadero", "1", "x", "")
NO = ("no", "n", "false", "falso", "0")
NOT_GIVEN = ("", "-", "—")
TOTALS = ("total", "totales", "totals", "subtotal", "total general")
# What a spreadsheet makes of a code: "7,79E+12", "2027-03-01 00:00:00" or "#REF!".
MANGLED_CODE = re.compile(r"\d([.,]\d+)?E\+\d+|\d{4}-\d\d-\d\d 00:00:00|#[A-Z/0]+[!?]?")
PRICE_CEILING = 10**10 - 1
COUNT_CEILING = 10**9
FLOAT_NOISE = Decimal("1e-6")
MOST_SKIPPED_NAMED = 50


class Known(NamedTuple):
    """What the reading of a row needs from the product that it updates."""

    step: Quantity
    minimum: Quantity


@dataclass
class Entry:
    row: Row
    fields: dict[str, Any]  # the product's own
    tiers: dict[Tier, Decimal | None]  # None removes that price

    @property
    def key(self) -> str:
        """SKUs match in any case."""
        return str(self.fields["sku"]).upper()

    @property
    def columns(self) -> tuple[str | Tier, ...]:
        return (*self.fields, *self.tiers)


class RowReader:
    """Reads the rows of one file. What it refuses, skips or rounds goes in the report."""

    def __init__(self, report: Report, columns: Columns, *, mark: str | None, known: dict[str, Known]) -> None:
        self.report = report
        self.columns = columns
        self.mark = mark
        self.known = known  # by SKU in capitals
        self.known_categories = categories.existing()
        self.skipped_rows: list[int] = []
        self.prices_rounded = 0

    def entry(self, row: Row) -> Entry | None:
        if _is_caption(row):
            self.skipped_rows.append(row.number)
            return None
        entry = Entry(row, {}, {})
        for field, column in self._sources(row).items():
            try:
                value = self._value(field, row, column, entry)
            except BadCell as problem:
                self.report.refuse(row, column, problem)
                return None
            if tier := self.columns.tiers.get(field):
                entry.tiers[tier] = value
            else:
                entry.fields[field] = value
        known = self.known.get(entry.key)
        if known and "step" in entry.fields and "minimum" not in entry.fields:
            entry.fields["minimum"] = Product(**known._asdict()).minimum_with_step(entry.fields["step"])
        if not known and not all(field in entry.fields for field in REQUIRED):
            problem_text = _("This product is new, so the file needs a name and a price column.")
            self.report.refuse(row, sku_column(row), problem_text)
            return None
        return entry

    def add_notes(self, entries: list[Entry]) -> None:
        notes = self.report.notes
        if self.skipped_rows:
            rows = ", ".join(str(number) for number in self.skipped_rows[:MOST_SKIPPED_NAMED])
            notes.append(_("Skipped as headings or totals: rows %(rows)s.") % {"rows": rows})
        if self.prices_rounded:
            notes.append(_("Prices rounded to two decimals: %(count)s.") % {"count": self.prices_rounded})
        named = {tier.category for entry in entries for tier in entry.tiers}
        if new := sorted(name for name in named if name and plain(name) not in self.known_categories):
            notes.append(_("New client categories: %(names)s.") % {"names": ", ".join(new)})

    def _sources(self, row: Row) -> dict[str, str]:
        """For each field that this row's sheet has, the column that it is read from."""
        sources = {"sku": sku_column(row)}
        name_columns = [column for column in NAME_FROM if column in row.cells and column != sources["sku"]]
        if name_columns:
            sources["name"] = name_columns[0]
        if section := next((column for column in SECTION_FROM if column in row.cells), None):
            sources["section"] = section
        others = [column for column in row.cells if column not in SKU_FROM + NAME_FROM + SECTION_FROM]
        sources |= {column: column for column in sorted(others, key=lambda name: (name in COUNTS, name == "step"))}
        if lone := self._lone_price(row):
            sources["price"] = sources.pop(lone)
        return sources

    def _lone_price(self, row: Row) -> str | None:
        """A list's only price, headed "Precio diciembre" say, is the price, unless it names a known category."""
        tiers = self.columns.tiers
        for_one_unit = [column for column in row.cells if column in tiers and tiers[column].quantity == 1]
        if "price" in row.cells or len(for_one_unit) != 1:
            return None
        column = for_one_unit[0]
        return None if plain(tiers[column].category) in self.known_categories else column

    def _value(self, field: str, row: Row, column: str, entry: Entry) -> Any:
        text = one_line(row.text(column))
        cell = row.cells[column]
        if not text and field in REQUIRED:
            raise BadCell(_("It is empty."))
        if field in LONGEST:
            return _words(field, text)
        if field == "active":
            return _yes_or_no(text)
        if field == "price":
            return self._price(cell)
        if field == "step":
            return self._step_of(entry) if text in NOT_GIVEN else self._fraction(cell) or self._step_of(entry)
        if field == "minimum":
            step = self._step_of(entry)
            return step if text in NOT_GIVEN else self._count(cell, step) or step
        if text in NOT_GIVEN:
            return None
        return self._count(cell, self._step_of(entry)) if field == "stock" else self._price(cell)

    def _step_of(self, entry: Entry) -> Quantity:
        """Only the file's own step column changes that of a known product."""
        if "step" in entry.fields:
            return quantities.exact(entry.fields["step"])
        known = self.known.get(entry.key)
        return known.step if known else quantities.usual_step(entry.fields.get("unit", ""))

    def _price(self, cell: Cell) -> Decimal:
        exact = amounts.number(cell, mark=self.mark, currency=self.columns.currency)
        if not CENT <= exact < PRICE_CEILING:
            raise BadCell(_("“%(cell)s” is not a possible price.") % {"cell": tables.as_text(cell)})
        price = exact.quantize(CENT, ROUND_HALF_UP)
        if abs(price - exact) > FLOAT_NOISE:
            self.prices_rounded += 1
        return price

    def _fraction(self, cell: Cell) -> Quantity:
        number = amounts.number(cell, mark=self.mark)
        if not 0 <= number < COUNT_CEILING or abs(number - round(number, quantities.PLACES)) > FLOAT_NOISE:
            problem = _("“%(cell)s” must be zero or more, with at most three decimals.")
            raise BadCell(problem % {"cell": tables.as_text(cell)})
        return quantities.exact(round(number, quantities.PLACES))

    def _count(self, cell: Cell, step: Quantity) -> Quantity:
        if not quantities.is_whole(step):
            return self._fraction(cell)
        count = amounts.number(cell, mark=self.mark or amounts.mark_if_whole(cell))
        if count != count.to_integral_value() or not 0 <= count < COUNT_CEILING:
            raise BadCell(_("“%(cell)s” must be a whole number, zero or more.") % {"cell": tables.as_text(cell)})
        return int(count)


def sku_column(row: Row) -> str:
    """A sheet is read only if it has one."""
    return next(column for column in SKU_FROM if column in row.cells)


def _words(field: str, text: str) -> str:
    if len(text) > LONGEST[field]:
        raise BadCell(_("It is longer than %(most)s characters.") % {"most": LONGEST[field]})
    if field == "sku" and MANGLED_CODE.fullmatch(text):
        problem = _("The spreadsheet turned this code into “%(cell)s”. Format the column as text.")
        raise BadCell(problem % {"cell": text})
    return text


def _yes_or_no(text: str) -> bool:
    if plain(text) not in YES + NO:
        raise BadCell(_("Write yes or no."))
    return plain(text) in YES


def _is_caption(row: Row) -> bool:
    """A section's heading, a footnote or a total: words, and no product."""
    filled = {column: row.text(column) for column in row.cells if row.text(column) and column not in SECTION_FROM}
    if not filled:
        return True
    labels = [text for column, text in filled.items() if column in SKU_FROM + NAME_FROM]
    if len(labels) != 1:
        return False
    if plain(labels[0]) in TOTALS:
        return True
    code = filled.get(sku_column(row), "")
    looks_like_a_code = " " not in code and any(character.isdigit() for character in code)
    return len(filled) == 1 and not looks_like_a_code
