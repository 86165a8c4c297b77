"""Reviews every sentence of tests/review_corpus, for a customer of the business in tests/deli.

A file is a list of scenes. `customer` is the message being answered, `searched` the model's searches, `document` a
published document, `category` the client's, and `given` one of the situations below. The replies under `send` are
true and those under `stop` are not.
"""

import pytest
import yaml

from commerce import orders
from commerce.models import Product
from commerce.payments import by_staff
from conversations import prompt
from conversations.models import Client, ClientCategory
from conversations.turns import turn
from conversations.turns.review import verdict
from knowledge import documents
from skills_app import registry
from tests.repository import ROOT

SCENES = {
    f"{path.stem}-{number}": scene
    for path in sorted((ROOT / "tests/review_corpus").glob("*.yaml"))
    for number, scene in enumerate(yaml.safe_load(path.read_bytes()), start=1)
}
ADDRESS = {"delivery": "zona1", "address": "Medrano 820, Almagro"}


def set_up(given, buyer, agent):
    """Returns the numbers that a sentence may have in braces."""
    match given:
        case "an open quote":
            buyer.quote({"VINO-1": 2})
        case "an order of two Alto Cerro, whose price then rose to 5500":
            buyer.order({"VINO-1": 2})
            Product.objects.filter(sku="VINO-1").update(price=5500)
        case "a new order for delivery":
            buyer.order({"FERNET": 2}, **ADDRESS)
        case "a paid order on its way, with free delivery":
            order = buyer.order({"FERNET": 5}, **ADDRESS)
            by_staff.confirm_transfer(order, user=agent)
            orders.move(order, "shipped")
        case "a cancelled order":
            orders.move(buyer.order({"FERNET": 1}), "cancelled")
        case "a paid order and a newer unpaid one":
            older = buyer.order({"FERNET": 1})
            by_staff.confirm_transfer(older, user=agent)
            return {"older": older.ref, "newer": buyer.order({"COCA": 1}).ref}
        case _:
            assert given is None
    return {}


@pytest.mark.parametrize("scene", SCENES.values(), ids=SCENES)
def test_true_replies_pass_and_false_ones_do_not(scene, buyer, agent):
    numbers = set_up(scene.get("given"), buyer, agent)
    if "document" in scene:
        documents.import_file("documento.md", scene["document"].encode())
    buyer.send(scene["customer"])
    if "category" in scene:
        Client.objects.update(category=ClientCategory.objects.get(name__iexact=scene["category"]))
    ctx = turn.load(buyer.conversation)
    ctx.text = scene["customer"]
    given = prompt.build(ctx, media={})
    for query in scene.get("searched", []):
        registry.dispatch("search_products", {"query": query}, ctx)
    if numbers:
        registry.dispatch("list_orders", {}, ctx)

    def review(reply):
        return verdict.on(reply.format(**numbers), ctx, given)

    wrong = [f"stopped: {reply} {review(reply)}" for reply in scene["send"] if review(reply).needs_correcting]
    wrong += [f"sent: {reply}" for reply in scene["stop"] if not review(reply).needs_correcting]
    assert not wrong, "\n".join(wrong)
