import pytest
from django.forms import model_to_dict

from commerce.models import Charge
from config.backoffice import checklist
from config.demo import sample_data
from config.operations import first_run
from conversations.models import Business, Scenario, Ticket, TicketKind
from knowledge.models import Document

pytestmark = pytest.mark.usefixtures("shop")


@pytest.fixture(autouse=True)
def desk(shop):
    Business.objects.all().delete()
    sample_data.load_once("support")


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("Hello", "assistant at Tidewell"),
        ("I forgot my password", "one hour"),
        ("can't log in", "Forgot password"),
        ("What is error B-210?", "waiting list"),
        ("How much is the Club plan?", "$89"),
        ("my calendar doesn't sync", "Reconnect"),
        ("How do I cancel my subscription?", "Settings > Plan"),
        ("Do I owe anything?", "nothing to pay"),
        ("any news on my ticket?", "no open requests"),
        ("What are your hours?", "Monday: 08:00"),
    ],
)
def test_it_answers_with_no_model(customer, settings, question, answer):
    settings.AGENT_BACKEND = "menu"
    assert answer in customer.ask(question)


def test_it_has_tickets_and_an_invoice_to_look_at(owner):
    assert (Ticket.objects.overdue().count(), Charge.objects.get().is_overdue) == (1, True)
    assert "tickets closed: 2" in owner.get("/admin/").text


def test_removing_it_leaves_nothing_of_its_own_and_the_checklist_knows_its_settings(owner):
    before = model_to_dict(Business.current())
    owner.post("/admin/sample/remove/", {"everything": "1"})
    assert not any(model.objects.exists() for model in (Ticket, TicketKind, Charge, Document, Scenario))
    assert model_to_dict(Business.current()) == before
    assert {step.title for step in checklist.steps() if not step.done} >= {"Business profile", "Bank details"}


def test_asking_for_the_other_sample_afterwards_says_that_it_was_not_loaded():
    assert ["not loaded" in first_run.prepare(demo=which)[-1] for which in ("support", "grocer")] == [False, True]
