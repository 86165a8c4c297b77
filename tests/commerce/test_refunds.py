from datetime import timedelta
from decimal import Decimal

import pytest
import time_machine
from django.utils import timezone

from commerce import orders, payments
from commerce.models import Account, Order
from commerce.payments import by_staff
from tests.customers import work
from tests.fakes.payments import MercadoPago

pytestmark = pytest.mark.usefixtures("shop", "link")
only_mercadopago = pytest.mark.parametrize("gateway", [MercadoPago], indirect=True)


@pytest.fixture
def link(gateway, order, customer):
    customer.tap(customer.received[-1])


@pytest.fixture
def hear(gateway, client):
    def notify(event):
        gateway.notify(client, event=event)
        payments.poll_pending()
        work()

    return notify


def standing():
    return Order.objects.get().amount_paid, Account.objects.get().balance


def test_each_refund_counts_once_and_both_sides_are_told(gateway, hear, customer, alerts):
    gateway.pay()
    hear("completed")
    gateway.refund(700)
    hear("refunded")
    hear("refunded")
    assert standing() == (Decimal("3003.50"), 700)
    assert "$ 700,00" in alerts.requests[-1].json["message"]
    gateway.refund(Decimal("3003.50"))
    hear("refunded")
    assert (standing(), Order.objects.get().paid_at) == ((0, Decimal("3703.50")), None)
    assert [text.split(" de ")[0] for text in customer.texts[-2:]] == [
        "Se reintegraron $ 700,00",
        "Se reintegraron $ 3.003,50",
    ]


@pytest.mark.parametrize("recorded_by_hand", [False, True])
def test_a_cancelled_orders_refund_leaves_no_credit_with_no_webhook(gateway, hear, order, agent, recorded_by_hand):
    gateway.pay()
    hear("completed")
    orders.move(order, "cancelled")
    gateway.refund(order.total)
    if recorded_by_hand:
        by_staff.record(Account.objects.get(), -order.total, user=agent)
    with time_machine.travel(timezone.now() + timedelta(hours=25)):
        payments.poll_pending()
    assert standing() == (0, 0)


def test_one_that_was_refunded_before_we_heard_of_it_is_not_thanked(gateway, hear, order, customer):
    gateway.pay()
    gateway.refund(order.total)
    hear("completed")
    assert (standing(), "Recibimos" in str(customer.texts)) == ((0, order.total), False)


@only_mercadopago
def test_interest_on_instalments_and_a_missing_currency_are_no_mismatch(gateway, hear, order):
    gateway.pay()
    gateway.latest["total_paid_amount"] = "4200.00"
    del gateway.latest["currency"]
    hear("processed")
    assert standing() == (order.total, 0)


@only_mercadopago
def test_a_second_card_after_a_failed_one_is_found_with_no_webhook(gateway, hear, order):
    gateway.latest["status"] = "failed"
    hear("failed")
    gateway.pay()
    with time_machine.travel(timezone.now() + timedelta(minutes=2)):
        payments.poll_pending()
    assert standing() == (order.total, 0)
