"""Option groups in admin, the API, spreadsheets and business.yaml."""

from decimal import Decimal

import pytest
from bs4 import BeautifulSoup

from commerce import exporting
from commerce.importing import running
from commerce.models import OptionGroup, Order, Product, ProductOption
from config.demo import sample_data
from tests.buyers import dish
from tests.forms import Form, change

pytestmark = pytest.mark.usefixtures("pizzeria")
SAUCES = {"name": "Salsas", "skus": ["fai"], "most": 2, "options": [{"name": "Chimichurri"}, {"sku": "BEB-COLA"}]}


def options_of(name):
    return list(
        OptionGroup.objects.filter(name=name).last().options.values_list("code", "name", "price", "product__sku")
    )


def imported(text, *, apply=True):
    return running.run("options", text.encode(), apply=apply, decimal=None, progress=running.no_progress)


def test_the_api_makes_a_group_and_replaces_its_options(api):
    call = api("Editors")
    made = call("post", "option-groups/", SAUCES).json()
    assert (made["skus"], made["options"][1]["code"], made["options"][1]["price"]) == (
        ["FAI"],
        "gaseosa-cola-15-l",
        None,
    )
    assert call("put", f"option-groups/{made['id']}/", made).json() == made
    assert call("patch", f"option-groups/{made['id']}/", {"least": 1}).json() == made | {"least": 1}
    kept = ProductOption.objects.get(code="chimichurri").pk
    call(
        "patch", f"option-groups/{made['id']}/", {"options": [{"name": "Ají"}, {"name": "Chimichurri", "price": "50"}]}
    )
    assert options_of("Salsas") == [("aji", "Ají", None, None), ("chimichurri", "Chimichurri", 50, None)]
    assert ProductOption.objects.get(code="chimichurri").pk == kept
    assert api("Agents")("post", "option-groups/", SAUCES).status_code == 403


@pytest.mark.parametrize(
    ("wrong", "why"),
    [
        ({"skus": []}, "Choose some products"),
        ({"skus": ["NADA"]}, "No product has the SKU NADA"),
        ({"least": 3}, "less than the fewest"),
        ({"least": 3, "most": 3}, "fewer options than must be picked"),
        ({"options": []}, "from 1 to 100 options"),
        ({"options": [{"name": "Ají"}, {"code": "AJI", "name": "Otro"}]}, "Two options have the code"),
        ({"options": [{"price": "1"}]}, "needs a name or a product"),
        ({"options": [{"name": "Ají", "price": "-1"}]}, "greater than or equal to 0"),
        ({"pricing": "dearest"}, "Chimichurri” needs a price"),
        ({"pricing": "average", "free": 1}, "can give some free"),
    ],
)
def test_a_group_that_makes_no_sense_is_refused(api, wrong, why):
    response = api()("post", "option-groups/", SAUCES | wrong)
    assert (response.status_code, why in str(response.json())) == (400, True), response.text


def test_a_multibuy_has_either_a_price_or_a_number_to_pay_for(api):
    call = api()
    offer = {"name": "Seis", "kind": "multibuy", "section": "Empanadas", "buy": 6}
    terms = [{}, {"pay": 5, "price": "9000"}, {"price": "9000"}]
    assert [call("post", "promotions/", offer | one).status_code for one in terms] == [400, 400, 201]


def test_a_group_and_its_options_are_one_page(member, signed_in):
    editor = signed_in(member("Editors"))
    page = Form(editor, "/admin/commerce/optiongroup/add/")
    assert "Choose some products" in page.save(name="Salsas", **{"options-0-name": "Ají", "options-0-price": "1.500"})
    assert "fewer options" in page.save(section="Bebidas", least="2")
    page.save(**{"options-1-product": Product.objects.get(sku="FAI").pk})
    assert options_of("Salsas") == [("aji", "Ají", 1500, None), ("faina", "Fainá", None, "FAI")]

    one_tab, another = (change(editor, OptionGroup.objects.get(name="Salsas")) for _ in range(2))
    one_tab.save(**{"options-0-price": "1600"})
    assert "Nothing was saved" in another.save(**{"options-0-price": "1700"})


def test_an_export_imports_back_unchanged_and_into_an_empty_menu():
    Product.objects.filter(sku="PZ-MIT").update(sku="MITAD 0,5")
    exported = exporting.option_groups()
    report = imported(exported)
    assert (report.errors, report.created, report.updated, report.unchanged) == ([], 0, 0, 6)
    OptionGroup.objects.all().delete()
    assert imported(exported).created == 6
    assert exporting.option_groups() == exported


