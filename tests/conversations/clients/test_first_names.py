import pytest

from conversations.clients import first_names
from conversations.models import Client

CALLED = {
    "Ana": ["Ana Paz", "ana", "🌸Ana🌸", "Dra. Ana Paz", "PAZ, ANA", "Paz,Ana María"],
    "José": ["JOSÉ LUIS GIL", "Jose\u0301"],
    "": ["Dra. Pérez", "Dr. Martín", "PÉREZ,", "Pérez Rosa", "La Esquina", "Kiosco Don Pepe", "Victoria S.R.L.", "🌸"],
}


@pytest.mark.parametrize(("name", "called"), [(name, called) for called, names in CALLED.items() for name in names])
def test_a_first_name_is_used_only_when_it_clearly_is_one(name, called):
    assert first_names.of(Client(name=name)) == called


def test_the_whatsapp_name_is_used_when_the_record_has_the_shops():
    assert first_names.of(Client(name="Rosa Eventos", company="Rosa Eventos", profile_name="Marta")) == "Marta"
