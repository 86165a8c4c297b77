"""Settles which column of a price list is everybody's price, and whose the other prices are."""

import re

from django.utils.translation import gettext as _

from commerce.importing import amounts, categories
from commerce.importing.layouts import WORDS, Column
from commerce.importing.price_lists import price_headers
from commerce.importing.price_lists.price_headers import BASE_PRICE, Claim, Tier, claim_of, tier_in, tier_of
from commerce.importing.price_lists.product_shapes import is_help_text
from commerce.importing.report import Report
from commerce.models import Product
from common.reading.tables import as_text, header_key
from common.text import fold, plain
from conversations.models import Business

YES_OR_NO_HEADER = re.compile(r"\b0 ?/ ?1\b|\b0 ?= ?no\b|\?")


class PriceColumns:
    def __init__(self, report: Report) -> None:
        self._report = report
        self._currency = Business.current().currency
        self._categories = categories.existing()

    def among(self, columns: list[Column]) -> list[Column]:
        """Returns those whose header says that they have a price."""
        return [
            column
            for column in columns
            if not (column.field or column.is_settled or YES_OR_NO_HEADER.search(fold(column.header)))
            and (tier_in(column.header, self._currency) or price_headers.is_a_sale_price(column.header, self._currency))
        ]

    def settle(self, columns: list[Column]) -> None:
        """First everybody's price, and then those of an offer, a category or a volume."""
        prices = self.among(columns)
        if any(header_key(column.header) in WORDS["beside_a_wholesale_cost"] for column in columns):
            prices = [column for column in prices if plain(column.header) != "wholesale price"]
        if not any(column.field == "price" for column in columns):
            for column in _total_beside_a_base_price(columns) or self._everybodys(prices):
                column.field = "price"
        for column in (column for column in prices if not column.field):
            tier = tier_in(column.header, self._currency)
            if price_headers.is_without_tax(column.header) or not (_has_amounts(column) or is_empty(column)):
                continue
            if price_headers.is_a_sale_price(column.header, self._currency):
                column.field = "sale_price"
            elif tier and (self._is_known(tier) or (_has_amounts(column) and self._may_create(column, tier))):
                column.field = tier.header

    def _everybodys(self, prices: list[Column]) -> list[Column]:
        """Those with the strongest claim, of which more than one is an error. Or else the list's only price."""
        filled = [column for column in prices if not is_empty(column)]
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


def is_empty(column: Column) -> bool:
    """Programs fill a price that they do not use with zeros."""
    texts = map(as_text, column.values)
    return all(amounts.is_nothing(text) or is_help_text(text) for text in texts)


def _has_amounts(column: Column) -> bool:
    """One that has only ones and zeros says yes or no."""
    figures = (as_text(cell) for cell in column.values if amounts.is_one(cell))
    return any(figure != "1" and not amounts.is_nothing(figure) for figure in figures)


def _total_beside_a_base_price(columns: list[Column]) -> list[Column]:
    """Elsewhere "Precio total" is a price times a quantity. Here it is the price with its tax."""
    free = {header_key(column.header): column for column in columns if not column.is_settled}
    has_both = free.keys() >= {"precio base", "precio total"} and _has_amounts(free["precio total"])
    return [free["precio total"]] if has_both else []
