"""What the product needs from a way of being paid."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Protocol

from django.http import HttpRequest

from commerce.models import Payment

TIMEOUT = 6
LONGEST_REASON = 300
WORTH_RETRYING = (408, 409, 423, 429)  # a timeout, the same request under way, and too many requests


class ProviderError(Exception):
    """It did not answer, or was busy. Asking again may work."""


class Refused(ProviderError):
    """It answered no, as for a wrong key or an amount out of its limits. The message is its own reason."""


def failure(status: int | None, reason: str) -> ProviderError:
    """The error for an answer with that HTTP status, or for no answer."""
    if status and 400 <= status < 500 and status not in WORTH_RETRYING:
        return Refused(f"HTTP {status}: {reason[:LONGEST_REASON]}")
    return ProviderError(f"HTTP {status}" if status else "no answer")


class Forged(Exception):
    pass


@dataclass(frozen=True)
class Link:
    external_id: str = ""
    url: str = ""


@dataclass(frozen=True)
class PaymentReport:
    """A payment as its provider has it now."""

    status: str  # pending, paid or expired
    reference: str = ""
    amount: Decimal | None = None
    currency: str = ""
    refunded: Decimal = Decimal(0)  # in all, so far
    charge_id: str = ""
    lost_in_disputes: Decimal = Decimal(0)  # in all, so far
    is_in_dispute: bool = False  # one has not been decided yet


class PaymentProvider(Protocol):
    def create_link(self, payment: Payment, title: str) -> Link:
        """The same link for the same payment, however often it is asked."""

    def fetch(self, payment: Payment) -> PaymentReport: ...

    def close(self, payment: Payment) -> None:
        """Stops its link from being paid. A provider refuses this for one that is paid or has ended."""

    def check_credentials(self) -> None:
        """Makes a call that changes nothing."""

    def notified_id(self, request: HttpRequest) -> str:
        """The external id or the charge id that a webhook is about. Raises Forged."""


class Transfer:
    """No account and no link: the customer gets the bank details, and staff confirm the money."""

    def create_link(self, payment: Payment, title: str) -> Link:
        return Link()

    def fetch(self, payment: Payment) -> PaymentReport:
        return PaymentReport(Payment.Status.PENDING)

    def close(self, payment: Payment) -> None:
        """There is no link to close."""

    def check_credentials(self) -> None:
        """It has none."""

    def notified_id(self, request: HttpRequest) -> str:
        raise Forged
