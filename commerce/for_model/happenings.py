"""What has happened to this customer's orders, for checking what a reply claims."""

import re
from datetime import timedelta

from django.utils import timezone

from commerce.models import DeliveryOption, Order, OrderChange, Payment, Quote
from commerce.orders.estimates import Estimate
from conversations.context import TurnContext
from conversations.evidence import Event, Happened

Status = Order.Status
RECENT = timedelta(hours=24)
BY_STATUS: dict[str, set[Event]] = {
    Status.NEW: {Event.PLACED},
    Status.PREPARING: {Event.PLACED, Event.PREPARING},
    Status.READY: {Event.PLACED, Event.READY},
    Status.SHIPPED: {Event.PLACED, Event.DISPATCHED},
    Status.DELIVERED: {Event.PLACED, Event.DISPATCHED, Event.DELIVERED},
    Status.CANCELLED: {Event.CANCELLED},
}
CHANGES = {Event.CHANGED, Event.ITEMS_CHANGED}


def refs_in(text: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"(?<![\d.,])[0-9]{3,9}(?![.,]?\d)", text)]


def of(
    ctx: TurnContext,
    text: str,
    quote: Quote | None,
    orders: list[Order],
    estimates: list[Estimate],
    options: list[DeliveryOption],
) -> set[Happened]:
    """`orders` are newest first. "Your order" is one that this turn names, or else the latest."""
    events = {order.ref: _events(ctx, order) for order in orders}
    happened = {
        Happened(event, ref) for order in orders for event in events[order.ref] for ref in (order.ref, order.quote_id)
    }

    acted_on = [call.arguments.get("order_ref") for call in ctx.calls if not call.is_error]
    named = [order for order in orders if order.ref in [*acted_on, *refs_in(text)]]
    of_theirs = {event for order in named or orders[:1] for event in events[order.ref]}
    if not named and orders and orders[0].status == Status.DELIVERED and orders[0].created_at < timezone.now() - RECENT:
        of_theirs.discard(Event.PLACED)  # that one is over, so "your order is confirmed" is about a new one

    if quote and quote.amends_id:
        of_theirs -= CHANGES  # not until they confirm it
    elif quote:
        of_theirs -= {Event.PLACED, Event.FREE_DELIVERY}

    # "I've added it" may be about a quote or a mere list, and not about an order.
    was_just_quoted = any(call.tool == "quote_order" and not call.is_error for call in ctx.calls)
    if quote and was_just_quoted:
        of_theirs |= {Event.ITEMS_CHANGED} if quote.amends_id else CHANGES
    elif quote is None and not (orders and orders[0].status not in Order.FINAL):
        of_theirs.add(Event.ITEMS_CHANGED)  # there is only a list in the chat, which the model may well add to

    sales = [estimate.quote for estimate in estimates[:1]] + ([quote] if quote else [])
    always_free = any(not option.price and not option.is_pickup for option in options)
    if always_free or any(_is_delivered_free(sale) for sale in sales):
        of_theirs.add(Event.FREE_DELIVERY)
    on_account = Payment.objects.filter(account__client=ctx.client, order=None, status=Payment.Status.PAID)
    if on_account.filter(amount__gt=0, created_at__gte=timezone.now() - RECENT).exists():
        of_theirs.add(Event.PAYMENT_RECEIVED)
    return happened | {Happened(event) for event in of_theirs}


def _events(ctx: TurnContext, order: Order) -> set[Event]:
    events = set(BY_STATUS[order.status])
    if order.is_paid:
        events.add(Event.PAID)
    if order.amount_paid:
        events.add(Event.PAYMENT_RECEIVED)
    if _is_delivered_free(order) and order.status not in Order.FINAL:
        events.add(Event.FREE_DELIVERY)
    if order.version > 1:
        # A change that they have just asked for is not one that was made earlier. One that they ask about may be.
        since = timezone.now() - RECENT if "?" in ctx.text or not ctx.pending else ctx.pending[0].created_at
        if order.changes.exclude(kind=OrderChange.Kind.MOVED).filter(created_at__gte=since).exists():
            events |= CHANGES
    return events


def _is_delivered_free(sale: Quote | Order) -> bool:
    return bool(sale.delivery_code) and not sale.is_pickup and not sale.delivery_price
