"""The order list, and the forms of products, offers and sales, with no browser."""

import csv
import io
import uuid
from decimal import Decimal

import pytest
from django.core.management import call_command

from commerce.models import DeliveryOption, Order, Price, Product
from conversations.models import Client, ClientCategory
from tests.customers import work
from tests.forms import change

ORDERS = "/admin/commerce/order/"

pytestmark = pytest.mark.usefixtures("deli")


@pytest.fixture
def day(buyer):
    """A pickup for today, and two deliveries for tomorrow."""
    return [
        buyer.order({"JAMON": 0.5, "VINO-1": 1}),
        buyer.order({"JAMON": 0.25, "VINO-2": 2}, "zona2", address="=Nazca 1", note="<b>Timbre B</b>"),
        buyer.order({"JAMON": 1.5}, "zona2", address="Bogotá 77"),
    ]


def listed(owner, query):
    return [order.ref for order in owner.get(ORDERS + query).context["cl"].result_list]


def test_the_list_filters_by_date_delivery_payment_and_number(day, owner):
    pickup, first, second = (order.ref for order in day)
    owner.post(f"{ORDERS}{first}/change/", {"status": "new", "transfer_received": "on"})
    assert listed(owner, "?day=today") == [pickup]
    assert listed(owner, "?day=2027-03-06") == listed(owner, "?delivery=zona2") == [second, first]
    assert listed(owner, "?day=tomorrow&to_do=collect") == listed(owner, "?q=Bogotá") == [second]
    assert listed(owner, f"?q=%23{first}") == [first]
    assert owner.get(ORDERS + "?day=nunca").status_code == 302


def test_the_picking_list_sums_the_filtered_orders_by_product(day, owner):
    picks = owner.get(ORDERS + "picking/?day=tomorrow").context["picks"]
    assert [(pick.quantity, pick.line.label) for pick in picks] == [
        ("1,75 kg", "Jamón cocido · Doña Rita"),
        ("2", "Vino Malbec 750 ml · Río Manso"),
    ]


def test_a_delivery_note_has_what_the_driver_needs_as_text(day, owner):
    page = owner.get(f"{ORDERS}notes/?q=%23{day[1].ref}").text
    assert all(part in page for part in ("Nazca 1", "+549114444", "$ 20.100", "&lt;b&gt;Timbre B"))
    assert "Bogotá" not in page


def test_the_export_obeys_the_filters_and_the_language_and_the_commands_does_not_change(day, owner):
    response = owner.get(ORDERS + "export/?delivery=zona2", headers={"Accept-Language": "es"})
    rows = list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))
    assert [(row["estado"], row["cantidad"]) for row in rows] == [("Nuevo", "1.5"), ("Nuevo", "0.25"), ("Nuevo", "2")]
    assert (rows[0]["fecha del pedido"], rows[0]["fecha de entrega"]) == ("2027-03-05 10:00", "2027-03-06")
    assert len(rows[0]) == 29  # no two columns have one name
    assert rows[1]["dirección de entrega"] == "'=Nazca 1"
    assert call_command("export_orders", stdout=io.StringIO()).startswith(
        "order,date,status,paid,client,phone,delivery,"
    )


def test_a_bulk_change_moves_those_that_it_suits_and_names_the_rest(day, owner, buyer):
    chosen = {"_selected_action": [order.ref for order in day]}
    page = owner.post(ORDERS, {"action": "mark_shipped", **chosen}, follow=True).text
    assert f"does not suit them: {day[0]}." in page
    work()
    assert sum("va en camino" in text for text in buyer.texts) == 2
    owner.post(ORDERS, {"action": "mark_cancelled", **chosen})
    assert Order.objects.live().count() == 3
    owner.post(ORDERS, {"action": "mark_cancelled", "confirmed": "", **chosen})
    assert Order.objects.live().count() == 0


def test_an_order_cannot_be_started_or_paid_from_a_page_that_is_out_of_date(buyer, owner):
    order = buyer.order({"PAN": 1})
    form = change(owner, order)
    buyer.tap(buyer.quote({"PAN": 1, "LECHE": 1}, amends=order.ref))
    assert "changed after you opened it" in form.save(status="preparing", transfer_received="on")
    assert Order.objects.values_list("status", "paid_at").get() == ("new", None)


def sale(quantity, **more):
    line = {"line": "a", "a-sku": "JAMON", "a-quantity": quantity}
    return {**line, "delivery": "retiro", "key": uuid.uuid4(), "version": 1, "finish": "", **more}


