"""Products with their own hours or notice, and those that are sold out for the day. It is Tuesday at 18:42."""

import pytest

from commerce.catalogue.how_sold import selling_out
from commerce.models import DeliveryOption, Order, Product, ProductOption, SellingHours
from tests.buyers import at, dish, items, tap
from tests.forms import Form

LUNCH, PLATTER = {"MED-MIL": 2}, {"FIESTA": 1}
WEDNESDAY = "2027-03-03"


def refused(diner, wanted, delivery="retiro", **terms):
    return diner.refused("quote_order", items=items(wanted), delivery=delivery, **terms)


@pytest.fixture
def sell_out(agent):
    def mark(code):
        thing = Product.objects.filter(sku=code).first() or ProductOption.objects.get(code=code)
        selling_out.mark(thing, is_sold_out=True, user=agent)

    return mark


@pytest.mark.parametrize(
    "terms",
    [
        {},
        {"slot": "21:00"},
        {"date": WEDNESDAY},
        {"date": WEDNESDAY, "slot": "14 a 15:00, 18 a 19"},
        {"date": "2027-03-06", "slot": "19:00"},
    ],
)
def test_lunch_is_refused_outside_its_hours_with_the_soonest_time(diner, terms):
    result = refused(diner, LUNCH, **terms)
    assert "only for monday, tuesday, wednesday, thursday, friday 12:00-15:00" in str(result)
    assert result["soonest"] == {"date": f"Wednesday {WEDNESDAY}", "slot": "12:00"}


def test_lunch_is_sold_for_a_time_within_its_hours(diner, pizzeria):
    assert diner.order(LUNCH, date=WEDNESDAY, slot="13:00").total == 17800
    pizzeria.move_to(at("Wed 14:55"))
    assert diner.order(LUNCH).due_at == at("Wed 15:15")


def test_lunch_that_is_confirmed_after_its_hours_is_not_ordered(diner, pizzeria):
    SellingHours.objects.filter(section="Mediodía").update(hours="12:00-14:00")
    pizzeria.move_to(at("Wed 13:55"))
    summary = diner.quote(LUNCH)
    pizzeria.move_to(at("Wed 14:05"))
    assert "no hice el pedido" in diner.tap(summary)


def test_a_products_own_hours_replace_its_sections_and_may_pass_midnight(diner, pizzeria):
    late = SellingHours.objects.create(name="Trasnoche", days=["tuesday"], hours="23:00-00:30")
    late.products.set(Product.objects.filter(sku="MED-MIL"))
    assert refused(diner, LUNCH, date=WEDNESDAY, slot="13:00")["soonest"]["slot"] == "23:00"
    pizzeria.move_to(at("Wed 00:10"))
    assert diner.order(LUNCH)


def test_the_hours_of_a_product_hold_for_an_option_that_stands_for_it(diner):
    SellingHours.objects.create(name="Ley seca", hours="12:00-18:00").products.set(
        Product.objects.filter(sku="BEB-CER")
    )
    assert "Cerveza rubia" in str(refused(diner, [dish("PROMO-1", muzza=1, cerveza=1)]))
    assert diner.order([dish("PROMO-1", muzza=1, cola=1)])


def test_notice_is_counted_from_the_confirmation(diner, pizzeria):
    result = refused(diner, PLATTER, date=WEDNESDAY, slot="13:00")
    assert ("24 hours of notice" in str(result), result["soonest"]["slot"]) == (True, "19:00")
    summary = diner.quote(PLATTER, date=WEDNESDAY, slot="19:00")
    assert "Válida hasta el 2 de marzo, 19:00" in summary.text
    pizzeria.move_to(at("Tue 19:01"))
    assert "no hice el pedido" in diner.tap(summary)


def test_what_an_order_has_keeps_its_notice_and_more_of_it_needs_its_own(diner, pizzeria):
    order = diner.order(PLATTER, date=WEDNESDAY, slot="20:00")
    pizzeria.move_to(at("Wed 12:00"))
    assert "notice" in str(refused(diner, {"FIESTA": 2}, amends=order.ref))
    assert "notice" in str(refused(diner, PLATTER, amends=order.ref, slot="13:00"))
    assert diner.order(PLATTER | {"FAI": 1}, amends=order.ref, slot="19:00").due_at == at("Wed 19:00")


def test_a_delivery_with_slots_or_with_only_days_is_given_one_that_fits(diner):
    DeliveryOption.objects.create(code="ruta", name="Ruta", slots=["Mediodía 12:00-14:00", "Noche 20:00-22:00"])
    DeliveryOption.objects.create(code="correo", name="Correo")
    by_slot = refused(diner, LUNCH, "ruta", address="Yatay 300", date=WEDNESDAY)
    assert by_slot["soonest"]["slot"] == "Mediodía 12:00-14:00"
    assert refused(diner, PLATTER, "correo", address="Yatay 300")["soonest"] == {
        "date": "Thursday 2027-03-04",
        "slot": None,
    }
    assert diner.order(PLATTER | LUNCH, "correo", address="Yatay 300", date="2027-03-04")


