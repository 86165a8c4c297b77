import pytest
from django.db import OperationalError
from django.db import connection as database

from connections.calls import calling
from connections.models import Action
from conversations.clients import privacy
from conversations.models import Client, Conversation, Draft
from conversations.simulation import sandbox
from escalations import handoff
from escalations.models import Escalation
from tests.customers import later, work
from tests.fakes.claude import both, calls, fails, says
from tests.fakes.http import Response
from tests.model_steps import meanwhile
from tests.outside_system import BOOK, drop

QUESTION = "¿Reservo el turno de jueves 11:00?"
DONE = f"> {QUESTION}\nListo, ya quedó registrado."
UNASKED = BOOK | {"asks_first": False}
YES, NO = 0, 1


@pytest.fixture
def asked(claude, customer):
    """Call it for the message with the question. The model then says "Reservado." to anything."""

    def ask(start="jueves 11:00"):
        claude.will(calls("book_slot", start=start))
        customer.ask("Quiero un turno")
        claude.will(says("Reservado."))
        return customer.received[-1]

    return ask


@pytest.fixture
def question(connect, asked):
    connect(BOOK)
    return asked()


def test_nothing_is_sent_until_the_tap_and_the_model_words_the_result(question, system, customer, claude):
    assert (question.text, len(claude.seen), system.requests) == (QUESTION, 1, [])
    system.will(Response({"id": 977, "deposit": 2500}, 201))
    claude.will(says("Reservado, con una seña de $ 2.500."))
    assert customer.tap(question, YES) == "Reservado, con una seña de $ 2.500."
    (request,) = system.requests
    assert request.json == {"start": "jueves 11:00", "phone": customer.address.removeprefix("whatsapp:")}
    assert request.headers["Idempotency-Key"] == str(Action.objects.get().key)
    assert '"id": 977' in claude.last.dynamic


def test_more_taps_send_nothing_and_say_how_it_ended(question, system, customer):
    customer.send(**customer.tap_fields(question))
    assert customer.tap(question) == "Reservado."
    assert [customer.tap(question, button) for button in (YES, NO)] == [DONE, DONE]
    assert len(system.requests) == 1


def test_a_no_is_final(question, system, customer):
    assert ["no hice ningún cambio" in customer.tap(question, button) for button in (NO, YES)] == [True, True]
    assert system.requests == []


def test_words_do_not_run_it(question, system, customer, claude):
    claude.will(says("¿Algo más?"))
    customer.ask("sí")
    assert "they have not tapped Yes" in claude.last.dynamic
    customer.ask("Sí, confirmo")  # the button's own title, but in answer to a later question
    assert system.requests == []


def test_the_title_typed_at_once_is_the_tap_of_a_phone_with_no_buttons(question, system, customer):
    assert (customer.ask("Sí, confirmo"), len(system.requests)) == ("Reservado.", 1)


def test_the_model_cannot_press_the_button(question, use, system):
    result = use("book_slot:answered", key=str(Action.objects.get().key), agrees=True)
    assert (result["error_type"], system.requests) == ("unknown_tool", [])


def test_somebody_elses_button_does_nothing(question, system, other):
    other.tap(question)
    assert system.requests == []


def test_a_new_question_replaces_the_old_one_but_two_together_both_stand(question, asked, system, customer, claude):
    asked("jueves 12:00")
    assert "ya no está vigente" in customer.tap(question)
    claude.will(both(calls("book_slot", start="lunes"), calls("book_slot", start="martes")), says("Reservado."))
    customer.ask("Mejor dos turnos")
    for offer in customer.received[-2:]:
        customer.tap(offer)
    assert sorted(request.json["start"] for request in system.requests) == ["lunes", "martes"]


def test_a_question_lapses_after_an_hour(question, system, customer):
    with later(minutes=61):
        assert ("ya no está vigente" in customer.tap(question), system.requests) == (True, [])


