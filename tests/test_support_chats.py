"""Replays chats with a software company's support desk. tests/replaying.py has their format."""

import pytest
import yaml

from config.demo import sample_data
from tests import forms
from tests.customers import Customer
from tests.replaying import replay
from tests.repository import ROOT

FOLDER = ROOT / "tests/support_chats"
CHATS = yaml.safe_load((FOLDER / "chats.yaml").read_bytes())
A_STRANGER = "+12025550150"


@pytest.mark.parametrize("chat", CHATS, ids=[chat["id"] for chat in CHATS])
def test_a_chat_ends_as_it_should(chat, shop, twilio, claude, alerts, owner):
    sample_data.load(FOLDER / "business")
    customer = Customer(twilio, f"whatsapp:{chat.get('phone', A_STRANGER)}")

    def save_the_ticket(typed):
        forms.change(owner, customer.conversation.tickets.get()).save(**typed)

    replay(chat["turns"], customer, claude, staff=save_the_ticket)
    conversation = customer.conversation
    tickets = list(conversation.tickets.all())
    assert [[ticket.kind, ticket.priority, ticket.status] for ticket in tickets] == chat.get("tickets", [])
    assert (conversation.state, conversation.turns.filter(tool_errors__gt=0).count()) == (chat.get("state", "bot"), 0)
    assert chat.get("client", {}).items() <= vars(conversation.client).items()
    for title in chat.get("alerts", []):
        assert title.replace("THE_TICKET", str(tickets[0].ref)) in [alert.json["title"] for alert in alerts.requests]
