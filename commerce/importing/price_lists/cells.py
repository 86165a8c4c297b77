"""Reads the figures and the answers in a price list's cells, and reports a row whose cell is wrong."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from decimal import ROUND_HALF_UP, Decimal

from django.utils.translation import gettext as _

from commerce import quantities
from commerce.importing import amounts
from commerce.importing.amounts import BadCell
from commerce.importing.layouts import WORDS
from commerce.importing.report import Report
from commerce.models import CENT
from commerce.quantities import Quantity
from common.reading import tables
from common.reading.tables import Cell, Row
from common.text import fold

REQUIRED = ("sku", "name", "price")
PRICE_CEILING = 10**10 - 1
COUNT_CEILING = 10**9
FLOAT_NOISE = Decimal("1e-6")


class Refused(Exception):
    """The row is left out, and the report already says why."""


@dataclass
class CellReader:
    report: Report
    currency: str
    price_mark: str | None  # the decimal mark of the file's prices, and of its quantities
    count_mark: str | None
    adjusted: Counter[str] = field(default_factory=Counter)  # how many times each thing was mended

    @contextmanager
    def reading(self, row: Row, column: str) -> Iterator[Cell]:
        try:
            if column in REQUIRED and not row.text(column):
                raise BadCell(_("It is empty."))
            yield row.cells.get(column, "")
        except BadCell as problem:
            self.report.refuse(row, column, problem)
            raise Refused from None

    def number(self, cell: Cell) -> Decimal:
        return amounts.number(cell, mark=self.price_mark, currency=self.currency)

    def price(self, cell: Cell) -> Decimal:
        exact = self.number(cell)
        if not CENT <= exact < PRICE_CEILING:
            raise BadCell(_("“%(cell)s” is not a possible price.") % {"cell": tables.as_text(cell)})
        price = exact.quantize(CENT, ROUND_HALF_UP)
        if abs(price - exact) > FLOAT_NOISE:
            self.adjusted["rounded"] += 1
        return price

    def fraction(self, cell: Cell) -> Quantity:
        number = amounts.number(cell, mark=self.count_mark)
        if not 0 <= number < COUNT_CEILING or abs(number - round(number, quantities.PLACES)) > FLOAT_NOISE:
            problem = _("“%(cell)s” must be zero or more, with at most three decimals.")
            raise BadCell(problem % {"cell": tables.as_text(cell)})
        return quantities.exact(round(number, quantities.PLACES))

    def count(self, cell: Cell, step: Quantity) -> Quantity:
        if not quantities.is_whole(step):
            return self.fraction(cell)
        count = amounts.number(cell, mark=self.count_mark or amounts.mark_if_whole(cell))
        if count != count.to_integral_value() or not 0 <= count < COUNT_CEILING:
            raise BadCell(_("“%(cell)s” must be a whole number, zero or more.") % {"cell": tables.as_text(cell)})
        return int(count)


def is_given(row: Row, column: str) -> bool:
    return row.text(column) not in WORDS["not_given"]


def yes_or_no(text: str) -> bool:
    said = fold(text).strip(" .").removesuffix(".0")  # a program may write 1 as 1.0
    if said not in WORDS["yes"] + WORDS["no"]:
        raise BadCell(_("Write yes or no."))
    return said in WORDS["yes"]
