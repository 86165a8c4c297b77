"""Staff's corrections are priced from scratch, on the terms of the moment when the order was agreed."""

import uuid
from datetime import date
from decimal import Decimal

import pytest

from commerce.models import DeliveryOption, Order, PaymentMethod, Price, Product, Promotion, Quote
from commerce.orders import lifecycle
from conversations.models import Client
from tests.buyers import items, stock
from tests.customers import later

pytestmark = pytest.mark.usefixtures("deli")
ZONE_1 = {"delivery": "zona1", "address": "Medrano 820"}


@pytest.fixture
def correct(staff):
    """Call it to correct the latest order. It gives the new total."""

    def patch(wanted=None, **terms):
        body = {"items": items(wanted), **terms} if wanted else terms
        response = staff("patch", f"orders/{Order.objects.first().ref}/", body)
        assert response.status_code == 200, response.text
        return Decimal(response.json()["total"])

    return patch


def offer(on=None, **fields):
    made = Promotion.objects.create(name="Oferta", whole_order=on is None, **fields)
    for sku, quantity in (on or {}).items():
        made.items.create(product=Product.objects.get(sku=sku), quantity=quantity)
    return made


def price_from(sku, quantity, amount):
    Price.objects.create(product=Product.objects.get(sku=sku), from_quantity=quantity, amount=amount)


def test_an_offer_that_began_later_is_only_for_the_added_line_which_keeps_it(buyer, correct):
    Product.objects.filter(sku="FERNET").update(price=10000)
    buyer.order({"FERNET": 10})
    later_offer = offer(percent=20)
    assert correct({"FERNET": 10, "RUBIA": 1}) == 101200
    later_offer.delete()
    assert correct({"FERNET": 10, "RUBIA": 2}) == 102400
    assert correct({"FERNET": 10}) == 100000


def test_a_later_bundle_takes_no_agreed_line_and_added_lines_count_together(buyer, correct):
    buyer.order({"VINO-1": 1})
    offer({"VINO-1": 1, "RUBIA": 1}, kind="bundle", price=100)
    assert correct({"VINO-1": 1, "RUBIA": 12}) == 4900 + 18000
    assert correct({"VINO-1": 1, "RUBIA": 12, "NEGRA": 12}) == 4900 + 32640


@pytest.mark.parametrize(("weight", "total"), [(0.98, 7840), (0.9, 7200), (0.89, 8900), (1.05, 8400)])
@pytest.mark.parametrize("by", ["an offer", "a volume price"])
def test_a_weight_within_a_tenth_keeps_what_the_asked_quantity_had(buyer, correct, by, weight, total):
    Product.objects.filter(sku="MORTADELA").update(price=10000)
    if by == "an offer":
        offer({"MORTADELA": 1}, percent=20, from_quantity=1)
    else:
        price_from("MORTADELA", 1, 8000)
    buyer.order({"MORTADELA": 1})
    assert correct({"MORTADELA": weight}) == total


@pytest.mark.parametrize(
    ("deal", "total"), [({"kind": "multibuy", "buy": 2, "pay": 1}, 8722), ({"kind": "bundle", "price": 15000}, 15000)]
)
def test_a_light_weight_keeps_a_multibuy_and_a_bundle(buyer, correct, deal, total):
    offer({"MORTADELA": 2}, **deal)
    buyer.order({"MORTADELA": 2})
    assert correct({"MORTADELA": 1.96}) == total


@pytest.mark.parametrize(("weight", "charge"), [(3.7, 0), (3.6, 3500)])
def test_a_weight_within_a_tenth_keeps_free_delivery(buyer, correct, weight, charge):
    buyer.order({"JAMON": 4.1}, **ZONE_1)
    correct({"JAMON": weight})
    assert Order.objects.get().delivery_price == charge


def test_a_heavier_weight_that_reaches_an_offer_does_not_lose_free_delivery(buyer, correct):
    offer({"JAMON": 1}, percent=20, from_quantity=Decimal("4.2"))
    buyer.order({"JAMON": 4.1}, **ZONE_1)
    assert correct({"JAMON": 4.25}) == 50320


@pytest.mark.parametrize(("weights", "asked"), [([1.18], 1), ([9.8, 0.98], 1), ([2, 1.96], 2)])
def test_both_quantities_are_kept_and_a_repeat_has_the_asked_one(buyer, correct, staff, owner, weights, asked):
    order = buyer.order({"MORTADELA": 1})
    for weight in weights:
        correct({"MORTADELA": weight})
    [line] = staff("get", f"orders/{order.ref}/").json()["lines"]
    assert (line["quantity"], line["asked"]) == (weights[-1], asked)
    assert f"asked for {asked} kg" in owner.get(f"/admin/commerce/order/{order.ref}/change/").text
    assert buyer.call("repeat_order")["items"][0]["quantity"] == asked


def test_another_quantity_gets_its_volume_price_as_it_was_when_they_ordered(buyer, correct):
    price_from("VINO-1", 10, 4000)
    buyer.order({"VINO-1": 2})
    Price.objects.update(amount=4700)
    assert [correct({"VINO-1": count}) for count in (12, 10, 1)] == [48000, 40000, 4900]


