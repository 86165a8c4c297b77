"""A turn runs again, and the model words its write differently."""

import pytest

from conversations.models import Ticket
from conversations.turns import turn
from tests.customers import work
from tests.fakes.claude import both, calls, says

pytestmark = pytest.mark.usefixtures("shop")
BOX = calls("create_ticket", subject="Falta una caja del pedido")
BOX_AGAIN = calls("create_ticket", subject="Pedido incompleto", description="No llegó todo.", kind="complaint")
INVOICE = calls("create_ticket", subject="Necesita factura A")


@pytest.fixture
def crash_once(monkeypatch):
    really_commit = turn.commit

    def crash(*_arguments, **_options):
        monkeypatch.setattr(turn, "commit", really_commit)
        raise RuntimeError

    monkeypatch.setattr(turn, "commit", crash)


def subjects():
    return list(Ticket.objects.order_by("ref").values_list("subject", flat=True))


def test_it_gets_the_first_ticket(crash_once, customer, claude):
    claude.will(BOX, says("Anotado."), BOX_AGAIN, says("Anotado."))
    assert customer.ask("Me falta una caja") == "Anotado."
    assert (subjects(), customer.result["ticket_ref"]) == (["Falta una caja del pedido"], Ticket.objects.get().ref)


@pytest.mark.parametrize("second_run", [[INVOICE, INVOICE], [both(BOX_AGAIN, INVOICE)], [both(BOX, INVOICE)]])
def test_a_second_matter_still_gets_its_own(crash_once, customer, claude, second_run):
    claude.will(BOX, says("Anotado."), *second_run, says("Anotado."))
    customer.ask("Me falta una caja, y necesito factura")
    assert subjects() == ["Falta una caja del pedido", "Necesita factura A"]


def test_a_reworded_note_is_added_once_but_one_on_another_ticket_is_not_taken_for_it(customer, claude, request):
    claude.will(both(BOX, INVOICE), says("Anotado."))
    customer.ask("Dos cosas")
    box, invoice = Ticket.objects.order_by("ref")
    request.getfixturevalue("crash_once")
    first, reworded = (calls("update_ticket", ticket_ref=box.ref, note=note) for note in ("Es urgente", "Con apuro"))
    another = calls("update_ticket", ticket_ref=invoice.ref, note="Es urgente")
    claude.will(first, says("Bien."), both(another, reworded), says("Bien."))
    customer.ask("Las dos son urgentes")
    assert (box.notes.count(), invoice.notes.count()) == (1, 1)


@pytest.mark.parametrize(
    ("second_call", "tickets"), [(calls("create_ticket", subject="Al pedido le falta una caja"), 1), (INVOICE, 2)]
)
def test_after_a_newer_message_only_a_similar_call_is_taken_for_it(customer, claude, second_call, tickets):
    claude.will(BOX, lambda _request: customer.send("Y otra cosa") or says("Tarde."), second_call, says("Anotado."))
    customer.send("Me falta una caja")
    work()
    assert (len(subjects()), customer.texts) == (tickets, ["Anotado."])
