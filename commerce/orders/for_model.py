"""Products, quotes, orders and refusals as the model reads them. Each amount in them is one that it may repeat."""

from decimal import Decimal

from commerce import pricing
from commerce.models import DeliveryOption, Order, Product, Quote
from commerce.orders import quotes, summaries
from conversations.context import TurnContext
from skills_app.tools import ErrorType, Json, ToolError


def product(ctx: TurnContext, product: Product) -> Json:
    """With this customer's prices. The caller vouches for them, in the words that the customer would be shown."""
    tiers = pricing.tiers(product, category_id=ctx.client.category_id, currency=ctx.business.currency)
    return {
        "sku": product.sku,
        "name": product.name,
        "brand": product.brand,
        "unit": product.unit,
        "minimum": product.minimum,
        "stock": product.stock,
        "prices": [{"from_quantity": quantity, "unit_price": ctx.business.money(amount)} for quantity, amount in tiers],
    }


def delivery_option(ctx: TurnContext, option: DeliveryOption) -> str:
    text = f"- {option.code}: {option.name}, {ctx.business.money(option.price)}"
    if option.free_from:
        text += f", free from {ctx.business.money(option.free_from)}"
    if option.needs_address:
        text += ", needs an address"
    return text


def quote(ctx: TurnContext, quote: Quote) -> Json:
    def vouched(amount: Decimal) -> str:
        text = summaries.shown(quote, amount, ctx.business)
        ctx.vouch(text)
        return text

    items = [
        {
            "sku": line.sku,
            "name": line.name,
            "quantity": line.quantity,
            "unit_price": vouched(line.unit_price),
            "total": vouched(line.total),
        }
        for line in quote.lines.all()
    ]
    return {
        "quote_ref": quote.ref,
        "items": items,
        "subtotal": vouched(quote.total - quote.delivery_price),
        "delivery": quote.delivery_code,
        "delivery_price": vouched(quote.delivery_price),
        "address": quote.address or None,
        "total": vouched(quote.total),
    }


def order(ctx: TurnContext, order: Order) -> Json:
    return {
        "order_ref": order.ref,
        "status": order.status,
        "paid": order.paid_at is not None,
        "date": order.created_at.astimezone(ctx.business.zone).date(),
        **quote(ctx, order.quote),
    }


def refusal(error: quotes.CannotQuote) -> ToolError:
    """Says what to try next."""
    match error:
        case quotes.UnknownProduct(sku):
            return ToolError(ErrorType.NOT_FOUND, "No product has this SKU. Use search_products.", sku=sku)
        case quotes.QuantityNotSold(wanted):
            advice = "Under the minimum, or more than is in stock. Tell the customer."
            return ToolError(ErrorType.NOT_ALLOWED, advice, sku=wanted.sku, minimum=wanted.minimum, stock=wanted.stock)
        case quotes.UnknownDelivery(codes):
            return ToolError(ErrorType.BAD_ARGUMENTS, "Ask the customer which delivery they want.", codes=codes)
        case quotes.AddressNeeded():
            return ToolError(ErrorType.BAD_ARGUMENTS, "This delivery needs an address. Ask the customer for it.")
        case quotes.NoDeliveryOptions():
            return ToolError(ErrorType.NOT_ALLOWED, "The business has set up no delivery option. Hand off.")
    raise TypeError(f"{type(error).__name__} has no wording for the model.")
