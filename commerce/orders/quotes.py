"""Prices what a customer asks for."""

from collections import Counter
from datetime import timedelta
from decimal import Decimal

from django.utils import timezone

from commerce import pricing
from commerce.models import MOST_UNITS, DeliveryOption, Line, Product, Quote, Shop
from conversations import hot_path, money
from conversations.models import Business, Conversation
from skills_app.tools import ErrorType, ToolError


def create(
    conversation: Conversation, *, items: list[tuple[str, int]], delivery: str, address: str, business: Business
) -> Quote:
    """Voids the quote before it. The caller holds the conversation's lock."""
    option = _delivery(delivery, address)
    quantities: Counter[Product] = Counter()
    for sku, quantity in items:
        product = Product.objects.filter(sku__iexact=sku.strip(), active=True).first()
        if product is None:
            raise ToolError(ErrorType.NOT_FOUND, "No product has this SKU. Use search_products.", sku=sku)
        quantities[product] += quantity
    lines = [_line(product, quantity, conversation, business) for product, quantity in quantities.items()]
    subtotal = sum((line.total for line in lines), Decimal(0))
    shipping = pricing.delivery_price(option, subtotal=subtotal, currency=business.currency)
    conversation.quotes.filter(status=Quote.Status.OPEN).update(status=Quote.Status.VOID)
    quote = conversation.quotes.create(
        delivery_code=option.code,
        delivery_name=option.name,
        delivery_price=shipping,
        address=" ".join(address.split()) if option.needs_address else "",
        total=subtotal + shipping,
        currency=business.currency,
        expires_at=timezone.now() + timedelta(hours=Shop.current().quote_hours),
    )
    for line in lines:
        line.quote = quote
    Line.objects.bulk_create(lines)
    return quote


def current(conversation: Conversation) -> Quote | None:
    found = hot_path.select(Quote, "conversation_id = %s AND status = 'open'", conversation.pk)
    return next((quote for quote in found if quote.is_current), None)


def _delivery(code: str, address: str) -> DeliveryOption:
    offered = {option.code.lower(): option for option in DeliveryOption.objects.all()}
    if not offered:
        raise ToolError(ErrorType.NOT_ALLOWED, "The business has set up no delivery option. Hand off.")
    option = offered.get(code.strip().lower())
    if option is None:
        raise ToolError(ErrorType.BAD_ARGUMENTS, "Ask the customer which delivery they want.", codes=list(offered))
    if option.needs_address and not address.strip():
        raise ToolError(ErrorType.BAD_ARGUMENTS, "This delivery needs an address. Ask the customer for it.")
    return option


def _line(product: Product, quantity: int, conversation: Conversation, business: Business) -> Line:
    most = MOST_UNITS if product.stock is None else min(product.stock, MOST_UNITS)
    if not product.minimum <= quantity <= most:
        limits = {"sku": product.sku, "minimum": product.minimum, "stock": product.stock}
        raise ToolError(
            ErrorType.NOT_ALLOWED, "Under the minimum, or more than is in stock. Tell the customer.", **limits
        )
    exact = pricing.unit_price(
        product.price, product.prices.all(), category_id=conversation.client.category_id, quantity=quantity
    )
    price = money.rounded(exact, business.currency)
    return Line(
        product=product, sku=product.sku, name=product.name, quantity=quantity, unit_price=price, total=price * quantity
    )
