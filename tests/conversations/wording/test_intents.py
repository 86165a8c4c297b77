import pytest

from conversations.wording import intents
from tests.fakes.claude import says

MEANINGS = {
    "thanks": ["Gracias!!", "muchísimas gracias 🙏", "Thank you so much", "graciasss", "🙏"],
    "acknowledgement": ["ok", "Dale.", "okk", "👍🏽", "listo, gracias", "got it", "perfecto"],
    "yes": ["Sí", "siii", "sí, dale", "confirmo", "yes please"],
    "greeting": ["Hola", "holaaa buenas tardes", "Hola, ¿qué tal?", "Good morning", "hello", "menú"],
    "opt_out": ["BAJA", "stop", "Stop.", "darme de baja por favor", "no me escriban más", "unsubscribe",
                "Hola, buenas tardes. BAJA, gracias", "hola, ¿qué tal? no me manden más mensajes", "hi, stop. bye"],
    "stop_offers": ["No quiero más ofertas", "Stop sending me offers", "Detener promociones", "Stop promotions",
                    "no me manden más publicidad por favor", "No, gracias, no quiero promos", "basta de ofertas 😡",
                    "I don't want any more offers", "não quero mais promoções"],
    "opt_in": ["ALTA", "start"],
    "other": [
        "cancelar", "cancel", "end", "dar de baja", "dar de baja el pedido", "planta baja", "stop the order", "¿baja?",
        "gracias, ¿y el envío?", "hola, quiero yerba", "no", "no gracias", "ok?", "dale 👎", "", "?", "baja el precio",
        "¿no más ofertas?", "no quiero la oferta", "no quiero la promo, quiero dos", "quiero ofertas", "ofertas",
    ],
}  # fmt: skip


@pytest.mark.parametrize(
    ("text", "meaning"), [(text, meaning) for meaning, texts in MEANINGS.items() for text in texts]
)
def test_only_a_whole_message_matches(text, meaning):
    assert intents.of(text) == meaning


@pytest.mark.parametrize(
    ("text", "does"),
    [
        ("quiero hablar con una persona", True),
        ("necesito que me atienda alguien", True),
        ("can I talk to a real person", True),
        ("quiero una picada para una persona", False),
        ("necesito un regalo para alguien", False),
    ],
)
def test_what_asks_for_a_person_when_there_is_no_model(text, does):
    assert intents.wants_a_person(text) is does


@pytest.mark.usefixtures("shop")
@pytest.mark.parametrize(
    ("ours", "theirs", "opts_out"),
    [
        ("¿Es planta alta o baja?", "Baja", False),
        ("¿Es planta alta o baja?", "STOP", True),
        ("¿Algo más?", "baja", True),
        ("Respondé BAJA para salir. ¿Algo más?", "baja", True),
    ],
)
def test_baja_is_no_opt_out_when_it_answers_our_question(customer, claude, ours, theirs, opts_out):
    claude.will(says(ours), says("Anotado."))
    customer.ask("Vivo en Padilla 800")
    assert (customer.ask(theirs) != "Anotado.", bool(customer.conversation.opted_out_at)) == (opts_out, opts_out)


@pytest.mark.usefixtures("shop")
def test_it_is_an_opt_out_after_all_if_no_model_can_read_it(customer, claude, business):
    claude.will(says("¿Es planta alta o baja?"))
    customer.ask("Vivo en Padilla 800")
    business(daily_cap=0)
    customer.ask("baja")
    assert customer.conversation.opted_out_at
