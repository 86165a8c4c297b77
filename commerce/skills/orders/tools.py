from datetime import timedelta
from decimal import Decimal

from django.utils import timezone

from commerce import catalogue, orders, pricing
from commerce.models import MOST_UNITS, DeliveryOption, Order, Product, Quote
from commerce.orders import consent, quotes, requests, summaries
from conversations import hot_path, options
from conversations.context import TurnContext
from conversations.prompt import quoted
from skills_app.shared_reads import shared
from skills_app.tools import Call, ErrorType, Json, Staged, ToolError, Topic, skill_tool, text_parameter

MOST_PRODUCTS, MOST_ORDERS = 10, 30
LISTED_FOR = timedelta(days=30)
ITEM = {
    "type": "object",
    "properties": {
        "sku": text_parameter("From search_products.", 64),
        "quantity": {"type": "integer", "minimum": 1, "maximum": MOST_UNITS},
    },
    "required": ["sku", "quantity"],
    "additionalProperties": False,
}


@skill_tool(
    {"query": {"type": "string", "maxLength": 300, "description": "Name, code or brand. Empty lists the first few."}},
    per_minute=60,
)
def search_products(ctx: TurnContext, query: str) -> Json:
    """Finds products, with this customer's unit prices by quantity. It tolerates typos and missing accents."""
    found, business = catalogue.search(query, limit=MOST_PRODUCTS), ctx.business
    products = [_product(ctx, product) for product in found.products]
    lines = [_product_line(ctx, product) for product in products]
    ctx.vouch("\n".join(lines))
    more = found.total > len(products)
    if ctx.direct:
        lead = business.say("products_found" if products else "products_none")
        ctx.stage(Staged("\n".join([lead, *lines, *([business.say("products_more")] if more else [])])))
    return {"match": found.match, "products": products, "more": more}


@skill_tool(
    {
        "items": {"type": "array", "items": ITEM, "minItems": 1, "maxItems": 50},
        "delivery": text_parameter("The code of the delivery option that the customer chose.", 100),
        "address": text_parameter("Where to deliver, if that option needs it.", 300, nullable=True),
    },
    writes=True,
    replaces=True,
)
def quote_order(ctx: TurnContext, items: list[Json], delivery: str, address: str | None = None) -> Json:
    """Prices the whole order and sends the customer its summary with Confirm and Change buttons. It replaces any
    earlier quote. Then wait for their answer."""
    wanted = [(item["sku"], item["quantity"]) for item in items]
    quote = quotes.create(ctx.lock(), items=wanted, delivery=delivery, address=address or "", business=ctx.business)
    ctx.stage(summaries.summary(quote, ctx.business))
    return _quote(ctx, quote) | {"note": "The summary goes out with this turn. Do not repeat it."}


@skill_tool({"quote_ref": {"type": "integer"}}, writes=True)
def create_order(ctx: TurnContext, quote_ref: int) -> Json:
    """Turns a quote into an order and sends the confirmation. It works only when the customer's latest message is a
    plain yes to that quote."""
    conversation, business = ctx.lock(), ctx.business
    quote = conversation.quotes.filter(ref=quote_ref).first()
    if quote is None:
        raise ToolError(ErrorType.NOT_FOUND, "This customer has no such quote.")
    if quote.status == Quote.Status.CONFIRMED:
        ctx.stage(Staged(business.say("order_exists", ref=quote.order.ref), topic=options.COURTESY))
        return _order(ctx, quote.order)
    if not quote.is_current:
        if ctx.direct:
            ctx.say("quote_stale", ref=quote.ref)
        raise ToolError(ErrorType.NOT_ALLOWED, "That quote expired or was replaced. Make a new one.")
    if not consent.given(ctx, quote):
        ctx.stage(summaries.summary(quote, business))
        raise ToolError(
            ErrorType.NOT_ALLOWED, "The customer has not said yes to it. It is sent with its Confirm button."
        )
    try:
        order = orders.create(conversation, quote, business)
    except orders.OutOfStock as product:
        if ctx.direct:
            ctx.say("quote_sold_out", product=product)
        raise ToolError(ErrorType.NOT_ALLOWED, f"{product} ran out. Offer another quantity or product.") from None
    text = business.say("order_created", ref=order.ref, total=summaries.shown(quote, quote.total, business))
    pay = options.call(f"pay_{order.ref}", business.say("order_pay"), "create_payment_link", order_ref=order.ref)
    # Its kind is `quote`, so it takes the place of a summary staged earlier in the turn.
    ctx.stage(
        Staged(text, [pay] if ctx.offers("payments") else [], topic=Topic(quote.topic.kind, "confirmed"), durable=True)
    )
    ctx.end_episode()
    return _order(ctx, order) | {"note": "The confirmation goes out with this turn. Do not repeat it."}


