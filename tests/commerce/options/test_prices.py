"""What picks and offers make of a line's price. No database."""

from decimal import Decimal

import pytest

from commerce import pricing
from commerce.pricing import Item, PriceList
from commerce.pricing.offers import Kind, Offer
from commerce.pricing.picks import Pick, line_key


def group(pricing, *prices, free=0, pk=1):
    """A price may be a pair, with how many of it."""
    pairs = [price if isinstance(price, tuple) else (price, 1) for price in prices]
    terms = {"option_id": 1, "group_id": pk, "group": "G", "pricing": pricing, "free": free}
    return [Pick(code=str(price), name="O", price=price, quantity=count, **terms) for price, count in pairs]


def item(sku, quantity, price, picked=(), by_volume=()):
    return Item(sku, quantity, PriceList(usual=price, by_volume=by_volume), "Pizzas", picked=picked)


def total(*items, offers=()):
    return pricing.price(items, currency="ARS", offers=offers).total


@pytest.mark.parametrize(
    ("picked", "each"),
    [
        (group("add", 1200, 2800), 14000),
        (group("add", (500, 3)), 11500),
        (group("add", 900, (300, 2), 600, free=3), 10900),
        (group("add", 900, free=2), 10000),
        (group("dearest", 12000, 17000), 17000),
        (group("dearest", 8000), 8000),
        (group("average", 12000, 17000), 14500),
        (group("average", (10000, 2), 11000), Decimal("10333.33")),
        (group("dearest", 12000, 17000) + group("add", 1200, pk=2), 18200),
        (group("dearest", 12000) + group("average", 2000, 3000, pk=2), 14500),
    ],
)
def test_a_group_adds_to_the_price_or_replaces_it(picked, each):
    assert total(item("P", 3, 10000, picked)) == 3 * each


def test_the_lines_of_one_product_count_together_for_a_volume_price():
    tiers = ((4, Decimal(900)),)
    assert total(item("P", 2, 1000, by_volume=tiers), item("p", 2, 1000, group("add", 50), tiers)) == 4 * 900 + 100


@pytest.mark.parametrize(
    ("terms", "saved"),
    [
        ({"kind": Kind.PERCENT, "percent": Decimal(10)}, 2400),
        ({"kind": Kind.MULTIBUY, "buy": 2, "pay": 1}, 10000),
        ({"kind": Kind.MULTIBUY, "buy": 2, "price": Decimal(17000)}, 3000),
        ({"kind": Kind.BUNDLE, "price": Decimal(17000)}, 3000),
    ],
)
def test_only_a_percentage_takes_anything_off_the_extras(terms, saved):
    offer = Offer(id=1, name="Oferta", skus={"P": 2}, **terms)
    two_lines = item("P", 1, 10000, group("add", 3000)), item("P", 1, 10000, group("add", 1000))
    assert total(*two_lines, offers=[offer]) == 24000 - saved


@pytest.mark.parametrize(
    ("meat", "chicken", "expected"), [(14, 0, 23300), (7, 5, 19500), (11, 0, 20900), (13, 12, 40900)]
)
def test_any_twelve_for_a_price(meat, chicken, expected):
    dozen = Offer(id=1, name="Docena", kind=Kind.MULTIBUY, section="pizzas", buy=12, price=Decimal(19500))
    items = [item(sku, count, 1900) for sku, count in (("CAR", meat), ("POL", chicken)) if count]
    assert total(*items, offers=[dozen]) == expected


def test_a_price_for_twelve_that_is_dearer_is_not_applied():
    dozen = Offer(id=1, name="Docena", kind=Kind.MULTIBUY, section="Pizzas", buy=12, price=Decimal(30000))
    assert total(item("CAR", 12, 1900), offers=[dozen]) == 22800


def test_a_line_is_known_by_its_sku_options_and_note_however_they_are_written():
    key = line_key("muz", (("Huevo", 1), ("ajo", 1), ("huevo", 1)), " Bien  cocida")
    assert key == line_key("MUZ", (("ajo", 1), ("huevo", 2)), "bien cocida")
    others = [
        line_key("MUZ", (("ajo", 1), ("huevo", 1)), "bien cocida"),
        line_key("MUZ", (("ajo", 1), ("huevo", 2)), ""),
    ]
    assert key not in others
    assert line_key(" muz", (), " ") == "MUZ"
