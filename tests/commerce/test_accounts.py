"""What a client owes, payments that staff record, and claims to have paid."""

import uuid
from datetime import UTC, date, datetime

import pytest
import time_machine

from commerce.models import Account, DeliveryOption, Order, Payment
from commerce.orders import lifecycle
from commerce.payments import by_staff, settlement
from conversations import money
from escalations import handoff
from tests.buyers import Buyer, items
from tests.customers import work
from tests.fakes.claude import both, calls, says
from tests.model_steps import ESCALATE

pytestmark = pytest.mark.usefixtures("deli")


@pytest.fixture
def marta(twilio, claude):
    """She was imported owing $ 184.300."""
    return Buyer(twilio, claude, "whatsapp:+5491133330004")


def balance(buyer):
    return buyer.conversation.client.accounts.get().balance


def test_the_balance_is_the_opening_figure_and_the_orders_less_the_payments(marta, staff, settings):
    order = marta.order({"FERNET": 1}, payment="cuenta")
    lifecycle.move(marta.order({"PAN": 1}), "cancelled")
    staff("post", "payments/", {"order": order.ref, "amount": "4500"})
    assert "Recibimos tu pago de $ 4.500" in marta.texts[-1]
    assert "Quedan $ 10.000" in marta.texts[-1]
    assert marta.call("get_balance", reply="Debés $ 194.300, con $ 184.300 de antes.")["owing_since"] == "2027-03-05"
    assert marta.texts[-1].startswith("Debés")
    settings.AGENT_BACKEND = "menu"
    assert marta.ask("che cuánto debo?").splitlines()[1:] == [
        "Tu saldo a pagar es de $ 194.300.",
        f"• Pedido #{order.ref}: $ 10.000",
        "• Saldo anterior: $ 184.300",
    ]


def test_a_payment_on_account_pays_the_oldest_first_and_undoing_it_brings_the_debt_back(marta, staff):
    marta.order({"FERNET": 1})
    marta.order({"FERNET": 2})
    body = {"client": marta.conversation.client_id, "amount": "200000", "reference": str(uuid.uuid4())}
    for _ in range(2):
        made = staff("post", "payments/", body).json()
    assert staff("post", "payments/", body | {"amount": "1"}).status_code == 409
    assert [order.due for order in Order.objects.order_by("ref")] == [0, 27800]
    for _ in range(2):
        assert staff("post", f"payments/{made['id']}/undo/").json()["status"] == "undone"
    assert (balance(marta), Order.objects.payable().count()) == (227800, 2)
    assert ["por error" in text for text in marta.texts[-2:]] == [False, True]


def test_a_change_to_a_paid_order_leaves_a_balance_either_way(buyer, staff):
    order = buyer.order({"JAMON": 0.5})
    by_staff.confirm_transfer(order)
    staff("patch", f"orders/{order.ref}/", {"items": items({"JAMON": 0.52})})
    assert (balance(buyer), Order.objects.get().paid_at) == (296, None)
    assert "Quedan $ 296" in buyer.texts[-1]
    buyer.call("create_payment_link", order_ref=order.ref)
    assert "transfiere $ 296" in buyer.texts[-1]

    staff("patch", f"orders/{order.ref}/", {"items": items({"JAMON": 0.4})})
    assert "quedan $ 1.480 a tu favor" in buyer.texts[-1]
    assert buyer.order({"VINO-1": 1}).due == 3420
    assert "Quedan $ 3.420" in buyer.texts[-1]


def test_a_refund_takes_back_the_credit_of_a_cancelled_order_and_no_more(buyer, staff):
    order = buyer.order({"VINO-1": 1})
    by_staff.confirm_transfer(order)
    lifecycle.move(order, "cancelled")
    assert balance(buyer) == -4900
    refund = {"client": buyer.conversation.client_id, "amount": "-4900"}
    assert [staff("post", "payments/", refund).status_code for _ in range(2)] == [201, 409]
    assert balance(buyer) == 0


@pytest.mark.parametrize("amount", ["4900.01", "0", "-1"])
def test_an_impossible_payment_for_an_order_is_refused(buyer, staff, amount):
    order = buyer.order({"VINO-1": 1})
    assert staff("post", "payments/", {"order": order.ref, "amount": amount}).status_code == 409
    assert not Payment.objects.exists()


def test_what_a_provider_confirmed_cannot_be_undone(buyer, gateway, staff):
    buyer.order({"VINO-1": 1})
    buyer.tap(buyer.received[-1])
    gateway.pay()
    settlement.refresh(payment := Payment.objects.get())
    assert staff("post", f"payments/{payment.pk}/undo/").status_code == 409


