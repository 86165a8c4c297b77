from datetime import timedelta

from django.utils import timezone

from commerce import catalogue, orders, pricing
from commerce.models import MOST_UNITS, DeliveryOption, Order, Product, Quote
from commerce.orders import consent, for_model, quotes, requests, summaries
from conversations import options
from conversations.context import TurnContext
from conversations.prompt import quoted
from skills_app.shared_reads import shared
from skills_app.tools import Call, ErrorType, Json, Staged, ToolError, Topic, skill_tool, text_parameter

MOST_PRODUCTS = 10
MOST_ORDERS = 30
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
    found = catalogue.search(query, limit=MOST_PRODUCTS)
    more = found.total > len(found.products)
    lines = [_product_line(ctx, product) for product in found.products]
    ctx.vouch("\n".join(lines))
    if ctx.direct:
        heading = ctx.business.say("products_found" if lines else "products_none")
        if more:
            lines.append(ctx.business.say("products_more"))
        ctx.stage(Staged("\n".join([heading, *lines])))
    return {"match": found.match, "products": [for_model.product(ctx, one) for one in found.products], "more": more}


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
    try:
        quote = quotes.create(ctx.lock(), items=wanted, delivery=delivery, address=address or "", business=ctx.business)
    except quotes.CannotQuote as error:
        raise for_model.refusal(error) from None
    ctx.stage(summaries.summary(quote, ctx.business))
    return for_model.quote(ctx, quote) | {"note": "The summary goes out with this turn. Do not repeat it."}


@skill_tool({"quote_ref": {"type": "integer"}}, writes=True)
def create_order(ctx: TurnContext, quote_ref: int) -> Json:
    """Turns a quote into an order and sends the confirmation. It works only when the customer's latest message is a
    plain yes to that quote."""
    conversation = ctx.lock()
    business = ctx.business
    quote = conversation.quotes.filter(ref=quote_ref).first()
    if quote is None:
        raise ToolError(ErrorType.NOT_FOUND, "This customer has no such quote.")
    if quote.status == Quote.Status.CONFIRMED:
        ctx.stage(Staged(business.say("order_exists", ref=quote.order.ref), topic=options.COURTESY))
        return for_model.order(ctx, quote.order)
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
    ctx.stage(_confirmation(ctx, order))
    ctx.end_episode()
    return for_model.order(ctx, order) | {"note": "The confirmation goes out with this turn. Do not repeat it."}


@skill_tool()
def list_orders(ctx: TurnContext) -> Json:
    """Lists this customer's orders of the last 30 days in every state, newest first."""
    recent = ctx.conversation.orders.filter(created_at__gte=timezone.now() - LISTED_FOR).select_related("quote")
    found = list(recent.prefetch_related("quote__lines")[: MOST_ORDERS + 1])
    if ctx.direct:
        heading = ctx.business.say("orders_listed" if found else "orders_none")
        ctx.stage(Staged("\n".join([heading, *(_order_line(ctx, order) for order in found)])))
    return {"orders": [for_model.order(ctx, order) for order in found[:MOST_ORDERS]], "more": len(found) > MOST_ORDERS}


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
    return for_model.order(ctx, order)


def context(ctx: TurnContext) -> str:
    deliveries = [for_model.delivery_option(ctx, option) for option in _delivery_options()]
    ctx.vouch("\n".join(deliveries))
    parts = ["Delivery options:", *deliveries] if deliveries else []
    if quote := quotes.current(ctx.conversation):
        parts.append(f"Their open quote: {quoted(for_model.quote(ctx, quote))}")
    if order := Order.objects.latest_under_way(ctx.conversation, since=timezone.now() - LISTED_FOR):
        parts.append(f"Their latest open order: {quoted(for_model.order(ctx, order))}")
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


def _product_line(ctx: TurnContext, product: Product) -> str:
    """Such as "• Yerba 1 kg: $ 1.200 ($ 1.100 from 10; sold out)"."""
    business = ctx.business
    tiers = pricing.tiers(product, category_id=ctx.client.category_id, currency=business.currency)
    (_minimum, price), *volume_tiers = tiers
    notes = [
        business.say("product_tier", price=business.money(amount), quantity=quantity)
        for quantity, amount in volume_tiers
    ]
    if product.stock == 0:
        notes.append(business.say("product_sold_out"))
    line = f"• {product.name}: {business.money(price)}"
    return f"{line} ({'; '.join(notes)})" if notes else line


def _order_line(ctx: TurnContext, order: Order) -> str:
    parts = [str(order), order.get_status_display(), summaries.shown(order.quote, order.total, ctx.business)]
    if order.paid_at:
        parts.append(ctx.business.say("order_paid"))
    return " · ".join(parts)


def _confirmation(ctx: TurnContext, order: Order) -> Staged:
    business = ctx.business
    text = business.say("order_created", ref=order.ref, total=summaries.shown(order.quote, order.total, business))
    pay = options.call(f"pay_{order.ref}", business.say("order_pay"), "create_payment_link", order_ref=order.ref)
    # Its kind is the quote's, so it takes the place of a summary staged earlier in the turn.
    topic = Topic(order.quote.topic.kind, "confirmed")
    return Staged(text, [pay] if ctx.offers("payments") else [], topic=topic, durable=True)
