"""Replays chats with the sample pizzeria and with a boutique. tests/replaying.py has their format."""

from datetime import timedelta

import pytest
import yaml

from config.demo import sample_data
from tests import forms
from tests.buyers import at, stock
from tests.replaying import replay
from tests.repository import ROOT

BUSINESSES = {"pizzeria": sample_data.SAMPLES["pizzeria"], "boutique": ROOT / "tests/boutique_chats/business"}
CHATS = [
    pytest.param(folder, chat, id=chat["id"])
    for name, folder in BUSINESSES.items()
    for chat in yaml.safe_load((ROOT / f"tests/{name}_chats/chats.yaml").read_bytes())
]


@pytest.mark.parametrize(("folder", "chat"), CHATS)
def test_a_chat_ends_as_it_should(folder, chat, shop, customer, claude, agent, signed_in, time_machine):
    time_machine.move_to(at("Tue 18:42"))
    sample_data.load(folder)

    def save_the_order(typed):
        time_machine.shift(timedelta(minutes=typed.pop("after_minutes", 0)))
        forms.change(signed_in(agent), customer.conversation.orders.get()).save(**typed)

    replay(chat["turns"], customer, claude, staff=save_the_order)
    conversation = customer.conversation
    assert (conversation.state, conversation.turns.filter(tool_errors__gt=0).count()) == ("bot", 0)
    orders = list(conversation.orders.all())
    expected = [chat["order"]] if "order" in chat else []
    assert [{name: getattr(order, name) for name in chat["order"]} for order in orders] == expected
    lines = [[line.sku, line.quantity, *line.details] for order in orders for line in order.lines.all()]
    assert lines == chat.get("lines", [])
    assert {sku: stock(sku) for sku in chat.get("stock", {})} == chat.get("stock", {})
