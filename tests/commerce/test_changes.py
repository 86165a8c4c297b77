"""Orders that change: by the customer, by staff, and while staff have the chat."""

from datetime import timedelta
from decimal import Decimal

import pytest
import time_machine
from django.utils import timezone

from commerce.models import Order, Product, Quote
from commerce.orders import lifecycle
from conversations.clients import privacy
from escalations import handoff, replies
from tests.buyers import items, stock
from tests.customers import close_window, work
from tests.fakes import twilio as fake

pytestmark = pytest.mark.usefixtures("deli")


def lines(sale):
    return {line.sku: line.quantity for line in sale.lines.all()}


def test_an_amendment_leaves_one_order_one_delivery_charge_and_the_right_stock(buyer, alerts):
    order = buyer.order({"LECHE": 4, "PAN": 1}, "zona2", address="Nazca 1", slot="tarde", note="Timbre B")
    change = buyer.quote({"LECHE": 5, "VINO-1": 1}, "zona2", amends=order.ref)
    assert (Order.objects.get().total, stock("LECHE")) == (88680, 1)
    assert "Nuevo total: $ 107.500" in buyer.tap(change)
    buyer.tap(change)

    order = Order.objects.get()
    assert (lines(order), order.delivery_price) == ({"LECHE": 5, "VINO-1": 1}, 6000)
    assert (order.address, order.delivery_slot, order.note) == ("Nazca 1", "Tarde 14:00-18:00", "Timbre B")
    assert [stock(sku) for sku in ("LECHE", "PAN", "VINO-1")] == [0, 30, 19]
    assert (lines(order.quote), order.quote.total) == ({"LECHE": 4, "PAN": 1}, 88680)
    assert list(order.changes.values_list("kind", "author")) == [("amended", "")]
    assert "modificó" in alerts.requests[-1].json["title"]
    lifecycle.move(order, "cancelled")
    assert [stock(sku) for sku in ("LECHE", "PAN", "VINO-1")] == [5, 30, 20]


def test_in_an_amendment_only_an_unchanged_line_keeps_its_price_and_its_ended_offer(buyer):
    order = buyer.order({"PAN": 2, "VINO-1": 1})
    Product.objects.update(price=10000)
    with time_machine.travel(timezone.now() + timedelta(days=3)):
        assert "Total: $ 25.400" in buyer.quote({"PAN": 2, "VINO-1": 2}, amends=order.ref).text
        assert "Total: $ 44.900" in buyer.quote({"PAN": 4, "VINO-1": 1}, amends=order.ref).text


@pytest.mark.parametrize("meanwhile", [{"status": "preparing"}, {"status": "cancelled"}, {"items": items({"PAN": 1})}])
def test_if_staff_started_meanwhile_nothing_changes_and_a_person_is_called(buyer, staff, meanwhile):
    order = buyer.order({"VINO-1": 1})
    change = buyer.quote({"VINO-1": 1, "LECHE": 1}, amends=order.ref)
    staff("patch", f"orders/{order.ref}/", meanwhile)
    assert "no pude cambiarlo" in buyer.tap(change)
    assert ("LECHE" in lines(Order.objects.get()), stock("LECHE")) == (False, 5)
    assert buyer.conversation.state == "waiting"
    assert "Leche entera" in buyer.conversation.escalations.get().tried


def test_a_started_order_or_somebody_elses_cannot_be_amended(buyer, twilio, claude):
    order = buyer.order({"VINO-1": 1})
    wanted = {"items": items({"PAN": 1}), "delivery": "retiro", "amends": order.ref}
    assert type(buyer)(twilio, claude).refused("quote_order", **wanted)["error_type"] == "not_found"
    lifecycle.move(order, "preparing")
    assert buyer.refused("quote_order", **wanted)["error_type"] == "not_allowed"


def test_an_amendment_that_runs_out_of_stock_leaves_the_order_whole(buyer):
    order = buyer.order({"VINO-1": 1})
    change = buyer.quote({"PAN": 1, "LECHE": 2}, amends=order.ref)
    Product.objects.filter(sku="LECHE").update(stock=1)
    assert "sigue como estaba" in buyer.tap(change)
    assert (lines(Order.objects.get()), stock("VINO-1"), stock("PAN")) == ({"VINO-1": 1}, 19, 30)


