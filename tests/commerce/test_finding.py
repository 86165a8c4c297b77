import re
import threading
from decimal import Decimal

import pytest
from django.db import connection, transaction

from commerce import catalogue
from commerce.catalogue import index
from commerce.models import Product, ProductChange
from common import transactions
from conversations.models import ClientCategory
from knowledge.models import SynonymGroup
from tests.buyers import Buyer
from tests.fakes.claude import says

SHELF = """\
alfajor  | Alfajor de arroz              | Chocolín  | Golosinas
arroz    | Arroz largo fino 1 Kg         | Litoral   | Almacén
gato     | Alimento para gatos atún 1 kg | Minino    | Mascotas
atun     | Del Mar atún al natural 170g  | Del Mar   | Conservas
oxi      | Agua oxigenada                | Farma     | Botiquín
sin      | Agua mineral s/gas 1,5 Lt     | Cumbre    | Aguas
con      | Agua mineral con gas 500cc    | Cumbre    | Aguas
leche    | Leche entera sachet X1L       | Vaquita   | Lácteos
caja     | Leche entera 1 L caja x12     | Vaquita   | Lácteos
ddl      | Dulce de leche 400 g          | Vaquita   | Lácteos
medio    | Yerba mate 500 grs            | Monte     | Almacén
kilo     | Yerba mate 1 kg               | Monte     | Almacén
diet     | Mermelada sin azúcar          | Huerta    | Almacén
azucar   | Azúcar blanca refinada 1 kg   | Ingenio   | Almacén
cola     | Gaseosa Rica Cola 2,25 L      | Rica Cola | Bebidas
colita   | Gaseosa Rica Cola 900 ml      | Rica Cola | Bebidas
nueve    | Bizcochos 9 de Oro            | 9 de Oro  | Galletitas
cookies  | Cookies con chips             | Sweety    | Galletitas
wafer    | Galletitas obleas             | Sweety    | Galletitas
"""


@pytest.fixture(autouse=True)
def shelf(shop):
    rows = [[cell.strip() for cell in line.split("|")] for line in SHELF.splitlines()]
    Product.objects.bulk_create(
        Product(sku=f"P-{key}", name=name, brand=brand, section=section, price=100 * number)
        for number, (key, name, brand, section) in enumerate(rows, start=1)
    )


def found(query, **filters):
    return [product.sku.removeprefix("P-") for product in catalogue.search(query, limit=20, **filters).products]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("arroz", "arroz"),
        ("atun", "atun"),
        ("azucar", "azucar"),
        ("leche", "leche"),
        ("12 leches", "leche"),
        ("2 cajas de leche", "caja"),
        ("leche x12", "caja"),
        ("medio kilo de yerba", "medio"),
        ("yerba de kilo", "kilo"),
        ("yerba 1000g", "kilo"),
        ("agua de litro y medio", "sin"),
        ("agua de medio litro", "con"),
        ("rica cola 900cc", "colita"),
        ("2 ricacola 2.25", "cola"),
        ("dulcedeleche", "ddl"),
        ("9 de oro", "nueve"),
        ("cukis", "cookies"),
        ("galletas obleas", "wafer"),
        ("yerva mnote 1 kg", "kilo"),
        ("p medio", "medio"),
    ],
)
def test_what_is_asked_for_comes_first(query, first):
    assert found(query)[0] == first


@pytest.mark.parametrize(
    ("query", "all_of_them"),
    [
        ("lácteos", {"leche", "caja", "ddl"}),
        ("agua sin gas", {"sin"}),
        ("agua con gas", {"con"}),
        ("azúcar", {"azucar"}),
        ("sin azucar", {"diet"}),
        ("leche 1 litro", {"leche", "caja"}),
        ("3 yerbas", {"medio", "kilo"}),
        ("zzz 1 kg", set()),
    ],
)
def test_sections_sizes_and_con_or_sin_narrow_it(query, all_of_them):
    assert set(found(query)) == all_of_them


def test_a_size_that_we_lack_is_a_partial_match():
    result = catalogue.search("yerba 2 kg", limit=5)
    assert (result.match, result.total) == ("any_term", 2)