@skill_tool()
def list_orders(ctx: TurnContext) -> Json:
    """Lists this customer's orders of the last 30 days in every state, newest first."""
    recent = ctx.conversation.orders.filter(created_at__gte=timezone.now() - LISTED_FOR).select_related("quote")
    found, business = list(recent.prefetch_related("quote__lines")[: MOST_ORDERS + 1]), ctx.business
    if ctx.direct:
        lines = [
            f"{order} · {order.get_status_display()} · {summaries.shown(order.quote, order.total, business)}"
            + (f" · {business.say('order_paid')}" if order.paid_at else "")
            for order in found
        ]
        ctx.stage(Staged("\n".join([business.say("orders_listed" if found else "orders_none"), *lines])))
    return {"orders": [_order(ctx, order) for order in found[:MOST_ORDERS]], "more": len(found) > MOST_ORDERS}


@skill_tool({"order_ref": {"type": "integer"}}, writes=True)
def cancel_order(ctx: TurnContext, order_ref: int) -> Json:
    """Cancels one of this customer's orders when they ask, unless staff have started on it."""
    conversation = ctx.lock()
    order = conversation.orders.filter(ref=order_ref).first()
    if order is None:
        raise ToolError(ErrorType.NOT_FOUND, "This customer has no such order. Call list_orders.")
    try:
        orders.cancel_for_customer(conversation, order, ctx.business)
    except orders.NotAllowed:
        raise ToolError(ErrorType.NOT_ALLOWED, "Staff have started on it. Only a person can cancel it now.") from None
    return _order(ctx, order)


def context(ctx: TurnContext) -> str:
    money, ways = ctx.business.money, []
    for option in _delivery_options():
        free = f", free from {money(option.free_from)}" if option.free_from else ""
        ways.append(
            f"- {option.code}: {option.name}, {money(option.price)}{free}" + ", needs an address" * option.needs_address
        )
    ctx.vouch("\n".join(ways))
    parts = ["Delivery options:", *ways] if ways else []
    if quote := quotes.current(ctx.conversation):
        parts.append(f"Their open quote: {quoted(_quote(ctx, quote))}")
    under_way = """conversation_id = %s AND status NOT IN ('delivered', 'cancelled') AND created_at >= %s
                   ORDER BY ref DESC LIMIT 1"""
    for latest in hot_path.select(Order, under_way, ctx.conversation.pk, timezone.now() - LISTED_FOR):
        parts.append(f"Their latest open order: {quoted(_order(ctx, latest))}")
    return "\n".join(parts)


def without_model(ctx: TurnContext) -> Call | None:
    if requests.asks_for_their_orders(ctx.text):
        return Call("list_orders")
    query = requests.product_query(ctx.text)
    return None if query is None else Call("search_products", {"query": query})


def unfinished(ctx: TurnContext) -> bool:
    return quotes.current(ctx.conversation) is not None


@shared
def _delivery_options() -> list[DeliveryOption]:
    return list(DeliveryOption.objects.all())


def _product(ctx: TurnContext, product: Product) -> Json:
    tiers = pricing.tiers(product, category_id=ctx.client.category_id, currency=ctx.business.currency)
    return {
        **{field: getattr(product, field) for field in ("sku", "name", "brand", "unit", "minimum", "stock")},
        "prices": [{"from_quantity": quantity, "unit_price": ctx.business.money(amount)} for quantity, amount in tiers],
    }


def _product_line(ctx: TurnContext, product: Json) -> str:
    first, *rest = product["prices"]
    notes = [ctx.business.say("product_tier", price=t["unit_price"], quantity=t["from_quantity"]) for t in rest]
    notes += [ctx.business.say("product_sold_out")] if product["stock"] == 0 else []
    return f"• {product['name']}: {first['unit_price']}" + (f" ({'; '.join(notes)})" if notes else "")


def _quote(ctx: TurnContext, quote: Quote) -> Json:
    def shown(amount: Decimal) -> str:
        text = summaries.shown(quote, amount, ctx.business)
        ctx.vouch(text)
        return text

    items = [
        {
            "sku": n.sku,
            "name": n.name,
            "quantity": n.quantity,
            "unit_price": shown(n.unit_price),
            "total": shown(n.total),
        }
        for n in quote.lines.all()
    ]
    return {
        "quote_ref": quote.ref,
        "items": items,
        "subtotal": shown(quote.total - quote.delivery_price),
        "delivery": quote.delivery_code,
        "delivery_price": shown(quote.delivery_price),
        "address": quote.address or None,
        "total": shown(quote.total),
    }


def _order(ctx: TurnContext, order: Order) -> Json:
    placed = order.created_at.astimezone(ctx.business.zone).date()
    return {"order_ref": order.ref, "status": order.status, "paid": bool(order.paid_at), "date": placed} | _quote(
        ctx, order.quote
    )
