import itertools
import threading
import time
import uuid
from datetime import timedelta

import pytest
import time_machine
from django.db import connection
from django.utils import timezone

from conversations.models import Conversation, Ticket
from conversations.turns import router, turn
from conversations.workers import leases
from skills_app import breakers
from tests.customers import Customer, work
from tests.fakes.claude import both, calls, fails, says
from tests.model_steps import ESCALATE, TICKET, meanwhile

pytestmark = pytest.mark.usefixtures("shop")


def test_an_overtaken_draft_and_its_buttons_are_not_sent(customer, claude):
    offer = calls("show_options", text="¿Diez?", options=[{"id": "a", "title": "Sí"}])
    claude.will(meanwhile(lambda: customer.send("mejor doce"), both(says("Diez."), offer)), says("Doce."))
    customer.ask("quiero diez")
    assert customer.texts == ["Doce."]
    assert [block["text"] for block in claude.last.messages[-1]["content"]] == ["quiero diez", "mejor doce"]


def test_a_turn_that_runs_again_is_told_of_its_writes_and_does_not_repeat_them(customer, claude):
    claude.will(TICKET, meanwhile(lambda: customer.send("de fideos"), says("Anotado.")), TICKET, says("Anotado."))
    customer.ask("Me falta una caja")
    assert "already made" in claude.seen[2].dynamic
    assert claude.result["ticket_ref"] == Ticket.objects.get().ref
    claude.will(TICKET, says("Anotado."))
    customer.ask("Y hoy otra vez")
    assert Ticket.objects.count() == 2


def test_a_handoff_notice_survives_being_overtaken(customer, claude):
    claude.will(meanwhile(lambda: customer.send("y rápido"), ESCALATE), says("Entiendo."))
    customer.ask("Una persona")
    assert [text.count("seguimiento") for text in customer.texts] == [1]


def test_a_customer_who_never_stops_typing_is_answered(customer, claude):
    more = itertools.count()
    with time_machine.travel(timezone.now()) as clock:

        def keep_typing():
            clock.shift(3)
            customer.send(f"y además {next(more)}")

        claude.will(meanwhile(keep_typing, says("Hasta acá, bien.")))
        customer.send("Empiezo")
        turn.run(*leases.claim_conversations(1))
    assert customer.texts == ["Hasta acá, bien."]
    assert customer.conversation.messages.filter(pending=True).count() == 1


def test_the_model_starts_at_once_but_its_reply_waits_for_the_burst(customer, claude, settings, twilio):
    settings.BURST_SECONDS, asked = 0.6, []
    claude.will(meanwhile(lambda: asked.append(time.monotonic()), says("Listo.")))
    before = time.monotonic()
    customer.ask("Una consulta")
    assert asked[0] < customer.received[0].at >= before + 0.6
    assert twilio.typing == [customer.conversation.messages.first().sid]


def test_a_leased_conversation_is_not_claimed_again_until_its_lease_runs_out(customer):
    customer.send("Una consulta")
    assert len(leases.claim_conversations(5)) == 1
    assert leases.claim_conversations(5) == []
    with time_machine.travel(timezone.now() + timedelta(seconds=31)):
        assert len(leases.claim_conversations(5)) == 1


def test_a_worker_that_lost_its_lease_can_neither_write_nor_reply(customer, claude):
    claude.will(meanwhile(lambda: Conversation.objects.update(lease=uuid.uuid4()), TICKET), says("Anotado."))
    customer.ask("Me falta una caja")
    assert claude.result["error_type"] == "not_allowed"
    assert (customer.texts, Ticket.objects.count()) == ([], 0)
    assert customer.conversation.messages.get().pending


def test_a_message_that_keeps_killing_its_turn_goes_to_a_person(customer, claude):
    customer.send("Una consulta")
    for _ in range(3):
        leases.claim_conversations(1)
        Conversation.objects.update(lease_until=timezone.now() - timedelta(seconds=1))
    work()
    assert "seguimiento" in customer.texts[0]
    assert (customer.conversation.state, claude.seen) == ("waiting", [])


@pytest.mark.parametrize(("deaths", "state"), [(3, "bot"), (10, "waiting")])
def test_turns_that_died_together_are_not_blamed_so_soon(twilio, monkeypatch, deaths, state):
    customers = [Customer(twilio) for _ in range(router.CROWD)]
    for customer in customers:
        customer.send("Una consulta")
    Conversation.objects.update(attempts=deaths)
    all_have_decided, stopped = threading.Barrier(len(customers)), router.stopped

    def stopped_together(ctx):
        route = stopped(ctx)
        connection.close()
        all_have_decided.wait(600)
        return route

    monkeypatch.setattr(router, "stopped", stopped_together)
    work()
    assert {customer.conversation.state for customer in customers} == {state}


def test_an_outage_switches_to_the_menu_and_back_with_one_alert(twilio, claude, alerts, owner):
    claude.will(fails(503, **{"retry-after": "900"}))
    customers = [Customer(twilio) for _ in range(6)]
    replies = [customer.ask("Una consulta") for customer in customers]
    assert ["sin IA" in reply for reply in replies] == [False, False, True, True, True, True]
    assert [request.json["title"] for request in alerts.requests].count("Claude no responde") == 1
    assert len(claude.seen) == 3
    assert b"Claude is not answering" in owner.get("/admin/").content
    claude.will(says("Volví."))
    with time_machine.travel(timezone.now() + timedelta(seconds=31)):
        assert customers[-1].ask("Otra consulta") == "Volví."
    assert breakers.open_names() == []


def test_past_the_daily_cap_the_menu_answers_until_tomorrow(customer, business, alerts):
    business(daily_cap="0.01")
    customer.ask("Una consulta")
    customer.conversation.turns.update(cost=1)
    assert all("sin IA" in customer.ask("Otra consulta") for _ in range(2))
    assert len(alerts.requests) == 1
    with time_machine.travel(timezone.now() + timedelta(days=1)):
        assert customer.ask("Otra consulta") == "Con gusto."


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("cuanto sale el envio a Lanus", "$ 9.500"),
        ("como hago una devolucion", "10 días"),
        ("¿Qué productos hay?", "Elegí una sección"),
        ("precio del arroz", "$ 14.500"),
        ("estado de mi pedido", "No tenés pedidos"),
        ("mis reclamos", "No tenés consultas"),
        ("quiero hablar con una persona", "seguimiento"),
        ("xyzzy", "No encontré"),
    ],
)
def test_the_menu_backend_answers_through_the_tools_and_says_so(demo, customer, settings, claude, said, expected):
    settings.AGENT_BACKEND = "menu"
    reply = customer.ask(said)
    assert expected in reply
    assert "sin IA" in reply
    assert claude.seen == []


def test_the_menu_backend_knows_nothing_of_the_sample_business(customer, settings):
    settings.AGENT_BACKEND = "menu"
    assert "No encontré" in customer.ask("cuanto sale el envio a Lanus")
