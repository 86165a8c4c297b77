"""What happens to orders. The order's conversation is locked when each is announced."""

from dataclasses import dataclass

from commerce.models import Order
from common.events import Event


@dataclass(frozen=True)
class OrderPlaced(Event):
    order: Order


@dataclass(frozen=True)
class OrderMoved(Event):
    """Staff gave it a new status, which may be `cancelled`."""

    order: Order


@dataclass(frozen=True)
class OrderCancelledByCustomer(Event):
    order: Order


@dataclass(frozen=True)
class OrderPaid(Event):
    order: Order
    confirmed_by_staff: bool  # otherwise by the payment provider
