"""Replays ordinary chats with a deli. The customers' messages and the model's steps are both model-written.

They test that the product gives a model what it needs and lets a right answer through. They say nothing of Claude.

In tests/deli_chats/chats.yaml, a turn has what the customer `says`, `taps` or sends as a `photo`, or what `staff` do.
`hears` are parts of what the customer then gets, and `files` how many come with it. `model` has a step for each model
call: its `text` and its tools. A step may use only what its request holds, so that must have every SKU in the step,
and whatever it lists as `given`.
"""

import re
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
from tests.customers import Customer, work
from tests.fakes.claude import agrees, both, calls, says
from tests.files import picture
from tests.repository import ROOT

FOLDER = ROOT / "tests/deli_chats"
CHATS = yaml.safe_load((FOLDER / "chats.yaml").read_bytes())
SKU = re.compile(r"[A-Z]{3}-\d{3}")
FRIDAY_MORNING = datetime(2026, 12, 25, 13, tzinfo=UTC)


def model_step(step, customer):
    def respond(_request):
        conversation = customer.conversation
        quote, order = conversation.quotes.order_by("ref").last(), conversation.orders.first()
        refs = {"THE_QUOTE": quote and quote.ref, "THE_ORDER": order and order.ref}
        made = [
            calls(tool, **{name: refs.get(str(value), value) for name, value in arguments.items()})
            for tool, arguments in step.items()
            if tool not in ("text", "given")
        ]
        text = says(step.get("text", ""))
        return both(text, *made) if made else text

    return respond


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


def play(turn, customer, agent):
    before = len(customer.received)
    if "taps" in turn:
        offered = [(one, place, title) for one in customer.received for place, (_id, title) in enumerate(one.options)]
        offer, place, _title = [option for option in offered if option[2] == turn["taps"]][-1]
        customer.tap(offer, place)
    elif "staff" in turn:
        by_staff.send_quote(customer.conversation.pk, request_of(turn["staff"]), user=agent)
        work()
    else:
        customer.ask(turn.get("says", ""), **(customer.file_fields(picture(), "image/png") if "photo" in turn else {}))
    return "\n".join(customer.texts[before:])


@pytest.mark.parametrize("chat", CHATS, ids=[str(chat["id"]) for chat in CHATS])
def test_a_chat_ends_as_it_should(chat, shop, twilio, claude, agent, time_machine):
    time_machine.move_to(chat.get("at", FRIDAY_MORNING))
    sample_data.load(FOLDER / "business")
    Product.objects.filter(sku="FRE-010").update(photo_url="https://fiambreria.example/pan-dulce.jpg")
    phone = Client.objects.get(name=chat["client"]).phone if "client" in chat else "+5491155550101"
    customer = Customer(twilio, f"whatsapp:{phone}")
    if "bought" in chat:
        enter_an_old_order(chat, agent)

    for turn in chat["turns"]:
        steps = turn.get("model", [])
        asked_before, sent_before = len(claude.seen), len(customer.received)
        claude.checker = agrees
        claude.will(*(model_step(step, customer) for step in steps), says("One call too many."))
        heard = play(turn, customer, agent)
        requests = claude.seen[asked_before:]
        assert list(customer.conversation.turns.exclude(blocks=[]).values_list("blocks", flat=True)) == []
        assert len(requests) == len(steps), heard
        for step, request in zip(steps, requests, strict=True):
            needed = [*step.get("given", []), *SKU.findall(str(step))]
            assert [part for part in needed if part not in request.everything] == []
        assert [part for part in turn.get("hears", []) if part not in heard] == [], heard
        assert sum("MediaUrl" in sent.form for sent in customer.received[sent_before:]) == turn.get("files", 0)

    conversation = customer.conversation
    placed = conversation.orders.live().filter(created_at__gte=FRIDAY_MORNING)
    assert [order.total for order in placed] == [Decimal(total) for total in chat.get("orders", [])]
    assert conversation.state == chat.get("state", "bot")


def test_they_take_at_most_three_model_calls_for_every_two_turns_that_need_one():
    """The test above holds each turn to exactly its steps."""
    steps = [len(turn["model"]) for chat in CHATS for turn in chat["turns"] if "model" in turn]
    assert sum(steps) / len(steps) <= 1.5
