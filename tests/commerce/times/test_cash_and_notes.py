"""What a customer will pay with, and a note, before and after an order is placed."""

import pytest

from commerce.models import Order, PaymentMethod
from commerce.orders import lifecycle
from tests.buyers import items, tap
from tests.fakes.claude import both, calls, says

PIZZA = {"PZ-MUZ-G": 1}


def test_cash_chooses_its_method_and_shows_the_change(diner, owner):
    order = diner.order(PIZZA, pays_with=20000)
    assert (order.payment_code, order.change) == ("efectivo", 8000)
    assert all("Pago con $ 20.000. Vuelto: $ 8.000" in text for text in diner.texts[-2:])
    assert "$ 8.000" in owner.get(f"/admin/commerce/order/{order.ref}/change/").text.replace("\xa0", " ")


@pytest.mark.parametrize("terms", [{"pays_with": 10000}, {"pays_with": 20000, "payment": "transferencia"}])
def test_cash_that_will_not_do_is_refused(diner, terms):
    order = diner.order(PIZZA)
    assert "`pays_with`" in str(diner.refused("quote_order", items=items(PIZZA), delivery="retiro", **terms))
    assert "`pays_with`" in str(diner.refused("note_on_order", **terms))
    assert Order.objects.values_list("version", "payment_code").get(pk=order.pk) == (1, "")


def test_cash_that_an_order_outgrows_is_dropped(diner):
    order = diner.order(PIZZA, pays_with=20000)
    assert diner.order({"PZ-MUZ-G": 1, "FAI": 1}, amends=order.ref).change == 6600
    assert diner.order({"PZ-MUZ-G": 2}, amends=order.ref).pays_with is None


def test_saying_it_afterwards_needs_no_confirmation_and_staff_hear_of_it(diner, alerts):
    order = diner.order(PIZZA, note="Timbre B")
    lifecycle.move(order, "preparing")
    for _twice in range(2):
        assert diner.call("note_on_order", pays_with=50000, note="Golpear fuerte")["change"] == "$ 38.000"
    order.refresh_from_db()
    assert (order.payment_code, order.note, order.version) == ("efectivo", "Timbre B · Golpear fuerte", 2)
    assert ("Vuelto: $ 38.000" in diner.texts[-1], diner.received[-1].options) == (True, [])
    assert "Golpear fuerte" in alerts.requests[-1].json["message"]


def test_a_yes_with_the_cash_confirms_and_notes_in_one_turn(diner, claude):
    diner.quote(PIZZA)
    quote = diner.conversation.quotes.get()
    claude.will(both(says(""), calls("create_order", quote_ref=quote.ref), calls("note_on_order", pays_with=20000)))
    heard = diner.ask("dale")
    assert ("está confirmado" in heard, "Vuelto: $ 8.000" in heard) == (True, True)


def test_what_would_change_the_total_or_be_undone_needs_a_summary(diner):
    order = diner.order(PIZZA)
    PaymentMethod.objects.filter(code="efectivo").update(percent=-10)
    assert "quote_order" in str(diner.refused("note_on_order", pays_with=20000))
    diner.quote({"PZ-MUZ-G": 2}, amends=order.ref)
    assert "quote_order" in str(diner.refused("note_on_order", note="Timbre B"))


def test_an_order_that_is_over_or_somebody_elses_takes_no_note(diner, twilio, claude):
    order = diner.order(PIZZA)
    assert (
        type(diner)(twilio, claude).refused("note_on_order", order_ref=order.ref, note="x")["error_type"] == "not_found"
    )
    lifecycle.move(order, "delivered")
    assert diner.refused("note_on_order", order_ref=order.ref, note="x")["error_type"] == "not_allowed"


@pytest.mark.parametrize("typed", ["20000", "con $ 20.000", "pago con 20 mil"])
def test_with_no_model_a_delivery_asks_what_they_pay_with(diner, settings, typed):
    settings.AGENT_BACKEND = "menu"
    diner.ask("quiero 10 fainá")
    tap(diner, "Terminar", "moto")
    diner.ask("Bulnes 850, Almagro")
    assert "Son $ 15.500." in tap(diner, "A esa dirección", "Efectivo")
    assert "no alcanza" in diner.ask("con 500")
    assert "Vuelto: $ 4.500" in diner.ask(typed)
