"""How a summary and a confirmation read, and changing an order one line at a time."""

from decimal import Decimal

import pytest
import time_machine
from model_bakery import baker

from commerce.models import DeliveryOption, Product, Quote
from commerce.models.catalogue import label_of
from commerce.orders import changes
from commerce.orders.estimates import Request
from commerce.orders.items import Wanted
from conversations.models import Message
from tests.buyers import at, dish, items
from tests.customers import later, work

LONG = {"JAMON": 0.5, "VINO-1": 1, "VINO-2": 2, "PAN": 1, "RUBIA": 6, "NEGRA": 6, "FERNET": 1, "COCA": 2}
APPROXIMATE = "El total es aproximado: se ajusta al pesar."
TO_ALMAGRO = {"delivery": "zona1", "address": "Medrano 820, Almagro"}


def change(buyer, wanted, **arguments):
    result = buyer.call("quote_order", items=items(wanted), only_changes=True, **arguments)
    assert "quote_ref" in result, result
    return buyer.texts[-1].splitlines()


def quantities_of(sale):
    return {line.sku: float(line.quantity) for line in sale.lines.all()}


def open_quote():
    return Quote.objects.get(status="open")


@pytest.mark.parametrize(
    ("name", "brand", "unit", "label"),
    [
        ("Fernet caja x12", "Branca", "caja", "Fernet caja x12 · Branca"),
        ("Fernet Branca", "Branca", "Unidad", "Fernet Branca"),
        ("Fernet", "", "caja x12", "Fernet · caja x12"),
        ("Queso, horma de 4 kg", "", "kg", "Queso, horma de 4 kg · kg"),  # its price is not the whole cheese's
    ],
)
def test_a_label_says_nothing_twice(name, brand, unit, label):
    assert label_of(name, brand, unit) == label


def test_weights_read_as_at_a_counter_and_make_the_total_approximate(buyer):
    summary = buyer.quote({"JAMON": 0.3, "MORTADELA": 1.5, "PAN": 1})
    assert summary.text.splitlines()[1:4] == [
        "• 300 g Jamón cocido · Doña Rita ($ 14.800/kg): $ 4.440",
        "• 1,5 kg Mortadela · Doña Rita ($ 8.900/kg): $ 13.350",
        "• 1 × Pan dulce · Don Bruno: $ 5.400",
    ]
    assert APPROXIMATE in summary.text
    assert APPROXIMATE in buyer.tap(summary)


def test_a_total_with_nothing_to_weigh_is_exact(buyer):
    baker.make(Product, sku="BOLSA", name="Carbón", unit="kg", step=1, minimum=1, price=900)
    assert APPROXIMATE not in buyer.quote({"PAN": 1, "BOLSA": 3}).text


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ({}, ["📍 Retiro: Gascón 700", "Te avisamos cuando esté listo. Horario de hoy: 08:00-18:00."]),
        ({"date": "2027-03-06"}, ["📍 Retiro: Gascón 700", "Puedes retirarlo el sábado, 6 de marzo · 08:00-13:00."]),
        ({"slot": "16:00"}, ["📍 Retiro: Gascón 700", "Puedes retirarlo el viernes, 5 de marzo · 16:00."]),
        (TO_ALMAGRO, ["📍 Envío zona 1: Medrano 820, Almagro", "Te avisamos cuando salga."]),
        (
            TO_ALMAGRO | {"date": "2027-03-08"},
            ["📍 Envío zona 1: Medrano 820, Almagro", "Lo enviamos el lunes, 8 de marzo."],
        ),
    ],
)
def test_a_confirmation_says_where_and_when(buyer, arguments, said):
    DeliveryOption.objects.filter(code="retiro").update(pickup_address="Gascón 700")
    assert buyer.tap(buyer.quote({"FERNET": 2}, **arguments)).splitlines()[1:] == said


def test_after_midnight_todays_hours_are_those_of_the_shift_that_is_running(buyer, business):
    business(friday="20:00-02:00", saturday="12:00-15:00")
    with time_machine.travel(at("Sat 00:30")):
        assert buyer.tap(buyer.quote({"FERNET": 2})).endswith("Horario de hoy: 20:00-02:00.")


def test_a_change_to_a_long_quote_shows_only_what_changed(buyer):
    buyer.quote(LONG, note="Timbre B", payment="efectivo")
    summary = change(buyer, {"JAMON": 0.3, "coca": 0, "MORTADELA": 0.2})
    assert summary[1:8] == [
        "Se agrega:",
        "• 200 g Mortadela · Doña Rita ($ 8.900/kg): $ 1.780",
        "Cambia:",
        "• 300 g Jamón cocido · Doña Rita ($ 14.800/kg): $ 4.440 (antes 500 g)",
        "Se quita:",
        "• 2 × Gaseosa cola 2,25 L · Burbuja",
        "Siguen igual 6 productos.",
    ]
    buyer.tap(buyer.received[-1])
    order = buyer.conversation.orders.get()
    wanted = {sku: quantity for sku, quantity in LONG.items() if sku != "COCA"} | {"JAMON": 0.3, "MORTADELA": 0.2}
    assert (quantities_of(order), order.note, order.payment_code) == (wanted, "Timbre B", "efectivo")
    assert f"*Total: $ {order.total:,.0f}*".replace(",", ".") in summary


