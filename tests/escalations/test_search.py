"""The inbox, the list of clients and the list of tickets find the same things."""

import pytest

from conversations.models import Client, Ticket
from tests.customers import Customer
from tests.escalations.inbox import listed

pytestmark = pytest.mark.usefixtures("shop")
FINDS_THEM = [
    "#91015",
    "# 91015",
    "91015",
    "ticket 91015",
    "Ticket #91015",
    "caso nº 91015",
    "nro. 91015",
    "+54 9 11 5566-7788",
    "+541155667788",
    "whatsapp:+5491155667788",
    "0054 9 11 5566 7788",
    "011 15 5566-7788",
    "(011) 5566.7788",
    "5566-7788",
    "Compras@Nandu.example",
    "compras",
    "30-71234567-8",
    "30712345678",
    "30.712.345/67-8",
    "nandu ALMACEN",
    "botella ROTA",
    "devolucion",
    "remito firmado",
]
FINDS_NOTHING = [
    "#91016",
    "ticket 5566",
    "pedido 91015",
    "ventas@nandu.example",
    "botella sana",
    "'); --",
    "%",
    "9" * 40,
]


@pytest.fixture
def search_everywhere(twilio, other, owner):
    """Call it for whether each of the three pages finds the one client, and nobody else."""
    wanted = Customer(twilio, "whatsapp:+5491155667788")
    for who in (wanted, other):
        who.ask("Una consulta")
    other.conversation.tickets.create(subject="Otra cosa")
    chat = wanted.conversation
    client = Client.objects.get(pk=chat.client_id)
    client.company, client.email, client.tax_id = "Almacén Ñandú", "compras@nandu.example", "30-71234567-8"
    client.save()
    ticket = Ticket.objects.create(ref=91015, conversation=chat, subject="Botella rota", description="Pide devolución")
    ticket.notes.create(text="Tiene el remito firmado")

    def search(query):
        clients, tickets = (
            list(owner.get(f"/admin/conversations/{name}/", {"q": query}).context["cl"].result_list)
            for name in ("client", "ticket")
        )
        found = (listed(query=query) if query.strip("'); -%") else [], clients, tickets)
        assert found in (([chat], [client], [ticket]), ([], [], [])), query
        return bool(clients)

    return search


def test_what_finds_a_client_and_what_does_not(search_everywhere):
    assert [query for query in [*FINDS_THEM, *FINDS_NOTHING] if search_everywhere(query)] == FINDS_THEM


def test_the_inbox_also_finds_orders_and_quotes(order, customer, other):
    other.ask(f"¿El pedido {order.ref} y el presupuesto {order.quote_id} son míos?")
    for query in (f"pedido {order.ref}", str(order), f"presupuesto {order.quote_id}"):
        assert listed(query=query) == [customer.conversation], query