def test_other_names_synonyms_descriptions_and_barcodes_find_it():
    Product.objects.filter(sku="P-ddl").update(other_names="manjar, cajeta", barcode="7790001112223")
    Product.objects.filter(sku="P-cookies").update(description="Ideales para untar con manjar.")
    SynonymGroup.objects.create(words="gaseosa, refresco, agua tónica")
    assert (found("manjar"), found("7790001112223")) == (["ddl", "cookies"], ["ddl"])
    assert set(found("refrescos")) == set(found("agua tonica")) == {"cola", "colita"}


def test_what_is_in_stock_and_then_what_they_bought_is_preferred(yerba, twilio, claude):
    buyer = Buyer(twilio, claude)
    assert found("yerba monte")[0] == "kilo"
    buyer.order({"P-medio": 1}, "pickup")
    client = buyer.conversation.client
    assert found("yerba monte", client=client)[0] == "medio"
    Product.objects.filter(sku="P-medio").update(stock=0)
    assert found("yerba monte", client=client)[-1] == "medio"


def test_one_call_takes_a_list_filters_and_pages(twilio, claude):
    buyer = Buyer(twilio, claude)
    result = buyer.call("search_products", reply="Bien.", query="arroz", more_queries=["2 atunes", "zzz"])
    assert [(one["match"], len(one["products"])) for one in result["other_queries"]] == [("all_terms", 2), ("none", 0)]
    stock_up(*((f"V{number}", f"Vela {number}", "", "") for number in range(6)))
    pages = [buyer.call("search_products", reply="Bien.", query="", page=page) for page in (1, 2)]
    assert [(len(page["products"]), page.get("remaining")) for page in pages] == [(20, 5), (5, None)]
    assert len({one["sku"] for page in pages for one in page["products"]}) == 25
    assert pages[0]["sections"]["Almacén"] == 5
    assert found("", section="almacen", max_price=Decimal(1100)) == ["arroz", "medio"]


def test_a_price_ceiling_goes_by_this_clients_price(customer):
    customer.ask("hola")
    client = customer.conversation.client
    client.category = ClientCategory.objects.create(name="Bar")
    Product.objects.get(sku="P-kilo").prices.create(category=client.category, amount=50)
    assert (found("yerba", max_price=Decimal(60), client=client), found("yerba", max_price=Decimal(60))) == (
        ["kilo"],
        [],
    )


def test_an_edit_reads_only_that_product_again(monkeypatch):
    found("arroz")
    read = []
    add = index.Index._add
    monkeypatch.setattr(index.Index, "_add", lambda self, row: (read.append(row.sku), add(self, row)))
    rice = Product.objects.get(sku="P-arroz")
    rice.name = "Quinoa"
    rice.save()
    Product.objects.get(sku="P-alfajor").delete()
    Product.objects.filter(sku="P-kilo").update(active=False)
    assert (found("quinoa"), catalogue.search("arroz", limit=5).total, found("yerba")) == (["arroz"], 0, ["medio"])
    assert read == ["P-arroz"]


def test_a_change_that_commits_after_a_later_one_is_not_missed():
    found("arroz")
    begun, may_commit = threading.Event(), threading.Event()

    def slow_import():
        with transaction.atomic():
            Product.objects.filter(sku="P-gato").update(name="Quinoa")
            transactions.allow_long_work()
            begun.set()
            may_commit.wait(600)
        connection.close()

    thread = threading.Thread(target=slow_import)
    thread.start()
    begun.wait(600)
    Product.objects.filter(sku="P-oxi").update(name="Cuscús")
    assert (found("cuscus"), found("quinoa")) == (["oxi"], [])
    may_commit.set()
    thread.join()
    assert found("quinoa") == ["gato"]


def test_it_starts_again_when_the_changes_that_it_needs_are_gone():
    found("arroz")
    Product.objects.filter(sku="P-gato").update(name="Quinoa")
    ProductChange.objects.all().delete()
    assert found("quinoa") == ["gato"]


