import io
import zipfile

import pytest
from django.contrib.admin.models import LogEntry
from django.core.files.base import ContentFile
from model_bakery import baker

from commerce.models import Product
from conversations.clients import merging, privacy
from conversations.models import Attachment, Job, Message, Scenario, Turn
from conversations.simulation.playing import play
from conversations.workers import jobs
from escalations.reports import gaps
from knowledge import documents
from knowledge.models import Document, SynonymGroup
from tests.customers import Customer, work
from tests.forms import change
from tests.model_steps import ESCALATE

pytestmark = pytest.mark.usefixtures("shop")
QUESTION = "¿Aceptan criptomonedas raras?"


def listed():
    return [gap.questions[0] for gap in gaps.find()]


def draft(owner):
    return owner.post("/admin/gaps/", {"question": QUESTION}).url


def test_alike_questions_are_grouped(twilio):
    for question in ("¿Venden carbón vegetal?", "venden carbon vegetal en bolsa", QUESTION):
        Customer(twilio).ask(question)
    assert [len(gap.questions) for gap in gaps.find()] == [2, 1]


def test_a_gap_stays_while_it_is_drafted_and_leaves_when_the_answer_is_published(customer, owner):
    customer.ask(QUESTION)
    assert draft(owner) == draft(owner)
    assert "Go on with the draft" in owner.get("/admin/gaps/").text
    form = change(owner, Document.objects.get())
    assert "before you publish it" in form.save(published="on")
    assert listed() == [QUESTION]
    form.save(body=f"# {QUESTION}\n\nNo, ninguna.")
    assert listed() == []
    documents.delete(Document.objects.get())
    assert listed() == [QUESTION]


def test_the_api_cannot_publish_the_placeholder_either(customer, owner, api):
    draft(owner)
    assert api()("patch", f"documents/{Document.objects.get().pk}/", {"published": True}).status_code == 400


def test_a_synonym_or_a_new_product_answers_a_gap_too(customer, other):
    documents.save(Document(title="Envíos", body="Hacemos envíos a todo el país."))
    customer.ask("¿flete?")
    other.ask("¿Tienen carbón vegetal?")
    assert len(listed()) == 2
    SynonymGroup.objects.create(words="envíos, flete")
    baker.make(Product, name="Carbón vegetal 4 kg", price=10)
    assert listed() == []


def test_gaps_are_searched_in_batches_and_none_is_left_out(customer, django_assert_max_num_queries):
    things = "alicates baldes clavos destornilladores escaleras flotantes grifos hachas imanes lijas martillos niveles"
    questions = [f"¿{thing}?" for thing in things.split()]
    assert len(questions) > gaps.GAPS_SEARCHED_TOGETHER
    customer.ask("hola")
    for question in questions:
        customer.conversation.turns.create(outcome="answered", unanswered_question=question)
    baker.make(Product, name="Clavos", price=10)
    assert sorted(listed()) == [question for question in questions if question != "¿clavos?"]
    with django_assert_max_num_queries(len(questions)):
        listed()


@pytest.mark.parametrize(
    ("message", "counts"),
    [("Do you deliver?", True), ("hola hay estacionamiento", True), ("si dale", False), ("Lanús", False)],
)
def test_short_questions_count_and_short_answers_do_not(customer, message, counts):
    customer.ask(message)
    assert bool(listed()) == counts


def test_a_yes_that_ended_with_a_person_is_no_gap(customer, claude):
    claude.will(ESCALATE)
    customer.ask("si dale")
    assert (customer.conversation.escalations.get().question, listed()) == ("si dale", [])


@pytest.mark.parametrize("message", ["1", "2,5", "#5001"])
def test_a_bare_number_is_no_gap(customer, claude, message):
    claude.will(ESCALATE)
    customer.ask(message)
    assert (customer.conversation.escalations.get().question, listed()) == (message, [])


def test_a_simulator_question_is_shown_and_marked(owner):
    owner.post("/admin/simulator/chat/", {"text": QUESTION})
    work()
    assert "in the simulator: 1" in owner.get("/admin/gaps/").text


def test_an_editor_gets_a_scenario_from_a_real_chat(customer, member, signed_in):
    customer.ask(QUESTION)
    editor = signed_in(member("Editors"))
    for _click in range(2):
        page = editor.post("/admin/gaps/", {"question": QUESTION, "scenario": "1"}, follow=True)
    assert (page.status_code, Scenario.objects.get().source) == (200, customer.conversation)
    saved = signed_in(member("Agents")).post(f"/admin/conversations/scenario/from/{customer.conversation.pk}/")
    assert (saved.url, Scenario.objects.count()) == (f"/admin/inbox/{customer.conversation.pk}/", 2)


