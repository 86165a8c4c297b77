"""Replays ordinary chats with a deli. tests/replaying.py has their format."""

from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
import time_machine
import yaml
from django.utils import timezone

from commerce.models import Product
from commerce.orders import by_staff, lifecycle
from commerce.orders.estimates import Request
from commerce.orders.items import Wanted
from commerce.payments import by_staff as payments
from config.demo import sample_data
from conversations.models import Client
from tests.customers import Customer
from tests.replaying import replay
from tests.repository import ROOT

FOLDER = ROOT / "tests/deli_chats"
CHATS = yaml.safe_load((FOLDER / "chats.yaml").read_bytes())
FRIDAY_MORNING = datetime(2026, 12, 25, 13, tzinfo=UTC)


def request_of(sale):
    price = Decimal(sale["unit_price"]) if "unit_price" in sale else None
    items = [Wanted(sku, quantity, unit_price=price) for sku, quantity in sale["items"].items()]
    return Request(items=items, delivery=sale["delivery"], address=sale.get("address", ""), by_staff=True)


def enter_an_old_order(chat, agent):
    """Delivered and paid six weeks ago, when everything cost less."""
    prices = dict(Product.objects.filter(sku__in=chat["bought"]["items"]).values_list("sku", "price"))
    with time_machine.travel(timezone.now() - timedelta(weeks=6)):
        client = Client.objects.get(name=chat["client"])
        order = by_staff.enter_order(
            client, request_of(chat["bought"] | {"unit_price": min(prices.values()) / 2}), user=agent
        )
        lifecycle.move(order, "delivered")
        payments.confirm_transfer(order, user=agent)


@pytest.mark.parametrize("chat", CHATS, ids=[str(chat["id"]) for chat in CHATS])
def test_a_chat_ends_as_it_should(chat, shop, twilio, claude, agent, time_machine):
    time_machine.move_to(chat.get("at", FRIDAY_MORNING))
    sample_data.load(FOLDER / "business")
    Product.objects.filter(sku="FRE-010").update(photo_url="https://fiambreria.example/pan-dulce.jpg")
    phone = Client.objects.get(name=chat["client"]).phone if "client" in chat else "+5491155550101"
    customer = Customer(twilio, f"whatsapp:{phone}")
    if "bought" in chat:
        enter_an_old_order(chat, agent)

    def send_a_quote(sale):
        by_staff.send_quote(customer.conversation.pk, request_of(sale), user=agent)

    replay(chat["turns"], customer, claude, staff=send_a_quote)
    conversation = customer.conversation
    placed = conversation.orders.live().filter(created_at__gte=FRIDAY_MORNING)
    assert [order.total for order in placed] == [Decimal(total) for total in chat.get("orders", [])]
    assert conversation.state == chat.get("state", "bot")


def test_they_take_at_most_three_model_calls_for_every_two_turns_that_need_one():
    """The test above holds each turn to exactly its steps."""
    steps = [len(turn["model"]) for chat in CHATS for turn in chat["turns"] if "model" in turn]
    assert sum(steps) / len(steps) <= 1.5
