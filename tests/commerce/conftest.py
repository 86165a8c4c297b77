import pytest
from model_bakery import baker

from commerce.models import DeliveryOption, Price, Product
from tests.fakes.claude import calls, says


@pytest.fixture
def yerba():
    DeliveryOption.objects.all().delete()
    baker.make(DeliveryOption, code="pickup", name="Retiro", price=0, needs_address=False)
    baker.make(DeliveryOption, code="van", name="Reparto", price=500, free_from=20000)
    product = baker.make(
        Product, sku="Y-1", name="Yerba Ñandú 1 kg", brand="Del Monte", price="1234.50", stock=20, minimum=2
    )
    baker.make(Price, product=product, from_quantity=10, amount=1100)
    return product


@pytest.fixture
def quote(yerba, claude, customer):
    """Call it to be sent a quote. It returns the message with the buttons."""

    def ask(quantity=3, who=customer, **arguments):
        items = [{"sku": "y-1", "quantity": quantity}]
        claude.will(
            calls("quote_order", **{"items": items, "delivery": "pickup", **arguments}), says(""), says("Bien.")
        )
        who.ask("Quiero yerba")
        return who.received[-1]

    return ask


@pytest.fixture
def order(quote, customer):
    customer.tap(quote())
    return customer.conversation.orders.get()
