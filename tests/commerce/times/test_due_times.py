"""When an order is due. The pizzeria is open on Tuesday from 18:00 to 00:30, and it is 18:42."""

from datetime import timedelta

import pytest

from commerce.models import DeliveryOption, Order
from commerce.orders import lifecycle
from conversations.models import Business
from tests.buyers import at

PIZZA = {"PZ-MUZ-G": 1}
BY_MOTO = {"delivery": "moto", "address": "Bulnes 850, Almagro"}


def due(order):
    order.refresh_from_db()
    return f"{order.due_at.astimezone(Business.current().zone):%a %H:%M}"


def test_as_soon_as_possible_counts_from_the_confirmation(diner, pizzeria):
    summary = diner.quote(PIZZA, **BY_MOTO)
    assert "🕒 En unos 40 minutos" in summary.text
    pizzeria.move_to(at("Tue 19:00"))
    assert "Llegada estimada: 19:40." in diner.tap(summary)
    assert due(Order.objects.get()) == "Tue 19:40"


@pytest.mark.parametrize(
    ("now", "wanted", "expected"),
    [
        ("Tue 18:42", {"slot": "21:30"}, "Tue 21:30"),
        ("Tue 18:42", {"slot": "9:30 pm"}, "Tue 21:30"),
        ("Tue 18:42", {"slot": "20 a 21"}, "Tue 20:00"),
        ("Tue 18:42", {"slot": "00:30"}, "Wed 00:30"),
        ("Tue 18:42", {"slot": "00:15", "date": "2027-03-03"}, "Wed 00:15"),
        ("Tue 18:42", {"slot": "00:15", "date": "2027-03-08"}, "Mon 00:15"),
        ("Tue 18:42", {"slot": "13:00", "date": "2027-03-03"}, "Wed 13:00"),
        ("Tue 18:42", {"date": "2027-03-02"}, "Tue 19:22"),
        ("Tue 18:42", {"date": "2027-03-03"}, "Wed 12:10"),
        ("Tue 16:00", {}, "Tue 18:40"),
        ("Wed 00:10", {}, "Wed 00:50"),
        ("Sat 00:05", {"slot": "00:55"}, "Sat 00:55"),
        ("Mon 20:00", {}, "Tue 12:10"),
        ("Mon 20:00", {"slot": "21:00"}, "Tue 21:00"),
    ],
)
def test_the_time_that_they_name_or_else_the_soonest(diner, pizzeria, now, wanted, expected):
    pizzeria.move_to(at(now))
    assert due(diner.order(PIZZA, **BY_MOTO, **wanted)) == expected


@pytest.mark.parametrize("slot", ["19:00", "16:00", "01:00", "a la noche"])
def test_a_time_that_cannot_be_kept_is_refused(diner, slot):
    result = diner.refused("quote_order", items=[{"sku": "PZ-MUZ-G", "quantity": 1}], slot=slot, **BY_MOTO)
    assert (result["hours"], "at least 40 minutes" in str(result)) == ("18:00-00:30", True)


@pytest.mark.parametrize(("tapped", "heard"), [("18:55", "Llegada estimada: 19:35"), ("19:01", "venció")])
def test_a_named_time_may_be_confirmed_only_a_little_late(diner, pizzeria, tapped, heard):
    summary = diner.quote(PIZZA, **BY_MOTO, slot="19:30")
    pizzeria.move_to(at(f"Tue {tapped}"))
    assert heard in diner.tap(summary)


def test_a_quote_for_now_does_not_become_tomorrows_lunch(diner, pizzeria):
    pizzeria.move_to(at("Wed 00:20"))
    summary = diner.quote(PIZZA)
    pizzeria.move_to(at("Wed 00:35"))
    assert "venció" in diner.tap(summary)


def test_a_time_at_which_the_owner_has_since_closed_is_not_confirmed(diner, business):
    summary = diner.quote(PIZZA, slot="23:00")
    business(tuesday="18:00-22:00")
    assert "venció" in diner.tap(summary)


def test_only_adding_goods_or_naming_a_time_moves_it(diner, staff, pizzeria):
    order = diner.order({"PZ-MUZ-G": 2}, **BY_MOTO)
    pizzeria.move_to(at("Tue 18:50"))
    diner.order(PIZZA, "moto", amends=order.ref)
    staff("patch", f"orders/{order.ref}/", {"items": [{"sku": "PZ-MUZ-G", "quantity": 3}]})
    assert (due(order), order.version) == ("Tue 19:22", 3)
    diner.order({"PZ-MUZ-G": 4}, "moto", amends=order.ref)
    assert due(order) == "Tue 19:30"
    staff("patch", f"orders/{order.ref}/", {"slot": "19:00"})
    assert due(order) == "Tue 19:00"
    staff("patch", f"orders/{order.ref}/", {"slot": "00:15"})
    assert due(order) == "Wed 00:15"


def test_the_model_the_desk_and_the_api_know_when_it_was_placed_left_and_is_due(diner, pizzeria, owner, staff):
    order = diner.order(PIZZA, **BY_MOTO)
    pizzeria.move_to(at("Tue 19:10"))
    lifecycle.move(order, "shipped")
    pizzeria.shift(timedelta(minutes=22))
    [told] = diner.call("list_orders", "Ya salió.")["orders"]
    times = {"placed_at": "2027-03-02 18:42", "left_at": "2027-03-02 19:10", "due_at": "2027-03-02 19:22"}
    assert told.items() >= (times | {"minutes_late": 10}).items()
    assert all(time[-5:] in owner.get(f"/admin/commerce/order/{order.ref}/change/").text for time in times.values())
    assert "19:22" in owner.get("/admin/commerce/order/").text
    assert None not in [staff("get", f"orders/{order.ref}/").json()[name] for name in ("due_at", "left_at")]


def test_with_no_model_they_are_told_how_long_it_will_be(diner, pizzeria, settings):
    order = diner.order(PIZZA, **BY_MOTO)
    settings.AGENT_BACKEND = "menu"
    assert "Llegada estimada: 19:22." in diner.ask("¿cuánto falta?")
    pizzeria.move_to(at("Tue 19:30"))
    lifecycle.move(order, "shipped")
    assert "Salió: 19:30. Viene con demora: la hora estimada era 19:22." in diner.ask(
        "cuánto le falta? ya pasaron 50 min"
    )
    assert diner.conversation.state == "bot"


def test_a_delivery_has_minutes_or_slots(pizzeria, api):
    moto = DeliveryOption.objects.get(code="moto")
    response = api()("patch", f"delivery-options/{moto.pk}/", {"slots": ["Noche"]})
    assert (response.status_code, list(response.json())) == (400, ["minutes"])