def test_erasing_a_client_takes_their_words_from_the_log_and_names_the_document(customer, other, owner, agent):
    other.ask("Otra", ProfileName="Rosa Quiroga")
    change(owner, other.conversation.client).save(company="Kiosco")
    customer.ask(QUESTION)
    client = customer.conversation.client
    merging.by_staff(other.conversation.client, into=client, user=agent)
    draft(owner)
    change(owner, Document.objects.get()).save(title="Pagos")
    for _twice in range(2):
        owner.post(f"/admin/conversations/scenario/from/{customer.conversation.pk}/")
    owner.post("/admin/conversations/scenario/runs/", {"repeats": "1"})
    jobs.work("scenarios")
    Scenario.objects.first().delete()
    Turn.objects.all().delete()

    erase = f"/admin/conversations/client/{client.pk}/delete/"
    assert ">Pagos</a> stays" in owner.get(erase).text
    owner.post(erase, {"post": "yes"})
    log = str(list(LogEntry.objects.values_list("object_repr", "change_message")))
    assert ("cripto" in log, "Otra" in log, "Quiroga" in log, Job.objects.exists()) == (False, False, False, False)


def test_exported_files_keep_their_names(customer):
    customer.ask("Te mando")
    for name in ("remito ñ.pdf", "remito ñ.pdf", "..\\../fuera.txt"):
        baker.make(Attachment, message=Message.objects.first(), name=name, file=ContentFile(b"x", "x"))
    privacy.export(customer.conversation.client, exported := io.BytesIO())
    with zipfile.ZipFile(exported) as archive:
        paths = [path for path in archive.namelist() if path.startswith("files/")]
        assert sorted(path.split("/", 2)[2] for path in paths) == ["fuera.txt", "remito ñ.pdf", "remito ñ.pdf"]
        assert all(path in archive.read("attachment.json").decode() for path in paths)


def test_an_editor_sees_the_question_and_nothing_else_of_the_customer(customer, member, signed_in, agent):
    customer.ask("Tengo una deuda con ustedes", ProfileName="Rosa Díaz")
    customer.send("Estoy de viaje")
    customer.ask("Habla Díaz, 11 4444-5555, ¿aceptan criptomonedas raras?")
    editor = signed_in(member("Editors"))
    for _click in range(2):
        signed_in(agent).post(f"/admin/conversations/scenario/from/{customer.conversation.pk}/")
    (question,) = (one for one in listed() if "cripto" in one)
    editor.post("/admin/gaps/", {"question": question, "scenario": "1"})
    pages = [editor.post("/admin/gaps/", {"question": question}, follow=True), editor.get("/admin/gaps/")]
    runs = {editor.post("/admin/conversations/scenario/runs/", {"repeats": "1"}).url for _click in range(2)}
    jobs.work(Job.Lane.SCENARIOS)
    (run,), (whole_chat, _from_the_gap) = runs, Scenario.objects.all()
    scenario = f"/admin/conversations/scenario/{whole_chat.pk}/change/"
    pages += [editor.get(path) for path in ("/admin/conversations/scenario/", scenario, run, f"{run}0/", f"{run}1/")]
    assert ["criptomonedas raras" in page.text for page in pages] == [True] * 7
    assert [word for word in ("Díaz", "4444-5555", "de viaje") for page in pages if word in page.text] == []
    change(editor, whole_chat).save(text_present="cripto")
    assert "de viaje" in signed_in(member("Owners")).get(scenario).text


@pytest.mark.parametrize("backend", ["menu", "messages_api"])
def test_a_scenario_from_a_gap_fails_until_the_bot_finds_an_answer(customer, owner, settings, backend):
    settings.AGENT_BACKEND = backend
    customer.ask(QUESTION)
    owner.post("/admin/gaps/", {"question": QUESTION, "scenario": "1"})
    assert play(Scenario.objects.get(), drafts=False).misses == [f"Found nothing about “{QUESTION}”."]
    documents.save(Document(title="Criptomonedas", body="No aceptamos criptomonedas raras."))
    assert play(Scenario.objects.get(), drafts=False).misses == []
