import itertools
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from commerce import pricing, quantities
from commerce.catalogue import product_prices
from commerce.models import Price
from commerce.pricing import DeliveryTerms, Item
from commerce.pricing.offers import Kind, Offer
from conversations import money

SKUS = "ABCD"
MONEY = st.decimals("0.01", "99999", places=2)
QUANTITY = st.integers(1, 40) | st.decimals("0.001", "9", places=3).map(quantities.exact) | st.just(1_000_000)
TIERS = st.dictionaries(st.tuples(st.sampled_from([None, 1, 2]), st.integers(1, 50)), MONEY)


def special_prices(rules):
    return [Price(category_id=who, from_quantity=start, amount=amount) for (who, start), amount in rules.items()]


def item(sku, quantity, price):
    return Item(sku, quantity, pricing.PriceList(usual=price))


def percent(value, skus="", **more):
    return {"kind": Kind.PERCENT, "percent": Decimal(value), "skus": dict.fromkeys(skus, 1), **more}


def multibuy(buy, pay, skus):
    return {"kind": Kind.MULTIBUY, "buy": buy, "pay": pay, "skus": dict.fromkeys(skus, 1)}


def bundle(price, **skus):
    return {"kind": Kind.BUNDLE, "price": Decimal(price), "skus": skus}


def numbered(offers):
    return [Offer(number, f"offer {number}", **values) for number, values in enumerate(offers)]


SOME_SKUS = st.sets(st.sampled_from(SKUS), min_size=1).map(sorted)
PERCENTS = st.builds(
    percent, st.integers(1, 100), SOME_SKUS, from_quantity=st.integers(0, 8), whole_order=st.booleans()
)
MULTIBUYS = st.builds(lambda pay, free, skus: multibuy(pay + free, pay, skus), *[st.integers(1, 3)] * 2, SOME_SKUS)
BUNDLES = st.builds(
    lambda price, skus: bundle(price, **skus),
    MONEY,
    st.dictionaries(st.sampled_from(SKUS), st.integers(1, 3), min_size=1),
)
PRICE_LISTS = st.builds(
    product_prices.price_list, MONEY, TIERS.map(special_prices), category_id=st.sampled_from([None, 1])
)
BASKETS = st.lists(
    st.builds(Item, st.sampled_from(SKUS), QUANTITY, PRICE_LISTS),
    min_size=1,
    unique_by=lambda item: item.sku,
)
TERMS = st.fixed_dictionaries(
    {
        "currency": st.sampled_from(["ARS", "CLP"]),
        "offers": st.lists(PERCENTS | MULTIBUYS | BUNDLES, max_size=6).map(numbered),
        "payment_percent": st.decimals(-100, 100, places=2),
        "delivery": st.builds(DeliveryTerms, MONEY, st.none() | MONEY, st.none() | MONEY),
    }
)


def saved(priced):
    return sum(saving.amount for saving in priced.savings)


@given(BASKETS, TERMS, st.randoms())
def test_the_order_of_lines_and_offers_does_not_matter(items, terms, dice):
    priced = pricing.price(items, **terms)
    shuffled = terms | {"offers": dice.sample(terms["offers"], len(terms["offers"]))}
    again = pricing.price(dice.sample(items, len(items)), **shuffled)
    assert (again.total, again.savings) == (priced.total, priced.savings)


@given(BASKETS, TERMS)
def test_the_parts_are_in_the_currencys_decimals_add_up_and_are_never_negative(items, terms):
    priced = pricing.price(items, **terms)
    lines = [line.total for line in priced.lines]
    assert priced.total == sum(lines) - saved(priced) + priced.payment_adjustment + priced.delivery_price
    parts = [*lines, *(saving.amount for saving in priced.savings), priced.delivery_price, priced.total]
    assert all(part >= 0 and part == money.rounded(part, terms["currency"]) for part in parts)
    assert priced.total >= priced.delivery_price


@given(BASKETS, TERMS)
def test_competing_offers_save_at_least_what_any_one_would_alone(items, terms):
    together = saved(pricing.price(items, **terms))
    slack = len(terms["offers"])  # each saving is rounded, in pesos at worst
    for offer in terms["offers"]:
        assert together + slack >= saved(pricing.price(items, **terms | {"offers": [offer]}))


