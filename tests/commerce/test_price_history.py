from datetime import date
from decimal import Decimal

import pytest
from bs4 import BeautifulSoup

from commerce.catalogue import price_history, raising
from commerce.importing import running
from commerce.models import PriceBatch, Product, Promotion
from tests.buyers import items
from tests.forms import change

pytestmark = pytest.mark.usefixtures("deli")


def prices():
    return price_history.snapshot(Product.objects.values_list("pk", flat=True))


def load(text):
    report = running.run("products", text.encode(), apply=True, decimal="comma", progress=running.no_progress)
    assert report.errors == []
    return f"/admin/sales/price-changes/{report.price_batch}/"


def raise_by(percent, user):
    arguments = (Product.objects.all(), Decimal(percent), Decimal(1))
    raising.apply(*arguments, previewed=raising.plan(*arguments).fingerprint, user=user)
    return f"/admin/sales/price-changes/{PriceBatch.objects.first().pk}/"


def section(response, name):
    return " ".join(BeautifulSoup(response.text, "html.parser").select_one(name).text.split())


def test_raises_are_undone_one_by_one_and_customers_get_the_old_price(agent, owner, buyer):
    before = prices()
    first, second = raise_by(10, agent), raise_by(20, agent)
    assert "+20%" in owner.get("/admin/sales/price-changes/").text
    for page in (second, second, first, second):
        owner.post(page)
    assert prices() == before
    assert buyer.call("price_items", items=items({"FERNET": 1}))["total"] == "$ 14.500"


def test_an_undo_names_and_leaves_alone_a_price_that_has_changed_again(agent, owner):
    page = raise_by(10, agent)
    change(owner, Product.objects.get(sku="JAMON")).save(price="20000")
    for response in (owner.get(page), owner.post(page, follow=True)):
        left_alone = section(response, "#left-alone")
        assert ("JAMON" in left_alone, "(1)" in left_alone) == (True, True)
    ham = Product.objects.get(sku="JAMON")
    assert (ham.price, ham.prices.get().amount, Product.objects.get(sku="PAN").price) == (20000, 13020, 5400)


def test_an_import_is_undone_with_its_volume_category_and_sale_prices(owner):
    header = "código;nombre;precio;precio desde 10;precio comercio;precio oferta\n"
    load(header + "PAN;Pan dulce;5400;5000;;4000\nMORTADELA;Mortadela;8900;;;8010\n")
    Promotion.objects.filter(sale_of__sku="PAN").update(ends=date(2027, 4, 1))
    before = prices()
    page = load(
        header + "PAN;Pan;6000;;5500;\nMORTADELA;Mortadela;9000;8000;;4500\nJAMON;Jamón;1;;;\nCOCA;Cola;3900;;;3000\n"
    )
    owner.post(page)
    assert prices() == before
    assert Product.objects.get(sku="PAN").sale.items.get().product.name == "Pan"


def test_a_products_history_has_each_change_and_who_made_it(agent, owner, api):
    bread = Product.objects.get(sku="PAN")
    change(owner, bread).save(price="5500")
    api()("patch", f"products/{bread.pk}/", {"price": "5600", "name": "Pan"})
    api("Editors")("patch", f"products/{bread.pk}/", {"stock": 3})
    load("código;precio\nPAN;5700\n")
    owner.post(raise_by(10, agent))
    history = section(owner.get(f"/admin/commerce/product/{bread.pk}/history/"), "#prices")
    for line in [
        "owners · Put back $ 5.700$ 6.270",
        "agents · Changed by a percentage +10% $ 6.270$ 5.700",
        "Imported from a file $ 5.700$ 5.600",
        "api-Owners · Through the API $ 5.600$ 5.500",
        "owners · Edited by hand $ 5.500$ 5.400",
    ]:
        assert line in history
    assert bread.price_changes.count() == 5


def test_only_somebody_who_may_change_prices_can_undo(agent, signed_in):
    assert signed_in(agent).post(raise_by(10, agent)).status_code == 403
