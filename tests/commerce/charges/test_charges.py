import io
import zipfile
from datetime import date, timedelta
from decimal import Decimal

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from django.utils import timezone
from rest_framework.authtoken.models import Token

from commerce import charges
from commerce.models import Account, Charge, Payment, Shop
from commerce.notices import reminders
from commerce.payments import by_staff, settlement
from conversations.clients import merging, privacy
from conversations.templating import stand_ins
from outreach.models import Delivery, Webhook
from tests import forms
from tests.buyers import Buyer
from tests.customers import close_window, later, run, work
from tests.fakes.claude import says
from tests.files import picture

pytestmark = pytest.mark.usefixtures("shop")
PDF = b"%PDF-1.4\n%%EOF\n"


@pytest.fixture
def payer(twilio, claude):
    Shop(pk=1, bank_details="CBU 123", provider=Shop.current().provider).save()
    customer = Buyer(twilio, claude)
    customer.ask("Una consulta")
    return customer


@pytest.fixture
def bill(payer):
    """Call it to charge them."""

    def make(amount=2940, reference="INV-2291", who=payer, **details):
        return charges.create_charge(who.conversation.client, Decimal(amount), reference=reference, **details)[0]

    return make


def balance():
    return Account.objects.get().balance


def dues():
    return [charge.due for charge in Charge.objects.order_by("pk")]


def provider_says(gateway, client, **event):
    gateway.notify(client, **event)
    settlement.poll_pending()
    work()


def test_the_same_reference_never_makes_two(staff, payer):
    new = {"client": payer.conversation.client_id, "amount": "294", "reference": "INV-1", "due_on": "2027-01-10"}
    first, again = staff("post", "charges/", new), staff("post", "charges/", new | {"reference": " inv-1 "})
    assert (first.status_code, again.status_code, again.json()) == (201, 200, first.json())
    assert staff("post", "charges/", new | {"amount": "295"}).json()["reason"] == "conflict"
    stranger = staff("post", "clients/", {"name": "Otra"}).json()["id"]
    assert staff("post", "charges/", new | {"client": stranger}).json()["reason"] == "conflict"
    staff("post", f"charges/{first.json()['id']}/void/")
    assert (staff("post", "charges/", new).json()["status"], balance(), len(payer.texts)) == ("void", 0, 1)


@pytest.mark.parametrize("amount", ["0", "-5", "1.005", "1e13", "mucho", None])
def test_an_impossible_amount_is_named(staff, payer, amount):
    refusal = staff("post", "charges/", {"client": payer.conversation.client_id, "amount": amount})
    assert (refusal.status_code, list(refusal.json())) == (400, ["amount"])


def test_money_on_account_pays_orders_and_charges_in_the_order_that_they_were_made(buyer, agent):
    client = buyer.order({"PAN": 1}).conversation.client
    account = client.accounts.get()
    first = account.balance
    charges.create_charge(client, Decimal(100))
    second = buyer.order({"PAN": 1})
    charges.create_charge(client, Decimal(50), due_on=date(2020, 1, 1))
    by_staff.record(account, first + 130, user=agent)
    second.refresh_from_db()
    assert (dues(), second.due, account.balance) == ([0, 50], second.total - 30, second.total + 20)
    assert account.owing_since == date(2020, 1, 1)


def test_its_own_payment_goes_to_it_and_no_more_than_is_due(bill, staff, payer):
    bill(100, "A-1")
    newer = bill(200, "A-2")
    Webhook.objects.create(url="https://hooks.example/", events=["charge.paid"], active=True)
    assert staff("post", "payments/", {"charge": newer.pk, "amount": "201"}).status_code == 409
    staff("post", "payments/", {"charge": newer.pk, "amount": "50"})
    assert (dues(), payer.texts[-1]) == ([100, 150], "Recibimos tu pago de $ 50 por A-2. Quedan $ 150. ¡Gracias!")
    last = staff("post", "payments/", {"charge": newer.pk, "amount": "150"}).json()
    assert [row["reference"] for row in staff("get", "charges/?status=paid").json()["results"]] == ["A-2"]
    assert '"reference":"A-2"' in Delivery.objects.get().body
    staff("post", f"payments/{last['id']}/undo/")
    assert dues() == [100, 150]


def test_voiding_a_paid_one_leaves_credit_that_can_be_given_back(bill, staff, agent):
    charge = bill()
    payment = by_staff.record(Account.objects.get(), charge.total, debt=charge, user=agent)
    charges.void(charge)
    assert (balance(), staff("patch", f"charges/{charge.pk}/", {"amount": "1"}).status_code) == (-2940, 409)
    refund = by_staff.record(Account.objects.get(), -charge.total, refund_of=payment, user=agent)
    assert (balance(), refund.charge) == (0, charge)


