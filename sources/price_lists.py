"""A price list at an address. Only the cells that have changed since its last import are imported.

So stock that was sold stays sold, and a price that staff changed or put back stays until the list changes it.
"""

import dataclasses
from collections.abc import Iterator

from django.contrib.auth.models import User
from django.utils.translation import gettext as _

from commerce.importing import products, running
from commerce.importing.file_import import FileImport
from commerce.importing.price_lists import product_changes
from commerce.importing.price_lists.entries import Entry
from commerce.importing.price_lists.price_headers import Tier
from commerce.importing.products import PriceList
from commerce.importing.report import MOST_ERRORS, Report
from common.reading.files import is_a_web_page
from knowledge.formats import readers
from sources import fetching
from sources.models import Source

# Many is a tenth of the list, but at least this few and at most this many.
FEWEST_OF_MANY, MOST_OF_MANY = 3, 20
SLIPPED_DECIMAL_MARK = 10  # times the old price, or that part of it


def fetch(source: Source) -> bytes:
    content = fetching.Fetcher().get(source.url).content
    if is_a_web_page(content) and (fetching.download_address(source.url) or readers.web_page(content).asks_to_sign_in):
        raise fetching.NotFetched(fetching.asks_to_sign_in())
    return content


def review(source: Source, content: bytes, columns: dict[str, str]) -> tuple[Report, list[str]]:
    """Returns what importing it would do, and why it looks like an accident, if it does."""
    doubts: list[str] = []

    def importer(data: bytes, how: FileImport) -> None:
        with products.reading(data, how) as whole:
            changed = _only_what_changed(whole, source)
            products.describe(changed, how.report)
            _report_those_unlisted(whole, source, how.report)
            if not how.report.errors:
                doubts.extend([*_what_is_gone(whole, source), *_what_moved(changed)])

    return _run(source, content, columns, importer, apply=False, user=None), doubts


def take(source: Source, content: bytes, columns: dict[str, str], user: User | None) -> Report:
    """Imports it, and notes on the source what it said. The caller saves that."""

    def importer(data: bytes, how: FileImport) -> None:
        with products.reading(data, how) as whole:
            to_write = products.describe(_only_what_changed(whole, source), how.report)
            _report_those_unlisted(whole, source, how.report)
            if how.may_write:
                products.write(to_write, whole.known, how, note=source.name)
                source.imported |= {entry.key: _said_by(entry) for entry in whole.entries}
                source.size = len(whole.entries)

    return _run(source, content, columns, importer, apply=True, user=user)


def _run(
    source: Source,
    content: bytes,
    columns: dict[str, str],
    importer: running.Importer,
    *,
    apply: bool,
    user: User | None,
) -> Report:
    return running.run(
        "products",
        content,
        apply=apply,
        decimal=source.decimal,
        progress=running.no_progress,
        columns=columns,
        skip_bad_rows=True,
        user=user,
        importer=importer,
    )


def _report_those_unlisted(whole: PriceList, source: Source, report: Report) -> None:
    """Names each product that is on sale with no row any more."""
    no_longer_listed = [
        whole.known[sku].fields for sku in sorted((source.imported.keys() - whole.skus) & whole.known.keys())
    ]
    still_on_sale = [f"{fields['sku']} · {fields['name']}" for fields in no_longer_listed if fields["active"]]
    problem = _("“%(product)s” is no longer in the list, or has no price there. It is still on sale at its old price.")
    report.left_out += [problem % {"product": product} for product in still_on_sale[:MOST_ERRORS]]
    report.bad_rows += len(still_on_sale)


def _said_by(entry: Entry) -> dict[str, str]:
    """A stock goes by its cells: what "yes" comes to depends on the count that we have."""
    said = {what.header if isinstance(what, Tier) else what: str(value) for what, value in entry.values.items()}
    if "stock" in said:
        said["stock"] = "|".join(
            entry.row.text(column) for column in ("stock", "in_stock", "counted", "tracked", "unlimited")
        )
    return said


def _only_what_changed(whole: PriceList, source: Source) -> PriceList:
    """A product that the catalogue lacks keeps its whole row."""
    entries = []
    for entry in whole.entries:
        before = source.imported.get(entry.key, {}) if entry.key in whole.known else {}
        same = {key for key, value in _said_by(entry).items() if before.get(key) == value and key != "sku"}
        fields = {name: value for name, value in entry.fields.items() if name not in same}
        tiers = {tier: price for tier, price in entry.tiers.items() if tier.header not in same}
        says_if_on_sale = entry.says_if_on_sale and "sale" not in same
        entries.append(dataclasses.replace(entry, fields=fields, tiers=tiers, says_if_on_sale=says_if_on_sale))
    return whole._replace(entries=entries)


def _what_is_gone(whole: PriceList, source: Source) -> Iterator[str]:
    still_there = [entry for entry in whole.entries if entry.key in source.imported]
    if len(still_there) < source.size / 2:
        doubt = _("Most rows are gone, or cannot be read: of %(before)s products, %(now)s are left.")
        yield doubt % {"before": source.size, "now": len(still_there)}
    lost = [entry for entry in still_there if "price" in source.imported[entry.key] and "price" not in entry.fields]
    if lost:
        yield _("Its column of prices is gone, or is empty.")


def _what_moved(changed: PriceList) -> Iterator[str]:
    moved, slipped = set(), set()
    for entry in (entry for entry in changed.entries if entry.key in changed.known):
        known = changed.known[entry.key]
        changes = product_changes.of(entry, known)
        prices = [
            (old, new) for what, old, new in changes if (what == "price" or isinstance(what, Tier)) and old and new
        ]
        if any(abs(new - old) * 3 > old for old, new in prices):
            moved.add(entry.key)
        if entry.sale and entry.says_if_on_sale:  # an offer may well be half price, but hardly a tenth
            prices.append((known.fields["price"], entry.sale.price))
        if any(max(pair) >= min(pair) * SLIPPED_DECIMAL_MARK for pair in prices):
            slipped.add(entry.key)
    rows = len(changed.entries)
    if len(moved) >= min(max(FEWEST_OF_MANY, rows // 10), MOST_OF_MANY, rows):
        doubt = _("Products whose price moved by more than a third: %(count)s of %(rows)s.")
        yield doubt % {"count": len(moved), "rows": rows}
    elif slipped:
        doubt = _("A price is ten times what it was, or a tenth of it: %(names)s.")
        yield doubt % {"names": ", ".join(sorted(slipped)[:MOST_OF_MANY])}
