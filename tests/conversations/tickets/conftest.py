import pytest

from conversations.models import Ticket
from tests.fakes.claude import calls, says


@pytest.fixture
def ticket(customer, claude):
    """The customer's, which the bot opened."""
    claude.will(calls("create_ticket", subject="No exporta el CSV"), says("Quedó anotado."))
    customer.ask("La exportación falla")
    claude.will(says("Con gusto."))
    return Ticket.objects.get()


@pytest.fixture
def note(staff, ticket):
    """Call it to add one through the API."""
    return lambda text, **fields: staff("post", f"tickets/{ticket.ref}/notes/", {"text": text, **fields})


@pytest.fixture
def patch(staff, ticket):
    return lambda **fields: staff("patch", f"tickets/{ticket.ref}/", fields)
