"""From a quote, through the customer's yes, to a delivered order."""

from commerce.orders.lifecycle import (
    FLOW,
    NotAllowed,
    OutOfStock,
    cancel_for_customer,
    create,
    flag_refund,
    move,
    next_statuses,
)

__all__ = ["FLOW", "NotAllowed", "OutOfStock", "cancel_for_customer", "create", "flag_refund", "move", "next_statuses"]