def test_a_sheet_names_each_group_once_above_its_options():
    report = imported(
        "Grupo;Productos;Mínimo;Máximo;Se repite;Cobro;Opción;Precio\n"
        "Tamaño;BEB-COLA, beb-cer;1;1;no;el más caro;;\n"
        ";;;;;;Vaso;$ 1.500,00\n"
        ";;;;;;Jarra;4.000\n"
        "Tamaño;FAI;;2;sí;;Doble;+700\n"
        "Tamaño;;;;;;Media;gratis\n"
    )
    assert (report.errors, report.created) == ([], 2)
    drinks, slices = OptionGroup.objects.filter(name="Tamaño")
    assert (drinks.products.count(), drinks.least, drinks.pricing, slices.repeats, slices.most) == (
        2,
        1,
        "dearest",
        True,
        2,
    )
    assert list(drinks.options.values_list("name", "price")) == [("Vaso", 1500), ("Jarra", 4000)]
    assert options_of("Tamaño") == [("doble", "Doble", 700, None), ("media", "Media", 0, None)]


def test_a_short_file_changes_only_its_own_groups_and_columns():
    sheet = "grupo,sección,opción,precio\nExtras,Pizzas,Más muzzarella,2600\n,,Huevo,1200\n,Bebidas,Hielo,\n"
    preview = imported(sheet, apply=False)
    assert [change[1:] for change in preview.changes] == [
        ["option extra-muzza", "Más muzzarella · 2500.00 · —", "Más muzzarella · 2600.00 · —"],
        ["option panceta", "Panceta · 2800.00 · —", "—"],
    ]
    assert ProductOption.objects.get(code="extra-muzza").price == 2500
    assert (imported(sheet).created, OptionGroup.objects.count()) == (1, 7)
    assert OptionGroup.objects.filter(name="Extras").first().most == 3
    assert ProductOption.objects.get(code="extra-muzza").price == Decimal(2600)


@pytest.mark.parametrize(
    ("row", "why"),
    [
        ("Salsas,NADA,,,Ají,1", "Row 3, column “productos”: No product has the SKU NADA."),
        ("Salsas,FAI,dos,,Ají,1", "column “máximo”: “dos” must be a whole number"),
        ("Salsas,FAI,500,,Ají,1", "column “máximo”: Ensure this value is less than or equal to 100"),
        ("Salsas,FAI,,barato,Ají,1", "Write add, dearest or average"),
        ("Salsas,FAI,,,Ají,1.500", "could be 1500 or 1.5"),
        ("Salsas,FAI,,,Ají,-5", "not a possible price"),
        ("Salsas,,,,Ají,1", "Choose some products"),
        ("Hielo,BEB-COLA,2,,Poco,", "An earlier row of this group says otherwise"),
        (",,,,Mucho,", "Two options have the code"),
    ],
)
def test_one_bad_row_is_named_and_nothing_is_imported(row, why):
    report = imported(f"grupo,productos,máximo,cobro,opción,precio\nHielo,BEB-COLA,1,,Mucho,\n{row}\n")
    assert why in report.errors[0]
    assert OptionGroup.objects.count() == 6


def test_loading_a_business_again_changes_its_groups_and_keeps_two_of_one_name(tmp_path):
    (tmp_path / "business.yaml").write_text(
        "option_groups:\n"
        "  - {name: Extras, section: Pizzas, options: [{code: huevo, name: Huevo, price: 1300}]}\n"
        "  - {name: Extras, skus: [FAI], options: [{code: 1, name: Cebolla}]}\n"
    )
    for _twice in range(2):
        sample_data.load(tmp_path)
    extras = OptionGroup.objects.filter(name="Extras")
    assert [list(group.options.values_list("code", "price")) for group in extras] == [[("huevo", 1300)], [("1", None)]]


def posted(page):
    form = BeautifulSoup(page.text, "html.parser").select_one("#sale")
    values = {}
    for field in form.select("input[name], option[selected]"):
        if field.get("type") != "checkbox" or field.has_attr("checked"):
            values.setdefault(field.get("name") or field.parent["name"], []).append(
                field.get("value", "on" if field.has_attr("checked") else "")
            )
    return values


def test_the_desk_corrects_a_lines_options_and_keeps_one_that_has_gone(diner, owner):
    order = diner.order([dish("PZ-MUZ-G", panceta=1), dish("EMP-DOC", carne=12)])
    ProductOption.objects.filter(code="panceta").delete()
    path = f"/admin/sales/correct/{order.ref}/"
    values = posted(owner.post(path, posted(owner.get(path)) | {"add": "PZ-MUZ-G"}))
    _pizza, dozen, added = values["line"]
    values |= {f"{dozen}-option-carne": 6, f"{added}-option-huevo": "on", f"{added}-note": "cortada", "finish": ""}
    assert "needs 12 from “Gustos”, and has 6" in owner.post(path, values).text
    owner.post(path, values | {f"{dozen}-option-pollo": 6})
    assert [(line.unit_price, *line.details) for line in Order.objects.get().lines.all()] == [
        (14800, "↳ Extras: Panceta"),
        (19500, "↳ Gustos: 6 × Carne, 6 × Pollo"),
        (13200, "↳ Extras: Huevo", "↳ cortada"),
    ]
