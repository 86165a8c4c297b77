"""Settles what the columns of a price list are, from their headers and from what is under them."""

import re

from django.utils.translation import gettext as _

from commerce.importing import amounts, categories
from commerce.importing.layouts import WORDS, Column, FileLayout
from commerce.importing.price_lists import price_headers
from commerce.importing.price_lists.price_headers import BASE_PRICE, Claim, Tier, claim_of, is_price, tier_in, tier_of
from commerce.importing.price_lists.product_shapes import NAME_FROM, OPTIONS, SKU_FROM, is_help_text
from commerce.importing.report import Report
from commerce.models import Product
from common.reading.tables import as_text, header_key
from common.text import fold, plain
from conversations.models import Business

# Two columns for one of these are an error. For any other field, the first is used.
ESSENTIAL = ("sku", "code", "item", "name", "description", "brand", "unit", "minimum", "stock", "price")
# Their headers may mean something else, as "Estado" does over "Nuevo". They are read if every cell is such a word.
SAID_IN_WORDS = {
    "status": WORDS["yes"] + WORDS["no"],
    "visibility": WORDS["yes"] + WORDS["no"],
    "by_weight": WORDS["yes"] + WORDS["no"] + WORDS["by_weight"] + WORDS["by_unit"],
}
YES_OR_NO_HEADER = re.compile(r"\b0 ?/ ?1\b|\b0 ?= ?no\b|\?")


class PriceListLayout(FileLayout):
    def __init__(self, chosen: dict[str, str], report: Report) -> None:
        super().__init__("products", chosen, _has_enough)
        self._report = report
        self._currency = Business.current().currency
        self._categories = categories.existing()

    def fields_promised(self, columns: list[Column]) -> set[str]:
        return super().fields_promised(columns) | ({"price"} if self._may_be_prices(columns) else set())

    def complete(self, columns: list[Column]) -> None:
        for column in columns:
            if column.field == "price" and _is_empty(column):
                column.field = None
        if all(column.is_settled for column in columns):
            return
        _settle_words(columns)
        _settle_stock(columns)
        _settle_variants(columns)
        self._settle_prices(columns)
        _keep_the_first_of_each(columns)

    def _may_be_prices(self, columns: list[Column]) -> list[Column]:
        return [
            column
            for column in columns
            if not (column.field or column.is_settled or YES_OR_NO_HEADER.search(fold(column.header)))
            and (tier_in(column.header, self._currency) or price_headers.is_a_sale_price(column.header, self._currency))
        ]

    def _settle_prices(self, columns: list[Column]) -> None:
        """First everybody's price, and then those of an offer, a category or a volume."""
        prices = self._may_be_prices(columns)
        if any(header_key(column.header) in WORDS["beside_a_wholesale_cost"] for column in columns):
            prices = [column for column in prices if plain(column.header) != "wholesale price"]
        if not any(column.field == "price" for column in columns):
            for column in self._everybodys(prices):
                column.field = "price"
        for column in (column for column in prices if not column.field):
            tier = tier_in(column.header, self._currency)
            if price_headers.is_without_tax(column.header):
                continue
            if price_headers.is_a_sale_price(column.header, self._currency):
                column.field = "sale_price"
            elif tier and (self._is_known(tier) or (_has_amounts(column) and self._may_create(column, tier))):
                column.field = tier.header

    def _everybodys(self, prices: list[Column]) -> list[Column]:
        """Those with the strongest claim, of which more than one is an error. Or else the list's only price."""
        filled = [column for column in prices if not _is_empty(column)]
        claims = [(claim_of(column.header, self._currency), column) for column in filled if not self._is_theirs(column)]
        strongest = max((claim for claim, _column in claims if claim), default=None)
        if strongest is None:
            return self._lone_price(prices)
        found = [column for claim, column in claims if claim == strongest]
        if strongest == Claim.WITHOUT_TAX:
            warning = _("“%(column)s” is the only price, and has no tax in it. Customers are told it as it is.")
            self._report.warnings.append(warning % {"column": found[0].header})
        return found

    def _lone_price(self, prices: list[Column]) -> list[Column]:
        """A list's only price, headed "Precio diciembre" say, is the price, unless it names a known category."""
        tiers = [(tier_in(column.header, self._currency), column) for column in prices]
        for_one_unit = [column for tier, column in tiers if tier and tier.quantity == 1]
        lone = [column for column in for_one_unit if _has_amounts(column)]
        has_an_empty_rival = any(claim_of(column.header, self._currency) == Claim.PLAIN for column in for_one_unit)
        if len(lone) != 1 or has_an_empty_rival or self._is_theirs(lone[0]):
            return []
        if price_headers.is_a_sale_price(lone[0].header, self._currency):
            return []
        if Product.objects.exists():
            warning = _("“%(column)s” is the only price, so it replaces everybody's. Correct it if it is a category's.")
            self._report.warnings.append(warning % {"column": lone[0].header})
        return lone

    def _is_theirs(self, column: Column) -> bool:
        """Whether it names a category that exists. "Precio minorista" is everybody's even if one is called so."""
        tier = tier_in(column.header, self._currency)
        is_retail = tier and price_headers.FOR_EVERYBODY.fullmatch(plain(tier.category))
        return bool(tier and tier.category and not is_retail and self._is_known(tier))

    def _is_known(self, tier: Tier) -> bool:
        return plain(tier.category) in self._categories if tier.category else tier != BASE_PRICE

    def _may_create(self, column: Column, tier: Tier) -> bool:
        """A new category needs a header that can mean nothing else. For any other, the owner is asked."""
        if tier_of(column.header) or price_headers.A_KIND_OF_CLIENT.fullmatch(plain(tier.category)):
            return True
        if tier.category and claim_of(column.header, self._currency) != Claim.FOR_A_PACK:
            warning = _("“%(column)s” was left out. If it is the price, or a new category's, say so for that column.")
            self._report.warnings.append(warning % {"column": column.header})
            self._report.unconfirmed.append((column.header, tier.header))
        return False


