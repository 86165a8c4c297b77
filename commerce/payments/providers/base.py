"""What the product needs from a way of being paid."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Protocol

from django.http import HttpRequest

from commerce.models import Payment

TIMEOUT = 6


class ProviderError(Exception):
    pass


class Forged(Exception):
    pass


@dataclass(frozen=True)
class Link:
    external_id: str = ""
    url: str = ""


@dataclass(frozen=True)
class Report:
    """A payment as its provider has it now."""

    status: str  # pending, paid or expired
    reference: str = ""
    amount: Decimal | None = None
    currency: str = ""
    refunded: Decimal = Decimal(0)  # in all, so far
    charge_id: str = ""


class PaymentProvider(Protocol):
    def create_link(self, payment: Payment, title: str) -> Link:
        """The same link for the same payment, however often it is asked."""

    def fetch(self, payment: Payment) -> Report: ...

    def close(self, payment: Payment) -> None:
        """Stops its link from being paid. A provider refuses this for one that is paid or has ended."""

    def notified_id(self, request: HttpRequest) -> str:
        """The external id or the charge id that a webhook is about. Raises Forged."""


class Transfer:
    """No account and no link: the customer gets the bank details, and staff confirm the money."""

    def create_link(self, payment: Payment, title: str) -> Link:
        return Link()

    def fetch(self, payment: Payment) -> Report:
        return Report(Payment.Status.PENDING)

    def close(self, payment: Payment) -> None:
        """There is no link to close."""

    def notified_id(self, request: HttpRequest) -> str:
        raise Forged