def test_a_double_submit_enters_one_order_and_a_client_who_never_wrote_is_sent_nothing(owner):
    client = Client.objects.get()
    form = sale("1,250", **{"a-unit_price": "12.000"})
    assert [owner.post(f"/admin/sales/order/{client.pk}/", form).status_code for _ in range(2)] == [302, 302]
    order = Order.objects.get()
    owner.post(f"{ORDERS}{order.ref}/change/", {"status": "ready"})
    assert (order.total, order.conversation.messages.count()) == (15000, 0)


def test_a_correction_over_a_colleagues_is_refused_once_and_keeps_what_was_typed(buyer, owner):
    url = f"/admin/sales/correct/{buyer.order({'JAMON': 0.5}).ref}/"
    owner.post(url, sale("0,52"))
    page = owner.post(url, sale("0,6")).text
    assert all(part in page for part in ("Somebody changed", "520 g", 'value="0,6"', 'name="version" value="2"'))
    assert Order.objects.get().total == 7696
    owner.post(url, sale("0,6", version=2))
    assert Order.objects.get().total == 8880


def product_form(*tiers, **fields):
    form = {"sku": "NUEVO", "name": "Salame", "price": "12.000", "active": "on", **fields}
    form |= {"prices-TOTAL_FORMS": len(tiers), "prices-INITIAL_FORMS": sum("id" in tier for tier in tiers)}
    return form | {f"prices-{row}-{name}": value for row, tier in enumerate(tiers) for name, value in tier.items()}


@pytest.mark.parametrize(
    ("fields", "stored"),
    [
        ({"unit": "Kilos", "stock": "1,250"}, (Decimal("0.001"), Decimal("0.001"), Decimal("1.25"))),
        ({"unit": "kg", "step": "0,25"}, (Decimal("0.25"), Decimal("0.25"), None)),
        ({"unit": "caja", "stock": "1.250"}, (1, 1, 1250)),
        ({"unit": "caja", "stock": "2,5"}, None),
        ({"unit": "kg", "stock": "1.250"}, None),
        ({"price": "12,000"}, None),
    ],
)
def test_a_products_numbers_follow_its_unit_or_are_refused(owner, fields, stored):
    assert owner.post("/admin/commerce/product/add/", product_form(**fields)).status_code == (302 if stored else 200)
    assert Product.objects.filter(sku="NUEVO", price=12000).values_list("step", "minimum", "stock").first() == stored


@pytest.mark.parametrize("category", [False, True])
def test_two_equal_tiers_are_a_field_error(owner, category):
    tier = {"from_quantity": "10", "amount": "11.000", "category": ClientCategory.objects.get().pk if category else ""}
    assert "the same category and quantity" in owner.post("/admin/commerce/product/add/", product_form(tier, tier)).text


def test_tiers_may_trade_places_and_a_minimum_follows_a_new_step(owner):
    product = Product.objects.create(sku="NUEVO", name="Salame", price=1, unit="kg", step=1)
    first, second = (Price.objects.create(product=product, from_quantity=start, amount=start) for start in (10, 20))
    tiers = [{"id": first.pk, "from_quantity": 20, "amount": 10}, {"id": second.pk, "from_quantity": 30, "amount": 20}]
    owner.post(f"/admin/commerce/product/{product.pk}/change/", product_form(*tiers, step="0,1", minimum="1"))
    assert list(product.prices.values_list("from_quantity", "amount")) == [(20, 10), (30, 20)]
    assert Product.objects.get(pk=product.pk).minimum == Decimal("0.1")


@pytest.mark.parametrize(
    ("fields", "problem"),
    [
        ({"percent": "12,5"}, "Say what the offer is on"),
        ({"whole_order": "on"}, "needs it"),
        ({"kind": "multibuy", "buy": 2, "pay": 2, "section": "Vinos"}, "fewer than they take"),
        ({"percent": "12,5", "whole_order": "on", "starts": "2027-03-05", "ends": "2027-03-04"}, "before the first"),
    ],
)
def test_an_offer_that_makes_no_sense_is_refused(owner, fields, problem):
    form = {"name": "Nueva", "kind": "percent", "items-TOTAL_FORMS": 0, "items-INITIAL_FORMS": 0, **fields}
    assert problem in owner.post("/admin/commerce/promotion/add/", form).text


def test_a_delivery_options_lists_are_typed_one_a_line(owner):
    form = {"name": "Moto", "code": "moto", "price": "3.500", "notice_days": 0, "cutoff": "11:30", "days": ["monday"]}
    owner.post(
        "/admin/commerce/deliveryoption/add/", form | {"places": "Boedo\r\nSan Telmo, Once\r\n", "slots": "9-13"}
    )
    option = DeliveryOption.objects.get(code="moto")
    assert (option.price, option.places, option.days) == (3500, ["Boedo", "San Telmo", "Once"], ["monday"])
