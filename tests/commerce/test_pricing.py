from hypothesis import given
from hypothesis import strategies as st

from commerce import pricing
from commerce.models import Price

MONEY = st.decimals("0.01", "99999", places=2)


@given(MONEY, st.dictionaries(st.tuples(st.sampled_from([None, 1, 2]), st.integers(1, 50)), MONEY), st.integers(1, 60))
def test_a_price_is_always_one_that_this_client_has_reached(base, rules, quantity):
    prices = [
        Price(category_id=category, from_quantity=start, amount=amount) for (category, start), amount in rules.items()
    ]
    price = pricing.unit_price(base, prices, category_id=1, quantity=quantity)
    reached = {key: amount for key, amount in rules.items() if key[0] != 2 and key[1] <= quantity}
    assert price in (reached.values() if reached else [base])
    assert price == pricing.unit_price(
        base, [p for p in prices[::-1] if p.category_id != 2], category_id=1, quantity=quantity
    )
    if any(category is None for category, _ in reached):
        assert price <= pricing.unit_price(base, prices, category_id=None, quantity=quantity)
