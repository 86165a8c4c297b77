"""The boutique in tests/boutique_chats, whose catalogue is an export from Shopify."""

import pytest

from commerce import exporting
from commerce.importing import running
from commerce.models import Order, Product
from commerce.orders import lifecycle
from config.demo import sample_data
from tests.buyers import Buyer, tap, titles
from tests.customers import work
from tests.fakes.claude import says
from tests.forms import change
from tests.repository import ROOT

BY_POST = {"delivery": "paqueteria", "address": "Av. Juárez 120, Puebla"}


@pytest.fixture
def shopper(shop, twilio, claude):
    sample_data.load(ROOT / "tests/boutique_chats/business")
    return Buyer(twilio, claude)


def test_a_search_has_one_row_for_each_dress_with_the_variants_in_stock(shopper):
    Product.objects.filter(sku="BRISA-AZU-G").update(price=799)
    Product.objects.filter(sku="BRISA-AZU-M").update(active=False)
    result = shopper.call("search_products", "Hay cuatro.", query="vestidos")
    rows = {row["name"]: row for row in result["products"]}
    assert (list(rows), "remaining" in result) == (
        ["Vestido Alba", "Vestido Brisa", "Vestido Cielo", "Vestido Duna"],
        False,
    )
    assert (len(rows["Vestido Alba"]["variants"]), rows["Vestido Alba"]["sold_out_variants"]) == (11, ["Negro, M"])
    brisa = rows["Vestido Brisa"]
    assert brisa["variants"]["BRISA-BLA-M"].startswith("Blanco, M")
    assert (len(brisa["variants"]), "$799" in str(brisa), "$749" in str(brisa)) == (5, True, True)
    assert shopper.call("search_products", "Mira.", query="")["sections"]["Vestidos"] == 4


def test_the_variant_that_is_asked_for_stands_for_its_product_even_among_many(shopper):
    terms = {"variant_of": "Cinto", "name": "Cinto", "price": 100}
    Product.objects.bulk_create(Product(sku=f"C{size}", variant=f"talla {size}", **terms) for size in range(60, 120))
    [row] = shopper.call("search_products", "Sí hay.", query="cinto talla 115")["products"]
    assert (row["sku"], row["variants"]["C115"], row["variants_not_shown"]) == ("C115", "talla 115", 20)
    assert shopper.order({"C115": 1}, "tienda").lines.get().name == "Cinto - talla 115"


def test_the_prompt_has_each_product_once_and_any_variants_price_may_be_said(shopper, claude):
    Product.objects.filter(sku="ALBA-VEROLI-XG").update(price=949)
    claude.will(says("Cuesta $899, y hay uno de $949."))
    assert "$949" in shopper.ask("cuánto cuesta el alba?")
    assert claude.seen[0].everything.count('| "Vestido Alba') == 1


def test_with_no_model_they_pick_a_dress_and_then_its_size(shopper, settings):
    settings.AGENT_BACKEND = "menu"
    Product.objects.filter(sku="ALBA-TER-XG").update(price=949)
    assert "4. Vestido Alba · Nube y Nopal: desde $899" in shopper.ask("quiero hacer un pedido")
    Product.objects.create(sku="BOLSA", name="Bolsa de manta", section="Bolsas", price=99)
    shopper.ask("quiero hacer un pedido")
    assert "4. Vestido Duna" in tap(shopper, "Vestidos")
    tap(shopper, "Vestido Alba")
    assert titles(shopper)[:2] == ["1. Negro, CH", "2. Negro, G"]
    shopper.ask("precio del vestido duna arena")
    assert titles(shopper) == ["1. Arena, CH", "2. Arena, M", "3. Arena, G", "Ver todo"]
    assert "1 × Vestido Duna - Arena, M" in tap(shopper, "Arena, M", "1")


def test_our_own_export_keeps_the_grouping(shopper):
    exported, grouping = (
        exporting.products(Product.objects.all()),
        Product.objects.values_list("sku", "variant_of", "variant"),
    )
    before = set(grouping.all())
    Product.objects.all().delete()
    running.run("products", exported.encode(), apply=True, decimal=None, progress=running.no_progress)
    assert ("ALBA-TER-M", "Vestido Alba", "Terracota, M") in set(grouping.all()) == before


def test_the_notice_the_model_and_the_api_carry_the_tracking(shopper, staff):
    order = shopper.order({"MAR-BLA-G": 1}, **BY_POST)
    before = len(shopper.texts)
    for _twice in range(2):
        parcel = {"carrier": "Estafeta", "tracking": "8841203377"}
        assert staff("patch", f"orders/{order.ref}/", parcel | {"status": "shipped"}).json().items() >= parcel.items()
    assert shopper.texts[before:] == [
        f"Tu pedido #{order.ref} va en camino. Lo lleva Estafeta. Seguimiento: 8841203377"
    ]
    assert shopper.call("list_orders", "Ya salió.")["orders"][0].items() >= parcel.items()


def test_a_number_that_is_added_later_is_told_and_one_added_before_waits(shopper, owner, settings):
    order = shopper.order({"MAR-BLA-G": 1}, **BY_POST)
    before = len(shopper.texts)
    change(owner, order).save(carrier="DHL")
    work()
    assert shopper.texts[before:] == []
    lifecycle.move(order, "shipped")
    work()
    change(owner, order).save(tracking="https://dhl.example/t?id=1&x=2")
    work()
    assert [text.partition("camino. ")[2] for text in shopper.texts[before:]] == [
        "Lo lleva DHL.",
        "Lo lleva DHL. Seguimiento: https://dhl.example/t?id=1&x=2",
    ]
    assert Order.objects.get().changes.filter(kind="tracked").count() == 2
    settings.AGENT_BACKEND = "menu"
    assert "https://dhl.example/t?id=1&x=2" in shopper.ask("cuál es mi número de guía?")
