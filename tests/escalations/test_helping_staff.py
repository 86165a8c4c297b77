import html

import pytest

from conversations import phrases
from conversations.models import Business, Label, Ticket
from conversations.monitoring import spending
from escalations.inbox import suggestions
from escalations.models import SavedReply, Suggestion
from tests.customers import work
from tests.escalations.inbox import later, listed
from tests.fakes.claude import calls, fails, says
from tests.model_steps import TICKET

pytestmark = pytest.mark.usefixtures("shop")


@pytest.fixture
def ask_for(waiting, act, claude):
    """Call it with a kind and the model's steps, in a chat that the agent holds."""
    act("take")

    def ask(kind, *steps):
        claude.will(*steps)
        assert act("suggest", kind=kind).status_code == 204
        suggestions.write_due()
        work()
        return Suggestion.objects.get()

    return ask


def test_a_suggestion_may_read_but_not_write_and_is_never_sent(ask_for, customer, claude, yerba):
    customer.ask("¿Cuánto sale la yerba?")
    spent = spending.today(Business.current()).model
    suggestion = ask_for("reply", TICKET, calls("search_products", query="yerba"), says("La yerba sale $ 1.234,50."))
    offered = {tool["name"] for tool in claude.last.body["tools"]}
    assert offered & {"create_ticket", "quote_order", "escalate_to_human", "check_payment_status"} == set()
    assert (suggestion.text, len(customer.texts), Ticket.objects.count()) == ("La yerba sale $ 1.234,50.", 1, 1)
    assert spending.today(Business.current()).model > spent
    assert customer.conversation.waiting_since


def test_a_suggestion_is_reviewed_like_any_reply(ask_for, customer, yerba):
    customer.ask("¿Cuánto sale la yerba?")
    assert ask_for("reply", says("La yerba sale $ 900."), says("La yerba sale $ 1.234,50.")).text.endswith("1.234,50.")
    stopped = ask_for("reply", says("La yerba sale $ 900."))
    assert (stopped.text, "records do not back" in stopped.problem) == ("", True)


def test_a_summary_reads_old_messages_but_no_private_note(ask_for, act, claude):
    act("note", text="Cliente difícil")
    with later(days=3):
        assert ask_for("summary", says("Pidió hablar con alguien.")).text == "Pidió hablar con alguien."
    assert ("Quiero una persona" in claude.last.chat, "difícil" in claude.last.everything) == (True, False)


def test_a_suggestion_works_after_the_episode_has_ended(ask_for, claude):
    with later(days=3):
        assert ask_for("reply", says("¿Seguís necesitando ayuda?")).text
    assert "Quiero una persona" in claude.last.chat


def test_only_whoever_asked_sees_it_and_is_told_when_it_is_outdated(ask_for, customer, agent, signed_in, owner):
    ask_for("reply", says("¿En qué te ayudo?"))
    page = f"/admin/inbox/{customer.conversation.pk}/"
    assert "En qué te ayudo" not in owner.get(page).text
    assert "newer messages" not in signed_in(agent).get(page).text
    customer.ask("Es por la factura")
    assert "newer messages" in signed_in(agent).get(page).text


def test_staff_are_told_why_there_is_none(ask_for, act, business, settings):
    assert "no usable answer" in ask_for("reply", fails(400)).problem
    business(daily_cap=0)
    assert "spending cap" in ask_for("summary").problem
    settings.AGENT_BACKEND = "menu"
    assert "without a model" in ask_for("reply").problem
    act("release")
    assert "Take the chat" in act("suggest", kind="reply").text


def test_labels_are_made_once_whatever_their_case_and_filter_every_view(waiting, customer, other, act, api):
    other.ask("Una consulta")
    for name in ("Mayorista", " mayorista ", "<b>Urgente</b>"):
        act("label", text=name)
    wholesale = Label.objects.get(name="Mayorista")
    assert (Label.objects.count(), act("label", text=" ").status_code) == (2, 409)
    assert [listed(view, label=wholesale.pk) for view in ("all", "waiting", "mine")] == [[waiting], [waiting], []]
    [row] = api()("get", "conversations/", {"label": "MAYORISTA"}).json()["results"]
    assert set(row["labels"]) == {"Mayorista", "<b>Urgente</b>"}
    act("unlabel", label=wholesale.pk)
    assert listed("all", label=wholesale.pk) == []


@pytest.mark.parametrize(
    ("text", "with_no_name"),
    [
        ("Hola, {name}.", "Hola."),
        ("¡Hola {name}! ¿Cómo va?", "¡Hola! ¿Cómo va?"),
        ("Gracias, {name}, ya salió.", "Gracias, ya salió."),
        ("{name}, tu pedido salió.", "Tu pedido salió."),
        ("Buen día.\n{name}: ya salió.", "Buen día.\nYa salió."),
    ],
)
def test_a_saved_reply_reads_well_with_no_name(text, with_no_name):
    assert phrases.without(text, "name") == with_no_name


@pytest.mark.parametrize(("profile_name", "reply"), [("", "Hola."), (".", "Hola."), ("Kiosco", "Hola, Kiosco.")])
def test_the_inbox_offers_it_so(customer, owner, profile_name, reply):
    SavedReply.objects.create(title="Saludo", text="Hola, {name}.")
    customer.ask("Una consulta", ProfileName=profile_name)
    assert f'value="{reply}"' in html.unescape(owner.get(f"/admin/inbox/{customer.conversation.pk}/").text)
