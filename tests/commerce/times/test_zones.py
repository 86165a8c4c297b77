"""Addresses. The pizzeria's motorbike goes to three neighbourhoods, and up to 3 km."""

import pytest

from commerce import locations
from commerce.models import DeliveryOption, Order, Shop
from commerce.orders import lifecycle
from conversations.models import Client
from tests.buyers import items, tap
from tests.fakes.claude import says
from tests.forms import change

PIZZA = {"PZ-MUZ-G": 1}
NEAR = {"Latitude": "-34.6000", "Longitude": "-58.4100"}
FAR = {"Latitude": "-34.5600", "Longitude": "-58.4600"}


@pytest.fixture
def send_pin(diner, claude):
    def send(pin):
        claude.will(says("Gracias."))
        diner.ask(**pin)

    return send


def test_a_distance_is_measured_over_the_earth():
    buenos_aires, montevideo = "-34.6037, -58.3816", "-34.9011,-56.1645"
    assert round(locations.km_between(buenos_aires, montevideo)) == 205
    assert locations.km_between(buenos_aires, "91.0,0.0") is None


def test_a_pin_within_the_distance_confirms_any_address_then_and_next_time(diner, send_pin, claude):
    send_pin(NEAR)
    assert "1.4 km from the shop. Deliveries by distance that reach it: ['moto']" in claude.seen[-1].everything
    first = diner.order(PIZZA, "moto", address="Guardia Vieja 3500", use_pin=True)
    second = diner.order(PIZZA, "moto", address="guardia vieja 3500", use_pin=False)
    assert [(order.pin, order.address_unconfirmed) for order in (first, second)] == [("-34.6000,-58.4100", False)] * 2


def test_a_pin_that_is_too_far_outranks_the_places_name(diner, send_pin):
    DeliveryOption.objects.create(code="lejos", name="Lejos", price=4000, within_km=10)
    send_pin(FAR)
    result = diner.refused("quote_order", items=items(PIZZA), delivery="moto", address="Casa 1, Almagro", use_pin=True)
    assert (result["codes"], result["km_from_the_shop"]) == (["lejos"], 6.7)
    assert diner.order(PIZZA, "lejos").address == "-34.5600,-58.4600"


def test_an_earlier_pin_is_not_taken_for_another_address(diner, send_pin):
    send_pin(NEAR)
    order = diner.order(PIZZA, "moto", address="Guardia Vieja 3500", use_pin=True)
    order = diner.order(PIZZA, "moto", address="Cabildo 2000", amends=order.ref)
    assert (order.pin, order.address_unconfirmed) == ("", True)


def test_an_address_that_nothing_confirms_is_flagged_until_one_is_delivered(diner, owner, alerts):
    assert not diner.order(PIZZA, "moto", address="Bulnes 850, Almagro").address_unconfirmed
    assert "check the zone" not in owner.get("/admin/commerce/order/").text
    order = diner.order(PIZZA, "moto", address="Cabildo 2000")
    assert "Revisa la dirección" in alerts.requests[-1].json["message"]
    assert all(
        "check the zone" in owner.get(f"/admin/commerce/order/{page}").text for page in ("", f"{order.ref}/change/")
    )
    assert diner.order({"PZ-MUZ-G": 2}, "moto", amends=order.ref).address_unconfirmed
    lifecycle.move(order, "delivered")
    assert not diner.order(PIZZA, "moto", address="Cabildo 2000").address_unconfirmed


def test_the_address_is_kept_for_next_time_but_one_that_staff_typed_is_not_lost(diner):
    def kept_after(address):
        diner.order(PIZZA, "moto", address=address)
        return Client.objects.get().delivery_address

    assert [kept_after("Bulnes 850"), kept_after("Yatay 300")] == ["Bulnes 850", "Yatay 300"]
    diner.order(PIZZA)
    assert Client.objects.get().delivery_address == "Yatay 300"
    Client.objects.update(delivery_address="Depósito, Boedo 700")
    assert kept_after("Bulnes 850") == "Depósito, Boedo 700"


@pytest.mark.parametrize(("pin", "heard"), [(NEAR, "¿Cómo vas a pagar?"), (FAR, "fuera de nuestra zona")])
def test_with_no_model_a_pin_settles_it_too(diner, settings, pin, heard):
    settings.AGENT_BACKEND = "menu"
    diner.ask("quiero 10 fainá")
    tap(diner, "Terminar", "moto")
    diner.ask(**pin)
    assert heard in tap(diner, "A esa dirección")
    if pin is NEAR:
        tap(diner, "Transferencia", "Confirmar")
        assert Order.objects.values_list("pin", "address_unconfirmed").get() == ("-34.6000,-58.4100", False)


def test_a_distance_needs_the_shops_location(pizzeria, owner, api):
    page = change(owner, Shop.current())
    assert "measures its distance from it" in page.save(location="")
    assert "Write the latitude and the longitude" in page.save(location="-34,6")
    Shop.objects.update(location="")
    assert "within_km" in api()("post", "delivery-options/", {"code": "b", "name": "Bici", "within_km": "2"}).json()
