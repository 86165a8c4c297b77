import pytest

from commerce.models import Order, Quote
from tests.buyers import items
from tests.customers import later
from tests.fakes.claude import agrees, both, calls, fails, says
from tests.model_steps import meanwhile

DELIVERED = {"delivery": "zona1", "address": "Medrano 820, Almagro"}


def answer(buyer, claude, text):
    """With a model that takes anything for a yes."""
    claude.will(calls("create_order", quote_ref=Quote.objects.latest("ref").ref), says(""))
    return buyer.ask(text)


def quote_under(buyer, claude, text):
    claude.will(both(says(text), calls("quote_order", items=items({"FERNET": 2}), delivery="retiro")))
    buyer.ask("Dos fernet, retiro")


@pytest.mark.parametrize("text", ["sí", "Dale!", "ok", "👍", "Sí, confirmo. Gracias"])
def test_a_bare_yes_orders_with_no_check(buyer, claude, text):
    buyer.quote({"FERNET": 2})
    assert ("está confirmado" in answer(buyer, claude, text), claude.checks) == (True, [])


@pytest.mark.parametrize("text", ["Sí!! mil gracias, feliz año", "bueno, chau", "bueno, gracias"])
@pytest.mark.parametrize("verdict", [{"agrees": True}, {"agrees": False}, says('{"agrees": "yes"}'), fails(400)])
def test_any_other_answer_orders_only_if_the_checker_reads_it_as_a_yes(buyer, claude, text, verdict):
    buyer.quote({"FERNET": 2})
    claude.checker = lambda _check: verdict
    answer(buyer, claude, text)
    assert Order.objects.exists() is (verdict == {"agrees": True})
    assert (claude.checks[0].subject, "2 × Fernet" in claude.checks[0].facts) == (text, True)


def test_with_no_model_only_a_bare_yes_orders(buyer, claude, settings):
    buyer.quote({"FERNET": 2})
    settings.AGENT_BACKEND, claude.checker = "menu", agrees
    assert ("¿Confirmas" in buyer.ask("bueno, chau"), Order.objects.exists()) == (True, False)
    assert "está confirmado" in buyer.ask("sí")


def test_small_talk_after_a_tap_on_confirm_is_read_by_the_checker(buyer, claude):
    buyer.send(**buyer.tap_fields(buyer.quote({"FERNET": 2})))
    claude.checker = agrees
    assert "está confirmado" in buyer.ask("feliz año!")


def test_no_lock_is_held_while_the_checker_reads_and_a_change_of_mind_meanwhile_counts(buyer, claude):
    buyer.quote({"FERNET": 2})
    ref = Quote.objects.get().ref
    claude.checker = meanwhile(lambda: buyer.send("no, esperá"), {"agrees": True})
    claude.will(calls("create_order", quote_ref=ref), says(""))
    buyer.ask("dale, mandalo nomás")
    assert (len(claude.checks), Order.objects.exists()) == (1, False)


def test_the_checker_is_not_asked_about_a_quote_that_cannot_be_confirmed(buyer, claude):
    buyer.quote({"FERNET": 2})
    buyer.ask("mejor 1 solo")
    claude.checker = agrees
    claude.checks.clear()
    answer(buyer, claude, "dale, mandalo nomás")
    assert (claude.checks, Order.objects.exists()) == ([], False)


def test_an_unclear_answer_is_asked_again_with_the_lines_and_a_button_that_works(buyer, claude):
    buyer.quote({"FERNET": 2}, **DELIVERED)
    ref = Quote.objects.get().ref
    heard = answer(buyer, claude, "dale, en un rato paso")
    assert heard.startswith("• 2 × Fernet")
    assert heard.endswith(f"¿Confirmas la cotización #{ref} por $ 32.500?")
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


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("quote_order", {"items": items({"FERNET": 1}), **DELIVERED}),
        ("quote_order", {"items": items({"NADA": 1}), **DELIVERED}),
        ("quote_order", {"items": items({"FERNET": 3}), "date": "el jueves", **DELIVERED}),
        ("repeat_order", {}),
    ],
)
def test_asking_for_another_order_ends_the_summary_even_if_that_is_refused(buyer, claude, tool, arguments):
    summary = buyer.quote({"FERNET": 3}, **DELIVERED)
    buyer.refused(tool, **arguments)
    answer(buyer, claude, "joya")
    assert "fue reemplazada" in buyer.tap(summary)
    assert not Order.objects.exists()


def test_a_refusal_leaves_the_summary_that_goes_out_beside_it(buyer, claude):
    quoting = [calls("quote_order", items=items({"FERNET": count}), **DELIVERED) for count in (3, 1)]
    claude.will(both(*quoting), says("Una sola no llega al mínimo."))
    buyer.ask("Tres fernet, o uno si se puede")
    assert "está confirmado" in buyer.tap(buyer.received[-1])


def test_a_question_about_something_else_leaves_the_summary_to_a_yes(buyer, claude):
    buyer.quote({"FERNET": 3})
    claude.will(says("Cerramos a las 18."))
    buyer.ask("hasta qué hora están?")
    assert "está confirmado" in answer(buyer, claude, "dale")


@pytest.mark.parametrize("change", ["mejor 1 sola", "¿puede ser una sola?", "¿y con gaseosa?", "no, dejá"])
def test_a_yes_after_a_change_that_no_tool_heard_of_is_asked_again_with_the_lines(buyer, claude, change):
    buyer.quote({"FERNET": 3}, **DELIVERED)
    claude.will(says("Con una sola no llegás al mínimo."))
    buyer.ask(change)
    assert ("3 × Fernet" in answer(buyer, claude, "joya"), Order.objects.exists()) == (True, False)
    assert "está confirmado" in answer(buyer, claude, "sí")


def test_the_chat_stays_in_view_after_an_order_until_an_hour_of_silence(buyer, claude):
    buyer.ask("Son dos pedidos, el segundo va a Acoyte")
    first = buyer.order({"FERNET": 1})
    second = buyer.order({"PAN": 1})
    claude.will(says("Ya lo veo."))
    for minutes in (50, 100):
        with later(minutes=minutes):
            buyer.ask(f"y el otro pedido? ya van {minutes} minutos")
        assert "Acoyte" in claude.last.everything
    for order in (first, second):
        assert f'already placed: {{"order_ref": {order.ref}' in claude.last.dynamic
    for text in ("Otra consulta", "Una más"):
        with later(minutes=161):
            buyer.ask(text)
        assert ("Acoyte" in claude.last.everything, "Otra consulta" in claude.last.everything) == (False, True)


def test_a_second_summary_can_be_confirmed_after_the_silence(buyer, claude):
    buyer.order({"FERNET": 1})
    claude.will(says("Anotado."))
    buyer.ask("El segundo va a Acoyte")
    buyer.quote({"PAN": 1})
    with later(hours=2):
        assert "está confirmado" in answer(buyer, claude, "dale")
    assert "Acoyte" in claude.last.everything
