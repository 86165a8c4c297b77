from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from django.utils import timezone
from model_bakery import baker

from conversations.models import FixedReply, MenuItem
from tests.customers import work
from tests.fakes.claude import both, calls, says

pytestmark = pytest.mark.usefixtures("shop")


@pytest.mark.parametrize(
    ("reply", "answers"),
    [
        ("Llega mañana.", False),
        ("Mirá https://x.example/?a=1", False),
        ("¿Te lo reservo?", True),
        ("Avisame si lo reservo.", True),
        ("¿Te lo reservo? " + "Hay stock de sobra. " * 100, True),
    ],
)
def test_ok_is_an_answer_only_if_something_was_asked(customer, claude, reply, answers):
    claude.will(says(reply), says("Hecho."))
    customer.ask("Una consulta por https://x.example/?a=1")
    customer.ask("gracias")
    assert (customer.ask("dale") == "Hecho.") is answers


def test_ok_goes_to_the_model_while_options_are_open(customer, claude):
    claude.will(calls("show_options", text="Elegí.", options=[{"id": "a", "title": "A"}]), says("Hecho."))
    customer.ask("Una consulta")
    assert customer.ask("ok") == "Hecho."


def test_an_opt_out_holds_until_they_opt_in_but_questions_are_answered(customer, claude):
    assert "ALTA" in customer.ask("baja")
    assert claude.seen == []
    assert customer.ask("Una consulta") == "Con gusto."
    assert customer.conversation.opted_out
    customer.ask("alta")
    assert not customer.conversation.opted_out


def test_a_greeting_or_thanks_in_a_burst_does_not_hide_the_question(customer):
    for text in ("hola", "Una consulta", "gracias"):
        customer.send(text)
    work()
    assert customer.texts == ["Con gusto."]


def test_reactions_stickers_and_unreadable_files_need_no_model(customer, claude):
    assert customer.ask("❤️", MessageType="reaction") == ""
    assert customer.ask(**customer.file_fields(b"x", "image/webp"))
    assert "audio" in customer.ask(**customer.file_fields(b"x", "audio/ogg"))
    assert "No pude abrir" in customer.ask("lista.xlsx", **customer.file_fields(b"x", "application/vnd.ms-excel"))
    assert claude.seen == []


@pytest.mark.parametrize(("hour", "greeting"), [(12, "Buenos días"), (17, "Buenas tardes"), (1, "Buenas noches")])
def test_a_greeting_gets_the_menu_for_the_local_time(yerba, customer, claude, business, hour, greeting):
    business(time_zone="America/Argentina/Buenos_Aires")
    with time_machine.travel(datetime(2027, 3, 1, hour, tzinfo=UTC)):
        assert greeting in customer.ask("hola")
    assert [title for _, title in customer.received[0].options] == [
        "Ver precios",
        "Mis pedidos",
        "Mis consultas",
        "Hablar con alguien",
    ]
    assert claude.seen == []


def test_the_owner_edits_the_menu_and_the_fixed_replies(customer, claude):
    baker.make(MenuItem, title="Horarios", action="say", text="De 9 a 18.")
    baker.make(MenuItem, title="Garantía", action="ask", text="¿Qué garantía dan?")
    baker.make(FixedReply, key="main_menu", text="{greeting} Acá {business}.")
    assert customer.ask("hola").endswith("Acá La Tienda.")
    assert customer.tap(customer.received[0], 0) == "De 9 a 18."
    customer.tap(customer.received[0], 1)
    assert "¿Qué garantía dan?" in claude.last.chat


def test_fixed_replies_follow_the_businesss_language(customer, business):
    business(language="en")
    assert customer.ask("thanks").startswith("You're welcome")


@pytest.mark.parametrize(
    ("questions", "minutes", "first_step", "forgets"),
    [
        (3, 61, says("Bien."), True),
        (2, 61, says("Bien."), False),
        (3, 50, says("Bien."), False),
        (3, 61, both(calls("create_ticket", subject="x")), False),
    ],
)
def test_a_greeting_after_a_long_quiet_chat_starts_a_new_episode(
    customer, claude, questions, minutes, first_step, forgets
):
    claude.will(first_step, says("Bien."))
    for _ in range(questions):
        customer.ask("Consulta por zapallos")
    with time_machine.travel(timezone.now() + timedelta(minutes=minutes)):
        customer.ask("hola")
        customer.ask("Otra cosa")
    assert ("zapallos" not in claude.last.chat) is forgets
    assert customer.conversation.messages.count() == questions * 2 + 4


def test_the_model_sees_at_most_forty_messages_from_a_day(customer, claude):
    customer.ask("Consulta vieja")
    with time_machine.travel(timezone.now() + timedelta(hours=25)):
        customer.ask("Consulta nueva")
        assert "vieja" not in claude.last.chat
        for number in range(45):
            customer.send(f"Renglón {number}.")
        work()
    assert claude.last.chat.count("Renglón") == 40


def test_a_flood_stops_the_bot_and_tells_staff_once(customer, other, alerts):
    for number in range(24):
        customer.ask(f"Mensaje automático {number}")
    assert len(customer.received) == 20
    assert (customer.conversation.state, len(alerts.requests)) == ("waiting", 1)
    assert other.ask("Una consulta") == "Con gusto."


def test_a_paused_bot_sends_everybody_to_staff_with_one_notice(customer, claude, business):
    business(paused=True)
    assert "seguimiento" in customer.ask("Una consulta")
    assert customer.ask("¿Hay alguien?") == ""
    assert (customer.conversation.state, claude.seen) == ("waiting", [])


def test_a_blocked_clients_messages_are_kept_and_not_answered(customer):
    customer.ask("Una consulta")
    client = customer.conversation.client
    client.blocked = True
    client.save()
    assert customer.ask("Otra") == ""
    assert customer.conversation.messages.last().text == "Otra"
