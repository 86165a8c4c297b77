from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

import pytest
import time_machine
from django.db import connection
from django.utils import timezone

from commerce.models import Order, Payment, Product, Shop
from commerce.orders import changes, lifecycle
from commerce.orders.estimates import Request
from commerce.orders.items import Wanted
from commerce.payments import settlement
from common.diagnosis import SetupProblem
from config.operations import diagnosis
from conversations.clients import privacy
from skills_app.models import Breaker
from tests.customers import later, work
from tests.fakes.claude import calls, says
from tests.fakes.payments import MercadoPago, Stripe
from tests.files import picture

pytestmark = pytest.mark.usefixtures("shop")


@pytest.fixture
def link(gateway, order, customer):
    return customer.tap(customer.received[-1])


def settle():
    settlement.poll_pending()
    work()


def thanks(customer):
    return sum("Recibimos tu pago" in text for text in customer.texts)


def paid():
    return Order.objects.get().paid_at is not None


def test_the_amount_is_the_orders_and_asking_twice_gives_the_same_link(link, gateway, order, customer, claude):
    claude.will(calls("create_payment_link", order_ref=order.ref))
    assert customer.ask("Pasámelo de nuevo") == link
    assert link.endswith(gateway.latest["id"])
    assert (gateway.amount, len(gateway.by_key)) == (order.total, 1)


def test_repeated_and_late_webhooks_thank_once(link, gateway, client, customer):
    gateway.pay()
    for event in ("completed", "completed", "expired"):
        assert gateway.notify(client, event=event) == 200
        settle()
    assert (paid(), thanks(customer), Payment.objects.get().status) == (True, 1, "paid")


def test_a_forged_webhook_is_refused(link, gateway, client, settings):
    assert gateway.notify(client, secret="guess") == 403
    settings.STRIPE_WEBHOOK_SECRET = settings.MERCADOPAGO_WEBHOOK_SECRET = ""
    assert gateway.notify(client, secret="") == 403


def test_a_signed_webhook_proves_nothing_until_the_provider_agrees(link, gateway, client):
    gateway.half_pay()
    gateway.notify(client)
    settle()
    assert not paid()


def test_polling_finds_a_payment_whose_webhook_was_lost(link, gateway, customer):
    gateway.pay()
    with time_machine.travel(timezone.now() + timedelta(minutes=2)):
        settle()
    assert (paid(), thanks(customer)) == (True, 1)


@pytest.mark.parametrize("wrong", ["amount", "currency", "reference"])
def test_a_mismatch_escalates(link, gateway, client, customer, wrong):
    gateway.pay(wrong)
    gateway.notify(client)
    settle()
    assert (paid(), thanks(customer), customer.conversation.state) == (False, 0, "waiting")


def test_money_for_a_cancelled_order_escalates(link, gateway, client, customer, order):
    lifecycle.move(order, "cancelled")
    gateway.pay()
    gateway.notify(client)
    settle()
    assert (thanks(customer), customer.conversation.state) == (0, "waiting")


def test_an_expired_link_is_replaced(link, gateway, client, customer):
    gateway.expire()
    gateway.notify(client)
    settle()
    assert customer.tap(customer.received[1]) not in ("", link)


def test_when_the_provider_is_down_a_person_takes_over(gateway, order, customer):
    gateway.down = True
    assert "seguimiento" in customer.tap(customer.received[-1])


def test_a_wrong_key_reaches_staff_and_doctor_with_its_reason_and_opens_no_breaker(gateway, order, customer, settings):
    assert "accepts the key" in diagnosis.payments()
    settings.STRIPE_SECRET_KEY = settings.MERCADOPAGO_ACCESS_TOKEN = "wrong"
    assert "seguimiento" in customer.tap(customer.received[-1])
    assert "HTTP 401: Invalid key" in customer.conversation.escalations.get().tried
    assert (Breaker.objects.filter(failures__gt=0).exists(), Payment.objects.exists()) == (False, False)
    with pytest.raises(SetupProblem, match="Invalid key"):
        diagnosis.payments()


