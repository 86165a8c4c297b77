import pytest

from commerce.models import Order, Quote
from tests.buyers import items
from tests.fakes.claude import both, calls, says

DELIVERED = {"delivery": "zona1", "address": "Medrano 820, Almagro"}


def answer(buyer, claude, text):
    """With a model that takes anything for a yes."""
    claude.will(calls("create_order", quote_ref=Quote.objects.latest("ref").ref), says(""))
    return buyer.ask(text)


def quote_under(buyer, claude, text):
    claude.will(both(says(text), calls("quote_order", items=items({"FERNET": 2}), delivery="retiro")))
    buyer.ask("Dos fernet, retiro")


@pytest.mark.parametrize("backend", ["messages_api", "menu"])
def test_a_yes_with_small_talk_orders(buyer, claude, settings, backend):
    buyer.quote({"FERNET": 2})
    settings.AGENT_BACKEND = backend
    assert "está confirmado" in answer(buyer, claude, "dale mandale, en un rato paso")


def test_an_unclear_answer_is_asked_again_in_one_line_whose_button_works(buyer, claude):
    buyer.quote({"FERNET": 2}, **DELIVERED)
    ref = Quote.objects.get().ref
    assert answer(buyer, claude, "dale, en un rato paso") == f"¿Confirmas la cotización #{ref} por $ 32.500,00?"
    assert not Order.objects.exists()
    assert "está confirmado" in buyer.tap(buyer.received[-1])


@pytest.mark.parametrize(
    ("beside", "said", "orders"),
    [
        ("¿Te sumo hielo?", "dale", False),
        ("También te puedo sumar hielo.", "sí", False),
        ("¿Cuántas cocas querés?", "1", False),
        ("¿Te sumo hielo?", "confirmo", True),
        ("Abrimos hasta las 18. ¿Confirmás?", "dale", True),
        ("No puedo bajarte el precio.", "dale", True),
    ],
)
def test_a_yes_that_could_answer_something_else_in_that_turn_is_unsure(buyer, claude, beside, said, orders):
    quote_under(buyer, claude, beside)
    answer(buyer, claude, said)
    assert Order.objects.exists() is orders


@pytest.mark.parametrize(("beside", "orders"), [("", True), ("¿Cuántas cocas querés?", False)])
def test_a_digit_confirms_a_numbered_summary_unless_it_could_be_a_quantity(buyer, claude, twilio, beside, orders):
    twilio.makes_content = False
    quote_under(buyer, claude, beside)
    assert "1. Confirmar" in buyer.texts[-1]
    buyer.ask("1")
    assert Order.objects.exists() is orders


@pytest.mark.parametrize("quoting", [True, False])
def test_confirms_id_on_another_button_confirms_nothing(buyer, claude, quoting):
    summary = buyer.quote({"FERNET": 2})
    buyer.call("show_options", text="Mirá.", options=[{"id": summary.options[0][0], "title": "Ver horarios"}])
    fields = buyer.tap_fields(buyer.received[-1])
    claude.will(calls("create_order", quote_ref=Quote.objects.get().ref), says(""))
    buyer.ask(**fields | ({} if quoting else {"OriginalRepliedMessageSid": ""}))
    assert not Order.objects.exists()
    assert "está confirmado" in buyer.tap(summary)
