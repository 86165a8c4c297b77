"""Paying only a first part of an order, where the business allows it."""

import pytest

from commerce.models import Payment, Shop
from commerce.payments import settlement
from tests.buyers import items
from tests.customers import work


@pytest.fixture
def order(buyer, gateway):
    """Of 29.000, in a business that takes a fifth."""
    Shop.objects.update(provider=gateway.name, least_deposit=20)
    return buyer.order({"FERNET": 2})


def open_amounts():
    return list(Payment.objects.filter(status="pending").values_list("amount", flat=True))


def test_a_deposit_is_asked_for_and_then_the_rest(buyer, order, gateway):
    buyer.call("create_payment_link", order_ref=order.ref, deposit=6000)
    assert ("anticipo de $ 6.000, y quedan $ 23.000" in buyer.texts[-1], gateway.amount) == (True, 6000)
    gateway.pay()
    settlement.refresh(Payment.objects.get())
    work()
    assert "Quedan $ 23.000" in buyer.texts[-1]
    assert "nothing is paid yet" in str(buyer.refused("create_payment_link", order_ref=order.ref, deposit=6000))
    buyer.call("create_payment_link", order_ref=order.ref)
    assert open_amounts() == [23000]


def test_a_deposits_link_stays_while_it_is_enough_and_gives_way_to_one_for_the_whole(buyer, order):
    buyer.call("create_payment_link", order_ref=order.ref, deposit=9000)
    buyer.order({"FERNET": 3}, amends=order.ref)
    assert open_amounts() == [9000]
    buyer.order({"FERNET": 4}, amends=order.ref)
    assert open_amounts() == []
    for deposit in (20000, None):
        buyer.call("create_payment_link", order_ref=order.ref, deposit=deposit)
    assert open_amounts() == [58000]


@pytest.mark.parametrize("deposit", [5000, 30000])
def test_too_little_or_too_much_is_refused_and_the_least_may_be_said(buyer, order, deposit):
    result = buyer.call("create_payment_link", "El mínimo es $ 5.800.", order_ref=order.ref, deposit=deposit)
    assert (result["least"], buyer.texts[-1], open_amounts()) == ("$ 5.800", "El mínimo es $ 5.800.", [])


def test_a_deposit_in_the_summary_is_what_the_pay_button_asks_for(buyer, order):
    assert buyer.refused("quote_order", items=items({"FERNET": 1}), delivery="retiro", deposit=100)["least"]
    summary = buyer.quote({"FERNET": 1}, deposit=3000)
    assert "Anticipo: $ 3.000 ahora, y $ 11.500 después" in summary.text
    buyer.tap(summary)
    buyer.tap(buyer.received[-1])
    assert open_amounts() == [3000]
    latest = buyer.conversation.orders.first()
    buyer.call("create_payment_link", order_ref=latest.ref, deposit=14500)
    assert open_amounts() == [14500]
    assert buyer.order({"FERNET": 2}, amends=latest.ref).deposit is None


def test_by_default_there_are_no_deposits(buyer):
    order = buyer.order({"FERNET": 2})
    assert buyer.refused("create_payment_link", order_ref=order.ref, deposit=6000)["error_type"] == "bad_arguments"
