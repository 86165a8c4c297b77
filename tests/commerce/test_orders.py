from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from decimal import Decimal

import pytest
import time_machine
from django.db import connection
from django.utils import timezone
from model_bakery import baker

from commerce import catalogue
from commerce.models import Order, Price, Product, Quote
from conversations.models import Client, ClientCategory
from conversations.turns import turn
from conversations.workers import leases
from tests.customers import Customer, work
from tests.fakes import twilio as fake
from tests.fakes.claude import calls, says
from tests.model_steps import meanwhile

pytestmark = pytest.mark.usefixtures("shop")


def create(claude, *before):
    claude.will(*before, lambda _: calls("create_order", quote_ref=latest_ref()), says("Listo."))


def latest_ref():
    try:
        return Quote.objects.latest("ref").ref
    finally:
        connection.close()


def stock():
    return Product.objects.get().stock


@pytest.mark.parametrize("typed", ["yerva nandu", "YERBAS", "y1", "del monte", "yrba 1kg", "ñand"])
def test_products_are_found_as_customers_type_them(yerba, typed):
    baker.make(Product, name="Azúcar 1 kg", sku="A-2", price=1)
    assert [product.sku for product in catalogue.search(typed, limit=5).products] == ["Y-1"]


def test_a_search_shows_only_this_clients_prices(yerba, customer, claude):
    category = baker.make(ClientCategory)
    baker.make(Price, product=yerba, category=category, amount=900)
    for expected in (["$ 1.234,50", "$ 1.100"], ["$ 900"]):
        claude.will(calls("search_products", query="yerba"), says("Hay."))
        customer.ask("Soy mayorista, ¿precio?")
        [found] = claude.result["products"]
        assert [found["price"], *(tier["unit_price"] for tier in found.get("prices", []))] == expected
        Client.objects.update(category=category)


@pytest.mark.parametrize(
    ("quantity", "delivery", "total"), [(3, "pickup", "3.703,50"), (10, "van", "11.500"), (19, "van", "20.900")]
)
def test_code_prices_the_quote_and_sends_it(quote, quantity, delivery, total):
    summary = quote(quantity, delivery=delivery, address="Mitre 1")
    assert f"*Total: $ {total}*" in summary.text
    assert "Válida hasta" in summary.text
    assert [title for _, title in summary.options] == ["Confirmar", "Modificar"]


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"delivery": "van"}, "bad_arguments"),
        ({"delivery": "drone"}, "bad_arguments"),
        ({"quantity": 0}, "bad_arguments"),
        ({"quantity": 1}, "not_allowed"),
        ({"items": [{"sku": "Y-1", "quantity": 15}] * 2}, "not_allowed"),
        ({"items": [{"sku": "nope", "quantity": 2}]}, "not_found"),
    ],
)
def test_a_quote_that_cannot_be_made(quote, claude, arguments, error):
    quote(**arguments)
    assert (claude.result["error_type"], Quote.objects.count()) == (error, 0)


def test_any_number_of_taps_make_one_order_at_the_quoted_price_with_no_model(quote, customer, claude, alerts):
    summary = quote()
    Product.objects.update(price=9999)
    for _ in range(2):
        customer.send(**customer.tap_fields(summary))
    work()
    assert "ya es tu pedido" in customer.tap(summary)
    assert (Order.objects.get().total, stock(), len(claude.seen)) == (Decimal("3703.50"), 17, 1)
    assert sum("confirmado" in text for text in customer.texts) == len(alerts.requests) == 1


@pytest.mark.parametrize(
    ("said", "ordered"),
    [
        (["dale"], True),
        (["Sí, confirmo", "gracias"], True),
        (["👍"], True),
        (["sí, pero que sean 5"], False),
        (["que sean 5", "dale"], False),
        (["dale", "no, esperá"], False),
        (["dale?"], False),
        (["entendido"], False),
    ],
)
def test_code_decides_what_a_yes_is(quote, customer, claude, said, ordered):
    quote()
    create(claude)
    for text in said:
        customer.send(text)
    work()
    assert Order.objects.exists() is ordered
    if not ordered:
        assert claude.result["error_type"] == "not_allowed"
        assert customer.received[-1].options[0][1] == "Confirmar"


def test_a_yes_to_a_later_question_is_not_a_yes_to_the_quote(quote, customer, claude):
    quote()
    claude.will(says("Sí. ¿Necesitás factura?"))
    customer.ask("¿Facturan?")
    create(claude)
    customer.ask("sí")
    assert not Order.objects.exists()
    create(claude)
    customer.ask("sí")
    assert Order.objects.exists()


def test_no_order_while_a_newer_message_is_unread(quote, customer, claude):
    ref = quote() and latest_ref()
    claude.will(meanwhile(lambda: customer.send("no, pará"), calls("create_order", quote_ref=ref)), says("Bien."))
    customer.ask("dale")
    assert not Order.objects.exists()


def test_no_order_from_a_quote_that_never_left(quote, customer, claude, twilio):
    customer.ask("Una consulta")
    twilio.faults = [fake.error(20429, 429)]
    quote()
    create(claude)
    customer.ask("dale")
    assert not Order.objects.exists()


def test_a_replaced_expired_or_borrowed_quote_makes_no_order(quote, customer, other, claude):
    first, second = quote(3), quote(4)
    assert "reemplazada" in customer.tap(first)
    create(claude)
    other.ask("sí")
    assert claude.result["error_type"] == "not_found"
    with time_machine.travel(timezone.now() + timedelta(hours=25)):
        assert "venció" in customer.tap(second)
    assert not Order.objects.exists()


def test_the_menu_backend_takes_a_typed_yes(quote, customer, settings):
    quote()
    settings.AGENT_BACKEND = "menu"
    assert "confirmado" in customer.ask("dale")


def test_workers_racing_for_the_last_units_never_oversell(quote, twilio):
    customers = [Customer(twilio) for _ in range(6)]
    summaries = [quote(8, who) for who in customers]
    for who, summary in zip(customers, summaries, strict=True):
        who.send(**who.tap_fields(summary))
    claimed = leases.claim_conversations(10)
    connection.close()
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda lease: (turn.run(lease), connection.close()), claimed))
    assert (Order.objects.count(), stock()) == (2, 4)
    assert sum("stock suficiente" in who.texts[-1] for who in customers) == 4


def test_a_customer_may_cancel_until_staff_start(order, customer, other, claude):
    for who, status, error in (
        (other, "new", "not_found"),
        (customer, "preparing", "not_allowed"),
        (customer, "new", None),
    ):
        Order.objects.update(status=status)
        claude.will(calls("cancel_order", order_ref=order.ref), says("Bien."))
        who.ask("Cancelá el pedido")
        assert claude.result.get("error_type") == error
    assert stock() == 20
    claude.will(calls("list_orders"), says("Bien."))
    customer.ask("¿Y mis pedidos?")
    assert [listed["status"] for listed in claude.result["orders"]] == ["cancelled"]


def test_staff_move_an_order_forward_as_suits_a_pickup_and_the_customer_is_told(order, customer, agent, signed_in):
    page = f"/admin/commerce/order/{order.ref}/change/"
    for status in ("shipped", "ready", "ready", "new"):
        signed_in(agent).post(page, {"status": status})
        work()
    assert Order.objects.get().status == "ready"
    assert customer.texts[2:] == [f"Tu pedido #{order.ref} está listo para retirar."]
    assert list(order.changes.values_list("author", "after")) == [(agent.username, "Listo para retirar")]
