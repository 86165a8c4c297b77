"""Reads a row's step, minimum and stock, each of which may depend on the one before."""

import functools
import re

from commerce import quantities
from commerce.importing.layouts import WORDS
from commerce.importing.price_lists.cells import CellReader, is_given, yes_or_no
from commerce.importing.price_lists.entries import Entry, Known
from commerce.importing.price_lists.price_headers import tier_in
from commerce.models import Product
from commerce.quantities import Quantity
from common.reading.tables import Row
from common.text import fold


def read(cells: CellReader, entry: Entry, known: Known | None) -> None:
    row = entry.row
    measure = _measure_in(row.headers.get("price", ""), cells.currency)
    if measure and not known and not entry.fields.get("unit"):
        entry.fields["unit"] = measure
    step = _step(cells, entry, known)
    if row.cells.keys() & {"step", "by_weight"}:
        entry.fields["step"] = step
        if known:
            now = Product(step=known.fields["step"], minimum=known.fields["minimum"])
            entry.fields["minimum"] = now.minimum_with_step(step)
    if "minimum" in row.cells:
        with cells.reading(row, "minimum") as cell:
            entry.fields["minimum"] = (is_given(row, "minimum") and cells.count(cell, step)) or step
    if "stock" in row.cells or "in_stock" in row.cells:
        entry.fields["stock"] = _stock(cells, row, step, known.fields["stock"] if known else None)
    if known and row.cells.keys() >= {"stock", "exported_stock"}:
        _keep_only_an_edited_stock(cells, entry, known, step)


def _step(cells: CellReader, entry: Entry, known: Known | None) -> Quantity:
    """A known product's changes only if the file gives one, or says whether it is sold by weight."""
    row = entry.row
    step: Quantity = known.fields["step"] if known else quantities.usual_step(entry.fields.get("unit", ""))
    with cells.reading(row, "by_weight"):
        is_weighed = _is_weighed(row.text("by_weight")) if is_given(row, "by_weight") else None
    if is_weighed and quantities.is_whole(step):
        step = quantities.FINEST_STEP
    elif is_weighed is False and not quantities.is_whole(step):
        step = 1
    if is_weighed and not entry.fields.get("unit", known.fields["unit"] if known else ""):
        entry.fields["unit"] = "kg"
        cells.adjusted["weighed"] += 1
    with cells.reading(row, "step") as cell:
        return (is_given(row, "step") and cells.fraction(cell)) or step


def _keep_only_an_edited_stock(cells: CellReader, entry: Entry, known: Known, step: Quantity) -> None:
    """Our export has the stock twice. A figure that nobody has edited would bring back what was sold since.

    So would an edited one that was already imported, which the export's older `stock_version` shows.
    """
    row = entry.row
    with cells.reading(row, "exported_stock") as cell:
        exported = cells.count(cell, step) if is_given(row, "exported_stock") else None
    with cells.reading(row, "stock_version") as cell:
        version = cells.count(cell, 1) if is_given(row, "stock_version") else 0
    stock = entry.fields["stock"]
    was_imported = version < known.fields["stock_version"] and stock == known.fields["stock_imported"]
    if stock == exported or was_imported:
        del entry.fields["stock"]
        if stock != known.fields["stock"]:
            cells.adjusted["stale"] += 1
    else:
        entry.fields |= {"stock_version": known.fields["stock_version"] + 1, "stock_imported": stock}


def _stock(cells: CellReader, row: Row, step: Quantity, counted: Quantity | None) -> Quantity | None:
    """A count, or only whether there is any. A yes keeps the count that we have, unless that is none."""
    said = fold(row.text("stock"))
    is_a_word = not re.search(r"\d", said)
    with cells.reading(row, "in_stock"):
        there_is_none = is_given(row, "in_stock") and not yes_or_no(row.text("in_stock"))
    if fold(row.text("counted")) in WORDS["no"] or fold(row.text("unlimited")) in WORDS["yes"]:
        return 0 if there_is_none else None
    if said in WORDS["stock_not_said"]:
        cells.adjusted["not_said"] += 1
        return counted
    if there_is_none or (is_a_word and said in WORDS["no"]):
        return 0
    if "tracked" in row.cells and not row.text("tracked"):
        return None
    if said in WORDS["not_given"] + WORDS["stock_not_counted"] or (is_a_word and said in WORDS["yes"]):
        says_there_is_some = said in WORDS["yes"] or "stock" not in row.cells
        return (counted or None) if says_there_is_some else None
    with cells.reading(row, "stock") as cell:
        if re.match(r"[-−]\d", said):
            cells.adjusted["negative"] += 1
            return 0
        return cells.count(cell, step)


@functools.lru_cache(maxsize=64)  # it is asked for every row
def _measure_in(header: str, currency: str) -> str:
    """It is "kg" for "Precio x kilo"."""
    tier = tier_in(header, currency)
    return quantities.measure_of(tier.category) if tier and len(tier.category) > 1 else ""


def _is_weighed(text: str) -> bool:
    return fold(text) in WORDS["by_weight"] or (fold(text) not in WORDS["by_unit"] and yes_or_no(text))