def _has_enough(found: set[str]) -> bool:
    has_a_code = len(found) > 1 and not found.isdisjoint(SKU_FROM)
    return has_a_code or (not found.isdisjoint(NAME_FROM) and any(is_price(field) for field in found))


def _said(column: Column) -> set[str]:
    """Its cells as words, without any help under the header."""
    texts = (fold(as_text(cell)).strip(" .") for cell in column.values)
    return {text for text in texts if text not in WORDS["not_given"] and not is_help_text(text)}


def _is_empty(column: Column) -> bool:
    """Programs fill a price that they do not use with zeros."""
    texts = map(as_text, column.values)
    return all(amounts.is_nothing(text) or is_help_text(text) for text in texts)


def _has_amounts(column: Column) -> bool:
    """One that has only ones and zeros says yes or no."""
    return any(amounts.is_one(cell) and as_text(cell) not in ("0", "1") for cell in column.values) and not _is_empty(
        column
    )


def _settle_words(columns: list[Column]) -> None:
    for column in (column for column in columns if not column.is_settled):
        if column.field in SAID_IN_WORDS and not (column.values and _said(column) <= set(SAID_IN_WORDS[column.field])):
            column.field = None
        if column.field == "stock" and "?" in column.header:
            column.field = "in_stock"


def _settle_stock(columns: list[Column]) -> None:
    """A program's export calls its stock "Cantidad". In a list that somebody typed, that may be what a pack holds."""
    fields = {column.field for column in columns}
    is_an_export = not fields.isdisjoint(("id", "group", "active", "status"))
    for column in (column for column in columns if column.field == "quantity"):
        is_stock = "stock" not in fields and (is_an_export or header_key(column.header) != "cantidad")
        column.field = "stock" if is_stock and column.values else None


def _settle_variants(columns: list[Column]) -> None:
    """Sizes and colours are read if the names alone do not tell the rows apart."""
    fields = {column.field for column in columns}
    names = next((column for name in NAME_FROM for column in columns if column.field == name), None)
    traits = [column for column in columns if column.field in ("trait", "variant") and not column.is_settled]
    described = zip(names.cells, *(column.cells for column in traits), strict=True) if names else ()
    named = [name for name, *its_traits in described if any(its_traits)]
    are_needed = "group" in fields or "" in named or len(set(named)) < len(named)
    free = (option for option in OPTIONS if option not in fields)
    for column in traits:
        if are_needed and "variant_of" not in fields:
            column.field = next(free, None)
        elif column.field == "trait":
            column.field = None


def _keep_the_first_of_each(columns: list[Column]) -> None:
    """Where the choice matters, as between two branches, both stay, and the file is refused until the owner chooses."""
    for place, column in enumerate(columns):
        earlier = next((one for one in columns[:place] if one.field == column.field), None)
        must_choose = column.field in ESSENTIAL or tier_of(column.field) or price_headers.BRANCH.search(column.header)
        if earlier and (column.cells == earlier.cells or not must_choose):
            column.field = None
