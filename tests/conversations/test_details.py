import pytest

from conversations.models.details import STORED_DETAILS
from skills_app.tools import Call

CONFIRM = {"id": "confirm_7", "title": "Confirmar", "call": {"tool": "create_order", "arguments": {"quote_ref": 7}}}
STORED = [
    {},
    {"tapped": "a", "replied_to": "SM1", "forwarded": True, "consent": "opt_out", "form": {"Body": "x"}},
    {"location": {"coordinates": "-34.6,-58.4", "place": "Obelisco"}},
    {"quote": {"id": 3, "kind": "text", "text": "Hola"}, "quotes_another_chat": True},
    {"choice": {**CONFIRM, "offer": 3, "question": "¿Confirmas?", "stale": False}},
    {"choice": {"stale": True}},
    {"transcript": "quiero yerba", "contact": "Flete Sur"},
    {"layout": "list", "template": {"sid": "HX1", "variables": {"1": "Sol"}}, "retried": True},
]


@pytest.mark.parametrize("stored", STORED)
def test_details_are_stored_under_the_keys_that_they_were_read_from(stored):
    assert STORED_DETAILS.validate_python(stored).stored() == stored


def test_a_stored_choice_gives_its_call():
    choice = STORED_DETAILS.validate_python(STORED[4]).choice
    assert (choice.option_id, choice.offer_id, choice.call) == ("confirm_7", 3, Call("create_order", {"quote_ref": 7}))


def test_a_key_that_somebody_else_added_does_not_stop_the_rest_being_read():
    assert STORED_DETAILS.validate_python({"crm_id": 9, "tapped": "a"}).tapped == "a"
