import pytest
from model_bakery import baker

from commerce.importing import running
from conversations.clients import merging
from conversations.models import Client, Consent, MenuItem, Template
from conversations.templating import approved_templates
from conversations.transitions import consents
from escalations import handoff, replies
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
    assert (record(), "refused them before: 1" in report.warnings[-1]) == ([("import", "")], True)
    assert import_clients(f"{header}+5491155550101;no").changes == [["+5491155550101", "accepts offers", "yes", "no"]]
    import_clients(f"{header}+5491155550101;sí")
    assert record() == [("import", "import")]
    assert "neither yes nor no" in import_clients(f"{header}+5491155550102;quizás").errors[0]


def test_merged_records_keep_the_persons_last_word(agent):
    one, other = baker.make(Client, 2)
    for client in (one, other):
        consents.give(client.pk, Consent.Way.STAFF, evidence="x")
    consents.refuse(one.pk, Consent.Way.WHATSAPP)
    merging.by_staff(one, into=other, user=agent)
    assert record() == [("staff", "whatsapp")] * 2


def import_yes(phone):
    import_clients(f"Teléfono;Acepta ofertas\n{phone};sí")


@pytest.mark.parametrize("way", ["tap", "words", "BAJA and ALTA", "import", "staff", "model"])
def test_a_refusal_with_no_consent_before_it_holds_against_an_import(way, question, customer, claude, owner):
    client = customer.conversation.client
    if way == "tap":
        customer.tap(question, 1)
    elif way == "words":
        assert customer.ask("No quiero más ofertas") == "Entendido, no te enviaremos ofertas."
    elif way == "BAJA and ALTA":
        customer.ask("BAJA")
        customer.ask("ALTA")
    elif way == "import":
        changes = import_clients(f"Teléfono;Acepta ofertas\n{client.phone};no").changes
        assert [change[-1] for change in changes] == ["no"]
    elif way == "staff":
        owner.post(f"/admin/consent/{client.pk}/", {"refuse": "1"})
    else:
        claude.will(calls("stop_offers"))
        customer.ask("Me tienen harta con las promos, pero avisame del pedido")
    import_yes(client.phone)
    assert (record(), client.refusals.count(), customer.conversation.opted_out) == ([], 1, False)
    assert "<b>Refused</b>" in owner.get(f"/admin/conversations/client/{client.pk}/change/").text
    customer.tap(question)
    assert not consents.has_said_no(client.pk)


@pytest.mark.parametrize("who_has_it", ["a person", "nobody"])
def test_a_refusal_is_recorded_while_the_bot_is_silent(question, customer, agent, business, who_has_it):
    if who_has_it == "a person":
        handoff.take(customer.conversation.pk, user=agent)
        customer.ask("Stop sending me offers")
    else:
        business(paused=True)
        customer.tap(question, 1)
    assert consents.has_said_no(customer.conversation.client_id)


@pytest.mark.parametrize("words", ["BAJA", "No quiero ofertas"])
def test_a_yes_that_is_answered_after_a_later_no_does_not_undo_it(question, customer, words):
    customer.send(**customer.tap_fields(question))
    assert "te enviaremos nuestras" not in customer.ask(words)
    assert consents.has_said_no(customer.conversation.client_id)


def test_staff_cannot_record_a_consent_over_a_refusal_that_their_page_did_not_show(customer, owner):
    customer.ask("No quiero ofertas")
    page = f"/admin/consent/{customer.conversation.client_id}/"
    assert "after you opened" in owner.post(page, {"evidence": "Firmó", "refusals_seen": "0"}, follow=True).text
    assert record() == []


def test_a_refusal_outlives_a_merge_and_a_list_with_both_phones(agent):
    one, other = (baker.make(Client, phone=f"+549115555010{last}") for last in "12")
    consents.refuse(one.pk, Consent.Way.CHAT)
    import_yes(other.phone)
    merging.by_staff(one, into=other, user=agent)
    assert consents.has_said_no(other.pk)
    consents.give(other.pk, Consent.Way.STAFF, evidence="x")
    import_clients(f"Teléfono;Acepta ofertas\n{one.phone};no\n{other.phone};sí")
    assert consents.has_said_no(other.pk)


def test_staff_cannot_send_a_marketing_template_to_somebody_who_refused(customer, twilio, agent):
    customer.ask("No quiero ofertas")
    twilio.add_template("oferta", "Hoy hay 2x1.", category="MARKETING")
    approved_templates.sync()
    with pytest.raises(replies.ReplyRefused, match="refused offers"):
        replies.send_template(customer.conversation.pk, user=agent, template=Template.objects.get(), values={})
