"""What a product costs a client, given their category and the quantity."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from commerce.models import Price, Product
from commerce.pricing import picks
from commerce.pricing.basket import PriceList
from commerce.quantities import Quantity, exact
from conversations.money import rounded


def price_list(base: Decimal, prices: Iterable[Price], *, category_id: int | None) -> PriceList:
    """Returns a product's prices for one category of client. That category's own price replaces the base price."""
    by_volume = []
    for price in prices:
        if price.category_id not in (None, category_id):
            continue
        if price.category_id and price.from_quantity == 1:  # theirs for half a kilo too
            base = price.amount
        else:
            by_volume.append((price.from_quantity, price.amount))
    return PriceList(usual=base, by_volume=tuple(by_volume))


def tiers(product: Product, *, category_id: int | None, currency: str) -> list[tuple[Quantity, Decimal]]:
    """Each quantity at which this client's price changes, from the minimum up."""
    prices = price_list(product.price, product.prices.all(), category_id=category_id)
    found: list[tuple[Quantity, Decimal]] = []
    for quantity in sorted({product.minimum, *(max(least, product.minimum) for least, _amount in prices.by_volume)}):
        amount = rounded(prices.at(quantity), currency)
        if not found or found[-1][1] != amount:
            found.append((quantity, amount))
    return found


def quantity_for(
    amount: Decimal, product: Product, *, category_id: int | None, currency: str, picked: Sequence[picks.Pick] = ()
) -> Quantity:
    """The most that `amount` buys, in whole steps. It is 0 if that is under the product's minimum."""
    most = Decimal(0)
    for least, usual in tiers(product, category_id=category_id, currency=currency):
        price = rounded(picks.unit_price(usual, picked), currency)
        affordable = amount // (price * product.step) * product.step if price else 0
        if affordable >= least:
            most = max(most, Decimal(affordable))
    return exact(most)
