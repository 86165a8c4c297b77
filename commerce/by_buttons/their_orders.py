"""A customer's list of orders, and cancelling one from it."""

from commerce.models import Order
from commerce.orders.in_words import handover, summaries
from common.text import join_filled
from conversations import options
from conversations.context import TurnContext
from conversations.models import Business
from conversations.turns import menu
from skills_app.tools import Staged

MOST_TO_CANCEL = 9  # a list has ten rows, and one is for a person


def listed(ctx: TurnContext, orders: list[Order]) -> Staged:
    say = ctx.business.say
    lines = [say("orders_listed" if orders else "orders_none"), *(_line(ctx.business, order) for order in orders)]
    buttons = [
        options.call(f"cancel_{one.ref}", say("order_cancel", ref=one.ref), "ask_before_cancelling", order_ref=one.ref)
        for one in orders
        if one.status == Order.Status.NEW
    ]
    person = [menu.person_option(ctx)] if any(order.status not in Order.FINAL for order in orders) else []
    return Staged("\n".join(lines), buttons[:MOST_TO_CANCEL] + person)


def ask_before_cancelling(ctx: TurnContext, order: Order) -> Staged:
    say = ctx.business.say
    if order.status == Order.Status.CANCELLED:
        return Staged(say("order_cancelled", ref=order.ref))
    if order.status != Order.Status.NEW:
        return too_late_to_cancel(ctx, order)
    yes = options.call(f"cancel_{order.ref}_yes", say("order_cancel_yes"), "cancel_order", order_ref=order.ref)
    no = options.call(f"cancel_{order.ref}_no", say("order_cancel_no"), "list_orders")
    lines = [say("order_cancel_question", ref=order.ref), *summaries.priced_lines(order, ctx.business)]
    return Staged("\n".join(lines), [yes, no])


def too_late_to_cancel(ctx: TurnContext, order: Order) -> Staged:
    return Staged(ctx.business.say("order_cancel_too_late", ref=order.ref), [menu.person_option(ctx)])


def _line(business: Business, order: Order) -> str:
    parts = [str(order), business.say(f"status_{order.status}"), order.money(order.total, business)]
    if order.is_paid:
        parts.append(business.say("order_paid"))
    return join_filled("\n", [" · ".join(parts), handover.progress(order, business)])
