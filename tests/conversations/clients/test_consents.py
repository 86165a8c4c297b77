import pytest
from model_bakery import baker

from commerce.importing import running
from conversations.clients import merging
from conversations.models import Client, Consent, MenuItem
from conversations.transitions import consents
from tests.fakes.claude import calls, says

pytestmark = pytest.mark.usefixtures("shop")


def record():
    return list(Consent.objects.order_by("pk").values_list("given_how", "withdrawn_how"))


def import_clients(text):
    return running.run("clients", text.encode(), apply=True, decimal=None, progress=running.no_progress)


@pytest.fixture
def question(customer, claude):
    claude.will(calls("ask_about_offers"), says("Bien."))
    customer.ask("Avisame de las promos")
    return customer.received[-1]


def test_only_their_tap_gives_consent_in_the_chat(question, customer, claude):
    claude.will(calls("answer_about_offers", wanted=True), says("Bien."))
    customer.ask("Bueno, puede ser")
    assert record() == []
    customer.tap(question)
    customer.tap(question)
    assert (record(), "La Tienda" in Consent.objects.get().evidence) == ([("chat", "")], True)
    customer.tap(question, 1)
    assert record() == [("chat", "chat")]


def test_the_main_menu_can_ask_with_no_model(customer, settings):
    settings.AGENT_BACKEND = "menu"
    baker.make(MenuItem, title="Recibir ofertas", action="offers")
    customer.ask("hola")
    customer.tap(customer.received[-1])
    customer.tap(customer.received[-1])
    assert record() == [("chat", "")]


@pytest.mark.parametrize("words", ["BAJA", "Sáquenme de esta lista ya"])
def test_an_opt_out_withdraws_it_and_opting_in_again_does_not_bring_it_back(question, customer, claude, words):
    customer.tap(question)
    claude.will(calls("opt_out"), says("Bien."))
    customer.ask(words)
    customer.ask("ALTA")
    assert record() == [("chat", "opt_out")]


def test_staff_record_it_with_evidence_but_not_over_an_opt_out(customer, agent, signed_in):
    customer.ask("Una consulta")
    staff, page = signed_in(agent), f"/admin/consent/{customer.conversation.client_id}/"
    assert "Say when and how" in staff.post(page, {"evidence": " "}, follow=True).text
    assert "Firmó en el local" in staff.post(page, {"evidence": "Firmó en el local"}, follow=True).text
    customer.ask("BAJA")
    assert "Only they can undo" in staff.post(page, {"evidence": "Insisto"}, follow=True).text
    assert record() == [("staff", "opt_out")]


def test_an_import_gives_and_withdraws_it_but_never_overrules_a_refusal(customer):
    customer.ask("BAJA")
    header, gone = "Teléfono;Acepta ofertas\n", customer.conversation.client.phone
    report = import_clients(f"{header}+5491155550101;Sí\n+5491155550102;\n{gone};x")
    assert (record(), "withdrew their consent: 1" in report.warnings[-1]) == ([("import", "")], True)
    assert import_clients(f"{header}+5491155550101;no").changes == [["+5491155550101", "accepts offers", "yes", "no"]]
    import_clients(f"{header}+5491155550101;sí")
    assert record() == [("import", "import")]
    assert "neither yes nor no" in import_clients(f"{header}+5491155550102;quizás").errors[0]


def test_merged_records_keep_the_persons_last_word(agent):
    one, other = baker.make(Client, 2)
    for client in (one, other):
        consents.give(client.pk, Consent.Way.STAFF, evidence="x")
    consents.withdraw(one.pk, Consent.Way.WHATSAPP)
    merging.by_staff(one, into=other, user=agent)
    assert record() == [("staff", "whatsapp")] * 2
