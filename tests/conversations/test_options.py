from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from tests.fakes import twilio as fake
from tests.fakes.claude import calls, says

pytestmark = pytest.mark.usefixtures("shop")


@pytest.fixture
def offer(customer, claude):
    def show(*titles, text="¿Cuál preferís?"):
        options = [{"id": f"id_{n}", "title": title} for n, title in enumerate(titles, 1)]
        claude.will(calls("show_options", text=text, options=options), says("Bien."))
        customer.ask("Una consulta")
        return customer.received[-1]

    return show


def chosen(claude):
    said = claude.last.messages[-1]["content"][-1]["text"]
    return said.split("chose option id ")[1].split(":")[0] if "chose option" in said else None


@pytest.mark.parametrize(
    ("titles", "is_list"), [(["A", "B", "C"], False), (["A", "x" * 22], True), (list("ABCDEFGHIJ"), True)]
)
def test_few_options_are_buttons_and_more_are_a_list(offer, customer, claude, titles, is_list):
    record = offer(*titles, text="Primera línea\n\n\tSegunda {{1}}")
    assert ([title for _, title in record.options], record.is_list) == (titles, is_list)
    assert record.text == "Primera línea\nSegunda {{1}}"
    customer.tap(record, 1)
    assert chosen(claude) == "id_2"


def test_a_template_is_made_once_for_its_shape(offer, twilio):
    offer("A", "B")
    offer("C", "D", text="Otra pregunta")
    assert len(twilio.contents) == 1


@pytest.mark.parametrize("titles", [list("ABCDEFGHIJK"), ["Igual", "igual"], ["Corto", "x" * 25], ["A", "😀" * 13]])
def test_what_does_not_fit_is_numbered_text(offer, customer, claude, titles):
    record = offer(*titles)
    assert all(f"{number}. {title}" in record.text for number, title in enumerate(titles, 1))
    customer.ask("2")
    assert chosen(claude) == "id_2"


def test_a_long_text_goes_whole_ahead_of_its_buttons(offer, customer):
    record = offer("A", "B", text="palabra " * 150)
    assert (customer.texts[0].count("palabra"), len(record.options)) == (150, 2)


@pytest.mark.parametrize("refusal", ["creation", "send"])
def test_a_refused_template_becomes_numbered_text(offer, twilio, refusal):
    twilio.makes_content, twilio.faults = refusal != "creation", [fake.error(21656)] * (refusal == "send")
    assert "1. A\n2. B" in offer("A", "B").text


@pytest.mark.parametrize(
    ("typed", "option"),
    [
        ("AZUCAR comun", "id_1"),
        ("> ¿Cuál preferís?\nYerba", "id_2"),
        ("¿Cuál preferís?\n\n💰 Azúcar común", "id_1"),
        ("2", None),
        ("opción 1", None),
        ("no quiero\nyerba", None),
    ],
)
def test_under_buttons_a_typed_title_chooses_and_a_number_does_not(offer, customer, claude, typed, option):
    offer("💰 Azúcar común", "Yerba")
    customer.ask(typed)
    assert chosen(claude) == option


@pytest.mark.parametrize(
    ("count", "typed", "option"),
    [
        (11, "2", "id_2"),
        (11, "opción 1.", "id_1"),
        (11, "2️⃣", "id_2"),
        (11, "12", None),
        (11, "quiero 2", None),
        (4, "opción 2", "id_2"),
        (4, "2", None),
    ],
)
def test_a_number_chooses_among_options_that_were_shown_numbered(offer, customer, claude, count, typed, option):
    offer(*"ABCDEFGHIJK"[:count])
    customer.ask(typed)
    assert chosen(claude) == option


@pytest.mark.parametrize("title", ["Baja", "Stop"])
def test_the_title_of_an_open_option_is_no_opt_out(offer, customer, claude, title):
    offer("Media", title)
    customer.ask(title.lower())
    assert (chosen(claude), customer.conversation.opted_out) == ("id_2", False)
    customer.ask(title.lower())
    assert customer.conversation.opted_out


def test_a_number_after_another_question_is_not_a_choice(offer, customer, claude):
    offer(*"ABCDEFGHIJK")
    claude.will(says("¿Cuántas cajas?"))
    customer.ask("Una duda antes")
    customer.ask("2")
    assert chosen(claude) is None


def test_a_tap_belongs_to_the_message_that_offered_it(offer, customer, claude):
    first = offer("Rojo", "Azul")
    offer("Chico", "Grande")
    customer.tap(first, 1)
    assert "id_2: Azul" in claude.last.messages[-1]["content"][-1]["text"]


def test_a_stale_or_borrowed_tap_gets_an_explanation(offer, customer, other, claude):
    record = offer("A", "B")
    assert "ya no está vigente" in other.tap(record)
    with time_machine.travel(timezone.now() + timedelta(hours=25)):
        assert "ya no está vigente" in customer.tap(record)
    assert (len(claude.seen), customer.received[-1].options) == (1, [])