def test_staff_may_sell_at_any_hour_but_not_what_is_sold_out(diner, staff, sell_out):
    diner.ask("Hola")
    sale = {"client": diner.conversation.client_id, "delivery": "retiro", "items": items(LUNCH | PLATTER)}
    assert staff("post", "orders/", sale).status_code == 201
    sell_out("FIESTA")
    assert "sold out for today" in staff("post", "orders/", sale).json()["detail"]


@pytest.mark.parametrize("code", ["PZ-NAP-G", "PZ-MIT", "panceta"])
def test_what_is_sold_out_comes_back_when_the_nights_shift_ends(diner, pizzeria, sell_out, code):
    halves = [dish("PZ-MIT", muzza=1, napo=1, panceta=1)]
    summary = diner.quote(halves)
    sell_out(code)
    assert "Ya no hay stock suficiente" in diner.tap(summary)
    assert "sold out for today" in str(diner.call("search_products", "No queda.", query="mitad")) or code == "PZ-MIT"
    assert diner.order(halves, date=WEDNESDAY, slot="12:00")
    pizzeria.move_to(at("Wed 00:15"))
    assert refused(diner, halves)["soonest"]["slot"] == "11:30"
    pizzeria.move_to(at("Wed 12:00"))
    assert diner.order(halves)


def test_selling_out_after_midnight_is_for_that_night_alone(pizzeria, sell_out):
    pizzeria.move_to(at("Wed 00:10"))
    sell_out("FAI")
    assert Product.objects.get(sku="FAI").sold_out_until == at("Wed 00:30")


def test_an_order_keeps_what_has_since_sold_out(diner, sell_out):
    order = diner.order({"FAI": 2})
    sell_out("FAI")
    assert "sold out" in str(refused(diner, {"FAI": 3}, amends=order.ref))
    assert diner.order({"FAI": 2, "BEB-CER": 1}, amends=order.ref, slot="21:00").lines.count() == 2


def test_an_order_cannot_grow_by_what_has_sold_out_nor_bring_it_forward_to_today(diner, sell_out):
    tomorrows = diner.order({"FAI": 2}, date=WEDNESDAY, slot="13:00")
    todays = diner.order({"BEB-CER": 1})
    summary = diner.quote({"BEB-CER": 1, "FAI": 1}, amends=todays.ref)
    sell_out("FAI")
    assert "tu pedido sigue como estaba" in diner.tap(summary)
    assert "sold out" in str(refused(diner, {"FAI": 2}, amends=tomorrows.ref, date="2027-03-02", slot="21:00"))


def test_the_model_is_told_a_products_times(diner, sell_out):
    sell_out("FIESTA")
    [platter] = diner.call("search_products", "Hoy no.", query="bandeja")["products"]
    assert platter["when"] == "needs 24 hours of notice; sold out until 2027-03-03 00:30"


def test_with_no_model_they_are_offered_the_soonest_time(diner, settings, sell_out):
    settings.AGENT_BACKEND = "menu"
    sell_out("FAI")
    assert "No hay stock de Fainá" in diner.ask("quiero 2 fainá")
    assert "solo lun, mar, mié, jue, vie 12:00-15:00" in diner.ask("precio de la milanesa")
    diner.ask("quiero 2 milanesa")
    assert "para el miércoles, 3 de marzo · 12:00" in tap(diner, "Terminar", "Retiro")
    tap(diner, "Para entonces", "Efectivo", "Confirmar")
    assert Order.objects.get().due_at == at("Wed 12:00")


def test_selling_hours_are_edited_in_admin_and_the_api(pizzeria, member, signed_in, api):
    page = Form(signed_in(member("Editors")), "/admin/commerce/sellinghours/add/")
    assert "Give days, hours or hours of notice" in page.save(name="Noche", section="Bebidas")
    assert "is not a shift" in page.save(hours="de noche")
    page.save(hours="20 a 2", days=["friday"])
    call = api()
    [made] = [row for row in call("get", "selling-hours/").json()["results"] if row["name"] == "Noche"]
    assert (made["section"], made["days"]) == ("Bebidas", ["friday"])
    assert call("patch", f"selling-hours/{made['id']}/", {"section": ""}).status_code == 400
    assert call("patch", f"selling-hours/{made['id']}/", {"section": "", "skus": ["fai"]}).json()["skus"] == ["FAI"]
