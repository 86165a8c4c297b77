"""Mercado Pago Checkout Pro, on its Orders API."""

import contextlib
from collections.abc import Callable
from decimal import Decimal
from typing import Any

import mercadopago
from django.conf import settings
from django.http import HttpRequest
from mercadopago.config import RequestOptions
from mercadopago.errors.exceptions import MPServerError
from mercadopago.http import HttpClient
from mercadopago.webhook import InvalidWebhookSignatureError, WebhookSignatureValidator
from requests import RequestException

from commerce.models import Payment
from commerce.payments.providers.base import TIMEOUT, Forged, Link, PaymentReport, ProviderError, Refused, failure
from common import credentials
from conversations.money import rounded

API = "https://api.mercadopago.com"
ALL_RETURNED = ("refunded", "charged_back")


class _Http(HttpClient):  # type: ignore[misc]
    """The SDK's own address is fixed."""

    def request(self, method: str, url: str, *args: Any, **kwargs: Any) -> Any:
        return super().request(method, url.replace(API, settings.MERCADOPAGO_API_BASE_URL), *args, **kwargs)


class MercadoPago:
    def create_link(self, payment: Payment, title: str) -> Link:
        amount = str(rounded(payment.amount, payment.currency))
        body = {
            "type": "online",
            "processing_mode": "manual",
            "external_reference": str(payment.reference),
            "total_amount": amount,
            "expiration_time": "P1D",  # or it could be paid for ever
            "items": [{"title": title, "quantity": 1, "unit_price": amount}],
            "config": {"online": {"success_url": f"{settings.PUBLIC_BASE_URL}/paid"}},
        }
        options = _options(custom_headers={"x-idempotency-key": str(payment.reference)})
        made = _answer(lambda: _orders().create(body, options))
        # The request cannot name a currency: an order is always in that of the seller's account.
        if (currency := made.get("currency")) and currency != payment.currency:
            raise Refused(f"The account charges in {currency}, and this is in {payment.currency}.")
        return Link(str(made["id"]), made["checkout_url"])

    def fetch(self, payment: Payment) -> PaymentReport:
        found = _answer(lambda: _orders().get(payment.external_id, _options()))
        status, detail = found.get("status"), found.get("status_detail")
        if status in ("canceled", "expired"):  # and not `failed`: after a mistyped card the buyer may try again
            return PaymentReport(Payment.Status.EXPIRED)
        # Not `total_paid_amount`, which has the interest on instalments.
        amount = Decimal(str(found.get("total_amount") or 0))
        if status in ALL_RETURNED or (status == "processed" and detail in ALL_RETURNED):
            refunded = amount
        elif status == "processed" and detail in ("accredited", "partially_refunded"):
            refunded = _refunded(found)
        else:
            return PaymentReport(Payment.Status.PENDING)
        currency = found.get("currency") or payment.currency  # it is not always given
        return PaymentReport(Payment.Status.PAID, found.get("external_reference") or "", amount, currency, refunded)

    def close(self, payment: Payment) -> None:
        _answer(lambda: _orders().cancel(payment.external_id, _options()))

    def check_credentials(self) -> None:
        _answer(lambda: _sdk().user().get(_options()))

    def notified_id(self, request: HttpRequest) -> str:
        """The body is not signed, so only the id in the query string is used. A replay just causes a re-fetch."""
        given = request.GET.get("data.id", "")
        signature, request_id = request.headers.get("X-Signature"), request.headers.get("X-Request-Id")
        for signed in (given, given.lower()):  # its own SDKs disagree on the case
            with contextlib.suppress(InvalidWebhookSignatureError, TypeError):
                WebhookSignatureValidator.validate(
                    signature, request_id, signed, credentials.get("MERCADOPAGO_WEBHOOK_SECRET")
                )
                return given
        raise Forged


def _refunded(order: dict[str, Any]) -> Decimal:
    refunds = (order.get("transactions") or {}).get("refunds") or []
    return sum((Decimal(str(one["amount"])) for one in refunds if one.get("status") == "processed"), Decimal(0))


def _sdk() -> Any:
    return mercadopago.SDK(credentials.get("MERCADOPAGO_ACCESS_TOKEN"), http_client=_Http())


def _orders() -> Any:
    return _sdk().order()


def _options(**more: Any) -> Any:
    return RequestOptions(connection_timeout=float(TIMEOUT), max_retries=1, **more)


def _answer(call: Callable[[], Any]) -> dict[str, Any]:
    try:
        answer = call()
    except (MPServerError, RequestException) as error:
        raise ProviderError(type(error).__name__) from error
    if answer["status"] not in (200, 201):  # the SDK does not raise for these
        raise failure(answer["status"], _reason(answer["response"] or {}))
    return dict(answer["response"])


def _reason(body: dict[str, Any]) -> str:
    """The Orders API lists its errors, and the others give one message."""
    return "; ".join(str(error.get("message") or error.get("code")) for error in body.get("errors") or [body])