def test_staff_list_who_owes_and_since_when(marta, buyer, staff, owner):
    by_staff.confirm_transfer(buyer.order({"PAN": 1}))
    client = Account.objects.get(opening__gt=0).client_id
    staff("post", "accounts/", {"client": client, "opening_date": "2026-11-30"})
    [owing] = staff("get", "accounts/?owes=true").json()["results"]
    assert (owing["balance"], owing["owing_since"]) == ("184300.00", "2026-11-30")
    assert "owes $ 184.300" in owner.get("/admin/commerce/account/").text


def test_two_records_of_one_person_keep_both_balances(marta, twilio, claude):
    hidden = Buyer(twilio, claude, "whatsapp:AR.12345")
    by_staff.confirm_transfer(hidden.order({"PAN": 1}))
    hidden.order({"VINO-1": 1})
    marta.ask("Soy yo", ExternalUserId="AR.12345")
    assert (balance(marta), Account.objects.get().payments.count()) == (189200, 1)


@pytest.fixture
def two_orders(buyer):
    return buyer.order({"VINO-1": 1}), buyer.order({"PAN": 1})


@pytest.mark.parametrize("said", ["Ya pagué el {ref}", "Te transferí los $4.900", "quoting"])
def test_a_claim_names_the_order_that_they_meant(buyer, two_orders, said):
    older, newer = two_orders
    if said == "quoting":
        buyer.call("create_payment_link", order_ref=older.ref)
        buyer.ask("Ya transferí", OriginalRepliedMessageSid=buyer.received[-1].sid)
    else:
        buyer.ask(said.format(ref=older.ref))
    tried = buyer.conversation.escalations.get().tried
    assert (str(older) in tried, str(newer) in tried) == (True, False)


def test_a_claim_that_names_none_lists_the_unpaid_ones(buyer, two_orders):
    buyer.ask("Ya transferí")
    tried = buyer.conversation.escalations.get().tried
    assert all(str(order) in tried for order in two_orders)
    by_staff.confirm_transfer(two_orders[0])
    assert buyer.conversation.state == "bot"


def test_a_claim_on_an_opening_balance_reaches_staff(marta):
    marta.ask("Ya transferí")
    assert "184.300" in marta.conversation.escalations.get().tried


@pytest.mark.parametrize("backend", ["messages_api", "menu"])
def test_a_part_payment_is_acknowledged_as_said_and_reaches_staff_as_a_payment(marta, claude, settings, backend):
    settings.AGENT_BACKEND = backend
    claim = calls("check_payment_status", customer_says_paid=True, amount=100_000)
    claude.will(both(says("Dale, queda anotado lo del resto."), claim))
    heard = marta.ask("te transferí 100 lucas, el resto la semana que viene")
    assert ("$ 100.000" if backend == "menu" else "lo del resto") in heard
    assert "184.300" not in heard
    escalation = marta.conversation.escalations.get()
    assert (escalation.reason, "la semana que viene" in escalation.wants) == ("payment_to_check", True)
    assert ("100.000" in escalation.tried, "184.300" in escalation.tried) == (True, True)


def test_marking_the_order_paid_ends_the_handoff_that_its_claim_opened(buyer, two_orders):
    older, newer = two_orders
    for _ in range(2):
        buyer.ask(f"Ya pagué el {older.ref}")
    by_staff.confirm_transfer(newer)
    assert buyer.conversation.state == "waiting"
    by_staff.confirm_transfer(older)
    work()
    assert (buyer.conversation.state, buyer.conversation.tickets.get().status) == ("bot", "closed")
    assert buyer.texts[-1].startswith("Recibimos tu pago")


def test_whoever_took_the_chat_keeps_it_when_the_claim_is_settled(buyer, agent):
    order = buyer.order({"PAN": 1})
    buyer.ask("Ya pagué")
    handoff.take(buyer.conversation.pk, agent)
    by_staff.confirm_transfer(order)
    conversation = buyer.conversation
    assert (conversation.state, conversation.waiting_since, handoff.open_escalation(conversation)) == (
        "human",
        None,
        None,
    )


@pytest.mark.parametrize("claim_first", [True, False])
def test_a_handoff_that_is_also_about_something_else_stays(buyer, claude, claim_first):
    order = buyer.order({"PAN": 1})
    claude.will(ESCALATE, says("Bien."))
    for text in ["Ya pagué", "Además llegó roto"] if claim_first else ["Llegó roto", "Ya pagué"]:
        buyer.ask(text)
    by_staff.confirm_transfer(order)
    assert buyer.conversation.state == "waiting"


