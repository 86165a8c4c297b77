"""What happens to orders, charges and payments. The client's conversation is locked when each is announced."""

from dataclasses import dataclass

from commerce.models import Charge, Order, Payment
from common.events import AppEvent


@dataclass(frozen=True)
class OrderPlaced(AppEvent):
    order: Order


@dataclass(frozen=True)
class OrderEntered(AppEvent):
    """By staff, for one that was agreed outside the chat. It follows OrderPlaced."""

    order: Order


@dataclass(frozen=True)
class OrderMoved(AppEvent):
    """Staff gave it a new status, which may be `cancelled`."""

    order: Order


@dataclass(frozen=True)
class OrderTracked(AppEvent):
    """Staff changed its carrier, or its tracking number or link."""

    order: Order


@dataclass(frozen=True)
class OrderCancelledByCustomer(AppEvent):
    order: Order


@dataclass(frozen=True)
class OrderAmended(AppEvent):
    """The customer confirmed a quote that changes it, added a note, or said how they will pay."""

    order: Order


@dataclass(frozen=True)
class OrderCorrected(AppEvent):
    """Staff changed its lines or terms, or money paid in another way changed its discount."""

    order: Order
    was_paying: bool  # the customer had been sent a link, or the bank details


@dataclass(frozen=True)
class OrderRepriced(AppEvent):
    """Money paid in another way has taken some of its payment method's discount, or no longer does."""

    order: Order
    before: Order  # a copy, with its earlier total
    was_paying: bool


@dataclass(frozen=True)
class OrderPaid(AppEvent):
    """Nothing is left to pay on it. A later correction may make it unpaid, and it is then announced again."""

    order: Order


@dataclass(frozen=True)
class ChargePaid(AppEvent):
    """As OrderPaid."""

    charge: Charge


@dataclass(frozen=True)
class PaymentReceived(AppEvent):
    """It may be for an order, for a charge or on account. Those are already up to date."""

    payment: Payment
    confirmed_by_staff: bool  # otherwise by the payment provider


@dataclass(frozen=True)
class PaymentUndone(AppEvent):
    payment: Payment


@dataclass(frozen=True)
class PaymentRefunded(AppEvent):
    """At the provider, in whole or in part. What it had paid, and its account, are already up to date."""

    refund: Payment  # with a negative amount