@pytest.mark.parametrize("gateway", [Stripe], indirect=True)
@pytest.mark.parametrize(("price", "reason"), [(10, "at least 50 cents"), (400_000, "no more than")])
def test_an_amount_out_of_stripes_limits_is_not_tried_again(gateway, quote, customer, claude, price, reason):
    Product.objects.update(price=price)
    customer.tap(quote())
    claude.will(calls("create_payment_link", order_ref=Order.objects.get().ref))
    customer.ask("Pasame el link")
    assert (reason in customer.conversation.escalations.get().tried, customer.result.get("error_type")) == (True, None)


@pytest.mark.parametrize("gateway", [MercadoPago], indirect=True)
def test_mercado_pago_gets_an_expiry_and_no_link_in_another_currency_is_sent(gateway, order, customer):
    gateway.currency = "BRL"
    assert "checkout.example" not in customer.tap(customer.received[-1])
    assert "charges in BRL" in customer.conversation.escalations.get().tried
    assert gateway.latest["expiration_time"] == "P1D"


def test_a_link_that_is_about_to_end_is_not_sent_again(link, gateway, customer):
    with later(hours=23, minutes=30):
        assert customer.tap(customer.received[1]) not in ("", link)


def test_saying_so_when_the_provider_agrees_is_thanked_once(link, gateway, customer):
    gateway.pay()
    customer.ask("ya pagué")
    assert (thanks(customer), len(customer.texts), customer.conversation.state) == (1, 4, "bot")


@pytest.mark.parametrize("claim", ["Ya pagué!", "listo, te transferí recién", "I already paid"])
def test_a_claim_goes_to_staff_with_no_model_and_marks_nothing_paid(order, customer, claude, claim):
    assert "verificar el pago" in customer.ask(claim)
    assert (paid(), customer.conversation.state, len(claude.seen)) == (False, "waiting", 1)


def test_the_model_looks_at_a_photo_and_reports_it_only_if_it_is_a_receipt(order, customer, claude):
    claude.will(says("Esa marca no la tenemos."), calls("check_payment_status", customer_says_paid=True))
    assert customer.ask(**customer.file_fields(picture(), "image/png")) == "Esa marca no la tenemos."
    assert ("If it is a receipt" in claude.last.dynamic, customer.conversation.state) == (True, "bot")
    assert "verificar el pago" in customer.ask(**customer.file_fields(picture(), "image/png"))
    assert (paid(), customer.conversation.state) == (False, "waiting")


def test_with_no_model_staff_look_at_what_may_be_a_receipt(order, customer, settings):
    settings.AGENT_BACKEND = "menu"
    assert "verificar el pago" in customer.ask(**customer.file_fields(picture(), "image/png"))


@pytest.mark.parametrize("said", ["todavía no transferí", "¿cómo pago?"])
def test_talk_of_paying_is_not_a_claim(order, customer, said):
    assert customer.ask(said) == "Bien."


def test_a_transfer_needs_no_account_and_staff_confirm_it(order, customer, owner):
    Shop(pk=1, bank_details="Alias: la.tienda").save()
    assert "$ 3.703,50" in customer.tap(customer.received[-1])
    assert "Alias: la.tienda" in customer.texts[-1]
    for _ in range(2):
        owner.post(f"/admin/commerce/order/{order.ref}/change/", {"status": "new", "transfer_received": "on"})
        work()
    assert (paid(), thanks(customer)) == (True, 1)


def test_the_simulator_touches_no_stock_money_or_person(gateway, yerba, owner, claude, twilio, alerts):
    def say(**data):
        owner.post("/admin/simulator/chat/", data)
        work()
        return owner.get("/admin/simulator/chat/").context["thread"][-1]

    claude.will(calls("quote_order", items=[{"sku": "Y-1", "quantity": 3}], delivery="pickup"))
    confirmation = say(tap=f"{say(text='Quiero yerba').pk}:0")
    assert "pay.example/sandbox" in say(tap=f"{confirmation.pk}:0").text
    assert "seguimiento" in say(text="ya pagué").text
    assert (Product.objects.get().stock, gateway.by_key, twilio.records, twilio.typing, alerts.requests) == (
        20,
        {},
        [],
        [],
        [],
    )


