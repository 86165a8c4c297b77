"""What the model has been shown in this episode. Only ids and quantities are kept, so no price can go stale."""

from decimal import Decimal
from typing import Any, TypedDict

from commerce import quantities
from commerce.models import Order
from commerce.orders.estimates import Request
from commerce.orders.items import Wanted
from conversations.context import TurnContext
from conversations.memory import Memory

MOST_BASKETS = 4


class _Basket(TypedDict):
    items: list[list[Any]]  # each one's SKU, its quantity, the amount to spend or "", and then each of its options
    delivery: str
    payment: str


SEARCHED_PRODUCTS = Memory[int]("searched_products")  # that the model looked for
OFFERED_PRODUCTS = Memory[int]("offered_products")  # that were found for a message of the customer's
ORDERS = Memory[int]("orders")
CHARGES = Memory[int]("charges")
CANCELLED_ORDERS = Memory[int]("cancelled_orders")  # that were already cancelled when they were shown
_BASKETS = Memory[_Basket]("baskets")


def keep_order(ctx: TurnContext, order: Order) -> None:
    ORDERS.keep(ctx, [order.ref])
    if order.status == Order.Status.CANCELLED:
        CANCELLED_ORDERS.keep(ctx, [order.ref])


def keep_basket(ctx: TurnContext, request: Request) -> None:
    items = [[one.sku, str(one.quantity), str(one.amount or ""), *map(list, one.options)] for one in request.items]
    _BASKETS.keep(ctx, [_Basket(items=items, delivery=request.delivery, payment=request.payment)])


def baskets(ctx: TurnContext) -> list[Request]:
    """The latest that were priced."""
    return [
        Request(
            items=[_wanted(*item) for item in basket["items"]], delivery=basket["delivery"], payment=basket["payment"]
        )
        for basket in _BASKETS.recall(ctx)[: MOST_BASKETS + len(ctx.calls)]
    ]


def _wanted(sku: str, quantity: str, spend: str, *options: list[Any]) -> Wanted:
    asked = tuple((code, count) for code, count in options)
    return Wanted(sku, quantities.exact(Decimal(quantity)), Decimal(spend) if spend else None, options=asked)