@pytest.mark.parametrize(("named", "paid", "left"), [({"charge": "inv-2291"}, 2940, [1000, 0]), ({}, 3940, [0, 0])])
def test_a_link_for_it_or_for_the_whole_balance_is_paid_and_refunded(gateway, bill, payer, client, named, paid, left):
    bill(1000, "INV-2200")
    bill()
    links = {payer.call("create_payment_link", **named)["url"] for _ in range(2)}
    assert (gateway.amount, len(links), payer.texts[-1].endswith(links.pop())) == (paid, 1, True)
    gateway.pay()
    provider_says(gateway, client)
    assert (dues(), payer.texts[-1].startswith("Recibimos tu pago")) == (left, True)
    gateway.refund(500)
    provider_says(gateway, client)
    assert (dues(), payer.texts[-1].startswith("Se reintegraron $ 500")) == ([left[0], 500], True)
    assert payer.conversation.state == "bot"


@pytest.mark.parametrize("named", [{"charge": "INV-2291"}, {}])
@pytest.mark.parametrize("change", [charges.void, lambda charge: charges.edit(charge, {"total": Decimal(3000)})])
def test_a_link_is_closed_when_the_amount_changes(gateway, bill, payer, named, change):
    charge = bill()
    payer.call("create_payment_link", **named)
    change(charge)
    run(settlement.poll_pending)
    assert Payment.objects.get().status == "closed"


@pytest.mark.parametrize("named", [{"charge": "INV-2291"}, {}])
def test_money_that_arrives_for_a_voided_one_calls_staff(gateway, bill, payer, client, named):
    charge = bill()
    payer.call("create_payment_link", **named)
    gateway.pay()
    charges.void(charge)
    provider_says(gateway, client)
    assert (balance(), payer.conversation.escalations.get().reason) == (-2940, "payment_to_check")


def test_asking_about_it_finds_a_paid_link_for_the_whole_balance(gateway, bill, payer):
    bill()
    payer.call("create_payment_link")
    gateway.pay()
    assert payer.call("check_payment_status", charge="INV-2291", customer_says_paid=True)["paid"] is True
    assert payer.conversation.state == "bot"


def test_with_no_provider_they_get_the_bank_details_and_paying_ends_their_claim(bill, payer, agent):
    charge = bill()
    bill(10, "INV-2292")
    payer.call("create_payment_link", charge="INV-2291")
    assert payer.texts[-1].startswith("Para pagar INV-2291, transfiere $ 2.940")
    payer.ask("ya pagué", OriginalRepliedMessageSid=payer.received[-1].sid)
    assert payer.conversation.escalations.get().only_about == [f"claim:{charge.key}"]
    by_staff.record(Account.objects.get(), charge.total, debt=charge, user=agent)
    assert payer.conversation.state == "bot"


def test_the_whole_balance_has_no_link_when_nothing_is_owed_or_a_discount_is_for_cash(buyer):
    assert buyer.refused("create_payment_link")["message"] == "They owe nothing."
    buyer.order({"PAN": 1}, payment="efectivo")
    assert "one by one" in buyer.refused("create_payment_link")["message"]


@pytest.mark.parametrize("tool", ["check_payment_status", "create_payment_link", "send_charge_pdf"])
def test_nobody_reaches_anothers_charge(bill, twilio, claude, tool):
    bill()
    refusal = Buyer(twilio, claude).refused(tool, charge="INV-2291")
    assert (refusal["error_type"], refusal["theirs"]) == ("not_found", [])


def test_the_agent_may_say_its_figures_and_no_others(bill, payer, claude):
    bill(concept="Abono de diciembre")
    bill(77, "INV-2292")
    claude.will(says("La INV-2291 tiene $ 2.940 pendientes."))
    assert "2.940" in payer.ask("¿Está paga la de diciembre?")
    claude.will(says("La INV-2291 tiene $ 2.950 pendientes."))
    assert "2.950" not in payer.ask("¿Cuánto era?")


