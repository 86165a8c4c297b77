"""Quotes for a deli: weights, offers, ways of paying, zones and dates."""

from datetime import date, timedelta
from decimal import Decimal

import pytest
import time_machine
from django.utils import timezone

from commerce.models import DeliveryOption, Product, Promotion, Quote
from tests.buyers import Buyer, items, stock

pytestmark = pytest.mark.usefixtures("deli")


@pytest.fixture
def marta(twilio, claude):
    """A client of the category "comercio"."""
    return Buyer(twilio, claude, "whatsapp:+5491133330004")


def test_the_summary_has_each_brand_unit_saving_and_the_way_of_paying(buyer):
    summary = buyer.quote({"JAMON": 0.5, "VINO-2": 1, "PAN": 3}, payment="efectivo", note="Feteado  fino").text
    assert summary.splitlines()[1:-1] == [
        "• 500 g Jamón cocido · Doña Rita ($ 14.800/kg): $ 7.400",
        "• 1 × Vino Malbec 750 ml · Río Manso: $ 5.200",
        "• 3 × Pan dulce · Don Bruno ($ 5.400): $ 16.200",
        "🏷️ Pan dulce 2x1: -$ 5.400",
        "Pago: Efectivo (-10%): -$ 2.340",
        "Entrega: Retiro (sin cargo)",
        "📝 Feteado fino",
        "*Total: $ 21.060*",
        "El total es aproximado: se ajusta al pesar.",
    ]


def test_a_weight_is_taken_from_stock_at_the_clients_own_price(marta):
    assert marta.order({"JAMON": 0.1 + 0.2}).total == Decimal("3906")
    assert stock("JAMON") == Decimal("9.7")


def test_a_product_named_twice_is_one_line(buyer):
    wanted = [{"sku": "PAN", "quantity": 1}, {"sku": " pan ", "quantity": 1}]
    assert buyer.call("quote_order", items=wanted, delivery="retiro")["total"] == "$ 5.400"


@pytest.mark.parametrize(("sku", "spend", "quantity"), [("MORTADELA", 5000, 0.561), ("RUBIA", 5000, 3)])
def test_asking_by_amount_gives_the_most_that_it_buys(buyer, sku, spend, quantity):
    result = buyer.call("quote_order", items=[{"sku": sku, "spend": spend}], delivery="retiro")
    assert result["items"][0]["quantity"] == quantity
    assert Quote.objects.get().total <= spend


@pytest.mark.parametrize(
    ("arguments", "error", "facts"),
    [
        ({"items": items({"VINO-1": 0.5})}, "bad_arguments", {"step": 1}),
        ({"items": items({"JAMON": 0.0005})}, "bad_arguments", {"step": 0.001}),
        ({"items": items({"JAMON": 10.5})}, "not_allowed", {"stock": 10}),
        ({"items": [{"sku": "VINO-1", "spend": 100}]}, "not_allowed", {"minimum": 1}),
        ({"items": [{"sku": "VINO-1"}]}, "bad_arguments", {}),
        ({"items": [{"sku": "VINO-1", "quantity": 1, "unit_price": 1}]}, "bad_arguments", {}),
        ({"delivery": "zona1", "address": "Medrano 820"}, "not_allowed", {"shortfall": "$ 15.200"}),
        ({"payment": "cuenta"}, "bad_arguments", {"codes": ["efectivo", "credito"]}),
        ({"delivery": "zona2", "address": "Nazca 1", "payment": "credito"}, "bad_arguments", {"codes": ["efectivo"]}),
        ({"delivery": "zona2", "address": "Medrano 820, Almagro"}, "bad_arguments", {"codes": ["zona1"]}),
        ({"delivery": "zona2", "address": "Nazca 1", "date": "2027-03-09"}, "not_allowed", {}),  # a closed date
        ({"delivery": "zona2", "address": "Nazca 1", "date": "2027-03-10"}, "not_allowed", {}),  # a Wednesday
        ({"delivery": "zona2", "address": "Nazca 1", "slot": "noche"}, "bad_arguments", {}),
        ({"date": "2027-03-04"}, "not_allowed", {}),
        ({"date": "2027-03-07"}, "not_allowed", {}),  # a Sunday
        ({"date": "el lunes"}, "bad_arguments", {}),
    ],
)
def test_a_refusal_says_why_and_makes_no_quote(buyer, arguments, error, facts):
    result = buyer.refused("quote_order", **{"items": items({"VINO-1": 2}), "delivery": "retiro", **arguments})
    assert result.items() >= {"error_type": error, **facts}.items()
    assert not Quote.objects.exists()


