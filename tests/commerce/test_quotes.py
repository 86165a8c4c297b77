"""Quotes made with no turn and no model, as admin would make them."""

import pytest
from django.db import transaction

from commerce.models import DeliveryOption, Quote
from commerce.orders import quotes
from conversations.models import Business, Conversation

pytestmark = pytest.mark.usefixtures("shop", "yerba")


@pytest.fixture
def create(customer):
    customer.send("Hola")

    @transaction.atomic
    def make(items=(("Y-1", 3),), delivery="pickup"):
        conversation = Conversation.lock(customer.conversation.pk)
        return quotes.create(conversation, items=items, delivery=delivery, address="", business=Business.current())

    return make


def test_a_product_named_twice_is_one_line_at_its_volume_price(create):
    line = create([("Y-1", 4), (" y-1 ", 6)]).lines.get()
    assert (line.quantity, line.unit_price) == (10, 1100)


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"items": [("Z-9", 1)]}, quotes.UnknownProduct),
        ({"items": [("Y-1", 1)]}, quotes.QuantityNotSold),
        ({"items": [("Y-1", 21)]}, quotes.QuantityNotSold),
        ({"delivery": "drone"}, quotes.UnknownDelivery),
        ({"delivery": "van"}, quotes.AddressNeeded),
    ],
)
def test_a_refusal_says_what_is_wrong_and_leaves_the_open_quote(create, arguments, error):
    earlier = create()
    with pytest.raises(error):
        create(**arguments)
    assert Quote.objects.get(status="open") == earlier


def test_nothing_can_be_quoted_with_no_delivery_option(create):
    DeliveryOption.objects.all().delete()
    with pytest.raises(quotes.NoDeliveryOptions):
        create()
