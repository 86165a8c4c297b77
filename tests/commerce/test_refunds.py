from datetime import timedelta
from decimal import Decimal

import pytest
import time_machine
from django.utils import timezone

from commerce.models import Account, Order, Payment
from commerce.orders import lifecycle
from commerce.payments import by_staff, settlement
from tests.customers import later, work
from tests.fakes.claude import calls, says
from tests.fakes.payments import MercadoPago, Stripe

pytestmark = pytest.mark.usefixtures("shop", "link")
only_stripe = pytest.mark.parametrize("gateway", [Stripe], indirect=True)
only_mercadopago = pytest.mark.parametrize("gateway", [MercadoPago], indirect=True)


@pytest.fixture
def link(gateway, order, customer):
    customer.tap(customer.received[-1])


@pytest.fixture
def hear(gateway, client):
    def notify(event):
        gateway.notify(client, event=event)
        settlement.poll_pending()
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
    assert "$ 700" in alerts.requests[-1].json["message"]
    gateway.refund(Decimal("3003.50"))
    hear("refunded")
    assert (standing(), Order.objects.get().paid_at) == ((0, Decimal("3703.50")), None)
    assert [text.split(" de ")[0] for text in customer.texts[-2:]] == [
        "Se reintegraron $ 700",
        "Se reintegraron $ 3.003,50",
    ]


@pytest.fixture
def cancelled(gateway, hear, order):
    """It was paid by its link first."""
    gateway.pay()
    hear("completed")
    lifecycle.move(order, "cancelled")
    return order


def test_a_cancelled_orders_refund_leaves_no_credit_with_no_webhook(gateway, cancelled):
    gateway.refund(cancelled.total)
    with time_machine.travel(timezone.now() + timedelta(hours=25)):
        settlement.poll_pending()
    assert standing() == (0, 0)


def test_cash_given_back_on_one_order_does_not_swallow_the_providers_refund_of_another(
    gateway, hear, order, quote, customer, agent
):
    gateway.pay()
    hear("completed")
    customer.tap(quote())
    other = Order.objects.first()
    cash = by_staff.record(Account.objects.get(), other.total, debt=other, user=agent)
    for each in (order, other):
        lifecycle.move(each, "cancelled")
    by_staff.record(Account.objects.get(), -other.total, refund_of=cash, user=agent)
    gateway.refund(order.total)
    hear("refunded")
    assert (Account.objects.get().balance, Account.objects.get().refunds_in_doubt().exists()) == (0, False)


@pytest.mark.parametrize(("answer", "balance"), [("same", 0), ("both", Decimal("3703.50"))])
@pytest.mark.parametrize("tied", [True, False])
def test_staff_are_asked_whether_their_record_is_the_providers_refunds(
    gateway, hear, cancelled, agent, owner, customer, claude, tied, answer, balance
):
    account = Account.objects.get()
    by_hand = by_staff.record(account, -cancelled.total, refund_of=Payment.objects.get() if tied else None, user=agent)
    for amount in (700, Decimal("3003.50")):
        gateway.refund(amount)
        hear("refunded")
    assert "the same money" in owner.get(f"/admin/commerce/account/{account.pk}/change/").text
    assert "mismo dinero" in str(customer.conversation.tickets.get().notes.values_list("text"))
    claude.will(calls("get_balance"), says("Lo estamos revisando."))
    customer.ask("cuánto debo?")
    assert "owes" not in customer.result

    for _ in range(2):
        owner.post(f"/admin/sales/doubt/{by_hand.pk}/", {answer: ""})
    otherwise = {"both" if answer == "same" else "same": ""}
    assert "answered otherwise" in owner.post(f"/admin/sales/doubt/{by_hand.pk}/", otherwise, follow=True).text
    assert (Account.objects.get().balance, account.refunds_in_doubt().exists()) == (balance, False)


def test_a_refund_recorded_just_after_the_providers_is_doubted_too(gateway, hear, cancelled, staff):
    gateway.refund(700)
    hear("refunded")
    made = staff("post", "payments/", {"client": cancelled.conversation.client_id, "amount": "-700"}).json()
    assert (made["in_doubt"], staff("post", f"payments/{made['id']}/keep/").json()["in_doubt"]) == (True, False)


@only_stripe
@pytest.mark.parametrize(("outcome", "owed"), [("lost", Decimal("3703.50")), ("won", 0)])
@pytest.mark.parametrize("last_webhook", [True, False])
def test_a_dispute_counts_once_it_is_lost(gateway, hear, order, alerts, outcome, owed, last_webhook):
    gateway.pay()
    hear("completed")
    with later(days=60):
        gateway.dispute(order.total, "needs_response")
        hear("dispute.created")
        assert standing() == (order.total, 0)
    with later(days=62):
        gateway.dispute(order.total, outcome)
        settlement.poll_pending()
        for _ in range(2 * last_webhook):
            hear("dispute.closed")
        work()
    assert standing() == (order.total - owed, owed)
    assert ("disputa" in str([request.json["title"] for request in alerts.requests])) is bool(owed)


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
        settlement.poll_pending()
    assert standing() == (order.total, 0)