def test_its_pdf_is_sent_exported_and_erased_with_its_client(bill, payer, agent, client, settings):
    charge = bill()
    assert payer.refused("send_charge_pdf", charge="INV-2291")["error_type"] == "not_found"
    headers = {"Authorization": f"Token {Token.objects.create(user=agent)}"}
    address = f"/api/v1/charges/{charge.pk}/pdf/"
    statuses = []
    for content in (picture(), PDF + b"old", PDF):
        form = encode_multipart(BOUNDARY, {"file": SimpleUploadedFile("f.pdf", content)})
        statuses.append(client.put(address, form, MULTIPART_CONTENT, headers=headers).status_code)
    assert (statuses, b"".join(client.get(address, headers=headers))) == ([400, 200, 200], PDF)
    payer.call("send_charge_pdf", charge="inv-2291")
    assert b"".join(client.get(payer.received[-1].form["MediaUrl"])) == PDF
    privacy.export(payer.conversation.client, archive := io.BytesIO())
    assert any(name.startswith("files/charges/") for name in zipfile.ZipFile(archive).namelist())
    stored = Charge.objects.get().pdf
    before = set(stored.storage.listdir("charges")[1])
    privacy.erase(payer.conversation.client)
    assert before - set(stored.storage.listdir("charges")[1]) == {stored.name.removeprefix("charges/")}


def test_with_no_model_they_can_see_it_get_its_pdf_and_pay(bill, payer, settings):
    charges.set_pdf(bill(concept="Abono", due_on=date(2027, 1, 10)), SimpleUploadedFile("f.pdf", PDF))
    settings.AGENT_BACKEND = "menu"
    assert "• INV-2291 · Abono: $ 2.940" in payer.ask("¿Cuánto debo?")
    assert "Para pagar tu saldo" in payer.tap(payer.received[-1])
    assert "Vencimiento: 10 de enero de 2027" in payer.ask("¿Está paga la inv 2291?")
    shown = payer.received[-1]
    assert "Para pagar INV-2291" in payer.tap(shown)
    payer.tap(shown, 1)
    assert "MediaUrl" in payer.received[-1].form


def test_the_schedule_counts_from_its_due_date_and_thanks_go_by_template(ready_templates, bill, payer, agent):
    Shop.objects.update(payment_reminder_days="3")
    charge = bill(due_on=timezone.localdate() + timedelta(days=20))
    heard = []
    for days in (4, 22, 23, 24, 25):
        with later(days=days):
            run(reminders.send_due)
            heard.append(len(payer.texts) - 1)
    assert (heard, "referencia INV-2291 tiene pendiente" in payer.texts[-1]) == ([0, 0, 1, 1, 1], True)
    close_window()
    by_staff.record(Account.objects.get(), charge.total, debt=charge, user=agent)
    run(stand_ins.send_due)
    assert "referencia INV-2291. Esta es la novedad: Recibimos tu pago" in payer.texts[-1]


def test_a_reminder_is_dropped_if_it_is_voided_first(bill, payer, owner):
    charge = bill()
    owner.post(f"/admin/sales/remind/charge/{charge.pk}/")
    owner.post(f"/admin/sales/void/{charge.pk}/")
    work()
    assert (len(payer.texts), "no longer applied" in owner.get(forms.change(owner, charge).path).text) == (1, True)


def test_staff_enter_one_once_and_correct_it(owner, payer):
    page = forms.Form(owner, f"/admin/commerce/charge/add/?client={payer.conversation.client_id}")
    for _ in range(2):
        page.save(total="1.500", concept="Seña", pdf=SimpleUploadedFile("seña.pdf", PDF))
    charge = Charge.objects.get()
    assert (charge.reference[:2], balance(), b"".join(owner.get(f"/admin/sales/charge/{charge.pk}/pdf/"))) == (
        "C-",
        1500,
        PDF,
    )
    again = forms.Form(owner, page.path)
    assert "Another charge has this reference" in again.save(total="1", reference=charge.reference.lower())
    assert "It is not a PDF" in again.save(total="1", reference="B", pdf=SimpleUploadedFile("b.pdf", picture()))
    forms.change(owner, charge).save(total="1.200", remove_pdf="on")
    assert (balance(), bool(Charge.objects.get().pdf)) == (1200, False)


def test_merging_two_clients_joins_their_charges_and_closes_the_link_for_each_balance(
    gateway, bill, payer, twilio, claude, agent
):
    twin = Buyer(twilio, claude)
    twin.ask("Otra consulta")
    bill()
    bill(1000, "INV-2", who=twin)
    for one in (payer, twin):
        one.call("create_payment_link")
    merging.by_staff(twin.conversation.client, into=payer.conversation.client, user=agent)
    assert (balance(), Payment.objects.filter(status="pending").count()) == (3940, 0)


def test_a_link_outlives_its_erased_client_and_staff_hear_if_it_is_paid(gateway, bill, payer, client, alerts):
    bill()
    payer.call("create_payment_link")
    gateway.pay()
    privacy.erase(payer.conversation.client)
    provider_says(gateway, client)
    assert "2.940" in alerts.requests[-1].json["title"]
