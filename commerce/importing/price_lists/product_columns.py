"""Settles what the columns of a price list are, from their headers and from what is under them."""

import re

from commerce.importing.layouts import WORDS, Column, FileLayout
from commerce.importing.price_lists import price_columns, price_headers
from commerce.importing.price_lists.fields import NAME_FROM, OPTIONS, SKU_FROM
from commerce.importing.price_lists.price_columns import PriceColumns
from commerce.importing.price_lists.price_headers import is_price, tier_of
from commerce.importing.price_lists.product_shapes import is_help_text
from commerce.importing.report import Report
from common.reading.tables import as_text, header_key
from common.text import fold

# Two columns for one of these are an error. For any other field, the first is used.
ESSENTIAL = ("sku", "code", "item", "name", "description", "brand", "unit", "minimum", "stock", "price")
# Their headers may mean something else, as "Estado" does over "Nuevo". They are read if every cell is such a word.
SAID_IN_WORDS = {
    "status": WORDS["yes"] + WORDS["no"],
    "visibility": WORDS["yes"] + WORDS["no"],
    "counted": WORDS["yes"] + WORDS["no"],
    "by_weight": WORDS["yes"] + WORDS["no"] + WORDS["by_weight"] + WORDS["by_unit"],
}
AROUND_A_NAME = re.compile(r"^(?:(?:product|item|is) )+| del? (?:producto|articulo)$")
NUMBER = r"(?: ?\d| one| two| three)?"
VALUE_OF_AN_OPTION = re.compile(rf"(?:variant{NUMBER} )?(?:option|opcion){NUMBER} (?:value|valor){NUMBER}")


class PriceListLayout(FileLayout):
    def __init__(self, chosen: dict[str, str], report: Report) -> None:
        super().__init__("products", chosen, _has_enough)
        self._prices = PriceColumns(report)

    def fields_promised(self, columns: list[Column]) -> set[str]:
        self._name_the_rest(columns)
        return super().fields_promised(columns) | ({"price"} if self._prices.among(columns) else set())

    def complete(self, columns: list[Column]) -> None:
        for column in columns:
            if column.field == "price" and price_columns.is_empty(column):
                column.field = None
        if all(column.is_settled for column in columns):
            return
        self._name_the_rest(columns)
        _settle_words(columns)
        _settle_stock(columns)
        _settle_variants(columns)
        self._prices.settle(columns)
        _settle_offers(columns)
        _keep_the_first_of_each(columns)

    def _name_the_rest(self, columns: list[Column]) -> None:
        """Reads "product_sku" as "sku", unless the file has that too, and "Option 1 value" in any of its forms."""
        for column in (column for column in columns if not (column.field or column.is_settled)):
            key = header_key(column.header)
            field = "option" if VALUE_OF_AN_OPTION.fullmatch(key) else self.aliases.get(AROUND_A_NAME.sub("", key))
            if field == "option" or all(other.field != field for other in columns):
                column.field = field


def _has_enough(found: set[str]) -> bool:
    has_a_code = len(found) > 1 and not found.isdisjoint(SKU_FROM)
    return has_a_code or (not found.isdisjoint(NAME_FROM) and any(is_price(field) for field in found))


def _said(column: Column) -> set[str]:
    """Its cells as words, without any help under the header."""
    texts = (fold(as_text(cell)).strip(" .") for cell in column.values)
    return {text for text in texts if text not in WORDS["not_given"] and not is_help_text(text)}


def _settle_words(columns: list[Column]) -> None:
    for column in (column for column in columns if not column.is_settled):
        if column.field in SAID_IN_WORDS and not (column.values and _said(column) <= set(SAID_IN_WORDS[column.field])):
            column.field = None


def _settle_stock(columns: list[Column]) -> None:
    """A 1 under "In stock?" means yes. And "Cantidad" is the stock only in an export: it may be what a pack holds."""
    has_a_count = any(column.field == "quantity" for column in columns)
    for column in (column for column in columns if column.field == "stock" and not column.is_settled):
        may_be_a_flag = has_a_count or header_key(column.header).startswith("is ")
        if "?" in column.header or (may_be_a_flag and column.values and _said(column) <= {"0", "1", "true", "false"}):
            column.field = "in_stock"
    fields = {column.field for column in columns}
    is_an_export = not fields.isdisjoint(("id", "group", "active", "status"))
    for column in (column for column in columns if column.field == "quantity"):
        is_stock = "stock" not in fields and (is_an_export or header_key(column.header) != "cantidad")
        column.field = "stock" if is_stock and column.values else None


def _settle_variants(columns: list[Column]) -> None:
    """Sizes and colours are read if the names alone do not tell the rows apart."""
    fields = {column.field for column in columns}
    names = next((column for name in NAME_FROM for column in columns if column.field == name), None)
    free = iter(OPTIONS)
    for column in columns:
        if column.field == "option":
            column.field = next(free, None)
        elif column.field in ("id", "variant_id") and "variant_id" in fields:
            column.field = "id" if column.field == "variant_id" else None
    traits = [column for column in columns if column.field in ("trait", "variant") and not column.is_settled]
    described = zip(names.cells, *(column.cells for column in traits), strict=True) if names else ()
    named = [name for name, *its_traits in described if any(its_traits)]
    are_needed = "group" in fields or "" in named or len(set(named)) < len(named)
    for column in traits:
        if are_needed and "variant_of" not in fields:
            column.field = next(free, None)
        elif column.field == "trait":
            column.field = None


def _settle_offers(columns: list[Column]) -> None:
    """Beside a sale price, "On sale" says whether that holds, and not whether the product is sold."""
    has_a_sale_price = any(column.field == "sale_price" for column in columns)
    for column in (column for column in columns if not column.is_settled):
        if column.field == "on_offer" or (has_a_sale_price and header_key(column.header) == "on sale"):
            says_yes_or_no = _said(column) <= {*WORDS["yes"], *WORDS["no"]}
            column.field = "on_offer" if has_a_sale_price and says_yes_or_no else None


def _keep_the_first_of_each(columns: list[Column]) -> None:
    """Where the choice matters, as between two branches, both stay, and the file is refused until the owner chooses."""
    for place, column in enumerate(columns):
        earlier = next((one for one in columns[:place] if one.field == column.field), None)
        must_choose = column.field in ESSENTIAL or tier_of(column.field) or price_headers.BRANCH.search(column.header)
        if earlier and (column.cells == earlier.cells or not must_choose):
            column.field = None
