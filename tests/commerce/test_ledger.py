from decimal import Decimal

from hypothesis import given
from hypothesis import strategies as st

from commerce.payments.ledger import Debt, cover

AMOUNT = st.integers(0, 500).map(Decimal)
SIGNED = st.integers(-500, 500).map(Decimal)


def test_an_orders_own_payment_goes_to_it_and_the_rest_to_the_oldest_debt():
    debts = [Debt(Decimal(100), Decimal(0)), Debt(Decimal(100), Decimal(0)), Debt(Decimal(100), Decimal(130))]
    coverage = cover(debts, opening=Decimal(50), on_account=Decimal(140))
    assert (coverage.opening_left, coverage.paid, coverage.balance) == (0, [100, 20, 100], 80)


@given(st.lists(st.builds(Debt, AMOUNT, AMOUNT), max_size=6), SIGNED, SIGNED)
def test_a_client_either_owes_exactly_what_is_unpaid_or_has_credit_and_nothing_unpaid(debts, opening, on_account):
    coverage = cover(debts, opening=opening, on_account=on_account)
    left = [debt.total - paid for debt, paid in zip(debts, coverage.paid, strict=True)]
    assert all(0 <= part <= debt.total for part, debt in zip(left, debts, strict=True))
    assert sum(left) + coverage.opening_left == max(0, coverage.balance)