@pytest.mark.parametrize("backend", ["messages_api", "menu"])
def test_the_same_as_last_time_is_at_todays_prices_however_old(buyer, settings, backend):
    lifecycle.move(buyer.order({"JAMON": 0.5, "VINO-1": 2, "PAN": 1}), "delivered")
    lifecycle.move(buyer.order({"LECHE": 1}), "cancelled")
    Product.objects.update(price=1000)
    Product.objects.filter(sku="PAN").update(active=False)
    settings.AGENT_BACKEND = backend
    work()
    with time_machine.travel(timezone.now() + timedelta(days=400)):
        if backend == "menu":
            buyer.ask("Hola, mandame lo mismo que la vez pasada")
        else:
            buyer.call("repeat_order")
        assert "no puedo incluir: Pan dulce" in buyer.texts[-1]
        buyer.tap(buyer.received[-1])
    assert (lines(Order.objects.first()), Order.objects.first().total) == ({"JAMON": Decimal("0.5"), "VINO-1": 2}, 2500)


def test_the_model_sees_an_old_order_without_its_old_prices(buyer, claude):
    buyer.order({"VINO-1": 2})
    with time_machine.travel(timezone.now() + timedelta(days=90)):
        assert buyer.call("list_orders", reply="Bien.")["last_order"]["items"][0]["sku"] == "VINO-1"
    assert "Alto Cerro" in claude.last.dynamic
    assert "4.900" not in claude.last.everything


def test_a_corrected_weight_keeps_the_agreed_prices_offers_and_free_delivery(buyer, staff):
    order = buyer.order({"JAMON": 3.7, "PAN": 2}, "zona1", address="Medrano 820", payment="efectivo")
    assert order.delivery_price == 0
    Product.objects.update(price=99999)
    with time_machine.travel(timezone.now() + timedelta(days=3)):
        buyer.ask("Gracias")
        for _ in range(2):
            shown = staff("patch", f"orders/{order.ref}/", {"items": items({"JAMON": 3.525, "PAN": 2})}).json()
    assert (shown["total"], shown["lines"][0]["quantity"], shown["lines"][1]["quantity"]) == ("51813.00", 3.525, 2)
    assert [(change["kind"], change["author"]) for change in shown["changes"]] == [("corrected", "api-Agents")]
    assert sum("Total: $ 51.813" in text for text in buyer.texts) == 1
    assert (stock("JAMON"), Quote.objects.get().total) == (Decimal("6.475"), 54144)


def test_a_line_whose_product_is_gone_can_still_be_weighed(buyer, staff):
    order = buyer.order({"JAMON": 0.5})
    Product.objects.filter(sku="JAMON").delete()
    assert staff("patch", f"orders/{order.ref}/", {"items": items({"JAMON": 0.52})}).json()["total"] == "7696.00"


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({"items": items({"VINO-1": 1.5})}, 400),
        ({"items": items({"VINO-1": 21})}, 400),
        ({"items": items({"NADA": 1})}, 400),
        ({"items": [{"sku": "VINO-1"}]}, 400),
        ({"items": []}, 400),
        ({"delivery": "zona1"}, 400),
        ({"items": items({"VINO-1": 2}), "version": 7}, 409),
        ({"items": items({"VINO-1": 2}), "status": "new"}, 409),
    ],
)
def test_a_refused_correction_changes_nothing(buyer, staff, body, status):
    order = buyer.order({"VINO-1": 1})
    lifecycle.move(order, "preparing")
    assert staff("patch", f"orders/{order.ref}/", body).status_code == status
    assert (Order.objects.get().total, stock("VINO-1")) == (4900, 19)


def test_a_program_may_send_back_the_order_that_it_read_with_a_new_status(buyer, staff):
    order = buyer.order({"LECHE": 2}, "zona1", address="Medrano 820")
    for status in ("shipped", "delivered", "delivered"):
        read = staff("get", f"orders/{order.ref}/").json()
        assert staff("put", f"orders/{order.ref}/", read | {"status": status}).json()["status"] == status
    assert staff("patch", f"orders/{order.ref}/", {"address": "Otra 1"}).status_code == 409