def test_a_shortfall_may_be_said(buyer):
    wanted = {"items": items({"VINO-1": 2}), "delivery": "zona1", "address": "Medrano 820"}
    buyer.call("quote_order", reply="Te faltan $ 15.200 para el mínimo de $ 25.000.", **wanted)
    assert buyer.texts == ["Te faltan $ 15.200 para el mínimo de $ 25.000."]


def test_a_street_named_after_another_zones_town_is_not_refused(buyer):
    assert "Av. Avellaneda 120" in buyer.quote({"LECHE": 2}, "zona1", address="Av. Avellaneda 120").text


def test_a_scheduled_delivery_gets_the_next_date_and_cannot_be_confirmed_past_the_cut_off(buyer):
    summary = buyer.quote({"PAN": 1}, "zona2", address="Nazca 1, Flores", slot="mañana")
    assert "sábado, 6 de marzo · Mañana 09:00-13:00" in summary.text
    with time_machine.travel(timezone.now() + timedelta(hours=7, minutes=1)):  # 17:01
        assert "venció" in buyer.tap(summary)
        order = buyer.order({"PAN": 1}, "zona2", address="Nazca 1, Flores")
    assert order.delivery_date == date(2027, 3, 11)  # the Tuesday is a closed date


def test_a_slot_that_has_ended_today_is_not_offered(buyer):
    DeliveryOption.objects.filter(code="retiro").update(slots=["Temprano 8-9:30", "Tarde 14-18"])
    wanted = {"items": items({"PAN": 1}), "delivery": "retiro", "slot": "temprano"}
    assert buyer.refused("quote_order", date="2027-03-05", **wanted)["slots"] == ["Tarde 14-18"]
    assert buyer.call("quote_order", **wanted)["delivery_date"] == "2027-03-06"


@pytest.mark.parametrize(
    ("wanted", "total"),
    [
        ({"RUBIA": 12, "NEGRA": 12}, "$ 32.640"),
        ({"FERNET": 1, "COCA": 2}, "$ 19.900"),
        ({"VINO-1": 1}, "$ 4.900"),
    ],
)
def test_offers_apply_by_themselves(buyer, wanted, total):
    assert buyer.call("price_items", items=items(wanted))["total"] == total


def test_an_offer_holds_only_for_its_categories_and_dates(marta, buyer, claude):
    assert marta.call("price_items", items=items({"VINO-1": 1}))["total"] == "$ 3.920"
    assert "Vinos para comercios" in claude.last.dynamic
    with time_machine.travel(timezone.now() + timedelta(days=2, hours=13)):  # 23:00 on its last day
        assert buyer.call("price_items", items=items({"PAN": 2}))["total"] == "$ 5.400"
    with time_machine.travel(timezone.now() + timedelta(days=2, hours=15)):
        assert buyer.call("price_items", items=items({"PAN": 2}))["total"] == "$ 10.800"
    assert "Vinos para comercios" not in claude.last.dynamic
    assert "Pan dulce 2x1" not in claude.last.dynamic


def test_deleting_an_offers_product_does_not_widen_it(buyer):
    Promotion.objects.update(category_ids=[])
    Product.objects.filter(sku__in=["COCA", "VINO-1", "VINO-2"]).delete()
    Product.objects.update(price=25000)
    assert "savings" not in buyer.call("price_items", items=items({"FERNET": 1}))


def test_pricing_stores_and_sends_nothing_and_each_of_its_figures_may_be_said(buyer):
    reply = "Son $ 20.888, ahorrás $ 1.932 y cada leche sale $ 1.610."
    reply += " Faltan $ 5.680 para el mínimo y $ 40.680 para envío gratis."
    buyer.call("price_items", reply=reply, items=items({"LECHE": 1}), delivery="zona1", payment="efectivo")
    assert (buyer.texts, Quote.objects.count()) == ([reply], 0)


def test_a_cash_order_has_no_pay_button_and_no_link_at_the_cash_price(buyer):
    order = buyer.order({"VINO-1": 2}, payment="efectivo")
    assert buyer.received[-1].options == []
    assert buyer.refused("create_payment_link", order_ref=order.ref)["error_type"] == "not_allowed"