def stock_up(*rows):
    for sku, name, brand, subsection in rows:
        Product.objects.create(sku=f"P-{sku}", name=name, brand=brand, subsection=subsection, price=900)


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("yogur", "natural"),  # its subsection adds nothing to the word
        ("harina cuatro ceros", "0000"),
        ("2 kilos de harina triple cero", "000"),
        ("2 ddl", "ddl"),
        ("empanada de jyq", "jyq"),
        ("pasta de dientes", "dental"),
        ("dentífrico brillo", "dental"),
        ("vino blanco", "chardonnay"),
        ("2 paq de harina 0000", "0000"),
    ],
)
def test_what_customers_say_in_place_of_a_products_name(query, first):
    stock_up(
        ("bebible", "Yogur bebible", "", "Yogures bebibles"),
        ("natural", "Yogur entero natural firme", "", "Yogures"),
        ("000", "Harina de trigo 000", "", ""),
        ("0000", "Harina de trigo 0000", "", ""),
        ("integral", "Harina integral", "", ""),
        ("carne", "Carne", "", "Empanadas"),
        ("jyq", "Jamón y queso", "", "Empanadas"),
        ("cepillo", "Cepillo dental", "Brillo", ""),
        ("dental", "Crema dental con flúor", "Brillo", ""),
        ("sidra", "Sidra etiqueta blanca", "", "Vinos"),
        ("malbec", "Vino Malbec", "", "Vinos"),
        ("chardonnay", "Vino Chardonnay", "", "Vinos"),
    )
    result = catalogue.search(query, limit=1)
    assert (result.match, result.products[0].sku) == ("all_terms", f"P-{first}")


def test_one_kind_of_wine_does_not_find_another():
    stock_up(("malbec", "Vino Malbec", "", ""), ("merlot", "Vino Merlot", "", ""))
    assert (found("malbec"), found("vino tinto")) == (["malbec"], ["malbec", "merlot"])


def test_what_is_only_shelved_with_the_thing_is_no_match_and_comes_after_it():
    stock_up(("sidra", "Sidra rosada", "", "Vinos"), ("malbec", "Vino Malbec", "", "Vinos"))
    assert (catalogue.search("vino rosado", limit=1).match, found("vino rosado")) == ("any_term", ["malbec", "sidra"])


def test_a_name_need_not_begin_with_what_it_is():
    stock_up(("mini", "Mini alfajor de nuez", "", ""))
    assert (catalogue.search("alfajor de nuez", limit=1).match, found("alfajor de nuez")) == ("all_terms", ["mini"])


@pytest.mark.parametrize(
    ("said", "fetched"),
    [
        ("Quiero cancelar", []),
        ("Thames 450, Villa Crespo", []),
        ("Es la casa blanca de la esquina", []),
        ("¿Tenés Cañuelas a buen precio hoy?", ["P-harina"]),
        ("Un poco de arina para mañana", ["P-harina"]),
    ],
)
def test_only_what_a_message_plainly_names_is_fetched_ahead(twilio, claude, said, fetched):
    stock_up(("harina", "Harina 000", "Cañuelas", ""), ("soda", "Soda", "Villavicencio", ""))
    claude.will(says("Bien."))
    Buyer(twilio, claude).ask(said)
    assert re.findall(r"(P-\w+) \| ", claude.seen[-1].everything) == fetched


def test_twenty_products_fit_one_short_page_with_nothing_empty_or_usual(twilio, claude):
    Product.objects.bulk_create(
        Product(sku=f"T{n}", name=f"Té en hebras {n}", unit="unidad", section="Infusiones", price=900)
        for n in range(21)
    )
    Product.objects.filter(sku="T0").update(stock=0, brand="Del Monte")
    result = Buyer(twilio, claude).call("search_products", reply="Hay varios.", query="te en hebras")
    assert (len(result["products"]), result["remaining"], result["section"]) == (20, 1, "Infusiones")
    assert result["products"][0] == {"sku": "T1", "name": "Té en hebras 1", "price": "$ 900"}
    last = Buyer(twilio, claude).call("search_products", reply="Uno.", query="te en hebras", page=2)
    sold_out = {"sku": "T0", "name": "Té en hebras 0", "price": "$ 900", "brand": "Del Monte", "stock": 0}
    assert last == {"match": "all_terms", "products": [sold_out | {"section": "Infusiones"}]}