def test_somebody_with_no_account_owes_nothing(buyer):
    DeliveryOption.objects.all().delete()  # a free one would put a formatted zero in the cache
    money.show.cache_clear()
    assert buyer.call("get_balance", reply="Nada.")["owes"] is None


def test_a_refund_is_of_one_payment_and_its_cancelled_order_is_no_longer_paid(buyer, owner, settings, staff):
    order, other = buyer.order({"VINO-1": 1}), buyer.order({"PAN": 1})
    for each in (order, other):
        by_staff.confirm_transfer(each)
    for each in (order, other):
        lifecycle.move(each, "cancelled")
    paid = order.payments.get()
    page = f"/admin/sales/pay/account/{paid.account_id}/?refund"
    form = {"amount": "4900", "key": uuid.uuid4()}
    assert "required" in owner.post(page, form).text
    assert "At most $ 4.900" in owner.post(page, form | {"refund_of": paid.pk, "amount": "5000"}).text
    assert [owner.post(page, form | {"refund_of": paid.pk}).status_code for _ in range(2)] == [302, 302]
    assert (balance(buyer), staff("get", f"orders/{order.ref}/").json()["paid_at"]) == (-5400, None)
    assert staff("post", f"payments/{paid.pk}/undo/").status_code == 409
    settings.AGENT_BACKEND = "menu"
    assert "pagado" not in buyer.ask("mis pedidos")


@pytest.mark.parametrize("way", ["amending", "cancelling and ordering again", "ordering again and cancelling"])
def test_money_paid_by_card_never_gets_the_cash_discount(buyer, way):
    paid = buyer.order({"VINO-1": 10})
    by_staff.confirm_transfer(paid)
    if way == "cancelling and ordering again":
        lifecycle.move(paid, "cancelled")
        work()
    order = buyer.order({"VINO-1": 10}, payment="efectivo", amends=paid.ref if way == "amending" else None)
    if way == "ordering again and cancelling":
        lifecycle.move(paid, "cancelled")
        work()
    order.refresh_from_db()
    assert (order.total, order.due, balance(buyer)) == (49000, 0, 0)
    assert any("no se aplica a lo que se pagó" in text and "Total: $ 49.000" in text for text in buyer.texts)


def test_what_is_added_to_a_paid_order_gets_the_discount(buyer, staff):
    order = buyer.order({"VINO-1": 10})
    by_staff.confirm_transfer(order)
    buyer.order({"VINO-1": 12}, payment="efectivo", amends=order.ref)
    assert balance(buyer) == 8820
    staff("post", f"orders/{order.ref}/paid/")
    assert (balance(buyer), Order.objects.get().total) == (0, 57820)


def test_a_summary_whose_discount_a_payment_has_since_taken_cannot_be_confirmed(buyer):
    order = buyer.order({"VINO-1": 10})
    change = buyer.quote({"VINO-1": 10}, payment="efectivo", amends=order.ref)
    by_staff.confirm_transfer(order)
    assert ("no lo hice" in buyer.tap(change), Order.objects.get().payment_code) == (True, "")


def test_staff_say_that_a_cash_order_was_paid_otherwise_and_undoing_it_brings_the_discount_back(buyer, staff):
    order = buyer.order({"VINO-1": 10}, payment="efectivo")
    body = {"order": order.ref, "amount": "49000"}
    assert staff("post", "payments/", body).status_code == 409
    made = staff("post", "payments/", body | {"method": "(other)"}).json()
    assert (balance(buyer), Order.objects.get().total) == (0, 49000)
    staff("post", f"payments/{made['id']}/undo/")
    assert (balance(buyer), list(order.changes.values_list("kind", flat=True))) == (44100, ["repriced"] * 2)


def test_a_surcharge_that_was_paid_cannot_be_amended_away(buyer):
    order = buyer.order({"VINO-1": 10}, payment="credito")
    by_staff.confirm_transfer(order)
    wanted = {"items": items({"VINO-1": 10}), "delivery": "retiro", "payment": "efectivo", "amends": order.ref}
    assert buyer.refused("quote_order", **wanted)["error_type"] == "not_allowed"


def test_a_new_accounts_opening_date_is_the_day_where_the_business_is(customer):
    with time_machine.travel(datetime(2027, 3, 6, 1, tzinfo=UTC)):
        customer.ask("Una consulta")
        assert Account.of(customer.conversation.client_id, "ARS").opening_date == date(2027, 3, 5)