def test_a_price_that_moved_is_a_change(buyer):
    buyer.quote(LONG)
    Product.objects.filter(sku="PAN").update(price=6000)
    assert "• 1 × Pan dulce · Don Bruno: $ 6.000 (antes $ 5.400)" in change(buyer, {"COCA": 3})


@pytest.mark.parametrize("why", ["it is short", "nothing changed", "it never arrived", "it was days ago"])
def test_the_whole_list_is_shown(buyer, why):
    buyer.quote({"PAN": 1, "COCA": 2} if why == "it is short" else LONG)
    if why == "it never arrived":
        Message.objects.filter(direction="out").update(status="failed")
    if why == "it was days ago":
        with later(days=3):
            summary = buyer.quote(LONG | {"COCA": 3}).text
    else:
        summary = "\n".join(change(buyer, {} if why == "nothing changed" else {"COCA": 3}))
    assert "Pan dulce" in summary


def test_changes_to_an_order_add_up_until_they_are_confirmed(buyer):
    order = buyer.order(LONG)
    change(buyer, {"PAN": 2}, amends=order.ref)
    summary = "\n".join(change(buyer, {"FERNET": 0}, amends=order.ref))
    assert ("Pan dulce" in summary, "Fernet" in summary, "Malbec" in summary) == (True, True, False)
    assert quantities_of(order) == LONG
    buyer.tap(buyer.received[-1])
    assert quantities_of(order) == {sku: many for sku, many in (LONG | {"PAN": 2}).items() if sku != "FERNET"}


def test_a_change_after_a_refused_one_starts_from_the_same_quote(buyer):
    buyer.quote({"PAN": 1})
    buyer.refused("quote_order", items=items({"LECHE": 99}), only_changes=True)
    change(buyer, {"LECHE": 1})
    assert quantities_of(open_quote()) == {"PAN": 1, "LECHE": 1}


def test_only_the_delivery_changes_and_a_pin_does_not_follow_to_another_address(buyer):
    buyer.quote({"FERNET": 2}, **TO_ALMAGRO)
    Quote.objects.update(pin="-34.6,-58.42")
    change(buyer, {"FERNET": 3})
    assert open_quote().pin
    change(buyer, {}, address="Thames 100, Villa Crespo")
    assert (open_quote().pin, open_quote().delivery_code, quantities_of(open_quote())) == ("", "zona1", {"FERNET": 3})


@pytest.mark.parametrize(
    ("quoted", "wanted", "error"),
    [
        (None, {"PAN": 1}, "not_found"),
        ({"PAN": 1}, {"COCA": 0}, "bad_arguments"),
        ({"PAN": 1}, {"PAN": 0}, "bad_arguments"),  # nothing would be left
        ([dish("PAN", note="sin frutas"), dish("PAN", note="para regalo")], {"PAN": 0}, "bad_arguments"),  # which?
    ],
)
def test_a_change_that_makes_no_sense_is_refused(buyer, quoted, wanted, error):
    if quoted:
        buyer.quote(quoted)
    assert buyer.refused("quote_order", items=items(wanted), only_changes=True)["error_type"] == error


def test_a_confirmed_quote_is_not_ordered_again_by_a_change(buyer):
    buyer.order({"PAN": 1})
    assert buyer.refused("quote_order", items=items({"COCA": 1}), only_changes=True)["error_type"] == "not_found"


def test_a_line_is_removed_by_its_sku_alone_where_only_one_has_it(buyer):
    buyer.quote([dish("PAN", note="sin frutas"), dish("COCA")])
    change(buyer, {"PAN": 0})
    assert quantities_of(open_quote()) == {"COCA": 1}


def test_news_of_a_weight_in_a_long_order_gives_only_that_line(buyer, agent):
    order = buyer.order(LONG)
    weighed = [Wanted(sku, Decimal(str(quantity))) for sku, quantity in (LONG | {"JAMON": 0.52}).items()]
    changes.correct(Request.like(order, by_staff=True).but(items=weighed), user=agent, seen_version=1)
    work()
    assert buyer.texts[-1].splitlines()[1:4] == [
        "Cambia:",
        "• 520 g Jamón cocido · Doña Rita ($ 14.800/kg): $ 7.696 (antes 500 g)",
        "Quedan 7 productos tal como se confirmaron.",
    ]
    assert APPROXIMATE not in buyer.texts[-1]
