import pytest

from conversations.receiving import intents

MEANINGS = {
    "thanks": ["Gracias!!", "muchísimas gracias 🙏", "Thank you so much", "graciasss", "🙏"],
    "acknowledgement": ["ok", "Dale.", "okk", "👍🏽", "listo, gracias", "got it", "perfecto"],
    "yes": ["Sí", "siii", "sí, dale", "confirmo", "yes please"],
    "greeting": ["Hola", "holaaa buenas tardes", "Hola, ¿qué tal?", "Good morning", "hello", "menú"],
    "opt_out": ["BAJA", "stop", "Stop.", "darme de baja por favor", "no me escriban más", "unsubscribe",
                "Hola, buenas tardes. BAJA, gracias", "hola, ¿qué tal? no me manden más mensajes", "hi, stop. bye"],
    "opt_in": ["ALTA", "start"],
    "other": [
        "cancelar", "cancel", "end", "dar de baja", "dar de baja el pedido", "planta baja", "stop the order", "¿baja?",
        "gracias, ¿y el envío?", "hola, quiero yerba", "no", "no gracias", "ok?", "dale 👎", "", "?", "baja el precio",
    ],
}  # fmt: skip


@pytest.mark.parametrize(
    ("text", "meaning"), [(text, meaning) for meaning, texts in MEANINGS.items() for text in texts]
)
def test_only_a_whole_message_matches(text, meaning):
    assert intents.of(text) == meaning
