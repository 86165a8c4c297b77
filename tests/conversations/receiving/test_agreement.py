import pytest

from conversations.receiving import agreement

YES = [
    "sim", "dale mandale, en un rato paso", "Sí, confirmo. Gracias, buen finde!", "hola! sí dale",
    "de una, sos un genio", "ok perfecto, mañana lo paso a buscar", "si, ya voy para allá", "jaja dale, mandalo nomás",
    "sí, ahora te transfiero", "Listo, avisame cuando esté", "yes please, I'll pick it up later",
    "Looks good, go ahead", "sim, pode mandar, obrigado",
]  # fmt: skip
NOT_YES = [
    "dale pero sin la coca", "sí, si llega hoy", "si paso mañana", "dale si paso mañana", "dale, y sumale un pan",
    "ok después te confirmo", "creo que sí", "dale?", "ok, paso", "dale, mañana", "en un rato paso", "gracias, chau",
    "sí, pago en efectivo", "perfecto confirmo, traelo a la mañana", "dale 2", "no, dale", "sí, mejor no", "1",
    "yes, but make it three", "yes if it arrives today", "ok let me think", "sim, mas sem queijo", "dale, nos vemos 👎",
]  # fmt: skip


@pytest.mark.parametrize("text", YES + NOT_YES)
def test_small_talk_does_not_spoil_a_yes_and_anything_else_does(text):
    assert agreement.is_clear_yes(text, they_collect=True, they_transfer=True) is (text in YES)


@pytest.mark.parametrize("text", ["dale, en un rato paso", "sí, ahora te transfiero"])
def test_coming_or_transferring_is_a_change_when_that_was_not_agreed(text):
    assert not agreement.is_clear_yes(text)
