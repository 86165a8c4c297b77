from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from commerce.payments.ledger import Debt, Money, cover

PLACED = datetime(2027, 3, 5, tzinfo=UTC)
LATER = PLACED + timedelta(days=1)
AMOUNT = st.decimals(0, 500, places=2)
SIGNED = st.decimals(-500, 500, places=2)
METHOD = st.sampled_from(["", "cash", "card"])


def covering(debts, received, opening=0):
    return cover(debts, received, opening=Decimal(opening), currency="ARS")


def test_an_orders_own_payment_goes_to_it_and_the_rest_to_the_oldest_debt():
    debts = [Debt(ref, Decimal(100), PLACED) for ref in "123"]
    coverage = covering(debts, [Money(Decimal(130), LATER, debt="3"), Money(Decimal(140), LATER)], opening=50)
    paid = [one.paid for one in coverage.debts.values()]
    assert (coverage.opening_left, paid, coverage.balance) == (0, [100, 20, 100], 80)


@pytest.mark.parametrize(
    ("payments", "total", "balance"),
    [
        ([(950, "cash", LATER)], 950, 0),
        ([(950, "", LATER)], 950, 0),
        ([(950, "", PLACED - timedelta(days=1))], 1040, 90),
        ([(50, "card", LATER)], 950, 900),
        ([(550, "card", LATER)], 1000, 450),
        ([(550, "card", LATER), (450, "cash", LATER)], 1000, 0),
        ([(450, "cash", LATER), (550, "card", LATER)], 1000, 0),
        ([(2000, "card", LATER)], 1050, -950),
        ([(950, "cash", LATER), (100, "card", LATER)], 950, -100),
    ],
)
def test_goods_of_1000_at_ten_percent_off_for_cash_with_a_delivery_of_50(payments, total, balance):
    debt = Debt("1", Decimal(950), PLACED, "cash", discount=Decimal(100), delivery=Decimal(50))
    coverage = covering([debt], [Money(Decimal(amount), at, method=method) for amount, method, at in payments])
    assert (coverage.debts["1"].total, coverage.balance) == (total, balance)


@given(
    st.lists(st.tuples(AMOUNT, AMOUNT, AMOUNT), max_size=5),
    st.lists(st.tuples(SIGNED, st.integers(0, 5), METHOD), max_size=8),
    SIGNED,
)
def test_a_client_either_owes_exactly_what_is_unpaid_or_has_credit_and_nothing_unpaid(orders, payments, opening):
    debts = [
        Debt(str(ref), goods + delivery, PLACED, "cash", discount, delivery)
        for ref, (goods, discount, delivery) in enumerate(orders, start=1)
    ]
    received = [
        Money(amount, LATER, str(ref) if 0 < ref <= len(debts) else "", method) for amount, ref, method in payments
    ]
    coverage = covering(debts, received, opening)
    for one in coverage.debts.values():
        assert 0 <= one.paid <= one.total
        assert 0 <= one.discount_lost <= one.debt.discount
    left = sum(one.total - one.paid for one in coverage.debts.values())
    assert left + coverage.opening_left == max(0, coverage.balance)
