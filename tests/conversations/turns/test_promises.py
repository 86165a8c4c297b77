import pytest

from conversations.turns.review import promises


@pytest.mark.parametrize(
    ("text", "promised"),
    [
        ("Te paso con una persona del equipo.", True),
        ("Ya te derivo, ¿algo más?", True),
        ("Un asesor se va a comunicar con vos.", True),
        ("En breve te contacta un vendedor. ¿Algo más?", True),
        ("Ya avisé al equipo.", True),
        ("Alguien del equipo te responderá pronto", True),
        ("I'm connecting you with a member of our team.", True),
        ("Someone will get back to you shortly.", True),
        ("¿Querés que te pase con una persona?", False),
        ("Si querés, te derivo con un asesor.", False),
        ("Puedo pasarte con alguien.", False),
        ("Te paso los precios con envío.", False),
        ("El reintegro te lo transferimos en cinco días.", False),
        ("El chofer llama y espera diez minutos.", False),
        ("Nuestro equipo atiende de 9 a 18.", False),
    ],
)
def test_what_counts_as_promising_a_person(text, promised):
    assert promises.a_person(text) is promised
