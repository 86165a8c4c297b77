"""Products, sales and money as lines of text, for the checker.

A line that the assistant's prompt or a tool's result already has is left out later, so these use the same wording.
"""

from commerce import catalogue
from commerce.catalogue import wording
from commerce.catalogue.listing import Listed
from commerce.for_model import option_groups, products, results
from commerce.models import Account, Order, OrderChange, Payment, Quote
from commerce.orders.estimates import Estimate
from conversations.context import TurnContext
from conversations.models import Business
from conversations.prompt import quoted

MOST_PRODUCTS = 8
MOST_ORDERS = 5


def of_products(ctx: TurnContext, named: list[Listed], text: str) -> list[str]:
    """Those whose names share most words with the text."""
    said = set(wording.of_product(text).words)
    closest = sorted(named, key=lambda one: -len(said.intersection(wording.of_product(one.product.label).words)))
    each_once = catalogue.each_family_once([one.product for one in closest])[:MOST_PRODUCTS]
    closest = [one for one in closest if one.product in each_once]
    lines = []
    for listed in closest:
        product = listed.product
        lines.append(products.line(ctx, listed))
        if product.description:
            lines.append(f"{product.sku} | {quoted(product.description[: results.LONGEST_DESCRIPTION])}")
    return lines + option_groups.lines_for(closest, ctx.business)


def of_sales(ctx: TurnContext, quote: Quote | None, orders: list[Order], priced: list[Estimate]) -> list[str]:
    """`orders` are newest first."""
    lines = [quoted(results.estimate(ctx, estimate)) for estimate in priced]
    if priced:
        lines.append("Items with no quote_ref or order_ref were only priced.")
    if quote:
        lines += [f"Quote {quote.ref} is open: they have not confirmed it.", quoted(results.quote(ctx.business, quote))]
    else:
        lines.append("They have no open quote.")
    for order in orders[:MOST_ORDERS]:
        lines += [quoted(results.order_as_it_is(ctx.business, order)), _last_change(ctx.business, order)]
    return lines if orders else [*lines, "This shop's records have no order of theirs."]


def of_account(business: Business, account: Account, latest: list[Payment]) -> list[str]:
    balance = results.amount(business, abs(account.balance), account.currency)
    lines = [f"They have {balance} in their favour." if account.balance < 0 else f"They owe {balance} in all."]
    if account.refunds_in_doubt().exists():
        lines = ["Their balance is not known until staff have checked a refund."]
    for payment in latest:
        what = "We received" if payment.amount > 0 else "We gave back"
        of = f"for order {payment.order_id}" if payment.order_id else "on account"
        if payment.charge:
            of = f"for {quoted(payment.charge.reference)}"
        lines.append(
            f"{what} {payment.shown(business)} {of} on {payment.created_at.astimezone(business.zone):%Y-%m-%d}."
        )
    return lines if latest else [*lines, "No payment or refund of theirs is recorded."]


def _last_change(business: Business, order: Order) -> str:
    """It tells "I have changed it" from an order that only happens to look so."""
    change = order.changes.exclude(kind__in=OrderChange.LEAVE_THE_CONTENTS).last() if order.version > 1 else None
    if change is None:
        return f"Order {order.ref} has not been changed since it was placed."
    when = change.created_at.astimezone(business.zone)
    return f"Order {order.ref} was last changed on {when:%Y-%m-%d at %H:%M}. Before, it was {quoted(change.before)}"