def test_a_question_lapses_if_its_request_would_now_be_another(question, system, customer, call):
    path = f"connections/{Action.objects.get().tool.connection_id}/"
    call("patch", path, {"tools": [BOOK | {"path": "/payments"}]})
    assert ("ya no está vigente" in customer.tap(question), system.requests) == (True, [])


def test_with_no_question_of_the_owners_it_lists_what_it_will_send(connect, use, customer, system):
    day = {"type": "string", "pattern": r"^\d{4}-\d\d-\d\d$"}
    parameters = {"day": day, "paid": {"type": "boolean"}, "note": {"type": "string"}}
    connect({"name": "book", "description": "Reserva un turno.", "method": "POST", "parameters": parameters})
    use("book", day="2027-03-05", paid=False, note="Uno\n• paid: sí")
    lines = ["Reserva un turno.", "• day: viernes, 5 de marzo de 2027", "• paid: no", "• note: Uno • paid: sí"]
    assert (customer.texts[-1].splitlines()[1:], system.requests) == (lines, [])


def test_a_refusal_is_worded_by_the_model_with_the_reason(question, system, customer, claude):
    system.will(Response({"error": "Ya está ocupado"}, 409))
    claude.will(says("Ese turno se ocupó."))
    assert customer.tap(question) == "Ese turno se ocupó."
    assert ("Ya está ocupado" in claude.last.dynamic, Escalation.objects.exists()) == (True, False)


@pytest.mark.parametrize("response", [drop, Response({}, 500), Response(b"", 302, {"Location": "/login"})])
def test_an_unknown_outcome_is_told_and_never_tried_again(question, system, customer, use, response):
    system.will(response, Response({}))
    told = customer.tap(question)
    escalation = Escalation.objects.get()
    assert ("no me confirmó si quedó hecho" in told, str(escalation.ticket_id) in told) == (True, True)
    assert str(Action.objects.get().key) in escalation.tried
    assert "no me confirmó" in customer.tap(question)
    assert use("book_slot", start="jueves 11:00")["error_type"] == "not_allowed"
    assert len(system.requests) == 1


def test_one_that_surely_was_not_done_says_that(connect, asked, customer, system, call):
    connection = connect(BOOK)
    system.will(Response({}, 401))
    assert "No pude hacerlo" in customer.tap(asked())
    call("patch", f"connections/{connection.pk}/", {"url": "http://127.0.0.1:1"})
    assert "No pude hacerlo" in customer.tap(asked())
    assert Escalation.objects.count() == 1


@pytest.mark.parametrize("tool", [BOOK, UNASKED])
def test_a_write_whose_worker_died_is_not_sent_again(connect, system, customer, claude, monkeypatch, tool):
    connect(tool)
    really_send = calling.send

    def send_and_die(*arguments, **options):
        really_send(*arguments, **options)
        raise OperationalError  # the turn runs again, as after a crash

    monkeypatch.setattr(calling, "send", send_and_die)
    claude.will(calls("book_slot", start="jueves 11:00"), says("Reservado."))
    told = customer.ask("Quiero un turno")
    if tool is BOOK:
        told = customer.tap(customer.received[-1])
    assert ("no me confirmó" in told, len(system.requests), Escalation.objects.count()) == (True, 1, 1)


def test_a_message_that_overtakes_the_reply_does_not_repeat_it(question, system, customer, claude):
    again = calls("book_slot", start="jueves 11:00")
    claude.will(meanwhile(lambda: customer.send("¿Y dónde queda?"), says("Viejo.")), again, says("Reservado."))
    assert (customer.tap(question), len(system.requests), claude.result["done"]) == ("Reservado.", 1, True)


@pytest.mark.parametrize("step", [says(""), fails(500), says("Reservado por $ 99.999.")])
def test_if_the_model_does_not_word_it_the_customer_is_still_told(question, customer, claude, step):
    claude.will(step)
    assert (customer.tap(question), Escalation.objects.exists()) == (DONE, False)


