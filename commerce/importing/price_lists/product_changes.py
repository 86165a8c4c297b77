"""What an import would change in the catalogue, and what about that the owner should know first."""

import functools
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.utils.formats import localize
from django.utils.translation import gettext as _

from commerce.importing.price_lists.entries import Entry, Known, SalePrice
from commerce.importing.price_lists.price_headers import Tier
from commerce.models import Price, Product, Promotion
from common.text import plain
from knowledge import figures

FIELDS = (
    *("sku", "name", "brand", "section", "subsection", "description", "other_names", "barcode", "photo_url", "unit"),
    *("price", "step", "minimum", "stock", "active", "variant_of", "variant"),
)
RECORD_OF_EDITS = ("stock_version", "stock_imported")  # an import writes them too, and nobody is shown them
MOST_NAMED = 5
LONGEST_SHOWN = 80


class Change(NamedTuple):
    what: str | Tier  # a field, "sale", or a tier
    old: Any
    new: Any


def catalogue() -> dict[str, Known]:
    """By SKU in capitals."""
    names = (*FIELDS, *RECORD_OF_EDITS)
    by_id = {
        pk: Known(pk, dict(zip(names, values, strict=True)), {})
        for pk, *values in Product.objects.values_list("pk", *names)
    }
    for pk, category, quantity, amount in Price.objects.values_list(
        "product", "category__name", "from_quantity", "amount"
    ):
        if pk in by_id:
            by_id[pk].tiers[_comparable(Tier(category or "", quantity))] = amount
    sales = Promotion.objects.filter(sale_of__in=Product.objects.all())
    for pk, price, percent, starts, ends in sales.values_list("sale_of", "price", "percent", "starts", "ends"):
        if known := by_id.get(pk):
            known.sale = SalePrice(price or known.fields["price"] * (100 - (percent or 0)) / 100, starts, ends)
    return {known.fields["sku"].upper(): known for known in by_id.values()}


def of(entry: Entry, known: Known) -> list[Change]:
    compared = [Change(name, known.fields[name], new) for name, new in entry.fields.items() if name != "sku"]
    compared += [Change(tier, known.tiers.get(_comparable(tier)), new) for tier, new in entry.tiers.items()]
    if entry.says_if_on_sale:
        compared.append(Change("sale", known.sale, entry.sale))
    return [change for change in compared if change.old != change.new]


def rows(changed: list[tuple[Entry, Known, list[Change]]]) -> Iterator[list[str]]:
    """For the preview: the product, what changes, and its old and new values."""
    for _entry, known, changes in changed:
        for change in (change for change in changes if change.what not in RECORD_OF_EDITS):
            product = f"{known.fields['sku']} · {known.fields['name']}"
            yield [product, label(change.what), shown(change.old), shown(change.new)]


def warnings(changed: list[tuple[Entry, Known, list[Change]]]) -> Iterator[str]:
    left_behind = []
    restocked = []
    old_prices = set()
    for entry, known, changes in changed:
        by_what = {change.what: change for change in changes}
        if "price" in by_what and known.tiers.keys() - {_comparable(tier) for tier in entry.tiers}:
            left_behind.append(known.fields["sku"])
        old_prices |= {change.old for change in changes if change.what == "price" or isinstance(change.what, Tier)}
        stock = by_what.get("stock")
        goes_up = stock and stock.old is not None and (stock.new is None or stock.new > stock.old)
        if stock and goes_up and "exported_stock" not in entry.row.cells:
            restocked.append(f"{known.fields['sku']} {shown(stock.old)} → {shown(stock.new)}")
    if left_behind:
        warning = _("The base price changes, and category or volume prices stay as they were (%(count)s): %(names)s.")
        yield warning % {"count": len(left_behind), "names": _some_of(left_behind)}
    if restocked:
        warning = _("Stock goes up (%(count)s): %(names)s. If the file is old, it brings back what was sold since.")
        yield warning % {"count": len(restocked), "names": _some_of(restocked)}
    for document, excerpt in figures.holding(old_prices):
        warning = _("The document “%(document)s” has a price that this changes: %(excerpt)s")
        yield warning % {"document": document, "excerpt": excerpt}


def label(what: str | Tier) -> str:
    if not isinstance(what, Tier):
        return _("sale price") if what == "sale" else str(Product._meta.get_field(what).verbose_name)  # type: ignore[union-attr]
    parts = [
        _("price"),
        what.category,
        _("from %(quantity)s") % {"quantity": what.quantity} if what.quantity > 1 else "",
    ]
    return " ".join(part for part in parts if part)


def shown(value: Any) -> str:
    if isinstance(value, SalePrice):
        days = f" ({value.starts or '…'} – {value.ends or '…'})" if value.starts or value.ends else ""
        return f"{shown(round(value.price, 2))}{days}"
    if isinstance(value, bool):
        return _("yes") if value else _("no")
    return "—" if value is None or value == "" else str(localize(value))[:LONGEST_SHOWN]


@functools.lru_cache(maxsize=1024)
def _comparable(tier: Tier) -> Tier:
    return Tier(plain(tier.category), tier.quantity) if tier.category else tier


def _some_of(names: list[str]) -> str:
    return ", ".join(names[:MOST_NAMED]) + ("…" if len(names) > MOST_NAMED else "")
