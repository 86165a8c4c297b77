"""From a quote, through the customer's yes, to a delivered order."""

from commerce.orders.errors import NotAllowed, OutOfStock
from commerce.orders.lifecycle import FLOW, cancel_for_customer, create, move, next_statuses
from commerce.payments.accounts import flag_refund
from common import old_names

__all__ = ["FLOW", "NotAllowed", "OutOfStock", "cancel_for_customer", "create", "flag_refund", "move", "next_statuses"]

old_names.keep_for(__name__)
