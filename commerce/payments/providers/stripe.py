"""Stripe Checkout Sessions."""

import contextlib
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import stripe
from django.conf import settings
from django.http import HttpRequest

from commerce.models import Payment
from commerce.payments.providers.base import TIMEOUT, Forged, Link, PaymentReport, failure
from common import credentials

ZERO_DECIMAL = {"BIF", "CLP", "DJF", "GNF", "JPY", "KMF", "KRW", "MGA", "PYG", "RWF", "VND", "VUV", "XAF", "XOF", "XPF"}
THREE_DECIMAL = {"BHD", "JOD", "KWD", "OMR", "TND"}
DECIDED = ("won", "lost", "prevented", "warning_closed")  # a dispute's statuses


class Stripe:
    def create_link(self, payment: Payment, title: str) -> Link:
        amount = int(payment.amount * _minor_units(payment.currency))
        with _errors():
            session = _client().v1.checkout.sessions.create(
                {
                    "mode": "payment",
                    "client_reference_id": str(payment.reference),
                    "success_url": f"{settings.PUBLIC_BASE_URL}/paid",
                    "line_items": [
                        {
                            "quantity": 1,
                            "price_data": {
                                "currency": payment.currency.lower(),
                                "unit_amount": amount,
                                "product_data": {"name": title},
                            },
                        }
                    ],
                },
                {"idempotency_key": str(payment.reference)},
            )
        return Link(session.id, session.url or "")

    def fetch(self, payment: Payment) -> PaymentReport:
        with _errors():
            sessions = _client().v1.checkout.sessions
            session = sessions.retrieve(payment.external_id, {"expand": ["payment_intent.latest_charge"]}).to_dict()
        # A voucher or a bank debit completes the session while it is still unpaid.
        if session.get("payment_status") != "paid":
            return PaymentReport(
                Payment.Status.EXPIRED if session.get("status") == "expired" else Payment.Status.PENDING
            )
        currency = (session.get("currency") or "").upper()
        amount = Decimal(session.get("amount_total") or 0) / _minor_units(currency)
        intent = _expanded(session.get("payment_intent"))
        charge = _expanded(intent.get("latest_charge"))
        disputes = _disputes_of(intent["id"]) if charge.get("disputed") else []
        lost = sum(dispute["amount"] for dispute in disputes if dispute["status"] == "lost")
        return PaymentReport(
            Payment.Status.PAID,
            reference=session.get("client_reference_id") or "",
            amount=amount,
            currency=currency,
            refunded=Decimal(charge.get("amount_refunded") or 0) / _minor_units(currency),
            charge_id=intent.get("id") or "",
            lost_in_disputes=Decimal(lost) / _minor_units(currency),
            is_in_dispute=any(dispute["status"] not in DECIDED for dispute in disputes),
        )

    def close(self, payment: Payment) -> None:
        with _errors():
            _client().v1.checkout.sessions.expire(payment.external_id)

    def check_credentials(self) -> None:
        with _errors():
            _client().v1.checkout.sessions.list({"limit": 1})

    def notified_id(self, request: HttpRequest) -> str:
        try:
            header = request.headers.get("Stripe-Signature", "")
            event = stripe.Webhook.construct_event(request.body, header, credentials.get("STRIPE_WEBHOOK_SECRET"))
        except (ValueError, stripe.SignatureVerificationError) as error:
            raise Forged from error
        subject = event.to_dict().get("data", {}).get("object", {})
        is_about_a_charge = subject.get("object") in ("charge", "refund", "dispute")
        return str(subject.get("payment_intent" if is_about_a_charge else "id") or "")


def _disputes_of(intent_id: str) -> list[dict[str, Any]]:
    with _errors():
        return [dispute.to_dict() for dispute in _client().v1.disputes.list({"payment_intent": intent_id}).data]


@contextlib.contextmanager
def _errors() -> Iterator[None]:
    try:
        yield
    except stripe.StripeError as error:
        raise failure(error.http_status, error.user_message or "") from error


def _expanded(value: Any) -> dict[str, Any]:
    """Stripe gives a related record as null, as its id, or whole."""
    return value if isinstance(value, dict) else {"id": value}


def _minor_units(currency: str) -> int:
    """Stripe counts in cents, or in whatever is the currency's smallest unit. This is how many make one."""
    if currency in ZERO_DECIMAL:
        return 1
    if currency in THREE_DECIMAL:
        return 1000
    return 100


def _client() -> stripe.StripeClient:
    return stripe.StripeClient(
        credentials.get("STRIPE_SECRET_KEY"),
        base_addresses={"api": settings.STRIPE_API_BASE_URL},
        http_client=stripe.RequestsClient(timeout=TIMEOUT),
        max_network_retries=1,
    )
