"""All the arithmetic of a sale."""

from collections.abc import Iterable
from decimal import Decimal

from commerce.models import DeliveryOption, Price, Product
from conversations.money import rounded


def unit_price(base: Decimal, prices: Iterable[Price], *, category_id: int | None, quantity: int) -> Decimal:
    """A category's price takes the place of the base price. Everybody's volume tier applies when it is lower."""
    reached = [price for price in prices if price.from_quantity <= quantity]
    general = _highest_tier(price for price in reached if price.category_id is None)
    own = _highest_tier(price for price in reached if category_id and price.category_id == category_id)
    if own and general:
        return min(own.amount, general.amount)
    applies = own or general
    return applies.amount if applies else base


def tiers(product: Product, *, category_id: int | None, currency: str) -> list[tuple[int, Decimal]]:
    """Each quantity at which this client's price changes, from the minimum up."""
    prices = list(product.prices.all())
    found: list[tuple[int, Decimal]] = []
    for quantity in sorted({product.minimum, *(max(price.from_quantity, product.minimum) for price in prices)}):
        amount = rounded(unit_price(product.price, prices, category_id=category_id, quantity=quantity), currency)
        if not found or found[-1][1] != amount:
            found.append((quantity, amount))
    return found


def delivery_price(option: DeliveryOption, *, subtotal: Decimal, currency: str) -> Decimal:
    free = option.free_from is not None and subtotal >= option.free_from
    return rounded(Decimal(0) if free else option.price, currency)


def _highest_tier(prices: Iterable[Price]) -> Price | None:
    return max(prices, key=lambda price: price.from_quantity, default=None)
