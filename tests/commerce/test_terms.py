"""Settings that arrive through the API, a price list or load_business."""

import io
import shutil
from datetime import time
from decimal import Decimal

import pytest
from django.core.management import CommandError, call_command

from commerce.importing import running
from commerce.models import Account, DeliveryOption, PaymentMethod, Product, Promotion
from config.demo import sample_data
from tests.repository import ROOT

pytestmark = pytest.mark.usefixtures("shop")


def load(text, kind="products"):
    return running.run(kind, text.encode(), apply=True, decimal=None, progress=running.no_progress)


def sold(sku):
    return Product.objects.values_list("step", "minimum", "stock").get(sku=sku)


def test_a_new_product_by_weight_is_fractional_and_a_known_one_does_not_change():
    Product.objects.create(sku="VIEJO", name="Queso", unit="kg", step=1, price=1)
    report = load("código;nombre;stock;unidad;precio\nVIEJO;Queso;1.200;kg;9,50\nNUEVO;Salame;12,5;Kgs.;9,50\n")
    assert report.errors == []
    assert (sold("VIEJO"), sold("NUEVO")) == ((1, 1, 1200), (Decimal("0.001"), Decimal("0.001"), Decimal("12.5")))
    assert "whole number" in load("código;stock\nVIEJO;12,5\n").errors[0]
    assert "could be" in load("código;stock\nNUEVO;1.250\n").errors[0]
    load("código;se vende de a;stock\nVIEJO;0,25;3,5\n")
    assert sold("VIEJO") == (Decimal("0.25"), Decimal("0.25"), Decimal("3.5"))


def test_weights_and_sections_export_and_import_back_the_same():
    load(
        "código;nombre;rubro;unidad;stock;precio\n;;FIAMBRES;;;\nA;Salame;Fiambres;kg;1,125;9,50\nB;Pan;;u;1200;1,00\n"
    )
    exported = call_command("export_products", stdout=io.StringIO())
    assert exported.splitlines()[1:] == [
        "A,Salame,,kg,9.50,0.001,1.125,yes,Fiambres,0.001,1.125",
        "B,Pan,,u,1.00,1,1200,yes,,1,1200",
    ]
    Product.objects.all().delete()
    load(exported)
    assert call_command("export_products", stdout=io.StringIO()) == exported


def test_an_opening_balance_is_set_and_not_added_by_a_second_import():
    rows = "teléfono;saldo\n+5491133330001;$ 1.500,50\n+5491133330002;-$ 2.000\n+5491133330003;\n"
    for text in (rows, rows, rows.replace("1.500", "1.600")):
        assert load(text, "clients").errors == []
    assert list(Account.objects.order_by("client__phone").values_list("balance", flat=True)) == [
        Decimal("1600.5"),
        -2000,
    ]
    assert "could be" in load("teléfono;saldo\n+5491133330001;184.300\n", "clients").errors[0]


def test_the_api_writes_quantities_as_numbers_and_holds_them_to_the_step(api):
    call = api()
    made = call("post", "products/", {"sku": "Q", "name": "Queso", "unit": "kg", "price": "1", "stock": 12.5})
    assert '"step":0.001,"minimum":0.001,"stock":12.5,' in made.text
    assert '"stock":12,' in call("patch", f"products/{made.json()['id']}/", {"stock": 12.0}).text
    assert call("post", "products/", {"sku": "P", "name": "Pan", "price": "1", "stock": 1.5}).status_code == 400


def test_an_offer_through_the_api_keeps_its_products_when_something_else_changes(deli, api):
    call = api("Editors")
    made = call("post", "promotions/", {"name": "C", "kind": "bundle", "skus": ["pan", "COCA", "COCA"], "price": "9"})
    changed = call(
        "patch", f"promotions/{made.json()['id']}/", {"ends": "2027-04-01", "categories": ["COMERCIO"]}
    ).json()
    assert (changed["quantities"], changed["categories"]) == ({"PAN": 1, "COCA": 2}, ["Comercio"])
    assert call("post", "promotions/", {"name": "Todo", "kind": "percent", "percent": "5"}).json()["whole_order"]


@pytest.mark.parametrize(
    ("collection", "body"),
    [
        ("promotions", {"kind": "percent", "percent": "5", "skus": ["NADA"]}),
        ("promotions", {"kind": "percent", "percent": "101"}),
        ("promotions", {"kind": "multibuy", "buy": 2, "pay": 1}),
        ("promotions", {"kind": "multibuy", "buy": 2, "pay": 2, "skus": ["PAN"]}),
        ("promotions", {"kind": "bundle", "skus": ["PAN"]}),
        ("payment-methods", {"code": "x", "percent": "-101"}),
        ("payment-methods", {"code": "x", "categories": ["nadie"]}),
        ("delivery-options", {"code": "x", "days": ["lunes"]}),
        ("delivery-options", {"code": "retiro"}),
    ],
)
def test_a_setting_that_makes_no_sense_is_refused(deli, api, collection, body):
    assert api()("post", f"{collection}/", {"name": "X", **body}).status_code == 400


def test_load_business_reads_the_terms_and_a_second_load_doubles_nothing():
    for _ in range(2):
        call_command("load_business", ROOT / "tests/deli", stdout=io.StringIO())
    assert DeliveryOption.objects.get(code="zona2").cutoff == time(17)
    assert (PaymentMethod.objects.count(), Promotion.objects.count(), Account.objects.get().balance) == (3, 4, 184300)


@pytest.mark.parametrize(
    ("right", "wrong", "named"), [("skus: [PAN]", "skus: [NADA]", "NADA"), ("ends:", "end:", "end")]
)
def test_load_business_names_a_mistake_and_loads_nothing(tmp_path, right, wrong, named):
    folder = shutil.copytree(ROOT / "tests/deli", tmp_path / "deli")
    (folder / "business.yaml").write_text((folder / "business.yaml").read_text().replace(right, wrong))
    with pytest.raises(CommandError, match=f"In promotions, Pan dulce 2x1: .*{named}"):
        call_command("load_business", folder)
    assert not Product.objects.exists()


def test_the_sample_has_a_weight_an_offer_and_a_cash_discount_which_go_with_it(demo):
    kinds = [Product.objects.filter(step__lt=1), Promotion.objects.all(), PaymentMethod.objects.filter(percent__lt=0)]
    assert [rows.count() for rows in kinds] == [1, 1, 1]
    sample_data.remove()
    assert [rows.count() for rows in kinds] == [0, 0, 0]


@pytest.mark.parametrize(("cell", "value"), [("(1.500,25)", "-1500.25"), ("1.500,25-", "-1500.25"), ("1500.-", "1500")])
def test_a_balance_is_read_as_an_accounting_program_lists_it(cell, value):
    assert load(f"teléfono;nombre;saldo\n+5491133330001;Sol;{cell}\nTotal;;{cell}\n", "clients").errors == []
    assert Account.objects.get().balance == Decimal(value)