@given(st.integers(1, 14), st.lists(st.tuples(st.integers(1, 4), st.integers(1, 3)), max_size=3), st.integers(0, 60))
def test_the_best_mix_of_offers_on_one_product_is_found(quantity, deals, off):
    offers = [multibuy(pay + free, pay, "A") for pay, free in deals] + [percent(off, "A")]
    best = 0
    for times in itertools.product(range(8), repeat=len(deals)):
        left = quantity - sum(count * (pay + free) for count, (pay, free) in zip(times, deals, strict=True))
        if left >= 0:
            free_units = sum(count * free for count, (_pay, free) in zip(times, deals, strict=True))
            best = max(best, free_units * 100 + left * off)
    assert saved(pricing.price([item("A", quantity, 100)], currency="ARS", offers=numbered(offers))) == best


@pytest.mark.parametrize(
    ("basket", "offers", "savings"),
    [
        ({"A": 3}, [multibuy(2, 1, "A")], [1000]),
        ({"A": 2, "B": 1}, [multibuy(3, 2, "AB")], [400]),  # the cheapest is the free one
        ({"A": Decimal("2.5")}, [multibuy(2, 1, "A")], [1000]),
        ({"A": 3}, [multibuy(2, 1, "A"), percent(10, "A")], [1000, 100]),  # only the odd one gets the percentage
        ({"A": 2}, [multibuy(2, 1, "A"), percent(60, "A")], [1200]),
        ({"A": 1, "B": 1}, [percent(10, whole_order=True), percent(25, "B")], [100, 100]),
        ({"A": 2, "B": 1}, [percent(10, "AB", from_quantity=3)], [240]),
        ({"A": 2}, [percent(10, "AB", from_quantity=3)], []),
        ({"A": 3, "B": 5}, [bundle(1500, A=1, B=2)], [600]),
        ({"A": 1, "B": 1}, [bundle(1500, A=1, B=2)], []),
        ({"A": 1, "B": 2}, [bundle(2000, A=1, B=2)], []),  # it would cost more
        ({"A": 2, "B": 2}, [bundle(1100, A=1, B=1), multibuy(2, 1, "A"), multibuy(2, 1, "B")], [1000, 400]),
    ],
)
def test_what_offers_save(basket, offers, savings):
    items = [item(sku, quantity, {"A": 1000, "B": 400}[sku]) for sku, quantity in basket.items()]
    assert [
        saving.amount for saving in pricing.price(items, currency="ARS", offers=numbered(offers)).savings
    ] == savings


def test_a_payment_discount_is_on_the_goods_after_offers_and_so_is_free_delivery():
    priced = pricing.price(
        [item("A", 3, 1000)],
        currency="ARS",
        offers=numbered([multibuy(3, 2, "A")]),
        payment_percent=Decimal(-10),
        delivery=DeliveryTerms(Decimal(500), free_from=Decimal(2500), minimum=Decimal(2100)),
    )
    assert (priced.payment_adjustment, priced.total) == (-200, 2300)
    assert (priced.shortfall, priced.short_of_free_delivery) == (100, 500)


@pytest.mark.parametrize(("currency", "total"), [("ARS", "3329.67"), ("CLP", "3330")])
def test_a_line_is_rounded_in_the_currencys_decimals(currency, total):
    assert pricing.price([item("A", Decimal("0.333"), 9999)], currency=currency).total == Decimal(total)


@given(MONEY, TIERS, QUANTITY, QUANTITY)
def test_buying_more_never_raises_the_unit_price(base, rules, one, other):
    fewer, more = (
        product_prices.price_list(base, special_prices(rules), category_id=1).at(count)
        for count in sorted([one, other])
    )
    assert more <= fewer <= rules.get((1, 1), base)


@given(MONEY, TIERS, QUANTITY)
def test_a_price_is_always_one_that_this_client_has_reached(base, rules, quantity):
    price = product_prices.price_list(base, special_prices(rules), category_id=1).at(quantity)
    reached = [amount for (who, start), amount in rules.items() if who != 2 and start <= quantity]
    assert price in [rules.get((1, 1), base), *reached]


@pytest.mark.parametrize(
    ("unit", "measure"),
    [
        ("Kg.", "kg"),
        ("KILOS", "kg"),
        ("x kilo", "kg"),
        ("Lts", "l"),
        ("metro lineal", "m"),
        ("bolsa 25 kg", ""),
        ("ml", ""),
    ],
)
def test_a_measure_is_known_however_it_is_spelled(unit, measure):
    assert quantities.measure_of(unit) == measure
