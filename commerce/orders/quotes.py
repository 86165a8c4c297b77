"""Prices what a customer asks for. Its errors say what is wrong; each caller words them for its own reader."""

from collections import Counter
from dataclasses import dataclass
from datetime import timedelta
from decimal import Decimal

from django.utils import timezone

from commerce import pricing
from commerce.models import MOST_UNITS, DeliveryOption, Line, Product, Quote, Shop
from common.text import one_line
from conversations import money
from conversations.models import Business, Conversation


class CannotQuote(Exception):
    """Nothing was changed."""


class NoDeliveryOptions(CannotQuote):
    """The business has set up none."""


@dataclass
class UnknownDelivery(CannotQuote):
    codes: list[str]  # those that exist


class AddressNeeded(CannotQuote):
    pass


@dataclass
class UnknownProduct(CannotQuote):
    sku: str


@dataclass
class QuantityNotSold(CannotQuote):
    """Under the product's minimum, or over its stock."""

    product: Product


def create(
    conversation: Conversation, *, items: list[tuple[str, int]], delivery: str, address: str, business: Business
) -> Quote:
    """Voids the quote before it, or raises CannotQuote. The caller holds the conversation's lock.

    `items` are SKUs with their quantities, and `delivery` is a delivery option's code.
    """
    option = _delivery_option(delivery, address)
    lines = [_line(product, quantity, conversation, business) for product, quantity in _quantities(items).items()]
    subtotal = sum((line.total for line in lines), Decimal(0))
    delivery_price = pricing.delivery_price(option, subtotal=subtotal, currency=business.currency)

    conversation.quotes.filter(status=Quote.Status.OPEN).update(status=Quote.Status.VOID)
    quote = conversation.quotes.create(
        delivery_code=option.code,
        delivery_name=option.name,
        delivery_price=delivery_price,
        address=one_line(address) if option.needs_address else "",
        total=subtotal + delivery_price,
        currency=business.currency,
        expires_at=timezone.now() + timedelta(hours=Shop.current().quote_hours),
    )
    for line in lines:
        line.quote = quote
    Line.objects.bulk_create(lines)
    return quote


def current(conversation: Conversation) -> Quote | None:
    return Quote.objects.current(conversation)


def _delivery_option(code: str, address: str) -> DeliveryOption:
    offered = {option.code.lower(): option for option in DeliveryOption.objects.all()}
    if not offered:
        raise NoDeliveryOptions
    option = offered.get(code.strip().lower())
    if option is None:
        raise UnknownDelivery(list(offered))
    if option.needs_address and not address.strip():
        raise AddressNeeded
    return option


def _quantities(items: list[tuple[str, int]]) -> Counter[Product]:
    """A product that is named twice makes one line, so that its whole quantity counts for a volume price."""
    quantities: Counter[Product] = Counter()
    for sku, quantity in items:
        product = Product.objects.filter(sku__iexact=sku.strip(), active=True).first()
        if product is None:
            raise UnknownProduct(sku)
        quantities[product] += quantity
    return quantities


def _line(product: Product, quantity: int, conversation: Conversation, business: Business) -> Line:
    most = MOST_UNITS if product.stock is None else min(product.stock, MOST_UNITS)
    if not product.minimum <= quantity <= most:
        raise QuantityNotSold(product)
    exact = pricing.unit_price(
        product.price, product.prices.all(), category_id=conversation.client.category_id, quantity=quantity
    )
    price = money.rounded(exact, business.currency)
    return Line(
        product=product, sku=product.sku, name=product.name, quantity=quantity, unit_price=price, total=price * quantity
    )
