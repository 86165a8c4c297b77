import pytest

from conversations.clients import anonymous
from conversations.models import Client

ROSA = Client(name="Rosa de Díaz", profile_name="Rosita🌸", company="La Esquina", delivery_address="Padilla 812")


@pytest.mark.parametrize(
    ("said", "shown"),
    [
        ("Soy Rosa Díaz, ¿tienen pan de campo?", "Soy […], ¿tienen pan de campo?"),
        ("me llamo marta, soy celíaca, ¿qué hay?", "me llamo […], soy celíaca, ¿qué hay?"),
        ("¿Me llaman al +54 9 11 4444-5555 o a r@x.com?", "¿Me llaman al […] o a […]?"),
        ("diaz, de la esquina: ¿llegan a padilla 812 con 12 kg?", "[…], de […]: ¿llegan a […] con 12 kg?"),
        ("Hola\nestoy con un tratamiento\n¿Tienen algo sin sal?\ngracias", "¿Tienen algo sin sal?"),
        ("hola\ntortas para celíacos\ntienen?", "tortas para celíacos tienen?"),
    ],
)
def test_only_the_question_is_left(said, shown):
    assert anonymous.question_in(said, ROSA) == shown