def test_with_no_model_the_fixed_words_are_all_that_is_sent(question, customer, settings):
    settings.AGENT_BACKEND = "menu"
    assert customer.tap(question) == DONE


def test_while_a_person_has_the_chat_the_tap_is_carried_out_and_the_model_is_silent(question, customer, agent, claude):
    handoff.take(customer.conversation.pk, agent)
    assert (customer.tap(question), len(claude.seen)) == (DONE, 1)


def test_a_person_who_takes_the_chat_meanwhile_is_not_talked_over(question, customer, agent, system):
    def take(_request):
        handoff.take(customer.conversation.pk, agent)
        database.close()
        return Response({})

    system.will(take)
    assert customer.tap(question) == DONE


def test_where_staff_approve_replies_the_outcome_does_not_wait(question, customer, business):
    business(reply_mode="approve")
    assert customer.tap(question) == DONE
    assert [message.text for message in Draft.objects.get().messages] == ["Reservado."]


def test_an_owner_can_switch_the_question_off(connect, use, system):
    connect(UNASKED)
    assert use("book_slot", start="lunes")["done"] is True
    assert [bool(request.headers["Idempotency-Key"]) for request in system.requests] == [True]


def test_an_unknown_outcome_with_no_question_is_told_whatever_the_model_says(connect, system, customer, claude):
    connect(UNASKED)
    system.will(drop)
    claude.will(calls("book_slot", start="lunes"), calls("book_slot", start="el lunes"), says("Un momento."))
    assert ("no me confirmó" in customer.ask("Quiero un turno"), len(system.requests)) == (True, 1)


@pytest.mark.parametrize("tool", [BOOK, UNASKED])
def test_the_simulator_sends_no_write(connect, system, claude, tool):
    connect(tool)
    chat = sandbox.create(channel=Conversation.Channel.SIMULATOR, address="test:1", name="Prueba")
    claude.will(calls("book_slot", start="lunes"), says("Era una prueba."))
    sandbox.write(chat, "Quiero un turno")
    work()
    if offer := chat.messages.exclude(options=[]).first():
        sandbox.write(chat, offer.options[YES]["title"], tapped=offer.options[YES]["id"], offer=offer)
        work()
    assert (system.requests, Action.objects.get().status) == ([], "simulated")
    assert "nothing was sent" in claude.last.everything


def test_what_they_asked_for_is_forgotten_with_them_and_with_time(question, asked, business):
    business(retention_days=30)
    for days, left in ((29, 1), (31, 0)):
        with later(days=days):
            privacy.apply_retention()
        assert Action.objects.count() == left
    asked()
    privacy.erase(Client.objects.get())
    assert Action.objects.count() == 0


def test_the_question_is_reviewed_and_the_owners_own_figures_pass(connect, customer, claude):
    connect(BOOK | {"confirm": "¿Reservo {start}? La seña es de $ 2.000."})
    claude.will(calls("book_slot", start="lunes a $ 4.321"), calls("book_slot", start="lunes"))
    assert customer.ask("Quiero un turno") == "¿Reservo lunes? La seña es de $ 2.000."


def test_staff_who_edit_a_draft_add_to_the_question_and_cannot_make_it_another(
    connect, business, customer, claude, staff, system
):
    connect(BOOK)
    business(reply_mode="approve")
    claude.will(calls("book_slot", start="jueves 11:00"), says("Reservado."))
    customer.ask("Quiero un turno")
    with later(hours=2):
        staff("post", f"drafts/{Draft.objects.get().pk}/approve/", {"text": "¿Reservo el de las 12:00?"})
        assert customer.texts == ["¿Reservo el de las 12:00?", QUESTION]
        assert (customer.tap(customer.received[-1]), len(system.requests)) == (DONE, 1)


def test_a_question_beside_the_tap_still_gets_a_person_if_the_model_fails(question, customer, claude):
    claude.will(says("Sale $ 99.999."))
    customer.send("¿Y cuánto sale?")
    assert (DONE in customer.tap(question), Escalation.objects.exists()) == (True, True)