@pytest.fixture
def staffs_quote(buyer, staff):
    buyer.ask("Quiero hablar del precio")
    body = {"conversation": buyer.conversation.pk, "delivery": "retiro"}
    body["items"] = [{"sku": "PAN", "quantity": 6, "unit_price": "3000"}]
    for _ in range(2):
        assert staff("post", "quotes/", body, **{"Idempotency-Key": "k"}).status_code == 201
    assert len(buyer.texts) == 2
    return buyer.received[-1]


def test_confirm_and_pay_work_while_staff_have_the_chat_and_the_bot_stays_silent(buyer, staffs_quote):
    assert "Total: $ 18.000" in buyer.tap(staffs_quote)  # their own price gets no offer on top
    assert "LA.NONA" in buyer.tap(buyer.received[-1])
    assert (buyer.conversation.state, buyer.conversation.waiting_since) == ("human", None)
    assert buyer.ask("¿Y a qué hora paso?") == ""


def test_a_confirm_is_not_lost_when_staff_reply_before_it_is_handled(buyer, staffs_quote, agent):
    buyer.send(**buyer.tap_fields(staffs_quote))
    replies.send_text(buyer.conversation.pk, user=agent, text="Cualquier cosa avisame.")
    work()
    assert Order.objects.get().total == 18000
    assert "confirmado" in buyer.texts[-1]


@pytest.mark.parametrize("typed", ["sí", "1", "Confirmar"])
def test_words_typed_to_a_person_confirm_nothing(buyer, staffs_quote, typed):
    assert buyer.ask(typed) == ""
    assert (Order.objects.count(), bool(buyer.conversation.waiting_since)) == (0, True)


def test_a_number_confirms_a_quote_that_went_as_numbered_text(buyer, twilio, agent):
    twilio.faults = [fake.error(21656)]
    buyer.quote({"PAN": 1})
    handoff.take(buyer.conversation.pk, agent)
    assert "confirmado" in buyer.ask("1")


def test_a_confirm_that_fails_with_staff_is_explained_and_waits_for_them(buyer, staffs_quote):
    Product.objects.update(stock=0)
    assert "no hice el pedido" in buyer.tap(staffs_quote)
    assert buyer.conversation.waiting_since


def test_a_quote_that_cannot_be_sent_is_not_made(buyer, staff):
    buyer.ask("Una consulta")
    close_window()
    body = {"conversation": buyer.conversation.pk, "delivery": "retiro", "items": items({"PAN": 1})}
    assert staff("post", "quotes/", body).json()["reason"] == "window_closed"
    assert (Quote.objects.count(), buyer.conversation.state) == (0, "bot")


def test_an_order_by_hand_leaves_the_chat_and_its_open_quote_alone(buyer, staff):
    open_quote = buyer.quote({"PAN": 1})
    body = {"client": buyer.conversation.client_id, "delivery": "zona1", "address": "Medrano 820"}
    for _ in range(2):
        staff("post", "orders/", body | {"items": items({"VINO-1": 1})}, **{"Idempotency-Key": "k"})
    assert staff("post", "orders/", body | {"items": items({"PAN": 1})}, **{"Idempotency-Key": "k"}).status_code == 409
    assert (Order.objects.get().total, buyer.conversation.state) == (8400, "bot")
    assert buyer.texts[-1].startswith("Anotamos tu pedido")
    assert "confirmado" in buyer.tap(open_quote)


def test_erasing_a_client_returns_the_stock_of_open_orders_only(buyer):
    lifecycle.move(buyer.order({"VINO-1": 3}), "delivered")
    lifecycle.move(buyer.order({"VINO-1": 4}), "cancelled")
    order = buyer.order({"VINO-1": 2, "JAMON": 0.25})
    buyer.tap(buyer.quote({"VINO-1": 5, "JAMON": 0.25}, amends=order.ref))
    privacy.erase(buyer.conversation.client)
    assert (stock("VINO-1"), stock("JAMON")) == (17, 10)
