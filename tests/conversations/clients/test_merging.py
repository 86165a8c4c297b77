import io

import pytest
from django.core.management import call_command

from commerce.models import Account, Quote
from commerce.payments import accounts
from conversations.models import Client, Conversation, Label, Ticket
from escalations import replies
from escalations.models import Escalation
from tests.commerce.test_exports import load
from tests.customers import work
from tests.escalations.inbox import listed
from tests.model_steps import ESCALATE

pytestmark = pytest.mark.usefixtures("shop")


@pytest.fixture
def merge(agent, signed_in):
    """Call it with two clients' ids. It returns what the page then says."""
    browser = signed_in(agent)

    def press(lost, *, into):
        response = browser.post(f"/admin/merge/{into}/", {"other": lost}, follow=True)
        return " ".join(str(message) for message in response.context["messages"])

    return press


@pytest.fixture
def two(customer, other):
    customer.ask("Una consulta")
    other.ask("Desde el otro teléfono")
    return customer.conversation.client_id, other.conversation.client_id


def test_both_phones_reach_one_chat_and_the_reply_goes_to_the_one_that_wrote_last(two, customer, other, merge, agent):
    kept, lost = two
    phone = Client.objects.get(pk=kept).phone
    assert "now one" in merge(lost, into=kept)
    replies.send_text(Conversation.objects.get().pk, user=agent, text="Al segundo.")
    work()
    customer.ask("Desde el primero")
    other.ask("Y desde el segundo")
    assert (other.texts[-1], Conversation.objects.get().messages.inbound().count()) == ("Al segundo.", 4)
    assert (Client.objects.get().phone, listed(query=other.address)) == (phone, [other.conversation])
    assert "already one" in merge(lost, into=kept)


def test_nothing_that_hangs_from_either_is_lost(quote, customer, other, claude, merge):
    label = Label.objects.create(name="Mayorista")
    for who in (customer, other):
        who.tap(quote(who=who))
        quote(who=who)
        claude.will(ESCALATE)
        who.ask("Quiero una persona")
        who.conversation.labels.add(label)
    other.ask("BAJA")
    kept, lost = other.conversation, customer.conversation
    Client.objects.filter(pk=kept.client_id).update(name="Kiosco Sur")
    Client.objects.filter(pk=lost.client_id).update(name="Kiosco", email="compras@kiosco.example")
    merge(lost.client_id, into=kept.client_id)

    chat = Conversation.objects.get()
    assert (chat.client.name, chat.client.email, chat.opted_out) == ("Kiosco Sur", "compras@kiosco.example", True)
    assert (chat.waiting_since, list(chat.labels.all())) == (lost.waiting_since, [label])
    assert (chat.orders.count(), str(Account.objects.get().balance)) == (2, "7407.00")
    assert (Ticket.objects.open().count(), Escalation.objects.filter(resolved_at=None).count()) == (2, 1)
    assert Quote.objects.get(status="open") == Quote.objects.latest("ref")


def test_a_record_that_has_never_written_takes_the_chat_of_one_that_has(customer, merge):
    customer.ask("Una consulta")
    imported = Client.objects.create(name="Kiosco Sur")
    merge(customer.conversation.client_id, into=imported.pk)
    customer.ask("Otra")
    assert (customer.conversation.client, Client.objects.count()) == (imported, 1)


def test_it_waits_for_a_turn_and_refuses_a_test_chat(two, customer, merge, owner):
    kept, lost = two
    customer.send("Otra consulta")
    assert "being answered" in merge(lost, into=kept)
    owner.post("/admin/simulator/chat/", {"text": "Una prueba"})
    work()
    assert "test chat" in merge(Conversation.objects.get(sandbox=True).client_id, into=kept)
    assert "already one" in merge(kept, into=kept)
    assert Client.objects.count() == 3


def test_importing_the_same_file_again_does_not_split_them(two, merge, tmp_path):
    kept, lost = two
    rows = [f"{client.phone},Kiosco {client.pk},100" for client in Client.objects.all()]
    (file := tmp_path / "clients.csv").write_text("\n".join(["phone,name,opening balance", *rows]))
    for pk in two:
        accounts.edit(Account.of(pk, "ARS"), {"opening": 100}, user=None)
    merge(lost, into=kept)
    call_command("import_clients", file, stdout=io.StringIO())
    assert (Client.objects.get().name, Account.objects.get().balance) == (f"Kiosco {kept}", 200)


def test_the_page_finds_the_other_record_and_shows_what_is_lost(two, owner, member, signed_in):
    kept, lost = two
    for client, name in zip(Client.objects.order_by("pk"), ("Kiosco", "Kiosco Sur"), strict=True):
        client.name = name
        client.save()
    assert [client.pk for client in owner.get(f"/admin/merge/{kept}/").context["found"]] == [lost]
    assert ("Name", "Kiosco", "Kiosco Sur") in owner.get(f"/admin/merge/{kept}/", {"other": lost}).context["details"]
    assert signed_in(member("Editors")).post(f"/admin/merge/{kept}/", {"other": lost}).status_code == 403


def test_the_page_says_which_whatsapp_name_is_lost_and_the_other_phone_is_still_found(two, merge, owner):
    kept, lost = two
    for pk, name in ((kept, "Rosa"), (lost, "Kiosco Sur")):
        Client.objects.filter(pk=pk).update(profile_name=name)
    phone = Client.objects.get(pk=lost).phone
    assert ("WhatsApp name", "Rosa", "Kiosco Sur") in owner.get(f"/admin/merge/{kept}/?other={lost}").context["details"]
    merge(lost, into=kept)
    (chat,) = listed(query=phone[-6:])
    assert phone in owner.get(f"/admin/inbox/{chat.pk}/").text


def test_a_reply_that_was_typed_for_the_absorbed_chat_reaches_them(two, merge, other, owner):
    absorbed = other.conversation.pk
    merge(two[1], into=two[0])
    owner.post(f"/admin/inbox/{absorbed}/reply/", {"text": "Hola"})
    work()
    assert other.texts[-1] == "Hola"


@pytest.mark.parametrize(("rows", "owed"), [("{old};700", 700), ("{old};700\n{kept};50", 750)])
def test_a_balance_under_a_merged_phone_is_the_other_clients(merge, rows, owed):
    old, kept = (Client.objects.create(phone=phone) for phone in ("+5491155550101", "+5491155550102"))
    merge(old.pk, into=kept.pk)
    report = load("celular;saldo\n" + rows.format(old=old.phone, kept=kept.phone), "clients")
    assert list(Account.objects.values_list("client", "balance")) == [(kept.pk, owed)]
    assert (report.created, report.updated, "was merged into" in report.notes[0]) == (0, 1, True)