@pytest.mark.parametrize(
    "mistake",
    [
        {"items": items({"FERNET": 20, "PAN": 2})},
        {"items": items({"FERNET": 2})},
        {"items": [{"sku": "FERNET", "quantity": 2}, {"sku": "PAN", "quantity": 2, "unit_price": "1"}]},
        {"delivery": "retiro"},
        {"delivery_fee": "0"},
        {"payment": ""},
    ],
)
def test_a_mistake_that_is_put_right_leaves_no_trace(buyer, correct, mistake):
    agreed = buyer.order({"FERNET": 2, "PAN": 2}, payment="efectivo", **ZONE_1).total
    Product.objects.update(price=99999)
    DeliveryOption.objects.update(price=9999, free_from=1)
    with later(days=3):  # the 2x1 has ended
        assert correct(**mistake) != agreed
        as_it_was = [{"sku": "FERNET", "quantity": 2}, {"sku": "PAN", "quantity": 2, "unit_price": "5400"}]
        assert correct(items=as_it_was, payment="efectivo", delivery_fee=None, **ZONE_1) == agreed
    assert stock("PAN") == 28


def test_a_correction_starts_from_the_customers_own_amendment(buyer, correct):
    order = buyer.order({"VINO-1": 1})
    Product.objects.update(price=6000)
    buyer.tap(buyer.quote({"VINO-1": 2}, amends=order.ref))
    assert correct({"VINO-1": 3}) == 18000


def test_staffs_fee_stays_through_changes_but_not_for_another_delivery(buyer, correct):
    order = buyer.order({"FERNET": 2}, **ZONE_1)
    assert [correct(delivery_fee="1000"), correct({"FERNET": 5})] == [30000, 73500]
    buyer.tap(buyer.quote({"FERNET": 3}, "zona1", amends=order.ref))
    assert Order.objects.get().total == 44500
    assert correct(delivery="zona2") == 49500


def test_the_desk_shows_staffs_own_prices_and_emptying_them_brings_back_the_usual(buyer, correct, owner):
    order = buyer.order({"FERNET": 2}, **ZONE_1)
    correct(items=[{"sku": "FERNET", "quantity": 2, "unit_price": "100.5"}], delivery_fee="0")
    page = f"/admin/sales/correct/{order.ref}/"
    shown = owner.get(page).context["form"].data.dict()
    price = f"{shown['line']}-unit_price"
    assert (shown[price], shown["delivery_fee"]) == ("100,50", "0,00")
    owner.post(page, shown | {price: "", "delivery_fee": "", "finish": ""})
    assert Order.objects.get().total == 32500


def test_a_discount_for_pickup_cannot_go_on_a_delivery(buyer, staff, correct):
    PaymentMethod.objects.filter(code="efectivo").update(pickup_only=True)
    order = buyer.order({"FERNET": 2}, payment="efectivo")
    refusal = staff("patch", f"orders/{order.ref}/", ZONE_1)
    assert (refusal.status_code, "only for pickup" in refusal.text) == (400, True)
    assert correct(payment="", **ZONE_1) == 32500


def test_a_delivery_with_fixed_days_gets_its_next_date_when_staff_give_none(buyer, staff, correct):
    body = {"client": Client.objects.get().pk, "items": items({"PAN": 1}), "delivery": "zona2", "address": "Nazca 1"}
    assert staff("post", "orders/", body).json()["delivery_date"] == "2027-03-06"
    buyer.order({"PAN": 1})
    correct(delivery="zona2", address="Nazca 1")
    assert Order.objects.first().delivery_date == date(2027, 3, 6)


def test_a_line_ordered_before_its_stock_was_tracked_takes_what_it_grows_by(buyer, correct):
    order = buyer.order({"FERNET": 2})
    Product.objects.filter(sku="FERNET").update(stock=5)
    buyer.tap(buyer.quote({"FERNET": 7}, amends=order.ref))
    assert stock("FERNET") == 0
    assert buyer.refused("quote_order", items=items({"FERNET": 8}), delivery="retiro", amends=order.ref)["stock"] == 7
    for count, left in [(1, 5), (7, 0), (4, 3)]:
        correct({"FERNET": count})
        assert stock("FERNET") == left
    lifecycle.move(order, "cancelled")
    assert stock("FERNET") == 5


def test_the_desk_refuses_more_lines_than_a_sale_holds_and_keeps_them_on_the_page(owner):
    Product.objects.bulk_create(Product(sku=f"T{n}", name=f"Té {n}", price=1) for n in range(200))
    form = {
        "line": [f"l{n}" for n in range(200)],
        "delivery": "retiro",
        "key": uuid.uuid4(),
        "version": 0,
        "finish": "",
    }
    for n in range(200):
        form |= {f"l{n}-sku": f"T{n}", f"l{n}-quantity": "1"}
    page = owner.post(f"/admin/sales/order/{Client.objects.get().pk}/", form).text
    assert ("this one has 200" in page, "Té 199" in page, Quote.objects.exists()) == (True, True, False)