def test_from_hello_to_paid(demo, gateway, customer, claude, alerts, client):
    Shop.objects.update(provider=gateway.name)
    assert "Distribuidora El Ceibo" in customer.ask("Hola")

    claude.will(
        calls("create_client", name="Almacén Sur"), calls("search_products", query=""), says("El arroz sale $ 14.500.")
    )
    assert customer.ask("Soy de Almacén Sur, ¿qué productos hay?") == "El arroz sale $ 14.500."
    assert customer.conversation.client.name == "Almacén Sur"

    claude.will(calls("quote_order", items=[{"sku": "ALM-140", "quantity": 15}], delivery="pickup"))
    assert "$ 206.625" in customer.ask("Cotizame 15 de arroz, retiro yo")
    summary = customer.received[-1]

    exception = {"wants": "Descuento en 2 cajas", "tried": "Expliqué la escala", "next_step": "Decidir"}
    claude.will(calls("escalate_to_human", reason="commercial_exception", **exception))
    assert customer.ask("¿Me hacés un descuento especial sin volumen, por 2 cajas?").endswith(
        f"#{customer.conversation.tickets.get().ref}."
    )
    assert "commercial_exception" in alerts.requests[0].json["message"]
    assert "precios-por-volumen.md" in alerts.requests[0].json["message"]

    assert "confirmado" in customer.tap(summary)
    assert "https://checkout.example/" in customer.tap(customer.received[-1])
    gateway.pay()
    gateway.notify(client)
    settle()
    assert customer.texts[-1].startswith("Recibimos tu pago de $ 206.625")
    assert Product.objects.get(sku="ALM-140").stock == 335


def correct(order, user, quantity):
    request = replace(Request.like(order, by_staff=True), items=[Wanted("Y-1", quantity)])
    changes.correct(request, user=user, seen_version=order.version)


def test_a_link_for_an_old_total_is_closed_and_the_new_one_has_the_new_total(link, gateway, order, customer, agent):
    old = gateway.latest
    correct(order, agent, 4)
    settle()
    assert old["status"] in ("expired", "canceled")
    assert Payment.objects.get().status == "closed"
    customer.tap(customer.received[-1])
    assert gateway.amount == Decimal("4938")


def test_a_cancelled_orders_link_is_closed_although_the_provider_was_down(link, gateway, order):
    gateway.down = True
    lifecycle.move(order, "cancelled")
    settle()
    assert Payment.objects.get().status == "closing"
    gateway.down = False
    with time_machine.travel(timezone.now() + timedelta(minutes=2)):
        settle()
    assert (Payment.objects.get().status, gateway.latest["status"] in ("expired", "canceled")) == ("closed", True)


def test_a_link_that_was_paid_just_before_the_change_counts_as_part(link, gateway, order, customer, agent):
    gateway.pay()
    correct(order, agent, 4)
    settle()
    order.refresh_from_db()
    assert (order.amount_paid, order.due) == (Decimal("3703.50"), Decimal("1234.50"))
    assert "Quedan $ 1.234,50" in customer.texts[-1]


def test_a_link_made_while_the_order_changes_is_never_sent(gateway, order, customer, agent):
    create = gateway.create

    def create_during_a_correction(request):
        gateway.create = create
        correct(order, agent, 4)
        connection.close()
        return create(request)

    gateway.create = create_during_a_correction
    assert "checkout.example" not in customer.tap(customer.received[-1])
    settle()
    assert gateway.latest["status"] in ("expired", "canceled")


def test_erasing_a_client_closes_their_link(link, gateway, customer):
    privacy.erase(customer.conversation.client)
    settle()
    assert gateway.latest["status"] in ("expired", "canceled")


def test_a_link_paid_as_its_client_is_erased_stays_on_record_and_alerts(link, gateway, customer, client, alerts, owner):
    privacy.erase(customer.conversation.client)
    gateway.pay()
    for _ in range(2):
        gateway.notify(client)
        settle()
    payment = Payment.objects.get()
    assert (payment.status, payment.account, payment.amount) == ("paid", None, Decimal("3703.50"))
    assert sum(gateway.latest["id"] in request.json["message"] for request in alerts.requests) == 1
    assert "cliente borrado" in owner.get(f"/admin/commerce/payment/{payment.pk}/change/").text
